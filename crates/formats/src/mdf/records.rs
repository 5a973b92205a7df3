//! One group's records, in order.

use super::block::little_endian;
use super::channel::Extractor;
use super::data::Stream;
use super::structure::{Group, Mdf};
use super::{bad_mdf, damaged};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::Word;

/// In bytes. A record is held whole.
const MAX_RECORD: usize = 256 << 20;
/// Of records that take no room, and so are not bounded by the file's length.
const MAX_EMPTY_RECORDS: u64 = 1_000_000_000;

pub(super) struct Records<'a> {
    group: &'a Group,
    values: Stream,
    /// The invalidation bytes, if they do not follow each record's values.
    marks: Option<Stream>,
    /// A logger that lost power may leave a part of a record, or zeros.
    may_break_off: bool,
    read: u64,
}

impl<'a> Records<'a> {
    pub fn new(mdf: &'a Mdf, group: usize) -> Result<Self, Diagnostic> {
        let group = &mdf.groups[group];
        let size = group.data_bytes + group.invalidation_bytes;
        if size > MAX_RECORD || (size + group.id_size == 0 && group.count > Some(MAX_EMPTY_RECORDS)) {
            return Err(bad_mdf("a group has records of over 256 MiB, or over 1,000,000,000 empty ones"));
        }
        let (values, marks) = mdf.streams(group)?;
        Ok(Self { group, values, marks, may_break_off: mdf.unfinalised.is_some(), read: 0 })
    }

    fn size(&self) -> usize {
        self.group.data_bytes + if self.marks.is_some() { 0 } else { self.group.invalidation_bytes }
    }

    /// Moves to the next record, if there is one.
    pub fn advance(&mut self) -> Result<bool, Diagnostic> {
        let (size, marks) = (self.size(), self.group.invalidation_bytes);
        if Some(self.read) == self.group.count || (self.group.count.is_none() && size + self.group.id_size == 0) {
            return Ok(false);
        }
        if !(self.skip_others()?
            && self.values.has(size)?
            && self.marks.as_mut().map_or(Ok(true), |stream| stream.has(marks))?)
        {
            let short =
                |count| Err(damaged(format!("a group has {} of the {count} records that it states", self.read)));
            return self.group.count.map_or(Ok(false), short);
        }
        self.values.take(size);
        self.marks.iter_mut().for_each(|stream| _ = stream.take(marks));
        self.read += 1;
        Ok(true)
    }

    /// In an unsorted file, each record starts with its group's ID.
    fn skip_others(&mut self) -> Result<bool, Diagnostic> {
        if self.group.id_size == 0 {
            return Ok(true);
        }
        while let Some(id) = self.number(self.group.id_size)? {
            let size = match self.group.record_sizes.get(&id) {
                _ if id == self.group.id => return Ok(true),
                Some(&Some(size)) => Some(size),
                Some(None) => self.number(4)?.map(|size| size as usize),
                None if id == 0 && self.may_break_off => Some(0),
                None => return Err(damaged(format!("a record has the unknown ID {id}"))),
            };
            match size {
                Some(size) if size > MAX_RECORD => return Err(bad_mdf("a record is over 256 MiB long")),
                Some(size) if self.values.has(size)? => _ = self.values.take(size),
                _ => break,
            }
        }
        Ok(false)
    }

    fn number(&mut self, size: usize) -> Result<Option<u64>, Diagnostic> {
        Ok(self.values.has(size)?.then(|| little_endian(self.values.take(size), 0, size)))
    }

    /// A channel's value in the present record.
    pub fn value(&self, extractor: &Extractor) -> Result<Option<Word>, Diagnostic> {
        let (record, marks) = self.values.taken(self.size()).split_at(self.group.data_bytes);
        let marks = self.marks.as_ref().map_or(marks, |stream| stream.taken(self.group.invalidation_bytes));
        extractor.value(record, marks, self.read - 1)
    }

    /// Of the present record, from 1.
    pub fn ordinal(&self) -> u64 {
        self.read
    }
}
