//! A worker process for one piece of work that runs foreign code, other than cases.

use super::{folder, receive, send};
use crate::schedule::POLL;
use ironbird_foreign::platform::{describe_exit, isolate_worker};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

/// `worker` is a program and arguments that call [`serve_errand`]. It is killed once `should_stop`.
pub fn run_errand<Answer: DeserializeOwned + Send + 'static>(
    worker: &(PathBuf, Vec<String>),
    errand: &impl Serialize,
    should_stop: &dyn Fn() -> bool,
) -> io::Result<Answer> {
    let scratch = tempfile::Builder::new().prefix("ironbird-").tempdir()?;
    let mut command = Command::new(folder::program(&worker.0)?);
    folder::run_inside(&mut command, scratch.path())?;
    let mut child =
        command.args(&worker.1).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let answer = exchange(&mut child, errand, should_stop);
    if answer.as_ref().is_err_and(|error| error.kind() != ErrorKind::TimedOut) {
        // Its pipes close a moment before it has ended.
        thread::sleep(5 * POLL);
    }
    child.kill()?;
    let status = child.wait()?;
    answer.map_err(|error| match error.kind() {
        ErrorKind::TimedOut => io::Error::other("the worker process did not answer in time"),
        _ => io::Error::other(format!("the worker process {}", describe_exit(status))),
    })
}

fn exchange<Answer: DeserializeOwned + Send + 'static>(
    child: &mut Child,
    errand: &impl Serialize,
    should_stop: &dyn Fn() -> bool,
) -> io::Result<Answer> {
    let (Some(requests), Some(replies)) = (child.stdin.as_mut(), child.stdout.take()) else {
        unreachable!("both are piped")
    };
    send(requests, errand)?;
    let (sender, answers) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(receive(replies))))?;
    while !should_stop() {
        match answers.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            answer => return answer.map_err(io::Error::other)?,
        }
    }
    Err(ErrorKind::TimedOut.into())
}

/// The whole life of such a process.
pub fn serve_errand<Errand: DeserializeOwned, Answer: Serialize>(work: fn(Errand) -> Answer) -> io::Result<()> {
    let (requests, replies) = isolate_worker()?;
    send(&replies, &work(receive(&requests)?))
}
