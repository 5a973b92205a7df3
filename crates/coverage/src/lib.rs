//! Goals and coverage criteria, as a pass from model to model.
//!
//! [`instrument`] adds a bool signal, a *mark*, for each event that an [`Obligation`] asks for. Runs, search and the
//! solver all read those signals, so they share one definition. The model's own signals compute what they did before.

mod assumption;
mod criterion;
mod decision;
mod flights;
mod logic;
mod obligation;
mod probes;
mod structure;
mod temporal;

pub use assumption::{Pace, Paced};
pub use criterion::Criterion;
pub use obligation::{Coverage, Mark, MarkId, Obligation, Purpose};

use ironbird_diagnostic::Sources;
use ironbird_ir::model::{Model, SignalId};
use probes::Probes;
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub criteria: BTreeSet<Criterion>,
    /// Whether the model's goals and procedures become obligations.
    pub goals: bool,
    /// Whether a variable that only holds part of a decision counts as one condition, which flatters a score.
    pub per_equation: bool,
    /// The signals that tests override. A decision counts through one only while it has its equation's value.
    pub injected: BTreeSet<SignalId>,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default)]
pub enum Usage {
    /// A mark stays set to the end of the case, and is listed in [`Model::marks`].
    #[default]
    Measure,
    /// A mark is set in the tick of its event. The assumptions, with these limits on inputs, become a signal,
    /// and the violation of each requirement an obligation.
    Generate(Vec<Pace>),
}

/// The obligations stand in the order of their criteria, and do not depend on the usage or on `injected`.
/// Nor do the marks that they name. What generation adds comes after them.
pub fn instrument(model: &mut Model, sources: &Sources, request: &Request) -> Coverage {
    let mut probes = Probes::new(model, sources, matches!(request.usage, Usage::Measure));
    structure::instrument(&mut probes, request);
    temporal::instrument(&mut probes, request);
    if let Usage::Generate(paces) = &request.usage {
        structure::guide(&mut probes);
        assumption::instrument(&mut probes, paces);
    }
    let mut coverage = probes.finish();
    if let Usage::Generate(_) = request.usage {
        flights::bar_proofs(model, &mut coverage);
    }
    coverage
}
