"""Native models against the same models written by hand in C, and in Sismic."""

from collections.abc import Iterator

from bench import sides
from bench.harness import Bench
from bench.table import Row, versus

# As in peers/building.c. Each zone is two parts.
ZONES = 50


def rows(bench: Bench) -> Iterator[Row]:
    model = sides.model
    yield from compare(bench, "Thermostat", "thermostat", model("thermostat"), 200_000_000, 300_000)
    yield from compare(bench, "Four timed machines", "lamps", model("lamps"), 100_000_000, 100_000)
    yield from compare(bench, "PID cascade", "cascade", model("cascade"), 30_000_000)
    yield from compare(bench, f"{2 * ZONES} parts", "building", building(), 5_000_000)


def compare(
    bench: Bench, job: str, name: str, system: str, ticks: int, sismic_ticks: int | None = None
) -> Iterator[Row]:
    c = [sides.compile_c(bench, name)]
    ticks = bench.count(ticks, 20_000)
    expected = sides.final_values(c, ticks)
    peers = [(sides.peer("C at -O2", c, ticks, expected), 0.5)]
    if sismic_ticks is not None:
        fewer = bench.count(sismic_ticks, 20_000)
        command = sides.python("statechart", name)
        peers.append((sides.peer("Sismic", command, fewer, sides.final_values(c, fewer)), 500))
    ours, *theirs = bench.race(sides.ironbird(bench, system, ticks, expected), *(side for side, _ in peers))
    for timing, (_, target) in zip(theirs, peers, strict=True):
        yield versus(job, ours, timing, target, "ticks")


def building() -> str:
    """A ring of rooms, each with its own controller, that leak heat to the next."""
    zones = "".join(
        f"""
  part control{i}: Controller(setpoint = {18 + i % 5})
  part room{i}: FirstOrder(tau = {10 + i} s)
  control{i}.temperature = prev room{i}.y
  room{i}.u = control{i}.supply + 0.1 * (prev room{(i - 1) % ZONES}.y - prev room{i}.y)
"""
        for i in range(ZONES)
    )
    return f"{sides.model('controller')}\nsystem Building {{\n  tick 10 ms\n{zones}}}\n"
