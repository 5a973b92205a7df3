//! Proofs by k-induction, given the lemmas.

use super::bounded::Unrolling;
use super::certificate::proof;
use super::group::{Job, Knowledge};
use crate::Finding;
use crate::oracle::{Answer, Lit, Oracle};
use crate::session::locked;
use crate::system::Goal;

const REALS_ONLY: &str = "it is unreachable over the reals, but that was not proved for doubles, which round";

impl Job<'_> {
    /// Proves the goals that cannot first occur after `most` quiet ticks or fewer, nor in that many from the start.
    pub fn induct(&self, most: usize) -> Answer<()> {
        let (system, mut goals, mut seen) = (self.system(), self.open_goals(), (0, 0));
        let (initial, mut base) = (system.initial(), None);
        let mut oracle = self.oracle(system, None)?;
        for depth in 0..=most {
            // Other engines go on learning.
            let (old, known) = (seen, self.knowledge());
            seen = (known.lemmas.len(), known.unreachable.len());
            for frame in 0..=depth {
                let (lemmas, unreachable) = if frame == depth { (0, 0) } else { old };
                known.lemmas[lemmas..].iter().for_each(|lemma| oracle.assert_lemma(lemma, frame));
                for goal in known.unreachable[unreachable..].iter().filter(|_| most > 0) {
                    let reached = oracle.node(goal.node, frame);
                    oracle.clause(&[!reached]);
                }
            }
            let proved = inductive(oracle.as_mut(), goals.clone(), depth)?;

            self.conclude(&proved, depth);
            goals.retain(|goal| {
                self.board.is_open(goal.target) && proved.iter().all(|other| other.target != goal.target)
            });

            if goals.is_empty() || depth == most {
                break;
            }
            let base = match &mut base {
                Some(base) => base,
                None => base.insert(Unrolling::new(*self, system, 0, &initial)?),
            };
            base.deepen(&mut goals)?;
            let alive = oracle.node(system.alive, depth);
            oracle.clause(&[alive]);
        }
        Ok(())
    }

    fn conclude(&self, proved: &[Goal], depth: usize) {
        if proved.is_empty() {
            return;
        }
        let knowledge: Knowledge = {
            let mut knowledge = locked(&self.group.knowledge);
            knowledge.unreachable.extend(proved);
            knowledge.depth = knowledge.depth.max(depth);
            knowledge.clone()
        };
        let proof = proof(self.group.system.clone(), knowledge);
        for goal in proved {
            match self.group.unrounded {
                true => self.board.remark(goal.target, REALS_ONLY, true),
                false => self.board.close(goal.target, Finding::Unreachable(proof.clone())),
            }
        }
    }
}

/// The greatest set of goals of which none can occur in a frame if none has occurred before.
fn inductive(oracle: &mut dyn Oracle, mut goals: Vec<Goal>, depth: usize) -> Answer<Vec<Goal>> {
    while !goals.is_empty() {
        let mut at = |frame| goals.iter().map(|goal| oracle.node(goal.node, frame)).collect::<Vec<Lit>>();
        let (now, mut assumptions) = (at(depth), (0..depth).flat_map(at).map(|reached| !reached).collect::<Vec<_>>());
        assumptions.push(oracle.any(&now));
        if !oracle.solve(&assumptions)? {
            break;
        }
        let mut reached = oracle.truths(&now)?.into_iter();
        goals.retain(|_| reached.next() == Some(false));
    }
    Ok(goals)
}
