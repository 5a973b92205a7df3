//! Joins the records of shards into the record that one run would have had.

use super::{Record, RunResult, ScenarioRecord, Shard, TraceBudget};
use crate::compare::{changed_inputs, changed_settings};
use crate::coverage::CoverageReport;
use crate::diagnostic::records;
use crate::{RunVerdict, Standing, Summary, codes};
use ironbird_diagnostic::{Diagnostic, Sources};
use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// Folds a shard's field into the merged one, or says that it cannot.
type Merger = fn(&mut Value, &Value) -> Option<()>;

/// For the fields of the run's document that differ between shards. Any other field must be the same in all.
const MERGERS: &[(&str, Merger)] =
    &[("coverage", CoverageReport::merge), ("diagnostics", unite), ("requirements", add_standings)];

impl Record {
    pub fn shard(&self) -> Shard {
        self.settings.shard.unwrap_or(Shard::WHOLE)
    }

    /// `shards` are in order, each with what to call it. `errors` arose outside them, and make the run an error.
    pub fn merge(shards: &[(&str, &Record)], errors: &[Diagnostic]) -> Result<Record, Vec<Diagnostic>> {
        let refuse = |message: String| Diagnostic::error(codes::BAD_SHARDS, message);
        let problems = find_problems(shards);
        let Some(&(_, first)) = shards.first().filter(|_| problems.is_empty()) else {
            return Err(problems.into_iter().map(refuse).collect());
        };
        let all: Vec<&Record> = shards.iter().map(|&(_, record)| record).collect();
        let mut merged = first.clone();
        merged.settings.shard = None;
        merged.result = merge_results(&all, errors).map_err(|message| vec![refuse(message)])?;
        merged.started = all.iter().map(|record| &record.started).min().unwrap_or(&first.started).clone();
        merged.seconds = all.iter().map(|record| record.seconds).sum();
        merged.scenarios = merge_scenarios(&all);
        let mut budget = TraceBudget::default();
        all.iter().flat_map(|record| &record.traces).for_each(|trace| _ = budget.offer(trace.clone()));
        merged.traces = budget.chosen;
        let platforms: BTreeSet<&str> = all.iter().map(|record| record.provenance.platform.as_str()).collect();
        merged.provenance.platform = Vec::from_iter(platforms).join(", ");
        merged.provenance.git.take_if(|_| all.iter().any(|record| record.provenance.git != first.provenance.git));
        Ok(merged)
    }
}

fn find_problems(shards: &[(&str, &Record)]) -> Vec<String> {
    let Some(&(first_name, first)) = shards.first() else { return vec!["there is no shard".into()] };
    let mut problems = Vec::new();
    for &(name, record) in &shards[1..] {
        let inputs = changed_inputs(&first.provenance.inputs, &record.provenance.inputs);
        let settings = changed_settings(first, record);
        let difference = if let Some(input) = inputs.first() {
            format!("is of another project than `{first_name}`: {input}")
        } else if let Some(setting) = settings.first() {
            format!("is of another run than `{first_name}`: {setting}")
        } else if record.shard().of() != first.shard().of() {
            format!("is shard {}, and `{first_name}` is shard {}", record.shard(), first.shard())
        } else {
            continue;
        };
        problems.push(format!("`{name}` {difference}"));
    }
    if problems.is_empty() { find_gaps(shards, first.shard().of()) } else { problems }
}

fn find_gaps(shards: &[(&str, &Record)], of: u32) -> Vec<String> {
    let twice = shards.windows(2).filter(|pair| pair[0].1.shard() == pair[1].1.shard());
    let mut problems: Vec<_> =
        twice.map(|pair| format!("`{}` and `{}` are both shard {}", pair[0].0, pair[1].0, pair[0].1.shard())).collect();
    let present: BTreeSet<u32> = shards.iter().map(|(_, record)| record.shard().number()).collect();
    let missing: Vec<_> = Shard::all(of).filter(|shard| !present.contains(&shard.number())).map(String::from).collect();
    match &missing[..] {
        [] => {}
        [one] => problems.push(format!("shard {one} is missing")),
        several => problems.push(format!("shards {} are missing", several.join(", "))),
    }
    problems
}

fn merge_results(all: &[&Record], errors: &[Diagnostic]) -> Result<RunResult, String> {
    let cannot = |what: &str| format!("this version cannot merge the shards' `{what}`");
    let mut merged = all[0].result.clone();
    for Record { result, .. } in &all[1..] {
        merged.counts.merge(&result.counts);
        merge_fields(&mut merged.rest, &result.rest).map_err(|field| cannot(&field))?;
    }
    let errors = serde_json::to_value(records(&Sources::default(), errors)).map_err(|error| error.to_string())?;
    merged.rest.get_mut("diagnostics").and_then(|known| unite(known, &errors)).ok_or_else(|| cannot("diagnostics"))?;
    // If a shard's own verdict does not follow, it rests on something that would be lost.
    if all.iter().any(|record| record.result.judged_anew() != record.result.verdict) {
        return Err(cannot("verdict"));
    }
    merged.rest.remove("is_shard");
    merged.verdict = merged.judged_anew();
    Ok(merged)
}

/// Fails with the name of a field.
fn merge_fields(merged: &mut Map<String, Value>, shard: &Map<String, Value>) -> Result<(), String> {
    for (field, value) in shard {
        let done = match (merged.get_mut(field), MERGERS.iter().find(|(name, _)| name == field)) {
            (Some(known), Some((_, merge))) => merge(known, value).is_some(),
            (Some(known), None) => known == value,
            (None, merger) => merger.is_some() && merged.insert(field.clone(), value.clone()).is_none(),
        };
        if !done {
            return Err(field.clone());
        }
    }
    Ok(())
}

fn add_standings(merged: &mut Value, shard: &Value) -> Option<()> {
    let [known, more] = [&*merged, shard].map(|standings| serde_json::from_value::<Vec<Standing>>(standings.clone()));
    let mut known = known.ok()?;
    known.iter_mut().zip(more.ok()?).for_each(|(known, more)| known.merge(more));
    *merged = serde_json::to_value(known).ok()?;
    Some(())
}

fn unite(merged: &mut Value, shard: &Value) -> Option<()> {
    let known = merged.as_array_mut()?;
    let seen: BTreeSet<String> = known.iter().map(Value::to_string).collect();
    known.extend(shard.as_array()?.iter().filter(|item| !seen.contains(&item.to_string())).cloned());
    Some(())
}

impl RunResult {
    /// By the code that judges any run, so that merged shards are judged alike.
    fn judged_anew(&self) -> RunVerdict {
        let errors = self.errors().map(|[_, message]| Diagnostic::error(codes::BAD_SHARDS, message)).collect();
        Summary { counts: self.counts, standings: self.standings(), errors, ..Summary::default() }.verdict()
    }
}

fn merge_scenarios(all: &[&Record]) -> Vec<ScenarioRecord> {
    let mut merged: Vec<ScenarioRecord> = Vec::new();
    for scenario in all.iter().flat_map(|record| &record.scenarios) {
        match merged.last_mut().filter(|last| last.name == scenario.name) {
            Some(last) => last.counts.merge(&scenario.counts),
            None => merged.push(scenario.clone()),
        }
    }
    merged
}
