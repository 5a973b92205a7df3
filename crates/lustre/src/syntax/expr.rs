//! Expressions.

use super::lexer::Class;
use super::parser::{Parsed, Parser};
use super::{Expr, Form};
use crate::codes;
use ironbird_diagnostic::{Diagnostic, Span};

const MAX_DEPTH: u32 = 5000;
/// Tighter than any infix operator.
const PREFIX: u8 = 8;

/// How tightly an operator binds, and the least that an operator in its right operand must.
fn strength(operator: &str) -> Option<(u8, u8)> {
    Some(match operator {
        "->" => (1, 1),
        "=>" => (2, 2),
        "or" | "xor" => (3, 4),
        "and" => (4, 5),
        "<" | "<=" | ">" | ">=" | "=" | "<>" => (5, 6),
        "+" | "-" => (6, 7),
        "*" | "/" | "div" | "mod" => (7, PREFIX),
        _ => return None,
    })
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(codes::UNSUPPORTED, format!("this expression is more than {MAX_DEPTH} operators deep")).at(span)
}

impl<'a> Parser<'a> {
    pub fn expr(&mut self) -> Parsed<Expr<'a>> {
        self.binding(0)
    }

    fn finish(&self, start: Span, form: Form<'a>, operands: Vec<Expr<'a>>) -> Parsed<Expr<'a>> {
        let span = self.since(start);
        let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        let is_temporal = matches!(form, Form::Prefix("pre") | Form::Infix("->"))
            || operands.iter().any(|operand| operand.is_temporal);
        let expr = Expr { form, operands, span, text: &self.source[span.range()], is_temporal, depth };
        if depth > MAX_DEPTH { Err(too_deep(start)) } else { Ok(expr) }
    }

    fn binding(&mut self, least: u8) -> Parsed<Expr<'a>> {
        let start = self.peek(0).span;
        self.nesting += 1;
        if self.nesting > MAX_DEPTH {
            return Err(too_deep(start));
        }
        let mut left = self.primary()?;
        while matches!(self.peek(0).text, "." | "[" | "{") {
            left = self.postfix(start, left)?;
        }
        while let Some((_, right)) = strength(self.peek(0).text).filter(|&(own, _)| own >= least) {
            let (operator, right) = (self.next().text, self.binding(right)?);
            left = self.finish(start, Form::Infix(operator), vec![left, right])?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn postfix(&mut self, start: Span, subject: Expr<'a>) -> Parsed<Expr<'a>> {
        let mut operands = vec![subject];
        let form = match self.next().text {
            "." => Form::Field(self.name()?),
            "{" => {
                let field = self.name()?;
                operands.push(self.after(":=")?);
                self.expect("}").map(|()| Form::WithField(field))?
            }
            _ => {
                operands.push(self.expr()?);
                if self.eat(":=") {
                    operands.push(self.expr()?);
                }
                self.expect("]")?;
                if operands.len() == 2 { Form::Element } else { Form::WithElement }
            }
        };
        self.finish(start, form, operands)
    }

    fn after(&mut self, text: &str) -> Parsed<Expr<'a>> {
        self.expect(text)?;
        self.expr()
    }

    fn list(&mut self, open: &str, close: &str) -> Parsed<Vec<Expr<'a>>> {
        self.expect(open)?;
        let items = self.separated(",", Self::expr)?;
        self.expect(close).map(|()| items)
    }

    fn primary(&mut self) -> Parsed<Expr<'a>> {
        let token = self.peek(0);
        let (form, mut operands) = match (token.class, token.text) {
            (Class::Int, _) => (Form::Int(self.int()?), Vec::new()),
            (Class::Real, _) => (Form::Real(self.real()?), Vec::new()),
            (_, "true" | "false") => (Form::Bool(self.next().text == "true"), Vec::new()),
            (_, "pre" | "not" | "-") => (Form::Prefix(self.next().text), vec![self.binding(PREFIX)?]),
            (_, "real" | "floor") => {
                let cast = (Form::Prefix(self.next().text), vec![self.after("(")?]);
                self.expect(")").map(|()| cast)?
            }
            (_, "if") => (Form::If, vec![self.after("if")?, self.after("then")?, self.after("else")?]),
            (_, "condact") => self.expect("condact").and_then(|()| Ok((Form::Condact, self.list("(", ")")?)))?,
            (_, "[") => (Form::Array, self.list("[", "]")?),
            (_, "(") => (Form::Tuple, self.list("(", ")")?),
            _ => self.named()?,
        };
        match (&form, operands.len()) {
            (Form::Tuple, 1) => Ok(operands.remove(0)),
            _ => self.finish(token.span, form, operands),
        }
    }

    fn named(&mut self) -> Parsed<(Form<'a>, Vec<Expr<'a>>)> {
        let name = self.name().map_err(|_| self.expected("an expression"))?;
        if self.peek(self.selectors()).text == "(" {
            let name = self.extended(name);
            self.next();
            return Ok((Form::Call(name), self.until(")", ",", Self::expr)?));
        }
        if self.peek(2).text != "=" || !self.eat("{") {
            return Ok((Form::Name(name), Vec::new()));
        }
        let (fields, values) =
            self.until("}", ";", |parser| Ok((parser.name()?, parser.after("=")?)))?.into_iter().unzip();
        Ok((Form::Record(name, fields), values))
    }

    /// A double stands for the shortest decimal that reads as it, so the literal has to be that one.
    fn real(&mut self) -> Parsed<f64> {
        let token = self.next();
        let digits = |text: &str| {
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            format!("{}.{}", whole.trim_start_matches('0'), fraction.trim_end_matches('0'))
        };
        token.text.parse().ok().filter(|value: &f64| digits(&value.to_string()) == digits(token.text)).ok_or_else(
            || {
                let refusal =
                    Diagnostic::error(codes::UNSUPPORTED, "this number has more digits than can be kept exactly");
                refusal.at(token.span).hint("write it with at most 15 significant digits, or as a sum of such numbers")
            },
        )
    }
}
