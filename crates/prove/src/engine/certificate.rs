//! A proof as a script that another solver can check.

use super::group::Knowledge;
use crate::Proof;
use crate::oracle::{Encoder, Lit, Script};
use crate::system::System;
use std::sync::Arc;

/// The first line of every script.
pub const PROOF_HEADING: &str =
    "; A proof by induction that no run reaches the targets. It holds if every check-sat answers unsat.";
const PREAMBLE: &str = "
; The claim is that every lemma holds and no target is reached. Only what bears on the targets is here.
(set-logic ALL)
";

pub(super) fn proof(system: Arc<System>, knowledge: Knowledge) -> Proof {
    let induction = if knowledge.depth > 1 { format!("{}-induction", knowledge.depth) } else { "induction".into() };
    let method = match knowledge.lemmas.len() {
        0 => induction,
        1 => format!("{induction} with 1 invariant"),
        count => format!("{induction} with {count} invariants"),
    };
    Proof { method, script: Arc::new(move || super::on_deep_stack(|| script(&system, &knowledge))) }
}

fn script(system: &System, knowledge: &Knowledge) -> String {
    let mut script = Script::new(system, None);
    let (initial, depth) = (script.facts(&system.initial_facts(), 0), knowledge.depth.max(1));
    let mut given: Vec<Lit> = Vec::new();
    for frame in 0..=depth {
        let mut claim: Vec<Vec<Lit>> = knowledge.lemmas.iter().map(|lemma| script.facts(lemma, frame)).collect();
        claim.extend(knowledge.unreachable.iter().map(|goal| vec![!script.node(goal.node, frame)]));
        let failures: Vec<Lit> = claim.iter().map(|clause| script.none(clause)).collect();
        let fails = script.any(&failures);
        given.push(script.well_typed(frame));
        if frame == depth {
            script
                .check("The claim holds in any tick if it held in the ticks before.", &[&given[..], &[fails]].concat());
        } else {
            script.check(
                &format!("The claim holds in tick {frame} of a run."),
                &[&initial[..], &given, &[fails]].concat(),
            );
            given.extend(claim.iter().map(|clause| script.any(clause)));
            given.push(script.node(system.alive, frame));
        }
    }
    format!("{PROOF_HEADING}{PREAMBLE}{}", script.text)
}
