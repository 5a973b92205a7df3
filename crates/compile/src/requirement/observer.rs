//! A requirement's own variables and machines, and the formula that its rulings stand for.

use super::codes::{NOTHING_REQUIRED, OBSERVER_WRITES};
use crate::builder::Builder;
use crate::names::Entity;
use crate::namespace::repeated_names;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::formula::{FormulaId, FormulaKind, Window};
use ironbird_ir::model::{Assignment, SignalId, Task, Type, Work};
use ironbird_syntax::ast::{self, Clause, Ruling};

impl<'a> Builder<'a> {
    /// Declares the observer's names, and gives its tasks.
    pub(super) fn observer(&mut self, id: &str, body: &'a [Clause]) -> Checked<Vec<Task>> {
        let first = self.model.signals.next_id();
        repeated_names(body.iter().filter_map(declared_name)).for_each(|repeat| self.complain(repeat));
        gather(body.iter().map(|clause| self.declare_own(clause)))?;
        for index in first.index()..self.model.signals.len() {
            self.model.signals[SignalId::new(index)].name.insert_str(0, &format!("{id}."));
        }
        let work = gather(body.iter().map(|clause| self.own_work(clause)))?.concat();
        let mut writes: Vec<Assignment> = Vec::new();
        for work in &work {
            match *work {
                Work::Equation(assignment) => writes.push(assignment),
                Work::Machine(machine) => self.model.visit_assignments(machine, &mut |&one| writes.push(one)),
                Work::Foreign(_) => {}
            }
        }
        gather(writes.into_iter().filter(|write| write.target < first).map(|write| self.refuse_write(write)))?;
        Ok(work.into_iter().map(|work| Task { instance: self.root(), work }).collect())
    }

    fn declare_own(&mut self, clause: &'a Clause) -> Checked<()> {
        let (name, entity) = match clause {
            Clause::Var(var) => (&var.name, Entity::Signal(self.declare_signal(var)?)),
            Clause::Machine(machine) => (&machine.name, Entity::Machine(self.declare_machine(machine)?)),
            _ => return Ok(()),
        };
        self.own_names.insert(&name.text, entity);
        Ok(())
    }

    fn own_work(&mut self, clause: &Clause) -> Checked<Vec<Work>> {
        Ok(match clause {
            Clause::Equation(equation) => self.equation(equation)?.into_iter().map(Work::Equation).collect(),
            Clause::Machine(written) if let Entity::Machine(machine) = self.own_names[written.name.text.as_str()] => {
                self.machine(written, machine);
                vec![Work::Machine(machine)]
            }
            _ => Vec::new(),
        })
    }

    fn refuse_write(&mut self, write: Assignment) -> Checked<()> {
        let message = format!("a requirement cannot write `{}`", self.model.signals[write.target].name);
        self.refuse(error(OBSERVER_WRITES, write.span, message).hint("declare a `var` inside the requirement"))
    }

    /// `always((violated => false) and (fulfilled => true) and (open => next(not open release (violated => false))))`.
    /// The last part leaves the final tick open, and dates a violation from the tick at which it became possible.
    pub(super) fn rulings(&mut self, body: &[Clause], id: &ast::Text) -> Checked<Option<FormulaId>> {
        let conditions = |wanted| {
            body.iter().filter_map(move |clause| match clause {
                Clause::Ruling(ruling, condition) if *ruling == wanted => Some(condition),
                _ => None,
            })
        };
        let [violated, fulfilled, open] =
            [Ruling::Violated, Ruling::Fulfilled, Ruling::Open].map(|ruling| conditions(ruling).collect::<Vec<_>>());
        if violated.is_empty() || fulfilled.is_empty() {
            if violated.len() + fulfilled.len() + open.len() == 0 {
                return Ok(None);
            }
            let message = "an observer needs both `violated when` and `fulfilled when`";
            let hint = "without the first it could never fail, and without the second never pass";
            return self.refuse(error(NOTHING_REQUIRED, id.span, message).hint(hint));
        }
        let span = violated[0].span;
        let (safe, tested) = (self.leads_to(&violated, false)?, self.leads_to(&fulfilled, true)?);
        let mut all = self.add_formula(FormulaKind::And(safe, tested), span);
        if !open.is_empty() {
            let (waiting, closing) = (self.any_of(&open)?, self.any_of(&open)?);
            let closed = self.add_formula(FormulaKind::Not(closing), span);
            let safe = self.leads_to(&violated, false)?;
            let until_closed = self.add_formula(FormulaKind::Release(Window::UNBOUNDED, closed, safe), span);
            let later = self.add_formula(FormulaKind::Next(until_closed), span);
            let obligation = self.add_formula(FormulaKind::Implies(waiting, later), span);
            all = self.add_formula(FormulaKind::And(all, obligation), span);
        }
        Ok(Some(self.add_formula(FormulaKind::Always(Window::UNBOUNDED, all), span)))
    }

    fn leads_to(&mut self, conditions: &[&ast::Expr], value: bool) -> Checked<FormulaId> {
        let (premise, span): (_, Span) = (self.any_of(conditions)?, conditions[0].span);
        let value = self.literal(Type::Bool, value.into(), span);
        let conclusion = self.add_formula(FormulaKind::Atom(value), span);
        Ok(self.add_formula(FormulaKind::Implies(premise, conclusion), span))
    }

    fn any_of(&mut self, conditions: &[&ast::Expr]) -> Checked<FormulaId> {
        let formulas = gather(conditions.iter().map(|condition| self.formula(condition)))?;
        Ok(self.join(&formulas, FormulaKind::Or))
    }
}

fn declared_name(clause: &Clause) -> Option<&ast::Name> {
    match clause {
        Clause::Var(var) => Some(&var.name),
        Clause::Machine(machine) => Some(&machine.name),
        _ => None,
    }
}
