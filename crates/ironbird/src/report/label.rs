//! The word that leads a line of the report.

use clap::builder::styling::AnsiColor;
use ironbird_evidence::RunVerdict;
use ironbird_ir::outcome::Verdict;

const WIDTH: usize = 12;

#[derive(Clone, Copy)]
pub struct Label(&'static str, AnsiColor);

impl Label {
    pub const STARTING: Label = Label("Starting", AnsiColor::Green);

    pub fn good(word: &'static str) -> Self {
        Label(word, AnsiColor::Green)
    }

    pub fn doubtful(word: &'static str) -> Self {
        Label(word, AnsiColor::Yellow)
    }

    pub fn bad(word: &'static str) -> Self {
        Label(word, AnsiColor::Red)
    }

    pub fn of_case(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Passed => Label("PASS", AnsiColor::Green),
            Verdict::Failed => Label("FAIL", AnsiColor::Red),
            Verdict::Inconclusive => Label("INCONCLUSIVE", AnsiColor::Yellow),
            Verdict::Error => Label("ERROR", AnsiColor::Magenta),
            Verdict::Cancelled => Label("CANCELLED", AnsiColor::Yellow),
            Verdict::NotRun => Label("NOT RUN", AnsiColor::Yellow),
        }
    }

    pub fn of_scenario(verdict: RunVerdict) -> Self {
        Self::of_case(match verdict {
            RunVerdict::Passed => Verdict::Passed,
            RunVerdict::Failed => Verdict::Failed,
            RunVerdict::Inconclusive => Verdict::Inconclusive,
            RunVerdict::Error => Verdict::Error,
            RunVerdict::Cancelled => Verdict::Cancelled,
        })
    }

    pub fn of_run(verdict: RunVerdict) -> Self {
        let word = match verdict {
            RunVerdict::Passed => "Passed",
            RunVerdict::Failed => "Failed",
            RunVerdict::Inconclusive => "Inconclusive",
            RunVerdict::Error => "Error",
            RunVerdict::Cancelled => "Cancelled",
        };
        Label(word, Self::of_scenario(verdict).1)
    }

    pub fn line(self, colour: bool, text: &str) -> String {
        let style = if colour { self.1.on_default().bold() } else { Default::default() };
        format!("{style}{:>WIDTH$}{style:#} {text}\n", self.0)
    }
}

/// A line under a labelled one.
pub fn indented(text: &str) -> String {
    format!("{:WIDTH$}   {text}\n", "")
}
