//! What it takes to run a run again.

use super::{FORMAT, Input, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// What `ironbird run --request` takes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Request {
    #[schemars(extend("const" = FORMAT))]
    pub format: u32,
    #[serde(flatten)]
    pub settings: Settings,
    /// The run is refused unless it reads exactly these.
    pub inputs: Vec<Input>,
}

/// Everything but the inputs that bears on a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// The project's path, as it was given.
    pub project: String,
    /// The selecting options, such as `scenarios`, `campaigns` and `profile`.
    pub selection: Map<String, Value>,
    pub seed: u64,
    /// The wall time that one case may take, in seconds.
    pub timeout: f64,
    pub interpret: bool,
    /// Whether each requirement's margin was worked out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub robustness: bool,
    /// The folder of baselines that the cases were held against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<std::path::PathBuf>,
    pub shard: Option<Shard>,
}

/// One of the equal, consecutive ranges into which the selected cases are cut, as in `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    number: u32,
    of: u32,
}

impl Request {
    pub fn of(record: &Record) -> Self {
        Self { format: FORMAT, settings: record.settings.clone(), inputs: record.provenance.inputs.clone() }
    }
}

impl Shard {
    pub const MOST: u32 = 100_000;
    pub const WHOLE: Shard = Shard { number: 1, of: 1 };

    pub fn all(of: u32) -> impl Iterator<Item = Self> {
        (1..=of).map(move |number| Self { number, of })
    }

    /// From 1.
    pub fn number(self) -> u32 {
        self.number
    }

    pub fn of(self) -> u32 {
        self.of
    }

    /// Its part of this many cases.
    pub fn range(self, cases: u64) -> Range<u64> {
        let edge = |shards: u32| (u128::from(cases) * u128::from(shards)).div_ceil(self.of.into()) as u64;
        edge(self.number - 1)..edge(self.number)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(number, of): (&str, &str)| Some((number.trim().parse().ok()?, of.trim().parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((number, of)) if (1..=of).contains(&number) && of <= Self::MOST => Ok(Self { number, of }),
            _ => Err(format!("write I/N as in `2/8`, with I from 1 to N, and N at most {}", Self::MOST)),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_every_case_once_and_evenly() {
        for (cases, of) in [(0, 3), (2, 5), (10, 3), (1_000_000_000, 7)] {
            let mut next = 0;
            for number in 1..=of {
                let range = Shard { number, of }.range(cases);
                assert_eq!(range.start, next);
                assert!((range.end - range.start).abs_diff(cases / u64::from(of)) <= 1);
                next = range.end;
            }
            assert_eq!(next, cases);
        }
    }

    #[test]
    fn refuses_what_is_no_shard() {
        for text in ["0/3", "4/3", "1/0", "1", "a/b", "-1/2", "1/100001"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
