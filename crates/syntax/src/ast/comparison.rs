//! Tolerances.

use super::{Expr, Name, Target};
use ironbird_diagnostic::Span;

/// `tolerance brake.torque absolute 0.5 lagging 10 ms`
#[derive(Clone, Debug, PartialEq)]
pub struct Tolerance {
    pub target: Target,
    /// Each `absolute`, `relative`, `leading` or `lagging`, with its value. Never empty.
    pub limits: Vec<(Name, Expr)>,
    pub span: Span,
}
