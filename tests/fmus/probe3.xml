<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="Probe" instantiationToken="{probe}" unheardOf="yes">
  <CoSimulation modelIdentifier="probe" canBeInstantiatedOnlyOncePerProcess="false" fixedInternalStepSize="1e-3"/>
  <TypeDefinitions>
    <Float64Type name="Length" unit="m" min="-100" max="100"/>
    <EnumerationType name="Gear">
      <Item name="Reverse" value="-1"/>
      <Item name="Park" value="5"/>
      <Item name="Drive" value="7"/>
    </EnumerationType>
    <EnumerationType name="Trouble">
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
    </EnumerationType>
  </TypeDefinitions>
  <DefaultExperiment startTime="0" stopTime="2.5" stepSize="1e-2" tolerance="1e-5"/>
  <SomethingNew answer="42"/>
  <ModelVariables>
    <Float64 name="u" valueReference="0" causality="input" description="The demand" declaredType="Length" max="50" start="0"/>
    <Float64 name="y" valueReference="1" causality="output"/>
    <Float64 name="k" valueReference="2" causality="parameter" variability="fixed" min="0" max="10" start="2"><Alias name="gain"/></Float64>
    <Float64 name="offset" valueReference="3" causality="parameter" variability="tunable" start="0"/>
    <Float64 name="x" valueReference="4" causality="output" initial="exact" start="0"/>
    <Float64 name="step_start" valueReference="5"/>
    <Float64 name="cosine" valueReference="6"/>
    <Float64 name="tolerance" valueReference="7"/>
    <Enumeration name="trouble" valueReference="8" causality="input" variability="discrete" declaredType="Trouble" start="0"/>
    <Enumeration name="trouble_at_start" valueReference="9" causality="parameter" variability="fixed" declaredType="Trouble" start="0"/>
    <Enumeration name="trouble_at_end" valueReference="10" causality="parameter" variability="fixed" declaredType="Trouble" start="0"/>
    <Int32 name="instances" valueReference="11" variability="discrete"/>
    <Int32 name="resource" valueReference="12" variability="discrete"/>
    <Int32 name="parameters_set" valueReference="13" variability="discrete"/>
    <Enumeration name="gear_in" valueReference="20" causality="input" variability="discrete" declaredType="Gear" start="5"/>
    <Enumeration name="gear_out" valueReference="21" causality="output" variability="discrete" declaredType="Gear"/>
    <Boolean name="flag_in" valueReference="22" causality="input" variability="discrete" start="false"/>
    <Boolean name="flag_out" valueReference="23" causality="output" variability="discrete"/>
    <Int32 name="int32_in" valueReference="24" causality="input" variability="discrete" start="0"/>
    <Int32 name="int32_out" valueReference="25" causality="output" variability="discrete"/>
    <Float32 name="float32_in" valueReference="26" causality="input" start="0"/>
    <Float32 name="float32_out" valueReference="27" causality="output"/>
    <Int8 name="int8_in" valueReference="28" causality="input" start="0"/>
    <Int8 name="int8_out" valueReference="29" causality="output"/>
    <UInt8 name="uint8_in" valueReference="30" causality="input" start="0"/>
    <UInt8 name="uint8_out" valueReference="31" causality="output"/>
    <Int16 name="int16_in" valueReference="32" causality="input" start="0"/>
    <Int16 name="int16_out" valueReference="33" causality="output"/>
    <UInt16 name="uint16_in" valueReference="34" causality="input" start="0"/>
    <UInt16 name="uint16_out" valueReference="35" causality="output"/>
    <UInt32 name="uint32_in" valueReference="36" causality="input" start="0"/>
    <UInt32 name="uint32_out" valueReference="37" causality="output"/>
    <Int64 name="int64_in" valueReference="38" causality="input" start="0"/>
    <Int64 name="int64_out" valueReference="39" causality="output"/>
    <UInt64 name="uint64_in" valueReference="40" causality="input" start="0"/>
    <UInt64 name="uint64_out" valueReference="41" causality="output"/>
    <UInt32 name="size" valueReference="14" causality="structuralParameter" variability="tunable" start="3"/>
    <String name="label" valueReference="50" causality="parameter"><Start value="x"/></String>
    <Float64 name="table" valueReference="51"><Dimension valueReference="14"/></Float64>
    <Clock name="beat" valueReference="52" causality="output" intervalVariability="triggered"/>
    <Int32 name="beats" valueReference="53" causality="output" clocks="52"/>
    <Int32 name="inputs_set" valueReference="16" variability="discrete"/>
    <String name="text_in" valueReference="54" causality="input"><Start value=""/></String>
    <String name="text_out" valueReference="55" causality="output"/>
  </ModelVariables>
</fmiModelDescription>
