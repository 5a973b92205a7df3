"""A project of any size, for timing commands on what nothing was tuned to: pumping stations in a row."""

from dataclasses import dataclass
from pathlib import Path

STATION = """component Station {
  input inflow: real [l/s] in 0..40
  input enable: bool
  input hot: bool
  param high: real = 80
  output level: real = 50
  output outflow: real [l/s]
  output running: bool
  output alarm: bool
  level = clamp(prev level + (inflow - prev outflow) * seconds(dt), 0, 100)
  outflow = if running then 30 else 0
  machine Pump {
    running = false
    state Idle { when enable and level > high -> Draining }
    state Draining {
      when not enable or level < 20 -> Idle
      state Run { running = true; when hot -> Rest }
      state Rest { after 2 s when not hot -> Run }
    }
  }
  alarm = level > 95 or hot and enable
}
"""


@dataclass(frozen=True)
class Size:
    stations: int
    """Each brings two requirements and a goal."""
    tests: int
    """Scenarios of three cases each, and as many test points of a mission."""

    @property
    def cases(self) -> int:
        return 4 * self.tests + 2


def write(folder: Path, size: Size) -> None:
    folder.mkdir(parents=True)
    stations = range(size.stations)
    parts = "".join(
        f"  part s{i}: Station(high = {70 + i % 10})\n  s{i}.enable = enable\n  s{i}.hot = hot == {i + 1}\n"
        f"  s{i}.inflow = {f'0.5 * s{i - 1}.outflow + 0.25 * rain' if i % 4 else 'rain'}\n"
        for i in stations
    )
    inputs = f"  input rain: real [l/s] in 0..25\n  input enable: bool\n  input hot: int in 0..{size.stations}\n"
    (folder / "model.ib").write_text(f"{STATION}\nsystem Works {{\n  tick 50 ms\n{inputs}{parts}}}\n")
    (folder / "requirements.ib").write_text("".join(requirements(i) for i in stations))
    (folder / "scenarios.ib").write_text("\n".join(scenario(k, size) for k in range(size.tests)) + others(size))
    rows = "".join(f"SYS-{k},The works shall do thing {k}.\n" for k in range(10 * size.stations * size.tests))
    (folder / "wording.csv").write_text(f"ID,Text\n{rows}")


def requirements(i: int) -> str:
    return (
        f'requirement "OFF-{i}" {{ always(not enable => not s{i}.running) }}\n'
        f'requirement "HOT-{i}" {{ always(s{i}.hot => eventually[0 s, 100 ms](not s{i}.running or not s{i}.hot)) }}\n'
        f'goal "Rests {i}" {{ s{i}.Pump.Draining.Rest }}\n'
    )


def scenario(k: int, size: Size) -> str:
    first = 4 * k % size.stations // 4 * 4
    return (
        f'scenario "Storm {k}" {{\n  sweep rain = {10 + k % 7}, 18, 22\n  run {1 + k % 5} ticks\n  set enable = true\n'
        f"  wait until s{first}.running within 10 s\n  run 30 s\n  set hot = {1 + k % size.stations}\n"
        f"  check s{k % size.stations}.alarm for 5 s\n  set enable = false\n  check not s0.running for 10 s\n}}\n"
    )


def others(size: Size) -> str:
    heat = ", ".join(f"set({i + 1}) for 1 tick" for i in range(size.stations))
    return f"""
scenario "Any rain" {{
  open rain in 0..25 = 5
  set enable = true
  run 30 s
  check s0.level < 99
}}

mission Day {{
  element Weather {{ rain }}
  element Crew {{ enable, hot }}
  phase Night for 30 s {{ hot: {heat}, set(0) }}
  phase Storm for 50 s points {size.tests} {{ rain: ramp(20); enable: set(true) }}
  event Heat in Storm {{ hot: set(1) }}
  path "Nominal" nominal {{ Night -> Storm }}
  path "Heat" exception {{ on Heat }}
}}
"""
