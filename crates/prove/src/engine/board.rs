//! What is known of each target, for all engines to see.

use crate::session::locked;
use crate::system::Tick;
use crate::{Finding, Question, Session};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub(super) struct Status {
    closed: AtomicBool,
    /// No run of this many ticks or fewer reaches it.
    depth: AtomicU64,
    /// The built-in solver has found a witness that did not replay.
    pub doubted: AtomicBool,
    /// A witness has met a trap or an assumption outside its cone.
    pub blocked: AtomicBool,
    remark: Mutex<Option<String>>,
}

pub(super) struct Board<'a> {
    pub question: &'a Question<'a>,
    pub tick: &'a Tick,
    pub session: &'a Session,
    report: &'a (dyn Fn(usize, Finding) + Sync),
    pub targets: Vec<Status>,
    pub over: AtomicBool,
}

impl<'a> Board<'a> {
    pub fn new(
        question: &'a Question<'a>,
        tick: &'a Tick,
        session: &'a Session,
        report: &'a (dyn Fn(usize, Finding) + Sync),
    ) -> Self {
        let targets = question.targets.iter().map(|_| Status::default()).collect();
        let board = Board { question, tick, session, report, targets, over: AtomicBool::new(false) };
        board.watch();
        board
    }

    /// Takes in what the session says, and tells whether work goes on.
    pub fn watch(&self) -> bool {
        for target in self.session.dropped() {
            self.targets.get(target).into_iter().for_each(|status| status.closed.store(true, Relaxed));
        }
        let over = self.session.is_over() || self.targets.iter().all(|status| status.closed.load(Relaxed));
        !self.over.fetch_or(over, Relaxed) && !over
    }

    pub fn is_open(&self, target: usize) -> bool {
        !self.targets[target].closed.load(Relaxed)
    }

    pub fn close(&self, target: usize, finding: Finding) {
        if !self.targets[target].closed.swap(true, Relaxed) {
            (self.report)(target, finding);
        }
    }

    /// Notes that no run reaches a target in the tick after `earlier` ones.
    pub fn clear(&self, target: usize, earlier: u64) {
        self.targets[target].depth.compare_exchange(earlier, earlier + 1, Relaxed, Relaxed).ok();
    }

    pub fn remark(&self, target: usize, remark: &str, overrules: bool) {
        let mut held = locked(&self.targets[target].remark);
        if overrules || held.is_none() {
            *held = Some(remark.into());
        }
    }

    pub fn give_up(&self) {
        self.watch();
        (0..self.targets.len()).for_each(|target| self.give_up_on(target));
    }

    pub fn give_up_on(&self, target: usize) {
        let status = &self.targets[target];
        self.close(
            target,
            Finding::Unknown { depth: status.depth.load(Relaxed), remark: locked(&status.remark).take() },
        );
    }
}
