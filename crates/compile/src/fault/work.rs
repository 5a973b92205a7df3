//! What a fault does in a tick, behind the switch that the runner throws.

use super::effect::Line;
use super::operator::Kind;
use crate::builder::Builder;
use ironbird_diagnostic::Span;
use ironbird_ir::fault::{Extremes, NamedFault, Registers, Site};
use ironbird_ir::model::{Assignment, ExprId, ExprKind, InstanceId, MachineId, SignalId, Type};
use ironbird_ir::op::{Binary, Unary};

/// Assignments that run one after another, so that each reads what those before it left.
pub struct Sheet<'s, 'a> {
    pub builder: &'s mut Builder<'a>,
    pub fault: &'s NamedFault,
    pub span: Span,
    pub out: Vec<Assignment>,
}

impl Builder<'_> {
    /// Fills a fault's two machines. `masks` tell whether a later fault, a bus or a stopped reader ignores it.
    pub(super) fn fault_work(
        &mut self,
        fault: &NamedFault,
        kind: Kind,
        line: Option<Line>,
        reader: Option<InstanceId>,
        masks: &[ExprId],
    ) {
        let mut sheet = Sheet { builder: self, fault, span: fault.span, out: Vec::new() };
        sheet.rest();
        sheet.clock();
        if let Some(site) = fault.site {
            sheet.apply(kind, site, line);
        }
        sheet.put(fault.work, 1);
        sheet.tally(reader, masks);
        sheet.put(fault.tally, 1);
    }
}

impl Sheet<'_, '_> {
    pub fn read(&mut self, signal: SignalId) -> ExprId {
        self.builder.signal(signal, false, self.span)
    }

    pub fn int(&mut self, value: i64) -> ExprId {
        self.builder.int(value, self.span)
    }

    pub fn op(&mut self, a: ExprId, op: Binary, b: ExprId) -> ExprId {
        self.builder.binary(op, a, b, self.span)
    }

    pub fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        self.builder.choose(condition, then, otherwise, self.span)
    }

    fn time(&mut self) -> ExprId {
        self.builder.node(ExprKind::Time, Type::Duration, self.span)
    }

    fn assign(&mut self, target: SignalId, value: ExprId) {
        self.out.push(Assignment { target, index: None, value, span: self.span });
    }

    fn assign_if(&mut self, condition: ExprId, target: SignalId, value: ExprId) {
        let old = self.read(target);
        let value = self.choose(condition, value, old);
        self.assign(target, value);
    }

    /// Makes what is on the sheet the equations of a machine's state.
    fn put(&mut self, machine: MachineId, position: usize) {
        let model = &mut self.builder.model;
        model.states[model.machines[machine].states[position]].equations = std::mem::take(&mut self.out);
    }

    /// While it is disabled, and at time 0, the value passes unchanged.
    fn rest(&mut self) {
        let no = self.builder.literal(Type::Bool, 0, self.span);
        self.assign(self.fault.active, no);
        if let Some(site) = self.fault.site {
            let original = self.read(site.original);
            self.assign(site.value, original);
        }
        let model = &mut self.builder.model;
        model.states[model.machines[self.fault.work].states[0]].entry.clone_from(&self.out);
        self.put(self.fault.work, 0);
    }

    fn clock(&mut self) {
        let Registers { from, until, random, .. } = self.fault.registers;
        let (time, from, until) = (self.time(), self.read(from), self.read(until));
        let (has_begun, lasts) = (self.op(time, Binary::Gt, from), self.op(time, Binary::Le, until));
        let active = self.op(has_begun, Binary::And, lasts);
        self.assign(self.fault.active, active);
        if self.fault.is_random {
            self.out.extend(self.builder.step_random(random, self.span));
            let draw = self.builder.uniform(random, self.span);
            self.assign(self.fault.draw, draw);
        }
    }

    fn apply(&mut self, kind: Kind, site: Site, line: Option<Line>) {
        let (faulty, active, original) =
            (self.effect(kind, site, line), self.read(self.fault.active), self.read(site.original));
        let value = self.choose(active, faulty, original);
        self.assign(site.value, value);
        let value = self.read(site.value);
        let differs = self.op(value, Binary::Ne, original);
        self.assign(self.fault.hit, differs);
        site.extremes.into_iter().for_each(|extremes| self.keep_extremes(extremes, value));
    }

    fn keep_extremes(&mut self, Extremes { known, lowest, highest }: Extremes, value: ExprId) {
        let (hit, is_known) = (self.read(self.fault.hit), self.read(known));
        for (extreme, op) in [(lowest, Binary::Min), (highest, Binary::Max)] {
            let old = self.read(extreme);
            let widened = self.op(old, op, value);
            let new = self.choose(is_known, widened, value);
            self.assign_if(hit, extreme, new);
        }
        self.assign_if(hit, known, hit);
    }

    fn tally(&mut self, reader: Option<InstanceId>, masks: &[ExprId]) {
        let Registers { hits, first_hit, last_hit, .. } = self.fault.registers;
        let mut conditions = vec![self.read(self.fault.hit)];
        conditions.extend(masks.iter().map(|&mask| self.builder.unary(Unary::Not, mask, self.span)));
        let (time, [zero, one]) = (self.time(), [0, 1].map(|value| self.int(value)));
        // A slow part misses what happens between its steps.
        let reader = reader.map(|reader| &self.builder.model.instances[reader]);
        if let Some(period) = reader.map(|reader| reader.period).filter(|&period| period != self.builder.model.tick) {
            let period = self.int(period);
            let phase = self.op(time, Binary::Rem, period);
            conditions.push(self.op(phase, Binary::Eq, zero));
        }
        let (counts, count) = (self.builder.reduce(Binary::And, &conditions, self.span), self.read(hits));
        let (is_first, more) = (self.op(count, Binary::Eq, zero), self.op(count, Binary::Add, one));
        self.assign_if(is_first, first_hit, time);
        self.assign_if(counts, last_hit, time);
        self.assign_if(counts, hits, more);
    }
}
