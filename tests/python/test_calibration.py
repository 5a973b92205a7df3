"""One A2L file calibrates a model and its C alike. The project is in tests/a2l."""

import shutil
from pathlib import Path

import pytest

# Each with what the model and the C must both show then.
AGREED = {
    "tune cal.Gain = 0.34; set ecu.u = 10": "cal.Gain == 0.3 and ecu.y == 3 and cal.Demand == 3",
    "tune cal.Gain = 99.96": "cal.Gain == 99.9",
    "set ecu.u = 1": "cal.Gain == 2 and cal.Boost.x[2] == 100 and cal.ByRows[1][1] == 4 and cal.Speeds[0] == 0",
    "tune cal.Trim = -1.3": "cal.Trim == -1.25 and ecu.y == -1.25",
    "tune cal.Ratio = 0.1": "cal.Ratio == 0.10000000149011612 and ecu.seen[0] == cal.Ratio",
    "tune cal.Rate = 260": "cal.Rate == 250 and ecu.seen[1] == 250",
    "tune cal.Heat = -4.4": "cal.Heat == -4.5 and ecu.seen[2] == -4.5",
    "tune cal.Heat = 120": "ecu.seen[2] == 120",
    "tune cal.Baud = 200": "cal.Baud == 250 and ecu.seen[3] == 250",
    "tune cal.Mode = Style.Sport": "cal.Chosen == Style.Sport and cal.Mode == cal.Mode.SPORT",
    "tune cal.Delay = 126 ms": "cal.Delay == 130 ms and ecu.seen[4] == 130",
    "tune cal.Enabled = true": "cal.Enabled and ecu.seen[5] == 135",
    "tune cal.Second = 42": "ecu.seen[6] == 142",
    "tune cal.Weights[2] = 7.77": "cal.Weights[0] == 1 and ecu.seen[7] == 7.8",
    "tune cal.Boost = [1, 2, 2.5]; tune cal.Boost.x[1] = 60": "ecu.seen[8] == 62.5",
    "tune cal.ByRows.x[2] = 222": "cal.Speeds[2] == 222 and ecu.seen[9] == 222",
    "tune cal.ByRows[2][0] = 77; tune cal.ByColumns[2][0] = 88": "ecu.seen[10] == 7788",
    "tune cal.`axles[1].limit` = 44.44": "ecu.seen[11] == 44.4",
    "run 1 tick; tune cal.Gain = 5.01; check cal.Gain == 5; set ecu.u = 1": "ecu.y == 5",
    "sweep cal.Gain = 1.01, 2.99; set ecu.u = 1": "ecu.y == 1 or ecu.y == 3",
    "sweep k = 4, 6; tune cal.Gain = k; set ecu.u = 1": "ecu.y == k",
    'sweep "rows.csv"; set ecu.u = 1': "ecu.y == wanted",
    "open cal.Gain in 1..5 = 4; set ecu.u = 1": "ecu.y == 4",
    "run 1 tick; set ecu.u = 1": "ecu.y == 2 and ecu.seen[0] == 1 and ecu.seen[5] == 131",
}

TENTHS = 'LINEAR "%.1" "" COEFFS_LINEAR 0.1 0'
FORM = 'FORM "%.1" "" /begin FORMULA {} /end FORMULA'


@pytest.fixture
def project(document, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "a2l", tmp_path, dirs_exist_ok=True)
    (tmp_path / "rows.csv").write_text("cal.Gain,wanted\n7.04,7\n8.26,8.3\n")

    def project(command, steps, *options, exit_code=0, edit=None):
        if edit:
            file, old, new = edit
            text = (tmp_path / file).read_text()
            assert old in text
            (tmp_path / file).write_text(text.replace(old, new))
        scenarios = [steps] if isinstance(steps, str) else steps
        (tmp_path / "tests.ib").write_text("".join(f'scenario "{n}" {{ {one} }}\n' for n, one in enumerate(scenarios)))
        return document(command, *options, exit_code=exit_code)

    return project


def only_error(document):
    [error] = [diagnostic for diagnostic in document["diagnostics"] if diagnostic["severity"] == "error"]
    return error["code"], error["message"]


def test_model_and_c_agree_and_each_case_starts_afresh(project):
    scenarios = [f"{steps}; run 1 tick; check {condition}" for steps, condition in AGREED.items()]
    assert project("run", scenarios, "--profile", "mil,sil", "--jobs", "1")["counts"]["passed"] == len(AGREED) + 3


def test_requirements_read_a2l_values(project):
    edit = "ecu.ib", "system Car", 'requirement "R" { always(cal.Demand < 2 * cal.Gain) }\nsystem Car'
    done = project(
        "run", "sweep ecu.u = 1, 3; tune cal.Gain = 4; run 1 tick", "--profile", "mil,sil", exit_code=1, edit=edit
    )
    assert [case["verdict"] for case in done["cases"]] == ["passed", "failed"]


@pytest.mark.parametrize(("target", "seen"), [("Weights[2]", 7), ("`axles[1].limit`", 11)])
def test_what_explore_finds_fails_again_in_c(project, document, target, seen):
    project("explore", f"open cal.{target} in 0..9 = 1; run 1 tick; check ecu.seen[{seen}] < 8", exit_code=1)
    counts = document("run", "--profile", "sil", exit_code=1)["counts"]
    assert (counts["passed"], counts["failed"]) == (1, 1)


def test_generated_c_is_calibrated_too(project):
    steps = "run 1 tick; tune cal.Gain = 0.34; set ecu.u = 10; run 1 tick; check ecu.y == 3"
    project("run", steps, "--profile", "mil,sil", edit=("ecu.ib", "profile sil {", "// {"))


def test_c_keeps_its_own_values_and_has_objects_that_the_model_lacks(project):
    steps = "check cal.Gain == 3 and cal.Serial == 7; run 4 ticks; check cal.Steps == 4"
    project("run", steps, "--profile", "sil", edit=("ecu.c", "Gain = 20", "Gain = 30"))
    assert {one["code"] for one in project("run", steps, exit_code=2)["diagnostics"]} >= {"IB1815"}


def test_calibration_changes_no_obligations(project):
    plain, calibrated = (f"set ecu.u = 1; {step}; run 1 tick; check ecu.y > 0" for step in ("", "tune cal.Heat = 3"))
    reports = [project("run", steps.replace("; ;", ";"), "--coverage", "decision") for steps in (plain, calibrated)]
    assert reports[0]["coverage"] == reports[1]["coverage"]


@pytest.mark.parametrize(
    ("steps", "code", "words"),
    [
        ("tune cal.Gain = 100", "IB0215", "0..99.96"),
        ("sweep cal.Gain = 1, -1", "IB0215", "outside"),
        ("tune cal.Trim = 50", "IB0215", "-30..33.75"),
        ("tune cal.Heat = -35", "IB0215", "-30..120"),
        ("tune cal.Mode = Style.Track", "IB0215", "Track"),
        ("tune cal.`axles[0].limit` = 51", "IB0215", "0..50"),
        ("tune cal.Serial = 1", "IB1814", "read-only"),
        ("tune cal.Steps = 1", "IB1814", "measurement"),
        ("tune cal.Gain = 1; tune ecu.gain = 3", "IB1814", "both directly and by calibration"),
        ("tune cal.`axles[0].limit` = 5", "IB1815", "tied to nothing"),
        ("tune cal.Name[0] = 1", "IB1812", "is a text"),
        ("tune cal.ByRows.y[0] = 1", "IB1812", "not in memory"),
    ],
)
def test_refused_steps(project, steps, code, words):
    found, message = only_error(project("check", steps, exit_code=2))
    assert (found, words in message) == (code, True), message


def test_a_value_beyond_its_limits_that_only_the_run_knows_is_an_error(project):
    project("run", "set ecu.u = 60; run 1 tick; tune cal.Gain = ecu.y; check true for 1 tick", exit_code=4)


def test_an_injection_would_not_reach_the_c(project):
    assert only_error(project("check", "inject cal.Gain = 1", "--profile", "sil", exit_code=2))[0] == "IB1814"


@pytest.mark.parametrize(
    ("old", "new", "target", "words"),
    [
        ("const volatile uint16_t Gain", "const uint16_t Gain", "Gain", "const volatile"),
        ("const volatile struct", "static const struct", "Ratio", "const volatile"),
        ("const volatile uint16_t Gain = 20;", "#define Gain 20", "Gain", "cannot bind"),
        ("Gain", "Gain2", "Gain", "undeclared"),
        ("uint16_t Gain", "int16_t Gain", "Gain", "unsigned integer of 16 bits"),
        ("uint16_t Gain", "uint32_t Gain", "Gain", "unsigned integer of 16 bits"),
        ("float ratio", "int32_t ratio", "Ratio", "float of 32 bits"),
        ("Weights[3]", "Weights[4]", "Weights[0]", "3 values"),
        ("Weights[3] = {10, 20, 30}", "*Weights = pair", "Weights[0]", "pointer"),
        ("ByRows[2][3] = {{1, 3, 5}, {2, 4, 6}}", "ByRows[3][2]", "ByRows[0][0]", "first size is 2"),
    ],
)
def test_c_that_differs_from_the_a2l_is_refused(project, old, new, target, words):
    done = project("check", f"tune cal.{target} = 1", "--profile", "sil", exit_code=2, edit=("ecu.c", old, new))
    assert any(words in diagnostic["message"] for diagnostic in done["diagnostics"]), done


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Steps++;", "Boost.values[0] = 9;", "was overwritten"),
        ("uint32_t values", "float values", "differ from the record layout"),
        ("uint32_t values", "int32_t values", "differ from the record layout"),
        ("= {3, {0", "= {2, {0", "has 2 points"),
    ],
)
def test_what_only_running_the_c_shows_is_an_error(project, old, new, words):
    steps = "tune cal.Boost[0] = 5; check true for 1 tick"
    assert words in str(project("run", steps, "--profile", "sil", exit_code=4, edit=("ecu.c", old, new))["cases"])


@pytest.mark.parametrize(("declaration", "exit_code"), [("static uint16_t Rate = 1;", 4), ("extern uint16_t Rate;", 0)])
def test_a_symbol_that_two_sources_know_must_be_one_variable(project, tmp_path, declaration, exit_code):
    (tmp_path / "more.c").write_text(f"#include <stdint.h>\n{declaration}\nint rate(void) {{ return Rate; }}\n")
    steps = "tune cal.Rate = 250; tune cal.Trim = 0; check ecu.seen[1] == 250 for 1 tick"
    project("run", steps, "--profile", "sil", exit_code=exit_code, edit=("ecu.ib", '"ecu.c"', '["more.c", "ecu.c"]'))


def test_a_calibration_outlasts_an_init_that_sets_defaults(project):
    edit = "ecu.c", "ecu_init(void) {}", "ecu_init(void) { Trim = 0; }"
    project("run", "tune cal.Trim = 5; check ecu.y == 5 for 1 tick", "--profile", "sil", edit=edit)


@pytest.mark.parametrize(
    ("file", "old", "new", "code", "words"),
    [
        ("ecu.a2l", "99.96 /end CHARACTERISTIC", "99.96 /end MEASUREMENT", "IB1811", "line 7"),
        ("ecu.a2l", "0 Tenths 0 99.96", "0 Tenth 0 99.96", "IB1811", "`Tenth`, which is not defined"),
        ("ecu.a2l", "0 99.96", "0 99,96", "IB1811", "in place of a number"),
        ("ecu.a2l", "CHARACTERISTIC Trim", "CHARACTERISTIC Gain", "IB1811", "a second time"),
        ("ecu.a2l", "common\\conversions", "ecu", "IB1811", "include each other"),
        ("common/conversions.a2l", TENTHS, FORM.format('"sqrt(X1)"'), "IB1812", "`sqrt(X1)`"),
        ("common/conversions.a2l", TENTHS, FORM.format('"X1 ^ 2"'), "IB1812", "`X1 ^ 2`"),
        ("common/conversions.a2l", TENTHS, FORM.format('"X1 / 10"'), "IB1814", "no single raw one"),
        ("ecu.a2l", "0 99.96", '0 99.96 SYMBOL_LINK "Gain" -2', "IB1812", "before its symbol"),
        ("ecu.a2l", "0 99.96", "0 99.96 ERROR_MASK 0x8000", "IB1812", "ERROR_MASK"),
        ("ecu.ib", "Mode = ecu.style", "Gain = ecu.weights", "IB1813", "3 values"),
        ("ecu.ib", "Mode = ecu.style", "Gain = ecu.y", "IB1813", "only to a parameter"),
        ("ecu.ib", "Mode = ecu.style", "Gain = ecu.style", "IB1813", "no label `Eco`"),
        ("ecu.ib", "  profile", "  output z: real; z = cal.Trim\n  profile", "IB1814", "only scenarios"),
    ],
)
def test_refused_files(project, file, old, new, code, words):
    found, message = only_error(project("check", "tune cal.Gain = 1", exit_code=2, edit=(file, old, new)))
    assert (found, words in message) == (code, True), message


def test_a_formula_reads_and_its_inverse_calibrates(project):
    edit = "common/conversions.a2l", TENTHS, FORM.format('"(X1 - 5) / 10 + 0.5" FORMULA_INV "-(-10 * X1)"')
    steps = "tune cal.Gain = 1.52; set ecu.u = 2; run 1 tick; check cal.Gain == 1.5 and cal.Demand == 3"
    project("run", steps, "--profile", "mil,sil", edit=edit)


def test_a_status_code_is_neither_read_nor_written_as_a_value(project):
    table = '/begin COMPU_VTAB_RANGE Codes "" 2 900 999 "Off" -10 -10 "Open circuit" /end COMPU_VTAB_RANGE'
    edit = "common/conversions.a2l", f"{TENTHS} /end COMPU_METHOD"
    edit += (f"{TENTHS} STATUS_STRING_REF Codes /end COMPU_METHOD {table}",)
    scenarios = [f"set ecu.u = {u}; check cal.Demand == {2 * u} for 1 tick" for u in (-1, -0.5, 1, 45, 50)]
    cases = project("run", scenarios, "--profile", "sil", exit_code=4, edit=edit)["cases"]
    assert [case["verdict"] for case in cases] == ["passed", "error", "passed", "error", "passed"]
    assert "0..89.9" in only_error(project("check", "tune cal.Gain = 90", exit_code=2))[1]


def test_a_flaw_in_one_link_spoils_that_object_alone(project):
    project("run", "check cal.Gain == 2", edit=("ecu.a2l", '"pair" 2', '"pair" -2'))


def test_structures_that_expand_beyond_the_limit(project):
    edit = "ecu.a2l", 'axles "" Axle 0 MATRIX_DIM 2', f'{"a" * 100_000} "" Axle 0 MATRIX_DIM 60000'
    assert "256 MiB" in only_error(project("check", "check true", exit_code=2, edit=edit))[1]


@pytest.mark.parametrize(("encoding", "is_read"), [("cp1252", True), ("utf-8-sig", True), ("utf-8", False)])
def test_units_beyond_ascii(project, tmp_path, encoding, is_read):
    path = tmp_path / "common/conversions.a2l"
    path.write_text(path.read_text().replace('"ms"', '"µs"').replace("LINEAR 10 0", "LINEAR 10000 0"), encoding)
    done = project("check", "tune cal.Delay = 1 ms", exit_code=0 if is_read else 2)
    assert is_read or "save it with a byte order mark" in only_error(done)[1]


def test_the_evidence_names_included_files(project, tmp_path):
    project("run", "check cal.Gain == 2", "--evidence", "pack")
    assert "common/conversions.a2l" in (tmp_path / "pack/record.json").read_text()
