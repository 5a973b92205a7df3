"""Every FMU of FMI 2 or 3 that FMPy runs gives the same outputs here, as each kind that it offers.

IRONBIRD_VENDOR_FMUS names a folder, which is searched for FMUs at any depth.
"""

import json
import os
import subprocess
import sys

import fmpy
import pytest
from fmu_rig import SOURCES
from fmu_traces import corpus, run, trace

VARIABLE = "IRONBIRD_VENDOR_FMUS"
TICKS = 500
REALS = ("Real", "Float64")
TOLERANCE = 1e-8
SOLVERS = {"CoSimulation": "own", "ModelExchange": "adaptive"}
# As a share of an output's largest value. In model exchange the two sides use different solvers.
SLACK = {"CoSimulation": 1e-9, "ModelExchange": 1e-4}
# Outputs that should be zero hold rounding errors.
NOISE = 1e-12


def offers():
    for fmu in sorted(corpus(VARIABLE).rglob("*.fmu")) if VARIABLE in os.environ else []:
        description = fmpy.read_model_description(str(fmu), validate=False)
        if description.fmiVersion != "1.0" and fmpy.platform in fmpy.supported_platforms(str(fmu)):
            kinds = {"CoSimulation": description.coSimulation, "ModelExchange": description.modelExchange}
            name = fmu.relative_to(corpus(VARIABLE))
            yield from (pytest.param(fmu, kind, id=f"{name}-{kind}") for kind, offered in kinds.items() if offered)


OFFERS = list(offers())


def test_the_corpus_has_fmus():
    assert OFFERS, f"{corpus(VARIABLE)} has no FMU for this platform"


def tick_of(description):
    experiment, kind = description.defaultExperiment, description.coSimulation
    tick = float((experiment and experiment.stopTime) or 1) / TICKS
    fixed = float((kind and kind.fixedInternalStepSize) or tick)
    return round(max(1, round(tick / fixed)) * fixed, 9)


def fmpy_rows(fmu, kind, tick, inputs, folder):
    """The rows at each tick. At an event there are several, before it and after."""
    command = [sys.executable, SOURCES / "fmpy_outputs.py", fmu.resolve(), kind, tick, TICKS, TOLERANCE]
    command += inputs
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode != 0:
        pytest.xfail(f"FMPy does not run it: {done.stderr[-200:]}")
    columns = json.loads(done.stdout.splitlines()[-1])
    rows = [[] for _ in range(TICKS + 1)]
    for index, time in enumerate(columns.pop("time")):
        if abs(time / tick - round(time / tick)) < 1e-6:
            rows[round(time / tick)].append({name: values[index] for name, values in columns.items()})
    return rows, {name: max(map(abs, values)) or 1 for name, values in columns.items()}


def number(variable, cell):
    if variable.type == "Enumeration":
        return next(float(item.value) for item in variable.declaredType.items if item.name == cell.removeprefix("'"))
    return float(cell)


@pytest.mark.parametrize(("fmu", "kind"), OFFERS)
def test_outputs_are_those_of_fmpy(ironbird, tmp_path, fmu, kind):
    description = fmpy.read_model_description(str(fmu), validate=False)
    variables, tick = {each.name: each for each in description.modelVariables}, tick_of(description)
    reals = [each for each in variables.values() if each.causality == "input" and each.type in REALS]
    inputs = list({each.valueReference: each.name for each in reals}.values())
    rows, sizes = fmpy_rows(fmu, kind, tick, inputs, tmp_path)
    assert sizes, "there is nothing to compare"
    steps = "check " + " and ".join(f"m.`{name}` == m.`{name}`" for name in sizes) + f" for {TICKS} ticks"
    settings = f', fmi_solver = "{SOLVERS[kind]}", fmi_tolerance = {TOLERANCE}'
    ours = trace(ironbird, tmp_path, fmu, tick, steps, settings + "".join(f", `{name}` = 1" for name in inputs))
    for name, size in sizes.items():
        # A trace has an FMI 3 alias under its variable's own name.
        cells = ours[f"m.{(variables[name].alias or variables[name]).name}"]
        for index, (cell, theirs) in enumerate(zip(cells, rows, strict=True)):
            gap = min(abs(number(variables[name], cell) - row[name]) for row in theirs)
            assert gap <= SLACK[kind] * size + NOISE, f"{name} at {index * tick} s is {cell}, and FMPy has {theirs}"


@pytest.mark.parametrize(("fmu", "kind"), [offer for offer in OFFERS if "openmodelica" in offer.id.lower()])
def test_an_openmodelica_fmu_serves_2000_cases_in_a_row(ironbird, tmp_path, fmu, kind):
    """These crash after about 1,000 loads of their library. Each case must repeat the first one's outputs."""
    description = fmpy.read_model_description(str(fmu), validate=False)
    tick, arguments = tick_of(description), f', fmi_solver = "{SOLVERS[kind]}"'
    name = next(each.name for each in description.modelVariables if each.causality == "output" and each.type in REALS)
    first = trace(ironbird, tmp_path, fmu, tick, "run 100 ticks; check time > 0 s", arguments)[f"m.{name}"][-1]
    run(ironbird, tmp_path, fmu, tick, f"run 100 ticks; check m.`{name}` == {first}", arguments)
    project = tmp_path / "model.ib"
    project.write_text(project.read_text().replace("run 100", "repeat 2000; run 100"))
    result = ironbird("run", "--jobs", "1", "--json", cwd=tmp_path)
    assert json.loads(result.stdout)["counts"]["passed"] == 2000
