"""`run --slurm` on the cluster that scripts/slurm.py starts."""

import json
import os
import signal
import subprocess
import time

import pytest


@pytest.fixture(autouse=True)
def private_cluster():
    configuration = os.environ.get("SLURM_CONF")
    assert configuration, "run these tests through scripts/slurm.py"
    with open(configuration) as file:
        assert file.readline() == "ClusterName=ironbird\n", "run these tests through scripts/slurm.py"


def slurm(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


@pytest.fixture
def held(binary, every_verdict):
    """A run of three shards whose jobs wait in the queue, and the id of their array."""
    command = [binary, "run", "--slurm", "--shards", "3", "--sbatch=--hold", "--evidence", "pack", "--json"]
    with subprocess.Popen(command, cwd=every_verdict, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        yield run, next_job(run)
        run.terminate()


def next_job(run):
    line = run.stderr.readline()
    assert "Submitted" in line, line + run.stderr.read()
    return line.split()[-1]


def test_the_result_is_that_of_a_local_run(document, tmp_path, every_verdict):
    odd = tmp_path / "a $b 'c' %j"
    odd.mkdir()
    (every_verdict / "divider.ib").rename(odd / "divider.ib")
    local = document("run", odd, "--evidence", "local", exit_code=4)
    assert document("run", odd, "--slurm", "--evidence", "pack", "--junit", "out.xml", exit_code=4) == local
    assert (tmp_path / "out.xml").read_bytes() == (tmp_path / "local" / "junit.xml").read_bytes()
    assert document("compare", "local", "pack")["same"]
    assert document("compare", "1", "2", "--project", odd)["same"]
    assert not list((odd / ".ironbird" / "slurm").iterdir())


def test_a_lost_shard_runs_again_on_the_snapshot(held, every_verdict):
    run, job = held
    (every_verdict / "divider.ib").write_text("edited meanwhile")
    slurm("scancel", f"{job}_2")
    slurm("scontrol", "release", f"{job}_1,{job}_3")
    again = next_job(run)
    assert slurm("squeue", "-hr", "--format=%i") == [f"{again}_2"]
    slurm("scontrol", "release", again)
    result = json.loads(run.communicate(timeout=60)[0])
    assert [case["verdict"] for case in result["cases"]] == ["passed", "passed", "failed", "inconclusive", "error"]


def test_a_shard_that_stays_lost_is_an_error(held):
    run, job = held
    slurm("scancel", f"{job}_2", f"{job}_3")
    slurm("scontrol", "release", f"{job}_1")
    for _ in range(2):
        slurm("scancel", next_job(run))
    output, errors = run.communicate(timeout=60)
    assert (run.returncode, json.loads(output)["counts"]["not_run"]) == (4, 3)
    assert "IB0810" in errors and "2/3, 3/3" in errors


def test_ctrl_c_cancels_the_jobs(held, document):
    run, _ = held
    time.sleep(0.2)
    run.send_signal(signal.SIGINT)
    result = json.loads(run.communicate(timeout=60)[0])
    assert (run.returncode, result["counts"]["not_run"]) == (130, 5)
    assert slurm("squeue", "-h") == []
    assert document("verify", "pack")["intact"]


def test_what_sbatch_refuses_is_told(document, every_verdict):
    [error] = document("run", "--slurm", "--sbatch=--partition=none", exit_code=2)["diagnostics"]
    assert error["code"] == "IB0810" and "partition" in error["message"]


def test_c_beside_the_project_is_in_the_copy(document, c_beside_project):
    assert document("run", c_beside_project / "tests", "--slurm", "--profile", "sil")["counts"]["passed"] == 2
