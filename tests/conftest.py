"""The binary under test: $IRONBIRD, or else the debug build."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]

EVERY_VERDICT = """system Divider {
  tick 10 ms
  input n: int = 1
  output share: int
  output speed: real [km/h]
  share = 100 div n
  speed = 1.5 * n
}

scenario "Passes" {
  verifies "DIV-1"
  sweep n = 1, 2
  run 2 ticks
  note "A remark."
  check share * n == 100
}

scenario "Fails" {
  set n = 4
  run 30 ms
  check share > 30 or speed > 7
}

scenario "Judges nothing" { run 1 tick }

scenario "Faults" { set n = 0; run 1 tick; check share > 0 }

campaign "Smoke" { "Fails", "Passes" }
"""


@pytest.fixture(scope="session")
def binary():
    built = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "ironbird"
    found = shutil.which(os.environ.get("IRONBIRD") or built)
    assert found, "there is no binary: run `cargo build`, or set IRONBIRD"
    return Path(found).resolve()


@pytest.fixture(scope="session")
def ironbird(binary):
    """Runs a command to its end. Further keywords go to `subprocess.run`."""

    def ironbird(*arguments, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "timeout": 120}
        return subprocess.run([binary, *map(str, arguments)], check=False, **defaults | options)

    return ironbird


@functools.cache
def validator(command):
    schema = json.loads((ROOT / "schemas" / f"{command}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


@pytest.fixture
def document(ironbird, tmp_path):
    """Runs a command in `tmp_path` with `--json`, checks its exit code and schema, and returns its document."""

    def document(command, *arguments, exit_code=0, **options):
        done = ironbird(command, *arguments, "--json", cwd=tmp_path, **options)
        assert done.returncode == exit_code, done.stderr
        parsed = json.loads(done.stdout)
        validator(command).validate(parsed)
        return parsed

    return document


@pytest.fixture
def every_verdict(tmp_path):
    """A project in `tmp_path` with two passes, a failure, an inconclusive case and an error, in that order."""
    (tmp_path / "divider.ib").write_text(EVERY_VERDICT)
    return tmp_path


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("NOT TESTED: pages need `chromium`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def c_beside_project(tmp_path):
    """A checkout whose project, `tests`, has two cases and C in other folders, one of which holds nothing."""
    checkout = tmp_path / "checkout"
    for folder in ("tests", "src", "common", "empty"):
        (checkout / folder).mkdir(parents=True)
    (checkout / "common/k.h").write_text("#define K 2\n")
    (checkout / "src/gain.c").write_text('#include "../common/k.h"\ndouble u, y; void step(void) { y = K * u; }\n')
    (checkout / "tests/gain.ib").write_text("""system S {
  tick 1 s
  part g: Gain(k = 2)
  profile sil { g: c(sources = ["../src/gain.c"], include = ["../empty"], step = "step") { k = "" } }
}
scenario "Doubles" { sweep g.u = 1, 2; check g.y == 2 * g.u for 1 s }
""")
    return checkout
