//! What ran.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::env::consts::{ARCH, OS};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Provenance {
    /// The version of ironbird.
    pub version: String,
    pub platform: String,
    /// Always `logical`: ticks are counted, and not paced by a clock.
    pub time: String,
    /// Always false: no hardware was driven.
    pub physical_outputs: bool,
    /// Null outside a repository, or where `git` could not be asked.
    pub git: Option<Git>,
    /// Every file that the run read, as it was read.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Git {
    pub revision: String,
    /// Whether an input is untracked, or differs from that revision.
    pub modified: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    pub kind: InputKind,
    /// From the project's folder. For a compiler, its name and version.
    pub path: String,
    pub sha256: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Source,
    Fmu,
    C,
    Compiler,
    /// Any other file, such as a table or a recording.
    #[serde(other)]
    Data,
}

impl InputKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Fmu => "FMU",
            Self::C => "C",
            Self::Compiler => "compiler",
            Self::Data => "data",
        }
    }
}

impl Provenance {
    pub fn new(inputs: Vec<Input>, git: Option<Git>) -> Self {
        let (version, platform) = (env!("CARGO_PKG_VERSION").into(), format!("{ARCH}-{OS}"));
        Self { version, platform, time: "logical".into(), physical_outputs: false, git, inputs }
    }
}
