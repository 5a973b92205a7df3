//! Everything that differs between operating systems.

mod c;
mod float;
#[cfg(unix)]
#[path = "unix.rs"]
mod system;
#[cfg(windows)]
#[path = "windows.rs"]
mod system;

pub(crate) use c::{LIBRARY_FLAGS, private_temporary_folder, writable_data};
pub(crate) use float::FloatMode;
use std::env::consts::{ARCH, OS};
use std::{fs::File, io, process::ExitStatus};
pub(crate) use system::{PYTHON, create_file, is_loaded, open_private, open_shared, share_maths_library, uri_path};

/// Readies this process to run foreign code, and returns private duplicates of its standard input and output.
///
/// Afterwards standard input is empty and standard output joins standard error, so that foreign code cannot disturb
/// the protocol. The process ignores Ctrl-C, dumps no core, reads and writes numbers in the C locale, and ends when
/// its parent does. Call it before starting any thread. On Linux, the parent is the thread that spawned the process.
pub fn isolate_worker() -> io::Result<(File, File)> {
    system::isolate_worker()
}

/// Has the allocator keep what one case frees for the next. Otherwise glibc hands it back, and faults it in again.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set two of the allocator's limits.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}

/// Writes out what foreign code has printed through C's buffers.
pub fn flush_printed() {
    // SAFETY: a null stream means every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// How a process ended, as the rest of a sentence about it: "exited with code 3".
pub fn describe_exit(status: ExitStatus) -> String {
    system::describe_crash(status).unwrap_or_else(|| match status.code() {
        Some(code) => format!("exited with code {code}"),
        None => format!("ended ({status})"),
    })
}

/// The folders under an FMU's `binaries` that suit this machine, as FMI 3 and FMI 2 name them.
pub(crate) fn fmi_platforms() -> &'static [&'static str] {
    match (ARCH, OS) {
        ("x86_64", "linux") => &["x86_64-linux", "linux64"],
        ("aarch64", "linux") => &["aarch64-linux", "linux64"],
        ("x86", "linux") => &["x86-linux", "linux32"],
        ("x86_64", "windows") => &["x86_64-windows", "win64"],
        ("aarch64", "windows") => &["aarch64-windows"],
        ("x86", "windows") => &["x86-windows", "win32"],
        ("x86_64", "macos") => &["x86_64-darwin", "darwin64"],
        ("aarch64", "macos") => &["aarch64-darwin", "darwin64"],
        _ => &[],
    }
}
