"""Kills, full disks and rivals never damage history, or leave a pack that verifies but is incomplete."""

import json
import os
import random
import subprocess
import time
import zipfile

import pytest

CASES = 200
SOURCE = f"""system S {{
  tick 1 ms
  input k: int = 0
  output n: int = 0
  n = prev n + k
}}
scenario "Sweep" {{
  sweep k = 1..{CASES}
  run 10 ticks
  check n != 70
}}
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "s.ib").write_text(SOURCE)
    return tmp_path


@pytest.fixture
def start(binary, project):
    def start():
        command = [binary, "run", "--evidence", "pack"]
        return subprocess.Popen(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    return start


@pytest.fixture
def sound_runs(ironbird):
    """Checks whatever is in a folder, and returns how many runs its history has."""

    def sound_runs(folder):
        archives = list(folder.glob(".ironbird/history/*.zip"))
        for path in archives:
            with zipfile.ZipFile(path) as archive:
                assert archive.testzip() is None
                assert archive.read("cases/000001.jsonl").count(b"\n") == CASES
        listing = json.loads(ironbird("history", folder, "--json").stdout)
        assert (len(listing["runs"]), listing["diagnostics"]) == (len(archives), [])
        for pack in [*folder.glob("pack"), *folder.glob(".ironbird-*/*")]:
            intact = ironbird("verify", pack).returncode == 0
            assert intact or pack.name != "pack"
            if intact:
                assert len(json.loads((pack / "run.json").read_text())["cases"]) == CASES
                assert (pack / "report.html").read_text().endswith("</html>\n")
        return len(archives)

    return sound_runs


def test_kills_at_100_random_moments(ironbird, start, sound_runs, project):
    began = time.monotonic()
    start().communicate()
    length, chance, kills = time.monotonic() - began, random.Random(4), 0
    while kills < 100:
        with start() as run:
            time.sleep(chance.uniform(0, length))
            run.kill()
        kills += run.returncode < 0
        length *= 1.03 if run.returncode < 0 else 0.8
        assert not (project / "pack").exists() or ironbird("verify", project / "pack").returncode == 0
    before = sound_runs(project)
    for draft in project.glob(".ironbird/history/.ironbird-*"):
        os.utime(draft, (0, 0))
    start().communicate()
    assert sound_runs(project) == before + 1
    assert not list(project.glob(".ironbird/history/.ironbird-*"))
    assert (project / "s.ib").read_text() == SOURCE


def test_runs_at_once(start, sound_runs, project):
    runs = [start() for _ in range(8)]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 1)] * 8
    assert sound_runs(project) == 8


@pytest.fixture
def on_own_disk(binary, project):
    """Runs a script in a copy of the project on a small disk, and copies the disk to `after`."""
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode != 0:
        pytest.skip("NOT TESTED: a full or read-only disk takes a mount namespace, which this user cannot have")

    def on_own_disk(script):
        (project / "disk").mkdir()
        steps = f"mount -t tmpfs -o size=2m none disk && cp s.ib disk && cd disk && {{ {script}; cp -r . ../after; }}"
        command = ["unshare", "-rm", "sh", "-c", steps, binary]
        return subprocess.run(command, cwd=project, capture_output=True, text=True, check=True)

    return on_own_disk


def test_a_disk_that_is_full_at_any_point(on_own_disk, sound_runs, project):
    run = '"$0" run --evidence pack >/dev/null; echo $?'
    fill = "cat /dev/zero >filler 2>/dev/null; truncate -s -${room}K filler"
    done = on_own_disk(
        f'{run}; for room in 0 4 8 16 64 128 256 1024; do {fill}; {run}; "$0" verify pack >&2 || exit; done'
    )
    codes = done.stdout.split()
    assert codes[:2] == ["1", "4"] and codes[-1] == "1" and set(codes) == {"1", "4"}
    assert done.stderr.count("IB0511") == codes.count("4")
    assert sound_runs(project / "after") >= codes.count("1")


def test_a_read_only_project_runs_without_history(on_own_disk, ironbird, project):
    done = on_own_disk('mount -o remount,ro,bind . && "$0" run --json --evidence ../pack')
    run = json.loads(done.stdout)
    assert (run["counts"]["failed"], [warning["code"] for warning in run["diagnostics"]]) == (1, ["IB0801"])
    assert ironbird("verify", project / "pack").returncode == 0


def test_an_edit_during_the_run_changes_nothing(binary, project):
    command = [binary, "run", "--json", "--evidence", "pack"]
    (project / "s.ib").write_text(SOURCE.replace(f"..{CASES}", "..2000"))
    # The document outgrows the pipe, so the run waits until it is read.
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0) as run:
        first = run.stdout.read(1)
        (project / "s.ib").write_text("edited")
        assert json.loads(first + run.stdout.read())["counts"]["passed"] == 1999
    assert (project / "pack" / "traces" / "0007-sweep-k-7.csv").read_text().endswith("0.01,7,70,10\n")
