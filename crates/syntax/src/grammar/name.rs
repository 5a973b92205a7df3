//! Names and paths.

use crate::ast::{Name, Path};
use crate::codes;
use crate::lexer::Class;
use crate::parser::Parser;
use crate::tree::SyntaxKind;
use ironbird_diagnostic::Diagnostic;

pub fn at_name(p: &Parser) -> bool {
    matches!(p.class(), Class::Word | Class::Backticked)
}

pub fn name(p: &mut Parser) -> Option<Name> {
    let written = p.text();
    if p.class() == Class::Reserved {
        let error = Diagnostic::error(codes::RESERVED, format!("expected a name, found the reserved word `{written}`"));
        return p.fail(error.at(p.span()).hint("choose another name, or put this one between backticks"));
    }
    let text = written.trim_matches('`');
    if !at_name(p) || text.is_empty() {
        return p.expected("a name");
    }
    Some(Name { text: text.into(), span: p.bump_as(SyntaxKind::Name) })
}

pub fn path(p: &mut Parser) -> Option<Path> {
    let mark = p.mark();
    let mut segments = vec![name(p)?];
    while p.eat(".") {
        segments.push(name(p)?);
    }
    Some(Path { segments, span: p.wrap(mark, SyntaxKind::Path) })
}

/// A path as one name, dots included, as a foreign part spells it.
pub fn joined(path: &Path) -> Name {
    Name { text: path.to_string(), span: path.span }
}
