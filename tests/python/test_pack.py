"""The evidence pack, read by programs that we did not write."""

import hashlib
import json
import random
import shutil
import subprocess
from pathlib import Path

import jsonschema
import junitparser
import pytest

ROOT = Path(__file__).resolve().parents[2]
COUNTER = "system S {\n  tick 1 ms\n  input k: int = 0\n  output n: int = 0\n  n = prev n + 1\n}\n"


@pytest.fixture
def pack(document, every_verdict):
    document("run", "--evidence", "pack", "--seed", "7", exit_code=4)
    return every_verdict / "pack"


def load(path):
    return json.loads(path.read_text())


def codes(document):
    return [diagnostic["code"] for diagnostic in document["diagnostics"]]


def test_its_files_are_the_runs_own_reports(document, pack, tmp_path):
    run = document("run", "--junit", "out.xml", "--seed", "7", exit_code=4)
    assert load(pack / "run.json") == run
    assert [json.loads(line) for line in (pack / "cases.jsonl").read_text().splitlines()] == run["cases"]
    assert (pack / "junit.xml").read_bytes() == (tmp_path / "out.xml").read_bytes()
    assert junitparser.JUnitXml.fromfile(str(pack / "junit.xml")).tests == 5
    subprocess.run(["sha256sum", "--check", "--strict", "--quiet", "manifest.sha256"], cwd=pack, check=True)
    for name in ["run", "record", "request"]:
        schema = load(pack / "schemas" / f"{name}.schema.json")
        assert schema == load(ROOT / "schemas" / f"{name}.schema.json")
        jsonschema.validate(load(pack / f"{name}.json"), schema)


def test_it_says_what_ran(pack, tmp_path):
    record = load(pack / "record.json")
    provenance, source = record["provenance"], hashlib.sha256((tmp_path / "divider.ib").read_bytes()).hexdigest()
    assert provenance["inputs"] == [{"kind": "source", "path": "divider.ib", "sha256": source}]
    assert (provenance["time"], provenance["physical_outputs"]) == ("logical", False)
    assert (record["result"]["profile"], record["result"]["seed"]) == ("mil", 7)
    assert record["scenarios"][0]["verifies"] == ["DIV-1"]


def test_it_names_the_git_revision(ironbird, every_verdict):
    def git(*arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
        return subprocess.run(command, cwd=every_verdict, check=True, capture_output=True, text=True).stdout.strip()

    def recorded():
        ironbird("run", "--evidence", "pack", cwd=every_verdict)
        return load(every_verdict / "pack" / "record.json")["provenance"]["git"]

    git("init")
    assert recorded() is None
    git("add", "divider.ib")
    git("commit", "-m", "Start")
    assert recorded() == {"revision": git("rev-parse", "HEAD"), "modified": False}
    assert git("status", "--porcelain") == "?? pack/"
    (every_verdict / "new.ib").write_text('scenario "New" { check true }\n')
    assert recorded()["modified"]


def test_one_changed_byte_of_any_file_fails(ironbird, pack):
    chance = random.Random(1)
    files = [path for path in pack.rglob("*") if path.is_file()]
    assert len(files) >= 12
    for path in files:
        original = path.read_bytes()
        last = len(original) - 1
        places = range(0, 160) if path.name == "manifest.sha256" else [0, chance.randrange(last)]
        for place in [*places, last]:
            changed = bytearray(original)
            changed[place] ^= chance.choice([1, 0x20, 0x80])
            path.write_bytes(changed)
            assert ironbird("verify", pack).returncode == 1, (path.name, place)
        path.write_bytes(original)
    assert ironbird("verify", pack).returncode == 0


def test_no_file_can_go_or_come(document, pack):
    (pack / "manifest.sha256.asc").write_text("a detached signature")
    assert document("verify", "pack")["intact"]
    (pack / "extra.txt").write_text("")
    (pack / "junit.xml").unlink()
    lines = (pack / "manifest.sha256").read_text().splitlines(keepends=True)
    (pack / "manifest.sha256").write_text("".join(line for line in lines if "junit" not in line))
    extra, junit = document("verify", "pack", exit_code=1)["diagnostics"]
    assert "extra.txt" in extra["message"] and "junit.xml" in junit["message"]
    assert codes(document("verify", ".", exit_code=2)) == ["IB0805"]


def test_only_an_earlier_pack_is_replaced(document, pack, tmp_path):
    document("run", "--evidence", "pack", "--scenario", "Passes")
    assert not (pack / "traces").exists()
    (pack / "notes.txt").write_text("mine")
    for place in ["pack", ".", "divider.ib"]:
        assert codes(document("run", "--evidence", place, exit_code=2)) == ["IB0804"]
    assert (pack / "notes.txt").read_text() == "mine"
    assert not list(tmp_path.glob(".ironbird-*"))


def test_the_request_reproduces_the_run_elsewhere(document, every_verdict, tmp_path_factory):
    run = document("run", "--campaign", "Smoke", "--seed", "9", "--evidence", "pack", exit_code=1)
    assert document("run", "--request", "pack", exit_code=1) == run
    copy = tmp_path_factory.mktemp("copy")
    shutil.copy(every_verdict / "divider.ib", copy)
    assert document("run", copy, "--request", "pack/request.json", exit_code=1) == run
    with open(copy / "divider.ib", "a") as file:
        file.write("\n")
    [error] = document("run", copy, "--request", "pack", exit_code=2)["diagnostics"]
    assert error["code"] == "IB0808" and "divider.ib" in error["message"]
    assert codes(document("run", "--request", "pack/record.json", exit_code=2)) == ["IB0807"]


def test_kept_traces_are_those_of_trace(document, pack, tmp_path):
    document("run", "--trace", "all", exit_code=4)
    kept = {path.name: path.read_bytes() for path in (pack / "traces").iterdir()}
    assert sorted(kept) == ["0003-fails.csv", "0005-faults.csv"]
    assert all((tmp_path / "all" / name).read_bytes() == trace for name, trace in kept.items())


def test_traces_stay_within_their_budget(document, tmp_path):
    (tmp_path / "s.ib").write_text(
        COUNTER + 'scenario "Long" { run 1000 s; check n < 0 }\n'
        'scenario "Many" { sweep k = 1..50; run 1 tick; check n < 0 }\n'
    )
    document("run", "--evidence", "pack", exit_code=1)
    long, *many = load(tmp_path / "pack" / "record.json")["traces"]
    assert "budget" in long["omitted"]
    assert [trace["case"] for trace in many if "file" in trace] == list(range(1, 21))


@pytest.mark.parametrize("option", ["--junit", "--trace", "--record-baseline"])
def test_no_other_output_may_lie_in_the_pack(document, every_verdict, option):
    assert codes(document("run", "--evidence", "out", option, "./out/more", exit_code=2)) == ["IB0804"]
    assert not (every_verdict / "out").exists()


def test_an_ignored_input_is_not_of_the_revision(document, every_verdict):
    (every_verdict / ".gitignore").write_text("divider.ib\n")
    for arguments in (["init"], ["add", ".gitignore"], ["commit", "-m", "Start"]):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *arguments]
        subprocess.run(command, cwd=every_verdict, check=True, capture_output=True)
    document("run", "--evidence", "pack", exit_code=4)
    assert load(every_verdict / "pack" / "record.json")["provenance"]["git"]["modified"]
