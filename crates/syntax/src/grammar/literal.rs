//! Numbers, durations and strings.

use crate::ast::{ExprKind, Text};
use crate::codes;
use crate::lexer::Class;
use crate::parser::Parser;
use ironbird_diagnostic::Diagnostic;

const UNITS: [(&str, u128); 6] = [
    ("ns", 1),
    ("us", 1_000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("min", 60_000_000_000),
    ("h", 3_600_000_000_000),
];

/// A number, with its unit of time if one follows.
pub fn number(p: &mut Parser) -> Option<ExprKind> {
    let digits = p.text().replace('_', "");
    let span = p.bump();
    if let Some(&(_, unit)) = UNITS.iter().find(|(name, _)| p.text() == *name) {
        let span = span.to(p.bump());
        return match nanoseconds(&digits, unit) {
            Ok(value) => Some(ExprKind::Duration(value)),
            Err(problem) => p.fail(Diagnostic::error(codes::DURATION, format!("this duration {problem}")).at(span)),
        };
    }
    let (value, ty) = match digits.strip_prefix("0x") {
        Some(hex) => (i64::from_str_radix(hex, 16).ok().map(ExprKind::Int), "an `int`"),
        None if digits.contains(['.', 'e', 'E']) => {
            (digits.parse().ok().filter(|value: &f64| value.is_finite()).map(ExprKind::Real), "a `real`")
        }
        None => (digits.parse().ok().map(ExprKind::Int), "an `int`"),
    };
    value.or_else(|| p.fail(Diagnostic::error(codes::NUMBER, format!("this number is too large for {ty}")).at(span)))
}

/// Scales a decimal numeral in integers, so that nothing is rounded.
fn nanoseconds(numeral: &str, unit: u128) -> Result<i64, &'static str> {
    const TOO_LONG: &str = "is longer than the limit of 292 years";
    const TOO_FINE: &str = "is not a whole number of nanoseconds";
    if numeral.starts_with("0x") {
        return Err("must be written in decimal");
    }
    let (mantissa, exponent) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(0);
    }
    let exponent: i32 = exponent.parse().map_err(|_| if exponent.starts_with('-') { TOO_FINE } else { TOO_LONG })?;
    let exponent = i64::from(exponent) + whole.len() as i64 - significant.len() as i64;
    let problem = if exponent < 0 { TOO_FINE } else { TOO_LONG };
    let value = significant.parse::<u128>().ok().and_then(|value| value.checked_mul(unit)).ok_or(problem)?;
    let scale = 10_u128.checked_pow(exponent.unsigned_abs() as u32).ok_or(problem)?;
    let scaled =
        if exponent < 0 { value.is_multiple_of(scale).then(|| value / scale) } else { value.checked_mul(scale) };
    scaled.ok_or(problem)?.try_into().map_err(|_| TOO_LONG)
}

pub fn text(p: &mut Parser) -> Option<Text> {
    if p.class() != Class::Text {
        return p.expected("a string in double quotes");
    }
    let quoted = p.text();
    let span = p.bump();
    let Some(value) = unescape(&quoted[1..quoted.len() - 1]) else {
        let error = Diagnostic::error(codes::ESCAPE, "this string holds an unknown escape").at(span);
        return p.fail(error.hint(r"write `\\` for a backslash, and `/` between the folders of a path"));
    };
    Some(Text { value, span })
}

fn unescape(mut rest: &str) -> Option<String> {
    let mut value = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        value.push_str(plain);
        let (letter, after) = escape.split_at_checked(1)?;
        rest = after;
        value.push(match letter {
            "\"" => '"',
            "\\" => '\\',
            "n" => '\n',
            "r" => '\r',
            "t" => '\t',
            "u" => {
                let (hex, after) = rest.strip_prefix('{')?.split_once('}')?;
                rest = after;
                char::from_u32(u32::from_str_radix(hex, 16).ok()?)?
            }
            _ => return None,
        });
    }
    Some(value + rest)
}
