"""`ironbird debug`, which must give what `run` gives however a case is stepped through."""

import csv
import json
import os
import pty
import random
import shutil
import signal
import subprocess
import time

import pytest
from fmu_rig import build

PROJECT = """system S {
  tick 10 ms
  input u: real = 1
  input gains: [real; 2]
  param k: real = 1
  param twice: real = 2 * k
  output n: int = 0
  output y: real
  n = prev n + 1
  y = prev y + k * u
  machine M {
    state Low { when n >= 5 -> High }
    state High { state A { after 30 ms -> B }; state B {} }
  }
}
fault Noise { received u: noise(0.5); start 20 ms }
requirement "R" { always(n < 25) }

scenario "Helper" { pulse u = 3; run 2 ticks }
scenario "Steps" {
  sweep level = 2, 4
  setup { tune k = 3 }
  set gains = [1, 2]
  set u = level
  enable Noise
  wait until M.High within 1 s
  call "Helper"
  check n < 10 for 5 ticks
  tune k = 1
  vectors "rows.csv"
  wait until n > 0 within 1 s
  run 10 ticks
  measure top = peak(y)
  teardown { disable Noise; run 1 tick }
}
scenario "Breaks" { run 3 ticks; tune k = 1e308; run 1 s }

mission Trip {
  phase One for 50 ms { u: ramp(5) }
  phase Two until y > 40 within 1 s { u: noise(0.1) }
  phase Three for 30 ms { u: set(0) }
  event Trouble in Two { enable Noise }
  path "Troubled" exception { on Trouble }
  path "Plain" nominal { One -> Two -> Three }
}
"""
CASES = ["Helper", "Steps [level = 2]", "Steps [level = 4]", "Breaks", "5", "Trip/Plain"]
EXIT_CODES = {"passed": 0, "failed": 1, "inconclusive": 3, "error": 4}

FOREIGN = """component Count { input limit: int = 1000; input stall: bool; output n: int }
system S { tick 1 ms; part count: Count from c(sources = "count.c", step = "step") }
scenario "Counts" { run 20 ticks; check count.n == 20 }
scenario "Crashes" { set count.limit = 7; run 20 ticks; check count.n == 20 }
scenario "Hangs" { run 3 ticks; set count.stall = true; run 1 tick }
"""
COUNT = """#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
long limit, n;
bool stall;
void step(void) { if (++n == 2) puts("two"); if (n > limit) abort(); while (stall) fflush(0); }
"""


@pytest.fixture
def debug(document, tmp_path):
    (tmp_path / "s.ib").write_text(PROJECT)
    (tmp_path / "rows.csv").write_text("time,u,n\n0.01,1,14\n0.03,2,0\n0.04,3,17\n")

    def debug(case, *commands, exit_code=3, options=()):
        return document("debug", "--case", case, *options, exit_code=exit_code, input="\n".join(commands))

    return debug


@pytest.fixture
def foreign(debug, tmp_path):
    (tmp_path / "s.ib").write_text(FOREIGN)
    (tmp_path / "count.c").write_text(COUNT)
    return debug


def places(states):
    return [(state["tick"], state.get("step", {}).get("number")) for state in states]


@pytest.mark.parametrize("profile", ["mil", "sil"])
def test_any_walk_ends_as_a_run_does(debug, document, profile):
    options, chance = ("--profile", profile, "--seed", "3"), random.Random(1)
    moves = ["step", "tick", "tick 2", "until n mod 2 == 0", "print y * 2", "print twice", "back", "back 1 tick"]
    for name, ran in zip(CASES, document("run", *options, exit_code=4)["cases"], strict=True):
        # Going back after every move keeps the walk short of the end, where moves are refused.
        walk = [f"to tick {chance.randrange(ran['ticks'] or 1)}\n{chance.choice(moves)}" for _ in range(12)]
        single = ["restart"] + ["tick"] * ran["ticks"] + ["continue"]
        commands = [*walk, "watch changed(n)", "restart", "continue", *single]
        states = debug(name, *commands, exit_code=EXIT_CODES[ran["verdict"]], options=options)["states"]
        assert states[-1]["result"] == states[-len(single) - 1]["result"] == ran


@pytest.mark.parametrize("case", [2, 5])
def test_every_tick_shows_its_row_of_the_trace(debug, document, tmp_path, case):
    ran = document("run", "--trace", "traces", exit_code=4)["cases"][case - 1]
    with (tmp_path / "traces" / ran["trace"]).open() as file:
        rows = list(csv.DictReader(file))[1:]
    forwards = debug(case, *["tick"] * len(rows))["states"][1:]
    backwards = debug(case, f"to tick {len(rows)}", *["back 1 tick"] * (len(rows) - 1))["states"][:0:-1]
    for row, state, again in zip(rows, forwards, backwards, strict=True):
        shared = [name for name in state["signals"] if name in row and not name.startswith("M")]
        assert len(shared) >= 8 and state == again
        assert [float(state["signals"][name]) for name in shared] == [float(row[name]) for name in shared]


def test_moves_and_what_they_show(debug):
    commands = ["step", "step", "to line 26", "step", "until M.High.B", "back", "back 2", "to step 2", "print gains"]
    states = debug(3, *commands, "print twice + level", "until rising(n > 6)", "print 1 div (n - 7)")["states"]
    assert places(states[:9]) == [(0, 1), (0, 2), (0, 4), (0, 6), (5, 7), (8, 9), (5, 7), (0, 4), (0, 2)]
    assert [states[at]["states"] for at in (0, 4, 5)] == [["M.Low"], ["M.High.A"], ["M.High.B"]]
    assert states[4]["faults"] == ["Noise"] and states[4]["steps"][-1]["status"] == "passed"
    assert [state["values"][0].get("value") for state in states[9:12]] == [[0, 0], 10, True]
    assert (states[11]["tick"], states[11]["reason"]) == (7, "condition")
    assert states[12]["values"] == [{"expression": "1 div (n - 7)", "error": "division by zero"}]


def test_a_step_of_a_mission_is_a_phase(debug):
    states = debug(5, "step", "step", "step")["states"]
    assert [state["tick"] for state in states[:3]] == [0, 1, 6]
    assert [state["states"][:-1] for state in states[1:]] == [
        ["Trip.One"],
        ["Trip.Two", "Trip.Trouble"],
        ["Trip.Three", "Trip.Trouble"],
    ]


@pytest.mark.parametrize(
    ("commands", "code"),
    [
        (["stpe"], "IB2052"),
        (["tick -1"], "IB2052"),
        (["unwatch n"], "IB2052"),
        (["to step 99"], "IB2053"),
        (["to line 1"], "IB2053"),
        (["continue", "step"], "IB2053"),
        (["until n"], "IB2054"),
        (["print n; n"], "IB2054"),
        (["watch prev (1 div (n - 2))", "continue"], "IB2054"),
    ],
)
def test_a_refused_command_ends_a_pipe(debug, commands, code):
    session = debug("Helper", *commands, "print 1", exit_code=2)
    assert [diagnostic["code"] for diagnostic in session["diagnostics"]] == [code]
    assert len(session["states"]) == len(commands)


def test_one_case_and_one_profile(debug):
    for case, options in [("", ()), ("Steps", ()), ("7", ()), ("1", ("--profile", "mil,sil"))]:
        assert debug(case, exit_code=2, options=options)["diagnostics"][0]["code"] == "IB2051"


def test_c_is_replayed_and_its_crash_is_placed(foreign, document):
    ran = document("run", "--scenario", "Counts", "--scenario", "Crashes", exit_code=4)["cases"]
    states = foreign("Counts", "tick 9", "back 4 ticks", "print prev count.n", "continue", exit_code=0)["states"]
    assert [state["signals"]["count.n"] for state in states] == [0, 9, 5, 5, 20]
    assert states[3]["values"][0]["value"] == 4 and states[-1]["result"] == ran[0]
    states = foreign("Crashes", "continue", "print count.n", "back 2 ticks", "continue", exit_code=4)["states"]
    assert [state["signals"]["count.n"] for state in states] == [0, 7, 7, 5, 7]
    assert states[1]["result"] == states[2]["result"] == states[4]["result"] == ran[1]


def test_a_hang_ends_the_case_and_not_the_session(foreign):
    states = foreign("Hangs", "continue", "to tick 2", options=("--timeout", "1s"))["states"]
    assert states[1]["result"]["fault"]["cause"] == "timeout"
    assert states[2]["signals"]["count.n"] == 2


def test_a_replay_that_differs_is_pointed_out(foreign, tmp_path):
    source = "#include <time.h>\nlong limit, n; _Bool stall;\n"
    clock = "struct timespec now; clock_gettime(CLOCK_MONOTONIC, &now); n = now.tv_nsec;"
    (tmp_path / "count.c").write_text(f"{source}void step(void) {{ {clock} }}\n")
    assert [state["diverged"] for state in foreign("Counts", "tick", "tick", "back")["states"]] == [0, 0, 0, 1]


@pytest.mark.parametrize("version", [2, 3])
def test_an_fmu_is_replayed(debug, document, tmp_path, tmp_path_factory, version):
    shutil.copy(build("probe", version, tmp_path_factory.getbasetemp()), tmp_path / "plant.fmu")
    (tmp_path / "s.ib").write_text("""system S { tick 100 ms; part plant: fmu("plant.fmu") }
scenario "Runs" { tune plant.gain = 3; set plant.u = 10; run 5 ticks; check plant.y == 30 }
""")
    states = debug("Runs", "step", "tick 4", "back 2 ticks", "print plant.step_start", "continue", exit_code=0)[
        "states"
    ]
    assert states[4]["values"][0]["value"] == 0.1
    assert states[-1]["result"] == document("run")["cases"][0]


def test_at_a_terminal_ctrl_c_pauses_and_a_mistake_is_survived(binary, tmp_path):
    source = "system S { tick 1 us; output n: int; n = prev n + 1 }\n"
    (tmp_path / "s.ib").write_text(source + 'scenario "Endless" { run 100000 h }\n')
    keyboard, terminal = pty.openpty()
    command = [binary, "debug", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=terminal, stdout=subprocess.PIPE, text=True) as session:
        assert session.stdout.readline() and session.stdout.readline()
        ticks = []
        for _ in range(2):
            os.write(keyboard, b"print nothing\ncontinue\n")
            time.sleep(1.5)
            session.send_signal(signal.SIGINT)
            state = json.loads(session.stdout.readline()[1:])
            assert state["reason"] == "interrupted" and state["signals"]["n"] == state["tick"]
            ticks.append(state["tick"])
        os.write(keyboard, b"stop\n")
        assert session.wait(timeout=20) == 3 and 0 < ticks[0] < ticks[1]
    os.close(keyboard)
    os.close(terminal)
