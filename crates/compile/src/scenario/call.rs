//! `call`: another scenario's steps, written out in place.

use super::Draft;
use super::codes::{BAD_CALL, NOT_CALLABLE, RECURSION, TOO_MANY_CALLS};
use super::parameter::{Argument, sweeps_parameter};
use crate::builder::Builder;
use crate::codes::UNKNOWN_NAME;
use crate::namespace::repeated_names;
use crate::report::{Checked, Refused, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::model::SignalId;
use ironbird_ir::scenario::{Action, Call, Position};
use ironbird_syntax::ast::{self, Step, StepKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem;

const DEPTH_LIMIT: usize = 32;
/// For all the scenarios of a system together.
const STEP_LIMIT: usize = 1_000_000;

/// What the calls of a system's scenarios share.
#[derive(Default)]
pub struct Calls {
    /// The scenarios whose steps have been compiled somewhere.
    pub used: FxHashSet<Span>,
    /// The local behind a parameter, by its span and by whether its scenario runs on its own.
    pub(super) parameters: FxHashMap<(Span, bool), SignalId>,
    steps: usize,
}

fn count_steps(steps: &[Step]) -> usize {
    let size = |step: &Step| match &step.kind {
        StepKind::Setup(inner) | StepKind::Teardown(inner) => inner.len(),
        _ => 1,
    };
    steps.iter().map(size).sum()
}

impl<'a> Builder<'a> {
    pub(super) fn call_scenario(
        &mut self,
        name: &ast::Text,
        args: &[ast::Arg],
        span: Span,
        draft: &mut Draft<'a>,
    ) -> Checked<()> {
        let callee = self.callee(name)?;
        self.check_expansion(callee, span, draft)?;
        let arguments = self.arguments_for(callee, args, span)?;
        draft.scenario.is_structured = true;
        self.channels.read.clear();
        self.emit(vec![Action::Call], span, draft);

        let outer = (mem::take(&mut self.locals), mem::take(&mut self.own_names), draft.position);
        draft.callees.push(callee);
        self.report.calls.push(span);
        let result = self.expand_call(callee, &arguments, span, draft);
        self.report.calls.pop();
        draft.callees.pop();
        (self.locals, self.own_names, draft.position) = outer;
        result
    }

    fn callee(&mut self, name: &ast::Text) -> Checked<&'a ast::Scenario> {
        let known = &self.namespace.scenario_names;
        let Some(&callee) = known.get(name.value.as_str()) else {
            let unknown = error(UNKNOWN_NAME, name.span, format!("there is no scenario \"{}\"", name.value));
            return self.refuse(unknown.suggest(&name.value, known.keys().copied()));
        };
        if let Some(on) = callee.on.as_ref().filter(|on| on.text != self.model.name) {
            let message = format!("\"{}\" is a scenario on `{}`, not on `{}`", name.value, on.text, self.model.name);
            return self.refuse(error(BAD_CALL, name.span, message));
        }
        self.calls.used.insert(callee.span);
        Ok(callee)
    }

    fn check_expansion(&mut self, callee: &ast::Scenario, span: Span, draft: &Draft) -> Checked<()> {
        let callers = draft.callees.iter().map(|caller| (&caller.name.value, caller.span));
        let callers = [(&draft.scenario.name, draft.scenario.span)].into_iter().chain(callers);
        let cycle: Vec<_> = callers.skip_while(|&(_, at)| at != callee.span).map(|(name, _)| name.as_str()).collect();
        if self.calls.steps > STEP_LIMIT {
            return Err(Refused);
        }
        self.calls.steps += count_steps(&callee.steps);
        let diagnostic = if self.calls.steps > STEP_LIMIT {
            error(TOO_MANY_CALLS, span, format!("calls add more than {STEP_LIMIT} steps to this system's scenarios"))
        } else if let Some(first) = cycle.first() {
            error(
                RECURSION,
                span,
                format!("a scenario cannot call itself: \"{}\" -> \"{first}\"", cycle.join("\" -> \"")),
            )
        } else if draft.callees.len() == DEPTH_LIMIT {
            error(TOO_MANY_CALLS, span, format!("calls nest more than {DEPTH_LIMIT} deep"))
        } else {
            return Ok(());
        };
        self.refuse(diagnostic)
    }

    /// One for each parameter, worked out among the caller's names.
    fn arguments_for(&mut self, callee: &ast::Scenario, args: &[ast::Arg], span: Span) -> Checked<Vec<Argument>> {
        repeated_names(args.iter().filter_map(|arg| arg.name.as_ref())).for_each(|twice| self.complain(twice));
        gather(args.iter().map(|arg| self.check_argument_name(callee, arg)))?;
        gather(callee.parameters.iter().map(|ast::Signal { name, initial, span: declared, .. }| {
            match args.iter().find(|arg| arg.name.as_ref().is_some_and(|given| given.text == name.text)) {
                Some(arg) => Ok(Argument::Given(self.scalar(&arg.value)?, arg.span)),
                None if initial.is_some() => Ok(Argument::Default),
                None => {
                    let message = format!("\"{}\" needs a value for `{}`", callee.name.value, name.text);
                    self.refuse(error(BAD_CALL, span, message).related(*declared, "it has no default"))
                }
            }
        }))
    }

    fn check_argument_name(&mut self, callee: &ast::Scenario, arg: &ast::Arg) -> Checked<()> {
        let names = || callee.parameters.iter().map(|parameter| parameter.name.text.as_str());
        let diagnostic = match &arg.name {
            Some(name) if names().any(|known| known == name.text) => return Ok(()),
            Some(name) => {
                error(BAD_CALL, name.span, format!("\"{}\" has no parameter `{}`", callee.name.value, name.text))
                    .suggest(&name.text, names())
            }
            None => error(BAD_CALL, arg.span, "an argument is given by name")
                .hint(format!("write `{} = ...`", names().next().unwrap_or("name"))),
        };
        self.refuse(diagnostic)
    }

    fn expand_call(
        &mut self,
        callee: &'a ast::Scenario,
        arguments: &[Argument],
        span: Span,
        draft: &mut Draft<'a>,
    ) -> Checked<()> {
        gather(
            callee
                .parameters
                .iter()
                .zip(arguments)
                .map(|(parameter, &given)| self.bind_parameter(parameter, given, draft)),
        )?;
        let calls = &mut draft.scenario.calls;
        calls.push(Call { scenario: callee.name.value.clone(), from: draft.position, span });
        draft.position = Position { call: Some(calls.len() as u32 - 1), ..Position::default() };
        self.phases(&Vec::from_iter(&callee.steps), draft);
        Ok(())
    }

    /// A call from the body links what the callee verifies. Its repeats and waivers are for its own cases alone.
    pub(super) fn called_heading(&mut self, callee: &ast::Scenario, step: &Step, draft: &mut Draft) -> Checked<()> {
        match &step.kind {
            StepKind::Verifies(ids) if draft.scenario.is_in_body(draft.position) => self.verifies(ids, draft),
            StepKind::Verifies(ids) | StepKind::Waives { requirements: ids, .. } => self.check_links(ids),
            StepKind::Repeat(_) | StepKind::Helper => {}
            _ if callee.parameters.iter().any(|parameter| sweeps_parameter(step, parameter)) => {}
            _ => {
                let message = format!("\"{}\" cannot be called, since this speaks of whole cases", callee.name.value);
                let hint = "move it to the caller, and pass any value that it gives as an argument";
                return self.refuse(error(NOT_CALLABLE, step.span, message).hint(hint));
            }
        }
        Ok(())
    }
}
