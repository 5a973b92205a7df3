//! The fast way through lines without quotes: first where the cells are, then a column at a time, so that no cell waits
//! for the one before it. It stops at any line that it is unsure of, for the general reader to take.

use super::grid::Grid;
use super::rows::decode;
use super::usual::{self, REACH};
use super::{Batch, Cell};
use crate::number::Notation;
use crate::quantity::Decoder;
use ironbird_ir::Word;
use ironbird_ir::model::Type;

/// How many bytes are taken at once. That doubles while all goes well, so an odd line wastes little.
const SHORTEST_STRETCH: usize = 1 << 8;
/// Small enough for the cache, unless a line is longer.
const USUAL_STRETCH: usize = 1 << 15;

enum Kind {
    Bool,
    /// An int or a duration, with its [`usual::scales`].
    Whole(Vec<u64>),
    Real,
    Other,
}

struct Column {
    /// Among a line's cells.
    position: usize,
    /// In the batch, where the times are column 0.
    index: usize,
    kind: Kind,
    decoder: Decoder,
}

pub(super) struct Plain {
    /// How many cells the header has.
    width: usize,
    columns: Vec<Column>,
    grid: Grid,
    stretch: usize,
}

impl Kind {
    fn of(decoder: &Decoder) -> Self {
        let factor = || {
            let power = 10_i64.checked_pow(decoder.conversion.exponent.try_into().ok()?)?;
            decoder.conversion.whole_factor()?.checked_mul(power)
        };
        match (decoder.quantity.ty, factor()) {
            (Type::Bool, Some(1)) => Kind::Bool,
            (Type::Int | Type::Duration, Some(factor)) => Kind::Whole(usual::scales(factor as u64)),
            (Type::Real, _) => Kind::Real,
            _ => Kind::Other,
        }
    }
}

impl Plain {
    pub fn new(width: usize, columns: &[Option<(usize, Decoder)>]) -> Self {
        let columns = columns.iter().enumerate().filter_map(|(index, column)| {
            let (position, decoder) = column.clone()?;
            Some(Column { position, index, kind: Kind::of(&decoder), decoder })
        });
        Self { width, columns: columns.collect(), grid: Grid::default(), stretch: SHORTEST_STRETCH }
    }

    /// Adds whole lines to the batch, and returns how many bytes they had.
    pub fn read(
        &mut self,
        bytes: &[u8],
        separator: u8,
        notation: Notation,
        latest: &mut i64,
        batch: &mut Batch,
    ) -> usize {
        let mut at = 0;
        while !batch.is_full() {
            let (rest, room) = (&bytes[at..], batch.capacity - batch.len);
            self.grid.find(&rest[..rest.len().min(self.stretch)], separator);
            let found = self.grid.rows.min(room);
            self.grid.rows = found;
            let taken = if found > 0 { self.take(rest, notation, latest, batch) } else { 0 };
            at += self.grid.length(taken);
            if taken < found || self.grid.is_blocked {
                self.stretch = SHORTEST_STRETCH.max(self.stretch.min(2 * at));
                break;
            }
            if rest.len() <= self.stretch {
                break;
            }
            if found == 0 || self.stretch < USUAL_STRETCH {
                self.stretch *= 2;
            }
        }
        at
    }

    /// Adds the grid's rows up to the first that is in doubt, and counts them.
    fn take(&mut self, bytes: &[u8], notation: Notation, latest: &mut i64, batch: &mut Batch) -> usize {
        let (found, grid) = (self.grid.rows, &mut self.grid);
        if grid.width < self.width {
            return 0;
        }
        for position in self.width..grid.width {
            grid.rows = grid.column(position).take_while(|cell| bytes[cell.clone()].trim_ascii().is_empty()).count();
        }
        let mark = notation.shown_mark();
        for column in &self.columns {
            let cells = Cells { bytes, grid, column, notation };
            grid.rows = match &column.kind {
                Kind::Bool => cells.fill(batch, usual::boolean),
                Kind::Whole(scales) => cells.fill(batch, |ahead| usual::whole(ahead, mark, scales)),
                Kind::Real => cells.fill(batch, |ahead| usual::real(ahead, mark, &column.decoder)),
                Kind::Other => cells.fill(batch, |_| None),
            };
        }
        let (times, mut before) = (&batch.words[batch.len..][..grid.rows], *latest);
        let taken =
            times.iter().take_while(|&&time| std::mem::replace(&mut before, time as i64) <= time as i64).count();
        *latest = times[..taken].last().map_or(*latest, |&time| time as i64);
        batch.fill_gaps(batch.len + taken..batch.len + found);
        batch.len += taken;
        taken
    }
}

struct Cells<'a> {
    bytes: &'a [u8],
    grid: &'a Grid,
    column: &'a Column,
    notation: Notation,
}

impl Cells<'_> {
    /// Writes them after the batch's last row, and returns how many could be read.
    #[inline(never)]
    fn fill(&self, batch: &mut Batch, parse: impl Fn(&[u8; REACH]) -> Option<(Word, usize)>) -> usize {
        let first = self.column.index * batch.capacity + batch.len;
        for (row, cell) in self.grid.column(self.column.position).enumerate() {
            let usual = || {
                let ahead = self.bytes.get(cell.start..)?.first_chunk()?;
                parse(ahead).filter(|&(_, length)| cell.start + length == cell.end || ahead.get(length) == Some(&b'\r'))
            };
            match usual() {
                Some((word, _)) => batch.words[first + row] = word,
                None => match self.unusual(&self.bytes[cell]) {
                    Some(cell) => batch.set(first + row, cell),
                    None => return row,
                },
            }
        }
        self.grid.rows
    }

    /// A number that shows the decimal mark bears on those after it, which only the general reader takes in order.
    #[inline(never)]
    fn unusual(&self, text: &[u8]) -> Option<Cell> {
        let mut notation = self.notation;
        let cell = decode(str::from_utf8(text).ok()?.trim(), &self.column.decoder, &mut notation).ok()?;
        (notation == self.notation && (self.column.index > 0 || matches!(cell, Cell::Value(_)))).then_some(cell)
    }
}
