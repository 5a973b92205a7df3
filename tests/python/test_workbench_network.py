"""Network scenarios, faults and the debugger, by clicking in Chromium."""

from playwright.sync_api import expect
from workbench_page import open_workbench  # noqa: F401 (a fixture)
from workbench_server import ENDLESS

DBC = """VERSION ""
BU_: Pedals Vcu
BO_ 256 Driver: 2 Pedals
 SG_ Pedal : 0|8@1+ (0.5,0) [0|100] "%" Vcu
 SG_ Lever : 8|2@1+ (1,0) [0|3] "" Vcu
BA_DEF_ BO_ "GenMsgCycleTime" INT 0 1000;
BA_ "GenMsgCycleTime" BO_ 256 10;
VAL_ 256 Lever 0 "Park" 1 "Drive";
"""
A2L = """ASAP2_VERSION 1 71
/begin PROJECT P "" /begin MODULE M ""
/begin RECORD_LAYOUT Byte FNC_VALUES 1 UBYTE ROW_DIR DIRECT /end RECORD_LAYOUT
/begin CHARACTERISTIC Gain "" VALUE 0 Byte 0 NO_COMPU_METHOD 1 9 /end CHARACTERISTIC
/end MODULE /end PROJECT
"""
CAR = """component Vcu {
  input pedal: real [%]
  input age: duration
  param gain: real = 2
  output torque: real
  machine Mode {
    state Normal { torque = gain * pedal; when age > 30 ms -> Limp }
    state Limp { torque = 0 }
  }
}
system Car {
  tick 10 ms
  part can: dbc("s.dbc")
  part vcu: Vcu
  part cal: a2l("s.a2l", vcu)
  vcu.pedal = can.Driver.Pedal
  vcu.age = can.Driver.age
  channel torque = vcu.torque
}
scenario "Press" (to: real, hold: duration = 20 ms) {
  set can.Driver.Pedal = to
  run hold
}
"""
LOST = """
fault Lost { sent can.Driver: drop }
scenario "Lost pedal" {
  setup { call "Press"(to = 40) }
  enable Lost
  run 100 ms
  check torque == 0
  teardown { disable Lost }
}
"""


def test_a_network_scenario_and_its_fault_are_made_from_forms(workbench):
    bench = workbench(CAR, dbc=DBC, a2l=A2L, csv="time,can.Driver.Pedal\n0,10\n0.02,20\n")
    bench.click("Faults", role="link")
    fault = {"Name": "Weak", "Target": "vcu.pedal", "Stage": "received", "Operator": "clamp", "A": "0", "B": "30"}
    bench.form("New fault", fault | {"Duration": "5"}, "Create")
    bench.form("Edit Weak", {"B": "25", "Start": "10 ms"}, "Apply")
    bench.click("Scenarios", role="link")
    bench.form("New scenario", {"Scenario name": "N"}, "Create")
    for opener, fields in [
        ("Add teardown step", {"Action": "Reset a model", "Part": "vcu"}),
        ("Add step", {"Action": "Record a window", "Signals": ["torque"], "Name": "launch"}),
        ("Add setup step", {"Action": "Call a scenario", "Scenario": "Press", "to": "40"}),
        ("Add step", {"Action": "Enable a fault", "Fault": "Weak"}),
        ("Add step", {"Action": "Wait for condition", "Signal": "torque", "Expected value": "50", "Timeout": "3"}),
        ("Add teardown step", {"Action": "Replay a recording", "Recording": "s.csv"}),
        ("Add setup step", {"Signal": "can.Driver.Lever", "Value": "can.Driver.Lever.Drive"}),
        ("Add teardown step", {"Action": "Calibrate an A2L value", "Signal": "cal.Gain", "Value": "3"}),
        ("Edit setup step 1", {"hold": "30 ms"}),
    ]:
        bench.form(opener, fields, "Apply step")
    bench.assert_accessible()
    assert bench.save() == CAR + (
        "\nfault Weak {\n  received vcu.pedal: clamp(0, 25)\n  duration 5 ticks\n  start 10 ms\n}\n"
        '\nscenario "N" {\n'
        '  setup {\n    call "Press"(to = 40, hold = 30 ms)\n    set can.Driver.Lever = can.Driver.Lever.Drive\n  }\n'
        '  record torque as "launch"\n  enable Weak\n  wait until torque == 50 within 3 ticks\n'
        '  teardown {\n    reset vcu\n    replay "s.csv"\n    tune cal.Gain = 3\n  }\n}\n'
    )
    bench.click("Run scenario")
    with bench.page.expect_download() as download:
        bench.click("Download launch: 2 rows")
    assert "50" in download.value.path().read_text().splitlines()[-1]
    bench.click("Faults", role="link")
    event = bench.page.get_by_role("row", name="applied")
    expect(event).to_contain_text("vcu.pedal: clamp(0, 25)")
    bench.assert_accessible()
    bench.click("Clear from view")
    bench.page.reload()
    bench.sees("None to show.")
    bench.click("Show cleared")
    expect(event).to_be_visible()


def test_a_network_scenario_is_debugged(workbench):
    bench = workbench(CAR + LOST, dbc=DBC, a2l=A2L)
    page = bench.page
    step, lit, moment = page.locator("[aria-current=step]"), page.locator("svg .active"), page.locator(".moment")
    bench.click("Lost pedal", role="link")
    bench.click("Debug")
    expect(step).to_contain_text('"Press"')
    bench.press("Step")
    bench.sees("In Press")
    expect(step).to_contain_text("can.Driver.Pedal = to")
    expect(page.get_by_role("button", name="Step", exact=True)).to_be_focused()
    bench.press("Run to step 3")
    expect(page.get_by_role("row", name="vcu.torque")).to_have_text("vcu.torque80")
    expect(lit).to_have_text("Normal")
    page.get_by_label("Watch an expression").fill("torque / 2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="torque / 2")).to_contain_text("40")
    bench.form("Run to…", {"Tick or condition": "vcu.Mode.Limp"}, "Run")
    expect(lit).to_have_text("Limp")
    expect(moment).to_have_text("Tick 6 · 60 ms")
    bench.sees("Active faults: Lost")
    bench.assert_accessible()
    bench.press("Step back")
    expect(lit).to_have_text("Normal")
    page.reload()
    bench.form("Run to…", {"Tick or condition": "5"}, "Run")
    expect(moment).to_have_text("Tick 5 · 50 ms")
    bench.press("Continue")
    expect(page.get_by_role("heading", level=1)).to_have_text("Lost pedal passed")
    bench.file.write_text(CAR + LOST.replace("== 0", "== 1"))
    bench.click("Start again")
    expect(moment).to_have_text("Tick 0 · 0 s")
    bench.press("Continue")
    expect(page.get_by_role("heading", level=1)).to_have_text("Lost pedal failed")
    bench.click("Stop")
    bench.sees("Nothing is being debugged")


def test_a_long_move_can_be_paused(workbench):
    bench = workbench(ENDLESS)
    bench.click("Debug", "Continue", "Pause")
    expect(bench.page.locator(".moment")).to_contain_text("Tick")
    expect(bench.page.get_by_role("heading", level=1)).to_have_text("Endless paused")
    expect(bench.page.get_by_role("button", name="Step back")).to_be_enabled()
