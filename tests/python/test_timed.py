"""Tests from charts, run on a system that follows the example's specification with a seeded fault."""

import json
import re
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "timed-protocol"
CHARTS = ["answered.msc", "ringing.msc", "unanswered.msc"]
PURPOSES = [option for chart in CHARTS for option in ("--purpose", chart)]

# The example's specification, in ticks. An output's window is on one clock; an input has a guard.
Edge = namedtuple("Edge", "source action target resets bounds")
LOCATIONS = ["Idle", "Dialled", "Routing", "Ringing", "Answered", "Talking", "Clearing"]
INPUTS = ["dial", "answer", "hangup"]
OUTPUTS = ["routing", "bell", "speech", "busy_tone", "released"]
NEVER = 10**6
EDGES = [
    Edge("Idle", "dial", "Dialled", "xy", {}),
    Edge("Dialled", "routing", "Routing", "x", {"x": (5, 20)}),
    Edge("Routing", "bell", "Ringing", "x", {"x": (20, 60)}),
    Edge("Ringing", "answer", "Answered", "x", {"x": (50, NEVER), "y": (0, 499)}),
    Edge("Ringing", "hangup", "Clearing", "x", {"y": (0, 499)}),
    Edge("Ringing", "busy_tone", "Idle", "", {"y": (500, 600)}),
    Edge("Answered", "speech", "Talking", "x", {"x": (10, 30)}),
    Edge("Talking", "hangup", "Clearing", "x", {}),
    Edge("Clearing", "released", "Idle", "", {"x": (5, 15)}),
]


def faults(step=1):
    """Each as its kind, the edge's index, and the edge that takes its place."""
    for index, edge in enumerate(EDGES):
        for target in sorted(set(LOCATIONS) - {edge.target}):
            yield "transfer", index, edge._replace(target=target)
        for clock, (low, high) in edge.bounds.items():
            if edge.action in OUTPUTS:
                changes = [("widened", (low - step, high)), ("widened", (low, high + step))]
            else:
                changes = [("narrowed", (low + step, high))] * (low > 0)
                changes += [("narrowed", (low, high - step))] * (high < NEVER)
            for kind, bounds in changes:
                yield kind, index, edge._replace(bounds=edge.bounds | {clock: bounds})
        if edge.action in OUTPUTS:
            for action in sorted(set(OUTPUTS) - {edge.action}):
                yield "output", index, edge._replace(action=action)


def system(seeded):
    """`fault` picks one of `seeded`, from 1. `late` is where in its window an output comes, from 0 to 2."""
    variants = [(f"not ({' or '.join(['false'] + [f'fault == {n}' for n, f in enumerate(seeded, 1) if f[1] == i])})", e)
                for i, e in enumerate(EDGES)]  # fmt: skip
    variants += [(f"fault == {number}", edge) for number, (_, _, edge) in enumerate(seeded, 1)]
    lines = ["tick 10 ms", "param fault: int", "param late: int", "var at: int", "var x: int", "var y: int"]
    lines += [f"input {name}: bool" for name in INPUTS]
    for number, (active, edge) in enumerate(variants):
        if edge.action in INPUTS:
            tests = [edge.action] + [
                f"prev {c} + 1 >= {lo} and prev {c} + 1 <= {hi}" for c, (lo, hi) in edge.bounds.items()
            ]
        else:
            tests = [f"prev {c} + 1 >= {lo} + {hi - lo} * late div 2" for c, (lo, hi) in edge.bounds.items()]
        where = f"prev at == {LOCATIONS.index(edge.source)}"
        lines += [f"var e{number}: bool", f"e{number} = {' and '.join([where, active, *tests])}"]

    def taken(wanted):
        return " or ".join(f"e{number}" for number, (_, edge) in enumerate(variants) if wanted(edge))

    for name in OUTPUTS:
        lines += [f"output {name}: bool", f"{name} = {taken(lambda edge, name=name: edge.action == name)}"]
    for clock in "xy":
        lines += [f"{clock} = if {taken(lambda edge, clock=clock: clock in edge.resets)} then 0 else prev {clock} + 1"]
    moves = (f"if {taken(lambda edge, to=to: edge.target == to)} then {at} else " for at, to in enumerate(LOCATIONS))
    return "\n".join(["system Line {", *lines, f"at = {''.join(moves)}prev at", "}"])


@pytest.fixture
def example(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".ironbird", "generated"))
    return tmp_path


def verdicts(ironbird, project, seeded, *options):
    """How many tests there are, and the verdicts that each fault gets, the correct system being fault 0."""
    (project / "line.ib").write_text(system(seeded))
    done = ironbird("generate", *options, "--json", cwd=project)
    assert done.returncode == 0, done.stderr
    for file in (project / "generated").iterdir():
        sweeps = f"on Line {{ sweep fault = 0..{len(seeded)} step 1; sweep late = 0, 1, 2"
        file.write_text(file.read_text().replace("on Line {", sweeps))
    # JUnit is a hundredth of the JSON's size here.
    ironbird("run", "--junit", "verdicts.xml", "--no-history", cwd=project)
    found = [set() for _ in range(len(seeded) + 1)]
    for fault, rest in re.findall(
        r"<testcase [^>]*?fault = (\d+)[^>]*?(/>|>\s*<\w+)", (project / "verdicts.xml").read_text()
    ):
        found[int(fault)].add("failed" if "failure" in rest else "other" if "error" in rest else "passed")
    shutil.rmtree(project / "generated")
    return len(json.loads(done.stdout)["tests"]), found


def test_a_correct_system_passes_and_every_fault_is_caught(ironbird, example):
    seeded = list(faults())
    assert {kind for kind, _, _ in seeded} == {"output", "transfer", "widened", "narrowed"}
    _, found = verdicts(ironbird, example, seeded, *PURPOSES)
    assert found[0] == {"passed"}
    assert [fault for fault, seen in zip(seeded, found[1:], strict=True) if "failed" not in seen] == []


def test_zones_kill_what_the_grid_kills_with_a_tenth_of_its_tests(ironbird, example):
    seeded = [fault for fault in faults(step=5) if fault[0] != "transfer"]
    chart, grid = ["--purpose", "ringing.msc"], ["--method", "product-first", "--granularity", "50ms"]
    (few, by_zones), (many, on_grid) = (verdicts(ironbird, example, seeded, *chart, *method) for method in ([], grid))
    assert by_zones[0] == on_grid[0] == {"passed"}
    killed = [{index for index, seen in enumerate(found) if "failed" in seen} for found in (by_zones, on_grid)]
    assert killed[0] >= killed[1] and len(killed[1]) > 25
    assert 10 * few <= many


def test_the_example_passes_in_mil_and_sil(document, example):
    generated = document("generate", *PURPOSES, "--draw", "drawings")
    assert generated["counts"] == {"covered": 5, "unreachable": 0, "unknown": 0}
    assert document("run", "--profile", "mil,sil")["counts"]["passed"] == len(generated["tests"]) + 1
    drawings = sorted((example / "drawings").iterdir())
    assert len(drawings) == len(generated["stages"]) == 9
    for drawing in drawings:
        assert "<svg" in subprocess.run(["dot", "-Tsvg", drawing], capture_output=True, text=True, check=True).stdout


def test_sampling_first_takes_a_granularity_for_each_side(document, example):
    options = ["--method", "sampling-first", "--granularity", "50ms,100ms"]
    stages = document("generate", "--purpose", "ringing.msc", *options)["stages"]
    assert [stage.get("granularity") for stage in stages] == [None, None, 0.05, 0.1, 0.1]
    assert document("run")["verdict"] == "passed"


def test_a_legal_detour_is_inconclusive(document, example):
    (example / "quick.msc").write_text(
        "msc Quick; Exchange: label e; in Dial from env; out Proceeding to env; time e [0, 100 ms]; endmsc;"
    )
    document("generate", "--purpose", "quick.msc")
    case = document("run", "--scenario", "Quick: earliest", exit_code=3)["cases"][0]
    assert (case["verdict"], case["steps"][-1]["status"]) == ("inconclusive", "unmet")


def test_an_impossible_purpose_names_its_constraint(document, example):
    (example / "rushed.msc").write_text(
        "msc Rushed; Exchange: label e; in Dial from env; out Proceeding to env; out Ring to env;\n"
        "time e [0, 240 ms]; endmsc;"
    )
    generated = document("generate", "--purpose", "rushed.msc", exit_code=1)
    [blocked] = generated["diagnostics"]
    assert (blocked["code"], blocked["place"]["line"]) == ("IB1307", 2)
    assert "at least 250 ms" in blocked["message"]
    assert not (example / "generated").exists()


def test_an_edited_file_is_never_replaced(document, example):
    document("generate", *PURPOSES)
    document("generate", *PURPOSES)
    file = example / "generated" / "ringing.ib"
    edited = file.read_text() + "// Reviewed.\n"
    file.write_text(edited)
    document("generate", *PURPOSES, exit_code=4)
    assert file.read_text() == edited


def test_titan_accepts_the_ttcn3(ironbird, example):
    assert ironbird("export", "ttcn3", *PURPOSES, "--out", "ttcn", cwd=example).returncode == 0
    modules = sorted((example / "ttcn").iterdir())
    assert len(modules) == 3
    done = subprocess.run(["compiler", "-s", *modules], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert ".ttcn:" not in done.stderr, "a module draws a warning"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "loop <1,90> begin; in Dial from env; out Proceeding to env; out Ring to env; in Hangup from env; "
            "out Release to env; loop end;",
            "too many and too long",
        ),
        ("".join(f"I{n}: instance;" for n in range(100)), "more than 100 instances"),
    ],
    ids=["volume", "instances"],
)
def test_a_chart_beyond_a_limit_is_refused(document, example, body, words):
    (example / "large.msc").write_text(f"msc Large; Exchange: instance; {body} endmsc;")
    [refusal] = document("generate", "--purpose", "large.msc", exit_code=2)["diagnostics"]
    assert refusal["code"] == "IB1308"
    assert words in refusal["message"]


ACKNOWLEDGER = """system Line {
  tick 10 ms
  input req: bool
  output ack: bool
  output err: bool
  machine M {
    ack = false
    state I { when req -> W }
    state W { after 50 ms -> A }
    state A { ack = true; when req -> W; after 10 ms -> I }
  }
  err = false
}
automaton X {
  input Req: pulse req = true
  output Ack: rising(ack)
  output Err: rising(err)
  clock x
  location I { on Req -> W reset x }
  location W { invariant x <= 100 ms; emit Ack when x >= 30 ms -> I }
}
"""


@pytest.fixture
def changed(document, tmp_path):
    """Derives tests for ACKNOWLEDGER, and runs them on an edited copy."""
    (tmp_path / "line.ib").write_text(ACKNOWLEDGER)
    (tmp_path / "p.msc").write_text("msc P; X: instance; in Req from env; out Ack to env; endinstance; endmsc;")
    document("generate", "--purpose", "p.msc")

    def changed(old, new, exit_code):
        (tmp_path / "line.ib").write_text(ACKNOWLEDGER.replace(old, new))
        return document("run", exit_code=exit_code)

    return changed


def test_tests_are_refused_once_their_automaton_changes(changed, document):
    changed("  clock x\n", "  // A remark changes nothing.\n  clock x\n", exit_code=0)
    assert changed("100 ms", "40 ms", exit_code=2)["diagnostics"][0]["code"] == "IB0516"
    document("generate", "--purpose", "p.msc")
    document("run", exit_code=1)


def test_tests_are_refused_once_their_chart_changes(changed, tmp_path):
    chart = (tmp_path / "p.msc").read_text()
    (tmp_path / "p.msc").write_text(chart.replace("; ", ";\r\n"))
    changed("", "", exit_code=0)
    (tmp_path / "p.msc").write_text(chart.replace("out Ack to env; ", ""))
    assert "`p.msc` has changed" in changed("", "", exit_code=2)["diagnostics"][0]["message"]


def test_a_wrong_output_beside_the_last_right_one_fails(changed):
    assert changed("err = false", "err = rising(ack)", exit_code=1)["counts"]["passed"] == 0
