//! One worker process, as its parent sees it.

use super::{Reply, receive, send};
use crate::lane::Workload;
use crate::schedule::POLL;
use ironbird_ir::outcome::Outcome;
use std::collections::VecDeque;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use tempfile::NamedTempFile;

/// How much of what foreign code printed is kept, to show if it then crashes.
const LAST_WORDS: usize = 4096;

pub(super) struct Process {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    journal: NamedTempFile,
    printed: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects once all that was printed has been read.
    silent: Receiver<()>,
    batches: u64,
}

pub(super) enum News {
    Reply(Reply),
    Ended,
    Nothing,
}

impl Process {
    pub fn spawn(workload: &Workload) -> io::Result<Process> {
        let (program, arguments) = &workload.options.worker;
        let journal = tempfile::Builder::new().prefix("ironbird-").tempfile()?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            command.spawn().map_err(|error| io::Error::other(format!("cannot start a worker process: {error}")))?;
        let (Some(requests), Some(mut stdout), Some(mut stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let ((reply, replies), (speaking, silent)) = (mpsc::channel(), mpsc::channel());
        let printed = Arc::<Mutex<VecDeque<u8>>>::default();
        let process = Process { child, requests, replies, journal, printed: printed.clone(), silent, batches: 0 };
        thread::Builder::new()
            .spawn(move || while receive(&mut stdout).is_ok_and(|next| reply.send(next).is_ok()) {})?;
        thread::Builder::new().spawn(move || {
            let (_speaking, mut buffer) = (speaking, [0; LAST_WORDS]);
            while let (Ok(count @ 1..), Ok(mut printed)) = (stderr.read(&mut buffer), printed.lock()) {
                printed.extend(&buffer[..count]);
                let excess = printed.len().saturating_sub(LAST_WORDS);
                printed.drain(..excess);
            }
        })?;
        send(&process.requests, &(workload.plan, workload.options, process.journal.path()))?;
        Ok(process)
    }

    /// Fails if the process has ended.
    pub fn request(&mut self, batch: &Range<u64>) -> io::Result<()> {
        self.printed.lock().iter_mut().for_each(|printed| printed.clear());
        self.batches += 1;
        send(&self.requests, batch)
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
        Ok(self.journal.as_file().metadata()?.len())
    }

    /// Empties the journal. The process must be idle or gone.
    pub fn take_outcomes(&mut self, outcomes: &mut Vec<Outcome>) -> io::Result<()> {
        let (mut file, mut bytes) = (self.journal.as_file(), Vec::new());
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        file.set_len(0)?;
        let mut rest = &bytes[..];
        outcomes.extend(std::iter::from_fn(|| receive(&mut rest).ok()));
        Ok(())
    }

    pub fn kill(&mut self) -> io::Result<ExitStatus> {
        self.child.kill()?;
        self.child.wait()
    }

    /// The last lines that the process printed before it ended.
    pub fn last_words(&self) -> Vec<String> {
        let _ = self.silent.recv_timeout(10 * POLL);
        let printed: Vec<u8> = self.printed.lock().map(|printed| printed.iter().copied().collect()).unwrap_or_default();
        String::from_utf8_lossy(&printed).lines().map(|line| format!("printed: {line}")).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Foreign code's exit handlers could hang, and every instance has been freed.
        let _ = self.kill();
    }
}
