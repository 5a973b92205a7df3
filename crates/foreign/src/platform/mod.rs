//! Everything that differs between operating systems.

#[cfg(unix)]
#[path = "unix.rs"]
mod system;
#[cfg(windows)]
#[path = "windows.rs"]
mod system;

use std::{fs::File, io, process::ExitStatus};

/// Readies this process to run foreign code, and returns private duplicates of its standard input and output.
///
/// Afterwards standard input is empty and standard output joins standard error, so that foreign code cannot disturb
/// the protocol. The process ignores Ctrl-C, dumps no core, and ends when its parent does.
pub fn isolate_worker() -> io::Result<(File, File)> {
    system::isolate_worker()
}

/// How a process ended, as the rest of a sentence about it: "exited with code 3".
pub fn describe_exit(status: ExitStatus) -> String {
    system::describe_crash(status).unwrap_or_else(|| match status.code() {
        Some(code) => format!("exited with code {code}"),
        None => format!("ended ({status})"),
    })
}
