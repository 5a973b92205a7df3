//! What a run shows of the requirements: in each case, and over all cases.

mod explanation;
mod result;
mod standing;

pub(crate) use result::{RequirementResult, results};
pub use standing::{Implication, Standing, Standings, VerdictCounts};
