//! Refuses before the run what a scenario's swept and tuned values are bound to break: a range, or the grid of ticks.
//! Whatever is not known here is checked as the case runs.

use crate::builder::{Builder, NESTING_LIMIT};
use crate::codes;
use crate::report::error;
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::Word;
use ironbird_ir::model::{Constraint, ExprId, ExprKind, Role, SignalId};
use ironbird_ir::scenario::{Action, Scenario};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Roughly how many expressions are worked out for one scenario.
const BUDGET: usize = 100_000;

/// The parameters and swept names at one point of a case.
struct Values<'b, 'a> {
    builder: &'b Builder<'a>,
    /// None for a value that only the run will tell.
    given: FxHashMap<SignalId, Option<Word>>,
    derived: RefCell<FxHashMap<SignalId, Option<Word>>>,
}

impl<'b, 'a> Values<'b, 'a> {
    fn new(builder: &'b Builder<'a>, given: impl Iterator<Item = (SignalId, Option<Word>)>) -> Self {
        Self { builder, given: given.collect(), derived: RefCell::default() }
    }

    fn give(&mut self, signal: SignalId, word: Option<Word>) {
        self.given.insert(signal, word);
        self.derived.get_mut().clear();
    }

    fn of(&self, expr: ExprId) -> Option<Word> {
        self.builder.value_given(expr, &|signal| self.of_signal(signal, 0))
    }

    fn of_signal(&self, id: SignalId, depth: usize) -> Option<Word> {
        let signal = &self.builder.model.signals[id];
        if !signal.is_static() || depth > NESTING_LIMIT {
            return None;
        }
        let remembered = self.given.get(&id).copied().or_else(|| self.derived.borrow().get(&id).copied());
        remembered.unwrap_or_else(|| {
            let word = signal
                .initial
                .and_then(|initial| self.builder.value_given(initial, &|read| self.of_signal(read, depth + 1)));
            self.derived.borrow_mut().insert(id, word);
            word
        })
    }
}

impl Builder<'_> {
    pub(super) fn foresee(&mut self, scenario: &Scenario) {
        let grids = self.grids_at_stake(scenario);
        if grids.is_empty() && !scenario.instructions.iter().any(|step| self.may_leave_range(&step.action)) {
            return;
        }
        let affordable = (BUDGET / ((scenario.instructions.len() + 1) * (grids.len() + 1))) as u64;
        let mut trials = 0..scenario.case_count().min(affordable);
        if let Some(diagnostic) = trials.find_map(|case| self.first_breach(scenario, case, &grids)) {
            self.complain(diagnostic);
        }
    }

    fn may_leave_range(&self, action: &Action) -> bool {
        ranged(action).is_some_and(|(signal, value)| {
            self.model.signals[signal].range.is_some() && !matches!(self.model.exprs[value].kind, ExprKind::Const(_))
        })
    }

    /// The lengths of time in the model that follow from something that the scenario sweeps or tunes.
    fn grids_at_stake(&self, scenario: &Scenario) -> Vec<Constraint> {
        let stepped = scenario.instructions.iter().filter_map(|step| super::changed(&step.action));
        let changed = scenario.sweeps.iter().map(|sweep| sweep.target).chain(stepped);
        let params = changed.filter(|&signal| self.model.signals[signal].role == Role::Param);
        let values = Values::new(self, params.map(|param| (param, None)));
        if values.given.is_empty() {
            return Vec::new();
        }
        let grids = self.model.constraints.iter().filter(|constraint| constraint.counts_time);
        grids.filter(|grid| values.of(grid.condition).is_none()).cloned().collect()
    }

    fn first_breach(&self, scenario: &Scenario, case: u64, grids: &[Constraint]) -> Option<Diagnostic> {
        let mut values = Values::new(self, scenario.swept(case).map(|(signal, word)| (signal, Some(word))));
        let off_grid = |values: &Values, span: Span| {
            let grid = grids.iter().find(|grid| values.of(grid.condition) == Some(0))?;
            let message = format!("case \"{}\": {}", scenario.case_name(&self.model, case), grid.message);
            Some(error(codes::OFF_GRID, span, message).related(grid.span, "it counts time here"))
        };
        // Several `tune` steps in a row are one change.
        let mut change = Some(scenario.span);
        for step in &scenario.instructions {
            let given = ranged(&step.action).and_then(|(signal, value)| Some((signal, values.of(value)?)));
            let breach = given.and_then(|(signal, word)| self.outside_range(signal, word, step.span));
            match step.action {
                _ if breach.is_some() => return breach,
                Action::Tune { signal, .. } => {
                    values.give(signal, given.map(|(_, word)| word));
                    change = Some(step.span);
                }
                Action::Let { signal, .. } => values.give(signal, None),
                // One may end the case, and the other may tune.
                Action::Assume { .. } | Action::Vectors(_) => return None,
                _ => {
                    if let Some(breach) = change.take().and_then(|span| off_grid(&values, span)) {
                        return Some(breach);
                    }
                }
            }
        }
        off_grid(&values, change?)
    }
}

/// The target and the value of an action that must keep to the target's range.
fn ranged(action: &Action) -> Option<(SignalId, ExprId)> {
    match *action {
        Action::Set { signal, value } | Action::Tune { signal, value } | Action::Pulse { signal, value } => {
            Some((signal, value))
        }
        _ => None,
    }
}
