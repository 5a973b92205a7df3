//! CAN: the database of a bus, its codec, and logs of frames.

pub(crate) mod buses;
mod codec;
pub mod codes;
mod database;
pub mod dbc;
mod decode;
mod frame;
pub mod log;

pub use buses::{Bus, Oddities};
pub use codec::Piece;
pub use database::{Attributes, ByteOrder, Coding, Database, Layout, Message, Selector, Sending, Signal};
pub use decode::{Decoding, Rows};
pub use frame::{Frame, Id, Kind, MAX_LENGTH, length_code, padded_length};
