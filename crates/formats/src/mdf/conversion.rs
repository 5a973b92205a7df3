//! From a channel's raw values to physical ones.

use super::block::{Block, Storage};
use super::{bad_mdf, damaged};
use crate::formula::Formula;
use ironbird_diagnostic::Diagnostic;

/// Of conversions within conversions, and of all that one channel has.
const MAX_DEPTH: usize = 8;
const MAX_BLOCKS: usize = 200_000;

#[derive(Clone, Copy)]
pub(super) enum Physical<'a> {
    Integer(i128),
    Real(f64),
    Text(&'a str),
    /// A table has no entry for the raw value.
    Undefined,
}

pub(super) enum Conversion {
    Identity,
    Linear {
        offset: f64,
        factor: f64,
    },
    Rational([f64; 6]),
    Algebraic(Formula),
    /// Rising keys with their values.
    Table {
        points: Vec<(f64, f64)>,
        interpolates: bool,
    },
    /// The first range that holds the value decides.
    Ranges {
        ranges: Vec<(f64, f64, Conversion)>,
        otherwise: Box<Conversion>,
    },
    Texts {
        keys: Vec<(String, Conversion)>,
        otherwise: Box<Conversion>,
    },
    Number(f64),
    Label(String),
    Undefined,
}

impl Conversion {
    /// With the unit that it gives.
    pub fn read(storage: &Storage, address: u64) -> Result<(Self, String), Diagnostic> {
        let unit = if address == 0 { 0 } else { storage.block(address, &[b"CC"])?.link(1) };
        Ok((Loader { storage, blocks: 0 }.load(address, 0)?, storage.text(unit)?))
    }

    pub fn apply<'a>(&'a self, raw: Physical<'a>) -> Physical<'a> {
        let x = match raw {
            Physical::Integer(value) => value as f64,
            Physical::Real(value) => value,
            Physical::Text(_) | Physical::Undefined => f64::NAN,
        };
        Physical::Real(match self {
            Self::Identity => return raw,
            Self::Label(text) => return Physical::Text(text),
            Self::Undefined => return Physical::Undefined,
            Self::Number(value) => *value,
            Self::Texts { keys, otherwise } => {
                let found = keys.iter().find(|(key, _)| matches!(raw, Physical::Text(text) if text == key));
                return found.map_or(&**otherwise, |(_, then)| then).apply(raw);
            }
            _ if x.is_nan() => x,
            Self::Linear { offset, factor } => x * factor + offset,
            Self::Rational([a, b, c, d, e, f]) => (a * x * x + b * x + c) / (d * x * x + e * x + f),
            Self::Algebraic(formula) => formula.at(x),
            Self::Table { points, interpolates } => look_up(points, x, *interpolates),
            Self::Ranges { ranges, otherwise } => {
                // A range of reals lacks its upper end.
                let is_closed = matches!(raw, Physical::Integer(_));
                let found = ranges
                    .iter()
                    .find(|&&(low, high, _)| low <= x && (x < high || x == high && (is_closed || low == high)));
                return found.map_or(&**otherwise, |(.., then)| then).apply(raw);
            }
        })
    }

    /// Whether some raw values are scaled, so that none can stand for itself.
    pub fn scales(&self) -> bool {
        match self {
            Self::Identity | Self::Label(_) | Self::Undefined => false,
            Self::Ranges { ranges, otherwise } => otherwise.scales() || ranges.iter().any(|(.., then)| then.scales()),
            _ => true,
        }
    }

    /// Whether it gives nothing but labels.
    pub fn is_verbal(&self) -> bool {
        match self {
            Self::Label(_) | Self::Undefined => true,
            Self::Ranges { ranges, otherwise } => {
                otherwise.is_verbal() && ranges.iter().all(|(.., then)| then.is_verbal())
            }
            _ => false,
        }
    }
}

fn look_up(points: &[(f64, f64)], x: f64, interpolates: bool) -> f64 {
    let above = points.partition_point(|&(key, _)| key <= x);
    let ((x0, y0), (x1, y1)) = (points[above.saturating_sub(1)], points[above.min(points.len() - 1)]);
    if x0 == x1 || (!interpolates && x - x0 <= x1 - x) {
        y0
    } else if interpolates {
        y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    } else {
        y1
    }
}

struct Loader<'a> {
    storage: &'a Storage,
    blocks: usize,
}

impl Loader<'_> {
    /// A link to text, to a conversion or to nothing.
    fn load(&mut self, address: u64, depth: usize) -> Result<Conversion, Diagnostic> {
        self.blocks += 1;
        if address == 0 {
            return Ok(Conversion::Identity);
        }
        if depth > MAX_DEPTH || self.blocks > MAX_BLOCKS {
            return Err(damaged("its conversions nest without end"));
        }
        if self.storage.header(address)?.0 != *b"CC" {
            let label = self.storage.text(address)?;
            return Ok(if label.is_empty() { Conversion::Identity } else { Conversion::Label(label) });
        }
        let block = self.storage.block(address, &[b"CC"])?;
        let count = block.field(6, 2) as usize;
        if !block.has_fields(24 + 8 * count) {
            return Err(damaged("a conversion is cut short"));
        }
        let values: Vec<_> = (0..count).map(|index| f64::from_bits(block.field(24 + 8 * index, 8))).collect();
        self.conversion(&block, &values, depth + 1)
    }

    /// In a table of values or ranges, a link to nothing means no value, and not the raw one.
    fn entry(&mut self, address: u64, depth: usize) -> Result<Conversion, Diagnostic> {
        match self.load(address, depth)? {
            Conversion::Identity if address == 0 || self.storage.header(address)?.0 != *b"CC" => {
                Ok(Conversion::Undefined)
            }
            conversion => Ok(conversion),
        }
    }

    fn conversion(&mut self, block: &Block, values: &[f64], depth: usize) -> Result<Conversion, Diagnostic> {
        let (kind, storage) = (block.field(0, 1), self.storage);
        let reference = |index: usize| block.link(4 + index);
        Ok(match (kind, values) {
            (0, _) | (1, [0.0, 1.0, ..]) | (11, _) => Conversion::Identity,
            (1, &[offset, factor, ..]) => Conversion::Linear { offset, factor },
            (2, &[a, b, c, d, e, f, ..]) => Conversion::Rational([a, b, c, d, e, f]),
            (3, _) => {
                let text = storage.text(reference(0))?;
                let unknown =
                    || bad_mdf(format!("ironbird cannot work out its formula `{}`", crate::quantity::brief(&text)));
                Conversion::Algebraic(Formula::parse(&text).ok_or_else(unknown)?)
            }
            (4 | 5, [_, _, ..]) => {
                let mut points: Vec<_> = values.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
                points.sort_by(|one, other| one.0.total_cmp(&other.0));
                Conversion::Table { points, interpolates: kind == 4 }
            }
            (6, [rows @ .., otherwise]) => {
                let ranges = rows.chunks_exact(3).map(|row| (row[0], row[1], Conversion::Number(row[2]))).collect();
                Conversion::Ranges { ranges, otherwise: Box::new(Conversion::Number(*otherwise)) }
            }
            (7 | 8, _) => {
                let rows = values.chunks_exact(kind as usize - 6).enumerate();
                let ranges =
                    rows.map(|(index, row)| Ok((row[0], row[row.len() - 1], self.entry(reference(index), depth)?)));
                let ranges: Vec<_> = ranges.collect::<Result<_, Diagnostic>>()?;
                Conversion::Ranges { otherwise: Box::new(self.entry(reference(ranges.len()), depth)?), ranges }
            }
            (9, [values @ .., otherwise]) => {
                let keys = values
                    .iter()
                    .enumerate()
                    .map(|(index, &value)| Ok((storage.text(reference(index))?, Conversion::Number(value))));
                Conversion::Texts {
                    keys: keys.collect::<Result<_, Diagnostic>>()?,
                    otherwise: Box::new(Conversion::Number(*otherwise)),
                }
            }
            (10, _) => {
                let pairs = block.field(4, 2) as usize / 2;
                let keys = (0..pairs).map(|index| {
                    Ok((storage.text(reference(2 * index))?, self.load(reference(2 * index + 1), depth)?))
                });
                let keys = keys.collect::<Result<_, Diagnostic>>()?;
                Conversion::Texts { keys, otherwise: Box::new(self.load(reference(2 * pairs), depth)?) }
            }
            _ => return Err(damaged(format!("a conversion of type {kind} is invalid"))),
        })
    }
}
