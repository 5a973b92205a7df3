"""The tables of docs/study.md: the faults that each criterion's tests kill, beside random tests of the same size.

The peers folder holds `jkind/testing`. If IRONBIRD_BENCH_OUT names a folder, it gets each table as `study` prints it,
and the plot as `study.svg`. The budgets add up to five minutes, which a suite that is complete does not use.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from bench.harness import ROOT, Bench, WrongResult, execute
from bench.table import Row

GUIDANCE = ROOT / "examples" / "flight-guidance"
# Each model's criteria and limits. No fault of the microwave is proved equivalent in a minute.
LUSTRE = {
    "submode": "--cover decision --cover mcdc --cover observable-mcdc --suite-budget 3s --budget 30s",
    "microwave.kind": "--cover decision --cover mcdc --suite-budget 5s --no-proofs",
}
CODE = "--code --seeds 1 --cover state --cover ufc --cover transition --cover mcdc --suite-budget 4s --no-proofs"
QUICK = "--cover decision --seeds 1 --sample 10 --suite-budget 2s --no-proofs"


def rows(bench: Bench) -> Iterator[Row]:
    out = Path(os.environ.get("IRONBIRD_BENCH_OUT", bench.scratch))
    out.mkdir(parents=True, exist_ok=True)

    def study(name: str, project: Path, options: str, *more: str | Path) -> Iterator[Row]:
        table = execute([bench.ironbird, "study", project, *(QUICK if bench.quick else options).split(), *more])
        (out / f"study-{name}.txt").write_text(table, encoding="utf-8")
        return rows_of(name, table)

    yield from study("flight-guidance", GUIDANCE, "--suite-budget 4s --budget 30s", "--plot", out / "study.svg")
    yield from study("flight-guidance-c", GUIDANCE, CODE)
    for name, options in LUSTRE.items():
        yield from study(name, translate(bench, name), f"--sample 200 {options}")


def translate(bench: Bench, name: str) -> Path:
    """Only the project is wanted, and not its tests, so the budget may run out."""
    model, project = bench.peer(f"jkind/testing/{name}.lus"), bench.scratch / name
    execute([bench.ironbird, "generate", model, "--cover", "decision", "--budget", "1s", "--out", project], [0, 1, 3])
    return project


def rows_of(name: str, table: str) -> Iterator[Row]:
    lines = table.strip().splitlines()
    suites = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("|")][2:]
    if not suites:
        raise WrongResult(f"the study of {name} has no suite:\n{table}")
    for criteria, ticks, mcdc, branches, killed, by_random, reduced, random_reduced in suites:
        covered = f"{mcdc} of MC/DC" + (f", {branches} of the C's branches" if branches else "")
        ours = f"{ticks} ticks, {covered}, {killed} killed; reduced: {reduced}"
        yield Row(f"{name}, {criteria}", ours, f"random: {by_random} killed; reduced: {random_reduced}")
    yield Row(name, lines[-1].split(maxsplit=1)[1])
