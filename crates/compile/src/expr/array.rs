//! Array literals, indexing, and taking arrays apart into their elements.

use super::{Term, size};
use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, Type};
use ironbird_syntax::ast::{self, ExprKind as Written, UnaryOp};

/// A shape, and the elements of two arrays of that shape side by side.
type Pairs = (Vec<u32>, Vec<(ExprId, ExprId)>);

impl Builder<'_> {
    pub fn element_type(&self, term: &Term) -> Type {
        match term {
            Term::Scalar(scalar) => self.ty(*scalar),
            Term::Signals(place) => self.model.signals[place.first].ty,
            Term::Elements(_, elements) => self.ty(elements[0]),
        }
    }

    /// In row-major order.
    pub fn elements(&mut self, term: Term, span: Span) -> Checked<Vec<ExprId>> {
        match term {
            Term::Scalar(scalar) => Ok(vec![scalar]),
            Term::Elements(_, elements) => Ok(elements),
            Term::Signals(place) => {
                self.make_room(0, size(&place.shape), span)?;
                let elements = place.signals().map(|signal| {
                    let shift = place.shift.map(|shift| self.copy_index(shift)).transpose()?;
                    Ok(self.element(signal, shift, place.prev, span))
                });
                elements.collect()
            }
        }
    }

    /// The elements of a value that is to be stored in signals of this type and shape.
    pub fn fit(&mut self, term: Term, ty: Type, shape: &[u32], span: Span) -> Checked<Vec<ExprId>> {
        if term.shape() != shape {
            return self.wrong_shape(shape, term.shape(), span);
        }
        self.elements(term, span)?.into_iter().map(|element| self.convert(element, ty)).collect()
    }

    /// Takes two values of one shape apart, and gives their elements one type.
    pub(super) fn pair_up(&mut self, left: Term, right: Term, span: Span) -> Checked<Pairs> {
        let shape = left.shape().to_vec();
        if right.shape() != shape {
            return self.wrong_shape(&shape, right.shape(), span);
        }
        let pairs = self.elements(left, span)?.into_iter().zip(self.elements(right, span)?).map(|(left, right)| {
            let mut pair = [left, right];
            self.unify(&mut pair).map(|_| pair.into())
        });
        Ok((shape, pairs.collect::<Checked<_>>()?))
    }

    pub fn wrong_shape<T>(&mut self, wanted: &[u32], found: &[u32], span: Span) -> Checked<T> {
        let mut diagnostic =
            error(codes::SHAPE_MISMATCH, span, format!("expected {}, found {}", describe(wanted), describe(found)));
        if let ([len], []) = (wanted, found) {
            diagnostic = diagnostic.hint(format!("`[value; {len}]` repeats a value"));
        }
        self.refuse(diagnostic)
    }

    pub(super) fn array_literal(&mut self, items: &[ast::Expr], span: Span) -> Checked<Term> {
        let terms = gather(items.iter().map(|item| self.term(item)))?;
        let Some(mut shape) = terms.first().map(|first| first.shape().to_vec()) else {
            return self.refuse(error(codes::BAD_SIZE, span, "an array has at least one element"));
        };
        let mut elements = Vec::new();
        for (term, item) in terms.into_iter().zip(items) {
            if term.shape() != shape {
                return self.wrong_shape(&shape, term.shape(), item.span);
            }
            self.make_room(0, elements.len(), span)?;
            elements.extend(self.elements(term, item.span)?);
        }
        self.unify(&mut elements)?;
        shape.insert(0, items.len() as u32);
        Ok(Term::Elements(shape, elements))
    }

    /// `[value; count]`
    pub(super) fn repeated(&mut self, value: &ast::Expr, count: &ast::Expr, span: Span) -> Checked<Term> {
        let (term, count) = (self.term(value), self.array_size(count));
        let (term, count) = (term?, count?);
        let shape = [&[count], term.shape()].concat();
        self.make_room(0, size(&shape), span)?;
        let once = self.elements(term, value.span)?;
        let elements = once.iter().cycle().take(size(&shape)).map(|&element| self.copy(element));
        Ok(Term::Elements(shape, elements.collect::<Checked<_>>()?))
    }

    pub(super) fn indexed(&mut self, whole: &ast::Expr) -> Checked<Term> {
        let (mut base, mut indices) = (whole, Vec::new());
        while let Written::Index { array, index } = &base.kind {
            indices.insert(0, &**index);
            base = array;
        }
        let (term, used) = match &base.kind {
            Written::Path(path) => self.named(path, &indices)?,
            Written::Unary { op: UnaryOp::Prev, operand } if let Written::Path(path) = &operand.kind => {
                let (term, used) = self.named(path, &indices)?;
                (self.previous(term, path.span, base.span)?, used)
            }
            _ => (self.term(base)?, 0),
        };
        indices[used..].iter().try_fold(term, |term, index| self.select(term, index, whole.span))
    }

    fn select(&mut self, term: Term, index: &ast::Expr, span: Span) -> Checked<Term> {
        if let Term::Signals(place) = term {
            let place = self.narrow(place, index)?;
            return Ok(self.read(place, span));
        }
        let Some(position) = self.position(term.shape(), index)?.1 else {
            return self.refuse(
                error(codes::NOT_CONSTANT, index.span, "only a named array takes an index that can change")
                    .hint("declare the array as a `const`, `param` or `var`"),
            );
        };
        let shape = term.shape()[1..].to_vec();
        let elements = self.elements(term, span)?[position as usize * size(&shape)..][..size(&shape)].to_vec();
        Ok(Term::of(shape, elements))
    }
}

fn describe(shape: &[u32]) -> String {
    if shape.is_empty() {
        return "a single value".into();
    }
    format!("an array of {}", shape.iter().map(u32::to_string).collect::<Vec<_>>().join(" x "))
}
