//! Judges requirements on the values of their atoms.

use crate::bits::Bits;
use crate::clause::{Clause, Trace};
use crate::meaning::{Inputs, conjuncts};
use crate::tally::Planes;
use crate::timeline::Timeline;
use ironbird_ir::Word;
use ironbird_ir::formula::FormulaId;
use ironbird_ir::judgement::{Judgement, Moment, OPEN_LIMIT, RequirementVerdict, Violation};
use ironbird_ir::model::Model;
use ironbird_ir::step::Watch;

/// How many instants are gathered between evaluations, unless long windows call for more.
pub(crate) const STRIDE: usize = 1 << 16;

/// A clone is a snapshot.
#[derive(Clone)]
pub struct Monitor {
    pub(crate) trace: Trace,
    pub(crate) requirements: Vec<Followed>,
    stride: usize,
    /// The length of trace at which some clause is next advanced.
    due: usize,
    /// In a simulation, the atoms' present values. Each input is written only up to its latest change.
    present: Vec<Word>,
    planes: Planes,
}

#[derive(Clone)]
pub(crate) struct Followed {
    pub index: usize,
    pub clauses: Vec<Clause>,
    /// For each clause, which of the body's formulas it comes from.
    statements: Vec<usize>,
    implications: Vec<FormulaId>,
}

impl Monitor {
    /// Judges all of a model's formal requirements on ticks, from the changes that a step's watch logs.
    pub fn new(model: &Model, watch: &Watch) -> Self {
        let all: Vec<usize> = (0..model.requirements.len()).collect();
        Monitor::over(model, &all, watch.count, &|atom| (watch.bits[&atom], None), STRIDE)
    }

    pub(crate) fn over(model: &Model, requirements: &[usize], count: usize, inputs: Inputs, stride: usize) -> Self {
        let follow = |&index: &usize| {
            let (requirement, mut meanings, mut statements) = (&model.requirements[index], Vec::new(), Vec::new());
            let whole = [requirement.formula?];
            let formulas = if requirement.statements.is_empty() { &whole[..] } else { &requirement.statements };
            for (statement, &formula) in formulas.iter().enumerate() {
                conjuncts(model, formula, true, inputs, &mut meanings);
                statements.resize(meanings.len(), statement);
            }
            let (clauses, implications) =
                (meanings.into_iter().map(Clause::new).collect(), model.implications(requirement));
            Some(Followed { index, clauses, statements, implications })
        };
        Monitor {
            trace: Trace { timeline: Timeline::new(model.tick), base: 0, inputs: vec![Bits::default(); count] },
            requirements: requirements.iter().filter_map(follow).collect(),
            stride,
            due: stride,
            present: vec![0; count.div_ceil(64)],
            planes: Planes::default(),
        }
    }

    /// Begins another trace.
    pub fn reset(&mut self) {
        self.trace.timeline.clear();
        self.trace.inputs.iter_mut().for_each(Bits::clear);
        self.requirements.iter_mut().flat_map(|followed| &mut followed.clauses).for_each(Clause::reset);
        self.present.fill(0);
        (self.trace.base, self.due) = (0, self.stride);
    }

    /// The atoms have these values from a tick on. Before the first change they are false.
    pub fn change(&mut self, tick: u64, atoms: &[Word]) {
        self.hold_to(tick - 1);
        let len = self.trace.timeline.len - self.trace.base;
        for (index, (present, &new)) in self.present.iter_mut().zip(atoms).enumerate() {
            let mut changed = *present ^ new;
            while changed != 0 {
                let bit = changed.trailing_zeros();
                self.trace.inputs[index * 64 + bit as usize].fill_to(len, *present >> bit & 1 != 0);
                changed &= changed - 1;
            }
            *present = new;
        }
    }

    /// No atom changes up to and including a tick.
    pub fn hold_to(&mut self, tick: u64) {
        while self.due <= tick as usize {
            self.trace.timeline.len = self.due;
            self.write_present();
            self.advance();
        }
        self.trace.timeline.len = tick as usize;
    }

    fn write_present(&mut self) {
        let len = self.trace.timeline.len - self.trace.base;
        for (index, input) in self.trace.inputs.iter_mut().enumerate() {
            input.fill_to(len, crate::bits::get(&self.present, index));
        }
    }

    /// Evaluates the clauses that are due, and drops what none needs any more.
    pub(crate) fn advance(&mut self) {
        let trace = &mut self.trace;
        if trace.timeline.len < self.due {
            return;
        }
        let mut first = (trace.timeline.len - 1) / 64 * 64;
        self.due = usize::MAX;
        for clause in self.requirements.iter_mut().flat_map(|followed| &mut followed.clauses) {
            if clause.due(self.stride) <= trace.timeline.len {
                clause.advance(trace, &mut self.planes);
            }
            (first, self.due) = (first.min(clause.first), self.due.min(clause.due(self.stride)));
        }
        trace.inputs.iter_mut().for_each(|input| input.drop_first(first - trace.base));
        trace.timeline.drop_before(first);
        trace.base = first;
    }

    /// Ends the trace, and judges each formal requirement. Violations come without values.
    pub fn finish(&mut self) -> Vec<Judgement> {
        self.write_present();
        self.requirements.iter_mut().map(|followed| followed.judge(&self.trace, &mut self.planes)).collect()
    }
}

impl Followed {
    fn judge(&mut self, trace: &Trace, planes: &mut Planes) -> Judgement {
        let triggers = vec![0; self.implications.len()];
        let mut judgement = Judgement { requirement: self.index, triggers, ..Judgement::default() };
        let (mut only_open, mut some_always_fulfilled, mut is_undecided) = (false, false, false);
        for index in 0..self.clauses.len() {
            let meaning = self.clauses[index].meaning.clone();
            let tally = self.clauses[index].finish(trace, planes);
            only_open |= tally.open > 0 && tally.fulfilled == 0;
            some_always_fulfilled |= meaning.is_always && tally.fulfilled > 0;
            if self.statements.get(index + 1) != Some(&self.statements[index]) {
                is_undecided |= only_open && !some_always_fulfilled;
                (only_open, some_always_fulfilled) = (false, false);
            }
            judgement.fulfilled += tally.fulfilled;
            judgement.open += tally.open;
            judgement.left_open.extend(&tally.left_open);
            judgement.awaiting = judgement.awaiting.into_iter().chain(tally.awaiting).min();
            for (&count, (implication, _)) in tally.triggers.iter().zip(&meaning.triggers) {
                if let Ok(position) = self.implications.binary_search(implication) {
                    judgement.triggers[position] = count;
                }
            }
        }
        judgement.left_open.sort_unstable();
        judgement.left_open.dedup();
        judgement.left_open.truncate(OPEN_LIMIT);
        judgement.violation = self.violation().map(Box::new);
        judgement.verdict = if judgement.violation.is_some() {
            RequirementVerdict::Failed
        } else if judgement.awaiting.is_some() || is_undecided {
            RequirementVerdict::Inconclusive
        } else if judgement.fulfilled == 0 {
            RequirementVerdict::Vacuous
        } else {
            RequirementVerdict::Passed
        };
        judgement
    }

    /// The earliest that is known so far.
    pub fn violation(&self) -> Option<Violation> {
        let breaches = self.clauses.iter().filter_map(|clause| Some((clause.breach?, clause.meaning.span)));
        let (breach, span) = breaches.min_by_key(|(breach, _)| (breach.broke, breach.arose))?;
        let moment = |time| Moment { time, values: Vec::new() };
        Some(Violation { span, arose: moment(breach.arose), broke: moment(breach.broke) })
    }
}
