"""Generated C, C parts, FMUs as stand-ins and baselines, through the command line."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
STRICT = ["cc", "-std=c99", "-pedantic", "-O2", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]

RAMP = """system Ramp {
  tick 10 ms
  param slope: real = 1
  input divisor: int = 1
  output y: real
  output share: int
  y = prev y + slope
  share = 6 div divisor
}
scenario "Rises" { run 20 ticks }
"""

VALUE = """component Value { output y: int }
system Rig {
  tick 10 ms
  part code: Value from c(sources = "src/value.c", include = ["first", "second"], step = "update")
}
scenario "Reads" { measure value = peak(code.y); run 1 tick; check true }
"""

HEATER = """component Heater {
  input heat: real [W]
  input ambient: real [degC] = 20
  param capacity: real = 400
  param loss: real = 4
  output temperature: real [degC] = 20
  temperature = prev temperature + (heat - loss * (prev temperature - ambient)) / capacity * (dt / 1 s)
}
system Oven {
  tick 100 ms
  part plant: Heater
  profile sil { plant: fmu("heater.fmu") { heat = "power" } }
}
scenario "Warms" {
  sweep plant.capacity = 200, 800
  set plant.heat = 400
  run 1 min
  tune plant.loss = 8
  check plant.temperature > 30 for 1 min
}
"""


def write(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text)


@pytest.fixture
def value(tmp_path, document):
    """Runs a C part whose output is the macro VALUE, with a cache of its own."""
    write(tmp_path, "rig.ib", VALUE)
    write(tmp_path, "src/value.c", '#include "value.h"\nint y;\nvoid update(void) { y = VALUE; }\n')
    write(tmp_path, "second/value.h", "#ifndef VALUE\n#define VALUE 1\n#endif\n")
    (tmp_path / "first").mkdir()

    def value(*options, **variables):
        env = os.environ | {"IRONBIRD_CACHE": str(tmp_path / ".cache")} | variables
        return document("run", *options, env=env)["cases"][0]["measures"]["value"]

    return value


def test_the_cache_notices_headers_and_the_compiler(value, tmp_path):
    def built():
        return {(path.name, path.stat().st_ino) for path in tmp_path.glob(".cache/*/*")}

    assert value() == 1
    first = built()
    assert (value(), built(), len(first)) == (1, first, 1)
    assert value(CC="cc -DVALUE=2") == 2
    write(tmp_path, "second/value.h", "#define VALUE 3\n")
    assert value() == 3
    write(tmp_path, "first/value.h", "#define VALUE 4\n")
    assert value() == 4


def test_runs_at_once_share_an_empty_cache(value, tmp_path):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: value("--profile", "sil"), range(4))) == [1] * 4
    assert len(list(tmp_path.glob(".cache/*/*"))) == 2


def test_a_worker_finds_relative_paths(value, tmp_path):
    write(tmp_path, "tools/compile", '#!/bin/sh\nexec cc -DVALUE=7 "$@"\n')
    (tmp_path / "tools" / "compile").chmod(0o755)
    assert value("--profile", "mil,sil", "--trace", "traces", CC="tools/compile", IRONBIRD_CACHE=".built") == 7
    assert [len(list(tmp_path.glob(files))) for files in ["traces/sil/*.csv", ".built/*/*"]] == [1, 2]
    assert value("--record-baseline", "base") == value("--baseline", "base")


def test_a_pack_names_the_c_files_and_the_compiler(value, tmp_path):
    value("--evidence", "pack")
    request = (tmp_path / "pack" / "request.json").read_text()
    assert all(text in request for text in ['"src/value.c"', '"second/value.h"', '"compiler"'])


def test_a_missing_function_is_refused_before_the_run(value, document, tmp_path):
    write(tmp_path, "second/value.h", "int read_sensor(void);\n#define VALUE read_sensor()\n")
    (refusal,) = document("run", exit_code=2)["diagnostics"]
    assert refusal["code"] == "IB0712"
    assert "read_sensor" in refusal["message"]


def test_sil_needs_a_compiler_and_mil_does_not(document, every_verdict):
    env = os.environ | {"CC": str(every_verdict / "absent")}
    document("run", "--scenario", "Passes", env=env)
    assert document("run", "--profile", "sil", exit_code=4, env=env)["diagnostics"][0]["code"] == "IB0711"


def test_sil_gives_the_cases_and_traces_of_mil(document, every_verdict):
    mil, sil = (document("run", "--profile", profile, exit_code=4)["cases"] for profile in ["mil", "sil"])
    assert mil == sil
    both = document("run", "--profile", "mil,sil", "--trace", "traces", exit_code=4)["cases"]
    assert [case["comparison"]["equal"] for case in both] == [True, True, True, True, False]
    for case in both:
        traces = every_verdict / "traces"
        assert (traces / case["trace"]).read_text() == (traces / "sil" / case["trace"]).read_text()


@pytest.mark.parametrize(
    "project", ["examples/turn-indicator", "crates/selftest/cases/sil/names.ib", "crates/selftest/cases/sil/types.ib"]
)
def test_exported_c_builds_without_a_warning(document, tmp_path, project):
    (_, source) = document("export", "c", ROOT / project)["files"]
    subprocess.run([*STRICT, "-c", source], cwd=tmp_path, check=True)


def test_exported_c_runs_on_its_own(document, tmp_path):
    machine = "machine Mode { state Idle { after 20 ms -> Busy }; state Busy {} }\n  y ="
    write(tmp_path, "ramp.ib", RAMP.replace("y =", machine) + 'scenario "Tunes" { tune slope = 2 }')
    assert document("export", "c")["files"] == ["c/Ramp.h", "c/Ramp.c"]
    main = """#include "c/Ramp.h"
        #include <stdio.h>
        int main(void) {
            Ramp_Memory m;
            if (Ramp_initialize(&m) || Ramp_step(&m) || m.now.Mode != Ramp_Mode_Idle) return 1;
            m.slope_is_tuned = 1, m.slope_tuned = 0.5;
            if (Ramp_retune(&m) || Ramp_step(&m) || m.now.Mode != Ramp_Mode_Busy) return 2;
            m.now.divisor = 0;
            printf("%g: ", m.now.y);
            return puts(Ramp_explain(Ramp_step(&m))) < 0;
        }\n"""
    write(tmp_path, "main.c", main)
    subprocess.run([*STRICT, "main.c", "c/Ramp.c", "-lm"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a.out"], text=True) == "1.5: division by zero in Ramp\n"
    document("export", "c", "--without-tests")
    assert "slope_tuned" not in (tmp_path / "c" / "Ramp.h").read_text()


def test_export_keeps_a_file_that_it_did_not_write(document, tmp_path):
    write(tmp_path, "ramp.ib", RAMP)
    write(tmp_path, "c/Ramp.c", "int mine;\n")
    document("export", "c", exit_code=2)
    assert [path.read_text() for path in (tmp_path / "c").iterdir()] == ["int mine;\n"]


def test_an_fmu_stands_in_for_a_part(document, tmp_path):
    shutil.copytree(ROOT / "examples" / "fmu", tmp_path, dirs_exist_ok=True)
    subprocess.run(["sh", tmp_path / "build.sh"], check=True)
    write(tmp_path, "heater.ib", HEATER)
    for case in document("run", "--profile", "mil,sil", exit_code=1)["cases"]:
        assert case["profiles"]["sil"]["verdict"] == "passed"
        output = case["comparison"]["outputs"]["plant.temperature"]
        assert 0 < output["max_difference"] < 0.1
        assert output["first_beyond_tolerance"]["tick"] == 1
    write(tmp_path, "heater.ib", HEATER.replace("  profile", "  tolerance plant.temperature absolute 0.1\n  profile"))
    document("run", "--profile", "mil,sil")
    # Nothing reads the output here, and it is still fetched in every tick.
    source = (tmp_path / "heater.ib").read_text()
    write(tmp_path, "heater.ib", source.replace("check plant.temperature > 30 for", "run"))
    document("run", "--profile", "mil,sil")
    for old, new, code in [
        ("[W]", "[kW]", "IB0702"),
        ('"power"', '"temperature"', "IB0702"),
        ("loss", "lost", "IB0702"),
    ]:
        write(tmp_path, "heater.ib", HEATER.replace(old, new))
        assert document("check", "--profile", "sil", exit_code=2)["diagnostics"][0]["code"] == code
    write(tmp_path, "heater.ib", HEATER.replace("tune plant.loss", "tune plant.capacity"))
    document("check", "--profile", "sil", exit_code=2)


@pytest.fixture
def check(document, tmp_path):
    """Records RAMP, and holds an edited copy against that."""
    write(tmp_path, "ramp.ib", RAMP)
    document("run", "--record-baseline", "base", exit_code=3)

    def check(old="", new="", *options, exit_code):
        write(tmp_path, "ramp.ib", RAMP.replace(old, new))
        return document("run", "--baseline", "base", *options, exit_code=exit_code)["cases"][0]["comparison"]

    return check


def test_a_baseline_shows_a_difference_unless_it_is_tolerated(check):
    assert check("", "", "--profile", "sil", exit_code=0)["equal"]
    assert check("real = 1", "real = 1.0000000000001", exit_code=0)["outputs"]["y"]["max_difference"] > 0
    assert check("real = 1", "real = 1.25; tolerance y absolute 2", exit_code=1)["outputs"]["y"] == {
        "max_difference": 5,
        "max_difference_tick": 20,
        "first_beyond_tolerance": {"tick": 9, "reference": 9, "actual": 11.25},
    }
    check("real = 1", "real = 1.25; tolerance y relative 0.25", exit_code=0)


@pytest.mark.parametrize(
    ("old", "new", "exit_code", "obstacle"),
    [
        ("20 ticks", "19 ticks", 1, "ends at tick 20"),
        ("20 ticks", "21 ticks", 1, "at tick 21"),
        ("20 ticks", "20 ticks; set divisor = 0; run 1 tick", 4, "cut short"),
        ("run 20 ticks", "wait until y < 0 within 20 ticks", 1, "cut short"),
        ("10 ms", "20 ms", 1, "a tick of 10 ms"),
        ("share", "part_of", 1, "no longer has"),
        ("output y: real", "output y: real [m]", 1, "real [m]"),
        ("output y: real", "output y: real; output z: real", 1, "lacks `z`"),
        ("Rises", "rises", 3, "no baseline"),
    ],
)
def test_unlike_runs_never_compare_equal(check, old, new, exit_code, obstacle):
    assert obstacle in check(old, new, exit_code=exit_code)["obstacle"]


def test_a_damaged_baseline_fails_and_a_fault_records_none(check, document, tmp_path):
    (file,) = (tmp_path / "base").iterdir()
    whole = file.read_bytes()
    write(tmp_path, "ramp.ib", RAMP.replace("int = 1", "int = 0"))
    document("run", "--record-baseline", "base", exit_code=4)
    assert file.read_bytes() == whole
    for damaged in [b"", whole[:-41], whole + b"\n", whole.replace(b"share", b"shore")]:
        file.write_bytes(damaged)
        assert "damaged" in check(exit_code=1)["obstacle"]


def test_a_long_run_is_compared_to_its_last_tick(document, tmp_path):
    write(tmp_path, "ramp.ib", RAMP.replace("20 ticks", "300000 ticks"))
    document("run", "--record-baseline", "base", exit_code=3)
    write(tmp_path, "ramp.ib", RAMP.replace("20 ticks", "299999 ticks; set divisor = 2; run 1 tick"))
    outputs = document("run", "--baseline", "base", "--no-history", exit_code=1)["cases"][0]["comparison"]["outputs"]
    assert outputs["y"] == {"max_difference": 0}
    assert outputs["share"]["first_beyond_tolerance"]["tick"] == 300000


def test_a_failed_case_does_not_replace_its_baseline(document, tmp_path):
    source = 'system S { tick 1 s; output y: real; y = 2 }\nscenario "S" { check y == 2 for 3 s }\n'
    write(tmp_path, "s.ib", source)
    document("run", "--record-baseline", "base")
    write(tmp_path, "s.ib", source.replace("y = 2", "y = 3"))
    document("run", "--record-baseline", "base", exit_code=1)
    write(tmp_path, "s.ib", source)
    assert document("run", "--baseline", "base")["cases"][0]["comparison"]["equal"]


def test_code_that_no_case_runs_counts_as_uncovered(document, tmp_path):
    system = 'system {0} {{ tick 1 s; part a: A from c(sources = "{0}.c", step = "step") }}\n'
    scenario = 'scenario "S" on run { check a.y == 1 for 1 s }\n'
    write(tmp_path, "s.ib", f"component A {{ output y: int }}\n{system.format('run')}{system.format('idle')}{scenario}")
    for name in ("run", "idle"):
        write(tmp_path, f"{name}.c", "int y;\nvoid step(void) { y = 1; }\n")
    found = document("run", "--coverage", "code")["coverage"]["obligations"]
    assert {name: one["status"] for name, one in found.items()} == {
        "code-line idle.c:2": "uncovered",
        "code-line run.c:2": "covered",
    }
