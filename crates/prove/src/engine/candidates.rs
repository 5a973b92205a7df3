//! Guesses at lemmas, from templates, that no sample refutes.

use super::group::Job;
use crate::fact::{Atom, Fact, Lemma};
use crate::graph::{NodeId, Number};
use crate::session::locked;
use crate::system::System;
use ironbird_ir::Kind;
use std::ops::RangeInclusive;

/// An int with no more values than this is taken for a mode, and one with more for a quantity.
pub(super) const MAX_MODES: Number = 16;
const MAX_PAIRED: usize = 24;
const MAX_RUNGS: usize = 16;
const MAX_CANDIDATES: usize = 3000;
/// How often an elastic bound gives way.
const STRETCHES: u8 = 2;

#[derive(Clone, Copy)]
pub(super) enum Guess {
    /// Bounds on the latches of few values, which are quick to settle and which most proofs need.
    Modes,
    Bounds,
    /// What ties two latches together.
    Relations,
}

/// One of `excuses` holds, or else the last of `rungs` does. When that fails, the rung before it is tried.
pub(super) struct Candidate {
    excuses: Vec<Fact>,
    rungs: Vec<Fact>,
    /// How often its bound may still move out to a state that breaks it.
    stretches: u8,
}

impl Candidate {
    fn new(excuses: Vec<Fact>, rungs: Vec<Fact>) -> Candidate {
        Candidate { excuses, rungs, stretches: 0 }
    }

    /// A bound on ints that runs may not quite have reached.
    pub fn elastic(excuses: Vec<Fact>, bound: Fact) -> Candidate {
        Candidate { excuses, rungs: vec![bound], stretches: STRETCHES }
    }

    pub fn exactly(mut lemma: Lemma) -> Candidate {
        let rungs = lemma.pop().into_iter().collect();
        Candidate::new(lemma, rungs)
    }

    /// None once every rung has failed.
    pub fn lemma(&self) -> Option<Lemma> {
        Some([&self.excuses[..], &[*self.rungs.last()?]].concat())
    }

    /// Makes it weaker, and goes on until it holds in a state.
    pub fn weaken(&mut self, system: &System, state: &[Number]) {
        let failed = self.rungs.pop().filter(|_| self.stretches > 0);
        self.stretches = self.stretches.saturating_sub(1);
        self.rungs.extend(failed.and_then(|bound| bound.loosened(&system.graph, bound.excess(system, state).max(1))));
        self.fit(system, state);
    }

    /// Weakens it until it holds in a state.
    fn fit(&mut self, system: &System, state: &[Number]) {
        if !self.excuses.iter().any(|excuse| excuse.holds_in(system, state)) {
            while self.rungs.last().is_some_and(|rung| !rung.holds_in(system, state)) {
                self.rungs.pop();
            }
        }
    }
}

/// A latch, with its place and its least and greatest sample.
#[derive(Clone, Copy)]
struct Subject {
    node: NodeId,
    index: usize,
    min: Number,
    max: Number,
}

impl Job<'_> {
    pub fn candidates(&self, guess: Guess) -> Vec<Candidate> {
        let system = self.system();
        let samples: Vec<Vec<Number>> = locked(&self.group.samples).iter().cloned().collect();
        let needed = system.support(self.open_goals().iter().map(|goal| goal.node));
        let latches =
            system.latches.iter().enumerate().filter(|(_, latch)| needed[latch.node.index()] || latch.view.is_time());
        let subjects = latches.map(|(index, latch)| {
            let values = || samples.iter().map(|state| state[index]);
            Subject { node: latch.node, index, min: values().min().unwrap_or(0), max: values().max().unwrap_or(0) }
        });
        let knows_reals = matches!(self.backend, super::Backend::Z3(_));
        let subjects: Vec<Subject> =
            subjects.filter(|subject| knows_reals || system.graph[subject.node].kind != Kind::Real).collect();
        let (modes, quantities): (Vec<Subject>, Vec<Subject>) =
            subjects.iter().partition(|subject| self.is_mode(subject));
        let guesses = match guess {
            Guess::Modes => self.bounds(&[], &modes),
            Guess::Bounds => self.bounds(&[], &subjects),
            Guess::Relations => self.relations(modes, quantities, &samples),
        };
        let known = self.knowledge().lemmas;
        let fitted = guesses.into_iter().take_while(|_| self.limit.check().is_ok()).filter_map(|mut candidate| {
            for state in &samples {
                candidate.fit(system, state);
                candidate.rungs.last()?;
            }
            // The loosest few and the tightest few are the likeliest.
            if let Some(excess) = candidate.rungs.len().checked_sub(MAX_RUNGS) {
                candidate.rungs.drain(MAX_RUNGS / 2..MAX_RUNGS / 2 + excess);
            }
            let rung = *candidate.rungs.last()?;
            let is_known = |lemma: &Lemma| {
                lemma.iter().all(|fact| candidate.excuses.contains(fact) || fact.implies(rung, &system.graph))
            };
            (!known.iter().any(is_known)).then_some(candidate)
        });
        fitted.take(MAX_CANDIDATES).collect()
    }

    fn bounds(&self, excuses: &[Fact], subjects: &[Subject]) -> Vec<Candidate> {
        let graph = &self.system().graph;
        let ladders = subjects.iter().flat_map(|&Subject { node, min, max, .. }| {
            let values = match graph[node].kind {
                Kind::Bool => return [true, false].map(|truth| vec![Fact { atom: Atom::Holds(node), truth }]),
                Kind::Real => self.group.thresholds.reals.clone(),
                Kind::Int => {
                    let round = |value: Number| (value.unsigned_abs() * 2).next_power_of_two() as Number;
                    let around = self.group.thresholds.of(node).iter().flat_map(|&value| value - 1..=value + 1);
                    let mut values: Vec<Number> = around.chain([min, max, 0, round(max) - 1, -round(min)]).collect();
                    values.sort_unstable();
                    values.dedup();
                    values
                }
            };
            let upper = values.iter().rev().map(|&value| Fact::at_most(node, value));
            [upper.collect(), values.iter().map(|&value| Fact::at_least(graph, node, value)).collect()]
        });
        ladders.map(|rungs| Candidate::new(excuses.to_vec(), rungs)).collect()
    }

    /// The gaps between quantities that move together whenever no excuse holds.
    fn lockstep(&self, excuses: &[Fact], quantities: &[Subject], samples: &[Vec<Number>]) -> Vec<Candidate> {
        let system = self.system();
        let states: Vec<_> =
            samples.iter().filter(|state| !excuses.iter().any(|excuse| excuse.holds_in(system, state))).collect();
        let moves = |subject: &&Subject| {
            system.graph[subject.node].kind == Kind::Int
                && states.iter().any(|state| state[subject.index] != states[0][subject.index])
        };
        let moving: Vec<&Subject> = quantities.iter().filter(moves).take(MAX_PAIRED).collect();
        let pairs = moving.iter().flat_map(|a| moving.iter().map(move |b| (a, b))).filter(|(a, b)| a.index != b.index);
        let steady = pairs.filter_map(|(a, b)| {
            let gap = |state: &Vec<Number>| state[a.index] - state[b.index];
            let rungs = vec![Atom::Gap(a.node, b.node, gap(states[0])).into()];
            states.iter().all(|state| gap(state) == gap(states[0])).then(|| Candidate::new(excuses.to_vec(), rungs))
        });
        steady.collect()
    }

    fn values(&self, subject: &Subject) -> RangeInclusive<Number> {
        let (low, high) = self.group.thresholds.hull(subject.node);
        if self.system().graph[subject.node].kind == Kind::Bool {
            0..=1
        } else {
            low.min(subject.min)..=high.max(subject.max)
        }
    }

    fn is_mode(&self, subject: &Subject) -> bool {
        let values = self.values(subject);
        self.system().graph[subject.node].kind != Kind::Real && values.end() - values.start() < MAX_MODES
    }

    fn relations(&self, modes: Vec<Subject>, quantities: Vec<Subject>, samples: &[Vec<Number>]) -> Vec<Candidate> {
        let graph = &self.system().graph;
        let guards = modes.iter().flat_map(|mode| self.values(mode).map(move |value| (mode, value)));
        let excuses = |(mode, value): (&Subject, Number)| {
            Fact::pinning(graph, mode.node, value).into_iter().map(|fact| !fact).collect()
        };
        let guards: Vec<Vec<Fact>> = guards.map(excuses).collect();

        let ints: Vec<&Subject> =
            quantities.iter().chain(&modes).filter(|subject| graph[subject.node].kind == Kind::Int).collect();
        let pairs = ints.iter().take(MAX_PAIRED).flat_map(|a| ints.iter().take(MAX_PAIRED).map(move |b| (a, b)));
        let gaps = pairs.filter(|(a, b)| a.index != b.index).map(|(a, b)| {
            let most = samples.iter().map(|state| state[a.index] - state[b.index]).max().unwrap_or(0);
            let rungs = [most.max(0) + 1, most.max(0), most].map(|bound| Atom::Gap(a.node, b.node, bound).into());
            Candidate::new(Vec::new(), rungs.into())
        });
        let mut candidates: Vec<Candidate> = gaps.collect();
        candidates.extend(guards.iter().map(|excuses| Candidate::exactly(excuses.clone())));
        candidates.extend(guards.iter().flat_map(|excuses| self.lockstep(excuses, &quantities, samples)));
        for subjects in [quantities, modes] {
            if guards.len() * subjects.len() <= 2 * MAX_CANDIDATES {
                candidates.extend(guards.iter().flat_map(|excuses| self.bounds(excuses, &subjects)));
            }
        }
        // A latch says nothing new of itself.
        candidates.retain(|candidate| {
            let subject = |fact: &Fact| match fact.atom {
                Atom::Holds(node) | Atom::AtMost(node, _) | Atom::Below(node, _) | Atom::Gap(node, ..) => node,
            };
            candidate.rungs.len() == 1 || candidate.excuses.first().map(subject) != candidate.rungs.first().map(subject)
        });
        candidates
    }
}
