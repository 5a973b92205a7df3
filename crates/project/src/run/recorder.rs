//! Records a run as it goes, for history and for its pack.

use super::RunOptions;
use super::traces::Traces;
use crate::output::unwritable;
use crate::snapshot::shown;
use crate::store::{ArchiveWriter, Draft, StoredRun};
use crate::{Inquiry, PackPlace, Suite, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::chart::ChartRecord;
use ironbird_evidence::codes::NO_HISTORY;
use ironbird_evidence::record::{FORMAT, Record, RunResult, ScenarioRecord};
use ironbird_evidence::traceability::Declared;
use ironbird_evidence::{CaseRun, Run, Sink, Summary};
use ironbird_runner::{Options, window_csv};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::{Instant, SystemTime};

/// The wait for the disk would outlast a shorter run, which is also quick to repeat after a power cut.
const SECONDS_WORTH_SYNCING: f64 = 1.0;

pub(super) struct Recorder<'a> {
    suite: &'a Suite,
    options: &'a RunOptions,
    running: &'a Options,
    cancel: &'a AtomicBool,
    started: (SystemTime, Instant),
    inquiry: Inquiry,
    archive: ArchiveWriter,
    draft: Option<Draft>,
    pack: Option<PackPlace>,
    scenarios: Vec<ScenarioRecord>,
    traces: Traces,
}

impl<'a> Recorder<'a> {
    /// None if the run is to be kept nowhere.
    pub fn open(
        suite: &'a Suite,
        options: &'a RunOptions,
        running: &'a Options,
        cancel: &'a AtomicBool,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Self>, Diagnostic> {
        let pack = options.evidence.as_deref().map(PackPlace::open).transpose()?;
        let draft = if options.history { open_draft(suite.inputs.project(), warnings)? } else { None };
        let file = match (&draft, &pack) {
            (Some(draft), _) => draft.file(),
            (None, Some(pack)) => pack.spool(),
            (None, None) => return Ok(None),
        };
        let archive = file.and_then(ArchiveWriter::new).map_err(|error| unwritable(suite.inputs.folder(), &error))?;
        let (started, inquiry) = ((SystemTime::now(), Instant::now()), Inquiry::start(&suite.inputs));
        let (scenarios, traces) = Default::default();
        Ok(Some(Self { suite, options, running, cancel, started, inquiry, archive, draft, pack, scenarios, traces }))
    }

    /// What to call it in a message.
    pub fn name(&self) -> String {
        match &self.options.evidence {
            Some(folder) if self.draft.is_some() => format!("history and `{}`", shown(folder)),
            Some(folder) => format!("`{}`", shown(folder)),
            None => "history".into(),
        }
    }
}

impl Sink for Recorder<'_> {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        if self.scenarios.is_empty() || case.case.number == 0 {
            self.scenarios.push(ScenarioRecord::new(case));
        }
        let last = self.scenarios.len() - 1;
        self.scenarios[last].counts.add(case.outcome.verdict);
        self.traces.offer(case);
        for (window, record, file) in case.windows() {
            self.archive.file(&file, window_csv(case.model(), &record.columns, window))?;
        }
        self.archive.case(case.outcome.verdict, |out| case.write_document(out))
    }

    fn finish(&mut self, run: &Run, summary: &Summary) -> io::Result<()> {
        let (spent, options) = (self.started.1.elapsed(), self.running);
        let traces = std::mem::take(&mut self.traces).keep(run.plan, options, spent, self.cancel, &mut self.archive)?;
        let record = Record {
            format: FORMAT,
            name: name_of(self.suite.inputs.project()),
            started: humantime::format_rfc3339_seconds(self.started.0).to_string(),
            seconds: spent.as_secs_f64(),
            result: RunResult::new(run, summary)?,
            settings: self.suite.settings(self.options)?,
            provenance: self.inquiry.provenance(),
            first_case: run.range().start,
            scenarios: std::mem::take(&mut self.scenarios),
            requirements: Declared::all(run.plan),
            charts: ChartRecord::all(run.plan),
            traces,
        };
        let file = self.archive.finish(&record)?;
        let kept = self.draft.take().map(|draft| commit(draft, &file, &record)).transpose()?;
        let Some(pack) = &self.pack else { return Ok(()) };
        StoredRun::of_archive(file)?.write_pack(pack).map_err(|error| match kept {
            Some(id) => io::Error::other(format!("{error}; history has the run as number {id}, but there is no pack")),
            None => error,
        })
    }
}

/// A project that may not be written to runs all the same, without history.
pub(crate) fn open_draft(project: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Option<Draft>, Diagnostic> {
    let hint = "`--no-history` runs without it";
    match Draft::new(project) {
        Ok(draft) => Ok(Some(draft)),
        Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
            let message = format!("this run is not kept in history, since the project is read-only: {error}");
            warnings.push(Diagnostic::warning(NO_HISTORY, message).hint("`--no-history` silences this"));
            Ok(None)
        }
        Err(error) => Err(Diagnostic::error(codes::UNWRITABLE, format!("cannot write history: {error}")).hint(hint)),
    }
}

pub(crate) fn commit(draft: Draft, file: &File, record: &Record) -> io::Result<u64> {
    if record.seconds > SECONDS_WORTH_SYNCING {
        file.sync_all()?;
    }
    draft.commit()
}

pub(crate) fn name_of(project: &Path) -> String {
    let real = || fs::canonicalize(project).ok()?.file_name().map(ToOwned::to_owned);
    project.file_name().map(ToOwned::to_owned).or_else(real).unwrap_or_default().to_string_lossy().into()
}
