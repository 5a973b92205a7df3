"""A long flight under its requirements, and a large chart."""

import json
from collections.abc import Callable, Iterator

from bench import sides
from bench.harness import Bench, Side, Timing, WrongResult
from bench.table import Row, figure, within

TICKS_PER_MINUTE = 6_000
PHASES, EVENTS, SIGNALS, POINTS = 50, 100, 500, 4
# The nominal flight, and each event at each test point of its five phases.
CASES = 1 + EVENTS * 5 * POINTS


def rows(bench: Bench) -> Iterator[Row]:
    cruise = bench.count(130, 2)
    flight = sides.model("flight").replace("const CRUISE = 130 min", f"const CRUISE = {cruise} min")
    ticks = (50 + cruise) * TICKS_PER_MINUTE
    timing = timed(bench, flight, ["run", "--jobs", "1"], passed(ticks))
    yield within(f"A flight of {50 + cruise} min at a 10 ms tick with 6 requirements, source to verdict", timing, 0.25)

    job = f"A chart of {PHASES} phases, {EVENTS} events and {SIGNALS} signals"
    yield within(f"{job}, listing its {CASES:,} cases", timed(bench, chart(), ["list"], listed), 1)
    nominal = timed(bench, chart(), ["run", "--class", "nominal"], passed(PHASES * TICKS_PER_MINUTE))
    yield Row(f"Its nominal flight of {PHASES} min, source to verdict", figure(nominal))


def timed(bench: Bench, source: str, command: list[str], verify: Callable[[str], None]) -> Timing:
    project = bench.scratch / "mission.ib"
    project.write_text(source, encoding="utf-8")
    [timing] = bench.race(Side("ironbird", [bench.ironbird, *command, project, "--json"], verify))
    return timing


def passed(ticks: int) -> Callable[[str], None]:
    def verify(output: str) -> None:
        [case] = json.loads(output)["cases"]
        verdicts = {result["verdict"] for result in case["requirements"].values()}
        if (case["ticks"], verdicts) != (ticks, {"passed"}):
            raise WrongResult(f"expected every requirement to pass in {ticks} ticks, but got {case}")

    return verify


def listed(output: str) -> None:
    names = {case["name"] for case in json.loads(output)["cases"]}
    if len(names) != CASES:
        raise WrongResult(f"expected {CASES} cases, but got {len(names)}")


def chart() -> str:
    """Every phase drives every signal: one in ten with a ramp, and the others with a level."""

    def profiles(phase: int) -> str:
        return "; ".join(f"s{i}: {'set' if (i + phase) % 10 else 'ramp'}({phase + i})" for i in range(SIGNALS))

    lines = ["system Wide {", "tick 10 ms", *(f"input s{i}: real" for i in range(SIGNALS)), "}", "mission Large {"]
    lines += [f"phase P{i} for 1 min points {POINTS} {{ {profiles(i)} }}" for i in range(PHASES)]
    lines += [f"group G{i} {{ {', '.join(f'P{5 * i + j}' for j in range(5))} }}" for i in range(PHASES // 5)]
    lines += [f"event E{i} in G{i % 10} {{ s{i}: slope(1) for 5 s, set(0) }}" for i in range(EVENTS)]
    lines += [f'path "Nominal" nominal {{ {" -> ".join(f"P{i}" for i in range(PHASES))} }}']
    lines += [f'path "Event {i}" exception {{ on E{i}{" -> join P49" * (i % 2)} }}' for i in range(EVENTS)]
    return "\n".join([*lines, "}", 'requirement "LAST" { always(Large.P49 => s0 == 49) }', ""])
