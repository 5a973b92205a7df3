//! Goals, violations and the criteria on requirements, as observers.

mod automaton;
mod buchi;
mod cases;
mod lacks;
mod lasso;
mod nnf;
mod past;
#[cfg(test)]
mod spot;
mod tokens;
mod translate;

use crate::probes::{Probes, only};
use crate::{Criterion, MarkId, Purpose, Request};
use cases::Case;
use ironbird_diagnostic::Span;
use ironbird_ir::formula::{FormulaId, FormulaKind, Window};
use ironbird_ir::model::{ExprId, Model};
use nnf::Node;
use translate::{Followed, Translator, Watch};

/// A requirement whose obligations are being made.
struct Judged {
    position: usize,
    id: String,
    span: Span,
    is_observer: bool,
    /// Whether the trace so far is not known to violate it.
    stands: ExprId,
}

impl Judged {
    fn mark(&self, translator: &mut Translator, watch: Watch) -> MarkId {
        let surely = translator.probes.and(watch.surely, self.stands);
        let possibly = watch.possibly.map(|possibly| translator.probes.and(possibly, self.stands));
        translator.mark(Watch { surely, possibly }, Some(self.position))
    }
}

/// One conjunct of a requirement, and whether it speaks of every tick or of the first.
type Conjunct = (FormulaId, bool);

pub(crate) fn instrument(probes: &mut Probes, request: &Request) {
    if request.goals {
        goals(probes);
    }
    if probes.measures && !request.criteria.iter().any(|criterion| criterion.is_of_requirements()) {
        return;
    }
    let mut violations = Vec::new();
    for (position, requirement) in probes.model.requirements.clone().into_iter().enumerate() {
        let Some(formula) = requirement.formula else { continue };
        let (conjuncts, mut translator) = (conjuncts(probes.model, formula), Translator::new(probes));
        let violation = translator.violation(&conjuncts);
        let violated = violation.as_ref().map_or(translator.spoilt, |(watch, _)| watch.surely);
        let stands = translator.probes.not(violated);
        let (id, span, is_observer) = (requirement.id, requirement.span, requirement.is_observer);
        let judged = Judged { position, id, span, is_observer, stands };
        for criterion in [Criterion::Antecedent, Criterion::Ufc].into_iter().filter(|c| request.criteria.contains(c)) {
            for &conjunct in &conjuncts {
                Translator::new(probes).cover_cases(&judged, conjunct, criterion);
            }
        }
        Translator::new(probes).cover_automaton(&judged, formula, &request.criteria);
        violations.push((judged, formula, violation));
    }
    for (judged, formula, violation) in violations.into_iter().filter(|_| !probes.measures).collect::<Vec<_>>() {
        let is_live = matches!(violation, Ok((_, true)));
        let ways = violation.and_then(|(watch, _)| only(Translator::new(probes).mark(watch, None)));
        probes.oblige(Purpose::Violation(judged.position), &judged.id, judged.span, ways);
        if let Some(obligation) = probes.coverage.obligations.last_mut().filter(|_| is_live) {
            obligation.obstacle = Some("no test violates it, but it awaits an event without a bound".into());
            let settled = Translator::new(probes).settled(formula);
            probes.coverage.settled.extend(settled);
        }
    }
}

fn conjuncts(model: &Model, formula: FormulaId) -> Vec<Conjunct> {
    match model.formulas[formula].kind {
        FormulaKind::And(f, g) if !model.is_plain(formula) => [conjuncts(model, f), conjuncts(model, g)].concat(),
        FormulaKind::Initially(f) => conjuncts(model, f),
        FormulaKind::Always(Window::UNBOUNDED, f) => vec![(f, true)],
        _ => vec![(formula, false)],
    }
}

fn goals(probes: &mut Probes) {
    let goals = probes.model.goals.clone();
    probes.model.observers.extend(goals.iter().flat_map(|goal| goal.followers.iter().cloned()));
    let procedures = probes.model.procedures.clone().into_iter();
    let procedures = procedures.map(|procedure| (Purpose::Procedure, procedure.name, procedure.span, procedure.goals));
    let alone = goals.iter().enumerate().map(|(at, goal)| (Purpose::Goal, goal.name.clone(), goal.span, vec![at]));
    for (purpose, name, span, sequence) in procedures.chain(alone) {
        let formulas: Vec<FormulaId> = sequence.into_iter().map(|goal| goals[goal].formula).collect();
        let ways = Translator::new(probes).in_turn(&formulas).and_then(only);
        probes.oblige(purpose, &name, span, ways);
    }
    if !probes.measures {
        goals.iter().for_each(|goal| lacks::add(probes, goal.formula));
    }
}

impl Translator<'_, '_> {
    fn start(&mut self, every_tick: bool) -> Watch {
        Watch::exact(if every_tick { self.probes.bool(true) } else { self.probes.is_first_tick() })
    }

    /// A mark for reaching each goal, each beginning after the tick in which the one before was reached.
    fn in_turn(&mut self, goals: &[FormulaId]) -> Followed<MarkId> {
        self.needs_left = true;
        let mut reached = self.start(true);
        for (position, &goal) in goals.iter().enumerate() {
            if position > 0 {
                let mut after = |event| {
                    let happened = self.probes.at_end(|probes, out| probes.latch(event, out));
                    self.previously(happened)
                };
                reached = Watch { surely: after(reached.surely), possibly: reached.possibly.map(after) };
            }
            let root = self.node(goal, true)?;
            reached = self.watch(root, reached, true)?;
        }
        Ok(self.mark(reached, None))
    }

    /// A mark for the ticks after which a requirement holds and awaits nothing.
    fn settled(&mut self, formula: FormulaId) -> Followed<MarkId> {
        let (root, start) = (self.node(formula, true)?, self.start(false));
        let watch = self.watch(root, start, true)?;
        Ok(self.mark(Watch::exact(watch.surely), None))
    }

    /// Watches for the trace so far to violate a requirement. Also tells whether only an endless one might.
    fn violation(&mut self, conjuncts: &[Conjunct]) -> Followed<(Watch, bool)> {
        let (mut watches, mut is_live) = (Vec::new(), false);
        for &(formula, every_tick) in conjuncts {
            let (holds, fails, start) = (self.node(formula, true)?, self.node(formula, false)?, self.start(every_tick));
            is_live |= self.nnf.has_liveness(holds);
            watches.push(self.watch(fails, start, false)?);
        }
        let surely = self.probes.any(watches.iter().map(|watch| watch.surely).collect::<Vec<_>>());
        let surely = self.probes.at_end(|probes, out| probes.share(surely, out));
        let bounds: Vec<ExprId> = watches.iter().map(|watch| watch.possibly.unwrap_or(watch.surely)).collect();
        let possibly = watches.iter().any(|watch| watch.possibly.is_some()).then(|| self.probes.any(bounds));
        Ok((Watch { surely, possibly }, is_live))
    }

    fn cover_cases(&mut self, judged: &Judged, (formula, every_tick): Conjunct, criterion: Criterion) {
        let cases = if criterion == Criterion::Ufc { self.causes(formula, true) } else { self.antecedents(formula) };
        let cases = cases.unwrap_or_else(|obstacle| {
            self.probes.oblige(Purpose::Cover(criterion), &judged.id, judged.span, Err(obstacle));
            Vec::new()
        });
        for Case { node, span, value } in cases {
            // The formula that stands for an observer has constants that the user did not write.
            if judged.is_observer && self.nnf[node] == Node::Const(false) {
                continue;
            }
            let start = self.start(every_tick);
            let ways = self.watch(node, start, true).and_then(|watch| only(judged.mark(self, watch)));
            let name = format!("{}: {} is {value}", judged.id, self.probes.text(span));
            self.probes.oblige(Purpose::Cover(criterion), &name, span, ways);
        }
    }
}
