"""The workbench, by clicking in Chromium."""

import contextlib
import shutil
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect
from workbench_server import ENDLESS, LAG, serving

ROOT = Path(__file__).resolve().parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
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
MISSION = """system Cabin {
  tick 1 s
  input altitude: real [m]
  input leak: bool
  output masks: bool
  machine Masks {
    state Stowed { masks = false; when leak -> Dropped }
    state Dropped { masks = true }
  }
}
mission Flight {
  phase Climb for 1 min points 2 { altitude: ramp(1000) }
  phase Cruise for 2 min points 4
  path "Nominal flight" nominal { Climb -> Cruise }
}
/// A leak drops the masks.
requirement "MASKS" { always(leak => masks) }
"""


class Workbench:
    def __init__(self, page, file):
        self.page, self.file = page, file

    def click(self, *names, role="button"):
        for name in names:
            self.page.get_by_role(role, name=name, exact=True).click()

    def fill(self, fields):
        for label, value in fields.items():
            control = self.page.get_by_role("dialog").get_by_label(label, exact=True)
            is_list = control.evaluate("control => control.tagName") == "SELECT"
            (control.select_option if is_list else control.fill)(value)

    def form(self, opener, fields, verb):
        self.click(opener)
        self.fill(fields)
        self.click(verb)
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def save(self):
        self.sees("Unsaved changes")
        self.click("Save")
        expect(self.page.get_by_role("group", name="Definition")).to_contain_text("Saved")
        return self.file.read_bytes().decode()

    def assert_accessible(self):
        assert AXE.exists(), "axe is missing: run `npm ci`"
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        for scheme, only in ("light", "{}"), ("dark", "{runOnly: 'color-contrast'}"):
            self.page.emulate_media(color_scheme=scheme)
            found = self.page.evaluate(f"axe.run({only}).then(result => result.violations)")
            serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
            assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []


@pytest.fixture
def workbench(browser, binary, tmp_path):
    """Serves a source and opens the page, which must raise no error and ask nothing of another server."""
    expect.set_options(timeout=30_000)
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text))
    with contextlib.ExitStack() as stack:

        def workbench(source):
            (tmp_path / "s.ib").write_bytes(source.encode())
            page.goto(stack.enter_context(serving(binary, tmp_path)).url)
            return Workbench(page, tmp_path / "s.ib")

        yield workbench
        page.close()
    assert trouble == []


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
    bench.click("All", "Save and run scenario")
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
    bench.click("Run in MIL and SIL")
    bench.sees("MIL/SIL · passed · 2/2")
    bench.sees("MIL passed · SIL passed · largest difference 0")
    bench.click("Scenarios", role="link")
    bench.click("Delete")
    assert bench.save() == LAG + 'scenario "B" { check lag.y < 1 for 1 s }\n\ncampaign "Both" {\n  "B"\n}\n'


def test_a_run_can_be_cancelled(workbench):
    bench = workbench(ENDLESS)
    bench.click("Run scenario", "Cancel the run")
    bench.sees("MIL · cancelled · 0/1")


def test_a_spike_of_one_tick_is_drawn_at_every_zoom(workbench):
    system = "system S { tick 1 ms; output spike: real; spike = if time == 30001 ms then 5 else 0 }\n"
    bench = workbench(system + 'scenario "Long" { run 1 min; check spike == 0 }')
    bench.click("Run scenario")
    lane = bench.page.locator(".lane canvas")
    tallest = """canvas => {
      const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const isLine = (x, y) => data[4 * (y * width + x) + 2] - data[4 * (y * width + x)] > 80;
      const column = (x) => [...Array(height).keys()].filter((y) => isLine(x, y)).length;
      return Math.max(...[...Array(width).keys()].map(column)) / height;
    }"""
    expect(bench.page.locator(".plot")).to_have_attribute("data-to", "60")
    assert lane.evaluate(tallest) > 0.5
    box = lane.bounding_box()
    lane.hover(position={"x": 76 + (box["width"] - 92) / 2, "y": 20})
    bench.click("Zoom in", "Zoom in", "Zoom in")
    assert lane.evaluate(tallest) > 0.5


def test_an_event_adds_cases_to_a_mission(workbench):
    bench = workbench(MISSION)
    bench.click("Missions", role="link")
    heading = bench.page.get_by_role("heading", level=1)
    expect(heading).to_have_text("Flight 1 case")
    event = {"Event name": "Leak", "Occurs in": "Cruise", "Signal": "leak", "Segments": "set(true)"}
    bench.form("Add event", event, "Apply")
    expect(heading).to_have_text("Flight 5 cases")
    bench.page.locator("svg a", has_text="Cruise").click()
    bench.form("Edit Cruise", {"Test points": "3"}, "Apply")
    expect(heading).to_have_text("Flight 4 cases")
    expect(bench.page.locator(".lane").first).to_contain_text("altitude1000")
    bench.assert_accessible()
    bench.click("Save and run mission")
    bench.sees("MIL · inconclusive · 3/4")
    bench.click("Requirements", role="link")
    expect(bench.page.get_by_role("row", name="A leak drops the masks.")).to_contain_text("3 passed, 1 vacuous")
    bench.form(
        "New requirement",
        {"Requirement ID": "LOW", "Wording": "Stays low.", "Formula": "always(altitude < 9)"},
        "Create",
    )
    bench.click("Save and run with coverage")
    expect(bench.page.get_by_role("row", name="Stays low.")).to_contain_text("4 failed")
    expect(bench.page.get_by_role("row", name="transition 1 0 1")).to_be_visible()
    bench.assert_accessible()


def test_a_mission_is_drafted_without_a_system(workbench):
    bench = workbench('mission Trip { phase Cruise for "a while" points 2; path "Nominal" nominal { Cruise } }')
    bench.click("Missions", role="link")
    bench.form(
        "Add event", {"Event name": "Leak", "Occurs in": "Cruise", "Signal": "leak", "Segments": "set(true)"}, "Apply"
    )
    expect(bench.page.get_by_role("heading", level=1)).to_have_text("Trip 3 cases")
    bench.click("System", role="link")
    bench.sees("No system to draw")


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


def test_the_page_shows_nothing_without_the_token(browser, binary, tmp_path):
    (tmp_path / "s.ib").write_text(LAG + STEPS)
    with serving(binary, tmp_path) as server, contextlib.closing(browser.new_page()) as page:
        page.goto(server.origin)
        expect(page.get_by_role("alert")).to_contain_text("needs the token", timeout=30_000)
        expect(page.get_by_role("main")).to_be_empty()
