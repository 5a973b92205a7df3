//! The random generators that run in compiled code.

use crate::Word;

/// The multipliers and moduli of L'Ecuyer's two generators of 1988.
pub const GENERATORS: [(i64, i64); 2] = [(40_014, 2_147_483_563), (40_692, 2_147_483_399)];

/// A state of the generator at a position, from any random number.
pub fn state(generator: usize, random: u64) -> Word {
    1 + random % (GENERATORS[generator].1 as u64 - 1)
}
