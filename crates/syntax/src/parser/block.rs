//! The shapes that every notation is made of: statements, blocks, brackets and lists; and recovery inside them.

use super::{Mark, Parser};
use crate::ast::Doc;
use crate::lexer::{self, Class, Token};
use crate::tree::SyntaxKind;
use crate::{MAX_NESTING, MAX_OPERATORS, codes};
use ironbird_diagnostic::{Diagnostic, Span};

/// What comes before a statement's keyword.
pub struct Head {
    pub doc: Doc,
    pub mark: Mark,
}

/// A keyword, and the rule for the rest of its statement.
pub type Rule<T> = (&'static str, fn(&mut Parser, Head) -> Option<T>);

impl Parser<'_> {
    /// A statement that starts with one of the rules' keywords.
    pub fn statement<T>(&mut self, what: &str, rules: &[Rule<T>]) -> Option<T> {
        let Some((_, rule)) = rules.iter().find(|(keyword, _)| self.at(keyword)) else {
            return self.expected_keyword(what);
        };
        let head = Head { doc: self.doc(), mark: self.mark() };
        self.bump();
        rule(self, head)
    }

    fn doc(&self) -> Doc {
        let Token { trivia_start, start, .. } = self.token();
        let mut lines: Vec<&str> = Vec::new();
        let mut own_line = trivia_start == 0;
        for (class, _, text) in lexer::pieces(&self.source[trivia_start as usize..start as usize]) {
            own_line |= class == Class::Newline;
            if let Some(line) = text.strip_prefix("///").filter(|line| own_line && !line.starts_with('/')) {
                lines.push(line.strip_prefix(' ').unwrap_or(line).trim_end());
            }
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The statements of a whole file.
    pub fn top_level<T>(&mut self, rule: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        self.statements(None, false, rule)
    }

    /// Statements between braces. Those with errors are left out.
    pub fn block<T>(&mut self, rule: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.braces(false, rule)
    }

    /// A block whose entries may also be separated by commas.
    pub fn list_block<T>(&mut self, rule: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.braces(true, rule)
    }

    fn braces<T>(&mut self, commas: bool, rule: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.nested(|p| {
            let (mark, open, span) = (p.mark(), p.token(), p.span());
            p.expect("{")?;
            let found = p.statements(Some(open), commas, rule);
            if p.token().text == "}" && !p.is_outdented(open) {
                p.bump();
            } else {
                p.missing_braces = p.missing_braces.saturating_sub(1);
                p.unclosed(span, "{", "}");
                p.at_break = true;
            }
            p.wrap(mark, SyntaxKind::Block);
            Some(found)
        })
    }

    /// In a file that lacks a `}`, the indentation shows where it belongs.
    fn is_outdented(&self, open: Token) -> bool {
        let token = self.token();
        self.missing_braces > 0 && token.starts_line && token.indent < open.indent + u32::from(token.text != "}")
    }

    fn statements<T>(
        &mut self,
        open: Option<Token>,
        commas: bool,
        mut rule: impl FnMut(&mut Self) -> Option<T>,
    ) -> Vec<T> {
        let mut found = Vec::new();
        loop {
            while self.token().text == ";" {
                self.bump_as(SyntaxKind::Terminator);
            }
            let token = self.token();
            if token.class == Class::End || open.is_some_and(|open| token.text == "}" || self.is_outdented(open)) {
                return found;
            }
            self.continue_line();
            self.wanted.clear();
            self.operators = 0;
            let mark = self.mark();
            match rule(self).filter(|_| self.end_statement(commas).is_some()) {
                Some(statement) => found.push(statement),
                None => self.skip_statement(mark),
            }
            self.wrap(mark, SyntaxKind::Statement);
        }
    }

    fn end_statement(&mut self, commas: bool) -> Option<()> {
        let follows_block = !commas && self.tokens[self.position.saturating_sub(1)].text == "}";
        if follows_block || matches!(self.text(), "" | ";" | "}") || (commas && self.eat(",")) {
            return Some(());
        }
        self.expected(if commas { "`,` or `}`" } else { "the end of the statement" })
    }

    /// Skips the rest of a statement with any blocks in it, and at least one token of it.
    fn skip_statement(&mut self, statement: Mark) {
        let mark = self.mark();
        let mut depth = 0_usize;
        while self.token().class != Class::End {
            let token = self.token();
            let ends = self.at_break || token.text == "}" || (token.text == ";" && !token.enclosed);
            if ends && depth == 0 && token.start > statement.start {
                break;
            }
            depth = (depth + usize::from(token.text == "{")).saturating_sub(usize::from(token.text == "}"));
            self.bump();
        }
        self.wrap(mark, SyntaxKind::Skipped);
    }

    /// What a rule reads between `open` and its partner, as a `Group` or a `Suffix`.
    pub fn brackets<T>(
        &mut self,
        kind: SyntaxKind,
        open: &'static str,
        rule: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let (mark, span) = (self.mark(), self.span());
        let close = if open == "(" { ")" } else { "]" };
        self.expect(open)?;
        let inner = rule(self)?;
        if matches!(self.text(), "" | ";" | "{" | "}") && !self.token().enclosed {
            self.unclosed(span, open, close);
            return None;
        }
        self.expect(close)?;
        self.wrap(mark, kind);
        Some(inner)
    }

    /// One or more entries separated by commas. Before a closing bracket, a last comma is allowed.
    pub fn list<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut found = Vec::new();
        let (before, mut most) = (self.operators, self.operators);
        loop {
            // Entries lie side by side, so their chains do not add up.
            self.operators = before;
            found.push(rule(self)?);
            most = most.max(self.operators);
            if !self.eat(",") || matches!(self.text(), ")" | "]") {
                self.operators = most;
                return Some(found);
            }
        }
    }

    /// `(a, b)` after a name, perhaps empty.
    pub fn arguments<T>(&mut self, rule: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        self.brackets(SyntaxKind::Suffix, "(", |p| if p.text() == ")" { Some(Vec::new()) } else { p.list(rule) })
    }

    /// Guards a rule that can reach itself.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.nesting == MAX_NESTING {
            return self.past_limit(format!("this is nested more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let result = rule(self);
        self.nesting -= 1;
        result
    }

    /// Counts an operator that deepens the abstract syntax without recursion in the parser.
    pub fn count_operator(&mut self) -> Option<()> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return self.past_limit(format!("this expression chains more than {MAX_OPERATORS} operators"));
        }
        Some(())
    }

    fn past_limit<T>(&mut self, message: String) -> Option<T> {
        self.fail(Diagnostic::error(codes::LIMIT, message).at(self.span()))
    }

    fn unclosed(&mut self, span: Span, open: &str, close: &str) {
        let error = Diagnostic::error(codes::UNCLOSED, format!("this `{open}` is never closed")).at(span);
        self.report(error.related(self.after_previous(), format!("`{close}` may be missing here")));
    }
}
