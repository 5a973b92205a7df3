//! Keeps what FMUs log, in bounded memory.

use super::api::Status;
use std::collections::VecDeque;
use std::ffi::{CStr, c_char, c_void};
use std::fs::File;
use std::io::Write;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// This many lines are kept from the start of a log, and as many from its end.
const KEPT_LINES: usize = 100;
const MAX_LINE_BYTES: usize = 2000;

/// FMUs log from threads of their own, and some hand back a wrong environment pointer.
/// So the environment is a number in this table and is never followed.
static LOGS: Mutex<Vec<Lines>> = Mutex::new(Vec::new());

static MIRROR: OnceLock<File> = OnceLock::new();

/// Also writes every logged line to this file, led by its part's name, so that it outlasts a crash.
pub fn mirror_logs(file: File) {
    let _ = MIRROR.set(file);
}

#[derive(Default)]
struct Lines {
    part: String,
    kept: VecDeque<String>,
    dropped: u64,
    total: u64,
}

#[derive(Clone, Copy)]
pub struct Log(usize);

pub type Sink = unsafe extern "C" fn(*mut c_void, Status, *const c_char, *const c_char);

fn logs() -> MutexGuard<'static, Vec<Lines>> {
    LOGS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Log {
    pub fn open(part: &str) -> Log {
        let mut logs = logs();
        logs.push(Lines { part: part.into(), ..Lines::default() });
        Log(logs.len() - 1)
    }

    /// What the FMU is to pass to [`record`].
    pub fn environment(self) -> *mut c_void {
        std::ptr::without_provenance_mut(self.0 + 1)
    }

    pub fn push(self, mut line: String) {
        line.truncate(line.floor_char_boundary(MAX_LINE_BYTES));
        let lines = &mut logs()[self.0];
        if let Some(mut mirror) = MIRROR.get() {
            let _ = mirror.write_all(format!("{}: {line}\n", lines.part).as_bytes());
        }
        if lines.kept.len() == 2 * KEPT_LINES {
            lines.kept.remove(KEPT_LINES);
            lines.dropped += 1;
        }
        lines.kept.push_back(line);
        lines.total += 1;
    }

    /// Marks the present end of the log, for [`Log::latest`].
    pub fn mark(self) -> u64 {
        logs()[self.0].total
    }

    /// The last few lines, none from before the mark.
    pub fn latest(self, mark: u64) -> Vec<String> {
        let lines = &logs()[self.0];
        let count = (lines.total - mark).min(3) as usize;
        lines.kept.range(lines.kept.len().saturating_sub(count)..).cloned().collect()
    }

    pub fn take(self) -> Vec<String> {
        let lines = &mut logs()[self.0];
        let mut taken = Vec::from(std::mem::take(&mut lines.kept));
        if lines.dropped > 0 {
            taken.insert(KEPT_LINES, format!("({} lines left out)", std::mem::take(&mut lines.dropped)));
        }
        taken
    }
}

/// The callback through which FMUs log.
///
/// # Safety
/// `message` is null or a C string.
pub unsafe extern "C" fn record(environment: *mut c_void, status: Status, _: *const c_char, message: *const c_char) {
    if message.is_null() {
        return;
    }
    // SAFETY: the caller vouches for the string.
    let bytes = unsafe { CStr::from_ptr(message) }.to_bytes();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_LINE_BYTES)]);
    let Some(newest) = logs().len().checked_sub(1) else { return };
    let log = Log(environment.addr().wrapping_sub(1).min(newest));
    log.push(if status.0 == 0 { text.trim().into() } else { format!("{}: {}", status.name(), text.trim()) });
}
