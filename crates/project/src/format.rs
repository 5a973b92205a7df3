//! Formats a project's files.

use crate::output::write_atomically;
use crate::snapshot::ProjectFile;
use crate::{Refusal, Snapshot};
use ironbird_diagnostic::Diagnostic;

impl Snapshot {
    /// The files that are not in the standard layout.
    pub fn unformatted(&self) -> Result<Vec<String>, Refusal> {
        Ok(self.new_layouts()?.into_iter().map(|(file, _)| self.sources.file(file.id).path.clone()).collect())
    }

    /// Rewrites those files, and names them. A syntax error in any file leaves all as they are.
    pub fn format(&self) -> Result<Vec<String>, Refusal> {
        let rewrite = |(file, text): (&ProjectFile, String)| {
            write_atomically(&file.path, text.as_bytes())?;
            Ok(self.sources.file(file.id).path.clone())
        };
        self.new_layouts()?.into_iter().map(rewrite).collect()
    }

    fn new_layouts(&self) -> Result<Vec<(&ProjectFile, String)>, Refusal> {
        let mut layouts = Vec::new();
        let mut diagnostics: Vec<Diagnostic> = Vec::new();
        for file in &self.files {
            let text = &self.sources.file(file.id).text;
            match ironbird_syntax::format(file.id, text) {
                Ok(layout) if layout == *text => {}
                Ok(layout) => layouts.push((file, layout)),
                Err(errors) => diagnostics.extend(errors),
            }
        }
        if diagnostics.is_empty() { Ok(layouts) } else { Err(Refusal { sources: self.sources.clone(), diagnostics }) }
    }
}
