//! The blocks that a file is made of: a header, links to other blocks, and fields.

use super::damaged;
use ironbird_diagnostic::Diagnostic;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

pub(super) const HEADER: u64 = 24;
/// Of a block that describes, as opposed to one that holds records.
const MAX_DESCRIPTION: u64 = 256 << 20;

#[derive(Clone)]
pub(super) struct Storage {
    file: Arc<Mutex<File>>,
    pub length: u64,
}

pub(super) struct Block {
    pub kind: [u8; 2],
    pub links: Vec<u64>,
    fields: Vec<u8>,
}

impl Storage {
    pub fn new(file: File) -> Result<Self, Diagnostic> {
        let length = file.metadata().map_err(damaged)?.len();
        Ok(Self { file: Arc::new(Mutex::new(file)), length })
    }

    pub fn append(&self, address: u64, length: u64, out: &mut Vec<u8>) -> Result<(), Diagnostic> {
        if address.checked_add(length).is_none_or(|end| end > self.length) {
            return Err(damaged(format!("it ends inside the block at byte {address}")));
        }
        let (mut file, start) = (self.file.lock().unwrap_or_else(PoisonError::into_inner), out.len());
        out.resize(start + length as usize, 0);
        file.seek(SeekFrom::Start(address)).and_then(|_| file.read_exact(&mut out[start..])).map_err(damaged)
    }

    pub fn bytes(&self, address: u64, length: u64) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        self.append(address, length, &mut bytes).map(|()| bytes)
    }

    /// A block's kind, length and number of links.
    pub fn header(&self, address: u64) -> Result<([u8; 2], u64, u64), Diagnostic> {
        let header = self.bytes(address, HEADER)?;
        if !header.starts_with(b"##") {
            return Err(damaged(format!("a link leads to byte {address}, where no block starts")));
        }
        Ok(([header[2], header[3]], little_endian(&header, 8, 8), little_endian(&header, 16, 8)))
    }

    /// A whole block, of one of these kinds.
    pub fn block(&self, address: u64, kinds: &[&[u8; 2]]) -> Result<Block, Diagnostic> {
        let (kind, length, links) = self.header(address)?;
        if !kinds.contains(&&kind) || !(HEADER..MAX_DESCRIPTION).contains(&length) || links > (length - HEADER) / 8 {
            return Err(damaged(format!("the block at byte {address} is no valid {}", kinds[0].escape_ascii())));
        }
        let mut bytes = self.bytes(address + HEADER, length - HEADER)?;
        let fields = bytes.split_off(links as usize * 8);
        Ok(Block { kind, links: bytes.chunks(8).map(|link| little_endian(link, 0, 8)).collect(), fields })
    }

    /// The blocks of a list in which each one's first link is the next, with their addresses.
    pub fn chain(&self, mut address: u64, kind: &[u8; 2]) -> Result<Vec<(u64, Block)>, Diagnostic> {
        let (mut blocks, mut seen) = (Vec::new(), std::collections::HashSet::new());
        while address != 0 {
            if !seen.insert(address) {
                return Err(damaged(format!("the list at byte {address} runs in a circle")));
            }
            let block = self.block(address, &[kind])?;
            let next = block.link(0);
            blocks.push((address, block));
            address = next;
        }
        Ok(blocks)
    }

    /// Plain text, or the `TX` element of XML. Empty for no link.
    pub fn text(&self, address: u64) -> Result<String, Diagnostic> {
        if address == 0 {
            return Ok(String::new());
        }
        let block = self.block(address, &[b"TX", b"MD"])?;
        let text = String::from_utf8_lossy(block.fields.split(|&byte| byte == 0).next().unwrap_or_default());
        let in_xml = || {
            let document = roxmltree::Document::parse(&text).ok()?;
            let element = document.root_element().children().find(|child| child.tag_name().name() == "TX");
            Some(element.and_then(|element| element.text()).unwrap_or_default().trim().into())
        };
        Ok((block.kind == *b"MD").then(in_xml).flatten().unwrap_or_else(|| text.trim().into()))
    }
}

impl Block {
    /// Zero, which means none, if the block is too short to have it.
    pub fn link(&self, index: usize) -> u64 {
        self.links.get(index).copied().unwrap_or(0)
    }

    pub fn field(&self, offset: usize, size: usize) -> u64 {
        little_endian(&self.fields, offset, size)
    }

    pub fn has_fields(&self, size: usize) -> bool {
        self.fields.len() >= size
    }
}

/// Bytes beyond the end read as zero.
pub(super) fn little_endian(bytes: &[u8], offset: usize, size: usize) -> u64 {
    bytes.iter().skip(offset).take(size.min(8)).rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
