//! Finds the cells of the lines at the start of some text, 64 bytes at a time.

use std::ops::Range;
use wide::u8x16;

/// Lines without quotes or comments, all with as many cells.
#[derive(Default)]
pub struct Grid {
    /// Where each cell starts, and last where the next line does. What follows is left over.
    starts: Vec<u32>,
    pub width: usize,
    pub rows: usize,
    /// Whether it ended at a line that does not belong, and not for want of text.
    pub is_blocked: bool,
}

/// A bit for each of the bytes that is the one wanted.
#[inline(always)]
fn equal(block: &[u8; 64], wanted: u8) -> u64 {
    let lane = |bytes: &[u8; 16]| u8x16::from_array(*bytes).simd_eq(u8x16::splat(wanted)).to_bitmask();
    block.as_chunks().0.iter().rfold(0, |bits, bytes| bits << 16 | u64::from(lane(bytes)))
}

impl Grid {
    pub fn find(&mut self, bytes: &[u8], separator: u8) {
        let (cells, lines) = self.split(bytes, separator);
        let ends_line = |&start: &u32| bytes[start as usize - 1] == b'\n';
        let starts = &self.starts[..=cells];
        self.width = starts[1..].iter().position(ends_line).map_or(usize::MAX, |last| last + 1);
        let is_row = |row: &usize| {
            bytes[starts[row * self.width] as usize] != b'#' && ends_line(&starts[(row + 1) * self.width])
        };
        self.rows = (0..cells / self.width).take_while(is_row).count();
        if self.rows < lines {
            // Two short lines may have passed for one row.
            let is_whole = |row: &usize| !starts[row * self.width + 1..(row + 1) * self.width].iter().any(ends_line);
            self.rows = (0..self.rows).take_while(is_whole).count();
            self.is_blocked = true;
        }
    }

    /// Counts the cells and the lines that end ahead of any quote, or return without a line feed.
    fn split(&mut self, bytes: &[u8], separator: u8) -> (usize, usize) {
        self.starts.resize(self.starts.len().max(bytes.len() + 65), 0);
        let (mut cells, mut lines) = (0, 0);
        self.is_blocked = false;
        for (at, window) in (1..).step_by(64).zip(bytes.windows(65).step_by(64)) {
            let (Some(block), Some(next)) = (window.first_chunk(), window.last_chunk()) else { break };
            let (feeds, returns) = (equal(block, b'\n'), equal(block, b'\r'));
            let obstacles = equal(block, b'"') | if returns == 0 { 0 } else { returns & !equal(next, b'\n') };
            let clear = !obstacles & obstacles.wrapping_sub(1);
            let mut ends = (equal(block, separator) | feeds) & clear;
            let room = &mut self.starts[cells + 1..][..64];
            cells += ends.count_ones() as usize;
            // Writing a few too many spares a branch for each.
            for four in room.as_chunks_mut::<4>().0 {
                for start in four {
                    *start = at + ends.trailing_zeros();
                    ends &= ends.wrapping_sub(1);
                }
                if ends == 0 {
                    break;
                }
            }
            lines += (feeds & clear).count_ones() as usize;
            if obstacles != 0 {
                self.is_blocked = true;
                break;
            }
        }
        (cells, lines)
    }

    /// Where a column's cell lies in each row. The last of a line includes its return.
    #[inline(always)]
    pub fn column(&self, position: usize) -> impl Iterator<Item = Range<usize>> {
        let pairs = self.starts[position..].windows(2).step_by(self.width).take(self.rows);
        pairs.map(|pair| pair[0] as usize..pair[1] as usize - 1)
    }

    /// How many bytes the first rows have.
    pub fn length(&self, rows: usize) -> usize {
        self.starts[rows * self.width] as usize
    }
}
