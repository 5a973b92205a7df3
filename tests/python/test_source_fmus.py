"""FMUs that bring C sources in place of a binary."""

import json
import zipfile

import pytest
from fmu_rig import BUILD, SOURCES, SYSTEM, runner, scenario, verdicts

BOUNCES = SYSTEM + scenario("run 1 s", "check plant.first_bounce == 0.5 +- 1e-9")


@pytest.fixture
def run(ironbird, tmp_path):
    """Runs the bouncing ball from an FMU with these entries under `sources`, and the ball's own C as `model/ball.c`."""

    def run(description, entries):
        with zipfile.ZipFile(tmp_path / "sources.zip", "w") as archive:
            archive.writestr("modelDescription.xml", description)
            for name, text in ({"model/ball.c": (SOURCES / "ball.c").read_text()} | entries).items():
                archive.writestr(f"sources/{name}", text)
        return runner(ironbird, tmp_path)(tmp_path / "sources.zip", BOUNCES, "--evidence", "pack")

    return run


@pytest.mark.parametrize("identifier", ["ball", "misnamed"])
def test_the_build_description_is_followed(run, tmp_path, identifier):
    listed = """<SourceFile name="all.c"/><IncludeDirectory name="model"/><PreprocessorDefinition name="FMI" value="3"/>
        <PreprocessorDefinition name="BROKEN" optional="true"/>"""
    source = '#include "ball.c"\n#ifdef BROKEN\n#error\n#endif\n'
    result = run(
        (SOURCES / "ball3.xml").read_text(), {"buildDescription.xml": BUILD.format(identifier, listed), "all.c": source}
    )
    assert verdicts(result) == ["passed"]
    inputs = json.loads((tmp_path / "pack" / "record.json").read_text())["provenance"]["inputs"]
    assert [one["kind"] for one in inputs] == ["source", "fmu", "compiler"]


def listing(*names):
    files = "".join(f'<File name="{name}"/>' for name in names)
    kind = f'<ModelExchange modelIdentifier="ball"><SourceFiles>{files}</SourceFiles></ModelExchange>'
    return (SOURCES / "ball2.xml").read_text().replace('<ModelExchange modelIdentifier="ball"/>', kind)


def test_fmi_2_lists_its_sources_and_gets_our_headers(run):
    entries = {
        "all.c": '#define FMI 2\n#include "model/ball.c"\n',
        "version.c": '#include "fmi2Functions.h"\nconst char *fmi2GetVersion(void) { return fmi2Version; }\n',
        "fmi2Functions.h": "#error\n",
    }
    assert verdicts(run(listing("all.c", "version.c"), entries)) == ["passed"]


@pytest.mark.parametrize(
    ("name", "text", "code", "words"),
    [
        ("a.c", "int a = ;", "IB0408", "sources/a.c:1"),
        ("a.c", "void far(void); void near(void) { far(); }", "IB0408", "nothing defines `far`"),
        ("a.cpp", "", "IB0408", "`a.cpp` is not C"),
        ("../../a.c", None, "IB0402", "leads outside"),
    ],
)
def test_what_cannot_be_built_is_refused(run, name, text, code, words):
    [refusal] = json.loads(run(listing(name), {} if text is None else {name: text}).stdout)["diagnostics"]
    assert refusal["code"] == code
    assert words in refusal["message"]
