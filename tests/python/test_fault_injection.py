"""Named faults from outside: seeds, foreign parts, traces, exports and the report."""

import csv
import json
import shutil
import statistics

import pytest
import xmlschema
from fmu_rig import ROOT, build
from playwright.sync_api import expect

NOISY = """system S {
  tick 1 ms
  output x: real
  output n: int
  x = 5
  n = 0
}
fault Noise { sent x: noise(2, 1) }
fault Fixed { sent x: noise(1); seed 7 }
fault Lost { sent n: dropout(0.25, 1) }
scenario "Noise" { sweep Noise.b = 0, 1; repeat 3; enable Noise, Lost; run 50 ms; measure top = peak(x); check true }
scenario "Fixed" { sweep Lost.a = 0.5, 1; repeat 2; enable Fixed, Lost; run 50 ms; measure top = peak(x); check true }
"""

INTEGRATOR = """component Sum {
  input u: real
  output y: real
  y = prev y + u
}
system S {
  tick 10 ms
  input level: real = 1
  part sum: Sum
  output seen: real
  sum.u = level
  seen = sum.y
  profile sil { sum: c(sources = ["sum.c"], step = "step") }
}
fault In { received sum.u: noise(0.1); start 50 ms }
fault Out { sent sum.y: gain(2); duration 100 ms }
scenario "Both" { repeat 2; enable In, Out; run 1 s; check sum.y == 100 +- 10 }
"""


def column(trace, name):
    with trace.open() as file:
        return [float(row[name]) for row in csv.DictReader(file)][1:]


def test_a_seed_gives_the_same_faults_however_the_cases_run(document, tmp_path):
    (tmp_path / "s.ib").write_text(NOISY)

    def seen(*arguments):
        return [(case["measures"], case["fault_events"]) for case in document("run", *arguments)["cases"]]

    whole = seen("--jobs", 1)
    assert seen("--jobs", 7) == seen("--interpret") == seen("--profile", "sil") == whole
    assert seen("--shard", "1/3") + seen("--shard", "2/3") + seen("--shard", "3/3") == whole
    assert seen("--scenario", "Fixed") == whole[6:]
    tops, others = ([measures["top"] for measures, _ in cases] for cases in (whole, seen("--seed", 1)))
    assert len(set(tops[:6] + others[:6])) == 12
    assert tops[6:] == others[6:] and tops[6:8] == tops[8:] and tops[6] != tops[7]

    recorded = whole[1][1][0]["seed"]
    (tmp_path / "s.ib").write_text(NOISY.replace("noise(2, 1) }", f"noise(2, 1); seed {recorded} }}"))
    assert seen()[0][0] == whole[1][0]


def test_random_operators_have_their_distributions(document, tmp_path):
    (tmp_path / "s.ib").write_text(NOISY + 'scenario "Long" { enable Noise, Lost; run 20 s; check time > 0 s }\n')
    [case] = document("run", "--scenario", "Long", "--trace", "traces")["cases"]
    trace = tmp_path / "traces" / case["trace"]
    noise, lost = column(trace, "x"), column(trace, "n")
    assert statistics.mean(noise) == pytest.approx(6, abs=0.05)
    assert statistics.stdev(noise) == pytest.approx(2, abs=0.05)
    assert sum(abs(value - 6) > 4 for value in noise) / 20_000 == pytest.approx(0.0455, abs=0.005)
    assert abs(statistics.correlation(noise[1:], noise[:-1])) < 0.03
    assert abs(statistics.correlation(noise, lost)) < 0.03
    assert sum(lost) == case["fault_events"][1]["changed_ticks"] == pytest.approx(5000, abs=200)
    assert set(column(trace, "Noise.original")) == {5}
    assert "Fixed.active" not in trace.read_text().partition("\n")[0]


def test_c_in_the_place_of_a_part_meets_the_same_faults(document, tmp_path):
    (tmp_path / "s.ib").write_text(INTEGRATOR)
    (tmp_path / "sum.c").write_text("double u, y; void step(void) { y += u; }\n")
    assert document("run", "--profile", "mil,sil")["counts"]["passed"] == 2


def test_a_fault_inside_a_replaced_part_is_refused(document, tmp_path):
    inner = INTEGRATOR.replace("y = prev y + u", "var total: real\n  total = prev total + u\n  y = total")
    (tmp_path / "s.ib").write_text(inner.replace("sent sum.y", "sent sum.total"))
    (tmp_path / "sum.c").write_text("double u, y; void step(void) { y += u; }\n")
    assert document("run")["counts"]["passed"] == 2
    assert "`sum.total` is not bound" in document("run", "--profile", "sil", exit_code=2)["diagnostics"][0]["message"]


@pytest.mark.parametrize("version", [2, 3])
def test_an_fmu_receives_and_sends_faults(document, tmp_path, tmp_path_factory, version):
    shutil.copy(build("probe", version, tmp_path_factory.getbasetemp()), tmp_path / "plant.fmu")
    (tmp_path / "s.ib").write_text("""system S { tick 100 ms; part plant: fmu("plant.fmu", gain = 3) }
fault In { received plant.u: offset(1) }
fault Out { sent plant.y: invert }
scenario "Both" {
  set plant.u = 10
  check plant.y == 30 for 2 ticks
  enable In
  check plant.y == 33 for 2 ticks
  enable Out
  check plant.y == -33 for 2 ticks
  disable In, Out
  check plant.y == 30 for 2 ticks
}
""")
    assert document("run", "--profile", "mil,sil")["counts"]["passed"] == 1


def test_unused_faults_leave_the_tick_as_it_is(document, tmp_path):
    def compute(source):
        (tmp_path / "s.ib").write_text(source + 'scenario "Plain" { check x == 5 for 1 s }\n')
        document("export", "c", "--scenario", "Plain", "--out", "c")
        return (tmp_path / "c/S.c").read_text().partition("static int S_compute")[2].partition("\n}")[0]

    assert compute(NOISY) == compute(NOISY.partition("fault")[0]) != ""


@pytest.mark.parametrize("example", ["turn-indicator", "c-part"])
def test_disabled_faults_on_every_signal_change_no_case(document, ironbird, tmp_path, example):
    shutil.copytree(ROOT / "examples" / example, tmp_path, dirs_exist_ok=True)
    before = document("run")["cases"]
    names = document("debug", "--case", 1, input="", exit_code=3)["states"][0]["signals"]
    effects = [f"{stage} {name}" for name in names for stage in ("sent", "received")]
    # Parameters, machines and signals that nothing reads are refused, in more than one round.
    while True:
        faults = "".join(f"fault F{at} {{ {effect}: frozen }}\n" for at, effect in enumerate(effects))
        (tmp_path / "zz.ib").write_text(faults)
        found = json.loads(ironbird("check", "--json", cwd=tmp_path).stdout)["diagnostics"]
        refused = {one["place"]["line"] - 1 for one in found if one["severity"] == "error"}
        if not refused:
            break
        effects = [effect for at, effect in enumerate(effects) if at not in refused]
    assert len(effects) > 5
    enabled = ", ".join(f"F{at}" for at in range(len(effects)))
    (tmp_path / "zz.ib").write_text(faults + f'scenario "All" {{ enable {enabled} }}\n')
    assert document("run", exit_code=3)["cases"][:-1] == before


def test_a_mission_with_faults_is_exchanged_as_xml_alone(document, tmp_path):
    shutil.copy(next(ROOT.glob("*/**/injection/mission.ib")), tmp_path / "s.ib")
    for kind in ("scxml", "stimuli"):
        assert "a fault" in document("export", kind, "--out", "out", exit_code=2)["diagnostics"][0]["message"]
    document("export", "xml", "--out", "out")
    xmlschema.validate(tmp_path / "out/Flight.xml", ROOT / "schemas/mission-1.xsd")
    before = document("run")["cases"]
    source = (tmp_path / "s.ib").read_text()
    (tmp_path / "s.ib").write_text(source.partition("mission Flight")[0])
    document("import", "out/Flight.xml", ".")
    assert [case["fault_events"] for case in document("run")["cases"]] == [case["fault_events"] for case in before]


def test_the_report_lists_and_shades_faults(browser, ironbird, tmp_path):
    (tmp_path / "s.ib").write_text("""system S { tick 10 ms; output x: real; x = 1 }
fault High { sent x: offset(1); start 1 s; duration 1 s }
fault Late { sent x: stuck(0); start 1 h }
scenario "Fails" { enable High, Late; check x == 1 for 3 s }
""")
    done = ironbird("run", "--evidence", "pack", cwd=tmp_path)
    assert "injected fault `High` (sent x: offset(1)) was active in ticks 101 to 200" in done.stdout
    assert json.dumps("never_active") in (tmp_path / "pack/cases.jsonl").read_text()
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "pack/report.html").as_uri())
    expect(page.locator(".detail tr", has_text="sent x: offset(1)")).to_contain_text("101 to 200")
    expect(page.locator(".detail tr", has_text="sent x: stuck(0)")).to_contain_text("never active")
    page.get_by_role("button", name="Whole case").click()
    is_amber = """(canvas, at) => { const [red, , blue] = canvas.getContext("2d")
        .getImageData(canvas.width * at, canvas.height / 2, 1, 1).data; return red > blue + 60; }"""
    assert [page.locator(".lane canvas").first.evaluate(is_amber, at) for at in (0.25, 0.57, 0.9)] == [0, 1, 0]
    page.close()
