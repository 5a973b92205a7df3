use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_evidence::compare::{CaseChange, ChangeCounts, Comparison};
use ironbird_evidence::printable;
use ironbird_project::{Refusal, StoredRun};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

const MOST_VALUE_LINES: usize = 10;

/// Show what changed between two runs
#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier run: its number in `history`, `last`, `last~N`, or a pack
    a: PathBuf,
    /// The later run
    b: PathBuf,
    /// The project whose history is meant
    #[arg(long, value_name = "PATH", default_value = ".")]
    project: PathBuf,
    /// List at most this many cases with each kind of change
    #[arg(long, value_name = "N", default_value_t = 100)]
    limit: usize,
    /// Exit with 1 if anything changed
    #[arg(long)]
    check: bool,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let find = |name| StoredRun::find_named(&arguments.project, name);
    let body = find(&arguments.a)?.compare(&find(&arguments.b)?, arguments.limit)?;
    let lines = lines(&body).iter().map(|line| printable(line).into_owned()).collect();
    let exit = if arguments.check && !body.same { Exit::Failed } else { Exit::Passed };
    Ok(console.answer(Answer { body, lines, sources: &Default::default(), diagnostics: &[], exit }))
}

fn lines(comparison: &Comparison) -> Vec<String> {
    let Comparison { before, after, settings, inputs, cases, .. } = comparison;
    let runs = [("before", before), ("after", after)].into_iter();
    let mut lines: Vec<_> =
        runs.map(|(side, run)| format!("{side:6}  {}  {}: {}", run.started, run.verdict.word(), run.counts)).collect();
    lines.extend(settings.iter().map(ToString::to_string));
    lines.extend(inputs.iter().map(ToString::to_string));
    lines.extend(cases.iter().flat_map(case_lines));
    let ChangeCounts { same, verdict, values, added, removed } = comparison.counts;
    lines.push(if comparison.same {
        "Nothing changed.".into()
    } else {
        format!("Cases: {verdict} with another verdict, {values} with other values, {added} added, {removed} removed, {same} the same.")
    });
    lines
}

fn case_lines(case: &CaseChange) -> Vec<String> {
    let what = match (&case.before, &case.after) {
        (Some(before), Some(after)) if before == after => format!("still {after}"),
        (Some(before), Some(after)) => format!("{before} -> {after}"),
        (None, verdict) => format!("added, {}", verdict.as_deref().unwrap_or_default()),
        (Some(_), None) => "removed".into(),
    };
    let mut lines = vec![format!("{}: {what}", case.name)];
    lines.extend(case.values.iter().take(MOST_VALUE_LINES).map(|value| format!("    {value}")));
    if let more @ 1.. = case.values.len().saturating_sub(MOST_VALUE_LINES) {
        lines.push(format!("    and {more} more, which `--json` lists"));
    }
    lines
}
