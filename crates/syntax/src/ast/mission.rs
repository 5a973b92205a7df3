//! Missions, and the segments and phases that several of them can share.

use super::{Doc, Expr, Instance, Member, Name, Signal, Step, Switching, Target, Text};
use ironbird_diagnostic::Span;

/// `mission Name on System { ... }`
#[derive(Clone, Debug, PartialEq)]
pub struct Mission {
    pub doc: Doc,
    pub name: Name,
    pub on: Option<Name>,
    /// The signals of `interface { ... }`.
    pub interface: Vec<InterfaceSignal>,
    /// The `"file.csv"` of each `interface "file.csv"`.
    pub interface_files: Vec<Text>,
    pub elements: Vec<Element>,
    pub continuous: Vec<Target>,
    /// Its parameters and constants, and all that stands in `throughout { ... }`.
    pub members: Vec<Member>,
    pub phases: Vec<Phase>,
    pub groups: Vec<PhaseGroup>,
    pub events: Vec<Event>,
    pub paths: Vec<MissionPath>,
    /// `open`, `sweep`, `repeat`, `verifies` and `waives`, for all its paths.
    pub steps: Vec<Step>,
    pub span: Span,
}

/// An input or an output of the system. Its name is one `Name`, with its dots.
#[derive(Clone, Debug, PartialEq)]
pub struct InterfaceSignal {
    pub signal: Signal,
    /// Written `fault`: an input that triggers a failure.
    pub is_fault: bool,
}

/// `element Name { signal, Group { signal, signal } }`
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub doc: Doc,
    pub name: Name,
    pub signals: Vec<Target>,
    pub groups: Vec<SignalGroup>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SignalGroup {
    pub name: Name,
    pub signals: Vec<Target>,
}

/// `phase Name: Template(args) for length points n until condition within limit { profiles }`
#[derive(Clone, Debug, PartialEq)]
pub struct Phase {
    pub doc: Doc,
    pub name: Name,
    pub template: Option<Instance>,
    pub length: Option<Expr>,
    pub points: Option<Expr>,
    /// Text while it is still in prose.
    pub until: Option<Expr>,
    pub within: Option<Expr>,
    pub profiles: Vec<SignalProfile>,
    pub switchings: Vec<Switching>,
    pub span: Span,
}

/// `signal: segment, segment`
#[derive(Clone, Debug, PartialEq)]
pub struct SignalProfile {
    /// A signal, or a group of them.
    pub target: Target,
    /// Never empty.
    pub segments: Vec<Segment>,
    pub span: Span,
}

/// `function(args) for length until condition blend time`
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub call: Instance,
    pub length: Option<Expr>,
    pub until: Option<Expr>,
    pub blend: Option<Expr>,
    pub span: Span,
}

/// `group Name { Phase, Group }`
#[derive(Clone, Debug, PartialEq)]
pub struct PhaseGroup {
    pub doc: Doc,
    pub name: Name,
    pub members: Vec<Name>,
    pub span: Span,
}

/// `event Name in Phase, Group when condition { profiles }`
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub doc: Doc,
    pub name: Name,
    /// Empty for any phase.
    pub places: Vec<Name>,
    /// Text while it is still in prose.
    pub when: Option<Expr>,
    pub profiles: Vec<SignalProfile>,
    pub switchings: Vec<Switching>,
    pub span: Span,
}

/// `path "name" class { ... }`
#[derive(Clone, Debug, PartialEq)]
pub struct MissionPath {
    pub doc: Doc,
    pub name: Text,
    pub class: Name,
    pub category: Option<Name>,
    pub frequency: Option<Expr>,
    pub flights: Option<Expr>,
    pub route: Vec<RouteStep>,
    /// Each `exclude A and B in Phase`.
    pub exclusions: Vec<Vec<Occurrence>>,
    /// `open`, `sweep`, `repeat`, `verifies` and `waives`.
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RouteStep {
    pub kind: RouteStepKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RouteStepKind {
    /// A phase with no arrow before it.
    Start(Name),
    /// `follow "path"`
    Follow(Text),
    /// `-> Phase`
    Next(Name),
    /// `-> join Phase in "path"`
    Join { phase: Name, path: Option<Text> },
    /// `-> loop Phase`
    Loop(Name),
    /// `on Event`
    On(Name),
    /// `then Event after delay`
    Then { event: Name, delay: Option<Expr> },
    /// `combine exhaustive A, B` or `combine pairwise A, B`
    Combine { pairwise: bool, events: Vec<Name> },
}

/// `Event`, or `Event in Phase`.
#[derive(Clone, Debug, PartialEq)]
pub struct Occurrence {
    pub event: Name,
    pub place: Option<Name>,
}

/// `name`, or `name = default`. It stands for a value or for a signal.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: Name,
    pub default: Option<Expr>,
}

/// `segment Name(symbols) { segment, segment }`
#[derive(Clone, Debug, PartialEq)]
pub struct SegmentTemplate {
    pub doc: Doc,
    pub name: Name,
    pub symbols: Vec<Symbol>,
    pub segments: Vec<Segment>,
    pub span: Span,
}

/// A `phase Name(symbols) ...` outside every mission.
#[derive(Clone, Debug, PartialEq)]
pub struct PhaseTemplate {
    pub symbols: Vec<Symbol>,
    pub phase: Phase,
}
