"""The workbench, by clicking in Chromium."""

import contextlib
import shutil
import zipfile

from playwright.sync_api import expect
from workbench_page import MISSION, open_workbench  # noqa: F401 (a fixture)
from workbench_server import ENDLESS, LAG, serving

MARKUP = '<img src=x onerror=alert(1)> & "q" \\'
STEPS = """
scenario "Steps" {
  // About the input.
  set gain.u = 10 // volts
  run 1 s; note "on one line"
  check lag.y > 9 // too high
}
campaign "All" { "Steps" }
"""


def test_the_worked_example(workbench, ironbird, tmp_path):
    bench = workbench(LAG)
    bench.form("New scenario", {"Scenario name": "Lag reaches 8 within 1 s"}, "Create")
    bench.form("Add step", {"Action": "Set input", "Signal": "gain.u", "Value": "10"}, "Apply step")
    bench.form("Add step", {"Action": "Run system", "Ticks": "100"}, "Apply step")
    bench.sees("Run 100 ticks (1000 ms)")
    bench.click("Add step")
    bench.fill({"Action": "Check output", "Signal": "lag.y", "Comparison": ">", "Tolerance": "0"})
    bench.sees("Enter an expected value.")
    expect(bench.page.get_by_role("button", name="Apply step")).to_be_disabled()
    bench.assert_accessible()
    bench.fill({"Expected value": "8"})
    bench.page.keyboard.press("Enter")
    expect(bench.page.get_by_role("button", name="Add step")).to_be_focused()
    written = '\nscenario "Lag reaches 8 within 1 s" {\n  set gain.u = 10\n  run 100 ticks\n  check lag.y > 8\n}\n'
    assert bench.save() == LAG + written
    bench.click("Select Lag reaches 8 within 1 s", role="checkbox")
    bench.click("Check")
    bench.sees("Ready to run 1 case in MIL. This is not a test verdict.")
    bench.assert_accessible()
    bench.click("Run scenario")
    bench.sees("1/1 cases passed")
    bench.click("Scenarios", role="link")
    bench.page.reload()
    bench.page.get_by_role("link", name="MIL · passed · 1/1").click()
    bench.sees("lag.y = 8.6466")
    expect(bench.page.locator(".lanes")).to_contain_text("lag.y8.6466")
    bench.assert_accessible()
    with bench.page.expect_download() as download:
        bench.click("Download Evidence pack")
    zipfile.ZipFile(download.value.path()).extractall(tmp_path / "pack")
    assert ironbird("verify", tmp_path / "pack").returncode == 0


def test_a_scenario_is_written_and_debugged_from_the_keyboard(workbench):
    bench = workbench(LAG)
    keyboard = bench.page.keyboard
    for opener, typed in [("New scenario", ["Keys"]), ("Add step", ["Run s", "2"])]:
        bench.tab_to(opener)
        keyboard.press("Enter")
        for number, text in enumerate(typed, 1):
            keyboard.type(text)
            keyboard.press("Enter" if number == len(typed) else "Tab")
        expect(bench.page.get_by_role("dialog")).to_have_count(0)
    keyboard.press("Control+s")
    expect(bench.page.get_by_role("group", name="Definition")).to_contain_text("Saved")
    assert bench.file.read_text() == LAG + '\nscenario "Keys" {\n  run 2 ticks\n}\n'
    for name in "Debug", "One tick":
        bench.tab_to(name)
        keyboard.press("Enter")
    bench.sees("Tick 1 · 10 ms")
    keyboard.press("Enter")
    bench.sees("Tick 2 · 20 ms")


def test_edits_keep_comments_and_line_endings_and_can_be_undone(workbench):
    source = "\ufeff" + (LAG + STEPS).replace("\n", "\r\n")
    bench = workbench(source)
    bench.form("Edit step 1", {"Value": "12"}, "Apply step")
    bench.page.reload()
    assert bench.save() == source.replace("= 10 //", "= 12 //")
    bench.click("Remove step 3")
    expect(bench.page.locator("ol.steps > li")).to_have_count(3)
    bench.click("Move step 1 down")
    expect(bench.page.get_by_role("button", name="Move step 2 down")).to_be_focused()
    bench.form("Add sweep", {"Signal": "gain.k", "Values": "1, 2"}, "Apply step")
    steps = [
        "sweep gain.k = 1, 2",
        "run 1 s",
        "// About the input.",
        "set gain.u = 12 // volts",
        "check lag.y > 9 // too high",
    ]
    assert "".join(f"  {step}\r\n" for step in steps) in bench.save()
    for _ in range(3):
        bench.page.keyboard.press("Control+z")
        expect(bench.page.locator("[aria-busy]")).to_have_count(0)
    assert bench.save() == source.replace("= 10 //", "= 12 //")


def test_applying_a_step_unchanged_keeps_its_meaning(workbench):
    steps = {
        "check masks": "check masks == true",
        "check not masks or leak for 2 s": None,
        "check altitude + 1 == 1 +- 0.5 for 2 ticks": None,
        "check masks == (leak and masks)": None,
        "wait until altitude >= -1 within 1 s..2 s": None,
        'note "a \\"b\\" \\\\ ü"': None,
    }
    bench = workbench(MISSION + 'scenario "S" {\n' + "".join(f"{step}\n" for step in steps) + "}\n")
    for number in range(len(steps)):
        bench.form(f"Edit step {number + 1}", {}, "Apply step")
    assert bench.save().splitlines()[-len(steps) - 1 : -1] == [new or old for old, new in steps.items()]


def test_an_invalid_step_is_refused_in_its_dialog(workbench):
    bench = workbench(LAG + STEPS)
    bench.click("Edit step 2")
    bench.fill({"Ticks": "15 ms"})
    bench.click("Apply step")
    expect(bench.page.get_by_role("dialog")).to_contain_text("IB0")
    bench.page.keyboard.press("Escape")
    expect(bench.page.get_by_role("button", name="Save", exact=True)).to_be_disabled()


def test_changes_on_disk_show_and_a_conflict_loses_neither_version(workbench):
    bench = workbench(LAG + STEPS)
    bench.sees("lag.y > 9")
    bench.file.write_text(LAG + STEPS.replace("> 9", "> 7"))
    bench.sees("lag.y > 7")
    bench.form("Edit step 1", {"Value": "11"}, "Apply step")
    bench.file.write_text(theirs := LAG + STEPS.replace("> 9", "> 6"))
    bench.sees("Changed on disk too")
    bench.click("Save")
    bench.sees("has changed on disk, so nothing was saved")
    assert bench.file.read_text() == theirs
    bench.click("Resolve", "Keep my draft")
    assert "gain.u = 11" in bench.save()
    bench.click("Undo")
    assert bench.save() == theirs


def test_markup_stays_text_and_a_failure_leads_to_its_step(workbench):
    bench = workbench(LAG + STEPS)
    bench.click("Rename")
    bench.fill({"Scenario name": MARKUP})
    bench.page.keyboard.press("Enter")
    expect(bench.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    bench.form("Link requirements", {"Requirement IDs": MARKUP}, "Apply step")
    bench.click("All", role="link")
    bench.click("Save and run campaign")
    bench.sees("0/1 cases passed")
    expect(bench.page.locator(".case .name")).to_contain_text(MARKUP)
    assert bench.page.locator("img").count() == 0
    bench.page.get_by_role("link", name="Open the failed step").click()
    expect(bench.page.locator(".target")).to_contain_text("lag.y > 9")
    bench.form("Edit step 4", {"Expected value": "8"}, "Apply step")
    bench.click("Save and run scenario")
    bench.page.get_by_label("Compare with").select_option("1")
    bench.sees("1 with another verdict")
    bench.click("Requirements", role="link")
    expect(bench.page.locator(".grid")).to_contain_text(MARKUP)
    assert bench.page.locator("img").count() == 0


def test_a_campaign_runs_in_mil_and_sil(workbench):
    assert shutil.which("cc"), "SIL needs a C compiler"
    bench = workbench(LAG + 'scenario "A" { check lag.y == 0 for 1 s }\nscenario "B" { check lag.y < 1 for 1 s }\n')
    bench.click("Select all", role="checkbox")
    bench.form("Save selection as campaign", {"Campaign name": "Both"}, "Create")
    assert bench.save().endswith('campaign "Both" {\n  "A"\n  "B"\n}\n')
    bench.form("Sweep or repeat B", {"Action": "Repeat", "Repetitions": "2"}, "Apply step")
    bench.click("Save and run in MIL and SIL")
    bench.sees("MIL/SIL · passed · 3/3")
    bench.sees("MIL passed · SIL passed · largest difference 0")
    bench.click("Scenarios", role="link")
    bench.click("Delete")
    assert (
        bench.save() == LAG + 'scenario "B" { check lag.y < 1 for 1 s }\n\ncampaign "Both" {\n  "B" { repeat 2 }\n}\n'
    )


def test_a_run_can_be_cancelled(workbench):
    bench = workbench(ENDLESS)
    bench.click("Run scenario", "Cancel the run")
    bench.sees("MIL · cancelled · 0/1")


def test_the_system_is_drawn_and_tests_are_generated(workbench):
    bench = workbench(MISSION)
    bench.click("System", role="link")
    expect(bench.page.get_by_role("group", name="States of Masks")).to_contain_text("Dropped")
    bench.assert_accessible()
    bench.click("Generate", role="link")
    bench.click("transition", role="checkbox")
    bench.click("Generate tests")
    expect(bench.page.locator(".tile.covered")).to_have_text("1covered")
    bench.assert_accessible()


def test_obligations_resolve_while_the_search_goes_on(workbench):
    bench = workbench(
        """system S {
          tick 1 s
          input x: real in 0..1
          output y: real
          y = sin(x) * sin(x) + cos(x) * cos(x)
        }
        goal "Easy" { x > 0.5 }
        goal "Hard" { y > 1.0000001 }"""
    )
    bench.click("Generate", role="link")
    bench.page.get_by_label("Budget").select_option("600")
    bench.click("Generate tests")
    expect(bench.page.get_by_role("row", name="Easy")).to_contain_text("reached")
    expect(bench.page.get_by_role("row", name="Hard")).to_contain_text("open")
    bench.assert_accessible()
    bench.click("Cancel the run")
    expect(bench.page.locator(".outcome")).to_contain_text("cancelled")


def test_the_page_shows_nothing_without_the_token(browser, binary, tmp_path):
    (tmp_path / "s.ib").write_text(LAG + STEPS)
    with serving(binary, tmp_path) as server, contextlib.closing(browser.new_page()) as page:
        page.goto(server.origin)
        expect(page.get_by_role("alert")).to_contain_text("needs the token", timeout=30_000)
        expect(page.get_by_role("main")).to_be_empty()
