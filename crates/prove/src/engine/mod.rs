//! The engines, and how they share the time.
//!
//! Only three are trusted: [`houdini`] admits lemmas, [`induction`] proves goals from them, and [`survey`] does both
//! with intervals. The rest guess lemmas or witnesses, and every witness is replayed.

mod board;
mod bounded;
mod breadth;
mod candidates;
mod certificate;
mod climb;
mod distance;
mod group;
mod houdini;
mod induction;
mod lane;
mod pdr;
mod replay;
mod seeker;
mod simulate;
mod stroll;
mod survey;
mod thresholds;
mod timing;

pub use certificate::PROOF_HEADING;
pub use seeker::Seeker;

use crate::system::{Tick, groups};
use crate::{Finding, Numbers, Question, Session, Solver, Target};
use board::Board;
use group::{Backend, Group};
use ironbird_ir::STACK_SIZE;
use lane::{Groups, Lane, Task};
use std::thread::{Builder, Scope, ScopedJoinHandle};
use std::time::Duration;

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> ScopedJoinHandle<'scope, T> {
    Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).expect("a thread can be started")
}

fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| spawn(scope, work).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Works until every target is decided or dropped, or the session ends.
///
/// `report` gets the position of a target and its finding, once for each target that was not dropped, and from any
/// thread. The unknown ones come last. Without Z3, only the built-in SAT solver runs.
pub fn decide(
    question: &Question,
    solver: Option<&Solver>,
    session: &Session,
    report: &(dyn Fn(usize, Finding) + Sync),
) {
    let open = || question.targets.iter().copied().enumerate().filter(|&(target, _)| !session.is_dropped(target));
    if !question.step.links.is_empty() {
        let remark = Some("a solver cannot see into FMU or C parts".to_string());
        return open().for_each(|(target, _)| report(target, Finding::Unknown { depth: 0, remark: remark.clone() }));
    }
    on_deep_stack(|| {
        let tick = Tick::encode(question);
        let board = Board::new(question, &tick, session, report);
        let targets: Vec<(usize, Target)> = open().collect();
        let parts = groups(&tick, &targets).into_iter().take_while(|_| !session.is_over());
        let parts: Vec<Group> = parts.map(|targets| Group::new(&tick, &targets, false)).collect();
        // A Lustre program cannot overflow, and its constants are decimals that a double would misstate.
        if question.numbers == Numbers::Machine {
            parts.iter().for_each(|group| survey::survey(&board, group));
        }
        if !board.watch() {
            return board.give_up();
        }
        let groups = Groups::new(parts, targets, solver.is_some());
        std::thread::scope(|scope| {
            let z3 = solver
                .into_iter()
                .flat_map(|solver| [Task::Prove, Task::Induct, Task::Search].map(|task| (Backend::Z3(solver), task)));
            for (backend, task) in [(Backend::Bits, Task::Prove), (Backend::Bits, Task::Search)].into_iter().chain(z3) {
                let lane = Lane::new(&board, &groups, backend, task);
                spawn(scope, move || lane.run());
            }
            while board.watch() {
                std::thread::sleep(Duration::from_millis(1));
            }
        });
        board.give_up();
    });
}
