//! The words of a chart. Keywords are read in either letter case.

use super::Name;
use crate::codes;
use ironbird_diagnostic::{Diagnostic, FileId, Span};
use logos::Logos;

pub type Parsed<T> = Result<T, Diagnostic>;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum Class {
    #[regex(r"[\p{L}_][\p{L}0-9_.]*")]
    Word,
    #[regex(r"[0-9]+(\.[0-9]+)?")]
    Number,
    #[regex(r"'([^']|'')*'")]
    Text,
    #[regex(r"[;:,()\[\]<>@&]")]
    Mark,
}

/// The parts of the standard that are refused, by the word that begins them.
const UNSUPPORTED: &[(&[&str], &str)] = &[
    (&["mscdocument"], "an MSC document"),
    (&["expr"], "a high-level MSC"),
    (&["condition"], "a condition"),
    (&["reference"], "an MSC reference"),
    (&["create"], "instance creation"),
    (&["stop"], "an instance stop"),
    (&["gate", "via", "inline", "external"], "a gate"),
    (&["lost", "found"], "a lost or found message"),
    (&["call", "receive", "replyout", "replyin", "method", "suspension"], "a method call"),
    (&["before", "after"], "a general ordering"),
    (&["exc"], "an `exc` expression"),
    (&["seq"], "a `seq` expression"),
    (&["decomposed"], "instance decomposition"),
    (&["top", "bottom"], "a time constraint on an inline expression"),
    (&["int_boundary"], "a split time interval"),
    (&["&"], "a time measurement"),
    (&["offset"], "a time offset"),
    (&["virtual", "redefined", "finalized"], "virtuality"),
    (&["msg", "timer", "variables", "language", "data", "wildcards", "def", "undef"], "a data declaration"),
];

pub struct Tokens<'a> {
    tokens: Vec<(Option<Class>, &'a str, Span)>,
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(file: FileId, text: &'a str) -> Self {
        let span = |range: std::ops::Range<usize>| Span { file, start: range.start as u32, end: range.end as u32 };
        let tokens = Class::lexer(text).spanned().map(|(class, range)| (class.ok(), &text[range.clone()], span(range)));
        let end = text.trim_end().len();
        Tokens { tokens: tokens.chain([(None, "", span(end..end))]).collect(), at: 0 }
    }

    pub fn ahead(&self, by: usize) -> &'a str {
        self.tokens.get(self.at + by).map_or("", |token| token.1)
    }

    pub fn class(&self) -> Option<Class> {
        self.tokens[self.at].0
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at].2
    }

    /// From `first` to the last token taken.
    pub fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.at - 1].2)
    }

    pub fn is(&self, word: &str) -> bool {
        self.ahead(0).eq_ignore_ascii_case(word)
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.is(word);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub fn take(&mut self, class: Class, what: &str) -> Parsed<Name> {
        if self.class() != Some(class) {
            return Err(self.expected(what));
        }
        self.at += 1;
        Ok(Name { text: self.tokens[self.at - 1].1.into(), span: self.tokens[self.at - 1].2 })
    }

    pub fn name(&mut self) -> Parsed<Name> {
        self.take(Class::Word, "a name")
    }

    pub fn names(&mut self) -> Parsed<Vec<Name>> {
        let mut names = vec![self.name()?];
        while self.eat(",") {
            names.push(self.name()?);
        }
        Ok(names)
    }

    /// The end of a statement, with its comment.
    pub fn end(&mut self) -> Parsed<()> {
        if self.eat("comment") {
            self.take(Class::Text, "a text in single quotes")?;
        }
        self.expect(";")
    }

    pub fn unsupported(&self, what: &str) -> Diagnostic {
        Diagnostic::error(codes::CHART_UNSUPPORTED, format!("{what} is not supported in a test purpose"))
            .at(self.span())
    }

    /// Fails if a part of the standard that is not supported begins here.
    pub fn refuse_unsupported(&self) -> Parsed<()> {
        let known = UNSUPPORTED.iter().find(|(words, _)| words.iter().any(|word| self.is(word)));
        known.map_or(Ok(()), |(_, what)| Err(self.unsupported(what)))
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        self.refuse_unsupported().err().unwrap_or_else(|| {
            let found: String = self.ahead(0).chars().take(40).collect();
            let found = if found.is_empty() { "the end of the file".into() } else { format!("`{found}`") };
            Diagnostic::error(codes::CHART_SYNTAX, format!("expected {what}, found {found}")).at(self.span())
        })
    }
}
