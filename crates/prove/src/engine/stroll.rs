//! Random runs of a cone that skip ahead to the next event, and so see timers of any length expire.
//!
//! They only suggest lemmas. A real is carried on in a straight line, so a state may be slightly off.

use super::group::Job;
use crate::fact::double;
use crate::graph::{NodeId, Number, Op};
use crate::system::{Latch, System};
use fastrand::Rng;
use ironbird_ir::Kind;
use ironbird_ir::op::Binary;

/// How many ticks follow a change of inputs or a skip, before the next of either.
const SETTLING: usize = 3;
/// The events of a short run, and how many such runs a sketch gets.
pub(super) const EVENTS: usize = 60;
const REFUTING: usize = 30;
/// The longest skip.
const FAR: Number = 1 << 32;

impl Job<'_> {
    /// One run of so many events. `see` gets each state. Tells whether it met one of the system's goals.
    pub fn stroll(&self, events: usize, rng: &mut Rng, see: &mut dyn FnMut(&[Number])) -> bool {
        let (system, mut met) = (self.system(), false);
        let (mut state, mut before, mut values) = (system.initial(), Vec::new(), Vec::new());
        let mut inputs: Vec<Number> = system.inputs.iter().map(|input| self.draw(input, rng)).collect();
        let (calm, hasty) = (1 + (inputs.len() << rng.u8(..4)) / 2, [0.0, 0.2, 0.6][rng.usize(..3)]);
        for _ in 0..events {
            let held = inputs.clone();
            for (value, input) in inputs.iter_mut().zip(&system.inputs) {
                *value = if rng.usize(..calm) == 0 { self.draw(input, rng) } else { *value };
            }
            let ticks = if rng.f32() < hasty { 1 } else { SETTLING };
            for _ in 0..ticks {
                std::mem::swap(&mut before, &mut values);
                system.graph.evaluate(&state, &inputs, &mut values);
                met |= system.goals.iter().any(|goal| values[goal.node.index()] != 0);
                if values[system.alive.index()] == 0 {
                    inputs = held;
                    values.clear();
                    break;
                }
                state = system.next(&values);
                if !system.is_sane(&state) {
                    return met;
                }
                see(&state);
            }
            if ticks == SETTLING && !values.is_empty() {
                let room = room(system, &before, &values);
                let skipped = if room == FAR || rng.f32() < hasty { rng.i128(0..=room.min(1 << 20)) } else { room };
                state = skip(system, &values, skipped);
                if !system.is_sane(&state) {
                    return met;
                }
                see(&state);
            }
        }
        met
    }

    /// Most sketches reach their goals once a timer has run out, and no solver need find that.
    pub fn refute_by_strolling(&self) {
        let mut rng = Rng::with_seed(self.round.into());
        if (0..REFUTING).any(|_| self.stroll(EVENTS, &mut rng, &mut |_| {})) {
            self.group.refute();
        }
    }
}

/// How many further ticks will go as the last two did, whose nodes had these values.
fn room(system: &System, before: &[Number], now: &[Number]) -> Number {
    let line = |node: NodeId| (now[node.index()], now[node.index()].saturating_sub(before[node.index()]));
    let is_real = |node: NodeId| system.graph[node].kind == Kind::Real;
    // How long a value with a slope stays on its side of the line between 0 and 1.
    let stays = |value: Number, slope: Number| match slope.signum() {
        1 if value <= 0 => value.saturating_neg() / slope,
        -1 if value > 0 => (1 - value) / slope,
        _ => FAR,
    };
    let of_node = system.graph.iter().map(|(id, node)| match node.op {
        _ if node.kind == Kind::Bool && line(id).1 != 0 => 0,
        Op::AtMost(a, bound) => stays(line(a).0.saturating_sub(bound), line(a).1),
        Op::Same(a, b) | Op::Binary(Binary::Lt, a, b) if is_real(a) => {
            let [was, is] = [before, now].map(|values| double(values[a.index()]) - double(values[b.index()]));
            if is.abs() < was.abs() { ((is / (was - is)) as Number).saturating_sub(1).max(0) } else { FAR }
        }
        Op::Same(a, b) => {
            let (gap, slope) = (line(a).0.saturating_sub(line(b).0), line(a).1.saturating_sub(line(b).1));
            stays(gap, slope).min(stays(gap.saturating_add(1), slope))
        }
        Op::Mod(a, b) if line(a).1 != 0 => match line(id) {
            (rest, slope) if slope == line(a).1 => stays(rest + 1, slope).min(stays(rest + 2 - line(b).0, slope)),
            _ => 0,
        },
        _ => FAR,
    });
    let is_steady = |latch: &Latch| match system.graph[latch.node].kind {
        Kind::Real => true,
        _ => line(latch.node).1 == line(latch.next).1,
    };
    if system.latches.iter().all(is_steady) { of_node.fold(FAR, Number::min) } else { 0 }
}

/// The state so many ticks after the one whose nodes had these values.
fn skip(system: &System, values: &[Number], ticks: Number) -> Vec<Number> {
    let onward = |latch: &Latch| {
        let (was, is) = (values[latch.node.index()], values[latch.next.index()]);
        match system.graph[latch.node].kind {
            Kind::Real => (double(is) + (double(is) - double(was)) * ticks as f64).to_bits().into(),
            _ => is.saturating_add((is - was).saturating_mul(ticks)),
        }
    };
    system.latches.iter().map(onward).collect()
}
