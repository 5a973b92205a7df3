"""Other people's DBC files load, and decode their expected frames. IRONBIRD_DATA names the folder with `dbc/`."""

import csv
import json
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ["IRONBIRD_DATA"]) / "dbc"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_frames(document, tmp_path, name):
    vectors, is_valid = EXPECTED[name].get("vectors", []), "cantools_error" not in EXPECTED[name]
    lines = [
        f"({time}) can0 {one['id']:0{8 if one['extended'] else 3}X}##0{one['data']}\n"
        for time, one in enumerate(vectors)
    ]
    (tmp_path / "in.log").write_text("".join(lines))
    done = document("convert", "in.log", "out.csv", "--dbc", FOLDER / name, exit_code=0 if is_valid else 2)
    if not is_valid:
        assert [diagnostic["code"] for diagnostic in done["diagnostics"]] == ["IB1801"]
        return
    rows = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()))[1:]
    found = {(float(row[0]), row[2], row[3]): row[4] for row in rows}
    expected = {
        (time, one["message"], signal): value
        for time, one in enumerate(vectors)
        for signal, value in one["physical"].items()
    }
    assert found.keys() == expected.keys()
    for key, value in expected.items():
        assert json.loads(found[key]) == value, key
