//! Terms as C expressions. Each operator must do exactly what `ironbird_ir::op` does.
//!
//! C leaves the order of operands open, so each check is a statement of its own, ahead of the expression.

use super::names::{c_type, plain_type};
use super::statement::Writer;
use ironbird_ir::Kind;
use ironbird_ir::model::Type;
use ironbird_ir::op::{Binary, Field, Function, Function2, Unary, Undefined, Width};
use ironbird_ir::step::{Node, Problem, SiteId, Slot, TermId};

/// A longer expression goes into a variable, which keeps lines readable and nesting within compilers' limits.
const LONGEST_EXPRESSION: usize = 90;

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Prefix,
    Call,
    /// Costs nothing to repeat.
    Atom,
}

pub struct Code {
    pub text: String,
    level: Level,
}

impl Code {
    fn new(level: Level, text: String) -> Code {
        Code { text, level }
    }

    /// In parentheses, unless it binds at least so tightly.
    fn within(&self, level: Level) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }
}

pub fn function_name(function: Function) -> String {
    if function == Function::Ln { "log".into() } else { format!("{function:?}").to_lowercase() }
}

pub fn function2_name(function: Function2) -> String {
    format!("{function:?}").to_lowercase()
}

impl Writer<'_> {
    /// `expected` lets a constant be written as an enum's variant.
    pub fn term(&mut self, id: TermId, expected: Option<Type>) -> Code {
        let term = self.names.step.terms[id];
        match term.node {
            Node::Const(word) => {
                let ty = expected.filter(|ty| ty.kind() == term.kind).unwrap_or(plain_type(term.kind));
                let text = self.names.literal(ty, word);
                Code::new(if text.starts_with('-') { Level::Prefix } else { Level::Atom }, text)
            }
            Node::Load(slot) => Code::new(Level::Atom, self.names.place(slot)),
            Node::LoadAt { first, index, .. } => Code::new(Level::Call, self.element(first, index)),
            Node::Unary(op, a, site) => self.unary(op, a, site),
            Node::Binary(op, a, b, site) => self.binary(op, a, b, site),
            Node::If(condition, then, otherwise) => self.choose(condition, [then, otherwise], expected),
            Node::Finite(a, site) => {
                let value = self.atom(a);
                self.undefined_if(&format!("!isfinite({})", value.text), site, Undefined::NotFinite);
                value
            }
            Node::Bounded(a, len, site) => {
                let index = self.variable(a);
                self.fault_if(&format!("{0} < 0 || {0} >= {len}", index.text), site, Problem::IndexOutOfBounds);
                index
            }
        }
    }

    pub fn element(&mut self, first: Slot, index: TermId) -> String {
        let index = self.operand(index, None);
        match self.names.holder(first) {
            (array, Some(offset @ 1..)) => format!("{array}[{offset} + {}]", index.within(Level::Product)),
            (array, _) => format!("{array}[{}]", index.text),
        }
    }

    pub fn enum_of(&self, id: TermId) -> Option<Type> {
        let (Node::Load(slot) | Node::LoadAt { first: slot, .. }) = self.names.step.terms[id].node else { return None };
        Some(self.names.type_of(slot)).filter(|ty| matches!(ty, Type::Enum(_)))
    }

    fn kind(&self, id: TermId) -> Kind {
        self.names.step.terms[id].kind
    }

    fn keep(&mut self, id: TermId, code: Code) -> Code {
        let name = self.temporary();
        self.line(&format!("{} {name} = {};", c_type(self.kind(id)), code.text));
        Code::new(Level::Atom, name)
    }

    fn operand(&mut self, id: TermId, expected: Option<Type>) -> Code {
        let code = self.term(id, expected);
        if code.level < Level::Atom && code.text.len() > LONGEST_EXPRESSION { self.keep(id, code) } else { code }
    }

    fn atom(&mut self, id: TermId) -> Code {
        let code = self.term(id, None);
        if code.level < Level::Atom { self.keep(id, code) } else { code }
    }

    /// Never a constant, since compilers warn of a fault that they can foresee, even behind its check.
    fn variable(&mut self, id: TermId) -> Code {
        let code = self.term(id, None);
        if code.level < Level::Atom || self.names.step.terms.as_const(id).is_some() {
            self.keep(id, code)
        } else {
            code
        }
    }

    fn undefined_if(&mut self, condition: &str, site: SiteId, undefined: Undefined) {
        self.fault_if(condition, site, Problem::Undefined(undefined));
    }

    fn choose(&mut self, condition: TermId, arms: [TermId; 2], expected: Option<Type>) -> Code {
        let test = self.operand(condition, None);
        let [(first, then), (second, otherwise)] = arms.map(|arm| self.aside(1, |this| this.operand(arm, expected)));
        if first.is_empty() && second.is_empty() {
            let truth = |arm| self.names.step.terms.as_const(arm).filter(|_| self.kind(arm) == Kind::Bool);
            return match arms.map(truth) {
                [_, Some(0)] => logic(Level::And, &test, &then),
                [Some(1), _] => logic(Level::Or, &test, &otherwise),
                _ => {
                    let [test, then, otherwise] = [test, then, otherwise].map(|code| code.within(Level::Or));
                    Code::new(Level::Choice, format!("{test} ? {then} : {otherwise}"))
                }
            };
        }
        let name = self.temporary();
        self.line(&format!("{} {name};", c_type(self.kind(arms[0]))));
        for (head, lines, value) in
            [(format!("if ({}) {{", test.text), first, then), ("} else {".into(), second, otherwise)]
        {
            self.line(&head);
            self.paste(&lines);
            self.indented(|this| this.line(&format!("{name} = {};", value.text)));
        }
        self.line("}");
        Code::new(Level::Atom, name)
    }

    fn unary(&mut self, op: Unary, id: TermId, site: Option<SiteId>) -> Code {
        let a = if site.is_some() { self.variable(id) } else { self.operand(id, None) };
        if let Some(site) = site {
            let overflows = match op {
                Unary::ToInt => format!("!({0} >= -0x1p63 && {0} < 0x1p63)", a.text),
                _ => format!("{} == INT64_MIN", a.text),
            };
            self.undefined_if(&overflows, site, Undefined::Overflow);
        }
        let prefix = |prefix: &str| Code::new(Level::Prefix, format!("{prefix}{}", a.within(Level::Call)));
        let function = match op {
            Unary::Not => return prefix("!"),
            Unary::Neg => return prefix("-"),
            Unary::ToReal => return prefix("(double)"),
            Unary::ToInt => return prefix("(int64_t)"),
            Unary::Abs if self.kind(id) == Kind::Int => self.helper("int64_t", "ib_abs", "int64_t a", "a < 0 ? -a : a"),
            Unary::Abs => "fabs".into(),
            Unary::Floor => "floor".into(),
            Unary::Ceil => "ceil".into(),
            Unary::Sqrt => "sqrt".into(),
            Unary::Call(function) => self.maths(&function_name(function)),
            Unary::Nearest => {
                let body = "a >= 0x1p63 ? INT64_MAX : a <= -0x1p63 ? INT64_MIN : (int64_t)rint(a)";
                self.helper("int64_t", "ib_nearest", "double a", body)
            }
            Unary::Field(field) => return self.field(field, &a),
            Unary::ToBits(width) => {
                let (suffix, real, bits) = float_types(width);
                let body = format!("(int64_t)((union {{ {real} real; {bits} bits; }}){{ ({real})a }}).bits");
                self.helper("int64_t", &format!("ib_to_bits{suffix}"), "double a", &body)
            }
            Unary::FromBits(width) => {
                let (suffix, real, bits) = float_types(width);
                let body = format!("((union {{ {bits} bits; {real} real; }}){{ ({bits})a }}).real");
                self.helper("double", &format!("ib_from_bits{suffix}"), "int64_t a", &body)
            }
        };
        Code::new(Level::Call, format!("{function}({})", a.text))
    }

    fn field(&mut self, Field { from, len, to, is_signed }: Field, a: &Code) -> Code {
        let (name, cast) = if is_signed { ("ib_signed_field", "int64_t") } else { ("ib_field", "uint64_t") };
        let body = format!("(int64_t)((uint64_t)(({cast})((uint64_t)a << (64 - from - len)) >> (64 - len)) << to)");
        let function = self.helper("int64_t", name, "int64_t a, int from, int len, int to", &body);
        Code::new(Level::Call, format!("{function}({}, {from}, {len}, {to})", a.text))
    }

    fn binary(&mut self, op: Binary, left: TermId, right: TermId, site: Option<SiteId>) -> Code {
        let kind = self.kind(left);
        let [a, b] = match site {
            Some(site) => self.checked_operands(op, left, right, site),
            // Compilers warn of comparing a thing with itself.
            None if left == right && op.is_comparison() => {
                let first = self.operand(left, None);
                [self.keep(left, first), self.operand(right, None)]
            }
            None => [self.operand(left, self.enum_of(right)), self.operand(right, self.enum_of(left))],
        };
        let infix =
            |level, sign: &str, left, right| Code::new(level, format!("{} {sign} {}", a.within(left), b.within(right)));
        let operands = if kind == Kind::Bool { Level::Call } else { Level::Sum };
        let compare = |sign| infix(Level::Comparison, sign, operands, operands);
        let ty = c_type(kind);
        let mut helper =
            |name: &str, body| self.helper(ty, &format!("ib_{name}_{ty}"), &format!("{ty} a, {ty} b"), body);
        let function = match op {
            Binary::And => return logic(Level::And, &a, &b),
            Binary::Or => return logic(Level::Or, &a, &b),
            Binary::Xor => {
                return Code::new(Level::Call, format!("({} ^ {})", a.within(Level::Prefix), b.within(Level::Prefix)));
            }
            Binary::Add => return infix(Level::Sum, "+", Level::Sum, Level::Product),
            Binary::Sub => return infix(Level::Sum, "-", Level::Sum, Level::Product),
            // Two small constants, chosen at run time, would be multiplied as `int`.
            Binary::Mul if kind == Kind::Int && a.level < Level::Atom => {
                return Code::new(
                    Level::Product,
                    format!("(int64_t){} * {}", a.within(Level::Call), b.within(Level::Prefix)),
                );
            }
            Binary::Mul => return infix(Level::Product, "*", Level::Product, Level::Prefix),
            Binary::Div => return infix(Level::Product, "/", Level::Product, Level::Prefix),
            Binary::Rem
                if b.text.starts_with(|c: char| c.is_ascii_digit()) || site.is_none() && !b.text.contains('-') =>
            {
                return infix(Level::Product, "%", Level::Product, Level::Prefix);
            }
            Binary::Rem => helper("mod", "b == -1 ? 0 : a % b"),
            Binary::Min => helper("min", "a < b ? a : b"),
            Binary::Max => helper("max", "a > b ? a : b"),
            Binary::Eq => return compare("=="),
            Binary::Ne => return compare("!="),
            Binary::Lt => return compare("<"),
            Binary::Le => return compare("<="),
            Binary::Gt => return compare(">"),
            Binary::Ge => return compare(">="),
            Binary::Call(function) => self.maths(&function2_name(function)),
        };
        Code::new(Level::Call, format!("{function}({}, {})", a.text, b.text))
    }

    /// The operands of an operator that can fail, once it is known not to.
    fn checked_operands(&mut self, op: Binary, left: TermId, right: TermId, site: SiteId) -> [Code; 2] {
        if self.kind(left) == Kind::Real {
            let (a, b) = (self.operand(left, None), self.variable(right));
            self.undefined_if(&format!("{} == 0.0", b.text), site, Undefined::DivisionByZero);
            return [a, b];
        }
        let divides = matches!(op, Binary::Div | Binary::Rem);
        let (a, b) = (self.variable(left), if divides { self.variable(right) } else { self.atom(right) });
        if divides {
            self.undefined_if(&format!("{} == 0", b.text), site, Undefined::DivisionByZero);
        }
        let (name, overflows) = match op {
            Binary::Add => ("ib_sum_overflows", "b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b"),
            Binary::Sub => ("ib_difference_overflows", "b > 0 ? a < INT64_MIN + b : a > INT64_MAX + b"),
            Binary::Div => ("ib_quotient_overflows", "a == INT64_MIN && b == -1"),
            Binary::Mul => (
                "ib_product_overflows",
                "a > 0 ? (b > 0 ? a > INT64_MAX / b : b < INT64_MIN / a)\n                 \
                 : (b > 0 ? a < INT64_MIN / b : a != 0 && b < INT64_MAX / a)",
            ),
            _ => return [a, b],
        };
        let function = self.helper("bool", name, "int64_t a, int64_t b", overflows);
        self.undefined_if(&format!("{function}({}, {})", a.text, b.text), site, Undefined::Overflow);
        [a, b]
    }

    fn helper(&mut self, result: &str, name: &str, parameters: &str, body: &str) -> String {
        let name = name.replace("_int64_t", "_int").replace("_double", "");
        self.helpers.insert(format!("static inline {result} {name}({parameters})\n{{\n    return {body};\n}}\n"));
        name
    }

    fn maths(&mut self, name: &str) -> String {
        self.helpers.insert(format!("#ifndef ib_{name}\n#define ib_{name} {name}\n#endif\n"));
        format!("ib_{name}")
    }
}

/// What ends a helper's name, and the types of a real and of its bits.
fn float_types(width: Width) -> (u8, &'static str, &'static str) {
    match width {
        Width::Single => (32, "float", "uint32_t"),
        Width::Double => (64, "double", "uint64_t"),
    }
}

/// `&&` within `||` gets parentheses too, as compilers ask.
fn logic(level: Level, a: &Code, b: &Code) -> Code {
    let [a, b] = [a, b].map(|code| code.within(if code.level == level { level } else { Level::Comparison }));
    Code::new(level, format!("{a} {} {b}", if level == Level::And { "&&" } else { "||" }))
}
