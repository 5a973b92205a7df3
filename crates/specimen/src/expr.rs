//! Random expressions, as source text.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ty {
    Bool,
    Int,
    Real,
}

impl Ty {
    pub const ALL: [Ty; 3] = [Ty::Bool, Ty::Int, Ty::Real];

    pub fn name(self) -> &'static str {
        ["bool", "int", "real"][self as usize]
    }
}

pub type Name = (String, Ty);

/// What an expression may read without making a loop.
#[derive(Clone, Default)]
pub struct Scope {
    pub now: Vec<Name>,
    pub through_prev: Vec<Name>,
}

pub fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

pub fn literal(rng: &mut Rng, ty: Ty) -> String {
    match ty {
        Ty::Bool => rng.bool().to_string(),
        Ty::Int => rng.i32(1..=5).to_string(),
        Ty::Real => format!("{}.{}", rng.u8(..3), rng.u8(1..10)),
    }
}

impl Scope {
    fn leaf(&self, rng: &mut Rng, ty: Ty) -> String {
        let (names, prefix) = if rng.u8(..3) == 0 { (&self.through_prev, "prev ") } else { (&self.now, "") };
        let names: Vec<&Name> = names.iter().filter(|name| name.1 == ty).collect();
        format!("{prefix}{}", pick(rng, &names).0)
    }

    /// Its left operands always read a signal, so that the compiler has no constant to find a fault in.
    pub fn expr(&self, rng: &mut Rng, ty: Ty, depth: u8) -> String {
        if depth == 0 || rng.u8(..6) == 0 {
            return self.leaf(rng, ty);
        }
        let forms = match (ty, rng.u8(..50) == 0) {
            (Ty::Bool, _) => BOOLS,
            (Ty::Int, false) => INTS,
            (Ty::Real, false) => REALS,
            (Ty::Int, true) => RISKY_INTS,
            (Ty::Real, true) => RISKY_REALS,
        };
        let mut text = String::from("(");
        for symbol in pick(rng, forms).chars() {
            let operand = match symbol {
                'B' => Ty::Bool,
                'I' | 'J' => Ty::Int,
                'R' | 'S' => Ty::Real,
                _ => {
                    text.push(symbol);
                    continue;
                }
            };
            let constant = matches!(symbol, 'J' | 'S') && rng.bool();
            text += &if constant { literal(rng, operand) } else { self.expr(rng, operand, depth - 1) };
        }
        text + ")"
    }
}

// B, I and R stand for a bool, an int and a real; J and S for an int and a real that may be literals.
const BOOLS: &[&str] = &[
    "not B",
    "B and B",
    "B or B",
    "B => B",
    "B == B",
    "B != B",
    "I < J",
    "I <= J",
    "I == J",
    "I != J",
    "I > J",
    "I >= J",
    "R < S",
    "R <= S",
    "R > S",
    "R >= S",
    "R == S",
    "R != S",
    "R == S +- 0.5",
    "rising(B)",
    "falling(B)",
    "changed(I)",
    "if B then B else B",
    "time >= 70 ms",
];
const INTS: &[&str] = &[
    "I + J",
    "I - J",
    "I * 2",
    "-I",
    "abs(I)",
    "min(I, J)",
    "max(I, J)",
    "I div 3",
    "I div -2",
    "I mod 4",
    "if B then I else J",
    "prev (I + 1)",
    "floor(sin(R) * 3)",
    "round(cos(R) * 2.5)",
    "ceil(tanh(R))",
    "steps[abs(I mod 3)]",
    "prev ring[abs(I mod 3)]",
];
const REALS: &[&str] = &[
    "R + S",
    "R - S",
    "R * S",
    "R / 3.0",
    "-R",
    "abs(R)",
    "min(R, S)",
    "max(R, S)",
    "R + I",
    "if B then R else S",
    "sqrt(abs(R))",
    "sin(R)",
    "atan(R)",
    "atan2(R, S)",
    "R * exp(-gain * gain)",
    "R + gain / 7.0",
    "prev (R * 0.5)",
];
const RISKY_INTS: &[&str] = &["I * I", "I div J", "I mod J", "floor(R)", "steps[I]", "12 div level"];
const RISKY_REALS: &[&str] =
    &["R / S", "sqrt(R)", "ln(R)", "log10(R)", "exp(R)", "tan(R)", "asin(R)", "acos(R)", "pow(R, S)", "R + 1.0 / gain"];
