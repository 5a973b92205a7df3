//! What a run shows of the requirements: in each case, and over all cases.

mod explanation;
mod result;
mod section;
mod standing;
pub(crate) mod wording;

pub(crate) use result::{RequirementResult, results};
pub(crate) use section::triggers;
pub use standing::{Implication, Standing, Standings, VerdictCounts};
