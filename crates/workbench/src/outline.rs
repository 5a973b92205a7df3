//! A file's statements and their pieces, with the bytes that each takes, so that an edit changes nothing else.

use ironbird_diagnostic::FileId;
use ironbird_syntax::{SyntaxKind, SyntaxNode};
use serde::Serialize;

/// A comparison, and the sides of it, are as far as a form takes an expression apart.
const EXPRESSION_DEPTH: usize = 2;

#[derive(Serialize)]
pub struct Piece {
    /// A role that every notation shares, such as `statement`, `block`, `keyword` or `expression`.
    kind: String,
    start: u32,
    end: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<Piece>,
}

pub fn outline(text: &str) -> Vec<Piece> {
    pieces(&ironbird_syntax::parse(FileId::default(), text).syntax(), 0)
}

fn pieces(node: &SyntaxNode, depth: usize) -> Vec<Piece> {
    use SyntaxKind::{Comment, Expression, Newline, Path, Terminator, Whitespace};
    let depth = depth + usize::from(node.kind() == Expression);
    if depth > EXPRESSION_DEPTH || node.kind() == Path {
        return Vec::new();
    }
    let children = node.children_with_tokens();
    let meant = children.filter(|child| !matches!(child.kind(), Whitespace | Newline | Comment | Terminator));
    meant
        .map(|child| Piece {
            kind: format!("{:?}", child.kind()).to_lowercase(),
            start: child.text_range().start().into(),
            end: child.text_range().end().into(),
            pieces: child.as_node().map(|inner| pieces(inner, depth)).unwrap_or_default(),
        })
        .collect()
}
