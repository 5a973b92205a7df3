"""Traces of failed cases with foreign code in them, which may be slow or not deterministic."""

import json

import pytest

PLANT = """#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>
double drift;
void start(void) {
  FILE *starts = fopen("%s", "a");
  fputc('.', starts);
  drift = ftell(starts);
  fclose(starts);
}
void step(void) { if (%d) nanosleep(&(struct timespec){0, 2000000}, 0); }
"""
RIG = """component Plant { output drift: real; drift = 0 }
system Rig {
  tick 1 ms
  part plant: Plant()
  profile sil { plant: c(sources = ["plant.c"], init = "start", step = "step") }
}
"""


@pytest.fixture
def run(document, tmp_path):
    """Runs a plant whose output counts its starts. Returns that count, and the record's traces."""

    def run(is_slow, steps):
        (tmp_path / "plant.c").write_text(PLANT % (tmp_path / "starts", is_slow))
        (tmp_path / "rig.ib").write_text(RIG + f'scenario "Drifts" {{ {steps}; check plant.drift == 0 }}\n')
        document("run", "--profile", "sil", "--jobs", 1, "--evidence", "pack", exit_code=1)
        return len((tmp_path / "starts").read_text()), json.loads((tmp_path / "pack/record.json").read_text())["traces"]

    return run


def test_a_slow_case_is_traced_without_running_twice(run, tmp_path):
    starts, traces = run(True, "repeat 3; run 20 ticks")
    assert starts == 3
    for number, trace in enumerate(traces, 1):
        assert (tmp_path / "pack" / trace["file"]).read_text().endswith(f"0.02,{number}.0,20\n")
    assert len(traces) == 3


def test_a_case_that_ends_differently_again_has_no_trace(run):
    starts, traces = run(False, "repeat 20; run 2 ticks")
    omitted = [trace["omitted"] for trace in traces if "omitted" in trace]
    assert starts - 20 == len(omitted) > 0
    assert all("not deterministic" in why for why in omitted)
