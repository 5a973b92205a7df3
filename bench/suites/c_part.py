"""A C part in closed loop with a native plant, against a bare C loop around the same source.

The part is a few multiplications, so what is measured is the cost of driving it.
"""

import shutil
from collections.abc import Iterator
from dataclasses import replace

from bench import sides
from bench.harness import ROOT, Bench
from bench.table import Row, figure, versus

REQUIREMENTS = """
requirement "SAFE" { always(motor.y < 100) }
requirement "FOLLOWS" { always(Demand.High => eventually[0 s, 4 s](motor.y > 30 or Demand.Low)) }
"""


def rows(bench: Bench) -> Iterator[Row]:
    source = shutil.copy(ROOT / "examples" / "c-part" / "governor.c", bench.scratch)
    loop = [sides.compile_c(bench, "governor_loop", str(source))]
    ticks = bench.count(40_000_000, 20_000)
    expected = sides.final_values(loop, ticks)
    mil = sides.ironbird(bench, sides.model("governor"), ticks, expected)
    sil = replace(mil, command=[*mil.command, "--profile", "sil"])
    *ours, bare = bench.race(mil, sil, sides.peer("bare C loop", loop, ticks, expected))
    for profile, timing in zip(["MIL", "SIL"], ours, strict=True):
        yield versus(f"C part in closed loop, {profile}", timing, bare, 0.5, "ticks")
    [judged] = bench.race(sides.ironbird(bench, sides.model("governor") + REQUIREMENTS, ticks, expected))
    cost = f"{judged.seconds / ours[0].seconds:.1f} x the time without"
    yield Row("The same in MIL, with two requirements", figure(judged, "ticks"), ratio=cost)
