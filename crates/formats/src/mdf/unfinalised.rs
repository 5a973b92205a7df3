//! A file whose writer never finished it, and whose counts, last lengths and last lists may be out of date.

use super::bad_mdf;
use super::block::{HEADER, Storage, little_endian};
use ironbird_diagnostic::Diagnostic;
use std::collections::BTreeMap;

/// Among the steps that a file says are left undone. The standard has nine, and the others do not bear on records.
const STALE_LENGTH: u64 = 1 << 2;
const STALE_LIST: u64 = 1 << 4;
const STANDARD_STEPS: u64 = (1 << 9) - 1;
const ALIGNMENT: u64 = 8;
const PIECE: u64 = 1 << 20;
/// A header, and the kind that a packed block stands for.
const TELLING: u64 = HEADER + 2;

pub(super) struct Unfinalised {
    has_stale_length: bool,
    /// Where each block starts, and whether it holds records. Links cannot tell, since some were never written.
    blocks: BTreeMap<u64, bool>,
}

impl Unfinalised {
    /// None if the file is finalised. `identity` is its first block.
    pub fn of(storage: &Storage, identity: &[u8]) -> Result<Option<Self>, Diagnostic> {
        let undone = little_endian(identity, 60, 4);
        // Such steps reverse a list, reorder its blocks or fetch them from other files.
        if undone & !STANDARD_STEPS != 0 {
            return Err(needs_its_writer("has steps left that only its writer knows"));
        }
        if undone == 0 && !identity.starts_with(b"UnFinMF") {
            return Ok(None);
        }
        let blocks = if undone & (STALE_LENGTH | STALE_LIST) == 0 { BTreeMap::new() } else { search(storage)? };
        Ok(Some(Self { has_stale_length: undone & STALE_LENGTH != 0, blocks }))
    }

    /// Of the last block of a list, with its header. It reaches to the next block, or to the file's end.
    pub fn length(&self, storage: &Storage, address: u64, stated: u64) -> u64 {
        let room = self.blocks.range(address + HEADER..).next().map_or(storage.length, |(&next, _)| next) - address;
        let is_padded = room.is_multiple_of(ALIGNMENT) && stated.checked_next_multiple_of(ALIGNMENT) == Some(room);
        if self.has_stale_length && !is_padded { room } else { stated }
    }

    /// Records that no list names could be any group's, and a verdict without them would not be the recording's.
    pub fn check_all_are_among(&self, listed: impl IntoIterator<Item = u64>) -> Result<(), Diagnostic> {
        let mut unlisted = self.blocks.clone();
        listed.into_iter().for_each(|address| _ = unlisted.remove(&address));
        match unlisted.into_iter().find(|&(_, holds_records)| holds_records) {
            Some((address, _)) => Err(needs_its_writer(&format!("no group lists the records at byte {address}"))),
            None => Ok(()),
        }
    }
}

fn needs_its_writer(cause: &str) -> Diagnostic {
    bad_mdf(format!("it is unfinalised, and {cause}")).hint("finalise it with the tool that wrote it")
}

fn search(storage: &Storage) -> Result<BTreeMap<u64, bool>, Diagnostic> {
    let (mut blocks, mut bytes, mut start) = (BTreeMap::new(), Vec::new(), 0);
    while start < storage.length {
        bytes.clear();
        storage.append(start, (PIECE + TELLING).min(storage.length - start), &mut bytes)?;
        let mut offsets = (0..bytes.len().min(PIECE as usize)).step_by(ALIGNMENT as usize);
        let mut next = start + PIECE;
        while let Some(at) = offsets.find(|&at| is_header(&bytes[at..])) {
            let (address, header) = (start + at as u64, &bytes[at..]);
            let kind =
                if &header[2..4] == b"DZ" { header.get(HEADER as usize..TELLING as usize) } else { header.get(2..4) };
            blocks.insert(address, matches!(kind, Some(b"DT" | b"DV")));
            // An attachment may be an MDF file itself.
            if &header[2..4] == b"AT" {
                let length = little_endian(header, 8, 8).clamp(HEADER, storage.length);
                next = address + length.next_multiple_of(ALIGNMENT);
                break;
            }
        }
        start = next;
    }
    Ok(blocks)
}

/// `##`, two capitals and four zeros, then a length and a number of links of which the top bytes are zero.
fn is_header(bytes: &[u8]) -> bool {
    matches!(bytes, [b'#', b'#', b'A'..=b'Z', b'A'..=b'Z', 0, 0, 0, 0, ..])
        && bytes.len() >= HEADER as usize
        && little_endian(bytes, 14, 2) == 0
        && little_endian(bytes, 20, 4) == 0
}
