//! Interned expressions, folded as they are built.

use super::{SiteId, Slot};
use crate::op::{self, Binary, Unary};
use crate::{Arena, Id, Kind, Value, Word};
use rustc_hash::FxHashMap;

pub type TermId = Id<Term>;

/// Operands are evaluated left to right. Only `If` skips any. An operator without a site cannot fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Const(Word),
    Load(Slot),
    /// The index lies in `0..len`.
    LoadAt {
        first: Slot,
        len: u32,
        index: TermId,
    },
    Unary(Unary, TermId, Option<SiteId>),
    Binary(Binary, TermId, TermId, Option<SiteId>),
    If(TermId, TermId, TermId),
    /// The real itself, unless it is NaN or infinite.
    Finite(TermId, SiteId),
    /// The int itself, if it lies in `0..len`.
    Bounded(TermId, u32, SiteId),
}

#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub node: Node,
    pub kind: Kind,
    pub can_trap: bool,
    /// Whether it can be NaN or infinite. Such a value passes through sums and products unchecked,
    /// since they keep it so, and is checked once, where something could lose it.
    pub unchecked: bool,
    /// Whether it reads nothing but parameters.
    pub is_static: bool,
    /// Roughly the number of machine instructions that it takes.
    pub cost: u32,
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = TermId> {
        match self {
            Node::Const(_) | Node::Load(_) => [None; 3],
            Node::LoadAt { index: a, .. } | Node::Unary(_, a, _) | Node::Finite(a, _) | Node::Bounded(a, ..) => {
                [Some(a), None, None]
            }
            Node::Binary(_, a, b, _) => [Some(a), Some(b), None],
            Node::If(a, b, c) => [Some(a), Some(b), Some(c)],
        }
        .into_iter()
        .flatten()
    }

    fn cost(self) -> u32 {
        match self {
            Node::Const(_) => 0,
            Node::Unary(Unary::Call(_) | Unary::Sqrt, ..)
            | Node::Binary(Binary::Call(_) | Binary::Div | Binary::Rem, ..) => 12,
            Node::Finite(..) | Node::Bounded(..) | Node::If(..) => 3,
            _ => 1,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Terms {
    arena: Arena<Term>,
    interned: FxHashMap<(Node, Kind), TermId>,
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.arena[id]
    }
}

/// A right side dearer than this is skipped by a branch, where it would otherwise be computed to save one.
const EAGER_COST: u32 = 8;

impl Terms {
    pub fn all(&self) -> impl Iterator<Item = &Term> {
        self.arena.values()
    }

    fn intern(&mut self, node: Node, kind: Kind, reads_static: bool) -> TermId {
        let arena = &mut self.arena;
        *self.interned.entry((node, kind)).or_insert_with(|| {
            let operands = || node.operands().map(|operand| arena[operand]);
            let traps = matches!(
                node,
                Node::Unary(.., Some(_)) | Node::Binary(.., Some(_)) | Node::Finite(..) | Node::Bounded(..)
            );
            let unchecked = kind == Kind::Real
                && match node {
                    Node::Const(_) | Node::Load(_) | Node::LoadAt { .. } | Node::Finite(..) => false,
                    Node::Binary(Binary::Min | Binary::Max, ..) => false,
                    Node::Unary(Unary::Sqrt | Unary::Call(_) | Unary::FromBits(_), ..) | Node::Binary(..) => true,
                    _ => operands().any(|operand| operand.unchecked),
                };
            let term = Term {
                node,
                kind,
                can_trap: traps || operands().any(|operand| operand.can_trap),
                unchecked,
                is_static: reads_static && operands().all(|operand| operand.is_static),
                cost: operands().fold(node.cost(), |cost, operand| cost.saturating_add(operand.cost)),
            };
            arena.push(term)
        })
    }

    pub fn as_const(&self, term: TermId) -> Option<Word> {
        if let Node::Const(word) = self[term].node { Some(word) } else { None }
    }

    pub fn constant(&mut self, value: Value) -> TermId {
        self.intern(Node::Const(value.word()), value.kind(), true)
    }

    pub fn load(&mut self, slot: Slot, kind: Kind, is_static: bool) -> TermId {
        self.intern(Node::Load(slot), kind, is_static)
    }

    pub fn load_at(&mut self, first: Slot, len: u32, index: TermId, kind: Kind, is_static: bool) -> TermId {
        self.intern(Node::LoadAt { first, len, index }, kind, is_static)
    }

    /// A constant for a result, unless working it out is a fault, which has to wait until it is reached.
    fn folded(&mut self, kind: Kind, result: Result<Word, op::Undefined>) -> Option<TermId> {
        let word = result.and_then(|word| op::finite(kind, word)).ok()?;
        Some(self.constant(Value::from_word(kind, word)))
    }

    pub fn unary(&mut self, op: Unary, a: TermId, site: Option<SiteId>) -> TermId {
        let (kind, result) = (self[a].kind, op.result(self[a].kind));
        if let (Unary::Not, Node::Unary(Unary::Not, inner, _)) = (op, self[a].node) {
            return inner;
        }
        self.as_const(a)
            .and_then(|a| self.folded(result, op.apply(kind, a)))
            .unwrap_or_else(|| self.intern(Node::Unary(op, a, site), result, true))
    }

    /// `And` and `Or` mean what they do in a model: the right side cannot trap once the left decides.
    pub fn binary(&mut self, op: Binary, a: TermId, b: TermId, site: Option<SiteId>) -> TermId {
        let (kind, result) = (self[a].kind, op.result(self[a].kind));
        let (left, right) = (self.as_const(a), self.as_const(b));
        if matches!(op, Binary::And | Binary::Or) {
            let decides = op == Binary::Or;
            if right == Some((!decides).into()) {
                return a;
            }
            if left.is_some() || self[b].can_trap || self[b].cost > EAGER_COST {
                let decided = self.constant(Value::Bool(decides));
                return if decides { self.choose(a, decided, b) } else { self.choose(a, b, decided) };
            }
        }
        left.zip(right)
            .and_then(|(a, b)| self.folded(result, op.apply(kind, a, b)))
            .unwrap_or_else(|| self.intern(Node::Binary(op, a, b, site), result, true))
    }

    pub fn choose(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        match self.as_const(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.intern(Node::If(condition, then, otherwise), self[then].kind, true),
        }
    }

    pub fn finite(&mut self, a: TermId, site: SiteId) -> TermId {
        self.intern(Node::Finite(a, site), Kind::Real, true)
    }

    pub fn bounded(&mut self, a: TermId, len: u32, site: SiteId) -> TermId {
        match self.as_const(a) {
            Some(index) if index < len.into() => a,
            _ => self.intern(Node::Bounded(a, len, site), Kind::Int, true),
        }
    }

    /// Visits a term and all below it, once for each use.
    pub fn visit(&self, term: TermId, visit: &mut dyn FnMut(&Term)) {
        visit(&self[term]);
        self[term].node.operands().for_each(|operand| self.visit(operand, visit));
    }
}
