//! Records and arrays.

use super::builder::constant;
use super::expr::Tense;
use super::node::Scope;
use super::types::Ty;
use super::{Checked, Flat, Translation, index, unknown};
use crate::codes;
use crate::syntax::{Expr, Name};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::Value;
use ironbird_ir::model::ExprKind;
use ironbird_ir::op::Binary;

impl<'a> Translation<'a> {
    pub fn array(&mut self, array: &'a Expr<'a>, scope: &mut Scope<'a>, tense: Tense) -> Checked<Flat> {
        let Flat { ty: element, mut scalars } = self.expr(&array.operands[0], scope, tense)?;
        let ty = Ty::Array(element.clone().into(), array.operands.len()).limited(array.span)?;
        for item in &array.operands[1..] {
            scalars.extend(self.typed(item, &element, scope, tense)?);
        }
        Ok(Flat { ty, scalars })
    }

    pub fn record(
        &mut self,
        name: Name<'a>,
        fields: &[Name<'a>],
        values: &'a [Expr<'a>],
        scope: &mut Scope<'a>,
        tense: Tense,
    ) -> Checked<Flat> {
        let ty = self.named_type(name)?;
        let Ty::Record(record) = &ty else { return Err(self.mismatch("a record type", &ty, name.span)) };
        let known = || record.fields.iter().map(|field| field.0.as_str());
        if let Some(&field) = fields.iter().find(|field| known().all(|known| known != field.text)) {
            return Err(unknown("field", field, known()));
        }
        let (given, mut scalars) = (index(fields.iter().copied().zip(values))?, Vec::new());
        for (field, ty) in &record.fields {
            let missing = || Diagnostic::error(codes::TYPE, format!("the field `{field}` has no value")).at(name.span);
            scalars.extend(self.typed(given.get(field.as_str()).ok_or_else(missing)?, ty, scope, tense)?);
        }
        Ok(Flat { ty, scalars })
    }

    /// Reads a field or, given a second operand, replaces it.
    pub fn field(
        &mut self,
        name: Name,
        operands: &'a [Expr<'a>],
        scope: &mut Scope<'a>,
        tense: Tense,
    ) -> Checked<Flat> {
        let Flat { ty, mut scalars } = self.expr(&operands[0], scope, tense)?;
        let Ty::Record(record) = &ty else { return Err(self.mismatch("a record", &ty, operands[0].span)) };
        let known = || record.fields.iter().map(|field| field.0.as_str());
        let (start, field) = record.field(name.text).ok_or_else(|| unknown("field", name, known()))?;
        let place = &mut scalars[start..start + field.size()];
        let Some(value) = operands.get(1) else { return Ok(Flat { ty: field.clone(), scalars: place.into() }) };
        place.copy_from_slice(&self.typed(value, field, scope, tense)?);
        Ok(Flat { ty, scalars })
    }

    /// Reads an element or replaces it. As in JKind, an index outside the array reads the last, and replaces none.
    pub fn element(&mut self, expr: &'a Expr<'a>, scope: &mut Scope<'a>, tense: Tense) -> Checked<Flat> {
        let (span, operands) = (expr.span, &expr.operands);
        let Flat { ty, scalars } = self.expr(&operands[0], scope, tense)?;
        let Ty::Array(element, len) = &ty else { return Err(self.mismatch("an array", &ty, operands[0].span)) };
        let position = self.typed(&operands[1], &Ty::INT, scope, tense)?[0];
        if matches!(position.kind, ExprKind::Const(position) if position.word() >= *len as u64) {
            return Err(
                Diagnostic::error(codes::TYPE, format!("this index is outside an array of {len}")).at(operands[1].span)
            );
        }
        let value = operands.get(2).map(|value| self.typed(value, element, scope, tense)).transpose()?;
        let builder = &mut self.builder;
        let position = builder.shared(position);
        let tests: Vec<_> = (0..*len as i64)
            .map(|at| builder.binary(Binary::Eq, position, constant(Value::Int(at), span), span))
            .collect();
        let elements = scalars.chunks(element.size()).zip(tests);
        let Some(value) = value else {
            let mut elements = elements.rev();
            let last = elements.next().map_or_else(Vec::new, |last| last.0.to_vec());
            let scalars = elements.fold(last, |later, (own, test)| builder.choose_each(test, own, &later, span));
            return Ok(Flat { ty: (**element).clone(), scalars });
        };
        let value: Vec<_> = value.into_iter().map(|scalar| builder.shared(scalar)).collect();
        let scalars = elements.flat_map(|(own, test)| builder.choose_each(test, &value, own, span)).collect();
        Ok(Flat { ty, scalars })
    }
}
