"""An FMU in closed loop with a native controller, against a bare C loop and FMPy.

Feedthrough does almost no work of its own, so what is measured is the cost of driving it.
"""

from collections.abc import Iterator

from bench import reference_fmus, sides
from bench.harness import Bench
from bench.table import Row, versus


def rows(bench: Bench) -> Iterator[Row]:
    ticks = bench.count(10_000_000, 5_000)
    fewer = bench.count(500_000, 5_000)
    for version in (2, 3):
        fmu = reference_fmus.install(bench, "Feedthrough", version)
        loop = reference_fmus.c_loop(bench, fmu, version)
        expected = sides.final_values(loop, ticks)
        script = sides.python("closed_loop", fmu)
        ours, c, fmpy = bench.race(
            sides.ironbird(bench, sides.model("closed_loop"), ticks, expected),
            sides.peer("bare C loop", loop, ticks, expected),
            sides.peer("FMPy", script, fewer, sides.final_values(loop, fewer)),
        )
        job = f"FMI {version} in closed loop"
        yield versus(job, ours, c, 0.5, "ticks")
        yield versus(job, ours, fmpy, 50, "ticks")
