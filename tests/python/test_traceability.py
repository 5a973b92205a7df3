"""Importing requirements, and the matrix in a pack."""

import zipfile

import openpyxl
import pytest

REQIF = """<r:REQ-IF xmlns:r="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:h="http://www.w3.org/1999/xhtml">
<r:ATTRIBUTE-DEFINITION-STRING IDENTIFIER="i" LONG-NAME="ReqIF.ForeignID"/>
<r:ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="t" LONG-NAME="ReqIF.Text"/>
<r:ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="c" LONG-NAME="ReqIF.ChapterName"/>{}</r:REQ-IF>"""
OBJECT = """<r:SPEC-OBJECT IDENTIFIER="_{0}"><r:VALUES>
<r:ATTRIBUTE-VALUE-STRING THE-VALUE="{0}"><r:DEFINITION><r:REF>i</r:REF></r:DEFINITION></r:ATTRIBUTE-VALUE-STRING>
<r:ATTRIBUTE-VALUE-XHTML><r:DEFINITION><r:REF>{1}</r:REF></r:DEFINITION><r:THE-VALUE><h:div>{2}</h:div></r:THE-VALUE>
</r:ATTRIBUTE-VALUE-XHTML></r:VALUES></r:SPEC-OBJECT>"""


@pytest.mark.parametrize("name", ["spec.reqif", "spec.reqifz"])
def test_reqif(document, tmp_path, name):
    prose = "<h:p>Stay <h:b>below</h:b>\n 10<h:sup>3</h:sup> &amp;</h:p><h:ul><h:li>stop</h:li></h:ul>then rest"
    text = REQIF.format(
        OBJECT.format(1, "c", "Chapter") + OBJECT.format(2, "t", prose) + OBJECT.format(3, "x", "Unnamed")
    )
    (tmp_path / "spec.reqif").write_text(text)
    with zipfile.ZipFile(tmp_path / "spec.reqifz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("in/spec.reqif", text)
        archive.writestr("__MACOSX/in/._spec.reqif", b"\0\5\x16\7")
    assert document("import", name, "--prefix", "R-")["requirements"]["skipped"] == 1
    assert (tmp_path / "requirements/spec.ib").read_text() == (
        '/// Stay below 10^3 &\n/// - stop\n/// then rest\nrequirement "R-2"\n\n/// Unnamed\nrequirement "R-3"\n'
    )


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_importing_again_keeps_formulas_and_comments(document, tmp_path, ending):
    source = """{}// Agreed in review.
{}requirement "A" {{ always(x   or true) }} // Mine.
system S {{ tick 1 s; input x: bool }}; {}requirement "B"
/// Stays.
requirement "C"
""".replace("\n", ending)
    path = tmp_path / "own.ib"
    path.write_bytes(source.format(f"/// Old{ending}", f"/// wording.{ending}", "").encode())
    (tmp_path / "spec.csv").write_text(
        'Export;;\nID;Owner;Text\n;;A heading\nA;x;"New;\n""line"""\nB;y;Bee\nC;;\n"D ""1""";;Dee\n'
    )
    assert document("import", "spec.csv", "--check", exit_code=1)["changed"] == ["own.ib", "requirements/spec.ib"]
    summary = document("import", "spec.csv")["requirements"]
    assert (summary["added"], summary["updated"], summary["to_review"]) == (['D "1"'], ["A", "B"], ["A"])
    expected = source.format(f'/// New;{ending}/// "line"{ending}', "", f"{ending}/// Bee{ending}")
    assert path.read_bytes() == expected.encode()
    assert document("import", "spec.csv", "--check")["changed"] == []
    assert document("check")["ready"]
    (tmp_path / "spec.csv").write_text("ID,Text\nB,Bee\n")
    assert document("import", "spec.csv")["requirements"]["gone"] == ['D "1"']


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", b"ID,Text\nA,one\nA,two\n", "line 3, column `ID`: `A` is also the ID in line 2"),
        ("a.csv", b"Number,Text\nA,one\n", "has no column `id`"),
        ("a.csv", b"ID,Text\nA,5 \xb0C\n", "not UTF-8"),
        ("a.reqif", b"<REQ-IF xmlns='urn:other'/>", "it is not ReqIF"),
        ("a.reqif", b"<REQ-IF>", "not well-formed"),
        ("a.doc", b"", "of no format"),
    ],
)
def test_refusal(document, tmp_path, name, text, expected):
    (tmp_path / name).write_bytes(text)
    assert expected in document("import", name, exit_code=2)["diagnostics"][0]["message"]
    assert list(tmp_path.iterdir()) == [tmp_path / name]


def sheets(path):
    return {sheet.title: list(sheet.values)[1:] for sheet in openpyxl.load_workbook(path)}


def test_matrix(document, tmp_path):
    (tmp_path / "s.ib").write_text("""system S { tick 1 s; input n: int }
    /// =1+1
    requirement "SMALL" { always(n < 2) }
    requirement "NEVER" { always(n > 9 => n > 10) }
    requirement "LINKED"
    requirement "ALONE"
    scenario "Up" { verifies "LINKED"; sweep n = 1, 2; run 1 tick }
    """)
    document("run", "--evidence", "pack", exit_code=1)
    book = sheets(tmp_path / "pack/traceability.xlsx")
    assert book["Matrix"] == [
        ("SMALL", "=1+1", "formal", "failed", "1 failed, 1 passed", "passed", "failed"),
        ("NEVER", None, "formal", "untested", "2 vacuous", "vacuous", "vacuous"),
        ("LINKED", None, "informal", "failed", "1 failed, 1 passed", "passed *", "failed *"),
        ("ALONE", None, "informal", "untested", None, None, None),
    ]
    assert openpyxl.load_workbook(tmp_path / "pack/traceability.xlsx")["Matrix"]["B2"].data_type == "s"
    assert [row[0] for row in book["Untested"]] == ["NEVER", "ALONE"]
    assert "2 requirements that no case of this run tests" in (tmp_path / "pack/report.html").read_text()
    imported = document("import", "pack/traceability.xlsx#Matrix", "s.ib")
    assert imported["requirements"]["unchanged"] == 1


def test_ids_that_no_requirement_has(document, every_verdict):
    document("run", "--evidence", "pack", exit_code=4)
    undeclared = sheets(every_verdict / "pack/traceability.xlsx")["Undeclared IDs"]
    assert undeclared == [("DIV-1", None, "undeclared", "passed", "2 passed")]


def test_a_simplified_value_gives_way_to_the_original(document, tmp_path):
    original = '-XHTML IS-SIMPLIFIED="true"><r:THE-ORIGINAL-VALUE><h:p>10<h:sup>3</h:sup></h:p></r:THE-ORIGINAL-VALUE>'
    (tmp_path / "spec.reqif").write_text(REQIF.format(OBJECT.format(1, "t", "103").replace("-XHTML>", original, 1)))
    document("import", "spec.reqif")
    assert (tmp_path / "requirements/spec.ib").read_text() == '/// 10^3\nrequirement "1"\n'


def test_what_is_struck_out_is_no_part_of_the_wording(document, tmp_path):
    prose = "Stop within <h:del>5<h:b>0</h:b></h:del><h:ins>6</h:ins> "
    prose += '<h:span style="text-decoration:line-through">m</h:span>s'
    (tmp_path / "spec.reqif").write_text(REQIF.format(OBJECT.format(1, "t", prose)))
    document("import", "spec.reqif")
    assert (tmp_path / "requirements/spec.ib").read_text() == '/// Stop within 6 s\nrequirement "1"\n'
