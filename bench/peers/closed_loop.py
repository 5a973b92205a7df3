"""models/closed_loop.ib through FMPy's lowest layer, its fastest. Usage: closed_loop.py FMU TICKS"""

import sys
import tempfile
from typing import Any

import fmpy

STEP = 0.1


def start(description: Any, folder: str) -> tuple[Any, Any, Any]:
    """An initialised instance, with the functions that set and get its reals."""
    fmu = fmpy.instantiate_fmu(folder, description, "CoSimulation")
    is_fmi2 = description.fmiVersion == "2.0"
    if is_fmi2:
        fmu.setupExperiment(startTime=0.0)
    fmu.enterInitializationMode()
    fmu.exitInitializationMode()
    return (fmu, fmu.setReal, fmu.getReal) if is_fmi2 else (fmu, fmu.setFloat64, fmu.getFloat64)


def run(folder: str, ticks: int) -> None:
    description = fmpy.read_model_description(folder, validate=False)
    references = {each.name: each.valueReference for each in description.modelVariables}
    inputs = [references["Float64_continuous_input"]]
    outputs = [references["Float64_continuous_output"]]
    fmu, set_reals, get_reals = start(description, folder)
    y = integral = total = 0.0
    for tick in range(1, ticks + 1):
        deviation = (1 if tick % 100 < 50 else 3) - y
        integral += 0.2 * deviation
        set_reals(inputs, [integral + 0.1 * deviation])
        fmu.doStep((tick - 1) * STEP, STEP)
        [y] = get_reals(outputs)
        total += y
    fmu.terminate()
    fmu.freeInstance()
    print(f"plant.Float64_continuous_output {y!r}\ntotal {total!r}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as unpacked:
        run(fmpy.extract(sys.argv[1], unpacked), int(sys.argv[2]))
