//! The cursor that the grammar drives. It records each token it passes in the lossless tree.
//!
//! Keywords and symbols are named by their text. A rule that returns `None` has reported why, and the enclosing
//! block then skips the rest of the statement.

mod block;
mod errors;

pub use block::{Head, Rule};

use crate::lexer::{self, Class, Token};
use crate::tree::SyntaxKind;
use ironbird_diagnostic::{Diagnostic, FileId, Span};
use rowan::{Checkpoint, GreenNode, GreenNodeBuilder};

pub struct Parser<'a> {
    file: FileId,
    source: &'a str,
    tokens: Vec<Token<'a>>,
    position: usize,
    /// A statement ends before the current token.
    at_break: bool,
    /// The keywords and symbols looked for at the current token.
    wanted: Vec<&'static str>,
    builder: GreenNodeBuilder<'static>,
    /// How many bytes the tree holds.
    recorded: u32,
    nesting: usize,
    operators: usize,
    /// How many more `{` than `}` the file has, less those already reported.
    missing_braces: usize,
    diagnostics: Vec<Diagnostic>,
}

/// The start of a node and of its span.
#[derive(Clone, Copy)]
pub struct Mark {
    checkpoint: Checkpoint,
    start: u32,
}

impl<'a> Parser<'a> {
    pub fn new(file: FileId, source: &'a str) -> Self {
        let tokens = lexer::tokens(source);
        let count = |brace| tokens.iter().filter(|token| token.text == brace).count();
        let missing_braces = count("{").saturating_sub(count("}"));
        let mut builder = GreenNodeBuilder::new();
        builder.start_node(SyntaxKind::File.into());
        Self {
            file,
            source,
            tokens,
            position: 0,
            at_break: false,
            wanted: Vec::new(),
            builder,
            recorded: 0,
            nesting: 0,
            operators: 0,
            missing_braces,
            diagnostics: Vec::new(),
        }
    }

    pub fn finish(mut self) -> (GreenNode, Vec<Diagnostic>) {
        self.record_trivia();
        self.builder.finish_node();
        (self.builder.finish(), self.diagnostics)
    }

    fn token(&self) -> Token<'a> {
        self.tokens[self.position]
    }

    /// The current token's text, which is empty at the end of a statement's line.
    pub fn text(&self) -> &'a str {
        if self.at_break { "" } else { self.token().text }
    }

    pub fn class(&self) -> Class {
        if self.at_break { Class::End } else { self.token().class }
    }

    /// The token after the current one, whatever its line.
    pub fn following(&self) -> Token<'a> {
        self.tokens[(self.position + 1).min(self.tokens.len() - 1)]
    }

    pub fn span(&self) -> Span {
        Span { file: self.file, start: self.token().start, end: self.token().end() }
    }

    /// From a mark to the last token passed.
    pub fn span_from(&self, mark: Mark) -> Span {
        Span { file: self.file, start: mark.start, end: self.token().trivia_start.max(mark.start) }
    }

    /// Passes the current token as a keyword, a symbol or a literal.
    pub fn bump(&mut self) -> Span {
        let kind = match (self.token().class, self.token().text) {
            (Class::Word | Class::Reserved, _) => SyntaxKind::Keyword,
            (Class::Backticked, _) => SyntaxKind::Name,
            (Class::Number, _) => SyntaxKind::Number,
            (Class::Text, _) => SyntaxKind::Text,
            (_, "(" | "[" | "{") => SyntaxKind::Open,
            (_, ")" | "]" | "}") => SyntaxKind::Close,
            (_, "," | ":" | ";") => SyntaxKind::Punctuation,
            (_, "." | "..") => SyntaxKind::Dots,
            (Class::Symbol, _) => SyntaxKind::Operator,
            _ => SyntaxKind::Unknown,
        };
        self.bump_as(kind)
    }

    pub fn bump_as(&mut self, kind: SyntaxKind) -> Span {
        let (token, span) = (self.token(), self.span());
        self.record_trivia();
        self.record(kind, token.end());
        let awaits_operand = match kind {
            SyntaxKind::Operator | SyntaxKind::Sign => true,
            SyntaxKind::Keyword => token.class == Class::Reserved && !matches!(token.text, "true" | "false"),
            _ => matches!(token.text, "," | ".."),
        };
        self.advance(awaits_operand);
        span
    }

    fn advance(&mut self, awaits_operand: bool) {
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        self.wanted.clear();
        let next = self.token();
        let continues = awaits_operand || next.enclosed || matches!(next.text, "then" | "else" | "{");
        self.at_break = next.starts_line && !continues;
    }

    /// Lets the statement go on past a line's end.
    pub fn continue_line(&mut self) {
        self.at_break = false;
    }

    /// Passes everything before `end` on this line as one piece of free text.
    pub fn free_text(&mut self, end: &str) -> (&'a str, Span) {
        let mark = self.mark();
        while !self.token().starts_line && self.token().class != Class::End && self.token().text != end {
            self.advance(false);
        }
        let span = self.span_from(mark);
        self.record(SyntaxKind::Unit, span.end);
        (&self.source[span.range()], span)
    }

    pub fn eat(&mut self, text: &'static str) -> bool {
        let found = self.at(text);
        if found {
            self.bump();
        }
        found
    }

    /// Whether a keyword or symbol comes next. If it does not, an error here offers it.
    pub fn at(&mut self, text: &'static str) -> bool {
        let found = self.text() == text;
        if !found {
            self.wanted.push(text);
        }
        found
    }

    pub fn expect(&mut self, text: &'static str) -> Option<()> {
        if self.eat(text) { Some(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// What follows an optional keyword or symbol.
    pub fn clause<T>(&mut self, text: &'static str, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.eat(text) { rule(self).map(Some) } else { Some(None) }
    }

    pub fn mark(&mut self) -> Mark {
        self.record_trivia();
        Mark { checkpoint: self.builder.checkpoint(), start: self.token().start }
    }

    /// Makes a node of everything passed since a mark.
    pub fn wrap(&mut self, mark: Mark, kind: SyntaxKind) -> Span {
        self.builder.start_node_at(mark.checkpoint, kind.into());
        self.builder.finish_node();
        self.span_from(mark)
    }

    fn record(&mut self, kind: SyntaxKind, end: u32) {
        if end > self.recorded {
            self.builder.token(kind.into(), &self.source[self.recorded as usize..end as usize]);
            self.recorded = end;
        }
    }

    fn record_trivia(&mut self) {
        let start = self.recorded;
        for (class, offset, text) in lexer::pieces(&self.source[start as usize..self.token().start as usize]) {
            let kind = match class {
                Class::Newline => SyntaxKind::Newline,
                Class::Comment => SyntaxKind::Comment,
                _ => SyntaxKind::Whitespace,
            };
            self.record(kind, start + (offset + text.len()) as u32);
        }
    }
}
