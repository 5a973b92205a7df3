//! What generated tests are to reach, and what tests need not.

use crate::formula::FormulaId;
use crate::model::Task;
use ironbird_diagnostic::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub name: String,
    /// Without its implicit `eventually`.
    pub formula: FormulaId,
    /// They join the observers only while the goal is looked for.
    pub followers: Vec<Task>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Procedure {
    pub name: String,
    /// Positions among the model's goals. Never empty.
    pub goals: Vec<usize>,
    pub span: Span,
}

/// Why the obligations whose ids match a pattern are left uncovered.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Justification {
    /// `*` stands for any text.
    pub pattern: String,
    pub reason: String,
    pub span: Span,
}

impl Justification {
    pub fn matches(&self, id: &str) -> bool {
        let Some((first, rest)) = self.pattern.split_once('*') else { return self.pattern == id };
        let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inside = id.strip_prefix(first).and_then(|id| id.strip_suffix(last));
        let after = |id: &str| middle.split('*').try_fold(id, |id, piece| Some(id.split_once(piece)?.1)).is_some();
        inside.is_some_and(after)
    }
}
