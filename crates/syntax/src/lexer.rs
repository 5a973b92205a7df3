//! Text to tokens, each knowing how it sits in its line and its brackets.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    #[regex(r"[ \t\x0c\u{a0}\u{feff}]+")]
    Whitespace,
    #[regex(r"\r\n|\n|\r")]
    Newline,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"`[^`\r\n]*`")]
    Backticked,
    #[regex(r"[0-9]+(_[0-9]+)*(\.[0-9]+(_[0-9]+)*)?([eE][+-]?[0-9]+)?|0x[0-9A-Fa-f]+(_[0-9A-Fa-f]+)*")]
    Number,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    Text,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*|`[^`\r\n]*"#)]
    Unterminated,
    #[regex(r"[-+*/<>=(){}\[\],;:.]|==|!=|<=|>=|=>|->|\+-|\.\.")]
    Symbol,
    /// Any other character, or a symbol of another language that deserves a hint.
    #[regex(r"&&|\|\||:=|<>|\*\*|[-+*/]=|/\*|~=")]
    Unknown,
    Reserved,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: u32,
    /// Where the whitespace and comments before it start.
    pub trivia_start: u32,
    /// The indentation of its line.
    pub indent: u32,
    pub starts_line: bool,
    /// Inside a matched pair of `( )` or `[ ]`, or the end of one. A bracket left open thus costs only its line.
    pub enclosed: bool,
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }
}

/// Every piece of a text, whitespace and comments included, with its offset.
pub fn pieces(text: &str) -> impl Iterator<Item = (Class, usize, &str)> {
    Class::lexer(text).spanned().map(|(class, range)| (class.unwrap_or(Class::Unknown), range.start, &text[range]))
}

/// The tokens that the grammar sees. The last is `End`.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut starts_line, mut indent) = (true, 0);
    for (mut class, start, text) in pieces(source).chain([(Class::End, source.len(), "")]) {
        match class {
            Class::Newline => (starts_line, indent) = (true, 0),
            Class::Whitespace if starts_line => indent = text.trim_start_matches('\u{feff}').len() as u32,
            Class::Whitespace | Class::Comment => {}
            _ => {
                let previous = tokens.last();
                if is_reserved(text) && previous.is_none_or(|token| token.text != ".") {
                    class = Class::Reserved;
                }
                let (start, trivia_start) = (start as u32, previous.map_or(0, Token::end));
                tokens.push(Token { class, text, start, trivia_start, indent, starts_line, enclosed: false });
                starts_line = false;
            }
        }
    }
    mark_enclosed(&mut tokens);
    tokens
}

pub fn is_reserved(word: &str) -> bool {
    matches!(word, "if" | "then" | "else" | "until" | "release" | "since" | "or" | "and" | "not" | "div" | "mod")
        || matches!(word, "prev" | "true" | "false")
}

fn mark_enclosed(tokens: &mut [Token]) {
    let mut open = Vec::new();
    let mut outermost: Vec<(usize, usize)> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" => open.push(index),
            "{" | "}" => open.clear(),
            ")" | "]" => {
                if let Some(first) = open.pop() {
                    outermost.truncate(outermost.partition_point(|&(other, _)| other < first));
                    outermost.push((first, index));
                }
            }
            _ => {}
        }
    }
    for (first, last) in outermost {
        tokens[first + 1..=last].iter_mut().for_each(|token| token.enclosed = true);
    }
}
