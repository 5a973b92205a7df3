"""`monitor` on MDF files that asammdf writes."""

import struct

import numpy as np
import pytest
from asammdf import MDF, Signal

COUNT = 3000
TIMES = np.arange(COUNT) / 100
RAW = (np.arange(COUNT) * 7 % 251).astype("u1")


def write(path, *groups, version="4.10", compression=0, **options):
    with MDF(version=version, **options) as mdf:
        mdf.configure(write_fragment_size=10_001)
        for group in groups:
            mdf.append(group, common_timebase=True)
        mdf.save(path, compression=compression, overwrite=True).rename(path)


@pytest.fixture
def judge(document, tmp_path):
    """Judges `a.mf4` on its samples alone, unless a tick is given."""

    def judge(inputs, formula, *options, tick="1 h", exit_code=0):
        members = "".join(f"; input {declaration}" for declaration in inputs)
        text = f'enum Gear {{ Park, Drive }}\nsystem S {{ tick {tick}{members} }}\nrequirement "R" {{ {formula} }}\n'
        (tmp_path / "s.ib").write_text(text)
        done = document("monitor", "s.ib", "a.mf4", *options, exit_code=exit_code)
        return done["diagnostics"][0]["message"] if exit_code == 2 else done["recordings"][0]["requirements"]["R"]

    return judge


@pytest.mark.parametrize(
    ("compression", "layout"),
    [(compression, {"version": "4.30"}) for compression in range(3, 7)]
    + [
        (compression, layout)
        for compression in range(3)
        for layout in [{}, {"version": "4.20", "column_storage": True}]
    ],
)
def test_every_number_type_and_packing(judge, tmp_path, compression, layout):
    values = RAW.astype("i8") // 2
    types = ["u1", "<u2", ">u2", "<u4", ">u8", "i1", ">i2", "<i4", "<i8", "<f2", "<f4", ">f4", "<f8", ">f8"]
    signs = [1 if "u" in kind else -1 for kind in types]
    signals = [Signal((values * signs[n]).astype(kind), TIMES, name=f"x{n}") for n, kind in enumerate(types)]
    signals.append(Signal(values, TIMES, name="gappy", invalidation_bits=np.arange(COUNT) % 3 == 0))
    write(tmp_path / "a.mf4", signals, compression=compression, **layout)
    inputs = [f"{signal.name}: int" for signal in signals]
    value = "(round(time / 10 ms) * 7 mod 251 div 2)"
    same = " and ".join(f"x{n} == {sign} * {value}" for n, sign in enumerate(signs))
    assert judge(inputs, f"always({same})")["fulfilled"] == COUNT
    found = judge(inputs, f"always(gappy == {value})")
    assert (found["fulfilled"], found["open"]) == (2000, 1000)


CONVERSIONS = {
    "linear": {"a": 0.5, "b": -10},
    "rational": {"P1": 1, "P2": 2, "P3": 3, "P4": 0, "P5": 1, "P6": 5},
    "algebraic": {"formula": "2.5 * (X - 3) / 4 + 1"},
    "interpolated": {
        "raw_0": 10,
        "phys_0": 1,
        "raw_1": 100,
        "phys_1": 5,
        "raw_2": 200,
        "phys_2": -3,
        "interpolation": True,
    },
    "nearest": {"raw_0": 10, "phys_0": 1, "raw_1": 100, "phys_1": 5, "raw_2": 201, "phys_2": -3},
    "ranges": {"lower_0": 0, "upper_0": 9.5, "phys_0": 1, "lower_1": 19.5, "upper_1": 99.5, "phys_1": 2, "default": 7},
}


@pytest.mark.parametrize("name", CONVERSIONS)
def test_conversion(judge, tmp_path, name):
    # asammdf's own look-up of integers in ranges is off by one range.
    signal = Signal(RAW.astype("f4") if name == "ranges" else RAW, TIMES, name="x", conversion=dict(CONVERSIONS[name]))
    write(tmp_path / "a.mf4", [signal, Signal(signal.physical().samples.astype("f8"), TIMES, name="expected")])
    assert judge(["x: real", "expected: real"], "always(x == expected +- 1e-12)")["fulfilled"] == COUNT


def test_labels_and_units(judge, tmp_path):
    labels = {"val_0": 5, "text_0": b"DRIVE", "val_1": 1, "text_1": b"park", "val_2": 9, "text_2": b"SNA"}
    times = TIMES[:3]
    gear = Signal(np.array([5, 1, 9], "u1"), times, name="Gear", conversion=labels)
    write(tmp_path / "a.mf4", [gear, Signal(np.array([36.0, 0, 0]), times, name="Car Speed", unit="km/h")])
    found = judge(["gear: Gear", "car_speed: real [m/s]"], "always((gear == Gear.Drive) == (car_speed == 10))")
    assert (found["fulfilled"], found["open"]) == (2, 1)
    assert "km/h and kg measure" in judge(["car_speed: real [kg]"], "always(car_speed > 0)", exit_code=2)


def test_several_rates_and_maximum_age(judge, tmp_path):
    fast, slow = Signal(np.arange(100), TIMES[:100], name="fast"), Signal(np.array([10, 50]), [0.1, 0.5], name="slow")
    write(tmp_path / "a.mf4", [fast], [slow])
    inputs, formula = ["fast: int", "slow: int"], "always(slow == (if fast < 50 then 10 else 50))"
    assert judge(inputs, formula, tick="10 ms")["fulfilled"] == 90
    assert judge(inputs, formula, "--max-age", "slow=95ms", tick="10 ms")["fulfilled"] == 20


def test_a_name_in_several_groups_is_never_guessed(judge, tmp_path):
    write(tmp_path / "a.mf4", *([Signal(np.full(3, n), TIMES[:3], name="x")] for n in range(2)))
    assert "`x` in group 0 or `x` in group 1" in judge(["x: int"], "always(x == 1)", exit_code=2)
    assert judge(["x: int"], "always(x == 1)", "--map", "x=x@1")["fulfilled"] == 3
    assert "no channel `y`" in judge(["y: int"], "always(y == 1)", exit_code=2)


def test_array_elements(judge, tmp_path):
    samples = np.zeros(3, [("a", "<i2", (2, 3))])
    samples["a"] = np.arange(6).reshape(2, 3)
    write(tmp_path / "a.mf4", [Signal(samples, TIMES[:3], name="a")])
    assert judge(["a: [[int; 3]; 2]"], "always(a[0][2] == 2 and a[1][0] == 3)")["fulfilled"] == 3


def test_unfinalised_and_unsorted(judge, tmp_path):
    """Turns two sorted groups into one that a logger left behind: records with IDs, no counts and half a record."""
    path = tmp_path / "a.mf4"
    write(path, *([Signal(RAW[:1], TIMES[:1], name=name)] for name in "xy"))
    with MDF(path) as mdf:
        (first, one), (_, other) = ((group.data_group.address, group.channel_group.address) for group in mdf.groups)
    data = bytearray(path.read_bytes().replace(b"##DT", b"##TX"))
    data += bytes(-len(data) % 8)
    data[:8], data[60] = b"UnFinMF ", 5
    struct.pack_into("<QQQQB", data, first + 24, 0, one, len(data), 0, 1)
    struct.pack_into("<Q", data, one + 24, other)
    for group, identifier in [(one, 1), (other, 2)]:
        struct.pack_into("<QQ", data, group + 72, identifier, 0)
    records = b"".join(
        struct.pack("<BdB", identifier, n / 100, n * identifier) for n in range(50) for identifier in (2, 1)
    )
    path.write_bytes(data + b"##DT" + struct.pack("<IQQ", 0, 24, 0) + records + b"\1\0\0")
    assert judge(["x: int", "y: int"], "always(y == 2 * x and x == round(time / 10 ms))")["fulfilled"] == 50


def block(kind, links=(), fields=b"", length=None):
    length = length or 24 + 8 * len(links) + len(fields)
    whole = b"##" + kind + struct.pack(f"<IQQ{len(links)}Q", 0, length, len(links), *links) + fields
    return whole + bytes(-len(whole) % 8)


def abandon(path, steps=1 | 4 | 16, lists_all=True):
    """Two groups, each in a list of two blocks with room for more. The last block of each states no length."""
    write(path, *([Signal(np.zeros(1), TIMES[:1], name=name)] for name in "xy"))
    with MDF(path) as mdf:
        groups = [group.data_group.address for group in mdf.groups]
    data = bytearray(path.read_bytes().replace(b"##DT", b"##TX"))
    data += bytes(-len(data) % 8)
    data[:8] = b"UnFinMF "
    struct.pack_into("<I", data, 60, steps)
    addresses = {}
    for half, group in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        addresses[half, group] = len(data)
        records = b"".join(struct.pack("<dd", n / 100, n * (group + 1)) for n in range(half * 25, half * 25 + 25))
        data += block(b"DT", fields=records, length=24 if half else None)
    for group, address in enumerate(groups):
        struct.pack_into("<Q", data, address + 40, len(data))
        links = [0, addresses[0, group], addresses[1, group] if lists_all else 0, 0]
        data += block(b"DL", links, struct.pack("<IIQ", 1, 3, 400))
    path.write_bytes(data)


def test_an_unfinalised_block_ends_where_any_other_starts(judge, tmp_path):
    abandon(tmp_path / "a.mf4")
    assert judge(["x: int", "y: int"], "always(y == 2 * x and x == round(time / 10 ms))")["fulfilled"] == 50


@pytest.mark.parametrize(
    ("options", "words"), [({"lists_all": False}, "no group lists"), ({"steps": 5 | 1 << 16}, "only its writer")]
)
def test_an_unfinalised_file_is_never_judged_in_part(judge, tmp_path, options, words):
    abandon(tmp_path / "a.mf4", **options)
    assert words in judge(["x: int"], "always(x < 25)", exit_code=2)


def test_a_value_that_a_table_lacks_is_not_its_raw_one(judge, tmp_path):
    scaled = {"lower_0": 0, "upper_0": 9, "text_0": {"a": 2.0, "b": 0.0}, "default_addr": b""}
    labels = {"val_0": 5, "text_0": b"Drive", "default_addr": b""}
    raw = np.array([5, 1, 20], "u1")
    signals = [Signal(raw, TIMES[:3], name=name, conversion=own) for name, own in [("x", scaled), ("gear", labels)]]
    write(tmp_path / "a.mf4", signals)
    for declaration, formula, expected in [
        ("x: real", "x <= 10", (2, 1)),
        ("gear: Gear", "gear == Gear.Drive", (1, 2)),
        ("gear: int", "gear > 0", (3, 0)),
    ]:
        found = judge([declaration], f"always({formula})")
        assert (found["fulfilled"], found["open"]) == expected, declaration


def change_channel(path, position, field, value):
    with MDF(path) as mdf:
        channel = mdf.groups[0].channels[position]
    data = bytearray(path.read_bytes())
    data[channel.address + 24 + 8 * channel.links_nr + field] = value
    path.write_bytes(data)


def test_text_in_latin_1(judge, tmp_path):
    samples = np.frombuffer("RückVor\0".encode("latin-1"), "<u4")
    write(tmp_path / "a.mf4", [Signal(samples, TIMES[:2], name="x")])
    change_channel(tmp_path / "a.mf4", 1, field=2, value=6)
    assert "`Rück` is not one of Park" in judge(["x: Gear"], "always(x == Gear.Park)", exit_code=2)


def test_a_master_is_valid_whatever_its_bit_says(judge, tmp_path):
    path = tmp_path / "a.mf4"
    write(path, [Signal(RAW[:3], TIMES[:3], name="x", invalidation_bits=np.array([False, True, False]))])
    change_channel(path, 0, field=12, value=2)
    assert judge(["x: int"], "always(x >= 0)")["fulfilled"] == 2


def test_refusals(judge, tmp_path):
    path, arguments = tmp_path / "a.mf4", (["x: int"], "always(x >= 0)")
    write(path, [Signal(RAW, TIMES, name="x")], version="3.30")
    assert "it is MDF 3.30" in judge(*arguments, exit_code=2)
    write(path, [Signal(RAW[:3], np.array([0.0, 1, 2]), name="x")])
    whole = path.read_bytes()
    path.write_bytes(whole.replace(struct.pack("<dB", 2, RAW[2]), struct.pack("<dB", 0.5, 0)))
    assert "sample 3: time runs backwards" in judge(*arguments, exit_code=2)
    for length in range(8, len(whole) - 100, 197):
        path.write_bytes(whole[:length])
        assert "damaged" in judge(*arguments, exit_code=2)


def test_a_record_beyond_the_limit(judge, tmp_path):
    write(tmp_path / "a.mf4", [Signal(RAW, TIMES, name="x")])
    data = bytearray((tmp_path / "a.mf4").read_bytes())
    group = data.index(b"##CG")
    [links] = struct.unpack_from("<Q", data, group + 16)
    struct.pack_into("<I", data, group + 24 + 8 * links + 24, 1 << 31)
    (tmp_path / "a.mf4").write_bytes(data)
    assert "records of over 256 MiB" in judge(["x: int"], "always(x >= 0)", exit_code=2)
