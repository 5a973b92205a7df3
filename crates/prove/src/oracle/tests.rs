//! The encoding, its intervals and both oracles against the interpreter, on seeded random systems.

use super::{Bits, Limit, Lit, Oracle, Window, Z3};
use crate::fact::{Fact, double};
use crate::graph::{Interval, NodeId, Number, Op, Ranges};
use crate::system::{System, Tick, cone, number};
use crate::{Numbers, Question, Solver, Target};
use fastrand::Rng;
use ironbird_ir::interpret::execute;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::step::{Engine, Step, Trap};
use ironbird_ir::{Kind, Word};
use ironbird_specimen::Specimen;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// More seeds for a longer search: `SPECIMENS=5000 cargo test --release -p ironbird-prove`.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SPECIMENS").map_or(usual, |count| count.parse().unwrap())
}

/// One tick of the interpreter.
struct Sample {
    before: Vec<Word>,
    inputs: Vec<Word>,
    after: Result<Vec<Word>, Trap>,
}

fn samples(specimen: &Specimen, step: &Step, initial: &[Word], count: usize, rng: &mut Rng) -> Vec<Sample> {
    let mut memory = initial.to_vec();
    let sample = |_| {
        let inputs: Vec<Word> = specimen.inputs.iter().map(|&input| specimen.value(input, rng).word()).collect();
        let before = memory.clone();
        specimen.inputs.iter().zip(&inputs).for_each(|(&input, &word)| memory[step.layout.signal(input)] = word);
        let after = step.advance(&mut memory, &mut [], 1).map(|()| memory.clone());
        memory = after.clone().unwrap_or_else(|_| initial.to_vec());
        Sample { before, inputs, after }
    };
    (0..count).map(sample).collect()
}

/// Calls `check` for each specimen that starts without a fault.
fn each_specimen(seeds: std::ops::Range<u64>, ticks: usize, mut check: impl FnMut(&str, &Tick, &[Sample])) {
    for seed in seeds {
        let specimen = Specimen::new(seed, usize::from(seed % 16 == 15));
        let step = lower(&specimen.model, &Demands::default());
        let mut initial = step.image.clone();
        let blocks = [&step.derive, &step.initialise, &step.prepare];
        if blocks.into_iter().all(|block| execute(&step.terms, block, &mut initial, &mut []).is_ok()) {
            let (model, inputs, numbers) = (&specimen.model, &specimen.inputs, Numbers::Machine);
            let question =
                Question { model, step: &step, initial: &initial, inputs, assumption: None, targets: &[], numbers };
            let samples = samples(&specimen, &step, &initial, ticks, &mut Rng::with_seed(seed));
            check(&format!("seed {seed}\n{}", specimen.source), &Tick::encode(&question), &samples);
        }
    }
}

#[test]
fn formulas_agree_with_the_interpreter() {
    let (mut ticks, mut traps) = (0, 0);
    each_specimen(seeds(60), 100, |name, tick, samples| {
        for sample in samples {
            assert!(tick.evaluate(&sample.before, &sample.inputs) == sample.after, "{name}");
            *if sample.after.is_ok() { &mut ticks } else { &mut traps } += 1;
        }
    });
    assert!(ticks > 2000 && traps > 20, "only {ticks} ticks and {traps} traps were compared");
}

#[test]
fn intervals_hold_every_value_of_a_tick() {
    let (mut rng, mut bounded) = (Rng::with_seed(0), 0);
    each_specimen(seeds(60), 20, |name, tick, samples| {
        let graph = &tick.system.graph;
        for sample in samples {
            let values = tick.values(&sample.before, &sample.inputs);
            let point = |node: NodeId| Interval::of(graph[node].kind, values[node.index()]);
            let mut room = || [0.0, 0.0, 0.0, 1.0, 3.0, 1e9, f64::INFINITY][rng.usize(..7)];
            let limits = graph.iter().map(|(id, node)| match node.op {
                Op::Latch(_) | Op::Input(_) => Interval::new(point(id).min - room(), point(id).max + room()),
                _ => Interval::ALL,
            });
            let mut ranges = Ranges::new(graph, limits.collect());
            // A value is arbitrary past a fault, and no tick uses it.
            let is_arbitrary = tick.system.readers(|id, _| match graph[id].kind {
                Kind::Real => !point(id).is_finite(),
                _ => values[id.index()].unsigned_abs() >> 64 != 0,
            });
            for (id, node) in graph.iter().filter(|(id, _)| !is_arbitrary[id.index()]) {
                assert!(!point(id).meet(ranges[id]).is_empty(), "{node:?} leaves {:?}: {name}", ranges[id]);
                assert!(node.kind != Kind::Bool || values[id.index()] == 0 || ranges.can_hold(id), "{node:?}: {name}");
                bounded += usize::from(node.kind == Kind::Real && ranges[id].is_finite() && ranges[id] != point(id));
            }
        }
    });
    assert!(bounded > 2000, "only {bounded} intervals of reals said anything");
}

fn pinned(
    oracle: &mut dyn Oracle,
    system: &System,
    values: impl Iterator<Item = (NodeId, Number)>,
    frame: usize,
) -> Vec<Lit> {
    oracle.facts(&values.flat_map(|(node, value)| Fact::pinning(&system.graph, node, value)).collect::<Vec<_>>(), frame)
}

fn assert_allows(oracle: &mut dyn Oracle, system: &System, sample: &Sample, name: &str) {
    let state = |memory| system.latches.iter().map(|latch| latch.node).zip(system.state(memory));
    let inputs = system.inputs.iter().map(|input| {
        let word = sample.inputs[input.position.unwrap()];
        let side = |&constant: &Number| {
            (double(constant) < double(word.into())) as Number + (double(constant) <= double(word.into())) as Number
        };
        let region = input.regions.as_ref().map(|reals| reals.iter().skip(1).step_by(2).map(side).sum());
        (input.node, region.unwrap_or(number(system.graph[input.node].kind, word)))
    });
    pinned(oracle, system, state(&sample.before).chain(inputs), 0).into_iter().for_each(|lit| oracle.clause(&[lit]));
    let alive = oracle.node(system.alive, 0);
    let outcome = match &sample.after {
        Ok(after) => [pinned(oracle, system, state(after), 1), vec![alive]].concat(),
        Err(_) => vec![!alive],
    };
    assert!(oracle.solve(&outcome).unwrap(), "{name}");
}

#[test]
fn oracles_allow_what_the_interpreter_does() {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.venv/bin/z3");
    let solver = Solver::find().or_else(|_| Solver::at(beside.as_ref())).unwrap();
    let over = AtomicBool::new(false);
    let limit = Limit { until: Instant::now() + Duration::from_secs(36_000), over: &over, effort: None };
    let mut ticks = 0;
    each_specimen(seeds(12), 20, |name, tick, samples| {
        let slots = tick.system.latches.iter().filter(|latch| tick.system.graph[latch.node].kind == Kind::Bool);
        let system = cone(tick, &slots.map(|latch| (0, Target::Slot(latch.view.slot))).collect::<Vec<_>>(), true);
        let variables =
            system.latches.iter().map(|latch| latch.node).chain(system.inputs.iter().map(|input| input.node));
        for (index, sample) in samples.iter().enumerate() {
            // Some so narrow that values often lie beyond them.
            let window = Window { min: -3 << (index % 4), max: 2 << (index % 5), open_below: true, open_above: true };
            let windows = variables.clone().map(|node| (node, window)).collect();
            assert_allows(&mut Bits::new(&system, None, windows, limit), &system, sample, name);
            if index == 3 {
                let state = system.state(&sample.before);
                assert_allows(
                    &mut Z3::new(&solver, &system, Some(&state), true, limit).unwrap(),
                    &system,
                    sample,
                    name,
                );
            }
            ticks += 1;
        }
    });
    assert!(ticks > 150, "only {ticks} ticks were compared");
}
