//! Parts: their components, arguments and periods.

use super::Scope;
use crate::builder::{Builder, NESTING_LIMIT, Timing};
use crate::codes;
use crate::namespace::{Global, Template, repeated_names};
use crate::report::{Checked, Refused, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::format_duration;
use ironbird_ir::model::{Instance, InstanceId, Type};
use ironbird_syntax::ast::{self, Member};

impl<'a> Builder<'a> {
    pub(super) fn declare_part(&mut self, part: &'a ast::Part) -> Checked<InstanceId> {
        let (name, args, parent) = (&part.instance.component, &part.instance.args, self.site.instance);
        self.make_room(0, 0, part.name.span)?;
        repeated_names(args.iter().filter_map(|arg| arg.name.as_ref())).for_each(|repeat| self.complain(repeat));
        let outer = self.period(part.name.span)?;
        let every = part.every.as_ref().and_then(|every| {
            let period = self.positive_period(every).ok()?;
            self.check_on_grid(period, outer, every.span).ok().map(|()| period)
        });
        let instance = Instance {
            path: self.qualified(parent, &part.name.text),
            component: name.text.clone(),
            parent: Some(parent),
            period: every.unwrap_or(outer),
            span: part.name.span.to(part.instance.span),
        };
        let template = match self.namespace.get(self.site.layer, &name.text) {
            Some(Global::Component(template)) => template,
            None if name.text == "fmu" => return self.declare_fmu(instance, &part.instance),
            None if name.text == "a2l" => return self.declare_a2l(instance, &part.instance),
            None if name.text == "dbc" => {
                let bus = self.open_bus(&instance, &part.instance)?;
                let id = self.add_instance(instance, Scope::default());
                self.buses.insert(id, bus);
                return Ok(id);
            }
            _ => return self.unknown_component(name),
        };
        self.check_nesting(template, name)?;
        gather(args.iter().map(|arg| self.check_argument(template, arg)))?;
        let id = self.add_instance(instance, Scope::native(template, args));
        if template.ast.is_system && part.every.is_none() {
            self.keep_own_tick(id, outer);
        }
        Ok(id)
    }

    /// A system used as a part steps at its own tick.
    fn keep_own_tick(&mut self, part: InstanceId, outer: i64) {
        self.model.instances[part].period = 0;
        let span = self.model.instances[part].span;
        let tick = self.own_tick(part).and_then(Result::ok);
        let tick = tick.filter(|&tick| self.check_on_grid(tick, outer, span).is_ok());
        self.model.instances[part].period = tick.unwrap_or(outer);
    }

    pub(super) fn own_tick(&mut self, instance: InstanceId) -> Option<Checked<i64>> {
        let tick = self.scopes[instance.index()].template.filter(|template| template.ast.is_system)?.ticks().next()?;
        Some(self.at(self.site_in(instance, Timing::BeforeStart), |this| this.positive_period(tick)))
    }

    pub fn positive_period(&mut self, period: &ast::Expr) -> Checked<i64> {
        match self.fixed(period, Type::Duration, "a period")? as i64 {
            length @ 1.. => Ok(length),
            length => {
                let message = format!("a tick must be longer than zero, and this is {}", format_duration(length));
                self.refuse(error(codes::BAD_TICK, period.span, message))
            }
        }
    }

    /// The present instance's `dt`.
    pub fn period(&mut self, span: Span) -> Checked<i64> {
        match self.model.instances[self.site.instance].period {
            0 => self.refuse(error(codes::CIRCULAR, span, "the tick depends on this, which depends on the tick")),
            period => Ok(period),
        }
    }

    fn unknown_component<T>(&mut self, name: &ast::Name) -> Checked<T> {
        let components = self.namespace.globals().filter(|(_, global)| matches!(global, Global::Component(_)));
        self.refuse(
            error(codes::UNKNOWN_NAME, name.span, format!("there is no component `{}`", name.text))
                .suggest(&name.text, components.map(|(name, _)| name).chain(["fmu", "dbc", "a2l"])),
        )
    }

    fn check_nesting(&mut self, template: &Template, name: &ast::Name) -> Checked<()> {
        let around = || self.enclosing(self.site.instance).filter_map(|outer| self.scopes[outer.index()].template);
        if around().any(|outer| outer.ast.span == template.ast.span) {
            return self.refuse(error(codes::CIRCULAR, name.span, format!("`{}` is a part of itself", name.text)));
        }
        if around().count() > NESTING_LIMIT {
            return self.refuse(error(
                codes::TOO_LARGE,
                name.span,
                format!("parts nest more than {NESTING_LIMIT} deep"),
            ));
        }
        Ok(())
    }

    pub fn argument_name<'n>(&mut self, arg: &'n ast::Arg) -> Checked<&'n ast::Name> {
        arg.name.as_ref().ok_or(Refused).or_else(|_| {
            self.refuse(error(codes::BAD_ARGUMENT, arg.span, "this argument has no name").hint("write `name = value`"))
        })
    }

    fn check_argument(&mut self, template: &Template, arg: &ast::Arg) -> Checked<()> {
        let name = self.argument_name(arg)?;
        let params = || {
            template.ast.members.iter().filter_map(|member| match member {
                Member::Signal(signal) if signal.role == ast::Role::Param => Some(signal.name.text.as_str()),
                _ => None,
            })
        };
        if params().any(|param| param == name.text) {
            return Ok(());
        }
        let message = format!("`{}` has no parameter `{}`", template.ast.name.text, name.text);
        if template.members.contains_key(name.text.as_str()) {
            let hint = "an argument sets a parameter; an input is wired with an equation";
            return self.refuse(error(codes::BAD_ARGUMENT, name.span, message).hint(hint));
        }
        let hint = match params().collect::<Vec<_>>().join("`, `") {
            none if none.is_empty() => "it has no parameters".to_owned(),
            list => format!("its parameters are `{list}`"),
        };
        self.refuse(error(codes::BAD_ARGUMENT, name.span, message).hint(hint).suggest(&name.text, params()))
    }
}
