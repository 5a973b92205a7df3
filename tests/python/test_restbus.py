"""The restbus against cantools and crccheck."""

import collections
import functools
import operator
import random
import re
import shutil
from pathlib import Path

import can
import cantools
import pytest
from bus_scenarios import agreement
from crccheck.crc import Crc8Autosar, Crc8GsmA, Crc8SaeJ1850

ROOT = Path(__file__).resolve().parents[2]

CHECKSUMS = {
    "xor": lambda data: functools.reduce(operator.xor, data),
    "sum": lambda data: sum(data) % 256,
    "crc8_j1850": Crc8SaeJ1850.calc,
    "crc8_j1850_zero": Crc8GsmA.calc,
    "crc8_autosar": Crc8Autosar.calc,
}


def random_message(rng, number):
    """Its lines, and those that have to come after all messages. It has a multiplexer within a multiplexer."""
    length, order = rng.choice([3, 8, 8, 12, 64]), rng.randrange(2)
    lines, later = [f"BO_ {number} M{number}: {length} N"], []

    def add(name, position, bits, mux="", coding="+ (1,0)"):
        start = position if order else position ^ 7
        lines.append(f' SG_ {name} {mux} : {start}|{bits}@{order}{coding} [0|0] "" N')

    add("Outer", 0, 2, "M")
    add("Inner", 2, 2, "m1M")
    later.append(f"SG_MUL_VAL_ {number} Inner Outer 1-2;")
    for page, selector in enumerate(["Outer 0-0, 3-3", "Inner 0-1", "Inner 2-3"]):
        position = 4
        while position + (bits := rng.choice([1, 2, 7, 8, 11, 16, 19, 32, 32, 45, 64])) <= length * 8:
            name, is_float = f"S{page}_{position}", bits in (32, 64) and rng.random() < 0.5
            scaling = rng.choice(["(1,0)", "(0.1,0)", "(2,-40)", "(-0.25,3.5)"]) if bits < 64 else "(1,0)"
            add(name, position, bits, "m0", ("-" if bits == 64 else rng.choice("+-")) + " " + scaling)
            later.append(f"SG_MUL_VAL_ {number} {name} {selector};")
            later += [f"SIG_VALTYPE_ {number} {name} : {bits // 32};"] * is_float
            position += bits + rng.randrange(3)
    return lines, later


@pytest.mark.parametrize("seed", range(3))
def test_frames_agree_with_cantools(document, tmp_path, seed):
    rng = random.Random(seed)
    messages = [random_message(rng, number) for number in range(1, 7)]
    lines = [line for part in (0, 1) for message in messages for line in message[part]]
    (tmp_path / "bus.dbc").write_text('VERSION ""\nBU_: N\n' + "\n".join(lines) + "\n")
    source, frames = agreement(cantools.database.load_file(tmp_path / "bus.dbc", strict=False), "bus.dbc", rng, 8)
    (tmp_path / "bus.ib").write_text(source)
    assert frames > 30
    assert document("run", "--profile", "mil,sil" if seed == 0 else "mil")["counts"]["passed"] == len(messages)


@pytest.mark.parametrize("data_id", [[], [0x23, 0x01]])
def test_checksums_agree_with_crccheck(document, tmp_path, data_id):
    signals = ' SG_ Low : 0|32@1+ (1,0) [0|0] "" N\n SG_ Sum : 39|8@0+ (1,0) [0|0] "" N\n'
    signals += ' SG_ High : 40|56@1+ (1,0) [0|0] "" N\n'
    (tmp_path / "bus.dbc").write_text(
        "BU_: N\n" + "".join(f"BO_ {i} {n}: 12 N\n{signals}" for i, n in enumerate(CHECKSUMS))
    )
    arguments = "".join(f", {name}.Sum = {name}({', '.join(map(str, data_id))})" for name in CHECKSUMS)
    steps, rng = "", random.Random(1)
    for name, checksum in list(CHECKSUMS.items()) * 10:
        data = rng.randbytes(11)
        low, high = (int.from_bytes(part, "little") for part in (data[:4], data[4:]))
        steps += f"set can.{name}.Low = {low}; set can.{name}.High = {high}; run 1 tick\n"
        steps += f"check can.{name}.Sum == {checksum(bytes(data_id) + data)} and can.{name}.checksum_ok\n"
    system = f'system Bus {{ tick 1 ms; part can: dbc("bus.dbc"{arguments}) }}\n'
    (tmp_path / "bus.ib").write_text(system + f'scenario "Sums" {{\n{steps}}}\n')
    assert document("run")["counts"]["passed"] == 1


def test_the_example_passes_in_both_profiles(document):
    assert (
        document("run", ROOT / "examples" / "restbus", "--profile", "mil,sil", "--no-history")["counts"]["passed"] >= 10
    )


@pytest.mark.parametrize(("format", "extension"), [("candump", "log"), ("asc", "asc")])
def test_frames_are_logged_and_replayed(document, tmp_path, format, extension):
    shutil.copy(ROOT / "examples" / "restbus" / "powertrain.dbc", tmp_path)
    system = 'system Bus { tick 10 ms; part can: dbc("powertrain.dbc", Counter = counter, Module = pages) }\n'
    checks = "run 1 s; check can.Pedals.Accelerator == 40 and can.Pedals.counter_ok and can.Pedals.frames == 100"
    (tmp_path / "bus.ib").write_text(system + f'scenario "Drive" {{ set can.Pedals.Accelerator = 40; {checks} }}')
    document("run", "--profile", "mil,sil", "--frames", "out", "--frames-format", format)
    log = tmp_path / "out" / f"0001-drive.can.{extension}"
    database, frames = cantools.database.load_file(tmp_path / "powertrain.dbc"), list(can.LogReader(log))
    names = [database.get_message_by_frame_id(frame.arbitration_id).name for frame in frames]
    assert collections.Counter(names) == {"Command": 100, "Pedals": 100, "Motor": 50, "Battery": 50, "Cells": 10}
    cells = frames[-1]
    assert (cells.timestamp, cells.is_fd, cells.is_extended_id) == (pytest.approx(1), True, True)
    assert database.decode_message(cells.arbitration_id, cells.data) == {
        "Module": 1,
        "RearTemperature": 20,
        "Capacity": 0,
    }
    assert (tmp_path / "out" / "sil" / log.name).read_text() == log.read_text()

    (tmp_path / "bus.ib").write_text(system + f'scenario "Drive" {{ replay "out/{log.name}"; {checks} }}')
    document("run", "--frames", "again", "--frames-format", format)
    assert (tmp_path / "again" / log.name).read_text() == log.read_text()


def test_the_examples_own_log_can_be_judged(document, tmp_path):
    example = ROOT / "examples" / "restbus"
    document("run", example, "--scenario", "A short gap is bridged", "--frames", "out", "--no-history")
    [log] = (tmp_path / "out").glob("*-bridged.can.log")
    judged = document("monitor", example, log, *(f"--requirement=VCU-{number}" for number in (1, 2, 5)))
    assert [one["verdict"] for one in judged["requirements"].values()] == ["passed"] * 3


def test_frames_need_a_bus(ironbird, every_verdict):
    done = ironbird("run", "--frames", "out", cwd=every_verdict)
    assert (done.returncode, "IB1708" in done.stderr) == (2, True)


def test_a_message_that_nothing_names_is_not_compiled(ironbird, tmp_path):
    signals = "".join(f' SG_ S{i} : {i * 8}|8@1+ (1,0) [0|0] "" N\n' for i in range(8))
    (tmp_path / "bus.dbc").write_text("BU_: N\n" + "".join(f"BO_ {i} M{i}: 8 N\n{signals}" for i in range(1000)))
    (tmp_path / "bus.ib").write_text('system Bus { tick 1 ms; part can: dbc("bus.dbc", every = 5 ms); can.M7.S1 = 1 }')
    assert ironbird("export", "c", cwd=tmp_path).returncode == 0
    assert set(re.findall(r"can_M\d+", (tmp_path / "c" / "Bus.h").read_text())) == {"can_M7"}
