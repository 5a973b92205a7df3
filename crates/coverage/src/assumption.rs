//! The limits on generated inputs, as one signal.

use crate::probes::{Block, Probes};
use ironbird_ir::Value;
use ironbird_ir::model::{ExprId, ExprKind, SignalId, Type};
use ironbird_ir::op::{Binary, Unary};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// How fast an input may change. Its value in the first tick is free.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pace {
    pub input: SignalId,
    /// The least time between two changes, in nanoseconds.
    pub dwell: i64,
    /// The most that a change may amount to, for each second since the one before.
    pub rate: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Paced {
    pub pace: Pace,
    /// The time of the input's latest change.
    pub changed_at: SignalId,
}

pub(crate) fn instrument(probes: &mut Probes, paces: &[Pace]) {
    let (mut block, mut all) = (Block::new(), probes.bool(true));
    for &pace in paces {
        let kept = keeps_pace(probes, pace, &mut block);
        all = probes.and(all, kept);
    }
    let mut read = FxHashSet::default();
    for assumption in probes.model.assumptions.clone() {
        probes.model.visit_reads(assumption, &mut |signal, prev| read.extend((!prev).then_some(signal)));
        all = probes.and(all, assumption);
    }
    if probes.constant(all) == Some(true) {
        return;
    }
    let allowed = probes.pulse();
    probes.assign(allowed, all, &mut block);
    probes.coverage.assumption = Some(allowed);
    // As early as it can be, so that it is known if the tick goes on to fault.
    let model = &probes.model;
    let last_writer = model.tasks.iter().rposition(|task| {
        let mut writes = false;
        model.visit_writes(&task.work, &mut |signal| writes |= read.contains(&signal));
        writes
    });
    let place = last_writer.map_or(0, |writer| writer + 1);
    probes.model.tasks.splice(place..place, Probes::in_every_tick(block));
}

fn keeps_pace(probes: &mut Probes, pace: Pace, out: &mut Block) -> ExprId {
    let changed_at = probes.signal(Type::Duration);
    probes.coverage.paced.push(Paced { pace, changed_at });
    let (now, before, first) = (probes.read(pace.input), probes.prev(pace.input), probes.is_first_tick());
    let (same, time, last) = (probes.compare(Binary::Eq, now, before), probes.time(), probes.read(changed_at));
    let (age, dwell) = (probes.age(last), probes.duration(pace.dwell));
    let mut allowed = probes.compare(Binary::Ge, age, dwell);
    if let Some(rate) = pace.rate {
        let mut real = |kind| probes.node(kind, Type::Real);
        let age = real(ExprKind::Unary(Unary::ToReal, age));
        let [rate, second] = [rate, 1e9].map(|value| real(ExprKind::Const(Value::Real(value))));
        // Dividing last keeps a whole step exact: a second times 15e-9 is less than 15.
        let most = real(ExprKind::Binary(Binary::Mul, age, rate));
        let most = real(ExprKind::Binary(Binary::Div, most, second));
        let [now, before] = [now, before].map(|value| match probes.model.exprs[value].ty {
            Type::Real => value,
            _ => probes.node(ExprKind::Unary(Unary::ToReal, value), Type::Real),
        });
        let change = probes.node(ExprKind::Binary(Binary::Sub, now, before), Type::Real);
        let change = probes.node(ExprKind::Unary(Unary::Abs, change), Type::Real);
        let slow = probes.compare(Binary::Le, change, most);
        allowed = probes.and(allowed, slow);
    }
    let kept = probes.any([first, same, allowed]);
    let kept = probes.bind(kept, out);
    let latest = probes.choose(same, last, time);
    probes.assign(changed_at, latest, out);
    kept
}
