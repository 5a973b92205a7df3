"""A run's cases and plots, in Chromium."""

from playwright.sync_api import expect
from workbench_page import ROOT, open_workbench  # noqa: F401 (a fixture)
from workbench_server import LAG

SPIKE = """system S {
  tick 1 ms
  output spike: real
  output clock: duration
  spike = if time == 30001 ms then 5 else 0
  clock = time
  machine Watch {
    state Before { when spike > 0 -> After }
    state After {}
  }
}
scenario "Long" { run 1 min; check spike == 0 }
"""
TALLEST = (ROOT / "tests" / "workbench" / "tallest.js").read_text(encoding="utf-8")


def test_the_keyboard_finds_a_spike_of_one_tick_which_shows_at_every_zoom(workbench):
    bench = workbench(SPIKE)
    bench.click("Run scenario")
    plot, lanes = bench.page.locator(".plot"), bench.page.locator(".lanes")
    expect(plot).to_have_attribute("data-to", "60")
    expect(lanes).to_contain_text("clock60s")
    bench.page.get_by_role("button", name="Remove clock").click()
    for key in "Home", "]":
        lanes.press(key)
    expect(plot.locator(".readout")).to_have_text("tick 30001 · 30.001 s")
    expect(lanes).to_contain_text("WatchAfter")
    for _ in range(12):
        assert lanes.locator("canvas").first.evaluate(TALLEST) > 0.5
        lanes.press("+")
    lanes.press("Enter")
    lanes.press("ArrowLeft")
    expect(plot.locator(".readout")).to_have_text("tick 30000 · 30 s (Δ -0.001)")
    expect(lanes).to_contain_text("spike0 (Δ -5)")
    before = float(plot.get_attribute("data-from"))
    lanes.press("Shift+ArrowRight")
    assert 0 < float(plot.get_attribute("data-from")) - before < 0.01
    lanes.press("0")
    expect(plot).to_have_attribute("data-from", "0")


def test_cases_are_searched_and_filtered(workbench):
    bench = workbench(LAG + 'scenario "Größe" { sweep gain.u = 1..120 step 1; run 1 tick; check gain.y != 112 }')
    bench.click("Run scenario")
    position, search = bench.page.locator(".readout").first, bench.page.get_by_label("Search the cases")
    expect(position).to_have_text("1\N{EN DASH}1 of 1")
    search.fill("= 2")
    bench.sees("No failed case has")
    bench.click("all 120")
    expect(bench.page.locator(".case")).to_have_count(11)
    search.fill("GRÖßE [gain.u = 1")
    expect(position).to_contain_text("25 of more")
    bench.click("Next")
    expect(position).to_contain_text("32 of 32")
    bench.assert_accessible()
