//! A case's trace as CSV: the initial values at time 0, then a row for each tick.

use crate::packed::Packer;
use crate::watch::Allowance;
use crate::{Simulation, System};
use ironbird_formats::table::text_cell;
use ironbird_ir::lower::Demands;
use ironbird_ir::model::{ExprId, Model, Role, Signal, SignalId, Type};
use ironbird_ir::outcome::Fault;
use ironbird_ir::scenario::Scenario;
use ironbird_ir::scenario::recording::Window;
use ironbird_ir::step::Slot;
use ironbird_ir::{TICK_COLUMN, Word};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const TIME_HEADING: &str = "time [s]";
const BUFFER_SIZE: usize = 1 << 16;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum TraceFormat {
    #[default]
    Csv,
    /// Binary, for plots.
    Packed,
    /// CSV of what a test gives: the free inputs, and the system's parameters that the scenario changes.
    Stimuli,
}

/// The file name of a case's trace, safe on every platform.
pub fn trace_name(index: u64, case_name: &str) -> String {
    let words = case_name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.fold(format!("{:04}", index + 1), |name, word| name + "-" + &word.to_ascii_lowercase());
    name.truncate(100);
    name + ".csv"
}

pub(crate) fn unit_of(signal: &Signal) -> Option<&str> {
    match signal.ty {
        Type::Duration => Some("s"),
        Type::Enum(_) => None,
        _ => signal.unit.as_deref(),
    }
}

/// The cell that heads a signal's column.
fn trace_heading(signal: &Signal) -> String {
    text_cell(&unit_of(signal).map_or_else(|| signal.name.clone(), |unit| format!("{} [{unit}]", signal.name))).into()
}

enum Cell {
    Int,
    Real,
    Seconds,
    Variant(Vec<String>),
}

impl Cell {
    fn of(model: &Model, ty: Type) -> Self {
        match ty {
            Type::Bool | Type::Int => Cell::Int,
            Type::Real => Cell::Real,
            Type::Duration => Cell::Seconds,
            Type::Enum(id) => {
                Cell::Variant(model.enums[id].variants.iter().map(|name| text_cell(name).into()).collect())
            }
        }
    }

    /// With the comma before it.
    fn write(&self, word: Word, out: &mut Vec<u8>) {
        out.push(b',');
        match self {
            Cell::Int => out.extend_from_slice(itoa::Buffer::new().format(word as i64).as_bytes()),
            Cell::Real => out.extend_from_slice(zmij::Buffer::new().format(f64::from_bits(word)).as_bytes()),
            Cell::Seconds => write_seconds(out, word as i64),
            Cell::Variant(names) => out.extend_from_slice(names[word as usize].as_bytes()),
        }
    }
}

/// What a `record` step kept. Unlike a trace it has no row of initial values, so every row is a sample.
pub fn window_csv(model: &Model, columns: &[SignalId], window: &Window) -> Vec<u8> {
    let signals = || columns.iter().map(|&id| &model.signals[id]);
    let cells: Vec<_> = signals().map(|signal| Cell::of(model, signal.ty)).collect();
    let header = signals().fold(TIME_HEADING.to_owned(), |header, signal| header + "," + &trace_heading(signal));
    let mut out = (header + "\n").into_bytes();
    for (tick, row) in (window.first_tick..).zip(window.words.chunks(columns.len())) {
        write_seconds(&mut out, tick as i64 * model.tick);
        cells.iter().zip(row).for_each(|(cell, &word)| cell.write(word, &mut out));
        out.push(b'\n');
    }
    out
}

pub(crate) struct Trace {
    path: PathBuf,
    /// The file, or the first error in writing it.
    file: io::Result<File>,
    buffer: Vec<u8>,
    time: Slot,
    columns: Vec<(Slot, Cell)>,
    /// Writes the rows, if they are not CSV.
    packer: Option<Packer>,
    rows: u64,
    /// Tracing is given up once this no longer covers it.
    allowance: Option<Allowance>,
    is_whole: bool,
}

impl Trace {
    /// Has a column for every signal that the user named, and for the parameters that the scenario changes.
    pub fn create(
        path: &Path,
        format: TraceFormat,
        system: &System,
        scenario: &Scenario,
        allowance: Option<Allowance>,
    ) -> Trace {
        let (model, layout) = (system.model, &system.step.layout);
        let demands = Demands::of(model, [scenario]);
        let (mut header, mut columns, mut signals) = (String::from(TIME_HEADING), Vec::new(), Vec::new());
        for (id, signal) in model.signals.iter() {
            let changed = || demands.tuned.contains(&id) || demands.injected.contains(&id);
            let is_hidden = matches!(signal.role, Role::Follower | Role::Probe) && !model.is_label(id);
            if is_hidden || model.is_dormant(id, &demands.faults) || (signal.is_static() && !changed()) {
                continue;
            }
            if matches!(format, TraceFormat::Stimuli) && !is_stimulus(system, id) {
                continue;
            }
            header.push(',');
            header += &trace_heading(signal);
            columns.push((system.slot(id), Cell::of(model, signal.ty)));
            signals.push(id);
        }
        let (mut buffer, mut packer) = (Vec::new(), None);
        match format {
            TraceFormat::Csv | TraceFormat::Stimuli => buffer = format!("{header},{TICK_COLUMN}\n").into_bytes(),
            TraceFormat::Packed => packer = Some(Packer::new(model, layout, &signals, &mut buffer)),
        }
        Trace {
            path: path.into(),
            file: File::create(path),
            buffer,
            time: layout.time,
            columns,
            packer,
            rows: 0,
            allowance,
            is_whole: true,
        }
    }

    /// Writes the initial values, unless they have been written.
    pub fn begin(&mut self, initial: &[Word]) {
        if self.rows == 0 {
            self.row(initial);
        }
    }

    /// [`Simulation::advance`], with a row after each tick.
    pub fn follow(
        &mut self,
        simulation: &mut Simulation,
        ticks: u64,
        stop: Option<(ExprId, bool)>,
    ) -> Result<bool, Fault> {
        self.begin(simulation.initial()?);
        if !self.is_whole {
            return simulation.advance(ticks, stop);
        }
        simulation.advance_by_rows(ticks, stop, |memory| {
            self.is_whole = self.allowance.is_none_or(|allowance| allowance.covers(self.values()));
            if self.is_whole {
                self.row(memory);
            }
            self.is_whole
        })
    }

    fn values(&self) -> u64 {
        self.rows * (self.columns.len() as u64 + 1)
    }

    /// Ends a trace that nobody asked for. `is_wanted` gets its size, if it is whole. A failure only costs the trace.
    pub fn close_if(self, is_wanted: impl FnOnce(Option<u64>) -> bool) {
        let path = self.path.clone();
        if !is_wanted(self.is_whole.then(|| self.values())) || self.close().is_err() {
            let _ = std::fs::remove_file(path);
        }
    }

    fn row(&mut self, memory: &[Word]) {
        match &mut self.packer {
            Some(packer) => packer.row(memory, &mut self.buffer),
            None => self.csv_row(memory),
        }
        self.rows += 1;
        if self.buffer.len() >= BUFFER_SIZE {
            self.flush();
        }
    }

    fn csv_row(&mut self, memory: &[Word]) {
        let out = &mut self.buffer;
        write_seconds(out, memory[self.time] as i64);
        for (slot, cell) in &self.columns {
            cell.write(memory[*slot], out);
        }
        out.push(b',');
        out.extend_from_slice(itoa::Buffer::new().format(self.rows).as_bytes());
        out.push(b'\n');
    }

    fn flush(&mut self) {
        if let Ok(file) = &mut self.file
            && let Err(error) = file.write_all(&self.buffer)
        {
            self.file = Err(error);
        }
        self.buffer.clear();
    }

    pub fn close(mut self) -> io::Result<()> {
        self.packer.iter_mut().for_each(|packer| packer.end_block(&mut self.buffer));
        self.flush();
        let path = self.path.display();
        self.file.map(drop).map_err(|error| io::Error::new(error.kind(), format!("cannot write {path}: {error}")))
    }
}

fn is_stimulus(system: &System, id: SignalId) -> bool {
    let signal = &system.model.signals[id];
    let is_of_mission = || system.model.charts.iter().any(|chart| signal.name.split('.').next() == Some(&chart.name));
    system.is_free(id) || (signal.role == Role::Param && !is_of_mission())
}

/// Exact, where a double would round a long time.
fn write_seconds(out: &mut Vec<u8>, nanoseconds: i64) {
    const SECOND: u64 = 1_000_000_000;
    let (mut digits, size) = (itoa::Buffer::new(), nanoseconds.unsigned_abs());
    if nanoseconds < 0 {
        out.push(b'-');
    }
    out.extend_from_slice(digits.format(size / SECOND).as_bytes());
    if size % SECOND != 0 {
        out.push(b'.');
        // The leading 1 keeps the fraction's leading zeros.
        out.extend_from_slice(&digits.format(SECOND + size % SECOND).trim_end_matches('0').as_bytes()[1..]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_are_exact() {
        for (time, expected) in
            [(0, "0"), (10_000_000, "0.01"), (-1, "-0.000000001"), (i64::MAX, "9223372036.854775807")]
        {
            let mut out = Vec::new();
            write_seconds(&mut out, time);
            assert_eq!(String::from_utf8(out).unwrap(), expected);
        }
    }

    #[test]
    fn a_name_is_safe_as_a_file_name() {
        assert_eq!(trace_name(0, "../Lag: 8 [k = 1]"), "0001-lag-8-k-1.csv");
    }
}
