//! Seeded random systems, for testing that the back ends agree.

mod bus;
mod component;
mod expr;

use fastrand::Rng;
use ironbird_compile::{Options, Resources, compile};
use ironbird_diagnostic::{Diagnostic, FileId, Sources};
use ironbird_formats::can::{Database, dbc};
use ironbird_ir::Value;
use ironbird_ir::foreign::{Implementation, Interface};
use ironbird_ir::model::{Model, Role, SignalId, Type};
use ironbird_ir::plan::Plan;
use std::sync::Arc;

pub struct Specimen {
    pub source: String,
    pub model: Model,
    /// The system's own inputs, all free.
    pub inputs: Vec<SignalId>,
    /// Its own parameters, none of which fixes a size.
    pub params: Vec<SignalId>,
}

impl Specimen {
    /// A system with `parts` parts. Some of its expressions can fault, and now and then they do.
    pub fn new(seed: u64, parts: usize) -> Specimen {
        let source = component::project(&mut Rng::with_seed(seed), parts);
        Specimen::of(compile_system(&source), source)
    }

    /// A system that encodes its inputs into frames, and decodes them again. An extreme value does not fit.
    pub fn with_bus(seed: u64) -> Specimen {
        let (source, dbc) = bus::project(&mut Rng::with_seed(seed));
        Specimen::of(compile_with_dbc(&source, &dbc), source + &dbc)
    }

    fn of(model: Model, source: String) -> Specimen {
        let own = |role| {
            let signals =
                model.signals.iter().filter(|(_, signal)| signal.role == role && signal.instance.index() == 0);
            signals.map(|(id, _)| id).collect()
        };
        Specimen { inputs: own(Role::Input), params: own(Role::Param), source, model }
    }

    /// A value for a signal: mostly a small one, and sometimes an extreme.
    pub fn value(&self, signal: SignalId, rng: &mut Rng) -> Value {
        let extreme = rng.u8(..) == 0;
        match self.model.signals[signal].ty {
            Type::Bool => Value::Bool(rng.bool()),
            Type::Int if extreme => Value::Int([i64::MIN, i64::MAX, 1 << 32][rng.usize(..3)]),
            Type::Int => Value::Int(rng.i64(-4..=4)),
            Type::Real if extreme => Value::Real([f64::MAX, -1e200, 5e-324, -0.0, 9.3e18][rng.usize(..5)]),
            Type::Real => Value::Real(f64::from(rng.i32(-40..=40)) / 10.0),
            Type::Duration => Value::Int(rng.i64(0..5) * self.model.tick),
            Type::Enum(id) => Value::Int(rng.usize(..self.model.enums[id].variants.len()) as i64),
        }
    }
}

/// The text of every DBC file.
struct Files<'a>(&'a str);

impl Resources for Files<'_> {
    fn database(&mut self, from: FileId, _: &str) -> Result<(Arc<Database>, Vec<Diagnostic>), Diagnostic> {
        dbc::read(self.0, from).map(|(database, warnings)| (Arc::new(database), warnings))
    }

    fn fmu(&mut self, _: FileId, path: &str) -> Result<(Arc<Interface>, Implementation), Diagnostic> {
        panic!("a specimen has no FMU, but names {path}")
    }
}

/// The first system in a source text. Panics with the diagnostics if the text has an error.
pub fn compile_system(source: &str) -> Model {
    compile_with_dbc(source, "")
}

pub fn compile_with_dbc(source: &str, dbc: &str) -> Model {
    compile_plan(source, dbc).models.swap_remove(0)
}

pub fn compile_plan(source: &str, dbc: &str) -> Plan {
    let mut sources = Sources::default();
    let file = sources.add("specimen.ib", source);
    let compiled = compile(&mut sources, &[file], &Options::default(), &mut Files(dbc));
    let shown: Vec<String> = compiled.diagnostics.iter().map(|diagnostic| diagnostic.render(&sources, false)).collect();
    assert!(!compiled.has_errors(), "{source}\n{}", shown.join("\n"));
    compiled.plan
}
