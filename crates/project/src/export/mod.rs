//! A project in other tools' formats, one file for each.

mod c;
mod mission;
mod stimuli;

pub use mission::MissionFormat;
pub(crate) use mission::file_stem;
