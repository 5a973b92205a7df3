"""Missions, edited by clicking in Chromium."""

from playwright.sync_api import expect
from workbench_page import MISSION, open_workbench  # noqa: F401 (a fixture)


def test_an_event_adds_cases_to_a_mission(workbench):
    bench = workbench(MISSION)
    bench.click("Missions", role="link")
    heading = bench.page.get_by_role("heading", level=1)
    expect(heading).to_have_text("Flight 1 case")
    event = {"Name": "Leak", "Occurs in": ["Cruise"], "Signal": "leak", "Value": "true"}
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
    bench.form("Add event", {"Name": "Leak", "Occurs in": ["Cruise"], "Signal": "leak", "Value": "true"}, "Apply")
    expect(bench.page.get_by_role("heading", level=1)).to_have_text("Trip 3 cases")
    bench.click("System", role="link")
    bench.sees("No system to draw")


def test_a_mission_is_built_from_forms_alone(workbench):
    system = MISSION[: MISSION.index("mission")]
    bench = workbench(system)
    bench.click("Missions", role="link")
    bench.form("New mission", {"Mission name": "Trip"}, "Create")
    bench.form("Add element", {"Name": "Outer air", "Signals": ["altitude"]}, "Apply")
    bench.form("Add phase", {"Name": "Up", "Length": "1 min", "Test points": "2"}, "Apply")
    bench.form("Add segment", {"Signal": "altitude", "Segment": "ramp", "To": "900"}, "Apply")
    sine = {"Signal": "altitude", "Starts after": "30 s", "Segment": "sine", "Amplitude": "5", "Period": "10 s"}
    bench.form("Add segment", sine, "Apply")
    bench.form("Add phase", {"Name": "Down", "Length": "1 min"}, "Apply")
    bench.form("Add group", {"Name": "Aloft", "Phases and groups": ["Up", "Down"]}, "Apply")
    expect(bench.page.locator("svg .lit")).to_have_count(2)
    bench.form("Add path", {"Name": "Usual"}, "Apply")
    bench.form("Add event", {"Name": "Leak", "Occurs in": ["Up"], "Signal": "leak", "Value": "true"}, "Apply")
    bench.page.get_by_role("row", name="exception").get_by_role("link").click()
    bench.form("Add step", {"Step": "Join a path", "Phase": "Down"}, "Apply")
    bench.form("Edit Leak", {"Frequency": "1e-5"}, "Apply")
    bench.assert_accessible()
    bench.page.locator("svg a", has_text="Up").click()
    bench.form("Edit Up", {"Name": "Climb"}, "Apply")
    expect(bench.page.get_by_role("heading", level=1)).to_have_text("Trip 3 cases")
    assert bench.save().removeprefix(system).splitlines()[1:] == [
        "mission Trip {",
        "  element `Outer air` { altitude }",
        "  phase Climb for 1 min points 2 { altitude: ramp(900) for 30 s, sine(5, 10 s) }",
        "  phase Down for 1 min",
        "  group Aloft { Climb, Down }",
        '  path "Usual" nominal { Climb -> Down }',
        '  path "Leak" exception { on Leak -> join Down; frequency 1e-5 }',
        "  event Leak in Climb { leak: set(true) }",
        "}",
    ]


def test_lists_keep_their_comments(workbench):
    source = """mission M {
  phase A for 9 s {
    x: set(1) for 1 s, // one
      pulse(period = 4 s, value = 2, width = 1 s) for 4 s, // two
      hold
  }
  phase B for 1 s
  phase C for 1 s
  group G {
    A, // first
    B
  }
  path "P" nominal {
    A -> // then
    B -> C
  }
}
"""
    bench = workbench(source)
    bench.click("Missions", "A", role="link")
    bench.form("Edit segment 2 of x", {"Width": "2 s"}, "Apply")
    bench.press("Move segment 1 of x down")
    bench.press("Remove segment 3 of x")
    bench.click("G", role="link")
    bench.form("Edit G", {"Phases and groups": ["A", "C"]}, "Apply")
    bench.page.locator(".side").get_by_role("link", name="P", exact=True).click()
    bench.press("Remove step 2")
    bench.form("Add step", {"Phase": "B", "Position": "At the start"}, "Apply")
    saved = bench.save()
    assert "x: pulse(2, 2 s, period = 4 s) for 4 s, // one\n      set(1) for 1 s // two\n" in saved
    assert "group G {\n    A, // first\n    C\n  }" in saved
    assert "{\n    B -> A -> // then\n    C\n  }" in saved
