"""Missions as SCXML, run by Qt's engine; as XML; as stimuli; and drawn."""

import csv
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import xmlschema
from PySide6.QtCore import QCoreApplication
from PySide6.QtScxml import QScxmlStateMachine

ROOT = Path(__file__).resolve().parents[2]
APPLICATION = QCoreApplication.instance() or QCoreApplication([])
INPUTS = ["inflow [l/s]", "wave", "shape", "count", "lamp", "leak", "probe", "echo"]
DRAFT = """mission Idea {
  phase Taxi until "the runway is <reached>"
  phase Roll for "a while"
  phase Stop
  event Reject in Roll
  path "Take-off" nominal { Taxi -> Roll }
  path "Rejected" exception { on Reject -> Stop }
}
"""


@pytest.fixture
def day(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("exchange.ib"), tmp_path))


def tables(folder):
    return [list(csv.DictReader(path.read_text().splitlines())) for path in sorted(folder.glob("*.csv"))]


def started(path):
    machine = QScxmlStateMachine.fromFile(str(path))
    assert [error.toString() for error in machine.parseErrors()] == []
    machine.start()
    APPLICATION.processEvents()
    return machine


def send(machine, *event):
    machine.submitEvent(*event)
    APPLICATION.processEvents()
    return machine.activeStateNames()


def assert_flies_alike(machine, case, trace):
    """The engine gets the system's output from the trace, and has to give the trace's inputs and the case's phases."""
    phases = [p["name"] for p in case["flight"]["phases"] for _ in range(p["first_tick"], p["last_tick"] + 1)]
    for phase, last, row in zip(phases, trace[:-1], trace[1:], strict=True):
        where = (case["name"], row["time [s]"])
        assert send(machine, "tick", {"level": float(last["level"])}) == [phase.replace("Shut down", "phase-4")], where
        signals = machine.dataModel().scxmlProperty("signals")
        expected = {name.split()[0]: float(row[name]) for name in INPUTS}
        assert {name: float(signals[name]) for name in expected} == pytest.approx(expected, abs=1e-12), where
    send(machine, "tick", {"level": float(trace[-1]["level"])})
    assert not machine.isRunning()


@pytest.mark.parametrize("each", [False, True])
def test_another_engine_flies_every_case_alike(document, day, tmp_path, each):
    cases = document("run", "--trace", "traces")["cases"]
    files = document("export", "scxml", *["--each"] * each)["files"]
    assert len(cases) > 20
    assert len(files) == (len(cases) if each else 1)
    for index, (case, trace) in enumerate(zip(cases, tables(tmp_path / "traces"), strict=True)):
        machine = started(tmp_path / files[index * each])
        machine.dataModel().setScxmlProperty("chosen", 0 if each else index, "test")
        assert_flies_alike(machine, case, trace)


def test_a_machine_is_refused_as_scxml(document, day):
    day.write_text(day.read_text().replace("// The probe lags.", "machine Mode { state A }"))
    assert [found["code"] for found in document("export", "scxml", exit_code=2)["diagnostics"]] == ["IB1403"]


def test_a_draft_is_drawn_and_can_be_stepped_through(document, tmp_path):
    (tmp_path / "idea.ib").write_text(DRAFT)
    machine = started(tmp_path / document("export", "scxml")["files"][0])
    events = ["next.Taxi", "next.Roll", "event.Reject.Stop"]
    assert [send(machine, event) for event in events] == [["Taxi"], ["Roll"], ["Stop"]]
    page = (tmp_path / document("export", "chart")["files"][0]).read_text()
    drawing = ElementTree.fromstring(page[page.index("<svg") : page.index("</svg>") + 6])
    assert [text.text for text in drawing.iterfind(".//text[@class='phase']")] == ["Taxi", "Roll", "Stop"]
    assert [arrow.get("class") for arrow in drawing.iter("path")] == ["", "event"]
    assert "is &lt;reached&gt;" in page
    document("export", "stimuli", exit_code=2)


def test_xml_is_valid_and_comes_back_without_loss(document, day, tmp_path):
    [file] = document("export", "xml")["files"]
    xmlschema.validate(tmp_path / file, ROOT / "schemas" / "mission-1.xsd")
    assert document("import", file)["changed"] == []
    exported, ran = (tmp_path / file).read_text(), document("run", "--trace", "before")["cases"]
    rest, mission = day.read_text().split("/// Every")
    day.write_text(rest)
    assert document("import", file)["changed"] == ["Day.ib"]
    words = (tmp_path / "Day.ib").read_text().replace(";", "").split()
    assert sorted(words) == sorted(["///", "Every", *mission.replace(";", "").split()])
    assert [case["name"] for case in document("run", "--trace", "after")["cases"]] == [case["name"] for case in ran]
    assert tables(tmp_path / "before") == tables(tmp_path / "after")
    assert (tmp_path / document("export", "xml")["files"][0]).read_text() == exported


def test_another_mission_is_replaced_only_on_request(document, day, tmp_path):
    file, before = tmp_path / document("export", "xml")["files"][0], day.read_text()
    file.write_text("\ufeff" + file.read_text().replace("ramp(7)", "ramp(8)"), newline="\r\n")
    document("import", file, exit_code=2)
    document("import", file, "--check", exit_code=1)
    assert day.read_text() == before
    document("import", file, "--out", day.name)
    assert (day.read_text().count("ramp(8)"), day.read_text().count("/// Every")) == (1, 1)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("mission:1", "mission:2", "namespace"),
        ('points="2"', 'pionts="2"', "no attribute `pionts`"),
        ("<start ", "<begin ", "cannot hold `begin`"),
        ("ramp(7)", "ramp(7", "never closed"),
        ("TOP = 3", "TOP = 3 }; mission Other {", "more than a mission"),
    ],
)
def test_wrong_xml_is_refused(document, day, tmp_path, right, wrong, message):
    file = tmp_path / document("export", "xml")["files"][0]
    file.write_text(file.read_text().replace(right, wrong))
    [found] = document("import", file, "elsewhere", exit_code=2)["diagnostics"]
    assert (found["code"], message in found["message"]) == ("IB1404", True), found


def test_stimuli_are_the_inputs_of_a_run(document, day, tmp_path):
    document("run", "--trace", "traces")
    document("export", "stimuli")
    for stimuli, trace in zip(tables(tmp_path / "export"), tables(tmp_path / "traces"), strict=True):
        assert stimuli == [{name: row[name] for name in ["time [s]", *INPUTS, "ironbird_v1_tick"]} for row in trace]


def test_stimuli_that_stop_early_are_refused(document, day):
    day.write_text(day.read_text().replace("within 1 min", "within 600 ms"))
    assert document("export", "stimuli", exit_code=2)["diagnostics"][0]["code"] == "IB1403"


def test_an_event_of_a_draft_may_both_stay_and_branch(document, tmp_path):
    (tmp_path / "idea.ib").write_text(DRAFT.replace("  path", '  path "Carried on" exception { on Reject }\n  path', 1))
    machine = started(tmp_path / document("export", "scxml")["files"][0])
    events = ["next.Taxi", "next.Roll", "event.Reject", "event.Reject.Stop"]
    assert [send(machine, event) for event in events] == [["Taxi"], ["Roll"], ["Roll"], ["Stop"]]


def test_a_phase_never_has_the_id_of_the_charts_data(document, tmp_path):
    (tmp_path / "m.ib").write_text(
        "system S { tick 1 s; input u: real }\n"
        'mission M { element E { u }; phase chosen for 1 s { u: set(1) }; path "P" nominal { chosen } }\n'
    )
    [file] = document("export", "scxml")["files"]
    assert (tmp_path / file).read_text().count('id="chosen"') == 1


@pytest.mark.parametrize("kind", ["xml", "scxml"])
def test_an_export_that_was_edited_is_not_replaced(ironbird, tmp_path, kind):
    source = 'system S { tick 1 s; input a: real }\nmission M { phase P for 2 s; path "N" nominal { P } }\n'
    for length in ("2 s", "3 s"):
        (tmp_path / "m.ib").write_text(source.replace("2 s", length))
        assert ironbird("export", kind, cwd=tmp_path).returncode == 0
    file = tmp_path / "export" / f"M.{kind}"
    edited = file.read_text().replace('"M"', '"Mine"')
    file.write_text(edited)
    assert ironbird("export", kind, cwd=tmp_path).returncode == 2
    assert file.read_text() == edited
