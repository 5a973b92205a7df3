"""Lustre files through `generate`. A property named `ok..` is valid, and one named `cex..` is not."""

import os
from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parent / "lustre").glob("*.lus"))


def node(body, variables="ok: bool"):
    return f"node main(x: int) returns ({variables});\nlet\n{body}\ntel\n"


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.stem)
def test_verdicts_and_their_tests(document, tmp_path, program):
    report = document("generate", program, "--out", tmp_path, "--budget", "60s", exit_code=1)
    assert report["verdict"] == "failed"
    statuses = {name: found["status"] for name, found in report["obligations"].items()}
    assert len(statuses) >= program.read_text().count("--%PROPERTY")
    assert statuses == {name: "covered" if "cex" in name else "unreachable" for name in statuses}
    run = document("run", tmp_path)
    assert run["counts"]["passed"] == len(report["tests"]) > 0


def test_the_report_says_that_numbers_are_ideal(document, tmp_path):
    found = document("generate", PROGRAMS[0].with_name("reals.lus"), "--out", tmp_path, exit_code=1)["obligations"]
    assert "ideal numbers" in found["ok_tenths"]["remark"]
    assert "the solver confirms" in found["cex_third"]["remark"]


@pytest.mark.parametrize(
    ("body", "exit_code", "shown"),
    [
        ("ok = x * 2 <> 7;", 0, "PROVED ok"),
        ("ok = x * 2 <> 8;", 1, "VIOLATED ok"),
        ("ok = x < 20; assert x = (0 -> pre x + 1); assert x < 10;", 3, "UNKNOWN ok"),
    ],
)
def test_the_exit_code_tells_whether_the_properties_hold(ironbird, tmp_path, body, exit_code, shown):
    (tmp_path / "m.lus").write_text(node(body + " --%PROPERTY ok;"))
    done = ironbird("generate", tmp_path / "m.lus")
    assert done.returncode == exit_code and shown in done.stdout


def test_coverage(document, tmp_path):
    program = "node main(a, b: bool; n: int) returns (y: int);\n"
    program += "let y = if a and b then 1 else if n > 5 and n < 3 then 2 else 3; tel"
    (tmp_path / "logic.lus").write_text(program)
    report = document("generate", "logic.lus", "--cover", "decision")
    assert report["counts"] == {"covered": 3, "unreachable": 1, "unknown": 0}
    assert document("run", "generated")["verdict"] == "passed"


@pytest.mark.parametrize(
    ("body", "warned"),
    [
        ("ok = pre x > 0; y = 0;", True),
        ("y = pre x; ok = true -> y > 0;", False),
        ("y = pre x; ok = true -> pre y > 0;", True),
        ("y = 0 -> pre (pre x); ok = y > 0;", True),
        ("y = pre x; ok = x > 0;", False),
    ],
)
def test_an_uninitialised_pre_is_reported_if_it_matters(ironbird, tmp_path, body, warned):
    (tmp_path / "m.lus").write_text(f"node main(x: int) returns (ok: bool); var y: int; let {body} --%PROPERTY ok; tel")
    done = ironbird("generate", tmp_path / "m.lus")
    assert (done.returncode, "IB1116" in done.stderr) == (1, warned)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "IB1112"),
        ("(* never closed", "IB1110"),
        (node("ok = x >;"), "IB1110"),
        (node("ok = true; --%PROPRETY ok;"), "IB1110"),
        (node("ok = z > 0;"), "IB1111"),
        (node("ok = true; ok = false;"), "IB1112"),
        (node(""), "IB1112"),
        (node("ok = x > 0.5;"), "IB1113"),
        (node("ok = [true, false][2];"), "IB1113"),
        (node("ok = main(x);"), "IB1114"),
        ("const A = B; const B = A;" + node("ok = A;"), "IB1114"),
        (node("ok = real(x) > 0.12345678901234567890123;"), "IB1115"),
        ("function f(x: int) returns (y: bool);" + node("ok = f(x);"), "IB1115"),
        ("type big = int[100000][100000];" + node("ok = true;"), "IB1115"),
        pytest.param(node(f"ok = {'(' * 100_000}true;"), "IB1115", id="deep"),
    ],
)
def test_refusals(ironbird, tmp_path, text, code):
    (tmp_path / "m.lus").write_text(text)
    done = ironbird("generate", tmp_path / "m.lus")
    assert done.returncode == 2
    assert code in done.stderr and "m.lus:" in done.stderr


def test_a_file_from_windows_without_z3(ironbird, tmp_path):
    text = "\ufeff-- A counter.\n" + node("ok = (0 -> pre (if x > 0 then 1 else 2)) < 3; --%PROPERTY ok;")
    (tmp_path / "M.LUS").write_bytes(text.replace("\n", "\r\n").encode())
    done = ironbird("generate", tmp_path / "M.LUS", env=os.environ | {"PATH": "", "IRONBIRD_Z3": ""})
    assert done.returncode == 0 and "1 unreachable" in done.stdout
    assert "pip install z3-solver" in done.stderr


def test_depth_is_limited_across_definitions(document, tmp_path):
    constants = "".join(f"const c{n + 1} = {'- ' * 4000}c{n};\n" for n in range(3))
    (tmp_path / "deep.lus").write_text(f"const c0 = 1;\n{constants}" + node("ok = x > c3;"))
    [refusal] = document("generate", "deep.lus", exit_code=2)["diagnostics"]
    assert "more than 10000 operators deep" in refusal["message"]


COUNTER = "node main(up: bool) returns (n: int);\nvar ok: bool;\nlet\n{}\n--%PROPERTY ok;\ntel\n"


def test_the_tests_of_two_files_run_together_and_check_their_property(document, tmp_path):
    for name, limit in [("a", 3), ("b", 5)]:
        body = f"n = (0 -> pre n) + (if up then 1 else 0); ok = n < {limit};"
        (tmp_path / f"{name}.lus").write_text(COUNTER.format(body))
        document("generate", f"{name}.lus", exit_code=1)
    cases = document("run", "generated")["cases"]
    assert [case["name"] for case in cases] == ["Violation of ok", "Violation of ok (2)"]
    assert [[step["tick"] for step in case["steps"] if step["source"] == "check not ok"] for case in cases] == [
        [3],
        [5],
    ]


def test_a_violation_beyond_64_bits_gets_no_test(document, tmp_path):
    (tmp_path / "m.lus").write_text(COUNTER.format(f"n = 0 -> pre n + {10**18}; ok = n div {10**18} < 12;"))
    report = document("generate", "m.lus", exit_code=1)
    assert report["obligations"]["ok"]["status"] == "covered" and report["tests"] == []
