# The machines of models/lamps.ib. `lit` counts the active states that light the lamps.
# Sismic tries inner states first, so their guards stand aside for the outer transitions.
statechart:
  name: Lamps
  preamble: locked = False; flashes = lit = alarms = turns = 0
  root state:
    name: Lamps
    parallel states:
      - name: Locking
        initial: Open
        states:
          - name: Open
            transitions:
              - { target: Closed, guard: lock, action: locked = True }
          - name: Closed
            transitions:
              - { target: Open, guard: unlock, action: locked = False }
      - name: Doors
        initial: Idle
        states:
          - name: Idle
            transitions:
              - { target: DoorsLit, guard: lock and not locked, action: flashes = 3 }
              - { target: DoorsLit, guard: unlock and locked, action: flashes = 1 }
          - name: DoorsLit
            on entry: lit += 1
            on exit: lit -= 1
            transitions:
              - { target: DoorsDark, guard: after(340), action: flashes -= 1 }
          - name: DoorsDark
            transitions:
              - { target: DoorsLit, guard: after(320) and flashes > 0 }
              - { target: Idle, guard: after(320) and flashes <= 0 }
      - name: Theft
        initial: Disarmed
        states:
          - name: Disarmed
            transitions:
              - { target: Armed, guard: locked }
          - name: Armed
            initial: Settling
            transitions:
              - { target: Disarmed, guard: not locked }
            states:
              - name: Settling
                transitions:
                  - { target: Quiet, guard: locked and after(1000) }
              - name: Quiet
                transitions:
                  - { target: Alarm, guard: locked and sensor, action: alarms += 1 }
              - name: Alarm
                initial: AlarmLit
                transitions:
                  - { target: Quiet, guard: locked and after(3000) }
                states:
                  - name: AlarmLit
                    on entry: lit += 1
                    on exit: lit -= 1
                    transitions:
                      - { target: AlarmDark, guard: locked and after(230) }
                  - name: AlarmDark
                    transitions:
                      - { target: AlarmLit, guard: locked and after(430) }
      - name: Turn
        initial: TurnOff
        states:
          - name: TurnOff
            transitions:
              - { target: TurnOn, guard: lever and not locked, action: turns += 1 }
          - name: TurnOn
            initial: TurnLit
            transitions:
              - { target: TurnOff, guard: lever or locked }
            states:
              - name: TurnLit
                on entry: lit += 1
                on exit: lit -= 1
                transitions:
                  - { target: TurnDark, guard: not (lever or locked) and after(340) }
              - name: TurnDark
                transitions:
                  - { target: TurnLit, guard: not (lever or locked) and after(320) }
