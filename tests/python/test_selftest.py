"""`selftest`: every rule has a case, the report names what was tested, and the runner notices what is wrong."""

import hashlib
import json
import os
import platform
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
import rules

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "crates" / "selftest" / "cases"
PASSES = 'system S { tick 1 s }\nscenario "Passes" { check true for 2 s }\n'
ALL_ENGINES = ["interpreter", "jit", "generated_c"]


def test_the_embedded_rules_are_the_manuals():
    assert rules.COPY.read_text() == rules.table(), "run scripts/rules.py"
    ids = [row.split("\t")[0] for row in rules.table().splitlines()]
    assert len(set(ids)) == len(ids)


def test_every_rule_passes_by_a_case_and_the_report_says_on_what(document, ironbird, binary, tmp_path):
    result = document("selftest", "--report", "kept/report.md", "--copy-cases", "copy", timeout=900)
    assert [(rule["id"], rule["verdict"]) for rule in result["rules"] if rule["cases"]] == [
        (row.split("\t")[0], "passed") for row in rules.table().splitlines()
    ]
    assert result["whole"] and result["counts"]["passed"] == len(result["rules"])
    assert {rule["id"]: rule["engines"] for rule in result["rules"]}["L3.6"] == ALL_ENGINES

    report = (tmp_path / "kept" / "report.md").read_text().replace("\\_", "_")
    version, digest = ironbird("--version").stdout.split()[1], hashlib.sha256(binary.read_bytes()).hexdigest()
    for fact in ["Verdict: passed", f"Version: {version}", f"Platform: {platform.machine()}", f"program: {digest}"]:
        assert fact in report
    assert len(re.findall(r"^\| [A-Z]+\d+\.\d+ \| .* \| passed \| ", report, re.MULTILINE)) == len(result["rules"])
    for case in result["cases"]:
        assert (tmp_path / "copy" / case["name"]).read_bytes() == (CASES / case["name"]).read_bytes()


def test_the_cases_that_name_no_rule(document):
    others = [case for case in CASES.rglob("*.ib") if "." not in case.stem and "//# " not in case.read_text()]
    assert document("selftest", *others, timeout=900)["case_counts"]["passed"] == len(others)


def test_without_a_compiler_it_says_so_and_passes_no_rule_about_c(document):
    result = document("selftest", "--rule", "l4.6,L3.6,L5.4", exit_code=3, env=os.environ | {"CC": "/no/such/cc"})
    assert [(rule["verdict"], rule["engines"]) for rule in result["rules"]] == [
        ("passed", ["interpreter", "jit"]),
        ("inconclusive", []),
        ("inconclusive", ["interpreter", "jit"]),
    ]
    assert (result["compiler"], result["whole"], result["diagnostics"][0]["code"]) == (None, False, "IB2103")


def test_a_compiler_that_breaks_a_rule_fails_it(document, tmp_path):
    """With fast maths, it drops the checks for NaN and infinity."""
    wrapper = tmp_path / "cc"
    wrapper.write_text('#!/bin/sh\nexec cc "$@" -O2 -ffast-math\n')
    wrapper.chmod(0o755)
    variables = os.environ | {"CC": str(wrapper), "IRONBIRD_CACHE": str(tmp_path / "cache")}
    result = document("selftest", "--rule", "L3.4", exit_code=1, env=variables)
    problems = [problem for case in result["cases"] for problem in case["problems"]]
    assert problems and all("sil" in problem.split(":")[0] for problem in problems)


@pytest.mark.parametrize(
    "expectation",
    [
        "exit 1",
        "counts.passed 2",
        'verdict not "passed"',
        "no.such not 1",
        "cases.1.ticks 2",
        "cases.0.ticks 2.001",
        "cases.0.ticks true",
        "cases []",
        "stderr absent text",
    ],
)
def test_each_kind_of_mismatch_fails_the_rule_on_each_engine(document, tmp_path, expectation):
    (tmp_path / "wrong.ib").write_text(f"//# L4.1\n//$ run\n//= {expectation}\n{PASSES}")
    (tmp_path / "right.ib").write_text(f"//# L4.1 L4.2\n//$ run\n//= cases.0.ticks 2.0\n{PASSES}")
    result = document("selftest", ".", exit_code=1)
    assert [(rule["id"], rule["verdict"]) for rule in result["rules"]] == [("L4.1", "failed"), ("L4.2", "passed")]
    assert [len(case["problems"]) for case in result["cases"]] == [0, len(ALL_ENGINES)]


def test_the_terminal_shows_each_rule_and_what_went_wrong(ironbird, tmp_path):
    (tmp_path / "wrong.ib").write_text(f"//# L4.1\n//$ run --profile mil\n//= cases.0.ticks 3\n{PASSES}")
    shown = " ".join(ironbird("selftest", "wrong.ib", cwd=tmp_path).stdout.split())
    assert "FAIL L4.1 Ticks count from 1" in shown
    assert "`run --profile mil --interpret`: cases.0.ticks is 2, and should be 3" in shown
    assert shown.endswith("Failed 1 rule: 0 passed, 1 failed; 1 case: 0 passed, 1 failed")
    assert "should be 3" in ironbird("selftest", "wrong.ib", "--json", cwd=tmp_path).stderr


def test_a_rule_without_a_case_is_inconclusive(document, tmp_path):
    (tmp_path / "one.ib").write_text(f"//# L4.1\n//$ check\n{PASSES}")
    assert document("selftest", ".", "--rule", "L4", exit_code=3)["counts"]["inconclusive"] == 5


@pytest.mark.parametrize(
    "comments", ["", "//= exit 1", '//$ run "open', "//$ run\n//= verdict passed", "//$ run\n//= exit", "//# L0.0"]
)
def test_a_faulty_case_is_refused_at_its_line(document, tmp_path, comments):
    (tmp_path / "faulty.ib").write_text(f"{comments}\n{PASSES}")
    (error,) = document("selftest", "faulty.ib", exit_code=2)["diagnostics"]
    assert (error["code"], error["place"]["line"]) == ("IB2101", comments.count("\n") + 1)


@pytest.mark.parametrize(
    ("options", "exit_code", "code"),
    [
        (["--rule", "L33"], 2, "IB2102"),
        (["empty"], 2, "IB2101"),
        (["missing"], 2, "IB0502"),
        (["--report", "a.ib"], 2, "IB0510"),
        (["--copy-cases", "."], 2, "IB0510"),
        (["--rule", "L1.8", "--report", "empty"], 4, "IB0511"),
    ],
)
def test_refusals(document, tmp_path, options, exit_code, code):
    (tmp_path / "empty").mkdir()
    assert document("selftest", *options, exit_code=exit_code)["diagnostics"][0]["code"] == code


def test_a_cancelled_selftest_passes_nothing(binary, tmp_path):
    endless = 'system S { tick 1 ms; output n: int; n = prev n + 1 }\nscenario "A" { check n > 0 for 1000000 h }\n'
    (tmp_path / "endless.ib").write_text(f"//# L4.1\n//$ run\n//= exit 130\n{endless}")
    (scratch := tmp_path / ".scratch").mkdir()
    variables = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([binary, "selftest", tmp_path, "--json"], stdout=subprocess.PIPE, env=variables) as process:
        while process.poll() is None and not list(scratch.rglob("case.out")):
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert json.load(process.stdout)["counts"]["cancelled"] == 1
    assert (process.returncode, list(scratch.iterdir())) == (130, [])
