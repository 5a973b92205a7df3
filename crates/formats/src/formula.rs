//! The formula of an MDF or A2L conversion: arithmetic in one variable, `X`.

use ironbird_ir::calibration::{Curve, Operator};

pub(crate) enum Formula {
    X,
    Number(f64),
    Call(Function, Box<Formula>),
    Operation(Operator, Box<[Formula; 2]>),
    Power(Box<[Formula; 2]>),
}

type Function = fn(f64) -> f64;

const MAX_LENGTH: usize = 1000;
/// Without `log`, whose base differs between versions of the standard.
const FUNCTIONS: [(&str, Function); 14] = [
    ("abs(", f64::abs),
    ("sqrt(", f64::sqrt),
    ("exp(", libm::exp),
    ("ln(", libm::log),
    ("log10(", libm::log10),
    ("sin(", libm::sin),
    ("cos(", libm::cos),
    ("tan(", libm::tan),
    ("asin(", libm::asin),
    ("acos(", libm::acos),
    ("atan(", libm::atan),
    ("sinh(", libm::sinh),
    ("cosh(", libm::cosh),
    ("tanh(", libm::tanh),
];

impl Formula {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.split_whitespace().collect::<String>().to_ascii_lowercase().replace("**", "^");
        let mut rest = Some(text.as_str()).filter(|text| text.len() <= MAX_LENGTH)?;
        operations(&mut rest, 0).filter(|_| rest.is_empty())
    }

    pub fn at(&self, x: f64) -> f64 {
        match self {
            Self::X => x,
            Self::Number(value) => *value,
            Self::Call(function, operand) => function(operand.at(x)),
            Self::Operation(Operator::Add, both) => both[0].at(x) + both[1].at(x),
            Self::Operation(Operator::Mul, both) => both[0].at(x) * both[1].at(x),
            Self::Operation(Operator::Div, both) => both[0].at(x) / both[1].at(x),
            Self::Power(both) => libm::pow(both[0].at(x), both[1].at(x)),
        }
    }

    /// None if it has more than the four basic operations.
    pub fn curve(&self) -> Option<Curve> {
        match self {
            Self::X => Some(Curve::Input),
            Self::Number(value) => Some(Curve::Number(*value)),
            Self::Operation(operator, both) => {
                Some(Curve::Binary(*operator, Box::new([both[0].curve()?, both[1].curve()?])))
            }
            Self::Call(..) | Self::Power(_) => None,
        }
    }

    fn with(self, operator: Operator, other: Self) -> Self {
        Self::Operation(operator, Box::new([self, other]))
    }

    fn negated(self) -> Self {
        self.with(Operator::Mul, Self::Number(-1.0))
    }
}

/// Takes the operators that bind at least as tightly as `level`.
fn operations(rest: &mut &str, level: u8) -> Option<Formula> {
    let mut left = operand(rest)?;
    loop {
        let (binds, right_level, join): (u8, u8, fn(Formula, Formula) -> Formula) = match rest.bytes().next() {
            Some(b'+') => (0, 1, |a, b| a.with(Operator::Add, b)),
            Some(b'-') => (0, 1, |a, b| a.with(Operator::Add, b.negated())),
            Some(b'*') => (1, 2, |a, b| a.with(Operator::Mul, b)),
            Some(b'/') => (1, 2, |a, b| a.with(Operator::Div, b)),
            Some(b'^') => (2, 2, |a, b| Formula::Power(Box::new([a, b]))),
            _ => return Some(left),
        };
        if binds < level {
            return Some(left);
        }
        *rest = &rest[1..];
        left = join(left, operations(rest, right_level)?);
    }
}

fn up_to(mark: char, rest: &mut &str) -> Option<Formula> {
    let inner = operations(rest, 0)?;
    *rest = rest.strip_prefix(mark)?;
    Some(inner)
}

fn operand(rest: &mut &str) -> Option<Formula> {
    let mut eat = |word: &str| rest.strip_prefix(word).map(|after| *rest = after).is_some();
    if eat("-") {
        return operations(rest, 2).map(Formula::negated);
    }
    if eat("+") {
        return operations(rest, 2);
    }
    if eat("x1") || eat("x") {
        return Some(Formula::X);
    }
    if eat("(") {
        return up_to(')', rest);
    }
    if eat("pow(") {
        return Some(Formula::Power(Box::new([up_to(',', rest)?, up_to(')', rest)?])));
    }
    if let Some(&(_, function)) = FUNCTIONS.iter().find(|(start, _)| eat(start)) {
        return Some(Formula::Call(function, Box::new(up_to(')', rest)?)));
    }
    let is_numeral = rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let mut lengths = (1..=rest.len().min(40)).rev().filter(|_| is_numeral);
    let (value, length) = lengths.find_map(|length| Some((rest.get(..length)?.parse().ok()?, length)))?;
    *rest = &rest[length..];
    Some(Formula::Number(value))
}

#[cfg(test)]
mod tests {
    use super::Formula;

    #[test]
    fn follows_the_precedence_of_arithmetic() {
        assert_eq!(Formula::parse("-X^2 + 1.5e1 / (X1 - 1) - sqrt(4) * 2 - 1").unwrap().at(3.0), -6.5);
        assert_eq!(Formula::parse("+pow(X - 1, 3) * cosh(0)").unwrap().at(3.0), 8.0);
        for text in ["pow(X)", "X +", "log(X)", "(X", "X2", ""] {
            assert!(Formula::parse(text).is_none(), "{text}");
        }
    }
}
