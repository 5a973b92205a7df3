//! Scenarios and campaigns.

use super::{Arg, Doc, Expr, Name, Range, Signal, Target, Text};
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
