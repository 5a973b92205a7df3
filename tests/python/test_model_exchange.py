"""Model exchange, against results that are known in closed form."""

import zipfile

import casadi
import pytest
from fmu_rig import BUILD, SOURCES, SYSTEM, binaries, build, runner, scenario, verdicts


@pytest.fixture(params=[2, 3], ids=["fmi2", "fmi3"])
def run(request, ironbird, tmp_path, tmp_path_factory):
    def run(*steps, arguments="", tick="100 ms"):
        system = SYSTEM.replace('.fmu"', f'.fmu"{arguments}').replace("100 ms", tick)
        ball = build("ball", request.param, tmp_path_factory.getbasetemp())
        return runner(ironbird, tmp_path)(ball, system + scenario(*steps), "--jobs", "1")

    return run


@pytest.mark.parametrize("tick", ["1 ms", "70 ms", "7 s"])
@pytest.mark.parametrize("rate", [1, 1e7], ids=["explicit", "implicit"])
def test_events_are_found_whatever_the_tick(run, tick, rate):
    steps = [
        f"repeat 2; tune plant.rate = {rate}; set plant.u = 1; run 7 s",
        "check plant.first_bounce == 0.5 +- 1e-9 and plant.bounces == 7 and plant.h == 1 +- 1e-6",
        "check plant.beats == 70 and plant.switches == 1",
    ]
    assert verdicts(run(*steps, tick=tick)) == ["passed"] * 2


def test_a_time_event_belongs_to_the_tick_that_it_ends(run):
    assert verdicts(run("check plant.beats == time div 100 ms for 1000 s")) == ["passed"]


def test_inputs_and_parameters_change_in_an_event(run):
    steps = [
        "set plant.u = 1; run 1 s; check plant.lag == 1 - exp(-1.0) +- 1e-6 and plant.high == 0",
        "set plant.u = 6; tune plant.rate = 2; run 1 tick",
        "check plant.high == 1 and plant.lag == 6 - (5 + exp(-1.0)) * exp(-0.2) +- 1e-5",
    ]
    assert verdicts(run(*steps)) == ["passed"]


def test_a_stiff_model_takes_few_evaluations(run):
    steps = ["set plant.u = 1; check plant.lag == 1 +- 1e-6 for 1 s", "set plant.u = 3; run 1 s"]
    last = "check plant.lag == 3 +- 1e-6 and plant.evaluations < 5000"
    assert verdicts(run(*steps, last, arguments=", rate = 1e9")) == ["passed"]


@pytest.mark.parametrize(("tolerance", "verdict"), [("1e-2", "failed"), ("1e-12", "passed")])
def test_the_tolerance_sets_the_accuracy(run, tolerance, verdict):
    steps = ["set plant.u = 0.4", "check plant.lag == 0.4 - 0.4 * exp(-30 * seconds(time)) +- 1e-11 for 1 s"]
    assert verdicts(run(*steps, arguments=f", rate = 30, fmi_tolerance = {tolerance}")) == [verdict]


def test_euler_takes_one_step_in_a_tick(run):
    steps = ["set plant.u = 1; run 2 ticks", "check plant.lag == 0.19 +- 1e-12 and plant.evaluations == 2"]
    assert verdicts(run(*steps, arguments=', fmi_solver = "euler"')) == ["passed"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(", last_beat = 3", "ended the simulation early, at 300 ms"), (", rate = 0, growth = 1", "past 1.570")],
)
def test_a_model_that_cannot_go_on_has_not_passed(run, arguments, words):
    result = run("check plant.h > -1 for 2 s", arguments=arguments)
    assert verdicts(result) == ["error"]
    assert words in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ('fmi_solver = "own"', "does not offer co-simulation"),
        ('fmi_solver = "cvode"', '"own", "adaptive" or "euler"'),
        ("fmi_tolerance = 0", "between 1e-14 and 0.1"),
        ("fmi_tolerance = 1e-3, fmi_tolerance = 1e-4", "given twice"),
    ],
)
def test_a_bad_setting_is_refused(run, arguments, words):
    result = run("run 1 tick", arguments=f", {arguments}")
    assert result.returncode == 2
    assert words in result.stderr


def test_an_fmu_from_another_exporter(ironbird, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = casadi.DaeBuilder("lag")
    u = model.add("u", "input", "continuous", {"start": 0})
    x = model.add("x", "output", "continuous", {"start": 0})
    model.eq(model.der(x), 2 * (u - x))
    model.export_fmu({"no_warning": True})
    sources = sorted(tmp_path.glob("*.c"))
    listed = "".join(f'<SourceFile name="{source.name}"/>' for source in sources)
    with zipfile.ZipFile("lag.zip", "w") as archive:
        archive.write("modelDescription.xml")
        archive.writestr("sources/buildDescription.xml", BUILD.format("lag", listed))
        for source in [*sources, *tmp_path.glob("*.h")]:
            archive.write(source, f"sources/{source.name}")
    steps = ["set plant.u = 1", "check plant.x == 1 - exp(-2 * seconds(time)) +- 1e-6 for 2 s"]
    assert verdicts(runner(ironbird, tmp_path)("lag.zip", SYSTEM + scenario(*steps))) == ["passed"]


def test_a_time_based_clock_is_refused(ironbird, tmp_path):
    clock = '<Clock name="sample" valueReference="99" causality="input" intervalVariability="constant"/>'
    description = (SOURCES / "ball3.xml").read_text().replace("<ModelVariables>", f"<ModelVariables>{clock}")
    with zipfile.ZipFile(tmp_path / "clocked.zip", "w") as archive:
        archive.writestr("modelDescription.xml", description)
        archive.writestr(f"{binaries(3)}/ball.so", "")
    result = runner(ironbird, tmp_path)(tmp_path / "clocked.zip", SYSTEM + scenario("check plant.h > 0 for 1 tick"))
    assert result.returncode == 2
    assert "clock `sample` is time-based" in result.stderr
