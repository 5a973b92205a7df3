//! Sets a run up for SIL, and for comparing outputs.

use crate::Suite;
use crate::c::{codes, refuse_build};
use crate::output::{prepare_folder, unwritable};
use crate::snapshot::{shown, unreadable};
use ironbird_compile::Profile;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::plan::Plan;
use ironbird_runner::{Backend, Compare, Options, build_generated};
use std::path::{Path, PathBuf};

/// A folder that holds the outputs of each case.
#[derive(Clone, Debug)]
pub enum Baseline {
    Record(PathBuf),
    Check(PathBuf),
}

impl Suite {
    /// Adds what the profiles and the baseline ask for. Whatever would stop them stops the run before it begins.
    pub(crate) fn with_comparison(&self, options: Options, baseline: Option<&Baseline>) -> Result<Options, Diagnostic> {
        let compare = match (&self.sil_plan, baseline) {
            (None, None) => None,
            (Some(_), Some(_)) => {
                let error = Diagnostic::error(codes::BAD_BASELINE, "a baseline goes with one profile");
                return Err(error.hint("use `--profile mil` or `--profile sil`"));
            }
            (Some(plan), None) => {
                let traces = options.traces.as_ref().map(|folder| prepared(&folder.join("sil"))).transpose()?;
                let frames = options.frames.as_ref().map(|logs| super::frames::below(logs, "sil")).transpose()?;
                let sil = in_sil(plan, Options { traces, frames, ..options.clone() })?;
                Some(Compare::WithSil(Box::new((plan.clone(), sil))))
            }
            (None, Some(Baseline::Record(folder))) => Some(Compare::RecordBaseline(prepared(folder)?)),
            (None, Some(Baseline::Check(folder))) if folder.is_dir() => {
                self.inputs.record_baselines(folder)?;
                Some(Compare::WithBaseline(std::path::absolute(folder).map_err(|error| unreadable(folder, &error))?))
            }
            (None, Some(Baseline::Check(folder))) => {
                let error = Diagnostic::error(codes::BAD_BASELINE, format!("there is no folder `{}`", shown(folder)));
                return Err(error.hint("`--record-baseline DIR` makes one"));
            }
        };
        let options = Options { compare, ..options };
        if self.profile == Profile::Sil { in_sil(&self.plan, options) } else { Ok(options) }
    }
}

/// Absolute, since a worker runs in a folder of its own.
pub(super) fn prepared(folder: &Path) -> Result<PathBuf, Diagnostic> {
    prepare_folder(folder).and_then(|()| std::path::absolute(folder)).map_err(|error| unwritable(folder, &error))
}

fn in_sil(plan: &Plan, options: Options) -> Result<Options, Diagnostic> {
    build_generated(plan).map_err(|error| refuse_build(&error))?;
    Ok(Options { backend: Backend::GeneratedC, ..options })
}
