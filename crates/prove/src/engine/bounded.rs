//! Bounded search: one more frame at a time, from a state that a run has reached.

use super::group::{Backend, Job};
use super::replay::Frame;
use crate::Start;
use crate::fact::Atom;
use crate::graph::{NodeId, Number};
use crate::oracle::{Answer, Lit, Oracle};
use crate::system::{Goal, System};
use std::sync::atomic::Ordering::Relaxed;

/// How many witnesses for one goal may fail to replay before a search leaves it.
const PATIENCE: usize = 4;
const MISLED: &str = "a solver found inputs for it, but they miss it when the model runs";

pub(super) struct Unrolling<'a> {
    job: Job<'a>,
    system: &'a System,
    start: Start,
    oracle: Box<dyn Oracle + 'a>,
    frame: usize,
}

impl<'a> Job<'a> {
    /// Looks for the goals in up to `frames` frames of the group's system, or of one that leaps.
    pub fn search(&self, system: &'a System, start: Start, frames: usize, mut goals: Vec<Goal>) -> Answer<()> {
        let state = self.board.session.start(start).map_or_else(|| system.initial(), |memory| system.state(&memory));
        let (mut unrolling, mut misses) = (Unrolling::new(*self, system, start, &state)?, Vec::new());
        while !goals.is_empty() && unrolling.frame < frames {
            for goal in unrolling.deepen(&mut goals)? {
                misses.push(goal.target);
                goals.extend(
                    (misses.iter().filter(|&&target| target == goal.target).count() < PATIENCE).then_some(goal),
                );
            }
        }
        Ok(())
    }
}

impl<'a> Unrolling<'a> {
    pub fn new(job: Job<'a>, system: &'a System, start: Start, state: &'a [Number]) -> Answer<Self> {
        Ok(Unrolling { job, system, start, oracle: job.oracle(system, Some(state))?, frame: 0 })
    }

    /// Keeps the goals that cannot occur in the next frame. Gives those that seemed to, but did not replay.
    pub fn deepen(&mut self, goals: &mut Vec<Goal>) -> Answer<Vec<Goal>> {
        let (board, mut missed) = (self.job.board, Vec::new());
        loop {
            goals.retain(|goal| board.is_open(goal.target));
            let lits: Vec<Lit> = goals.iter().map(|goal| self.oracle.node(goal.node, self.frame)).collect();
            let any = self.oracle.any(&lits);
            if !self.oracle.solve(&[any])? {
                lits.iter().for_each(|&lit| self.oracle.clause(&[!lit]));
                break;
            }
            let index = self.oracle.truths(&lits)?.iter().position(|&truth| truth).unwrap_or(0);
            goals.swap(0, index);
            if !self.witness(lits[index], goals)? {
                missed.push(goals.swap_remove(0));
            }
        }
        if self.start == 0 && !self.job.group.unrounded {
            goals.iter().for_each(|goal| board.clear(goal.target, self.frame as u64));
        }
        let alive = self.oracle.node(self.system.alive, self.frame);
        self.oracle.clause(&[alive]);
        self.frame += 1;
        Ok(missed)
    }

    /// Tries ever narrower solutions until one replays to the first goal.
    fn witness(&mut self, reached: Lit, goals: &[Goal]) -> Answer<bool> {
        let (job, mut assumptions) = (self.job, vec![reached]);
        if job.group.refute() {
            return Ok(false);
        }
        for preference in [Lit::TRUE].into_iter().chain(self.oracle.preferences()) {
            assumptions.push(preference);
            if preference != Lit::TRUE && !self.oracle.solve(&assumptions)? {
                break;
            }
            let frames = self.shortest(assumptions.clone())?;
            if job.replay(self.system, self.start, &frames, goals)
                || job.vouch(self.system, self.start, &frames, goals[0])
            {
                return Ok(true);
            }
        }
        if matches!(job.backend, Backend::Z3(_)) {
            job.board.remark(goals[0].target, MISLED, false);
        } else if job.group.has_reals || std::ptr::eq(self.system, job.system()) {
            job.board.targets[goals[0].target].doubted.store(true, Relaxed);
        }
        Ok(false)
    }

    fn frames(&mut self) -> Answer<Vec<Frame>> {
        let inputs = &self.system.inputs;
        let all: Vec<(NodeId, usize)> =
            (0..=self.frame).flat_map(|frame| inputs.iter().map(move |input| (input.node, frame))).collect();
        let mut values = self.oracle.readings(&all)?.into_iter().map(|reading| reading.map(|reading| reading.value));
        Ok((0..=self.frame).map(|_| values.by_ref().take(inputs.len()).collect()).collect())
    }

    /// The present solution, with each leap in turn made as short as it can be.
    fn shortest(&mut self, mut assumptions: Vec<Lit>) -> Answer<Vec<Frame>> {
        let mut frames = self.frames()?;
        let Some(leap) = self.system.inputs.iter().position(|input| input.position.is_none()) else {
            return Ok(frames);
        };
        for frame in 0..=self.frame {
            let at_most = |oracle: &mut dyn Oracle, length| {
                oracle.atom(Atom::AtMost(self.system.inputs[leap].node, length), frame)
            };
            let (mut least, mut attempt) = (0, 0);
            while let Some(length) = frames[frame][leap].filter(|&length| length > least) {
                // Most leaps are not needed at all, or have to end just where they do.
                let bound = [0, length - 1].get(attempt).copied().unwrap_or((least + length) / 2).max(least);
                let shorter = at_most(self.oracle.as_mut(), bound);
                if self.oracle.solve(&[&assumptions[..], &[shorter]].concat())? {
                    frames = self.frames()?;
                } else {
                    least = bound + 1;
                }
                attempt += 1;
            }
            assumptions.push(at_most(self.oracle.as_mut(), frames[frame][leap].unwrap_or(0)));
        }
        Ok(frames)
    }
}
