"""The Lustre models in JKind's `testing` folder, against JKind and Kind 2.

The peers folder holds `jkind/testing`, a program `jkind/jkind.sh` that starts JKind, and a folder `kind2` with a
program for each version of Kind 2. Both peers need Z3 on PATH. IRONBIRD_BENCH_SECONDS sets the limit for each file of
the folder, which is 60 by default.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.harness import Bench, Command, Side, Timing, WrongResult, time_once
from bench.table import Row, versus

# The file, how many of its properties are valid and invalid, and how many times faster we aim to be.
RACES = [
    ("microwave.mcdc.lus", 26, 441, 10),
    ("microwave.kind.lus", 13, 0, 2),
    ("pilot_flying.lus", 8, 0, 2),
    ("active_standby.kind.lus", 12, 0, 2),
]

Verdicts = dict[str, bool]
"""Whether each decided property is valid."""


def rows(bench: Bench) -> Iterator[Row]:
    folder, seconds = bench.peer("jkind/testing"), bench.count(int(os.environ.get("IRONBIRD_BENCH_SECONDS", "60")), 5)
    for name, valid, invalid, at_least in RACES:
        yield race(bench, folder / name, (valid, invalid), at_least, seconds)
    yield compare(bench, sorted(folder.glob("*.lus")), seconds)


def ours(bench: Bench, model: Path, seconds: int) -> Command:
    return [bench.ironbird, "generate", model, "--budget", f"{seconds}s", "--out", bench.scratch, "--json"]


def our_verdicts(output: str) -> Verdicts:
    found = json.loads(output).get("obligations", {})
    return {name: one["status"] == "unreachable" for name, one in found.items() if one["status"] != "unknown"}


def jkind(bench: Bench, model: Path, seconds: int) -> Command:
    return [bench.peer("jkind/jkind.sh"), "-solver", "z3", "-timeout", str(seconds), model]


def jkind_verdicts(output: str) -> Verdicts:
    valid = [
        name for names in re.findall(r"^VALID PROPERTIES: \[(.*)\] \|\|", output, re.M) for name in names.split(", ")
    ]
    invalid = re.findall(r"^INVALID PROPERTY: (\S+) \|\|", output, re.M)
    return {name.removesuffix("~clocked_property"): name in valid for name in valid + invalid}


def kind2(bench: Bench, program: Path, model: Path, seconds: int) -> Command:
    """Its dialect ends the mark of the main node with a semicolon."""
    copy = bench.scratch / model.name
    copy.write_text(re.sub(r"--%MAIN\b(?! *;)", "--%MAIN;", model.read_text()))
    return [program, "-json", "--exit_code_mode", "only_errors", "--timeout", str(seconds), copy]


def kind2_verdicts(output: str) -> Verdicts:
    """Not the checks of subranges that it adds. What it prints when time runs out is not always JSON."""
    stated = r'"name" : "([^"]*)"[^{}]*"source" : "PropAnnot".*?"answer" : \{[^}]*"value" : "(\w+)"'
    answers = dict(re.findall(stated, output, re.S))
    return {name: answer == "valid" for name, answer in answers.items() if answer != "unknown"}


def race(bench: Bench, model: Path, expected: tuple[int, int], at_least: int, seconds: int) -> Row:
    unfinished: set[str] = set()

    def side(name: str, command: Command, verdicts: Callable[[str], Verdicts]) -> Side:
        def verify(output: str) -> None:
            found = list(verdicts(output).values())
            counts = (found.count(True), found.count(False))
            if counts != expected and (name == "ironbird" or counts[0] > expected[0] or counts[1] > expected[1]):
                raise WrongResult(f"{name} found {counts} valid and invalid properties in {model.name}")
            unfinished.update([name] if counts != expected else [])

        # A violated property fails `generate`.
        return Side(name, command, verify, exit_codes=(int(name == "ironbird" and expected[1] > 0),))

    peers = [side("JKind", jkind(bench, model, seconds), jkind_verdicts)]
    for program in sorted(bench.peer("kind2").iterdir()):
        peers.append(side(f"Kind 2 {program.name}", kind2(bench, program, model, seconds), kind2_verdicts))
    # A peer that runs out of time would do so again.
    first = [Timing(peer, time_once(peer)) for peer in peers]
    for timing in first:
        state = "left properties undecided" if timing.side.name in unfinished else "finished"
        print(f"{model.name}: {timing.side.name} {state} in {timing.seconds:.1f} s", file=sys.stderr)
    # One that is far behind another peer will not catch up.
    done = [timing for timing in first if timing.side.name not in unfinished]
    finished = [timing.side for timing in done if timing.seconds < 2 * min(it.seconds for it in done)]
    own, *others = bench.race(side("ironbird", ours(bench, model, seconds), our_verdicts), *finished, repeats=3)
    remark = "" if finished else ", which no peer finished"
    return versus(model.name + remark, own, min(others or first, key=lambda timing: timing.seconds), at_least)


def output(command: Command) -> str:
    """Whatever its exit code: either side may refuse a file, or leave it undecided."""
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False).stdout


def compare(bench: Bench, models: list[Path], seconds: int) -> Row:
    totals = [0, 0]
    for model in models:
        own = our_verdicts(output(ours(bench, model, seconds)))
        theirs = jkind_verdicts(output(jkind(bench, model, seconds)))
        if wrong := [name for name in own.keys() & theirs.keys() if own[name] != theirs[name]]:
            raise WrongResult(f"{model.name}: the verdicts on {wrong} contradict JKind's")
        if own.keys() != theirs.keys():
            alone = f"only ironbird decided {sorted(own.keys() - theirs.keys())}"
            print(f"{model.name}: {alone}, and only JKind {sorted(theirs.keys() - own.keys())}", file=sys.stderr)
        totals = [totals[0] + len(own), totals[1] + len(theirs)]
    job = f"Properties decided in {len(models)} files, {seconds} s each"
    return Row(job, str(totals[0]), f"JKind: {totals[1]}", target="as many", met=totals[0] >= totals[1])
