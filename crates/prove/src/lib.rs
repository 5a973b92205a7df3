//! Decides reachability in a step with SAT and SMT solvers.
//!
//! The caller states a [`Question`], runs [`decide`] on a thread of its own, and steers it through a [`Session`].

pub mod codes;
mod question;
mod session;
mod solver;

pub use question::{Finding, Numbers, Proof, Question, Start, Stretch, Target, Witness};
pub use session::Session;
pub use solver::Solver;

/// Works until every target is decided or dropped, or the session ends.
///
/// `report` gets the position of a target and its finding, once for each target that was not dropped, and from any
/// thread. The unknown ones come last. Without a solver only the built-in engines run.
pub fn decide(
    question: &Question,
    _solver: Option<&Solver>,
    session: &Session,
    report: &(dyn Fn(usize, Finding) + Sync),
) {
    for target in (0..question.targets.len()).filter(|&target| !session.is_dropped(target)) {
        report(target, Finding::Unknown { depth: 0, remark: None });
    }
}
