"""From source to the first tick of a large system, and how that grows with its size."""

from collections.abc import Iterator

from bench import sides
from bench.harness import Bench, Timing
from bench.table import Row, figure, within


def rows(bench: Bench) -> Iterator[Row]:
    parts = bench.count(1_000, 100)
    small = first_tick(bench, parts)
    yield within(f"{parts:,} parts with a machine each, source to first tick", small, 0.5)
    large = first_tick(bench, 10 * parts)
    growth = large.seconds / small.seconds
    yield Row(f"{10 * parts:,} such parts", f"{figure(large)}, {growth:.1f} times as long")


def first_tick(bench: Bench, parts: int) -> Timing:
    """Every stage starts on the first tick and counts itself, so none can be left out."""
    stages = "".join(
        f"  part stage{i}: Stage(hold = {10 * (1 + i % 97)} ms)\n"
        f"  stage{i}.upstream = {f'stage{i - 1}.running' if i else 0}\n"
        for i in range(parts)
    )
    system = f"{sides.model('stage')}\nsystem Line {{\n  tick 10 ms\n{stages}}}\n"
    [timing] = bench.race(sides.ironbird(bench, system, 1, {f"stage{parts - 1}.running": parts}))
    return timing
