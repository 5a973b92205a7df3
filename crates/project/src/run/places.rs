//! Keeps a run's outputs off its inputs, and off each other.

use super::{Baseline, RunOptions};
use crate::pack::keep_out_of_pack;
use crate::snapshot::{has_extension, is_source, shown};
use crate::{Suite, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_runner::trace_name;
use std::fs;
use std::path::{Path, PathBuf};

pub(crate) fn protect_sources(output: &Path, mut inputs: impl Iterator<Item = PathBuf>) -> Result<(), Diagnostic> {
    let real_path = fs::canonicalize(output).unwrap_or_else(|_| output.into());
    let looks_like_source = |path: &Path| is_source(path) || has_extension(path, "fmu");
    if looks_like_source(output) || looks_like_source(&real_path) || inputs.any(|p| p == real_path) {
        let message = format!("a report cannot be written to `{}`, which names a source file", shown(output));
        return Err(Diagnostic::error(codes::OVERWRITES_SOURCE, message).hint("choose another path"));
    }
    Ok(())
}

impl Suite {
    /// A new pack takes the place of the earlier one, and so of any recording in it that a scenario replays.
    pub(crate) fn protect_inputs_from_pack(&self, pack: Option<&Path>) -> Result<(), Diagnostic> {
        let folder = pack.and_then(|folder| fs::canonicalize(folder).ok());
        // Any other folder with files in it is refused as a place for a pack.
        let is_pack = |folder: &PathBuf| folder.join("recordings").is_dir() || folder.join("traces").is_dir();
        let inside = |folder: PathBuf| self.input_paths().find(|path| path.starts_with(&folder));
        let Some(input) = folder.filter(is_pack).and_then(inside) else { return Ok(()) };
        let message = format!("the pack would take the place of `{}`, which the project reads", shown(&input));
        Err(Diagnostic::error(codes::OVERWRITES_SOURCE, message)
            .hint("copy the file out, or give `--evidence` another folder"))
    }

    pub(crate) fn check_places(&self, options: &RunOptions) -> Result<(), Diagnostic> {
        self.protect_inputs_from_pack(options.evidence.as_deref())?;
        options.junit.iter().try_for_each(|path| protect_sources(path, self.input_paths()))?;
        let recorded = if let Some(Baseline::Record(folder)) = &options.baseline { Some(folder) } else { None };
        let mut others = options.junit.iter().chain(&options.traces).chain(recorded);
        others.try_for_each(|path| keep_out_of_pack(path, options.evidence.as_deref()))?;
        let Some(folder) = options.traces.as_ref().and_then(|folder| fs::canonicalize(folder).ok()) else {
            return Ok(());
        };
        // A trace can serve as vectors, and written anew it would agree with whatever the system does.
        let Some(input) = self.input_paths().find(|path| path.parent() == Some(&folder) && self.is_a_trace(path))
        else {
            return Ok(());
        };
        let message = format!("a trace would take the place of `{}`, which the project reads", shown(&input));
        Err(Diagnostic::error(codes::OVERWRITES_SOURCE, message).hint("give `--trace` another folder"))
    }

    /// Whether the trace of a case has this file's name, in whichever format.
    fn is_a_trace(&self, path: &Path) -> bool {
        let (stem, cases) = (path.file_stem().unwrap_or_default(), self.plan.cases());
        let index = stem.to_str().and_then(|stem| stem.split('-').next()?.parse::<u64>().ok()?.checked_sub(1));
        index.filter(|&index| index < cases.count()).is_some_and(|index| {
            let case = cases.get(index);
            let scenario = &self.plan.scenarios[case.scenario];
            let name = trace_name(index, &scenario.case_name(&self.plan.models[scenario.model], case.number));
            Path::new(&name).file_stem() == Some(stem)
        })
    }
}
