"""A request holds all that bears on a result."""

import hashlib
import json
import os

import pytest

RAMP = """system Ramp { tick 1 s; param slope: real = 1; output y: real; y = prev y + slope }
requirement "LOW" { always(y < 10) }
scenario "Rises" { sweep slope = 1, 2; run 3 s }
"""


@pytest.fixture(autouse=True)
def project(tmp_path):
    (tmp_path / "ramp.ib").write_text(RAMP)


def inputs(pack, kind):
    return [found for found in json.loads((pack / "request.json").read_text())["inputs"] if found["kind"] == kind]


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def test_robustness_is_asked_for_again(document):
    run = document("run", "--robustness", "--evidence", "pack")
    assert run["cases"][1]["requirements"]["LOW"]["robustness"] == 4
    assert document("run", "--request", "pack") == run


def test_shards_must_agree_on_robustness(document, ironbird, tmp_path):
    document("run", "--shard", "1/2", "--evidence", "one", "--robustness")
    document("run", "--shard", "2/2", "--evidence", "two")
    done = ironbird("merge", "one", "two", cwd=tmp_path)
    assert done.returncode == 2 and "robustness" in done.stderr


@pytest.mark.parametrize("option", ["--verifies=LOW", "--mission=M", "--order=class", "--robustness"])
def test_an_option_that_the_request_would_override_is_refused(document, ironbird, tmp_path, option):
    document("run", "--evidence", "pack")
    done = ironbird("run", "--request", "pack", option, cwd=tmp_path)
    assert done.returncode == 2 and "cannot be used with" in done.stderr


def test_baselines_are_among_the_inputs(document, tmp_path):
    document("run", "--record-baseline", "base")
    run = document("run", "--baseline", "base", "--evidence", "pack")
    files = sorted((tmp_path / "base").iterdir())
    listing = "".join(f"{sha256(file.read_bytes())}  {file.name}\n" for file in files)
    assert [found["sha256"] for found in inputs(tmp_path / "pack", "data")] == [sha256(listing.encode())]
    assert document("run", "--request", "pack") == run
    files[0].write_bytes(files[1].read_bytes())
    [error] = document("run", "--request", "pack", exit_code=2)["diagnostics"]
    assert "`*.baseline` has changed" in error["message"]


def test_the_hash_of_a_compiler_is_that_of_its_program(document, tmp_path):
    program = tmp_path / "compile"
    program.write_text('#!/bin/sh\nexec cc "$@"\n')
    program.chmod(0o755)
    environment = os.environ | {"CC": "./compile -DFAST", "IRONBIRD_CACHE": ".cache"}
    document("run", "--profile", "sil", "--evidence", "pack", env=environment)
    [compiler] = inputs(tmp_path / "pack", "compiler")
    assert compiler["sha256"] == sha256(program.read_bytes()) and compiler["path"].endswith(" -DFAST")
    program.write_text('#!/bin/sh\nexec cc -O3 "$@"\n')
    assert document("run", "--request", "pack", exit_code=2, env=environment)["diagnostics"][0]["code"] == "IB0808"
