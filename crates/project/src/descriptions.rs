//! The A2L files that a project names, each read once.

use crate::Inputs;
use crate::snapshot::shown;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::InputKind;
use ironbird_formats::a2l::Description;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// For a file together with all that it includes.
const MAX_A2L_SIZE: u64 = 512 << 20;

#[derive(Default)]
pub(crate) struct Descriptions {
    read: HashMap<PathBuf, Result<Arc<Description>, Diagnostic>>,
}

impl Descriptions {
    pub fn known(&self, path: &Path) -> Option<&Description> {
        self.read.get(path)?.as_deref().ok()
    }

    pub fn get(&mut self, path: &Path, inputs: &Inputs) -> Result<Arc<Description>, Diagnostic> {
        self.read.entry(path.into()).or_insert_with(|| read(path, inputs).map(Arc::new)).clone()
    }
}

fn read(path: &Path, inputs: &Inputs) -> Result<Description, Diagnostic> {
    let (mut paths, mut room) = (HashMap::from([(String::new(), PathBuf::new())]), MAX_A2L_SIZE);
    let mut load = |from: &str, written: &Path| {
        let path = paths[from].parent().unwrap_or(Path::new("")).join(written);
        let bytes = inputs.read(InputKind::Data, &path, room)?;
        room = room.saturating_sub(bytes.len() as u64);
        let name = shown(&path);
        paths.insert(name.clone(), path);
        Ok::<_, Diagnostic>((name, ironbird_formats::text::decode(&bytes)))
    };
    let (name, text) = load("", path)?;
    Description::read(&name, &text, &mut |from, written| load(from, Path::new(written)))
}
