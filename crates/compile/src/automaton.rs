//! Timed automata: their names and bounds, and the ties of their actions to a system.

use crate::builder::{Builder, Timing};
use crate::codes;
use crate::namespace::repeated;
use crate::report::{Checked, Refused, error, gather};
use ironbird_ir::model::{Assignment, Role, Task, Type, Work};
use ironbird_syntax::ast::{self, AutomatonMember, BinaryOp, ExprKind, LocationMember, Name, StepKind};
use ironbird_timed::codes::BAD_AUTOMATON;
use ironbird_timed::{Action, Bound, Edge, Location, Specification};

/// A year, which leaves room to add times up.
const LONGEST: i64 = 366 * 24 * 3600 * 1_000_000_000;

#[derive(Default)]
struct Names<'a> {
    inputs_and_outputs: Vec<&'a Name>,
    clocks: Vec<&'a Name>,
    locations: Vec<&'a Name>,
}

impl<'a> Builder<'a> {
    /// Also makes each output a signal that the system's scenarios can read.
    pub fn automaton(&mut self, written: &'a ast::Automaton) -> Checked<Specification> {
        let (mut names, mut actions) = (Names::default(), Vec::new());
        for member in &written.members {
            match member {
                AutomatonMember::Input(name, _) | AutomatonMember::Output(name, _) => {
                    names.inputs_and_outputs.push(name)
                }
                AutomatonMember::Clocks(clocks) => names.clocks.extend(clocks),
                AutomatonMember::Location(name, _) => names.locations.push(name),
            }
            actions.extend(self.at(self.site_in(self.root(), Timing::BetweenTicks), |this| this.action(member)));
        }
        for list in [&names.inputs_and_outputs, &names.clocks, &names.locations] {
            repeated(list.iter().map(|name| (name.text.as_str(), name.span))).for_each(|twice| self.complain(twice));
        }
        let mut specification = Specification {
            name: written.name.text.clone(),
            system: self.model.name.clone(),
            tick: self.model.tick,
            actions: gather(actions)?,
            automaton: Default::default(),
            span: written.name.span,
        };
        specification.automaton.clocks = names.clocks.iter().map(|name| name.text.clone()).collect();
        let locations = written.members.iter().filter_map(|member| match member {
            AutomatonMember::Location(name, members) => Some((name, members)),
            _ => None,
        });
        let site = self.site_in(self.root(), Timing::BeforeStart);
        self.at(site, |this| {
            gather(locations.map(|(name, members)| this.location(name, members, &names, &mut specification)))
        })?;
        if names.locations.is_empty() {
            return self.refuse(error(BAD_AUTOMATON, written.name.span, "this automaton has no location"));
        }
        ironbird_timed::check(&specification).into_iter().for_each(|fault| self.complain(fault));
        Ok(specification)
    }

    fn action(&mut self, member: &'a AutomatonMember) -> Option<Checked<Action>> {
        let (name, is_input, binding) = match member {
            AutomatonMember::Input(name, step) => (name, true, self.input_binding(step)),
            AutomatonMember::Output(name, condition) => (name, false, self.output_binding(name, condition)),
            _ => return None,
        };
        self.followers.clear();
        Some(binding.map(|binding| Action { name: name.text.clone(), is_input, binding }))
    }

    fn input_binding(&mut self, step: &ast::Step) -> Checked<String> {
        let text = self.namespace.sources.text(step.span);
        match &step.kind {
            StepKind::Pulse { target, value } => self.pulse(target, value).map(|_| text.into()),
            StepKind::Set { target, value } => self.set(target, value).map(|_| format!("{text}; run 1 tick")),
            _ => self.refuse(error(BAD_AUTOMATON, step.span, "an input is given by a `pulse` or a `set`")),
        }
    }

    fn output_binding(&mut self, name: &'a Name, condition: &ast::Expr) -> Checked<String> {
        let value = self.typed(condition, Type::Bool)?;
        if self.declared(name).is_some() {
            let message = format!("the system's tests already know something as `{}`", name.text);
            return self.refuse(error(codes::DUPLICATE, name.span, message).hint("give the output another name"));
        }
        let target = self.plain_signal(name, Role::Var, Type::Bool)?;
        self.facts[target.index()].writer = Some(name.span);
        let work = Work::Equation(Assignment { target, index: None, value, span: condition.span });
        self.model.observers.append(&mut self.followers);
        self.model.observers.push(Task { instance: self.root(), work });
        self.outputs.insert(&name.text, target);
        Ok(self.namespace.sources.text(name.span).into())
    }

    fn location(
        &mut self,
        name: &Name,
        members: &[LocationMember],
        names: &Names,
        into: &mut Specification,
    ) -> Checked<()> {
        let from = into.automaton.locations.len();
        into.automaton.locations.push(Location { name: name.text.clone(), invariant: Vec::new() });
        let members = members.iter().map(|member| match member {
            LocationMember::Invariant(condition) => {
                let bounds = self.bounds(condition, names)?;
                if let Some(lower) = bounds.iter().find(|bound| !bound.upper) {
                    return self.refuse(error(BAD_AUTOMATON, lower.span, "an invariant gives upper bounds only"));
                }
                into.automaton.locations[from].invariant.extend(bounds);
                Ok(())
            }
            LocationMember::Edge(edge) => {
                self.timed_edge(from, edge, names, &into.actions).map(|edge| into.automaton.edges.push(edge))
            }
        });
        gather(members).map(drop)
    }

    fn timed_edge(&mut self, from: usize, written: &ast::Edge, names: &Names, actions: &[Action]) -> Checked<Edge> {
        let action = self.among(&written.action, &names.inputs_and_outputs, "action")?;
        if actions[action].is_input != written.is_input {
            let (kind, keyword) = if written.is_input { ("output", "emit") } else { ("input", "on") };
            let message = format!("`{}` is an {kind}", written.action.text);
            return self.refuse(error(BAD_AUTOMATON, written.action.span, message).hint(format!("write `{keyword}`")));
        }
        let to = self.among(&written.target, &names.locations, "location")?;
        let guard = written.guard.as_ref().map_or(Ok(Vec::new()), |guard| self.bounds(guard, names))?;
        let resets = gather(written.resets.iter().map(|clock| self.among(clock, &names.clocks, "clock")))?;
        Ok(Edge { from, to, action, guard, resets, peer: None, span: written.span })
    }

    fn among(&mut self, name: &Name, known: &[&Name], what: &str) -> Checked<usize> {
        known.iter().position(|other| other.text == name.text).ok_or_else(|| {
            let unknown = error(codes::UNKNOWN_NAME, name.span, format!("the automaton has no {what} `{}`", name.text));
            self.complain(unknown.suggest(&name.text, known.iter().map(|other| other.text.as_str())));
            Refused
        })
    }

    fn bounds(&mut self, condition: &ast::Expr, names: &Names) -> Checked<Vec<Bound>> {
        let expected = error(BAD_AUTOMATON, condition.span, "expected a clock compared with a time, as in `x <= 2 s`");
        let ExprKind::Binary { op, left, right } = &condition.kind else { return self.refuse(expected) };
        // Each as whether it is an upper bound, and whether it is strict.
        let sides: &[(bool, bool)] = match op {
            BinaryOp::And => return Ok([self.bounds(left, names)?, self.bounds(right, names)?].concat()),
            BinaryOp::Less => &[(true, true)],
            BinaryOp::LessEqual => &[(true, false)],
            BinaryOp::Greater => &[(false, true)],
            BinaryOp::GreaterEqual => &[(false, false)],
            BinaryOp::Equal => &[(false, false), (true, false)],
            _ => return self.refuse(expected),
        };
        let is_clock = |name: &&Name| names.clocks.iter().any(|clock| clock.text == name.text);
        let (clock, time, mirrored) = match (sole_name(left), sole_name(right).filter(is_clock)) {
            (Some(clock), None) => (clock, right, false),
            (left_name, Some(clock)) if left_name.filter(is_clock).is_none() => (clock, left, true),
            _ => return self.refuse(expected),
        };
        let clock = self.among(clock, &names.clocks, "clock")?;
        let length = self.fixed(time, Type::Duration, "a bound of an automaton")? as i64;
        self.check_on_grid(length, self.model.tick, time.span)?;
        if length > LONGEST {
            return self.refuse(error(BAD_AUTOMATON, time.span, "a bound may be at most a year"));
        }
        let ticks = length / self.model.tick;
        Ok(sides
            .iter()
            .map(|&(upper, strict)| Bound::new(clock, upper != mirrored, strict, ticks, condition.span))
            .collect())
    }
}

fn sole_name(expr: &ast::Expr) -> Option<&Name> {
    match &expr.kind {
        ExprKind::Path(path) if path.segments.len() == 1 => path.segments.first(),
        _ => None,
    }
}
