//! Every back end against the interpreter, and the interpreter against the language's rules, on seeded random systems.

mod c;
mod naive;

use fastrand::Rng;
use ironbird_codegen::Jit;
use ironbird_ir::Word;
use ironbird_ir::interpret::execute;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::model::{Role, SignalId};
use ironbird_ir::step::{Engine, Step, Trap};
use ironbird_specimen::Specimen;
use naive::Naive;

/// More seeds for a longer search: `SPECIMENS=5000 cargo test --release -p ironbird-codegen`.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SPECIMENS").map_or(usual, |count| count.parse().unwrap())
}

/// So many systems with the number of parts that their seed gives, and then so many with a bus.
fn specimens(plain: u64, buses: u64, parts: fn(u64) -> usize) -> impl Iterator<Item = (u64, Specimen)> {
    let plain = seeds(plain).map(move |seed| (seed, Specimen::new(seed, parts(seed))));
    plain.chain(seeds(buses).map(|seed| (seed, Specimen::with_bus(seed))))
}

/// Odd seeds leave the parameters open, and so test the work that is moved out of the tick.
fn demands(specimen: &Specimen, seed: u64) -> Demands {
    Demands { tuned: specimen.params.iter().copied().filter(|_| seed % 2 == 1).collect(), ..Demands::default() }
}

fn draw<'a>(
    specimen: &Specimen,
    signals: impl IntoIterator<Item = &'a SignalId>,
    rng: &mut Rng,
) -> Vec<(SignalId, Word)> {
    signals.into_iter().map(|&signal| (signal, specimen.value(signal, rng).word())).collect()
}

fn start(step: &Step, tuned: &[(SignalId, Word)]) -> Result<Vec<Word>, Trap> {
    let mut memory = step.image.clone();
    for (signal, word) in tuned {
        let tuning = step.tunings[signal];
        (memory[tuning.active], memory[tuning.value]) = (1, *word);
    }
    for block in [&step.derive, &step.initialise, &step.prepare] {
        execute(&step.terms, block, &mut memory, &mut [])?;
    }
    Ok(memory)
}

/// How many ticks and traps were compared.
fn compare(seed: u64, specimen: Specimen, compile: impl Fn(&Specimen, &Step) -> Box<dyn Engine>) -> (u64, u64) {
    let mut rng = Rng::with_seed(seed);
    let mut demands = demands(&specimen, seed);
    let outputs = specimen.model.signals.iter().filter(|(_, signal)| signal.role == Role::Output);
    demands.injected = outputs.map(|(id, _)| id).filter(|_| seed.is_multiple_of(3) && rng.u8(..4) == 0).collect();
    let step = lower(&specimen.model, &demands);
    let engine = compile(&specimen, &step);
    let (mut ticks, mut traps) = (0, 0);
    for _ in 0..10 {
        let Ok(mut expected) = start(&step, &draw(&specimen, &demands.tuned, &mut rng)) else { continue };
        for _ in 0..30 {
            for (signal, word) in draw(&specimen, &specimen.inputs, &mut rng) {
                expected[step.layout.signal(signal)] = word;
            }
            for (signal, word) in draw(&specimen, &demands.injected, &mut rng) {
                let injection = step.injections[&signal];
                (expected[injection.active], expected[injection.value]) = (rng.bool().into(), word);
            }
            let (mut actual, length) = (expected.clone(), rng.u64(1..4));
            let result = step.advance(&mut expected, &mut [], length);
            assert_eq!(engine.advance(&mut actual, &mut [], length), result, "seed {seed}\n{}", specimen.source);
            assert!(actual == expected, "seed {seed}: the memory differs\n{}", specimen.source);
            if result.is_err() {
                traps += 1;
                break;
            }
            ticks += length;
        }
    }
    (ticks, traps)
}

fn assert_thorough(counts: impl Iterator<Item = (u64, u64)>) {
    let (ticks, traps) = counts.fold((0, 0), |total, count| (total.0 + count.0, total.1 + count.1));
    assert!(ticks > 2000 && traps > 20, "only {ticks} ticks and {traps} traps were compared");
}

#[test]
fn jit_agrees_with_the_interpreter() {
    // Eight parts are past the size at which a tick is compiled in pieces.
    let parts = |seed| [0, 0, 0, 1, 0, 1, 0, 0, 0, 8][seed as usize % 10];
    let specimens = specimens(40, 20, parts);
    assert_thorough(specimens.map(|(seed, one)| compare(seed, one, |_, step| Box::new(Jit::compile(step).unwrap()))));
}

#[test]
fn lowering_keeps_the_rules_of_the_language() {
    assert_thorough(specimens(150, 20, |seed| seed as usize % 3).map(|(seed, specimen)| {
        let mut rng = Rng::with_seed(seed);
        let demands = demands(&specimen, seed);
        let step = lower(&specimen.model, &demands);
        let tuned = draw(&specimen, &demands.tuned, &mut rng);
        let (Ok(mut memory), Some(mut naive)) = (start(&step, &tuned), Naive::start(&specimen.model, &tuned)) else {
            return (0, 0);
        };
        for tick in 0..100 {
            for (id, signal) in specimen.model.signals.iter() {
                let (actual, expected) = (memory[step.layout.signal(id)], naive.now[id.index()]);
                assert_eq!(actual, expected, "seed {seed}: {} at tick {tick}\n{}", signal.name, specimen.source);
            }
            for (signal, word) in draw(&specimen, &specimen.inputs, &mut rng) {
                (memory[step.layout.signal(signal)], naive.now[signal.index()]) = (word, word);
            }
            let ran = step.advance(&mut memory, &mut [], 1).is_ok();
            assert_eq!(ran, naive.tick().is_some(), "seed {seed}: a fault after tick {tick}\n{}", specimen.source);
            if !ran {
                return (tick, 1);
            }
        }
        (100, 0)
    }));
}
