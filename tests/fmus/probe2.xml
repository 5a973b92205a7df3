<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="Probe" guid="{probe}" unheardOf="yes">
  <CoSimulation modelIdentifier="probe" canBeInstantiatedOnlyOncePerProcess="false"/>
  <TypeDefinitions>
    <SimpleType name="Length"><Real unit="m" min="-100" max="100"/></SimpleType>
    <SimpleType name="Gear"><Enumeration>
      <Item name="Reverse" value="-1"/>
      <Item name="Park" value="5"/>
      <Item name="Drive" value="7"/>
    </Enumeration></SimpleType>
    <SimpleType name="Trouble"><Enumeration>
      <Item name="None" value="0"/>
      <Item name="Crash" value="1"/>
      <Item name="Hang" value="2"/>
      <Item name="Error" value="3"/>
      <Item name="Fatal" value="4"/>
      <Item name="Exit" value="5"/>
      <Item name="Print" value="6"/>
      <Item name="End" value="7"/>
      <Item name="EndMidStep" value="8"/>
      <Item name="Discard" value="9"/>
      <Item name="NotANumber" value="10"/>
      <Item name="Infinite" value="11"/>
      <Item name="Warn" value="12"/>
      <Item name="Chatter" value="13"/>
      <Item name="BadGear" value="14"/>
      <Item name="TooBig" value="15"/>
      <Item name="Litter" value="16"/>
      <Item name="Flood" value="17"/>
    </Enumeration></SimpleType>
  </TypeDefinitions>
  <DefaultExperiment startTime="0" stopTime="2.5" stepSize="1e-2" tolerance="1e-5"/>
  <SomethingNew answer="42"/>
  <ModelVariables>
    <ScalarVariable name="u" valueReference="0" causality="input" description="The demand"><Real declaredType="Length" max="50" start="0"/></ScalarVariable>
    <ScalarVariable name="y" valueReference="1" causality="output"><Real/></ScalarVariable>
    <ScalarVariable name="k" valueReference="2" causality="parameter" variability="fixed"><Real min="0" max="10" start="2"/></ScalarVariable>
    <ScalarVariable name="offset" valueReference="3" causality="parameter" variability="tunable"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="x" valueReference="4" causality="output" initial="exact"><Real start="0"/></ScalarVariable>
    <ScalarVariable name="step_start" valueReference="5"><Real/></ScalarVariable>
    <ScalarVariable name="cosine" valueReference="6"><Real/></ScalarVariable>
    <ScalarVariable name="tolerance" valueReference="7"><Real/></ScalarVariable>
    <ScalarVariable name="trouble" valueReference="8" causality="input" variability="discrete"><Enumeration declaredType="Trouble" start="0"/></ScalarVariable>
    <ScalarVariable name="trouble_at_start" valueReference="9" causality="parameter" variability="fixed"><Enumeration declaredType="Trouble" start="0"/></ScalarVariable>
    <ScalarVariable name="trouble_at_end" valueReference="10" causality="parameter" variability="fixed"><Enumeration declaredType="Trouble" start="0"/></ScalarVariable>
    <ScalarVariable name="instances" valueReference="11" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="resource" valueReference="12" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="parameters_set" valueReference="13" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="gear_in" valueReference="20" causality="input" variability="discrete"><Enumeration declaredType="Gear" start="5"/></ScalarVariable>
    <ScalarVariable name="gear_out" valueReference="21" causality="output" variability="discrete"><Enumeration declaredType="Gear"/></ScalarVariable>
    <ScalarVariable name="flag_in" valueReference="22" causality="input" variability="discrete"><Boolean start="false"/></ScalarVariable>
    <ScalarVariable name="flag_out" valueReference="23" causality="output" variability="discrete"><Boolean/></ScalarVariable>
    <ScalarVariable name="int32_in" valueReference="24" causality="input" variability="discrete"><Integer start="0"/></ScalarVariable>
    <ScalarVariable name="int32_out" valueReference="25" causality="output" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="gain" valueReference="2" causality="parameter" variability="fixed"><Real/></ScalarVariable>
    <ScalarVariable name="y_again" valueReference="1"><Real/></ScalarVariable>
    <ScalarVariable name="label" valueReference="0" causality="parameter" variability="fixed"><String start="x"/></ScalarVariable>
    <ScalarVariable name="inputs_set" valueReference="16" variability="discrete"><Integer/></ScalarVariable>
    <ScalarVariable name="text_in" valueReference="54" causality="input" variability="discrete"><String start=""/></ScalarVariable>
    <ScalarVariable name="text_out" valueReference="55" causality="output" variability="discrete"><String/></ScalarVariable>
  </ModelVariables>
</fmiModelDescription>
