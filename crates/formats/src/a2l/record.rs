//! One object in full: its sizes, limits and conversion, and where its record layout puts it.

use super::blocks::{Block, Parsed};
use super::codes::{BAD_A2L, UNSUPPORTED_OBJECT};
use super::objects::{AXES, dimensions, is_indirect};
use super::{Conversion, Description, Object};
use ironbird_ir::calibration::{Field, Number, Record};

const MOST_VALUES: u64 = 1 << 20;
/// How a record layout's keywords end, for each axis.
const AXIS_SUFFIXES: [&str; AXES.len()] = ["X", "Y", "Z", "4", "5"];

#[derive(Clone, Debug)]
pub struct Variable {
    /// Indices run along x first, then y.
    pub shape: Vec<u32>,
    pub record: Record,
    pub conversion: Conversion,
    /// Physical.
    pub limits: (f64, f64),
    pub is_read_only: bool,
}

/// The parameters that the kinds of block share, each in its own order.
struct Head<'a> {
    block: &'a Block,
    conversion: &'a str,
    limits: (f64, f64),
}

fn head(block: &Block) -> Parsed<Head<'_>> {
    let (conversion, limits) = match &*block.kind {
        "MEASUREMENT" | "TYPEDEF_MEASUREMENT" => (3, 6),
        "CHARACTERISTIC" => (6, 7),
        "TYPEDEF_CHARACTERISTIC" => (5, 6),
        "AXIS_PTS" => (6, 8),
        "TYPEDEF_AXIS" => (5, 7),
        "AXIS_DESCR" => (2, 4),
        _ => return unsupported(block, "holds no numbers"),
    };
    let words = block.own();
    Ok(Head { block, conversion: words.text(conversion)?, limits: (words.number(limits)?, words.number(limits + 1)?) })
}

fn unsupported<T>(block: &Block, cause: &str) -> Parsed<T> {
    Err(block.error(UNSUPPORTED_OBJECT, cause))
}

fn number(name: &str, user: &Block) -> Parsed<Number> {
    Ok(match name {
        "UBYTE" => Number::Unsigned(1),
        "SBYTE" => Number::Signed(1),
        "UWORD" => Number::Unsigned(2),
        "SWORD" => Number::Signed(2),
        "ULONG" => Number::Unsigned(4),
        "SLONG" => Number::Signed(4),
        "A_UINT64" => Number::Unsigned(8),
        "A_INT64" => Number::Signed(8),
        "FLOAT32_IEEE" => Number::Float(4),
        "FLOAT64_IEEE" => Number::Float(8),
        other => return unsupported(user, &format!("has the data type {other}")),
    })
}

impl Description {
    pub fn variable(&self, object: &Object) -> Parsed<Variable> {
        let block = &self.blocks[object.block];
        if object.is_indirect || is_indirect(block) {
            return unsupported(block, "is reached through a pointer");
        }
        if let Some(kind) = ["VIRTUAL", "VIRTUAL_CHARACTERISTIC", "BIT_OPERATION"]
            .into_iter()
            .find(|kind| block.inner(kind).count() > 0)
        {
            return unsupported(block, &format!("has a {kind} block"));
        }
        if block.after("ERROR_MASK").map_or(Ok(0), |mask| mask.whole(0))? != 0 {
            return unsupported(block, "has an ERROR_MASK, so some of its raw values are no values");
        }
        let axis = object.axis.and_then(|axis| block.inner("AXIS_DESCR").nth(axis));
        let mut head = head(axis.unwrap_or(block))?;
        let (shape, mut record) = self.record(object, block)?;
        if axis.is_none() {
            record.mask = mask(block, record.field().number)?;
        }
        let mut unit = head.block.option("PHYS_UNIT")?;
        for overwrite in self.overwrites(object) {
            head.conversion = overwrite.option("CONVERSION")?.unwrap_or(head.conversion);
            unit = overwrite.option("PHYS_UNIT")?.or(unit);
            if let Some(limits) = overwrite.after("LIMITS") {
                head.limits = (limits.number(0)?, limits.number(1)?);
            }
        }
        let mut conversion = self.conversion(head.conversion, block)?;
        conversion.unit = unit.map(String::from).or(conversion.unit).filter(|unit| !crate::unit::is_none(unit));
        record.is_labelled = !conversion.labels.is_empty();
        let mut holders = [Some(block), axis, object.instance.map(|index| &self.blocks[index])].into_iter().flatten();
        Ok(Variable { shape, record, conversion, limits: head.limits, is_read_only: holders.any(is_read_only) })
    }

    /// They name a component without the instance and without indices, or the instance itself.
    fn overwrites(&self, object: &Object) -> impl Iterator<Item = &Block> {
        let instance = object.instance.map(|index| &self.blocks[index]);
        let own = instance.and_then(|instance| instance.own().text(0).ok()).unwrap_or_default();
        let mut path: Vec<_> =
            object.name[own.len()..].split('.').skip(1).filter_map(|one| one.split('[').next()).collect();
        path.truncate(path.len().saturating_sub(usize::from(object.axis.is_some())));
        let path = if path.is_empty() { own.to_owned() } else { path.join(".") };
        let axis = object.axis.map_or(0, |axis| axis as u64 + 1);
        instance.into_iter().flat_map(|instance| instance.inner("OVERWRITE")).filter(move |overwrite| {
            overwrite.own().text(0).is_ok_and(|name| name == path)
                && overwrite.own().whole(1).is_ok_and(|own| own == axis)
        })
    }

    fn record(&self, object: &Object, block: &Block) -> Parsed<(Vec<u32>, Record)> {
        let words = block.own();
        let (mut sizes, mut record) = match &*block.kind {
            "CHARACTERISTIC" => self.laid_out(block, words.text(4)?, object.axis)?,
            "TYPEDEF_CHARACTERISTIC" => self.laid_out(block, words.text(3)?, object.axis)?,
            "AXIS_PTS" => self.laid_out(block, words.text(4)?, Some(0))?,
            "TYPEDEF_AXIS" => self.laid_out(block, words.text(3)?, Some(0))?,
            _ => {
                let field = Field { number: number(words.text(2)?, block)?, count: 1, points: None };
                let x_is_fastest = block.option("LAYOUT")? != Some("COLUMN_DIR");
                (dimensions(block), Record { fields: vec![field], x_is_fastest, ..Record::default() })
            }
        };
        if !object.repeats.is_empty() {
            if !sizes.is_empty() {
                return unsupported(block, "is an array, and the type of an array's elements");
            }
            (sizes, record.x_is_fastest) = (object.repeats.clone(), object.order.as_deref() != Some("COLUMN_DIR"));
        }
        (record.offset, record.fields[record.own].count) = (self.offset(object)?, count(&sizes, block)?);
        Ok((sizes.into_iter().map(|size| size as u32).collect(), record))
    }

    /// In bytes from its symbol.
    fn offset(&self, object: &Object) -> Parsed<u64> {
        let block = &self.blocks[object.instance.unwrap_or(object.block)];
        match block.after("SYMBOL_LINK") {
            Some(link) if link.text(1)?.starts_with('-') => unsupported(block, "lies before its symbol"),
            Some(link) => link.whole(1),
            None => Ok(0),
        }
    }

    /// The sizes of the values or of one axis, and the record that holds them.
    fn laid_out(&self, block: &Block, layout: &str, axis: Option<usize>) -> Parsed<(Vec<u64>, Record)> {
        let layout = self.definition("record layout", layout, block)?;
        let axes = axes(block, layout)?;
        let values = match block.own().text(2)? {
            "ASCII" => return unsupported(block, "is a text"),
            "VAL_BLK" => dimensions(block),
            _ => axes.clone(),
        };
        let own = axis.map_or("FNC_VALUES".into(), |axis| format!("AXIS_PTS_{}", AXIS_SUFFIXES[axis]));
        let Some(description) = layout.after(&own) else {
            return unsupported(block, &format!("is not in memory, since its record layout has no {own}"));
        };
        let order = description.text(2)?;
        if description.text(3)? != "DIRECT" || order.starts_with("ALTERNATE") {
            return unsupported(layout, "holds pointers, or alternates values and axis points");
        }
        if axis.is_some_and(|axis| self.deposit(block, axis) == Some("DIFFERENCE")) {
            return unsupported(block, "keeps the differences between its axis points");
        }
        let fields = fields(layout, &axes, count(&values, block)?)?;
        let record = Record {
            own: fields.iter().position(|(keyword, _)| *keyword == own).unwrap_or_default(),
            fields: fields.into_iter().map(|(_, field)| field).collect(),
            x_is_fastest: order == "ROW_DIR",
            is_reversed: order == "INDEX_DECR",
            ..Record::default()
        };
        Ok((axis.map_or(values, |axis| vec![axes[axis]]), record))
    }

    fn deposit<'a>(&'a self, block: &'a Block, axis: usize) -> Option<&'a str> {
        let own = block.inner("AXIS_DESCR").nth(axis).unwrap_or(block);
        let common = self.blocks.iter().filter(|block| &*block.kind == "MOD_COMMON").take(1);
        [own].into_iter().chain(common).find_map(|block| block.option("DEPOSIT").ok()?)
    }
}

fn is_read_only(block: &Block) -> bool {
    block.after("READ_ONLY").is_some()
        || block.inner("DEPENDENT_CHARACTERISTIC").count() > 0
        || block.option("CALIBRATION_ACCESS").is_ok_and(|access| access == Some("NO_CALIBRATION"))
}

fn count(sizes: &[u64], block: &Block) -> Parsed<u32> {
    match sizes.iter().fold(1, |count: u64, &size| count.saturating_mul(size)) {
        count @ 1..=MOST_VALUES => Ok(count as u32),
        _ => unsupported(block, "has no values, or over 1,048,576"),
    }
}

/// Nothing if all bits count.
fn mask(block: &Block, number: Number) -> Parsed<Option<u64>> {
    let all = u64::MAX >> (64 - 8 * number.size());
    let mask = block.after("BIT_MASK").map(|mask| mask.whole(0)).transpose()?.map(|mask| mask & all);
    match mask.filter(|&mask| mask != all && !matches!(number, Number::Float(_))) {
        Some(mask) if mask == 0 || !((mask >> mask.trailing_zeros()) + 1).is_power_of_two() => {
            unsupported(block, "has a BIT_MASK that is not one run of bits")
        }
        mask => Ok(mask),
    }
}

/// How many points each axis has.
fn axes(block: &Block, layout: &Block) -> Parsed<Vec<u64>> {
    let most: Vec<_> = match &*block.kind {
        "AXIS_PTS" => vec![block.own().whole(7)],
        "TYPEDEF_AXIS" => vec![block.own().whole(6)],
        _ => block.inner("AXIS_DESCR").map(|axis| axis.own().whole(3)).collect(),
    };
    let points = most.into_iter().zip(AXIS_SUFFIXES);
    points
        .map(|(most, axis)| layout.after(&format!("FIX_NO_AXIS_PTS_{axis}")).map_or(most, |fixed| fixed.whole(0)))
        .collect()
}

/// With their keywords, in the order of their positions.
fn fields<'a>(layout: &'a Block, axes: &[u64], values: u32) -> Parsed<Vec<(&'a str, Field)>> {
    const SINGLE: [&str; 7] =
        ["IDENTIFICATION", "SRC_ADDR_", "RIP_ADDR_", "OFFSET_", "SHIFT_OP_", "DIST_OP_", "NO_RESCALE_"];
    let (words, mut fields) = (layout.own(), Vec::new());
    for (at, keyword) in words.words.iter().map(|word| &*word.text).enumerate().skip(1) {
        let points = || match AXIS_SUFFIXES.iter().zip(axes).find(|(suffix, _)| keyword.ends_with(**suffix)) {
            Some((_, &points)) => count(&[points], layout),
            None => Err(layout.error(BAD_A2L, &format!("has {keyword}, for an axis that its user lacks"))),
        };
        let (count, points) = match keyword {
            "FNC_VALUES" => (values, None),
            _ if keyword.starts_with("AXIS_PTS_") => (points()?, None),
            _ if keyword.starts_with("NO_AXIS_PTS_") => (1, Some(points()?)),
            _ if keyword.starts_with("AXIS_RESCALE_") => return unsupported(layout, "has a rescale axis"),
            _ if keyword == "RESERVED" || SINGLE.iter().any(|start| keyword.starts_with(start)) => (1, None),
            _ => continue,
        };
        let name = words.text(at + 2)?;
        let number = number(&if keyword == "RESERVED" { format!("U{name}") } else { name.into() }, layout)?;
        fields.push((words.whole(at + 1)?, keyword, Field { number, count, points }));
    }
    fields.sort_by_key(|&(position, ..)| position);
    Ok(fields.into_iter().map(|(_, keyword, field)| (keyword, field)).collect())
}
