//! The text of an A2L file as a tree of `/begin` ... `/end` blocks.

use super::codes::BAD_A2L;
use crate::quantity::brief;
use ironbird_diagnostic::{Code, Diagnostic};
use std::sync::Arc;

const DEEPEST_BLOCK: usize = 64;
const DEEPEST_INCLUDE: usize = 16;
const MOST_INCLUDES: usize = 10_000;

/// Gives the name and the text of a file, from the name of the file that includes it and the path written there.
pub type Include<'a> = &'a mut dyn FnMut(&str, &str) -> Result<(String, String), Diagnostic>;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

#[derive(Debug)]
pub(super) struct Word {
    pub text: Box<str>,
    is_quoted: bool,
}

#[derive(Debug, Default)]
pub(super) struct Block {
    pub kind: Box<str>,
    file: Arc<str>,
    line: u32,
    words: Vec<Word>,
    pub blocks: Vec<Block>,
}

/// Parameters: those that a block starts with, or those that follow a keyword.
#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    block: &'a Block,
    pub words: &'a [Word],
}

impl Block {
    pub fn error(&self, code: &'static Code, cause: &str) -> Diagnostic {
        let name = self.words.first().map(|name| format!(" `{}`", brief(&name.text))).unwrap_or_default();
        Diagnostic::error(code, format!("`{}` line {}: {}{name} {cause}", self.file, self.line, self.kind))
    }

    pub fn own(&self) -> Parameters<'_> {
        Parameters { block: self, words: &self.words }
    }

    /// The first word is the block's name, and so no keyword.
    pub fn after(&self, keyword: &str) -> Option<Parameters<'_>> {
        let at = self.words.iter().skip(1).position(|word| !word.is_quoted && *word.text == *keyword)?;
        Some(Parameters { block: self, words: &self.words[at + 2..] })
    }

    /// The one parameter of a keyword.
    pub fn option(&self, keyword: &str) -> Parsed<Option<&str>> {
        self.after(keyword).map(|parameters| parameters.text(0)).transpose()
    }

    pub fn inner<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| *block.kind == *kind)
    }
}

impl<'a> Parameters<'a> {
    pub fn text(self, at: usize) -> Parsed<&'a str> {
        self.words.get(at).map(|word| &*word.text).ok_or_else(|| self.block.error(BAD_A2L, "lacks a parameter"))
    }

    pub fn number(self, at: usize) -> Parsed<f64> {
        let text = self.text(at)?;
        number(text).ok_or_else(|| self.block.error(BAD_A2L, &format!("has `{}` in place of a number", brief(text))))
    }

    pub fn whole(self, at: usize) -> Parsed<u64> {
        let text = self.text(at)?;
        whole(text)
            .ok_or_else(|| self.block.error(BAD_A2L, &format!("has `{}` in place of a whole number", brief(text))))
    }

    /// The whole numbers that it starts with.
    pub fn wholes(self) -> impl Iterator<Item = u64> {
        self.words.iter().map_while(|word| whole(&word.text))
    }
}

fn whole(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// Tools write the greatest double with too few digits, which rounds it up to infinity.
fn number(text: &str) -> Option<f64> {
    let decimal = text.parse::<f64>().ok().filter(|value| !value.is_nan()).map(|value| value.clamp(f64::MIN, f64::MAX));
    decimal.or_else(|| whole(text).map(|value| value as f64))
}

struct Scanner<'t> {
    rest: &'t str,
    file: Arc<str>,
    line: u32,
}

impl<'t> Scanner<'t> {
    fn error(&self, cause: &str) -> Diagnostic {
        Diagnostic::error(BAD_A2L, format!("`{}` line {}: {cause}", self.file, self.line))
    }

    fn take(&mut self, length: usize) -> &'t str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += crate::text::line_ends(taken).count() as u32;
        taken
    }

    fn next(&mut self) -> Parsed<Option<Word>> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let comment = match self.rest.as_bytes() {
                [] => return Ok(None),
                [b'"', ..] => return self.string().map(Some),
                [b'/', b'/', ..] => self.rest.find(['\n', '\r']).unwrap_or(self.rest.len()),
                [b'/', b'*', ..] => {
                    self.rest[2..].find("*/").ok_or_else(|| self.error("a comment is never closed"))? + 4
                }
                _ => break,
            };
            self.take(comment);
        }
        let ends = |&(at, c): &(usize, char)| {
            c.is_whitespace()
                || c == '"'
                || c == '/' && ["//", "/*"].iter().any(|mark| self.rest[at..].starts_with(mark))
        };
        let length = self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at);
        Ok(Some(Word { text: self.take(length).into(), is_quoted: false }))
    }

    /// A quote inside it is doubled, or follows a backslash.
    fn string(&mut self) -> Parsed<Word> {
        let (mut text, mut chars) = (String::new(), self.rest.char_indices().skip(1).peekable());
        while let Some((at, c)) = chars.next() {
            let escaped = chars.next_if(|&(_, next)| matches!((c, next), ('\\', '"' | '\\' | '\'') | ('"', '"')));
            if c == '"' && escaped.is_none() {
                self.take(at + 1);
                return Ok(Word { text: text.into(), is_quoted: true });
            }
            text.push(escaped.map_or(c, |(_, next)| next));
        }
        Err(self.error("a string is never closed"))
    }

    fn operand(&mut self) -> Parsed<Box<str>> {
        self.next()?.map(|word| word.text).ok_or_else(|| self.error("the file ends too soon"))
    }
}

struct Tree<'a> {
    /// Outermost first, from the file itself.
    open: Vec<Block>,
    include: Include<'a>,
    includes: usize,
}

/// The file itself is the outermost block.
pub(super) fn read(name: &str, text: &str, include: Include) -> Parsed<Block> {
    let mut tree = Tree { open: vec![Block::default()], include, includes: 0 };
    tree.add_file(name, text, 0)?;
    let innermost = tree.open.pop().unwrap_or_default();
    if tree.open.is_empty() { Ok(innermost) } else { Err(innermost.error(BAD_A2L, "is never closed")) }
}

impl Tree<'_> {
    fn add_file(&mut self, name: &str, text: &str, depth: usize) -> Parsed<()> {
        let mut scanner = Scanner { rest: text, file: name.into(), line: 1 };
        while let Some(word) = scanner.next()? {
            match if word.is_quoted { "" } else { &word.text } {
                "/begin" if self.open.len() > DEEPEST_BLOCK => return Err(scanner.error("blocks nest over 64 deep")),
                "/begin" => {
                    let kind = scanner.operand()?;
                    self.open.push(Block { kind, file: scanner.file.clone(), line: scanner.line, ..Block::default() });
                }
                "/end" => self.close(&mut scanner)?,
                "/include" => self.add_included(&mut scanner, depth)?,
                _ => self.open.last_mut().into_iter().zip([word]).for_each(|(block, word)| block.words.push(word)),
            }
        }
        Ok(())
    }

    fn close(&mut self, scanner: &mut Scanner) -> Parsed<()> {
        let kind = scanner.operand()?;
        match (self.open.pop(), self.open.last_mut()) {
            (Some(block), Some(outer)) if block.kind == kind => {
                outer.blocks.extend(Some(block).filter(|_| &*kind != "A2ML"))
            }
            (Some(block), Some(_)) => return Err(block.error(BAD_A2L, &format!("ends with `/end {}`", brief(&kind)))),
            _ => return Err(scanner.error("this `/end` has no `/begin`")),
        }
        Ok(())
    }

    /// An AML file only says how to reach a real controller, and often does not come with the A2L.
    fn add_included(&mut self, scanner: &mut Scanner, depth: usize) -> Parsed<()> {
        let path = scanner.operand()?.replace('\\', "/");
        if path.to_lowercase().ends_with(".aml") {
            return Ok(());
        }
        self.includes += 1;
        if depth == DEEPEST_INCLUDE || self.includes > MOST_INCLUDES {
            return Err(scanner.error("files include each other, or over 16 deep, or over 10,000 times"));
        }
        let (name, text) = (self.include)(&scanner.file, &path).map_err(|error| scanner.error(&error.message))?;
        self.add_file(&name, &text, depth + 1)
    }
}
