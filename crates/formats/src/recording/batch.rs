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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    Absent,
    Invalid,
}

#[derive(Debug)]
pub struct Batch {
    pub(super) capacity: usize,
    pub(super) len: usize,
    /// The times, then each column, all `capacity` long.
    pub(super) words: Vec<Word>,
    /// Laid out alike. Empty while no cell lacks a value.
    gaps: Vec<Gap>,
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

    /// Whether no sample is missing.
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }

    pub fn value(&self, row: usize, column: usize) -> Option<Word> {
        self.cell(row, column).value()
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> Cell {
        let at = (column + 1) * self.capacity + row;
        match self.gaps.get(at) {
            None | Some(Gap::None) => Cell::Value(self.words[at]),
            Some(Gap::Absent) => Cell::Absent,
            Some(Gap::Invalid) => Cell::Invalid,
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
        let (word, gap) = match cell {
            Cell::Value(word) => (word, Gap::None),
            Cell::Absent => (0, Gap::Absent),
            Cell::Invalid => (0, Gap::Invalid),
        };
        self.words[at] = word;
        if gap != Gap::None || !self.gaps.is_empty() {
            self.gaps.resize(self.words.len(), Gap::None);
            self.gaps[at] = gap;
        }
    }
}
