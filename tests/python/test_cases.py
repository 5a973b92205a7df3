"""Every example."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir())


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_example(document, tmp_path, example):
    shutil.copytree(example, tmp_path, dirs_exist_ok=True)
    if (tmp_path / "build.sh").exists():
        subprocess.run(["sh", tmp_path / "build.sh"], check=True)
    assert document("check")["diagnostics"] == []
    assert document("run")["verdict"] == "passed"
    assert document("fmt", "--check")["changed"] == []
