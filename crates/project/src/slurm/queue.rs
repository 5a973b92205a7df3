//! Slurm's own commands.

use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::codes;
use ironbird_evidence::record::Shard;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

/// Gets the number of shards and then the command as arguments, so that no path is ever read as shell text.
pub(super) const SCRIPT: &str = r#"#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --evidence "shard-$SLURM_ARRAY_TASK_ID"
"#;
/// How long the controller may be out of reach, as when it restarts.
const PATIENCE: Duration = Duration::from_secs(600);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// How long cancelled jobs get to write their evidence.
const WIND_DOWN: Duration = Duration::from_secs(30);

/// The jobs of one run, which go by a name of their own.
pub(super) struct Queue<'a> {
    pub name: String,
    /// Holds the script as `job.sh`, and gets a pack and a log for each shard.
    pub folder: &'a Path,
    pub sbatch_options: &'a [String],
    pub command: Vec<OsString>,
}

/// A job array that has been submitted.
pub(super) struct Job {
    pub id: String,
    /// Present if `--clusters` chose it. Other commands do not see the job unless they are told.
    cluster: Option<String>,
}

impl Queue<'_> {
    pub fn submit(&self, shards: &[Shard]) -> Result<Job, Diagnostic> {
        let runs = shards.chunk_by(|a, b| a.number() + 1 == b.number());
        let ranges: Vec<_> = runs.map(|run| format!("{}-{}", run[0].number(), run[run.len() - 1].number())).collect();
        let mut sbatch = Command::new("sbatch");
        sbatch.args(self.sbatch_options).args(["--parsable", "--job-name", &self.name, "--array", &ranges.join(",")]);
        // Slurm reads a `%` anywhere in the log's full path as a pattern.
        let log = self.folder.to_string_lossy().replace('%', "%%") + "/shard-%a.log";
        sbatch.args(["--output", &log, "--error", &log, "--open-mode=append", "--chdir"]).arg(self.folder);
        let answer = ask(sbatch.arg(self.folder.join("job.sh")).arg(shards[0].of().to_string()).args(&self.command))?;
        let mut fields = answer.lines().last().unwrap_or_default().split(';').map(String::from);
        Ok(Job { id: fields.next().unwrap_or_default(), cluster: fields.next() })
    }

    /// Until no job is left. Once `cancel` is set, it cancels them.
    pub fn wait(&self, job: &Job, cancel: &AtomicBool) -> Result<(), Diagnostic> {
        let (began, mut answered) = (Instant::now(), Instant::now());
        let mut cancelled: Option<Instant> = None;
        while cancelled.is_none_or(|since| since.elapsed() < WIND_DOWN) {
            if cancelled.is_none() && cancel.load(Ordering::Relaxed) {
                cancelled = Some(Instant::now());
                self.cancel(job)?;
            }
            match ask(self.about_ours("squeue", job).args(["--all", "--noheader", "--format=%i"])) {
                Ok(jobs) if jobs.is_empty() => break,
                Ok(_) => answered = Instant::now(),
                Err(error) if answered.elapsed() > PATIENCE => return Err(error),
                Err(_) => {}
            }
            let until = Instant::now() + cancelled.unwrap_or(began).elapsed().div_f32(10.0).min(LONGEST_PAUSE);
            loop {
                thread::sleep(Duration::from_millis(200));
                if Instant::now() > until || (cancelled.is_none() && cancel.load(Ordering::Relaxed)) {
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn cancel(&self, job: &Job) -> Result<(), Diagnostic> {
        ask(&mut self.about_ours("scancel", job)).map(drop)
    }

    /// Without the filters that a user's environment may set, which could hide a job.
    fn about_ours(&self, program: &str, job: &Job) -> Command {
        let (mut command, prefix) = (Command::new(program), program.to_uppercase() + "_");
        for (variable, _) in env::vars_os().filter(|(variable, _)| variable.to_string_lossy().starts_with(&prefix)) {
            command.env_remove(variable);
        }
        command.args(["--name", &self.name]).args(job.cluster.iter().flat_map(|cluster| ["--clusters", cluster]));
        command
    }
}

fn ask(command: &mut Command) -> Result<String, Diagnostic> {
    let program = command.get_program().to_string_lossy().into_owned();
    let failed = |why: String| Diagnostic::error(codes::SLURM, format!("`{program}` {why}"));
    let output = command.stdin(Stdio::null()).output().map_err(|error| failed(format!("cannot be run: {error}")))?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).trim().into())
    } else {
        Err(failed(format!("failed: {}", String::from_utf8_lossy(&output.stderr).trim())))
    }
}
