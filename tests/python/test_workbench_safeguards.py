"""The page loses none of a user's text, and shows no verdict that is out of date. In Chromium."""

import shutil

from playwright.sync_api import expect
from workbench_page import MISSION, open_workbench  # noqa: F401 (a fixture)
from workbench_server import LAG

JUDGED = """system S { tick 1 s; input x: int in 0..10; output y: int; y = 10 div (x - 7) }
requirement "Holds" { always(x >= 0) }
requirement "<img src=x>" { always(x < 9) }
scenario "Low" { sweep x = 1, 2; run 1 s; check y < 0 }
"""


def test_a_typed_comment_swallows_nothing(workbench):
    bench = workbench(LAG + 'scenario "S" {\n  run 1 s; check lag.y > 9\n  note "a"; run 1 s\n}\n')
    bench.click("Edit step 2")
    bench.fill({"Expected value": "8 // why", "Keep checking for (optional)": "2 s"})
    bench.sees("Expected value takes no comment")
    expect(bench.page.get_by_role("button", name="Apply step")).to_be_disabled()
    bench.click("Cancel")
    bench.form("Edit step 1", {"Action": "Other, as text", "Statement": "run 2 s // settle"}, "Apply step")
    bench.form("Edit step 3", {"Text": 'a "b" // c'}, "Apply step")
    assert bench.save().endswith('  run 2 s // settle\n  check lag.y > 9\n  note "a \\"b\\" // c"; run 1 s\n}\n')


def test_one_escape_does_not_discard_typed_text(workbench):
    bench = workbench(JUDGED)
    bench.click("Edit as text")
    bench.fill({"s.ib": "an hour of work"})
    bench.page.keyboard.press("Escape")
    bench.sees("Escape again")
    expect(bench.page.get_by_role("dialog").get_by_label("s.ib")).to_have_value("an hour of work")
    bench.page.keyboard.press("Escape")
    expect(bench.page.get_by_role("dialog")).to_have_count(0)


def test_requirements_show_the_worst_first_and_say_when_they_have_changed(workbench):
    bench = workbench(JUDGED + 'scenario "High" { set x = 9; run 1 s; check y > 0 }\n')
    page = bench.page
    bench.click("Run scenario")
    bench.sees("2/2 cases passed")
    bench.click("Requirements", role="link")
    bench.sees("only a part of the project")
    bench.click("Run everything")
    expect(page.locator(".tile.failed")).to_have_text("1failed")
    expect(page.locator("tbody tr").first).to_contain_text("<img src=x>")
    expect(page.locator("main .notice")).to_have_count(0)
    bench.assert_accessible()
    bench.form("Edit Holds", {"s.ib": 'requirement "Holds" { always(x < 0) }'}, "Apply")
    bench.sees("The project has changed since this run")
    bench.save()
    bench.sees("The project has changed since this run")


def test_a_run_is_not_taken_for_a_deleted_one_of_its_number(workbench):
    bench = workbench(JUDGED)
    bench.click("Run everything")
    bench.sees("2/2 cases passed")
    bench.click("Requirements", role="link")
    expect(bench.page.locator("tbody tr").first).to_contain_text("passed")
    shutil.rmtree(bench.file.parent / ".ironbird")
    bench.file.write_text(JUDGED.replace("x < 9", "x < 0"))
    bench.sees("Nothing has run yet")
    # A run's start is kept to the second.
    bench.page.wait_for_timeout(1000)
    bench.click("Run everything")
    expect(bench.page.locator("tbody tr").first).to_contain_text("failed")
    bench.click("Results", role="link")
    bench.sees("0/2 cases passed")


def test_a_generation_leads_with_what_it_found_wrong(workbench):
    bench = workbench(JUDGED + 'goal "Two" { x == 2 }\n')
    bench.click("Generate", role="link")
    bench.click("Generate tests")
    expect(bench.page.locator(".outcome")).to_contain_text("1 requirement violated. 1 fault found.")
    expect(bench.page.get_by_role("heading", level=2)).to_have_text(["Requirements", "Possible faults", "Obligations"])
    bench.sees("division by zero")
    assert bench.page.locator("img").count() == 0
    bench.click("Low", role="link")
    expect(bench.page.get_by_role("heading", level=1)).to_have_text("Low")


def test_comments_inside_a_statement_of_several_lines_stay(workbench):
    climb = """until (altitude > 900 // high
    or leak) within 1 min { altitude: sine(5, // low
    10 s) }"""
    source = MISSION.replace("for 1 min points 2 { altitude: ramp(1000) }", climb)
    source += "fault Jam { sent masks: stuck( // jammed\n  false) }\n"
    bench = workbench(source)
    bench.click("Faults", role="link")
    bench.form("Edit Jam", {}, "Apply")
    bench.click("Missions", role="link")
    bench.page.get_by_role("link", name="Climb", exact=True).first.click()
    bench.form("Edit segment 1 of altitude", {}, "Apply")
    bench.form("Edit Climb", {"Must end within": "2 min"}, "Apply")
    assert bench.save() == source.replace("within 1 min", "within 2 min")
