//! Runs of signals, and how indices narrow them.

use super::Term;
use crate::builder::Builder;
use crate::codes;
use crate::names::Entity;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, ExprKind, Index, SignalId, Type};
use ironbird_ir::op::Binary;
use ironbird_syntax::ast;

/// A signal, or an array of them.
#[derive(Clone, Debug)]
pub struct Place {
    pub first: SignalId,
    /// Outermost first, and empty for a single signal.
    pub shape: Vec<u32>,
    /// How far beyond `first` it starts, if that is chosen at run time.
    pub shift: Option<Index>,
    pub prev: bool,
}

/// How many elements a shape has. It saturates, so that a limit can be checked.
pub fn size(shape: &[u32]) -> usize {
    shape.iter().fold(1, |size: usize, &len| size.saturating_mul(len as usize))
}

impl Place {
    pub fn new(first: SignalId, shape: Vec<u32>) -> Self {
        Self { first, shape, shift: None, prev: false }
    }

    pub fn len(&self) -> u32 {
        size(&self.shape) as u32
    }

    pub fn signals(&self) -> impl Iterator<Item = SignalId> + use<> {
        let first = self.first;
        (0..self.len()).map(move |element| first.offset(element))
    }

    pub fn holds(&self, signal: SignalId) -> bool {
        (self.first..self.first.offset(self.len())).contains(&signal)
    }
}

impl Builder<'_> {
    pub fn read(&mut self, place: Place, span: Span) -> Term {
        if place.shape.is_empty() {
            Term::Scalar(self.element(place.first, place.shift, place.prev, span))
        } else {
            Term::Signals(place)
        }
    }

    pub(super) fn element(&mut self, first: SignalId, shift: Option<Index>, prev: bool, span: Span) -> ExprId {
        match shift {
            Some(index) => self.node(ExprKind::Element { first, index, prev }, self.model.signals[first].ty, span),
            None => self.signal(first, prev, span),
        }
    }

    /// The signals that an equation or a step names as its target, or whatever else the name stands for.
    pub fn target(&mut self, target: &ast::Target) -> Checked<Entity> {
        self.narrowed(target, |this, place| this.as_target(place, &target.path))
    }

    /// The same for a name that is only watched, so that a bus's signal is the one received.
    pub fn watched(&mut self, target: &ast::Target) -> Checked<Entity> {
        self.narrowed(target, |_, place| Ok(place))
    }

    fn narrowed(
        &mut self,
        target: &ast::Target,
        side: impl FnOnce(&mut Self, Place) -> Checked<Place>,
    ) -> Checked<Entity> {
        let indices: Vec<_> = target.indices.iter().collect();
        match self.resolve_indexed(&target.path, &indices)? {
            (Entity::Signal(place), _) if self.facts[place.first.index()].constant => {
                Ok(Entity::Const(self.model.signals[place.first].ty, 0))
            }
            (Entity::Signal(place), used) => {
                let place = side(self, place)?;
                indices[used..].iter().try_fold(place, |place, index| self.narrow(place, index)).map(Entity::Signal)
            }
            (other, _) => Ok(other),
        }
    }

    /// `place[index]`
    pub(super) fn narrow(&mut self, mut place: Place, index: &ast::Expr) -> Checked<Place> {
        let (position, known) = self.position(&place.shape, index)?;
        let len = place.shape.remove(0);
        let stride = place.len();
        match known {
            Some(known) => place.first = place.first.offset(known * stride),
            None => place.shift = Some(self.shifted(place.shift, Index { position, len }, stride)),
        }
        Ok(place)
    }

    /// An index into the outermost dimension, and its value if that is constant.
    pub(super) fn position(&mut self, shape: &[u32], index: &ast::Expr) -> Checked<(ExprId, Option<u32>)> {
        let position = self.typed(index, Type::Int)?;
        let Some(&len) = shape.first() else {
            return self.refuse(error(codes::SHAPE_MISMATCH, index.span, "only an array takes an index"));
        };
        match self.constant(position)?.map(|word| word as i64) {
            Some(known) if !(0..i64::from(len)).contains(&known) => {
                let message = format!("index {known} is outside this array, whose indices are 0 to {}", len - 1);
                self.refuse(error(codes::INDEX_OUTSIDE, index.span, message))
            }
            known => Ok((position, known.map(|known| known as u32))),
        }
    }

    fn shifted(&mut self, earlier: Option<Index>, index: Index, stride: u32) -> Index {
        if earlier.is_none() && stride == 1 {
            return index;
        }
        let span = self.span(index.position);
        let mut position = self.node(ExprKind::Bounded(index), Type::Int, span);
        if stride > 1 {
            let stride = self.int(stride.into(), span);
            position = self.binary(Binary::Mul, position, stride, span);
        }
        if let Some(earlier) = earlier {
            position = self.binary(Binary::Add, earlier.position, position, span);
        }
        Index { position, len: earlier.map_or(1, |earlier| earlier.len) + (index.len - 1) * stride }
    }
}
