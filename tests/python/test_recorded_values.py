"""Samples and units that must not let a recording pass unearned."""

import pytest

SYSTEM = "system Rig { tick 1 s; input req: bool; input ack: bool; input p: real [bar]; input q: real }\n"
OBSERVER = """machine Watch {
  state Idle { when rising(req) -> Waiting }
  state Waiting { when ack -> Answered; after 3 s -> Late }
  state Answered { when rising(req) -> Waiting }
  state Late
}
violated when Watch.Late
fulfilled when rising(Watch.Answered)"""


@pytest.fixture
def monitor(document, tmp_path):
    def monitor(body, table, *options, exit_code):
        (tmp_path / "rig.ib").write_text(SYSTEM + f'requirement "R" {{\n{body}\n}}\n')
        (tmp_path / "r.csv").write_text(table)
        return document("monitor", "rig.ib", "r.csv", *options, exit_code=exit_code)

    return monitor


@pytest.mark.parametrize("cell", ["inf", "Infinity", "1e999"])
def test_an_infinite_sample_is_a_value(monitor, cell):
    table = f"time,p,q\n0,1,1\n1,{cell},{cell}\n2,1,1\n"
    assert monitor("always(p < 5)", table, exit_code=1)["requirements"]["R"]["time"] == 1
    assert monitor("always(p > 0)", table, exit_code=0)["diagnostics"] == []
    assert monitor("always(2 * p < 5)", table, exit_code=4)["diagnostics"][0]["code"] == "IB0913"
    done = monitor("always(p <= q)", table, "--robustness", exit_code=0)
    assert done["recordings"][0]["requirements"]["R"]["robustness"] == 0


def test_an_observer_that_lost_its_state_does_not_pass(monitor):
    table = "time,req,ack\n0,0,0\n1,1,0\n2,0,1\n3,0,\n4,0,0\n5,1,0\n90,1,0\n"
    assert monitor(OBSERVER, table, exit_code=3)["requirements"]["R"]["verdict"] == "inconclusive"
    assert monitor(OBSERVER, table, "--max-age", "1h", exit_code=1)["requirements"]["R"]["time"] == 8


def test_missing_samples_draw_a_warning(monitor):
    table = "time,req,p\n0,0,9\n1,1,\n2,1,1\n"
    [warning] = monitor("always(req => p < 5)", table, exit_code=0)["diagnostics"]
    assert warning["message"] == "`r.csv`: of 3 samples, these have no value: 1 of `p`"
    assert monitor("always(req => p < 5)", table, "--max-age", "1s", exit_code=1)["diagnostics"] == []


@pytest.mark.parametrize("header", ["ms,MPa\ntime,p", "Run 14\n[ms],[MPa]\ntime,p", "time in ms,p in MPa"])
def test_a_unit_is_converted_wherever_it_stands(monitor, header):
    assert monitor("always(p < 5)", header + "\n0,0.1\n1000,1\n", exit_code=1)["requirements"]["R"]["time"] == 1


def test_a_title_is_no_row_of_units(monitor):
    assert monitor("always(p < 5)", "Bench,A\ntime,p\n0,1\n", exit_code=0)["verdict"] == "passed"


def test_an_ambiguous_number_names_the_option_that_settles_it(monitor):
    table = "time;p\n0;1,500\n"
    assert "--decimal comma" in monitor("always(p < 5)", table, exit_code=2)["diagnostics"][0]["hint"]
    assert monitor("always(p < 5)", table, "--decimal", "comma", exit_code=0)["verdict"] == "passed"
