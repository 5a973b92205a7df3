"""A million cases with history on: their time, their memory, and how soon a page of them reopens."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.harness import ROOT, Bench, Side, WrongResult, execute
from bench.table import Row, figure, within

FAILS_EVERY = 10_000
PAGE = 100
# In a process of its own, since the peak of a process's children never falls.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def rows(bench: Bench) -> Iterator[Row]:
    cases = bench.count(1_000_000, 100_000)
    large, small = project(bench, cases), project(bench, cases // 10)
    kept, unkept = bench.race(run(bench, large, cases), run(bench, large, cases, "--no-history"), repeats=3)
    yield within(f"{cases:,} cases of 100 ticks, history included", kept, 10)
    yield Row("the same without history", figure(unkept))
    yield memory(bench, large, small)
    yield from reopening(bench, large, cases)
    lag = shutil.copytree(ROOT / "examples" / "lag", bench.scratch / "lag", ignore=shutil.ignore_patterns(".*"))
    kept, unkept = bench.race(run(bench, lag, 4), run(bench, lag, 4, "--no-history"), repeats=30)
    yield Row("examples/lag, what history adds", f"{(kept.seconds - unkept.seconds) * 1e3:.1f} ms to {figure(unkept)}")


def project(bench: Bench, cases: int) -> Path:
    folder = bench.scratch / str(cases)
    folder.mkdir()
    (folder / "sweep.ib").write_text(
        "system Demo {\n  tick 10 ms\n  input n: int\n  part lag: FirstOrder(tau = 500 ms)\n  lag.u = n\n}\n"
        f'scenario "Step response" {{\n  sweep n = 1..{cases}\n  run 100 ticks\n'
        "  check lag.y == n * (1 - exp(-2)) +- 1e-9 * n\n  check lag.y < n\n}\n",
        encoding="utf-8",
    )
    return folder


def run(bench: Bench, folder: Path, cases: int, *options: str) -> Side:
    def verify(output: str) -> None:
        if not output.endswith(f": {cases} passed\n"):
            raise WrongResult(f"expected {cases} cases to pass:\n{output}")

    return Side("ironbird", [bench.ironbird, "run", folder, *options], verify)


def memory(bench: Bench, *folders: Path) -> Row:
    large, small = (int(execute([sys.executable, "-c", PEAK, bench.ironbird, "run", folder])) for folder in folders)
    peaks = f"{large / 1024:.1f} MiB and {small / 1024:.1f} MiB"
    job = "peak memory, of those cases and of a tenth of them"
    return Row(job, peaks, ratio=f"{large / small:.2f} x", target="under 2 x", met=large < 2 * small)


def reopening(bench: Bench, folder: Path, cases: int) -> Iterator[Row]:
    """Failures are spread evenly, so each one on a page is in a chunk of its own."""
    source = folder / "sweep.ib"
    source.write_text(source.read_text().replace("lag.y < n", f"n mod {FAILS_EVERY} != 0"))
    execute(["sh", "-c", '"$0" run "$1"; test $? = 1', bench.ironbird, folder])

    def ends_with_last_case(length: int) -> Callable[[str], None]:
        def verify(output: str) -> None:
            page = json.loads(output)["cases"]
            if len(page) != length or page[-1]["sweep"]["n"] != cases:
                raise WrongResult(f"expected {length} cases, up to the last:\n{output[-2000:]}")

        return verify

    reopen: list[str | Path] = [bench.ironbird, "history", folder, "--run", "last", "--json"]
    last, failed = bench.race(
        Side("ironbird", [*reopen, "--skip", str(cases - PAGE)], ends_with_last_case(PAGE)),
        Side("ironbird", [*reopen, "--verdict", "failed"], ends_with_last_case(cases // FAILS_EVERY)),
    )
    yield within("reopening that run at its last page", last, 1)
    yield within(f"reopening its {cases // FAILS_EVERY} scattered failures", failed, 1)
