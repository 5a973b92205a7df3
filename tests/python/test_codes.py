"""Every diagnostic's code has an explanation, and a test that draws it."""

import ast
import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from fmu_rig import SYSTEM, build
from workbench_server import serving

ROOT = Path(__file__).resolve().parents[2]
CASES = sorted(ROOT.glob("crates/selftest/cases/**/*.ib"))
CODE = re.compile(r"\bIB\d{4}\b")


@pytest.fixture(scope="module")
def explained(ironbird):
    return {entry["code"]: entry["explanation"] for entry in json.loads(ironbird("explain", "--json").stdout)["codes"]}


def expected_by_cases():
    lines = [line for case in CASES for line in case.read_text().splitlines()]
    return {code for line in lines if re.match(r"//= (stderr|\S+\.code) (?!not )", line) for code in CODE.findall(line)}


def expected_in(node):
    """The codes in a Python test's values. One that is said to be absent, or is only explained, does not count."""
    if isinstance(node, ast.Constant):
        return set(CODE.findall(node.value)) if isinstance(node.value, str) else set()
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_denied = isinstance(node, ast.Compare) and not isinstance(node.ops[0], ast.In | ast.Eq)
    is_negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    is_explained = isinstance(node, ast.Call) and any(getattr(word, "value", "") == "explain" for word in node.args)
    if is_docstring or is_denied or is_negated or is_explained:
        return set()
    return set().union(*map(expected_in, ast.iter_child_nodes(node)))


def test_each_declared_code_is_explained(explained):
    source = "".join(file.read_text() for file in ROOT.glob("crates/*/src/**/*.rs"))
    assert sorted(re.findall(r'= "(IB\d{4})":', source)) == sorted(explained)
    assert [code for code, text in explained.items() if len(text.split()) < 6 or not text.endswith(".")] == []


def test_each_code_is_drawn_by_a_test(explained):
    tests = [*ROOT.glob("tests/python/test_*.py"), *ROOT.glob("tests/slurm/test_*.py")]
    drawn = expected_by_cases().union(*(expected_in(ast.parse(test.read_text())) for test in tests))
    assert sorted(explained.keys() - drawn) == []


def test_the_manual_names_no_unknown_code(explained):
    assert set(CODE.findall("".join(page.read_text() for page in ROOT.glob("docs/*.md")))) <= explained.keys()


RIG = "system Rig { tick 1 s; input x: real [m]; output y: real; y = 2 * x }\n"
MONITORED = RIG + 'requirement "LOW" { always(x < 5) }\n'
TESTED = RIG + 'scenario "Doubles" { set x = 1; check y == 2 for 1 s }\n'
VECTORS = RIG + 'scenario "Plays" { vectors "a.csv" }\n'
TIMED = "system Line { tick 1 s; input go: bool }\n"
AUTOMATON = TIMED + "automaton A { input Go: pulse go = true; location L { on Go -> L } }\n"
TWICE = 'campaign "C" { repeat 2; "A" }'
PURPOSE = "generate --purpose a.msc"
LUSTRE = "node main(x: int) returns (ok: bool); var y: int; let {} ok = y = y; --%PROPERTY ok;\ntel\n"
# Its output counts the parts that were started before it, in any process, so no two runs agree.
RESTLESS = {
    "a.c": """#include <stdio.h>
#include <stdlib.h>
long count;
void start(void) { FILE *log = fopen(getenv("STARTS"), "a"); fputc(0, log); count = ftell(log); fclose(log); }
void step(void) {}
""",
    "a.ib": """component Restless { output count: int }
system Rig {
  tick 1 s; input go: bool; output y: int
  part part: Restless from c(sources = "a.c", init = "start", step = "step")
  y = part.count + 1
}
goal "GO" { go }
""",
}


def chart(events):
    return f"msc C; A: instance; {events} endinstance; endmsc;"


@pytest.mark.parametrize(
    ("code", "command", "files"),
    [
        ("IB0506", "run --campaign C", {"a.ib": RIG + 'scenario "A" { sweep x = 1..1e9 step 1 }\n' + TWICE}),
        ("IB0714", "run --profile mil,sil --record-baseline kept", {"a.ib": TESTED}),
        ("IB0901", "monitor . a.csv", {"a.ib": MONITORED, "a.csv": ""}),
        ("IB0902", "monitor . a.csv", {"a.ib": MONITORED, "a.csv": "time,x\n0,1\n1,high\n"}),
        ("IB0903", "monitor . a.csv", {"a.ib": MONITORED, "a.csv": "time;x\n0;1.234\n"}),
        ("IB0904", "monitor . a.csv", {"a.ib": MONITORED, "a.csv": "time,x [kg]\n0,1\n"}),
        ("IB0905", "monitor . a.csv", {"a.ib": MONITORED, "a.csv": "time,z\n0,1\n"}),
        ("IB0906", "monitor . a.csv", {"a.ib": MONITORED, "a.csv": "time,x,x\n0,1,2\n"}),
        ("IB0907", "monitor . a.csv", {"a.ib": MONITORED, "a.csv": "time,x\n1,1\n0,1\n"}),
        ("IB0908", "monitor . a.mf4", {"a.ib": MONITORED, "a.mf4": "MDF     3.30    " + 64 * " "}),
        ("IB0909", "import a.csv", {"a.ib": RIG, "a.csv": "ID,Text\nA,One\nA,Two\n"}),
        ("IB0910", "check", {"a.ib": VECTORS, "a.csv": "time,x,why\n1,1,2\n"}),
        ("IB0911", "check", {"a.ib": VECTORS, "a.csv": "time,expected x\n1,1\n"}),
        ("IB0912", "monitor . a.csv --requirement HIGH", {"a.ib": MONITORED, "a.csv": "time,x\n0,1\n"}),
        ("IB0914", "import a.doc", {"a.ib": RIG, "a.doc": "text"}),
        ("IB1117", "generate a.lus", {"a.lus": "node f(x: int) returns (y: int); let assert x > 0; y = x; tel\n"
                                      + LUSTRE.format("y = f(x);")}),
        ("IB1118", "generate a.lus", {"a.lus": LUSTRE.format("y = if y > 0 then x else 0;")}),
        ("IB1209", "generate", {"a.ib": TESTED.replace("== 2", "== 3") + 'goal "G" { x > 1 }'}),
        ("IB1210", "generate", RESTLESS),
        ("IB1304", PURPOSE, {"a.ib": AUTOMATON, "a.msc": "no chart"}),
        ("IB1305", PURPOSE, {"a.ib": AUTOMATON, "a.msc": chart("reference Other;")}),
        ("IB1306", PURPOSE, {"a.ib": AUTOMATON, "a.msc": chart("in Stop from env;")}),
        ("IB1308", PURPOSE, {"a.ib": AUTOMATON, "a.msc": chart("loop <900,900> begin; in Go from env; loop end;")}),
        ("IB1309", PURPOSE, {"a.ib": TIMED, "a.msc": chart("in Go from env;")}),
        ("IB1402", "explore --method pairwise --levels 1500",
         {"a.ib": RIG + 'scenario "A" { open x in 0..1; open z in 0.0..1; check z < 2 }'}),
        ("IB1602", "mutate", {"a.ib": TIMED + 'scenario "A" { check not go for 1 s }'}),
        ("IB1603", "mutate --no-proofs", RESTLESS | {"b.ib": 'scenario "First" { check y == 2 for 1 s }'}),
        ("IB1604", "study", RESTLESS),
        ("IB1606", "study --cover state --no-proofs", {"a.ib": TESTED}),
    ],
)  # fmt: skip
def test_a_project_draws(ironbird, tmp_path, code, command, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = ironbird(*command.split(), cwd=tmp_path, env=os.environ | {"STARTS": str(tmp_path / "starts")})
    assert f"[{code}]" in done.stderr


@pytest.mark.parametrize(("code", "variables"), [("IB1101", {"PATH": ""}), ("IB1102", {"IRONBIRD_Z3": "/no/such/z3"})])
def test_a_missing_solver_draws(ironbird, tmp_path, code, variables):
    (tmp_path / "a.ib").write_text(RIG + 'goal "NEVER" { y > 1 and x < 0 }')
    others = {name: value for name, value in os.environ.items() if name != "IRONBIRD_Z3"}
    assert code in ironbird("generate", "--budget", "1s", cwd=tmp_path, env=others | variables).stderr


@pytest.mark.parametrize(
    ("code", "description", "entries"),
    [
        ("IB0403", "<a/>", 100_001),
        ("IB0404", "no XML", 0),
        ("IB0405", '<fmiModelDescription fmiVersion="1.0" modelName="m"/>', 0),
    ],
)
def test_an_archive_draws(ironbird, tmp_path, code, description, entries):
    (tmp_path / "a.ib").write_text(SYSTEM)
    with zipfile.ZipFile(tmp_path / "plant.fmu", "w") as archive:
        archive.writestr("modelDescription.xml", description)
        for entry in range(entries):
            archive.writestr(str(entry), "")
    assert code in ironbird("check", cwd=tmp_path).stderr


def test_an_fmu_with_nowhere_to_unpack_draws(ironbird, tmp_path):
    shutil.copy(build("ball", 3, tmp_path), tmp_path / "plant.fmu")
    (tmp_path / "a.ib").write_text(SYSTEM + 'scenario "A" { check true }')
    assert "IB0407" in ironbird("run", cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path / "missing")}).stderr


def test_an_fmu_that_cannot_run_starts_a_project_with_a_warning(ironbird, tmp_path):
    with zipfile.ZipFile(build("ball", 3, tmp_path)) as whole, zipfile.ZipFile(tmp_path / "broken.fmu", "w") as broken:
        for name in whole.namelist():
            broken.writestr(name, b"no library" if name.endswith(".so") else whole.read(name))
    assert "warning[IB0514]" in ironbird("new", "project", "--from", "broken.fmu", cwd=tmp_path).stderr


def test_a_trace_that_cannot_be_written_draws(ironbird, tmp_path):
    (tmp_path / "a.ib").write_text(TESTED)
    (tmp_path / "traces" / "0001-doubles.csv").mkdir(parents=True)
    assert "IB0512" in ironbird("run", "--trace", "traces", cwd=tmp_path).stderr


def test_a_request_for_what_is_not_there_draws(binary, tmp_path):
    (tmp_path / "a.ib").write_text(TESTED)
    with serving(binary, tmp_path) as server:
        status, reply = server.request("GET", "/api/runs/7")
    assert (status, reply["diagnostics"][0]["code"]) == (404, "IB1505")
