"""The rows that suites yield, and their Markdown."""

import os
import platform
from dataclasses import dataclass

from bench.harness import REPEATS, Timing


@dataclass(frozen=True)
class Row:
    job: str
    ironbird: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def versus(job: str, ours: Timing, peer: Timing, at_least: float, unit: str | None = None) -> Row:
    """Compares two speeds. Given a unit of work it shows rates, and otherwise times."""
    ratio = ours.rate / peer.rate
    return Row(
        job,
        ironbird=figure(ours, unit),
        peer=f"{peer.side.name}: {figure(peer, unit)}",
        ratio=f"{ratio:,.2f} x" if ratio < 100 else f"{ratio:,.0f} x",
        target=f"{at_least:g} x or more",
        met=ratio >= at_least,
    )


def within(job: str, ours: Timing, seconds: float) -> Row:
    return Row(job, figure(ours), target=f"under {seconds:g} s", met=ours.seconds < seconds)


def figure(timing: Timing, unit: str | None = None) -> str:
    if unit is None:
        return f"{timing.seconds * 1e3:,.1f} ms"
    if timing.rate >= 1e6:
        return f"{timing.rate / 1e6:,.2f} M {unit}/s"
    return f"{timing.rate:,.0f} {unit}/s"


def heading(quick: bool) -> str:
    method = (
        "One short run of each side, to show that they agree. The figures mean little."
        if quick
        else f"Wall time of the whole process: the least of {REPEATS} or more runs, sides in turn."
    )
    return "\n".join(
        [
            method,
            "A ratio is ironbird's speed over the peer's. Every run's result was checked.",
            f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores.",
            "",
            cells("Suite", "Job", "ironbird", "Peer", "Ratio", "Target", "Met"),
            cells(*["---"] * 7),
        ]
    )


def line(suite: str, row: Row, judged: bool) -> str:
    met = "" if row.met is None else "not judged" if not judged else "yes" if row.met else "NO"
    return cells(suite, row.job, row.ironbird, row.peer, row.ratio, row.target, met)


def remark(suite: str, text: str) -> str:
    return line(suite, Row(text, ironbird=""), judged=False)


def cells(*texts: str) -> str:
    return f"| {' | '.join(texts)} |"
