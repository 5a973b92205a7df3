"""The HTML report, in Chromium."""

import json

import junitparser
import pytest
from playwright.sync_api import expect

SPIKE = """system S {
  tick 1 ms
  input k: int = 0
  output n: int = 0
  output spike: real [V]
  n = prev n + 1
  spike = if n == 30001 then 5 else 0
}
"""
ODD = "=1+1 </script><img src=x onerror=alert(1)> &amp; 'q' \x01"


@pytest.fixture
def report(browser, ironbird, tmp_path):
    """Runs a source and opens its report, which must raise no error and ask for nothing but itself."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or trouble.append(request.url))

    def report(source):
        (tmp_path / "s.ib").write_text(source)
        done = ironbird("run", "--evidence", "pack", cwd=tmp_path)
        assert done.returncode == 1, done.stderr
        page.goto((tmp_path / "pack" / "report.html").as_uri())
        return page

    yield report
    page.close()
    assert trouble == []


def view(page):
    return [float(page.locator(".plot").get_attribute(f"data-{end}")) for end in ["from", "to"]]


def test_the_plot_opens_at_the_failure_and_keeps_a_spike(report):
    page = report(SPIKE + 'scenario "Spike" { check spike < 1 for 60 s }\n')
    expect(page.locator(".plot .readout")).to_have_text("tick 30001 · 30.001 s")
    expect(page.locator(".lane .title").first).to_contain_text("spike5V")
    assert view(page) == pytest.approx([29.701, 30.101])
    page.get_by_role("button", name="Whole case").click()
    assert view(page) == [0, 60]
    # The mark is red and the trace is blue, so a blue pixel half-way up is the spike.
    has_blue = """canvas => canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1).data
        .some((red, at, row) => at % 4 == 0 && row[at + 2] > red + 60)"""
    assert page.locator(".lane canvas").first.evaluate(has_blue)
    page.locator(".lane canvas").first.hover(position={"x": 300, "y": 30})
    page.mouse.down()
    page.locator(".lane canvas").first.hover(position={"x": 400, "y": 30})
    page.mouse.up()
    start, end = view(page)
    assert 10 < start < end < 25


def test_cases_are_paged_and_filtered(report):
    page = report(SPIKE + 'scenario "Sweep" { sweep k = 1..3000; run 1 tick; check k != 2999 }\n')
    names, position = page.locator(".case .name"), page.locator("#cases .readout").first
    expect(names.first).to_contain_text("[k = 2999]")
    page.get_by_role("button", name="passed").click()
    expect(position).to_contain_text("25 of 2,999")
    page.get_by_role("button", name="Next").click()
    expect(names.first).to_have_text("Sweep [k = 26]")
    page.get_by_label("Filter by name").fill("K = 3000")
    expect(names).to_have_text(["Sweep [k = 3000]"])


def test_odd_names_stay_text(report, tmp_path):
    page = report(SPIKE + f'/// {ODD}\nscenario "{ODD}" {{ verifies "{ODD}"; run 1 tick; check n < 0 }}\n')
    shown = ODD.replace("\x01", "\\u{1}")
    expect(page.locator(".case .name")).to_contain_text(shown)
    expect(page.locator("td .tag").first).to_have_text(shown)
    assert page.locator("img").count() == 0
    assert json.loads((tmp_path / "pack" / "cases.jsonl").read_text())["name"] == ODD
    [[case]] = junitparser.JUnitXml.fromfile(str(tmp_path / "pack" / "junit.xml"))
    assert case.name == shown


def test_a_mission_is_drawn_and_its_plot_shaded_by_phase(report):
    page = report("""system S { tick 1 s; input u: real }
mission M {
  phase Low for 10 s
  phase High for 10 s { u: set(1) }
  path "<b>Up</b>" nominal { Low -> High }
}
requirement "R" { always(time < 20 s or u < 1) }
""")
    expect(page.locator(".chart .phase")).to_have_text(["Low", "High"])
    page.get_by_text("<b>Up</b>", exact=True).click()
    expect(page.locator(".route tbody").last.locator("tr")).to_have_text(["Lowfor 10 sHigh", "Highfor 10 s(end)"])
    opacity = """(lane, share) =>
        lane.getContext("2d").getImageData(lane.width * share, lane.height * 0.37, 1, 1).data[3]"""
    low, high = (page.locator(".lane canvas").first.evaluate(opacity, share) for share in [0.3, 0.8])
    assert 0 < low < high


def test_a_timed_test_is_drawn_against_its_chart(report, ironbird, tmp_path):
    source = """system S { tick 1 s; input ask: bool; output answer: bool; answer = prev (prev ask) }
automaton Server {
  input Ask: pulse ask = true
  output Answer: answer
  clock x
  location Idle { on Ask -> Busy reset x }
  location Busy { invariant x <= 1 s; emit Answer -> Idle }
}
"""
    (tmp_path / "s.ib").write_text(source)
    (tmp_path / "m.msc").write_text("msc M; Server: in Ask from env; out Answer to env; endmsc;")
    assert ironbird("generate", "--purpose", "m.msc", cwd=tmp_path).returncode == 0
    chart = report(source).locator(".sequence").first
    expect(chart.locator(".message.passed")).to_contain_text("Ask")
    expect(chart.locator(".message.failed")).to_contain_text("2 sAnswer")
