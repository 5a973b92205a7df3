//! Brings other tools' files into a project. A format is a file here, and a line in [`FORMATS`].

mod mission;
mod requirements;
mod wording;

use crate::Refusal;
use crate::snapshot::{has_extension, shown, warn_if_outside};
use crate::tables::split_sheet;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::imported::Imported;
use ironbird_formats::codes::UNKNOWN_IMPORT;
use std::path::PathBuf;

/// What was done, and the warnings about it.
pub type Outcome = Result<(Imported, Vec<Diagnostic>), Refusal>;

type Format = (&'static [&'static str], fn(&Import) -> Outcome);

/// By extension.
const FORMATS: &[Format] = &[
    (&["reqif", "reqifz"], requirements::from_reqif),
    (&["xml"], mission::from_xml),
    (&["csv", "tsv", "txt", "xlsx", "xlsm"], requirements::from_table),
];

#[derive(Clone, Debug, Default)]
pub struct Import {
    pub file: PathBuf,
    pub project: PathBuf,
    /// The source file that gets what is new.
    pub out: Option<PathBuf>,
    /// Only say what would change.
    pub check: bool,
    /// For requirements: the columns or attributes of ID and text, and what to put before each ID.
    pub id: Option<String>,
    pub text: Option<String>,
    pub prefix: String,
}

impl Import {
    pub fn carry_out(&self) -> Outcome {
        let file = split_sheet(&self.file).0;
        let is_it = |(extensions, _): &&Format| extensions.iter().any(|extension| has_extension(&file, extension));
        let (_, import) = FORMATS.iter().find(is_it).ok_or_else(|| {
            let known: Vec<_> = FORMATS.iter().flat_map(|(extensions, _)| *extensions).copied().collect();
            Diagnostic::error(UNKNOWN_IMPORT, format!("`{}` is of no format that can be imported", shown(&file)))
                .hint(format!("the extensions are {}", known.join(", ")))
        })?;
        let (imported, mut warnings) = import(self)?;
        warnings.extend(self.out.as_ref().and_then(|out| warn_if_outside(&self.project, out)));
        Ok((imported, warnings))
    }
}
