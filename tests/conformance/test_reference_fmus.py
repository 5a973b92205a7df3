"""The Modelica Association's Reference FMUs reproduce the results that they carry.

IRONBIRD_REFERENCE_FMUS names a folder with the built FMUs in `fmi2/` and `fmi3/`.
"""

import csv
import io
import os
import shutil
import zipfile
from pathlib import Path

import pytest

MODELS = ["BouncingBall", "Dahlquist", "Feedthrough", "Resource", "Stair", "VanDerPol"]
NOT_PORTS = {"String_output", "Binary_output"}
WORDS = {"false": 0, "true": 1, "Option 1": 1, "Option 2": 2}


def reference_fmu(version, model):
    folder = os.environ.get("IRONBIRD_REFERENCE_FMUS")
    if not folder:
        pytest.fail("set IRONBIRD_REFERENCE_FMUS to the folder of the built Reference FMUs")
    return Path(folder) / f"fmi{version}" / f"{model}.fmu"


def table(text):
    """Each column by its name without a unit."""
    header, *rows = csv.reader(io.StringIO(text))
    return {name.split(" [")[0]: column for name, column in zip(header, zip(*rows, strict=True), strict=True)}


def numbers(column):
    return [float(WORDS.get(cell, cell)) for cell in column]


def run(ironbird, folder, fmu, tick, ticks):
    shutil.copy(fmu, folder / "model.fmu")
    (folder / "model.ib").write_text(
        f'system Rig {{ tick {round(tick * 1e9)} ns; part m: fmu("model.fmu") }}\n'
        f'scenario "Default experiment" {{ run {ticks} ticks; check m.time == seconds(time) +- 1e-9 }}\n'
    )
    return ironbird("run", "--trace", "traces", cwd=folder)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("model", MODELS)
def test_published_result(ironbird, tmp_path, version, model):
    fmu = reference_fmu(version, model)
    with zipfile.ZipFile(fmu) as archive:
        published = table(archive.read(f"extra/org.fmi-standard.fmi-ls-ref/{model}_out.csv").decode())
        description = archive.read("modelDescription.xml").decode()
    times = numbers(published.pop("time"))
    result = run(ironbird, tmp_path, fmu, times[1], len(times) - 1)
    assert result.returncode == 0, result.stdout + result.stderr
    (file,) = (tmp_path / "traces").glob("*.csv")
    trace = table(file.read_text())
    assert numbers(trace["time"]) == pytest.approx(times, rel=1e-12)
    # One file serves both versions, so it also has the types that FMI 2 lacks.
    names = [name for name in published if f'name="{name}"' in description and name not in NOT_PORTS]
    assert names
    for name in names:
        assert numbers(trace[f"m.{name}"]) == pytest.approx(numbers(published[name]), rel=1e-9, abs=1e-12), name


@pytest.mark.parametrize("version", [2, 3])
def test_stair_cannot_run_past_its_own_end(ironbird, tmp_path, version):
    result = run(ironbird, tmp_path, reference_fmu(version, "Stair"), 0.2, 50)
    assert result.returncode == 4
    assert "ended the simulation early, at 9 s" in result.stdout + result.stderr
