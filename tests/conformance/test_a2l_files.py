"""Other people's A2L files load, and their objects can be named. IRONBIRD_DATA names the folder with `a2l/`."""

import json
import os
import re
from pathlib import Path

import pytest

FOLDER = Path(os.environ["IRONBIRD_DATA"]) / "a2l"
# The other is a fragment, which one of these includes.
FILES = [path for path in sorted(FOLDER.rglob("*.a2l")) if path.name != "included.a2l"]


def project(folder, path, steps=""):
    system = f"system S {{ tick 1 s; part ecu: Gain(k = 1); part cal: a2l({json.dumps(str(path))}, ecu) }}\n"
    (folder / "s.ib").write_text(f'{system}scenario "Names" {{ set ecu.u = 1\n{steps}}}\n')


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_loads(document, tmp_path, path):
    project(tmp_path, path)
    assert document("check")["diagnostics"] == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_object_is_understood(document, tmp_path, path):
    """Reading a label that is not there works the object out, and then says only that."""
    text = path.read_text("latin-1")
    names = re.findall(r"/begin\s+(?:MEASUREMENT|CHARACTERISTIC|AXIS_PTS)\s+([\w.\[\]]+)", text)
    project(tmp_path, path, "".join(f"check cal.`{name}`.no_such_label == 0\n" for name in names))
    said = [diagnostic["message"] for diagnostic in document("check", exit_code=2 if names else 0)["diagnostics"]]
    understood = r"has no label|is a text$|is more than .* on X1$|is reached through a pointer$|has a \w+ block$"
    for message in said:
        # Some of these files are incomplete on purpose.
        if missing := re.search(r"`([^`]+)`, which is not defined$", message):
            assert not re.search(rf"/begin\s+(RECORD_LAYOUT|COMPU_\w+)\s+{re.escape(missing[1])}\s", text), message
        else:
            assert re.search(understood, message), message


def test_limits_of_a_component_of_an_instance(document, tmp_path):
    project(tmp_path, FOLDER / "xcp-lite/calibration_demo.a2l", "tune cal.cal_demo_2.params.map[8][15] = 101\n")
    [error] = document("check", exit_code=2)["diagnostics"]
    assert error["message"].endswith("0..100")
