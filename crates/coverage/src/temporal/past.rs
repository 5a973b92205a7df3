//! Past operators as signals, with moments in place of delay lines.

use super::translate::Translator;
use crate::probes::{Block, Probes};
use ironbird_ir::formula::Window;
use ironbird_ir::model::{ExprId, SignalId, Type};
use ironbird_ir::op::Binary;

/// The most separate stretches that a `since` with a lower bound remembers.
const MOST_STRETCHES: i64 = 6;

/// Ticks at which the right side held, so close together that their windows join.
struct Stretch {
    valid: SignalId,
    first: SignalId,
    last: SignalId,
}

impl Translator<'_, '_> {
    pub(super) fn previously(&mut self, value: ExprId) -> ExprId {
        self.probes.at_end(|probes, out| {
            let memory = probes.signal(Type::Bool);
            let before = probes.read(memory);
            let before = probes.bind(before, out);
            probes.assign(memory, value, out);
            before
        })
    }

    pub(super) fn once(&mut self, window: Window, value: ExprId) -> ExprId {
        let always = self.probes.bool(true);
        self.since(window, always, value)
    }

    pub(super) fn since(&mut self, window: Window, left: ExprId, right: ExprId) -> ExprId {
        // This only asks whether the trace is long enough, and clocks would burden every proof around it.
        if [left, right].into_iter().all(|side| self.probes.constant(side) == Some(true)) {
            let (time, low) = (self.probes.time(), self.probes.duration(window.low));
            return self.probes.compare(Binary::Gt, time, low);
        }
        let (holds, forgot) = self.probes.at_end(|probes, out| {
            let (left, right) = (probes.share(left, out), probes.share(right, out));
            let (holds, forgot) = match window {
                Window { low: 1.., high: Some(high) } => delayed(probes, window.low, high, left, right, out),
                _ => (recent(probes, window.high, left, right, out), probes.bool(false)),
            };
            (probes.bind(holds, out), probes.latch(forgot, out))
        });
        self.spoilt = self.probes.or(self.spoilt, forgot);
        holds
    }
}

fn has_age(probes: &mut Probes, moment: SignalId, op: Binary, age: i64) -> ExprId {
    let moment = probes.read(moment);
    let (actual, age) = (probes.age(moment), probes.duration(age));
    probes.compare(op, actual, age)
}

fn update(probes: &mut Probes, signal: SignalId, condition: ExprId, value: ExprId, out: &mut Block) {
    let old = probes.read(signal);
    let new = probes.choose(condition, value, old);
    probes.assign(signal, new, out);
}

/// Without a lower bound, only the latest tick with the right side matters.
fn recent(probes: &mut Probes, high: Option<i64>, left: ExprId, right: ExprId, out: &mut Block) -> ExprId {
    let valid = probes.signal(Type::Bool);
    let old = probes.read(valid);
    let kept = probes.and(old, left);
    let new = probes.or(right, kept);
    probes.assign(valid, new, out);
    let mut holds = valid;
    // The window's end leaves `valid` alone, which spares a proof from tying that to the clock.
    if let Some(high) = high {
        let (last, time) = (probes.signal(Type::Duration), probes.time());
        update(probes, last, right, time, out);
        let (is_valid, is_recent) = (probes.read(valid), has_age(probes, last, Binary::Le, high));
        let both = probes.and(is_valid, is_recent);
        holds = probes.signal(Type::Bool);
        probes.assign(holds, both, out);
    }
    probes.coverage.progress.push(holds);
    probes.read(holds)
}

/// Also gives whether a stretch that still mattered was pushed out.
fn delayed(probes: &mut Probes, low: i64, high: i64, left: ExprId, right: ExprId, out: &mut Block) -> (ExprId, ExprId) {
    let gap = (high - low).saturating_add(probes.model.tick);
    let needed = high / gap.saturating_add(probes.model.tick) + 1;
    let mut stretch = |_| {
        let [valid, first, last] = [Type::Bool, Type::Duration, Type::Duration].map(|ty| probes.signal(ty));
        Stretch { valid, first, last }
    };
    let newest_first: Vec<Stretch> = (0..needed.min(MOST_STRETCHES)).map(&mut stretch).collect();
    for stretch in &newest_first {
        let (valid, matters) = (probes.read(stretch.valid), has_age(probes, stretch.last, Binary::Le, high));
        let kept = probes.all([valid, left, matters]);
        probes.assign(stretch.valid, kept, out);
    }
    let (newest, oldest) = (&newest_first[0], &newest_first[newest_first.len() - 1]);
    let (valid, is_near) = (probes.read(newest.valid), has_age(probes, newest.last, Binary::Le, gap));
    let joins = probes.and(valid, is_near);
    let apart = probes.not(joins);
    let begins = probes.and(right, apart);
    let begins = probes.bind(begins, out);
    let is_full = if needed > MOST_STRETCHES { probes.read(oldest.valid) } else { probes.bool(false) };
    let forgot = probes.and(begins, is_full);
    let forgot = probes.bind(forgot, out);
    for pair in newest_first.windows(2).rev() {
        let (newer, older) = (&pair[0], &pair[1]);
        for (from, to) in [(newer.valid, older.valid), (newer.first, older.first), (newer.last, older.last)] {
            let moved = probes.read(from);
            update(probes, to, begins, moved, out);
        }
    }
    let time = probes.time();
    probes.raise(newest.valid, begins, out);
    update(probes, newest.first, begins, time, out);
    update(probes, newest.last, right, time, out);
    let mut in_window = |stretch: &Stretch| {
        let (valid, is_ripe) = (probes.read(stretch.valid), has_age(probes, stretch.first, Binary::Ge, low));
        probes.and(valid, is_ripe)
    };
    let in_window: Vec<ExprId> = newest_first.iter().map(&mut in_window).collect();
    (probes.any(in_window), forgot)
}
