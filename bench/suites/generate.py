"""Generating tests: behind a long timer, for the turn indicator, and for ten of them in one system."""

import json
import re
from collections.abc import Iterator

from bench.harness import ROOT, Bench, Command, Side, Timing, WrongResult
from bench.table import Row, figure, within

EXAMPLE = ROOT / "examples" / "turn-indicator"
CRITERIA = "transition,mcdc,ufc"


def rows(bench: Bench) -> Iterator[Row]:
    vault = (ROOT / "crates/selftest/cases" / "generation" / "deep-timer.ib").read_text()
    timing, _ = generate(bench, vault[: vault.index('goal "OPENS-EARLY"')], repeats=5)
    yield within("A goal behind 600,000 ticks and two equations", timing, 1)

    model = "".join(path.read_text() for path in sorted((EXAMPLE / "model").glob("*.ib")))
    requirements = (EXAMPLE / "requirements.ib").read_text()
    timing, counts = generate(bench, model + requirements, "--cover", CRITERIA, "--budget", "10s", repeats=2)
    job = f"The turn indicator at 1 ms, {CRITERIA}, a budget of 10 s: {counts}"
    yield Row(job, figure(timing), target="0 unknown", met=counts.endswith(", 0 unknown"))

    if not bench.quick:
        timing, counts = generate(bench, fleet(model, requirements, 10), "--cover", CRITERIA, "--budget", "50s")
        job = f"Ten of them in one system, a budget of 50 s: {counts}"
        met = counts.endswith(", 0 unknown") and timing.seconds <= 50
        yield Row(job, figure(timing), target="0 unknown, in time", met=met)


def fleet(model: str, requirements: str, cars: int) -> str:
    """The system becomes a component, and each copy gets the requirements."""
    system = model[model.index("system Lamps") :].split("\n}\n")[0]
    names = "|".join(re.findall(r"(?:input|output|var|part) (\w+):", system))
    shared, _, own = requirements.partition("requirement ")
    parts = "".join(f"  part car{car}: Lamps\n" for car in range(cars))
    text = model.replace("system Lamps {\n  tick 1 ms", "component Lamps {") + shared
    for car in range(cars):
        copy = re.sub(rf"(?<![.\w])({names})\b", rf"car{car}.\1", "requirement " + own)
        text += copy.replace('requirement "', f'requirement "{car}-')
    return f"{text}\nsystem Fleet {{\n  tick 1 ms\n{parts}}}\n"


def generate(bench: Bench, source: str, *options: str, repeats: int = 1) -> tuple[Timing, str]:
    """Every run starts without tests. Exit code 3 says that something was left unknown."""
    project = bench.scratch / "generate"
    project.mkdir(exist_ok=True)
    (project / "model.ib").write_text(source)
    counts: dict[str, int] = {}

    def verify(output: str) -> None:
        counts.update(json.loads(output)["counts"])
        if not counts["covered"]:
            raise WrongResult(f"generation left {counts}")

    command: Command = [bench.ironbird, "generate", project, "--fresh", "--json", *options]
    [timing] = bench.race(Side("ironbird", command, verify, exit_codes=(0, 3)), repeats=repeats)
    return timing, ", ".join(f"{count:,} {status}" for status, count in counts.items())
