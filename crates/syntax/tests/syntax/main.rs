mod errors;
mod expressions;
mod items;
mod layout;
mod mutations;

use ironbird_diagnostic::FileId;
use ironbird_syntax::{Parse, ast};

const SAMPLE: &str = include_str!("sample.ib");

fn parse(text: &str) -> Parse {
    let parsed = ironbird_syntax::parse(FileId(0), text);
    assert_eq!(parsed.syntax().to_string(), text, "the tree lost text");
    parsed
}

fn items(text: &str) -> Vec<ast::Item> {
    let parsed = parse(text);
    assert_eq!(parsed.diagnostics, [], "{text}");
    parsed.ast.items
}

/// The abstract syntax without its spans.
fn meaning(text: &str) -> String {
    let shown = format!("{:?}", items(text));
    shown.split("Span {").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest)).collect()
}

fn format(text: &str) -> String {
    ironbird_syntax::format(FileId(0), text).unwrap()
}
