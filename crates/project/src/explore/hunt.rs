//! The search in one scenario: each of its cases in turn, and then a simpler form of what was found.

use ironbird_evidence::explored::Exploration;
use ironbird_evidence::{RunVerdict, counted};
use ironbird_explore::{Axis, Strategy};
use ironbird_ir::Value;
use ironbird_ir::judgement::{Judgement, RequirementVerdict};
use ironbird_ir::model::{Model, SignalId, Type};
use ironbird_ir::outcome::{Cause, Outcome, Verdict};
use ironbird_ir::scenario::{Scenario, Sweep, SweepValues};
use ironbird_runner::Trial;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// What a simpler form, and the replay, have to show too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Violation {
    Fault(Cause),
    Requirement(usize),
    /// A step failed, or a phase ran out of time.
    Step,
}

impl Violation {
    pub fn all_in(outcome: &Outcome) -> Vec<Violation> {
        let failed = outcome.requirements.iter().filter(|judged| judged.verdict == RequirementVerdict::Failed);
        let is_overdue = outcome.flight.as_ref().is_some_and(|log| log.is_overdue());
        let step = is_overdue || outcome.steps.iter().any(|step| step.status.is_failure());
        match (&outcome.fault, outcome.verdict) {
            (Some(fault), _) => vec![Violation::Fault(fault.cause)],
            (None, Verdict::Failed) => {
                let failed = failed.map(|judged| Violation::Requirement(judged.requirement));
                failed.chain(step.then_some(Violation::Step)).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub(super) struct Hunt<'a> {
    model: &'a Model,
    scenario: &'a Scenario,
    first_case: u64,
    /// The name under which a finding is saved. Trials have it already, since a case's noise depends on it.
    name: String,
    pub axes: Vec<Axis>,
    simulations: u64,
    rejected: u64,
    passed: u64,
    is_cut_short: bool,
    margins: BTreeMap<usize, f64>,
    /// For each requirement that is judged, whether some simulation has passed or failed it.
    tested: BTreeMap<usize, bool>,
}

fn choose(variant: &mut Scenario, target: SignalId, value: Value) {
    let sweeps = variant.sweeps.iter_mut().filter(|sweep| sweep.target == target);
    sweeps.for_each(|sweep| sweep.values = SweepValues::List(vec![value]));
}

fn chosen(variant: &Scenario, target: SignalId) -> Option<Value> {
    Some(variant.sweeps.iter().find(|sweep| sweep.target == target)?.values.get(0))
}

impl<'a> Hunt<'a> {
    pub fn new(model: &'a Model, scenario: &'a Scenario, first_case: u64, name: String) -> Self {
        let axes = scenario.open.iter().map(|&(target, range)| Axis {
            range,
            default: chosen(scenario, target).unwrap_or(range.min),
            step: if model.signals[target].ty == Type::Duration { model.tick } else { 1 },
        });
        let (simulations, rejected, passed, is_cut_short, margins, tested) = Default::default();
        let axes = axes.collect();
        Hunt { model, scenario, first_case, name, axes, simulations, rejected, passed, is_cut_short, margins, tested }
    }

    /// The first violation, simplified, with the variant that shows it.
    pub fn run(
        &mut self,
        strategy: &Strategy,
        trial: &mut Trial,
        cancel: &AtomicBool,
    ) -> io::Result<Option<(Scenario, Violation)>> {
        let cases = (0..self.scenario.case_count()).step_by(self.scenario.repeats as usize);
        for case in cases.take_while(|_| !cancel.load(Ordering::Relaxed)) {
            let (mut variant, mut ended, axes) = (self.variant(case), Ok(None), self.axes.clone());
            // Ints and the ends of ranges make a search come back to the same values.
            let mut known: HashMap<Vec<u64>, Vec<f64>> = HashMap::new();
            self.is_cut_short |= strategy.explore(&axes, &mut |point| {
                let values: Vec<Value> = axes.iter().zip(point).map(|(axis, &place)| axis.at(place)).collect();
                let words: Vec<u64> = values.iter().map(|value| value.word()).collect();
                if let Some(margins) = known.get(&words) {
                    return Some(margins.clone());
                }
                self.scenario.open.iter().zip(values).for_each(|(open, value)| choose(&mut variant, open.0, value));
                let mut margins: Vec<f64> = Vec::new();
                for repeat in self.repeats().take_while(|_| !cancel.load(Ordering::Relaxed)) {
                    let outcome = trial(repeat, &variant).map_err(|error| ended = Err(error)).ok()?;
                    let own = self.count(&outcome).into_iter().enumerate();
                    margins = own.map(|(at, own)| margins.get(at).map_or(own, |&least| own.min(least))).collect();
                    if let Some(&violation) = self.violations(&outcome).first() {
                        ended = Ok(Some(violation));
                        return None;
                    }
                }
                known.insert(words, margins.clone());
                (!cancel.load(Ordering::Relaxed)).then_some(margins)
            });
            if let Some(violation) = ended? {
                self.simplify(&mut variant, violation, trial)?;
                return Ok(Some((variant, violation)));
            }
        }
        Ok(None)
    }

    /// The indices under which a variant's repeats run.
    fn repeats(&self) -> Range<u64> {
        self.first_case..self.first_case + self.scenario.repeats
    }

    /// One of the scenario's cases, with its repeats, as a scenario of its own.
    fn variant(&self, case: u64) -> Scenario {
        let sweeps = self.scenario.swept(case).map(|(target, word)| {
            let value = Value::from_word(self.model.signals[target].ty.kind(), word);
            Sweep { target, values: SweepValues::List(vec![value]) }
        });
        let mut variant = Scenario { name: self.name.clone(), sweeps: sweeps.collect(), ..self.scenario.clone() };
        if let Some(flight) = &mut variant.flight {
            flight.cases = vec![flight.cases.swap_remove(self.scenario.flight_case(case))];
        }
        variant
    }

    /// Whether the system's `require` or `assume` rules out the values that were tried.
    fn is_rejected(&self, outcome: &Outcome) -> bool {
        let is_required =
            |span| self.model.constraints.iter().any(|rule| self.model.exprs[rule.condition].span == span);
        let refused = outcome.fault.as_ref().filter(|fault| fault.cause == Cause::Constraint);
        !outcome.marks.is_empty() || refused.is_some_and(|fault| fault.tick == Some(0) || is_required(fault.span))
    }

    fn violations(&self, outcome: &Outcome) -> Vec<Violation> {
        if self.is_rejected(outcome) { Vec::new() } else { Violation::all_in(outcome) }
    }

    /// Takes note of a simulation, and gives its margins.
    fn count(&mut self, outcome: &Outcome) -> Vec<f64> {
        self.simulations += 1;
        if self.is_rejected(outcome) {
            self.rejected += 1;
            return Vec::new();
        }
        self.passed += u64::from(outcome.verdict == Verdict::Passed);
        for judged in &outcome.requirements {
            let is_decided = matches!(judged.verdict, RequirementVerdict::Passed | RequirementVerdict::Failed);
            *self.tested.entry(judged.requirement).or_default() |= is_decided;
        }
        let mut margin = |judged: &Judgement| {
            let margin = judged.robustness.filter(|_| judged.verdict != RequirementVerdict::Waived)?;
            let least = self.margins.entry(judged.requirement).or_insert(margin);
            *least = least.min(margin);
            Some(margin)
        };
        outcome.requirements.iter().map(|judged| margin(judged).unwrap_or(f64::INFINITY)).collect()
    }

    fn simplify(&self, variant: &mut Scenario, violation: Violation, trial: &mut Trial) -> io::Result<()> {
        // Each try of a case that hangs would take the whole time limit.
        if violation == Violation::Fault(Cause::Timeout) {
            return Ok(());
        }
        for (&(target, _), axis) in self.scenario.open.iter().zip(&self.axes) {
            for simpler in axis.simpler(chosen(variant, target).unwrap_or(axis.default)) {
                let mut tried = variant.clone();
                choose(&mut tried, target, simpler);
                let mut shows =
                    self.repeats().map(|at| trial(at, &tried).map(|it| self.violations(&it).contains(&violation)));
                if shows.find(|shows| !matches!(shows, Ok(false))).transpose()?.is_some() {
                    *variant = tried;
                    break;
                }
            }
        }
        Ok(())
    }

    /// As it stands without a confirmed finding.
    pub fn summary(&self) -> Exploration {
        let reason = match self.simulations - self.rejected - self.passed {
            0 if self.passed == 0 => Some("the system's `require` or `assume` rejected all that was tried".into()),
            0 if self.is_cut_short => Some("the budget ended before the sample did".into()),
            0 => None,
            undecided => Some(format!("{} inconclusive", counted(undecided, "simulation"))),
        };
        let margins = self.margins.iter().filter(|(index, margin)| margin.is_finite() && self.tested[index]);
        let untested = self.tested.iter().filter(|(_, is_tested)| !**is_tested);
        Exploration {
            name: self.scenario.name.clone(),
            verdict: if reason.is_some() { RunVerdict::Inconclusive } else { RunVerdict::Passed },
            simulations: self.simulations,
            rejected: self.rejected,
            margins: margins.map(|(&index, &margin)| (self.model.requirements[index].id.clone(), margin)).collect(),
            untested: untested.map(|(&index, _)| self.model.requirements[index].id.clone()).collect(),
            reason,
            finding: None,
        }
    }
}
