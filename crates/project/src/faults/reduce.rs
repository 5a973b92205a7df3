//! Writes a campaign that achieves what the whole suite does. No test is removed.

use super::cover::Results;
use super::examine::admit;
use super::score::killers;
use super::{FaultOptions, Findings, choose, conclude, credit, verdict};
use crate::generate::{Workshop, generated_path, seal};
use crate::output::write_atomically;
use crate::snapshot::shown;
use crate::{Refusal, Snapshot, parse_criteria};
use ironbird_coverage::Request;
use ironbird_evidence::faults::Reduced;
use ironbird_syntax::spell_text;
use std::path::Path;
use std::sync::atomic::AtomicBool;

const CAMPAIGN: &str = "Reduced";

pub fn reduce(
    project: &Path,
    options: &FaultOptions,
    (criteria, keeps_kills): (&[String], bool),
    cancel: &AtomicBool,
) -> Result<Findings<Reduced>, Refusal> {
    let request = Request { criteria: parse_criteria(criteria)?, ..Request::default() };
    let mut snapshot = Snapshot::read(project)?;
    let path = generated_path(&snapshot, "reduced", true);
    // The earlier campaign may name scenarios that have gone since.
    snapshot.files.retain(|file| shown(&file.path) != shown(&path));
    let mut workshop = Workshop::open(snapshot, &options.worker, cancel)?;
    let examined = admit(&mut workshop, &request)?;
    let (chosen, _) = choose(&mut workshop.suite, options);
    let (suite, all) = (&workshop.suite, Vec::from_iter(0..examined.scenarios.len()));
    let killers = killers(&workshop, suite, &Vec::from_iter(&chosen))?;
    let results = Results { examined: &examined, killers: &killers };
    let [by_coverage, kept] = [false, keeps_kills].map(|keeps_kills| results.reduce(&all, keeps_kills));
    let lost = (0..chosen.len()).filter(|&fault| !results.kills(&by_coverage, fault)).filter_map(|fault| {
        let (killer, mut entry) = (*killers[fault].first()?, chosen[fault].entry(suite));
        credit(&mut entry, &suite.plan.scenarios[killer].name);
        Some(entry)
    });
    let mut report = Reduced {
        verdict: verdict(&workshop, kept.is_empty(), false),
        criteria: request.criteria.iter().map(|criterion| criterion.name()).collect(),
        full: results.achievement(&all),
        reduced: results.achievement(&kept),
        coverage_alone: results.achievement(&by_coverage),
        lost_by_coverage_alone: lost.collect(),
        kept: kept.iter().map(|&scenario| suite.plan.scenarios[scenario].name.clone()).collect(),
        campaign: None,
    };
    if !kept.is_empty() && !workshop.is_cancelled() {
        let mut names = std::iter::once(CAMPAIGN.into()).chain((2..).map(|number| format!("{CAMPAIGN} {number}")));
        let is_free = |name: &String| suite.campaigns.iter().all(|campaign| campaign.name != *name);
        let name = names.find(is_free).expect("the numbers never run out");
        let members: String = report.kept.iter().map(|name| format!("  {},\n", spell_text(name))).collect();
        write_atomically(&path, seal(&format!("\ncampaign {} {{\n{members}}}\n", spell_text(&name))).as_bytes())?;
        report.campaign = Some((name, shown(&path)));
    }
    Ok(conclude(workshop, report))
}
