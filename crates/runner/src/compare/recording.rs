//! The outputs of one case, tick by tick. A short recording stays in memory, and a long one goes to a file.
//!
//! Row 0 holds the values before the first tick. A row is one bit for each column, and the words of those that changed.

use crate::{Simulation, System};
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, Model, Role, SignalId, Type};
use ironbird_ir::outcome::Fault;
use ironbird_ir::step::Slot;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};
use std::sync::Arc;

const MEMORY_LIMIT: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// The type and unit in words, which another version of the model can be held against.
    pub ty: String,
}

/// What is compared of a system: every output and channel, and every signal that has a tolerance.
#[derive(Default)]
pub struct Outputs {
    pub signals: Vec<SignalId>,
    pub columns: Arc<[Column]>,
    slots: Vec<Slot>,
}

impl Outputs {
    pub fn of(system: &System) -> Self {
        let (model, replaced) = (system.model, system.model.replaced());
        // Strings that the project does not write all have one word, and would look equal.
        let is_text = |ty| matches!(ty, Type::Enum(id) if model.enums[id].is_text());
        let wanted = |id: SignalId| {
            let signal = &model.signals[id];
            (signal.role == Role::Output || model.is_label(id) || model.tolerances.contains_key(&id))
                && !is_text(signal.ty)
        };
        let is_computed = |id| !replaced[model.behind(id).index()];
        let signals: Vec<_> =
            model.signals.iter().map(|(id, _)| id).filter(|&id| wanted(id) && is_computed(id)).collect();
        let columns = signals.iter().map(|&id| column(model, id)).collect();
        Outputs { slots: signals.iter().map(|&id| system.slot(id)).collect(), columns, signals }
    }
}

fn column(model: &Model, id: SignalId) -> Column {
    let signal = &model.signals[id];
    let ty = match signal.ty {
        Type::Enum(id) => format!("enum {{ {} }}", model.enums[id].variants.join(", ")),
        plain => format!("{plain:?}").to_lowercase(),
    };
    Column { name: signal.name.clone(), ty: signal.unit.iter().fold(ty, |ty, unit| format!("{ty} [{unit}]")) }
}

pub struct Recorder {
    outputs: Arc<Outputs>,
    last: Vec<Word>,
    rows: u64,
    buffer: Vec<u8>,
    /// What no longer fitted the buffer, or the first error in writing that.
    spilled: io::Result<Option<File>>,
}

impl Recorder {
    pub fn new(outputs: Arc<Outputs>) -> Self {
        Recorder { last: vec![0; outputs.slots.len()], outputs, rows: 0, buffer: Vec::new(), spilled: Ok(None) }
    }

    /// [`Simulation::advance`], with a row after each tick. Only then are all of a foreign part's outputs fetched.
    pub fn follow(
        &mut self,
        simulation: &mut Simulation,
        ticks: u64,
        stop: Option<(ExprId, bool)>,
    ) -> Result<bool, Fault> {
        if self.rows == 0 {
            self.row(simulation.memory());
        }
        simulation.advance_by_rows(ticks, stop, |memory| {
            self.row(memory);
            true
        })
    }

    fn row(&mut self, memory: &[Word]) {
        let changes = self.buffer.len();
        self.buffer.resize(changes + self.last.len().div_ceil(8), 0);
        for (column, (&slot, last)) in self.outputs.slots.iter().zip(&mut self.last).enumerate() {
            if memory[slot] != *last {
                *last = memory[slot];
                self.buffer[changes + column / 8] |= 1 << (column % 8);
                self.buffer.extend_from_slice(&last.to_le_bytes());
            }
        }
        self.rows += 1;
        if self.buffer.len() >= MEMORY_LIMIT {
            self.spilled = std::mem::replace(&mut self.spilled, Ok(None)).and_then(|file| {
                let mut file = file.map_or_else(tempfile::tempfile, Ok)?;
                file.write_all(&self.buffer).map(|()| Some(file))
            });
            self.buffer.clear();
        }
    }

    pub fn close(self) -> io::Result<Recording> {
        let explain =
            |error: io::Error| io::Error::other(format!("cannot keep outputs in the temporary folder: {error}"));
        let rest = Cursor::new(self.buffer);
        let data: Box<dyn BufRead> = match self.spilled.map_err(explain)? {
            Some(mut file) => Box::new(file.rewind().map(|()| BufReader::new(file).chain(rest))?),
            None => Box::new(rest),
        };
        Ok(Recording::new(self.outputs.columns.clone(), self.rows.saturating_sub(1), data))
    }
}

pub struct Recording {
    pub columns: Arc<[Column]>,
    pub ticks: u64,
    pub data: Box<dyn BufRead>,
    /// The row last read.
    pub row: Vec<Word>,
    changes: Vec<u8>,
}

impl Recording {
    pub fn new(columns: Arc<[Column]>, ticks: u64, data: Box<dyn BufRead>) -> Self {
        Recording { row: vec![0; columns.len()], changes: vec![0; columns.len().div_ceil(8)], columns, ticks, data }
    }

    pub fn read_row(&mut self) -> io::Result<()> {
        self.data.read_exact(&mut self.changes)?;
        for (column, word) in self.row.iter_mut().enumerate() {
            if self.changes[column / 8] >> (column % 8) & 1 != 0 {
                let mut bytes = [0; 8];
                self.data.read_exact(&mut bytes)?;
                *word = Word::from_le_bytes(bytes);
            }
        }
        Ok(())
    }
}
