"""`monitor` on what a log tells of a message beside its signals."""

import pytest

DBC = """BO_ 1 M: 3 A
 SG_ Value : 0|8@1+ (1,0) [0|0] "" B
 SG_ Crc : 8|8@1+ (1,0) [0|0] "" B
 SG_ Alive : 16|4@1+ (1,0) [0|0] "" B
BO_ 2 N: 1 A
 SG_ age : 0|8@1+ (1,0) [0|0] "" B
"""


@pytest.fixture
def judge(document, tmp_path):
    """Each frame is its time in milliseconds and its text."""
    (tmp_path / "bus.dbc").write_text(DBC)

    def judge(formula, frames, *options, checksum="xor", exit_code=0):
        system = f'system S {{ tick 10 ms; part can: dbc("bus.dbc", Alive = counter(14), Crc = {checksum}) }}\n'
        (tmp_path / "s.ib").write_text(system + f'requirement "R" {{ always({formula}) }}\n')
        (tmp_path / "a.log").write_text("".join(f"({time / 1000:.6f}) can0 {frame}\n" for time, frame in frames))
        done = document("monitor", "s.ib", "a.log", *options, exit_code=exit_code)
        return done["diagnostics"][0]["message"] if exit_code == 2 else done["recordings"][0]["requirements"]["R"]

    return judge


def at(*times):
    return [(time, "001#000000") for time in times]


def test_age_grows_between_frames_and_to_the_end_of_the_log(judge):
    judge("can.M.age < 50 ms", at(1000, 1043, 1090))
    assert judge("can.M.age < 50 ms", at(1000, 1043, 1200), exit_code=1)["time"] == 1.1
    assert judge("can.M.age < 50 ms", [*at(1000), (2000, "7FF#")], exit_code=1)["time"] == 1.05
    assert judge("can.M.age < 50 ms", [(1000, "7FF#"), *at(2000)], exit_code=1)["time"] == 1.05
    assert judge("can.M.age == time", [*at(0), (200_000, "7FF#")])["fulfilled"] == 20_001


def test_a_stretch_has_ticks_of_its_own(judge):
    assert judge("can.M.age < 50 ms", at(0, 200), "--from", "33ms", exit_code=1)["time"] == 0.053
    assert judge("can.M.age < 55 ms", at(0, 200), "--to", "56ms", exit_code=1)["time"] == 0.056
    judge("not can.M.arrived", at(0, 200), "--from", "1ms", "--to", "199ms")


def test_arrived_holds_at_each_frame_alone(judge):
    found = judge("can.M.arrived => can.M.age == 0 s and can.M.frames >= 1", at(0, 13, 14, 50))
    assert found["triggers"] == [4]
    judge("can.M.frames == (if time < 50 ms then 1 else 2)", at(0, 50))


def test_a_message_that_never_comes_or_comes_short_earns_no_pass(judge):
    judge("not can.M.arrived", [(0, "7FF#"), (50, "7FF#")], exit_code=3)
    judge("can.M.age < 1 s", [*at(0), (50, "001#00")], exit_code=3)


def test_a_signal_may_have_the_name(judge):
    judge("can.N.age == 7 and can.N.age_ < 20 ms", [(0, "002#07"), (20, "002#07")])


@pytest.mark.parametrize(("counts", "broken"), [("DE01", None), ("DEF0", 0.02), ("F012", 0), ("1224", 0.02)])
def test_counter(judge, counts, broken):
    frames = [(10 * n, f"001#00000{count}") for n, count in enumerate(counts)]
    assert judge("can.M.counter_ok", frames, exit_code=int(broken is not None)).get("time") == broken


# The CRCs are the published check values of "123456789", whose first seven bytes are the data id here.
@pytest.mark.parametrize(
    ("algorithm", "right"), [("xor", 0x31), ("sum", 0xDD), ("crc8_j1850", 0x4B), ("crc8_autosar", 0xDF)]
)
def test_checksum(judge, algorithm, right):
    frames = [(0, f"001#38{right:02X}39"), (10, f"001#38{right ^ 1:02X}39")]
    checksum = f"{algorithm}({', '.join(map(str, b'1234567'))})"
    assert judge("can.M.checksum_ok", frames, checksum=checksum, exit_code=1)["time"] == 0.01


def test_refusals(judge, tmp_path):
    assert "only a run has it" in judge("can.M.Value.sent == 0", at(0), exit_code=2)
    assert "1,000,000,000 ticks" in judge("can.M.age < 1 s", at(0, 2e10), exit_code=2)
    (tmp_path / "can.dbc").write_text(DBC)
    assert "no such check" in judge("can.M.counter_ok", at(0), "--dbc", "can.dbc", exit_code=2)
