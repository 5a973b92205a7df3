"""The monitor on samples in memory, and what requirements add to a simulation.

The programs time themselves, since reading the samples would take longer than judging them. ironbird's is
`cargo build --release -p ironbird-monitor --example in_memory`. The --peers folder holds `timescales/`,
`memory-monitors/loomrv` and `memory-monitors/reelay`, which are peers/memory_monitor.cpp built with -O3 against
each, and `memory-monitors/sentil`, which is peers/sentil_robustness.rs built for release.
"""

import csv
import json
import math
import random
import re
import statistics
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.harness import ROOT, Bench, Command, Side, Unavailable, WrongResult, execute
from bench.suites import recording
from bench.table import Row

PEERS = {"LoomRV": "memory-monitors/loomrv", "Reelay": "memory-monitors/reelay"}
OPERATORS = ["always[B](p)", "eventually[B](p)", "historically[B](p)", "once[B](p)"]
OPERATORS += ["p until[B] q", "p release[B] q", "p since[B] q"]
MARGINS = {
    "always": "always[0,B](x > -2)",
    "response": "(x > 0.5) => eventually[0,B](y > 0)",
    "until": "(x > -2) until[0,B] (y > 0)",
}
# Keeps what the two make of the end of the trace out of the result.
QUIET_END = 1100


@dataclass(frozen=True)
class Result:
    nanoseconds: float
    """For each sample."""
    failed_at: int
    robustness: float


def rows(bench: Bench) -> Iterator[Row]:
    yield simulation(bench)
    yield from bounds(bench)
    yield from timescales(bench)
    yield from margins(bench)


def race(bench: Bench, *sides: tuple[Command, int]) -> list[Result]:
    """Each side's quickest run, given how many samples it judges. Sides take turns."""
    rounds = [[run(*side) for side in sides] for _ in range(bench.count(5, 1))]
    return [min(results, key=lambda result: result.nanoseconds) for results in zip(*rounds, strict=True)]


def run(command: Command, samples: int) -> Result:
    seconds, failed_at, *robustness = execute(command).split()
    return Result(float(seconds) * 1e9 / samples, int(failed_at), float(*robustness))


def ours(bench: Bench, source: Path, samples: Path, passes: int, *options: str) -> Command:
    program = bench.ironbird.parent / "examples" / "in_memory"
    if not program.exists():
        raise Unavailable("needs `cargo build --release -p ironbird-monitor --example in_memory`")
    return [program, source, samples, str(passes), *options]


def project(bench: Bench, name: str, inputs: Sequence[str], formula: str) -> Path:
    path = bench.scratch / f"{name}.ib"
    formula = re.sub(r"\[(\d+),(\d+)]", r"[\1 s, \2 s]", formula)
    declared = "".join(f"; input {signal}" for signal in inputs)
    path.write_text(f'system S {{ tick 1 s{declared} }}\nrequirement "R" {{ always({formula}) }}\n')
    return path


def store(bench: Bench, values: Iterator[float]) -> Path:
    path = bench.scratch / "samples.bin"
    path.write_bytes(array("d", values).tobytes())
    return path


def versus(job: str, mine: Result, peer: str, theirs: Result, at_least: float) -> Row:
    ratio = theirs.nanoseconds / mine.nanoseconds
    figures = (f"{mine.nanoseconds:.2f} ns a sample", f"{peer}: {theirs.nanoseconds:.2f} ns")
    return Row(job, *figures, f"{ratio:.1f} x", f"{at_least:g} x or more", ratio >= at_least)


def timescales(bench: Bench) -> Iterator[Row]:
    ratios = []
    for name in recording.PROPERTIES:
        for bound in recording.BOUNDS[: bench.count(len(recording.BOUNDS), 1)]:
            timescales_race(bench, name, bound, 1, "--failing-end")
            mine, *theirs = timescales_race(bench, name, bound, bench.count(25, 1))
            peer, fastest = min(zip(PEERS, theirs, strict=True), key=lambda pair: pair[1].nanoseconds)
            ratios.append(fastest.nanoseconds / mine.nanoseconds)
            yield versus(f"{name}, bound {bound}", mine, peer, fastest, 4)
    median = statistics.median(ratios)
    yield Row("The median of these", "", ratio=f"{median:.1f} x", target="4 x or more", met=median >= 4)


def timescales_race(bench: Bench, name: str, bound: int, passes: int, *options: str) -> list[Result]:
    with recording.trace(bench, name, bound, *options).open(newline="") as text:
        table = list(csv.DictReader(text))
    samples = store(bench, (row.get(signal) == "True" for row in table for signal in "pqrs"))
    source = Path(recording.our_command(bench, name, bound, samples)[2])
    formula = recording.peer_command(bench, "LoomRV", name, bound, samples)[1]
    commands = [ours(bench, source, samples, passes)]
    commands += [[bench.peer(path), formula, samples, str(passes)] for path in PEERS.values()]
    sides = [(command, len(table) * passes) for command in commands]
    results = race(bench, *sides) if passes > 1 else [run(*side) for side in sides]
    if len({result.failed_at for result in results}) != 1:
        raise WrongResult(f"the sides disagree on {name} at bound {bound}: {results}")
    return results


def bounds(bench: Bench) -> Iterator[Row]:
    generator, count, passes = random.Random(1), 100_000, bench.count(100, 1)
    samples = store(bench, (generator.random() < share for _ in range(count) for share in (0.9, 0.1)))
    for operator in OPERATORS:
        # The second half keeps it from failing, at the same cost for both bounds.
        formulas = [f"({operator.replace('B', f'{high // 2},{high}')}) or p or not p" for high in (10, 10_000)]
        sources = [project(bench, f"bound{k}", ["p: bool", "q: bool"], text) for k, text in enumerate(formulas)]
        short, long = race(bench, *((ours(bench, source, samples, passes), count * passes) for source in sources))
        if (short.failed_at, long.failed_at) != (-1, -1):
            raise WrongResult(f"a tautology with {operator} failed")
        growth = long.nanoseconds / short.nanoseconds
        figures = f"{short.nanoseconds:.2f} ns a sample at 10, {growth:.2f} x that at 10,000"
        yield Row(operator.replace("B", "a, b"), figures, target="1.3 x or less", met=growth <= 1.3)


def margins(bench: Bench) -> Iterator[Row]:
    generator, count = random.Random(2), bench.count(200_000, 5_000)
    noise = [generator.uniform(-1, 1) for _ in range(2 * (count - QUIET_END))]
    samples = store(bench, iter(noise + [0.0, 1.0] * QUIET_END))
    for name, template in MARGINS.items():
        for bound in recording.BOUNDS:
            formula = template.replace("B", str(bound))
            source = project(bench, "margin", ["x: real", "y: real"], formula)
            spelt = f"always({formula.replace('=>', 'implies')})"
            peer: Command = [bench.peer("memory-monitors/sentil"), spelt, samples]
            mine, theirs = race(bench, (ours(bench, source, samples, 1, "robustness"), count), (peer, count))
            if not math.isclose(mine.robustness, theirs.robustness, abs_tol=1e-12):
                raise WrongResult(f"the robustness of {formula} is {mine.robustness}, and sentil's {theirs.robustness}")
            yield versus(f"Robustness of {name}, bound {bound}", mine, "sentil", theirs, 2)


def simulation(bench: Bench) -> Row:
    example, rounds = ROOT / "examples" / "turn-indicator", bench.count(400, 2)
    model = "".join(path.read_text() for path in sorted(example.glob("model/*.ib")))
    drive = "set lever = Lever.Left; run 30 s; set lever = Lever.Off; run 10 s; set emergency_switch = true; run 20 s"
    steps = f"{drive}; set emergency_switch = false; check not theft.active\n" * rounds
    scenario, ticks = f'scenario "Drive" {{ set ignition = true\n{steps}}}\n', rounds * 60_000
    judged = []

    def side(name: str, requirements: str) -> Side:
        def verify(output: str) -> None:
            (case,) = json.loads(output)["cases"]
            judged.append(len(case["requirements"]))
            if (case["verdict"], case["ticks"]) != ("passed", ticks):
                raise WrongResult(f"the drive is {case['verdict']} after {case['ticks']} ticks")

        path = bench.scratch / f"{name}.ib"
        path.write_text(model + requirements + scenario)
        return Side(name, [bench.ironbird, "run", path, "--scenario", "Drive", "--no-history", "--json"], verify)

    bare, full = bench.race(side("bare", ""), side("full", (example / "requirements.ib").read_text()))
    added = (full.seconds - bare.seconds) * 1e9 / ticks / max(judged)
    figures = f"{added:.2f} ns a tick for each of {max(judged)}; the system takes {bare.seconds * 1e9 / ticks:.1f}"
    return Row("Requirements on the turn indicator", figures, target="2 ns or less", met=added <= 2)
