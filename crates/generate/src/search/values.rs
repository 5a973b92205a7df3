//! Values to try for inputs. The model's own constants are the likeliest to matter.

use crate::player::Player;
use fastrand::Rng;
use ironbird_ir::model::{ExprKind, Role, Signal, SignalId, Type};
use ironbird_ir::{Value, Word};
use std::collections::BTreeSet;

/// How far from zero an input without a range usually goes.
const USUAL: [f64; 4] = [2.0, 10.0, 100.0, 10_000.0];

/// What is known of one numeric type. Durations are counted in ticks.
#[derive(Default)]
struct Pool {
    constants: Vec<Number>,
    /// Signals whose present value an input may have to match.
    signals: Vec<SignalId>,
}

/// Keeps an int exact, which a double would not.
#[derive(Clone, Copy)]
enum Number {
    Whole(i64),
    Real(f64),
}

pub(super) struct Values {
    /// For ints, reals and durations.
    pools: [Pool; 3],
    tick: i64,
}

fn pool_of(ty: Type) -> Option<usize> {
    [Type::Int, Type::Real, Type::Duration].iter().position(|&numeric| numeric == ty)
}

pub(super) fn is_number(ty: Type) -> bool {
    pool_of(ty).is_some()
}

/// To so many significant digits.
pub(crate) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse::<f64>().ok().filter(|value| value.is_finite()).unwrap_or(value) + 0.0
}

impl Number {
    fn real(self) -> f64 {
        match self {
            Number::Whole(value) => value as f64,
            Number::Real(value) => value,
        }
    }

    fn plus(self, other: Number, sign: i64) -> Number {
        match (self, other) {
            (Number::Whole(a), Number::Whole(b)) => Number::Whole(a.saturating_add(b.saturating_mul(sign))),
            _ => Number::Real(rounded(self.real() + other.real() * sign as f64, 15)),
        }
    }
}

impl Values {
    pub fn mine(player: &Player) -> Self {
        let model = &player.stage.model;
        let mut values = Values { pools: Default::default(), tick: model.tick };
        let literals = model.exprs.values().filter_map(|expr| match expr.kind {
            ExprKind::Const(value) => Some((expr.ty, value.word())),
            _ => None,
        });
        let params = model.signals.iter().filter(|(_, signal)| signal.is_static());
        let all = literals.chain(params.map(|(id, signal)| (signal.ty, player.value(id))));
        let all: BTreeSet<(usize, Word)> = all.filter_map(|(ty, word)| Some((pool_of(ty)?, word))).collect();
        for (pool, word) in all {
            let number = values.number([Type::Int, Type::Real, Type::Duration][pool], word);
            values.pools[pool].constants.push(number);
        }
        for (id, signal) in model.signals.iter().filter(|(_, signal)| signal.role != Role::Probe) {
            pool_of(signal.ty).into_iter().for_each(|pool| values.pools[pool].signals.push(id));
        }
        values
    }

    fn number(&self, ty: Type, word: Word) -> Number {
        match ty {
            Type::Real => Number::Real(f64::from_bits(word)),
            Type::Duration => Number::Whole(word as i64 / self.tick),
            _ => Number::Whole(word as i64),
        }
    }

    /// The nearest value that the signal can take.
    fn fitted(&self, signal: &Signal, number: Number) -> Word {
        let whole = if let Number::Whole(value) = number { value } else { number.real().round() as i64 };
        let value = match signal.ty {
            Type::Real => Value::Real(number.real().clamp(f64::MIN, f64::MAX) + 0.0),
            Type::Duration => Value::Int(whole.clamp(i64::MIN / self.tick, i64::MAX / self.tick) * self.tick),
            _ => Value::Int(whole),
        };
        match signal.range {
            Some(range) if value < range.min => range.min.word(),
            Some(range) if value > range.max => range.max.word(),
            _ => value.word(),
        }
    }

    /// A time that the model names, in ticks.
    pub fn duration(&self, rng: &mut Rng) -> Option<u64> {
        rng.choice(&self.pools[2].constants).map(|ticks| ticks.real().abs() as u64)
    }

    /// A new value for an input.
    pub fn pick(&self, player: &Player, input: SignalId, rng: &mut Rng) -> Word {
        let (model, present) = (&player.stage.model, player.value(input));
        let signal = &model.signals[input];
        let pool = match signal.ty {
            Type::Enum(id) => {
                let variants = model.enums[id].variants.len() as u64;
                return (present + 1 + rng.u64(..variants.max(2) - 1)) % variants;
            }
            ty if let Some(pool) = pool_of(ty) => &self.pools[pool],
            _ => return present ^ 1,
        };
        let (number, sign) = (|word| self.number(signal.ty, word), if rng.bool() { 1 } else { -1 });
        let constant = rng.choice(&pool.constants).copied().unwrap_or(Number::Whole(0));
        let other = rng.choice(&pool.signals).map_or(constant, |&other| number(player.value(other)));
        let chosen = match (rng.u8(..16), signal.range) {
            (0..3, _) => constant,
            (3..7, _) => constant.plus(nudge(signal.ty, rng), sign),
            (7, _) => number(player.initial()[player.stage.slot(input)]),
            (8, _) => other,
            (9, _) => other.plus(if rng.bool() { constant } else { nudge(signal.ty, rng) }, sign),
            (10, _) => number(present).plus(if rng.bool() { constant } else { nudge(signal.ty, rng) }, sign),
            (11, Some(range)) => number(if rng.bool() { range.min } else { range.max }.word()),
            (11, None) => Number::Whole(0).plus(constant, -1),
            (_, Some(range)) => {
                let (share, min, max) = (rng.f64(), number(range.min.word()), number(range.max.word()));
                let anywhere = min.real() * (1.0 - share) + max.real() * share;
                Number::Real(if signal.ty == Type::Real { rounded(anywhere, 3) } else { anywhere })
            }
            (_, None) => Number::Real(rounded((rng.f64() * 2.0 - 1.0) * USUAL[rng.usize(..USUAL.len())], 3)),
        };
        self.fitted(signal, chosen)
    }

    pub fn distance(&self, ty: Type, from: Word, to: Word) -> f64 {
        (self.number(ty, to).real() - self.number(ty, from).real()).abs()
    }

    /// The value that lies a step from one in the direction of another, and not beyond that.
    pub fn towards(&self, signal: &Signal, from: Word, to: Word, step: f64) -> Word {
        let (start, end) = (self.number(signal.ty, from), self.number(signal.ty, to));
        let by = if signal.ty == Type::Real { Number::Real(step) } else { Number::Whole(step as i64) };
        let next = self.fitted(signal, start.plus(by, if end.real() > start.real() { 1 } else { -1 }));
        if self.distance(signal.ty, from, to) <= step { to } else { next }
    }

    /// The value that goes on as an input went from `before`. None unless it is numeric.
    pub fn onward(&self, signal: &Signal, before: Word, now: Word) -> Option<Word> {
        let (before, now) = (self.number(signal.ty, before), self.number(signal.ty, now));
        pool_of(signal.ty).map(|_| self.fitted(signal, now.plus(now.plus(before, -1), 1)))
    }
}

fn nudge(ty: Type, rng: &mut Rng) -> Number {
    if ty == Type::Real { Number::Real([1.0, 1.0, 0.1, 0.1, 0.01, 0.001][rng.usize(..6)]) } else { Number::Whole(1) }
}
