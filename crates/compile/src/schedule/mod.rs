//! Gives each signal its one writer, and puts the tasks in dependency order.

mod machine;
mod order;

use crate::builder::{Builder, Timing};
use crate::codes;
use crate::report::error;
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::foreign::Flow;
use ironbird_ir::model::{Assignment, ExprId, ForeignPort, Model, SignalId, Task, Work};
use order::{Need, order};

/// How many signals of a loop are printed, and how many of those are shown in their source.
const LOOP_NAMES: usize = 50;
const LOOP_PLACES: usize = 8;

/// What something writes, and what it reads in the same tick, each with where.
#[derive(Default)]
struct Access {
    writes: Vec<(SignalId, Span)>,
    reads: Vec<(SignalId, Span)>,
}

impl Access {
    fn evaluate(&mut self, model: &Model, expr: ExprId) {
        let span = model.exprs[expr].span;
        model.visit_reads(expr, &mut |signal, prev| self.reads.extend((!prev).then_some((signal, span))));
    }

    fn assign(&mut self, model: &Model, assignment: &Assignment) {
        self.writes.extend(assignment.targets().map(|target| (target, assignment.span)));
        assignment.operands().for_each(|operand| self.evaluate(model, operand));
    }
}

impl Builder<'_> {
    pub fn schedule(&mut self) {
        let tasks = std::mem::take(&mut self.model.tasks);
        let mut writers = vec![None; self.model.signals.len()];
        let mut reads = Vec::with_capacity(tasks.len());
        for (position, task) in tasks.iter().enumerate() {
            let access = self.at(self.site_in(task.instance, Timing::InTick), |this| this.access(&task.work));
            self.claim(&access, position, &mut writers);
            reads.push(access.reads);
        }
        let need = |(signal, _): (SignalId, Span)| Some(Need { writer: writers[signal.index()]?, signal });
        let needs: Vec<_> = reads.into_iter().map(|reads| reads.into_iter().filter_map(need).collect()).collect();
        let order = order(&needs);
        order.loops.iter().for_each(|found| self.refuse_task_loop(found, &tasks));
        self.model.tasks = order.nodes.into_iter().map(|position| tasks[position].clone()).collect();
    }

    fn access(&mut self, work: &Work) -> Access {
        let mut access = Access::default();
        match work {
            Work::Equation(assignment) => access.assign(&self.model, assignment),
            Work::Machine(machine) => {
                self.remark_latched(*machine);
                access = self.schedule_machine(*machine);
            }
            Work::Foreign(part) => {
                let part = &self.model.foreign[*part];
                let span = self.model.instances[part.instance].span;
                let signals =
                    |flow| part.ports.iter().filter(move |port| port.flow == flow).flat_map(ForeignPort::signals);
                access.reads.extend(signals(Flow::Input).map(|signal| (signal, span)));
                access.writes.extend(signals(Flow::Output).map(|signal| (signal, span)));
            }
        }
        access
    }

    fn claim(&mut self, access: &Access, task: usize, writers: &mut [Option<usize>]) {
        for &(signal, span) in &access.writes {
            let first = *self.facts[signal.index()].writer.get_or_insert(span);
            if *writers[signal.index()].get_or_insert(task) != task {
                self.refuse_second_writer(signal, span, first);
            }
        }
    }

    fn refuse_second_writer(&mut self, signal: SignalId, second: Span, first: Span) {
        let message = format!("`{}` has two writers", self.model.signals[signal].name);
        let diagnostic = error(codes::TWO_WRITERS, second, message).related(first, "it is also written here");
        self.complain(diagnostic.hint("give each writer its own signal, and combine them in one equation"));
    }

    fn refuse_task_loop(&mut self, found: &[Need], tasks: &[Task]) {
        let whole = found.iter().find_map(|need| match tasks[need.writer].work {
            Work::Equation(_) => None,
            Work::Machine(_) => Some("a machine"),
            Work::Foreign(_) => Some("an FMU or C part"),
        });
        let hint = match whole {
            Some(whole) => {
                format!("{whole} reads all its inputs before it writes, so read one of these through `prev`")
            }
            None => "read one of them through `prev`".into(),
        };
        let diagnostic = self.describe_loop(found, |signal| self.facts[signal.index()].writer);
        self.complain(diagnostic.hint(hint));
    }

    fn describe_loop(&self, found: &[Need], writer: impl Fn(SignalId) -> Option<Span>) -> Diagnostic {
        let name = |need: &Need| self.model.signals[need.signal].name.as_str();
        let skipped = (found.len() > LOOP_NAMES).then_some("...");
        let names: Vec<_> = found.iter().take(LOOP_NAMES).map(name).chain(skipped).chain([name(&found[0])]).collect();
        let mut diagnostic = Diagnostic::error(codes::LOOP, format!("a loop within one tick: {}", names.join(" -> ")));
        let places = found.iter().filter_map(|need| Some((writer(need.signal)?, name(need))));
        for (span, name) in places.filter(|&(span, _)| !self.namespace.is_library(span)).take(LOOP_PLACES) {
            diagnostic = match diagnostic.span {
                None => diagnostic.at(span),
                Some(_) => diagnostic.related(span, format!("`{name}` is written here")),
            };
        }
        diagnostic
    }
}
