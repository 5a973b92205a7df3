<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="Mixer" instantiationToken="{mixer}">
  <CoSimulation modelIdentifier="mixer"/>
  <ModelVariables>
    <Float64 name="gains" valueReference="1" causality="parameter" variability="tunable" start="1 2 3
      4 5 6"><Dimension start="2"/><Dimension valueReference="0"/></Float64>
    <Float64 name="u" valueReference="2" causality="input" start="1"><Dimension valueReference="0"/></Float64>
    <Float64 name="y" valueReference="3" causality="output"><Dimension start="2"/></Float64>
    <Boolean name="muted" valueReference="4" causality="input" start="false false"><Dimension start="2"/></Boolean>
    <UInt64 name="channels" valueReference="0" causality="structuralParameter" variability="fixed" start="3"/>
  </ModelVariables>
</fmiModelDescription>
