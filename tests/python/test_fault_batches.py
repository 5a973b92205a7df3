"""Faults in independent parts are tried in one run. Two that would hide each other there must still be killed."""

import pytest

TWINS = """component Timer {
  input go: bool
  output done: bool
  machine Count {
    state Idle { done = false; when go -> Busy }
    state Busy { done = false; after 50 ms -> Done }
    state Done { done = true }
  }
}
system Twins {
  tick 10 ms
  input go: bool
  part p: Timer
  part q: Timer
  p.go = go
  q.go = go
}
"""
LATE = "`50 ms` is a tick longer"


def statuses(document, folder, tests):
    (folder / "twins.ib").write_text(TWINS + tests)
    faults = document("mutate", "--no-proofs", exit_code=1)["faults"]
    return {fault["part"]: fault["status"] for fault in faults if fault["description"] == LATE}


@pytest.mark.parametrize(
    "tests",
    [
        'scenario "S" { set go = true; check p.done == q.done for 200 ms }',
        'scenario "S" { set go = true; check rising(p.done) == rising(q.done) for 200 ms }',
        'requirement "R" { always(p.done == q.done) }\nscenario "S" { set go = true; run 200 ms }',
        'scenario "S" { set go = true; wait until p.done within 200 ms; check rising(q.done) }',
    ],
    ids=["check", "edges", "requirement", "wait"],
)
def test_twin_faults_do_not_hide_each_other(document, tmp_path, tests):
    assert statuses(document, tmp_path, tests) == {"p": "killed", "q": "killed"}


def test_a_fault_is_not_credited_with_its_neighbours_failure(document, tmp_path):
    tests = 'scenario "S" { set go = true; run 60 ms; check q.done }'
    assert statuses(document, tmp_path, tests) == {"p": "survived", "q": "killed"}


def test_a_violation_is_found_among_faults_that_already_fail_checks(document, tmp_path):
    (tmp_path / "twins.ib").write_text(
        TWINS
        + 'requirement "R" { always(historically[0 ms, 50 ms](go) and time > 1 s => q.done) }\n'
        + "".join(f'scenario "S{n}" {{ set go = true; run 60 ms; check p.done and q.done }}\n' for n in range(3))
        + 'scenario "Last" { run 950 ms; set go = true; run 60 ms; check p.done and q.done }\n'
    )
    unnoticed = document("gaps", "--no-proofs", exit_code=1)["unnoticed"]
    assert [(fault["part"], fault["killed_by"]) for fault in unnoticed if fault["description"] == LATE] == [("p", "S0")]
