<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="Ball" guid="{ball}" numberOfEventIndicators="2">
  <ModelExchange modelIdentifier="ball"/>
  <ModelVariables>
    <ScalarVariable name="h" valueReference="0" causality="output"><Real/></ScalarVariable>
    <ScalarVariable name="v" valueReference="1" causality="output"><Real/></ScalarVariable>
    <ScalarVariable name="lag" valueReference="2" causality="output"><Real/></ScalarVariable>
    <ScalarVariable name="u" valueReference="3" causality="input"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="rate" valueReference="4" causality="parameter" variability="tunable"><Real start="1"/></ScalarVariable>
    <ScalarVariable name="growth" valueReference="5" causality="parameter" variability="fixed"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="last_beat" valueReference="6" causality="parameter" variability="fixed"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="beats" valueReference="7" causality="output" variability="discrete"><Real/></ScalarVariable>
    <ScalarVariable name="bounces" valueReference="8" causality="output" variability="discrete"><Real/></ScalarVariable>
    <ScalarVariable name="first_bounce" valueReference="9" causality="output" variability="discrete"><Real/></ScalarVariable>
    <ScalarVariable name="high" valueReference="10" causality="output" variability="discrete"><Real/></ScalarVariable>
    <ScalarVariable name="switches" valueReference="11" causality="output" variability="discrete"><Real/></ScalarVariable>
    <ScalarVariable name="evaluations" valueReference="12" causality="output" variability="discrete"><Real/></ScalarVariable>
  </ModelVariables>
  <ModelStructure>
    <Derivatives><Unknown index="14"/><Unknown index="15"/><Unknown index="16"/></Derivatives>
  </ModelStructure>
</fmiModelDescription>
