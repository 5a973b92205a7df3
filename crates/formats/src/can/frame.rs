//! One frame on a bus.

use std::fmt;

pub const MAX_LENGTH: usize = 64;
/// The bytes that each data length code stands for in CAN FD.
const LENGTHS: [u8; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 20, 24, 32, 48, 64];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub number: u32,
    /// It has 29 bits, and not 11.
    pub is_extended: bool,
}

impl Id {
    pub fn new(number: u32, is_extended: bool) -> Option<Self> {
        (number >> if is_extended { 29 } else { 11 } == 0).then_some(Self { number, is_extended })
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:01$X}", self.number, if self.is_extended { 8 } else { 3 })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Classic,
    Fd {
        switches_rate: bool,
        is_error_passive: bool,
    },
    /// It asks for `length` bytes, and carries none.
    Remote,
    /// Its id and data, if any, tell the cause as SocketCAN does.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// In nanoseconds.
    pub time: i64,
    /// An index into the channels of its log.
    pub channel: usize,
    pub id: Id,
    pub kind: Kind,
    /// The logger sent it, and did not receive it.
    pub is_sent: bool,
    pub length: u8,
    pub bytes: [u8; MAX_LENGTH],
}

impl Default for Frame {
    fn default() -> Self {
        let bytes = [0; MAX_LENGTH];
        Self { time: 0, channel: 0, id: Id::default(), kind: Kind::Classic, is_sent: false, length: 0, bytes }
    }
}

impl Frame {
    pub fn data(&self) -> &[u8] {
        if self.kind == Kind::Remote { &[] } else { &self.bytes[..self.length.into()] }
    }

    pub fn carries_signals(&self) -> bool {
        matches!(self.kind, Kind::Classic | Kind::Fd { .. })
    }
}

/// The least data length code that holds so many bytes.
pub fn length_code(length: usize) -> usize {
    LENGTHS.partition_point(|&held| usize::from(held) < length).min(15)
}

/// The length of the shortest CAN FD frame that holds so many bytes.
pub fn padded_length(length: usize) -> usize {
    LENGTHS[length_code(length)].into()
}
