"""MDF files from loggers and other tools give the expected values. IRONBIRD_DATA names the folder with `mdf4/`."""

import json
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ["IRONBIRD_DATA"]) / "mdf4"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
# Its master channel holds nanoseconds and says seconds, which is 317 years. Another channel has the same times.
OTHER_TIME = {"peak/simple.mf4": "abs_time"}


def formula(channel, times, is_whole):
    """The first values at their times, and the last, which only invalid samples may follow."""
    firsts = zip(times, channel["first"], strict=True)
    clauses = [f"eventually(x == {value!r} and abs(time / 1 s - {time!r}) < 1e-6)" for time, value in firsts]
    last = f"x == {channel['last'][0]!r}"
    ending = (
        f"eventually({last} and always({last}))"
        if is_whole
        else f"eventually({last}) and always({last} => always({last}))"
    )
    return " and ".join([*clauses, ending])


@pytest.mark.parametrize("name", [name for name in EXPECTED if not name.endswith(".mdf")])
def test_values(document, tmp_path, name):
    channels = [channel for channel in EXPECTED[name] if "first" in channel]
    clock = next((channel for channel in channels if channel["name"] == OTHER_TIME.get(name)), None)
    for channel in channels:
        kind = "int" if all(isinstance(value, int) and abs(value) < 2**63 for value in channel["first"]) else "real"
        # asammdf leaves out a unit that stands in the conversion, as that of these loggers' times does.
        unit = f" [{channel['unit'] or 's'}]"
        text = f'system S {{ tick 1 h; input x: {kind}{unit} }}\nrequirement "COUNT" {{ always(x == x) }}\n'
        if channel["first"]:
            times = [time / 1e9 for time in clock["first"]] if clock else channel["t_first"]
            most = max(other["valid_samples"] for other in channels if other["group"] == channel["group"])
            text += f'requirement "VALUES" {{ {formula(channel, times, channel["valid_samples"] == most)} }}\n'
        (tmp_path / "s.ib").write_text(text)
        options = ["--map", f"x={channel['name']}@{channel['group']}", *(["--time", clock["name"]] if clock else [])]
        done = document("monitor", "s.ib", FOLDER / name, *options, exit_code=0 if channel["first"] else 3)
        assert done["recordings"][0]["requirements"]["COUNT"]["fulfilled"] == channel["valid_samples"], channel


def test_version_3_is_refused_by_name(document, tmp_path):
    (tmp_path / "s.ib").write_text('system S { tick 1 s; input a: real }\nrequirement "R" { always(a > 0) }\n')
    done = document("monitor", "s.ib", FOLDER / "generated/v330.mdf", exit_code=2)
    assert "MDF 3.30" in done["diagnostics"][0]["message"]
