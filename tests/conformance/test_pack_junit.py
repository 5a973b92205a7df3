"""A merged pack's JUnit is valid under Jenkins' schema. IRONBIRD_DATA names the folder that holds `junit/jenkins/`."""

import os
from pathlib import Path

import xmlschema


def test_a_merged_pack(ironbird, every_verdict):
    (every_verdict / "odd.ib").write_text('scenario "=<a>&\x01\'" { check false }\n')
    for number in "12":
        ironbird("run", "--shard", f"{number}/2", "--evidence", number, cwd=every_verdict)
    assert ironbird("merge", "1", "2", "--evidence", "pack", cwd=every_verdict).returncode == 4
    schema = xmlschema.XMLSchema(Path(os.environ["IRONBIRD_DATA"]) / "junit" / "jenkins" / "junit-10.xsd")
    schema.validate(every_verdict / "pack" / "junit.xml")
