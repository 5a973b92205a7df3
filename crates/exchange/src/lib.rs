//! Missions as SCXML, and as XML of their own. It does no I/O.

mod node;
pub mod scxml;
pub mod xml;

use ironbird_diagnostic::Span;

/// What cannot be written in a format, and where it stands.
pub type Obstacle = (Span, &'static str);
