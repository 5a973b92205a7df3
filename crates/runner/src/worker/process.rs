//! One worker process, as its parent sees it.

use super::folder::{self, Files};
use super::{Reply, receive, send};
use crate::Options;
use crate::lane::Workload;
use crate::schedule::POLL;
use ironbird_ir::scenario::Scenario;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use tempfile::TempDir;

pub(super) struct Process {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    files: Files,
    /// Removed once the process has ended and the files are closed.
    folder: TempDir,
    batches: u64,
}

pub(super) enum News {
    Reply(Reply),
    Ended,
    Nothing,
}

impl Process {
    /// `debugged` is the index of the one case that it is to run for a debugger.
    pub fn spawn(workload: &Workload, debugged: Option<u64>) -> io::Result<Process> {
        let (program, arguments) = &workload.options.worker;
        let folder = TempDir::with_prefix("ironbird-")?;
        let files = Files::open(folder.path())?;
        let mut command = Command::new(folder::program(program)?);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(files.printed.0.try_clone()?);
        folder::run_inside(command.env("PYTHONUNBUFFERED", "1"), folder.path())?;
        let mut child =
            command.spawn().map_err(|error| io::Error::other(format!("cannot start a worker process: {error}")))?;
        let (Some(requests), Some(mut stdout)) = (child.stdin.take(), child.stdout.take()) else {
            unreachable!("both are piped")
        };
        let (reply, replies) = mpsc::channel();
        let process = Process { child, requests, replies, files, folder, batches: 0 };
        thread::Builder::new()
            .spawn(move || while receive(&mut stdout).is_ok_and(|next| reply.send(next).is_ok()) {})?;
        // The worker has another current folder.
        let traces = workload.options.traces.as_ref().map(std::path::absolute).transpose()?;
        let options = Options { traces, ..workload.options.clone() };
        send(&process.requests, &(workload.plan, options, process.folder.path(), debugged))?;
        Ok(process)
    }

    /// Fails if the process has ended.
    pub fn request(&mut self, batch: &Range<u64>, variant: Option<&Scenario>) -> io::Result<()> {
        self.batches += 1;
        self.tell(&(batch, variant))
    }

    pub fn tell(&self, request: &impl Serialize) -> io::Result<()> {
        send(&self.requests, request)
    }

    /// Whether it ran a batch before the present one.
    pub fn has_served(&self) -> bool {
        self.batches > 1
    }

    pub fn listen(&mut self) -> News {
        match self.replies.recv_timeout(POLL) {
            Ok(reply) => News::Reply(reply),
            Err(RecvTimeoutError::Disconnected) => News::Ended,
            // A process that it started may be holding the pipe open.
            Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(Some(_))) => News::Ended,
            Err(RecvTimeoutError::Timeout) => News::Nothing,
        }
    }

    /// Grows whenever a case ends.
    pub fn journal_length(&self) -> io::Result<u64> {
        Ok(self.files.journal.metadata()?.len())
    }

    /// Empties the journal. The process must be idle or gone.
    pub fn take_journal<T: DeserializeOwned>(&mut self, entries: &mut Vec<T>) -> io::Result<()> {
        let (mut file, mut bytes) = (&self.files.journal, Vec::new());
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        file.set_len(0)?;
        let mut rest = &bytes[..];
        entries.extend(std::iter::from_fn(|| receive(&mut rest).ok()));
        Ok(())
    }

    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        self.child.kill()?;
        self.child.wait()
    }

    pub fn trim_output(&self) -> io::Result<()> {
        self.files.printed.trim().and(self.files.logged.trim())
    }

    /// The last lines that were logged and printed in the case that the process did not finish.
    pub fn last_words(&self) -> io::Result<Vec<String>> {
        Ok([self.files.logged.take()?, self.files.take_printed()?].concat())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Foreign code's exit handlers could hang, and every instance has been freed.
        let _ = self.kill();
    }
}
