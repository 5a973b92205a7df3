"""Test vectors and sweeps over rows: what they refuse, and files that other programs wrote."""

import zipfile

import openpyxl
import pytest

SYSTEM = """system Sum {
  tick 10 ms
  input step: real [bar] in 0..10
  output total: real [bar]
  output count: int
  total = prev total + step
  count = prev count + 1
}
"""


@pytest.fixture
def run(document, tmp_path):
    def run(steps, table=None, **options):
        (tmp_path / "sum.ib").write_text(f'{SYSTEM}scenario "S" {{ {steps} }}\n')
        if table:
            (tmp_path / "a.csv").write_text(table)
        return document("run", **options)

    return run


VECTORS, SWEEP = 'vectors "a.csv"', 'sweep "a.csv"; run 1 tick; check total < limit'
REPLAY = 'replay "a.csv"; check total == 0 for 10 ms'


@pytest.mark.parametrize(
    ("steps", "table", "expected"),
    [
        (VECTORS, "time,step,totl\n0.01,1,1\n", "column `totl`: it names no signal"),
        (VECTORS, "time,,total\n0.01,1,1\n", "column 2 has values, but no heading"),
        (VECTORS, "time,step\n0.01,1\n0.015,1\n", "line 3, column `time`: 15 ms is not a multiple of the tick"),
        (VECTORS, "time,step\n0.01,1\n0.01,2\n", "also the time of the row before"),
        (VECTORS, "time,step\n0.02,1\n0.01,2\n", "time runs backwards"),
        (VECTORS, "time,step\n0.01,11\n", "line 2, column `step`: 11 is outside the range"),
        (VECTORS, "time,step [V]\n0.01,1\n", "V and bar measure different things"),
        (VECTORS, "time,count [m]\n0.01,1\n", "`count` declares no unit"),
        (VECTORS, "time,count\n0.01,1.5\n", "`1.5` is not a whole number"),
        (VECTORS, "time,total,total tol\n0.01,1,-1\n", "cannot be negative"),
        (VECTORS, "time,total,total tol\n0.01,1,inf\n", "infinite"),
        (VECTORS, "time,expected step\n0.01,1\n", "only what the system computes"),
        (VECTORS, "time,total\n", "has no rows"),
        (VECTORS + " { count +- 1 }", "time,total\n0.01,0\n", "expects no number of `count`"),
        ("sweep step = 1, 9; " + VECTORS, "time,step,total\n0.01,1,1\n", "replaces the swept `step` before any tick"),
        ("sweep step = 1, 9; " + VECTORS, "time,step\n0,1\n0.02,\n", "replaces the swept `step` before any tick"),
        (REPLAY, "time,stap\n0,1\n", "has no `step`, but has `stap`"),
        (REPLAY, "time,Rig.Step [bar]\n0,1\n", "has no `step`, but has `Rig.Step [bar]`"),
        (SWEEP, "step,limit,stp\n1,2,3\n", "column `stp`: it names no signal"),
        (SWEEP, "step,limit\n1,2\n,2\n", "line 3, column `step`: the cell has no value"),
        (SWEEP, "total,limit\n1,2\n", "the system computes this signal"),
        (SWEEP, "step,limit [kPa]\n1,200\n", "`limit` is in kPa, but `total` is in bar"),
        (SWEEP + "; sweep step = 1, 2", "step,limit\n1,2\n", "given twice"),
    ],
)
def test_refusal(run, steps, table, expected):
    assert expected in run(steps, table, exit_code=2)["diagnostics"][0]["message"]


def test_workbook(run, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    for name, last in [("Good", 3.75), ("Bad", 4)]:
        sheet = book.create_sheet(name)
        for row in [
            [None, "Title"],
            [],
            [None, "Time [ms]", "Step", "Total"],
            [None, 10, 1.25, 1.25],
            [None, 30, None, last],
        ]:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert "both sheet `Good` and sheet `Bad`" in run('vectors "a.xlsx"', exit_code=2)["diagnostics"][0]["message"]
    assert run('vectors "a.xlsx#Good"')["cases"][0]["ticks"] == 3
    [mismatch] = run('vectors "a.xlsx#Bad"', exit_code=1)["cases"][0]["steps"][0]["mismatches"]
    assert mismatch == "`a.xlsx#Bad` row 5, column `Total`: expected 4 [bar], found 3.75"


def test_a_trace_serves_as_vectors(run, document, tmp_path):
    run("set step = 0.1; run 7 ticks; set step = 3; run 2 ticks; check count == 9")
    document("run", "--trace", "traces")
    [trace] = (tmp_path / "traces").iterdir()
    assert run(VECTORS, trace.read_text())["cases"][0]["ticks"] == 9


@pytest.mark.parametrize(
    ("tolerance", "exit_code"), [("0.5 degC", 1), ("9 degF", 0), ("8 degF", 1), ("5 K", 0), ("2%", 0), ("1.5 %", 1)]
)
def test_a_tolerance_with_its_own_unit_is_a_difference_or_a_share(document, tmp_path, tolerance, exit_code):
    source = 'system S { tick 1 s; output y: real [K]; y = 300 }\nscenario "V" { vectors "a.csv" }\n'
    (tmp_path / "s.ib").write_text(source)
    (tmp_path / "a.csv").write_text(f"time,y,y tol\n1,304.9,{tolerance}\n")
    document("run", exit_code=exit_code)


def test_a_formula_without_a_value_is_no_empty_cell(run, tmp_path):
    book = openpyxl.Workbook()
    for row in [["=TODAY()"], ["time", "step", "total"], [0.01, 1, 1, "=SUM(C:C)"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    run('vectors "a.xlsx"')
    book.active.append([0.02, 1, "=B4*99"])
    book.save(tmp_path / "a.xlsx")
    [refusal] = run('vectors "a.xlsx"', exit_code=2)["diagnostics"]
    assert "row 4, column `total` was saved without its value" in refusal["message"]


def test_a_workbook_that_unpacks_beyond_the_limit(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.filelist[0].file_size = 5 << 30
    assert "unpacks to over 4 GiB" in run('vectors "a.xlsx"', exit_code=2)["diagnostics"][0]["message"]


def test_a_trace_never_replaces_the_vectors_that_it_became(run, document, tmp_path):
    run("run 2 ticks; check count == 2")
    document("run", "--trace", "golden")
    run('vectors "golden/0001-s.csv"')
    assert document("run", "--trace", "golden", exit_code=2)["diagnostics"][0]["code"] == "IB0510"
    (tmp_path / "golden" / "0001-s.csv").rename(tmp_path / "golden" / "0001-kept.csv")
    run('vectors "golden/0001-kept.csv"')
    document("run", "--trace", "golden")


def test_a_failed_lookup_is_no_empty_cell(run):
    [error] = run(VECTORS, "time,step,total\n0.01,1,#N/A\n0.02,1,2\n", exit_code=2)["diagnostics"]
    assert "line 2, column `total`: `#N/A`" in error["message"]


def test_a_cell_merged_over_rows_counts_in_each(run, tmp_path):
    book = openpyxl.Workbook()
    for row in [["time", "step", "total"], [None, "bar", "bar"], [0.01, 1, 1], [0.02, 0], [0.03, 1], [0.04, 1]]:
        book.active.append(row)
    book.active.merge_cells("A1:A2")
    for cells, exit_code in [("C3:C4", 0), ("C3:C5", 1)]:
        book.active.merge_cells(cells)
        book.save(tmp_path / "a.xlsx")
        run('vectors "a.xlsx"', exit_code=exit_code)
        book.active.unmerge_cells(cells)


def test_a_sweep_holds_until_the_table_takes_over(run):
    cases = run("sweep step = 1, 9; " + VECTORS, "time,step,total\n0.01,,1\n0.02,0,1\n", exit_code=1)["cases"]
    assert [case["verdict"] for case in cases] == ["passed", "failed"]


def test_a_heading_merged_over_a_row_of_groups_names_its_column(run, tmp_path):
    book = openpyxl.Workbook()
    for row in [["time", "Inputs", "Expected", "count"], [None, "step", "total"], [0.01, 1, 1, 99]]:
        book.active.append(row)
    book.active.merge_cells("A1:A2")
    book.active.merge_cells("D1:D2")
    book.save(tmp_path / "a.xlsx")
    [mismatch] = run('vectors "a.xlsx"', exit_code=1)["cases"][0]["steps"][0]["mismatches"]
    assert mismatch == "`a.xlsx` row 3, column `count`: expected 99, found 1"


@pytest.mark.parametrize(("beside", "exit_code"), [([99], 2), (["checked"], 0), ([None, 99], 0)])
def test_values_that_adjoin_a_sheets_table_need_a_heading(run, tmp_path, beside, exit_code):
    book = openpyxl.Workbook()
    for row in [["time", "step", "total"], [0.01, 1, 1, *beside], [0.02, 1, 2]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    run('vectors "a.xlsx"', exit_code=exit_code)


@pytest.mark.parametrize(
    ("shown", "value"), [('0 "kPa"', 200), ('0.0\\ "bar"', 2), ('0 "bottles"', 2), ('0," kPa"', 2)]
)
def test_a_unit_in_a_cells_format_counts(run, tmp_path, shown, value):
    book = openpyxl.Workbook()
    for row in [["time", "step", "total"], [0.01, value, 2]]:
        book.active.append(row)
    book.active["B2"].number_format = shown
    book.save(tmp_path / "a.xlsx")
    run('vectors "a.xlsx"')
