//! What the parser says when the text is wrong.

use super::Parser;
use crate::codes;
use crate::lexer::{Class, Token};
use ironbird_diagnostic::{Diagnostic, Span, nearest};

/// More than this means a file that is not in this language.
const MAX_ERRORS: usize = 100;
const TEMPORAL: [&str; 6] = ["always", "eventually", "next", "historically", "once", "previously"];

impl Parser<'_> {
    pub(super) fn report(&mut self, error: Diagnostic) {
        if self.diagnostics.len() < MAX_ERRORS {
            self.diagnostics.push(error);
        }
    }

    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(error);
        None
    }

    /// Fails because the current token is not `what`.
    pub fn expected<T>(&mut self, what: &str) -> Option<T> {
        self.fail(self.unexpected(what))
    }

    pub(super) fn expected_keyword<T>(&mut self, what: &str) -> Option<T> {
        let mut error = self.unexpected(what);
        let token = self.token();
        if token.starts_line && is_infix(token) {
            error = error.hint("to continue a statement, end the line before with the operator, or use parentheses");
        } else if token.text == "}" {
            error = error.hint("no block is open here");
        } else if error.hint.is_none() && error.code == codes::UNEXPECTED {
            error = error.hint(format!("the keywords here are `{}`", self.wanted.join("`, `")));
        }
        self.fail(error)
    }

    /// The empty span that follows the last token passed.
    pub(super) fn after_previous(&self) -> Span {
        let end = self.token().trivia_start;
        Span { file: self.file, start: end, end }
    }

    fn unexpected(&self, what: &str) -> Diagnostic {
        let text = self.text();
        let found = |found: &str| Diagnostic::error(codes::UNEXPECTED, format!("expected {what}, found {found}"));
        let error = match self.class() {
            Class::End if self.token().class == Class::End => {
                return found("the end of the file").at(self.after_previous());
            }
            Class::End => return found("the end of the line").at(self.after_previous()),
            Class::Unterminated => {
                let what = if text.starts_with('"') { "string" } else { "backticked name" };
                Diagnostic::error(codes::UNCLOSED, format!("this {what} is not closed on its line"))
            }
            Class::Unknown => {
                Diagnostic::error(codes::CHARACTER, format!("`{}` is not part of the language", text.escape_debug()))
            }
            Class::Text => found("a string"),
            Class::Backticked => found(text),
            _ => found(&format!("`{text}`")),
        };
        Diagnostic { hint: self.hint(), ..error.at(self.span()) }
    }

    fn hint(&self) -> Option<String> {
        let text = self.text();
        let previous = self.tokens[self.position.saturating_sub(1)];
        if self.class() == Class::Word {
            let mut candidates = self.wanted.clone();
            candidates.retain(|word| word.starts_with(char::is_alphabetic));
            if let Some(word) = nearest(text, candidates) {
                return Some(format!("did you mean `{word}`?"));
            }
        }
        let hint = match text {
            "==" | ":=" | ":" if self.wanted.contains(&"=") => "`=` gives a value, and `==` compares",
            "=>" if self.wanted.contains(&"->") => "the arrow is `->`",
            "->" if !self.token().starts_line && self.wanted.contains(&")") => "an implication is written `=>`",
            _ if TEMPORAL.contains(&previous.text) && !self.token().starts_line => {
                "a temporal operator takes its formula in parentheses, as in `always(x < 5)`"
            }
            _ if previous.text == "wait" && self.class() == Class::Number => "to let time pass, write `run`",
            "." if previous.class == Class::Number || self.following().class == Class::Number => {
                "a decimal point has a digit on each side, as in `0.5` and `5.0`"
            }
            "," if previous.class == Class::Number && self.following().class == Class::Number => {
                "the decimal separator is a point, as in `0.5`"
            }
            "=" if self.following().class == Class::End || self.wanted.contains(&":") => return None,
            _ if self.class() == Class::Word && previous.class == Class::Number && !self.token().starts_line => {
                "the units of time are `ns`, `us`, `ms`, `s`, `min`, `h` and `ticks`; other numbers take no unit"
            }
            "ns" | "us" | "ms" | "s" | "h" if !self.token().starts_line => {
                "a unit of time follows a number; to scale anything else, write `n * 1 ms`"
            }
            _ => foreign_spelling(text)?,
        };
        Some(hint.into())
    }
}

fn is_infix(token: Token) -> bool {
    matches!(token.text, "and" | "or" | "until" | "release" | "since" | "div" | "mod")
        || (token.class == Class::Symbol && !"(){}[],;:".contains(token.text))
}

/// How this language writes what another would write as `text`.
fn foreign_spelling(text: &str) -> Option<&'static str> {
    Some(match text {
        "&&" | "&" | "AND" => "write `and`",
        "||" | "|" | "OR" => "write `or`",
        "!" | "~" => "write `not`",
        "<>" | "~=" | "/=" | "≠" => "write `!=`",
        "≤" => "write `<=`",
        "≥" => "write `>=`",
        "±" => "write `+-`",
        "%" => "write `mod` for a remainder",
        "^" | "**" => "write `pow(x, y)`",
        "?" => "write `if condition then a else b`",
        "+=" | "-=" | "*=" => "write the new value in full, as in `x = prev x + 1`",
        "#" | "/*" => "a comment starts with `//`",
        "'" | "“" | "”" => "a string goes between plain double quotes",
        "=" => "to compare, write `==`",
        "+-" => "a tolerance follows `==` or `!=`, as in `y == 140 +- 0.01`",
        _ if !text.is_ascii() && text.starts_with(char::is_alphabetic) => {
            "a name with letters outside ASCII goes between backticks"
        }
        _ => return None,
    })
}
