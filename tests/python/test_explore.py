"""`explore`: what it tries, what it finds, and that `run` shows the same."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BOWL = """system Bowl {
  tick 1 s
  input x: real in 0..1
  input y: real in 0..1
  input z: real in 0..1
  output depth: real
  depth = abs(x - 0.31) + 3 * abs(y - 0.77)
}
requirement "DEPTH" { always(depth > 0.01) }
scenario "Anywhere" { open x; open y; open z; run 1 tick }
"""


@pytest.fixture
def explore(document, tmp_path):
    def explore(source, *options, exit_code):
        (tmp_path / "s.ib").write_text(source)
        return document("explore", *options, exit_code=exit_code)["scenarios"][0]

    return explore


def failures(document, *options, exit_code=1):
    return [case for case in document("run", *options, exit_code=exit_code)["cases"] if case["verdict"] != "passed"]


@pytest.mark.parametrize("project", [".", "s.ib"])
def test_a_finding_is_simplified_saved_once_and_fails_in_a_run(explore, document, tmp_path, project):
    found = explore(BOWL, project, exit_code=1)["finding"]
    assert found["values"] == {"x": "0.31", "y": "0.77", "z": "0.0"}
    assert found["file"] == {".": "s.explored.ib", "s.ib": "s.ib"}[project]
    assert document("explore", project, exit_code=1)["scenarios"][0]["finding"]["scenario"] == found["scenario"]
    assert [case["scenario"] for case in failures(document, project)] == ["Violation of Anywhere"]
    assert document("fmt", "--check")["changed"] == []


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        (["--method=grid"], 1000, 1000),
        (["--method=grid", "--levels=3"], 27, 27),
        (["--method=pairwise", "--levels=4"], 16, 20),
        (["--method=latin-hypercube", "--simulations=50"], 50, 50),
        (["--method=uniform", "--simulations=50"], 50, 50),
    ],
)
def test_samples(explore, options, least, most):
    explored = explore(BOWL, *options, exit_code=0)
    assert least <= explored["simulations"] <= most
    assert explored["margins"]["DEPTH"] > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_latin_hypercube_leaves_out_no_part_of_a_range(explore, seed):
    source = BOWL.replace("depth > 0.01", "z < 0.4 or z > 0.45")
    explore(source, "--method=latin-hypercube", "--simulations=20", f"--seed={seed}", "--no-save", exit_code=1)


def test_a_pairwise_sample_holds_a_pair(explore, tmp_path):
    explore(BOWL.replace("depth > 0.01", "x != 0.25 or z != 1"), "--method=pairwise", "--no-save", exit_code=1)
    assert [path.name for path in tmp_path.glob("*.ib")] == ["s.ib"]


def test_what_was_not_judged_does_not_pass(explore, document, tmp_path):
    assert "budget" in explore(BOWL, "--method=grid", "--levels=3", "--simulations=26", exit_code=3)["reason"]
    assert "inconclusive" in explore(BOWL.replace("depth > 0.01", "x > 2 => y > 2"), exit_code=3)["reason"]
    (tmp_path / "s.ib").write_text('system S { tick 1 s }\nscenario "Closed" { check true }\n')
    assert document("explore", exit_code=3)["scenarios"] == []


@pytest.mark.parametrize("rule", ["assume k < 0.5", 'require k < 0.5, "too large"'])
def test_values_that_the_system_rules_out_are_no_findings(explore, rule):
    source = f"system S {{ tick 1 s; param k: real = 0; {rule} }}\n"
    source += 'scenario "K" { open k in 0..1; check k < 0.5 for 2 s }\n'
    assert explore(source, "--method=grid", "--levels=5", exit_code=0)["rejected"] == 3


def test_a_fault_is_found_among_ints_durations_and_sweeps(explore, document):
    source = """enum Mode { Off, On }
system S { tick 10 ms; input mode: Mode; input n: int; output q: int; q = if mode == Mode.On then 9 div (n - 7) else 0 }
scenario "Q" { sweep mode = Mode.Off, Mode.On; open n in 0..9; open length in 10 ms..1 s
  check q < 10 for length }
"""
    assert explore(source, "--simulations=200", exit_code=4)["finding"]["values"] == {"n": "7", "length": "10 ms"}
    assert [case["verdict"] for case in failures(document, exit_code=4)] == ["error"]


def test_a_mission_s_finding_keeps_its_test_point_and_its_noise(explore, document):
    source = """system S { tick 1 s; input u: real; input broken: bool }
mission M {
  open level: real in 0..10
  phase A for 4 s points 2 { u: set(level) for 1 s, noise(0.1) }
  event Break { broken: set(true) }
  path "Plain" nominal { A }
  path "Broken" exception { on Break }
}
requirement "R" { always(not (M.A and rising(broken) and time > 2 s and abs(u - 6.3) < 0.01)) }
"""
    found = explore(source, "--scenario", "M/Broken", exit_code=1)["finding"]
    assert 'fly "M/Broken [Break in A 2/2]"' in found["text"]
    assert [case["flight"]["failures"][0]["events"] for case in failures(document)] == [["Break"]]


def test_an_fmu_is_searched(explore, document, tmp_path):
    shutil.copytree(
        ROOT / "examples" / "fmu", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.ib", ".*")
    )
    subprocess.run(["sh", tmp_path / "build.sh"], check=True)
    source = """system S { tick 1 s; part plant: fmu("heater.fmu") }
requirement "R" { always(time == 20 s => abs(plant.temperature - 33) > 0.01) }
scenario "Heat" { open plant.capacity in 100..900; set plant.power = 300; run 20 s }
"""
    # 20 + 75 (1 - exp(-80 / capacity)) is 33 at 420.3.
    assert explore(source, exit_code=1)["finding"]["values"] == {"plant.capacity": "420.0"}
    assert len(failures(document)) == 1


def test_each_repeat_is_simulated_and_the_finding_keeps_them(explore, document):
    source = """system S { tick 1 s; input a: real; output y: real; y = a }
requirement "R" { always(y < 1000) }
fault N { sent y: noise(400) }
scenario "Noisy" { open a in 0..1; repeat 200; enable N; run 10 s }
"""
    finding = explore(source, "--simulations", "3", exit_code=1)["finding"]
    assert "repeat 200" in finding["text"]
    assert failures(document, "--scenario", finding["scenario"])


@pytest.mark.parametrize("options", [("--profile", "mil,sil"), ("--coverage", "mcdc")])
def test_what_would_be_ignored_is_refused(document, tmp_path, options):
    (tmp_path / "s.ib").write_text(BOWL)
    assert document("explore", *options, exit_code=2)["diagnostics"][0]["code"] == "IB0501"


def test_a_requirement_that_nothing_triggers_has_no_margin_and_no_pass(explore):
    source = BOWL.replace("depth > 0.01", "z > 2 => depth > 0.01").replace("run 1 tick", "check depth < 9 for 1 tick")
    found = explore(source, "--simulations", "20", exit_code=3)
    assert (found["untested"], found["margins"]) == (["DEPTH"], {})
    explore(source, "--simulations", "20", "--scenario", "Anywhere", exit_code=0)


def test_a_finding_in_sil_says_so(explore):
    assert "--profile sil" in explore(BOWL, "--profile", "sil", exit_code=1)["finding"]["text"]


def test_a_requirement_of_a_system_without_scenarios_is_untested(document, tmp_path):
    other = 'system V { tick 1 s; input g: real }\nrequirement "N" on V { always(g > 8) }\n'
    source = BOWL.replace('" {', '" on Bowl {').replace("0.01", "-1")
    (tmp_path / "s.ib").write_text(source + other)
    assert document("explore", "--simulations", "20", exit_code=3)["untested"] == ["N"]
