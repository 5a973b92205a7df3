//! How a caller steers the engines while they run.

use crate::Start;
use ironbird_ir::Word;
use rustc_hash::FxHashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// Shared between the caller and [`decide`](crate::decide). Every method is quick and can be called at any time.
pub struct Session {
    deadline: Instant,
    cancelled: AtomicBool,
    pressed: AtomicBool,
    starts: Mutex<Vec<Arc<[Word]>>>,
    dropped: Mutex<FxHashSet<usize>>,
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub fn new(deadline: Instant) -> Self {
        Session {
            deadline,
            cancelled: AtomicBool::new(false),
            pressed: AtomicBool::new(false),
            starts: Mutex::default(),
            dropped: Mutex::default(),
        }
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Says whether the caller is at work itself. Most engines then leave it the processor.
    pub fn press(&self, is_pressed: bool) {
        self.pressed.store(is_pressed, Ordering::Relaxed);
    }

    pub(crate) fn is_pressed(&self) -> bool {
        self.pressed.load(Ordering::Relaxed)
    }

    pub fn is_over(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed) || Instant::now() >= self.deadline
    }

    /// Hands over a memory that a run has reached at the end of a tick, to search from and to guess invariants by.
    /// The latest are tried first. No proof rests on it.
    pub fn offer(&self, memory: &[Word]) -> Start {
        let mut starts = locked(&self.starts);
        starts.push(memory.into());
        starts.len()
    }

    /// Ends the work on a target, by its position in the question.
    pub fn drop_target(&self, target: usize) {
        locked(&self.dropped).insert(target);
    }

    /// The memory of a start, but for the initial one.
    pub(crate) fn start(&self, start: Start) -> Option<Arc<[Word]>> {
        Some(locked(&self.starts)[start.checked_sub(1)?].clone())
    }

    /// The last start's number.
    pub(crate) fn starts(&self) -> Start {
        locked(&self.starts).len()
    }

    pub(crate) fn dropped(&self) -> Vec<usize> {
        locked(&self.dropped).iter().copied().collect()
    }

    pub(crate) fn is_dropped(&self, target: usize) -> bool {
        locked(&self.dropped).contains(&target)
    }
}
