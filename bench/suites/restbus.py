"""A restbus against real time: 100 messages of 8 bytes, each sent every 10 ms.

Every frame has four scaled signals whose values change each time, in both byte orders, and a rolling counter and a
CRC. Every signal is decoded, and every counter and CRC verified. The last values are held against cantools.
"""

from collections.abc import Iterator

import cantools

from bench import sides
from bench.harness import Bench
from bench.table import Row

MESSAGES = 100
PERIOD = 1009
TARGET = 1000

# Each signal's layout, and its value as a multiple of a sawtooth.
SIGNALS = {
    "Speed": ("0|16@1+ (0.01,0) [0|655]", 0.613),
    "Torque": ("23|16@0- (0.1,0) [-3000|3000]", -2.377),
    "Current": ("32|12@1- (0.25,0) [-512|511]", 0.451),
    "Temperature": ("44|8@1+ (0.5,-40) [-40|87]", 0.071),
}
STAMPS = {"Counter": "52|4@1+ (1,0) [0|15]", "Crc": "56|8@1+ (1,0) [0|255]"}


def dbc() -> str:
    layouts = {name: layout for name, (layout, _) in SIGNALS.items()} | STAMPS
    signals = "".join(f' SG_ {name} : {layout} "" Node\n' for name, layout in layouts.items())
    return 'VERSION ""\nBU_: Node\n' + "".join(f"BO_ {i + 1} M{i}: 8 Node\n{signals}" for i in range(MESSAGES))


def system(tick: int) -> str:
    wires = "".join(
        f"  can.M{i}.{name} = {gain} * wave + {i / 10}\n"
        for i in range(MESSAGES)
        for name, (_, gain) in SIGNALS.items()
    )
    intact = " and ".join(f"can.M{i}.counter_ok and can.M{i}.checksum_ok" for i in range(MESSAGES))
    return (
        f"system Restbus {{\n  tick {tick} ms\n"
        '  part can: dbc("bus.dbc", every = 10 ms, Counter = counter, Crc = crc8_j1850)\n'
        f"  var wave: real\n  wave = (time div 10 ms) mod {PERIOD}\n{wires}"
        f"  output intact: int\n  intact = prev intact + (if {intact} then 1 else 0)\n}}\n"
    )


def expected(cycles: int, tick: int) -> sides.Values:
    values: dict[str, int | float] = {"intact": (cycles - 1) * 10 // tick + 1}
    database = cantools.database.load_string(dbc(), "dbc")
    assert isinstance(database, cantools.database.can.Database)
    for i, message in enumerate(database.messages):
        sent = {name: gain * (cycles % PERIOD) + i / 10 for name, (_, gain) in SIGNALS.items()}
        received = message.decode_simple(message.encode(sent | dict.fromkeys(STAMPS, 0)))
        values |= {f"can.M{i}.{name}": float(str(received[name])) for name in SIGNALS}
    return values


def rows(bench: Bench) -> Iterator[Row]:
    (bench.scratch / "bus.dbc").write_text(dbc(), encoding="utf-8")
    # With the shorter tick, nine in ten have no frame.
    for tick, cycles, target in ((10, bench.count(360_000, 500), TARGET), (1, bench.count(120_000, 50), None)):
        [timing] = bench.race(sides.ironbird(bench, system(tick), cycles * 10 // tick, expected(cycles, tick)))
        speed = timing.rate * tick / 1000
        yield Row(
            f"{MESSAGES} messages at 10 ms for {cycles / 100:,.0f} s, encoded and decoded, with a tick of {tick} ms",
            ironbird=f"{speed * 100 * MESSAGES / 1e6:,.2f} M frames/s",
            peer="real time",
            ratio=f"{speed:,.0f} x",
            target=f"{target:,} x or more" if target else "",
            met=speed >= target if target else None,
        )
