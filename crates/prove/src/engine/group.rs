//! Targets that share a cone, what has been learnt of it, and one engine's turn at it.

use super::board::Board;
use super::thresholds::Thresholds;
use crate::fact::{Atom, Fact, Lemma};
use crate::graph::{NodeId, Number, Op};
use crate::oracle::{Answer, Bits, Limit, Oracle, Origin, Window, Windows, Z3};
use crate::session::locked;
use crate::system::{Bounds, Goal, Leap, System, Tick, cone};
use crate::{Solver, Target};
use ironbird_ir::Kind;
use rustc_hash::FxHashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// A wait of fewer ticks is cheaper to unroll than to leap over.
const SHORT_WAIT: Number = 24;
const MAX_SAMPLES: usize = 4000;

/// Everything in it has been proved, each part from those before it.
#[derive(Clone, Default)]
pub(super) struct Knowledge {
    pub lemmas: Vec<Lemma>,
    pub unreachable: Vec<Goal>,
    /// The most ticks that an induction has looked back.
    pub depth: usize,
}

pub(super) struct Group {
    pub system: Arc<System>,
    pub thresholds: Thresholds,
    pub has_reals: bool,
    /// Whether it does more with ints than count and compare them.
    pub has_arithmetic: bool,
    /// Whether it has every trap and assumption, and takes only the targets that need them.
    pub whole: bool,
    /// Whether it leaves rounding out, so that what it proves is only a remark.
    pub unrounded: bool,
    /// For a sketch, whose runs are not the step's: whether one has reached its goal, which makes it useless.
    pub refuted: Option<AtomicBool>,
    /// Whether the bounds on its latches have been looked for. Before that, Z3 would only be in the way.
    pub is_surveyed: AtomicBool,
    pub knowledge: Mutex<Knowledge>,
    /// States that runs have reached.
    pub samples: Mutex<FxHashSet<Vec<Number>>>,
    leaping: [OnceLock<Option<System>>; 2],
}

impl Group {
    pub fn new(tick: &Tick, targets: &[(usize, Target)], whole: bool) -> Group {
        Group::of(Arc::new(cone(tick, targets, whole)), whole, false)
    }

    fn of(system: Arc<System>, whole: bool, unrounded: bool) -> Group {
        let (thresholds, has_reals) = (Thresholds::new(&system), system.has_reals());
        let (samples, (is_surveyed, knowledge, leaping)) =
            (Mutex::new([system.initial()].into_iter().collect()), Default::default());
        let has_arithmetic = system.graph.iter().any(|(_, node)| match node.op {
            Op::Sum(ref terms, _) => terms.len() > 1,
            Op::Mul(..) | Op::Div(..) | Op::Mod(..) => true,
            _ => false,
        });
        Group {
            system,
            thresholds,
            has_reals,
            has_arithmetic,
            whole,
            unrounded,
            refuted: None,
            is_surveyed,
            knowledge,
            samples,
            leaping,
        }
    }

    pub fn without_rounding(&self) -> Option<Group> {
        (self.has_reals && !self.system.graph.ideal).then(|| Group::of(self.system.clone(), false, true))
    }

    /// None unless it would be much smaller.
    pub fn sketch(&self, target: usize, conditions: &[NodeId]) -> Option<Group> {
        let sketch =
            self.system.sketch(target, conditions).filter(|own| 2 * own.latches.len() <= self.system.latches.len())?;
        Some(Group { refuted: Some(AtomicBool::new(false)), ..Group::of(Arc::new(sketch), false, false) })
    }

    /// Notes that a run reaches a goal, and tells whether this is a sketch, in which that shows nothing.
    pub fn refute(&self) -> bool {
        self.refuted.as_ref().inspect(|refuted| refuted.store(true, Relaxed)).is_some()
    }

    pub fn sample(&self, state: &[Number]) {
        let mut samples = locked(&self.samples);
        if samples.len() < MAX_SAMPLES && !samples.contains(state) {
            samples.insert(state.to_vec());
        }
    }

    /// None if no wait is long enough to need it.
    pub fn leaping(&self, leap: Leap) -> Option<&System> {
        let make = || {
            let waits = self.system.latches.iter().map(|latch| match self.system.graph[latch.node].kind {
                Kind::Real if !self.system.graph.ideal => 1 << 24,
                _ => self.thresholds.hull(latch.node).1 - self.thresholds.hull(latch.node).0,
            });
            let longest = waits.max().filter(|&longest| longest > SHORT_WAIT)?;
            self.system.leaping(leap, 2 * longest)
        };
        self.leaping[leap as usize].get_or_init(make).as_ref()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Backend<'a> {
    Bits,
    Z3(&'a Solver),
}

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub board: &'a Board<'a>,
    pub group: &'a Group,
    pub backend: Backend<'a>,
    pub round: u32,
    /// Whether latches get all the bits of their types, as a question about overflow needs.
    pub wide: bool,
    pub limit: Limit<'a>,
}

impl<'a> Job<'a> {
    pub fn system(&self) -> &'a System {
        &self.group.system
    }

    /// The same job, with this much time from now.
    pub fn lasting(&self, time: Duration) -> Job<'a> {
        Job { limit: Limit { until: Instant::now() + time, ..self.limit }, ..*self }
    }

    pub fn knowledge(&self) -> Knowledge {
        locked(&self.group.knowledge).clone()
    }

    pub fn open_goals(&self) -> Vec<Goal> {
        let knowledge = locked(&self.group.knowledge);
        let is_open = |goal: &&Goal| {
            let remarked = || knowledge.unreachable.iter().any(|proved| proved.target == goal.target);
            let needed = !self.group.whole || self.board.targets[goal.target].blocked.load(Relaxed);
            let is_refuted = self.group.refuted.as_ref().is_some_and(|refuted| refuted.load(Relaxed));
            self.board.is_open(goal.target) && needed && !is_refuted && !remarked()
        };
        self.system().goals.iter().filter(is_open).copied().collect()
    }

    pub fn is_doubted(&self, goal: &Goal) -> bool {
        self.board.targets[goal.target].doubted.load(Relaxed)
    }

    /// Whether the built-in solver has been misled about a goal by the reals that it cannot see.
    pub fn needs_reals(&self, goal: &Goal) -> bool {
        self.group.has_reals && self.is_doubted(goal)
    }

    /// An oracle for the group's system or for one that leaps.
    pub fn oracle<'b>(&self, system: &'b System, origin: Origin<'b>) -> Answer<Box<dyn Oracle + 'b>>
    where
        'a: 'b,
    {
        Ok(match self.backend {
            Backend::Bits => Box::new(Bits::new(system, origin, self.windows(system), self.limit)),
            Backend::Z3(solver) => Box::new(Z3::new(solver, system, origin, !self.group.unrounded, self.limit)?),
        })
    }

    /// Each window has room around all that the variable is known to hold or meet, and more once that has misled.
    fn windows(&self, system: &System) -> Windows {
        let doubted = self.system().goals.iter().any(|goal| self.board.is_open(goal.target) && self.is_doubted(goal));
        let widening = if doubted { (4 * self.round).min(32) } else { 0 };
        let (samples, knowledge) = (locked(&self.group.samples), locked(&self.group.knowledge));
        let is_int = |node: NodeId| system.graph[node].kind == Kind::Int;
        let mut windows = Windows::default();
        for (index, latch) in system.latches.iter().enumerate().filter(|(_, latch)| is_int(latch.node)) {
            let seen = samples.iter().map(|state| state[index]);
            let hull =
                seen.fold(self.group.thresholds.hull(latch.node), |(min, max), value| (min.min(value), max.max(value)));
            let (mut min, mut max) = latch.bounds.unwrap_or((Number::MIN, Number::MAX));
            for lemma in &knowledge.lemmas {
                match lemma[..] {
                    [Fact { atom: Atom::AtMost(node, bound), truth: true }] if node == latch.node => {
                        max = max.min(bound)
                    }
                    [Fact { atom: Atom::AtMost(node, bound), truth: false }] if node == latch.node => {
                        min = min.max(bound + 1)
                    }
                    _ => {}
                }
            }
            let hull = latch.bounds.filter(|_| self.wide).unwrap_or(hull);
            windows.insert(latch.node, window(hull, widening, (min, max)));
        }
        for input in system.inputs.iter().filter(|input| is_int(input.node)) {
            let narrow = input.bounds.filter(|(min, max)| self.wide || max - min <= 1 << 32);
            let (min, max) = narrow.unwrap_or_else(|| self.group.thresholds.hull(input.node));
            let hull = if narrow.is_some() { (min, max) } else { (min.min(0), max.max(0)) };
            windows.insert(input.node, window(hull, widening + 2, input.bounds.unwrap_or((Number::MIN, Number::MAX))));
        }
        windows
    }
}

fn window((low, high): Bounds, widening: u32, (min, max): Bounds) -> Window {
    let (low, high) = (low.clamp(min, max), high.clamp(min, max));
    let room = (high - low + 2).min(1 << 60) << widening;
    let (low, high) = (min.max(low - room), max.min(high + room));
    Window { min: low, max: high, open_below: low > min, open_above: high < max }
}
