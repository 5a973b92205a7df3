//! Between raw and physical values: a `COMPU_METHOD` and its table.

use super::Description;
use super::blocks::{Block, Parsed};
use super::codes::{BAD_A2L, UNSUPPORTED_OBJECT};
use crate::formula::Formula;
use crate::quantity::brief;
use ironbird_ir::calibration::{Curve, Operator};

#[derive(Clone, Debug)]
pub struct Conversion {
    pub physical: Curve,
    /// Not yet rounded. Absent if there are choices, or if a physical value does not tell its raw one.
    pub raw: Option<Curve>,
    /// The least and greatest physical value that a table has.
    pub span: Option<(f64, f64)>,
    /// Of a table that does not interpolate: each physical value with its raw one, in rising order of the first.
    pub choices: Vec<(f64, f64)>,
    /// Of a verbal conversion, whose physical values are its raw ones: each label with its least and greatest.
    pub labels: Vec<(String, f64, f64)>,
    /// The ranges of raw values that are status codes, and so have no physical value. Their starts rise.
    pub statuses: Vec<(f64, f64)>,
    pub unit: Option<String>,
}

impl Conversion {
    fn of(physical: Curve, raw: Option<Curve>) -> Self {
        Self { physical, raw, span: None, choices: Vec::new(), labels: Vec::new(), statuses: Vec::new(), unit: None }
    }

    /// From a raw value that a controller holds to the physical one, which for a status code is NaN.
    pub fn reading(&self) -> Curve {
        if self.statuses.is_empty() {
            return self.physical.clone();
        }
        let stretches = self.numeric(f64::MIN, f64::MAX, f64::next_down, f64::next_up);
        let ones = stretches.into_iter().map(|[least, greatest]| (least, greatest, Curve::Number(1.0)));
        Curve::Binary(Operator::Mul, Box::new([self.physical.clone(), Curve::ranges(ones, f64::NAN)]))
    }

    /// The stretches from one raw value to another that hold no status code, given a code's neighbours.
    pub fn numeric(&self, mut from: f64, to: f64, below: fn(f64) -> f64, above: fn(f64) -> f64) -> Vec<[f64; 2]> {
        let mut stretches = Vec::new();
        for &(least, greatest) in &self.statuses {
            if least <= to && greatest >= from {
                stretches.push([from, below(least)]);
                from = above(greatest);
            }
        }
        stretches.push([from, to]);
        stretches.retain(|[least, greatest]| least <= greatest);
        stretches
    }

    fn identical() -> Self {
        Self::of(Curve::Input, Some(Curve::Input))
    }

    /// `raw = (b * physical + c) / (e * physical + f)`. Whole coefficients make raw 3 give 0.3, and not a near miss.
    fn rational(coefficients: [f64; 4]) -> Self {
        let is_whole =
            |value: f64, scale: f64| (value * scale).abs() < 1e15 && (value * scale).round() / scale == value;
        let mut scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(13);
        let scale = scales.find(|&scale| coefficients.iter().all(|&value| is_whole(value, scale)));
        let [b, c, e, f] = coefficients.map(|value| scale.map_or(value, |scale| (value * scale).round()));
        let raw = (b * f != c * e).then(|| Curve::line(b, c).over(Curve::line(e, f)));
        Self::of(Curve::line(f, -c).over(Curve::line(-e, b)), raw)
    }
}

impl Description {
    pub(super) fn conversion(&self, name: &str, user: &Block) -> Parsed<Conversion> {
        if name == "NO_COMPU_METHOD" {
            return Ok(Conversion::identical());
        }
        let method = self.definition("conversion", name, user)?;
        let needed = |keyword| method.after(keyword).ok_or_else(|| method.error(BAD_A2L, &format!("lacks {keyword}")));
        let table = || self.definition("table", needed("COMPU_TAB_REF")?.text(0)?, method);
        let conversion = match method.own().text(2)? {
            "IDENTICAL" => Conversion::identical(),
            "LINEAR" => {
                let given = needed("COEFFS_LINEAR")?;
                Conversion::rational([1.0, -given.number(1)?, 0.0, given.number(0)?])
            }
            "RAT_FUNC" => {
                let given = needed("COEFFS")?;
                let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(|at| given.number(at));
                let (squares, rest) = ([a?, d?], [b?, c?, e?, f?]);
                if squares != [0.0; 2] || (rest[0], rest[2]) == (0.0, 0.0) {
                    return Err(method.error(UNSUPPORTED_OBJECT, "gives a raw value no single physical one"));
                }
                Conversion::rational(rest)
            }
            "FORM" => algebraic(method)?,
            "TAB_INTP" => tabular(table()?, true)?,
            "TAB_NOINTP" => tabular(table()?, false)?,
            "TAB_VERB" => Conversion { labels: labels(table()?)?, ..Conversion::identical() },
            other => return Err(method.error(UNSUPPORTED_OBJECT, &format!("is of the kind {other}"))),
        };
        let unit = match method.option("REF_UNIT")? {
            Some(unit) => self.definition("unit", unit, method)?.own().text(2)?,
            None => method.own().text(4)?,
        };
        let statuses = method.option("STATUS_STRING_REF")?.map(|name| labels(self.definition("table", name, method)?));
        let mut statuses =
            Vec::from_iter(statuses.transpose()?.into_iter().flatten().map(|(_, least, greatest)| (least, greatest)));
        statuses.sort_by(|one, other| one.0.total_cmp(&other.0));
        Ok(Conversion { unit: Some(unit.into()), statuses, ..conversion })
    }
}

/// It can be calibrated only if the file gives its inverse.
fn algebraic(method: &Block) -> Parsed<Conversion> {
    let block = method.inner("FORMULA").next().ok_or_else(|| method.error(BAD_A2L, "lacks FORMULA"))?;
    let (text, curve) = (block.own().text(0)?, |text| Formula::parse(text)?.curve());
    let cause = || format!("has the formula `{}`, which is more than `+ - * /` on X1", brief(text));
    let physical = curve(text).ok_or_else(|| method.error(UNSUPPORTED_OBJECT, &cause()))?;
    Ok(Conversion::of(physical, block.option("FORMULA_INV")?.and_then(curve)))
}

/// The position of each row's first word.
fn rows(table: &Block, count_at: usize, width: usize) -> Parsed<impl Iterator<Item = usize>> {
    match table.own().whole(count_at)? {
        0 => Err(table.error(BAD_A2L, "is empty")),
        count => Ok((0..count as usize).map(move |row| count_at + 1 + row * width)),
    }
}

fn labels(table: &Block) -> Parsed<Vec<(String, f64, f64)>> {
    let (words, (count_at, width)) = (table.own(), if &*table.kind == "COMPU_VTAB_RANGE" { (2, 3) } else { (3, 2) });
    let label = |at| Ok((words.text(at + width - 1)?.into(), words.number(at)?, words.number(at + width - 2)?));
    rows(table, count_at, width)?.map(label).collect()
}

/// A raw value that the table does not cover has its numeric default, or else no physical value.
fn tabular(table: &Block, interpolates: bool) -> Parsed<Conversion> {
    let points = rows(table, 3, 2)?.map(|at| Ok((table.own().number(at)?, table.own().number(at + 1)?)));
    let mut points: Vec<(f64, f64)> = points.collect::<Parsed<_>>()?;
    points.sort_by(|one, other| one.0.total_cmp(&other.0));
    let default = table.after("DEFAULT_VALUE_NUMERIC").map_or(Ok(f64::NAN), |default| default.number(0))?;
    let mut inverse: Vec<_> = points.iter().map(|&(raw, physical)| (physical, raw)).collect();
    let is_monotonic = inverse.is_sorted_by(|a, b| a.0 < b.0) || inverse.is_sorted_by(|a, b| a.0 > b.0);
    inverse.sort_by(|one, other| one.0.total_cmp(&other.0));
    let span = Some((inverse[0].0, inverse[inverse.len() - 1].0));
    if !interpolates {
        let exact = points.iter().map(|&(raw, physical)| (raw, raw, Curve::Number(physical)));
        return Ok(Conversion { span, choices: inverse, ..Conversion::of(Curve::ranges(exact, default), None) });
    }
    let covered = [(points[0].0, points[points.len() - 1].0, Curve::through(&points))];
    let raw = is_monotonic.then(|| Curve::through(&inverse));
    Ok(Conversion { span, ..Conversion::of(Curve::ranges(covered, default), raw) })
}
