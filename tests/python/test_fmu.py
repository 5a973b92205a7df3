"""FMUs through the command line: what crashes, hangs or prints needs a real worker process."""

import json
import platform
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "tests" / "fmus"
LAG = (SOURCES / "lag.py").read_text()
SYSTEM = 'system Rig {\n  tick 100 ms\n  part plant: fmu("plant.fmu")\n}\n'


@pytest.fixture(scope="module", params=[2, 3], ids=["fmi2", "fmi3"])
def probe(request, tmp_path_factory):
    version, folder = request.param, tmp_path_factory.mktemp("probe")
    flags = ["-shared", "-fPIC", "-Wl,-z,lazy", f"-DFMI={version}"]
    subprocess.run(["cc", *flags, SOURCES / "probe.c", "-o", folder / "probe.so"], check=True)
    binaries = "linux64" if version == 2 else f"{platform.machine()}-linux"
    with zipfile.ZipFile(folder / "plant.fmu", "w") as archive:
        archive.write(SOURCES / f"probe{version}.xml", "modelDescription.xml")
        archive.write(folder / "probe.so", f"binaries/{binaries}/probe.so")
        archive.writestr("resources/number.txt", "42")
    return folder / "plant.fmu"


@pytest.fixture
def run(ironbird, tmp_path):
    def run(fmu, source, *options):
        shutil.copy(fmu, tmp_path / "plant.fmu")
        (tmp_path / "rig.ib").write_text(source)
        return ironbird("run", "--json", *options, cwd=tmp_path)

    return run


def scenario(*steps):
    return 'scenario "Case" {\n' + "\n".join(steps) + "\n}\n"


def verdicts(result):
    assert result.stdout, result.stderr
    return [case["verdict"] for case in json.loads(result.stdout)["cases"]]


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


def test_printing_and_reading_disturb_nothing(run, probe):
    steps = ["sweep plant.u = 1, 2, 3", "set plant.trouble = Trouble.Print", "check plant.y == 2 * plant.u for 1 s"]
    assert verdicts(run(probe, SYSTEM + scenario(*steps))) == ["passed"] * 3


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
    [("binaries/win64/probe.dll", "IB0406", "it has win64"), ("../evil", "IB0402", "../evil")],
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
