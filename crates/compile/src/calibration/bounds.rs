//! What a characteristic may be: within the A2L's limits, its table and its data type, and no status code.

use super::scale::Scale;
use ironbird_formats::a2l::{Conversion, Variable};
use ironbird_ir::calibration::{Curve, Number};
use ironbird_ir::model::Type;
use ironbird_ir::{Range, Value, Word};

const NO_VALUE: &str = "no value that it can hold lies within its limits";
/// A limit that is printed with few digits must not lose the whole number that it stands for.
const SLACK: f64 = 1e-3;

pub(super) struct Bounds {
    pub to_raw: Curve,
    physical: [f64; 2],
    pub raw: [f64; 2],
}

impl Bounds {
    /// The error is the cause, in words.
    pub fn of(variable: &Variable) -> Result<Self, &'static str> {
        let (conversion, (least, greatest)) = (&variable.conversion, variable.record.range());
        let (from, to) = conversion.span.unwrap_or(variable.limits);
        let limits = [variable.limits.0.max(from), variable.limits.1.min(to)];
        if !conversion.choices.is_empty() {
            let mut choices = conversion.choices.clone();
            choices.retain(|(physical, raw)| {
                (limits[0]..=limits[1]).contains(physical)
                    && (least..=greatest).contains(raw)
                    && !conversion.statuses.iter().any(|&(from, to)| (from..=to).contains(raw))
            });
            let bounds = Self { to_raw: Curve::nearest(&choices), physical: limits, raw: [least, greatest] };
            return (!choices.is_empty()).then_some(bounds).ok_or(NO_VALUE);
        }
        let to_raw = conversion.raw.clone().ok_or("its conversion gives a physical value no single raw one")?;
        let raw = limits.map(|limit| to_raw.at(limit).clamp(least, greatest));
        let raw = without_statuses(conversion, raw).ok_or(NO_VALUE)?;
        let physical = [0, 1]
            .map(|end| if raw[end] == to_raw.at(limits[end]) { limits[end] } else { conversion.physical.at(raw[end]) });
        let mut raw = [raw[0].min(raw[1]), raw[0].max(raw[1])];
        if !matches!(variable.record.field().number, Number::Float(_)) {
            raw = [(raw[0] - SLACK).ceil(), (raw[1] + SLACK).floor()];
        }
        let fits = [limits[0], physical[0], physical[1], limits[1]].is_sorted() && raw.is_sorted();
        fits.then_some(Self { to_raw, physical, raw }).ok_or(NO_VALUE)
    }

    /// The range of a request, and the variants within it that the limits forbid.
    pub fn allowed(&self, scale: &Scale) -> Result<(Option<Range>, Vec<Word>), &'static str> {
        let [least, greatest] = self.physical;
        let holds = |physical: &f64| (least..=greatest).contains(physical);
        let ints = |min, max| Some(Range { min: Value::Int(min), max: Value::Int(max) });
        match scale.ty {
            Type::Real => Ok((Some(Range { min: Value::Real(least), max: Value::Real(greatest) }), Vec::new())),
            Type::Bool if holds(&0.0) && holds(&1.0) => Ok((None, Vec::new())),
            Type::Bool => Err("a bool needs both 0 and 1 within its limits"),
            Type::Int | Type::Duration => {
                let (min, max) =
                    ((least * scale.factor - SLACK).ceil() as i64, (greatest * scale.factor + SLACK).floor() as i64);
                (min <= max).then(|| (ints(min, max), Vec::new())).ok_or(NO_VALUE)
            }
            Type::Enum(_) => {
                let variants = &scale.variants;
                let (min, max) =
                    variants.iter().position(holds).zip(variants.iter().rposition(holds)).ok_or(NO_VALUE)?;
                let gaps = (min..max).filter(|&position| !holds(&variants[position])).map(|position| position as Word);
                Ok((ints(min as i64, max as i64), gaps.collect()))
            }
        }
    }
}

/// Narrows the raw limits to their widest stretch that holds no status code.
fn without_statuses(conversion: &Conversion, ends: [f64; 2]) -> Option<[f64; 2]> {
    let (from, to) = (ends[0].min(ends[1]) - SLACK, ends[0].max(ends[1]) + SLACK);
    let stretches = conversion.numeric(from, to, |code| code - 1.0, |code| code + 1.0);
    let [least, greatest] =
        stretches.into_iter().max_by(|one, other| (one[1] - one[0]).total_cmp(&(other[1] - other[0])))?;
    Some(ends.map(|end| end.clamp(least, greatest)))
}
