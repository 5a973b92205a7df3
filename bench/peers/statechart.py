"""The models that are statecharts, in Sismic. Usage: statechart.py MODEL TICKS

The clock counts whole milliseconds, and each tick is one macro step.
"""

import math
import sys
from pathlib import Path
from typing import Any

from sismic.interpreter import Interpreter
from sismic.io import import_from_yaml

TICK = 10


def thermostat(chart: Any, ticks: int) -> None:
    context = chart.context
    alpha = 1 - math.exp(-0.01 / 20)
    for tick in range(1, ticks + 1):
        chart.clock.time = tick * TICK
        chart.execute_once()
        context["room"] += alpha * (context["supply"] - context["room"])
    print(f"starts {context['starts']}\nroom.y {context['room']!r}")


def lamps(chart: Any, ticks: int) -> None:
    context = chart.context
    seed, lit_ticks = 1, 0
    for tick in range(1, ticks + 1):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        draw = seed >> 21
        context.update(lock=draw < 2, unlock=2 <= draw < 4, sensor=4 <= draw < 12, lever=12 <= draw < 18)
        chart.clock.time = tick * TICK
        chart.execute_once()
        lit_ticks += context["lit"] > 0
    print(f"lit_ticks {lit_ticks}\nalarms {context['alarms']}\nturns {context['turns']}")


def main(name: str, ticks: int) -> None:
    chart = Interpreter(import_from_yaml(filepath=str(Path(__file__).with_name(f"{name}.yaml"))))
    chart.execute_once()  # Enters the initial states at time 0.
    {"thermostat": thermostat, "lamps": lamps}[name](chart, ticks)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
