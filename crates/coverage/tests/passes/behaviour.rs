//! Probes change nothing, both usages agree, and the stronger criteria imply the weaker.

use crate::{Run, instrumented, seeds};
use fastrand::Rng;
use ironbird_coverage::{Criterion, Purpose, Request, Usage};
use ironbird_specimen::Specimen;

#[test]
fn instrumented_systems_compute_and_fault_as_before() {
    let (mut ticks, mut faults, mut implications) = (0, 0, 0);
    for seed in seeds(24) {
        let (specimen, mut rng) = (Specimen::new(seed, seed as usize % 2), Rng::with_seed(seed));
        // Observable MC/DC is slow to interpret on a system with parts.
        let wanted = |criterion: &Criterion| *criterion != Criterion::ObservableMcdc || seed % 4 == 0;
        let measure =
            Request { criteria: Criterion::ALL.iter().copied().filter(wanted).collect(), ..Request::default() };
        let generate = Request { usage: Usage::Generate(Vec::new()), ..measure.clone() };
        let [(sticky, measured), (pulsed, generated)] =
            [measure, generate].map(|request| instrumented(&specimen.model, &specimen.source, &request));
        let starts = [&specimen.model, &sticky, &pulsed].map(Run::new);
        assert!(starts.iter().all(|start| start.as_ref().err() == starts[0].as_ref().err()), "seed {seed}");
        let [Ok(plain), Ok(first), Ok(second)] = starts else { continue };
        for _ in 0..4 {
            let (mut runs, mut seen) = ([&plain, &first, &second].map(Run::clone), vec![false; measured.marks.len()]);
            for _ in 0..15 {
                let inputs: Vec<_> =
                    specimen.inputs.iter().map(|&id| (id, specimen.value(id, &mut rng).word())).collect();
                let results = runs.each_mut().map(|run| run.tick(inputs.clone()));
                assert_eq!(results, [results[0]; 3], "seed {seed}");
                if results[0].is_err() {
                    faults += 1;
                    break;
                }
                let own = ..specimen.model.signals.len();
                assert!(runs.iter().all(|run| run.memory[own] == runs[0].memory[own]), "seed {seed}");
                for (mark, seen) in seen.iter_mut().enumerate() {
                    *seen |= runs[2].is_set(generated.marks[mark].signal);
                    assert_eq!(*seen, runs[1].is_set(measured.marks[mark].signal), "seed {seed}");
                }
                ticks += 1;
            }
            let covered = |criterion| {
                let all = measured.obligations.iter().filter(|one| one.purpose == Purpose::Cover(criterion));
                all.map(|one| one.way(|mark| seen[mark]).is_some()).collect::<Vec<_>>()
            };
            let masking = covered(Criterion::MaskingMcdc);
            let unique = covered(Criterion::Mcdc).into_iter().flat_map(|both| [both; 2]).collect();
            let orders = [
                (&unique, &masking),
                (&covered(Criterion::ObservableMcdc), &masking),
                (&masking, &covered(Criterion::Condition)),
            ];
            for (&strong, &weak) in orders.into_iter().flat_map(|(strong, weak)| strong.iter().zip(weak)) {
                assert!(weak || !strong, "seed {seed}");
                implications += u32::from(strong);
            }
        }
    }
    assert!(ticks > 300 && faults > 10 && implications > 1000, "{ticks} {faults} {implications}");
}
