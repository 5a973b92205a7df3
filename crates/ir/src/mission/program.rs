//! A chart's phases and events in terms of one system's signals.
//!
//! The runner's pilot starts and ends phases, events and segments between stretches of ticks. What varies from tick
//! to tick is in the mission's rig, behind switches that the pilot throws, so what is not running costs nothing.

use crate::Word;
use crate::fault::Switching;
use crate::model::{ExprId, SignalId, Type};
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    /// One for each of the chart's.
    pub phases: Vec<PhaseProgram>,
    pub events: Vec<EventProgram>,
    pub tracks: Vec<Track>,
    pub segments: Vec<Segment>,
    pub samples: Vec<Samples>,
    pub switches: Vec<Switch>,
    /// Each is 1 while any switch behind it is on.
    pub gates: Vec<SignalId>,
    /// The inputs' values that a case starts from.
    pub start: Vec<(SignalId, ExprId)>,
    /// Parameters that get their values from the case's seed.
    pub seeds: Vec<SignalId>,
    /// Counts the flights of a case from 1, if any path has several.
    pub flight: Option<SignalId>,
    /// The rig sets it in a tick in which a condition that is being watched holds.
    pub alarm: SignalId,
    /// Reads `alarm`.
    pub alarmed: ExprId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PhaseProgram {
    /// True while it lasts: its own signal, and those of its groups.
    pub flags: Vec<SignalId>,
    pub points: u32,
    pub ending: Ending,
    /// What follows `within`.
    pub limit: Option<ExprId>,
    pub profiles: Vec<Profile>,
    /// Done as it begins.
    pub switchings: Vec<Switching>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventProgram {
    /// True from its first tick on.
    pub flag: SignalId,
    /// Whether it can occur, for each phase.
    pub places: Vec<bool>,
    pub condition: Option<Watch>,
    pub profiles: Vec<Profile>,
    pub switchings: Vec<Switching>,
}

/// With both, the length is the least.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Ending {
    pub length: Option<ExprId>,
    pub condition: Option<Watch>,
}

/// A condition that raises the alarm while its switch stands at 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Watch {
    pub condition: ExprId,
    pub switch: usize,
}

/// Chooses which of several pieces of the rig runs in each tick. At 0, none does.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Switch {
    pub position: SignalId,
    pub gate: usize,
}

/// Segments that run one after another on a track.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Profile {
    pub track: usize,
    pub segments: Range<usize>,
}

/// A free input that segments drive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    pub signal: SignalId,
    pub is_continuous: bool,
    /// Its switch and the first of its [`Register`]s, if any of its segments varies from tick to tick.
    pub generator: Option<(usize, SignalId)>,
}

/// What the pilot tells a track's generator. With t the time since `Began`, the generator gives one of:
///
/// - a line: `Base + (A - Base) * t / B` with t and B in ticks, and `A` from B on;
/// - a slope: `Base + A * t`;
/// - a wave: `Base + A * sin(2 pi (B + C t) t)`;
/// - noise: `Base + A * n`, where n is standard normal and comes from the two `Random`s;
/// - an expression, which may read `Elapsed`.
///
/// A blend fades from `Origin` to that value, `Raw`, over `BlendLength` ticks from `BlendBegan`.
#[derive(Clone, Copy, Debug)]
pub enum Register {
    Began,
    Elapsed,
    BlendBegan,
    Random1,
    Random2,
    BlendLength,
    Base,
    A,
    B,
    C,
    Origin,
    Raw,
}

impl Register {
    /// How many there are of each type, in order.
    pub const TYPES: [(Type, usize); 3] = [(Type::Duration, 3), (Type::Int, 2), (Type::Real, 7)];

    pub const RANDOM: [Register; 2] = [Register::Random1, Register::Random2];

    pub fn of(self, first: SignalId) -> SignalId {
        first.offset(self as u32)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Segment {
    pub track: usize,
    pub shape: Shape,
    pub ending: Ending,
    pub blend: Option<ExprId>,
    /// Where its track's switch stands while it runs.
    pub position: u32,
    pub span: Span,
}

/// Except for `Expression`, the arguments are worked out once, when the segment starts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Shape {
    Hold,
    Set(ExprId),
    Step(ExprId),
    Ramp(ExprId),
    /// Per second.
    Slope(ExprId),
    Sine {
        amplitude: ExprId,
        period: ExprId,
    },
    /// The frequencies are in hertz.
    Chirp {
        amplitude: ExprId,
        from: ExprId,
        to: ExprId,
    },
    Pulse {
        value: ExprId,
        width: ExprId,
        period: Option<ExprId>,
    },
    /// The standard deviation.
    Noise(ExprId),
    /// `offset + scale * value` at `stretch * time`.
    Table {
        samples: usize,
        offset: Option<ExprId>,
        scale: Option<ExprId>,
        stretch: Option<ExprId>,
    },
    Expression(ExprId),
}

/// At least one. Reals are joined by lines, and other values hold until the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Samples {
    /// In nanoseconds from the segment's start, never descending.
    pub times: Vec<i64>,
    pub values: Vec<Word>,
}

impl Shape {
    pub fn arguments(self) -> impl Iterator<Item = ExprId> {
        let arguments = match self {
            Shape::Hold => [None; 3],
            Shape::Set(a) | Shape::Step(a) | Shape::Ramp(a) | Shape::Slope(a) => [Some(a), None, None],
            Shape::Noise(a) | Shape::Expression(a) => [Some(a), None, None],
            Shape::Sine { amplitude, period } => [Some(amplitude), Some(period), None],
            Shape::Chirp { amplitude, from, to } => [Some(amplitude), Some(from), Some(to)],
            Shape::Pulse { value, width, period } => [Some(value), Some(width), period],
            Shape::Table { offset, scale, stretch, .. } => [offset, scale, stretch],
        };
        arguments.into_iter().flatten()
    }
}

impl Ending {
    fn probes(self) -> impl Iterator<Item = ExprId> {
        self.length.into_iter().chain(self.condition.map(|watch| watch.condition))
    }
}

impl Program {
    /// The flag of each phase, and then of each event.
    pub fn course(&self) -> impl Iterator<Item = SignalId> {
        self.phases.iter().map(|phase| phase.flags[0]).chain(self.events.iter().map(|event| event.flag))
    }

    /// Every expression that the pilot evaluates.
    pub fn probes(&self) -> impl Iterator<Item = ExprId> {
        let phases = self.phases.iter().flat_map(|phase| phase.ending.probes().chain(phase.limit));
        let events = self.events.iter().filter_map(|event| Some(event.condition?.condition));
        let segments = (self.segments.iter())
            .flat_map(|segment| segment.shape.arguments().chain(segment.ending.probes()).chain(segment.blend));
        phases.chain(events).chain(segments).chain(self.start.iter().map(|&(_, value)| value))
    }
}
