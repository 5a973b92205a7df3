//! Samples from a log of frames. The wanted frames of one time give one, unless a message comes again.

use super::arrivals::Arrivals;
use super::{Batch, Cell, Contents, Options, Remarks, Wanted};
use crate::can::buses::{Catalogue, Homes};
use crate::can::codes::{DOUBTFUL_FRAMES, NO_DBC};
use crate::can::log::Reader;
use crate::can::{Frame, Oddities, Signal};
use crate::codes::{BAD_MONITORING, BAD_TIME, MISSING_COLUMN};
use crate::number::{is_unavailable, marks_no_value};
use crate::quantity::Decoder;
use crate::table::within;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::model::Type;
use std::collections::HashMap;
use std::io::Read;

/// Between two frames, where each tick needs a row.
const MOST_TICKS: i64 = 1_000_000_000;

struct Column {
    position: usize,
    signal: usize,
    decoder: Decoder,
    /// It is a signal of a `dbc` part, for which a label such as `SNA` is a value like any other.
    is_own: bool,
}

pub(super) struct Frames<'a, R> {
    log: Reader<R>,
    catalogue: Catalogue<'a>,
    /// For each message.
    columns: Vec<Vec<Column>>,
    arrivals: Arrivals<'a>,
    homes: Homes,
    /// The frame read last, and its message while it waits for the rows before its own.
    frame: Frame,
    waiting: Option<usize>,
    /// The sample that is being gathered, and the messages that are in it.
    cells: Vec<Cell>,
    gathered: Vec<usize>,
    /// The times of the latest sample, and of the first and the latest frame of any kind.
    sampled: Option<i64>,
    start: i64,
    end: i64,
    from: i64,
    to: i64,
    tick: i64,
    /// For each wanted signal: it is in the DBC, a frame has carried it, and a short frame has lost it.
    present: Vec<bool>,
    seen: Vec<bool>,
    lost: Vec<bool>,
    short: Oddities,
}

impl<'a, R: Read> Frames<'a, R> {
    pub fn new(log: Reader<R>, wanted: &[Wanted], options: &'a Options) -> Result<Self, Diagnostic> {
        if options.buses.is_empty() {
            return Err(
                Diagnostic::error(NO_DBC, "it is a log of frames, and there is no DBC").hint("add `--dbc FILE`")
            );
        }
        if options.time.is_some() {
            return Err(Diagnostic::error(
                BAD_MONITORING,
                "a log of frames has its own times, so it takes no `--time`",
            ));
        }
        let catalogue = Catalogue::new(&options.buses);
        let mut columns: Vec<_> = catalogue.messages.iter().map(|_| Vec::new()).collect();
        let mut arrivals = Arrivals::default();
        let (mut present, mut taken) = (vec![false; wanted.len()], HashMap::new());
        for (position, (wanted, found)) in
            wanted.iter().zip(catalogue.find(wanted.iter().map(Wanted::name))).enumerate()
        {
            if arrivals.adopt(&catalogue, position, wanted)? {
                present[position] = true;
                continue;
            }
            let address = match found {
                Err(error) if wanted.is_optional && error.code == MISSING_COLUMN => continue,
                Err(error) if error.hint.is_none() => {
                    return Err(error.hint(format!("name it with `--map {}=MESSAGE.SIGNAL`", wanted.quantity.name)));
                }
                found => found?,
            };
            let signal = catalogue.signal(address);
            wanted.claim(address, &signal.name, &mut taken)?;
            let decoder = Decoder::new(wanted.quantity.clone(), signal.unit.as_deref());
            let decoder = decoder.map_err(|error| within(&format!("`{}`", signal.name), error))?;
            let (bus, message) = catalogue.messages[address.0];
            let is_own = wanted.quantity.name == format!("{}.{}.{}", bus.name, message.name, signal.name);
            columns[address.0].push(Column { position, signal: address.1, decoder, is_own });
            present[position] = true;
        }
        let (from, to) = (options.from.unwrap_or(i64::MIN), options.to.unwrap_or(i64::MAX));
        let (homes, cells, none) =
            (Homes::new(&catalogue), vec![Cell::Absent; wanted.len()], vec![false; wanted.len()]);
        let (seen, lost, short, gathered) = (none.clone(), none, Oddities::default(), Vec::new());
        Ok(Self {
            log,
            catalogue,
            columns,
            arrivals,
            homes,
            frame: Frame::default(),
            waiting: None,
            cells,
            gathered,
            sampled: None,
            start: i64::MAX,
            end: 0,
            from,
            to,
            tick: options.tick.max(1),
            present,
            seen,
            lost,
            short,
        })
    }

    pub fn contents(&self) -> Contents {
        Contents { present: self.present.clone(), names: Vec::new(), is_trace: false }
    }

    pub fn fill(&mut self, batch: &mut Batch) -> Result<(), Diagnostic> {
        while !batch.is_full() {
            if self.waiting.is_none() {
                self.waiting = self.next_wanted()?;
            }
            let until = if self.waiting.is_some() { self.frame.time } else { self.end };
            let joins = |index| self.sampled == Some(until) && !self.gathered.contains(&index);
            if let Some(time) = self.sampled.filter(|_| !self.gathered.is_empty() && !self.waiting.is_some_and(joins)) {
                self.push(time, batch)?;
            } else if let Some(time) = self.next_tick(until)? {
                self.push(time, batch)?;
            } else if let Some(index) = self.waiting.take() {
                self.gather(index).map_err(|error| self.on_line(error))?;
            } else if self.sampled.is_some_and(|sampled| sampled < self.end) {
                // Values hold for as long as the log goes on, so that a deadline can pass after their last frame.
                self.push(self.end, batch)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn on_line(&self, error: Diagnostic) -> Diagnostic {
        within(&format!("line {}", self.log.line), error)
    }

    /// Reads on to a frame of which something is wanted, and gives its message.
    fn next_wanted(&mut self) -> Result<Option<usize>, Diagnostic> {
        while self.log.next(&mut self.frame)? {
            self.end = self.end.max(self.frame.time);
            if self.sampled.is_none() {
                self.start = self.start.min(self.frame.time);
            }
            let index = self.frame.carries_signals().then(|| self.catalogue.message(&self.frame, &self.log.channels));
            let index = index.transpose().map_err(|error| self.on_line(error))?.flatten();
            if index
                .is_some_and(|index| !self.columns[index].is_empty() || self.arrivals.columns(index).next().is_some())
            {
                return Ok(index);
            }
        }
        Ok(None)
    }

    /// The next instant before `until` that is judged though no frame has it, if something wanted changes with time.
    fn next_tick(&self, until: i64) -> Result<Option<i64>, Diagnostic> {
        let origin = self.start.max(self.from);
        let next = match self.sampled {
            _ if !self.arrivals.is_timed => return Ok(None),
            None => self.start,
            Some(sampled) if sampled < origin => origin,
            Some(sampled) if until.min(self.to).saturating_sub(sampled) / self.tick > MOST_TICKS => {
                let error = Diagnostic::error(BAD_TIME, "over 1,000,000,000 ticks pass without a frame that is needed");
                return Err(self.on_line(error));
            }
            Some(sampled) => {
                let tick = sampled.saturating_add(self.tick - (sampled - origin) % self.tick);
                if sampled < self.to { tick.min(self.to) } else { tick }
            }
        };
        Ok((next < until).then_some(next))
    }

    fn push(&mut self, time: i64, batch: &mut Batch) -> Result<(), Diagnostic> {
        self.arrivals.show(time, self.start, &mut self.cells)?;
        batch.push(time, &self.cells);
        self.sampled = Some(time);
        self.cells.fill(Cell::Absent);
        self.gathered.clear();
        Ok(())
    }

    /// Adds the frame to the sample that is being gathered.
    fn gather(&mut self, index: usize) -> Result<(), Diagnostic> {
        let (frame, message) = (&self.frame, self.catalogue.messages[index].1);
        self.homes.check(index, &message.name, frame, &self.log.channels)?;
        self.gathered.push(index);
        if self.sampled.replace(frame.time).is_some_and(|earlier| frame.time < earlier) {
            let error = Diagnostic::error(BAD_TIME, format!("time runs backwards at this frame of `{}`", message.name));
            return Err(error.hint("sort the log by time"));
        }
        let is_short = frame.data().len() < message.length;
        let is_judged = (self.from..=self.to).contains(&frame.time);
        if is_short && is_judged {
            self.short.add(self.log.line, frame);
        }
        self.arrivals.take(index, frame.time, frame.data().get(..message.length), &mut self.cells)?;
        for position in self.arrivals.columns(index) {
            self.lost[position] |= is_short && is_judged;
            self.seen[position] |= frame.time <= self.to;
        }
        for column @ Column { position, signal, .. } in &self.columns[index] {
            if is_short {
                self.cells[*position] = Cell::Invalid;
                self.lost[*position] |= is_judged;
            } else if let Some(bits) = message.bits(*signal, frame.data()) {
                let signal = &message.signals[*signal];
                let cell = cell(signal, bits, column).map_err(|error| within(&format!("`{}`", signal.name), error))?;
                (self.cells[*position], self.seen[*position]) = (cell, self.seen[*position] || frame.time <= self.to);
            }
        }
        Ok(())
    }

    pub fn remarks(&self, wanted: &[Wanted]) -> Remarks {
        let is_unseen = |column: usize| self.present[column] && !self.seen[column];
        let unseen: Vec<_> =
            (0..wanted.len()).filter(|&column| is_unseen(column)).map(|column| wanted[column].name()).collect();
        let mut warnings =
            Vec::from_iter(self.short.warning("shorter than their message", "no requirement on their signals passes"));
        if !unseen.is_empty() {
            let warning = Diagnostic::warning(DOUBTFUL_FRAMES, format!("no frame carries `{}`", unseen.join("`, `")));
            let channels = self.log.channels.join(", ");
            warnings.push(warning.hint(format!("no requirement on them passes; the log's channels are: {channels}")));
        }
        Remarks {
            doubtful: (0..wanted.len()).filter(|&column| is_unseen(column) || self.lost[column]).collect(),
            warnings,
        }
    }
}

/// An enum takes a signal with a value table by its labels.
fn cell(signal: &Signal, bits: u64, Column { decoder, is_own, .. }: &Column) -> Result<Cell, Diagnostic> {
    let label = signal.label_of(bits);
    let word = match decoder.quantity.ty {
        Type::Enum(_) if !signal.labels.is_empty() => match label.and_then(|label| decoder.word(label)) {
            None if label.is_some_and(marks_no_value) => None,
            None => return Err(decoder.mismatch(label.unwrap_or(&signal.raw(bits).to_string()))),
            word => word,
        },
        Type::Real if !is_own && label.is_some_and(is_unavailable) => None,
        ty if ty != Type::Real && signal.is_whole() => Some(decoder.integer(signal.whole(bits))?),
        _ => decoder.real(signal.physical(bits))?,
    };
    Ok(word.map_or(Cell::Invalid, Cell::Value))
}
