use crate::arguments::{Outputs, Project};
use crate::console::{Answer, Console};
use crate::exit::Exit;
use crate::report::stored;
use ironbird_diagnostic::{Diagnostic, Severity};
use ironbird_evidence::answers::{PastRun, PastRuns, RunEntry};
use ironbird_evidence::{Counts, counted, printable, verdict_word};
use ironbird_ir::outcome::Verdict;
use ironbird_project::{History, HistoryEntry, Refusal, StoredRun};
use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

const DEFAULT_LINES: usize = 100;

/// List past runs, reopen one, or prune them
#[derive(clap::Args)]
#[command(mut_group("Outputs", |group| group.requires("run")))]
pub struct Arguments {
    #[command(flatten)]
    project: Project,
    /// Reopen this run: its number, `last`, `last~N`, or a pack
    #[arg(long, value_name = "RUN")]
    run: Option<PathBuf>,
    /// Show only the cases with one of these verdicts
    #[arg(long, value_name = "VERDICTS", value_delimiter = ',', value_parser = verdict, requires = "run")]
    verdict: Vec<Verdict>,
    /// Leave out the first N runs or cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: usize,
    /// Show at most N runs or cases [default: 100, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[command(flatten)]
    outputs: Outputs,
    /// Remove all runs but the newest, as many as --keep says
    #[arg(long, requires = "keep", conflicts_with = "run")]
    prune: bool,
    /// How many runs --prune keeps
    #[arg(long, value_name = "N", requires = "prune")]
    keep: Option<usize>,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let limit = arguments.limit.unwrap_or(if console.json { usize::MAX } else { DEFAULT_LINES });
    let Some(name) = &arguments.run else { return list(&arguments, limit, console) };
    let run = StoredRun::find_named(&arguments.project.path, name)?;
    arguments.outputs.open(std::slice::from_ref(name))?.write(&run)?;
    let cases = run.find(&arguments.verdict, arguments.skip as u64).take(limit);
    let written =
        if console.json { run.write_json(io::stdout().lock(), cases) } else { stored::write_cases(&run, cases) };
    Ok(console.conclude(written, Exit::Passed))
}

fn list(arguments: &Arguments, limit: usize, console: &Console) -> Result<Exit, Refusal> {
    let history = History::of(&arguments.project.path)?;
    let pruned = arguments.keep.map(|keep| history.prune(keep)).transpose()?;
    let (mut runs, mut diagnostics) = (Vec::new(), Vec::new());
    let mut entries = history.entries()?.skip(arguments.skip);
    for HistoryEntry { id, bytes, record } in entries.by_ref().take(limit) {
        match record {
            Ok(record) => runs.push(PastRun { id, bytes, run: RunEntry::new(&record) }),
            Err(error) => diagnostics.push(Diagnostic { severity: Severity::Warning, ..error }),
        }
    }
    let mut lines: Vec<_> = runs.iter().map(line).collect();
    let head = format!(
        "{:>5}  {:20}  {:7}  {:12}  {:>15}  {:>9}  {:>9}  Project",
        "Run", "Started", "Profile", "Verdict", "Passed", "Time", "Size"
    );
    lines.insert(0, if runs.is_empty() { "There is no run in history.".into() } else { head });
    lines.extend(entries.next().map(|_| "`--skip` and `--limit` show older runs.".into()));
    lines.extend(pruned.iter().map(|pruned| format!("Pruned {}.", counted(pruned.len() as u64, "run"))));
    let body = PastRuns { runs, pruned: pruned.unwrap_or_default() };
    Ok(console.answer(Answer {
        body,
        lines,
        sources: &Default::default(),
        diagnostics: &diagnostics,
        exit: Exit::Passed,
    }))
}

fn line(PastRun { id, bytes, run }: &PastRun) -> String {
    let RunEntry { project, profile, verdict, counts, started, seconds, .. } = run;
    let (verdict, passed, kilobytes) =
        (verdict.word(), format!("{}/{}", counts.passed, counts.total()), bytes.div_ceil(1000));
    printable(&format!(
        "{id:5}  {started:20}  {profile:7}  {verdict:12}  {passed:>15}  {seconds:7.2} s  {kilobytes:6} kB  {project}"
    ))
    .into()
}

fn verdict(text: &str) -> Result<Verdict, &'static str> {
    let all = Counts::default().by_verdict().map(|(verdict, _)| verdict);
    let found = all.into_iter().find(|&verdict| verdict_word(verdict) == text.trim().to_lowercase().replace('_', " "));
    found.ok_or("a verdict is passed, failed, inconclusive, error, cancelled or not_run")
}
