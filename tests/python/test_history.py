"""Past runs: listing, reopening, pruning and comparing them."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

FORMAT_1 = Path(__file__).resolve().parents[1] / "history" / "format-1.zip"
SWEEP = """system S {
  tick 1 ms
  input k: int = 0
  output y: int
  y = 2 * k
}
scenario "Sweep" {
  sweep k = 1..%d
  run 1 tick
  check k mod 1000 != 0 and y < 20000
}
"""


@pytest.fixture
def reopen(ironbird, tmp_path):
    def reopen(run, *options):
        done = ironbird("history", "--run", run, "--json", *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return reopen


def ids(listing):
    return [run["id"] for run in listing["runs"]]


def test_a_run_reopens_without_its_sources(ironbird, document, reopen, every_verdict):
    assert document("history")["runs"] == []
    run = document("run", "--evidence", "first", exit_code=4)
    document("run", "--no-history", exit_code=4)
    (every_verdict / "divider.ib").unlink()
    [entry] = document("history")["runs"]
    assert (entry["id"], entry["profile"], entry["verdict"], entry["counts"]) == (1, "mil", "error", run["counts"])
    assert reopen("last", "--evidence", "again") == run
    assert document("verify", "again") == document("verify", "first")
    assert "check share * n == 100  [n = 2, share = 50]" in ironbird("history", "--run", 1, cwd=every_verdict).stdout


def test_format_1_stays_readable(document, reopen, tmp_path):
    (tmp_path / ".ironbird" / "history").mkdir(parents=True)
    shutil.copy(FORMAT_1, tmp_path / ".ironbird" / "history" / "000007.zip")
    assert [(run["id"], run["verdict"]) for run in document("history")["runs"]] == [(7, "error")]
    [failed] = reopen(7, "--verdict", "failed", "--evidence", "pack")["cases"]
    assert failed["steps"][-1]["observed"] == {"share": 25, "speed": 6}
    assert (tmp_path / "pack" / "traces" / "0003-fails.csv").read_text().count("\n") == 5
    assert document("compare", "7", "pack")["same"]


def test_pages_and_filters_cross_chunks(ironbird, reopen, tmp_path):
    (tmp_path / "s.ib").write_text(SWEEP % 6000)
    assert ironbird("run", cwd=tmp_path).returncode == 1
    with zipfile.ZipFile(tmp_path / ".ironbird" / "history" / "000001.zip") as archive:
        assert len(json.loads(archive.read("chunks.json"))) > 2

    def swept(*options):
        return [case["sweep"]["k"] for case in reopen(1, *options)["cases"]]

    assert swept("--verdict", "failed", "--skip", 1, "--limit", 4) == [2000, 3000, 4000, 5000]
    assert swept("--verdict", "passed", "--skip", 4994, "--limit", 2) == [4999, 5001]
    assert swept("--skip", 5998) == [5999, 6000]
    assert swept("--verdict", "error,not_run") == []


def test_pruning_is_explicit_and_gives_no_number_twice(document, every_verdict):
    for _ in range(3):
        document("run", exit_code=4)
    document("history", "--prune", exit_code=2)
    pruned = document("history", "--prune", "--keep", 1)
    assert (ids(pruned), pruned["pruned"]) == ([3], [2, 1])
    document("history", "--prune", "--keep", 0)
    document("run", exit_code=4)
    assert ids(document("history")) == [4]
    assert document("history", "--run", 3, exit_code=2)["diagnostics"][0]["code"] == "IB0802"


def test_a_damaged_or_later_run_hides_no_other(document, every_verdict):
    document("run", exit_code=4)
    folder = every_verdict / ".ironbird" / "history"
    (folder / "000002.zip").write_bytes((folder / "000001.zip").read_bytes()[:-30])
    with zipfile.ZipFile(folder / "000003.zip", "w") as archive:
        archive.writestr("record.json", '{"format": 2}')
    listing = document("history")
    assert ids(listing) == [1]
    assert [warning["code"] for warning in listing["diagnostics"]] == ["IB0803"] * 2
    assert "format 2" in listing["diagnostics"][0]["message"]


def test_compare_shows_verdicts_values_and_inputs(document, tmp_path):
    source = tmp_path / "s.ib"
    source.write_text((SWEEP % 3).replace("20000", "7"))
    document("run")
    source.write_text("// Every line moves.\n" + source.read_text())
    document("run")
    moved = document("compare", "1", "2")
    assert (moved["counts"]["same"], moved["cases"], moved["inputs"][0]["path"]) == (3, [], "s.ib")
    source.write_text(source.read_text().replace("2 * k", "3 * k").replace("1..3", "4, 3, 2"))
    document("run", "--seed", 5, exit_code=1)
    changed = document("compare", "last~1", "last", "--check", exit_code=1)
    assert changed["counts"] == {"same": 0, "verdict": 1, "values": 1, "added": 1, "removed": 1}
    assert changed["settings"] == [{"path": ["seed"], "before": 0, "after": 5}]
    verdict, values, added, removed = changed["cases"]
    assert (verdict["name"], verdict["before"], verdict["after"]) == ("Sweep [k = 3]", "passed", "failed")
    assert [(value["path"][-1], value["before"], value["after"]) for value in values["values"]] == [("y", 4, 6)]
    assert (added["name"], removed["name"]) == ("Sweep [k = 4]", "Sweep [k = 1]")


@pytest.mark.parametrize("name", ["highest", "line", "seed"])
def test_a_changed_measure_shows_whatever_its_name(document, tmp_path, name):
    for value in (1, 2):
        system = f"system S {{ tick 1 s; output y: int; y = {value} }}"
        scenario = f'scenario "M" {{ measure {name} = peak(y); check time > 0 s for 1 s }}'
        (tmp_path / "s.ib").write_text(f"{system}\n{scenario}\n")
        document("run")
    assert document("compare", "1", "2")["cases"][0]["values"][0]["path"] == ["measures", name]


def test_a_report_from_history_replaces_only_an_earlier_report(ironbird, every_verdict):
    ironbird("run", "--junit", "out.xml", cwd=every_verdict)
    (every_verdict / "vectors.csv").write_text("time,n\n")
    assert ironbird("history", "--run", "last", "--junit", "vectors.csv", cwd=every_verdict).returncode == 2
    assert (every_verdict / "vectors.csv").read_text() == "time,n\n"
    assert ironbird("history", "--run", "last", "--junit", "out.xml", cwd=every_verdict).returncode != 2
