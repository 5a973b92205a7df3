"""Prints an FMU's outputs under FMPy as JSON, on its last line, with the named inputs held at 1.

Usage: fmpy_outputs.py FMU KIND TICK TICKS TOLERANCE INPUT...
It has a process to itself, since some FMUs crash.
"""

import json
import sys

import fmpy

if __name__ == "__main__":
    fmu, kind, tick, ticks, tolerance, *inputs = sys.argv[1:]
    result = fmpy.simulate_fmu(
        fmu,
        fmi_type=kind,
        start_time=0,
        stop_time=float(tick) * int(ticks),
        output_interval=float(tick),
        relative_tolerance=float(tolerance),
        start_values=dict.fromkeys(inputs, 1.0),
        validate=False,
    )
    print("\n" + json.dumps({name: result[name].astype(float).tolist() for name in result.dtype.names}))
