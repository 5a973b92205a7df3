//! Decides what is reported of each obligation, requirement and possible fault.

use super::replay::{Evidence, Shown, place};

use crate::coverage::{justification, qualified};
use ironbird_coverage::{MarkId, Obligation, Purpose};
use ironbird_diagnostic::{Diagnostic, Sources, Span};
use ironbird_evidence::coverage::Excerpt;
use ironbird_evidence::generation::{Finding, Generated, Status};
use ironbird_generate::{Aim, Fate, Harvest, Hazard, Job, codes};
use ironbird_ir::format_duration;
use ironbird_ir::formula::FormulaKind;
use ironbird_ir::model::{ExprId, Model};
use std::collections::BTreeSet;
use std::path::Path;

const BEYOND_PROOF: &str =
    "it holds for the declared parameters, with nothing injected and every `assume` kept, but that test goes further";

/// A system, and what generation made of it.
pub struct Searched {
    pub job: Job,
    /// Empty if it could not be searched.
    pub harvest: Harvest,
}

struct Judge<'a> {
    searched: &'a Searched,
    shown: &'a Shown,
    sources: &'a Sources,
    /// The file of each proof, if they are exported.
    proof_files: Vec<String>,
    /// Why the proofs mean nothing, if they do not.
    doubt: Option<Diagnostic>,
}

impl Searched {
    /// The one that a test's mark belongs to.
    pub(super) fn obligation(&self, mark: MarkId) -> &Obligation {
        let mut all = self.job.coverage.obligations.iter();
        all.find(|one| one.ways.iter().flatten().any(|&own| own == mark)).expect("tests are made for obligations")
    }

    /// Whether some case shows the violation or the fault that a test was made for.
    pub(super) fn is_shown(&self, aim: Aim, shown: &Shown, sources: &Sources) -> bool {
        match aim {
            Aim::Hazard(hazard) => shown.faults.contains_key(&place(sources, self.harvest.hazards[hazard].span)),
            Aim::Mark(mark) => match self.obligation(mark).purpose {
                Purpose::Violation(requirement) => shown.violations.contains_key(&requirement),
                _ => shown.marks.contains_key(&mark),
            },
        }
    }

    pub(super) fn is_in_goal(&self, hazard: &Hazard) -> bool {
        let model = &self.job.model;
        let uses = |formula| {
            let mut is_used = false;
            model.visit_formula(formula, &mut |_, kind| {
                is_used |= matches!(kind, FormulaKind::Atom(atom) if evaluates(model, atom, hazard.span));
            });
            is_used
        };
        // A named formula stands outside the goal, and a requirement may use it too.
        let is_required = || model.requirements.iter().filter_map(|requirement| requirement.formula).any(uses);
        let holds = |goal: Span| goal.file == hazard.span.file && (goal.start..goal.end).contains(&hazard.span.start);
        model.goals.iter().any(|goal| holds(goal.span) || (uses(goal.formula) && !is_required()))
    }

    /// A proof speaks of the runs that the prover was given, so it is void if something but the model cut them off.
    fn doubt(&self) -> Option<Diagnostic> {
        let faults = || self.harvest.hazards.iter().filter(|hazard| hazard.fate == Fate::Reached);
        if let Some(hazard) = faults().find(|hazard| self.is_in_goal(hazard)) {
            let warning = Diagnostic::warning(codes::GOAL_FAULTS, "a goal can fault, so nothing is proved");
            return Some(warning.at(hazard.span).hint("guard it, as in `n != 0 and x div n == 2`"));
        }
        self.warn_of_dead_end(true)
    }

    fn warn_of_dead_end(&self, is_inevitable: bool) -> Option<Diagnostic> {
        let (model, dead_end) =
            (&self.job.model, self.harvest.dead_end.filter(|one| one.is_inevitable == is_inevitable)?);
        let time = format_duration(model.tick * dead_end.tick as i64);
        let (code, message) = match (is_inevitable, dead_end.tick) {
            (true, 0) => (codes::NO_RUN, "no inputs keep the assumptions, so nothing is proved".into()),
            (true, _) => (
                codes::NO_RUN,
                format!("no run was found that keeps the assumptions beyond {time}, so nothing is proved"),
            ),
            (false, _) => (
                codes::DEAD_END,
                format!("some runs cannot keep the assumptions beyond {time}, and the proofs end there"),
            ),
        };
        let warning = Diagnostic::warning(code, message).at(model.exprs[*model.assumptions.first()?].span);
        let paces = if self.job.coverage.paced.is_empty() { "" } else { ", `--dwell` and `--rate`" };
        Some(warning.hint(format!(
            "compare the `assume` lines with each other, with what the model computes, and with the inputs' ranges{paces}"
        )))
    }

    fn fate(&self, mark: MarkId) -> &Fate {
        self.harvest.marks.get(mark).unwrap_or(&Fate::Open { depth: 0, remark: None })
    }
}

fn evaluates(model: &Model, expr: ExprId, place: Span) -> bool {
    let expr = model.exprs[expr];
    expr.span == place || expr.kind.operands().any(|operand| evaluates(model, operand, place))
}

pub(super) fn gather(
    sources: &Sources,
    models: &[Model],
    all: &[Searched],
    evidence: &Evidence,
    proofs: Option<&Path>,
    report: &mut Generated,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(), Diagnostic> {
    for (system, (searched, shown)) in all.iter().zip(&evidence.systems).enumerate() {
        let proof_files = proofs.map(|folder| super::proofs::export(searched, folder)).transpose()?.unwrap_or_default();
        let judge = Judge { searched, shown, sources, proof_files, doubt: searched.doubt() };
        diagnostics.extend(judge.doubt.clone().into_iter().chain(searched.warn_of_dead_end(false)));
        report.searched_ticks = report.searched_ticks.saturating_add(searched.harvest.searched);
        for obligation in &searched.job.coverage.obligations {
            match obligation.purpose {
                Purpose::Violation(at) => {
                    report.requirements.insert(obligation.id.clone(), judge.requirement(obligation, at))
                }
                _ => report.obligations.insert(qualified(models, system, obligation), judge.obligation(obligation)),
            };
        }
        let hazards = searched.harvest.hazards.iter().filter(|hazard| !searched.is_in_goal(hazard));
        report.faults.extend(hazards.map(|hazard| judge.hazard(hazard)));
        let mut extreme = searched.harvest.hazards.iter().filter(|hazard| hazard.fate == Fate::ReachedAtExtremes);
        diagnostics.extend(extreme.next().map(|first| {
            let others = Some(extreme.count()).filter(|&count| count > 0).map(|count| format!(", as can {count} more"));
            let message = format!("this can fault for extreme inputs{}", others.unwrap_or_default());
            Diagnostic::warning(codes::EXTREME_FAULT, message).at(first.span).hint("give the inputs ranges")
        }));
    }
    Ok(())
}

impl Judge<'_> {
    fn finding(&self, status: Status, kind: &'static str, span: Span) -> Finding {
        let (system, excerpt) = (self.searched.job.model.name.clone(), Excerpt::new(self.sources, span));
        let (tests, proof, proof_files, depth, remark, justification) = Default::default();
        Finding { status, kind, system, excerpt, tests, proof, proof_files, depth, remark, justification }
    }

    fn obligation(&self, obligation: &Obligation) -> Finding {
        let (marks, kind) = (&self.shown.marks, obligation.purpose.name());
        let covered = self.finding(Status::Covered, kind, obligation.span);
        let is_ideal = |mark| marks.contains_key(&mark) || *self.searched.fate(mark) == Fate::ReachedIdeally;
        let found = if let Some(way) = obligation.way(|mark| marks.contains_key(&mark)) {
            let tests: BTreeSet<String> = way.iter().map(|mark| marks[mark].clone()).collect();
            Finding { tests: tests.into_iter().collect(), ..covered }
        } else if obligation.way(is_ideal).is_some() {
            Finding { remark: Some("the solver confirms it over ideal numbers".into()), ..covered }
        } else {
            self.unshown(obligation, Status::Unreachable)
        };
        Finding { justification: justification(&self.searched.job.model, obligation), ..found }
    }

    /// A test that fails it outweighs any proof, since that speaks only of the runs that generation may make.
    fn requirement(&self, violation: &Obligation, position: usize) -> Finding {
        let unshown = self.unshown(violation, Status::Proved);
        let Some(test) = self.shown.violations.get(&position) else { return unshown };
        let remark = (unshown.status == Status::Proved).then(|| BEYOND_PROOF.into());
        Finding { tests: vec![test.clone()], remark, ..self.finding(Status::Violated, "violation", violation.span) }
    }

    /// Of an obligation that no test shows. It has the status `proved` if every way is ruled out.
    fn unshown(&self, obligation: &Obligation, proved: Status) -> Finding {
        let fates = |way: &Vec<MarkId>| way.iter().map(|&mark| self.searched.fate(mark)).collect::<Vec<_>>();
        let (closed, open): (Vec<_>, Vec<_>) =
            obligation.ways.iter().map(fates).partition(|way| way.iter().any(|fate| fate.is_unreachable()));
        let unknown = self.finding(Status::Unknown, obligation.purpose.name(), obligation.span);
        match &obligation.obstacle {
            Some(obstacle) if open.is_empty() => Finding { remark: Some(obstacle.clone()), ..unknown },
            None if open.is_empty() => self.proved(Finding { status: proved, ..unknown }, &closed.concat()),
            _ => self.undecided(unknown, &open.concat()),
        }
    }

    fn proved(&self, finding: Finding, fates: &[&Fate]) -> Finding {
        if let Some(doubt) = &self.doubt {
            return Finding { status: Status::Unknown, remark: Some(doubt.message.clone()), ..finding };
        }
        let proofs = fates.iter().flat_map(|fate| if let Fate::Unreachable(proofs) = fate { &proofs[..] } else { &[] });
        let proofs: BTreeSet<usize> = proofs.copied().collect();
        let methods: BTreeSet<&str> =
            proofs.iter().map(|&proof| &*self.searched.harvest.proofs[proof].method).collect();
        let proof_files = proofs.iter().filter_map(|&proof| self.proof_files.get(proof).cloned()).collect();
        let remark = self.searched.warn_of_dead_end(false).map(|warning| warning.message);
        Finding { proof: Some(Vec::from_iter(methods).join("; ")), proof_files, remark, ..finding }
    }

    fn undecided(&self, finding: Finding, fates: &[&Fate]) -> Finding {
        let open = || {
            fates
                .iter()
                .filter_map(|fate| if let Fate::Open { depth, remark } = fate { Some((*depth, remark)) } else { None })
        };
        let remark = match open().find_map(|(_, remark)| remark.clone()) {
            None if open().next().is_none() => {
                Some("search reached it, but no test showed that when it was replayed".into())
            }
            None if !self.searched.job.model.foreign.is_empty() => {
                Some("a system with foreign parts gets search alone".into())
            }
            remark => remark,
        };
        Finding { depth: Some(open().map(|(depth, _)| depth).min().unwrap_or(0)), remark, ..finding }
    }

    fn hazard(&self, hazard: &Hazard) -> Finding {
        let with = |status| self.finding(status, "fault", hazard.span);
        match (&hazard.fate, self.shown.faults.get(&place(self.sources, hazard.span))) {
            (Fate::Reached, Some((test, message))) => {
                Finding { tests: vec![test.clone()], remark: Some(message.clone()), ..with(Status::Faults) }
            }
            (Fate::ReachedAtExtremes, _) => with(Status::FaultsAtExtremes),
            (fate @ Fate::Unreachable(_), _) => self.proved(with(Status::Unreachable), &[fate]),
            (fate, _) => self.undecided(with(Status::Unknown), &[fate]),
        }
    }
}
