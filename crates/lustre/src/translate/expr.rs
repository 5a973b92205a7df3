//! Expressions, and the operators of time.

use super::builder::constant;
use super::node::{Scope, Variable};
use super::types::Ty;
use super::{Checked, Flat, Translation, unknown};
use crate::codes;
use crate::syntax::{self, Form, Name};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::Value;
use ironbird_ir::model::Expr;

/// The most expressions and signals that a program may expand to.
const MAX_SIZE: usize = 3_000_000;
/// Of an expression together with the constants and nodes that it uses.
const MAX_DEPTH: u32 = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Tense {
    /// The `pre` that it stands in. One without another operator of time in it is moved down to the variables.
    pre: Option<Span>,
    /// Whether it stands on the right of an arrow, and so is not looked at in the first tick.
    guarded: bool,
}

impl Tense {
    pub const NOW: Tense = Tense { pre: None, guarded: false };
}

impl Flat {
    pub fn scalar(expr: Expr) -> Flat {
        Flat { ty: Ty::Scalar(expr.ty, None), scalars: vec![expr] }
    }
}

impl<'a> Translation<'a> {
    pub fn check_size(&self, span: Span) -> Checked<()> {
        let model = &self.builder.model;
        let refusal =
            || Diagnostic::error(codes::UNSUPPORTED, format!("the program expands to more than {MAX_SIZE} operations"));
        if model.exprs.len() + model.signals.len() + model.instances.len() > MAX_SIZE {
            Err(refusal().at(span))
        } else {
            Ok(())
        }
    }

    pub fn typed(
        &mut self,
        expr: &'a syntax::Expr<'a>,
        ty: &Ty,
        scope: &mut Scope<'a>,
        tense: Tense,
    ) -> Checked<Vec<Expr>> {
        let value = self.expr(expr, scope, tense)?;
        self.conform(value, ty, expr.span)
    }

    pub fn tuple(&mut self, items: &'a [syntax::Expr<'a>], scope: &mut Scope<'a>, tense: Tense) -> Checked<Flat> {
        let items = items.iter().map(|item| self.expr(item, scope, tense)).collect::<Checked<Vec<_>>>()?;
        let scalars = items.iter().flat_map(|item| item.scalars.iter().copied()).collect();
        Ok(Flat { ty: Ty::tuple(items.into_iter().map(|item| item.ty)), scalars })
    }

    pub fn expr(&mut self, expr: &'a syntax::Expr<'a>, scope: &mut Scope<'a>, tense: Tense) -> Checked<Flat> {
        self.check_size(expr.span)?;
        if self.depth == MAX_DEPTH {
            let message = format!("with the definitions around it, this is more than {MAX_DEPTH} operators deep");
            return Err(Diagnostic::error(codes::UNSUPPORTED, message).at(expr.span));
        }
        self.depth += 1;
        let value = self.by_form(expr, scope, tense);
        self.depth -= 1;
        value
    }

    fn by_form(&mut self, expr: &'a syntax::Expr<'a>, scope: &mut Scope<'a>, tense: Tense) -> Checked<Flat> {
        let (span, operands) = (expr.span, &expr.operands[..]);
        Ok(match expr.form {
            Form::Bool(value) => Flat::scalar(constant(Value::Bool(value), span)),
            Form::Int(value) => Flat::scalar(constant(Value::Int(value), span)),
            Form::Real(value) => Flat::scalar(self.builder.real(value, span)),
            Form::Name(name) => match scope.variables.get(name.text) {
                Some(variable) => self.read(variable, scope, tense, span),
                None => self.constant(name, scope)?,
            },
            Form::Call(_) | Form::Condact => {
                let outputs = self.call(expr, scope)?;
                self.read(&outputs, scope, tense, span)
            }
            Form::Prefix("pre") => self.pre(&operands[0], scope, Tense { pre: Some(span), ..tense })?,
            Form::Infix("->") => {
                let Flat { ty, scalars } = self.expr(&operands[0], scope, tense)?;
                let later = self.typed(&operands[1], &ty, scope, Tense { guarded: true, ..tense })?;
                let arrow = |(first, later)| self.builder.arrow(scope.clock, first, later, span);
                Flat { ty, scalars: scalars.into_iter().zip(later).map(arrow).collect() }
            }
            Form::Prefix(operator) => {
                let operand = self.expr(&operands[0], scope, tense)?;
                Flat::scalar(self.prefix(operator, operand, span)?)
            }
            Form::Infix(operator) => {
                let left = self.expr(&operands[0], scope, tense)?;
                let right = self.typed(&operands[1], &left.ty, scope, tense)?;
                Flat::scalar(self.infix(operator, left, &right, span)?)
            }
            Form::If => {
                let (test, then) =
                    (self.typed(&operands[0], &Ty::BOOL, scope, tense)?[0], self.expr(&operands[1], scope, tense)?);
                let otherwise = self.typed(&operands[2], &then.ty, scope, tense)?;
                Flat { scalars: self.builder.choose_each(test, &then.scalars, &otherwise, span), ty: then.ty }
            }
            Form::Tuple => self.tuple(operands, scope, tense)?,
            Form::Array => self.array(expr, scope, tense)?,
            Form::Record(name, ref fields) => self.record(name, fields, operands, scope, tense)?,
            Form::Field(_) | Form::Element if scope.variables.contains_key(expr.text) => {
                self.read(&scope.variables[expr.text], scope, tense, span)
            }
            Form::Field(_) | Form::Element if let Some((ty, signals)) = scope.part(expr) => {
                self.read(&Variable { ty: ty.clone(), signals: signals.into() }, scope, tense, span)
            }
            Form::Field(field) | Form::WithField(field) => self.field(field, operands, scope, tense)?,
            Form::Element | Form::WithElement => self.element(expr, scope, tense)?,
        })
    }

    fn read(&mut self, variable: &Variable, scope: &Scope, tense: Tense, span: Span) -> Flat {
        let Some(pre) = tense.pre else { return self.values_of(variable, span) };
        let scalars = variable.signals.iter().map(|&signal| self.builder.pre(signal, scope.clock, tense.guarded, pre));
        Flat { ty: variable.ty.clone(), scalars: scalars.collect() }
    }

    fn pre(&mut self, operand: &'a syntax::Expr<'a>, scope: &mut Scope<'a>, tense: Tense) -> Checked<Flat> {
        if !operand.is_temporal {
            return self.expr(operand, scope, tense);
        }
        let Flat { ty, scalars } = self.expr(operand, scope, Tense::NOW)?;
        let signals = scalars.into_iter().map(|scalar| self.builder.set_aside(scalar)).collect();
        Ok(self.read(&Variable { ty, signals }, scope, tense, operand.span))
    }

    fn constant(&mut self, name: Name<'a>, scope: &Scope) -> Checked<Flat> {
        if !self.values.contains_key(name.text) {
            let known = || scope.variables.keys().chain(self.constants.keys()).chain(self.values.keys()).copied();
            let constant =
                *self.constants.get(name.text).ok_or_else(|| unknown("variable or constant", name, known()))?;
            let value = self.expanding("constant", name, |this| this.work_out(constant))?;
            self.values.insert(name.text, value);
        }
        let Flat { ty, scalars } = &self.values[name.text];
        Ok(Flat { ty: ty.clone(), scalars: scalars.iter().map(|&scalar| Expr { span: name.span, ..scalar }).collect() })
    }

    fn work_out(&mut self, constant: &'a syntax::Constant<'a>) -> Checked<Flat> {
        let span = constant.value.span;
        if constant.value.is_temporal {
            return Err(Diagnostic::error(codes::TYPE, "a constant cannot use `pre` or `->`").at(span));
        }
        let value = self.expr(&constant.value, &mut Scope::new(self.builder.base), Tense::NOW)?;
        let ty = constant.ty.as_ref().map_or_else(|| Ok(value.ty.clone()), |ty| self.ty(ty))?;
        let scalars = self.conform(value, &ty, span)?.into_iter().map(|scalar| self.builder.shared(scalar)).collect();
        Ok(Flat { ty, scalars })
    }
}
