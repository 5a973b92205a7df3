//! Streaming verdicts and robustness of temporal requirements.
//!
//! `meaning` turns a formula into a `program` of a few boolean operators on whole traces, which `kernel` evaluates
//! 64 instants to a word. A [`Monitor`] keeps the latest stretch of its atoms' values, evaluates it now and then, and
//! drops what no later instant can change. A [`Recording`] works out the atoms from columns of samples.

mod bits;
mod clause;
mod kernel;
mod meaning;
mod monitor;
mod program;
mod recording;
mod robustness;
mod tally;
mod timeline;

pub use monitor::Monitor;
pub use recording::{Options, Recording, Samples, needed_signals, read_signals};
