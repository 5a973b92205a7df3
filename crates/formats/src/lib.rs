//! Readers and writers of other people's files, as plain data.

mod clock;
pub mod codes;
pub mod names;
pub mod number;
pub mod quantity;
pub mod table;
pub mod unit;
