//! What judging recordings gave.

mod finding;
mod reports;

pub use finding::Finding;

use crate::RunVerdict;
use crate::case::values::seconds;
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_ir::judgement::Judgement;
use ironbird_ir::model::Model;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// The document of `monitor`.
#[derive(Serialize, JsonSchema)]
pub struct Monitored {
    pub verdict: RunVerdict,
    pub system: String,
    /// By ID, over all recordings: failed or inconclusive if it is in any, and else passed if it is in any.
    pub requirements: BTreeMap<String, Overall>,
    pub recordings: Vec<Judged>,
}

#[derive(Serialize, JsonSchema)]
pub struct Overall {
    /// `passed`, `failed`, `inconclusive` or `vacuous`.
    pub verdict: &'static str,
    /// When the violation became certain, in seconds of the recording's own time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// The first in which it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<String>,
}

/// One recording.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Recording")]
pub struct Judged {
    pub path: String,
    pub verdict: RunVerdict,
    pub samples: u64,
    /// The times of the first and the last sample, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<[f64; 2]>,
    /// By ID. Empty if the recording was not judged to its end.
    pub requirements: BTreeMap<String, Finding>,
    /// Why it could not be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

/// How the judging of a recording ended.
pub enum Ending {
    Judged(Vec<Judgement>),
    Fault(Diagnostic),
    Cancelled,
}

impl Judged {
    pub fn new(
        path: String,
        samples: u64,
        span: Option<[i64; 2]>,
        ending: &Ending,
        model: &Model,
        sources: &Sources,
    ) -> Self {
        let judgements = if let Ending::Judged(judgements) = ending { judgements.as_slice() } else { &[] };
        let entry = |judgement: &Judgement| {
            (model.requirements[judgement.requirement].id.clone(), Finding::new(judgement, model, sources))
        };
        let requirements: BTreeMap<_, _> = judgements.iter().map(entry).collect();
        let (verdict, fault) = match ending {
            Ending::Judged(_) => (together(requirements.values().map(|finding| finding.verdict)), None),
            Ending::Fault(fault) => (RunVerdict::Error, Some(fault.message.clone())),
            Ending::Cancelled => (RunVerdict::Cancelled, None),
        };
        Self {
            path,
            verdict,
            samples,
            span: span.map(|span| span.map(|time| seconds(time.into()))),
            requirements,
            fault,
        }
    }
}

impl Monitored {
    pub fn new(model: &Model, recordings: Vec<Judged>) -> Self {
        let rank = |verdict| ["vacuous", "passed", "inconclusive", "failed"].iter().position(|word| *word == verdict);
        let mut requirements: BTreeMap<String, Overall> = BTreeMap::new();
        for recording in &recordings {
            for (id, &Finding { verdict, time, .. }) in &recording.requirements {
                if requirements.get(id).is_none_or(|so_far| rank(so_far.verdict) < rank(verdict)) {
                    requirements
                        .insert(id.clone(), Overall { verdict, time, recording: time.map(|_| recording.path.clone()) });
                }
            }
        }
        let is_among = |verdict: &RunVerdict| recordings.iter().any(|recording| recording.verdict == *verdict);
        let verdict = [RunVerdict::Cancelled, RunVerdict::Error].into_iter().find(is_among);
        // A recording without a sample is no evidence, whatever the others show.
        let empty = recordings.iter().filter(|recording| recording.samples == 0).map(|_| "inconclusive");
        let verdict =
            verdict.unwrap_or_else(|| together(requirements.values().map(|overall| overall.verdict).chain(empty)));
        Self { verdict, system: model.name.clone(), requirements, recordings }
    }
}

fn together(verdicts: impl Iterator<Item = &'static str>) -> RunVerdict {
    let verdicts: Vec<_> = verdicts.collect();
    match verdicts.iter().all(|&verdict| verdict == "passed") {
        true if !verdicts.is_empty() => RunVerdict::Passed,
        _ if verdicts.contains(&"failed") => RunVerdict::Failed,
        _ => RunVerdict::Inconclusive,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use RunVerdict::*;

    /// `path` also stands for the time of a violation.
    fn recording(path: u8, samples: u64, verdict: &'static str) -> Judged {
        let finding = Finding { verdict, time: (verdict == "failed").then_some(path.into()), ..Finding::default() };
        let requirements = BTreeMap::from([("R".into(), finding)]);
        Judged {
            path: path.to_string(),
            verdict: together([verdict].into_iter()),
            samples,
            span: None,
            requirements,
            fault: None,
        }
    }

    fn over(recordings: [Judged; 2]) -> Monitored {
        Monitored::new(&Model::default(), recordings.into())
    }

    #[test]
    fn a_requirement_passes_if_one_recording_shows_it_and_none_speaks_against_it() {
        for (one, other, expected) in [
            ("vacuous", "vacuous", Inconclusive),
            ("vacuous", "passed", Passed),
            ("passed", "inconclusive", Inconclusive),
            ("passed", "failed", Failed),
            ("inconclusive", "failed", Failed),
        ] {
            assert_eq!(over([recording(1, 1, one), recording(2, 1, other)]).verdict, expected);
            assert_eq!(over([recording(1, 1, other), recording(2, 1, one)]).verdict, expected);
        }
        assert_eq!(over([recording(1, 1, "failed"), recording(2, 1, "failed")]).requirements["R"].time, Some(1.0));
    }

    #[test]
    fn nothing_passes_without_samples_requirements_or_an_end() {
        assert_eq!(over([recording(1, 1, "passed"), recording(2, 0, "vacuous")]).verdict, Inconclusive);
        assert_eq!(together(std::iter::empty()), Inconclusive);
        for verdict in [Error, Cancelled] {
            assert_eq!(
                over([recording(1, 1, "passed"), Judged { verdict, ..recording(2, 1, "passed") }]).verdict,
                verdict
            );
        }
    }
}
