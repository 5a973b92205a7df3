//! Compiles requirements, and checks the links to them.

pub mod codes;
mod expand;
mod formula;
mod observer;
mod unused;

pub(crate) use expand::operands;
pub(crate) use unused::check_unused_formulas;

use crate::builder::{Builder, Lock, Timing};
use crate::report::{Checked, error, gather};
use ironbird_ir::formula::{FormulaId, FormulaKind, Requirement};
use ironbird_ir::model::{ExprId, Role, SignalId, Task, Work};
use ironbird_syntax::ast::{self, Clause};
use rustc_hash::FxHashSet;

impl<'a> Builder<'a> {
    /// Comes before the system's tests, so that a bound can still fix the parameters that it reads.
    pub fn requirement(&mut self, written: &'a ast::Requirement) {
        let (id, wording) = (written.id.value.clone(), written.doc.clone());
        let (formula, statements, observed, is_observer) = Default::default();
        let mut requirement =
            Requirement { id, wording, formula, statements, observed, is_observer, span: written.span };
        if let Some(body) = &written.body {
            self.is_built = false;
            let site = self.site_in(self.root(), Timing::BetweenTicks);
            let _ = self.at(site, |this| this.formalise(&mut requirement, &written.id, body));
            self.followers.clear();
            self.own_names.clear();
            self.is_built = true;
        }
        self.model.requirements.push(requirement);
    }

    fn formalise(&mut self, requirement: &mut Requirement, id: &ast::Text, body: &'a [Clause]) -> Checked<()> {
        let mut tasks = self.observer(&id.value, body)?;
        let stated = body.iter().filter_map(|clause| if let Clause::Formula(f) = clause { Some(f) } else { None });
        let stated = gather(stated.map(|written| {
            let formula = self.formula(written)?;
            self.refuse_bare(formula).map(|()| formula)
        }));
        let (ruled, mut formulas) = (self.rulings(body, id)?, stated?);
        formulas.extend(ruled);
        if formulas.is_empty() {
            let diagnostic = error(codes::NOTHING_REQUIRED, id.span, "this requirement has no formula");
            return self.refuse(diagnostic.hint("leave out the braces if it is informal"));
        }
        let formula = self.join(&formulas, FormulaKind::And);
        tasks.append(&mut self.followers);
        requirement.observed = self.named_in(formula, &tasks);
        (requirement.formula, requirement.is_observer) = (Some(formula), ruled.is_some());
        requirement.statements = if formulas.len() > 1 { formulas } else { Vec::new() };
        if !tasks.is_empty() {
            let system = std::mem::replace(&mut self.model.tasks, tasks);
            self.schedule();
            let ordered = std::mem::replace(&mut self.model.tasks, system);
            self.model.observers.extend(ordered);
        }
        Ok(())
    }

    /// Joins one or more formulas in a balanced tree, so that its depth stays small.
    fn join(&mut self, formulas: &[FormulaId], operator: fn(FormulaId, FormulaId) -> FormulaKind) -> FormulaId {
        if let &[only] = formulas {
            return only;
        }
        let (left, right) = formulas.split_at(formulas.len().div_ceil(2));
        let (left, right) = (self.join(left, operator), self.join(right, operator));
        self.add_formula(operator(left, right), self.model.formulas[left].span)
    }

    fn refuse_bare(&mut self, formula: FormulaId) -> Checked<()> {
        let atoms = self.bare_atoms(formula);
        let Some(&atom) = atoms.iter().find(|&&atom| self.varying(atom).is_some()) else {
            // What holds of a parameter at tick 1 holds throughout, as long as no test tunes it later.
            for atom in atoms {
                let mut params = Vec::new();
                self.model.visit_reads(atom, &mut |signal, _| params.push(signal));
                self.lock(params, Lock::OnceStarted(self.span(atom)));
            }
            return Ok(());
        };
        let diagnostic = error(codes::BARE_SIGNAL, self.span(atom), "this would be judged at tick 1 alone");
        self.refuse(diagnostic.hint("put it inside `always(...)` for every tick, or `initially(...)` for tick 1"))
    }

    /// Those outside every future operator.
    fn bare_atoms(&self, formula: FormulaId) -> Vec<ExprId> {
        match self.model.formulas[formula].kind {
            FormulaKind::Atom(atom) => vec![atom],
            kind if kind.is_future() || matches!(kind, FormulaKind::Initially(_)) => Vec::new(),
            kind => kind.operands().flat_map(|operand| self.bare_atoms(operand)).collect(),
        }
    }

    /// The signals that a formula and its tasks name, each once.
    fn named_in(&self, formula: FormulaId, tasks: &[Task]) -> Vec<SignalId> {
        let mut named = Vec::new();
        self.model.visit_formula(formula, &mut |_, kind| {
            if let FormulaKind::Atom(atom) = kind {
                self.model.visit_reads(atom, &mut |signal, _| named.push(signal));
            }
        });
        for Task { work, .. } in tasks {
            self.model.visit_task_reads(work, &mut |signal, _| named.push(signal));
            if let Work::Machine(machine) = *work {
                named.push(self.model.machines[machine].active);
            }
        }
        named.sort_by_key(|&signal| &self.model.signals[signal].name);
        let mut seen = FxHashSet::default();
        named.retain(|&signal| {
            self.model.signals[signal].role != Role::Follower
                && !self.facts[signal.index()].constant
                && seen.insert(signal)
        });
        named
    }

    /// Checks the IDs after `verifies` or `waives`.
    pub fn check_links(&mut self, ids: &[ast::Text]) {
        let declared = &self.namespace.requirements;
        for ast::Text { value: id, span } in ids.iter().filter(|_| !declared.is_empty()) {
            match declared.get(id.as_str()).map(|requirement| &requirement.on) {
                None => self.complain(
                    error(codes::UNKNOWN_REQUIREMENT, *span, format!("there is no requirement \"{id}\""))
                        .suggest(id, declared.keys().copied()),
                ),
                Some(Some(on)) if on.text != self.model.name => {
                    let message = format!("\"{id}\" is a requirement on `{}`, so this case never judges it", on.text);
                    self.complain(error(codes::UNKNOWN_REQUIREMENT, *span, message));
                }
                Some(_) => {}
            }
        }
    }
}
