"""The restbus encodes and decodes other people's DBC files as cantools does. IRONBIRD_DATA holds `dbc/`."""

import os
import random
import shutil
from pathlib import Path

import cantools
import pytest
from bus_scenarios import agreement

FOLDER = Path(os.environ["IRONBIRD_DATA"]) / "dbc"


def load(path):
    try:
        return cantools.database.load_file(path, strict=False)
    except cantools.database.Error:
        return None


def is_usable(message):
    """cantools does not encode signals that overlap or stick out."""
    try:
        message.refresh(strict=True)
    except cantools.database.Error:
        return False
    names = [signal.name for signal in message.signals]
    return 0 < message.length <= 64 and len(set(names)) == len(names) > 0 and all(s.scale for s in message.signals)


DATABASES = {
    str(path.relative_to(FOLDER)): database
    for path in sorted(FOLDER.rglob("*.dbc"))
    if (database := load(path)) and any(map(is_usable, database.messages))
}


@pytest.mark.parametrize("name", DATABASES)
def test_frames_agree_with_cantools(document, tmp_path, name):
    shutil.copy(FOLDER / name, tmp_path / "bus.dbc")
    source, frames = agreement(DATABASES[name], "bus.dbc", random.Random(1), 2, is_usable)
    (tmp_path / "bus.ib").write_text(source)
    assert frames > 0
    assert document("run")["verdict"] == "passed"
