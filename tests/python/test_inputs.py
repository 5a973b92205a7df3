"""What a run records of its inputs is what it ran on, wherever the project lies."""

import json
import shutil


def test_baselines_that_change_during_the_run_make_it_an_error(document, tmp_path):
    source = 'system S { tick 1 s; part p: Value\n profile sil { p: c(sources = ["a.c"], step = "step") } }\n'
    (tmp_path / "s.ib").write_text(
        f'component Value {{ output y: int = 0 }}\n{source}scenario "S" {{ check p.y == 0 for 1 s }}\n'
    )
    touch = f'fclose(fopen("{tmp_path}/base/other.baseline", "w"));'
    (tmp_path / "a.c").write_text(f"#include <stdio.h>\nint y; void step(void) {{ {touch} }}\n")
    document("run", "--record-baseline", "base")
    run = document("run", "--profile", "sil", "--baseline", "base", "--junit", "out.xml", exit_code=4)
    assert run["counts"]["passed"] == 1
    assert "changed during the run" in run["diagnostics"][0]["message"]
    assert '<testcase name="IB0714"' in (tmp_path / "out.xml").read_text()


def test_c_beside_the_project_goes_by_the_same_names_in_every_checkout(document, c_beside_project, tmp_path):
    shutil.copytree(c_beside_project, tmp_path / "other")
    options = ["--profile", "sil", "--coverage", "code"]
    document("run", "checkout/tests", *options, "--shard", "1/2", "--evidence", "one")
    document("run", tmp_path / "other/tests", *options, "--shard", "2/2", "--evidence", "two")
    document("run", "other/tests", "--request", "one")
    inputs = json.loads((tmp_path / "one/record.json").read_text())["provenance"]["inputs"]
    assert [one["path"] for one in inputs if one["kind"] == "c"] == ["../common/k.h", "../src/gain.c"]
    assert inputs == json.loads((tmp_path / "two/record.json").read_text())["provenance"]["inputs"]
    assert list(document("run", "other/tests", *options)["coverage"]["obligations"]) == ["code-line ../src/gain.c:2"]
