use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_project::monitor::Monitoring;
use ironbird_project::{Refusal, Selection, Suite};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Judge recordings against the requirements
#[derive(clap::Args)]
pub struct Arguments {
    /// The project: a folder, or one .ib file
    path: PathBuf,
    /// CSV, TSV, xlsx, MDF 4, candump or ASC files; `book.xlsx#Sheet` picks a sheet
    #[arg(required = true, value_name = "RECORDING")]
    recordings: Vec<PathBuf>,
    /// Judge this requirement alone; may be repeated
    #[arg(long = "requirement", value_name = "ID")]
    requirements: Vec<String>,
    /// The system that was recorded, if several have requirements
    #[arg(long, value_name = "NAME")]
    system: Option<String>,
    /// Whose mapping the channels have
    #[arg(long, value_name = "PROFILE", value_parser = ["mil", "sil"])]
    profile: Option<String>,
    /// Take a signal from a column or channel of another name; `CHANNEL@GROUP` picks an MDF group; may be repeated
    #[arg(long = "map", value_name = "SIGNAL=COLUMN")]
    mappings: Vec<String>,
    #[command(flatten)]
    buses: super::convert::Buses,
    /// A sample older than this counts as missing; may be repeated
    #[arg(long = "max-age", value_name = "[SIGNAL=]TIME")]
    max_ages: Vec<String>,
    /// The column or channel of times, if it is not the usual one
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The decimal mark, where a file leaves it open
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"])]
    decimal: Option<String>,
    /// Start here, in the recording's own time
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    from: Option<String>,
    /// End here
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    to: Option<String>,
    /// Also work out each requirement's margin
    #[arg(long)]
    robustness: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the evidence pack into this folder
    #[arg(long, value_name = "DIR")]
    evidence: Option<PathBuf>,
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let selection = Selection { profile: arguments.profile.clone(), ..Selection::default() };
    let suite = Suite::load(&arguments.path, &selection)?;
    let Arguments {
        recordings,
        requirements,
        system,
        mappings,
        max_ages,
        time,
        from,
        to,
        robustness,
        junit,
        evidence,
        ..
    } = arguments;
    let decimal_comma = arguments.decimal.map(|mark| mark == "comma");
    let monitoring = Monitoring {
        recordings,
        requirements,
        system,
        mappings,
        max_ages,
        time,
        decimal_comma,
        buses: arguments.buses.into(),
        from,
        to,
        robustness,
        junit,
        evidence,
    };
    let (monitored, diagnostics) = suite.monitor(&monitoring, cancel)?;
    let (lines, exit) = (monitored.lines(), monitored.verdict.into());
    Ok(console.answer(Answer { body: monitored, lines, exit, sources: &suite.sources, diagnostics: &diagnostics }))
}
