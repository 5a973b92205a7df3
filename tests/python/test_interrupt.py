"""Ctrl-C, which a terminal sends to the whole process group."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from junitparser import JUnitXml

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "fmu"
SCENARIOS = """
scenario "Quick" { run 1 tick; check true }
scenario "Endless" { run 100000 h; check true }
scenario "Later" { repeat REPEATS; run 1 tick; check true }
"""


@pytest.fixture(params=["native", "fmu"])
def start(request, binary, tmp_path):
    """Starts a run, and returns once its endless case is under way."""
    project, temporary = tmp_path / "project", tmp_path / "temporary"
    temporary.mkdir()
    shutil.copytree(EXAMPLE, project)
    subprocess.run(["sh", project / "build.sh"], check=True)
    part = 'part plant: fmu("heater.fmu")' if request.param == "fmu" else ""
    processes = []

    def start(repeats, *options):
        source = f"system S {{\n tick 1 ms\n {part}\n}}" + SCENARIOS.replace("REPEATS", str(repeats))
        (project / "heater.ib").write_text(source.replace("check true", "check false", 1))
        process = subprocess.Popen(
            [binary, "run", project, "--json", "--jobs", "1", *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"TMPDIR": str(temporary)},
            start_new_session=True,
        )
        processes.append(process)
        assert "FAIL Quick" in process.stderr.readline()
        time.sleep(0.3)
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()
    assert os.listdir(temporary) == []


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_the_evidence_lists_what_ran_and_what_did_not(start, tmp_path, sent):
    process = start(2, "--junit", tmp_path / "out.xml")
    (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
    run = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, run["verdict"]) == (130, "cancelled")
    assert [case["verdict"] for case in run["cases"]] == ["failed", "cancelled", "not_run", "not_run"]
    report = JUnitXml.fromfile(str(tmp_path / "out.xml"))
    assert (report.tests, report.failures, report.errors) == (4, 1, 3)


def test_a_second_ctrl_c_gives_up_on_the_evidence(start, tmp_path):
    # Nothing reads the document, so listing the cases that did not run blocks.
    process = start(1_000_000, "--junit", tmp_path / "out.xml")
    for _ in range(100):
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.3)
        if process.poll() is not None:
            break
    assert process.returncode == 130
    assert sorted(os.listdir(tmp_path)) == ["project", "temporary"]
