//! The verdicts of cases, and how they add up to a run's.

use ironbird_ir::outcome::Verdict;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A case's verdict.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Verdict", rename = "CaseVerdict", rename_all = "snake_case")]
pub(crate) enum CaseVerdict {
    Passed,
    Failed,
    Inconclusive,
    Error,
    Cancelled,
    NotRun,
}

/// A verdict as a sentence has it.
pub fn verdict_word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Failed => "failed",
        Verdict::Inconclusive => "inconclusive",
        Verdict::Error => "error",
        Verdict::Cancelled => "cancelled",
        Verdict::NotRun => "not run",
    }
}

/// A run's verdict. A run of no cases is inconclusive, and one whose evidence could not be written is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunVerdict {
    Passed,
    Failed,
    Inconclusive,
    Error,
    Cancelled,
}

impl RunVerdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Inconclusive => "inconclusive",
            Self::Error => "error",
            Self::Cancelled => "cancelled",
        }
    }
}

/// How many cases got each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Counts {
    pub passed: u64,
    pub failed: u64,
    pub inconclusive: u64,
    pub error: u64,
    pub cancelled: u64,
    pub not_run: u64,
}

impl Counts {
    pub fn add(&mut self, verdict: Verdict) {
        *self.count_of(verdict) += 1;
    }

    pub fn merge(&mut self, other: &Counts) {
        other.by_verdict().into_iter().for_each(|(verdict, count)| *self.count_of(verdict) += count);
    }

    /// How many have one of these verdicts. With none given, all do.
    pub fn among(&self, verdicts: &[Verdict]) -> u64 {
        let counted =
            self.by_verdict().into_iter().filter(|(verdict, _)| verdicts.is_empty() || verdicts.contains(verdict));
        counted.map(|(_, count)| count).sum()
    }

    fn count_of(&mut self, verdict: Verdict) -> &mut u64 {
        match verdict {
            Verdict::Passed => &mut self.passed,
            Verdict::Failed => &mut self.failed,
            Verdict::Inconclusive => &mut self.inconclusive,
            Verdict::Error => &mut self.error,
            Verdict::Cancelled => &mut self.cancelled,
            Verdict::NotRun => &mut self.not_run,
        }
    }

    pub fn of(&self, verdict: Verdict) -> u64 {
        self.by_verdict().into_iter().find(|&(counted, _)| counted == verdict).map_or(0, |(_, count)| count)
    }

    pub fn total(&self) -> u64 {
        self.by_verdict().iter().map(|(_, count)| count).sum()
    }

    /// The verdict of these cases together.
    pub fn verdict(&self) -> RunVerdict {
        if self.cancelled + self.not_run > 0 {
            RunVerdict::Cancelled
        } else if self.error > 0 {
            RunVerdict::Error
        } else if self.failed > 0 {
            RunVerdict::Failed
        } else if self.inconclusive > 0 || self.passed == 0 {
            RunVerdict::Inconclusive
        } else {
            RunVerdict::Passed
        }
    }

    pub fn by_verdict(&self) -> [(Verdict, u64); 6] {
        [
            (Verdict::Passed, self.passed),
            (Verdict::Failed, self.failed),
            (Verdict::Inconclusive, self.inconclusive),
            (Verdict::Error, self.error),
            (Verdict::Cancelled, self.cancelled),
            (Verdict::NotRun, self.not_run),
        ]
    }
}

impl fmt::Display for Counts {
    /// As in `0 passed, 2 failed`. Other counts of zero are left out.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed", self.passed)?;
        for (verdict, count) in self.by_verdict().into_iter().skip(1).filter(|&(_, count)| count > 0) {
            let plural = if verdict == Verdict::Error && count > 1 { "s" } else { "" };
            write!(f, ", {count} {}{plural}", verdict_word(verdict))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_verdict_beats_those_before_it() {
        let mut counts = Counts::default();
        assert_eq!(counts.verdict(), RunVerdict::Inconclusive);
        for (case, run) in [
            (Verdict::Passed, RunVerdict::Passed),
            (Verdict::Inconclusive, RunVerdict::Inconclusive),
            (Verdict::Failed, RunVerdict::Failed),
            (Verdict::Error, RunVerdict::Error),
            (Verdict::NotRun, RunVerdict::Cancelled),
        ] {
            counts.add(case);
            assert_eq!(counts.verdict(), run);
        }
        assert_eq!(counts.to_string(), "1 passed, 1 failed, 1 inconclusive, 1 error, 1 not run");
    }

    #[test]
    fn a_cancelled_case_cancels_the_run() {
        let counts = Counts { passed: 1, cancelled: 1, not_run: 1, ..Counts::default() };
        assert_eq!(counts.verdict(), RunVerdict::Cancelled);
    }

    #[test]
    fn counts_add_up_by_verdict() {
        let mut counts = Counts { passed: 1, failed: 2, inconclusive: 3, error: 4, cancelled: 5, not_run: 6 };
        counts.merge(&Counts { failed: 5, error: 4, ..Counts::default() });
        assert_eq!(counts.to_string(), "1 passed, 7 failed, 3 inconclusive, 8 errors, 5 cancelled, 6 not run");
        assert_eq!((counts.total(), counts.among(&[]), counts.of(Verdict::Error)), (30, 30, 8));
        assert_eq!(counts.among(&[Verdict::Failed, Verdict::NotRun]), 13);
    }

    #[test]
    fn a_runs_verdict_is_printed_as_it_is_stored() {
        use RunVerdict::*;
        for verdict in [Passed, Failed, Inconclusive, Error, Cancelled] {
            assert_eq!(serde_json::json!(verdict), verdict.word());
        }
    }
}
