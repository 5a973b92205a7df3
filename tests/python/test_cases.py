"""Every file under tests/cases, and every example. scripts/cases.py describes the format of a case."""

import shutil
import subprocess
from pathlib import Path

import pytest
from cases import commands, problems

ROOT = Path(__file__).resolve().parents[2]
CASES = [case for folder in ["tests", "crates/selftest"] for case in (ROOT / folder).glob("cases/**/*.ib")]
EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir())


@pytest.mark.parametrize("case", sorted(case for case in CASES if "." not in case.stem), ids=lambda case: case.name)
def test_case(binary, case):
    assert problems(binary, case, commands(case)) == []


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_example(document, tmp_path, example):
    shutil.copytree(example, tmp_path, dirs_exist_ok=True)
    if (tmp_path / "build.sh").exists():
        subprocess.run(["sh", tmp_path / "build.sh"], check=True)
    assert document("check")["diagnostics"] == []
    assert document("run")["verdict"] == "passed"
    assert document("fmt", "--check")["changed"] == []


def test_the_harness_notices_each_kind_of_mismatch(binary, tmp_path):
    case = tmp_path / "wrong.ib"
    case.write_text(
        '//$ run\n//= counts.passed 1\n//= verdict not "failed"\n//= no.such not 1\n//= stderr absent text\n'
        'system S { tick 1 s }\nscenario "Fails" { check false }\n'
    )
    assert len(problems(binary, case, commands(case))) == 5
