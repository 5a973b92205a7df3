"""What counts as a project, and the commands that do not run one."""

import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "fmu"
SYSTEM = "system S {\n  tick 1 s\n}\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def passing(name):
    return f'scenario "{name}" {{\n  check true\n}}\n'


def codes(document):
    return [diagnostic["code"] for diagnostic in document["diagnostics"]]


@pytest.fixture(scope="module")
def heater(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("example") / "fmu")
    subprocess.run(["sh", folder / "build.sh"], check=True)
    return folder / "heater.fmu"


def test_files_are_found_once_and_ordered_by_path(document, tmp_path):
    write(tmp_path, {"z.ib": SYSTEM + passing("z"), "b/c.IB": passing("c"), "a.ib": passing("a")})
    write(tmp_path, {".hidden/x.ib": "?", "._a.ib": "?", "notes.txt": "?"})
    for link, target in {"b/loop": "..", "dangling.txt": "gone", ".#a.ib": "gone", "zz.ib": "a.ib"}.items():
        (tmp_path / link).symlink_to(target)
    assert [case["name"] for case in document("list")["cases"]] == ["a", "c", "z"]
    assert [case["name"] for case in document("list", "z.ib")["cases"]] == ["z"]


def test_a_source_that_cannot_be_read_is_never_left_out(document, tmp_path):
    write(tmp_path, {"a.ib": SYSTEM + passing("a")})
    (tmp_path / "b.ib").symlink_to("gone")
    assert codes(document("run", exit_code=2)) == ["IB0502"]


def test_a_file_saved_on_windows_gives_the_same_result(document, every_verdict):
    source = every_verdict / "divider.ib"
    clean = document("run", exit_code=4)
    source.write_text(source.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert document("run", exit_code=4) == clean


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 4), ("utf-16", 1)])
def test_another_encoding_is_named(document, tmp_path, encoding, line):
    (tmp_path / "a.ib").write_text(SYSTEM + "// 20 °C\n", encoding=encoding)
    (error,) = document("check", exit_code=2)["diagnostics"]
    assert (error["code"], error["place"]["line"]) == ("IB0504", line)


@pytest.mark.parametrize("command", ["check", "fmt", "list", "run"])
def test_a_folder_without_sources_is_no_project(document, command):
    assert codes(document(command, exit_code=2)) == ["IB0503"]


def test_check_gives_no_verdict(document, every_verdict):
    assert document("check") == {"format": 1, "ready": True, "scenario_count": 4, "case_count": 5, "diagnostics": []}
    write(every_verdict, {"more.ib": 'scenario "Misspelt" { check shaer > 0 }\n'})
    checked = document("check", exit_code=2)
    assert (checked["ready"], checked["diagnostics"][0]["place"]["file"]) == (False, "more.ib")


def test_fmt_rewrites_only_when_asked_and_able(document, tmp_path):
    untidy = "system   S{\ntick 1 s\n}\n"
    write(tmp_path, {"a.ib": untidy, "b.ib": passing("b"), "c.ib": "scenario {"})
    (tmp_path / "a.ib").chmod(0o640)
    document("fmt", exit_code=2)
    (tmp_path / "c.ib").unlink()
    assert document("fmt", "--check", exit_code=1)["changed"] == ["a.ib"]
    assert (tmp_path / "a.ib").read_text() == untidy
    assert document("fmt")["changed"] == ["a.ib"]
    assert ((tmp_path / "a.ib").read_text(), (tmp_path / "a.ib").stat().st_mode & 0o777) == (SYSTEM, 0o640)
    assert document("fmt", "--check")["changed"] == []


def test_explain(document):
    assert "Hardware" in document("explain", "ib0509")["codes"][0]["explanation"]
    assert {"IB0401", "IB0501"} < {entry["code"] for entry in document("explain")["codes"]}
    assert codes(document("explain", "IB9999", exit_code=2)) == ["IB0515"]


def assert_new_project_is_sound(document, source, before, after):
    """It passes and is tidy, and its checks notice a change to the system."""
    assert document("check", source.parent)["diagnostics"] == []
    document("fmt", source.parent, "--check")
    document("run", source.parent)
    source.write_text(source.read_text().replace(before, after))
    document("run", source.parent, exit_code=1)


def test_new(document, tmp_path):
    assert document("new", "my/demo")["created"] == ["my/demo/main.ib"]
    assert_new_project_is_sound(document, tmp_path / "my/demo/main.ib", "then 25", "then 5")


def test_new_from_an_fmu(document, tmp_path, heater):
    assert document("new", "demo", "--from", heater)["created"] == ["demo/main.ib", "demo/heater.fmu"]
    assert_new_project_is_sound(document, tmp_path / "demo/main.ib", '.fmu")', '.fmu", capacity = 1)')


def test_new_beside_its_fmu(document, tmp_path, heater):
    shutil.copy(heater, tmp_path)
    assert document("new", ".", "--from", "heater.fmu")["created"] == ["main.ib"]


@pytest.mark.parametrize("existing", ["demo", "demo/main.ib", "demo/deep/other.ib", "demo/heater.fmu"])
def test_new_never_overwrites(document, tmp_path, heater, existing):
    write(tmp_path, {existing: "mine"})
    assert codes(document("new", "demo", "--from", heater, exit_code=2)) == ["IB0513"]
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_new_from_a_broken_fmu_writes_nothing(document, tmp_path):
    write(tmp_path, {"broken.fmu": "no archive"})
    assert codes(document("new", "demo", "--from", "broken.fmu", exit_code=2)) == ["IB0401"]
    assert not (tmp_path / "demo").exists()


def test_an_fmu_is_found_from_the_file_that_names_it(document, tmp_path, heater):
    write(tmp_path, {"model/rig.ib": 'system S { tick 1 s; part p: fmu("../heater.fmu") }\n', "a.ib": passing("a")})
    (error,) = document("run", exit_code=2)["diagnostics"]
    assert (error["code"], error["place"]["file"]) == ("IB0502", "model/rig.ib")
    shutil.copy(heater, tmp_path)
    document("run")


def test_a_dangling_link_may_be_a_folder_of_tests(document, tmp_path):
    write(tmp_path, {"a.ib": SYSTEM + passing("a")})
    (tmp_path / "shared-tests").symlink_to("gone")
    assert "shared-tests" in document("run", exit_code=2)["diagnostics"][0]["message"]
