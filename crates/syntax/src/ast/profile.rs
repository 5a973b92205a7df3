//! Profiles: what stands in for a part, and which signal a channel is.

use super::{Doc, Expr, Instance, Name, Path, Text};
use ironbird_diagnostic::Span;

/// `profile sil on System { ... }`
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub doc: Doc,
    pub name: Name,
    pub on: Option<Name>,
    pub stand_ins: Vec<StandIn>,
    pub channels: Vec<Channel>,
    pub span: Span,
}

/// `channel name = signal`, in a system or in a profile.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub doc: Doc,
    pub name: Name,
    pub signal: Expr,
    pub span: Span,
}

/// `brake: c(sources = ["brake.c"]) { pedal = "rtU.pedal" }`
#[derive(Clone, Debug, PartialEq)]
pub struct StandIn {
    pub part: Path,
    pub instance: Instance,
    pub bindings: Vec<Binding>,
    pub span: Span,
}

/// `port = "its name in the stand-in"`
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub port: Name,
    pub foreign: Text,
    pub span: Span,
}
