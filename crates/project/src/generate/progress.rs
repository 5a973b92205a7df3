//! What a generation has found so far, for another thread to look at. Only its report is evidence.

use crate::coverage::qualified;
use ironbird_coverage::{Coverage, MarkId, Obligation, Purpose};
use ironbird_diagnostic::Sources;
use ironbird_evidence::coverage::Excerpt;
use ironbird_generate::Fate;
use ironbird_ir::model::Model;
use serde::Serialize;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Debug, Default)]
pub struct GenerateProgress(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    activity: Activity,
    /// Those whose search has begun.
    systems: Vec<Watched>,
}

#[derive(Debug)]
struct Watched {
    obligations: Vec<(String, Excerpt, Obligation)>,
    marks: Vec<Standing>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// The existing cases run, to see what they cover.
    #[default]
    Measuring,
    Searching,
    /// The new tests run, to see what they really show.
    Replaying,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Standing {
    Open,
    /// It is covered only once a test of it has been replayed.
    Reached,
    Unreachable,
}

#[derive(Serialize)]
pub struct Interim {
    activity: Activity,
    obligations: Vec<InterimFinding>,
}

#[derive(Serialize)]
struct InterimFinding {
    id: String,
    status: Standing,
    #[serde(flatten)]
    excerpt: Excerpt,
}

impl GenerateProgress {
    pub fn interim(&self) -> Interim {
        let state = self.state();
        let obligations = state.systems.iter().flat_map(|system| {
            system.obligations.iter().map(|(id, excerpt, obligation)| InterimFinding {
                id: id.clone(),
                status: system.standing(obligation),
                excerpt: excerpt.clone(),
            })
        });
        Interim { activity: state.activity, obligations: obligations.collect() }
    }

    pub(super) fn begin(&self, sources: &Sources, models: &[Model], coverage: &Coverage, earned: &[MarkId]) {
        let mut state = self.state();
        let (system, mut marks) = (state.systems.len(), vec![Standing::Open; coverage.marks.len()]);
        earned.iter().for_each(|&mark| marks[mark] = Standing::Reached);
        let is_counted = |one: &&Obligation| !matches!(one.purpose, Purpose::Violation(_));
        let entry = |one: &Obligation| (qualified(models, system, one), Excerpt::new(sources, one.span), one.clone());
        let obligations = coverage.obligations.iter().filter(is_counted).map(entry).collect();
        state.systems.push(Watched { obligations, marks });
        state.activity = Activity::Searching;
    }

    /// Of the system that was begun last.
    pub(super) fn hear(&self, fates: &[Fate]) {
        let mut state = self.state();
        let marks = state.systems.last_mut().into_iter().flat_map(|system| &mut system.marks);
        for (mark, fate) in marks.zip(fates) {
            *mark = match fate {
                Fate::Reached | Fate::ReachedIdeally => Standing::Reached,
                Fate::Unreachable(_) => Standing::Unreachable,
                _ => Standing::Open,
            };
        }
    }

    pub(super) fn replay(&self) {
        self.state().activity = Activity::Replaying;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watched {
    fn standing(&self, obligation: &Obligation) -> Standing {
        let is_closed = |way: &Vec<MarkId>| way.iter().any(|&mark| self.marks[mark] == Standing::Unreachable);
        if obligation.way(|mark| self.marks[mark] == Standing::Reached).is_some() {
            Standing::Reached
        } else if obligation.obstacle.is_none() && obligation.ways.iter().all(is_closed) {
            Standing::Unreachable
        } else {
            Standing::Open
        }
    }
}
