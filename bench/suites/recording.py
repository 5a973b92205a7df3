"""`monitor` on the Timescales properties from CSV, against LoomRV and Reelay reading the same file.

The --peers folder holds `timescales/`, a checkout of doganulus/timescales, and `csv-monitors/loomrv` and
`csv-monitors/reelay`, which are peers/csv_monitor.cpp built with -O3 against each.
"""

import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Bench, Command, Side, WrongResult, execute
from bench.table import Row, versus

BETWEEN = "(r and not q and once(q))"
RESPONDS = "((s => once[LOW,HIGH](p)) and not LATE)"
PROPERTIES = {
    "absence_after_q": "once[0,HIGH](q) => ((not p) since q)",
    "absence_before_r": "r => historically[0,HIGH](not p)",
    "absence_between_q_and_r": f"{BETWEEN} => ((not p) since[LOW,HIGH] q)",
    "always_after_q": "once[0,HIGH](q) => (p since q)",
    "always_before_r": "r => historically[0,HIGH](p)",
    "always_between_q_and_r": f"{BETWEEN} => (p since[LOW,HIGH] q)",
    "recurrence_globally": "once[0,HIGH](p)",
    "recurrence_between_q_and_r": f"{BETWEEN} => ((once[0,HIGH](p or q)) since q)",
    "response_globally": RESPONDS,
    "response_between_q_and_r": f"{BETWEEN} => ({RESPONDS} since q)",
}
BOUNDS = (10, 100, 1000)
PEERS = {"LoomRV": "csv-monitors/loomrv", "Reelay": "csv-monitors/reelay"}
# Timescales makes a stretch of this length, which is repeated.
STRETCH = 20_000


def rows(bench: Bench) -> Iterator[Row]:
    ratios = []
    for name in PROPERTIES:
        for bound in BOUNDS[: bench.count(len(BOUNDS), 1)]:
            agree_on_violation(bench, name, bound)
            file, count = lengthened(trace(bench, name, bound), bench.count(2_000_000, 1))
            ours, *theirs = bench.race(*sides(bench, name, bound, file, count), repeats=3)
            fastest = max(theirs, key=lambda timing: timing.rate)
            ratios.append(ours.rate / fastest.rate)
            yield versus(f"{name}, bound {bound}", ours, fastest, 2, "rows")
    median = statistics.median(ratios)
    yield Row("The median of these", "", ratio=f"{median:.2f} x", target="2 x or more", met=median >= 2)
    short, long = (peak_memory(bench, bench.count(count, count // 1000)) for count in (10_000_000, 100_000_000))
    figures = f"{short:.1f} MiB, and {long:.1f} MiB for ten times the rows"
    yield Row("Peak memory for 10 million rows", figures, target="flat", met=long < 1.1 * short + 1)


def trace(bench: Bench, name: str, bound: int, *options: str) -> Path:
    start = (
        "import random, sys; sys.path.insert(0, sys.argv.pop(1)); random.seed(1); import timescales.cli as c; c.main()"
    )
    sizes = ["--lbound", str(bound * 3 // 10), "--ubound", str(bound), "--duration", str(STRETCH)]
    output: Command = ["--format", "csv", "--name", "trace", "--output-dir", bench.scratch]
    execute([sys.executable, "-B", "-c", start, bench.peer("timescales/src"), name, *sizes, *output, *options])
    return bench.scratch / "trace.csv"


def blocks(file: Path, count: int) -> Iterator[str]:
    """The header, and then the rows again and again at later times, until there are at least so many."""
    header, *lines = file.read_text().splitlines()
    template = "".join(f"%d,{line.partition(',')[2]}\n" for line in lines)
    yield header + "\n"
    for start in range(0, count, len(lines)):
        yield template % tuple(range(start, start + len(lines)))


def lengthened(file: Path, count: int) -> tuple[Path, int]:
    text = "".join(blocks(file, count))
    file.write_text(text)
    return file, text.count("\n") - 1


def bounded(formula: str, bound: int) -> str:
    return formula.replace("LOW", str(bound * 3 // 10)).replace("HIGH", str(bound))


def our_command(bench: Bench, name: str, bound: int, file: Path | str) -> Command:
    # The language has no lower bound without an upper one, so it says the same with two operators.
    formula = bounded(PROPERTIES[name].replace("LATE", "((not s) since ((not s) since[HIGH,HIGH] p))"), bound)
    formula = re.sub(r"\[(\d+),(\d+)]", r"[\1 s, \2 s]", formula)
    inputs = "".join(f"; input {signal}: bool" for signal in "pqrs")
    project = bench.scratch / "timescales.ib"
    project.write_text(f'system Timescales {{ tick 1 s{inputs} }}\nrequirement "R" {{ always({formula}) }}\n')
    return [bench.ironbird, "monitor", project, file, "--json"]


def peer_command(bench: Bench, peer: str, name: str, bound: int, file: Path) -> Command:
    formula = bounded(PROPERTIES[name].replace("LATE", "((not s) since[HIGH,] p)"), bound)
    formula = re.sub(r"\b([pqrs])\b", r"{\1}", formula).replace("=>", "->").replace(",", ":").replace("[0:", "[:")
    return [bench.peer(PEERS[peer]), formula, file]


def expect(found: object, expected: object) -> None:
    if found != expected:
        raise WrongResult(f"expected {expected}, but found {found}")


def sides(bench: Bench, name: str, bound: int, file: Path, count: int) -> Iterator[Side]:
    def verify(output: str) -> None:
        expect(json.loads(output)["recordings"][0]["samples"], count)

    yield Side("ironbird", our_command(bench, name, bound, file), verify, count)
    for peer in PEERS:
        yield Side(peer, peer_command(bench, peer, name, bound, file), lambda out: expect(out, f"{count} -1\n"), count)


def agree_on_violation(bench: Bench, name: str, bound: int) -> None:
    file = trace(bench, name, bound, "--failing-end")
    done = subprocess.run(our_command(bench, name, bound, file), capture_output=True, check=False)
    time = json.loads(done.stdout)["requirements"]["R"].get("time", -1)
    for peer in PEERS:
        expect(time, int(execute(peer_command(bench, peer, name, bound, file)).split()[1]))


def peak_memory(bench: Bench, count: int) -> float:
    """In MiB. The rows come through a pipe, since a hundred million would fill 2 GB of disk."""
    name, bound = "response_globally", 1000
    command = our_command(bench, name, bound, "/dev/stdin")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        process.stdin.writelines(blocks(trace(bench, name, bound), count))
        status = Path(os.sep, "proc", str(process.pid), "status").read_text()
        process.stdin.close()
        expect(json.load(process.stdout)["verdict"], "passed")
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
