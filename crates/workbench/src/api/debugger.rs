//! The debugger, of which the server has one session at a time.

use super::run_options;
use crate::Workbench;
use crate::jobs::lock;
use crate::reply::{Failure, Reply, answer, refuse};
use ironbird_project::debug::{Command, Debugger};
use ironbird_project::edit::{self, codes};
use ironbird_project::{Selection, Snapshot};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// Foreign code may hang as it starts, and there is no session to pause yet.
const LONGEST_START: Duration = Duration::from_secs(120);

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    selection: Selection,
    /// Its name, or its number from 1.
    case: String,
    seed: u64,
}

pub struct Session {
    debugger: Mutex<Debugger>,
    is_running: AtomicBool,
    /// As the last command left it.
    state: Mutex<Value>,
    should_pause: AtomicBool,
    is_stopped: AtomicBool,
    /// The fingerprint of the files that it runs.
    sources: String,
    request: Start,
}

impl Session {
    fn look(&self) -> Reply {
        let is_running = self.is_running.load(Ordering::Acquire);
        let Self { sources, request, state, .. } = self;
        Ok(answer(json!({ "running": is_running, "sources": sources, "request": request, "state": *lock(state) })))
    }
}

fn current(bench: &Workbench) -> Result<Arc<Session>, Failure> {
    lock(&bench.debugging).clone().ok_or_else(no_session)
}

fn no_session() -> Failure {
    refuse(codes::NOT_DEBUGGING, "no case is being debugged")
}

/// Stops the session that there was, and returns it.
pub fn replace(bench: &Workbench, session: Option<Arc<Session>>) -> Option<Arc<Session>> {
    let earlier = std::mem::replace(&mut *lock(&bench.debugging), session);
    earlier.inspect(|earlier| earlier.is_stopped.store(true, Ordering::Relaxed))
}

pub fn start(bench: &Workbench, request: Start) -> Reply {
    let (project, Start { selection, case, seed }) = (&bench.options.project, &request);
    let sources = edit::fingerprint(project);
    let deadline = Instant::now() + LONGEST_START;
    let (options, is_late) = (run_options(bench, *seed), || Instant::now() > deadline);
    let debugger = Debugger::start(Snapshot::read(project)?, selection, case, &options, &is_late)?;
    let (state, (is_running, should_pause, is_stopped)) = (Mutex::new(debugger.state().clone()), Default::default());
    let debugger = Mutex::new(debugger);
    let session = Arc::new(Session { debugger, is_running, state, should_pause, is_stopped, sources, request });
    replace(bench, Some(Arc::clone(&session)));
    session.look()
}

pub fn look(bench: &Workbench) -> Reply {
    current(bench)?.look()
}

/// Answers once the command has ended, or has been paused.
pub fn execute(bench: &Workbench, command: &Command) -> Reply {
    let session = current(bench)?;
    let mut debugger = session.debugger.try_lock().map_err(|_| refuse(codes::BUSY, "a command is still running"))?;
    session.should_pause.store(false, Ordering::Relaxed);
    session.is_running.store(true, Ordering::Release);
    let should_stop = || [&session.should_pause, &session.is_stopped].iter().any(|flag| flag.load(Ordering::Relaxed));
    let done = debugger.obey(command, &should_stop);
    *lock(&session.state) = debugger.state().clone();
    session.is_running.store(false, Ordering::Release);
    done?;
    session.look()
}

pub fn pause(bench: &Workbench) -> Reply {
    let session = current(bench)?;
    session.should_pause.store(true, Ordering::Relaxed);
    session.look()
}

pub fn stop(bench: &Workbench) -> Reply {
    replace(bench, None).ok_or_else(no_session)?.look()
}
