"""How many simulations `explore` needs for a rare violation, against uniform sampling. It counts, and times nothing."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from bench import sides
from bench.harness import ROOT, Bench, WrongResult, execute
from bench.table import Row

SYSTEMS = {
    "encounter": "A near miss, 4 parameters",
    "flutter": "A resonant wing, 3 parameters",
    "oven": "An oven that is an FMU, 3 parameters",
}


def rows(bench: Bench) -> Iterator[Row]:
    shutil.copytree(ROOT / "examples" / "fmu", bench.scratch, dirs_exist_ok=True)
    execute(["sh", bench.scratch / "build.sh"])
    seeds, most = range(bench.count(10, 1)), bench.count(20_000, 20)
    for name, job in SYSTEMS.items():
        project = bench.scratch / f"{name}.ib"
        project.write_text(sides.model(f"explore-{name}"), encoding="utf-8")
        if explore(bench, project, "--method=grid", "--levels=3")[1]:
            raise WrongResult(f"{name} has a violation at a corner or a middle, so it is no test of a search")
        searched = [explore(bench, project, f"--seed={seed}", "--simulations=5000") for seed in seeds]
        if not all(found for _, found in searched):
            raise WrongResult(f"the search missed the violation of {name}")
        # A sample that finds nothing counts as its budget, which favours the baseline.
        sampled = [
            explore(bench, project, f"--seed={seed}", f"--simulations={most}", "--method=uniform") for seed in seeds
        ]
        ours, theirs = (mean(count for count, _ in runs) for runs in (searched, sampled))
        yield Row(
            f"{job}: simulations to a violation, mean of {len(seeds)} seeds",
            ironbird=f"{ours:,.0f}",
            peer=f"uniform sampling: {theirs:,.0f}",
            ratio=f"{theirs / ours:,.1f} x",
            target="5 x or more",
            met=theirs >= 5 * ours,
        )


def explore(bench: Bench, project: Path, *options: str) -> tuple[int, bool]:
    """How many simulations ran, and whether a violation was found and replayed."""
    command = [str(bench.ironbird), "explore", str(project), "--no-save", "--json", *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 1):
        raise WrongResult(f"{project.name} exited with {done.returncode}\n{done.stdout}{done.stderr}")
    [scenario] = json.loads(done.stdout)["scenarios"]
    return scenario["simulations"], "finding" in scenario
