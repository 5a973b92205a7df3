//! Tries a batch of faults against a suite. Only a run with that fault alone kills one.

use ironbird_ir::Value;
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::model::SignalId;
use ironbird_ir::outcome::{Outcome, StepStatus, Verdict};
use ironbird_mutate::{Batches, Sight};
use ironbird_runner::RunCase;
use std::io;

/// What ends a fault's trial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    FirstFailure,
    EveryFailure,
    /// Checks and traps do not count.
    FirstViolation,
}

#[derive(Clone, Default)]
pub(super) struct Shown {
    /// The positions of the scenarios that failed.
    pub killers: Vec<usize>,
    pub violates: bool,
}

pub(super) struct Trial<'a> {
    /// Each one's position, how many cases it has, and what it reads.
    pub scenarios: Vec<(usize, u64, Sight)>,
    pub switches: &'a [(SignalId, Value)],
    pub batches: &'a Batches,
    pub wanted: Wanted,
}

struct Member {
    fault: usize,
    shown: Shown,
    /// Whether its latest case failed. It would likely spoil the next for the others.
    is_failing: bool,
}

fn fails(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Failed | Verdict::Error)
}

fn violates(outcome: &Outcome) -> bool {
    outcome.requirements.iter().any(|one| one.verdict == RequirementVerdict::Failed)
}

/// Such a case has taken its usual course to the end.
fn fails_checks_alone(outcome: &Outcome) -> bool {
    let is_usual = |status| matches!(status, StepStatus::Done | StepStatus::Passed | StepStatus::Failed);
    let is_whole = outcome.fault.is_none() && outcome.flight.is_none();
    is_whole && !violates(outcome) && outcome.steps.iter().all(|step| is_usual(step.status))
}

fn is_cancelled(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Cancelled | Verdict::NotRun)
}

impl Trial<'_> {
    pub fn without_faults(&self, run: RunCase) -> io::Result<Shown> {
        let cases = self.scenarios.iter().flat_map(|&(scenario, count, _)| (0..count).map(move |_| scenario));
        for (index, scenario) in (0..).zip(cases) {
            match run(index, &[])? {
                outcome if fails(&outcome) => return Ok(Shown { killers: vec![scenario], violates: false }),
                outcome if is_cancelled(&outcome) => break,
                _ => {}
            }
        }
        Ok(Shown::default())
    }

    pub fn batch(&self, faults: &[usize], run: RunCase) -> io::Result<Vec<Shown>> {
        let member = |&fault: &usize| Member { fault, shown: Shown::default(), is_failing: false };
        let mut members: Vec<_> = faults.iter().map(member).collect();
        let (cones, mut first) = ((faults.len() > 1).then(|| self.batches.cones(faults)), 0);
        'suite: for &(scenario, count, ref sight) in &self.scenarios {
            let entangled = cones.as_ref().map(|cones| cones.entangled(sight)).unwrap_or_default();
            for index in first..first + count {
                let open = members.iter_mut().filter(|member| self.is_open(&member.shown, scenario));
                let (mut alone, together): (Vec<_>, Vec<_>) =
                    open.partition(|member| member.is_failing || entangled.contains(&member.fault));
                if alone.is_empty() && together.is_empty() {
                    break;
                }
                let (mut noticed, mut others): (Vec<_>, Vec<_>) =
                    together.into_iter().partition(|member| self.ignores_checks(member));
                for group in alone.chunks_mut(1).chain([&mut noticed[..], &mut others[..]]) {
                    if !self.try_case(group, (scenario, index), run)? {
                        break 'suite;
                    }
                }
            }
            first += count;
        }
        Ok(members.into_iter().map(|member| member.shown).collect())
    }

    /// Whether a further case of a scenario could tell more of a fault.
    fn is_open(&self, shown: &Shown, scenario: usize) -> bool {
        match self.wanted {
            Wanted::FirstFailure => shown.killers.is_empty(),
            Wanted::EveryFailure => shown.killers.last() != Some(&scenario),
            Wanted::FirstViolation => !shown.violates,
        }
    }

    /// Whether another failed check would tell nothing of a fault.
    fn ignores_checks(&self, member: &Member) -> bool {
        self.wanted == Wanted::FirstViolation && !member.shown.killers.is_empty()
    }

    /// Halves a group until it passes or has one fault. False if the run is cancelled.
    fn try_case(
        &self,
        group: &mut [&mut Member],
        case @ (scenario, index): (usize, u64),
        run: RunCase,
    ) -> io::Result<bool> {
        if group.is_empty() {
            return Ok(true);
        }
        let outcome = run(index, &Vec::from_iter(group.iter().map(|member| self.switches[member.fault])))?;
        let passes = !fails(&outcome) || (self.ignores_checks(group[0]) && fails_checks_alone(&outcome));
        match group {
            _ if passes => group.iter_mut().for_each(|member| member.is_failing = false),
            [Member { shown, is_failing, .. }] => {
                *is_failing = true;
                shown.killers.extend((shown.killers.last() != Some(&scenario)).then_some(scenario));
                shown.violates |= violates(&outcome);
            }
            _ => {
                let (first, second) = group.split_at_mut(group.len() / 2);
                return Ok(self.try_case(first, case, run)? && self.try_case(second, case, run)?);
            }
        }
        Ok(!is_cancelled(&outcome))
    }
}
