//! Strings. A word holds a string as its position among those that the project writes.

use super::api::Setup;
use super::log::Log;
use ironbird_ir::Word;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char};

pub struct Texts {
    /// Nothing for the first position, which stands for any other string, and for a string with a NUL in it.
    known: Vec<Option<CString>>,
    positions: HashMap<CString, Word>,
    /// The last other string that each element held, so that each is logged once.
    others: HashMap<usize, CString>,
    log: Log,
}

impl Texts {
    pub fn new(setup: &Setup) -> Texts {
        let texts = setup.link.texts.iter().enumerate();
        let known: Vec<_> = texts.map(|(at, text)| CString::new(text.as_str()).ok().filter(|_| at > 0)).collect();
        let positions = (0..).zip(&known).filter_map(|(at, text)| Some((text.clone()?, at))).collect();
        Texts { known, positions, others: HashMap::new(), log: setup.log }
    }

    pub fn begin_case(&mut self) {
        self.others.clear();
    }

    /// The address of a C string that lasts as long as `self`.
    pub fn address(&self, position: Word) -> Option<Word> {
        Some(self.known.get(position as usize)?.as_ref()?.as_ptr().expose_provenance() as Word)
    }

    /// # Safety
    /// `address` is null or that of a C string.
    pub unsafe fn position(&mut self, address: Word, element: usize, name: impl FnOnce() -> String) -> Word {
        let pointer = std::ptr::with_exposed_provenance::<c_char>(address as usize);
        // SAFETY: the caller vouches for the string.
        let text = if pointer.is_null() { c"" } else { unsafe { CStr::from_ptr(pointer) } };
        if let Some(&position) = self.positions.get(text) {
            return position;
        }
        if self.others.get(&element).is_none_or(|last| **last != *text) {
            self.log.push(format!("`{}` is {:?}", name(), text.to_string_lossy()));
            self.others.insert(element, text.into());
        }
        0
    }
}
