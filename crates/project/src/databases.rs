//! The DBC files that a project names, each read once.

use crate::Inputs;
use crate::snapshot::shown;
use ironbird_diagnostic::{Diagnostic, FileId};
use ironbird_evidence::record::InputKind;
use ironbird_formats::can::{Database, dbc};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_DBC_SIZE: u64 = 256 << 20;

/// With the reader's warnings.
pub(crate) type Loaded = Result<(Arc<Database>, Vec<Diagnostic>), Diagnostic>;

#[derive(Default)]
pub(crate) struct Databases {
    /// By the path as the project gives it.
    read: HashMap<PathBuf, Loaded>,
}

impl Databases {
    pub fn get(&mut self, path: &Path, inputs: &Inputs) -> Loaded {
        self.read.entry(path.into()).or_insert_with(|| read(path, inputs)).clone()
    }

    pub fn known(&self, path: &Path) -> Option<&Arc<Database>> {
        self.read.get(path)?.as_ref().ok().map(|(database, _)| database)
    }
}

fn read(path: &Path, inputs: &Inputs) -> Loaded {
    let bytes = inputs.read(InputKind::Data, path, MAX_DBC_SIZE)?;
    let text = ironbird_formats::text::decode(&bytes);
    let ends: Vec<usize> = ironbird_formats::text::line_ends(&text).collect();
    // The compiler places a diagnostic where the file is named, so the line goes into the message.
    let placed = |mut diagnostic: Diagnostic| {
        let line = diagnostic.span.take().map(|span| ends.partition_point(|&end| end < span.start as usize) + 1);
        let line = line.map(|line| format!(" line {line}")).unwrap_or_default();
        diagnostic.message = format!("`{}`{line}: {}", shown(path), diagnostic.message);
        diagnostic.related.clear();
        diagnostic
    };
    let (database, warnings) = dbc::read(&text, FileId(0)).map_err(placed)?;
    Ok((Arc::new(database), warnings.into_iter().map(placed).collect()))
}
