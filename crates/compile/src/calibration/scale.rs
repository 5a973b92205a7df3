//! Between an object's physical values and those of the type that tests give it: the type of its tie.

use crate::expr::Place;
use ironbird_diagnostic::Diagnostic;
use ironbird_formats::a2l::Variable;
use ironbird_formats::a2l::codes::BAD_TIE;
use ironbird_formats::names::key;
use ironbird_formats::text;
use ironbird_formats::unit::Conversion;
use ironbird_ir::Word;
use ironbird_ir::calibration::{Curve, Number};
use ironbird_ir::model::{Model, Type};

pub(super) struct Scale {
    pub ty: Type,
    pub unit: Option<String>,
    /// What a physical 1 is in the type: for a duration, in nanoseconds.
    pub factor: f64,
    /// For each variant of an enum, its raw value.
    pub variants: Vec<f64>,
    /// For each label that is a variant: its least and greatest raw value, and the variant's position.
    ranges: Vec<(f64, f64, usize)>,
}

impl Scale {
    pub fn new(model: &Model, name: &str, variable: &Variable, tie: Option<&Place>) -> Result<Self, Diagnostic> {
        let (conversion, is_float) = (&variable.conversion, matches!(variable.record.field().number, Number::Float(_)));
        let ty = if conversion.labels.is_empty() || is_float { Type::Real } else { Type::Int };
        let mut scale =
            Self { ty, unit: conversion.unit.clone(), factor: 1.0, variants: Vec::new(), ranges: Vec::new() };
        let Some(tie) = tie else { return Ok(scale) };
        let signal = &model.signals[tie.first];
        let member = signal.name.split('[').next().unwrap_or_default();
        let misfit =
            |cause: String| Diagnostic::error(BAD_TIE, format!("`{name}` cannot be tied to `{member}`: {cause}"));
        if tie.shape != variable.shape {
            return Err(misfit(format!("it has {}, and that has {}", sizes(&variable.shape), sizes(&tie.shape))));
        }
        match (signal.ty, conversion.unit.as_deref(), signal.unit.as_deref()) {
            (Type::Duration, unit, _) => {
                let unit = unit.ok_or_else(|| misfit("a duration needs a unit of time".into()))?;
                scale.factor = Conversion::between(unit, "ns").map_err(misfit)?.apply(1.0);
            }
            (Type::Enum(id), ..) => {
                scale.match_variants(&model.enums[id].variants, &conversion.labels).map_err(misfit)?
            }
            (_, Some(own), Some(other)) if !is_same(own, other) => {
                return Err(misfit(format!("it is in {own}, and that is in {other}{}", text::doubt(own))));
            }
            _ => {}
        }
        let unit = signal.unit.clone().or(scale.unit).filter(|_| matches!(signal.ty, Type::Real | Type::Int));
        Ok(Self { ty: signal.ty, unit, ..scale })
    }

    fn match_variants(&mut self, variants: &[String], labels: &[(String, f64, f64)]) -> Result<(), String> {
        for (position, variant) in variants.iter().enumerate() {
            let is_exact = labels.iter().any(|(label, ..)| label == variant);
            let own = labels
                .iter()
                .filter(|(label, ..)| if is_exact { label == variant } else { key(label) == key(variant) });
            let &(_, raw, _) = own.clone().next().ok_or_else(|| format!("it has no label `{variant}`"))?;
            self.variants.push(raw);
            self.ranges.extend(own.map(|&(_, least, greatest)| (least, greatest, position)));
        }
        self.ranges.sort_by(|one, other| one.0.total_cmp(&other.0));
        Ok(())
    }

    /// From a physical value to what the port of a C part takes, which for a duration is seconds.
    pub fn reading(&self) -> Curve {
        let position =
            |&(least, greatest, position): &(f64, f64, usize)| (least, greatest, Curve::Number(position as f64));
        match self.ty {
            Type::Enum(_) => Curve::ranges(self.ranges.iter().map(position), f64::NAN),
            Type::Duration => Curve::Input.times(self.factor).over(Curve::Number(1e9)),
            _ => Curve::Input,
        }
    }

    /// From a value of the type, as a real, to a physical one.
    pub fn physical(&self) -> Curve {
        match self.ty {
            Type::Enum(_) => Curve::nearest(&Vec::from_iter((0..).map(f64::from).zip(self.variants.iter().copied()))),
            _ => Curve::Input.over(Curve::Number(self.factor)),
        }
    }

    /// The value of the type that a physical one is nearest to.
    pub fn word(&self, physical: f64) -> Option<Word> {
        match self.ty {
            Type::Real => Some(physical.to_bits()),
            Type::Bool => Some((physical != 0.0).into()),
            Type::Enum(_) => {
                Some(self.reading().at(physical)).filter(|position| !position.is_nan()).map(|position| position as Word)
            }
            Type::Int | Type::Duration => Some((physical * self.factor).round() as i64 as Word),
        }
    }

    pub fn label(&self, labels: &[(String, f64, f64)], written: &str) -> Option<Word> {
        let loosely = || {
            let mut alike = labels.iter().filter(|(label, ..)| key(label) == key(written));
            alike.next().filter(|_| alike.next().is_none())
        };
        self.word(labels.iter().find(|(label, ..)| label == written).or_else(loosely)?.1)
    }
}

fn is_same(unit: &str, other: &str) -> bool {
    Conversion::between(unit, other)
        .is_ok_and(|conversion| [0.0, 1.0].map(|value| conversion.apply(value)) == [0.0, 1.0])
}

fn sizes(shape: &[u32]) -> String {
    match shape.iter().map(u32::to_string).collect::<Vec<_>>().join(" x ") {
        none if none.is_empty() => "one value".into(),
        sizes => format!("{sizes} values"),
    }
}
