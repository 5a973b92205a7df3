"""Van der Pol's oscillator on FMPy's CVode, with an output at every tick.

Usage: model_exchange.py FMU TOLERANCE TICKS
"""

import sys

import fmpy

STEP = 0.1

if __name__ == "__main__":
    result = fmpy.simulate_fmu(
        sys.argv[1],
        fmi_type="ModelExchange",
        relative_tolerance=float(sys.argv[2]),
        stop_time=int(sys.argv[3]) * STEP,
        output_interval=STEP,
        validate=False,
    )
    for name in ("x0", "x1"):
        print(f"plant.{name} {float(result[name][-1])!r}")
