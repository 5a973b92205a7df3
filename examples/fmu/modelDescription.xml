<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="3.0" modelName="Heater" instantiationToken="heater-1">
  <CoSimulation modelIdentifier="heater" canHandleVariableCommunicationStepSize="true"/>
  <UnitDefinitions>
    <Unit name="W"/>
    <Unit name="degC"/>
    <Unit name="J/K"/>
    <Unit name="W/K"/>
  </UnitDefinitions>
  <DefaultExperiment startTime="0" stopTime="120" stepSize="0.1"/>
  <ModelVariables>
    <Float64 name="time" valueReference="0" causality="independent"/>
    <Float64 name="power" valueReference="1" causality="input" unit="W" min="0" max="500" start="0"/>
    <Float64 name="ambient" valueReference="2" causality="input" unit="degC" start="20"/>
    <Float64 name="temperature" valueReference="3" causality="output" unit="degC" initial="exact" start="20"/>
    <Float64 name="capacity" valueReference="4" causality="parameter" variability="fixed" unit="J/K" min="1" start="400"/>
    <Float64 name="loss" valueReference="5" causality="parameter" variability="tunable" unit="W/K" min="0.1" start="4"/>
  </ModelVariables>
  <ModelStructure>
    <Output valueReference="3" dependencies=""/>
  </ModelStructure>
</fmiModelDescription>
