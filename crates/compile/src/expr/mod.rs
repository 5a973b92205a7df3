//! Elaborates expressions at the builder's present site: resolves names, checks types and expands arrays.

mod array;
mod constant;
mod function;
mod history;
mod node;
mod operator;
mod place;
mod random;
mod table;

pub use function::TEMPORAL;
pub use place::{Place, size};

use crate::builder::Builder;
use crate::codes;
use crate::names::Entity;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, ExprKind, StateId, Type};
use ironbird_ir::op::Binary;
use ironbird_syntax::ast::{self, ExprKind as Written, UnaryOp};

/// An elaborated expression.
#[derive(Clone, Debug)]
pub enum Term {
    Scalar(ExprId),
    /// An array of signals, from which an element can be chosen at run time.
    Signals(Place),
    /// Any other array: its shape, and its elements in row-major order.
    Elements(Vec<u32>, Vec<ExprId>),
}

impl Term {
    pub fn shape(&self) -> &[u32] {
        match self {
            Term::Scalar(_) => &[],
            Term::Signals(place) => &place.shape,
            Term::Elements(shape, _) => shape,
        }
    }

    fn of(shape: Vec<u32>, elements: Vec<ExprId>) -> Self {
        if shape.is_empty() { Term::Scalar(elements[0]) } else { Term::Elements(shape, elements) }
    }
}

impl Builder<'_> {
    pub fn term(&mut self, expr: &ast::Expr) -> Checked<Term> {
        let span = expr.span;
        match &expr.kind {
            Written::Path(path) => self.named(path, &[]).map(|(term, _)| term),
            Written::Index { .. } => self.indexed(expr),
            Written::Array(items) => self.array_literal(items, span),
            Written::Repeat { value, count } => self.repeated(value, count, span),
            Written::Unary { op: UnaryOp::Prev, operand } => self.prev(operand, span),
            Written::If { condition, then, otherwise } => self.conditional(condition, then, otherwise, span),
            _ => self.operation(expr).map(Term::Scalar),
        }
    }

    /// The forms that never give an array.
    fn operation(&mut self, expr: &ast::Expr) -> Checked<ExprId> {
        let span = expr.span;
        match &expr.kind {
            &Written::Bool(value) => Ok(self.literal(Type::Bool, value.into(), span)),
            &Written::Int(value) => Ok(self.literal(Type::Int, value as Word, span)),
            &Written::Real(value) => Ok(self.literal(Type::Real, value.to_bits(), span)),
            &Written::Duration(value) => Ok(self.literal(Type::Duration, value as Word, span)),
            Written::Ticks(count) => self.ticks(count, span),
            Written::Unary { op: UnaryOp::Not, operand } => self.not(operand, span),
            Written::Unary { operand, .. } => self.negated(operand, span),
            Written::Binary { .. } => self.infix(expr),
            Written::Near { negated, left, right, tolerance } => self.near(*negated, left, right, tolerance, span),
            Written::Call { function, bounds, args } => self.call(function, bounds.as_deref(), args, span),
            Written::Temporal { .. } => self.temporal(span),
            Written::Text(text) => Ok(self.text_literal(text, span)),
            _ => self.refuse(error(codes::TYPE_MISMATCH, span, "this is not a single value")),
        }
    }

    fn temporal<T>(&mut self, span: Span) -> Checked<T> {
        self.refuse(
            error(codes::MISPLACED, span, "a temporal operator belongs in a requirement").hint(
                "a scenario speaks of time with `check ... for` and `wait until ... within`, a model with `prev`",
            ),
        )
    }

    pub fn scalar(&mut self, expr: &ast::Expr) -> Checked<ExprId> {
        let term = self.term(expr)?;
        self.single(term, expr.span)
    }

    fn single(&mut self, term: Term, span: Span) -> Checked<ExprId> {
        match term {
            Term::Scalar(scalar) => Ok(scalar),
            array => self.wrong_shape(&[], array.shape(), span),
        }
    }

    /// A single value of a given type.
    pub fn typed(&mut self, expr: &ast::Expr, ty: Type) -> Checked<ExprId> {
        let scalar = self.scalar(expr)?;
        self.convert(scalar, ty)
    }

    /// Reads a path. Also gives how many of the indices after it belong to the name.
    fn named(&mut self, path: &ast::Path, indices: &[&ast::Expr]) -> Checked<(Term, usize)> {
        let (entity, used) = self.resolve_indexed(path, indices)?;
        self.channels.read.extend(self.channel_named(path));
        let term = match entity {
            Entity::Signal(place) => self.read(place, path.span),
            Entity::Const(ty, word) => Term::Scalar(self.literal(ty, word, path.span)),
            Entity::Time => Term::Scalar(self.node(ExprKind::Time, Type::Duration, path.span)),
            Entity::State(state) => Term::Scalar(self.is_active(state, path.span)),
            Entity::Part(_) | Entity::Machine(_) | Entity::Enum(_) => {
                let mistake = entity.mistaken(path, "a value");
                let example = self.members(&entity).into_iter().min();
                let hint = example.map(|member| format!("name something in it, such as `{path}.{member}`"));
                return self.refuse(ironbird_diagnostic::Diagnostic { hint, ..mistake });
            }
        };
        Ok((term, used))
    }

    fn is_active(&mut self, state: StateId, span: Span) -> ExprId {
        let machine = &self.model.machines[self.model.states[state].machine];
        let position = state.index() - machine.states[0].index();
        let active = self.signal(machine.active, false, span);
        let position = self.literal(self.ty(active), position as Word, span);
        self.binary(Binary::Eq, active, position, span)
    }

    fn conditional(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Expr,
        otherwise: &ast::Expr,
        span: Span,
    ) -> Checked<Term> {
        let (condition, first, second) = (self.typed(condition, Type::Bool), self.term(then), self.term(otherwise));
        let (shape, pairs) = self.pair_up(first?, second?, otherwise.span)?;
        let conditions = self.copies(condition?, pairs.len())?;
        let choices = conditions.into_iter().zip(pairs);
        let elements =
            choices.map(|(condition, (then, otherwise))| self.choose(condition, then, otherwise, span)).collect();
        Ok(Term::of(shape, elements))
    }
}
