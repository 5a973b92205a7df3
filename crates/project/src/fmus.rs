//! The FMUs and tables that a project names, each read once.

use crate::Inputs;
use crate::databases::{Databases, Loaded};
use crate::descriptions::Descriptions;
use crate::scratch::Scratch;
use crate::snapshot::{ProjectFile, unreadable};
use crate::tables::{Tables, read_recording, split_sheet};
use ironbird_compile::{Resources, TakeFrame};
use ironbird_diagnostic::{Diagnostic, FileId};
use ironbird_evidence::record::InputKind;
use ironbird_foreign::codes::CANNOT_UNPACK;
use ironbird_formats::a2l::Description;
use ironbird_formats::can::Database;
use ironbird_formats::recording::{Options, Receiver, Wanted};
use ironbird_formats::table::Table;
use ironbird_ir::foreign::{FmuSettings, Implementation, Interface};
use ironbird_ir::model::Bus;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

/// The largest archive that is read, in bytes.
pub(crate) const MAX_FMU_SIZE: u64 = 2 << 30;

type Unpacked = Result<(Arc<Interface>, Implementation), Diagnostic>;

/// Dropping it removes the unpacked files.
pub(crate) struct Fmus {
    /// The folder of each source file, by id.
    source_folders: Vec<PathBuf>,
    by_real_path: HashMap<PathBuf, Unpacked>,
    scratch: Option<Scratch>,
    tables: Tables,
    databases: Databases,
    descriptions: Descriptions,
    inputs: Inputs,
}

impl Fmus {
    pub fn new(files: &[ProjectFile], inputs: &Inputs) -> Self {
        let source_folders = files.iter().map(|file| file.path.parent().unwrap_or(&file.path).into()).collect();
        Self {
            source_folders,
            by_real_path: HashMap::new(),
            scratch: None,
            tables: Tables::default(),
            databases: Databases::default(),
            descriptions: Descriptions::default(),
            inputs: inputs.clone(),
        }
    }

    pub fn database_of(&self, bus: &Bus) -> &Arc<Database> {
        self.databases.known(&self.resolve(bus.span.file, &bus.file)).expect("a bus is made from its file")
    }

    pub fn description_at(&self, from: FileId, path: &str) -> Option<&Description> {
        self.descriptions.known(&self.resolve(from, path))
    }

    fn resolve(&self, from: FileId, path: &str) -> PathBuf {
        self.source_folders.get(from.0 as usize).map_or_else(|| path.into(), |folder| folder.join(path))
    }

    fn unpack(&mut self, path: &Path) -> Unpacked {
        let archive = self.inputs.read(InputKind::Fmu, path, MAX_FMU_SIZE)?;
        let folder = self.new_folder().map_err(|error| {
            Diagnostic::error(CANNOT_UNPACK, format!("cannot make a temporary folder for the FMU: {error}"))
        })?;
        let ironbird_foreign::Unpacked { interface, is_built } = ironbird_foreign::unpack_fmu(&archive, &folder)?;
        if is_built {
            crate::c::record_compiler(&self.inputs)?;
        }
        Ok((Arc::new(interface), Implementation::Fmu { folder, settings: FmuSettings::default() }))
    }

    fn new_folder(&mut self) -> io::Result<PathBuf> {
        let scratch = self.scratch.take().map_or_else(Scratch::new, Ok)?;
        let folder = self.scratch.insert(scratch).path().join(format!("fmu{}", self.by_real_path.len()));
        fs::create_dir(&folder)?;
        Ok(folder)
    }
}

impl Resources for Fmus {
    fn frames(&mut self, from: FileId, path: &str, take: TakeFrame) -> Result<(), Diagnostic> {
        crate::frame_logs::read(&self.resolve(from, path), &self.inputs, take)
    }

    fn database(&mut self, from: FileId, path: &str) -> Loaded {
        self.databases.get(&self.resolve(from, path), &self.inputs)
    }

    fn recording(
        &mut self,
        from: FileId,
        path: &str,
        wanted: &[Wanted],
        options: &Options,
        receiver: &mut dyn Receiver,
    ) -> Result<(), Diagnostic> {
        let path = self.resolve(from, path);
        self.inputs.record_streamed(InputKind::Data, &split_sheet(&path).0)?;
        read_recording(&path, wanted, options.clone(), receiver).map(drop)
    }

    fn table(&mut self, from: FileId, path: &str, expected: &[&str]) -> Result<Arc<Table>, Diagnostic> {
        self.tables.get(&self.resolve(from, path), expected, &self.inputs)
    }

    fn a2l(&mut self, from: FileId, path: &str) -> Result<Arc<Description>, Diagnostic> {
        self.descriptions.get(&self.resolve(from, path), &self.inputs)
    }

    fn fmu(&mut self, from: FileId, path: &str) -> Unpacked {
        let path = self.resolve(from, path);
        let real_path = fs::canonicalize(&path).map_err(|error| unreadable(&path, &error))?;
        if let Some(known) = self.by_real_path.get(&real_path) {
            return known.clone();
        }
        let unpacked = self.unpack(&path);
        self.by_real_path.insert(real_path, unpacked.clone());
        unpacked
    }
}
