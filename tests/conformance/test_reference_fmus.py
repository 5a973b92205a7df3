"""The Modelica Association's Reference FMUs reproduce the results that they carry.

IRONBIRD_REFERENCE_FMUS names a folder with the built FMUs in `fmi2/` and `fmi3/`.
"""

import math
import zipfile

import pytest
from fmu_traces import corpus, run, table, trace

SCALAR = ["BouncingBall", "Dahlquist", "Feedthrough", "Resource", "Stair", "VanDerPol"]
MODELS = [(version, model) for version in (2, 3) for model in SCALAR] + [(3, "StateSpace")]
# The published results come from Euler's method. These models take shorter steps than their results have rows.
EULER_STEPS = {"BouncingBall": 1e-3, "StateSpace": 1e-3}
WORDS = {"false": 0, "true": 1, "Option 1": 1, "Option 2": 2}
ADAPTIVE = ', fmi_solver = "adaptive", fmi_tolerance = 1e-9'


def reference_fmu(version, model):
    return corpus("IRONBIRD_REFERENCE_FMUS") / f"fmi{version}" / f"{model}.fmu"


def numbers(column):
    return [float(WORDS.get(cell, cell)) for cell in column]


def published_columns(fmu):
    """An array's elements get a column each."""
    with zipfile.ZipFile(fmu) as archive:
        published = table(archive.read(f"extra/org.fmi-standard.fmi-ls-ref/{fmu.stem}_out.csv").decode())
        description = archive.read("modelDescription.xml").decode()
    # One file serves both versions, so it also has the types that FMI 2 lacks.
    columns = {name: cells for name, cells in published.items() if f'name="{name}"' in description}
    if fmu.stem == "StateSpace":
        columns |= {f"y[{i}]": cells for i, cells in enumerate(zip(*map(str.split, columns.pop("y")), strict=True))}
    columns.pop("Binary_output", None)
    return columns


@pytest.mark.parametrize("solver", ["own", "euler"])
@pytest.mark.parametrize(("version", "model"), MODELS)
def test_published_result(ironbird, tmp_path, version, model, solver):
    fmu = reference_fmu(version, model)
    published = published_columns(fmu)
    times, texts = numbers(published.pop("time")), published.pop("String_output", None)
    tick = EULER_STEPS.get(model, times[1]) if solver == "euler" else times[1]
    stride = round(times[1] / tick)
    condition = "m.time == seconds(time) +- 1e-9" + (f' and m.String_output == "{texts[0]}"' if texts else "")
    steps = f"check {condition} for {(len(times) - 1) * stride} ticks"
    ours = trace(ironbird, tmp_path, fmu, tick, steps, f', fmi_solver = "{solver}"')
    assert published
    for name, cells in published.items():
        assert numbers(ours[f"m.{name}"][::stride]) == pytest.approx(numbers(cells), rel=1e-9, abs=1e-12), name


IMPACT = math.sqrt(2 / 9.81)


@pytest.mark.parametrize(
    ("version", "model", "time", "exact"),
    [
        *[(version, "Dahlquist", 10, {"x": math.exp(-10)}) for version in (2, 3)],
        *[(version, "Stair", 8, {"counter": 9}) for version in (2, 3)],
        *[(version, "BouncingBall", 1, {"v": 0.7 * 9.81 * IMPACT - 9.81 * (1 - IMPACT)}) for version in (2, 3)],
        (3, "StateSpace", 10, {"y[2]": 3 * math.exp(10)}),
        # Robertson's stiff problem, whose solution at 40 s is well known.
        (3, "Roberts", 40, {"y1": 0.7158270687, "y2": 9.185534765e-6}),
    ],
)
def test_the_adaptive_solver_gives_the_exact_solution(ironbird, tmp_path, version, model, time, exact):
    checks = "".join(f"; check m.{name} == {value} +- {1e-6 * abs(value)}" for name, value in exact.items())
    result = run(ironbird, tmp_path, reference_fmu(version, model), 1, f"run {time} s{checks}", ADAPTIVE)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("tick", [1, 1000])
def test_the_adaptive_solver_follows_a_stiff_oscillator(ironbird, tmp_path, tick):
    steps = "run 3000 s; check m.x0 == -1.5106069 +- 1e-6"
    result = run(ironbird, tmp_path, reference_fmu(3, "VanDerPol"), tick, steps, ADAPTIVE + ", mu = 1000")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("solver", ["own", "adaptive"])
@pytest.mark.parametrize("version", [2, 3])
def test_stair_cannot_run_past_its_own_end(ironbird, tmp_path, version, solver):
    result = run(ironbird, tmp_path, reference_fmu(version, "Stair"), 0.2, "run 10 s", f', fmi_solver = "{solver}"')
    assert result.returncode == 4
    assert "ended the simulation early, at 9 s" in result.stdout + result.stderr


def test_scheduled_execution_is_refused(ironbird, tmp_path):
    result = run(ironbird, tmp_path, reference_fmu(3, "Clocks"), 1, "run 1 s")
    assert result.returncode == 2
    assert "IB0405" in result.stderr
