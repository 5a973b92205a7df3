//! An algebraic conversion: arithmetic in one variable, `X`.

pub(super) enum Formula {
    X,
    Number(f64),
    Call(fn(f64) -> f64, Box<Formula>),
    Operation(fn(f64, f64) -> f64, Box<[Formula; 2]>),
}

const MAX_LENGTH: usize = 1000;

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
            Self::Operation(operate, operands) => operate(operands[0].at(x), operands[1].at(x)),
        }
    }
}

/// Takes the operators that bind at least as tightly as `level`.
fn operations(rest: &mut &str, level: u8) -> Option<Formula> {
    let mut left = operand(rest)?;
    loop {
        let (binds, right_level, operate): (u8, u8, fn(f64, f64) -> f64) = match rest.bytes().next() {
            Some(b'+') => (0, 1, |a, b| a + b),
            Some(b'-') => (0, 1, |a, b| a - b),
            Some(b'*') => (1, 2, |a, b| a * b),
            Some(b'/') => (1, 2, |a, b| a / b),
            Some(b'^') => (2, 2, libm::pow),
            _ => return Some(left),
        };
        if binds < level {
            return Some(left);
        }
        *rest = &rest[1..];
        left = Formula::Operation(operate, Box::new([left, operations(rest, right_level)?]));
    }
}

fn operand(rest: &mut &str) -> Option<Formula> {
    let mut eat = |word: &str| rest.strip_prefix(word).map(|after| *rest = after).is_some();
    if eat("-") {
        return Some(Formula::Call(|x| -x, Box::new(operations(rest, 2)?)));
    }
    if eat("x1") || eat("x") {
        return Some(Formula::X);
    }
    let names = ["(", "abs(", "sqrt(", "exp(", "ln(", "log10(", "sin(", "cos(", "tan("];
    let functions: [fn(f64) -> f64; 9] =
        [|x| x, f64::abs, f64::sqrt, libm::exp, libm::log, libm::log10, libm::sin, libm::cos, libm::tan];
    if let Some(index) = names.into_iter().position(eat) {
        let inner = operations(rest, 0)?;
        *rest = rest.strip_prefix(')')?;
        return Some(Formula::Call(functions[index], Box::new(inner)));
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
        for text in ["X +", "log(X)", "(X", "X2", ""] {
            assert!(Formula::parse(text).is_none(), "{text}");
        }
    }
}
