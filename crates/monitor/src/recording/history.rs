//! Keeps the latest blocks, to give the values that explain a violation.

use super::evaluate::Columns;
use crate::Monitor;
use ironbird_ir::judgement::{Moment, Violation};
use ironbird_ir::model::{Model, SignalId};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The most instants that are kept, however many the monitor still needs.
const LIMIT: usize = 1 << 21;

#[derive(Clone, Default)]
pub struct History {
    blocks: VecDeque<(Vec<i64>, Columns)>,
    len: usize,
    /// By the index of their requirement.
    pub violations: FxHashMap<usize, Violation>,
}

impl History {
    pub fn push(&mut self, times: &[i64], columns: Columns) {
        self.len += times.len();
        self.blocks.push_back((times.to_vec(), columns));
    }

    /// Adds values to the violations that the monitor has newly found, and drops what it no longer needs.
    pub fn explain(&mut self, model: &Model, monitor: &Monitor) {
        for followed in &monitor.requirements {
            let Some(mut violation) = followed.violation() else { continue };
            let times = |violation: &Violation| (violation.arose.time, violation.broke.time);
            if self.violations.get(&followed.index).map(times) != Some(times(&violation)) {
                for moment in [&mut violation.arose, &mut violation.broke] {
                    self.recall(moment, &model.requirements[followed.index].observed);
                }
                self.violations.insert(followed.index, violation);
            }
        }
        let needed = LIMIT.min(monitor.trace.timeline.len - monitor.trace.base);
        while let Some((times, _)) = self.blocks.pop_front_if(|(times, _)| self.len - times.len() >= needed) {
            self.len -= times.len();
        }
    }

    fn recall(&self, moment: &mut Moment, signals: &[SignalId]) {
        for (times, columns) in &self.blocks {
            if let Ok(instant) = times.binary_search(&moment.time) {
                moment.values = signals.iter().map(|signal| columns[signal].get(instant)).collect();
            }
        }
    }
}
