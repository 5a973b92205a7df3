//! Lustre's types, and the scalars that they consist of.

use super::{Checked, Flat, Translation, declare, index, unknown};
use crate::codes;
use crate::syntax::{self, Name};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::model::{Expr, ExprKind, Type};
use ironbird_ir::{Enumeration, Range, Value};
use std::rc::Rc;

/// The most scalars in one value.
const MAX_SIZE: usize = 100_000;

#[derive(Clone, Debug)]
pub(super) enum Ty {
    Scalar(Type, Option<Range>),
    Record(Rc<Record>),
    Array(Rc<Ty>, usize),
    /// Never nested, and never of one item.
    Tuple(Vec<Ty>),
}

#[derive(Debug)]
pub(super) struct Record {
    pub name: String,
    pub fields: Vec<(String, Ty)>,
    size: usize,
}

impl Record {
    /// Where a field's scalars start, and its type.
    pub fn field(&self, name: &str) -> Option<(usize, &Ty)> {
        let position = self.fields.iter().position(|field| field.0 == name)?;
        Some((self.fields[..position].iter().map(|field| field.1.size()).sum(), &self.fields[position].1))
    }
}

/// One scalar of a value.
pub(super) struct Cell {
    pub name: String,
    pub ty: Type,
    pub range: Option<Range>,
}

impl Ty {
    pub const BOOL: Ty = Ty::Scalar(Type::Bool, None);
    pub const INT: Ty = Ty::Scalar(Type::Int, None);
    pub const REAL: Ty = Ty::Scalar(Type::Real, None);

    pub fn tuple(items: impl IntoIterator<Item = Ty>) -> Ty {
        let flatten = |item| if let Ty::Tuple(items) = item { items } else { vec![item] };
        let mut items: Vec<Ty> = items.into_iter().flat_map(flatten).collect();
        if items.len() == 1 { items.remove(0) } else { Ty::Tuple(items) }
    }

    pub fn size(&self) -> usize {
        match self {
            Ty::Scalar(..) => 1,
            Ty::Record(record) => record.size,
            Ty::Array(element, len) => element.size().saturating_mul(*len),
            Ty::Tuple(items) => items.iter().map(Ty::size).sum(),
        }
    }

    /// A subrange counts as an int.
    pub fn matches(&self, other: &Ty) -> bool {
        match (self, other) {
            (Ty::Scalar(a, _), Ty::Scalar(b, _)) => a == b,
            (Ty::Record(a), Ty::Record(b)) => a.name == b.name,
            (Ty::Array(a, m), Ty::Array(b, n)) => m == n && a.matches(b),
            (Ty::Tuple(a), Ty::Tuple(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.matches(b)),
            _ => false,
        }
    }

    /// The scalars of a variable called `name`.
    pub fn cells(&self, name: &str) -> Vec<Cell> {
        match self {
            &Ty::Scalar(ty, range) => vec![Cell { name: name.into(), ty, range }],
            Ty::Record(record) => {
                record.fields.iter().flat_map(|(field, ty)| ty.cells(&format!("{name}.{field}"))).collect()
            }
            Ty::Array(element, len) => (0..*len).flat_map(|index| element.cells(&format!("{name}[{index}]"))).collect(),
            Ty::Tuple(items) => {
                items.iter().enumerate().flat_map(|(index, ty)| ty.cells(&format!("{name}.{index}"))).collect()
            }
        }
    }

    pub fn limited(self, span: Span) -> Checked<Ty> {
        let refusal = || {
            Diagnostic::error(codes::UNSUPPORTED, format!("a value must have from 1 to {MAX_SIZE} scalars")).at(span)
        };
        if (1..=MAX_SIZE).contains(&self.size()) { Ok(self) } else { Err(refusal()) }
    }
}

impl<'a> Translation<'a> {
    pub fn ty(&mut self, ty: &'a syntax::Type<'a>) -> Checked<Ty> {
        match *ty {
            syntax::Type::Named(name) => self.named_type(name),
            syntax::Type::Subrange(min, max) => {
                Ok(Ty::Scalar(Type::Int, Some(Range { min: Value::Int(min), max: Value::Int(max) })))
            }
            syntax::Type::Array(ref element, len, span) => Ty::Array(self.ty(element)?.into(), len).limited(span),
            syntax::Type::Record(_) | syntax::Type::Enum(_) => unreachable!("these stand only in a definition"),
        }
    }

    pub fn named_type(&mut self, name: Name<'a>) -> Checked<Ty> {
        let definition = match (name.text, self.resolved.get(name.text)) {
            ("bool", _) => return Ok(Ty::BOOL),
            ("int", _) => return Ok(Ty::INT),
            ("real", _) => return Ok(Ty::REAL),
            (_, Some(ty)) => return Ok(ty.clone()),
            _ => *self.types.get(name.text).ok_or_else(|| unknown("type", name, self.types.keys().copied()))?,
        };
        let ty = self.expanding("type", name, |this| match definition {
            syntax::Type::Record(fields) => this.record_type(name, fields),
            syntax::Type::Enum(variants) => this.enumeration(name, variants),
            other => this.ty(other),
        })?;
        self.resolved.insert(name.text, ty.clone());
        Ok(ty)
    }

    fn record_type(&mut self, name: Name, fields: &'a [(Name<'a>, syntax::Type<'a>)]) -> Checked<Ty> {
        index(fields.iter().map(|field| (field.0, ())))?;
        let fields = fields
            .iter()
            .map(|(field, ty)| Ok((field.text.into(), self.ty(ty)?)))
            .collect::<Checked<Vec<(_, Ty)>>>()?;
        let size = fields.iter().map(|field| field.1.size()).sum();
        Ty::Record(Record { name: name.text.into(), fields, size }.into()).limited(name.span)
    }

    fn enumeration(&mut self, name: Name, variants: &[Name<'a>]) -> Checked<Ty> {
        let names = variants.iter().map(|variant| variant.text.into()).collect();
        let ty = Type::Enum(self.builder.model.enums.push(Enumeration { name: name.text.into(), variants: names }));
        for (position, &variant) in (0..).zip(variants) {
            let scalars = vec![Expr { kind: ExprKind::Const(Value::Int(position)), ty, span: variant.span }];
            declare(&mut self.values, variant, Flat { ty: Ty::Scalar(ty, None), scalars })?;
            if let Some(constant) = self.constants.get(variant.text) {
                declare(&mut self.values, constant.name, Flat { ty: Ty::INT, scalars: Vec::new() })?;
            }
        }
        Ok(Ty::Scalar(ty, None))
    }

    pub fn show(&self, ty: &Ty) -> String {
        match ty {
            Ty::Scalar(Type::Bool, _) => "bool".into(),
            Ty::Scalar(Type::Real, _) => "real".into(),
            Ty::Scalar(Type::Enum(id), _) => self.builder.model.enums[*id].name.clone(),
            Ty::Scalar(..) => "int".into(),
            Ty::Record(record) => record.name.clone(),
            Ty::Array(element, len) => format!("{}[{len}]", self.show(element)),
            Ty::Tuple(items) => {
                format!("({})", items.iter().map(|item| self.show(item)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn mismatch(&self, expected: &str, found: &Ty, span: Span) -> Diagnostic {
        Diagnostic::error(codes::TYPE, format!("expected {expected}, found `{}`", self.show(found))).at(span)
    }

    /// The scalars of a value that has to be of a type.
    pub fn conform(&self, value: Flat, ty: &Ty, span: Span) -> Checked<Vec<Expr>> {
        if value.ty.matches(ty) {
            Ok(value.scalars)
        } else {
            Err(self.mismatch(&format!("`{}`", self.show(ty)), &value.ty, span))
        }
    }
}
