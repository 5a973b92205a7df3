//! The trace of one case, on request.

use super::{RunOptions, runner_options};
use crate::edit::codes::NO_TRACE;
use crate::scratch::Scratch;
use crate::{Refusal, Suite};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::outcome::Outcome;
use ironbird_runner::{Options, TraceFormat, run_again};
use std::fs::{self, File};
use std::io;
use std::time::{Duration, Instant};

const LARGEST_TRACE: u64 = 512 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(120);

impl Suite {
    /// Runs the case with this index, in the first profile, and gives its outcome and its trace.
    pub fn trace(&self, case: u64, format: TraceFormat, options: &RunOptions) -> Result<(Outcome, File), Refusal> {
        self.require_no_draft()?;
        let explain = |error| Diagnostic::error(NO_TRACE, format!("cannot trace the case: {error}"));
        Ok(self.trace_in_scratch(case, format, options).map_err(explain)?)
    }

    fn trace_in_scratch(
        &self,
        case: u64,
        trace_format: TraceFormat,
        options: &RunOptions,
    ) -> io::Result<(Outcome, File)> {
        let (scratch, began) = (Scratch::new()?, Instant::now());
        let options = Options { traces: Some(scratch.path().into()), trace_format, ..runner_options(options) };
        let written = || Some(fs::read_dir(scratch.path()).ok()?.next()?.ok()?.path());
        let size = || written().and_then(|path| fs::metadata(path).ok()).map_or(0, |found| found.len());
        let should_stop = || began.elapsed() > LONGEST_WAIT || size() > LARGEST_TRACE;
        let outcome = run_again(&self.plan, &[case], &options, &should_stop)?.pop();
        let outcome = outcome.ok_or_else(|| io::Error::other("it takes more than 512 MiB or two minutes"))?;
        let path = written().ok_or_else(|| io::Error::other("it ended before it began"))?;
        Ok((outcome, File::open(path)?))
    }
}
