//! Linux and macOS.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::process::ExitStatus;

pub fn isolate_worker() -> io::Result<(File, File)> {
    // These duplicates close on exec, so a program that foreign code starts cannot hold the pipes open.
    let requests = io::stdin().as_fd().try_clone_to_owned()?;
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    let null = File::open("/dev/null")?;
    let no_core = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the descriptors are open, `no_core` outlives its call, and ignoring a signal installs no handler.
    unsafe {
        checked(libc::dup2(null.as_raw_fd(), libc::STDIN_FILENO))?;
        checked(libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO))?;
        checked(libc::setrlimit(libc::RLIMIT_CORE, &no_core))?;
        libc::signal(libc::SIGINT, libc::SIG_IGN);
    }
    end_with_parent()?;
    Ok((requests.into(), replies.into()))
}

fn checked(result: libc::c_int) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Linux signals when the *thread* that started this process ends, so that thread must outlive its worker.
#[cfg(target_os = "linux")]
fn end_with_parent() -> io::Result<()> {
    let parent = parent_id();
    // SAFETY: this option takes a signal number and touches no memory.
    checked(unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) })?;
    if parent_id() == parent { Ok(()) } else { Err(io::Error::other("the parent process has ended")) }
}

#[cfg(not(target_os = "linux"))]
fn end_with_parent() -> io::Result<()> {
    let parent = parent_id();
    let watch = move || {
        while parent_id() == parent {
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
        // SAFETY: ends the process without running the exit handlers of foreign code, which may be hung.
        unsafe { libc::_exit(1) }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

pub fn describe_crash(status: ExitStatus) -> Option<String> {
    let signal = status.signal()?;
    let what = match signal {
        libc::SIGSEGV => "crashed with a segmentation fault",
        libc::SIGBUS => "crashed with a bus error",
        libc::SIGFPE => "crashed with an arithmetic fault",
        libc::SIGILL => "crashed with an illegal instruction",
        libc::SIGTRAP => "crashed with a trap",
        libc::SIGABRT => "aborted",
        libc::SIGKILL => "was killed",
        _ => "was ended by a signal",
    };
    Some(format!("{what} (signal {signal})"))
}
