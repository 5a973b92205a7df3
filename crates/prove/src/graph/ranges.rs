//! An interval for every node of a graph, given those of its variables.

use super::{Graph, Interval, NodeId, Number, Op};
use ironbird_ir::Kind;
use ironbird_ir::op::{Binary, Unary};

/// How many levels of operands are looked at again where a condition is known to hold, or for a filter's slope.
const DEPTH: u8 = 6;
/// The same for an arm of a choice, since there are many choices.
const ARM_DEPTH: u8 = 3;
/// The most nodes that are looked at again for one question.
const MOST_LOOKS: u32 = 4096;

pub(crate) struct Ranges<'a> {
    graph: &'a Graph,
    ranges: Vec<Interval>,
    /// What each narrowing replaced.
    journal: Vec<(NodeId, Interval)>,
    looks: u32,
}

/// A value that lies in `slope` times a latch, plus `rest`.
#[derive(Clone, Copy)]
struct Line {
    slope: Interval,
    rest: Interval,
}

impl std::ops::Index<NodeId> for Ranges<'_> {
    type Output = Interval;

    fn index(&self, node: NodeId) -> &Interval {
        &self.ranges[node.index()]
    }
}

impl<'a> Ranges<'a> {
    /// `limits` has what is known of each node beforehand.
    pub fn new(graph: &'a Graph, limits: Vec<Interval>) -> Self {
        let mut ranges = Ranges { graph, ranges: limits, journal: Vec::new(), looks: 0 };
        for (node, _) in graph.iter() {
            ranges.looks = 0;
            ranges.ranges[node.index()] = ranges[node].meet(ranges.work_out(node, 0, ARM_DEPTH));
        }
        ranges
    }

    /// Limits that hold wherever a condition does.
    pub fn limits(mut self, condition: NodeId) -> Vec<Interval> {
        self.graph.conjuncts(condition).into_iter().for_each(|conjunct| _ = self.narrow(conjunct, true, DEPTH));
        self.ranges
    }

    pub fn can_hold(&mut self, node: NodeId) -> bool {
        self.can_be(node, true, DEPTH)
    }

    fn can_be(&mut self, node: NodeId, truth: bool, depth: u8) -> bool {
        match self.graph[node].op {
            _ if !Interval::bool(!truth, truth).lies_in(self[node]) => false,
            Op::Not(a) => self.can_be(a, !truth, depth),
            Op::And(a, b) if !truth && depth > 0 => {
                self.can_be(a, false, depth - 1) || self.can_be(b, false, depth - 1)
            }
            _ => {
                let start = self.journal.len();
                let agrees = self.narrow(node, truth, DEPTH)
                    && (start..self.journal.len()).all(|at| {
                        self.looks = 0;
                        !self.anew(self.journal[at].0, DEPTH).is_empty()
                    });
                self.undo(start);
                agrees
            }
        }
    }

    fn undo(&mut self, start: usize) {
        self.journal.drain(start..).rev().for_each(|(node, range)| self.ranges[node.index()] = range);
    }

    /// Tells whether any value is left.
    fn limit(&mut self, node: NodeId, limit: Interval) -> bool {
        self.journal.push((node, self[node]));
        self.ranges[node.index()] = self[node].meet(limit);
        !self[node].is_empty()
    }

    /// Takes in that a bool has a value, and tells whether it can.
    fn narrow(&mut self, node: NodeId, truth: bool, depth: u8) -> bool {
        let (at_most, at_least) = (|max| Interval { max, ..Interval::ALL }, |min| Interval { min, ..Interval::ALL });
        self.limit(node, Interval::bool(!truth, truth))
            && match self.graph[node].op {
                Op::Not(a) => self.narrow(a, !truth, depth),
                Op::And(a, b) if truth && depth > 0 => {
                    self.narrow(a, true, depth - 1) && self.narrow(b, true, depth - 1)
                }
                Op::AtMost(a, bound) if truth => self.limit(a, at_most(int(bound).max)),
                Op::AtMost(a, bound) => self.limit(a, at_least(int(bound.saturating_add(1)).min)),
                Op::Same(a, b) if truth => self.limit(a, self[b]) && self.limit(b, self[a]),
                Op::Binary(Binary::Lt, a, b) => {
                    let (less, more) = if truth { (a, b) } else { (b, a) };
                    self.limit(less, at_most(self[more].max)) && self.limit(more, at_least(self[less].min))
                }
                _ => true,
            }
    }

    /// A node's range, with what has been narrowed below it.
    fn anew(&mut self, node: NodeId, depth: u8) -> Interval {
        if depth == 0 || self.looks == MOST_LOOKS {
            return self[node];
        }
        self.looks += 1;
        self[node].meet(self.work_out(node, depth - 1, depth - 1))
    }

    fn arm(&mut self, test: NodeId, truth: bool, arm: NodeId, depth: u8) -> Interval {
        let start = self.journal.len();
        let range = if self.narrow(test, truth, ARM_DEPTH) { self.anew(arm, depth) } else { Interval::NONE };
        self.undo(start);
        range
    }

    /// From the node's operands.
    fn work_out(&mut self, id: NodeId, depth: u8, arm_depth: u8) -> Interval {
        let (graph, node) = (self.graph, &self.graph[id]);
        let mut of = |operand| self.anew(operand, depth);
        match node.op {
            Op::Const(value) => Interval::of(node.kind, value),
            Op::Latch(_) | Op::Input(_) if node.kind == Kind::Bool => Interval::bool(true, true),
            Op::Latch(_) | Op::Input(_) => Interval::ALL,
            Op::Not(a) => Interval::ONE.plus(of(a).negated(), Kind::Bool),
            Op::And(a, b) => of(a).times(of(b), Kind::Bool),
            Op::Ite(test, a, b) => self.arm(test, true, a, arm_depth).hull(self.arm(test, false, b, arm_depth)),
            Op::Same(a, b) => {
                let (a, b) = (of(a), of(b));
                Interval::bool(a != b || a.min != a.max, !a.meet(b).is_empty())
            }
            Op::AtMost(a, bound) => {
                let (a, bound) = (of(a), int(bound));
                Interval::bool(a.max > bound.min, a.min <= bound.max)
            }
            Op::Sum(ref terms, offset) => (terms.iter())
                .fold(int(offset), |sum, &(term, times)| sum.plus(of(term).times(int(times), Kind::Int), Kind::Int)),
            Op::Mul(a, b) => of(a).times(of(b), Kind::Int),
            Op::Div(a, b) => of(a).quotient(of(b)),
            Op::Mod(_, b) => Interval::remainder(of(b)),
            Op::Unary(op, a) => of(a).unary(op),
            Op::Binary(Binary::Mul, a, b) if a == b => {
                let size = of(a).unary(Unary::Abs);
                size.times(size, Kind::Real)
            }
            Op::Binary(op, a, b) => {
                let range = of(a).binary(op, of(b));
                let is_latch = |&operand: &NodeId| matches!(graph[operand].op, Op::Latch(_));
                let latch = [a, b].into_iter().find(is_latch).filter(|_| matches!(op, Binary::Add | Binary::Sub));
                latch.map_or(range, |latch| range.meet(self.along(latch, id, range)))
            }
            Op::Fits(a) => Interval::bool(!of(a).is_finite(), true),
        }
    }

    /// A filter such as `y + a * (u - y)` names its state twice, and stays bounded only since both are the same.
    fn along(&self, latch: NodeId, node: NodeId, range: Interval) -> Interval {
        let Line { slope, rest } = self.line(latch, node, range, DEPTH);
        slope.times(self[latch], Kind::Real).plus(rest, Kind::Real)
    }

    fn line(&self, latch: NodeId, node: NodeId, range: Interval, depth: u8) -> Line {
        let (flat, of) = (Line { slope: Interval::ZERO, rest: range }, |a| self.line(latch, a, self[a], depth - 1));
        let exact = match self.graph[node].op {
            _ if node == latch => return Line { slope: Interval::ONE, rest: Interval::ZERO },
            _ if depth == 0 => return flat,
            Op::Unary(Unary::Neg, a) => of(a).map(Interval::negated),
            Op::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
                let (a, b) = (of(a), of(b));
                Line { slope: a.slope.binary(op, b.slope), rest: a.rest.binary(op, b.rest) }
            }
            Op::Binary(op @ (Binary::Mul | Binary::Div), a, b) => match of(a) {
                line if op == Binary::Div || line.slope != Interval::ZERO => line.map(|part| part.binary(op, self[b])),
                _ => of(b).map(|part| part.binary(op, self[a])),
            },
            _ => return flat,
        };
        Line { rest: exact.rest.plus(range.error(), Kind::Real), ..exact }
    }
}

impl Line {
    fn map(self, change: impl Fn(Interval) -> Interval) -> Line {
        Line { slope: change(self.slope), rest: change(self.rest) }
    }
}

fn int(value: Number) -> Interval {
    Interval::of(Kind::Int, value)
}
