//! Runs a suite's shards as a Slurm job array, and merges their packs.

mod queue;
mod stage;

use crate::output::{DRAFT_PREFIX, unwritable};
use crate::run::recorder::{name_of, open_draft};
use crate::snapshot::shown;
use crate::store::own_folder;
use crate::{Baseline, Inquiry, Refusal, Reports, RunOptions, StoredRun, Suite};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::{FORMAT, Request, Shard};
use ironbird_evidence::{RunVerdict, codes, counted};
use queue::Queue;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};
use tempfile::TempDir;

/// Slurm's own limit on an array is 1,000 unless it is raised.
const DEFAULT_SHARDS: u64 = 100;
const ATTEMPTS: usize = 3;

pub struct SlurmOptions {
    /// One for each case if absent, and at most 100.
    pub shards: Option<u32>,
    /// Passed to `sbatch` as they are.
    pub sbatch: Vec<String>,
}

/// Its files last until it is dropped.
pub struct SlurmRun {
    pub run: StoredRun,
    pub diagnostics: Vec<Diagnostic>,
    _folder: TempDir,
}

impl Suite {
    /// Tells `progress` of each submission. The cases of a shard that stays lost count as not run.
    pub fn run_on_slurm(
        &self,
        options: &RunOptions,
        slurm: &SlurmOptions,
        cancel: &AtomicBool,
        progress: &dyn Fn(String),
    ) -> Result<SlurmRun, Refusal> {
        // Whatever would make every job refuse to run is found here.
        self.check_places(options)?;
        self.run(&only_shard(options, Shard::all(Shard::MOST).last(), None), &AtomicBool::new(true), &mut [])?;
        let options = &with_full_paths(options).map_err(|error| unwritable(".".as_ref(), &error))?;
        let reports = Reports::open(options.junit.as_deref(), options.evidence.as_deref())?;
        let mut diagnostics = Vec::new();
        let draft = if options.history { open_draft(self.inputs.project(), &mut diagnostics)? } else { None };
        let mut inquiry = Inquiry::start(&self.inputs);
        let cannot_stage = |error| unwritable(self.inputs.folder(), &error);
        let mut folder = self.work_folder(options).map_err(cannot_stage)?;
        let command = self.stage(options, folder.path()).map_err(cannot_stage)?;
        let name = folder.path().file_name().unwrap_or_default().to_string_lossy().replace('.', "");
        let queue = Queue { name, folder: folder.path(), sbatch_options: &slurm.sbatch, command };
        let count = slurm.shards.unwrap_or(self.plan.cases().count().clamp(1, DEFAULT_SHARDS) as u32);
        let errors = Vec::from_iter(run_shards(&queue, count, cancel, progress)?);
        // From here on it holds hours of work, or the logs that tell what went wrong.
        folder.disable_cleanup(true);
        let packs = Shard::all(count).map(|shard| self.pack_or_stand_in(options, folder.path(), shard));
        let mut run = StoredRun::merge(&packs.collect::<Result<Vec<_>, _>>()?, &errors)?;
        (run.record.name, run.record.provenance.git) = (name_of(self.inputs.project()), inquiry.provenance().git);
        diagnostics.extend(errors);
        let unkept = draft.and_then(|draft| run.keep(draft).err()).map(|error| unwritable("history".as_ref(), &error));
        for error in unkept.into_iter().chain(reports.write(&run).err()) {
            run.record.result.verdict = RunVerdict::Error;
            diagnostics
                .push(error.hint(format!("`ironbird merge` can still join the packs in `{}`", shown(folder.path()))));
        }
        folder.disable_cleanup(diagnostics.iter().any(Diagnostic::is_error));
        Ok(SlurmRun { run, diagnostics, _folder: folder })
    }

    /// The nodes must see it, which rules out the temporary folder.
    fn work_folder(&self, options: &RunOptions) -> io::Result<TempDir> {
        let make_in =
            |parent: &Path| tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(fs::canonicalize(parent)?);
        own_folder(self.inputs.project(), "slurm").and_then(|folder| make_in(&folder)).or_else(|error| {
            let pack = std::path::absolute(options.evidence.as_ref().ok_or(error)?)?;
            make_in(pack.parent().unwrap_or(&pack))
        })
    }

    /// Writes what the jobs need, and returns their command.
    fn stage(&self, options: &RunOptions, folder: &Path) -> io::Result<Vec<OsString>> {
        let project = stage::copy_project(&self.inputs, &folder.join("copy"))?;
        let request = Request { format: FORMAT, settings: self.settings(options)?, inputs: self.inputs.list() };
        fs::write(folder.join("request.json"), serde_json::to_vec(&request)?)?;
        fs::write(folder.join("job.sh"), queue::SCRIPT)?;
        let mut command = vec![options.worker.0.clone().into(), "run".into(), project.into()];
        command.extend(["--request", "request.json", "--no-history"].map(OsString::from));
        command.extend(options.jobs.map(|jobs| format!("--jobs={jobs}").into()));
        command.extend(options.traces.iter().flat_map(|folder| ["--trace".into(), folder.into()]));
        if let Some(logs) = &options.frames {
            let format = if logs.is_asc { "--frames-format=asc" } else { "--frames-format=candump" };
            command.extend(["--frames".into(), logs.folder.clone().into(), format.into()]);
        }
        if let Some(Baseline::Record(folder)) = &options.baseline {
            command.extend(["--record-baseline".into(), folder.into()]);
        }
        Ok(command)
    }

    /// A run that is cancelled before it starts lists its cases as not run.
    fn pack_or_stand_in(&self, options: &RunOptions, folder: &Path, shard: Shard) -> Result<PathBuf, Refusal> {
        let pack = pack_of(folder, shard);
        if !pack.exists() {
            self.run(&only_shard(options, Some(shard), Some(pack.clone())), &AtomicBool::new(true), &mut [])?;
        }
        Ok(pack)
    }
}

fn only_shard(options: &RunOptions, shard: Option<Shard>, evidence: Option<PathBuf>) -> RunOptions {
    RunOptions { evidence, shard, history: false, junit: None, ..options.clone() }
}

/// The jobs run in a folder of their own.
fn with_full_paths(options: &RunOptions) -> io::Result<RunOptions> {
    let mut options = options.clone();
    let baseline = options.baseline.iter_mut().map(|(Baseline::Record(folder) | Baseline::Check(folder))| folder);
    for folder in baseline.chain(&mut options.traces).chain(options.frames.iter_mut().map(|logs| &mut logs.folder)) {
        *folder = std::path::absolute(&folder)?;
    }
    Ok(options)
}

/// Returns why shards are missing, if they are. Fails if nothing could be submitted.
fn run_shards(
    queue: &Queue,
    count: u32,
    cancel: &AtomicBool,
    progress: &dyn Fn(String),
) -> Result<Option<Diagnostic>, Diagnostic> {
    let mut lost: Vec<Shard> = Shard::all(count).collect();
    let names = |shards: &[Shard]| shards.iter().map(Shard::to_string).collect::<Vec<_>>().join(", ");
    for attempt in 0..ATTEMPTS {
        let job = match queue.submit(&lost) {
            Ok(job) => job,
            Err(error) if attempt == 0 => return Err(error),
            Err(error) => return Ok(Some(error)),
        };
        let what =
            if attempt == 0 { counted(count.into(), "shard") } else { format!("what was lost ({})", names(&lost)) };
        progress(format!("{what} as Slurm job {}", job.id));
        if let Err(error) = queue.wait(&job, cancel) {
            let _ = queue.cancel(&job);
            return Ok(Some(error));
        }
        lost.retain(|&shard| !is_complete(&pack_of(queue.folder, shard)));
        if lost.is_empty() || cancel.load(Ordering::Relaxed) {
            return Ok(None);
        }
    }
    let message = format!("after {ATTEMPTS} attempts, these shards have not finished: {}", names(&lost));
    Ok(Some(Diagnostic::error(codes::SLURM, message).hint(format!("their logs are in `{}`", shown(queue.folder)))))
}

/// A job that Slurm ends, as at its time limit, still writes a pack, of cancelled cases.
fn is_complete(pack: &Path) -> bool {
    StoredRun::of_pack(pack).is_ok_and(|run| run.record.result.counts.cancelled + run.record.result.counts.not_run == 0)
}

fn pack_of(folder: &Path, shard: Shard) -> PathBuf {
    folder.join(format!("shard-{}", shard.number()))
}
