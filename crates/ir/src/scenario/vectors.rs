//! Test vectors: what to give a system and what to expect of it, row by row.

use crate::model::{Model, SignalId, Type};
use crate::{Value, Word};
use serde::{Deserialize, Serialize};

/// A row is one tick: the inputs that it uses and the values that it computes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vectors {
    /// What stands before a row's number in a message: `` `a.csv` line ``.
    pub origin: String,
    /// Each row's number in its file.
    pub lines: Vec<u64>,
    /// Each row's tick, counted from the step's start, and rising. A row at 0 runs no tick.
    pub ticks: Vec<u64>,
    /// Free inputs and parameters. A cell without a value changes nothing.
    pub stimuli: Vec<Column>,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub signal: SignalId,
    pub heading: String,
    pub cells: Vec<Option<Word>>,
}

/// A cell without a value expects nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expectation {
    pub column: Column,
    /// For each row, as a value of the signal's type. Empty if equality is exact.
    pub tolerances: Vec<Word>,
}

impl Expectation {
    pub fn is_met(&self, ty: Type, row: usize, found: Word) -> bool {
        let Some(expected) = self.column.cells[row] else { return true };
        let tolerance = self.tolerance(row);
        match ty {
            Type::Real => (f64::from_bits(found) - f64::from_bits(expected)).abs() <= f64::from_bits(tolerance),
            _ => (found as i64).abs_diff(expected as i64) <= tolerance,
        }
    }

    fn tolerance(&self, row: usize) -> Word {
        self.tolerances.get(row).copied().unwrap_or(0)
    }
}

impl Vectors {
    /// Says where an expectation was first missed, and by what.
    pub fn mismatch(&self, model: &Model, expectation: &Expectation, row: usize, found: Word) -> String {
        let Column { signal, heading, cells } = &expectation.column;
        let signal = &model.signals[*signal];
        let unit = signal.unit.as_ref().map(|unit| format!(" [{unit}]")).unwrap_or_default();
        let [expected, tolerance] = [cells[row].unwrap_or(0), expectation.tolerance(row)];
        let is_exact = Value::from_word(signal.ty.kind(), tolerance) == Value::from_word(signal.ty.kind(), 0);
        let margin = if is_exact { String::new() } else { format!(" +- {}", model.show(signal.ty, tolerance)) };
        let [expected, found] = [expected, found].map(|word| model.show(signal.ty, word));
        format!(
            "{} {}, column `{heading}`: expected {expected}{margin}{unit}, found {found}",
            self.origin, self.lines[row]
        )
    }
}
