"""Many short cases on one FMU, against FMPy. Each case checks every tick, and its end against the closed form."""

import re
from collections.abc import Iterator

from bench import reference_fmus, sides
from bench.harness import Bench, Side, WrongResult
from bench.table import Row, versus

PROJECT = """system Decay {{
  tick 100 ms
  part plant: fmu("Dahlquist.fmu")
}}

scenario "Sweep" {{
  sweep plant.k = 0.000001..{last} step 0.000001
  check plant.x > 0 for 100 ticks
  check plant.x == pow(1 - 0.1 * plant.k, 100) +- 1e-9
}}
"""


def rows(bench: Bench) -> Iterator[Row]:
    cases, fewer = bench.count(200_000, 200), bench.count(5_000, 200)
    fmu = reference_fmus.install(bench, "Dahlquist", 3)
    project = bench.scratch / "sweep.ib"
    project.write_text(PROJECT.format(last=cases / 1_000_000), encoding="utf-8")

    def verify(output: str) -> None:
        if not re.search(rf"\b{cases} passed", output[-1000:].replace(",", "")):
            raise WrongResult(f"expected {cases} cases to pass, but got:\n{output[-1000:]}")

    ours, fmpy = bench.race(
        Side("ironbird", [bench.ironbird, "run", project], verify, cases),
        sides.peer("FMPy", sides.python("fmu_sweep", fmu), fewer, {"passed": fewer}),
    )
    yield versus("FMU sweep, 100 ticks a case", ours, fmpy, 30, "cases")
