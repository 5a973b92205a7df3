//! Scenarios and campaigns.

use super::{Arg, Doc, Expr, Name, Path, Range, Signal, Target, Text};
use ironbird_diagnostic::Span;

/// `scenario "name" (parameter: type = default) on System { steps }`
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub doc: Doc,
    pub name: Text,
    pub parameters: Vec<Signal>,
    pub on: Option<Name>,
    pub steps: Vec<Step>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Set {
        target: Target,
        value: Expr,
    },
    Tune {
        target: Target,
        value: Expr,
    },
    Inject {
        target: Target,
        value: Expr,
    },
    Clear(Target),
    Switch(super::Switching),
    Pulse {
        target: Target,
        value: Expr,
    },
    Let {
        name: Name,
        value: Expr,
    },
    /// `assume condition else "reason"`
    Assume {
        condition: Expr,
        reason: Text,
    },
    Run(Expr),
    /// `check condition for duration`
    Check {
        condition: Expr,
        duration: Option<Expr>,
    },
    /// `wait until condition within earliest..latest`
    Wait {
        condition: Expr,
        earliest: Option<Expr>,
        latest: Expr,
    },
    Note(Text),
    /// `stop part`
    Part(PartCommand, Path),
    Record(Record),
    Replay(Replay),
    /// The scenario runs only where it is called.
    Helper,
    Setup(Vec<Step>),
    Teardown(Vec<Step>),
    /// `call "scenario"(parameter = value)`
    Call {
        scenario: Text,
        args: Vec<Arg>,
    },
    /// `measure name = peak(x)`
    Measure {
        name: Name,
        value: Expr,
    },
    Sweep {
        target: Target,
        values: SweepValues,
    },
    /// `sweep "file"`
    SweepRows(Text),
    Vectors(Vectors),
    /// `open target in low..high = value`
    Open {
        target: Target,
        range: Option<Box<Range>>,
        value: Option<Expr>,
    },
    /// `fly "case of a mission"`
    Fly(Text),
    Repeat(Expr),
    Verifies(Vec<Text>),
    Waives {
        requirements: Vec<Text>,
        reason: Text,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SweepValues {
    /// Never empty.
    List(Vec<Expr>),
    /// `0..1 step 0.25`. Whether the step may be left out depends on the type.
    Range { range: Box<Range>, step: Option<Expr> },
}

/// `vectors "file" +- tolerance { signal +- tolerance }`
#[derive(Clone, Debug, PartialEq)]
pub struct Vectors {
    pub file: Text,
    pub tolerance: Option<Expr>,
    pub tolerances: Vec<(Target, Expr)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartCommand {
    Stop,
    Start,
    Reset,
}

/// `record signal, signal as "name" for length`
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub signals: Vec<Expr>,
    pub name: Text,
    pub length: Option<Expr>,
}

/// `replay "file" from time to time { input, input = "column" }`
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    pub file: Text,
    pub from: Option<Expr>,
    pub to: Option<Expr>,
    /// Empty for every input that the recording has.
    pub targets: Vec<(Target, Option<Text>)>,
}

/// `campaign "name" { "scenario", "scenario" }`
#[derive(Clone, Debug, PartialEq)]
pub struct Campaign {
    pub doc: Doc,
    pub name: Text,
    pub members: Vec<CampaignMember>,
    /// The sweeps and the repeat that it gives every member.
    pub steps: Vec<Step>,
    pub span: Span,
}

/// `"scenario" { sweep x = 1, 2; repeat 3 }`
#[derive(Clone, Debug, PartialEq)]
pub struct CampaignMember {
    pub name: Text,
    pub steps: Vec<Step>,
}
