<?xml version="1.0" encoding="UTF-8"?>
<mission name="Flight" xmlns="urn:ironbird:mission:1">
  <element name="Environment">
    <member name="altitude"/>
    <member name="outside"/>
  </element>
  <element name="Overhead">
    <member name="demand"/>
  </element>
  <element name="Faults">
    <member name="fan_failed"/>
    <member name="leak"/>
  </element>
  <throughout>{ outside = 15 - 0.0065 * altitude }</throughout>
  <phase name="Climb" for="10 min" points="2">
    <signal name="altitude">
      <segment call="ramp(10000)"/>
    </signal>
  </phase>
  <phase name="Cruise" for="1 h" points="4">
    <signal name="demand">
      <segment call="set(21)" for="20 min"/>
      <segment call="set(24)" for="20 min"/>
      <segment call="set(22)"/>
    </signal>
  </phase>
  <phase name="Descent" until="altitude &lt;= 0" within="30 min">
    <signal name="altitude">
      <segment call="ramp(0)" for="20 min"/>
    </signal>
  </phase>
  <phase name="EmergencyDescent" for="5 min">
    <signal name="altitude">
      <segment call="ramp(3000)"/>
    </signal>
  </phase>
  <group name="Airborne">
    <member name="Climb"/>
    <member name="Cruise"/>
  </group>
  <event name="FanFailure" in="Airborne">
    <signal name="fan_failed">
      <segment call="set(true)"/>
    </signal>
  </event>
  <event name="Depressurisation" in="Cruise">
    <signal name="leak">
      <segment call="set(true)"/>
    </signal>
  </event>
  <path name="Nominal flight" class="nominal">
    <start phase="Climb"/>
    <next phase="Cruise"/>
    <next phase="Descent"/>
  </path>
  <path name="Fan failure" class="exception">
    <on event="FanFailure"/>
  </path>
  <path name="Emergency descent" class="exception">
    <on event="Depressurisation"/>
    <next phase="EmergencyDescent"/>
    <join phase="Descent"/>
  </path>
</mission>
