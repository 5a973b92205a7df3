"""Every command on a project of the usual size, on ten times the system, and on ten times the tests.

A job that is ten times as large may take ten times the time and memory, and no more. Seeded faults are a sample of one
size, since both their number and the cost of each grow with the system. No peak of memory reads lower than that of
this Python process, which the command inherits. IRONBIRD_BENCH_COMMAND keeps the commands that start with it.
`new` and the commands that only print have no size, and `serve` and `--purpose` have suites of their own.
"""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench import network, waterworks
from bench.harness import Bench, WrongResult, execute
from bench.table import Row

ALLOWED_GROWTH = 10
CRITERIA = "state,transition,decision,condition,mcdc,masking-mcdc,observable-mcdc,def-use,antecedent,ufc"

# Each runs in a fresh copy of the project, which has two runs in its history. `..` holds what `prepare` made.
COMMANDS = [
    "check",
    "fmt --check",
    "list",
    "run",
    "run --json --junit junit.xml",
    "run --evidence pack",
    "run --trace traces --campaign Few",
    "run --robustness",
    f"run --coverage {CRITERIA}",
    "run --profile mil,sil",
    "run --record-baseline baseline",
    "run --baseline ../baseline",
    "run ../network --no-history",
    "check ../network --profile sil",
    "debug --case 1",
    "monitor . ../long.csv",
    "convert ../frames.log frames.csv --dbc ../network/bus.dbc",
    "explore --simulations 200 --no-save",
    "generate",
    "generate --cover transition,mcdc",
    "mutate --sample 200 --no-proofs",
    "gaps --sample 200 --no-proofs",
    "reduce --sample 200",
    "import wording.csv",
    "history --run last",
    "compare 1 2",
    "verify ../shard1",
    "merge ../shard1 ../shard2 --evidence pack",
    "export c",
    "export chart",
    "export scxml",
    "export xml",
    "export stimuli",
    "selftest ../cases",
]
# Some seeded faults survive, and on the large system a budget may run out.
EXIT_CODES = {"mutate": [1], "gaps": [1], "generate": [0, 3]}
PREPARATIONS = [
    "run --record-baseline ../baseline",
    "run",
    "run --no-history --shard 1/2 --evidence ../shard1",
    "run --no-history --shard 2/2 --evidence ../shard2",
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    is_undecided: bool


def rows(bench: Bench) -> Iterator[Row]:
    usual = waterworks.Size(stations=bench.count(20, 4), tests=bench.count(20, 2))
    sizes = [
        usual,
        waterworks.Size(10 * usual.stations, usual.tests),
        waterworks.Size(usual.stations, 10 * usual.tests),
    ]
    projects = [prepare(bench, bench.scratch / str(index) / "project", size) for index, size in enumerate(sizes)]
    wanted = os.environ.get("IRONBIRD_BENCH_COMMAND", "")
    for command in (command for command in COMMANDS if command.startswith(wanted)):
        small, *large = (least(bench, project, command) for project in projects)
        times, memories = [it.seconds / small.seconds for it in large], [it.mebibytes / small.mebibytes for it in large]
        growth = "; ".join(f"{time:.1f} x, {memory:.1f} x" for time, memory in zip(times, memories, strict=True))
        figures = f"{small.seconds * 1e3:,.0f} ms, {small.mebibytes:.0f} MiB"
        name = command.replace(CRITERIA, "...")
        remark = ", left undecided" if any(it.is_undecided for it in (small, *large)) else ""
        met = not remark and max(times + memories) <= ALLOWED_GROWTH
        yield Row(f"`{name}`{remark}", figures, "", growth, "10 x or less", met)


def prepare(bench: Bench, project: Path, size: waterworks.Size) -> Path:
    waterworks.write(project, size)
    few = ", ".join(f'"Storm {k}"' for k in range(0, size.tests, 10))
    (project / "campaign.ib").write_text(f'campaign "Few" {{ {few} }}\n')
    for command in PREPARATIONS:
        measure(bench, project, command)
    steps = "set rain = 20; set enable = true; run 8 s; set enable = false; run 1 s\n" * size.tests
    heat = "".join(f"pulse hot = {i + 1}\n" for i in range(size.stations))
    recorder = shutil.copytree(project, project.parent / "recorder")
    (recorder / "long.ib").write_text(f'scenario "Long" {{\n{heat}{steps}}}\n')
    execute([bench.ironbird, "run", recorder, "--scenario", "Long", "--trace", recorder / "trace"])
    next((recorder / "trace").iterdir()).rename(project.parent / "long.csv")
    network.write(project.parent / "network", nodes=5 * size.stations, frames=5000 * size.tests)
    (project.parent / "moves.txt").write_text("tick 20\nprint s0.level\nstates\nback\n" * size.tests + "continue\n")
    (project.parent / "cases").mkdir()
    for k in range(size.tests):
        text = (project / "model.ib").read_text() + waterworks.scenario(k, size)
        (project.parent / "cases" / f"storm{k}.ib").write_text(f"//$ run\n{text}")
    return project


def least(bench: Bench, project: Path, command: str) -> Cost:
    costs: list[Cost] = []
    while not costs or (len(costs) < bench.count(5, 1) and sum(cost.seconds for cost in costs) < 1):
        copy = shutil.copytree(project, project.parent / "copy")
        costs.append(measure(bench, copy, command))
        shutil.rmtree(copy)
    return min(costs, key=lambda cost: cost.seconds)


def measure(bench: Bench, folder: Path, command: str) -> Cost:
    """The C compiler's cache starts empty."""
    script = folder.parent / "moves.txt" if command.startswith("debug") else Path(os.devnull)
    with (
        script.open() as moves,
        tempfile.TemporaryFile() as log,
        tempfile.TemporaryDirectory(dir=bench.scratch) as cache,
    ):
        began = time.perf_counter()
        environment = os.environ | {"IRONBIRD_CACHE": cache}
        process = subprocess.Popen(
            [bench.ironbird, *command.split()], cwd=folder, env=environment, stdin=moves, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if process.returncode not in EXIT_CODES.get(command.split()[0], [0]):
            log.seek(0)
            raise WrongResult(
                f"`{command}` in {folder} exited with {process.returncode}\n{log.read()[-2000:].decode()}"
            )
    return Cost(seconds, usage.ru_maxrss / 1024, process.returncode == 3)
