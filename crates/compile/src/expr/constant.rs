//! Evaluates expressions at compile time, and keeps track of the parameters that this fixes.

use crate::builder::{Builder, Lock, Site, Timing};
use crate::codes;
use crate::report::{Checked, Refused, error};
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::model::{Expr, ExprId, ExprKind, Index, Model, SignalId, Type};
use ironbird_ir::op::{self, Binary, Undefined};
use ironbird_syntax::ast;

/// Why an expression has no value yet.
#[derive(Clone, Copy, Debug)]
pub enum Stuck {
    /// It reads something whose value is not known.
    Unknown,
    Undefined(Span, Undefined),
    Outside(Span),
}

/// The values of the signals that are known.
pub type Known<'k> = &'k dyn Fn(SignalId) -> Option<Word>;

fn evaluate(model: &Model, expr: ExprId, known: Known) -> Result<Word, Stuck> {
    let Expr { kind, ty, span } = model.exprs[expr];
    let value = |operand| evaluate(model, operand, known);
    let operands = |operand: ExprId| model.exprs[operand].ty.kind();
    let position = |index: Index| {
        value(index.position).and_then(|at| (at < index.len.into()).then_some(at).ok_or(Stuck::Outside(span)))
    };
    let result = match kind {
        ExprKind::Const(constant) => return Ok(constant.word()),
        ExprKind::Time | ExprKind::Prev(_) | ExprKind::Element { prev: true, .. } => return Err(Stuck::Unknown),
        ExprKind::Signal(signal) => return known(signal).ok_or(Stuck::Unknown),
        ExprKind::Element { first, index, .. } => {
            return known(first.offset(position(index)? as u32)).ok_or(Stuck::Unknown);
        }
        ExprKind::Bounded(index) => return position(index),
        ExprKind::If(condition, then, otherwise) => {
            return value(if value(condition)? != 0 { then } else { otherwise });
        }
        ExprKind::Unary(op, a) => op.apply(operands(a), value(a)?),
        ExprKind::Binary(op, a, b) => match (op, value(a)?) {
            (Binary::And, decided @ 0) | (Binary::Or, decided @ 1) => Ok(decided),
            (_, left) => op.apply(operands(a), left, value(b)?),
        },
    };
    result.and_then(|word| op::finite(ty.kind(), word)).map_err(|why| Stuck::Undefined(span, why))
}

impl Builder<'_> {
    /// The value while no scenario changes a parameter.
    pub fn on_defaults(&self, expr: ExprId) -> Result<Word, Stuck> {
        evaluate(&self.model, expr, &|signal| self.facts[signal.index()].default)
    }

    /// The value if it follows, without a fault, from what is `known`.
    pub fn value_given(&self, expr: ExprId, known: Known) -> Option<Word> {
        evaluate(&self.model, expr, known).ok()
    }

    /// The value if it follows from constants, fixed parameters and what is `known`. A fault is reported.
    pub fn constant_given(&mut self, expr: ExprId, known: Known) -> Checked<Option<Word>> {
        let fixed = |signal: SignalId| {
            let facts = self.facts[signal.index()];
            facts.default.filter(|_| matches!(facts.lock, Some(Lock::Always(..)))).or_else(|| known(signal))
        };
        match evaluate(&self.model, expr, &fixed) {
            Ok(word) => Ok(Some(word)),
            Err(Stuck::Unknown) => Ok(None),
            Err(stuck) => self.refuse_stuck(stuck),
        }
    }

    /// The value if it is the same in every case and every tick.
    pub fn constant(&mut self, expr: ExprId) -> Checked<Option<Word>> {
        self.constant_given(expr, &|_| None)
    }

    pub fn require_constant(&mut self, expr: ExprId, what: &str) -> Checked<Word> {
        let span = self.span(expr);
        let word = self.constant(expr)?;
        word.map_or_else(|| self.refuse(error(codes::NOT_CONSTANT, span, format!("{what} must be a constant"))), Ok)
    }

    /// The value of a static expression while no scenario changes a parameter. A fault is reported.
    pub fn default_value(&mut self, expr: ExprId) -> Checked<Word> {
        self.on_defaults(expr).or_else(|stuck| self.refuse_stuck(stuck))
    }

    fn refuse_stuck<T>(&mut self, stuck: Stuck) -> Checked<T> {
        match stuck {
            // Only a parameter whose own value is a fault is unknown here, and that is reported where it is declared.
            Stuck::Unknown => Err(Refused),
            Stuck::Undefined(span, why) => self.refuse(error(codes::UNDEFINED_CONSTANT, span, why.to_string())),
            Stuck::Outside(span) => self.refuse(error(codes::INDEX_OUTSIDE, span, "the index is outside the array")),
        }
    }

    /// Where an expression first reads something that changes from tick to tick.
    pub fn varying(&self, expr: ExprId) -> Option<Span> {
        let Expr { kind, span, .. } = self.model.exprs[expr];
        let varies = match kind {
            ExprKind::Time | ExprKind::Prev(_) => true,
            ExprKind::Signal(first) | ExprKind::Element { first, .. } => !self.model.signals[first].is_static(),
            _ => false,
        };
        if varies { Some(span) } else { kind.operands().find_map(|operand| self.varying(operand)) }
    }

    pub fn require_static(&mut self, expr: ExprId, what: &str) -> Checked<()> {
        let Some(span) = self.varying(expr) else { return Ok(()) };
        let text = self.namespace.sources.text(span);
        let message = format!("{what} is needed before the first tick, and `{text}` changes from tick to tick");
        self.refuse(error(codes::NOT_CONSTANT, span, message).hint("only constants and parameters can stand here"))
    }

    /// A value that the model's structure depends on, such as `what = "a range"`.
    pub fn fixed(&mut self, expr: &ast::Expr, ty: Type, what: &'static str) -> Checked<Word> {
        let expr = self.at(Site { timing: Timing::BeforeStart, ..self.site }, |this| this.typed(expr, ty))?;
        self.fix(expr, what)
    }

    /// Takes an expression's value now, so no scenario may change the parameters that it reads.
    pub fn fix(&mut self, expr: ExprId, what: &'static str) -> Checked<Word> {
        // A scenario must not fix a parameter that another one has already changed.
        if self.is_built {
            return self.require_constant(expr, what);
        }
        self.require_static(expr, what)?;
        let mut read = Vec::new();
        self.model.visit_reads(expr, &mut |signal, _| read.push(signal));
        self.lock(read, Lock::Always(self.span(expr), what));
        self.default_value(expr)
    }

    /// Locks parameters, and all that their values come from.
    pub fn lock(&mut self, mut params: Vec<SignalId>, lock: Lock) {
        while let Some(param) = params.pop() {
            let held = &mut self.facts[param.index()].lock;
            if matches!((*held, lock), (None, _) | (Some(Lock::OnceStarted(_)), Lock::Always(..))) {
                *held = Some(lock);
                if let Some(initial) = self.model.signals[param].initial {
                    self.model.visit_reads(initial, &mut |source, _| params.push(source));
                }
            }
        }
    }
}
