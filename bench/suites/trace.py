"""An FMU's run written to CSV by `--trace`, against fmusim writing the same columns and rows.

Only ironbird writes one column more, which counts the ticks.
"""

import csv
import dataclasses
from collections import deque
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from bench import reference_fmus, sides
from bench.harness import Bench, Command, Side, WrongResult, execute
from bench.table import Row, versus

SYSTEM = 'system Oscillator {\n  tick 10 ms\n  part plant: fmu("VanDerPol.fmu")\n}\n'
TICKS_PER_SECOND = 100
# The FMU and fmusim take times within 1e-5 of each other as equal. From 100,000 steps on that is
# a whole step, so fmusim stops early and the FMU's rows depend on the rounding of the time.
TICKS = 99_000
OUTPUTS = ["x0", "x1"]


def rows(bench: Bench) -> Iterator[Row]:
    for version in (2, 3):
        yield compare(bench, version, bench.count(TICKS, 2_000))


def compare(bench: Bench, version: int, ticks: int) -> Row:
    fmu = reference_fmus.install(bench, "VanDerPol", version)
    reference, written, traces = (bench.scratch / n for n in ("first.csv", "peer.csv", "traces"))
    execute(fmusim(bench, fmu, ticks, reference))
    last = deque(samples(reference, OUTPUTS), maxlen=1)[0][1:]
    signals = [f"plant.{name}" for name in OUTPUTS]
    untraced = sides.ironbird(bench, SYSTEM, ticks, dict(zip(signals, last, strict=True)))

    def verify_ours(output: str) -> None:
        untraced.verify(output)
        files = list(traces.glob("*.csv"))
        if len(files) != 1:
            raise WrongResult(f"expected one trace, but found {len(files)}")
        consume(files[0], signals, reference, ticks)

    command = [*untraced.command, "--trace", traces]
    ours, theirs = bench.race(
        dataclasses.replace(untraced, command=command, verify=verify_ours),
        Side(
            "fmusim",
            fmusim(bench, fmu, ticks, written),
            lambda _: consume(written, OUTPUTS, reference, ticks),
            ticks,
        ),
        repeats=10,
    )
    return versus(f"FMI {version} with a CSV trace", ours, theirs, 2, "rows")


def fmusim(bench: Bench, fmu: Path, ticks: int, file: Path) -> Command:
    return [
        bench.peer("fmusim"),
        *("--interface-type", "cs"),
        *("--output-interval", str(1 / TICKS_PER_SECOND)),
        *("--stop-time", str(ticks / TICKS_PER_SECOND)),
        *("--output-file", file),
        fmu,
    ]


def samples(file: Path, signals: list[str]) -> Iterator[list[float]]:
    """Each row's time and signals, from a file that has no other signal."""
    with file.open(newline="", encoding="utf-8") as text:
        reader = csv.reader(text)
        _, *header = next(reader)
        if [name for name in header if not name.endswith("_tick")] != signals:
            raise WrongResult(f"{file.name} has the columns {header}, not {signals}")
        for row in reader:
            yield [float(cell) for cell in row[: 1 + len(signals)]]


def consume(file: Path, signals: list[str], reference: Path, ticks: int) -> None:
    """Compares every cell, then removes the file so that the next run has to write it anew."""
    count = 0
    for row, expected in zip_longest(samples(file, signals), samples(reference, OUTPUTS)):
        if not row or not expected or not all(map(sides.close, row, expected)):
            raise WrongResult(f"row {count} of {file.name} is {row}, but fmusim gave {expected}")
        count += 1
    if count != ticks + 1:
        raise WrongResult(f"{file.name} has {count} rows, not one at time 0 and {ticks} more")
    file.unlink()
