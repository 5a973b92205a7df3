//! The folders that get a run's frames.

use super::compare::prepared;
use super::{RunOptions, runner_options};
use crate::Suite;
use ironbird_compile::bus_codes::NO_BUS;
use ironbird_diagnostic::Diagnostic;
use ironbird_runner::{FrameLogs, Options};

impl Suite {
    pub(super) fn with_frames(&self, options: &RunOptions) -> Result<Options, Diagnostic> {
        if options.frames.is_some() && self.plan.models.iter().all(|model| model.buses.is_empty()) {
            return Err(Diagnostic::error(NO_BUS, "there are no frames to write, since no system has a bus"));
        }
        let frames = options.frames.as_ref().map(|logs| below(logs, "")).transpose()?;
        Ok(Options { frames, ..runner_options(options) })
    }
}

pub(super) fn below(logs: &FrameLogs, name: &str) -> Result<FrameLogs, Diagnostic> {
    Ok(FrameLogs { folder: prepared(&logs.folder.join(name))?, is_asc: logs.is_asc })
}
