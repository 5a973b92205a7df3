//! Houdini's algorithm: drop candidates until the rest hold at the start and keep each other true.

use super::candidates::Candidate;
use super::group::Job;
use crate::fact::Lemma;
use crate::graph::Number;
use crate::oracle::{Answer, Lit, Oracle};
use crate::session::locked;

/// A candidate as the oracle knows it.
struct Encoded {
    /// Demands that it holds before the tick.
    assumed: Lit,
    /// Its facts where it is checked.
    facts: Vec<Lit>,
    broken: Lit,
}

impl Job<'_> {
    /// Adds the candidates that are lemmas to the group's knowledge.
    pub fn admit(&self, mut candidates: Vec<Candidate>) -> Answer<()> {
        self.limit.check()?;
        if candidates.is_empty() {
            return Ok(());
        }
        let system = self.system();
        let mut oracle = self.oracle(system, None)?;
        self.knowledge().lemmas.iter().for_each(|lemma| oracle.assert_lemma(lemma, 0));
        let initial = oracle.facts(&system.initial_facts(), 0);
        self.sift(oracle.as_mut(), &mut candidates, 0, &initial)?;
        let alive = oracle.node(system.alive, 0);
        self.sift(oracle.as_mut(), &mut candidates, 1, &[alive])?;

        let mut lemmas: Vec<Lemma> = candidates.iter().filter_map(Candidate::lemma).collect();
        lemmas.sort_by_key(Vec::len);
        let known = &mut locked(&self.group.knowledge).lemmas;
        for lemma in lemmas {
            let covers =
                |other: &Lemma| other.iter().all(|fact| lemma.iter().any(|&own| fact.implies(own, &system.graph)));
            if !known.iter().any(covers) {
                known.push(lemma);
            }
        }
        Ok(())
    }

    /// Weakens candidates until none can fail in a frame. In frame 1, all are assumed in frame 0.
    fn sift(
        &self,
        oracle: &mut dyn Oracle,
        candidates: &mut Vec<Candidate>,
        frame: usize,
        given: &[Lit],
    ) -> Answer<()> {
        let encode = |oracle: &mut dyn Oracle, candidate: &Candidate| {
            let lemma = candidate.lemma()?;
            let (before, facts) = (oracle.facts(&lemma, 0), oracle.facts(&lemma, frame));
            let assumed = if frame == 0 { Lit::TRUE } else { oracle.any(&before) };
            Some(Encoded { assumed, broken: oracle.none(&facts), facts })
        };
        let mut encoded: Vec<Option<Encoded>> = candidates.iter().map(|candidate| encode(oracle, candidate)).collect();
        loop {
            let live = || encoded.iter().flatten();
            let broken = oracle.any(&live().map(|one| one.broken).collect::<Vec<_>>());
            let assumptions: Vec<Lit> =
                given.iter().copied().chain(live().map(|one| one.assumed)).chain([broken]).collect();
            if !oracle.solve(&assumptions)? {
                candidates.retain(|candidate| candidate.lemma().is_some());
                return Ok(());
            }
            let mut truths =
                oracle.truths(&live().flat_map(|one| one.facts.iter().copied()).collect::<Vec<_>>())?.into_iter();
            let state = if frame == 0 { self.system().initial() } else { self.successor(oracle)? };
            oracle.clause(&[!broken]);
            for (candidate, encoded) in candidates.iter_mut().zip(&mut encoded) {
                let Some(old) = encoded else { continue };
                if truths.by_ref().take(old.facts.len()).filter(|&truth| truth).count() == 0 {
                    oracle.clause(&[!old.broken]);
                    candidate.weaken(self.system(), &state);
                    *encoded = encode(oracle, candidate);
                }
            }
        }
    }

    /// The state in frame 1 of a solution, which tells how many rungs to skip.
    fn successor(&self, oracle: &mut dyn Oracle) -> Answer<Vec<Number>> {
        let system = self.system();
        let variables =
            system.latches.iter().map(|latch| latch.node).chain(system.inputs.iter().map(|input| input.node));
        let readings = oracle.readings(&variables.map(|node| (node, 0)).collect::<Vec<_>>())?;
        let variables: Vec<Number> =
            readings.iter().map(|reading| reading.map_or(0, |reading| reading.value)).collect();
        let ((state, inputs), mut values) = (variables.split_at(system.latches.len()), Vec::new());
        system.graph.evaluate(state, inputs, &mut values);
        Ok(system.next(&values))
    }
}
