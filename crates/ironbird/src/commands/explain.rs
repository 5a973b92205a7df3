use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_diagnostic::Sources;
use ironbird_evidence::document::{CodeEntry, Explained};
use ironbird_project::{Refusal, codes};
use std::sync::atomic::AtomicBool;

/// Say what a diagnostic's code means
#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as IB0501; without one, all are listed
    code: Option<String>,
}

pub fn execute(arguments: Arguments, console: &Console, _: &AtomicBool) -> Result<Exit, Refusal> {
    let found = match &arguments.code {
        Some(code) => vec![codes::find(code)?],
        None => codes::every(),
    };
    let codes = found.iter().map(|code| CodeEntry { code: code.id, explanation: code.explanation }).collect();
    Ok(console.answer(Answer {
        body: Explained { codes },
        lines: found.iter().map(|code| format!("{}: {}", code.id, code.explanation)).collect(),
        sources: &Sources::default(),
        diagnostics: &[],
        exit: Exit::Passed,
    }))
}
