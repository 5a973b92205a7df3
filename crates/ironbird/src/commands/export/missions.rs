//! What the exports of missions and stimuli share.

use crate::arguments::Cases;
use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::document::Exported;
use ironbird_evidence::printable;
use ironbird_project::{MissionFormat, Refusal, Suite};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Destination {
    #[command(flatten)]
    pub cases: Cases,
    /// The folder that gets the files
    #[arg(long, value_name = "DIR", default_value = "export")]
    pub out: PathBuf,
}

impl Destination {
    pub fn export(self, format: MissionFormat, console: &Console) -> Result<Exit, Refusal> {
        let suite = self.cases.load()?;
        Ok(conclude(&suite, suite.export_missions(format, &self.out)?, "mission", console))
    }
}

pub fn conclude(suite: &Suite, files: Vec<String>, wanted: &str, console: &Console) -> Exit {
    let (lines, exit) = match files.len() {
        0 => (vec![format!("The selection has no {wanted}, so nothing was written.")], Exit::Inconclusive),
        _ => (files.iter().map(|file| format!("Wrote {}", printable(file))).collect(), Exit::Passed),
    };
    console.answer(Answer { body: Exported { files }, lines, sources: &suite.sources, diagnostics: &[], exit })
}
