//! Foreign code runs in long-lived worker processes, so that a crash or a hang costs one case.
//!
//! A worker appends each outcome to a journal file as its case ends. That wakes nobody, yet after a crash it shows
//! exactly which case was running. The pipes carry only a request and two replies for each batch.

mod debuggee;
mod errand;
mod folder;
mod process;
mod remote;
mod serve;
mod supervisor;

pub use errand::{run_errand, serve_errand};
pub use remote::{Arrival, Remote};
pub use serve::serve_worker;
pub(crate) use supervisor::Supervisor;

use ironbird_ir::debug::{Sight, Stop};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};

#[derive(Serialize, Deserialize)]
enum Reply {
    /// The batch's model is compiled and its parts are loaded, so its first case begins.
    Loaded,
    Done,
    /// A foreign part failed in the last case journalled, and may have left the process unsound.
    Retired,
    /// The run cannot go on.
    Broken(String),
    /// A debugged case is on its way to the order's goal.
    Reached(Stop),
    /// It is there, or has ended.
    Seen(Box<Sight>),
}

pub(crate) fn send(mut out: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 8]).map_err(io::Error::other)?;
    let length = frame.len() as u64 - 8;
    frame[..8].copy_from_slice(&length.to_le_bytes());
    out.write_all(&frame)
}

pub(crate) fn receive<T: DeserializeOwned>(mut input: impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut frame = Vec::with_capacity(length.min(1 << 16) as usize);
    input.take(length).read_to_end(&mut frame)?;
    postcard::from_bytes(&frame).map_err(io::Error::other)
}
