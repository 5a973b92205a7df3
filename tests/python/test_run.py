"""`run`: exit codes, selection, the document and what people read."""

import json
import os
import pty
import subprocess

import pytest

SWEEP = """system S { tick 1 ms; input x: int; output y: int; y = prev y + x }
scenario "Sweep" { sweep x = 1..COUNT step 1; repeat 2; run 3 ticks; check y mod 7 != 0 }
"""


def sweep(folder, values):
    (folder / "sweep.ib").write_text(SWEEP.replace("COUNT", str(values)))


def select(*names):
    return [word for name in names for word in ("--scenario", name)]


@pytest.mark.parametrize(
    ("names", "exit_code", "verdict"),
    [
        (["Passes"], 0, "passed"),
        (["Passes", "Judges nothing"], 3, "inconclusive"),
        (["Judges nothing", "Fails"], 1, "failed"),
        (["Fails", "Faults"], 4, "error"),
    ],
)
def test_the_worst_verdict_gives_the_exit_code(document, every_verdict, names, exit_code, verdict):
    assert document("run", *select(*names), exit_code=exit_code)["verdict"] == verdict


def test_the_document_holds_the_evidence(document, every_verdict):
    run = document("run", exit_code=4)
    assert run["counts"] == {"passed": 2, "failed": 1, "inconclusive": 1, "error": 1, "cancelled": 0, "not_run": 0}
    _, passed, failed, _, faulted = run["cases"]
    assert (passed["name"], passed["sweep"], passed["verifies"]) == ("Passes [n = 2]", {"n": 2}, ["DIV-1"])
    assert passed["steps"][1]["note"] == "A remark."
    assert failed["steps"][-1] == {
        **{"action": "check", "status": "failed", "file": "divider.ib", "line": 21, "column": 3},
        **{"source": "check share > 30 or speed > 7", "tick": 3, "time": 0.03, "observed": {"share": 25, "speed": 6}},
    }
    assert [faulted["fault"][key] for key in ("cause", "line", "tick")] == ["arithmetic", 6, 1]


def test_a_failure_shows_its_line_tick_and_values(ironbird, every_verdict):
    text = ironbird("run", cwd=every_verdict).stdout
    for part in ["PASS Passes [n = 1]", "tick 3 (30 ms)", "divider.ib:21:3", "check share > 30 or speed > 7"]:
        assert part in text
    for part in ["share = 25", "speed = 6 [km/h]", "divider.ib:6:11", "2 passed, 1 failed, 1 inconclusive, 1 error"]:
        assert part in text


def test_selections_add_up_in_source_order(document, every_verdict):
    options = ["--scenario", "Judges nothing", "--campaign", "Smoke", "--scenario", "Fails"]
    names = ["Passes [n = 1]", "Passes [n = 2]", "Fails", "Judges nothing"]
    assert [case["name"] for case in document("run", *options, exit_code=1)["cases"]] == names
    assert [case["name"] for case in document("list", *options)["cases"]] == names
    assert document("check", *options)["case_count"] == 4


@pytest.mark.parametrize(
    ("options", "code", "advice"),
    [
        (["--scenario", "Pases"], "IB0505", "did you mean `Passes`?"),
        (["--campaign", "smoke"], "IB0505", "did you mean `Smoke`?"),
        (["--profile", "hil"], "IB0509", "hardware"),
        (["--profile", "mil,HIL"], "IB0509", "hardware"),
        (["--profile", "pil"], "IB0508", "pil"),
        (["--timeout", "soon"], "IB0501", "2 min"),
        (["--jobs", "0"], "IB0501", "--jobs"),
        (["--junt", "a.xml"], "IB0501", "--junit"),
        (["missing"], "IB0502", "missing"),
    ],
)
def test_an_invalid_request_runs_nothing(document, every_verdict, options, code, advice):
    run = document("run", *options, exit_code=2)
    (error,) = run["diagnostics"]
    assert (run["verdict"], run["cases"], error["code"]) == ("invalid", [], code)
    assert advice in error["message"] + error.get("hint", "")


def test_results_depend_on_neither_jobs_nor_back_end(ironbird, tmp_path):
    sweep(tmp_path, 1500)
    results = set()
    for options in (["--jobs", 1], ["--jobs", 2], ["--jobs", 7], ["--interpret"]):
        printed = ironbird("run", "--json", "--junit", "out.xml", *options, cwd=tmp_path).stdout
        results.add((printed, (tmp_path / "out.xml").read_text()))
    ((printed, _),) = results
    assert json.loads(printed)["counts"]["failed"] == 2 * (1500 // 7)


def test_every_case_has_its_own_seed(document, tmp_path):
    sweep(tmp_path, 3)
    assert len({case["seed"] for seed in (1, 2) for case in document("run", "--seed", seed)["cases"]}) == 12


def test_many_failures_make_a_short_report(ironbird, tmp_path):
    sweep(tmp_path, 14_000)
    done = ironbird("run", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert len(done.stdout.splitlines()) < 30
    assert "FAIL Sweep (28000 cases: 24000 passed, 4000 failed)" in done.stdout
    assert "3997 more cases did not pass" in done.stdout


@pytest.mark.parametrize(("command", "exit_code"), [("run", 1), ("list", 0), ("run --json", 4), ("explain", 0)])
def test_a_closed_pipe_is_no_panic(ironbird, tmp_path, command, exit_code):
    sweep(tmp_path, 10)
    reader, writer = os.pipe()
    os.close(reader)
    done = ironbird(*command.split(), cwd=tmp_path, stdout=writer)
    os.close(writer)
    assert done.returncode == exit_code
    assert "panic" not in done.stderr


def test_progress_shows_on_a_terminal(binary, tmp_path):
    (tmp_path / "long.ib").write_text('system S { tick 1 ns }\nscenario "Long" { run 1000 h; check true }\n')
    terminal, device = pty.openpty()
    options = {"cwd": tmp_path, "stdout": device, "stderr": device, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([binary, "run", "--timeout", "20s"], **options) as process:
        os.close(device)
        shown = b""
        while b"0/1" not in shown:
            shown += os.read(terminal, 4096)
        process.terminate()
    os.close(terminal)
    assert b"Running" in shown


def test_a_case_that_takes_too_long_is_an_error(document, tmp_path):
    (tmp_path / "long.ib").write_text(
        'system S { tick 1 ns }\nscenario "Long" { run 1000 h; check true }\nscenario "Short" { check true }\n'
    )
    long, short = document("run", "--timeout", "0.3 s", exit_code=4)["cases"]
    assert (long["fault"]["cause"], short["verdict"]) == ("timeout", "passed")
