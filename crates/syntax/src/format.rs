//! The standard layout. It keeps the author's line breaks and comments, and sets spaces and indentation.

use crate::tree::{SyntaxKind, SyntaxNode, SyntaxToken};

const INDENT: &str = "  ";

/// Lays out the tree of a text without syntax errors, keeping its byte order mark and its kind of line ending.
pub fn layout(root: &SyntaxNode, source: &str) -> String {
    let crlf = source.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    let mut writer = Writer { ending: if crlf { "\r\n" } else { "\n" }, ..Writer::default() };
    if source.starts_with('\u{feff}') {
        writer.text.push('\u{feff}');
    }
    let words = words(root);
    for (index, word) in words.iter().enumerate() {
        writer.write(index.checked_sub(1).map(|previous| &words[previous]), word);
    }
    if !words.is_empty() {
        writer.text.push_str(writer.ending);
    }
    writer.text
}

/// A token or comment that is written out.
struct Word {
    token: SyntaxToken,
    /// The line endings before it.
    breaks: usize,
    parent: SyntaxKind,
    /// It stands between statements or starts one, and so does not continue a line.
    starts_statement: bool,
}

impl Word {
    fn is(&self, kind: SyntaxKind) -> bool {
        self.token.kind() == kind
    }

    fn is_brace(&self, kind: SyntaxKind) -> bool {
        self.is(kind) && self.parent == SyntaxKind::Block
    }
}

fn words(root: &SyntaxNode) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let (mut breaks, mut statement_is_new) = (0, false);
    for element in root.descendants_with_tokens() {
        statement_is_new |= element.kind() == SyntaxKind::Statement;
        let Some(token) = element.into_token() else { continue };
        match token.kind() {
            SyntaxKind::Whitespace => {}
            SyntaxKind::Newline => breaks += 1,
            _ => {
                let parent = token.parent().map_or(SyntaxKind::File, |parent| parent.kind());
                let starts_statement = statement_is_new || matches!(parent, SyntaxKind::File | SyntaxKind::Block);
                let word = Word { token, breaks, parent, starts_statement };
                if breaks > 0 || word.is(SyntaxKind::Comment) || word.is_brace(SyntaxKind::Close) {
                    drop_terminators(&mut words);
                }
                words.push(word);
                (breaks, statement_is_new) = (0, false);
            }
        }
    }
    drop_terminators(&mut words);
    place_braces(&mut words);
    words
}

/// A `;` at the end of a line or block says nothing.
fn drop_terminators(words: &mut Vec<Word>) {
    while words.len() > 1 && words.pop_if(|word| word.is(SyntaxKind::Terminator) && word.breaks == 0).is_some() {}
}

/// A `{` ends the line of its heading. A block of several lines has no statement on the lines of its braces.
fn place_braces(words: &mut [Word]) {
    let mut open = Vec::new();
    let mut last_break = 0;
    for index in 1..words.len() {
        if words[index].is_brace(SyntaxKind::Open) && !words[index - 1].is(SyntaxKind::Comment) {
            words[index].breaks = 0;
        }
        if words[index].breaks > 0 {
            last_break = index;
        }
        if words[index].is_brace(SyntaxKind::Open) {
            open.push(index);
        } else if words[index].is_brace(SyntaxKind::Close)
            && let Some(first) = open.pop().filter(|&first| first < last_break)
        {
            let inside = &mut words[first + 1];
            inside.breaks = usize::from(inside.breaks > 0 || !inside.is(SyntaxKind::Comment));
            words[index].breaks = 1;
        }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    ending: &'static str,
    /// The indentation of the present line, and of the line on which the present statement started.
    line: usize,
    statement: usize,
    /// For each open bracket, the indentation of its closing line, and that of its statement.
    open: Vec<(usize, usize)>,
}

impl Writer {
    fn write(&mut self, previous: Option<&Word>, word: &Word) {
        match previous {
            Some(_) if word.breaks > 0 => self.start_line(word),
            Some(previous) if is_spaced(previous, word) => self.text.push(' '),
            _ => {}
        }
        if word.is(SyntaxKind::Open) {
            let is_block = word.parent == SyntaxKind::Block;
            self.open.push((if is_block { self.statement } else { self.line }, self.statement));
        } else if word.is(SyntaxKind::Close) {
            self.statement = self.open.pop().map_or(0, |(_, statement)| statement);
        } else if word.starts_statement {
            self.statement = self.line;
        }
        let text = word.token.text();
        self.text.push_str(if word.is(SyntaxKind::Comment) { text.trim_end() } else { text });
    }

    fn start_line(&mut self, word: &Word) {
        let inside = self.open.last().map_or(0, |(indent, _)| indent + 1);
        self.line = if word.is(SyntaxKind::Close) {
            inside.saturating_sub(1)
        } else if word.is_brace(SyntaxKind::Open) {
            self.statement
        } else if word.starts_statement {
            inside
        } else {
            inside.max(self.statement + 1)
        };
        self.text.extend(std::iter::repeat_n(self.ending, word.breaks.min(2)));
        self.text.extend(std::iter::repeat_n(INDENT, self.line));
    }
}

fn is_spaced(previous: &Word, word: &Word) -> bool {
    use SyntaxKind::{Block, Close, Comment, Dots, Open, Punctuation, Sign, Suffix, Terminator};
    match (previous.token.kind(), word.token.kind()) {
        (_, Comment) => true,
        (Open, Close) | (Sign | Dots, _) | (_, Dots | Punctuation | Terminator) => false,
        (Open, _) => previous.parent == Block,
        (_, Close) => word.parent == Block,
        (_, Open) => word.parent != Suffix,
        _ => true,
    }
}
