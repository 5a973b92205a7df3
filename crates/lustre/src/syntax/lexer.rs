//! Lustre's tokens.

use crate::codes;
use ironbird_diagnostic::{Diagnostic, FileId, Span};
use logos::{FilterResult, Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\u{feff}]+")]
pub(super) enum Class {
    #[regex("[a-zA-Z_~!][a-zA-Z_0-9~!]*")]
    Word,
    #[regex("[0-9]+")]
    Int,
    #[regex(r"[0-9]+\.[0-9]+")]
    Real,
    #[regex(r"--%[A-Za-z]*|->|=>|<=|>=|<>|:=|[-+*/<>=(){}\[\],;:.]")]
    #[token("--", line_comment)]
    #[token("(*", block_comment)]
    Symbol,
    End,
}

fn line_comment(lexer: &mut Lexer<Class>) -> FilterResult<(), ()> {
    lexer.bump(lexer.remainder().find(['\n', '\r']).unwrap_or(lexer.remainder().len()));
    FilterResult::Skip
}

fn block_comment(lexer: &mut Lexer<Class>) -> FilterResult<(), ()> {
    let Some(end) = lexer.remainder().find("*)") else { return FilterResult::Error(()) };
    lexer.bump(end + 2);
    FilterResult::Skip
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Span,
}

/// The last is `End`.
pub(super) fn tokens(file: FileId, source: &str) -> Result<Vec<Token<'_>>, Diagnostic> {
    let end = (Ok(Class::End), source.len()..source.len());
    let token = |(class, range): (Result<Class, ()>, std::ops::Range<usize>)| {
        let (span, text) = (Span { file, start: range.start as u32, end: range.end as u32 }, &source[range]);
        let message = || if text == "(*" { "this comment never ends".into() } else { format!("unexpected {text:?}") };
        Ok(Token { class: class.map_err(|()| Diagnostic::error(codes::SYNTAX, message()).at(span))?, text, span })
    };
    Class::lexer(source).spanned().chain([end]).map(token).collect()
}
