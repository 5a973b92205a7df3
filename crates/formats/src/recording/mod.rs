//! A recording, in any format, as batches of the samples of the signals that are wanted.

mod arrivals;
mod batch;
mod frames;
mod hold;
mod plain;
mod rows;

pub use batch::{Batch, Cell};

use crate::can::{Bus, log};
use crate::codes;
use crate::mdf::{self, Mdf};
use crate::number::Notation;
use crate::quantity::Quantity;
use crate::table::{self, within};
use hold::Hold;
use ironbird_diagnostic::Diagnostic;
use std::collections::HashMap;
use std::fs::File;
use std::hash::Hash;
use std::io::{Cursor, Read};

/// A signal to take from a recording.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub quantity: Quantity,
    /// Its column or channel, if that has another name.
    pub source: Option<String>,
    /// It may lack a column, and then its cells mean nothing.
    pub is_optional: bool,
    /// In nanoseconds. An older sample counts as missing.
    pub max_age: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The column or channel of times, if it is not the usual one.
    pub time: Option<String>,
    pub sheet: Option<String>,
    pub notation: Option<Notation>,
    /// The stretch to read, in the recording's own time.
    pub from: Option<i64>,
    pub to: Option<i64>,
    /// A sample that grows too old is missing from the next whole tick after the first sample.
    pub tick: i64,
    /// For a log of frames.
    pub buses: Vec<Bus>,
}

/// What is known of a recording before its samples.
#[derive(Clone, Debug)]
pub struct Contents {
    /// For each wanted signal, whether the recording has it.
    pub present: Vec<bool>,
    /// Of all its columns or channels.
    pub names: Vec<String>,
    /// It is a simulation's trace, whose first row is no sample but the initial values.
    pub is_trace: bool,
}

/// What is known of a recording after its samples.
#[derive(Debug, Default)]
pub struct Remarks {
    /// The wanted signals of which it has lost samples, so that nothing may pass on them.
    pub doubtful: Vec<usize>,
    pub warnings: Vec<Diagnostic>,
}

/// Takes what is read. Either method returns false to stop the reading.
pub trait Receiver {
    fn begin(&mut self, contents: Contents) -> bool;
    /// It may swap the batch for another of the same width.
    fn batch(&mut self, batch: &mut Batch) -> bool;
}

impl Wanted {
    pub(crate) fn name(&self) -> &str {
        self.source.as_deref().unwrap_or(&self.quantity.name)
    }

    /// Its names, best first.
    fn names(&self) -> impl Iterator<Item = &str> {
        let aliases = self.quantity.aliases.iter().filter(|_| self.source.is_none());
        std::iter::once(self.name()).chain(aliases.map(String::as_str))
    }

    /// The best of its names that a recording `has`, or else the best of all.
    pub(crate) fn name_in(&self, has: impl Fn(&str) -> bool) -> &str {
        self.names().find(|name| has(name)).unwrap_or(self.name())
    }

    /// Refuses a column that two signals resemble, unless the user gave it to them.
    pub(crate) fn claim<K: Hash + Eq>(
        &self,
        key: K,
        heading: &str,
        taken: &mut HashMap<K, String>,
    ) -> Result<(), Diagnostic> {
        let name = &self.quantity.name;
        let Some(other) = self.source.is_none().then(|| taken.insert(key, name.clone())).flatten() else {
            return Ok(());
        };
        let error = Diagnostic::error(codes::AMBIGUOUS_COLUMN, format!("`{heading}` could be `{other}` or `{name}`"));
        Err(error.hint("say which is which with `--map SIGNAL=COLUMN`"))
    }
}

/// Streams a file, whose content tells its format. `name` is how messages call it.
pub fn read(
    name: &str,
    mut file: File,
    wanted: &[Wanted],
    options: &Options,
    receiver: &mut dyn Receiver,
) -> Result<Remarks, Diagnostic> {
    let in_file = |error| within(&format!("`{name}`"), error);
    let mut start = Vec::new();
    let sniffed = file.by_ref().take(log::SAMPLE).read_to_end(&mut start);
    sniffed.map_err(|error| in_file(Diagnostic::error(codes::BAD_TABLE, error.to_string())))?;
    if mdf::is_mdf(&start) {
        return read_mdf(file, wanted, options, receiver).map(|()| Remarks::default()).map_err(in_file);
    }
    if let Some(format) = log::Format::of(&start) {
        let log = log::Reader::new(Cursor::new(start).chain(file), format);
        let mut frames = frames::Frames::new(log, wanted, options).map_err(in_file)?;
        let hold = Hold::new(wanted, options, true);
        stream(frames.contents(), hold, receiver, |batch| frames.fill(batch)).map_err(in_file)?;
        let Remarks { doubtful, warnings } = frames.remarks(wanted);
        return Ok(Remarks { doubtful, warnings: warnings.into_iter().map(in_file).collect() });
    }
    let expected = wanted.iter().flat_map(Wanted::names).map(String::from).chain(options.time.clone()).collect();
    let table_options = table::Options { expected, sheet: options.sheet.clone(), notation: options.notation };
    let mut rows =
        rows::Rows::new(table::Reader::open(name, Cursor::new(start).chain(file), &table_options)?, wanted, options)?;
    let contents = rows.contents();
    stream(contents, Hold::new(wanted, options, false), receiver, |batch| rows.fill(batch))?;
    Ok(Remarks::default())
}

fn read_mdf(file: File, wanted: &[Wanted], options: &Options, receiver: &mut dyn Receiver) -> Result<(), Diagnostic> {
    let mdf = Mdf::open(file)?;
    let mut samples = mdf.samples(wanted, options.time.as_deref())?;
    let contents = Contents {
        present: wanted.iter().map(|wanted| wanted.names().any(|name| mdf.has(name))).collect(),
        names: mdf.names().map(Into::into).collect(),
        is_trace: false,
    };
    let mut cells = vec![Cell::Absent; wanted.len()];
    stream(contents, Hold::new(wanted, options, true), receiver, |batch| {
        while !batch.is_full() {
            cells.fill(Cell::Absent);
            let Some(time) = samples.next(&mut cells)? else { break };
            batch.push(time, &cells);
        }
        Ok(())
    })
}

/// `fill` leaves the batch empty at the end.
fn stream(
    contents: Contents,
    mut hold: Hold,
    receiver: &mut dyn Receiver,
    mut fill: impl FnMut(&mut Batch) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let mut batch = Batch::new(contents.present.len());
    let mut goes_on = receiver.begin(contents);
    while goes_on {
        batch.clear();
        let filled = fill(&mut batch);
        goes_on = !batch.is_empty() && hold.pass(&mut batch, receiver);
        // What lies beyond the stretch that is wanted may be as it likes.
        if !hold.is_past_end() {
            filled?;
        }
    }
    Ok(())
}
