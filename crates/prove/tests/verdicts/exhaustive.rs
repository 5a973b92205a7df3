//! On small random systems, every verdict equals that of visiting every state.

use crate::{Subject, assert_proofs_hold, session, z3};
use fastrand::Rng;
use ironbird_ir::Word;
use ironbird_ir::step::{Engine, Purpose};
use ironbird_prove::{Finding, Target};
use std::collections::HashSet;

const TICK: Word = 10_000_000;
/// In ticks. No timer is longer.
const LONGEST_WAIT: Word = 40;
const GOALS: usize = 6;

fn fill(rng: &mut Rng, form: &str, depth: u8) -> String {
    let mut text = String::new();
    for symbol in form.chars() {
        let forms: &[&str] = match (symbol, depth) {
            ('?', 0) => &["p", "q", "prev flag", "prev M.S1", "prev M.S2", "prev q"],
            ('?', _) => &["(? and ?)", "(? or ?)", "(not ?)", "(# == @)", "(# < #)", "(# >= @)", "(# == #)", "?"],
            ('#', 0) => &["k", "prev x", "prev y", "prev x"],
            ('#', _) => &[
                "(# + @)",
                "(# - #)",
                "(# * #)",
                "(# div 2)",
                "(# mod 3)",
                "min(#, #)",
                "(if ? then # else @)",
                "(# div #)",
                "abs(#)",
                "#",
            ],
            ('@', _) => &["0", "1", "2", "3", "-2"],
            ('~', _) => &["20", "30", "280", "400"],
            ('$', _) => &["0", "1", "2", "3"],
            _ => {
                text.push(symbol);
                continue;
            }
        };
        let form = forms[rng.usize(..forms.len())];
        text += &fill(rng, form, depth.saturating_sub(1));
    }
    text
}

fn source(rng: &mut Rng) -> String {
    let state = |index| {
        format!(
            "state S{index} {{ when p and ? -> S$ {{ y = clamp(#, -2, 2) }}; after ~ ms when q or ? -> S{} }}\n",
            (index + 1) % 4
        )
    };
    let goals = (0..GOALS).map(|goal| format!("output goal{goal}: bool\ngoal{goal} = M.S$ and ?\n"));
    let form = format!(
        "system Small {{\ntick 10 ms\ninput p: bool\ninput q: bool\ninput k: int in -1..1\nvar flag: bool\nvar y: int\n\
         var x: int in -3..3\noutput assumed: bool\nassumed = k != 0 or p or prev flag\nflag = ?\n\
         x = if ? then clamp(#, -3, 4) else prev x\nmachine M {{\n{}}}\n{}}}\n",
        (0..4).map(state).collect::<String>(),
        goals.collect::<String>()
    );
    fill(rng, &form, 2)
}

/// A memory with all that cannot matter any more taken out.
fn essence(subject: &Subject, memory: &[Word]) -> Vec<Word> {
    let layout = &subject.step.layout;
    let essential = |(slot, &word): (usize, &Word)| match layout.purpose(slot) {
        Purpose::Entered(_) => (memory[layout.time] - word).min(LONGEST_WAIT * TICK),
        Purpose::Time => 0,
        Purpose::Signal(signal)
            if subject.inputs.contains(&signal) || subject.model.signals[signal].name.starts_with("goal") =>
        {
            0
        }
        _ => word,
    };
    memory.iter().enumerate().map(essential).collect()
}

fn reachable(subject: &Subject, targets: &[Target]) -> HashSet<Target> {
    let (mut pending, mut seen, mut reached) = (vec![subject.initial.clone()], HashSet::new(), HashSet::new());
    let flag = subject.model.signals.iter().find(|(_, signal)| signal.name == "flag").unwrap().0;
    while let Some(before) = pending.pop() {
        for [p, q, k] in (0..12_i64).map(|choice| [choice % 2, choice / 2 % 2, choice / 4 - 1]) {
            if k == 0 && p == 0 && before[subject.step.layout.signal(flag)] == 0 {
                continue;
            }
            let mut memory = before.clone();
            subject
                .inputs
                .iter()
                .zip([p, q, k])
                .for_each(|(&input, value)| memory[subject.step.layout.signal(input)] = value as Word);
            if let Err(trap) = subject.step.advance(&mut memory, &mut [], 1) {
                reached.insert(Target::Site(trap.site));
                continue;
            }
            reached.extend(targets.iter().filter(|target| matches!(target, Target::Slot(slot) if memory[*slot] != 0)));
            if seen.insert(essence(subject, &memory)) {
                pending.push(memory);
            }
        }
    }
    reached
}

#[test]
fn verdicts_equal_exhaustive_exploration() {
    let (solver, mut counts, mut all) = (z3(), [0, 0], Vec::new());
    for seed in 0..std::env::var("SPECIMENS").map_or(24, |count| count.parse().unwrap()) {
        let source = source(&mut Rng::with_seed(seed));
        let subject = Subject::new(&source);
        let goals = (0..GOALS).map(|goal| Target::Slot(subject.slot(&format!("goal{goal}")).unwrap()));
        let targets: Vec<Target> = goals.chain(subject.sites()).collect();
        let expected = reachable(&subject, &targets);
        let findings = subject.decide(&targets, (seed % 2 == 0).then_some(&solver), &session(60));
        for (target, finding) in targets.iter().zip(&findings) {
            let reached = expected.contains(target);
            let agrees = matches!(
                (reached, finding),
                (true, Some(Finding::Reached(_))) | (false, Some(Finding::Unreachable(_)))
            );
            assert!(agrees, "seed {seed}: {target:?} is reachable: {reached}, but {finding:?}\n{source}");
            counts[usize::from(reached)] += usize::from(matches!(target, Target::Slot(_)));
        }
        all.extend(findings.into_iter().take(GOALS).filter(|_| seed < 8));
    }
    assert!(counts.iter().all(|&count| count > 20), "too few of one verdict: {counts:?}");
    assert_proofs_hold(&all);
}
