//! Taking turns. A lane is a thread with one solver and one task, which visits every group, round after round,
//! for three times as long each time. So what is easy is decided first, whatever stands beside it.

use super::board::Board;
use super::candidates::Guess;
use super::group::{Backend, Group, Job};
use super::pdr::Trace;
use crate::oracle::{Answer, Limit, Stopped};
use crate::system::{Goal, Leap};
use crate::{Start, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

const FIRST_TURN: Duration = Duration::from_millis(100);
/// How long the built-in solver has a group to itself, unless it is known to be at a loss.
const HEAD_START: Duration = Duration::from_secs(1);
pub(super) const MAX_FRAMES: usize = 4000;
const NEEDS_Z3: &str = "it depends on reals, which take Z3";

pub(super) struct Groups {
    parts: Vec<Group>,
    targets: Vec<(usize, Target)>,
    whole: OnceLock<Group>,
    has_z3: bool,
}

impl Groups {
    pub fn new(mut parts: Vec<Group>, targets: Vec<(usize, Target)>, has_z3: bool) -> Self {
        let unrounded: Vec<Group> = parts.iter().filter(|_| has_z3).filter_map(Group::without_rounding).collect();
        parts.extend(unrounded);
        Groups { parts, targets, whole: OnceLock::new(), has_z3 }
    }

    fn all<'a>(&'a self, board: &Board) -> impl Iterator<Item = &'a Group> + use<'a> {
        let blocked =
            |&(target, _): &(usize, Target)| board.is_open(target) && board.targets[target].blocked.load(Relaxed);
        let whole = self
            .targets
            .iter()
            .any(blocked)
            .then(|| self.whole.get_or_init(|| Group::new(board.tick, &self.targets, true)));
        self.parts.iter().chain(whole)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Prove,
    /// Deep induction, with whatever lemmas the others find.
    Induct,
    Search,
}

/// What a lane has done with a group.
#[derive(Default)]
struct Progress {
    round: u32,
    has_bounds: bool,
    /// How often relations have been tried to the end.
    relations: u32,
    /// By target, and by whether it leaps.
    traces: FxHashMap<(usize, bool), Trace>,
    tried: FxHashSet<Start>,
    /// By target.
    sketches: FxHashMap<usize, Option<(Group, Progress)>>,
}

pub(super) struct Lane<'a> {
    board: &'a Board<'a>,
    groups: &'a Groups,
    backend: Backend<'a>,
    task: Task,
}

impl<'a> Lane<'a> {
    pub fn new(board: &'a Board<'a>, groups: &'a Groups, backend: Backend<'a>, task: Task) -> Self {
        Lane { board, groups, backend, task }
    }

    pub fn run(self) {
        let (began, mut progress) = (Instant::now(), FxHashMap::<usize, Progress>::default());
        while !self.board.over.load(Relaxed) {
            let (round_began, mut is_urgent) = (Instant::now(), false);
            for (index, group) in self.groups.all(self.board).enumerate().take_while(|_| !self.board.over.load(Relaxed))
            {
                let progress = progress.entry(index).or_default();
                let limit = Limit { until: round_began, over: &self.board.over, effort: None };
                let job =
                    Job { board: self.board, group, backend: self.backend, round: progress.round, wide: false, limit };
                self.give_up_on_reals(&job);
                let need = self.need(&job);
                if need == Need::Urgent || (need == Need::SecondOpinion && began.elapsed() > HEAD_START) {
                    // Compiled search and the seeker look for witnesses too, and need the processor more.
                    let gives_way = self.task == Task::Search && !group.system.graph.ideal;
                    is_urgent |= need == Need::Urgent && !gives_way;
                    Turn { job, length: FIRST_TURN * 3_u32.pow(progress.round.min(8)) }.take(self.task, progress);
                }
            }
            rest(if is_urgent { Duration::ZERO } else { round_began.elapsed() * 3 }, || !self.board.over.load(Relaxed));
        }
    }

    /// Once the bits have reached a goal by way of reals that they cannot see, they can prove nothing of it.
    fn give_up_on_reals(&self, job: &Job) {
        if !self.groups.has_z3 && self.task == Task::Prove && job.round >= 2 {
            for goal in job.open_goals().iter().filter(|goal| job.needs_reals(goal)) {
                self.board.remark(goal.target, NEEDS_Z3, false);
                self.board.give_up_on(goal.target);
            }
        }
    }

    fn need(&self, job: &Job) -> Need {
        let (group, goals) = (job.group, job.open_goals());
        let beyond_bits = group.has_reals || goals.iter().any(|goal| job.is_doubted(goal));
        match (self.backend, self.task) {
            _ if goals.is_empty() => Need::None,
            (Backend::Bits, _)
                if group.unrounded || (self.groups.has_z3 && goals.iter().all(|goal| job.needs_reals(goal))) =>
            {
                Need::None
            }
            (Backend::Bits, _) => Need::Urgent,
            _ if !group.has_reals && !group.is_surveyed.load(Relaxed) => Need::None,
            (_, Task::Induct) if beyond_bits || group.has_arithmetic || job.has_timers_to_tie() => Need::Urgent,
            // Equations over wide ints behind a timer take the bits seconds, and Z3 a moment.
            (_, Task::Search) if group.has_arithmetic && !job.system().graph.ideal => Need::Urgent,
            _ if beyond_bits => Need::Urgent,
            _ => Need::SecondOpinion,
        }
    }
}

fn rest(time: Duration, goes_on: impl Fn() -> bool) {
    let until = Instant::now() + time.max(Duration::from_millis(2));
    while Instant::now() < until && goes_on() {
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    None,
    /// It starts late, and leaves most of the processor to the other lanes.
    SecondOpinion,
    Urgent,
}

struct Turn<'a> {
    job: Job<'a>,
    /// The time for each engine.
    length: Duration,
}

impl<'a> Turn<'a> {
    /// Runs an engine, unless nothing is left for it, and tells whether it finished.
    fn run(&self, time: Duration, engine: impl FnOnce(Job<'a>) -> Answer<()>) -> bool {
        let goals = self.job.open_goals();
        let (began, board) = (Instant::now(), self.job.board);
        let result = if goals.is_empty() { Ok(()) } else { engine(self.job.lasting(time)) };
        if let Err(Stopped::Failed(why)) = &result {
            goals.iter().for_each(|goal| self.job.board.remark(goal.target, why, false));
        }
        if matches!(self.job.backend, Backend::Z3(_)) || self.job.round > 0 {
            rest(began.elapsed() * 3, || board.session.is_pressed() && !board.over.load(Relaxed));
        }
        result.is_ok()
    }

    fn take(&self, task: Task, progress: &mut Progress) {
        match task {
            Task::Prove => self.prove(progress),
            Task::Induct => {
                self.time(20);
                self.run(self.length * 10, |job| job.induct(MAX_FRAMES));
            }
            Task::Search => self.search(progress),
        }
        progress.round += 1;
    }

    fn prove(&self, progress: &mut Progress) {
        let Turn { job, length } = *self;
        self.learn(progress);
        let mut goals = job.open_goals();
        goals.retain(|goal| !(matches!(job.backend, Backend::Bits) && job.needs_reals(goal)));
        let share = (length * 4 / goals.len().max(1) as u32).max(FIRST_TURN / 4);
        goals.into_iter().for_each(|goal| self.pdr(goal, share, progress));
    }

    /// Guesses lemmas, and tries induction with those that hold.
    fn learn(&self, progress: &mut Progress) {
        let Turn { job, length } = *self;
        let is_bits = matches!(job.backend, Backend::Bits);
        if is_bits || job.group.has_reals {
            self.run(length, |job| {
                job.simulate();
                if job.group.refuted.is_some() {
                    job.refute_by_strolling();
                }
                Ok(())
            });
        }
        if !progress.has_bounds {
            self.run(length * 20, |job| job.admit(job.candidates(Guess::Modes)));
            self.run(length / 2, |job| job.induct(1));
            self.sketch(progress, false);
            progress.has_bounds = self.run(length * 10, |job| job.admit(job.candidates(Guess::Bounds)));
            job.group.is_surveyed.store(true, Relaxed);
        }
        self.run(length, |job| job.induct(if job.round == 0 || !is_bits { 2 } else { 8 << job.round.min(8) }));
        if is_bits && (job.group.refuted.is_none() || job.round > 0) {
            self.time(6);
        }
        self.sketch(progress, true);
        // Longer runs suggest more.
        let relate = |job: Job| {
            job.lasting(length / 2).simulate_slowly();
            job.admit(job.candidates(Guess::Relations))
        };
        if progress.relations <= job.round / 2 && self.run(length * 2, relate) {
            progress.relations += 1;
            self.run(length, |job| job.induct(2));
        }

        if is_bits && !job.system().graph.ideal {
            self.run(length, |job| Job { wide: true, ..job }.induct(1));
        }
    }

    /// Ties the timers together, if there are several, in so many times the usual length.
    fn time(&self, lengths: u32) {
        let admit = |job: Job| job.admit(job.lasting(self.length * lengths / 3).timing());
        if self.job.has_timers_to_tie() && self.run(self.length * lengths, admit) {
            self.run(self.length * lengths / 3, |job| job.induct(2));
        }
    }

    /// Gives the sketch of each goal a turn. One that is not `thorough` leaves out PDR, so that the easy ones come first.
    fn sketch(&self, progress: &mut Progress, thorough: bool) {
        let job = self.job;
        let applies = matches!(job.backend, Backend::Bits) && job.group.refuted.is_none();
        if !applies || !job.system().latches.iter().any(|latch| latch.observes) {
            return;
        }
        for goal in job.open_goals().into_iter().take_while(|_| !job.board.over.load(Relaxed)) {
            let make = || Some((job.group.sketch(goal.target, &job.telling_conditions(goal))?, Progress::default()));
            if let Some((group, own)) = progress.sketches.entry(goal.target).or_insert_with(make) {
                let job = Job { group, round: own.round, ..job };
                let turn = Turn { job, ..*self };
                if thorough { turn.take(Task::Prove, own) } else { turn.learn(own) }
            }
        }
    }

    fn pdr(&self, goal: Goal, time: Duration, progress: &mut Progress) {
        let job = self.job;
        for (leaps, system) in [(true, job.group.leaping(Leap::Free)), (false, Some(job.system()))] {
            let trace = progress.traces.entry((goal.target, leaps)).or_default();
            // By now there are more lemmas, and wider windows.
            trace.is_spent &= !job.round.is_multiple_of(2);
            if let Some(system) = system.filter(|_| !trace.is_spent && job.board.is_open(goal.target)) {
                self.run(time, |job| job.pdr(system, goal, trace));
            }
        }
    }

    fn search(&self, progress: &mut Progress) {
        let Turn { job, length } = *self;
        let leaping = job.group.leaping(Leap::Quiet);
        // What a Lustre program hides is seldom behind a timer, and more often many steps away.
        let deep = if job.system().graph.ideal && job.round > 1 { length * 4 } else { length };
        for system in leaping.into_iter().chain([job.system()]) {
            self.run(deep, |job| job.search(system, 0, MAX_FRAMES, job.open_goals()));
        }
        // A memory of doubles is no state of ideal reals.
        if job.system().graph.ideal && job.group.has_reals {
            return;
        }
        let (system, until) = (leaping.unwrap_or(job.system()), Instant::now() + length * 2);
        let count = job.board.session.starts();
        if progress.tried.len() == count {
            progress.tried.clear();
        }
        for start in (1..=count).rev().take_while(|_| Instant::now() < until && !job.board.over.load(Relaxed)) {
            if progress.tried.insert(start) {
                self.run(length / 2, |job| job.search(system, start, 4 + 2 * job.round as usize, job.open_goals()));
            }
        }
    }
}
