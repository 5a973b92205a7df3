//! Signals, equations and scalar expressions of the model being made.

use super::types::Cell;
use crate::syntax::Name;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{
    Assignment, Expr, ExprId, ExprKind, Instance, InstanceId, Model, Role, Signal, SignalId, Task, Type, Work,
};
use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::{Kind, Range, Value, Word};
use rustc_hash::FxHashMap;

/// Lustre has no time, so a tick is given the length that makes it easiest to count.
const TICK: i64 = 1_000_000_000;
/// A deeper expression is cut, since all that reads a model recurses.
const MAX_DEPTH: u8 = 100;

/// When a node steps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Clock {
    /// None for every tick.
    pub active: Option<SignalId>,
    /// Whether it has stepped, in this tick or before.
    pub started: SignalId,
}

pub(super) struct Builder {
    pub model: Model,
    /// Whose text is being translated.
    pub instance: InstanceId,
    pub base: Clock,
    /// Each signal's subrange.
    pub ranges: Vec<Option<Range>>,
    depths: Vec<u8>,
    literals: FxHashMap<Word, SignalId>,
    /// A signal as it was when a clock last ticked.
    held: FxHashMap<(SignalId, Clock), SignalId>,
    /// The input that stands for a signal before its first tick.
    pub unset: FxHashMap<SignalId, SignalId>,
}

pub(super) fn constant(value: Value, span: Span) -> Expr {
    Expr { kind: ExprKind::Const(value), ty: if value.kind() == Kind::Bool { Type::Bool } else { Type::Int }, span }
}

impl Builder {
    pub fn new(main: Name) -> Self {
        let mut model = Model { name: main.text.into(), tick: TICK, ..Model::default() };
        let root =
            Instance { path: String::new(), component: main.text.into(), parent: None, period: TICK, span: main.span };
        let (instance, base) = (model.instances.push(root), Clock { active: None, started: model.signals.next_id() });
        let (ranges, depths, literals, held, unset) = Default::default();
        let mut builder = Builder { model, instance, base, ranges, depths, literals, held, unset };
        builder.set_aside(constant(Value::Bool(true), main.span));
        builder
    }

    /// `name` is taken as a part of the present instance.
    pub fn qualified(&self, name: &str) -> String {
        let path = &self.model.instances[self.instance].path;
        if path.is_empty() { name.into() } else { format!("{path}.{name}") }
    }

    pub fn signal(&mut self, Cell { name, ty, range }: Cell, role: Role, span: Span) -> SignalId {
        self.ranges.push(range);
        // On any other signal a range would end the runs that leave it, and so flatter a property.
        let range = range.filter(|_| role == Role::Input);
        let outside = range.filter(|range| !range.contains(Value::Int(0)));
        let initial = outside.map(|range| self.push(constant(range.min, span)));
        self.model.signals.push(Signal { name, instance: self.instance, role, ty, unit: None, range, initial, span })
    }

    /// A signal that the text has no name for.
    pub fn unnamed(&mut self, ty: Type, role: Role, span: Span) -> SignalId {
        self.signal(Cell { name: format!("~{}", self.model.signals.len()), ty, range: None }, role, span)
    }

    pub fn define(&mut self, target: SignalId, value: Expr, span: Span) {
        let value = self.push(value);
        self.model.tasks.push(Task {
            instance: self.instance,
            work: Work::Equation(Assignment { target, index: None, value, span }),
        });
    }

    pub fn set_aside(&mut self, value: Expr) -> SignalId {
        if let ExprKind::Signal(signal) = value.kind {
            return signal;
        }
        let signal = self.unnamed(value.ty, Role::Var, value.span);
        self.define(signal, value, value.span);
        signal
    }

    pub fn assume(&mut self, condition: Expr) {
        let holds = self.set_aside(condition);
        let holds = self.push(self.read(holds, condition.span));
        self.model.assumptions.push(holds);
    }

    /// The same value in a form that can be used more than once.
    pub fn shared(&mut self, value: Expr) -> Expr {
        if value.kind.operands().next().is_none() {
            return value;
        }
        let signal = self.set_aside(value);
        self.read(signal, value.span)
    }

    pub fn push(&mut self, expr: Expr) -> ExprId {
        self.depths.push(expr.kind.operands().map(|operand| self.depths[operand.index()] + 1).max().unwrap_or(0));
        self.model.exprs.push(expr)
    }

    fn operand(&mut self, expr: Expr) -> ExprId {
        let is_deep = expr.kind.operands().any(|operand| self.depths[operand.index()] >= MAX_DEPTH);
        let expr = if is_deep { self.shared(expr) } else { expr };
        self.push(expr)
    }

    pub fn read(&self, signal: SignalId, span: Span) -> Expr {
        Expr { kind: ExprKind::Signal(signal), ty: self.model.signals[signal].ty, span }
    }

    pub fn prev(&self, signal: SignalId, span: Span) -> Expr {
        Expr { kind: ExprKind::Prev(signal), ..self.read(signal, span) }
    }

    /// A real literal is a signal that nothing writes, since constants would be folded in doubles.
    pub fn real(&mut self, value: f64, span: Span) -> Expr {
        if !self.literals.contains_key(&value.to_bits()) {
            let signal = self.unnamed(Type::Real, Role::Var, span);
            self.model.signals[signal].initial =
                Some(self.push(Expr { kind: ExprKind::Const(Value::Real(value)), ty: Type::Real, span }));
            self.literals.insert(value.to_bits(), signal);
        }
        self.read(self.literals[&value.to_bits()], span)
    }

    pub fn unary(&mut self, op: Unary, a: Expr, span: Span) -> Expr {
        let ty = match op {
            Unary::ToReal => Type::Real,
            Unary::ToInt => Type::Int,
            _ => a.ty,
        };
        if let (ExprKind::Const(value), true) = (a.kind, ty == a.ty)
            && let Ok(word) = op.apply(ty.kind(), value.word())
        {
            return constant(Value::from_word(ty.kind(), word), span);
        }
        Expr { kind: ExprKind::Unary(op, self.operand(a)), ty, span }
    }

    pub fn binary(&mut self, op: Binary, a: Expr, b: Expr, span: Span) -> Expr {
        let ty = if op.is_comparison() { Type::Bool } else { a.ty };
        if let (ExprKind::Const(x), ExprKind::Const(y)) = (a.kind, b.kind)
            && let Ok(word) = op.apply(a.ty.kind(), x.word(), y.word())
        {
            return constant(Value::from_word(ty.kind(), word), span);
        }
        Expr { kind: ExprKind::Binary(op, self.operand(a), self.operand(b)), ty, span }
    }

    pub fn choose(&mut self, test: Expr, then: Expr, otherwise: Expr, span: Span) -> Expr {
        match test.kind {
            ExprKind::Const(Value::Bool(true)) => then,
            ExprKind::Const(_) => otherwise,
            _ => Expr {
                kind: ExprKind::If(self.operand(test), self.operand(then), self.operand(otherwise)),
                ty: then.ty,
                span,
            },
        }
    }

    /// A choice between two values of many scalars.
    pub fn choose_each(&mut self, test: Expr, then: &[Expr], otherwise: &[Expr], span: Span) -> Vec<Expr> {
        let test = if then.len() > 1 { self.shared(test) } else { test };
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.choose(test, then, otherwise, span)).collect()
    }

    /// A clock that ticks when `outer` does and `condition` holds.
    pub fn clock(&mut self, outer: Clock, condition: Expr) -> Clock {
        let span = condition.span;
        let active =
            outer.active.map_or(condition, |outer| self.binary(Binary::And, self.read(outer, span), condition, span));
        let (active, started) = (self.set_aside(active), self.unnamed(Type::Bool, Role::Var, span));
        let value = self.binary(Binary::Or, self.read(active, span), self.prev(started, span), span);
        self.define(started, value, span);
        Clock { active: Some(active), started }
    }

    /// `first -> later`
    pub fn arrow(&mut self, clock: Clock, first: Expr, later: Expr, span: Span) -> Expr {
        self.choose(self.prev(clock.started, span), later, first, span)
    }

    /// `pre signal`. Unless it is `guarded` from the first tick, an input says what it is then.
    pub fn pre(&mut self, signal: SignalId, clock: Clock, guarded: bool, span: Span) -> Expr {
        let (ty, range) = (self.model.signals[signal].ty, self.ranges[signal.index()]);
        if let Some(active) = clock.active.filter(|_| !self.held.contains_key(&(signal, clock))) {
            let held = self.unnamed(ty, Role::Var, span);
            let value = self.choose(self.read(active, span), self.read(signal, span), self.prev(held, span), span);
            self.define(held, value, span);
            self.held.insert((signal, clock), held);
        }
        let earlier = self.prev(self.held.get(&(signal, clock)).copied().unwrap_or(signal), span);
        if guarded {
            return earlier;
        }
        if !self.unset.contains_key(&signal) {
            let name = format!("pre {}", self.model.signals[signal].name);
            let input = self.free(Cell { name, ty, range }, span);
            self.unset.insert(signal, input);
        }
        self.arrow(clock, self.read(self.unset[&signal], span), earlier, span)
    }

    /// An input of the system for a value that Lustre leaves open.
    pub fn free(&mut self, cell: Cell, span: Span) -> SignalId {
        let input = self.signal(cell, Role::Input, span);
        self.model.signals[input].instance = InstanceId::new(0);
        input
    }
}
