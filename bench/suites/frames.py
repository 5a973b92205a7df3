"""Decoding a log of CAN frames to CSV, against cantools with python-can's readers."""

import csv
import itertools
import random
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Bench, Side, WrongResult, execute
from bench.sides import python
from bench.table import Row, versus

MESSAGES = 100
# Start, bits, order and sign, factor and offset, unit: what a powertrain's messages hold.
SIGNALS = [
    ("0|16@1+", "0.01,0", "km/h"),
    ("16|12@1-", "0.5,-100", "Nm"),
    ("28|4@1+", "1,0", ""),
    ("39|10@0+", "0.1,-40", "degC"),
    ("41|2@0+", "1,0", ""),
    ("48|1@1+", "1,0", ""),
    ("49|7@1+", "1,0", "%"),
    ("56|8@1+", "1,0", ""),
]


def rows(bench: Bench) -> Iterator[Row]:
    dbc, ours, theirs = (bench.scratch / name for name in ("bus.dbc", "ours.csv", "theirs.csv"))
    dbc.write_text(database())
    # Both get many frames, so that Python's start does not decide the ratio.
    long, short = bench.count(600_000, 2000), bench.count(300_000, 1000)
    for name, extension in (("candump", "log"), ("ASC", "asc")):
        our_log, their_log = log(bench, long, extension), log(bench, short, extension)

        def agree(_: str) -> None:
            compare(ours, theirs, short * len(SIGNALS))
            # Or the next run would be timed on replacing them.
            ours.unlink()
            theirs.unlink()

        def count(_: str) -> None:
            with ours.open("rb") as file:
                lines = sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
            if lines != 1 + long * len(SIGNALS):
                raise WrongResult(f"ironbird wrote {lines} lines for {long} frames")

        timings = bench.race(
            Side("ironbird", [bench.ironbird, "convert", our_log, ours, "--dbc", dbc], count, long),
            Side("cantools", python("decode_log", dbc, their_log, theirs), agree, short),
            repeats=2,
        )
        yield versus(f"Decode {name} to CSV, {len(SIGNALS)} signals a frame", timings[0], timings[1], 50, "frames")


def database() -> str:
    lines = ['VERSION ""', "BS_:", "BU_: Ecu"]
    for message in range(MESSAGES):
        lines.append(f"BO_ {256 + message} Msg{message}: 8 Ecu")
        lines += [
            f' SG_ Sig{message}_{position} : {layout} ({scale}) [0|0] "{unit}" Ecu'
            for position, (layout, scale, unit) in enumerate(SIGNALS)
        ]
    return "\n".join(lines) + "\n"


def log(bench: Bench, frames: int, extension: str) -> Path:
    """A shorter one is the start of a longer one."""
    rng, path = random.Random(1), bench.scratch / f"{frames}.log"
    if not path.exists():
        lines = (
            f"({index / 4000:.6f}) can0 {256 + rng.randrange(MESSAGES):03X}#{rng.getrandbits(64):016X}\n"
            for index in range(frames)
        )
        path.write_text("".join(lines))
    if extension != "log":
        execute([bench.ironbird, "convert", path, path.with_suffix(f".{extension}")])
    return path.with_suffix(f".{extension}")


def compare(ours: Path, theirs: Path, count: int) -> None:
    """Every value must be the same double. python-can counts ASC's channels from 0, so those are left out."""
    with ours.open() as our_file, theirs.open() as their_file:
        our_rows, their_rows = (
            {
                (row[0], row[2], row[3], float(row[4]), row[5])
                for row in itertools.islice(csv.reader(file), 1, count + 1)
            }
            for file in (our_file, their_file)
        )
    if len(their_rows) != count or our_rows != their_rows:
        raise WrongResult(f"the two differ, as in {next(iter(our_rows ^ their_rows), 'their number of rows')}")
