//! Property-directed reachability (IC3), with bounds on latches and on gaps between clocks as its literals.
//!
//! It only suggests: its invariant goes to Houdini, and its counterexample to the interpreter.

mod cube;
mod generalise;

use super::candidates::Candidate;
use super::group::Job;
use super::replay::Frame;
use crate::fact::Fact;
use crate::oracle::{Answer, Lit, Oracle};
use crate::system::{Goal, System};
use cube::{Cube, Vocabulary};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// After this many queries an oracle is so cluttered that a new one is faster.
const LIFETIME: usize = 3000;

/// No run reaches a cube of `levels[n]` in n ticks or fewer. It lasts from one turn to the next.
#[derive(Default)]
pub(super) struct Trace {
    levels: Vec<Vec<Cube>>,
    /// It has come to an end that decided nothing.
    pub is_spent: bool,
}

/// States from which `inputs` lead to the states of `next`, or reach the goal.
struct Obligation {
    cube: Cube,
    inputs: Frame,
    next: Option<usize>,
}

enum Outcome {
    Invariant(Vec<Cube>),
    Counterexample(Vec<Frame>),
}

struct Pdr<'a> {
    job: Job<'a>,
    system: &'a System,
    goal: Goal,
    levels: &'a mut Vec<Vec<Cube>>,
    vocabulary: Vocabulary,
    solver: Frames<'a>,
    /// How often a fact has been needed in a lemma.
    activity: FxHashMap<Fact, u32>,
}

/// An oracle that holds the levels.
struct Frames<'a> {
    oracle: Box<dyn Oracle + 'a>,
    /// Each turns on its own level and those above. The first stands for the initial state.
    switches: Vec<Lit>,
    /// Demands a tick that a run survives.
    ticks: Lit,
    predicates: Vec<Lit>,
    /// Turns on the last query's own clause.
    spent: Option<Lit>,
    queries: usize,
}

impl<'a> Job<'a> {
    /// Goes on with a trace for a goal, in the group's system or in one that leaps.
    pub fn pdr(&self, system: &'a System, goal: Goal, trace: &mut Trace) -> Answer<()> {
        let vocabulary = Vocabulary::new(self, system, goal);
        trace.levels.resize(trace.levels.len().max(2), Vec::new());
        let solver = Frames::new(self, system, &vocabulary, &trace.levels)?;
        let activity = FxHashMap::default();
        let outcome =
            Pdr { job: *self, system, goal, levels: &mut trace.levels, vocabulary, solver, activity }.run()?;
        match outcome {
            // Free leaps are long to replay, and seldom real.
            Outcome::Counterexample(_) if !std::ptr::eq(system, self.system()) => {}
            Outcome::Counterexample(frames) => drop(self.replay(system, 0, &frames, &[goal])),
            Outcome::Invariant(cubes) => {
                let job = self.lasting(std::time::Duration::from_secs(2 << self.round.min(8)));
                job.admit(
                    cubes.iter().map(|cube| Candidate::exactly(cube.iter().map(|&fact| !fact).collect())).collect(),
                )?;
                job.induct(0)?;
            }
        }
        *trace = Trace { levels: Vec::new(), is_spent: true };
        Ok(())
    }
}

impl<'a> Frames<'a> {
    fn new(job: &Job<'a>, system: &'a System, vocabulary: &Vocabulary, levels: &[Vec<Cube>]) -> Answer<Self> {
        let mut oracle = job.oracle(system, None)?;
        let (ticks, alive) = (oracle.fresh(), oracle.node(system.alive, 0));
        oracle.clause(&[!ticks, alive]);
        for lemma in job.knowledge().lemmas.iter().filter(|lemma| vocabulary.covers(lemma)) {
            oracle.assert_lemma(lemma, 0);
            // They keep a leap from passing a deadline.
            if !std::ptr::eq(system, job.system()) {
                let after = oracle.facts(lemma, 1);
                oracle.clause(&[&after[..], &[!ticks]].concat());
            }
        }
        let initial: Vec<Fact> =
            system.initial_facts().into_iter().filter(|&fact| vocabulary.covers(&[fact])).collect();
        let other: Vec<Lit> = oracle.facts(&initial, 0).into_iter().map(|lit| !lit).collect();
        let (switches, predicates) = (vec![oracle.none(&other)], oracle.facts(&vocabulary.predicates, 0));
        let mut frames = Frames { oracle, switches, ticks, predicates, spent: None, queries: 0 };
        for (level, cubes) in levels.iter().enumerate().skip(1) {
            frames.grow();
            cubes.iter().for_each(|cube| frames.forbid(cube, level));
        }
        Ok(frames)
    }

    fn grow(&mut self) {
        let switch = self.oracle.fresh();
        self.oracle.clause(&[!self.switches[self.switches.len() - 1], switch]);
        self.switches.push(switch);
    }

    fn retire(&mut self) {
        self.spent.take().into_iter().for_each(|spent| self.oracle.clause(&[!spent]));
        self.queries += 1;
    }

    fn forbid(&mut self, cube: &Cube, level: usize) {
        let inside = self.oracle.facts(cube, 0);
        self.oracle.clause(&inside.into_iter().chain([self.switches[level]]).map(|lit| !lit).collect::<Vec<_>>());
    }

    /// The assumptions that confine frame 0 to a level.
    fn at(&self, level: usize) -> Vec<Lit> {
        level.checked_sub(1).map(|lower| !self.switches[lower]).into_iter().chain([self.switches[level]]).collect()
    }
}

impl Pdr<'_> {
    fn run(mut self) -> Answer<Outcome> {
        loop {
            let top = self.levels.len() - 1;
            loop {
                let reached = self.solver.oracle.node(self.goal.node, 0);
                if !self.solver.oracle.solve(&[self.solver.at(top), vec![reached]].concat())? {
                    break;
                }
                let (cube, inputs) = self.predecessor(&[reached])?;
                if let Some(frames) = self.block(Obligation { cube, inputs, next: None }, top)? {
                    return Ok(Outcome::Counterexample(frames));
                }
            }
            self.levels.push(Vec::new());
            self.solver.grow();
            if let Some(level) = self.propagate()? {
                return Ok(Outcome::Invariant(self.levels[level..].concat()));
            }
        }
    }

    /// Rules an obligation out up to the top level, or finds the inputs that lead to it.
    fn block(&mut self, first: Obligation, top: usize) -> Answer<Option<Vec<Frame>>> {
        let (mut obligations, mut queue) = (vec![first], BinaryHeap::from([(Reverse(top), 0)]));
        while let Some((Reverse(level), index)) = queue.pop() {
            let cube = obligations[index].cube.clone();
            if level == 0 || self.vocabulary.is_initial(self.system, &cube) {
                let chain = std::iter::successors(Some(&obligations[index]), |one| Some(&obligations[one.next?]));
                return Ok(Some(chain.map(|one| one.inputs.clone()).collect()));
            }
            self.refresh()?;
            let blocked_up_to = if let Some(known) = self.blocked_level(&cube, level) {
                known
            } else if let Some(core) = self.unreachable(&cube, level)? {
                let cube = self.generalise(core, level, true)?;
                self.learn(cube, level)?
            } else {
                let (cube, inputs) = self.predecessor_of(&cube)?;
                obligations.push(Obligation { cube, inputs, next: Some(index) });
                queue.extend([(Reverse(level), index), (Reverse(level - 1), obligations.len() - 1)]);
                continue;
            };
            queue.extend((blocked_up_to < top).then_some((Reverse(blocked_up_to + 1), index)));
        }
        Ok(None)
    }

    fn refresh(&mut self) -> Answer<()> {
        if !self.job.board.is_open(self.goal.target) {
            return Err(crate::oracle::Stopped::OutOfTime);
        }
        if self.solver.queries > LIFETIME {
            self.solver = Frames::new(&self.job, self.system, &self.vocabulary, self.levels)?;
        }
        Ok(())
    }

    fn blocked_level(&self, cube: &Cube, least: usize) -> Option<usize> {
        let covers = |wider: &Cube| cube::contains(wider, cube, &self.system.graph);
        (least..self.levels.len()).rev().find(|&level| self.levels[level].iter().any(covers))
    }

    /// Adds a cube at the highest level at which it is unreachable, and gives that.
    fn learn(&mut self, mut cube: Cube, mut level: usize) -> Answer<usize> {
        while level + 1 < self.levels.len() {
            let Some(core) = self.unreachable(&cube, level + 1)? else { break };
            (cube, level) = (core, level + 1);
        }
        cube.iter().for_each(|&fact| *self.activity.entry(fact).or_default() += 1);
        self.add(cube, level);
        Ok(level)
    }

    fn add(&mut self, cube: Cube, level: usize) {
        for cubes in &mut self.levels[..=level] {
            cubes.retain(|other| !cube::contains(&cube, other, &self.system.graph));
        }
        self.solver.forbid(&cube, level);
        self.levels[level].push(cube);
    }

    /// Moves cubes up. Gives a level that this has emptied, above which they are an invariant.
    fn propagate(&mut self) -> Answer<Option<usize>> {
        for level in 1..self.levels.len() - 1 {
            for cube in self.levels[level].clone() {
                self.refresh()?;
                if self.levels[level].contains(&cube)
                    && let Some(core) = self.unreachable(&cube, level + 1)?
                {
                    self.add(core, level + 1);
                }
            }
            if self.levels[level].is_empty() {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }
}
