"""examples/lag from start to verdict, against FMPy starting and taking 100 steps.

The two run different models, each of next to no cost, so each is checked against its own answer.
"""

import json
from collections.abc import Iterator

from bench import reference_fmus, sides
from bench.harness import ROOT, Bench, Side, WrongResult
from bench.table import Row, versus

STEPS = 100


def rows(bench: Bench) -> Iterator[Row]:
    fmu = reference_fmus.install(bench, "Feedthrough", 2)
    expected = sides.final_values(reference_fmus.c_loop(bench, fmu, 2), STEPS)
    fmpy = sides.peer("FMPy", sides.python("closed_loop", fmu), STEPS, expected)
    ours, theirs = bench.race(
        Side("ironbird", [bench.ironbird, "run", ROOT / "examples" / "lag", "--json"], verify),
        Side(f"FMPy, {STEPS} steps", fmpy.command, fmpy.verify),
        repeats=20,
    )
    yield versus("examples/lag, start to verdict", ours, theirs, 5)


def verify(output: str) -> None:
    run = json.loads(output)
    if run["verdict"] != "passed" or sum(case["ticks"] for case in run["cases"]) < STEPS:
        raise WrongResult(f"expected examples/lag to pass after {STEPS} ticks or more:\n{output}")
