//! Text to a lossless tree and an abstract syntax, with error recovery; and the formatter.
//!
//! A notation is one file in `ast`, one in `grammar`, and a line in the table of the block that may hold it.
//! The tree and the formatter know only statements, blocks and brackets, so they need nothing new.

pub mod ast;
pub mod codes;
mod format;
mod grammar;
mod lexer;
mod parser;
mod spelling;
mod tree;

pub use spelling::{spell_name, spell_path, spell_text};
pub use tree::{Language, SyntaxKind, SyntaxNode, SyntaxToken};

use ironbird_diagnostic::{Diagnostic, FileId, Span};

/// The longest text that is read, in bytes.
pub const MAX_FILE_SIZE: usize = 64 << 20;
/// How deep blocks, brackets and prefix operators may nest.
pub const MAX_NESTING: usize = 200;
/// How many operators one expression may chain. With [`MAX_NESTING`], this bounds the depth of the abstract syntax.
pub const MAX_OPERATORS: usize = 10_000;

/// One parsed file.
#[derive(Clone, Debug)]
pub struct Parse {
    /// Holds every byte of the text.
    pub tree: rowan::GreenNode,
    pub ast: ast::File,
    pub diagnostics: Vec<Diagnostic>,
}

impl Parse {
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.tree.clone())
    }
}

/// Parses any text. What is wrong with it is in `diagnostics`.
pub fn parse(file: FileId, text: &str) -> Parse {
    if text.len() > MAX_FILE_SIZE {
        let error = Diagnostic::error(codes::LIMIT, format!("this file is larger than {} MiB", MAX_FILE_SIZE >> 20));
        return Parse { diagnostics: vec![error.at(Span { file, start: 0, end: 0 })], ..parse(file, "") };
    }
    let mut parser = parser::Parser::new(file, text);
    let ast = grammar::file(&mut parser);
    let (tree, diagnostics) = parser.finish();
    Parse { tree, ast, diagnostics }
}

/// Parses text that has an expression in place of each statement.
pub fn parse_expressions(file: FileId, text: &str) -> Result<Vec<ast::Expr>, Vec<Diagnostic>> {
    let mut parser = parser::Parser::new(file, text);
    let expressions = grammar::expressions(&mut parser);
    let (_, diagnostics) = parser.finish();
    if diagnostics.is_empty() { Ok(expressions) } else { Err(diagnostics) }
}

/// The text in the standard layout, or its syntax errors.
pub fn format(file: FileId, text: &str) -> Result<String, Vec<Diagnostic>> {
    let parsed = parse(file, text);
    if parsed.diagnostics.is_empty() { Ok(format::layout(&parsed.syntax(), text)) } else { Err(parsed.diagnostics) }
}
