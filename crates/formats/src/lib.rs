//! Readers and writers of other people's files, as plain data.

pub mod a2l;
pub mod can;
mod clock;
pub mod codes;
mod formula;
pub mod mdf;
pub mod names;
pub mod number;
pub mod quantity;
pub mod recording;
pub mod requirements;
pub mod table;
pub mod text;
pub mod unit;
