//! The words, numbers and strings of a DBC file.

use crate::can::codes::BAD_DBC;
use crate::quantity::brief;
use ironbird_diagnostic::{Diagnostic, FileId, Span};
use std::str::FromStr;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    file: FileId,
    /// Always at a token, or at the end.
    at: usize,
    /// Where the previous token ended.
    behind: usize,
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, file: FileId) -> Self {
        let mut cursor = Self { text, file, at: 0, behind: 0 };
        cursor.take(0);
        cursor
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, mut rest) = self.rest().split_at(length);
        self.behind = self.at + length;
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
            let Some(comment) = rest.strip_prefix("//") else { break };
            rest = comment.trim_start_matches(|c| c != '\n' && c != '\r');
        }
        self.at = self.text.len() - rest.len();
        taken
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn continues_line(&self) -> bool {
        !self.is_at_end() && !self.text[self.behind..self.at].contains(['\n', '\r'])
    }

    /// Empty if no word comes next.
    pub fn peek(&self) -> &'a str {
        self.rest().split(|c| !is_in_word(c)).next().unwrap_or_default()
    }

    pub fn is_at(&self, first: impl Fn(char) -> bool) -> bool {
        self.rest().starts_with(first)
    }

    /// Of the next word or character.
    pub fn span(&self) -> Span {
        let length = self.peek().len().max(self.rest().chars().next().map_or(0, char::len_utf8));
        Span { file: self.file, start: self.at as u32, end: (self.at + length) as u32 }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let span = self.span();
        let found = if self.is_at_end() {
            "the file ends".into()
        } else {
            format!("found `{}`", brief(&self.text[span.range()]))
        };
        Diagnostic::error(BAD_DBC, format!("expected {what}, but {found}")).at(span)
    }

    pub fn eat(&mut self, mark: char) -> bool {
        self.rest().starts_with(mark) && !self.take(1).is_empty()
    }

    pub fn expect(&mut self, mark: char) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        match self.peek().len() {
            0 => Err(self.expected("a name")),
            length => Ok(self.take(length)),
        }
    }

    /// Those on the rest of the line, with or without commas.
    pub fn names(&mut self) -> Parsed<Vec<String>> {
        let mut names = Vec::new();
        while self.continues_line() && !self.is_at(|c| c == ';') {
            names.push(self.name()?.into());
            self.eat(',');
        }
        names.retain(|name| name != "Vector__XXX");
        Ok(names)
    }

    pub fn whole<T: FromStr>(&mut self, what: &str) -> Parsed<T> {
        let value = self.peek().parse().map_err(|_| self.expected(what))?;
        self.take(self.peek().len());
        Ok(value)
    }

    /// As it is written.
    pub fn numeral(&mut self) -> Parsed<&'a str> {
        let numeral = self.rest().split(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c)).next();
        let numeral = numeral.filter(|text| text.parse::<f64>().is_ok()).ok_or_else(|| self.expected("a number"))?;
        Ok(self.take(numeral.len()))
    }

    /// And the mark that follows it.
    pub fn real(&mut self, mark: char) -> Parsed<f64> {
        let value = self.numeral()?.parse().unwrap_or_default();
        self.expect(mark).map(|()| value)
    }

    pub fn string(&mut self) -> Parsed<String> {
        let inside = self.rest().strip_prefix('"').ok_or_else(|| self.expected("a string"))?;
        let end = inside.match_indices('"').map(|(at, _)| at).find(|&at| !inside[..at].ends_with('\\'));
        let end = end.ok_or_else(|| Diagnostic::error(BAD_DBC, "this string is never closed").at(self.span()))?;
        self.take(end + 2);
        Ok(inside[..end].replace("\\\"", "\"").replace("\r\n", "\n"))
    }

    /// A string or a number.
    pub fn value(&mut self) -> Parsed<String> {
        if self.is_at(|c| c == '"') { self.string() } else { self.numeral().map(String::from) }
    }

    pub fn skip_token(&mut self) -> Parsed<()> {
        if self.is_at(|c| c == '"') {
            return self.string().map(drop);
        }
        self.take(self.span().range().len());
        Ok(())
    }
}
