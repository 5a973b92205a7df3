"""DBC files and logs of frames, against cantools and python-can."""

import csv
import random
import struct

import can
import cantools
import pytest

DBC = """VERSION ""
NS_ :
    CM_
    BA_DEF_
BS_:
BU_: Engine Dash
BO_ 256 Motion: 8 Engine
 SG_ Speed : 0|16@1+ (0.01,0) [0|655.35] "km/h" Dash
 SG_ Slope : 21|11@0- (0.25,-3) [0|0] "%" Dash
 SG_ Gear : 32|3@1+ (1,0) [0|7] "" Dash
 SG_ Brake : 35|1@1+ (1,0) [0|1] "" Dash
BO_ 2147483904 Wide: 24 Engine
 SG_ Single : 0|32@1- (2,1) [0|0] "" Dash
 SG_ Double : 39|64@0- (1,0) [0|0] "" Dash
 SG_ Odometer_with_a_name_that_i_0000 : 99|64@1+ (1,0) [0|0] "" Dash
BO_ 512 Pages: 4 Dash
 SG_ Page M : 0|2@1+ (1,0) [0|3] "" Engine
 SG_ Fuel m0 : 8|8@1+ (0.5,0) [0|0] "l" Engine
 SG_ Inner m1M : 8|1@1+ (1,0) [0|0] "" Engine
 SG_ Left m0 : 16|8@1- (1,0) [0|0] "" Engine
 SG_ Right m1 : 16|12@1- (3,7) [0|0] "" Engine
 SG_ Spare m2 : 31|8@0+ (1,0) [0|0] "" Engine
CM_ "The bus";
CM_ BO_ 256 "Two lines,
BO_ 1 \\"and\\" a quote;";
CM_ SG_ 256 Speed "Over ground";
BA_DEF_ SG_ "SystemSignalLongSymbol" STRING ;
BA_DEF_DEF_ "SystemSignalLongSymbol" "";
BA_ "SystemSignalLongSymbol" SG_ 2147483904 Odometer_with_a_name_that_i_0000 "Odometer_with_a_name_that_is_too_long";
VAL_ 256 Gear 0 "Park" 1 "Drive" 2 "=1+1, or so" 7 "SNA";
VAL_ 256 Speed 65500 "SNA";
SIG_VALTYPE_ 2147483904 Single : 1;
SIG_VALTYPE_ 2147483904 Double : 2;
SG_MUL_VAL_ 512 Fuel Page 0-0;
SG_MUL_VAL_ 512 Inner Page 1-1;
SG_MUL_VAL_ 512 Left Inner 0-0;
SG_MUL_VAL_ 512 Right Inner 1-1;
SG_MUL_VAL_ 512 Spare Page 0-0, 2-3;
"""
CAR = """enum Lever { Drive, Park }
system Car { tick 10 ms; input speed: real [m/s]; input brake: bool; input gear: Lever; input fuel: real [l] }
requirement "SLOW" { always(speed < 20) }
requirement "STOPS" { always(brake => eventually[0 s, 1 s](speed < 1)) }
requirement "PARKED" { always(gear == Lever.Park => speed == 0) }
requirement "EITHER" { always(speed < 20 or fuel > 1) }
"""


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "bus.dbc").write_text(DBC)
    (tmp_path / "car.ib").write_text(CAR)


def motion(time, speed, brake=0, gear=1, channel="can0"):
    return f"({time:.6f}) {channel} 100#{struct.pack('<HHI', speed * 100, 0, gear | brake << 3).hex()}\n"


def read(path):
    with can.LogReader(path) as reader:
        return list(reader)


def write(path, frames):
    with can.Logger(path) as writer:
        for frame in frames:
            writer(frame)


def table(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def codes(document):
    return [diagnostic["code"] for diagnostic in document["diagnostics"]]


def any_frame(rng, time):
    kind, is_extended = rng.choice(["classic", "classic", "fd", "remote", "error"]), rng.random() < 0.5
    length = {"classic": rng.randrange(9), "fd": rng.choice([1, 8, 12, 20, 48, 64])}.get(kind, 0)
    return can.Message(
        timestamp=time,
        arbitration_id=rng.getrandbits(29 if is_extended else 11),
        is_extended_id=is_extended,
        is_remote_frame=kind == "remote",
        is_error_frame=kind == "error",
        is_fd=kind == "fd",
        bitrate_switch=kind == "fd" and rng.random() < 0.5,
        error_state_indicator=kind == "fd" and rng.random() < 0.5,
        is_rx=rng.random() < 0.5,
        channel=rng.randrange(3),
        data=rng.randbytes(length),
    )


def essence(frame, start):
    time = round(frame.timestamp - start, 6)
    if frame.is_error_frame:
        return time, "error"
    flags = frame.is_extended_id, frame.is_remote_frame, frame.is_fd, frame.bitrate_switch, frame.error_state_indicator
    return time, can.util.channel2int(frame.channel), frame.arbitration_id, flags, frame.is_rx, bytes(frame.data)


@pytest.mark.parametrize("theirs", ["log", "asc"])
@pytest.mark.parametrize("ours", ["log", "asc"])
def test_no_frame_is_lost_either_way(document, tmp_path, theirs, ours):
    rng = random.Random(1)
    frames = [any_frame(rng, 1_700_000_000 + index / 64) for index in range(500)]
    write(tmp_path / f"in.{theirs}", frames)
    assert document("convert", f"in.{theirs}", f"out.{ours}")["frames"] == 500
    back = read(tmp_path / f"out.{ours}")
    assert [essence(frame, back[0].timestamp) for frame in back] == [essence(frame, 1_700_000_000) for frame in frames]


@pytest.mark.parametrize("log", ["in.log", "in.asc"])
def test_decoding_agrees_with_cantools(document, tmp_path, log):
    rng, database = random.Random(2), cantools.database.load_string(DBC, strict=False)
    frames, expected = [], []
    for index in range(600):
        message = rng.choice(database.messages)
        data = rng.randbytes(message.length)
        identity = {"arbitration_id": message.frame_id, "is_extended_id": message.is_extended_frame}
        frames.append(can.Message(timestamp=index / 100, data=data, is_fd=len(data) > 8, **identity))
        values = message.decode(data, decode_choices=False)
        expected += [(index / 100, message.name, name, value) for name, value in values.items()]
    write(tmp_path / log, frames)
    assert document("convert", log, "out.csv", "--dbc", "bus.dbc")["diagnostics"] == []
    found = {(float(row[0]), row[2], row[3]): row[4] for row in table(tmp_path / "out.csv")[1:]}
    assert len(found) == len(expected)
    for *key, value in expected:
        assert repr(type(value)(found[tuple(key)])) == repr(value), key


GERMAN = """date Die Mär 5 15:06:13.191 2024
base dec  timestamps relative
no internal events logged
Begin Triggerblock Die Mär 5 15:06:13.191 2024
   0.000000 Start der Messung
   0.500000 1  256             Rx   d 2 17 255  Length = 0 BitCount = 0 ID = 256
   0.250000 1  Statistic: D 0 R 0 XD 0 XR 0 E 0 O 0 B 0.00%
   0.125000 2  4096x           TxRq d 1 1
   0.125000 2  4096x           Tx   r 3
// 0.1 1 5 Rx d 0
   1.000000 1  Motion          Rx   d 1 9  Length = 0 BitCount = 0 ID = 256
   0.000000001 CANFD 1 Rx 18 Name 0 0 1 1 200 0 0 0 0 0 0 0 0
   0.5 CANFD 1 Rx 18 1 0 0 0 0 0 3000 0 0 0 0 0
   0.5 1 ErrorFrame ECC: 10100010
End TriggerBlock
"""
GERMAN_AS_CANDUMP = """(0.500000) can0 100#11FF
(1.000000) can1 00001000#R3 T
(2.000000) can0 100#09
(2.000000001) can0 012#C8
(2.500000001) can0 012##1
(3.000000001) can0 20000080#
"""


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_asc_in_german_with_decimal_numbers_and_relative_times(document, tmp_path, encoding):
    (tmp_path / "in.asc").write_text(GERMAN, encoding=encoding, newline="\r\n")
    document("convert", "in.asc", "out.log")
    assert (tmp_path / "out.log").read_text() == GERMAN_AS_CANDUMP


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_lines_end_in_any_way(document, tmp_path, ending):
    lines = ["# a remark\n", *(motion(time, 1) for time in range(5000))]
    (tmp_path / "a.log").write_text("".join(lines), newline=ending)
    document("convert", "a.log", "b.log")
    assert len(read(tmp_path / "b.log")) == 5000
    (tmp_path / "a.log").write_text("".join(lines) + "(1", newline=ending)
    assert "line 5002 " in document("convert", "a.log", "c.log", exit_code=2)["diagnostics"][0]["message"]


@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_a_dbcs_lines_are_counted_however_they_end(document, tmp_path, ending):
    (tmp_path / "bus.dbc").write_text("BU_: A\n\nBO_ x", newline=ending)
    (tmp_path / "a.log").write_text(motion(1, 0))
    assert (
        "line 3:" in document("convert", "a.log", "a.csv", "--dbc", "bus.dbc", exit_code=2)["diagnostics"][0]["message"]
    )


def test_candump_as_it_prints_to_the_screen(document, tmp_path):
    screen = """ (1.5)  vcan0  123   [2]  11 AA   '..'
 (1970-01-01 00:00:02.000000)  vcan0  TX B -  00000123  [03]  01 02 03
 (3.0)  vcan0  123   [4]  remote request
(4.0) vcan0 123#1122334455667788_E
"""
    (tmp_path / "in.txt").write_text(screen)
    document("convert", "in.txt", "out.log")
    assert [line.split(" ", 2)[2] for line in (tmp_path / "out.log").read_text().splitlines()] == [
        "123#11AA",
        "00000123##1010203 T",
        "123#R4",
        "123#1122334455667788",
    ]


@pytest.mark.parametrize(
    "line",
    [
        "(2.0) can0 100#112",
        "(2.0) can0 100#112233445566778899",
        "(2.0) can0 800#11",
        "(2.0) can0 100",
        "(2.0) can0 100#11 (3.0) can0 100#22",
        "DROPCOUNT: dropped 3 CAN frames on 'can0' socket (total drops 3)",
        "2.0 1 100 Rx d 8 11 22",
        "2.0 1 100 Rx d 2 11 2",
        "2.0 1 100 Rx d 1 11 22",
        "2.0 1 100 R",
        "2.0 1 Motion Rx d 1 11",
        "2.?0 1 100 Rx d 1 11",
        "2.0 CANFD 1 Rx 100 1 0 9 12 11 22",
        "2.0\u00a01\u00a0100\u00a0Rx\u00a0d\u00a01\u00a011",
        "2.0 1\u00a0100 Rx\u00a0d 1 11",
    ],
)
def test_a_damaged_line_is_refused_and_nothing_is_written(document, tmp_path, line):
    (tmp_path / "in").write_text(("1.0 1 7 Rx d 0" if line[0] == "2" else "(1.0) can0 007#") + f"\n{line}")
    [error] = document("convert", "in", "out.log", exit_code=2)["diagnostics"]
    assert (error["code"], "line 2" in error["message"]) == ("IB1803", True)
    assert not (tmp_path / "out.log").exists()
    assert codes(document("monitor", "car.ib", "in", "--dbc", "bus.dbc", exit_code=2)) == ["IB1803"]


def test_csv_has_labels_as_text_and_counts_what_it_leaves_out(document, tmp_path):
    (tmp_path / "in.log").write_text(
        motion(1, 36, gear=2) + "(2) can0 7FF#00\n(3) can0 100#00\n(4) can0 200#00640000\n"
    )
    done = document("convert", "in.log", "out.csv", "--dbc", "bus.dbc")
    assert (done["frames"], done["unknown"], done["short"], codes(done)) == (4, 1, 1, ["IB1806", "IB1806"])
    assert ["1.000000", "can0", "Motion", "Gear", "2", "", "'=1+1, or so"] in table(tmp_path / "out.csv")
    document("convert", "in.log", "out.csv", "--dbc", "bus.dbc", "--signal", "Speed", "--signal", "Pages.Fuel")
    assert (
        tmp_path / "out.csv"
    ).read_text() == "time [s],Speed [km/h],Pages.Fuel [l]\n1.000000,36.0,\n4.000000,,50.0\n"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("out.txt", "IB1807"),
        ("out.asc --dbc bus.dbc", "IB1807"),
        ("out.csv", "IB1804"),
        ("out.csv --dbc bus.dbc --dbc bus.dbc", "IB1805"),
        ("out.csv --dbc bus.dbc --channel bsu=can0", "IB1805"),
        ("out.csv --dbc bus.dbc --signal Sped", "IB0905"),
    ],
)
def test_refused_conversions(document, tmp_path, arguments, code):
    (tmp_path / "in.log").write_text(motion(1, 0))
    assert codes(document("convert", "in.log", *arguments.split(), exit_code=2)) == [code]


def test_a_log_is_never_written_over_itself(document, tmp_path):
    (tmp_path / "in.log").write_text("# A remark\n" + motion(1, 0))
    document("convert", "in.log", "./in.log", exit_code=2)
    assert (tmp_path / "in.log").read_text().startswith("# A remark")


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("BO_ 256", "BO_ 4096", "IB1801", "line 7: the id 0x1000"),
        ("BO_ 512", "BO_ 256", "IB1801", "is taken"),
        (" SG_ Slope", " SG Slope", "IB1801", "line 9: expected a DBC statement"),
        ("(0.01,0)", "(0,01,0)", "IB1801", "line 8"),
        ("512 Inner Page", "512 Inner Inner", "IB1801", "select each other"),
        ("SG_MUL_VAL_ 512 Left Inner", "SG_MUL_VAL_ 512 Left Fuel", "IB1801", "one multiplexer"),
        ("Single : 0|32", "Single : 0|16", "IB1801", "32 or 64 bits"),
        ("Brake : 35|1", "Brake : 64|1", "IB1802", "needs 9 bytes"),
    ],
)
def test_a_faulty_dbc_is_told_by_its_line(document, tmp_path, old, new, code, words):
    (tmp_path / "bus.dbc").write_text(DBC.replace(old, new, 1))
    (tmp_path / "in.log").write_text(motion(1, 0))
    done = document("convert", "in.log", "out.csv", "--dbc", "bus.dbc", exit_code=2 if code == "IB1801" else 0)
    assert codes(done) == [code]
    assert words in done["diagnostics"][0]["message"]


@pytest.fixture
def monitor(document, tmp_path):
    def monitor(log, requirement, *options, exit_code):
        (tmp_path / "in.log").write_text(log)
        arguments = "car.ib", "in.log", "--dbc", "bus.dbc", "--requirement", requirement, *options
        return document("monitor", *arguments, exit_code=exit_code)

    return monitor


def test_values_are_converted_to_the_signals_unit(monitor):
    monitor(motion(1, 0) + motion(2, 71), "SLOW", exit_code=0)
    assert monitor(motion(1, 0) + motion(2, 73), "SLOW", exit_code=1)["requirements"]["SLOW"]["time"] == 2


def test_an_enum_goes_by_labels(monitor):
    monitor(motion(1, 0, gear=0) + motion(2, 9, gear=1) + motion(3, 9, gear=7), "PARKED", exit_code=0)
    monitor(motion(1, 9, gear=0), "PARKED", exit_code=1)
    assert codes(monitor(motion(1, 9, gear=5), "PARKED", exit_code=2)) == ["IB0902"]


def test_a_real_that_is_not_available_is_missing(monitor):
    assert "IB0930" in codes(monitor(motion(1, 655) + motion(2, 655), "SLOW", exit_code=3))


def test_a_deadline_passes_while_other_frames_go_on(monitor):
    log = motion(1, 0, brake=1) + motion(2, 50, brake=1) + "(9) can0 7FF#\n"
    assert monitor(log, "STOPS", exit_code=1)["requirements"]["STOPS"]["time"] == 3


def test_a_short_frame_keeps_a_pass_away_but_not_a_failure(monitor):
    log = motion(1, 0) + "(2) can0 100#0000\n" + motion(3, 0)
    assert "IB1806" in codes(monitor(log, "SLOW", exit_code=3))
    monitor(log + motion(4, 99), "SLOW", exit_code=1)
    monitor(log + motion(4, 0), "SLOW", "--from", "3", exit_code=0)


def test_frames_of_other_ids_and_kinds_earn_nothing(monitor):
    log = (
        "(1) can0 00000100##0" + "00" * 24 + "\n(2) can0 101#0000000000000000\n(3) can0 100#R8\n(4) can0 20000100#00\n"
    )
    assert "IB1806" in codes(monitor(log, "SLOW", exit_code=3))
    assert "IB1806" in codes(monitor(motion(1, 0) + "(2) can0 200#02640000\n", "EITHER", exit_code=3))


def test_frames_out_of_order_are_refused(monitor):
    assert codes(monitor(motion(2, 0) + motion(1, 0), "SLOW", exit_code=2)) == ["IB0907"]


def test_frames_of_one_time_are_one_sample(monitor):
    empty, full = "({}) can0 200#00000000\n", "({}) can0 200#00640000\n"
    start = motion(1, 0) + empty.format(1)
    monitor(start + motion(2, 99) + full.format(2), "EITHER", exit_code=0)
    monitor(start + motion(2, 99) + full.format(2.000001), "EITHER", exit_code=1)
    monitor(start + motion(2, 99) + motion(2, 0), "EITHER", exit_code=1)
    many = "".join(motion(time, time % 2 * 99) + (full if time % 2 else empty).format(time) for time in range(20_000))
    monitor(many, "EITHER", exit_code=0)
    assert monitor(many + empty.format(20_000), "EITHER", exit_code=1)["requirements"]["EITHER"]["time"] == 20_000


def test_channels_are_never_mixed(monitor):
    log = motion(1, 0) + motion(2, 99, channel="can1")
    assert codes(monitor(log, "SLOW", exit_code=2)) == ["IB1805"]
    monitor(log, "SLOW", "--channel", "can0", exit_code=0)
    monitor(log, "SLOW", "--channel", "bus=can1", exit_code=1)
    monitor(log, "SLOW", "--channel", "can7", exit_code=3)


def test_the_systems_own_bus_serves_and_the_evidence_names_its_dbc(document, tmp_path):
    system = 'system Car { tick 10 ms; part can: dbc("bus.dbc") }\nrequirement "R" { always(can.Motion.Speed < 72) }'
    (tmp_path / "car.ib").write_text(system)
    (tmp_path / "in.log").write_text(motion(1, 0) + motion(2, 73))
    assert document("monitor", "car.ib", "in.log", "--evidence", "pack", exit_code=1)["requirements"]["R"]["time"] == 2
    assert "bus.dbc" in (tmp_path / "pack/record.json").read_text()


def test_a_log_needs_a_dbc(document, tmp_path):
    (tmp_path / "in.log").write_text(motion(1, 0))
    assert codes(document("monitor", "car.ib", "in.log", exit_code=2)) == ["IB1804"]
