//! The observer of a violation against the monitor.

use crate::{Run, instrumented, seeds};
use fastrand::Rng;
use ironbird_coverage::{Criterion, Purpose, Request, Usage};
use ironbird_ir::Word;
use ironbird_ir::model::Model;
use ironbird_monitor::{Options, Recording, Samples};
use ironbird_specimen::compile_system;

const TICK: i64 = 1_000_000;

fn formula(rng: &mut Rng, depth: u8, may_look_ahead: bool) -> String {
    let most = [2, 5, 12][rng.usize(..3)];
    let low = if rng.bool() { 0 } else { rng.u32(..most) };
    let window = if rng.u8(..3) == 0 { String::new() } else { format!("[{low} ms, {} ms]", low + rng.u32(..most)) };
    let choice = if depth == 0 { 0 } else { rng.u8(..if may_look_ahead { 18 } else { 9 }) };
    let is_past = (5..9).contains(&choice);
    let name = ["a", "b", "c", "a", "b", "c", "true"][rng.usize(..7)];
    let mut operand = || formula(rng, depth - 1, may_look_ahead && !is_past);
    match choice {
        0 => name.into(),
        1 => format!("(not {})", operand()),
        2..5 => format!("({} {} {})", operand(), ["and", "or", "=>"][usize::from(choice - 2)], operand()),
        5 => format!("previously({})", operand()),
        6 => format!("once{window}({})", operand()),
        7 => format!("historically{window}({})", operand()),
        8 => format!("({} since{window} {})", operand(), operand()),
        9 | 10 => format!("next({})", operand()),
        11 | 12 => format!("eventually{window}({})", operand()),
        13 | 14 => format!("always{window}({})", operand()),
        15 | 16 => format!("({} until{window} {})", operand(), operand()),
        _ => format!("({} release{window} {})", operand(), operand()),
    }
}

/// The position of the row at which the monitor is certain of a violation.
fn monitored(model: &Model, columns: &[Vec<Word>]) -> Option<usize> {
    let mut recording = Recording::new(model, &[0], &model.free_inputs(), Options::default());
    let times: Vec<i64> = (0..columns[0].len() as i64).map(|row| row * TICK).collect();
    let samples: Vec<_> = columns.iter().map(|words| Samples { words, missing: &[] }).collect();
    recording.feed(&times, &samples).unwrap();
    recording.finish().remove(0).violation.map(|violation| (violation.broke.time / TICK) as usize)
}

fn column(rng: &mut Rng, rows: usize) -> Vec<Word> {
    let (rates, mut value) = ([(); 2].map(|()| [0.02, 0.15, 0.6][rng.usize(..3)]), rng.bool());
    let next = |_| {
        value ^= rng.f64() < rates[usize::from(value)];
        Word::from(value)
    };
    (0..rows).map(next).collect()
}

#[test]
fn a_violation_is_marked_when_the_monitor_is_certain_of_it() {
    let (mut exact, mut bounded) = (0, 0);
    for seed in seeds(500) {
        let mut rng = Rng::with_seed(seed);
        let (depth, around) = (rng.u8(1..4), if rng.u8(..4) == 0 { "initially" } else { "always" });
        let source = format!(
            "system S {{ tick 1 ms; input a: bool; input b: bool; input c: bool }}\nrequirement \"R\" {{ {around}({}) }}",
            formula(&mut rng, depth, true)
        );
        let plain = compile_system(&source);
        let criteria = Criterion::ALL.iter().copied().filter(|_| seed % 10 == 0).collect();
        let request = Request { criteria, usage: Usage::Generate(Vec::new()), ..Request::default() };
        let (model, coverage) = instrumented(&plain, &source, &request);
        let violation = coverage.obligations.iter().find(|one| one.purpose == Purpose::Violation(0)).unwrap();
        // An automaton that is too large is reported, and has no mark.
        let Some(mark) = violation.ways.first().map(|way| coverage.marks[way[0]]) else { continue };
        let (start, inputs) = (Run::new(&model).unwrap(), model.free_inputs());
        for _ in 0..4 {
            let columns = [(); 3].map(|()| column(&mut rng, 40));
            let first = |signal, picked: usize| {
                let mut run = start.clone();
                (0..40).find(|&row| {
                    let choices = coverage.choices.iter().map(|&choice| (choice, Word::from(row == picked)));
                    run.tick(inputs.iter().zip(&columns).map(|(&id, words)| (id, words[row])).chain(choices)).unwrap();
                    run.is_set(signal)
                })
            };
            let (expected, marked) = (monitored(&plain, &columns), first(mark.signal, 0));
            if mark.signal == mark.bound {
                assert_eq!(marked, expected, "seed {seed}: {source}\n{columns:?}");
                exact += u32::from(expected.is_some());
            } else if let Some(row) = expected {
                assert!(marked.is_none_or(|marked| marked >= row), "seed {seed}: {source}");
                assert!(
                    (0..=row).any(|picked| first(mark.bound, picked).is_some_and(|at| at <= row)),
                    "seed {seed}: {source}"
                );
                bounded += 1;
            } else {
                assert_eq!(marked, None, "seed {seed}: {source}");
            }
        }
    }
    assert!(exact > 400 && bounded > 50, "{exact} {bounded}");
}
