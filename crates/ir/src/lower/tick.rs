//! One tick: time, stimuli, the system, observers and stop conditions.

use super::expr::Phase;
use super::{Demands, Lowering};
use crate::model::{ForeignId, InstanceId, Task, Work};
use crate::op::{Binary, Unary};
use crate::step::{Block, SiteId, Statement, Subject, TermId};
use crate::{Kind, Word};
use rustc_hash::FxHashMap;

/// How many statements share one test of their period or gate.
const RUN_LENGTH: usize = 64;
/// How many statements share one test of which rig is in use.
const RIG_LENGTH: usize = 16;

impl Lowering<'_> {
    pub(super) fn tick(&mut self, demands: &Demands) {
        let model = self.model;
        let layout = self.step.layout.clone();
        let (time, tick) = (self.load(layout.time, Kind::Int), self.int(model.tick));
        // The runner refuses to run past the end of time.
        let mut before = vec![Statement::Store(layout.time, self.total(Binary::Add, time, tick))];

        self.phase = Phase::Always;
        let mut system = self.tasks(&model.tasks);
        self.hold_timers(&mut system);
        self.keep_history(&model.tasks, true, &mut system);
        let mut after = self.tasks(&model.observers);
        self.keep_history(&model.observers, true, &mut after);

        self.phase = Phase::Sometimes;
        let (mut stimuli, mut observers) = (Vec::new(), Vec::new());
        for rig in model.rigs.values() {
            stimuli.push(self.tasks(&rig.stimuli));
            let mut block = self.tasks(&rig.observers);
            self.keep_history(&rig.stimuli, false, &mut block);
            self.keep_history(&rig.observers, false, &mut block);
            observers.push(block);
        }
        self.in_rig(stimuli, &mut before);
        self.in_rig(observers, &mut after);
        self.stops(demands, &mut after);
        if demands.watch {
            self.watch(&mut after);
        }
        (self.step.before, self.step.system, self.step.after) = (before, system, after);
    }

    /// Runs the present rig's block. A long one makes several statements, between which a back end can split.
    fn in_rig(&mut self, blocks: Vec<Block>, out: &mut Block) {
        let mut blocks: Vec<_> = blocks.into_iter().map(Vec::into_iter).collect();
        while blocks.iter().any(|block| block.len() > 0) {
            let cases = blocks.iter_mut().map(|block| block.take(RIG_LENGTH).collect()).collect();
            self.switch(self.step.layout.rig, 1, cases, out);
        }
    }

    fn tasks(&mut self, tasks: &[Task]) -> Block {
        let mut out = Vec::new();
        for task in tasks {
            self.instance = task.instance;
            match self.due(task.instance) {
                None => self.work(&task.work, &mut out),
                Some(due) => self.under(due, &mut out, |this, block| this.work(&task.work, block)),
            }
            self.publish_writes(&task.work, &mut out);
        }
        out
    }

    /// Adds statements that run if `test` holds, and do not change it.
    fn under(&mut self, test: TermId, out: &mut Block, lower: impl FnOnce(&mut Self, &mut Block)) {
        let is_shared = |last: &mut Statement| matches!(last, Statement::If(own, run, other) if *own == test && other.is_empty() && run.len() < RUN_LENGTH);
        let mut block = if let Some(Statement::If(_, run, _)) = out.pop_if(is_shared) { run } else { Vec::new() };
        lower(self, &mut block);
        out.push(Statement::If(test, block, Vec::new()));
    }

    /// Whether an instance steps in this tick, unless it steps in all.
    fn due(&mut self, instance: InstanceId) -> Option<TermId> {
        let running = self.stopped(instance).map(|stopped| self.step.terms.unary(Unary::Not, stopped, None));
        self.on_period(instance).into_iter().chain(running).reduce(|a, b| self.total(Binary::And, a, b))
    }

    pub(super) fn on_period(&mut self, instance: InstanceId) -> Option<TermId> {
        let period = self.model.instances[instance].period;
        (period != self.model.tick).then(|| {
            let (time, period, zero) = (self.load(self.step.layout.time, Kind::Int), self.int(period), self.int(0));
            let phase = self.total(Binary::Rem, time, period);
            self.total(Binary::Eq, phase, zero)
        })
    }

    fn work(&mut self, work: &Work, out: &mut Block) {
        match *work {
            Work::Equation(ref assignment) => match self.as_latch(assignment) {
                Some((gate, write)) => self.under(gate, out, |this, block| this.guarded(|it| it.assign(&write, block))),
                None => self.assign(assignment, out),
            },
            Work::Machine(machine) => self.guarded(|this| {
                this.transitions(machine, out);
                this.equations(machine, out);
            }),
            Work::Foreign(part) => out.push(Statement::Call(part.index(), self.part_site(part))),
        }
    }

    pub(super) fn part_site(&mut self, part: ForeignId) -> SiteId {
        self.instance = self.model.foreign[part].instance;
        self.site(self.model.instances[self.instance].span, Subject::Part(part.index()))
    }

    fn stops(&mut self, demands: &Demands, out: &mut Block) {
        self.instance = InstanceId::new(0);
        let mut numbers: FxHashMap<TermId, Word> = FxHashMap::default();
        let mut cases = Vec::new();
        for &(expr, value) in &demands.stops {
            let mut reached = self.value(expr);
            if !value {
                reached = self.step.terms.unary(Unary::Not, reached, None);
            }
            let stop = Statement::Store(self.step.layout.stop, self.bool(true));
            let number = numbers.entry(reached).or_insert_with(|| {
                cases.push(vec![Statement::If(reached, vec![stop], Vec::new())]);
                cases.len() as Word
            });
            self.step.stops.insert((expr, value), *number);
        }
        self.switch(self.step.layout.condition, 1, cases, out);
    }
}
