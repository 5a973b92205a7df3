"""Sides that run a model for some ticks, and how their results are held to be equal.

A peer prints its final values, one `signal value` a line. A side is given the values that the C
reference printed for the same number of ticks. For ironbird they become the scenario's checks.
"""

import json
import math
import sys
from collections.abc import Mapping
from pathlib import Path

from bench.harness import ROOT, Bench, Command, Side, WrongResult, execute

MODELS = ROOT / "bench" / "models"
PEERS = ROOT / "bench" / "peers"

# Maths libraries may differ in the last bit of `exp`. Integers must match exactly.
TOLERANCE = 1e-9

Values = Mapping[str, int | float]


def model(name: str) -> str:
    return (MODELS / f"{name}.ib").read_text(encoding="utf-8")


def compile_c(bench: Bench, name: str, *flags: str) -> Path:
    """Strict ISO C forbids fused operations, as ironbird does."""
    program = bench.scratch / name
    execute(["cc", "-O2", "-std=c11", "-o", program, PEERS / f"{name}.c", "-lm", *flags])
    return program


def python(script: str, *arguments: str | Path) -> Command:
    return [sys.executable, PEERS / f"{script}.py", *arguments]


def parse_values(output: str) -> Values:
    try:
        values = {name: json.loads(value) for name, value in map(str.split, output.splitlines())}
    except ValueError as error:
        raise WrongResult(f"expected lines of `signal value`, but got:\n{output}") from error
    if not values:
        raise WrongResult("a peer printed no values")
    return values


def final_values(command: Command, ticks: int) -> Values:
    return parse_values(execute([*command, str(ticks)]))


def slack(expected: float) -> float:
    return 0 if isinstance(expected, int) else TOLERANCE * max(1.0, abs(expected))


def close(value: float, expected: float) -> bool:
    return math.isfinite(value) and abs(value - expected) <= slack(expected)


def peer(name: str, command: Command, ticks: int, expected: Values) -> Side:
    """A program that takes the number of ticks as its last argument."""

    def verify(output: str) -> None:
        values = parse_values(output)
        if values.keys() != expected.keys() or not all(
            close(values[signal], value) for signal, value in expected.items()
        ):
            raise WrongResult(f"{name} gave {values}, but the reference gave {expected}")

    return Side(name, [*command, str(ticks)], verify, ticks)


def scenario(ticks: int, expected: Values, within: float = 0) -> str:
    """`within` replaces the usual slack."""
    checks = "".join(
        f"  check {signal} == {value!r}" + (f" +- {margin!r}\n" if (margin := within or slack(value)) else "\n")
        for signal, value in expected.items()
    )
    return f'\nscenario "Benchmark" {{\n  run {ticks} ticks\n{checks}}}\n'


def ironbird(bench: Bench, system: str, ticks: int, expected: Values, within: float = 0) -> Side:
    """Writes the system and its scenario to the scratch folder, in place of the last one."""
    project = bench.scratch / "benchmark.ib"
    project.write_text(system + scenario(ticks, expected, within), encoding="utf-8")

    def verify(output: str) -> None:
        cases = [(case["verdict"], case["ticks"]) for case in json.loads(output)["cases"]]
        if cases != [("passed", ticks)]:
            raise WrongResult(f"expected one case to pass after {ticks} ticks, but got {cases}")

    return Side("ironbird", [bench.ironbird, "run", project, "--json"], verify, ticks)
