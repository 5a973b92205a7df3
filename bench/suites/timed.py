"""Tests from a chart, for a specification with many clocks and large constants."""

import json
from collections.abc import Iterator

from bench.harness import Bench, Side, WrongResult
from bench.table import Row, within

CLOCKS = 6


def specification() -> str:
    """A ring of handshakes. Each starts a clock of its own, which also limits the handshake three further on."""
    ports = "".join(f"  input ask{i}: bool\n  output answer{i}: bool\n" for i in range(CLOCKS))
    rules = "".join(
        f"""  input Ask{i}: pulse ask{i} = true
  output Answer{i}: answer{i}
  clock x{i}
  location Idle{i} {{
    on Ask{i} when x{(i - 1) % CLOCKS} >= {110 + 7 * i} ms and
      x{(i - 3) % CLOCKS} <= {1000 - 9 * i} ms -> Busy{i} reset x{i}
    on Ask{i} when x{(i - 3) % CLOCKS} > {1000 - 9 * i} ms -> Idle{i} reset x{(i - 3) % CLOCKS}
  }}
  location Busy{i} {{
    invariant x{i} <= {90 + i} ms
    emit Answer{i} when x{i} >= {13 + 5 * i} ms -> Idle{(i + 1) % CLOCKS}
  }}
"""
        for i in range(CLOCKS)
    )
    return f"system Station {{\n  tick 1 ms\n{ports}}}\nautomaton Ring {{\n{rules}}}\n"


def rows(bench: Bench) -> Iterator[Row]:
    project = bench.scratch / "timed"
    project.mkdir()
    (project / "ring.ib").write_text(specification())
    events = "".join(f"in Ask{i} from env; out Answer{i} to env;\n" for i in range(CLOCKS))
    (project / "round.msc").write_text(f"msc Round;\nRing: instance;\n{events}endinstance;\nendmsc;\n")

    def verify(output: str) -> None:
        if json.loads(output)["counts"] != {"covered": 1, "unreachable": 0, "unknown": 0}:
            raise WrongResult("the chart got no tests")

    command = [bench.ironbird, "generate", project, "--purpose", project / "round.msc", "--json"]
    [timing] = bench.race(Side("ironbird", list(map(str, command)), verify))
    yield within(f"Zone tests for {CLOCKS} clocks, constants up to 1,000", timing, 1)
