//! A system as SMT-LIB text.

use super::reals::{Reals, decimal};
use super::{Encoder, Lit, Origin};
use crate::fact::Atom;
use crate::graph::{NodeId, Number, Op};
use crate::system::{Bounds, System};
use ironbird_ir::Kind;
use ironbird_ir::op::Binary;
use rustc_hash::FxHashMap;
use std::fmt::{self, Write};

/// Starts the name of a constant, which is defined as a macro so that a product with it is seen to be linear.
const GROUND: char = 'c';

pub(crate) struct Script<'a> {
    pub(super) system: &'a System,
    origin: Origin<'a>,
    /// What has been written and not yet taken.
    pub text: String,
    variables: u32,
    /// Which nodes read a variable.
    varies: Vec<bool>,
    atoms: FxHashMap<(Atom, usize), Lit>,
    numbers: FxHashMap<(NodeId, usize), String>,
    pub(super) reals: Reals,
}

impl fmt::Display for Lit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_negated() { write!(f, "(not b{})", self.variable()) } else { write!(f, "b{}", self.variable()) }
    }
}

pub(super) fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

fn integer(value: Number) -> String {
    if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() }
}

impl<'a> Script<'a> {
    pub fn new(system: &'a System, origin: Origin<'a>) -> Self {
        let (text, atoms, numbers) = Default::default();
        let reals = Reals::new(system, Lit::of(1), Lit::of(2));
        let varies = system.readers(|_, op| matches!(op, Op::Latch(_) | Op::Input(_)));
        let mut script = Script { system, origin, text, variables: 0, varies, atoms, numbers, reals };
        let [truth, ..] = [(); 3].map(|()| script.fresh());
        script.clause(&[truth]);
        script
    }

    pub fn line(&mut self, line: fmt::Arguments) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    pub(super) fn assert(&mut self, formula: &str) {
        self.line(format_args!("(assert {formula})"));
    }

    fn define(&mut self, formula: &str) -> Lit {
        let lit = self.fresh();
        self.assert(&format!("(= {lit} {formula})"));
        lit
    }

    pub(super) fn declare(&mut self, name: String, kind: Kind, value: Option<&str>) -> String {
        if let Some(value) = value.filter(|_| name.starts_with(GROUND)) {
            self.line(format_args!("(define-fun {name} () {kind:?} {value})"));
            return name;
        }
        self.line(format_args!("(declare-const {name} {})", if kind == Kind::Int { "Int" } else { "Real" }));
        if let Some(value) = value {
            self.assert(&format!("(= {name} {value})"));
        }
        name
    }

    /// What stands for a variable, if it has been encoded.
    pub(super) fn name(&self, node: NodeId, frame: usize) -> Option<String> {
        let lit = self.atoms.get(&(Atom::Holds(node), frame));
        lit.map(Lit::to_string).or_else(|| self.numbers.get(&(node, frame)).cloned())
    }

    /// Says which signal a variable is, for whoever reads a proof.
    fn label(&mut self, name: &str, frame: usize) {
        let name: String = name.chars().filter(|character| !character.is_control()).collect();
        self.line(format_args!("; {name}, in tick {frame}:"));
    }

    fn constant(&self, kind: Kind, value: Number) -> String {
        if kind == Kind::Int { integer(value) } else { decimal(value, self.system.graph.ideal) }
    }

    fn bool(&mut self, node: NodeId, frame: usize) -> Lit {
        let system = self.system;
        let formula = match (&system.graph[node].op, self.origin) {
            (&Op::Const(value), _) => return Lit::constant(value != 0),
            (&Op::Latch(latch), _) if frame > 0 => return self.node(system.latches[latch].next, frame - 1),
            (&Op::Latch(latch), Some(state)) => return Lit::constant(state[latch] != 0),
            (op @ (Op::Latch(_) | Op::Input(_)), _) => {
                self.label(variable(system, op).0, frame);
                return self.fresh();
            }
            (&Op::Not(a), _) => return !self.node(a, frame),
            (&Op::AtMost(a, bound), _) => return self.atom(Atom::AtMost(a, bound), frame),
            (&Op::And(a, b), _) => format!("(and {} {})", self.node(a, frame), self.node(b, frame)),
            (&Op::Ite(test, a, b), _) => format!("(ite {})", spaced([test, a, b].map(|node| self.node(node, frame)))),
            (&Op::Same(a, b), _) => format!("(= {} {})", self.number(a, frame), self.number(b, frame)),
            (&Op::Binary(Binary::Lt, a, b), _) => format!("(< {} {})", self.number(a, frame), self.number(b, frame)),
            (&Op::Fits(a), _) => Reals::is_finite(&self.number(a, frame)),
            (op, _) => unreachable!("{op:?} is no bool"),
        };
        self.define(&formula)
    }

    pub(super) fn number(&mut self, node: NodeId, frame: usize) -> String {
        if let Some(name) = self.numbers.get(&(node, frame)) {
            return name.clone();
        }
        let (system, kind) = (self.system, self.system.graph[node].kind);
        let name = format!("{}{}_{frame}", if self.varies[node.index()] { 'n' } else { GROUND }, node.index());
        let name = match (&system.graph[node].op, self.origin) {
            (&Op::Const(value), _) => self.constant(kind, value),
            (&Op::Latch(latch), _) if frame > 0 => self.number(system.latches[latch].next, frame - 1),
            (&Op::Latch(latch), Some(state)) => self.constant(kind, state[latch]),
            (op @ (Op::Latch(_) | Op::Input(_)), _) => self.variable(name, kind, op, frame),
            (&Op::Unary(op, a), _) => self.real_unary(name, op, a, frame),
            (&Op::Binary(op, a, b), _) => self.real_binary(name, op, a, b, frame),
            (op, _) => {
                let value = self.arithmetic(op, frame);
                self.declare(name, kind, Some(&value))
            }
        };
        self.numbers.insert((node, frame), name.clone());
        name
    }

    fn arithmetic(&mut self, op: &Op, frame: usize) -> String {
        match *op {
            Op::Ite(test, a, b) => {
                format!("(ite {} {} {})", self.node(test, frame), self.number(a, frame), self.number(b, frame))
            }
            Op::Sum(ref terms, offset) => {
                let terms =
                    terms.iter().map(|&(term, times)| format!("(* {} {})", integer(times), self.number(term, frame)));
                format!("(+ {} {})", spaced(terms), integer(offset))
            }
            Op::Mul(a, b) => format!("(* {} {})", self.number(a, frame), self.number(b, frame)),
            Op::Div(a, b) => format!("(div {} {})", self.number(a, frame), self.number(b, frame)),
            Op::Mod(a, b) => format!("(mod {} {})", self.number(a, frame), self.number(b, frame)),
            _ => unreachable!("{op:?} is no number"),
        }
    }

    fn variable(&mut self, name: String, kind: Kind, op: &Op, frame: usize) -> String {
        let (label, bounds) = variable(self.system, op);
        self.label(label, frame);
        let name = self.declare(name, kind, None);
        if let Some(typed) = self.typed(&name, kind, bounds) {
            self.assert(&typed);
        }
        if kind == Kind::Real && matches!(op, Op::Input(_)) {
            self.prefer_short(&name);
        }
        name
    }

    /// That a variable lies within its type.
    fn typed(&self, name: &str, kind: Kind, bounds: Option<Bounds>) -> Option<String> {
        match bounds {
            Some((min, max)) => Some(format!("(and (<= {} {name}) (<= {name} {}))", integer(min), integer(max))),
            None => (kind == Kind::Real && self.reals.can_overflow).then(|| Reals::is_finite(name)),
        }
    }

    /// That the latches lie within their types, as they do in any frame that a run reaches.
    pub fn well_typed(&mut self, frame: usize) -> Lit {
        let latches = self.system.latches.iter().map(|latch| (latch, self.system.graph[latch.node].kind));
        let latches: Vec<_> = latches.filter(|(_, kind)| *kind != Kind::Bool).collect();
        let typed = latches.into_iter().filter_map(|(latch, kind)| {
            let name = self.number(latch.node, frame);
            self.typed(&name, kind, latch.bounds)
        });
        let formula = format!("(and true true {})", spaced(typed));
        self.define(&formula)
    }

    /// Asks whether all of these can hold.
    pub fn check(&mut self, comment: &str, lits: &[Lit]) {
        self.line(format_args!("; {comment}\n(push 1)\n(assert (and true {}))\n(check-sat)\n(pop 1)", spaced(lits)));
    }
}

fn variable<'a>(system: &'a System, op: &Op) -> (&'a str, Option<Bounds>) {
    match *op {
        Op::Latch(latch) => (&system.latches[latch].name, system.latches[latch].bounds),
        Op::Input(input) => (&system.inputs[input].name, system.inputs[input].bounds),
        _ => unreachable!("{op:?} is no variable"),
    }
}

impl Encoder for Script<'_> {
    fn atom(&mut self, atom: Atom, frame: usize) -> Lit {
        if let Some(&lit) = self.atoms.get(&(atom, frame)) {
            return lit;
        }
        let lit = match atom {
            Atom::Holds(node) => self.bool(node, frame),
            Atom::AtMost(node, bound) | Atom::Below(node, bound) => {
                let relation = if matches!(atom, Atom::Below(..)) { "<" } else { "<=" };
                let bound = self.constant(self.system.graph[node].kind, bound);
                let formula = format!("({relation} {} {bound})", self.number(node, frame));
                self.define(&formula)
            }
            Atom::Gap(a, b, bound) => {
                let formula =
                    format!("(<= (- {} {}) {})", self.number(a, frame), self.number(b, frame), integer(bound));
                self.define(&formula)
            }
        };
        self.atoms.insert((atom, frame), lit);
        lit
    }

    fn fresh(&mut self) -> Lit {
        let lit = Lit::of(self.variables);
        self.variables += 1;
        self.line(format_args!("(declare-const {lit} Bool)"));
        lit
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.assert(&format!("(or false false {})", spaced(lits)));
    }
}
