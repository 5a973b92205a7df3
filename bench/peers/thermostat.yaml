# The machine of models/thermostat.ib.
statechart:
  name: Thermostat
  preamble: setpoint = 21.0; room = 0.0; starts = 0
  root state:
    name: Control
    initial: Idle
    states:
      - name: Idle
        on entry: supply = 10.0
        transitions:
          - { target: Heating, guard: after(2000) and room < setpoint - 0.5, action: starts += 1 }
      - name: Heating
        on entry: supply = 35.0
        transitions:
          - { target: Idle, guard: room > setpoint + 0.5 }
