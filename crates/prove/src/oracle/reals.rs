//! Doubles in the theory of reals, which is far faster than the theory of floating point.
//!
//! A rounded result is any real that correct rounding could give: it lies within half a unit in the last place of the
//! exact one, and never on the other side of a double. An infinity or a NaN is any real beyond the greatest double.

use super::Lit;
use super::script::Script;
use crate::fact::double;
use crate::graph::{NodeId, Number, Op};
use crate::system::System;
use ironbird_ir::Kind;
use ironbird_ir::op::{Binary, Function, Function2, Unary};
use rustc_hash::FxHashMap;

/// 2 to the 53rd: the ints up to it are doubles, and its inverse bounds the relative error of rounding.
const PRECISION: &str = "9007199254740992.0";
/// More than a product can lose to underflow, and short enough to compute with.
const UNDERFLOW: &str = "0.000000000000000000000000000001";
const MAX_ANCHORS: usize = 24;

pub(super) struct Reals {
    /// Turns rounding off.
    pub exact: Lit,
    /// Holds real inputs to short binary fractions, with which doubles often compute exactly.
    pub short: Lit,
    pub can_overflow: bool,
    rounds: bool,
    /// Doubles that rounding is known not to cross.
    anchors: Vec<String>,
    floors: FxHashMap<String, String>,
}

/// A double's exact value or, for an ideal real, the decimal that it was read from.
pub(super) fn decimal(bits: Number, ideal: bool) -> String {
    let value = double(bits);
    let digits = if ideal { value.abs().to_string() } else { format!("{:.1074}", value.abs()) };
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let digits = format!("{whole}.{:0<1}", fraction.trim_end_matches('0'));
    if value < 0.0 { format!("(- {digits})") } else { digits }
}

fn magnitude(a: &str) -> String {
    format!("(ite (< {a} 0.0) (- {a}) {a})")
}

fn within(a: &str, limit: &str) -> String {
    format!("(and (<= (- {limit}) {a}) (<= {a} {limit}))")
}

impl Reals {
    pub fn new(system: &System, exact: Lit, short: Lit) -> Reals {
        let nodes = || system.graph.iter().map(|(_, node)| node);
        let constants = nodes().filter_map(|node| match node.op {
            Op::Const(value) if node.kind == Kind::Real && double(value) != 0.0 => Some(value),
            _ => None,
        });
        let anchors = [0].into_iter().chain(constants).take(MAX_ANCHORS).map(|value| decimal(value, false)).collect();
        Reals {
            exact,
            short,
            can_overflow: nodes().any(|node| matches!(node.op, Op::Fits(_))),
            rounds: !system.graph.ideal,
            anchors,
            floors: FxHashMap::default(),
        }
    }

    pub fn is_finite(a: &str) -> String {
        within(a, &decimal(f64::MAX.to_bits().into(), false))
    }
}

impl Script<'_> {
    /// Comes before anything is encoded.
    pub(super) fn leave_out_rounding(&mut self) {
        self.reals.rounds = false;
        self.assert(&self.reals.exact.to_string());
    }

    pub(super) fn prefer_short(&mut self, input: &str) {
        if !self.system.graph.ideal {
            let units = self.declare(format!("{input}_units"), Kind::Int, None);
            self.assert(&format!("(=> {} (= (* 1024.0 {input}) (to_real {units})))", self.reals.short));
        }
    }

    /// `slack` is the absolute error on top of the relative one. `near` are doubles too.
    fn rounded(&mut self, name: String, value: &str, slack: &str, near: &[&str]) -> String {
        if !self.reals.rounds {
            return self.declare(name, Kind::Real, Some(value));
        }
        let exact = self.declare(format!("{name}_exact"), Kind::Real, Some(value));
        let name = self.declare(name, Kind::Real, None);
        self.assert(&within(
            &format!("(- {name} {exact})"),
            &format!("(+ {slack} (/ {} {PRECISION}))", magnitude(&exact)),
        ));
        for anchor in self.reals.anchors.clone().iter().map(String::as_str).chain(near.iter().copied()) {
            for side in ["<=", ">="] {
                self.assert(&format!("(=> ({side} {exact} {anchor}) ({side} {name} {anchor}))"));
            }
        }
        self.assert(&format!("(=> {} (= {name} {exact}))", self.reals.exact));
        name
    }

    /// A result of which only `facts` are known, and that is finite just where `domain` holds.
    fn loose(&mut self, name: String, domain: &str, facts: &str) -> String {
        let name = self.declare(name, Kind::Real, None);
        let beyond = if self.reals.can_overflow { format!("(not {})", Reals::is_finite(&name)) } else { "true".into() };
        self.assert(&format!("(ite {domain} {facts} {beyond})"));
        name
    }

    /// Solvers do better with an int between bounds than with `to_int`.
    fn floor(&mut self, a: &str) -> String {
        if let Some(name) = self.reals.floors.get(a) {
            return name.clone();
        }
        let name = self.declare(format!("floor{}", self.reals.floors.len()), Kind::Int, None);
        self.assert(&format!("(and (<= (to_real {name}) {a}) (< {a} (+ (to_real {name}) 1.0)))"));
        self.reals.floors.insert(a.into(), name.clone());
        name
    }

    /// The floor of a real's magnitude and more, with the real's sign.
    fn symmetric(&mut self, a: &str, more: &str) -> String {
        let whole = self.floor(&format!("(+ {more} {})", magnitude(a)));
        format!("(ite (< {a} 0.0) (- {whole}) {whole})")
    }

    fn nearest(&mut self, a: &str) -> String {
        let (up, min, max) = (self.floor(&format!("(+ 0.5 {a})")), format!("(- {})", 1u64 << 63), i64::MAX);
        let even = format!("(ite (= (+ 0.5 {a}) (to_real {up})) (- {up} (mod {up} 2)) {up})");
        format!("(ite (< {up} {min}) {min} (ite (> {up} {max}) {max} {even}))")
    }

    fn whole(&mut self, a: NodeId, frame: usize) -> String {
        let (floored, a) =
            if let Op::Unary(Unary::Floor, inner) = self.system.graph[a].op { (true, inner) } else { (false, a) };
        let a = self.number(a, frame);
        if floored { self.floor(&a) } else { self.symmetric(&a, "0.0") }
    }

    pub(super) fn real_unary(&mut self, name: String, op: Unary, operand: NodeId, frame: usize) -> String {
        let a = self.number(operand, frame);
        let value = match op {
            Unary::Neg => format!("(- {a})"),
            Unary::Abs => magnitude(&a),
            Unary::Floor => format!("(to_real {})", self.floor(&a)),
            Unary::Ceil => format!("(- (to_real {}))", self.floor(&format!("(- {a})"))),
            Unary::Call(Function::Round) => format!("(to_real {})", self.symmetric(&a, "0.5")),
            Unary::ToInt => {
                let whole = self.whole(operand, frame);
                return self.declare(name, Kind::Int, Some(&whole));
            }
            Unary::ToReal => {
                let exact = format!("(to_real {a})");
                let name = self.rounded(name, &exact, "0.0", &[]);
                self.assert(&format!("(=> {} (= {name} {exact}))", within(&exact, PRECISION)));
                return name;
            }
            Unary::Sqrt => return self.root(name, &a),
            Unary::Call(function) => return self.call(name, function, &a),
            Unary::Nearest => {
                let nearest = self.nearest(&a);
                return self.declare(name, Kind::Int, Some(&nearest));
            }
            // Nothing is known of these, which allows more than the step does.
            Unary::ToBits(_) => return self.declare(name, Kind::Int, None),
            Unary::FromBits(_) => return self.declare(name, Kind::Real, None),
            Unary::Not | Unary::Field(_) => unreachable!("{op:?} has nothing to do with reals"),
        };
        self.declare(name, Kind::Real, Some(&value))
    }

    /// A correctly rounded root never falls as its operand grows, so the squares of the model's constants bound it,
    /// and those bounds are linear. Only a solution without rounding has to square it.
    fn root(&mut self, name: String, a: &str) -> String {
        let mut facts =
            format!("(ite (< {a} 1.0) (and (<= {a} {name}) (<= {name} 1.0)) (and (<= 1.0 {name}) (<= {name} {a})))");
        let (more, less) = (format!("(+ 1.0 (/ 4.0 {PRECISION}))"), format!("(- 1.0 (/ 4.0 {PRECISION}))"));
        for anchor in self.reals.anchors.iter().filter(|anchor| !anchor.starts_with('(')) {
            let square = format!("(* {anchor} {anchor})");
            let bounds = [("<=", "1.0"), (">=", "1.0"), ("<", &less), (">", &more)];
            for (side, room) in bounds {
                facts += &format!(" (=> ({side} {a} (* {room} {square})) ({side} {name} {anchor}))");
            }
        }
        let facts = format!("(and {facts} (=> {} (= (* {name} {name}) {a})))", self.reals.exact);
        self.loose(name, &format!("(>= {a} 0.0)"), &facts)
    }

    fn call(&mut self, name: String, function: Function, a: &str) -> String {
        let finite = if self.reals.can_overflow { Reals::is_finite(&name) } else { "true".into() };
        let (domain, facts) = match function {
            Function::Sin | Function::Cos | Function::Tanh => ("true".into(), within(&name, "1.0")),
            Function::Atan => ("true".into(), within(&name, "1.5708")),
            Function::Asin | Function::Acos => (within(a, "1.0"), within(&name, "3.1416")),
            Function::Ln | Function::Log10 => (format!("(> {a} 0.0)"), within(&name, "745.0")),
            Function::Exp => {
                let facts =
                    format!("(and (>= {name} 0.0) (=> (<= {a} 0.0) (<= {name} 1.0)) (=> (<= {a} 709.0) {finite}))");
                ("true".into(), facts)
            }
            Function::Tan | Function::Round => ("true".into(), finite),
        };
        self.loose(name, &domain, &facts)
    }

    pub(super) fn real_binary(&mut self, name: String, op: Binary, a: NodeId, b: NodeId, frame: usize) -> String {
        let (a, b) = (self.number(a, frame), self.number(b, frame));
        match op {
            Binary::Add => self.rounded(name, &format!("(+ {a} {b})"), "0.0", &[&a, &b]),
            Binary::Sub => self.rounded(name, &format!("(- {a} {b})"), "0.0", &[&a]),
            Binary::Mul => self.rounded(name, &format!("(* {a} {b})"), UNDERFLOW, &[&a, &b]),
            Binary::Div => self.rounded(name, &format!("(/ {a} {b})"), UNDERFLOW, &[&a]),
            Binary::Call(Function2::Pow) => self.declare(name, Kind::Real, None),
            Binary::Call(Function2::Atan2) => {
                let facts = within(&name, "3.1416");
                self.loose(name, "true", &facts)
            }
            Binary::Call(Function2::Fmod) => {
                let facts = format!("(< {} {})", magnitude(&name), magnitude(&b));
                self.loose(name, &format!("(distinct {b} 0.0)"), &facts)
            }
            _ => unreachable!("{op:?} gives no real"),
        }
    }
}
