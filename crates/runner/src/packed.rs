//! A trace for plotting, which takes room only where a signal changes.
//!
//! A line of JSON, padded to a multiple of 8 bytes, is followed by blocks of little-endian doubles. A block has its
//! number of rows, and then for each signal a number of runs, each a length and a value. No runs means that a value for
//! each row follows instead.

use crate::trace::unit_of;
use ironbird_ir::Word;
use ironbird_ir::model::{Model, SignalId, Type};
use ironbird_ir::step::{Layout, Slot};
use serde::Serialize;

const FORMAT: u32 = 1;
const BLOCK_ROWS: u32 = 1 << 13;

#[derive(Serialize)]
struct Header<'a> {
    format: u32,
    tick_ns: i64,
    signals: Vec<Heading<'a>>,
}

#[derive(Serialize)]
struct Heading<'a> {
    name: &'a str,
    unit: &'a str,
    /// The variants that its values number.
    labels: &'a [String],
}

struct Column {
    slot: Slot,
    ty: Type,
    /// Each word, and the row of the block from which it holds.
    changes: Vec<(Word, u32)>,
}

pub(crate) struct Packer {
    columns: Vec<Column>,
    /// In the block so far.
    rows: u32,
}

impl Packer {
    /// Writes the header.
    pub fn new(model: &Model, layout: &Layout, signals: &[SignalId], out: &mut Vec<u8>) -> Self {
        let heading = |&id: &SignalId| {
            let signal = &model.signals[id];
            let labels = if let Type::Enum(id) = signal.ty { &model.enums[id].variants[..] } else { &[] };
            Heading { name: &signal.name, unit: unit_of(signal).unwrap_or_default(), labels }
        };
        let header = Header { format: FORMAT, tick_ns: model.tick, signals: signals.iter().map(heading).collect() };
        serde_json::to_writer(&mut *out, &header).expect("a header has text for its keys");
        out.resize((out.len() + 1).next_multiple_of(8) - 1, b' ');
        out.push(b'\n');
        let column = |&id: &SignalId| Column {
            slot: layout.signal(model.behind(id)),
            ty: model.signals[id].ty,
            changes: Vec::new(),
        };
        Packer { columns: signals.iter().map(column).collect(), rows: 0 }
    }

    pub fn row(&mut self, memory: &[Word], out: &mut Vec<u8>) {
        for Column { slot, changes, .. } in &mut self.columns {
            let word = memory[*slot];
            if !matches!(changes[..], [.., (last, _)] if last == word) {
                changes.push((word, self.rows));
            }
        }
        self.rows += 1;
        if self.rows == BLOCK_ROWS {
            self.end_block(out);
        }
    }

    pub fn end_block(&mut self, out: &mut Vec<u8>) {
        let rows = std::mem::take(&mut self.rows);
        if rows > 0 {
            put(out, rows.into());
            self.columns.iter_mut().for_each(|column| column.end_block(rows, out));
        }
    }
}

impl Column {
    fn end_block(&mut self, rows: u32, out: &mut Vec<u8>) {
        let is_dense = 2 * self.changes.len() > rows as usize;
        put(out, if is_dense { 0.0 } else { self.changes.len() as f64 });
        for (at, &(word, from)) in self.changes.iter().enumerate() {
            let length = self.changes.get(at + 1).map_or(rows, |&(_, next)| next) - from;
            let value = match self.ty {
                Type::Real => f64::from_bits(word),
                Type::Duration => word as i64 as f64 / 1e9,
                _ => word as i64 as f64,
            };
            if is_dense {
                (0..length).for_each(|_| put(out, value));
            } else {
                put(out, length.into());
                put(out, value);
            }
        }
        self.changes.clear();
    }
}

fn put(out: &mut Vec<u8>, number: f64) {
    out.extend_from_slice(&number.to_le_bytes());
}
