//! What the naive evaluator does not define, with answers worked out from the rules.

use ironbird_ir::judgement::{Judgement, RequirementVerdict};
use ironbird_ir::model::{Model, SignalId};
use ironbird_ir::step::Watch;
use ironbird_monitor::{Monitor, Options, Recording, Samples};

fn model(formula: &str) -> Model {
    let system = "system S { tick 1 ns; input p: bool; input q: bool }";
    ironbird_specimen::compile_system(&format!("{system}\nrequirement \"R\" {{ {formula} }}"))
}

/// The first sample is at time 0.
fn recorded<'a>(model: &'a Model, p: &str, q: &str, stride: usize) -> Recording<'a> {
    let signal = |name| model.signals.iter().find(|(_, signal)| signal.name == name).unwrap().0;
    let signals: [SignalId; 2] = [signal("p"), signal("q")];
    let mut recording = Recording::new(model, &[0], &signals, Options { robustness: false, stride });
    for (time, (p, q)) in (0..).zip(p.bytes().zip(q.bytes())) {
        let words = [p, q].map(|digit| [u64::from(digit == b'1')]);
        recording.feed(&[time], &words.each_ref().map(|words| Samples { words, missing: &[] })).unwrap();
    }
    recording
}

fn judged(formula: &str, p: &str, q: &str) -> Judgement {
    recorded(&model(formula), p, q, 2).finish().remove(0)
}

#[test]
fn a_premise_is_counted_where_it_held_and_mattered() {
    for (formula, p, q, expected) in [
        ("always(p => q)", "0110101", "1111111", &[4][..]),
        ("initially(p => q)", "1110101", "1111111", &[1]),
        ("always(p => next(q => p))", "1100100", "0111011", &[3, 3]),
        ("always(p => previously(q => p))", "0100110", "1001011", &[2, 3]),
        ("always(p => always[1 ns, 2 ns](q => q))", "1000000", "1111111", &[1, 2]),
        ("always(p => ((q => q) until[2 ns, 3 ns] q))", "0100000", "1111111", &[1, 4]),
        ("always(p => historically[0 ns, 1 ns](q => q))", "0001000", "1111111", &[1, 2]),
        ("always(p => historically(q => q))", "0001000", "1111111", &[1, 7]),
        ("always(p => always(q => q))", "0001000", "1111111", &[1, 4]),
        ("always(not (p => q))", "1101111", "0000000", &[6]),
        ("always(p => q) and always(q => p)", "0110000", "0111110", &[2, 5]),
    ] {
        let mut triggers = judged(formula, p, q).triggers;
        triggers.sort_unstable();
        assert_eq!(triggers, expected, "{formula}");
    }
}

#[test]
fn an_open_conjunct_is_outweighed_only_by_a_fulfilled_always() {
    use RequirementVerdict::*;
    for (formula, expected) in [
        ("always(p) and eventually[0 ns, 9 ns](q)", Passed),
        ("initially(p) and eventually[0 ns, 9 ns](q)", Inconclusive),
        ("always(q => p) and eventually[0 ns, 9 ns](q)", Inconclusive),
        ("always(p) and eventually(q)", Inconclusive),
        ("always(q => p)", Vacuous),
        ("not (eventually(q) or eventually(not p))", Passed),
    ] {
        assert_eq!(judged(formula, "111", "000").verdict, expected, "{formula}");
    }
}

#[test]
fn an_always_has_an_instance_at_each_instant_however_it_is_spelt() {
    for formula in ["always(p)", "not eventually(q)", "initially(always(p))"] {
        assert_eq!(judged(formula, "111", "000").fulfilled, 3, "{formula}");
    }
}

/// The last instance of the inner `always` is open, and the others are fulfilled.
#[test]
fn what_is_fulfilled_in_part_stays_so_inside_any_operator() {
    for outer in ["(A and p)", "(A or not p)", "(p => A)", "once(A)", "historically(A)"] {
        let part = outer.replace('A', "always(next(p))");
        assert_eq!(judged(&format!("always(q => {part} and {part})"), "111", "100").fulfilled, 1, "{outer}");
    }
}

#[test]
fn a_judgement_names_its_requirement() {
    let model = model("always(p) }\nrequirement \"S\" { always(q)");
    assert_eq!(Recording::new(&model, &[1], &[], Options::default()).finish()[0].requirement, 1);
}

#[test]
fn a_constant_is_no_input() {
    for (formula, expected) in [
        ("always(true until p)", RequirementVerdict::Inconclusive),
        ("always(false until p)", RequirementVerdict::Failed),
    ] {
        assert_eq!(judged(formula, "110", "000").verdict, expected, "{formula}");
    }
}

#[test]
fn what_is_kept_does_not_grow_with_the_trace() {
    let (p, q) = ("0001".repeat(1000), "0011".repeat(1000));
    for formula in
        ["always(p => eventually[0 ns, 9 ns](q))", "always(q => (q until p))", "always(p => (q since not p))"]
    {
        let kept = recorded(&model(formula), &p, &q, 100).kept();
        assert!(kept < 1000, "{formula} keeps {kept}");
    }
}

/// Past one stride, and with the atom beyond the first word of the watch.
#[test]
fn a_long_simulation_is_judged_between_its_changes() {
    let model = model("always(eventually[0 ns, 100000 ns](p))");
    let atoms = model.formulas.iter().filter(|(_, formula)| formula.kind.operands().next().is_none());
    let mut monitor =
        Monitor::new(&model, &Watch { count: 71, bits: atoms.map(|(id, _)| (id, 70)).collect(), ..Watch::default() });
    for _ in 0..2 {
        monitor.change(90_000, &[0, 1 << 6]);
        monitor.change(90_001, &[1, 0]);
        monitor.change(1_500_000, &[0, 1 << 6]);
        monitor.change(1_500_001, &[0, 0]);
        monitor.change(2_900_000, &[0, 1 << 6]);
        monitor.hold_to(3_000_000);
        let judgement = monitor.finish().remove(0);
        let violation = judgement.violation.unwrap();
        assert_eq!((violation.arose.time, violation.broke.time), (90_001, 190_001));
        assert_eq!(judgement.fulfilled, 90_000 + 100_001 + 200_001);
        monitor.reset();
    }
}
