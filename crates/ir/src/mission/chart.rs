//! A mission's chart, as far as it can be drawn and listed without a system.

use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

/// Phases and events are referred to by their position here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chart {
    pub name: String,
    pub doc: String,
    pub phases: Vec<Phase>,
    pub groups: Vec<Group>,
    pub events: Vec<Event>,
    pub paths: Vec<Path>,
    /// What keeps it from running, and where. It is a draft unless this is empty.
    pub lacks: Vec<(Span, String)>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phase {
    pub name: String,
    pub doc: String,
    pub points: u32,
    /// As written: `for 10 min`, `until altitude <= 0 within 30 min`.
    pub ending: String,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// In ascending order, with those of the groups inside it.
    pub phases: Vec<usize>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub name: String,
    pub doc: String,
    /// Where it can occur, in ascending order.
    pub phases: Vec<usize>,
    /// What follows `when`, as written.
    pub condition: Option<String>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Class {
    Nominal,
    Positive,
    Exception,
    Negative,
    Misuse,
}

impl Class {
    pub const ALL: [Class; 5] = [Class::Nominal, Class::Positive, Class::Exception, Class::Negative, Class::Misuse];

    pub fn name(self) -> &'static str {
        ["nominal", "positive", "exception", "negative", "misuse"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Category {
    /// About the phases that the aircraft flies.
    Mission,
    /// About how the system is operated, or fails.
    Operation,
}

impl Category {
    pub const ALL: [Category; 2] = [Category::Mission, Category::Operation];

    pub fn name(self) -> &'static str {
        ["mission", "operation"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Path {
    pub name: String,
    pub doc: String,
    pub class: Class,
    pub category: Category,
    /// How often it is expected, per flight.
    pub frequency: Option<f64>,
    /// Runs of phases. A flight starts on the first, and each trigger that branches leaves one for the next.
    pub legs: Vec<Vec<usize>>,
    /// The phase to which it comes back, where a further flight starts.
    pub loops_to: Option<usize>,
    pub triggers: Vec<Trigger>,
    pub span: Span,
}

impl Path {
    /// The position on the first leg at which every flight but the first starts.
    pub fn restart(&self) -> usize {
        self.legs[0].iter().position(|&phase| Some(phase) == self.loops_to).unwrap_or(0)
    }
}

/// An event's part in a path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trigger {
    pub event: usize,
    /// The event's.
    pub name: String,
    pub leg: usize,
    pub timing: Timing,
    pub branches: bool,
    /// It belongs to a combination, so some cases do without it.
    pub is_optional: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Timing {
    /// At one of these, which stand in time order.
    Points(Vec<TestPoint>),
    /// When the event's condition first holds.
    Condition,
    /// After the trigger before it, by a delay as written; and not before the event's condition holds, if it has one.
    After(Option<String>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestPoint {
    /// A position on the trigger's leg.
    pub visit: usize,
    /// Which of that phase's points, from 0.
    pub point: u32,
    /// `Cruise 3/4`
    pub label: String,
}
