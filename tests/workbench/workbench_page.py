"""The workbench's page in Chromium, as its tests drive it."""

import contextlib
from pathlib import Path

import pytest
from playwright.sync_api import expect
from workbench_server import serving

ROOT = Path(__file__).resolve().parents[2]
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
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
            if isinstance(value, list):
                for box in control.get_by_role("checkbox").all():
                    box.set_checked(box.get_attribute("value") in value)
                continue
            is_list = control.evaluate("control => control.tagName") == "SELECT"
            (control.select_option if is_list else control.fill)(value)

    def form(self, opener, fields, verb):
        self.click(opener)
        self.fill(fields)
        self.click(verb)
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def press(self, name):
        """Clicks a button that edits, and waits for the edit."""
        self.click(name)
        expect(self.page.locator("[aria-busy]")).to_have_count(0)

    def tab_to(self, name, role="button"):
        target = self.page.get_by_role(role, name=name, exact=True)
        for _ in range(60):
            if target.evaluate("target => target === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {name}")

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
            assert not serious, [(scheme, fault["id"], fault["nodes"][0]["html"]) for fault in serious]


@pytest.fixture(name="workbench")
def open_workbench(browser, binary, tmp_path):
    """Serves a source and opens the page, which must raise no error and ask nothing of another server."""
    expect.set_options(timeout=30_000)
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text))
    with contextlib.ExitStack() as stack:

        def workbench(source, **files):
            for extension, text in files.items():
                (tmp_path / f"s.{extension}").write_text(text)
            (tmp_path / "s.ib").write_bytes(source.encode())
            page.goto(stack.enter_context(serving(binary, tmp_path)).url)
            return Workbench(page, tmp_path / "s.ib")

        yield workbench
        page.close()
    assert trouble == []
