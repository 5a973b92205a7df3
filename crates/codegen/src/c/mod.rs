//! Writes a step as C99, and runs that C.

mod engine;
mod glue;
mod header;
mod names;
mod source;
mod statement;
mod term;

pub use engine::{Generated, Setup};

use ironbird_ir::model::Model;
use ironbird_ir::step::Step;
use names::Names;

/// A system as C.
pub struct Program {
    /// What the files are called, and what every name in them starts with.
    pub name: String,
    pub header: String,
    pub source: String,
}

impl Program {
    /// `step` is the lowered `model`. Its stimuli and observers belong to the tests, and are left out.
    pub fn new(model: &Model, step: &Step) -> Program {
        Self::named(&Names::new(model, step))
    }

    fn named(names: &Names) -> Program {
        Program { name: names.system.clone(), header: header::write(names), source: source::write(names) }
    }

    /// Each file's name and text.
    pub fn files(self) -> [(String, String); 2] {
        [(format!("{}.h", self.name), self.header), (format!("{}.c", self.name), self.source)]
    }
}
