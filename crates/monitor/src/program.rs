//! Straight-line programs whose values are planes: one boolean for each instant.

use crate::timeline::{Reach, Timeline};
use ironbird_ir::formula::Window;
use rustc_hash::FxHashMap;

/// The index of the operator that computes it.
pub type Plane = usize;

/// A temporal operator looks `ahead` or back, and finds `fill` outside the trace.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Const(bool),
    Input(usize),
    Not(Plane),
    And(Plane, Plane),
    Or(Plane, Plane),
    /// The value at the neighbouring instant.
    Step {
        ahead: bool,
        x: Plane,
        fill: bool,
    },
    /// Whether it holds anywhere in a window.
    Any {
        ahead: bool,
        x: Plane,
        reach: Reach,
        fill: bool,
    },
    /// `g`, or `f` and this at the neighbouring instant. With a horizon, what lies further off is masked by its user.
    Until {
        ahead: bool,
        f: Plane,
        g: Plane,
        fill: bool,
        horizon: Option<i64>,
    },
}

impl Op {
    fn operands_mut(&mut self) -> impl Iterator<Item = &mut Plane> {
        match self {
            Op::Const(_) | Op::Input(_) => [None, None],
            Op::Not(x) | Op::Step { x, .. } | Op::Any { x, .. } => [Some(x), None],
            Op::And(f, g) | Op::Or(f, g) | Op::Until { f, g, .. } => [Some(f), Some(g)],
        }
        .into_iter()
        .flatten()
    }

    fn operands(mut self) -> Vec<Plane> {
        self.operands_mut().map(|operand| *operand).collect()
    }

    /// Whether it looks in one direction without a bound.
    pub fn is_unbounded(self, looks_ahead: bool) -> bool {
        matches!(self, Op::Until { ahead, horizon: None, .. } if ahead == looks_ahead)
    }

    fn horizon(self, looks_ahead: bool) -> Option<i64> {
        match self {
            Op::Any { ahead, reach, .. } if ahead == looks_ahead => Some(reach.high),
            Op::Until { ahead, horizon, .. } if ahead == looks_ahead => horizon,
            _ => None,
        }
    }
}

/// Operators are interned and folded by laws that also hold for `min` and `max`, which robustness relies on.
#[derive(Clone, Default)]
pub struct Program {
    pub ops: Vec<Op>,
    /// Whether an instant, however much later, can change a plane.
    pub revisable: Vec<bool>,
    interned: FxHashMap<Op, Plane>,
}

impl Program {
    pub fn add(&mut self, op: Op) -> Plane {
        *self.interned.entry(op).or_insert_with(|| {
            let revisable = op.is_unbounded(true) || op.operands().iter().any(|&operand| self.revisable[operand]);
            self.revisable.push(revisable);
            self.ops.push(op);
            self.ops.len() - 1
        })
    }

    pub fn constant(&mut self, value: bool) -> Plane {
        self.add(Op::Const(value))
    }

    fn is(&self, plane: Plane, value: bool) -> bool {
        self.ops[plane] == Op::Const(value)
    }

    pub fn not(&mut self, x: Plane) -> Plane {
        match self.ops[x] {
            Op::Const(value) => self.constant(!value),
            Op::Not(inner) => inner,
            _ => self.add(Op::Not(x)),
        }
    }

    pub fn and(&mut self, f: Plane, g: Plane) -> Plane {
        self.connect(f, g, false, Op::And)
    }

    pub fn or(&mut self, f: Plane, g: Plane) -> Plane {
        self.connect(f, g, true, Op::Or)
    }

    fn connect(&mut self, f: Plane, g: Plane, decisive: bool, op: fn(Plane, Plane) -> Op) -> Plane {
        if f == g || self.is(f, decisive) || self.is(g, !decisive) {
            f
        } else if self.is(g, decisive) || self.is(f, !decisive) {
            g
        } else {
            self.add(op(f.min(g), f.max(g)))
        }
    }

    pub fn step(&mut self, ahead: bool, x: Plane, fill: bool) -> Plane {
        if self.is(x, fill) { x } else { self.add(Op::Step { ahead, x, fill }) }
    }

    pub fn any(&mut self, ahead: bool, x: Plane, reach: Reach, fill: bool) -> Plane {
        if reach.strict && reach.high == 0 {
            return self.constant(false);
        }
        let is_plain = self.is(x, fill) || reach.high == 0 || (self.is(x, true) && reach.low == 0);
        if is_plain { x } else { self.add(Op::Any { ahead, x, reach, fill }) }
    }

    /// `f until g` or `f since g`. A bounded one is taken apart, so that its cost does not depend on its bounds.
    pub fn until(&mut self, ahead: bool, f: Plane, g: Plane, window: Window, fill: bool) -> Plane {
        let Window { low, high: horizon } = window;
        let is_plain = self.is(g, true) || self.is(f, false) || (self.is(g, false) && !fill);
        let chain = if is_plain {
            g
        } else if self.is(f, true) && (fill || horizon.is_some()) {
            f
        } else {
            self.add(Op::Until { ahead, f, g, fill, horizon })
        };
        let Some(high) = horizon else { return chain };
        let met = self.any(ahead, g, Reach { low, high, strict: false }, fill);
        if self.is(f, true) {
            return met;
        }
        let chain = self.any(ahead, chain, Reach { low, high: low, strict: false }, fill);
        let broken = self.not(f);
        let broken = self.any(ahead, broken, Reach { low: 0, high: low, strict: true }, false);
        let (kept, reached) = (self.not(broken), self.and(met, chain));
        self.and(kept, reached)
    }

    /// Only what the outputs need, which are renumbered to match.
    pub fn pruned(&self, outputs: &mut [&mut Plane]) -> Program {
        let mut needed = vec![false; self.ops.len()];
        outputs.iter().for_each(|output| needed[**output] = true);
        for plane in (0..self.ops.len()).rev() {
            if needed[plane] {
                self.ops[plane].operands().into_iter().for_each(|operand| needed[operand] = true);
            }
        }
        let (mut pruned, mut renamed) = (Program::default(), vec![0; self.ops.len()]);
        for (plane, mut op) in self.ops.iter().copied().enumerate().filter(|&(plane, _)| needed[plane]) {
            op.operands_mut().for_each(|operand| *operand = renamed[*operand]);
            renamed[plane] = pruned.add(op);
        }
        outputs.iter_mut().for_each(|output| **output = renamed[**output]);
        pruned
    }

    pub fn unbounded(&self, ahead: bool) -> Vec<Plane> {
        (0..self.ops.len()).filter(|&plane| self.ops[plane].is_unbounded(ahead)).collect()
    }

    /// For each plane, how many instants are final, given the value of each unbounded `until` at its own count.
    pub fn final_counts(&self, timeline: &Timeline) -> Vec<usize> {
        let mut counts: Vec<usize> = Vec::with_capacity(self.ops.len());
        for &op in &self.ops {
            let known = op.operands().iter().map(|&operand| counts[operand]).min().unwrap_or(timeline.len - 1);
            counts.push(match (op, op.horizon(true)) {
                _ if known == 0 => 0,
                (Op::Step { ahead: true, .. }, _) => known - 1,
                (_, Some(horizon)) => timeline.count_up_to(timeline.time(known - 1).saturating_sub(horizon)),
                _ => known,
            });
        }
        counts
    }

    /// For each plane, the first instant that is needed to work out every plane from `cut` on.
    pub fn first_needed(&self, cut: usize, timeline: &Timeline) -> Vec<usize> {
        let mut firsts = vec![cut; self.ops.len()];
        for (plane, &op) in self.ops.iter().enumerate().rev() {
            let first = match (op, op.horizon(false)) {
                (Op::Step { ahead: false, .. }, _) => firsts[plane].saturating_sub(1),
                (_, Some(horizon)) => {
                    timeline.count_up_to(timeline.time(firsts[plane]).saturating_sub(horizon)).saturating_sub(1)
                }
                _ => firsts[plane],
            };
            op.operands().into_iter().for_each(|operand| firsts[operand] = firsts[operand].min(first));
        }
        firsts
    }
}
