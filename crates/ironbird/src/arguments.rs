//! Arguments that several commands take.

use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::codes;
use ironbird_project::{Refusal, Reports, Selection, Snapshot, Suite};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Project {
    /// The project: a folder, or one .ib file
    #[arg(default_value = ".")]
    pub path: PathBuf,
}

/// A project, and which of its cases are meant.
#[derive(clap::Args)]
pub struct Cases {
    /// The project: a folder, or one .ib file [default: .]
    pub path: Option<PathBuf>,
    /// Select this scenario; may be repeated
    #[arg(long = "scenario", value_name = "NAME")]
    scenarios: Vec<String>,
    /// Select this campaign's scenarios; may be repeated
    #[arg(long = "campaign", value_name = "NAME")]
    campaigns: Vec<String>,
    /// Select this mission's paths; may be repeated
    #[arg(long = "mission", value_name = "NAME")]
    missions: Vec<String>,
    /// Keep only paths of these classes: nominal, positive, exception, negative, misuse
    #[arg(long = "class", value_name = "CLASS", value_delimiter = ',')]
    classes: Vec<String>,
    /// Keep only paths of these categories: mission, operation
    #[arg(long = "category", value_name = "CATEGORY", value_delimiter = ',')]
    categories: Vec<String>,
    /// Keep only paths that are expected at least this often per flight
    #[arg(long, value_name = "RATE", value_parser = rate)]
    min_frequency: Option<f64>,
    /// Keep only what verifies this requirement; may be repeated
    #[arg(long, value_name = "ID")]
    verifies: Vec<String>,
    /// Order by these keys: class, category, frequency, requirement [default: source order]
    #[arg(long, value_name = "KEY", value_delimiter = ',')]
    order: Vec<String>,
    /// How the system's parts run: mil, sil, or mil,sil to compare them [default: mil]
    #[arg(long)]
    profile: Option<String>,
    /// Measure these criteria, such as `transition,mcdc,ufc`
    #[arg(long, value_name = "CRITERIA", value_delimiter = ',')]
    coverage: Vec<String>,
}

impl Cases {
    pub fn load(self) -> Result<Suite, Refusal> {
        self.load_with_buses(false)
    }

    /// With `whole`, buses also send the messages that nothing names.
    pub fn load_with_buses(self, whole: bool) -> Result<Suite, Refusal> {
        let Self {
            path,
            scenarios,
            campaigns,
            missions,
            classes,
            categories,
            min_frequency,
            verifies,
            order,
            profile,
            coverage,
        } = self;
        let selection = Selection {
            scenarios,
            campaigns,
            missions,
            classes,
            categories,
            verifies,
            min_frequency,
            order,
            profile,
            coverage,
        };
        Snapshot::read(&path.unwrap_or_else(|| ".".into()))?.with_whole_buses(whole).prepare(&selection)
    }
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate: &f64| rate.is_finite() && *rate >= 0.0).ok_or("write a number such as `1e-5`")
}

/// The files that a run is written to.
#[derive(clap::Args)]
pub struct Outputs {
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the evidence pack into this folder
    #[arg(long, value_name = "DIR")]
    pub evidence: Option<PathBuf>,
}

impl Outputs {
    /// For a run that is read from `packs`, which must stay as they are.
    pub fn open(&self, packs: &[PathBuf]) -> Result<Reports, Diagnostic> {
        let real = |path: &PathBuf| path.canonicalize().ok();
        if let Some(place) = self.evidence.as_ref().and_then(real)
            && packs.iter().filter_map(real).any(|pack| pack == place)
        {
            let message = format!("a pack cannot be written to `{}`, which is being read", place.display());
            return Err(Diagnostic::error(codes::OCCUPIED, message).hint("name a new folder"));
        }
        Reports::open(self.junit.as_deref(), self.evidence.as_deref())
    }
}

/// Reads `30s`, `2 min` or `1.5 h`. A bare number is seconds.
pub fn wall_time(text: &str) -> Result<Duration, &'static str> {
    const YEAR: f64 = 365.0 * 86_400.0;
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "ms" => 1e-3,
        "" | "s" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        _ => f64::NAN,
    };
    match number.trim_end().parse::<f64>().map(|number| number * unit) {
        Ok(seconds @ 1e-3..=YEAR) => Ok(Duration::from_secs_f64(seconds)),
        Ok(seconds) if !seconds.is_nan() => Err("it must be between 1 ms and a year"),
        _ => Err("write a number and one of ms, s, min and h, as in `30s` or `2 min`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_wall_times() {
        for (text, milliseconds) in
            [("30s", 30_000), ("2 min", 120_000), ("1.5h", 5_400_000), ("250 ms", 250), ("7", 7000)]
        {
            assert_eq!(wall_time(text), Ok(Duration::from_millis(milliseconds)), "{text}");
        }
        for text in ["", "s", "0", "-1 s", "3 ticks", "inf", "NaN s", "1e300 h"] {
            assert!(wall_time(text).is_err(), "{text}");
        }
    }
}
