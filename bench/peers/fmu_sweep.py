"""A sweep of Dahlquist's `k` through FMPy's lowest layer, reusing one instance. Usage: fmu_sweep.py FMU CASES"""

import sys
import tempfile

import fmpy

STEP = 0.1
TICKS = 100


def run(folder: str, cases: int) -> None:
    description = fmpy.read_model_description(folder, validate=False)
    references = {each.name: [each.valueReference] for each in description.modelVariables}
    fmu = fmpy.instantiate_fmu(folder, description, "CoSimulation")
    state, passed = references["x"], 0
    for case in range(1, cases + 1):
        k = case / 1_000_000
        fmu.setFloat64(references["k"], [k])
        fmu.enterInitializationMode()
        fmu.exitInitializationMode()
        holds = True
        for tick in range(TICKS):
            fmu.doStep(tick * STEP, STEP)
            [x] = fmu.getFloat64(state)
            holds &= x > 0
        passed += holds and abs(x - (1 - k * STEP) ** TICKS) <= 1e-9
        fmu.terminate()
        fmu.reset()
    fmu.freeInstance()
    print(f"passed {passed}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as unpacked:
        run(fmpy.extract(sys.argv[1], unpacked), int(sys.argv[2]))
