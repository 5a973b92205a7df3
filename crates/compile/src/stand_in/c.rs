//! The arguments of `c(...)`.

use super::Tie;
use super::codes::BAD_STAND_IN;
use crate::builder::Builder;
use crate::namespace::repeated_names;
use crate::report::{Checked, error, gather};
use ironbird_ir::c::{CCode, Layout, StepFunction, Variable, Written};
use ironbird_ir::foreign::{Flow, Implementation};
use ironbird_ir::model::{InstanceId, Type};
use ironbird_ir::{Range, Value};
use ironbird_syntax::ast::{self, ExprKind};
use rustc_hash::FxHashMap;

const ARGUMENTS: &str = "sources step init terminate every first include defines inputs outputs params simulink layout";

/// Each argument's values: the elements of an array, or the one value.
type Arguments<'e> = FxHashMap<&'e str, &'e [ast::Expr]>;

impl Builder<'_> {
    pub(super) fn c_stand_in(
        &mut self,
        part: InstanceId,
        written: &ast::Instance,
        ties: &[Tie],
    ) -> Checked<Implementation> {
        let arguments = self.c_arguments(written)?;
        let simulink = self.c_text(&arguments, "simulink")?;
        let usual = |suffix: &str| {
            simulink.as_ref().map(|model| Written { text: format!("{}_{suffix}", model.text), span: model.span })
        };
        let mut variables = Vec::new();
        let (mut holders, mut defines) = (Vec::new(), self.c_texts(&arguments, "defines")?);
        for (flow, name, letter) in
            [(Flow::Input, "inputs", "U"), (Flow::Output, "outputs", "Y"), (Flow::Param, "params", "P")]
        {
            let (given, usual) = (self.c_text(&arguments, name)?, usual(letter));
            // The coders call a struct `model_U` or `rtU`. With this macro, both kinds of code have the first.
            let renaming = usual.iter().filter(|_| given.is_none());
            defines.extend(renaming.map(|usual| Written { text: format!("rt{letter}={}", usual.text), ..*usual }));
            holders.push((flow, given.or(usual).filter(|holder| !holder.text.is_empty())));
        }
        for tie in ties {
            let holder =
                holders.iter().find(|(flow, _)| *flow == tie.port.flow).and_then(|(_, holder)| holder.as_ref());
            variables.push(self.c_variable(tie, holder, written));
        }
        let code = CCode {
            sources: self.c_texts(&arguments, "sources")?,
            include: self.c_texts(&arguments, "include")?,
            defines,
            init: self.c_text(&arguments, "init")?.or(usual("initialize")),
            terminate: self.c_text(&arguments, "terminate")?,
            steps: self.c_steps(part, &arguments, usual("step"))?,
            variables,
            layout: self.c_layout(&arguments)?.or(simulink.as_ref().map(|_| Layout::ColumnMajor)),
            span: written.span,
            built: None,
        };
        if code.sources.is_empty() || code.steps.is_empty() {
            let hint = "write `c(sources = [\"a.c\"], step = \"a_step\")`";
            return self.refuse(error(BAD_STAND_IN, written.span, "`c` needs `sources` and a `step`").hint(hint));
        }
        Ok(Implementation::C(Box::new(code)))
    }

    fn c_arguments<'e>(&mut self, written: &'e ast::Instance) -> Checked<Arguments<'e>> {
        repeated_names(written.args.iter().filter_map(|arg| arg.name.as_ref()))
            .for_each(|repeat| self.complain(repeat));
        let arguments = gather(written.args.iter().map(|arg| {
            let name = self.argument_name(arg)?;
            if !ARGUMENTS.split(' ').any(|known| known == name.text) {
                let diagnostic = error(BAD_STAND_IN, name.span, format!("`c` takes no `{}`", name.text));
                let diagnostic = diagnostic.hint(format!("it takes `{}`", ARGUMENTS.replace(' ', "`, `")));
                return self.refuse(diagnostic.suggest(&name.text, ARGUMENTS.split(' ')));
            }
            let values =
                if let ExprKind::Array(all) = &arg.value.kind { all } else { std::slice::from_ref(&arg.value) };
            Ok((name.text.as_str(), values))
        }))?;
        Ok(arguments.into_iter().collect())
    }

    fn c_texts(&mut self, arguments: &Arguments, name: &str) -> Checked<Vec<Written>> {
        gather(arguments.get(name).into_iter().copied().flatten().map(|value| match &value.kind {
            ExprKind::Text(text) => Ok(Written { text: text.clone(), span: value.span }),
            _ => self.refuse(error(BAD_STAND_IN, value.span, format!("`{name}` takes text in quotes"))),
        }))
    }

    fn c_text(&mut self, arguments: &Arguments, name: &str) -> Checked<Option<Written>> {
        let mut texts = self.c_texts(arguments, name)?;
        match texts.get(1) {
            Some(second) => self.refuse(error(BAD_STAND_IN, second.span, format!("`{name}` takes one value"))),
            None => Ok(texts.pop()),
        }
    }

    fn c_layout(&mut self, arguments: &Arguments) -> Checked<Option<Layout>> {
        let Some(layout) = self.c_text(arguments, "layout")? else { return Ok(None) };
        match layout.text.as_str() {
            "row-major" => Ok(Some(Layout::RowMajor)),
            "column-major" => Ok(Some(Layout::ColumnMajor)),
            _ => self.refuse(error(BAD_STAND_IN, layout.span, "`layout` is \"row-major\" or \"column-major\"")),
        }
    }

    /// Simulink numbers the functions of a model with several rates, and calls them all in the first step.
    fn c_steps(
        &mut self,
        part: InstanceId,
        arguments: &Arguments,
        simulink: Option<Written>,
    ) -> Checked<Vec<StepFunction>> {
        let mut calls = self.c_texts(arguments, "step")?;
        if let Some(usual) = simulink.as_ref().filter(|_| calls.is_empty()) {
            let numbered = |rate| Written { text: format!("{}{rate}", usual.text), span: usual.span };
            calls = match arguments.get("every").map(|periods| periods.len()) {
                Some(rates @ 2..) => (0..rates).map(numbered).collect(),
                _ => vec![usual.clone()],
            };
        }
        let every = self.step_counts(part, arguments, "every", calls.len())?.unwrap_or_else(|| vec![1; calls.len()]);
        let usual = || if simulink.is_some() { vec![1; calls.len()] } else { every.clone() };
        let first = self.step_counts(part, arguments, "first", calls.len())?.unwrap_or_else(usual);
        Ok(calls
            .into_iter()
            .zip(first)
            .zip(every)
            .map(|((call, first), every)| StepFunction { call, first, every })
            .collect())
    }

    /// One time for each step function, in the part's own steps.
    fn step_counts(
        &mut self,
        part: InstanceId,
        arguments: &Arguments,
        name: &str,
        functions: usize,
    ) -> Checked<Option<Vec<u64>>> {
        let Some(times @ [one, ..]) = arguments.get(name) else { return Ok(None) };
        if times.len() != functions {
            let message = format!("`{name}` takes a time for each step function, and there are {functions}");
            return self.refuse(error(BAD_STAND_IN, one.span, message));
        }
        let period = self.model.instances[part].period;
        let counts = gather(times.iter().map(|time| {
            let length = self.positive_period(time)?;
            self.check_on_grid(length, period, time.span).map(|()| (length / period) as u64)
        }));
        counts.map(Some)
    }

    fn c_variable(&self, tie: &Tie, holder: Option<&Written>, written: &ast::Instance) -> Variable {
        let (port, signal) = (&tie.port.name, &self.model.signals[tie.port.signal]);
        let place = tie.mapped.clone().unwrap_or_else(|| match holder {
            Some(holder) => Written { text: format!("{}.{port}", holder.text), span: holder.span },
            None => Written { text: port.clone(), span: written.span },
        });
        let range = match signal.ty {
            Type::Enum(id) => {
                Some(Range { min: Value::Int(0), max: Value::Int(self.model.enums[id].variants.len() as i64 - 1) })
            }
            _ => signal.range,
        };
        Variable {
            port: port.clone(),
            place,
            flow: tie.port.flow,
            ty: signal.ty,
            shape: tie.shape.clone(),
            range,
            access: None,
        }
    }
}
