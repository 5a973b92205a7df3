//! What seeded faults showed, for people to read.

use super::label::{Label, indented};
use crate::console::takes_colour;
use ironbird_evidence::faults::{Achievement, FaultStatus, Gaps, Mutated, Reduced, SeededFault, Studied, Trial};
use ironbird_evidence::{counted, printable};
use std::io;

/// How many source lines, or obligations, one list has.
const MOST_LISTED: usize = 60;

fn line(label: Label, text: &str) -> String {
    label.line(takes_colour(&io::stdout()), &printable(text))
}

fn capped(mut entries: impl Iterator<Item = String>) -> String {
    let text: String = entries.by_ref().take(MOST_LISTED).collect();
    match entries.count() {
        0 => text,
        more => text + &indented(&format!("and {more} more, which `--json` lists")),
    }
}

fn by_line<'a>(label: Label, faults: impl IntoIterator<Item = &'a SeededFault>) -> String {
    let describe = |fault: &&SeededFault| {
        let part = if fault.part.is_empty() { String::new() } else { format!("in {}: ", fault.part) };
        let killer = fault.killed_by.as_ref().map(|name| format!("killed by \"{name}\""));
        let note = killer.or(fault.remark.clone()).map(|note| format!(" ({note})")).unwrap_or_default();
        indented(&printable(&format!("{part}{}{note}", fault.description)))
    };
    let faults = Vec::from_iter(faults);
    let lines = faults.chunk_by(|a, b| (&a.excerpt.file, a.excerpt.line) == (&b.excerpt.file, b.excerpt.line));
    capped(lines.map(|faults| {
        let excerpt = &faults[0].excerpt;
        let heading = line(label, &format!("{}:{}: {}", excerpt.file, excerpt.line, excerpt.source.trim()));
        heading + &faults.iter().map(describe).collect::<String>()
    }))
}

pub fn mutated(report: &Mutated) -> String {
    let with = |status| report.faults.iter().filter(move |fault| fault.status == status);
    let mut text = by_line(Label::doubtful("EQUIVALENT"), with(FaultStatus::Equivalent));
    text += &by_line(Label::bad("SURVIVED"), with(FaultStatus::Survived));
    let tests = counted(report.tests.len() as u64, "test");
    text.extend(report.file.iter().map(|file| line(Label::good("Wrote"), &format!("{file} ({tests})"))));
    let (counts, mut total) = (report.counts, counted(report.faults.len() as u64, "fault"));
    total.extend((report.possible > report.faults.len()).then(|| format!(" of {}", report.possible)));
    let counts = format!("{} killed, {} survived, {} equivalent", counts.killed, counts.survived, counts.equivalent);
    text + &line(Label::of_run(report.verdict), &format!("{total}: {counts}"))
}

pub fn reduced(report: &Reduced) -> String {
    let size = |Achievement { scenarios, ticks, covered, killed }: Achievement| {
        let (scenarios, ticks) = (counted(scenarios as u64, "scenario"), counted(ticks, "tick"));
        let (covered, killed) = (counted(covered as u64, "obligation"), counted(killed as u64, "fault"));
        format!("{scenarios}, {ticks}, {covered} covered, {killed} killed")
    };
    let mut text = by_line(Label::doubtful("AT STAKE"), &report.lost_by_coverage_alone);
    text += &line(Label::good("Full"), &size(report.full));
    let lost = report.lost_by_coverage_alone.len();
    text += &line(Label::doubtful("By coverage"), &format!("{}, which loses {lost}", size(report.coverage_alone)));
    text += &line(Label::good("Reduced"), &size(report.reduced));
    let ending = report.campaign.as_ref().map(|(name, file)| format!("wrote the campaign \"{name}\" to {file}"));
    text + &line(Label::of_run(report.verdict), ending.as_deref().unwrap_or("wrote no campaign"))
}

pub fn gaps(report: &Gaps) -> String {
    let unreached = report.unreached.iter().map(|one| format!("{}:{}: {}", one.excerpt.file, one.excerpt.line, one.id));
    let text = capped(unreached.map(|text| line(Label::bad("UNREACHED"), &text)));
    let summary = format!(
        "{} unreached by {}; {} of {} unnoticed by the requirements",
        counted(report.unreached.len() as u64, "obligation"),
        counted(report.tests as u64, "requirement-based test"),
        report.unnoticed.len(),
        counted(report.seeded as u64, "fault")
    );
    text + &by_line(Label::bad("UNNOTICED"), &report.unnoticed) + &line(Label::of_run(report.verdict), &summary)
}

/// A Markdown table of means over the seeds.
pub fn studied(report: &Studied) -> String {
    let mut text = String::from(
        "| Criteria | Ticks | MC/DC | C branches | Killed | Random killed | Reduced: ticks, killed | Random reduced: ticks, killed |\n\
         | --- | --- | --- | --- | --- | --- | --- | --- |\n",
    );
    text.extend(report.by_criteria().map(|trials| row(trials, report.killable().max(1))));
    let (counts, killable) = (report.counts, counted(report.killable() as u64, "fault"));
    let summary = format!("shares of {killable}, of which {} survived every suite", counts.survived);
    text + "\n" + &line(Label::of_run(report.verdict), &format!("{summary}; {} more are equivalent", counts.equivalent))
}

fn row(trials: &[Trial], killable: usize) -> String {
    let mean = |value: &dyn Fn(&Trial) -> f64| trials.iter().map(value).sum::<f64>() / trials.len() as f64;
    let share = |suite: Achievement| 100.0 * suite.killed as f64 / killable as f64;
    let spread = |suite: fn(&Trial) -> Achievement| {
        let shares = || trials.iter().map(|trial| share(suite(trial)));
        let (least, most) = (shares().fold(100.0, f64::min), shares().fold(0.0, f64::max));
        format!("{:.1}% ({least:.0}-{most:.0})", mean(&|trial| share(suite(trial))))
    };
    let sized = |suite: fn(&Trial) -> Achievement| {
        format!("{:.0}, {:.1}%", mean(&|trial| suite(trial).ticks as f64), mean(&|trial| share(suite(trial))))
    };
    let percent = |share: fn(&Trial) -> Option<f64>| {
        let mean = mean(&|trial| 100.0 * share(trial).unwrap_or(0.0));
        if share(&trials[0]).is_some() { format!("{:.0}%", mean.floor()) } else { String::new() }
    };
    let cells = [
        trials[0].criteria.clone(),
        format!("{:.0}", mean(&|trial| trial.generated.full.ticks as f64)),
        percent(|trial| trial.generated.mcdc),
        percent(|trial| trial.code_branches),
        spread(|trial| trial.generated.full),
        spread(|trial| trial.random.full),
        sized(|trial| trial.generated.reduced),
        sized(|trial| trial.random.reduced),
    ];
    format!("| {} |\n", cells.join(" | "))
}
