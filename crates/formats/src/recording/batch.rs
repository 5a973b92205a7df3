//! Samples, column by column.

use ironbird_ir::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Value(Word),
    /// The signal has no sample at this time.
    Absent,
    /// It has one, which is NaN or marked invalid.
    Invalid,
}

impl Cell {
    pub(super) fn value(self) -> Option<Word> {
        if let Cell::Value(word) = self { Some(word) } else { None }
    }
}

#[derive(Debug)]
pub struct Batch {
    pub(super) capacity: usize,
    pub(super) len: usize,
    /// The times, then each column, all `capacity` long.
    pub(super) words: Vec<Word>,
    /// Laid out alike, and empty while no cell lacks a value. The word of one that does tells whether it is invalid.
    gaps: Vec<bool>,
}

impl Batch {
    pub fn new(width: usize) -> Self {
        // Small enough for the cache, and no power of two, at which the columns would evict each other.
        let capacity = ((1 << 16) / (width + 1)).clamp(64, 8192) / 64 * 64 + 64;
        Self { capacity, len: 0, words: vec![0; capacity * (width + 1)], gaps: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// In nanoseconds, as words. They never fall.
    pub fn times(&self) -> &[Word] {
        &self.words[..self.len]
    }

    /// A word means nothing where its sample is missing.
    pub fn column(&self, column: usize) -> &[Word] {
        &self.words[(column + 1) * self.capacity..][..self.len]
    }

    /// Empty if no sample of the batch is missing.
    pub fn missing(&self, column: usize) -> &[bool] {
        self.gaps.get((column + 1) * self.capacity..).and_then(|gaps| gaps.get(..self.len)).unwrap_or_default()
    }

    pub fn value(&self, row: usize, column: usize) -> Option<Word> {
        self.cell(row, column).value()
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> Cell {
        let at = (column + 1) * self.capacity + row;
        match (self.gaps.get(at), self.words[at]) {
            (Some(true), 0) => Cell::Absent,
            (Some(true), _) => Cell::Invalid,
            (_, word) => Cell::Value(word),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.len == self.capacity
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
        self.gaps.clear();
    }

    pub(super) fn push(&mut self, time: i64, cells: &[Cell]) {
        self.words[self.len] = time as Word;
        for (column, &cell) in cells.iter().enumerate() {
            self.set((column + 1) * self.capacity + self.len, cell);
        }
        self.len += 1;
    }

    pub(super) fn set(&mut self, at: usize, cell: Cell) {
        let is_gap = cell.value().is_none();
        self.words[at] = cell.value().unwrap_or((cell == Cell::Invalid).into());
        if is_gap || !self.gaps.is_empty() {
            self.gaps.resize(self.words.len(), false);
            self.gaps[at] = is_gap;
        }
    }
}
