//! Requests: what a run was asked to do, written down so that it can be asked again.

use crate::snapshot::read_file;
use crate::{Backend, Baseline, Refusal, RunOptions, Selection, Snapshot, Suite};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::codes;
use ironbird_evidence::compare::changed_inputs;
use ironbird_evidence::record::{Request, Settings, parse_versioned};
use serde_json::Value;
use std::io;
use std::path::Path;
use std::time::Duration;

const LARGEST_REQUEST: u64 = 64 << 20;

impl Suite {
    pub(crate) fn settings(&self, options: &RunOptions) -> io::Result<Settings> {
        Ok(Settings {
            project: self.shown_as.display().to_string(),
            selection: serde_json::from_value(serde_json::to_value(&self.selection)?)?,
            seed: options.seed,
            timeout: options.timeout.as_secs_f64(),
            interpret: options.backend == Backend::Interpreter,
            robustness: options.robustness,
            shard: options.shard,
            baseline: if let Some(Baseline::Check(folder)) = &options.baseline { Some(folder.clone()) } else { None },
        })
    }

    /// Loads what a request ran, from `project` or else from where it was, and sets the options as they were.
    ///
    /// `request` is the file, or the pack that holds it. A shard that `options` already names stays.
    pub fn load_request(request: &Path, project: Option<&Path>, options: &mut RunOptions) -> Result<Self, Refusal> {
        let path = if request.is_dir() { request.join("request.json") } else { request.into() };
        let invalid = |error: &dyn std::error::Error| {
            Diagnostic::error(codes::BAD_REQUEST, format!("`{}` is not a request: {error}", path.display()))
        };
        let Request { settings, inputs, .. } =
            parse_versioned(&read_file(&path, LARGEST_REQUEST)?).map_err(|error| invalid(&error))?;
        let selection: Selection =
            serde_json::from_value(Value::Object(settings.selection)).map_err(|error| invalid(&error))?;
        options.timeout = Duration::try_from_secs_f64(settings.timeout).map_err(|error| invalid(&error))?;
        options.backend = if settings.interpret { Backend::Interpreter } else { Backend::Jit };
        options.robustness = settings.robustness;
        (options.seed, options.shard) = (settings.seed, options.shard.or(settings.shard));
        let had_baseline = settings.baseline.is_some();
        options.baseline = options.baseline.take().or(settings.baseline.map(Baseline::Check));
        let shown_as = Path::new(&settings.project);
        let snapshot = Snapshot::read_as(project.unwrap_or(shown_as), shown_as)?;
        let suite = snapshot.with_whole_buses(options.frames.is_some()).prepare(&selection)?;
        if had_baseline && let Some(Baseline::Check(folder)) = &options.baseline {
            suite.inputs.record_baselines(folder)?;
        }
        let differs = |change| {
            Diagnostic::error(codes::OTHER_PROJECT, format!("the project is not as the request had it: {change}"))
                .hint("check out the revision that the pack names, or run without `--request`")
        };
        let diagnostics: Vec<_> = changed_inputs(&inputs, &suite.inputs.list()).into_iter().map(differs).collect();
        if diagnostics.is_empty() { Ok(suite) } else { Err(Refusal { sources: Default::default(), diagnostics }) }
    }
}
