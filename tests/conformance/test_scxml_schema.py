"""SCXML is valid under the W3C's schema. IRONBIRD_DATA names the folder that holds `scxml/xsd/`."""

import os
from pathlib import Path

import pytest
import xmlschema

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("options", [[], ["--each"]])
def test_charts_cases_and_drafts(document, tmp_path, options):
    schema = xmlschema.XMLSchema(Path(os.environ["IRONBIRD_DATA"]) / "scxml" / "xsd" / "scxml.xsd")
    (tmp_path / "draft.ib").write_text('mission M { phase A until "done"; path "P" nominal { A } }\n')
    for project in [ROOT / "tests" / "python" / "exchange.ib", ROOT / "examples" / "air-conditioning", "draft.ib"]:
        for file in document("export", "scxml", project, *options)["files"]:
            schema.validate(tmp_path / file)
