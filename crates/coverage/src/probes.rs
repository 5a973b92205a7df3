//! Builds the signals and expressions that watch a model.

use crate::{Coverage, Mark, MarkId, Obligation, Purpose};
use ironbird_diagnostic::{Sources, Span};
use ironbird_ir::model::{
    Assignment, Expr, ExprId, ExprKind, InstanceId, Model, Role, Signal, SignalId, Task, Type, Work,
};
use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::{Kind, Value};
use rustc_hash::FxHashMap;

pub(crate) type Block = Vec<Assignment>;

/// An expression of more operations than this gets a signal before it is used twice.
const SMALL: u32 = 5;
/// How much of an expression's text goes into an obligation's id.
const TEXT_LENGTH: usize = 72;

#[derive(Clone, Copy)]
struct Traits {
    can_fault: bool,
    size: u32,
}

pub(crate) struct Probes<'a> {
    pub model: &'a mut Model,
    pub coverage: Coverage,
    /// Runs ahead of the system in every tick.
    head: Block,
    /// Runs after the system and its observers in every tick.
    pub tail: Block,
    /// Whether marks stay set.
    pub measures: bool,
    sources: &'a Sources,
    /// One for each expression.
    traits: Vec<Traits>,
    first_added: ExprId,
}

impl<'a> Probes<'a> {
    pub fn new(model: &'a mut Model, sources: &'a Sources, measures: bool) -> Self {
        let (first_added, coverage) = (model.exprs.next_id(), Coverage::default());
        let (head, tail, traits) = (Block::new(), Block::new(), Vec::new());
        let mut probes = Probes { model, coverage, head, tail, measures, sources, traits, first_added };
        (0..first_added.index()).for_each(|index| probes.learn(ExprId::new(index)));
        probes
    }

    pub fn finish(mut self) -> Coverage {
        self.model.tasks.splice(0..0, Self::in_every_tick(self.head));
        self.model.observers.extend(Self::in_every_tick(self.tail));
        if self.measures {
            self.model.marks = self.coverage.marks.iter().map(|mark| mark.signal).collect();
        }
        self.coverage.obligations.sort_by_key(|obligation| obligation.purpose);
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        for obligation in self.coverage.obligations.iter_mut().filter(|one| matches!(one.purpose, Purpose::Cover(_))) {
            let count = uses.entry(obligation.id.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                obligation.id += &format!(" #{count}");
            }
        }
        self.coverage
    }

    pub fn in_every_tick(block: Block) -> impl Iterator<Item = Task> {
        block.into_iter().map(|assignment| Task { instance: InstanceId::new(0), work: Work::Equation(assignment) })
    }

    fn learn(&mut self, id: ExprId) {
        let exprs = &self.model.exprs;
        let Expr { kind, ty, .. } = exprs[id];
        let is_plain_divisor = |b: ExprId| matches!(exprs[b].kind, ExprKind::Const(Value::Int(..-1 | 1..)));
        let can_fault = match kind {
            ExprKind::Element { .. } | ExprKind::Bounded(_) => true,
            ExprKind::Unary(Unary::Neg | Unary::Abs, _) => ty.kind() == Kind::Int,
            ExprKind::Unary(op, _) => matches!(op, Unary::ToInt | Unary::Sqrt | Unary::Call(_) | Unary::FromBits(_)),
            ExprKind::Binary(Binary::Div | Binary::Rem, _, b) => !is_plain_divisor(b),
            ExprKind::Binary(op, ..) => matches!(op, Binary::Add | Binary::Sub | Binary::Mul | Binary::Call(_)),
            _ => false,
        };
        let traits = kind.operands().fold(Traits { can_fault, size: 1 }, |sum, operand| {
            let operand = self.traits[operand.index()];
            Traits { can_fault: sum.can_fault || operand.can_fault, size: sum.size.saturating_add(operand.size) }
        });
        self.traits.push(traits);
    }

    pub fn can_fault(&self, expr: ExprId) -> bool {
        self.traits[expr.index()].can_fault
    }

    pub fn size(&self, expr: ExprId) -> u32 {
        self.traits[expr.index()].size
    }

    /// Whether the compiler made it from the user's text.
    pub fn is_original(&self, expr: ExprId) -> bool {
        expr < self.first_added
    }

    /// Source text on one line, cut short.
    pub fn text(&self, span: Span) -> String {
        let words: Vec<&str> = self.sources.text(span).split_whitespace().take(TEXT_LENGTH).collect();
        let mut text = words.join(" ");
        if let Some((end, _)) = text.char_indices().nth(TEXT_LENGTH) {
            text.replace_range(end.., "...");
        }
        text
    }

    /// What is added has an empty span, which tells its places of possible faults from the model's.
    pub fn node(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        let id = self.model.exprs.push(Expr { kind, ty, span: Span::default() });
        self.learn(id);
        id
    }

    /// Starts as false or zero.
    pub fn signal(&mut self, ty: Type) -> SignalId {
        let (name, instance, span) = (String::new(), InstanceId::new(0), Span::default());
        self.model.signals.push(Signal {
            name,
            instance,
            role: Role::Probe,
            ty,
            unit: None,
            range: None,
            initial: None,
            span,
        })
    }

    /// A bool that is false at the start of every tick.
    pub fn pulse(&mut self) -> SignalId {
        let (signal, no) = (self.signal(Type::Bool), self.bool(false));
        self.head.push(assignment(signal, no));
        signal
    }

    pub fn assign(&self, target: SignalId, value: ExprId, out: &mut Block) {
        out.push(assignment(target, value));
    }

    /// Sets a bool if a condition holds, and otherwise leaves it.
    pub fn raise(&mut self, target: SignalId, condition: ExprId, out: &mut Block) {
        let old = self.read(target);
        let value = self.or(old, condition);
        self.assign(target, value, out);
    }

    /// Evaluates an expression here, and gives its value.
    pub fn bind(&mut self, value: ExprId, out: &mut Block) -> ExprId {
        if self.constant(value).is_some() {
            return value;
        }
        let signal = self.signal(self.model.exprs[value].ty);
        self.assign(signal, value, out);
        self.read(signal)
    }

    /// The same value, cheap enough to use many times.
    pub fn share(&mut self, value: ExprId, out: &mut Block) -> ExprId {
        if self.size(value) > SMALL || self.can_fault(value) { self.bind(value, out) } else { value }
    }

    /// Whether a condition has held in this tick or an earlier one.
    pub fn latch(&mut self, condition: ExprId, out: &mut Block) -> ExprId {
        if self.constant(condition).is_some() {
            return condition;
        }
        let signal = self.signal(Type::Bool);
        self.raise(signal, condition, out);
        self.read(signal)
    }

    /// Works on [`Self::tail`].
    pub fn at_end<T>(&mut self, work: impl FnOnce(&mut Self, &mut Block) -> T) -> T {
        let mut tail = std::mem::take(&mut self.tail);
        let result = work(self, &mut tail);
        self.tail = tail;
        result
    }

    pub fn mark(&mut self, event: ExprId, out: &mut Block) -> MarkId {
        let signal = if self.measures { self.signal(Type::Bool) } else { self.pulse() };
        self.add_mark(signal, event, out)
    }

    /// A mark in an entry block that runs at time 0, which then counts for the first tick.
    pub fn early_mark(&mut self, event: ExprId, out: &mut Block) -> MarkId {
        let signal = self.signal(Type::Bool);
        if !self.measures {
            let (old, first) = (self.read(signal), self.is_first_tick());
            let kept = self.and(old, first);
            self.head.push(assignment(signal, kept));
        }
        self.add_mark(signal, event, out)
    }

    fn add_mark(&mut self, signal: SignalId, event: ExprId, out: &mut Block) -> MarkId {
        self.raise(signal, event, out);
        self.coverage.marks.push(Mark { signal, bound: signal, unless_violated: None });
        self.coverage.marks.len() - 1
    }

    /// An `Err` says why the obligation cannot be followed.
    pub fn oblige(&mut self, purpose: Purpose, name: &str, span: Span, ways: Result<Vec<Vec<MarkId>>, String>) {
        let id = if let Purpose::Cover(_) = purpose { format!("{} {name}", purpose.name()) } else { name.into() };
        let (ways, obstacle) = ways.map_or_else(|obstacle| (Vec::new(), Some(obstacle)), |ways| (ways, None));
        self.coverage.obligations.push(Obligation { id, purpose, span, ways, obstacle });
    }
}

/// The one way to an obligation that needs one mark.
pub(crate) fn only(mark: MarkId) -> Result<Vec<Vec<MarkId>>, String> {
    Ok(vec![vec![mark]])
}

fn assignment(target: SignalId, value: ExprId) -> Assignment {
    Assignment { target, index: None, value, span: Span::default() }
}
