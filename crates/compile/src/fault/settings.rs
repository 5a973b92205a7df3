//! A fault's values, start, duration and seed, which are parameters so that tests can sweep and tune them.

use super::codes::BAD_SETTING;
use super::operator::{Kind, Operator, Sort};
use crate::builder::Builder;
use crate::declare::Blueprint;
use crate::mission::bind;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::fault::NamedFault;
use ironbird_ir::model::{Constraint, ExprId, InstanceId, Role, SignalId, Type};
use ironbird_ir::op::Binary;
use ironbird_ir::scenario::{Action, Scenario, SweepValues};
use ironbird_ir::{Range, Word, format_duration};
use ironbird_syntax::ast;

/// The longest `delay`, in ticks.
const DELAY_LIMIT: i64 = 100_000;

impl Builder<'_> {
    /// A and B, where they are given. `ty` is the target's.
    pub(super) fn fault_values(
        &mut self,
        call: &ast::Instance,
        operator: &Operator,
        ty: Type,
        own: InstanceId,
    ) -> Checked<[Option<SignalId>; 2]> {
        let names = ["a", "b"].into_iter().take(operator.values.len());
        let wanted: Vec<_> = names.enumerate().map(|(at, name)| (name, at < operator.needed)).collect();
        let given = bind(&wanted, call).or_else(|diagnostic| self.refuse(diagnostic))?;
        let values = gather(given.into_iter().zip(wanted).zip(operator.values).map(|((given, (name, _)), &sort)| {
            let Some(written) = given else { return Ok(None) };
            let value = self.typed(written, sort.ty(ty))?;
            let param = self.fault_param(own, name, value, sort.range(ty))?;
            if sort == Sort::Length { self.count_time(param) } else { Ok(param) }.map(Some)
        }))?;
        let [a, b] = [0, 1].map(|at| values.get(at).copied().flatten());
        match (operator.kind, a, b) {
            (Kind::Clamp, Some(a), Some(b)) => {
                let low = self.setting(a);
                self.limit(b, Binary::Ge, low, "must not be below the low end of the clamp")?;
            }
            (Kind::Noise, Some(size), _) | (Kind::Drift, _, Some(size)) => self.compare_with_zero(size, Binary::Ge)?,
            (Kind::Quantise, Some(step), _) | (Kind::BitFlip, _, Some(step)) => {
                self.compare_with_zero(step, Binary::Gt)?
            }
            _ => {}
        }
        Ok([a, b])
    }

    /// Its start, duration and seed.
    pub(super) fn fault_timing(&mut self, written: &ast::Fault, own: InstanceId) -> Checked<[SignalId; 3]> {
        let for_ever = i64::MAX - i64::MAX % self.model.tick;
        let [start, duration, seed] = [
            ("start", &written.start, Type::Duration, 0),
            ("duration", &written.duration, Type::Duration, for_ever),
            ("seed", &written.seed, Type::Int, -1),
        ]
        .map(|(name, given, ty, default)| {
            let value = match given {
                Some(given) => self.typed(given, ty)?,
                None => self.literal(ty, default as Word, written.name.span),
            };
            let param = self.fault_param(own, name, value, None)?;
            match ty {
                Type::Duration => self.count_time(param),
                _ if given.is_some() => self.compare_with_zero(param, Binary::Ge).map(|()| param),
                _ => Ok(param),
            }
        });
        Ok([start?, duration?, seed?])
    }

    fn fault_param(&mut self, own: InstanceId, name: &str, value: ExprId, range: Option<Range>) -> Checked<SignalId> {
        self.require_static(value, "a fault's value")?;
        let plain = self.blueprint(name, Role::Param, self.ty(value), self.span(value));
        Ok(self.add_signals(Blueprint { instance: own, range, ..plain }, Vec::new(), &[value])?.first)
    }

    fn setting(&mut self, param: SignalId) -> ExprId {
        self.signal(param, false, self.model.signals[param].span)
    }

    fn count_time(&mut self, param: SignalId) -> Checked<SignalId> {
        let (length, known) = (self.setting(param), self.model.constraints.len());
        self.constrain_to_grid(length)?;
        let (name, tick) = (&self.model.signals[param].name, format_duration(self.model.tick));
        for constraint in &mut self.model.constraints[known..] {
            constraint.message = format!("`{name}` must be a multiple of the tick, {tick}, and not negative");
        }
        Ok(param)
    }

    fn compare_with_zero(&mut self, param: SignalId, op: Binary) -> Checked<()> {
        let zero = self.literal(self.model.signals[param].ty, 0, self.model.signals[param].span);
        self.limit(param, op, zero, if op == Binary::Gt { "must be positive" } else { "must not be negative" })
    }

    /// Checks a parameter now, and again whenever it changes.
    fn limit(&mut self, param: SignalId, op: Binary, bound: ExprId, rule: &str) -> Checked<()> {
        let (value, span) = (self.setting(param), self.model.signals[param].span);
        let (condition, message) =
            (self.binary(op, value, bound, span), format!("`{}` {rule}", self.model.signals[param].name));
        if self.default_value(condition)? == 0 {
            return self.refuse(error(BAD_SETTING, span, message));
        }
        self.model.constraints.push(Constraint { condition, message, span, counts_time: false });
        Ok(())
    }

    pub(super) fn note_changers(&mut self, scenarios: &[&Scenario]) {
        for (position, scenario) in scenarios.iter().enumerate().filter(|_| !self.model.faults.is_empty()) {
            let tuned = scenario.instructions.iter().filter_map(|step| match step.action {
                Action::Tune { signal, .. } => Some(signal),
                _ => None,
            });
            for signal in scenario.sweeps.iter().map(|sweep| sweep.target).chain(tuned) {
                let changers = self.faults.changers.entry(signal).or_default();
                if changers.last() != Some(&position) {
                    changers.push(position);
                }
            }
        }
    }

    /// How many ticks a `delay` has to hold: the most that it is declared with, or that any test gives it.
    pub(super) fn longest_delay(&mut self, fault: &NamedFault, scenarios: &[&Scenario]) -> Checked<i64> {
        let Some(param) = fault.a else { return Ok(0) };
        let mut sources = vec![param];
        if let Some(initial) = self.model.signals[param].initial {
            self.model.visit_reads(initial, &mut |source, _| sources.push(source));
        }
        let changers = sources.iter().filter_map(|source| self.faults.changers.get(source)).flatten();
        let given = changers.flat_map(|&position| self.lengths_given(param, scenarios[position]));
        let ticks = given.chain(self.facts[param.index()].default).map(|word| word as i64 / self.model.tick).max();
        let (ticks, span): (i64, Span) = (ticks.unwrap_or(0).max(0), self.model.signals[param].span);
        if ticks > DELAY_LIMIT {
            let message = format!("a delay is at most {DELAY_LIMIT} ticks, and this one is given {ticks}");
            return self.refuse(error(BAD_SETTING, span, message));
        }
        let longest = ticks * self.model.tick;
        let bound = self.literal(Type::Duration, longest as Word, span);
        let rule =
            format!("is at most {}, the longest that the project gives it as a constant", format_duration(longest));
        self.limit(param, Binary::Le, bound, &rule).map(|()| ticks)
    }

    /// The extremes of what a scenario gives a duration, or the parameters that it follows from.
    fn lengths_given(&self, param: SignalId, scenario: &Scenario) -> Vec<Word> {
        let mut given: Vec<(SignalId, Word)> = Vec::new();
        for sweep in &scenario.sweeps {
            let (count, is_listed) =
                (sweep.values.count(), !matches!(sweep.values, SweepValues::Ints { .. } | SweepValues::Reals { .. }));
            let positions = (0..count).step_by(if is_listed { 1 } else { (count as usize - 1).max(1) });
            given.extend(positions.map(|at| (sweep.target, sweep.values.get(at).word())));
        }
        given.extend(scenario.open.iter().map(|&(target, range)| (target, range.max.word())));
        let mut lengths = Vec::new();
        let tuned = scenario.instructions.iter().filter_map(|step| match step.action {
            Action::Tune { signal, value } if signal == param => Some(value),
            _ => None,
        });
        for value in tuned.chain(self.model.signals[param].initial) {
            lengths.extend(self.on_defaults(value));
            lengths.extend(given.iter().filter_map(|&(target, word)| {
                self.value_given(value, &|read| {
                    if read == target { Some(word) } else { self.facts[read.index()].default }
                })
            }));
        }
        lengths.extend(given.iter().filter(|&&(target, _)| target == param).map(|&(_, word)| word));
        lengths
    }
}
