//! A decision as a tree of conditions, with the value of each where it is evaluated.

use crate::probes::{Block, Probes};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, ExprKind, SignalId};
use ironbird_ir::op::{Binary, Unary};
use std::rc::Rc;

pub(crate) type Tree = Rc<Node>;
/// Gives the tree that stands for a variable, if its conditions count here.
pub(crate) type Inline<'a> = &'a dyn Fn(SignalId) -> Option<Tree>;

pub(crate) struct Node {
    pub shape: Shape,
    /// Whether it is, or may be, false and true. Both hold where it was skipped and could have faulted.
    pub may_be: [ExprId; 2],
    pub size: Size,
}

pub(crate) enum Shape {
    Constant,
    /// The `after` of a transition has no expression of its own.
    Condition {
        expr: Option<ExprId>,
        span: Span,
    },
    /// A read of a variable, and the tree of its equation.
    Through(ExprId, Tree),
    Not(Tree),
    /// `and` if the neutral value is true, and `or` if it is false.
    Join {
        neutral: bool,
        sides: [Tree; 2],
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub conditions: u32,
    /// In how many ways it is evaluated to false and to true.
    paths: [u32; 2],
    /// The most ways in which the others leave the outcome to one condition.
    pub contexts: u32,
}

impl Size {
    const ONE: Size = Size { conditions: 1, paths: [1, 1], contexts: 1 };

    fn not(self) -> Size {
        Size { paths: [self.paths[1], self.paths[0]], ..self }
    }

    fn join(neutral: bool, a: Size, b: Size) -> Size {
        if !neutral {
            return Size::join(true, a.not(), b.not()).not();
        }
        Size {
            conditions: a.conditions.saturating_add(b.conditions),
            paths: [b.paths[0], b.paths[1]].map(|paths| paths.saturating_mul(a.paths[1])),
            contexts: a.contexts.saturating_mul(b.paths[1]).max(b.contexts.saturating_mul(a.paths[1])),
        }
        .failing_also(a.paths[0])
    }

    fn failing_also(self, paths: u32) -> Size {
        Size { paths: [self.paths[0].saturating_add(paths), self.paths[1]], ..self }
    }
}

/// One condition of a tree.
#[derive(Clone)]
pub(crate) struct Condition {
    pub span: Span,
    /// What is read at this place, unless the condition stands in another equation.
    pub own: Option<ExprId>,
    /// Meaningful while it is evaluated.
    pub value: ExprId,
    /// Whether it is reached, with `and` and `or` skipping their right sides.
    pub evaluated: ExprId,
    /// Whether the decision has its value, or the opposite if `negated`, because of it.
    pub unmasked: ExprId,
    pub negated: bool,
}

/// A variable that a tree counts through.
pub(crate) struct Passage {
    pub read: ExprId,
    pub tree: Tree,
    pub place: Condition,
}

impl Probes<'_> {
    /// The connective of an expression. Edges and comparisons of arrays are made of them, but count as one condition.
    fn connective(&self, expr: ExprId) -> Option<(bool, ExprId, ExprId)> {
        let exprs = &self.model.exprs;
        let ExprKind::Binary(op @ (Binary::And | Binary::Or), a, b) = exprs[expr].kind else { return None };
        let is_written = !self.is_original(expr) || exprs[b].span != exprs[expr].span;
        is_written.then_some((op == Binary::And, a, b))
    }

    pub fn measure(&self, expr: ExprId, inline: Inline) -> Size {
        match (self.model.exprs[expr].kind, self.connective(expr)) {
            (_, Some((neutral, a, b))) => Size::join(neutral, self.measure(a, inline), self.measure(b, inline)),
            (ExprKind::Unary(Unary::Not, a), _) => self.measure(a, inline).not(),
            (ExprKind::Signal(signal), _) => inline(signal).map_or(Size::ONE, |tree| tree.size),
            _ => Size::ONE,
        }
    }

    /// The tree of an expression that the model evaluates whenever `evaluated` holds. It faults only where that does.
    pub fn capture(&mut self, expr: ExprId, evaluated: ExprId, inline: Inline, out: &mut Block) -> Tree {
        if let Some((neutral, a, b)) = self.connective(expr) {
            let left = self.capture(a, evaluated, inline, out);
            let evaluated = if self.can_fault(b) { self.past(&left, neutral, evaluated, out) } else { evaluated };
            let right = self.capture(b, evaluated, inline, out);
            return self.joined(neutral, [left, right], out);
        }
        let span = self.model.exprs[expr].span;
        match self.model.exprs[expr].kind {
            ExprKind::Unary(Unary::Not, a) => {
                let inner = self.capture(a, evaluated, inline, out);
                let (may_be, size) = ([inner.may_be[1], inner.may_be[0]], inner.size.not());
                Rc::new(Node { shape: Shape::Not(inner), may_be, size })
            }
            ExprKind::Signal(signal) if let Some(tree) = inline(signal) => {
                Rc::new(Node { may_be: [self.not(expr), expr], size: tree.size, shape: Shape::Through(expr, tree) })
            }
            ExprKind::Const(_) => self.leaf(Shape::Constant, expr),
            _ if self.can_fault(expr) => {
                let value = self.and(evaluated, expr);
                let (value, skipped) = (self.bind(value, out), self.not(evaluated));
                let may_be = [self.not(value), self.or(value, skipped)];
                Rc::new(Node { shape: Shape::Condition { expr: Some(expr), span }, may_be, size: Size::ONE })
            }
            _ => {
                let value = self.share(expr, out);
                self.leaf(Shape::Condition { expr: Some(expr), span }, value)
            }
        }
    }

    pub fn leaf(&mut self, shape: Shape, value: ExprId) -> Tree {
        Rc::new(Node { shape, may_be: [self.not(value), value], size: Size::ONE })
    }

    pub fn joined(&mut self, neutral: bool, sides: [Tree; 2], out: &mut Block) -> Tree {
        let [a, b] = &sides;
        let may_be = [false, true].map(|value| {
            let both = self.join(neutral == value, a.may_be[usize::from(value)], b.may_be[usize::from(value)]);
            self.share(both, out)
        });
        let size = Size::join(neutral, a.size, b.size);
        Rc::new(Node { shape: Shape::Join { neutral, sides }, may_be, size })
    }

    /// Whether `reached` holds, and a side does not decide.
    pub fn past(&mut self, side: &Node, neutral: bool, reached: ExprId, out: &mut Block) -> ExprId {
        let past = self.and(reached, side.may_be[usize::from(neutral)]);
        self.share(past, out)
    }

    /// The conditions from left to right, and every variable that they are reached through.
    pub fn conditions(&mut self, tree: &Tree, evaluated: ExprId, out: &mut Block) -> (Vec<Condition>, Vec<Passage>) {
        let (mut conditions, mut passages) = (Vec::new(), Vec::new());
        let (span, value) = (Span::default(), tree.may_be[1]);
        let root = Condition { span, own: None, value, evaluated, unmasked: evaluated, negated: false };
        let mut pending = vec![(tree, root, true)];
        while let Some((node, place, is_own)) = pending.pop() {
            match &node.shape {
                Shape::Constant => {}
                &Shape::Condition { expr, span } => {
                    conditions.push(Condition { span, own: expr.filter(|_| is_own), value: node.may_be[1], ..place });
                }
                Shape::Through(read, inner) => {
                    let own = Some(*read).filter(|_| is_own);
                    let here = Condition { own, ..place.clone() };
                    passages.push(Passage { read: *read, tree: inner.clone(), place: here });
                    pending.push((inner, place, false));
                }
                Shape::Not(inner) => pending.push((inner, Condition { negated: !place.negated, ..place }, is_own)),
                Shape::Join { neutral, sides: [a, b] } => {
                    let evaluated = self.past(a, *neutral, place.evaluated, out);
                    let unmasked = self.past(a, *neutral, place.unmasked, out);
                    pending.push((b, Condition { evaluated, unmasked, ..place.clone() }, is_own));
                    let unmasked = self.past(b, *neutral, place.unmasked, out);
                    pending.push((a, Condition { unmasked, ..place }, is_own));
                }
            }
        }
        (conditions, passages)
    }

    /// For each condition, the states of the others that leave the outcome to it.
    pub fn contexts(&mut self, node: &Node, around: &[ExprId], found: &mut Vec<Vec<ExprId>>, out: &mut Block) {
        match &node.shape {
            Shape::Constant => {}
            Shape::Condition { .. } => found.push(around.to_vec()),
            Shape::Through(_, inner) | Shape::Not(inner) => self.contexts(inner, around, found, out),
            Shape::Join { neutral, sides: [a, b] } => {
                for (side, other) in [(a, b), (b, a)] {
                    let paths = self.paths(other, *neutral, out);
                    let around = self.products(around, &paths, out);
                    self.contexts(side, &around, found, out);
                }
            }
        }
    }

    /// The ways in which a tree is evaluated to a value.
    fn paths(&mut self, node: &Node, value: bool, out: &mut Block) -> Vec<ExprId> {
        match &node.shape {
            _ if node.size.paths[usize::from(value)] == 1 => vec![node.may_be[usize::from(value)]],
            Shape::Constant | Shape::Condition { .. } => unreachable!("each has one path to either value"),
            Shape::Through(_, inner) => self.paths(inner, value, out),
            Shape::Not(inner) => self.paths(inner, !value, out),
            Shape::Join { neutral, sides: [a, b] } => {
                let mut paths = if value == *neutral { Vec::new() } else { self.paths(a, value, out) };
                let (first, second) = (self.paths(a, *neutral, out), self.paths(b, value, out));
                paths.extend(self.products(&first, &second, out));
                paths
            }
        }
    }

    fn products(&mut self, first: &[ExprId], second: &[ExprId], out: &mut Block) -> Vec<ExprId> {
        let pairs = first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b)));
        let mut product = |(a, b)| {
            let both = self.and(a, b);
            self.share(both, out)
        };
        pairs.map(&mut product).collect()
    }
}
