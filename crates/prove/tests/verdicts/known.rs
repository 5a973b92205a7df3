//! Systems whose answers are known. A signal named `yes..` can be reached, and one named `no..` cannot.

use crate::{Subject, assert_proofs_hold, second_opinion, session, z3};
use ironbird_ir::step::Engine;
use ironbird_prove::{Finding, Numbers, Question, Seeker, Solver, Target};

fn system(body: &str) -> Subject {
    Subject::new(&format!("system Known {{\ntick 1 ms\n{}\n}}\n", body.replace(" | ", "\n")))
}

/// Checks every answer, and gives the ticks of each witness.
fn answers(subject: &Subject, solver: Option<&Solver>) -> Vec<u64> {
    let names = subject.model.signals.values().map(|signal| signal.name.as_str());
    let names: Vec<&str> = names.filter(|name| name.starts_with("yes") || name.starts_with("no")).collect();
    let targets: Vec<Target> = names.iter().map(|name| Target::Slot(subject.slot(name).unwrap())).collect();
    let (findings, mut lengths) = (subject.decide(&targets, solver, &session(60)), Vec::new());
    for (name, finding) in names.iter().zip(&findings) {
        match finding {
            Some(Finding::Reached(witness)) if name.starts_with("yes") => {
                lengths.push(witness.stretches.iter().map(|stretch| stretch.ticks).sum());
            }
            Some(Finding::Unreachable(_)) if name.starts_with("no") => {}
            other => panic!("{name}: {other:?}"),
        }
    }
    assert_proofs_hold(&findings);
    lengths
}

const VAULT: &str = "input armed: bool | input code: int in 0..999999 | input dial: int in 0..999999
    machine Lock {
      state Idle { when armed -> Waiting }
      state Waiting { when not armed -> Idle; after 10 min -> Window }
      state Window { when 3 * code + dial == 1234567 and code - dial == 5 -> Open; after 50 ms -> Idle }
      state Open {}
    }
    var yes: bool | yes = Lock.Open | var no: bool | no = Lock.Open and time < 10 min";

#[test]
fn a_long_timer_is_leapt_over_without_z3() {
    let lengths = answers(&system(VAULT), None);
    assert!((600_002..600_010).contains(&lengths[0]), "{lengths:?}");
}

#[test]
fn counters_and_time_stamps_are_leapt_over() {
    let body = "input go: bool | var count: int | var spent: duration | var stamp: duration | var level: real
        count = if go then prev count + 3 else 0 | spent = if go then prev spent + dt else 0 s
        stamp = if rising(go) then time else prev stamp | level = if go then prev level + 0.001 else 0.0
        var yes_count: bool | yes_count = count == 60000 | var no_count: bool | no_count = count == 60001
        var yes_spent: bool | yes_spent = spent == 17 s | var yes_stamp: bool | yes_stamp = go and time - stamp == 9 s
        var no_ahead: bool | no_ahead = stamp > time | var yes_level: bool | yes_level = level > 20.0";
    answers(&system(body), Some(&z3()));
}

#[test]
fn a_slower_part_is_leapt_over() {
    let source = "component Slow {\ninput go: bool\noutput done: bool
        machine M { state A { done = false; when go -> B }; state B { after 30 s -> C }; state C { done = true } }\n}
        system Known {\ntick 1 ms\ninput go: bool\npart slow: Slow every 20 ms\nslow.go = go\nvar yes: bool\nyes = slow.done\n}";
    answers(&Subject::new(source), Some(&z3()));
}

#[test]
fn guards_assumptions_and_parity_make_logic_dead() {
    let body = "input ground: bool | input speed: real in 0..300 | input up: bool | var count: int = 1
        var assumed: bool | assumed = ground => speed < 90 | count = if up then prev count + 2 else prev count
        var no_fast: bool | no_fast = ground and speed > 120 | var no_even: bool | no_even = count mod 2 == 0
        var no_range: bool | no_range = speed > 300 | var yes: bool | yes = speed * 2 + 1 == 501.5 and count == 7";
    answers(&system(body), Some(&z3()));
}

/// The text of each place that may fault, as far as the prover can tell without Z3.
fn unproved_faults(body: &str) -> Vec<String> {
    let source = format!("system Known {{\ntick 1 ms\n{}\n}}\n", body.replace(" | ", "\n"));
    let subject = Subject::new(&source);
    let findings = subject.decide(&Vec::from_iter(subject.sites()), None, &session(1));
    assert_proofs_hold(&findings);
    let sites = subject.step.sites.values().zip(&findings).filter(|(site, _)| site.span.end > site.span.start);
    let open = sites.filter(|(_, finding)| !matches!(finding, Some(Finding::Unreachable(_))));
    open.map(|(site, _)| source[site.span.start as usize..site.span.end as usize].into()).collect()
}

#[test]
fn intervals_rule_out_the_faults_of_clamps_filters_and_guards() {
    let body = "input u: real in 0..40 | input d: real in -1..1 | var level: real | var lag: real | var slow: real
        var ratio: real | var n: int | level = clamp(prev level + (u - 20) * 0.05, 0, 100)
        lag = prev lag + 0.001 * (level - prev lag) | slow = prev slow - (prev slow - lag) / 50
        ratio = if d > 0.1 then u / d else 0.0 | n = if prev n < 600000 then prev n + 1 else prev n";
    assert_eq!(unproved_faults(body), [""; 0]);
}

#[test]
fn intervals_leave_the_faults_that_can_happen() {
    for fault in ["prev y + 2.001 * (u - prev y)", "prev y - 0.001 * (u - prev y)", "if u > 0 then 1 / u else 0.0"] {
        assert_ne!(unproved_faults(&format!("input u: real in 0..40 | var y: real | y = {fault}")), [""; 0], "{fault}");
    }
}

#[test]
fn a_real_that_is_only_compared_needs_no_z3() {
    let body =
        "input v: real in 0..30 | var no_gap: bool | no_gap = v > 10 and v <= 10 | var no_high: bool | no_high = v > 30
        var yes_at: bool | yes_at = v == 14.7 | var yes_between: bool | yes_between = v > 10 and v < 10.000001";
    answers(&system(body), None);
}

#[test]
fn rounding_is_allowed_for() {
    let body = "input u: real in 0..1 | var y: real | y = 0.5 * prev y + 0.25 * u
        var no_high: bool | no_high = y > 1 | var no_low: bool | no_low = y < 0
        var sum: real | sum = if time <= 10 ms then prev sum + 0.1 else prev sum
        var yes_short: bool | yes_short = time == 10 ms and sum < 1";
    answers(&system(body), Some(&z3()));
}

#[test]
fn a_proof_over_the_reals_alone_is_a_remark() {
    // Doubles do reach the first, at a point that chance will not find.
    let subject =
        system("input u: real in 0..2 | var odd: bool | odd = u > 1.3 and u < 1.3000001 and (u + 1e9) - 1e9 != u");
    let finding = subject.decide(&[Target::Slot(subject.slot("odd").unwrap())], Some(&z3()), &session(3)).remove(0);
    match finding.unwrap() {
        Finding::Unknown { remark, .. } => assert!(remark.unwrap().contains("over the reals")),
        finding => assert!(matches!(finding, Finding::Reached(_)), "{finding:?}"),
    }
}

#[test]
fn faults_are_found_or_ruled_out() {
    let reached = |body: &str| {
        let subject = system(body);
        let findings = subject.decide(&subject.sites().collect::<Vec<_>>(), Some(&z3()), &session(60));
        assert!(
            !findings.iter().any(|finding| matches!(finding, Some(Finding::Unknown { .. }))),
            "{body}: {findings:?}"
        );
        findings.iter().filter(|finding| matches!(finding, Some(Finding::Reached(_)))).count()
    };
    assert_eq!(reached("input a: int | var y: int | y = a + 1"), 1);
    assert_eq!(reached("input a: int in 0..9 | var y: int | y = 100 div (a - 10)"), 0);
    assert_eq!(reached("input a: int in 0..99999 | var y: int | y = 100 div (a - 54321)"), 1);
    assert_eq!(reached("input a: bool | var y: int | y = if a then prev y + 2 else prev y"), 0);
    assert_eq!(reached("input a: bool | var y: int in 0..50000 | y = if a then prev y + 1 else 0"), 1);
    assert_eq!(reached("input a: real | var y: real | y = a * 4"), 1);
    assert_eq!(reached("input a: real in -5..5 | var y: real | y = clamp(prev y + a * 4, -9, 9)"), 0);
}

#[test]
fn a_trap_elsewhere_ends_a_run() {
    let body = "input a: int in 0..1000000 | var other: int in 0..3 | other = prev other + 1
        var no_late: bool | no_late = time > 5 ms | var yes: bool | yes = a == 777777";
    answers(&system(body), Some(&z3()));
}

#[test]
fn a_search_starts_from_an_offered_state_and_leaves_dropped_targets() {
    let subject = system(
        "input a: int in 0..999999 | var x: int = 1 | x = prev x * 5 mod 1000003 | var hit: bool | hit = x == a and time > 50 s",
    );
    let (mut memory, session) = (subject.initial.clone(), session(60));
    subject.step.advance(&mut memory, &mut [], 50_000).unwrap();
    let start = session.offer(&memory);
    session.drop_target(1);
    let findings = subject.decide(&[Target::Slot(subject.slot("hit").unwrap()); 2], None, &session);
    assert!(matches!(&findings[..], [Some(Finding::Reached(witness)), None] if witness.start == start), "{findings:?}");
}

#[test]
fn the_second_solver_refuses_a_false_proof() {
    let subject = system(
        "input go: bool | var n: int | n = if go and prev n < 77 then prev n + 1 else 0 | var no: bool | no = prev n > 77",
    );
    let finding = subject.decide(&[Target::Slot(subject.slot("no").unwrap())], None, &session(60)).remove(0);
    let Some(Finding::Unreachable(proof)) = finding else { panic!("{finding:?}") };
    let forged = proof.smtlib().replace(" 76)", " 80)");
    assert!(second_opinion(&[forged]).contains(&"sat".to_string()));
}

#[test]
fn the_seeker_visits_states_in_order_and_so_finds_the_shortest_way() {
    let subject = system(
        "input up: bool | var x: int = 1 | x = (prev x * prev x + (if up then 7 else 2)) mod 1000003 | var hit: bool | hit = x == 504068",
    );
    let Subject { model, step, initial, inputs } = &subject;
    let question = Question { model, step, initial, inputs, assumption: None, targets: &[], numbers: Numbers::Machine };
    let targets = [Target::Slot(subject.slot("hit").unwrap())];
    let witness = Seeker::new(question, None).seek(&targets, &session(60), 0, &mut || true).expect("there is a way");
    assert_eq!(witness.stretches.iter().map(|stretch| stretch.ticks).sum::<u64>(), 15);
}
