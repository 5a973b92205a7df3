use crate::console::{Answer, Console};
use crate::exit::Exit;
use ironbird_diagnostic::Sources;
use ironbird_evidence::{counted, printable};
use ironbird_project::Refusal;
use ironbird_project::frames::{BusOptions, Conversion};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

/// Convert a log of CAN frames to the other format, or decode it to CSV
#[derive(clap::Args)]
pub struct Arguments {
    /// From candump, or in Vector's ASC format
    log: PathBuf,
    /// A .log, .asc or .csv file
    out: PathBuf,
    #[command(flatten)]
    buses: Buses,
    /// Give this signal a column, and leave out the others; may be repeated
    #[arg(long = "signal", value_name = "NAME")]
    signals: Vec<String>,
}

#[derive(clap::Args)]
pub struct Buses {
    /// Decode frames through this DBC file; may be repeated
    #[arg(long = "dbc", value_name = "FILE")]
    databases: Vec<PathBuf>,
    /// Take a bus's frames from this channel alone; may be repeated
    #[arg(long = "channel", value_name = "[BUS=]CHANNEL")]
    channels: Vec<String>,
}

impl From<Buses> for BusOptions {
    fn from(Buses { databases, channels }: Buses) -> Self {
        Self { databases, channels }
    }
}

pub fn execute(arguments: Arguments, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
    let Arguments { log, out, buses, signals } = arguments;
    let (converted, warnings) = Conversion { log, out, buses: buses.into(), signals }.carry_out(cancel)?;
    let (line, exit) = if converted.cancelled {
        ("Cancelled, and nothing was written".into(), Exit::Cancelled)
    } else {
        (format!("Wrote {} from {}", printable(&converted.file), counted(converted.frames, "frame")), Exit::Passed)
    };
    Ok(console.answer(Answer {
        lines: vec![line],
        exit,
        body: converted,
        sources: &Sources::default(),
        diagnostics: &warnings,
    }))
}
