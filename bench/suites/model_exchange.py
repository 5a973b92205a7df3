"""Model exchange against FMPy's CVode.

The reference is FMPy at a far tighter tolerance. Ironbird must come at least as close to it as the timed FMPy does.
"""

from collections.abc import Iterator

from bench import reference_fmus, sides
from bench.harness import Bench
from bench.table import Row, versus

SYSTEM = """system Oscillator {
  tick 100 ms
  part plant: fmu("VanDerPol.fmu", fmi_solver = "adaptive", fmi_tolerance = 1e-8)
}
"""


def rows(bench: Bench) -> Iterator[Row]:
    ticks = bench.count(10_000, 200)
    for version in (2, 3):
        fmu = reference_fmus.install(bench, "VanDerPol", version)
        script = sides.python("model_exchange", fmu, "1e-8")
        reference = sides.final_values(sides.python("model_exchange", fmu, "1e-12"), ticks)
        theirs = sides.final_values(script, ticks)
        error = max(abs(theirs[signal] - value) for signal, value in reference.items())
        ours, fmpy = bench.race(
            sides.ironbird(bench, SYSTEM, ticks, reference, within=error),
            sides.peer("FMPy", script, ticks, theirs),
        )
        yield versus(f"FMI {version} model exchange, to within {error:.0e}", ours, fmpy, 5, "ticks")
