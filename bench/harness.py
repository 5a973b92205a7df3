"""Times whole processes in turn, and counts a time only once its result has been checked."""

import shlex
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REPEATS = 5

Command = Sequence[str | Path]


class Unavailable(Exception):
    """A peer or corpus is absent. The table says so."""


class WrongResult(Exception):
    """A side failed, or disagrees with the others. Its time means nothing."""


@dataclass(frozen=True)
class Side:
    name: str
    command: Command
    verify: Callable[[str], None]
    """Takes the standard output of each run, and raises WrongResult unless the result is right."""
    work: int = 1
    """How much one run does, so that a slow peer can be given less."""
    exit_codes: Sequence[int] = (0,)


@dataclass(frozen=True)
class Timing:
    side: Side
    seconds: float

    @property
    def rate(self) -> float:
        return self.side.work / self.seconds


@dataclass(frozen=True)
class Bench:
    """What a suite works with."""

    ironbird: Path
    peers: Path | None
    scratch: Path
    quick: bool

    def count(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def peer(self, relative: str) -> Path:
        if self.peers is None:
            raise Unavailable(f"needs --peers with a folder that holds {relative}")
        path = self.peers / relative
        if not path.exists():
            raise Unavailable(f"{relative} is not in the --peers folder")
        return path

    def race(self, *sides: Side, repeats: int = REPEATS) -> list[Timing]:
        """Each side's least time. Sides take turns, so a busy spell falls on all of them."""
        rounds = [[time_once(side) for side in sides] for _ in range(self.count(repeats, 1))]
        return [Timing(side, min(times[i] for times in rounds)) for i, side in enumerate(sides)]


def time_once(side: Side) -> float:
    start = time.perf_counter()
    output = execute(side.command, side.exit_codes)
    seconds = time.perf_counter() - start
    side.verify(output)
    return seconds


def execute(command: Command, exit_codes: Sequence[int] = (0,)) -> str:
    """The standard output of a command that must succeed."""
    text = shlex.join(map(str, command))
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
    except OSError as error:
        raise WrongResult(f"{text} did not start: {error}") from error
    if done.returncode not in exit_codes:
        said = (done.stdout + done.stderr)[:4000]
        raise WrongResult(f"{text} exited with {done.returncode}\n{said}")
    return done.stdout
