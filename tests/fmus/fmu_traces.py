"""Runs one FMU alone, and reads its trace."""

import csv
import io
import os
import shutil
from pathlib import Path

import pytest


def corpus(variable):
    folder = os.environ.get(variable)
    if not folder:
        pytest.fail(f"set {variable} to the folder that holds the FMUs")
    return Path(folder)


def table(text):
    """Each column by its name without a unit."""
    header, *rows = csv.reader(io.StringIO(text))
    return {name.split(" [")[0]: column for name, column in zip(header, zip(*rows, strict=True), strict=True)}


def run(ironbird, folder, fmu, tick, steps, arguments=""):
    shutil.copy(fmu, folder / "model.fmu")
    (folder / "model.ib").write_text(
        f'system Rig {{ tick {round(tick * 1e9)} ns; part m: fmu("model.fmu"{arguments}) }}\n'
        f'scenario "Experiment" {{ {steps} }}\n'
    )
    return ironbird("run", "--trace", "traces", cwd=folder)


def trace(ironbird, folder, fmu, tick, steps, arguments=""):
    result = run(ironbird, folder, fmu, tick, steps, arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    (file,) = (folder / "traces").glob("*.csv")
    return table(file.read_text())
