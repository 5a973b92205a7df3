//! Nodes, their calls and `condact`.

use super::builder::Clock;
use super::expr::Tense;
use super::types::Ty;
use super::{Checked, Flat, Translation, declare, unknown};
use crate::syntax::{self, Form, Name, Node};
use crate::{Property, codes};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::model::{Expr, Instance, Role, SignalId};
use ironbird_ir::op::{Binary, Unary};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub(super) struct Variable {
    pub ty: Ty,
    pub signals: Vec<SignalId>,
}

/// One instance of a node.
pub(super) struct Scope<'a> {
    pub variables: FxHashMap<&'a str, Variable>,
    pub clock: Clock,
    /// As in JKind, calls that are written alike are one call.
    calls: FxHashMap<String, Variable>,
    /// How many instances of each node it has.
    counts: FxHashMap<String, usize>,
}

impl Scope<'_> {
    pub fn new(clock: Clock) -> Self {
        let (variables, calls, counts) = Default::default();
        Scope { variables, clock, calls, counts }
    }

    fn variable(&self, name: Name) -> Checked<&Variable> {
        self.variables.get(name.text).ok_or_else(|| unknown("variable", name, self.variables.keys().copied()))
    }

    /// What fields and literal indices name of a variable. Finding it so spares a copy of all the rest.
    pub fn part(&self, expr: &syntax::Expr) -> Option<(&Ty, &[SignalId])> {
        if let Form::Name(name) = expr.form {
            return self.variables.get(name.text).map(|variable| (&variable.ty, &variable.signals[..]));
        }
        let whole = expr.operands.first().filter(|_| matches!(expr.form, Form::Field(_) | Form::Element))?;
        let (ty, signals) = self.part(whole)?;
        let (start, ty) = match (ty, &expr.form, &expr.operands.last()?.form) {
            (Ty::Record(record), Form::Field(name), _) => record.field(name.text)?,
            (Ty::Array(element, len), Form::Element, &Form::Int(at)) if (at as u64) < *len as u64 => {
                (at as usize * element.size(), &**element)
            }
            _ => return None,
        };
        Some((ty, &signals[start..][..ty.size()]))
    }

    /// Several variables as one tuple.
    fn joined<'n>(&self, names: impl IntoIterator<Item = Name<'n>>) -> Checked<Variable> {
        let variables = names.into_iter().map(|name| self.variable(name)).collect::<Checked<Vec<_>>>()?;
        let signals = variables.iter().flat_map(|variable| variable.signals.iter().copied()).collect();
        Ok(Variable { ty: Ty::tuple(variables.iter().map(|variable| variable.ty.clone())), signals })
    }
}

impl<'a> Translation<'a> {
    pub fn main(&mut self, node: &'a Node<'a>) -> Checked<()> {
        self.expanding("node", node.name, |this| this.instance(node, this.builder.base, None)).map(drop)
    }

    /// Gives the outputs. Only the main node has no arguments.
    fn instance(&mut self, node: &'a Node<'a>, clock: Clock, arguments: Option<(Flat, Span)>) -> Checked<Variable> {
        let (body, is_main) = (node.body.as_ref().expect("a function has no instances"), arguments.is_none());
        let mut scope = Scope::new(clock);
        for (declared, role) in [(&node.inputs, Role::Input), (&node.outputs, Role::Output), (&body.locals, Role::Var)]
        {
            for (name, ty) in declared {
                let (ty, role) = (self.ty(ty)?, if is_main { role } else { Role::Var });
                let cells = ty.cells(&self.builder.qualified(name.text));
                let signals = cells.into_iter().map(|cell| self.builder.signal(cell, role, name.span)).collect();
                declare(&mut scope.variables, *name, Variable { ty, signals })?;
                self.check_size(name.span)?;
            }
        }
        if let Some((arguments, span)) = arguments {
            self.assign(&scope.joined(node.inputs.iter().map(|input| input.0))?, arguments, span)?;
        }
        for &name in &body.properties {
            self.property(name, &scope)?;
        }
        check_definitions(node, body, &scope)?;
        for (targets, value) in &body.equations {
            let span = targets.first().map_or(value.span, |first| first.span.to(value.span));
            let (targets, value) = (scope.joined(targets.iter().copied())?, self.expr(value, &mut scope, Tense::NOW)?);
            self.assign(&targets, value, span)?;
        }
        for assertion in &body.assertions {
            self.assertion(assertion, &mut scope, is_main)?;
        }
        scope.joined(node.outputs.iter().map(|output| output.0))
    }

    fn assign(&mut self, targets: &Variable, value: Flat, span: Span) -> Checked<()> {
        let scalars = self.conform(value, &targets.ty, span)?;
        targets.signals.iter().zip(scalars).for_each(|(&target, value)| self.builder.define(target, value, span));
        Ok(())
    }

    pub fn values_of(&self, variable: &Variable, span: Span) -> Flat {
        Flat {
            ty: variable.ty.clone(),
            scalars: variable.signals.iter().map(|&signal| self.builder.read(signal, span)).collect(),
        }
    }

    fn property(&mut self, name: Name, scope: &Scope) -> Checked<()> {
        let span = name.span;
        let mut holds = self.conform(self.values_of(scope.variable(name)?, span), &Ty::BOOL, span)?[0];
        if let Some(active) = scope.clock.active {
            let idle = self.builder.unary(Unary::Not, self.builder.read(active, span), span);
            holds = self.builder.binary(Binary::Or, idle, holds, span);
        }
        self.properties.push(Property {
            name: self.builder.qualified(name.text),
            holds: self.builder.set_aside(holds),
            span,
        });
        Ok(())
    }

    fn assertion(&mut self, assertion: &'a syntax::Expr<'a>, scope: &mut Scope<'a>, is_main: bool) -> Checked<()> {
        if is_main {
            let holds = self.typed(assertion, &Ty::BOOL, scope, Tense::NOW)?[0];
            self.builder.assume(holds);
        } else {
            let warning =
                Diagnostic::warning(codes::IGNORED_ASSERTION, "an assertion outside the main node is ignored");
            self.warnings.push(warning.at(assertion.span));
        }
        Ok(())
    }

    /// A call, or a `condact` around one.
    pub fn call(&mut self, call: &'a syntax::Expr<'a>, scope: &mut Scope<'a>) -> Checked<Variable> {
        let key = call.text.split_whitespace().collect::<Vec<_>>().join(" ");
        // Without its line break, a comment would swallow what follows.
        let key = if key.contains("--") { call.text.into() } else { key };
        if let Some(outputs) = scope.calls.get(&key) {
            return Ok(outputs.clone());
        }
        let outputs = match call.form {
            Form::Call(name) => self.expand(name, call, scope.clock, scope)?,
            _ => self.condact(call, scope)?,
        };
        scope.calls.insert(key, outputs.clone());
        Ok(outputs)
    }

    fn expand(
        &mut self,
        name: Name<'a>,
        call: &'a syntax::Expr<'a>,
        clock: Clock,
        scope: &mut Scope<'a>,
    ) -> Checked<Variable> {
        let node = *self.nodes.get(name.text).ok_or_else(|| unknown("node", name, self.nodes.keys().copied()))?;
        let arguments = self.tuple(&call.operands, scope, Tense::NOW)?;
        if node.body.is_none() {
            return self.apply(node, arguments, call.span);
        }
        let kind = match clock.active {
            _ if clock != scope.clock => "~condact",
            Some(_) => "~clocked",
            None => "",
        };
        let count = scope.counts.entry(format!("{}{kind}", name.text)).or_default();
        let (path, parent) = (self.builder.qualified(&format!("{}{kind}~{count}", name.text)), self.builder.instance);
        *count += 1;
        let model = &mut self.builder.model;
        let instance =
            Instance { path, component: name.text.into(), parent: Some(parent), period: model.tick, span: call.span };
        self.builder.instance = model.instances.push(instance);
        let outputs = self.expanding("node", name, |this| this.instance(node, clock, Some((arguments, call.span))));
        self.builder.instance = parent;
        outputs
    }

    fn condact(&mut self, condact: &'a syntax::Expr<'a>, scope: &mut Scope<'a>) -> Checked<Variable> {
        let span = condact.span;
        let [condition, call @ syntax::Expr { form: Form::Call(name), .. }, defaults @ ..] = &condact.operands[..]
        else {
            return Err(
                Diagnostic::error(codes::SYNTAX, "`condact` takes a clock, a call and the first outputs").at(span)
            );
        };
        let condition = self.typed(condition, &Ty::BOOL, scope, Tense::NOW)?[0];
        let clock = self.builder.clock(scope.clock, condition);
        let (outputs, defaults) = (self.expand(*name, call, clock, scope)?, self.tuple(defaults, scope, Tense::NOW)?);
        let (defaults, builder) = (self.conform(defaults, &outputs.ty, span)?, &mut self.builder);
        let hold = |(&output, default): (&SignalId, Expr)| {
            let held = builder.unnamed(default.ty, Role::Var, span);
            let idle = builder.arrow(builder.base, default, builder.prev(held, span), span);
            let active = builder.read(clock.active.expect("it has a condition"), span);
            let value = builder.choose(active, builder.read(output, span), idle, span);
            builder.define(held, value, span);
            held
        };
        Ok(Variable { signals: outputs.signals.iter().zip(defaults).map(hold).collect(), ty: outputs.ty })
    }
}

fn check_definitions(node: &Node, body: &syntax::Body, scope: &Scope) -> Checked<()> {
    let refusal = |name: &Name, why: &str| {
        Err(Diagnostic::error(codes::DEFINITION, format!("`{}` {why}", name.text)).at(name.span))
    };
    let mut listed = FxHashSet::default();
    if let Some(name) = body.properties.iter().find(|name| !listed.insert(name.text)) {
        return refusal(name, "is a property twice");
    }
    let mut undefined: FxHashSet<&str> = node.outputs.iter().chain(&body.locals).map(|(name, _)| name.text).collect();
    for target in body.equations.iter().flat_map(|(targets, _)| targets) {
        scope.variable(*target)?;
        if !undefined.remove(target.text) {
            return refusal(target, "is an input, or has an equation already");
        }
    }
    let missing = node.outputs.iter().chain(&body.locals).find(|(name, _)| undefined.contains(name.text));
    missing.map_or(Ok(()), |(name, _)| refusal(name, "has no equation"))
}
