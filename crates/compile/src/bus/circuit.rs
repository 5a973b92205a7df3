//! Writes the equations of one message.

use super::arguments::Settings;
use super::exposure::Exposure;
use crate::builder::Builder;
use ironbird_diagnostic::Span;
use ironbird_formats::can::Message;
use ironbird_ir::model::{Assignment, ExprId, ExprKind, Role, Signal, SignalId, Task, Type, Work};
use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::{Range, Value, Word};
use rustc_hash::FxHashMap;

/// The bool that says in which ticks something happens. Without one it happens in all, and needs no state.
pub type Gate = Option<SignalId>;

/// A message's frames on their way.
pub struct Wire {
    pub gate: Gate,
    /// Eight bytes each, the first in the least bits. They count only in the gate's ticks.
    pub words: Vec<SignalId>,
}

pub struct Circuit<'b, 'a> {
    pub builder: &'b mut Builder<'a>,
    pub message: &'b Message,
    pub settings: &'b Settings,
    pub tables: &'b mut FxHashMap<u8, SignalId>,
    pub exposure: &'b mut Exposure,
    pub span: Span,
}

impl Circuit<'_, '_> {
    /// The bus's tick.
    pub fn period(&self) -> i64 {
        self.builder.model.instances[self.builder.site.instance].period
    }

    pub fn literal(&mut self, ty: Type, word: Word) -> ExprId {
        self.builder.literal(ty, word, self.span)
    }

    pub fn int(&mut self, value: i64) -> ExprId {
        self.literal(Type::Int, value as Word)
    }

    pub fn time(&mut self) -> ExprId {
        self.builder.node(ExprKind::Time, Type::Duration, self.span)
    }

    pub fn now(&mut self, signal: SignalId) -> ExprId {
        self.builder.signal(signal, false, self.span)
    }

    pub fn prev(&mut self, signal: SignalId) -> ExprId {
        self.builder.signal(signal, true, self.span)
    }

    pub fn is_open(&mut self, gate: Gate) -> ExprId {
        match gate {
            Some(gate) => self.now(gate),
            None => self.literal(Type::Bool, 1),
        }
    }

    pub fn unary(&mut self, op: Unary, operand: ExprId, ty: Type) -> ExprId {
        self.builder.node(ExprKind::Unary(op, operand), ty, self.span)
    }

    pub fn op(&mut self, left: ExprId, op: Binary, right: ExprId) -> ExprId {
        self.builder.binary(op, left, right, self.span)
    }

    /// An operator with a constant, of the left side's type, on its right.
    pub fn with(&mut self, left: ExprId, op: Binary, word: Word) -> ExprId {
        let right = self.literal(self.builder.ty(left), word);
        self.op(left, op, right)
    }

    /// Of no operands, it is 0 or false.
    pub fn joined(&mut self, op: Binary, operands: &[ExprId]) -> ExprId {
        match operands {
            [] => self.literal(if op == Binary::Or { Type::Bool } else { Type::Int }, 0),
            _ => self.builder.reduce(op, operands, self.span),
        }
    }

    pub fn choose(&mut self, test: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        self.builder.choose(test, then, otherwise, self.span)
    }

    /// A signal of the message's own, which is yet to be written.
    pub fn declare(&mut self, name: &str, ty: Type, initial: Word) -> SignalId {
        let (instance, span) = (self.builder.site.instance, self.span);
        let name = self.builder.qualified(instance, &format!("{}.{name}", self.message.name));
        let initial = (initial != 0).then(|| self.literal(ty, initial));
        let role = Role::Probe;
        self.builder.add_signal(Signal { name, instance, role, ty, unit: None, range: None, initial, span })
    }

    pub fn write(&mut self, target: SignalId, value: ExprId) {
        let work = Work::Equation(Assignment { target, index: None, value, span: self.span });
        self.builder.model.tasks.push(Task { instance: self.builder.site.instance, work });
    }

    /// Writes a signal in the gate's ticks. It holds its value in the others.
    pub fn write_when(&mut self, gate: Gate, target: SignalId, mut value: ExprId) {
        if let Some(gate) = gate {
            let (is_open, held) = (self.now(gate), self.prev(target));
            value = self.choose(is_open, value, held);
        }
        self.write(target, value);
    }

    /// A new signal that takes a value in the gate's ticks.
    pub fn latch(&mut self, name: &str, gate: Gate, initial: Word, value: ExprId) -> SignalId {
        let signal = self.declare(name, self.builder.ty(value), initial);
        self.write_when(gate, signal, value);
        signal
    }

    pub fn define(&mut self, name: &str, value: ExprId) -> SignalId {
        self.latch(name, None, 0, value)
    }

    /// Makes any value outside these bounds a fault.
    pub fn limit(&mut self, signal: SignalId, min: Value, max: Value) -> SignalId {
        self.builder.model.signals[signal].range = Some(Range { min, max });
        signal
    }

    /// The ticks of both gates.
    pub fn both(&mut self, name: &str, first: Gate, second: Gate) -> Gate {
        let (Some(first), Some(second)) = (first, second) else { return first.or(second) };
        let (first, second) = (self.now(first), self.now(second));
        let both = self.op(first, Binary::And, second);
        Some(self.define(name, both))
    }
}
