//! Leaps against ticks, and generation against visiting every state.

use crate::player::{Clock, Halt, Player};
use crate::stage::Stage;
use crate::{Engines, Fate, Job, Step, generate};
use fastrand::Rng;
use ironbird_coverage::{Criterion, Request, Usage, instrument};
use ironbird_diagnostic::Sources;
use ironbird_ir::Word;
use ironbird_ir::step::Purpose;
use ironbird_specimen::{Specimen, compile_system};
use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

static NEVER: AtomicBool = AtomicBool::new(false);
const BUDGET: Duration = Duration::from_secs(60);

fn job(source: &str, criteria: &[Criterion]) -> Job {
    let (mut model, mut sources) = (compile_system(source), Sources::default());
    sources.add("specimen.ib", source);
    let criteria = criteria.iter().copied().collect();
    let request = Request { criteria, usage: Usage::Generate(Vec::new()), ..Request::default() };
    let coverage = instrument(&mut model, &sources, &request);
    Job { model, coverage, earned: Vec::new(), seeks_faults: false, exports_proofs: false, seed: 0, budget: BUDGET }
}

fn player<'a>(stage: &'a Stage) -> Option<Player<'a>> {
    Player::new(stage, Clock { deadline: Instant::now() + BUDGET, cancel: &NEVER }).ok()
}

/// Holds the inputs for 3,000 ticks with and without leaps, and gives how many ticks those saved.
fn compare_leaps(stage: &Stage, inputs: &[Word]) -> u64 {
    let (Some(mut leaping), Some(mut ticking)) = (player(stage), player(stage)) else { return 0 };
    for (input, &value) in inputs.iter().enumerate() {
        leaping.set(input, value);
        ticking.set(input, value);
    }
    for end in [700, 1500, 3000] {
        let result = ticking.run(end - ticking.tick());
        assert_eq!((leaping.hold_until(end), leaping.tick()), (result, ticking.tick()));
        if result.is_err() {
            break;
        }
        assert_eq!(leaping.now.memory, ticking.now.memory);
    }
    ticking.work.saturating_sub(leaping.work)
}

#[test]
fn leaps_end_where_ticks_do() {
    for seed in 0..12 {
        let (specimen, mut rng) = (Specimen::new(seed, 0), Rng::with_seed(seed));
        let job = job(&specimen.source, &[]);
        let stage = Stage::new(&job).unwrap();
        for _ in 0..10 {
            let inputs: Vec<Word> = stage.inputs.iter().map(|&input| specimen.value(input, &mut rng).word()).collect();
            compare_leaps(&stage, &inputs);
        }
    }
    let tests =
        ["n < 777", "n <= 777", "n > 1001", "n >= 1001", "n == 900", "n != 900", "n mod 450 == 3", "n div 800 == 1"];
    let others =
        ["abs(n - 1200) < 100", "min(n, 650) == 650", "max(-n, -930) == -930", "3 * n - m > 4000", "time > 2 s"];
    for test in tests.into_iter().chain(others) {
        let source = format!(
            "system S {{ tick 1 ms; input step: int; var n: int in -2900..2900; var m: int; var flips: int\n\
             n = prev n + step; m = prev m - 2; flips = prev flips + (if changed({test}) then 1 else 0) }}"
        );
        let job = job(&source, &[Criterion::Decision]);
        let stage = Stage::new(&job).unwrap();
        assert!(
            [1, -1, 2].map(|step: i64| compare_leaps(&stage, &[step as Word])).iter().sum::<u64>() > 1000,
            "{test}"
        );
    }
}

fn small_system(rng: &mut Rng) -> String {
    let mut condition = || {
        let mut atom =
            || ["p", "q", "not p", "prev flag", "prev n == 2", "prev n < k", "k == 1", "prev M.B"][rng.usize(..8)];
        let [a, b, c] = [(); 3].map(|()| atom());
        format!("({a} {} {b}) {} {c}", ["and", "or"][rng.usize(..2)], ["and", "or"][rng.usize(..2)])
    };
    let [a, b, c, d, e] = [(); 5].map(|()| condition());
    format!(
        "system S {{ tick 1 s; input p: bool; input q: bool; input k: int in 0..2; output flag: bool; output n: int\n\
         var t: bool; assume not (p and q and k == 0); t = {a}; flag = t and ({b})\n\
         machine M {{ state A {{ when {c} -> B {{ n = (prev n + 1) mod 4 }} }}\n\
         state B {{ after 3 s when {d} -> C; when t and {e} -> A }}; state C {{ after 2 s -> A }} }} }}"
    )
}

/// The marks that some run sets. States that differ only in the time of day, or in ages beyond every timer, are one.
fn reachable(stage: &Stage) -> BTreeSet<usize> {
    let mut player = player(stage).unwrap();
    let (mut pending, mut seen, mut marks) = (vec![player.now.clone()], HashSet::new(), BTreeSet::new());
    let (layout, signals) = (&stage.step.layout, &stage.model.signals);
    while let Some(snapshot) = pending.pop() {
        for inputs in (0..12).map(|choice: Word| [choice % 2, choice / 2 % 2, choice / 4]) {
            player.restore(&snapshot).unwrap();
            inputs.into_iter().enumerate().for_each(|(input, value)| player.set(input, value));
            if player.run(1) == Err(Halt::Forbidden) {
                continue;
            }
            let all = stage.coverage.marks.iter().enumerate();
            marks.extend(all.filter(|(_, mark)| player.value(mark.signal) != 0).map(|(mark, _)| mark));
            let memory = &player.now.memory;
            let key = memory.iter().enumerate().filter_map(|(slot, &word)| match layout.purpose(slot) {
                Purpose::Entered(_) => Some((memory[layout.time] - word).min(4_000_000_000)),
                Purpose::Signal(id) if !signals[id].name.is_empty() => Some(word),
                _ => None,
            });
            if seen.insert(key.collect::<Vec<_>>()) {
                pending.push(player.now.clone());
            }
        }
    }
    marks
}

#[test]
fn verdicts_equal_those_of_visiting_every_state() {
    let (mut covered, mut unreachable) = (0, 0);
    for seed in 0..6 {
        let source = small_system(&mut Rng::with_seed(seed));
        let job = job(&source, &[Criterion::Transition, Criterion::Mcdc, Criterion::MaskingMcdc, Criterion::DefUse]);
        let stage = Stage::new(&job).unwrap();
        let solver = ironbird_prove::Solver::find().expect("the test command installs Z3");
        let harvest = generate(&job, Engines { solver: Some(&solver), ..Engines::default() }, &NEVER).unwrap();
        let (expected, mut player, mut tested) = (reachable(&stage), player(&stage).unwrap(), BTreeSet::new());
        for test in &harvest.tests {
            player.restart().unwrap();
            for step in &test.steps {
                match step {
                    Step::Set(id, value) => player.set(stage.inputs.binary_search(id).unwrap(), *value),
                    Step::Check(values) => assert!(values.iter().all(|&(id, value)| player.value(id) == value)),
                    Step::Hold(values, ticks) => (0..*ticks).for_each(|_| {
                        player.run(1).unwrap();
                        assert!(values.iter().all(|&(id, value)| player.value(id) == value), "{source}");
                        tested.extend(
                            (0..job.coverage.marks.len())
                                .filter(|&at| player.value(job.coverage.marks[at].signal) != 0),
                        );
                    }),
                }
            }
        }
        for obligation in &job.coverage.obligations {
            if obligation.way(|mark| expected.contains(&mark)).is_some() {
                assert!(obligation.way(|mark| tested.contains(&mark)).is_some(), "{}: {source}", obligation.id);
                covered += 1;
            } else {
                let is_closed =
                    |way: &Vec<usize>| way.iter().any(|&mark| matches!(harvest.marks[mark], Fate::Unreachable(_)));
                assert!(obligation.ways.iter().all(is_closed), "{}: {source}", obligation.id);
                unreachable += 1;
            }
        }
    }
    assert!(covered > 100 && unreachable > 100, "{covered} {unreachable}");
}
