//! The options for tests from charts, which `generate` and `export ttcn3` share.

use crate::arguments::wall_time;
use ironbird_project::{PurposeMethod, PurposeOptions};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Purposes {
    /// Make timed conformance tests from this message sequence chart; may be repeated
    #[arg(long, value_name = "FILE")]
    pub purpose: Vec<PathBuf>,
    /// How a chart's tests are derived [default: zones]
    #[arg(long, value_enum, requires = "purpose")]
    method: Option<Method>,
    /// The grid's step; for `sampling-first`, perhaps the specification's and then the chart's
    #[arg(long, value_name = "TIME[,TIME]", value_delimiter = ',', value_parser = wall_time, requires = "method")]
    granularity: Vec<Duration>,
    /// Write each automaton on the way into this folder, for Graphviz
    #[arg(long, value_name = "DIR", requires = "purpose")]
    draw: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Zones,
    ProductFirst,
    SamplingFirst,
}

impl Purposes {
    pub fn options(self, out: Option<PathBuf>, ttcn3: bool) -> PurposeOptions {
        let method = match self.method {
            None | Some(Method::Zones) => PurposeMethod::Zones,
            Some(Method::ProductFirst) => PurposeMethod::ProductFirst,
            Some(Method::SamplingFirst) => PurposeMethod::SamplingFirst,
        };
        // To the microsecond, since the time was read as a float.
        let nanoseconds = |time: &Duration| ((time.as_secs_f64() * 1e6).round() as i64).saturating_mul(1000);
        let granularities = self.granularity.iter().map(nanoseconds).collect();
        PurposeOptions { charts: self.purpose, method, granularities, out, draw: self.draw, ttcn3 }
    }
}
