"""FMUs through the command line: what crashes, hangs or prints needs a real worker process."""

import csv
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from fmu_rig import ROOT, SOURCES, SYSTEM, build, logs, runner, scenario, verdicts

LAG = (SOURCES / "lag.py").read_text()


@pytest.fixture(params=[2, 3], ids=["fmi2", "fmi3"])
def probe(request, tmp_path_factory):
    return build("probe", request.param, tmp_path_factory.getbasetemp())


@pytest.fixture
def run(ironbird, tmp_path):
    return runner(ironbird, tmp_path)


def test_ports_parameters_and_enumerations(run, probe):
    source = SYSTEM.replace('.fmu"', '.fmu", gain = 3, x = 7') + scenario(
        "set plant.u = 10; set plant.gear_in = Gear.Reverse; set plant.flag_in = true; set plant.int32_in = -5",
        "run 2 ticks",
        "check plant.y == 30 and plant.x == 9 and plant.step_start == 0.1 and plant.resource == 42",
        "check plant.gear_out == Gear.Reverse and plant.flag_out and plant.int32_out == -5",
        "tune plant.offset = 1",
        "run 1 tick",
        "check plant.y == 31",
    )
    assert verdicts(run(probe, source)) == ["passed"]


def test_fmus_and_native_parts_couple_at_several_rates(run, probe):
    source = """system Rig {
      tick 100 ms
      part first: fmu("plant.fmu")
      part gain: Gain(k = 5)
      part second: fmu("plant.fmu") every 500 ms
      gain.u = first.y
      second.u = gain.y
    }
    """ + scenario(
        "set first.u = 1",
        "run 1 s",
        "check second.y == 20 and second.x == 10 and second.step_start == 0.5",
        "check first.instances == 1 and second.instances == 1",
    )
    assert verdicts(run(probe, source)) == ["passed"]


@pytest.mark.parametrize("port", ["trouble", "trouble_at_start", "trouble_at_end"])
@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("Crash", "segmentation fault"),
        ("Hang", "--timeout"),
        ("Exit", "exited with code 0"),
        ("Error", "the pump is dry"),
        ("Fatal", "all is lost"),
    ],
)
def test_trouble_costs_only_its_own_case(run, probe, port, trouble, words):
    sweep = f"sweep plant.{port} = Trouble.None, Trouble.{trouble}, Trouble.Warn"
    source = SYSTEM + scenario(sweep, "set plant.u = 1", "run 3 ticks", "check plant.y == 2")
    result = run(probe, source, "--jobs", "1", *(["--timeout", "1s"] if trouble == "Hang" else []))
    assert verdicts(result) == ["passed", "error", "passed"]
    assert result.returncode == 4
    assert words in result.stdout


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("End", "ended the simulation early"),
        ("EndMidStep", "ended the simulation early"),
        ("Discard", "could not complete its step"),
        ("Infinite", "`y` is -inf"),
    ],
)
def test_a_model_that_stops_short_has_not_passed(run, probe, trouble, words):
    result = run(probe, SYSTEM + scenario(f"set plant.trouble = Trouble.{trouble}", "check plant.x == 0 for 1 s"))
    assert verdicts(result) == ["error"]
    assert words in result.stdout


@pytest.mark.parametrize("debug", ["0", "1"])
def test_debug_logging_is_on_request(run, probe, monkeypatch, debug):
    monkeypatch.setenv("IRONBIRD_FMU_DEBUG", debug)
    result = run(probe, SYSTEM + scenario("set plant.trouble = Trouble.Error", "run 1 tick"))
    assert "the pump is dry" in result.stdout
    assert ("a debug message" in result.stdout) == (debug == "1")


def test_each_case_keeps_what_it_printed_and_logged(run, probe):
    troubles = ", ".join(f"Trouble.{name}" for name in ["Print", "None", "Warn", "Flood", "None"])
    steps = [f"sweep plant.trouble = {troubles}", "check plant.y == 0 for 1 tick"]
    result = run(probe, SYSTEM + scenario(*steps), "--jobs", "1")
    assert verdicts(result) == ["passed"] * 5
    printed, quiet, warned, flooded, after = logs(result)
    assert (printed, quiet, after) == (["printed: noise from the FMU -1"], [], [])
    assert [line[:27] for line in warned] == ["plant: warning: running hot"]
    assert (flooded[0], flooded[-1]) == ("printed: (earlier lines left out)", "printed: printed line 199999")
    assert len(flooded) < 300


def test_a_crash_keeps_what_its_own_case_logged_and_printed(run, probe):
    steps = [f"set plant.trouble = Trouble.{name}; run 1 tick" for name in ["Warn", "Print", "Crash"]]
    earlier = scenario("set plant.trouble = Trouble.Chatter; run 1 tick").replace("Case", "Earlier")
    _, log = logs(run(probe, SYSTEM + earlier + scenario(*steps), "--jobs", "1"))
    assert [line[:27] for line in log] == ["plant: warning: running hot", "printed: noise from the FMU"]


def test_each_worker_has_a_folder_of_its_own_that_goes_with_it(run, probe, tmp_path):
    steps = ["sweep plant.trouble = Trouble.Litter, Trouble.Crash, Trouble.Litter", "check plant.y == 0 for 1 tick"]
    first, _, last = logs(run(probe, SYSTEM + scenario(*steps), "--jobs", "1", "--trace", "traces"))
    folders = {Path(log[0].removeprefix("printed: working in ")) for log in (first, last)}
    assert len(folders) == 2
    assert all(folder.is_absolute() and not folder.parent.exists() for folder in folders)
    assert not list(tmp_path.rglob("litter.txt"))
    assert len(list((tmp_path / "traces").glob("*.csv"))) == 3


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def test_a_hung_worker_dies_with_its_parent(binary, probe, tmp_path):
    shutil.copy(probe, tmp_path / "plant.fmu")
    steps = [f"set plant.trouble = Trouble.{name}; run 1 tick" for name in ["Litter", "Hang"]]
    (tmp_path / "rig.ib").write_text(SYSTEM + scenario(*steps))
    with subprocess.Popen([binary, "run"], cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}) as parent:
        try:
            worker = eventually(lambda: "".join(file.read_text() for file in tmp_path.rglob("litter.txt")))
            assert is_running(worker)
        finally:
            parent.kill()
    eventually(lambda: not is_running(worker))


def test_inputs_are_sent_only_when_they_change(run, probe):
    source = SYSTEM.replace("\n}", "\n  plant.u = if time > 5 s then 2 else 1\n}") + scenario(
        "run 1 tick; check plant.y == 2 and plant.inputs_set < 20",
        "run 10 s; check plant.y == 4 and plant.inputs_set < 20",
        "set plant.int32_in = 7; run 1 tick; check plant.int32_out == 7",
        "inject plant.flag_in = true; run 1 tick; check plant.flag_out",
        "clear plant.flag_in; run 1 tick; check not plant.flag_out",
    )
    assert verdicts(run(probe, source)) == ["passed"]


def test_a_trace_shows_outputs_that_nothing_reads(run, probe, tmp_path):
    source = SYSTEM.replace("\n}", "\n  plant.int32_in = prev plant.int32_in + 1\n}") + scenario("run 3 ticks")
    run(probe, source, "--trace", "traces")
    (trace,) = (tmp_path / "traces").glob("*.csv")
    assert [row["plant.int32_out"] for row in csv.DictReader(trace.read_text().splitlines())] == ["0", "1", "2", "3"]


@pytest.mark.parametrize("tracing", [[], ["--trace", "traces"]])
@pytest.mark.parametrize(
    ("trouble", "read", "verdict"),
    [("NotANumber", "x == 0", "error"), ("BadGear", "x == 0", "passed"), ("BadGear", "gear_out == Gear.Park", "error")],
)
def test_a_verdict_does_not_depend_on_tracing(run, probe, tracing, trouble, read, verdict):
    wire = f"\n  plant.trouble = if time == 200 ms then Trouble.{trouble} else Trouble.None\n}}"
    source = SYSTEM.replace("\n}", wire) + scenario("run 1 s", f"check plant.{read}")
    assert verdicts(run(probe, source, *tracing)) == [verdict]


def test_strings_are_given_set_swept_and_checked(run, probe):
    source = SYSTEM.replace('.fmu"', '.fmu", label = "gr"') + scenario(
        'sweep plant.text_in = "een", "ün", "een"',
        'check plant.text_out == "green" for 2 ticks',
        'set plant.text_in = "ey"',
        'wait until plant.text_out == "grey" within 1 tick',
    )
    result = run(probe, source, "--jobs", "1")
    assert verdicts(result) == ["passed", "failed", "passed"]
    assert 'plant: `text_out` is "grün"' in logs(result)[1]


def test_a_string_that_is_not_written_goes_nowhere(run, probe):
    pair = 'system Rig { tick 1 s; part a: fmu("plant.fmu", label = "a"); part b: fmu("plant.fmu"); %s }\n'
    compared = run(probe, pair % "" + scenario("check a.text_out == b.text_out for 1 s"))
    assert compared.returncode == 2
    assert "cannot be compared" in compared.stderr
    steps = ['sweep a.text_in = "", "?"', 'check b.text_out == "xa" for 1 s']
    assert verdicts(run(probe, pair % "b.text_in = a.text_out" + scenario(*steps))) == ["passed", "error"]


@pytest.fixture
def mixer(tmp_path_factory):
    return build("mixer", 3, tmp_path_factory.getbasetemp())


def test_arrays_are_in_row_major_order(run, mixer):
    steps = [
        "check plant.y == [6, 15] for 1 tick",
        "set plant.u = [1, 10, 100]; tune plant.gains[1][0] = 9; check plant.y == [321, 659] for 1 tick",
        "set plant.muted[0] = true; check plant.y == [0, 659] for 1 tick",
    ]
    assert verdicts(run(mixer, SYSTEM + scenario(*steps))) == ["passed"]


@pytest.mark.parametrize(
    ("arguments", "y"), [("gains = [[1, 2], [3, 4]], channels = 2", [3, 7]), ("channels = 0", [0, 0])]
)
def test_a_structural_parameter_sizes_arrays(run, mixer, arguments, y):
    source = SYSTEM.replace('.fmu"', f'.fmu", {arguments}') + scenario(f"check plant.y == {y} for 1 tick")
    assert verdicts(run(mixer, source)) == ["passed"]


@pytest.mark.parametrize(
    ("arguments", "step", "words"),
    [
        ("", "sweep plant.channels = 1, 2", "fixes an array's size"),
        (", channels = -1", "", "cannot have -1 elements"),
        (", channels = 4000000000", "", "expands to more than"),
        (", channels = 2", "set plant.u = [1, 2, 3]", "IB0"),
        (', fmi_solver = "adaptive"', "", "does not offer model exchange"),
    ],
)
def test_misused_arrays_and_settings_are_refused(run, mixer, arguments, step, words):
    result = run(mixer, SYSTEM.replace('.fmu"', f'.fmu"{arguments}') + scenario(step, "run 1 tick"))
    assert result.returncode == 2
    assert words in result.stderr


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("tune plant.k = 3", "plant.k"),
        ("set plant.u = 51", "-100..50"),
        ("set plant.int32_in = 3000000000", "2147483647"),
        ("tune plant.ofset = 1", "did you mean `offset`"),
    ],
)
def test_misuse_is_refused_before_anything_runs(run, probe, step, words):
    result = run(probe, SYSTEM + scenario("run 1 tick", step, "check plant.y == 0 for 1 tick"))
    assert result.returncode == 2
    assert "rig.ib:7:" in result.stderr
    assert words in result.stderr


@pytest.mark.parametrize(
    ("entry", "code", "words"),
    [
        ("binaries/win64/probe.dll", "IB0406", "it has win64"),
        ("sources/probe.c", "IB0406", "it holds C sources"),
        ("../evil", "IB0402", "../evil"),
    ],
)
def test_an_unusable_archive_is_refused_where_it_is_named(run, tmp_path, entry, code, words):
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
        archive.write(SOURCES / "probe2.xml", "modelDescription.xml")
        archive.writestr(entry, "")
    result = run(tmp_path / "bad.zip", SYSTEM + scenario("check plant.y == 0 for 1 s"))
    assert result.returncode == 2
    for expected in (code, words, "rig.ib:3:"):
        assert expected in result.stderr


@pytest.fixture(params=["pythonfmu", "pythonfmu3"])
def export(request, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("IRONBIRD_PYTHON", sys.executable)

    def export(model):
        exporter, folder = request.param, tmp_path_factory.mktemp("export")
        if exporter == "pythonfmu3":
            for old, new in [("pythonfmu", exporter), ("Fmi2", "Fmi3"), ("Real", "Float64"), ("Integer", "Int32")]:
                model = model.replace(old, new)
        (folder / "lag.py").write_text(model)
        subprocess.run([sys.executable, "-m", exporter, "build", "-f", "lag.py"], cwd=folder, check=True)
        return folder / "Lag.fmu"

    return export


def test_an_fmu_from_another_exporter(run, export):
    source = SYSTEM.replace('.fmu"', '.fmu", rate = 5') + scenario(
        "sweep plant.u = 2, 4, -1, 8",
        "run 3 ticks",
        "check plant.y == 0.875 * plant.u and plant.steps == 3 and plant.high",
    )
    result = run(export(LAG), source, "--jobs", "1")
    assert verdicts(result) == ["passed", "passed", "error", "passed"]
    assert "a negative demand" in result.stdout


def test_python_fmus_with_scripts_of_one_name_keep_their_own_code(run, export, tmp_path):
    shutil.copy(export(LAG.replace("self.y > 1", "self.y < 1")), tmp_path / "other.fmu")
    source = 'system Rig { tick 1 s; part a: fmu("plant.fmu"); part b: fmu("other.fmu") }\n' + scenario(
        "sweep a.u = 2, 3", "set b.u = 2", "check a.high and not b.high for 2 s"
    )
    assert verdicts(run(export(LAG), source, "--jobs", "1")) == ["passed", "passed"]


def test_the_example_builds_and_passes(ironbird, tmp_path):
    example = shutil.copytree(ROOT / "examples" / "fmu", tmp_path / "fmu", ignore=shutil.ignore_patterns("*.fmu", ".*"))
    subprocess.run(["sh", example / "build.sh"], check=True)
    assert verdicts(ironbird("run", "--json", cwd=example)) == ["passed"] * 4
