"""Shards, and what `merge` makes of them."""

import json

import openpyxl
import pytest


@pytest.fixture
def shard(ironbird, tmp_path):
    def shard(number, of, *options, name=None):
        name = name or f"shard{number}"
        done = ironbird("run", "--shard", f"{number}/{of}", "--evidence", name, *options, cwd=tmp_path)
        assert (tmp_path / name).exists(), done.stderr
        return name

    return shard


@pytest.fixture
def merge(ironbird, tmp_path):
    def merge(*arguments, exit_code):
        done = ironbird("merge", *arguments, "--json", cwd=tmp_path)
        assert done.returncode == exit_code, done.stderr
        return json.loads(done.stdout)

    return merge


@pytest.mark.parametrize("of", [1, 3, 7])
def test_merged_shards_equal_the_unsharded_run(document, shard, merge, every_verdict, of):
    whole = document("run", "--evidence", "whole", exit_code=4)
    packs = [shard(number, of) for number in range(of, 0, -1)]
    assert merge(*packs, "--evidence", "merged", exit_code=4) == whole
    manifests = [(every_verdict / pack / "manifest.sha256").read_text().splitlines() for pack in ["whole", "merged"]]
    dated = (" record.json", ".html", ".xlsx")
    timeless = [[line for line in lines if not line.endswith(dated)] for lines in manifests]
    assert timeless[0] == timeless[1]
    books = [openpyxl.load_workbook(every_verdict / pack / "traceability.xlsx") for pack in ["whole", "merged"]]
    cells = [[list(sheet.values) for sheet in book] for book in books]
    assert cells[0] == cells[1]


def test_an_empty_shard_is_inconclusive_but_spoils_nothing(document, shard, merge, every_verdict):
    assert document("run", "--scenario", "Passes", "--shard", "3/3", exit_code=3)["cases"] == []
    assert merge(*(shard(n, 3, "--scenario", "Passes") for n in [1, 2, 3]), exit_code=0)["counts"]["passed"] == 2


def test_what_does_not_belong_together_is_refused(shard, merge, every_verdict):
    def refusal(*packs):
        [error] = merge(*packs, exit_code=2)["diagnostics"]
        return f"{error['code']} {error['message']}"

    first, second = shard(1, 2), shard(2, 2)
    assert refusal(shard(2, 4, name="quarter")) == "IB0809 shards 1/4, 3/4, 4/4 are missing"
    assert "both shard 1/2" in refusal(first, second, first)
    assert "is shard 2/4" in refusal(first, "quarter")
    assert "seed: 0 -> 1" in refusal(first, shard(2, 2, "--seed", 1, name="seeded"))
    assert "scenarios" in refusal(first, shard(2, 2, "--scenario", "Fails", name="selected"))
    assert "IB0804" in refusal(first, second, "--evidence", first)
    with open(every_verdict / "divider.ib", "a") as file:
        file.write("// edited\n")
    assert "another project" in refusal(first, shard(2, 2, name="edited"))
    (every_verdict / second / "cases.jsonl").write_text("")
    assert "IB0806" in refusal(first, second)


def test_slurm_that_is_not_installed_is_named(document, every_verdict):
    [error] = document("run", "--slurm", exit_code=2, env={"PATH": str(every_verdict)})["diagnostics"]
    assert error["code"] == "IB0810" and "sbatch" in error["message"]


@pytest.mark.parametrize(("heats", "exit_code"), [("false, true", 0), ("false, false", 3)])
def test_a_requirement_must_be_shown_by_some_shard(document, shard, merge, tmp_path, heats, exit_code):
    (tmp_path / "s.ib").write_text(
        "system S {\n  tick 1 s\n  input hot: bool\n  output fan: bool\n  fan = hot\n}\n"
        'requirement "COOL" { always(hot => fan) }\n'
        f'scenario "Heat" {{ sweep hot = {heats}; run 2 s; check fan == hot }}\n'
    )
    assert merge(shard(1, 2), shard(2, 2), exit_code=exit_code) == document("run", exit_code=exit_code)


def test_jobs_are_looked_for_on_the_cluster_that_took_them(document, every_verdict):
    """Choosing a cluster takes Slurm's database daemon, so scripts stand in for its commands."""
    commands = every_verdict / "commands"
    commands.mkdir()
    for name, line in [("sbatch", "echo '7;north'"), ("squeue", f'echo "$@" > "{commands}/asked"')]:
        (commands / name).write_text(f"#!/bin/sh\n{line}\n")
        (commands / name).chmod(0o755)
    document("run", "--slurm", "--sbatch=--clusters=north,south", exit_code=4, env={"PATH": str(commands)})
    assert "--clusters north " in (commands / "asked").read_text()
