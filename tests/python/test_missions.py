"""Missions from outside: their signals as traces show them, their files, and what is refused."""

import csv
import itertools
import math
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

ROOT = Path(__file__).resolve().parents[2]
SYSTEM = """enum Mode { Off, On }
system S {
  tick 250 ms
  input x: real [m] in -1000..1000 = 2
  input y: real = 5
  input n: int
  input flag: bool
  input mode: Mode
  input row: [real; 2]
  output out: real
  out = 2 * x
}
requirement "R" { always(out == 2 * x) }
"""
TIMES = [tick / 4 for tick in range(1, 17)]


def mission(body, phase="for 4 s", path="", rest=""):
    return f'mission M {{\n{rest}\nphase P {phase} {{ {body} }}\npath "N" nominal {{ P; {path} }}\n}}\n'


@pytest.fixture
def fly(document, tmp_path):
    """The traces of a project's cases, each as its columns, without the initial values."""

    def fly(source, *options, system=SYSTEM):
        (tmp_path / "m.ib").write_text(system + source)
        traces = []
        for case in document("run", "--trace", "traces", *options)["cases"]:
            with (tmp_path / "traces" / case["trace"]).open() as file:
                columns = zip(*csv.reader(file), strict=True)
                traces.append({column[0].split(" [")[0]: [number(cell) for cell in column[2:]] for column in columns})
        return traces

    return fly


def number(cell):
    return cell if cell.isalpha() else float(cell)


SHAPES = {
    "x: set(7)": lambda t: 7,
    "x: hold for 1 s, step(3)": lambda t: 2 if t <= 1 else 5,
    "x: ramp(10)": lambda t: 2 + 2 * t,
    "x: ramp(10) for 2 s": lambda t: min(2 + 4 * t, 10),
    "x: slope(4) until out >= 12, ramp(0)": lambda t: 2 + 4 * t if t <= 1 else 6 - 2 * (t - 1),
    "x: slope(-1) for 2 s until x < 2, hold": lambda t: max(2 - t, 0),
    "x: sine(3, 3 s)": lambda t: 2 + 3 * math.sin(2 * math.pi * t / 3),
    "x: chirp(1, from = 0.1, to = 0.9)": lambda t: 2 + math.sin(2 * math.pi * (0.1 * t + 0.1 * t * t)),
    "x: pulse(9, 1 s)": lambda t: 9 if t <= 1 else 2,
    "x: pulse(9, width = 500 ms, period = 1.5 s)": lambda t: 9 if 0 < t % 1.5 <= 0.5 else 2,
    "x: table([500 ms, 1.1 s, 2 s], [1, 7, 16])": lambda t: min(max(1 + 10 * (t - 0.5), 1), 16),
    "x: table([0 s, 1 s], [0, 1], offset = 1, scale = 4, stretch = 2), set(0)": lambda t: 1 + 2 * t if t <= 2 else 0,
    "x: hold for 1 s, expr(y * seconds(elapsed)); y: slope(1)": lambda t: 2 if t <= 1 else (5 + t) * (t - 1),
    "x: expr(prev out / 2 + 1)": lambda t: 4 * t,
    "x: set(10) blend 2 s": lambda t: min(2 + 4 * t, 10),
    "x: expr(seconds(time)) blend 2 s": lambda t: 2 + (t - 2) * min(t / 2, 1),
    "x: set(y) for 1 s, set(y); y: set(x) for 1 s, set(x)": lambda t: 5 if t <= 1 else 2,
    "x: Doublet(3)": lambda t: 5 if t <= 1 else -1 if t <= 2 else 2,
    "x: Up(by = 4) for 2 s, Up(-6)": lambda t: 2 + 2 * t if t <= 2 else 6 - 3 * (t - 2),
}
TEMPLATES = """
segment Doublet(height, width = 1 s) { step(height) for width, step(-2 * height) for width, step(height) }
segment Up(by) { ramp(x + by) }
phase Ascent(signal, to, length = 4 s) for length { signal: ramp(to) }
"""


@pytest.mark.parametrize("backend", [[], ["--interpret"]], ids=["native", "interpreted"])
def test_each_segment_gives_its_formula(fly, backend):
    phases = "".join(f"phase P{i} for 4 s {{ {body} }}\n" for i, body in enumerate(SHAPES))
    paths = "".join(f'path "{i}" nominal {{ P{i} }}\n' for i in range(len(SHAPES)))
    traces = fly(f"{TEMPLATES}mission M {{\n{phases}{paths}}}", *backend)
    for (body, formula), trace in zip(SHAPES.items(), traces, strict=True):
        assert trace["x"] == pytest.approx([formula(t) for t in TIMES], abs=1e-12), body


def test_other_types_groups_arrays_and_shared_phases(fly):
    [trace] = fly(
        TEMPLATES
        + """mission M {
          element Air { Both { x, y }, n }
          phase P: Ascent(Both, 10) {
            n: ramp(3); flag: pulse(true, 1 tick, 2 ticks); row: slope(1)
            mode: table([0 s, 1 s, 2 s], [Mode.Off, Mode.On, Mode.Off])
          }
          path "N" nominal { P }
        }"""
    )
    assert (trace["x"], trace["y"]) == ([2 + 2 * t for t in TIMES], [5 + 1.25 * t for t in TIMES])
    assert trace["n"] == [math.floor(0.75 * t + 0.5) for t in TIMES]
    assert trace["flag"] == [1, 0] * 8
    assert trace["row[0]"] == trace["row[1]"] == TIMES
    assert trace["mode"] == ["On" if 1 <= t < 2 else "Off" for t in TIMES]


def test_an_event_runs_across_phases_and_keeps_its_signals(fly):
    source = """mission M {
      throughout { var entered: bool; entered = rising(Q); n = if entered then 1 else 0 }
      phase P for 2 s points 2 { x: slope(1) }
      phase Q for 2 s { x: set(100); y: set(1) }
      event E in P { x: slope(-1) for 2 s }
      path "N" nominal { P -> Q }
      path "E" exception { on E }
    }
    scenario "Shadows the inputs" { inject x = 1; inject y = 1; run 1 s }"""
    nominal, _, late, _ = fly(source)
    assert nominal["x"] == [2 + t if t <= 2 else 100 for t in TIMES]
    assert late["x"] == [2 + t if t <= 1 else max(4 - t, 1) for t in TIMES]
    assert late["y"] == nominal["y"] == [5] * 8 + [1] * 8
    assert late["n"] == [t == 2.25 for t in TIMES]


def test_noise_is_normal_independent_and_repeatable(fly):
    models = "throughout { part a: Sensor(sigma = 2); part b: Noise(sigma = 2); a.u = 0; row = [a.y, b.y] }"
    source = mission("x: noise(2); y: noise(2)", "for 4000 ticks", "repeat 2", models)
    first, second = fly(source)
    assert fly(source, "--interpret", "--jobs", "1") == [first, second]
    means = {"x": 2, "y": 5, "row[0]": 0, "row[1]": 0}
    series = [
        [value - mean for value in trace[name]]
        for trace in (first, second, fly(source, "--seed", "1")[0])
        for name, mean in means.items()
    ]
    for values in series:
        assert abs(statistics.mean(values)) < 0.13
        assert statistics.stdev(values) == pytest.approx(2, abs=0.1)
        assert sum(abs(value) < 2 for value in values) / 4000 == pytest.approx(0.683, abs=0.03)
        assert abs(statistics.correlation(values[1:], values[:-1])) < 0.07
    assert all(abs(statistics.correlation(a, b)) < 0.07 for a, b in itertools.combinations(series, 2))


def test_a_recording_is_cut_converted_and_stretched(fly, tmp_path):
    (tmp_path / "log.csv").write_text("Time [ms];Height [km];Flag\n7000;0;0\n8000;;1\n9000;0,2;\n11000;0;0\n")
    body = """x: recording("log.csv", "height", from = 1 s, to = 2.5 s, stretch = 2, scale = 2, offset = 1), set(0)
              flag: recording("log.csv")"""
    [trace] = fly(mission(body))
    assert trace["x"] == pytest.approx([0 if t > 3 else 401 - 100 * abs(t - 2) for t in TIMES])
    assert trace["flag"] == [1 <= t < 4 for t in TIMES]


@pytest.mark.parametrize("name", ["signals.csv", "signals.xlsx"])
def test_an_interface_document_gives_initial_values(fly, tmp_path, name):
    rows = [
        ["Name", "Direction", "Data type", "Unit", "Initial value", "Element"],
        ["x", "Input", "double", "m", 7.5, "Air"],
        ["mode", "in", "Mode", "-", "On", "Crew"],
        ["flag", "fault", "Boolean", "", "", "Faults"],
        ["out", "output", "real", "", 3, ""],
    ]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "signals.xlsx")
    (tmp_path / "signals.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    [trace] = fly(mission("x: slope(1)", rest=f'interface "{name}"'))
    assert (trace["x"], set(trace["mode"])) == ([7.5 + t for t in TIMES], {"On"})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("y: table([0 s], [1e300], scale = 1e300)", "NaN or infinite"),
        ("x: slope(1000)", "outside its range"),
        ("x: step(1000)", "outside its range"),
        ("y: hold for x * 50 ms, set(1)", "not a multiple of the tick"),
        ("y: sine(1, 0 s)", "greater than zero"),
    ],
)
def test_a_segment_that_faults_stops_its_case(document, tmp_path, body, expected):
    (tmp_path / "m.ib").write_text(SYSTEM + mission(body))
    [case] = document("run", exit_code=4)["cases"]
    assert expected in case["fault"]["message"]
    assert body.split(": ")[1].split(", set")[0] in case["fault"]["source"]


def test_pairwise_cases_hold_every_pair_that_is_not_excluded(document, tmp_path):
    events = "ABCDEF"
    declared = "\n".join(f"event {event}" for event in events)
    path = f"combine pairwise {', '.join(events)}; exclude A and B"
    (tmp_path / "m.ib").write_text(mission("", "for 3 s points 3", path, declared))
    cases = [dict(re.findall(r"(\w) in P (\d)", case["name"])) for case in document("list")["cases"]]
    for a, b in itertools.combinations(events, 2):
        found = {(case.get(a), case.get(b)) for case in cases} | {(None, None)}
        pairs = itertools.product([None, *"123"], repeat=2)
        assert found == {pair for pair in pairs if (a, b) != ("A", "B") or None in pair}
    assert len(cases) <= 30


def test_a_mission_drives_an_fmu_as_it_does_a_model(fly, tmp_path, monkeypatch):
    monkeypatch.setenv("IRONBIRD_PYTHON", sys.executable)
    shutil.copy(ROOT / "tests" / "fmus" / "lag.py", tmp_path)
    subprocess.run([sys.executable, "-m", "pythonfmu", "build", "-f", "lag.py"], cwd=tmp_path, check=True)
    source = """component Lag { input u: real; output y: real; y = prev y + 0.25 * (u - prev y) }
    mission M {
      phase Rise until plant.y > 3 within 1 min { plant.u: set(1) for 1 s, step(1) for 1 s, slope(1) }
      phase Stay for 4 s points 2 { plant.u: noise(0.1) }
      event Drop in Stay { plant.u: set(0) for 1 s, set(2) }
      path "N" nominal { Rise -> Stay }
      path "Drop" exception { on Drop }
    }
    requirement "R" { always(plant.y < 10) }"""
    native, fmu = (
        [(trace["plant.y"], trace["M.Stay"]) for trace in fly(source, system=f"system S {{ tick 250 ms; {part} }}\n")]
        for part in ["part plant: Lag", 'part plant: fmu("Lag.fmu")']
    )
    assert len(native) == 3
    assert fmu == native


REFUSALS = [
    (mission("x: rmap(1)"), "did you mean `ramp`"),
    (mission("x: sine(1)"), "`sine` needs its `period`"),
    (mission("x: set(1), set(2)"), "never ends"),
    (mission("x: ramp(1)", "for 1 s until x > 0"), "last tick of this `ramp` is not known"),
    (mission("x: ramp(2000)"), "outside the range"),
    (mission("x: set(1) for 100 ms"), "not a multiple of the tick"),
    (mission("x: set(1); x: hold"), "given twice"),
    (mission("out: set(1)"), "not a free input"),
    (mission("flag: ramp(1)"), "`ramp` cannot drive `flag`"),
    (mission("x: expr(out)"), "read `prev out`"),
    (mission("x: expr(y); y: expr(x)"), "a loop within one tick"),
    (mission("x: table([1 s, 0 s], [1, 2])"), "times of a table ascend"),
    (mission('x: recording("none.csv")'), "cannot read"),
    (mission("x: step(1)", rest="continuous x"), "makes it jump"),
    (mission("x: set(1)", rest="throughout { x = 1 }"), "`x` is written throughout"),
    (mission("", rest="throughout { P = true }"), "follows the flight"),
    (mission("", rest="throughout { y = out }"), "read `prev out`"),
    (mission("", rest="element A { x }; element B { x }"), "the element of `x` is given twice"),
    (mission("y: hold", rest="interface { input x: real }"), "the interface has no input `y`"),
    (mission("", rest="interface { input x: real [ft] }"), "is in ft in the interface, but in m"),
    (mission("", rest="interface { input out: real }"), "is no free input"),
    (mission("", rest="interface { input n: bool }"), "is `bool` in the interface"),
    (mission("", rest="open y"), "`y` has no range"),
    (mission("", rest="open y in 0..1 = 2"), "lies outside the range"),
    (mission("", rest="event P"), "given twice"),
    (mission("", "for 4 s points 3"), "cannot be cut into 3 equal parts"),
    (mission("", "until flag points 2"), "`points` needs a `for`"),
    (mission("", "for 4 s until flag within 1 s"), "lasts at least 4 s"),
    (mission("", "for 0 s"), "at least one tick"),
    (mission("", path="on E", rest="phase Q for 1 s; event E in Q"), "cannot occur in any phase"),
    (mission("", path="P -> join Q", rest="phase Q for 1 s"), "does not fly `Q`"),
    (mission("", path='follow "N"'), "`follow` comes first"),
    (mission("", path="flights 0"), "at least one flight"),
    (mission("", path="frequency 0"), "a positive number"),
    (mission("", path='verifies "Q"'), '"Q"'),
    (mission("", rest='path "O" odd'), "there is no class `odd`"),
    (mission("", "for 1 h points 1000", "combine exhaustive A, B, C", "event A; event B; event C"), "1000000 cases"),
    (mission("", "for 1 h points 1000", "combine pairwise A, B, C", "event A; event B; event C"), "too many pairs"),
    ("segment Again { Again, Again }\n" + mission("x: Again"), "expands without end"),
    (TEMPLATES + mission("x: Doublet(1) for 1 s"), "say when they end"),
    (TEMPLATES + mission("", rest="phase Q: Ascent(1, 2)"), "expected a signal"),
    (mission("") + 'scenario "I" { inject M.P = true }', "belongs to a mission"),
]


@pytest.mark.parametrize(("source", "expected"), REFUSALS, ids=[expected for _, expected in REFUSALS])
def test_refusals_name_their_cause(document, tmp_path, source, expected):
    (tmp_path / "m.ib").write_text(SYSTEM + source)
    errors = [found for found in document("list", exit_code=2)["diagnostics"] if found["severity"] == "error"]
    assert expected in errors[0]["message"] + errors[0].get("hint", "")
    assert errors[0]["place"]["line"] > SYSTEM.count("\n")
