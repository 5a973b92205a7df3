"""Generated tests as files, and coverage across threads and shards."""

import itertools
import json
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

DOOR = """system Door {
  tick 10 ms
  input button: bool
  input speed: real [m/s] in 0..50
  output open: bool
  machine Leaf {
    state Shut { open = false; when button and speed < 1 -> Wide }
    state Wide { open = true; when speed > 20 -> Torn; after 5 s -> Shut }
    state Torn
  }
}
"""


@pytest.fixture
def door(tmp_path):
    (tmp_path / "door.ib").write_text(DOOR)
    return tmp_path


def milliseconds(text):
    number, unit = text.split()
    return int(number) * {"ms": 1, "s": 1000, "min": 60_000}[unit]


def test_the_turn_indicators_procedure_shows_locking_alarm_and_unlocking(document, tmp_path):
    shutil.copytree(ROOT / "examples" / "turn-indicator", tmp_path, dirs_exist_ok=True)
    name = "Procedure Open/close and theft flashing"
    assert [test["name"] for test in document("generate", "--budget", "20s")["tests"]] == [name]
    text = (tmp_path / "generated" / "goals.ib").read_text()
    assert re.findall(r"set (.*)", text) == ["remote = Remote.Lock", "intrusion = true", "remote = Remote.Unlock"]
    phases = [
        ("not left" not in lamps, milliseconds(length)) for lamps, length in re.findall(r"check (.*) for (.*)", text)
    ]
    lengths = [sum(length for _, length in same) for _, same in itertools.groupby(phases, key=lambda phase: phase[0])]
    # Locking at 1 ms, the alarm from 2 s, and unlocking at 4 s, which joins the alarm's fourth flash.
    assert phases[0][0]
    assert lengths[:-1] == [340, 320, 340, 320, 340, 320 + 19, 230, 430, 230, 430, 230, 430, 20 + 340]
    assert lengths[-1] > 320
    assert document("run", "--scenario", name, "--profile", "mil,sil")["verdict"] == "passed"
    assert document("fmt", "--check")["changed"] == []


def test_a_seed_gives_the_same_file_and_run_agrees_with_it(document, door):
    criteria, texts = "transition,mcdc,observable-mcdc,def-use", []
    for _ in range(2):
        counts = document("generate", "--cover", criteria, "--seed", 5, "--fresh")["counts"]
        texts.append({path.name: path.read_text() for path in (door / "generated").iterdir()})
    assert texts[0] == texts[1] and list(texts[0]) == ["coverage.ib"]
    scores = document("run", "--coverage", criteria)["coverage"]["criteria"].values()
    assert sum(score["covered"] for score in scores) == counts["covered"] > 10


LOCK = """system Vault {
  tick 10 ms
  input armed: bool
  input code: int in 0..99999
  input dial: int in 0..99999
  output open: bool
  machine Lock {
    open = false
    state Idle { when armed -> Waiting }
    state Waiting { when not armed -> Idle; after 20 s -> First }
    state First { when 3 * code + dial == 123457 -> Second; after 50 ms -> Idle }
    state Second { when code - 2 * dial == 777 and code > 4000 -> Open; when code < 0 -> Idle }
    state Open { open = true }
  }
}
"""


def test_a_seed_gives_the_same_file_where_only_a_solver_gets_through(document, tmp_path):
    (tmp_path / "vault.ib").write_text(LOCK)
    texts = set()
    for budget in ("100s", "200s", "300s"):
        assert (
            document("generate", "--cover", "transition,mcdc", "--budget", budget, "--fresh")["counts"]["covered"] > 10
        )
        texts.add((tmp_path / "generated" / "transition-mcdc.ib").read_text())
    assert len(texts) == 1 and "check open" in texts.pop()


@pytest.mark.parametrize("seed", range(4))
def test_a_timer_starts_in_a_narrow_window_for_any_seed(document, tmp_path, seed):
    (tmp_path / "fuse.ib").write_text(
        "system Fuse { tick 1 ms; input load: real in 0..40; input test: bool; output blown: bool\n"
        "  part hot: OnDelay(delay = 3 s); hot.u = load > 16; blown = prev blown or hot.y }\n"
        'goal "SLOW" { rising(test) and always[0 s, 20 s](not blown) and eventually[25 s, 26 s](rising(blown)) }\n'
    )
    assert document("generate", "--seed", seed, "--budget", "200s")["counts"]["covered"] == 1


def two_stores(assumption):
    """Two parts that share a constant and no signal, each large enough to be searched by itself."""
    bays = range(12)
    lines = [f"input fill{bay}: bool; input level{bay}: int in 0..9" for bay in bays]
    lines += [
        f"machine Bay{bay} {{ state Shut {{ when fill{bay} and level{bay} < limits[{bay % 2}] -> Open }}\n"
        f"state Open {{ when level{bay} > 9 -> Shut; after 1 s when not fill{bay} -> Shut }} }}"
        for bay in bays
    ]
    lines += ["param limits: [int; 2] = [3, 5]", "output busy: bool", f"assume {assumption}"]
    lines += ["busy = " + " or ".join(f"Bay{bay}.Open" for bay in bays)]
    return "component Store {\n" + "\n".join(lines) + "\n}\nsystem Yard { tick 10 ms; part a: Store; part b: Store }\n"


@pytest.mark.parametrize(("assumption", "apart"), [("level0 != 7", True), ("level0 > 0", False)])
def test_independent_parts_are_searched_apart_unless_one_needs_inputs(document, tmp_path, assumption, apart):
    (tmp_path / "yard.ib").write_text(two_stores(assumption))
    done = document("generate", "--cover", "transition,mcdc", "--budget", "200s")
    assert done["counts"] == {"covered": 2 * (12 * 7), "unreachable": 2 * (12 * 2), "unknown": 0}
    scores = document("run", "--coverage", "transition,mcdc")["coverage"]["criteria"].values()
    assert sum(score["covered"] for score in scores) == done["counts"]["covered"]
    tests = (tmp_path / "generated" / "transition-mcdc.ib").read_text().split("\nscenario")[1:]
    named = [set(re.findall(r"\b([ab])\.", test.split("\n}")[0].split("{", 1)[1])) for test in tests]
    assert all(len(parts) == (1 if apart else 2) for parts in named)
    assert all(re.search(r"set b.level0 = [1-9]", test) for test in tests) != apart


def fleet(extra=""):
    """Enough lamps to be searched in several regions, all fed by one input and one machine."""
    lamp = """component Lamp {
      input power: bool; input dim: int in 0..9; input press: bool; output lit: bool
      machine M {
        state Off { lit = false; when power and press and dim > 2 -> On }
        state On { lit = true; when dim > 9 -> Off; when not power or dim == 0 -> Off }
      }
    }"""
    lamps = "".join(f"part l{i}: Lamp; l{i}.power = Mode.Run; l{i}.dim = dim\n" for i in range(96))
    mode = "machine Mode { state Sleep { when key -> Run }; state Run { after 30 ms when not key -> Sleep } }"
    return f"{lamp}\nsystem Car {{ tick 10 ms; input key: bool; input dim: int in 0..9\n{mode}\n{lamps}{extra} }}\n"


def generate_for_fleet(document, tmp_path, extra, exit_code):
    (tmp_path / "car.ib").write_text(fleet(extra))
    done = document("generate", "--cover", "transition,mcdc", "--budget", "300s", exit_code=exit_code)
    assert (done["counts"]["covered"], done["counts"]["unknown"], done["diagnostics"]) == (96 * 7 + 5, 0, [])
    return done, (tmp_path / "generated" / "transition-mcdc.ib").read_text()


def test_parts_that_share_a_few_signals_are_searched_apart_within_the_assumptions(document, tmp_path):
    done, text = generate_for_fleet(document, tmp_path, "assume l95.lit => dim != 3", 0)
    assert all(len(set(re.findall(r"\bl(\d+)\.lit", test))) < 48 for test in text.split("\nscenario"))
    (tmp_path / "kept.ib").write_text('requirement "Kept" { always(not (l95.lit and dim == 3)) }\n')
    scores = document("run", "--coverage", "transition,mcdc")["coverage"]["criteria"].values()
    assert sum(score["covered"] for score in scores) == done["counts"]["covered"]


def test_parts_are_searched_apart_though_each_has_an_assumption_on_what_they_share(document, tmp_path):
    limits = [f"(l{i}.lit => dim != 3)" for i in range(95)] + ["(l95.power => dim != 8)"]
    _, text = generate_for_fleet(document, tmp_path, "".join(f"assume {limit}\n" for limit in limits), 0)
    assert any(len(set(re.findall(r"\bl(\d+)\.lit", test))) < 48 for test in text.split("\nscenario")[1:])
    (tmp_path / "kept.ib").write_text(
        "".join(f'requirement "K{i}" {{ always({limit} == true) }}\n' for i, limit in enumerate(limits))
    )
    document("run")


def test_a_test_that_makes_another_region_fault_is_made_anew(document, tmp_path):
    share = "var share: int; share = if l95.lit or dim < 3 or dim == 7 then 0 else 1 div (dim - dim)"
    done, _ = generate_for_fleet(document, tmp_path, share, 4)
    assert [fault["status"] for fault in done["faults"]].count("faults") == 1


def test_generating_again_tops_up_and_spares_edits(document, door):
    (door / "own.ib").write_text('scenario "Opens" { set button = true; check open for 1 s }\n')
    first = document("generate", "--cover", "state")
    assert first["obligations"]["state Leaf.Wide"]["tests"] == ["Opens"]
    assert [test["covers"] for test in first["tests"]] == [["state Leaf.Torn"]]
    assert document("generate", "--cover", "state")["tests"] == []

    file = door / "generated" / "state.ib"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert [test["file"] for test in document("generate", "--cover", "state", "--fresh")["tests"]] == [
        "generated/state.ib"
    ]

    edited = file.read_text().replace("speed = ", "speed = 0 * ")
    file.write_text(edited)
    again = document("generate", "--cover", "state", "--fresh")
    assert [test["file"] for test in again["tests"]] == ["generated/state-2.ib"]
    assert file.read_text() == edited


def test_inputs_keep_to_rates_and_dwell_times(document, door):
    assert document("generate", "--cover", "masking-mcdc", "--dwell", "300ms", "--rate", "speed=10")["tests"]
    changes = 0
    for scenario in (door / "generated" / "masking-mcdc.ib").read_text().split("scenario")[1:]:
        now, since, speed = 10, {}, 0.0
        for name, value, length in re.findall(r"set (\w+) = (.*)| for (\d.*)", scenario):
            if length:
                now += milliseconds(length)
                continue
            if now > 10:
                waited, changes = now - since.get(name, 0), changes + 1
                assert waited >= 300
                assert name != "speed" or abs(float(value) - speed) <= waited / 100 + 1e-9
            since[name], speed = now, float(value) if name == "speed" else speed
    assert changes > 0


def test_a_dwell_time_makes_a_dead_end_only_of_an_input_that_has_to_change(document, tmp_path):
    system = (
        "system S { tick 10 ms; input alive: bool; input n: int in 0..9; output y: int; y = n; assume changed(alive) }"
    )
    (tmp_path / "s.ib").write_text(f'{system}\nrequirement "R" {{ always(y < 10) }}\n')
    assert document("generate", "--dwell", "n=1s")["requirements"]["R"]["status"] == "proved"
    stuck = document("generate", "--dwell", "1s", exit_code=3)
    assert stuck["requirements"]["R"]["status"] == "unknown"
    assert any(found["code"] == "IB1212" and "--dwell" in str(found) for found in stuck["diagnostics"])


def test_search_needs_no_solver(document, door):
    done = document("generate", "--cover", "transition", env={"PATH": ""})
    assert done["counts"] == {"covered": 3, "unreachable": 0, "unknown": 0}
    assert [found["hint"] for found in done["diagnostics"]] == ["install it with `pip install z3-solver`"]


def test_proofs_are_exported(document, tmp_path):
    shutil.copy(ROOT / "crates/selftest/cases" / "generation" / "dead-logic.ib", tmp_path)
    found = document("generate", "--cover", "state", "--proofs", "proofs")["obligations"]["state Position.Odd"]
    assert found["proof_files"]
    assert all("(check-sat)" in (tmp_path / file).read_text() for file in found["proof_files"])


def test_a_system_with_c_is_searched_in_a_worker(document, tmp_path):
    (tmp_path / "lock.c").write_text(
        "int digit, opened;\nstatic int seen;\nvoid init(void) { seen = opened = 0; }\n"
        "void step(void) { if (digit == 9) *(volatile int *)0 = 0;\n"
        "  seen = digit == seen + 1 ? digit : 0; opened = seen; }\n"
    )
    source = (
        "component Lock { input digit: int in 0..%d; output opened: int }\n"
        'system Safe {\n  tick 1 s\n  part lock: Lock from c(sources = "lock.c", init = "init", step = "step")\n}\n'
        'goal "Opens" { lock.opened == 4 }\n'
    )
    (tmp_path / "safe.ib").write_text(source % 5)
    assert document("generate", "--budget", "20s")["obligations"]["Opens"]["status"] == "covered"
    assert document("run")["verdict"] == "passed"
    (tmp_path / "safe.ib").write_text(source % 9)
    crashed = document("generate", "--fresh", exit_code=4)
    assert [found["code"] for found in crashed["diagnostics"]] == ["IB1207"]
    assert (tmp_path / "generated" / "goals.ib").exists()


def test_coverage_is_the_same_over_threads_and_shards(document, ironbird, door):
    (door / "own.ib").write_text(
        'scenario "Presses" { sweep button = false, true; sweep speed = 0, 5; run 1 tick; check open == open }\n'
    )
    whole = document("run", "--coverage", "mcdc,state", "--jobs", 1)["coverage"]
    assert whole["criteria"]["mcdc"] == {"total": 4, "covered": 2, "justified": 0}
    assert document("run", "--coverage", "mcdc,state", "--jobs", 4)["coverage"] == whole
    for shard in range(1, 5):
        part = document("run", "--coverage", "mcdc,state", "--shard", f"{shard}/4", "--evidence", f"pack{shard}")
        assert part["coverage"]["criteria"]["mcdc"]["covered"] == 0
    merged = ironbird("merge", *(f"pack{shard}" for shard in range(1, 5)), "--evidence", "all", "--json", cwd=door)
    assert json.loads(merged.stdout)["coverage"] == whole
    assert '<mark class="uncovered">speed &gt; 20</mark>' in (door / "all" / "report.html").read_text()


def test_a_report_says_what_its_proofs_rest_on(ironbird, document, tmp_path):
    (tmp_path / "wear.ib").write_text("""system S { tick 1 ms; input a: bool; input i: real in 0..2
      output worn: real in 0..100; worn = prev worn + i / 3600000 }
      requirement "WEAR" { always(worn <= 100) }""")
    options = ("--dwell", "a=1s", "--rate", "i=0.5", "--budget", "20s")
    assert document("generate", *options)["limits"] == ["--dwell a=1s", "--rate i=0.5"]
    shown = ironbird("generate", *options, cwd=tmp_path).stdout
    assert "every `assume` kept, --dwell a=1s, --rate i=0.5, no fault so far" in shown
    assert "UNKNOWN whether this faults: output worn" in shown
    assert re.search(r"; \d possible faults? undecided$", shown.strip())


def test_proofs_replace_earlier_proofs_and_nothing_else(document, tmp_path):
    source = 'system S { tick 1 s; input a: bool; output y: bool; y = %s }\nrequirement "R" { always(y => a) }'
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs" / "S-1.smt2").write_text("; mine")
    for y, exit_code, files in [("a", 0, ["S-1.smt2", "S-2.smt2"]), ("true", 1, ["S-1.smt2"])]:
        (tmp_path / "s.ib").write_text(source % y)
        document("generate", "--proofs", "proofs", exit_code=exit_code)
        assert sorted(path.name for path in (tmp_path / "proofs").iterdir()) == files
    assert (tmp_path / "proofs" / "S-1.smt2").read_text() == "; mine"


def test_an_unconnected_output_of_a_part_is_checked_and_its_faults_are_killed(document, tmp_path):
    (
        tmp_path / "car.ib"
    ).write_text("""component Door { input a: bool; input b: bool; output lock: bool; lock = a and b }
      system Car { tick 10 ms; input key: bool; output lamp: bool; lamp = key; part door: Door }
      scenario "Lit" { set key = true; check lamp for 50 ms }""")
    mended = document("mutate", "car.ib", "--generate")["counts"]
    assert mended["equivalent"] == mended["survived"] == 0
    assert "door.lock" in (tmp_path / "generated" / "car" / "faults.ib").read_text()
    assert document("mutate", "car.ib", "--no-proofs")["counts"] == mended
    document("reduce", "car.ib")
    document("run", "car.ib", "--campaign", "Reduced")


def test_writing_outside_the_project_draws_a_warning(document, ironbird, door):
    def warnings(*arguments):
        return [found["code"] for found in document(*arguments)["diagnostics"]]

    assert warnings("generate", "door.ib", "--cover", "state", "--out", "mine") == ["IB0517"]
    assert warnings("generate", "door.ib", "--cover", "state", "--out", "generated/door/more") == []
    (door / "spec.csv").write_text("ID,Text\nR-1,It shall open.\n")
    assert warnings("import", "spec.csv", "door.ib", "--out", "spec.ib") == ["IB0517"]
    assert ironbird("generate", "--cover", "state", "--draw", "graphs", cwd=door).returncode == 2
