use crate::console::{Answer, Console};
use crate::exit::Exit;
use crate::report;
use ironbird_project::{Refusal, SelftestOptions, selftest};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Run the language's conformance cases on this machine, and report rule by rule
#[derive(clap::Args)]
pub struct Arguments {
    /// Run these files or folders of cases, in place of the built-in ones
    #[arg(value_name = "CASES")]
    places: Vec<PathBuf>,
    /// Test only this rule or section, as in L3.4 or L3; may be repeated
    #[arg(long = "rule", value_name = "RULE", value_delimiter = ',')]
    rules: Vec<String>,
    /// Write a Markdown report to keep, which names the version, the platform and the program's hash
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the built-in cases into this new folder, to review them
    #[arg(long, value_name = "DIR", conflicts_with = "places")]
    copy_cases: Option<PathBuf>,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { places, rules, report, copy_cases } = arguments;
    let (body, diagnostics) = selftest(&SelftestOptions { places, rules, report, copy: copy_cases }, cancel)?;
    if console.json {
        let _ = io::stderr().write_all(report::selftest::problems(&body, false).as_bytes());
    }
    let (lines, exit) = (report::selftest::text(&body).lines().map(String::from).collect(), body.verdict.into());
    Ok(console.answer(Answer { body, lines, sources: &Default::default(), diagnostics: &diagnostics, exit }))
}
