//! The windows that a case's `record` steps kept.

use crate::CaseRun;
use ironbird_ir::scenario::Action;
use ironbird_ir::scenario::recording::{Record, Window};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;

/// What a `record` step kept.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Recording")]
pub(super) struct WindowResult<'a> {
    name: &'a str,
    /// Its CSV file in the evidence pack.
    file: String,
    signals: Vec<&'a str>,
    /// That of its first row.
    first_tick: u64,
    /// One for each tick.
    rows: u64,
    /// The case ended before the time that the step asked for.
    cut_short: bool,
}

impl<'a> CaseRun<'a> {
    /// Each window, with its step and the name of its file in a pack.
    pub fn windows(&self) -> impl Iterator<Item = (&'a Window, &'a Record, String)> + use<'a> {
        let (scenario, number, mut counts) = (self.scenario(), self.index + 1, HashMap::new());
        self.outcome.windows.iter().filter_map(move |window| {
            let Action::Record(record) = &scenario.instructions[window.instruction as usize].action else {
                return None;
            };
            // Some file systems do not tell letter case.
            let count = counts.entry(record.name.to_ascii_lowercase()).and_modify(|count| *count += 1).or_insert(1_u32);
            let again = if *count > 1 { format!(".{count}") } else { String::new() };
            Some((window, &**record, format!("recordings/{number:04}-{}{again}.csv", record.name)))
        })
    }
}

impl<'a> WindowResult<'a> {
    pub fn all(case: &CaseRun<'a>) -> Vec<Self> {
        let model = case.model();
        let result = |(window, record, file): (&Window, &'a Record, String)| {
            let rows = (window.words.len() / record.columns.len()) as u64;
            Self {
                name: &record.name,
                file,
                signals: record.columns.iter().map(|&signal| model.signals[signal].name.as_str()).collect(),
                first_tick: window.first_tick,
                rows,
                cut_short: window.last_tick.is_some_and(|last| window.first_tick + rows <= last),
            }
        };
        case.windows().map(result).collect()
    }
}
