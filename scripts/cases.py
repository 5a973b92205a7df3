"""Runs cases: .ib files whose comments say what to run and what must come out.

    //$ run --seed 3               run `ironbird run . --seed 3 --json`
    //= exit 1                     the exit code (0 unless stated)
    //= cases.0.ticks 100          a field of the document, and its value as JSON
    //= verdict not "failed"       a field that is there, with any other value
    //= stderr lag.y               text that standard error contains

Each case runs in a folder of its own, with the files beside it that share its stem.
"""

import argparse
import glob
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ABSENT = "(absent)"


@dataclass
class Command:
    words: list[str]
    exit_code: int = 0
    expectations: list[tuple[str, str]] = field(default_factory=list)


def commands(case: Path) -> list[Command]:
    found: list[Command] = []
    for line in case.read_text(encoding="utf-8-sig").splitlines():
        if line.startswith("//$ "):
            found.append(Command(shlex.split(line[4:])))
        elif line.startswith("//= exit "):
            found[-1].exit_code = int(line.split()[2])
        elif line.startswith("//= "):
            key, value = line[4:].split(None, 1)
            found[-1].expectations.append((key, value))
    return found


def lookup(document: str, key: str) -> Any:
    try:
        value = json.loads(document)
        for part in key.split("."):
            value = value[int(part)] if isinstance(value, list) else value[part]
    except (ValueError, LookupError, TypeError):
        return ABSENT
    return value


def matches(got: Any, expected: str) -> bool:
    if expected.startswith("not "):
        return got not in (ABSENT, json.loads(expected[4:]))
    want = json.loads(expected)
    if isinstance(want, float) and isinstance(got, int | float):
        return abs(got - want) < 1e-9
    return bool(got == want)


def mismatches(command: Command, done: subprocess.CompletedProcess[str]) -> Iterator[str]:
    if done.returncode != command.exit_code:
        yield f"the exit code is {done.returncode}, not {command.exit_code}\n{done.stderr[-2000:]}"
    for key, expected in command.expectations:
        if key == "stderr":
            if expected not in done.stderr:
                yield f"standard error lacks {expected!r}"
        elif not matches(got := lookup(done.stdout, key), expected):
            yield f"{key} is {got!r}, but should be {expected}"


def problems(binary: Path, case: Path, chosen: list[Command]) -> list[str]:
    """What goes otherwise than the case says, when these of its commands run in turn."""
    found = [] if chosen else ["it has no command to run"]
    with tempfile.TemporaryDirectory() as project:
        for file in case.parent.glob(glob.escape(case.stem) + ".*"):
            shutil.copy(file, project)
        for command in chosen:
            verb, *options = command.words
            line = [str(binary), verb, ".", *options, "--json"]
            done = subprocess.run(line, cwd=project, capture_output=True, encoding="utf-8", timeout=120, check=False)
            found += [f"{shlex.join(command.words)}: {problem}" for problem in mismatches(command, done)]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("places", type=Path, nargs="+", metavar="FILE_OR_FOLDER")
    arguments = parser.parse_args()
    cases = [
        case for place in arguments.places for case in (sorted(place.rglob("*.ib")) if place.is_dir() else [place])
    ]
    failed = 0
    for case in cases:
        found = problems(arguments.binary.resolve(), case, commands(case))
        failed += bool(found)
        for problem in found:
            print(f"{case}: {problem}")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
