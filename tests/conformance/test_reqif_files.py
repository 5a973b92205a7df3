"""Exports of DOORS, Polarion and ReqIF Studio. IRONBIRD_DATA names the folder that holds `reqif/`."""

import json
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ["IRONBIRD_DATA"]) / "reqif"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_every_object_is_accounted_for(document, name):
    first = document("import", FOLDER / name)["requirements"]
    assert len(set(first["added"])) + first["skipped"] == EXPECTED[name]["spec_objects"]
    assert document("import", FOLDER / name, "--check")["requirements"]["unchanged"] == len(first["added"]) > 0
    assert document("fmt", "--check")["changed"] == []
