//! Compiles goals, procedures and justifications.

use crate::builder::{Builder, Timing};
use crate::codes::UNKNOWN_NAME;
use crate::namespace::{Namespace, repeated};
use crate::report::{Checked, Report, error, gather};
use ironbird_ir::goal::{Goal, Justification, Procedure};
use ironbird_syntax::ast::{self, Item};

pub mod codes {
    ironbird_diagnostic::codes! {
        EMPTY_PROCEDURE = "IB1201": "A procedure names the goals that one test reaches in turn, so it needs one.";
        NO_REASON = "IB1202": "`justify` says why an obligation stays uncovered, so its reason cannot be empty.";
    }
}

/// Goals and procedures are reported under their names, so they share one set of them.
pub fn check_names(namespace: &Namespace, report: &mut Report) {
    let names = namespace.items.iter().filter_map(|item| match item {
        Item::Goal(ast::Goal { name, .. }) | Item::Procedure(ast::Procedure { name, .. }) => Some(name),
        _ => None,
    });
    repeated(names.map(|name| (name.value.as_str(), name.span))).for_each(|diagnostic| report.add(diagnostic));
}

impl Builder<'_> {
    /// Takes the system's items. Comes before its tests, so that a bound can still fix the parameters that it reads.
    pub fn goals<'i>(&mut self, items: impl Iterator<Item = &'i Item> + Clone) {
        let goals = items.clone().filter_map(|item| if let Item::Goal(goal) = item { Some(goal) } else { None });
        let are_sound = gather(goals.map(|goal| self.goal(goal))).is_ok();
        for item in items {
            let _ = match item {
                Item::Procedure(procedure) if are_sound => self.procedure(procedure),
                Item::Justify(justify) => self.justify(justify),
                _ => Ok(()),
            };
        }
    }

    fn goal(&mut self, written: &ast::Goal) -> Checked<()> {
        self.is_built = false;
        let formula = self.at(self.site_in(self.root(), Timing::BetweenTicks), |this| this.formula(&written.formula));
        self.is_built = true;
        let (name, followers) = (written.name.value.clone(), std::mem::take(&mut self.followers));
        self.model.goals.push(Goal { name, formula: formula?, followers, span: written.span });
        Ok(())
    }

    fn procedure(&mut self, written: &ast::Procedure) -> Checked<()> {
        if written.goals.is_empty() {
            return self.refuse(error(codes::EMPTY_PROCEDURE, written.name.span, "this procedure names no goal"));
        }
        let goals = gather(written.goals.iter().map(|name| self.goal_named(name)))?;
        self.model.procedures.push(Procedure { name: written.name.value.clone(), goals, span: written.span });
        Ok(())
    }

    fn goal_named(&mut self, name: &ast::Text) -> Checked<usize> {
        let names = || self.model.goals.iter().map(|goal| goal.name.as_str());
        let found = names().position(|goal| goal == name.value).ok_or_else(|| {
            let message = format!("`{}` has no goal \"{}\"", self.model.name, name.value);
            error(UNKNOWN_NAME, name.span, message).suggest(&name.value, names())
        });
        found.or_else(|diagnostic| self.refuse(diagnostic))
    }

    fn justify(&mut self, written: &ast::Justify) -> Checked<()> {
        let reason = &written.reason.value;
        if reason.trim().is_empty() {
            return self.refuse(error(codes::NO_REASON, written.reason.span, "this gives no reason"));
        }
        self.model.justifications.extend(written.patterns.iter().map(|pattern| Justification {
            pattern: pattern.value.clone(),
            reason: reason.clone(),
            span: pattern.span,
        }));
        Ok(())
    }
}
