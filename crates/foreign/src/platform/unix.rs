//! Linux and macOS.

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY, RTLD_LOCAL};
use std::fs::File;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{ExitStatusExt, parent_id};
use std::path::Path;
use std::process::ExitStatus;
use std::{env, io};

pub const PYTHON: &str = "python3";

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
    keep_decimal_point();
    end_with_parent()?;
    Ok((requests.into(), replies.into()))
}

/// The process starts in the C locale, but foreign code may adopt the user's and then misread "0.5".
fn keep_decimal_point() {
    // SAFETY: the worker has no other thread yet.
    unsafe {
        if let Some(all) = env::var_os("LC_ALL") {
            env::set_var("LC_CTYPE", all);
            env::remove_var("LC_ALL");
        }
        env::set_var("LC_NUMERIC", "C");
    }
}

fn checked(result: libc::c_int) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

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

/// Binds lazily, since a library may name functions that it never calls and nothing defines.
fn open(path: &Path, flags: libc::c_int) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: loading runs the library's code, which the user asked for; the worker contains what it does.
    unsafe { Library::open(Some(path), RTLD_LAZY | flags) }.map(Into::into)
}

pub fn open_private(path: &Path) -> Result<libloading::Library, libloading::Error> {
    open(path, RTLD_LOCAL)
}

pub fn open_shared(path: &Path) -> Result<libloading::Library, libloading::Error> {
    open(path, RTLD_GLOBAL)
}

pub fn is_loaded(path: &Path) -> bool {
    open(path, RTLD_LOCAL | libc::RTLD_NOLOAD).is_ok()
}

/// Many FMUs call `sin` without linking to the library that has it. Only glibc keeps it apart from the C library.
pub fn share_maths_library() {
    if cfg!(target_env = "gnu") {
        std::mem::forget(open_shared(Path::new("libm.so.6")));
    }
}

pub fn create_file(path: &Path, executable: bool) -> io::Result<File> {
    File::options().write(true).create(true).truncate(true).mode(if executable { 0o700 } else { 0o600 }).open(path)
}

/// An absolute path as it follows `file://`, before escaping.
pub fn uri_path(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().into()
}
