//! Expressions, by precedence climbing. Chains are read in loops, so only nesting recurses.

use super::literal::{number, text};
use super::name::{at_name, name, path};
use crate::ast::{BinaryOp, Expr, ExprKind, Range, TemporalOp, UnaryOp};
use crate::codes;
use crate::lexer::Class;
use crate::parser::{Mark, Parser};
use crate::tree::SyntaxKind;
use ironbird_diagnostic::Diagnostic;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Any,
    Implies,
    Temporal,
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

#[derive(Clone, Copy)]
enum Infix {
    Plain(BinaryOp),
    Temporal(TemporalOp),
}

fn infix(text: &str) -> Option<(Level, Infix)> {
    use Infix::{Plain, Temporal};
    Some(match text {
        "=>" => (Level::Implies, Plain(BinaryOp::Implies)),
        "until" => (Level::Temporal, Temporal(TemporalOp::Until)),
        "release" => (Level::Temporal, Temporal(TemporalOp::Release)),
        "since" => (Level::Temporal, Temporal(TemporalOp::Since)),
        "or" => (Level::Or, Plain(BinaryOp::Or)),
        "and" => (Level::And, Plain(BinaryOp::And)),
        "==" => (Level::Comparison, Plain(BinaryOp::Equal)),
        "!=" => (Level::Comparison, Plain(BinaryOp::NotEqual)),
        "<" => (Level::Comparison, Plain(BinaryOp::Less)),
        "<=" => (Level::Comparison, Plain(BinaryOp::LessEqual)),
        ">" => (Level::Comparison, Plain(BinaryOp::Greater)),
        ">=" => (Level::Comparison, Plain(BinaryOp::GreaterEqual)),
        "+" => (Level::Sum, Plain(BinaryOp::Add)),
        "-" => (Level::Sum, Plain(BinaryOp::Subtract)),
        "*" => (Level::Product, Plain(BinaryOp::Multiply)),
        "/" => (Level::Product, Plain(BinaryOp::Divide)),
        "div" => (Level::Product, Plain(BinaryOp::Div)),
        "mod" => (Level::Product, Plain(BinaryOp::Mod)),
        _ => return None,
    })
}

pub fn expression(p: &mut Parser) -> Option<Expr> {
    tighter_than(p, Level::Any)
}

/// An expression that stops before an `until`, which is then a clause of the statement.
pub fn without_until(p: &mut Parser) -> Option<Expr> {
    tighter_than(p, Level::Temporal)
}

/// `low..high`
pub fn range(p: &mut Parser) -> Option<Range> {
    ends(p, "..")
}

fn ends(p: &mut Parser, separator: &'static str) -> Option<Range> {
    let mark = p.mark();
    let low = expression(p)?;
    p.expect(separator)?;
    Some(Range { low, high: expression(p)?, span: p.span_from(mark) })
}

fn tighter_than(p: &mut Parser, floor: Level) -> Option<Expr> {
    p.nested(|p| {
        let mark = p.mark();
        let mut left = prefix(p)?;
        while let Some((level, op)) = infix(p.text()).filter(|&(level, _)| level > floor) {
            left = match (level, op) {
                (Level::Implies | Level::Temporal, _) => right_chain(p, mark, level, left),
                (Level::Comparison, Infix::Plain(op)) => comparison(p, mark, op, left),
                _ => left_chain(p, mark, level, left),
            }?;
            p.wrap(mark, SyntaxKind::Expression);
        }
        Some(left)
    })
}

fn operator(p: &mut Parser, level: Level) -> Option<Infix> {
    let (_, op) = infix(p.text()).filter(|&(found, _)| found == level)?;
    p.bump();
    Some(op)
}

fn join(op: Infix, bounds: Option<Box<Range>>, left: Expr, right: Expr) -> ExprKind {
    let (left, right) = (Box::new(left), Box::new(right));
    match op {
        Infix::Plain(op) => ExprKind::Binary { op, left, right },
        Infix::Temporal(op) => ExprKind::Temporal { op, bounds, left, right },
    }
}

fn left_chain(p: &mut Parser, mark: Mark, level: Level, mut left: Expr) -> Option<Expr> {
    while let Some(op) = operator(p, level) {
        p.count_operator()?;
        let right = tighter_than(p, level)?;
        left = Expr { kind: join(op, None, left, right), span: p.span_from(mark) };
    }
    Some(left)
}

fn right_chain(p: &mut Parser, mut mark: Mark, level: Level, mut last: Expr) -> Option<Expr> {
    let mut links = Vec::new();
    while let Some(op) = operator(p, level) {
        p.count_operator()?;
        let mut bounds = None;
        if level == Level::Temporal && p.text() == "[" {
            bounds = Some(Box::new(p.brackets(SyntaxKind::Suffix, "[", |p| ends(p, ","))?));
            p.continue_line();
        }
        links.push((mark, last, op, bounds));
        mark = p.mark();
        last = tighter_than(p, level)?;
    }
    Some(links.into_iter().rfold(last, |right, (mark, left, op, bounds)| Expr {
        kind: join(op, bounds, left, right),
        span: p.span_from(mark),
    }))
}

fn comparison(p: &mut Parser, mark: Mark, op: BinaryOp, left: Expr) -> Option<Expr> {
    p.bump();
    let (left, right) = (Box::new(left), Box::new(tighter_than(p, Level::Comparison)?));
    let kind = if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) && p.eat("+-") {
        let tolerance = Box::new(tighter_than(p, Level::Comparison)?);
        ExprKind::Near { negated: op == BinaryOp::NotEqual, left, right, tolerance }
    } else {
        ExprKind::Binary { op, left, right }
    };
    if matches!(infix(p.text()), Some((Level::Comparison, _))) {
        let error = Diagnostic::error(codes::CHAINED_COMPARISON, "comparisons do not chain").at(p.span());
        return p.fail(error.hint("join them with `and`, as in `a < b and b < c`"));
    }
    Some(Expr { kind, span: p.span_from(mark) })
}

fn prefix(p: &mut Parser) -> Option<Expr> {
    let mark = p.mark();
    let kind = match p.text() {
        "if" => return conditional(p),
        "not" => {
            p.bump();
            ExprKind::Unary { op: UnaryOp::Not, operand: Box::new(tighter_than(p, Level::And)?) }
        }
        "-" => negation(p)?,
        _ => {
            let base = delayed(p)?;
            return suffixes(p, mark, base);
        }
    };
    Some(Expr { kind, span: p.wrap(mark, SyntaxKind::Expression) })
}

fn negation(p: &mut Parser) -> Option<ExprKind> {
    p.bump_as(SyntaxKind::Sign);
    // The least `int` has no positive counterpart to negate.
    if p.class() == Class::Number && p.text().replace('_', "").parse() == Ok(i64::MIN.unsigned_abs()) {
        p.bump();
        return Some(ExprKind::Int(i64::MIN));
    }
    Some(ExprKind::Unary { op: UnaryOp::Negate, operand: Box::new(p.nested(prefix)?) })
}

fn conditional(p: &mut Parser) -> Option<Expr> {
    let whole = p.mark();
    let mut branches = Vec::new();
    while p.text() == "if" {
        let mark = p.mark();
        p.bump();
        p.count_operator()?;
        let condition = Box::new(expression(p)?);
        p.expect("then")?;
        branches.push((mark, condition, Box::new(expression(p)?)));
        p.expect("else")?;
    }
    let last = expression(p)?;
    p.wrap(whole, SyntaxKind::Expression);
    Some(branches.into_iter().rfold(last, |otherwise, (mark, condition, then)| Expr {
        kind: ExprKind::If { condition, then, otherwise: Box::new(otherwise) },
        span: p.span_from(mark),
    }))
}

/// `prev` binds tighter than an index, so that `prev a[i]` reads the old array at the present `i`.
fn delayed(p: &mut Parser) -> Option<Expr> {
    if p.text() != "prev" {
        return primary(p);
    }
    let mark = p.mark();
    p.bump();
    let operand = Box::new(p.nested(if p.text() == "-" { prefix } else { delayed })?);
    Some(Expr { kind: ExprKind::Unary { op: UnaryOp::Prev, operand }, span: p.wrap(mark, SyntaxKind::Expression) })
}

fn suffixes(p: &mut Parser, mark: Mark, mut base: Expr) -> Option<Expr> {
    while p.text() == "[" {
        p.count_operator()?;
        let kind = index_or_bounded_call(p, base)?;
        base = Expr { kind, span: p.span_from(mark) };
    }
    if matches!(p.text(), "tick" | "ticks") {
        p.bump();
        base = Expr { kind: ExprKind::Ticks(Box::new(base)), span: p.span_from(mark) };
    }
    Some(base)
}

fn index_or_bounded_call(p: &mut Parser, base: Expr) -> Option<ExprKind> {
    let mark = p.mark();
    let (low, high) = p.brackets(SyntaxKind::Suffix, "[", |p| Some((expression(p)?, p.clause(",", expression)?)))?;
    let span = p.span_from(mark);
    let Some(high) = high else {
        return Some(ExprKind::Index { array: Box::new(base), index: Box::new(low) });
    };
    match base.kind {
        ExprKind::Path(mut path) if path.segments.len() == 1 && p.text() == "(" => {
            let bounds = Some(Box::new(Range { low, high, span }));
            Some(ExprKind::Call { function: path.segments.remove(0), bounds, args: p.arguments(expression)? })
        }
        _ => {
            let error = Diagnostic::error(codes::UNEXPECTED, "expected one index, found two").at(span);
            p.fail(error.hint("index nested arrays as `a[i][j]`, and bound an operator as `eventually[a, b](f)`"))
        }
    }
}

fn primary(p: &mut Parser) -> Option<Expr> {
    let mark = p.mark();
    let kind = match (p.class(), p.text()) {
        (_, "(") => return p.brackets(SyntaxKind::Group, "(", expression),
        (_, "[") => p.brackets(SyntaxKind::Group, "[", array)?,
        (Class::Reserved, word @ ("true" | "false")) => {
            p.bump();
            ExprKind::Bool(word == "true")
        }
        (Class::Number, _) => number(p)?,
        (Class::Text, _) => ExprKind::Text(text(p)?.value),
        _ if !at_name(p) => return p.expected("an expression"),
        _ if p.following().text == "(" && (p.following().enclosed || !p.following().starts_line) => {
            ExprKind::Call { function: name(p)?, bounds: None, args: p.arguments(expression)? }
        }
        _ => ExprKind::Path(path(p)?),
    };
    Some(Expr { kind, span: p.span_from(mark) })
}

fn array(p: &mut Parser) -> Option<ExprKind> {
    let mut elements = if p.text() == "]" { Vec::new() } else { p.list(expression)? };
    if elements.len() == 1 && p.eat(";") {
        return Some(ExprKind::Repeat { value: Box::new(elements.remove(0)), count: Box::new(expression(p)?) });
    }
    Some(ExprKind::Array(elements))
}
