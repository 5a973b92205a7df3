//! A debugger's hold on the worker that runs its case. A worker that is lost is replaced, and the case replayed.

use super::Reply;
use super::debuggee::Request;
use super::process::{News, Process};
use super::supervisor::{LOAD_TIME, breakdown};
use crate::Options;
use crate::lane::Workload;
use ironbird_ir::debug::{Goal, Order, Sight, Stop};
use ironbird_ir::outcome::{Cause, Outcome};
use ironbird_ir::plan::Plan;
use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

/// How long a worker that has been told to stop may go on, before it is killed.
const GRACE: Duration = Duration::from_secs(1);

pub struct Remote {
    plan: Arc<Plan>,
    options: Options,
    case: u64,
    /// A later plan, with the same signals and further questions.
    questioned: Option<Plan>,
    worker: Option<Worker>,
}

struct Worker {
    process: Process,
    is_loaded: bool,
    knows_questions: bool,
    /// A worker dies with the thread that started it, and that thread waits for this to be dropped.
    _keeper: mpsc::Sender<()>,
}

/// What came of an order.
pub enum Arrival {
    /// At the goal, or at the end of the case.
    Arrived(Sight),
    /// On the way. There is no sight if the worker had to be killed.
    Interrupted(Option<Sight>),
}

enum Heard {
    Seen(Box<Sight>),
    Reached(Stop),
    /// It crashed or hung. With the last stop in its journal.
    Lost(Box<Outcome>, Option<Stop>),
    Killed,
}

impl Remote {
    /// `case` is an index into the plan's cases. Nothing runs yet.
    pub fn new(plan: Plan, options: Options, case: u64) -> Self {
        Remote { plan: Arc::new(plan), options, case, questioned: None, worker: None }
    }

    /// Takes the questions of a plan that has the same signals.
    pub fn learn(&mut self, plan: Plan) {
        self.questioned = Some(plan);
        self.worker.iter_mut().for_each(|worker| worker.knows_questions = false);
    }

    pub fn go(&mut self, mut order: Order, should_stop: &dyn Fn() -> bool) -> io::Result<Arrival> {
        let mut is_interrupted = false;
        loop {
            match self.exchange(&order, false, should_stop)? {
                Heard::Seen(sight) if is_interrupted => return Ok(Arrival::Interrupted(Some(*sight))),
                Heard::Seen(sight) => return Ok(Arrival::Arrived(*sight)),
                Heard::Reached(stop) if !is_interrupted && should_stop() => {
                    (is_interrupted, order.from, order.goal) = (true, stop, Goal::Reach(stop));
                }
                Heard::Reached(stop) if stop.has_reached(order.from) => order.from = stop,
                Heard::Reached(_) => {}
                Heard::Lost(outcome, _) => {
                    let has_crashed = outcome.fault.as_ref().is_some_and(|fault| fault.cause == Cause::Crash);
                    let before = if has_crashed { self.before_crash(order.clone(), should_stop)? } else { None };
                    let sight = before.unwrap_or(Sight { stop: order.from, ..Sight::default() });
                    return Ok(Arrival::Arrived(Sight { outcome: Some(*outcome), ..sight }));
                }
                Heard::Killed => return Ok(Arrival::Interrupted(None)),
            }
        }
    }

    /// Has the worker crash again, a tick at a time, and then shows the last stop that it lived to see.
    fn before_crash(&mut self, mut order: Order, should_stop: &dyn Fn() -> bool) -> io::Result<Option<Sight>> {
        let mut is_careful = true;
        while !should_stop() {
            match self.exchange(&order, is_careful, should_stop)? {
                Heard::Reached(stop) if stop.has_reached(order.from) => order.from = stop,
                Heard::Reached(_) => {}
                Heard::Lost(_, Some(stop)) if is_careful => {
                    (is_careful, order.from, order.goal) = (false, stop, Goal::Reach(stop));
                }
                Heard::Seen(sight) if !is_careful => return Ok(Some(*sight)),
                _ => break,
            }
        }
        Ok(None)
    }

    fn exchange(&mut self, order: &Order, is_careful: bool, should_stop: &dyn Fn() -> bool) -> io::Result<Heard> {
        let mut worker = self.worker.take().map_or_else(|| self.spawn(), Ok)?;
        let knows = std::mem::replace(&mut worker.knows_questions, true);
        let questioned = self.questioned.as_ref().filter(|_| !knows).map(Cow::Borrowed);
        // A worker that cannot be told has ended, as listening will show.
        let _ = worker.process.tell(&Request { order: order.clone(), questioned, is_careful });
        let heard = self.listen(&mut worker, should_stop)?;
        let is_sound = match &heard {
            Heard::Seen(sight) => !sight.outcome.iter().flat_map(|it| &it.fault).any(|it| it.cause == Cause::Foreign),
            Heard::Reached(_) => true,
            Heard::Lost(..) | Heard::Killed => false,
        };
        if is_sound {
            worker.process.take_journal(&mut Vec::<Stop>::new())?;
            self.worker = Some(worker);
        }
        Ok(heard)
    }

    fn listen(&self, worker: &mut Worker, should_stop: &dyn Fn() -> bool) -> io::Result<Heard> {
        let (mut since, mut stopping) = (Instant::now(), None);
        loop {
            let timeout = if worker.is_loaded { self.options.timeout } else { self.options.timeout.max(LOAD_TIME) };
            match worker.process.listen() {
                News::Reply(Reply::Loaded) => (worker.is_loaded, since) = (true, Instant::now()),
                News::Reply(Reply::Seen(sight)) => return Ok(Heard::Seen(sight)),
                News::Reply(Reply::Reached(stop)) => return Ok(Heard::Reached(stop)),
                News::Reply(Reply::Broken(reason)) => return Err(io::Error::other(reason)),
                News::Ended => return self.bury(worker, false),
                _ if since.elapsed() > timeout => return self.bury(worker, true),
                _ if should_stop() && stopping.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                    return Ok(Heard::Killed);
                }
                _ => worker.process.trim_output()?,
            }
        }
    }

    fn bury(&self, worker: &mut Worker, has_hung: bool) -> io::Result<Heard> {
        let (status, mut stops) = (worker.process.kill()?, Vec::new());
        worker.process.take_journal(&mut stops)?;
        let scenario = &self.plan.scenarios[self.plan.cases().get(self.case).scenario];
        let fault = breakdown((!has_hung).then_some(status), worker.is_loaded, self.options.timeout, scenario);
        Ok(Heard::Lost(Box::new(Outcome { log: worker.process.last_words()?, ..fault.into() }), stops.pop()))
    }

    fn spawn(&self) -> io::Result<Worker> {
        let (plan, options, case) = (self.plan.clone(), self.options.clone(), self.case);
        let ((sender, spawned), (keeper, dropped)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().spawn(move || {
            let never = AtomicBool::new(false);
            let _ = sender.send(Process::spawn(&Workload::new(&plan, &options, &never), Some(case)));
            let _ = dropped.recv();
        })?;
        let process = spawned.recv().map_err(io::Error::other)??;
        Ok(Worker { process, is_loaded: false, knows_questions: false, _keeper: keeper })
    }
}
