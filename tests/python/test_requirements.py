"""Requirements through the command line: reports, shards, foreign parts, and traces judged as recordings."""

import json
import random
import shutil
from xml.etree import ElementTree

import pytest
from fmu_rig import ROOT, SYSTEM, build

CASES = ROOT / "crates/selftest/cases" / "requirements"


@pytest.fixture
def case(tmp_path):
    return lambda name: shutil.copy(CASES / f"{name}.ib", tmp_path)


def test_a_failure_explains_itself(ironbird, case):
    lines = [
        line.strip() for line in ironbird("run", case("verdicts"), "--scenario", "One tick late").stdout.split("\n")
    ]
    assert 'requirement "ACK" failed at tick 4 (40 ms)' in lines
    assert "Every request is acknowledged within 30 ms." in lines
    assert "arose at tick 1 (10 ms): ack = false, req = true" in lines
    assert "broke at tick 4 (40 ms): ack = false, req = true" in lines


def test_what_no_case_showed_is_told_to_people_and_to_ci(ironbird, case, tmp_path):
    done = ironbird("run", case("never-exercised"), "--junit", tmp_path / "junit.xml")
    assert 'requirement "RETRACT" waived, violated at tick 16 (16 s): The gear is held mechanically.' in done.stdout
    assert "never-exercised.ib:18:32: overheated => not stowed" in done.stdout
    report = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (report.get("tests"), report.get("errors")) == ("3", "1")
    [error] = report.iter("error")
    assert error.get("message") == 'requirement "COOLING" passed in no case (2 vacuous)'


@pytest.mark.parametrize(("cooling", "exit_code"), [("overheated", 3), ("jammed", 0)])
def test_the_merge_of_shards_answers_for_every_requirement(ironbird, document, tmp_path, cooling, exit_code):
    source = (CASES / "never-exercised.ib").read_text()
    (tmp_path / "gear.ib").write_text(source.replace("overheated =>", f"{cooling} =>"))
    for shard in "12":
        document("run", "--shard", f"{shard}/2", "--evidence", f"pack{shard}")
    merged = ironbird("merge", "pack1", "pack2", "--json", cwd=tmp_path)
    assert (merged.returncode, json.loads(merged.stdout)) == (exit_code, document("run", exit_code=exit_code))


def test_a_foreign_part_is_judged_and_explained(document, tmp_path, tmp_path_factory):
    shutil.copy(build("probe", 3, tmp_path_factory.getbasetemp()), tmp_path / "plant.fmu")
    (tmp_path / "probe.ib").write_text(
        SYSTEM
        + 'requirement "LOW" { always(plant.u > 0 => always[0 ticks, 3 ticks](plant.x < 5)) }\n'
        + 'scenario "Counts" { run 2 ticks; set plant.u = 10; run 9 ticks }\n'
    )
    found = document("run", exit_code=1)["cases"][0]["requirements"]["LOW"]
    assert (found["arose"], found["tick"], found["values"]) == (4, 7, {"plant.u": 10, "plant.x": 5})


def formula(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "rising(a)", "changed(n)", "prev n < n", "n > 1", "(n != 0 => 6 div n > 2)"])
    low = rng.randrange(4)
    bounds = rng.choice(["", f"[{low} ticks, {low + rng.randrange(5)} ticks]"])
    f, g = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    return rng.choice(
        [f"{name}{bounds}({f})" for name in ["always", "eventually", "historically", "once"]]
        + [f"({f} {name}{bounds} {g})" for name in ["until", "release", "since"]]
        + [f"next({f})", f"previously({f})", f"(not {f})", f"({g} => {f})", f"({f} and {g})", f"({f} or {g})"]
    )


def random_project():
    """Has more atoms than fit a word, and changes them more often than a tick's log holds."""
    rng = random.Random(1)
    lines = ["system S { tick 10 ms; input a: bool = true; input k: int; output b: bool; output n: int = 2"]
    lines += ["b = (prev n + k) mod 3 == 0; n = (prev n * 3 + k + (if a then 1 else 0)) mod 5 }"]
    lines += [f'requirement "R{k}" {{ always({formula(rng, 1 + k % 3)}) }}' for k in range(120)]
    lines += [f'requirement "N{k}" {{ always(n * {k + 1} + k < 240) }}' for k in range(70)]
    for name in range(4):
        steps = [f"set a = {rng.choice(['true', 'false'])}; set k = {rng.randrange(4)}" for _ in range(1 + name**2)]
        lines += [f'scenario "S{name}" {{', *(f"{step}; run {rng.randrange(1, 60)} ticks" for step in steps), "}"]
    return "\n".join(lines)


@pytest.mark.parametrize("source", [random_project(), (CASES / "observer.ib").read_text()], ids=["random", "observer"])
def test_a_trace_gets_the_verdicts_of_its_simulation(ironbird, document, tmp_path, source):
    (tmp_path / "project.ib").write_text(source)
    cases = document("run", "--trace", "traces", exit_code=1)["cases"]
    for case, sampled in zip(cases, document("run", "--robustness", exit_code=1)["cases"], strict=True):
        done = ironbird("monitor", ".", f"traces/{case['trace']}", "--json", cwd=tmp_path)
        [recording] = json.loads(done.stdout)["recordings"]
        for name, simulated in case["requirements"].items():
            assert {k: v for k, v in sampled["requirements"][name].items() if k != "robustness"} == simulated
            for field in ["verdict", "time", "values", "fulfilled"]:
                assert recording["requirements"][name].get(field) == simulated.get(field), (case["name"], name)
