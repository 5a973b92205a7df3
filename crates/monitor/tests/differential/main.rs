//! The monitor agrees with a naive evaluator on seeded random formulas and traces, however it is fed.

mod naive;
mod specimen;
mod worked;

use fastrand::Rng;
use ironbird_ir::formula::FormulaKind;
use ironbird_ir::judgement::{Judgement, OPEN_LIMIT, RequirementVerdict};
use ironbird_ir::model::{Model, SignalId};
use ironbird_ir::step::Watch;
use ironbird_monitor::{Monitor, Options, Recording, Samples};
use naive::{Level, Naive, Status};
use specimen::{SIGNALS, TICK, signal_of};

type Row = (i64, [f64; SIGNALS]);

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..std::env::var("IRONBIRD_SEEDS").map_or(count, |count| count.parse().unwrap())
}

/// The rows with the whole ticks between them.
fn instants(rows: &[Row]) -> Vec<Row> {
    let is_instant = |time: &i64| (time - rows[0].0) % TICK == 0 || rows.iter().any(|row| row.0 == *time);
    let in_force = |time| rows[rows.partition_point(|row| row.0 <= time) - 1].1;
    (rows[0].0..=rows[rows.len() - 1].0).filter(is_instant).map(|time| (time, in_force(time))).collect()
}

fn naive(model: &Model, instants: &[Row]) -> Vec<(bool, Vec<Status>)> {
    let times: Vec<_> = instants.iter().map(|row| row.0).collect();
    let atom =
        |atom, at: usize| Some(instants[at].1[signal_of(model, atom)]).filter(|x| !x.is_nan()).map(|x| (x > 0.0, x));
    Naive { model, times: &times, atom: &atom }.instances(model.requirements[0].formula.unwrap(), true)
}

fn monitored(model: &Model, rows: &[Row], options: Options, mut piece: impl FnMut() -> usize) -> Judgement {
    let signals: Vec<_> = (0..SIGNALS).map(SignalId::new).collect();
    let (mut recording, mut rest) = (Recording::new(model, &[0], &signals, options), rows);
    while let Some(rows) = rest.split_off(..piece().min(rest.len())).filter(|rows| !rows.is_empty()) {
        let times: Vec<_> = rows.iter().map(|row| row.0).collect();
        let columns: Vec<Vec<_>> = (0..SIGNALS).map(|k| rows.iter().map(|row| row.1[k].to_bits()).collect()).collect();
        let samples: Vec<_> = columns.iter().map(|words| Samples { words, missing: &[] }).collect();
        recording.feed(&times, &samples).unwrap();
    }
    recording.finish().remove(0)
}

fn check_violation(model: &Model, instants: &[Row], judgement: &Judgement, seed: u64) {
    let Some(violation) = &judgement.violation else { return };
    let first_violated = |len: usize| {
        let conjuncts = if len == 0 { Vec::new() } else { naive(model, &instants[..len]) };
        let violated = conjuncts.iter().filter_map(|(_, all)| all.iter().position(|s| s.level == Level::Violated));
        violated.min().map(|at| instants[at].0)
    };
    let broke = instants.iter().position(|row| row.0 == violation.broke.time).unwrap();
    assert_eq!((first_violated(broke), first_violated(broke + 1)), (None, Some(violation.arose.time)), "seed {seed}");
    assert_eq!(violation.broke.values, instants[broke].1.map(|x| (!x.is_nan()).then(|| x.to_bits())), "seed {seed}");
}

fn check_open(expected: &[(bool, Vec<Status>)], instants: &[Row], judgement: &Judgement, seed: u64) {
    let is_open = |level| matches!(level, Level::Open | Level::Awaiting);
    let (mut stretches, mut awaiting) = (Vec::new(), Vec::new());
    for (_, instances) in expected {
        let timed: Vec<_> = instances.iter().zip(instants).map(|(status, row)| (status.level, row.0)).collect();
        let open = timed.chunk_by(|a, b| is_open(a.0) == is_open(b.0)).filter(|stretch| is_open(stretch[0].0));
        stretches.extend(open.map(|stretch| (stretch[0].1, stretch[stretch.len() - 1].1)));
        awaiting.extend(timed.iter().filter(|(level, _)| *level == Level::Awaiting).map(|&(_, time)| time));
    }
    stretches.sort_unstable();
    stretches.dedup();
    stretches.truncate(OPEN_LIMIT);
    assert_eq!((&judgement.left_open, judgement.awaiting), (&stretches, awaiting.into_iter().min()), "seed {seed}");
}

fn check_streamed(model: &Model, rows: &[Row], whole: &Judgement, rng: &mut Rng, seed: u64) {
    let options = Options { robustness: whole.robustness.is_some(), stride: rng.usize(1..40) };
    let mut streamed = monitored(model, rows, options, || rng.usize(1..30));
    // The values at an instant that lies far back are not kept.
    if let (Some(streamed), Some(whole)) = (&mut streamed.violation, &whole.violation)
        && streamed.arose.values.is_empty()
    {
        streamed.arose.values.clone_from(&whole.arose.values);
    }
    assert_eq!(&streamed, whole, "seed {seed}");
}

/// Too long for the naive evaluator, and long enough that clauses forget, each at its own pace.
#[test]
fn forgetting_changes_no_judgement() {
    for seed in seeds(300).step_by(2) {
        let mut rng = Rng::with_seed(seed);
        let mut model = specimen::model(&mut rng);
        specimen::conjoin(&mut rng, &mut model);
        let mut rows: Vec<Row> = Vec::new();
        while rows.len() < 2000 {
            let start = rows.last().map_or(0, |row| row.0);
            rows.extend(specimen::rows(&mut rng, true).into_iter().map(|(time, values)| (start + time, values)));
        }
        check_streamed(&model, &rows, &monitored(&model, &rows, Options::default(), || usize::MAX), &mut rng, seed);
    }
}

#[test]
fn recordings_get_the_naive_verdicts() {
    let mut verdicts = std::collections::HashMap::<_, u64>::new();
    for seed in seeds(1200) {
        let mut rng = Rng::with_seed(seed);
        let (model, rows) = (specimen::model(&mut rng), specimen::rows(&mut rng, false));
        let instants = instants(&rows);
        let whole = monitored(&model, &rows, Options { robustness: true, ..Options::default() }, || usize::MAX);
        let expected = naive(&model, &instants);
        let all = || expected.iter().flat_map(|(_, instances)| instances);
        let fulfilled = all().filter(|status| status.fulfilled).count() as u64;
        let open = all().filter(|status| matches!(status.level, Level::Open | Level::Awaiting)).count() as u64;
        let margin = all().map(|status| status.margin).fold(f64::INFINITY, f64::min);
        assert_eq!(
            (whole.verdict, whole.fulfilled, whole.open, whole.robustness),
            (naive::verdict(&expected), fulfilled, open, Some(margin)),
            "seed {seed}"
        );
        check_violation(&model, &instants, &whole, seed);
        check_open(&expected, &instants, &whole, seed);
        *verdicts.entry(whole.verdict).or_default() += 1;

        check_streamed(&model, &rows, &whole, &mut rng, seed);
    }
    use RequirementVerdict::*;
    assert!([Passed, Failed, Inconclusive, Vacuous].iter().all(|verdict| verdicts[verdict] > 20), "{verdicts:?}");
}

#[test]
fn changes_get_the_verdicts_of_their_recording() {
    for seed in seeds(300) {
        let mut rng = Rng::with_seed(seed);
        let model = specimen::model(&mut rng);
        let mut watch = Watch { count: SIGNALS, ..Watch::default() };
        for (id, formula) in model.formulas.iter() {
            if let FormulaKind::Atom(atom) = formula.kind {
                watch.bits.insert(id, signal_of(&model, atom));
            }
        }
        let mut monitor = Monitor::new(&model, &watch);
        for _ in 0..2 {
            let rows = specimen::rows(&mut rng, true);
            monitor.reset();
            for (time, values) in &rows {
                monitor
                    .change((time / TICK) as u64, &[values.iter().rfold(0, |word, &x| word << 1 | u64::from(x > 0.0))]);
            }
            monitor.hold_to(rows.len() as u64);
            let mut expected = monitored(&model, &rows, Options::default(), || usize::MAX);
            if let Some(violation) = &mut expected.violation {
                (violation.arose.values, violation.broke.values) = Default::default();
            }
            assert_eq!(monitor.finish(), [expected], "seed {seed}");
        }
    }
}
