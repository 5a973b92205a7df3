<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="Ball" instantiationToken="{ball}">
  <ModelExchange modelIdentifier="ball"/>
  <ModelVariables>
    <Float64 name="h" valueReference="0" causality="output"/>
    <Float64 name="v" valueReference="1" causality="output"/>
    <Float64 name="lag" valueReference="2" causality="output"/>
    <Float64 name="u" valueReference="3" causality="input" start="0"/>
    <Float64 name="rate" valueReference="4" causality="parameter" variability="tunable" start="1"/>
    <Float64 name="growth" valueReference="5" causality="parameter" variability="fixed" start="0"/>
    <Float64 name="last_beat" valueReference="6" causality="parameter" variability="fixed" start="0"/>
    <Float64 name="beats" valueReference="7" causality="output" variability="discrete"/>
    <Float64 name="bounces" valueReference="8" causality="output" variability="discrete"/>
    <Float64 name="first_bounce" valueReference="9" causality="output" variability="discrete"/>
    <Float64 name="high" valueReference="10" causality="output" variability="discrete"/>
    <Float64 name="switches" valueReference="11" causality="output" variability="discrete"/>
    <Float64 name="evaluations" valueReference="12" causality="output" variability="discrete"/>
  </ModelVariables>
  <ModelStructure>
    <ContinuousStateDerivative valueReference="13"/>
    <ContinuousStateDerivative valueReference="14"/>
    <ContinuousStateDerivative valueReference="15"/>
    <EventIndicator valueReference="0"/>
    <EventIndicator valueReference="16"/>
  </ModelStructure>
</fmiModelDescription>
