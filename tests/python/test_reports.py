"""JUnit reports and traces, and what happens when they cannot be written."""

import os
import resource
import signal

import pytest
from junitparser import JUnitXml


def cases(path):
    return [case for suite in JUnitXml.fromfile(str(path)) for case in suite]


def test_junit_reads_back_and_only_passes_look_like_passes(document, every_verdict):
    document("run", "--junit", "reports/junit.xml", exit_code=4)
    path = every_verdict / "reports" / "junit.xml"
    report = JUnitXml.fromfile(str(path))
    assert (report.tests, report.failures, report.errors) == (5, 1, 2)
    assert [(suite.name, suite.tests) for suite in report][:2] == [("Passes", 2), ("Fails", 1)]
    assert ("verifies", "DIV-1") in [(item.name, item.value) for item in next(iter(report)).properties()]
    kinds = [[result.type for result in case.result] for case in cases(path)]
    assert kinds == [[], [], ["failed"], ["inconclusive"], ["error"]]
    assert "share = 25" in cases(path)[2].result[0].text
    assert os.listdir(path.parent) == ["junit.xml"]
    assert path.stat().st_mode == (every_verdict / "divider.ib").stat().st_mode


def test_names_stay_text(ironbird, document, tmp_path):
    name = "=<b>&amp;]]>'\t\x01\x1b[2J\uffff é/.."
    (tmp_path / "odd.ib").write_text(f'system S {{ tick 1 s }}\nscenario "{name}" {{ run 1 s; check false }}\n')
    (case,) = document("run", "--junit", "out.xml", "--trace", "traces", exit_code=1)["cases"]
    assert case["name"] == name
    assert cases(tmp_path / "out.xml")[0].name == "=<b>&amp;]]>'\t\\u{1}\\u{1b}[2J\\u{ffff} é/.."
    assert os.listdir(tmp_path / "traces") == [case["trace"]]
    assert "\x1b" not in ironbird("run", cwd=tmp_path).stdout + ironbird("list", cwd=tmp_path).stdout


def test_each_case_names_its_trace(document, every_verdict):
    run = document("run", "--trace", "out/traces", exit_code=4)
    assert sorted(os.listdir(every_verdict / "out/traces")) == [case["trace"] for case in run["cases"]]


@pytest.mark.parametrize("options", ["--junit folder", "--junit file/out.xml", "--trace file", "--junit locked.xml"])
def test_an_unwritable_report_is_found_before_running(document, every_verdict, options):
    (every_verdict / "folder").mkdir()
    (every_verdict / "file").touch()
    (every_verdict / "locked.xml").touch(0o444)
    run = document("run", "--scenario", "Passes", *options.split(), exit_code=4)
    assert (run["verdict"], run["cases"], run["diagnostics"][0]["code"]) == ("error", [], "IB0511")


def limit_file_size():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


@pytest.mark.parametrize("count", [100, 5000], ids=["at the end", "on the way"])
@pytest.mark.parametrize("option", ["--junit out/junit.xml", "--trace out"])
def test_running_out_of_room_is_an_error_and_keeps_the_old_report(document, tmp_path, count, option):
    source = f'system S {{ tick 1 s }}\nscenario "Fine" {{ repeat {count}; run 1 h; check true }}\n'
    (tmp_path / "many.ib").write_text(source)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/junit.xml").write_text("old")
    run = document("run", *option.split(), exit_code=4, preexec_fn=limit_file_size)
    assert run["verdict"] == "error"
    assert len(run["cases"]) == sum(run["counts"].values()) == count
    assert (tmp_path / "out/junit.xml").read_text() == "old"
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize("target", ["divider.ib", "link.xml", "new.ib", "plant.fmu"])
def test_a_report_never_takes_the_place_of_a_source(document, every_verdict, target):
    source = every_verdict / "divider.ib"
    before = source.read_text()
    (every_verdict / "link.xml").symlink_to(source)
    assert document("run", "--junit", target, exit_code=2)["diagnostics"][0]["code"] == "IB0510"
    assert source.read_text() == before


def test_a_pipe_is_written_to_and_not_replaced(document, every_verdict):
    pipe = every_verdict / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    document("run", "--scenario", "Passes", "--junit", pipe)
    assert JUnitXml.fromstring(os.read(reader, 65536)).tests == 2
    assert pipe.is_fifo()
    os.close(reader)
