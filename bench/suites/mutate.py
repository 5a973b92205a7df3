"""Scoring seeded faults: three flight guidance computers against random vectors."""

import csv
import json
import random
from collections.abc import Iterator
from pathlib import Path

from bench.harness import ROOT, Bench, Side, WrongResult, execute
from bench.table import Row, within

SWITCHES = ["transfer", "left_fd_switch", "right_fd_switch", "ap_switch", "ap_disconnect", "ga_switch"]
SWITCHES += ["hdg_switch", "nav_switch", "vs_switch", "alt_switch"]
OUTPUTS = ["left_flying", "left_fd", "right_fd", "ap_engaged", "ap_warning", "overspeed", "lateral", "vertical"]
PARTS = ["a", "b", "c"]
TICKS_PER_CASE = 100


def rows(bench: Bench) -> Iterator[Row]:
    faults, cases = bench.count(1_000, 100), bench.count(100, 5)
    project = write_project(bench, cases)

    def verify(output: str) -> None:
        counts = json.loads(output)["counts"]
        if sum(counts.values()) != faults or counts["killed"] < faults / 2:
            raise WrongResult(f"scored {counts}")

    # Survivors make the exit code 1.
    command = [str(bench.ironbird), "mutate", str(project), "--sample", str(faults), "--no-proofs", "--json"]
    [timing] = bench.race(Side("ironbird", ["sh", "-c", '"$@"; [ $? -le 1 ]', "sh", *command], verify))
    yield within(f"{faults:,} faults against {cases} cases of {TICKS_PER_CASE} ticks", timing, 5)


def write_project(bench: Bench, cases: int) -> Path:
    """The expected outputs come from the traces of a first run."""
    project, traces, chance = bench.scratch / "faults", bench.scratch / "faults-traces", random.Random(0)
    project.mkdir()
    components = (ROOT / "examples/flight-guidance/model.ib").read_text().split("system FlightGuidance")[0]
    parts = "".join(f"  part {part}: ModeLogic\n" for part in PARTS)
    scenarios = "".join(f'scenario "{case}" {{ vectors "{case}.csv"; check time > 0 s }}\n' for case in range(cases))
    (project / "system.ib").write_text(f"{components}system Triple {{\n  tick 100 ms\n{parts}}}\n{scenarios}")
    tables = [[draw(chance, tick) for tick in range(1, TICKS_PER_CASE + 1)] for _ in range(cases)]
    write_tables(project, tables)
    execute([bench.ironbird, "run", project, "--no-history", "--trace", traces])
    for table, trace in zip(tables, sorted(traces.glob("*.csv")), strict=True):
        found = list(csv.DictReader(trace.read_text().splitlines()))[-TICKS_PER_CASE:]
        for row, computed in zip(table, found, strict=True):
            row.update({f"{part}.{name}": computed[f"{part}.{name}"] for part in PARTS for name in OUTPUTS})
    write_tables(project, tables)
    return project


def draw(chance: random.Random, tick: int) -> dict[str, object]:
    row: dict[str, object] = {"time [ms]": 100 * tick}
    for part in PARTS:
        row.update({f"{part}.{name}": int(chance.random() < 0.1) for name in SWITCHES})
        row.update({f"{part}.airspeed": chance.randint(200, 350), f"{part}.deviation": chance.randint(-70, 70)})
    return row


def write_tables(project: Path, tables: list[list[dict[str, object]]]) -> None:
    for case, table in enumerate(tables):
        with (project / f"{case}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(table[0]))
            writer.writeheader()
            writer.writerows(table)
