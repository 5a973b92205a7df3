//! A group's records as one stream of bytes, however they are split and packed.

use super::block::{HEADER, Storage, little_endian};
use super::structure::{Group, Mdf};
use super::{bad_mdf, damaged};
use ironbird_diagnostic::Diagnostic;
use std::collections::VecDeque;
use std::io::Read;

const PIECE: u64 = 1 << 16;
const MAX_UNPACKED: u64 = 1 << 30;
const ZIP_FIELDS: u64 = 24;

#[derive(Clone, Copy)]
enum Extent {
    Plain {
        address: u64,
        length: u64,
    },
    Packed {
        address: u64,
        length: u64,
    },
    /// Stands for the invalidation bytes of a block in which every sample is valid.
    Zeros {
        length: u64,
    },
}

pub(super) struct Stream {
    storage: Storage,
    extents: VecDeque<Extent>,
    buffer: Vec<u8>,
    position: usize,
}

/// The blocks that a data group's records are in.
pub(super) struct Listing {
    /// Each with the block of its invalidation bytes, or 0.
    pub blocks: Vec<(u64, u64)>,
    /// The invalidation bytes do not follow each record's values.
    is_apart: bool,
}

impl Mdf {
    /// `data` is a data group's link.
    pub(super) fn listing(&self, data: u64) -> Result<Listing, Diagnostic> {
        let kind_at =
            |address| if address == 0 { Ok([0; 2]) } else { self.storage.header(address).map(|header| header.0) };
        let first = if kind_at(data)? == *b"HL" { self.storage.block(data, &[b"HL"])?.link(0) } else { data };
        let kind = kind_at(first)?;
        let mut blocks = Vec::new();
        match &kind {
            b"DL" | b"LD" => {
                for (_, list) in self.storage.chain(first, &kind)? {
                    let count =
                        if kind == *b"DL" { list.links.len() } else { list.links.len().min(list.field(4, 4) as usize) };
                    blocks.extend((1..=count).map(|index| (list.link(index), list.link(index + count))));
                }
            }
            _ => blocks.push((first, 0)),
        }
        blocks.retain(|&(address, _)| address != 0);
        let is_apart =
            matches!(&kind, b"LD" | b"DV") || (kind == *b"DZ" && self.storage.bytes(first + HEADER, 2)? == b"DV");
        Ok(Listing { blocks, is_apart })
    }

    /// The records, and the invalidation bytes if they are stored apart.
    pub(super) fn streams(&self, group: &Group) -> Result<(Stream, Option<Stream>), Diagnostic> {
        let stream = |extents| Stream { storage: self.storage.clone(), extents, buffer: Vec::new(), position: 0 };
        let Listing { blocks, is_apart } = self.listing(group.data)?;
        let (mut values, mut marks) = (VecDeque::new(), VecDeque::new());
        for (index, &(address, invalidation)) in blocks.iter().enumerate() {
            let is_last = index + 1 == blocks.len();
            let extent = self.extent(address, is_last)?;
            let (Extent::Plain { length, .. } | Extent::Packed { length, .. } | Extent::Zeros { length }) = extent;
            let length = (length / group.data_bytes.max(1) as u64).saturating_mul(group.invalidation_bytes as u64);
            values.push_back(extent);
            marks.push_back(if invalidation == 0 {
                Extent::Zeros { length }
            } else {
                self.extent(invalidation, is_last)?
            });
        }
        Ok((stream(values), is_apart.then(|| stream(marks))))
    }

    fn extent(&self, address: u64, is_last: bool) -> Result<Extent, Diagnostic> {
        let (kind, stated, _) = self.storage.header(address)?;
        let start = address + HEADER;
        match &kind {
            b"DZ" => {
                Ok(Extent::Packed { address, length: little_endian(&self.storage.bytes(start, ZIP_FIELDS)?, 8, 8) })
            }
            b"DT" | b"DV" | b"DI" => {
                let unfinalised = self.unfinalised.as_ref().filter(|_| is_last);
                let length = unfinalised.map_or(stated, |file| file.length(&self.storage, address, stated));
                Ok(Extent::Plain { address: start, length: length.saturating_sub(HEADER) })
            }
            _ => Err(damaged(format!("the block at byte {address} holds no records"))),
        }
    }
}

impl Stream {
    /// Whether so many more bytes can be had.
    #[inline]
    pub fn has(&mut self, length: usize) -> Result<bool, Diagnostic> {
        while self.buffer.len() - self.position < length {
            if !self.refill()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes bytes that [`Self::has`] has found.
    pub fn take(&mut self, length: usize) -> &[u8] {
        self.position += length;
        self.taken(length)
    }

    /// The bytes taken last.
    pub fn taken(&self, length: usize) -> &[u8] {
        &self.buffer[self.position - length..self.position]
    }

    fn refill(&mut self) -> Result<bool, Diagnostic> {
        self.buffer.drain(..std::mem::take(&mut self.position));
        let rest = match self.extents.pop_front() {
            None => return Ok(false),
            Some(Extent::Packed { address, length }) => return self.unpack(address, length).map(|()| true),
            Some(Extent::Plain { address, length }) => {
                self.storage.append(address, length.min(PIECE), &mut self.buffer)?;
                (length > PIECE).then(|| Extent::Plain { address: address + PIECE, length: length - PIECE })
            }
            Some(Extent::Zeros { length }) => {
                self.buffer.resize(self.buffer.len() + length.min(PIECE) as usize, 0);
                (length > PIECE).then(|| Extent::Zeros { length: length - PIECE })
            }
        };
        rest.into_iter().for_each(|rest| self.extents.push_front(rest));
        Ok(true)
    }

    fn unpack(&mut self, address: u64, length: u64) -> Result<(), Diagnostic> {
        let fields = self.storage.bytes(address + HEADER, ZIP_FIELDS)?;
        let refusal = |cause| bad_mdf(format!("the block at byte {address} {cause}"));
        if length > MAX_UNPACKED {
            return Err(refusal("unpacks to over 1 GiB"));
        }
        let packed = self.storage.bytes(address + HEADER + ZIP_FIELDS, little_endian(&fields, 16, 8))?;
        let broken = || damaged(format!("the block at byte {address} cannot be unpacked"));
        // Each method has two numbers, and the odd one says that the bytes were transposed first.
        let unpacker: Box<dyn Read> = match fields[2] / 2 {
            0 => Box::new(flate2::read::ZlibDecoder::new(&*packed)),
            1 => Box::new(ruzstd::decoding::StreamingDecoder::new(&*packed).map_err(|_| broken())?),
            2 => Box::new(lz4_flex::frame::FrameDecoder::new(&*packed)),
            _ => return Err(refusal("is packed with another method than deflate, Zstandard or LZ4")),
        };
        let start = self.buffer.len();
        if unpacker.take(length + 1).read_to_end(&mut self.buffer).ok() != Some(length as usize) {
            return Err(broken());
        }
        if fields[2] % 2 == 1 {
            transpose(&mut self.buffer[start..], little_endian(&fields, 4, 4) as usize);
        }
        Ok(())
    }
}

/// Puts back bytes that were stored column by column. What is left of an incomplete last row stays as it is.
fn transpose(bytes: &mut [u8], columns: usize) {
    let Some(rows @ 1..) = bytes.len().checked_div(columns) else { return };
    let stored = bytes[..rows * columns].to_vec();
    for (row, record) in bytes.chunks_exact_mut(columns).enumerate() {
        record.iter_mut().zip(stored[row..].iter().step_by(rows)).for_each(|(byte, &value)| *byte = value);
    }
}
