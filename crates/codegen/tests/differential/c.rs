//! Generated C.

use crate::{assert_thorough, compare, demands, draw, specimens, start};
use fastrand::Rng;
use ironbird_codegen::{Generated, Program, Setup};
use ironbird_ir::lower::lower;
use ironbird_ir::step::Step;
use ironbird_specimen::Specimen;
use std::fs;
use std::process::Command;

fn assert_starts_alike(specimen: &Specimen, step: &Step, generated: &Generated, seed: u64) {
    let tuned = draw(specimen, &demands(specimen, seed).tuned, &mut Rng::with_seed(seed));
    let mut memory = step.image.clone();
    for (signal, word) in &tuned {
        (memory[step.tunings[signal].active], memory[step.tunings[signal].value]) = (1, *word);
    }
    let setups = [Setup::Derive, Setup::Initialise, Setup::Prepare];
    let result = setups.into_iter().try_for_each(|setup| generated.set_up(setup, &mut memory, &mut []));
    assert!(result.map(|()| memory) == start(step, &tuned), "seed {seed}: the start differs\n{}", specimen.source);
}

#[test]
fn c_agrees_with_the_interpreter() {
    // Six parts are past the size at which a block is cut into functions.
    let parts = |seed| [0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 6][seed as usize % 12];
    assert_thorough(specimens(24, 8, parts).map(|(seed, specimen)| {
        compare(seed, specimen, |specimen, step| {
            let generated = Generated::load(&specimen.model, step).unwrap_or_else(|why| panic!("seed {seed}: {why}"));
            assert_starts_alike(specimen, step, &generated, seed);
            Box::new(generated)
        })
    }));
}

#[test]
fn c_draws_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, specimen) in specimens(30, 6, |seed| seed as usize % 3) {
        let files = Program::new(&specimen.model, &lower(&specimen.model, &demands(&specimen, seed))).files();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let flags = "-std=c99 -pedantic -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -S".split(' ');
        let done = Command::new("cc").args(flags).arg(&files[1].0).current_dir(&folder).output().unwrap();
        assert!(
            done.status.success() && done.stderr.is_empty(),
            "seed {seed}: {}",
            String::from_utf8_lossy(&done.stderr)
        );
    }
}
