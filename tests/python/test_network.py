"""Network scenarios from outside: windows in packs, replays of other tools' files, FMUs, and the limits."""

import csv
import json

import numpy as np
import pytest
from asammdf import MDF, Signal
from fmu_rig import SYSTEM, build, cases, runner, scenario, verdicts

CAR = """component Engine {
  input pedal: real [%] in 0..100
  output speed: real [km/h]
  speed = prev speed + pedal / 3
  machine Mode { state Rest { when pedal > 0 -> Drive }; state Drive {} }
}
system Car { tick 10 ms; part engine: Engine; channel gas = engine.pedal; channel speed = engine.speed }
"""
LAUNCH = """scenario "Launch" {
  sweep top = 10, 70
  run 1 s
  record gas, speed, engine.Mode as "launch" for 50 ms
  set gas = top
  run 20 ms
  set gas = 1
  check speed > 0 for 1 s
}
"""


@pytest.fixture
def project(tmp_path):
    return lambda text: (tmp_path / "car.ib").write_text(CAR + text)


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_window_is_the_traces_own_rows(project, document, ironbird, tmp_path):
    project(LAUNCH)
    case = document("run", "--evidence", "pack", "--trace", "traces")["cases"][1]
    window = rows(tmp_path / "pack" / case["recordings"][0]["file"])
    assert list(window[0]) == ["time [s]", "gas [%]", "speed [km/h]", "engine.Mode"]
    assert window == [
        {key: row[key] for key in window[0]} for row in rows(tmp_path / "traces" / case["trace"])[101:106]
    ]
    assert [row["gas [%]"] for row in window] == ["70.0", "70.0", "1.0", "1.0", "1.0"]
    assert ironbird("verify", "pack", cwd=tmp_path).returncode == 0


def test_merged_shards_keep_their_windows(project, document, ironbird, tmp_path):
    project(LAUNCH)
    document("run", "--evidence", "whole")
    for number in (1, 2):
        document("run", "--shard", f"{number}/2", "--evidence", f"shard{number}")
    assert ironbird("merge", "shard1", "shard2", "--evidence", "merged", cwd=tmp_path).returncode == 0
    whole, merged = (
        {f.name: f.read_text() for f in (tmp_path / p / "recordings").iterdir()} for p in ("whole", "merged")
    )
    assert len(whole) == 2
    assert whole == merged


def test_monitor_and_replay_read_a_window(project, document, tmp_path):
    project(LAUNCH)
    document("run", "--evidence", "pack")
    first, second = (f"pack/recordings/000{number}-launch.csv" for number in (1, 2))
    again = f'replay "{second}"; record gas, speed as "again"; check speed > 0 for 50 ms'
    project(f'requirement "R" {{ always(speed < 47.2) }}\nscenario "Again" {{ waives "R" because "fast"; {again} }}')
    document("monitor", ".", first)
    assert document("monitor", ".", second, exit_code=1)["requirements"]["R"]["time"] == 1.04
    assert document("monitor", ".", second, "--map", "speed=engine.Mode", exit_code=2)["diagnostics"]

    document("run", "--scenario", "Again", "--evidence", "replayed")
    speeds = [
        [row["speed [km/h]"] for row in rows(tmp_path / f)] for f in (second, "replayed/recordings/0001-again.csv")
    ]
    assert speeds[0] == speeds[1]
    inputs = json.loads((tmp_path / "replayed" / "record.json").read_text())["provenance"]["inputs"]
    assert second in [entry["path"] for entry in inputs]


def test_a_pack_does_not_replace_the_window_that_is_replayed(project, document, tmp_path):
    project(LAUNCH)
    document("run", "--evidence", "pack")
    project('scenario "Again" { replay "pack/recordings/0001-launch.csv"; check gas > 0 for 10 ms }')
    assert document("run", "--evidence", "pack", exit_code=2)["diagnostics"][0]["code"] == "IB0510"
    assert len(rows(tmp_path / "pack/recordings/0001-launch.csv")) == 5


def test_monitor_maps_channels_as_its_profile_does(document, tmp_path):
    system = CAR.replace("tick 10 ms;", "tick 10 ms; var bus: real [km/h]; profile sil { channel speed = bus };")
    (tmp_path / "car.ib").write_text(system + 'requirement "R" { always(speed < 9) }')
    (tmp_path / "log.csv").write_text("time,engine.speed,bus\n0,1,1\n1,1,10\n")
    document("monitor", ".", "log.csv")
    document("monitor", ".", "log.csv", "--profile", "sil", exit_code=1)


def test_stimuli_cannot_stand_for_a_reset(project, ironbird, tmp_path):
    project(scenario("run 1 s; reset engine; run 1 s; check speed == 0"))
    done = ironbird("export", "stimuli", "--out", "out", cwd=tmp_path)
    assert done.returncode == 2
    assert "stops or resets a part" in done.stderr


def test_a_replayed_trace_gives_the_same_trace(project, document, tmp_path):
    project(LAUNCH)
    case = document("run", "--trace", "first")["cases"][1]
    project(f'scenario "Again" {{ replay "first/{case["trace"]}"; check speed >= 0 for {case["ticks"]} ticks }}')
    again = document("run", "--trace", "second")["cases"][0]
    first, second = rows(tmp_path / "first" / case["trace"]), rows(tmp_path / "second" / again["trace"])
    assert second == [{key: row[key] for key in second[0]} for row in first]


def test_an_mdf_file_is_held_between_its_samples(project, document, tmp_path):
    random = np.random.default_rng(1)
    micros, values = np.cumsum(random.integers(1, 40_000, 500)), random.uniform(0, 100, 500)
    with MDF() as mdf:
        mdf.append([Signal(values, micros / 1e6, name="Gas", unit="%")])
        mdf.save(tmp_path / "drive.mf4")
    project('scenario "Drive" { replay "drive.mf4"; record gas as "gas"; check gas >= 0 for 12 s }')
    document("run", "--evidence", "pack")
    held = values[np.searchsorted(micros, micros[0] + 10_000 * np.arange(1200), side="right") - 1]
    assert [float(row["gas [%]"]) for row in rows(tmp_path / "pack/recordings/0001-gas.csv")] == list(held)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("profile", ["mil", "sil"])
def test_an_fmu_stops_and_is_reset(ironbird, tmp_path, tmp_path_factory, version, profile):
    source = SYSTEM + scenario(
        "set plant.u = 10; tune plant.offset = 1; run 3 ticks; let y = plant.y",
        "stop plant; set plant.u = 20; check plant.x == 3 and plant.y == y for 1 s",
        "start plant; run 1 tick; check plant.x == 5 and plant.step_start == 0.3 +- 1e-9; let y = plant.y",
        "reset plant; run 1 tick",
        "check plant.x == 2 and plant.step_start == 0 and plant.y == y and plant.instances == 2",
    )
    fmu = build("probe", version, tmp_path_factory.getbasetemp())
    assert verdicts(runner(ironbird, tmp_path)(fmu, source, "--profile", profile)) == ["passed"]


def test_a_crash_says_that_the_teardown_is_lost(ironbird, tmp_path):
    (tmp_path / "part.c").write_text("#include <stdlib.h>\nvoid step(void) { abort(); }\n")
    (tmp_path / "a.ib").write_text(
        'component P {}\nsystem S { tick 1 s; part p: P from c(sources = ["part.c"], step = "step") }\n'
        + scenario("run 1 s", "teardown { run 1 s }")
    )
    [case] = cases(ironbird("run", "--json", cwd=tmp_path))
    assert case["verdict"] == "error"
    assert any("the teardown did not run" in line for line in case["explanation"])


@pytest.mark.parametrize(("depth", "width", "words"), [(40, 1, "32 deep"), (7, 12, "1000000 steps")])
def test_expansion_has_limits(project, document, depth, width, words):
    bodies = [f'call "{level + 1}";' * width for level in range(depth)] + ['note "";' * 100]
    project("".join(f'scenario "{n}" {{ {"helper;" * (n > 0)} {body} }}\n' for n, body in enumerate(bodies)))
    [error] = [found for found in document("check", exit_code=2)["diagnostics"] if found["code"] == "IB1904"]
    assert words in error["message"]


def test_a_case_records_a_bounded_number_of_values(document, tmp_path):
    (tmp_path / "a.ib").write_text(
        "system S { tick 1 s; input a: [int; 1000] }\n" + scenario('record a as "a"', "run 2 h", "teardown { run 1 s }")
    )
    [case] = document("run", "--no-history", exit_code=4)["cases"]
    assert "at most 5000000 values" in case["fault"]["message"]
    assert (case["recordings"][0]["rows"], case["steps"][-1]["status"]) == (5000, "done")


def test_explore_saves_a_finding_of_a_scenario_with_parameters(project, document):
    project('scenario "S" (hold: duration = 30 ms) { open gas = 1; setup { run hold }; check speed < 50 }')
    document("explore", "--scenario", "S", exit_code=1)
    assert document("run", exit_code=1)["counts"]["failed"] == 1
