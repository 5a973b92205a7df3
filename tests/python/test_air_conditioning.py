"""The air-conditioning example, with and without the fault that docs/air-conditioning.md describes."""

import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "air-conditioning"
RIGHT = "flow = if not fan_on then HIGH_FLOW else if cruising then ECONOMY_FLOW else NORMAL_FLOW"
WRONG = "flow = if cruising then ECONOMY_FLOW else if not fan_on then HIGH_FLOW else NORMAL_FLOW"


@pytest.fixture(autouse=True)
def example(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))


def test_every_case_passes_in_both_profiles(document):
    for profile in ["mil", "sil"]:
        assert document("run", "--profile", profile)["counts"]["passed"] == 31
    assert document("run", "--profile", "mil,sil", "--class", "nominal")["counts"]["passed"] == 1


def test_the_fault_shows_at_some_test_points_only(document, tmp_path):
    control = tmp_path / "control.ib"
    control.write_text(control.read_text().replace(RIGHT, WRONG))
    cases = {case["name"]: case for case in document("run", exit_code=1)["cases"]}
    assert cases["Flight/Gate to gate"]["verdict"] == "passed"
    assert cases["Flight/Fan failure [FanFailure in Descent]"]["verdict"] == "passed"
    caught = cases["Flight/Fan failure [FanFailure in TaxiOut]"]
    assert caught["requirements"]["VENTILATION"]["verdict"] == "failed"
    assert caught["flight"]["failures"][0]["phase"] == "Cruise"
    assert sum(case["verdict"] == "failed" for case in cases.values()) == 15
