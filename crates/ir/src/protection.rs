//! The counter and the checksum that protect a message. A signal is given by its position in the message.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Protection {
    pub counter: Option<Counter>,
    pub checksum: Option<(usize, Checksum)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counter {
    pub signal: usize,
    /// The value after which it returns to 0.
    pub last: i64,
}

/// Of one byte, over a data id and then a frame's other bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checksum {
    pub algorithm: Algorithm,
    pub data_id: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Algorithm {
    Xor,
    Sum,
    /// `mask` is both the initial value and the final XOR.
    Crc {
        polynomial: u8,
        mask: u8,
    },
}

impl Counter {
    /// The first frame may have any count that the counter takes.
    pub fn allows(self, before: Option<i64>, count: i64) -> bool {
        before.map_or(count <= self.last, |before| count == if before >= self.last { 0 } else { before + 1 })
    }
}

impl Checksum {
    pub fn of(&self, bytes: impl Iterator<Item = u8>) -> u8 {
        let bytes = self.data_id.iter().copied().chain(bytes);
        match self.algorithm {
            Algorithm::Xor => bytes.fold(0, |total, byte| total ^ byte),
            Algorithm::Sum => bytes.fold(0, u8::wrapping_add),
            Algorithm::Crc { polynomial, mask } => {
                bytes.fold(mask, |crc, byte| remainder(polynomial, crc ^ byte)) ^ mask
            }
        }
    }
}

pub fn remainder(polynomial: u8, byte: u8) -> u8 {
    (0..8).fold(byte, |rest, _| (rest << 1) ^ if rest & 0x80 == 0 { 0 } else { polynomial })
}
