//! Witnesses that are the same on every run. The engines take their turns one after another, on a board of their own,
//! and each turn is limited by effort and not by time.

use super::board::Board;
use super::group::{Backend, Group, Job};
use super::pdr::Trace;
use super::spawn;
use crate::oracle::{Answer, Limit};
use crate::system::{Leap, System, Tick};
use crate::{Finding, Question, Session, Solver, Start, Target, Witness};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// For each engine at the first level. A unit takes about a fifth of a microsecond.
const EFFORT: u64 = 300_000;
/// Z3 does not count all that it does, so it is stopped once it takes this many nanoseconds for a unit.
const SLOWEST: u64 = 10_000;

/// Looks for one witness at a time. The same targets, starts and level give the same answer.
pub struct Seeker<'a> {
    question: Question<'a>,
    solver: Option<&'a Solver>,
    tick: OnceLock<Tick>,
}

impl<'a> Seeker<'a> {
    /// The question's own targets are of no account.
    pub fn new(question: Question<'a>, solver: Option<&'a Solver>) -> Self {
        Seeker { question, solver, tick: OnceLock::new() }
    }

    /// A witness for any of the targets. Each level takes three times the effort of the one before.
    /// `goes_on` is asked again and again on this thread, and can end the work early.
    pub fn seek(
        &self,
        targets: &[Target],
        session: &Session,
        level: u32,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Option<Witness> {
        let (question, (sender, witnesses)) = (Question { targets, ..self.question }, channel());
        let report = move |_, finding| {
            if let Finding::Reached(witness) = finding {
                sender.send(witness).ok();
            }
        };
        let tick = self.tick.get_or_init(|| super::on_deep_stack(|| Tick::encode(&question)));
        let board = &Board::new(&question, tick, session, &report);
        let (running, ended) = channel::<()>();
        std::thread::scope(|scope| {
            spawn(scope, move || {
                self.work(board, level);
                drop(running);
            });
            while ended.recv_timeout(Duration::from_millis(2)) == Err(RecvTimeoutError::Timeout) {
                if !board.watch() || !goes_on() {
                    board.over.store(true, Relaxed);
                }
            }
        });
        witnesses.try_recv().ok()
    }

    fn work(&self, board: &Board, level: u32) {
        let targets: Vec<(usize, Target)> = board.question.targets.iter().copied().enumerate().collect();
        for whole in [false, true] {
            if !whole || board.targets.iter().any(|status| status.blocked.load(Relaxed)) {
                // Solutions that round nothing are far quicker to find, and every one is replayed.
                let mut group = Group::new(board.tick, &targets, whole);
                group.unrounded = true;
                Attempt { board, group: &group, solver: self.solver, level }.make();
            }
        }
    }
}

struct Attempt<'a> {
    board: &'a Board<'a>,
    group: &'a Group,
    solver: Option<&'a Solver>,
    level: u32,
}

impl<'a> Attempt<'a> {
    fn make(&self) {
        let (group, plain) = (self.group, &*self.group.system);
        let is_numeric = group.has_reals || group.has_arithmetic;
        // Doubles say nothing of ideal reals, which leaves Z3 from the initial state.
        if plain.graph.ideal && group.has_reals {
            return self.z3().for_each(|z3| self.search(z3, plain, 0, 1));
        }
        self.run(Backend::Bits, 1, |job| {
            job.simulate();
            Ok(())
        });
        // A long timer has too many values to visit each.
        let visit = |job: Job| job.open_goals().into_iter().try_for_each(|goal| job.breadth_first(goal));
        self.run(Backend::Bits, 1, |job| if job.timers_and_modes().0.is_empty() { visit(job) } else { Ok(()) });
        if is_numeric {
            self.run(Backend::Bits, 1, |job| job.open_goals().into_iter().try_for_each(|goal| job.climb(goal)));
        }
        let leaping = group.leaping(Leap::Quiet);
        for system in leaping.into_iter().chain([plain]) {
            self.search(Backend::Bits, system, 0, 1);
            let is_doubted = self.board.targets.iter().any(|status| status.doubted.load(Relaxed));
            if is_doubted && !group.has_reals {
                // The windows are wider now.
                self.search(Backend::Bits, system, 0, 1);
            }
            if is_numeric || is_doubted || !std::ptr::eq(system, plain) {
                self.z3().for_each(|z3| self.search(z3, system, 0, 1));
            }
        }
        let best = self.z3().find(|_| is_numeric).unwrap_or(Backend::Bits);
        let starts = (1..=self.board.session.starts()).rev().take(2 << self.level.min(5));
        starts.clone().for_each(|start| self.search(best, leaping.unwrap_or(plain), start, starts.clone().count() / 2));
        if self.level > 0 {
            let backend = if group.has_reals { best } else { Backend::Bits };
            self.run(backend, 1, |job| {
                job.open_goals().into_iter().try_for_each(|goal| job.pdr(job.system(), goal, &mut Trace::default()))
            });
        }
    }

    fn z3(&self) -> impl Iterator<Item = Backend<'a>> + use<'a> {
        self.solver.map(Backend::Z3).into_iter()
    }

    fn search(&self, backend: Backend<'a>, system: &'a System, start: Start, sharers: usize) {
        let frames = if start == 0 { super::lane::MAX_FRAMES } else { 4 + 2 * self.level as usize };
        self.run(backend, sharers, |job| job.search(system, start, frames, job.open_goals()));
    }

    /// Runs an engine with its share of the effort, unless a witness has been found.
    fn run(&self, backend: Backend<'a>, sharers: usize, engine: impl FnOnce(Job<'_>) -> Answer<()>) {
        let Attempt { board, group, level, .. } = *self;
        if board.over.load(Relaxed) || !(0..board.targets.len()).all(|target| board.is_open(target)) {
            return;
        }
        let units = EFFORT * 3_u64.pow(level.min(12));
        let effort = AtomicU64::new(units / sharers.max(1) as u64);
        let until = Instant::now() + Duration::from_nanos(units * SLOWEST);
        let limit = Limit { until, over: &board.over, effort: Some(&effort) };
        let wide = level % 2 == 1 && !matches!(board.question.targets[0], Target::Slot(_));
        // Whatever stopped it, the next engine gets its turn.
        engine(Job { board, group, backend, round: level, wide, limit }).ok();
    }
}
