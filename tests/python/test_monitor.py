"""`monitor` on tables and on a simulation's traces."""

import datetime
import json
import random

import junitparser
import openpyxl
import pytest

RIG = """system Rig { tick 10 ms; input req: bool; input ack: bool; input pressure: real [bar] }
/// Acknowledge <b>soon</b>.
requirement "ACK" { always(rising(req) => eventually[0 s, 1 s](ack)) }
requirement "LIMIT" { always(pressure < 5) }
requirement "INFORMAL"
"""
HEADER = "time,req,ack,pressure\n"
LATE = HEADER + "0,0,0,1.5\n7,1,0,1.5\n12,1,1,1.5\n12.502,0,0,7.25\n12.504,0,0,1.5\n20,0,0,1.5\n"
PROMPT = HEADER + "0,0,0,1\n1,1,0,1\n1.5,1,1,1\n3,0,0,1\n"


@pytest.fixture
def monitor(document, tmp_path):
    def monitor(*tables, options=(), project=RIG, exit_code=0):
        (tmp_path / "rig.ib").write_text(project)
        for index, table in enumerate(tables):
            (tmp_path / f"{index}.csv").write_text(table, newline="")
        names = [f"{index}.csv" for index in range(len(tables))]
        return document("monitor", "rig.ib", *names, *options, exit_code=exit_code)

    return monitor


def outcomes(document):
    return {name: found.get("time", found["verdict"]) for name, found in document["requirements"].items()}


def test_a_failure_explains_itself(monitor):
    done = monitor(LATE, exit_code=1)
    assert outcomes(done) == {"ACK": 8, "LIMIT": 12.502}
    found = done["recordings"][0]["requirements"]
    assert (found["ACK"]["arose"], found["ACK"]["triggers"], found["LIMIT"]["values"]) == (7, [1], {"pressure": 7.25})


@pytest.mark.parametrize(
    ("options", "expected", "exit_code"),
    [
        (["--to", "7.9"], {"ACK": "inconclusive", "LIMIT": "passed"}, 3),
        (["--to", "8s"], {"ACK": 8, "LIMIT": "passed"}, 1),
        (["--from", "12503 ms"], {"ACK": "vacuous", "LIMIT": 12.503}, 1),
        (["--from", "13", "--requirement", "LIMIT"], {"LIMIT": "passed"}, 0),
        (["--from", "1h", "--requirement", "LIMIT"], {"LIMIT": "vacuous"}, 3),
        (["--map", "ack=req", "--requirement", "ACK"], {"ACK": "passed"}, 0),
    ],
)
def test_options(monitor, options, expected, exit_code):
    assert outcomes(monitor(LATE, options=options, exit_code=exit_code)) == expected


def test_no_state_survives_a_recording(monitor):
    asks, answers = HEADER + "0,0,0,1\n1,1,0,1\n", HEADER + "1.1,1,1,1\n5,0,0,1\n"
    assert outcomes(monitor(asks, answers, exit_code=3))["ACK"] == "inconclusive"
    assert monitor(answers, PROMPT)["verdict"] == "passed"
    assert monitor(PROMPT, LATE, PROMPT, exit_code=1)["requirements"]["ACK"]["recording"] == "1.csv"
    assert monitor(PROMPT, HEADER, exit_code=3)["recordings"][1]["samples"] == 0


def test_missing_and_stale_samples_fulfil_nothing(monitor):
    def counts(table, *options, exit_code=0):
        done = monitor(table, options=["--requirement", "LIMIT", *options], exit_code=exit_code)
        found = done["recordings"][0]["requirements"]["LIMIT"]
        return found["fulfilled"], found["open"]

    assert counts("time,pressure\n0,NaN\n0.01,\n", exit_code=3) == (0, 2)
    sparse = "time,pressure\n0,1\n0.02,\n0.1,1\n"
    assert counts(sparse) == (3, 8)
    assert counts(sparse, "--max-age", "pressure=45ms") == (6, 5)
    assert counts(sparse, "--max-age", "1s") == (11, 0)


def test_samples_that_share_a_time_are_each_judged(monitor):
    assert outcomes(monitor(HEADER + "0,0,0,1\n1,0,0,9\n1,0,0,1\n", exit_code=1))["LIMIT"] == 1


@pytest.mark.parametrize(
    ("table", "options", "expected"),
    [
        ("time,req,ack\n0,0,0\n", [], "has no column `pressure`"),
        ("clock,req,ack,pressure\n0,0,0,1\n", [], "has no column `time`"),
        (HEADER + "0,0,0,1\n2,0,0,1\n1,0,0,1\n", [], "line 4, column `time`: time runs backwards, from 2 s to 1 s"),
        (HEADER + "0,2,0,1\n", [], "line 2, column `req`: `2` is not TRUE, FALSE, 1 or 0"),
        (HEADER + "0,0,0,1\n1e9,0,0,1\n", [], "ticks after"),
        ("time,req,ack,pressure [m]\n0,0,0,1\n", [], "m and bar measure different things"),
        ("time;req;ack;pressure\n0;0;0;1,234\n", [], "line 2, column `pressure`: `1,234` is ambiguous"),
        (PROMPT, ["--requirement", "ACL"], "no requirement `ACL`"),
        (PROMPT, ["--requirement", "INFORMAL"], "is informal"),
        (PROMPT, ["--map", "presure=p"], "no signal `presure`"),
        (PROMPT, ["--from", "2", "--to", "1"], "before `--from`"),
        (PROMPT, ["--junit", "0.csv"], "would take the place of the recording"),
    ],
)
def test_refusal(monitor, table, options, expected):
    assert expected in monitor(table, options=options, exit_code=2)["diagnostics"][0]["message"]


def test_a_fault_is_an_error(monitor):
    done = monitor(HEADER + "0,0,0,0\n", project=RIG + 'requirement "F" { always(1 / pressure > 0) }', exit_code=4)
    assert done["diagnostics"][0]["code"] == "IB0913"


@pytest.mark.parametrize(("separator", "mark", "ending"), [(",", ".", "\n"), (";", ",", "\r\n"), ("\t", ".", "\t\n")])
def test_a_long_file_gives_every_value_and_line(monitor, separator, mark, ending):
    """A cell in quotes goes the general way, so each row holds each value both ways."""
    draw, lines = random.Random(1), []
    for row in range(12_000):
        real = draw.choice([repr(draw.uniform(-9, 9)), f"{draw.uniform(-1e4, 1e4):.3f}", "1e-05", "12345678", "-0.5"])
        values = [draw.choice(["True", "false", "TRUE", "0", "1"]), str(draw.randint(-(10**18), 10**18)), real]
        lines.append([str(row / 100), *values])
    header = ["time", "b", "i", "r"]

    def table(quote):
        rows = (separator.join(quote + cell.replace(".", mark) + quote for cell in row) for row in [header, *lines])
        return ending.join(rows) + ending

    project = """system S { tick 10 ms; input b: bool; input i: int; input r: real }
    requirement "SUM" {
      var sum: real
      sum = prev sum + r + (i mod 1000) + (if b then 1 else 0)
      always(time < 119.99 s or sum != sum)
    }"""
    expected = 0.0
    for _, b, i, r in lines:
        expected = expected + float(r) + abs(int(i)) % 1000 * (-1 if int(i) < 0 else 1) + (b.lower() in ("true", "1"))
    for recording in monitor(table(""), table('"'), project=project, exit_code=1)["recordings"]:
        assert expected in recording["requirements"]["SUM"]["values"].values()
    lines[11_000][1] = "maybe"
    assert "line 11002, column `b`" in monitor(table(""), project=project, exit_code=2)["diagnostics"][0]["message"]


def test_workbook_with_dates(monitor, document, tmp_path):
    monitor(PROMPT)
    book, start = openpyxl.Workbook(), datetime.datetime(1970, 3, 1)
    book.active.append(["Timestamp", "Req", "Ack", "Pressure (kPa)"])
    for seconds, *values in [(0, False, False, 150), (7, True, False, 150), (12.502, False, False, 725)]:
        book.active.append([start + datetime.timedelta(seconds=seconds), *values])
    book.save(tmp_path / "a.xlsx")
    done = document("monitor", "rig.ib", "a.xlsx", exit_code=1)
    assert outcomes(done) == {"ACK": 59 * 86400 + 8, "LIMIT": 59 * 86400 + 12.502}


def test_reports(monitor, document, tmp_path):
    done = monitor(PROMPT, LATE, options=["--junit", "out.xml", "--evidence", "pack"], exit_code=1)
    report = junitparser.JUnitXml.fromfile(str(tmp_path / "out.xml"))
    assert [(suite.name, suite.tests, suite.failures) for suite in report] == [("0.csv", 2, 0), ("1.csv", 2, 2)]
    assert document("verify", "pack")["intact"]
    assert json.loads((tmp_path / "pack/monitor.json").read_text()) == done
    inputs = json.loads((tmp_path / "pack/record.json").read_text())["provenance"]["inputs"]
    assert [found["path"] for found in inputs] == ["rig.ib", "0.csv", "1.csv"]
    assert "Acknowledge &lt;b&gt;soon" in (tmp_path / "pack/report.html").read_text()


SIMULATED = """enum Gear { Park, Drive }
system Tank {
  tick 10 ms
  input flow: real [l/s] = 1
  input gear: Gear
  param limit: real = 3
  param alarm: real = 2 * limit
  output level: real = 2
  output held: duration
  level = prev level + flow
  held = if gear == Gear.Drive then prev held + dt else 0 ms
  machine Valve {
    state Shut { when level > limit -> Open }
    state Open { after 30 ms -> Shut }
  }
}
requirement "LEVEL" { always(level < alarm) }
requirement "RISES" { always(level > prev level) }
requirement "EDGE" { always(rising(gear == Gear.Drive) => eventually[0 ms, 40 ms](Valve.Open)) }
requirement "HELD" { always(held <= 50 ms) }
requirement "START" { initially(changed(flow) or prev level == 2) }
requirement "SOMETIME" { eventually(level > 9) }
requirement "PAST" { always(Valve.Open => once[0 ms, 20 ms](gear == Gear.Drive)) }
requirement "COUNTED" { var n: int; n = prev n + (if changed(gear) then 1 else 0); always(n < 2) }
scenario "S" {
  sweep limit = 2.5, 8
  sweep flow = 0, 0.3, 2
  sweep gear = Gear.Park, Gear.Drive
  run 4 ticks
  set gear = Gear.Drive
  tune limit = 4
  run 4 ticks
  set gear = Gear.Park
  run 1 tick
}
"""


def test_a_trace_gives_its_simulations_verdicts(document, tmp_path):
    (tmp_path / "tank.ib").write_text(SIMULATED)
    cases = document("run", "--trace", "traces", exit_code=1)["cases"]
    recordings = document("monitor", ".", *(f"traces/{case['trace']}" for case in cases), exit_code=1)["recordings"]
    verdicts = set()
    for case, recording in zip(cases, recordings, strict=True):
        simulated = {name: (one["verdict"], one.get("tick", 0)) for name, one in case["requirements"].items()}
        monitored = recording["requirements"].items()
        assert {name: (one["verdict"], round(one.get("time", 0) * 100)) for name, one in monitored} == simulated
        verdicts |= {verdict for verdict, _ in simulated.values()}
    assert verdicts == {"passed", "failed", "inconclusive", "vacuous"}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(("spike", "verdict"), [("1.57", "passed"), ("1.5e1", 77.77), ("9.5", 77.77)])
def test_one_changed_row_among_repeated_ones_is_read(monitor, ending, spike, verdict):
    rows = [f"{row / 100},{int(row >= 9000)},1,{spike if row == 7777 else 1.5}" for row in range(20_000)]
    table = (HEADER + "\n".join(rows) + "\n").replace("\n", ending)
    done = monitor(table, exit_code=0 if verdict == "passed" else 1)
    assert outcomes(done) == {"ACK": "passed", "LIMIT": verdict}
    assert done["recordings"][0]["samples"] == len(rows)


def test_time_running_backwards_among_repeated_rows_is_refused(monitor):
    rows = [f"{400 if row == 500 else row},0,0,1" for row in range(1000)]
    assert "502" in monitor(HEADER + "\n".join(rows) + "\n", exit_code=2)["diagnostics"][0]["message"]


@pytest.mark.parametrize(("first", "second"), [("1", "2"), ("12:00:01", "12:00:02"), ("0 ms", "1000 ms")])
def test_a_first_sample_is_no_row_of_units(document, tmp_path, first, second):
    (tmp_path / "s.ib").write_text('system S { tick 1 s; input hot: bool }\nrequirement "R" { always(not hot) }\n')
    (tmp_path / "a.csv").write_text(f"time,gear,hot\n{first},N,1\n{second},2,0\n")
    assert document("monitor", "s.ib", "a.csv", exit_code=1)["recordings"][0]["samples"] == 2


@pytest.mark.parametrize(
    ("value", "shown_as", "exit_code"),
    [(0.95, "0%", 1), (0.951, "0.0 %", 1), (0.57, "0.00%", 0), (0.95, "0.00", 0), (0.95, '0.00"%"', 0)],
)
def test_a_percentage_in_a_workbook_is_read_as_it_is_shown(document, tmp_path, value, shown_as, exit_code):
    system = "system S { tick 1 s; input load: real [%] }\n"
    (tmp_path / "s.ib").write_text(system + 'requirement "R" { always(load == 57 or load < 1) }\n')
    book = openpyxl.Workbook()
    for row in [["time", "load [%]"], [0, value]]:
        book.active.append(row)
    book.active["B2"].number_format = shown_as
    book.save(tmp_path / "a.xlsx")
    document("monitor", "s.ib", "a.xlsx", exit_code=exit_code)


def test_a_mapped_column_keeps_the_unit_in_its_name(document, tmp_path):
    system = "system S { tick 1 s; input speed: real [km/h] }\n"
    (tmp_path / "s.ib").write_text(system + 'requirement "R" { always(speed < 130) }\n')
    (tmp_path / "a.csv").write_text("clock_ms,VehSpd_mph,Wheel_A\n0,10,10\n2000,90,90\n")
    options = ["s.ib", "a.csv", "--time", "clock_ms", "--map"]
    assert document("monitor", *options, "speed=VehSpd_mph", exit_code=1)["requirements"]["R"]["time"] == 2
    document("monitor", *options, "speed=Wheel_A")
