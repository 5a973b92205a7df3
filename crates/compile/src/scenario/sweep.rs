//! Sweeps: their targets, and their lists and ranges of values.

use super::Draft;
use crate::builder::{Builder, Site, Timing};
use crate::codes;
use crate::report::{Checked, duplicate, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::model::{ExprId, Role, SignalId, Type};
use ironbird_ir::scenario::recording::Track;
use ironbird_ir::scenario::{Action, Instruction, Sweep, SweepValues};
use ironbird_ir::{Value, Word};
use ironbird_syntax::ast::{self, StepKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Reals count whole numbers exactly up to here.
const EXACT_LIMIT: f64 = (1u64 << 53) as f64;

impl<'a> Builder<'a> {
    /// Sweeps hold for the whole scenario, wherever they stand.
    pub(super) fn sweeps(&mut self, steps: &[&'a ast::Step], draft: &mut Draft) -> Checked<()> {
        let mut seen = FxHashMap::default();
        let site = Site { timing: Timing::BeforeStart, ..self.site };
        let sweeps = steps.iter().filter_map(|&step| {
            let (sweeps, span) = match &step.kind {
                StepKind::Sweep { target, values } => {
                    (self.at(site, |this| this.sweep(target, values)).map(|sweep| vec![sweep]), target.span)
                }
                StepKind::Open { target, range, value } => {
                    let open = self.at(site, |this| this.open(target, range.as_deref(), value.as_ref()));
                    draft.scenario.open.extend(open.iter().map(|(sweep, range)| (sweep.target, *range)));
                    (open.map(|(sweep, _)| vec![sweep]), target.span)
                }
                StepKind::SweepRows(file) => (self.at(site, |this| this.rows(file, steps)), file.span),
                _ => return None,
            };
            Some(sweeps.and_then(|sweeps| match sweeps.iter().find_map(|sweep| seen.insert(sweep.target, span)) {
                Some(first) => self.refuse(duplicate("this sweep", span, first)),
                None => Ok(sweeps),
            }))
        });
        draft.scenario.sweeps = gather(sweeps)?.into_iter().flatten().collect();
        let inputs = seen.iter().filter(|&(&target, _)| self.model.signals[target].role == Role::Input);
        draft.pending = inputs.map(|(_, &span)| span).min();
        draft.unseen = seen.into_keys().collect();
        Ok(())
    }

    fn sweep(&mut self, written: &'a ast::Target, values: &ast::SweepValues) -> Checked<Sweep> {
        let mut exprs = gather(operands(values).into_iter().map(|value| self.scalar(value)))?;
        let target = self.sweep_target(written, &mut exprs)?;
        self.facts[target.index()].driven = true;
        let ty = self.model.signals[target].ty;
        let words = gather(exprs.iter().map(|&value| {
            let value = self.convert(value, ty)?;
            self.require_constant(value, "a swept value")
        }))?;
        let values = match values {
            ast::SweepValues::List(_) => {
                gather(words.iter().zip(exprs).map(|(&word, value)| self.check_range(target, word, self.span(value))))?;
                SweepValues::List(words.into_iter().map(|word| Value::from_word(ty.kind(), word)).collect())
            }
            ast::SweepValues::Range { range, .. } => {
                let values = self.stepped(ty, &words, range.span)?;
                self.check_range(target, values.get(0).word(), range.low.span)?;
                self.check_range(target, values.get(values.count() - 1).word(), range.high.span)?;
                values
            }
        };
        Ok(Sweep { target, values })
    }

    pub(super) fn sweep_target(&mut self, written: &'a ast::Target, values: &mut [ExprId]) -> Checked<SignalId> {
        match &written.path.segments[..] {
            [name] if written.indices.is_empty() && self.declared(name).is_none() => self.local(name, values),
            _ => self.swept_signal(written),
        }
    }

    /// A new name, whose type is that of its values.
    fn local(&mut self, name: &'a ast::Name, values: &mut [ExprId]) -> Checked<SignalId> {
        let ty = self.unify(values)?;
        let first = self.require_constant(values[0], "a swept value")?;
        let initial = self.literal(ty, first, name.span);
        let local =
            self.add_signals(self.blueprint(&name.text, Role::Local, ty, name.span), Vec::new(), &[initial])?.first;
        self.locals.insert(&name.text, local);
        Ok(local)
    }

    pub(super) fn swept_signal(&mut self, written: &ast::Target) -> Checked<SignalId> {
        let place = self.step_target(written, codes::NOT_PARAMETER)?;
        if !place.shape.is_empty() {
            let diagnostic =
                error(codes::SHAPE_MISMATCH, written.span, "a sweep takes single values, and this is an array");
            return self.refuse(diagnostic.hint(format!("sweep one element, such as `{}[0]`", written.path)));
        }
        match self.model.signals[place.first].role {
            Role::Local => Ok(place.first),
            Role::Input => self.check_free(&place, written.span).map(|()| place.first),
            _ => Ok(self.tunable(place, false, written.span)?.first),
        }
    }

    /// `words` are the two ends and, if written, the step.
    fn stepped(&mut self, ty: Type, words: &[Word], span: Span) -> Checked<SweepValues> {
        let values = match (ty, words) {
            (Type::Int, &[first, last]) => ints(first as i64, last as i64, 1),
            (Type::Int | Type::Duration, &[first, last, step]) => ints(first as i64, last as i64, step as i64),
            (Type::Real, &[first, last, step]) => {
                reals(f64::from_bits(first), f64::from_bits(last), f64::from_bits(step))
            }
            (Type::Real | Type::Duration, _) => {
                let message = format!("a range of `{}` values needs a step", self.type_name(ty));
                return self.refuse(error(codes::BAD_SWEEP, span, message).hint("add one, as in `0..1 step 0.25`"));
            }
            _ => {
                let message = format!("`{}` values have no ranges", self.type_name(ty));
                return self
                    .refuse(error(codes::BAD_SWEEP, span, message).hint("list the values, with commas between"));
            }
        };
        let hint = "the step must lead from the first end towards the second; it may be negative";
        values.map_or_else(|| self.refuse(error(codes::BAD_SWEEP, span, "this range has no values").hint(hint)), Ok)
    }

    /// A case must not bear the name of a value that nothing saw.
    pub(super) fn check_sweep_acts(&mut self, instruction: &Instruction, draft: &mut Draft) {
        if draft.started || draft.unseen.is_empty() {
            return;
        }
        for operand in instruction.action.operands() {
            self.model.visit_reads(operand, &mut |signal, _| _ = draft.unseen.remove(&signal));
        }
        let replaced = match &instruction.action {
            Action::Set { signal, .. } | Action::Tune { signal, .. } => vec![*signal],
            Action::Replay(replay) => {
                let is_at_once = |track: &&Track| track.changes.first().is_some_and(|&(tick, _)| tick == 1);
                replay.tracks.iter().filter(is_at_once).map(|track| track.signal).collect()
            }
            Action::Vectors(vectors) => {
                let early = vectors.ticks.partition_point(|&tick| tick <= 1);
                let at_once = vectors.stimuli.iter().filter(|column| column.cells[..early].iter().any(Option::is_some));
                at_once.map(|column| column.signal).collect()
            }
            &Action::Inject { signal, .. } if draft.unseen.remove(&signal) => {
                return draft.masked.push((signal, instruction.span));
            }
            _ => return,
        };
        for signal in replaced.into_iter().filter(|signal| draft.unseen.remove(signal)) {
            self.refuse_unseen_sweep(signal, instruction.span);
        }
    }

    /// An injection hides a swept value only until it is cleared.
    pub(super) fn check_masked_sweeps(&mut self, draft: &Draft) {
        for &(signal, span) in &draft.masked {
            let clears = |step: &Instruction| matches!(step.action, Action::Clear { signal: it } if it == signal);
            if !draft.scenario.instructions.iter().any(clears) {
                self.refuse_unseen_sweep(signal, span);
            }
        }
    }

    pub(crate) fn refuse_unseen_sweep(&mut self, signal: SignalId, replacement: Span) {
        let message = format!("this replaces the swept `{}` before any tick", self.model.signals[signal].name);
        let hint = "remove this, or sweep a parameter or a new name and give that here";
        self.complain(error(codes::UNREAD_SWEEP, replacement, message).hint(hint));
    }

    pub(super) fn check_locals_are_read(&mut self, draft: &Draft) {
        if draft.incomplete || self.locals.is_empty() {
            return;
        }
        let read: FxHashSet<_> = draft
            .scenario
            .instructions
            .iter()
            .flat_map(|instruction| &instruction.observed)
            .chain(&draft.measured)
            .collect();
        for (name, local) in std::mem::take(&mut self.locals) {
            if !read.contains(&local) {
                let message = format!("`{name}` is no input or parameter, and no step reads it");
                let diagnostic = error(codes::UNREAD_SWEEP, self.model.signals[local].span, message);
                let known = self.scopes[self.root().index()].names();
                self.complain(self.suggest_in_parts(diagnostic.suggest(name, known), name));
            }
        }
    }
}

fn operands(values: &ast::SweepValues) -> Vec<&ast::Expr> {
    match values {
        ast::SweepValues::List(values) => values.iter().collect(),
        ast::SweepValues::Range { range, step } => [&range.low, &range.high].into_iter().chain(step).collect(),
    }
}

fn ints(first: i64, last: i64, step: i64) -> Option<SweepValues> {
    let (distance, stride) = (i128::from(last) - i128::from(first), i128::from(step));
    let steps = distance.checked_div(stride).filter(|_| distance.signum() * stride.signum() >= 0)?;
    Some(SweepValues::Ints { first, step, count: (steps as u64).saturating_add(1) })
}

/// Counts in whole multiples of a power of ten where it can, so that the values are the decimals that a user would write.
fn reals(first: f64, last: f64, step: f64) -> Option<SweepValues> {
    let is_exact =
        |value: f64, scale: f64| (value * scale).abs() < EXACT_LIMIT && (value * scale).round() / scale == value;
    let mut scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(23);
    let (first, last, step, scale, slack) =
        match scales.find(|&scale| [first, last, step].iter().all(|&value| is_exact(value, scale))) {
            Some(scale) => ((first * scale).round(), (last * scale).round(), (step * scale).round(), scale, 0.0),
            // Rounding must not lose the last value of a range such as `0..pi step pi / 3`.
            None => (first, last, step, 1.0, 1e-9),
        };
    let steps = (last - first) / step;
    (step != 0.0 && steps >= 0.0).then(|| SweepValues::Reals {
        first,
        step,
        scale,
        count: ((steps + slack) as u64).saturating_add(1),
    })
}
