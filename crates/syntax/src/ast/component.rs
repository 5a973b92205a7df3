//! Constants, enums, components and systems.

use super::{Channel, Doc, Expr, Machine, Name, Path, Profile, Range, StandIn, Text, Tolerance};
use ironbird_diagnostic::Span;

/// `const NAME: type = value`
#[derive(Clone, Debug, PartialEq)]
pub struct Const {
    pub doc: Doc,
    pub name: Name,
    pub ty: Option<Type>,
    pub value: Expr,
    pub span: Span,
}

/// Has at least one variant.
#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    pub doc: Doc,
    pub name: Name,
    pub variants: Vec<Name>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    pub doc: Doc,
    /// Written `system`. Whether it has a `tick` is for the compiler to check.
    pub is_system: bool,
    pub name: Name,
    pub members: Vec<Member>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    /// `tick 10 ms`
    Tick(Expr),
    Const(Const),
    Signal(Signal),
    Channel(Channel),
    Part(Part),
    Equation(Equation),
    Connect(Connect),
    Assume(Expr),
    Require(Require),
    Machine(Machine),
    Profile(Profile),
    Tolerance(Tolerance),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    Var,
    Param,
}

/// `input speed: real [km/h] in 0..250 = 0`
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub doc: Doc,
    pub role: Role,
    pub name: Name,
    pub ty: Type,
    /// The text between the brackets, trimmed.
    pub unit: Option<Text>,
    pub range: Option<Box<Range>>,
    pub initial: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    /// `bool`, `int`, `real`, `duration` or an enum.
    Named(Name),
    /// `[element; size]`, or `[element]` for a parameter sized by its argument.
    Array { element: Box<Type>, size: Option<Box<Expr>> },
}

/// `part name: Component(args) every period`
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub doc: Doc,
    pub name: Name,
    pub instance: Instance,
    pub every: Option<Expr>,
    /// `from c(...) { bindings }`: what runs in its place in every profile.
    pub code: Option<Box<StandIn>>,
    pub span: Span,
}

/// `Gain(k = 2)`, `Pair`, `fmu("plant.fmu", g = 9.8)` or `c(sources = ["a.c"])`.
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    pub component: Name,
    pub args: Vec<Arg>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arg {
    /// Absent for a positional argument. A dotted name, as FMUs have, is one `Name` with its dots.
    pub name: Option<Name>,
    pub value: Expr,
    pub span: Span,
}

/// `target = value`
#[derive(Clone, Debug, PartialEq)]
pub struct Equation {
    pub target: Target,
    pub value: Expr,
    pub span: Span,
}

/// What an equation or a step writes: `lag.u`, `table[i][j]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub path: Path,
    pub indices: Vec<Expr>,
    pub span: Span,
}

/// `connect from -> to`
#[derive(Clone, Debug, PartialEq)]
pub struct Connect {
    pub from: Path,
    pub to: Path,
    pub span: Span,
}

/// `require condition, "message"`
#[derive(Clone, Debug, PartialEq)]
pub struct Require {
    pub condition: Expr,
    pub message: Text,
    pub span: Span,
}
