"""JUnit reports are valid under Jenkins' schema. IRONBIRD_DATA names the folder that holds `junit/jenkins/`."""

import os
from pathlib import Path

import pytest
import xmlschema


@pytest.fixture(scope="module")
def schema():
    return xmlschema.XMLSchema(Path(os.environ["IRONBIRD_DATA"]) / "junit" / "jenkins" / "junit-10.xsd")


def test_every_verdict_and_odd_names(ironbird, schema, every_verdict):
    (every_verdict / "odd.ib").write_text('scenario "<a>&\x01\'" { check false }\n')
    assert ironbird("run", "--junit", "out.xml", cwd=every_verdict).returncode == 4
    schema.validate(every_verdict / "out.xml")


def test_no_cases(ironbird, schema, tmp_path):
    (tmp_path / "empty.ib").write_text("system S { tick 1 s }\n")
    assert ironbird("run", "--junit", "out.xml", cwd=tmp_path).returncode == 3
    schema.validate(tmp_path / "out.xml")
