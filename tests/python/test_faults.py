"""`mutate`, `reduce`, `gaps` and `study`, and the flight guidance example."""

import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "flight-guidance"

LAMP = """system Lamp {
  tick 10 ms
  input press: bool
  input power: bool
  input level: int in 0..9
  output lit: bool
  output bright: bool
  output was_pressed: bool
  bright = level > 5 and (power or power)
  was_pressed = prev press
  machine Timer {
    state Dark { lit = false; when press and power -> Lit }
    state Lit { lit = true; after 50 ms -> Dark }
  }
}
"""
LIGHTS = """scenario "Lights" {
  set press = true
  set power = true
  run 1 tick
  check lit
}
"""


@pytest.fixture
def lamp(tmp_path):
    (tmp_path / "lamp.ib").write_text(LAMP)
    (tmp_path / "tests.ib").write_text(LIGHTS)
    return tmp_path


def described(faults, status):
    return {fault["description"] for fault in faults if fault["status"] == status}


def test_every_kind_is_seeded_and_survivors_are_told_from_equivalents(document, lamp):
    report = document("mutate", exit_code=1)
    faults = report["faults"]
    assert len({fault["kind"] for fault in faults}) == 9
    assert sum(report["counts"].values()) == len(faults) == report["possible"]
    assert "the transition from `Dark` to `Lit` is missing" in described(faults, "killed")
    assert {"`50 ms` is a tick longer", "`prev press` loses its delay"} <= described(faults, "survived")
    equivalent = [fault for fault in faults if fault["status"] == "equivalent"]
    assert {fault["line"] for fault in equivalent} == {9}
    assert len(equivalent) == 3, "either `power` dropped, or `or` for `and`"
    assert not (lamp / "generated").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "description"),
    [
        ("level > 5", "level >= 5", "`level > 5` uses `>=`"),
        ("level > 5", "level > 6", "`5` becomes `6`"),
        ("after 50 ms", "after 40 ms", "`50 ms` is a tick shorter"),
        ("after 50 ms", "after 60 ms", "`50 ms` is a tick longer"),
        ("= prev press", "= press", "`prev press` loses its delay"),
        ("power -> Lit", "power -> Dark", "the transition from `Dark` to `Lit` leads to `Dark`"),
        ("; after 50 ms -> Dark", "", "the transition from `Lit` to `Dark` is missing"),
    ],
)
def test_a_kill_is_a_failure_of_the_edited_source(document, ironbird, lamp, right, wrong, description):
    (lamp / "more.ib").write_text(
        'scenario "More" { set press = true; set power = true; set level = 5; run 1 tick\n'
        "check not bright; set press = false; check lit for 40 ms }"
    )
    [fault] = [
        one for one in document("mutate", "--no-proofs", exit_code=1)["faults"] if one["description"] == description
    ]
    (lamp / "lamp.ib").write_text(LAMP.replace(right, wrong))
    assert ironbird("run", lamp, "--no-history").returncode == {"killed": 1, "survived": 0}[fault["status"]]


def test_added_tests_pass_and_leave_no_survivor(document, lamp):
    added = document("mutate", "--generate")
    assert added["counts"]["survived"] == 0
    assert document("run")["counts"]["passed"] == 1 + len(added["tests"]) > 1
    assert document("mutate")["counts"] == added["counts"]


def test_a_failing_suite_is_refused(document, lamp):
    (lamp / "tests.ib").write_text(LIGHTS.replace("check lit", "check not lit"))
    for command in ["mutate", "reduce", "gaps"]:
        assert [found["code"] for found in document(command, exit_code=2)["diagnostics"]] == ["IB1601"]


def test_a_sample_depends_on_its_seed(document, lamp):
    def sample(seed):
        return document("mutate", "--no-proofs", "--sample", 9, "--seed", seed, exit_code=1)["faults"]

    assert len(sample(1)) == 9
    assert sample(1) == sample(1) != sample(2)


def test_a_trap_kills_and_is_never_equivalent(document, tmp_path):
    system = (
        "system S { tick 1 s; input n: int in 0..9; output y: int; var hidden: int\n"
        "hidden = 12 div (n - 11 + 1)\ny = n }\n"
    )

    def fault(value):
        (tmp_path / "s.ib").write_text(f'{system}scenario "A" {{ set n = {value}; run 1 s; check y == n }}')
        faults = document("mutate", exit_code=0 if value == 9 else 1)["faults"]
        return {one["description"]: one["status"] for one in faults}

    assert fault(9)["`1` becomes `2`"] == "killed"
    elsewhere = fault(3)
    assert (elsewhere["`1` becomes `2`"], elsewhere["`12` becomes `13`"]) == ("survived", "equivalent")


def test_parameters_get_faults_and_library_blocks_do_not(document, tmp_path):
    (tmp_path / "s.ib").write_text(
        "system S { tick 1 s; part gain: Gain(k = 2) }\n"
        'scenario "A" { sweep gain.u = 0, 3; run 1 s; check gain.y == 2 * gain.u }'
    )
    assert described(document("mutate")["faults"], "killed") == {"`2` is 10% larger"}


def test_wires_to_a_c_part_are_scored(document, tmp_path):
    (tmp_path / "twice.c").write_text("int u, y; void step(void) { y = 2 * u; }")
    (tmp_path / "s.ib").write_text(
        "component Twice { input u: int; output y: int }\n"
        'system S { tick 1 s; input n: int; part t: Twice from c(sources = "twice.c", step = "step"); t.u = n + 1 }\n'
        'scenario "A" { set n = 2; run 1 s; check t.y == 6 }'
    )
    assert document("mutate")["counts"] == {"killed": 2, "survived": 0, "equivalent": 0}


def test_reduction_keeps_the_kills_that_coverage_would_lose(document, lamp):
    timed = LIGHTS.replace('"Lights"', '"Timed"').replace("check lit", "check lit for 40 ms")
    written = LIGHTS + LIGHTS.replace("Lights", "Again") + timed
    (lamp / "tests.ib").write_text(written)
    report = document("reduce", "--cover", "state")
    assert report["reduced"]["killed"] == report["full"]["killed"] > report["coverage_alone"]["killed"]
    assert report["reduced"]["covered"] == report["full"]["covered"] == report["coverage_alone"]["covered"]
    assert "`50 ms` is a tick shorter" in described(report["lost_by_coverage_alone"], "killed")
    assert [case["name"] for case in document("run", "--campaign", "Reduced")["cases"]] == report["kept"] == ["Timed"]
    again = document("reduce", "--cover", "state", "--coverage-only")
    assert (again["kept"], again["campaign"]) == (["Lights"], report["campaign"])
    assert (lamp / "tests.ib").read_text() == written


def test_gaps_lie_where_no_requirement_speaks(document, lamp):
    (lamp / "wanted.ib").write_text('requirement "R" { always(was_pressed == prev press) }')
    report = document("gaps", exit_code=1)
    assert 13 in {one["line"] for one in report["unreached"]}
    unnoticed = {one["description"] for one in report["unnoticed"]}
    assert {"`50 ms` is a tick longer", "`5` becomes `6`"} <= unnoticed
    assert not {"`prev press` is negated", "`power or power` uses `and`"} & unnoticed


def test_study_sets_random_suites_of_equal_size_beside_generated_ones(document, lamp):
    report = document("study", "--cover", "state", "--cover", "mcdc", "--seeds", 2, "--plot", "plot.svg")
    trials = report["trials"]
    assert [one["criteria"] for one in trials[::2]] == ["state", "mcdc per equation", "mcdc"]
    for trial in trials:
        assert trial["generated"]["full"]["ticks"] == trial["random"]["full"]["ticks"]
        for suite in [trial["generated"], trial["random"]]:
            assert suite["curve"][-1] == [suite["full"]["ticks"], suite["full"]["killed"]]
            assert suite["reduced"]["covered"] == suite["full"]["covered"]
    assert trials[-1]["generated"]["full"]["killed"] > trials[0]["generated"]["full"]["killed"]
    assert len(ElementTree.parse(lamp / "plot.svg").findall(".//{*}polyline")) == 2 * len(trials)
    document("study", "--plot", "lamp.ib", exit_code=2)


def test_the_report_says_which_objectives_have_evidence(document, lamp):
    (lamp / "wanted.ib").write_text('requirement "R" { always(was_pressed == prev press) }')

    def lacking(*options):
        document("run", "--evidence", "pack", *options)
        section = (lamp / "pack" / "report.html").read_text().split("<h2>Test objectives")[1].split("</section>")[0]
        assert "no claim of certification" in section
        return ["No evidence" in row for row in re.findall("<tr><td.*?</tr>", section)]

    assert lacking("--coverage", "ufc") == [True, True, False, True, True]
    assert lacking("--profile", "sil") == [False, True, True, True, True]
    assert lacking("--profile", "mil,sil") == [True, False, True, True, True]


def test_flight_guidance_tests_find_faults_in_the_model_and_in_its_c(document, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("generated", "scen*", ".*"))
    generated = document("generate", "--cover", "observable-mcdc,ufc", "--budget", "100s")
    assert len(generated["requirements"]) >= 25
    counts = document("mutate", "--no-proofs", exit_code=1)["counts"]
    assert counts["killed"] >= max(100, 0.95 * sum(counts.values()))
    shutil.copy(EXAMPLE / "scenarios.ib", tmp_path)
    document("run", "--profile", "mil,sil")
    (tmp_path / "scenarios.ib").unlink()
    code = tmp_path / "mode_logic.c"
    code.write_text(code.read_text().replace("(selected && !fgs_out.left_flying)", "selected"))
    assert document("run", "--profile", "sil", exit_code=1)["counts"]["failed"] > 0


def test_code_coverage_adds_up_over_cases_and_workers(document, tmp_path):
    (tmp_path / "sign.c").write_text(
        "int u, y;\nvoid step(void) {\n  if (u > 0)\n    y = 1;\n  else if (u < 0)\n    y = -1;\n  else y = 0;\n}\n"
    )
    (tmp_path / "s.ib").write_text(
        "component Sign { input u: int; output y: int; y = if u > 0 then 1 else if u < 0 then -1 else 0 }\n"
        'system S { tick 1 s; part s: Sign; profile sil { s: c(sources = "sign.c", step = "step") } }\n'
        'scenario "A" { sweep s.u = 1, 0, 0, 0; run 1 s; check s.y == s.u }'
    )
    for options in [("sil", "--jobs", 1), ("mil,sil", "--jobs", 2)]:
        coverage = document("run", "--coverage", "code", "--profile", *options)["coverage"]
        missed = {name for name, item in coverage["obligations"].items() if item["status"] == "uncovered"}
        assert missed == {"code-line sign.c:6", "code-branch sign.c:5 #1"}
        assert coverage["criteria"]["code-branch"] == {"total": 4, "covered": 3, "justified": 0}
    assert document("run", "--coverage", "code", exit_code=2)["diagnostics"][0]["code"] == "IB1605"
    [trial] = document("study", "--cover", "decision", "--seeds", 1, "--code")["trials"]
    assert trial["code_branches"] == 1


def test_a_fault_that_only_a_requirement_sees_is_not_equivalent(document, tmp_path):
    (tmp_path / "d.ib").write_text("""
system D { tick 10 ms; input x: int in 0..10; output y: int; var w: int; w = min(x, 7); y = x }
requirement "R" { always(w <= 7) }
scenario "s" { set x = 1; run 1 tick; check y == 1 }
""")
    assert document("mutate", exit_code=1)["counts"]["equivalent"] == 0


@pytest.mark.parametrize(("assumption", "proves"), [("not q", True), ("r > 3 and r < 2", False)])
def test_equivalence_holds_under_assumptions_that_can_be_met(document, tmp_path, assumption, proves):
    (tmp_path / "b.ib").write_text(f"""system B {{
  tick 10 ms; input r: int in 0..9; var v: int; output q: bool; q = r > 5; assume {assumption}
  v = r + 1
}}
scenario "s" {{ run 1 tick; check time > 0 s }}
""")
    unread = [fault for fault in document("mutate", "--budget", "5s", exit_code=1)["faults"] if fault["line"] == 3]
    assert {fault["status"] for fault in unread} == {"equivalent" if proves else "survived"}


def test_reducing_keeps_a_test_of_each_informal_requirement(document, lamp):
    longer = LIGHTS.replace('"Lights" {', '"Again" {\n  verifies "LOOKS"').replace("1 tick", "1 tick; check lit")
    (lamp / "tests.ib").write_text(f'requirement "LOOKS"\n{LIGHTS}{longer}')
    assert document("reduce")["kept"] == ["Again"]
