//! Expressions and tasks as ECMAScript. `signals` holds the present values, and `before` those of the tick before.

use crate::Obstacle;
use ironbird_ir::Value;
use ironbird_ir::mission::Program;
use ironbird_ir::model::{Assignment, ExprId, ExprKind, Index, MachineId, Model, Role, SignalId, Task, Work};
use ironbird_ir::op::{Binary, Function, Function2, Unary};
use ironbird_ir::{Kind, Word};
use std::collections::{BTreeMap, BTreeSet};

pub struct Script<'a> {
    pub model: &'a Model,
    pub program: &'a Program,
    /// Every signal that the script names.
    pub used: BTreeSet<SignalId>,
    /// The equation of each follower, which also gives its initial value.
    followers: BTreeMap<SignalId, ExprId>,
}

pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

impl<'a> Script<'a> {
    pub fn new(model: &'a Model, program: &'a Program) -> Self {
        let (used, followers) = Default::default();
        Script { model, program, used, followers }
    }

    /// Its key in `signals`, quoted.
    pub fn key(&mut self, id: SignalId) -> String {
        self.used.insert(id);
        match &self.model.signals[id] {
            signal if matches!(signal.role, Role::Follower | Role::Probe) => format!("\"#{}\"", id.index()),
            signal => quoted(&signal.name),
        }
    }

    pub fn value(&self, signal: SignalId, word: Word) -> String {
        Value::from_word(self.model.signals[signal].ty.kind(), word).to_string()
    }

    /// An expression to be worked out later.
    pub fn later(&mut self, expr: Option<ExprId>) -> String {
        expr.map_or("null".into(), |expr| format!("function () {{ return {}; }}", self.expr(expr)))
    }

    fn element(&mut self, first: SignalId, index: Index) -> String {
        let keys = list((0..index.len).map(|at| self.key(first.offset(at))));
        format!("{keys}[{}]", self.expr(index.position))
    }

    pub fn expr(&mut self, id: ExprId) -> String {
        let expr = self.model.exprs[id];
        match expr.kind {
            ExprKind::Const(value) if value.to_string().starts_with('-') => format!("({value})"),
            ExprKind::Const(value) => value.to_string(),
            ExprKind::Time => "(now * TICK)".into(),
            ExprKind::Signal(signal) => format!("signals[{}]", self.key(signal)),
            ExprKind::Prev(signal) => format!("before[{}]", self.key(signal)),
            ExprKind::Element { first, index, prev } => {
                format!("{}[{}]", if prev { "before" } else { "signals" }, self.element(first, index))
            }
            ExprKind::Bounded(index) => self.expr(index.position),
            ExprKind::If(a, b, c) => format!("({} ? {} : {})", self.expr(a), self.expr(b), self.expr(c)),
            ExprKind::Unary(op, a) => format!("({}({}))", unary(op), self.expr(a)),
            ExprKind::Binary(op, a, b) => binary(op, expr.ty.kind(), &self.expr(a), &self.expr(b)),
        }
    }

    fn assignment(&mut self, assignment: &Assignment) -> String {
        let key = match assignment.index {
            Some(index) => self.element(assignment.target, index),
            None => self.key(assignment.target),
        };
        format!("signals[{key}] = {};\n", self.expr(assignment.value))
    }

    pub fn tasks(&mut self, tasks: &[Task]) -> Result<String, Obstacle> {
        let task = |task: &Task| {
            let instance = &self.model.instances[task.instance];
            let work = match task.work {
                Work::Equation(equation) => {
                    let is_follower = self.model.signals[equation.target].role == Role::Follower;
                    self.followers.extend(is_follower.then_some((equation.target, equation.value)));
                    self.assignment(&equation)
                }
                Work::Machine(machine) => self.switch(machine)?,
                Work::Foreign(_) => return Err((instance.span, "a foreign part has no form as script")),
            };
            Ok(match instance.period / self.model.tick {
                1 => work,
                ticks => format!("if (now % {ticks} === 0) {work}"),
            })
        };
        tasks.iter().map(task).collect()
    }

    /// A machine whose state the pilot chooses. A gate only saves time, so it stays open.
    fn switch(&mut self, id: MachineId) -> Result<String, Obstacle> {
        let (model, mut text) = (self.model, String::new());
        let machine = &model.machines[id];
        if model.signals[machine.active].role != Role::Follower {
            return Err((machine.span, "a machine in `throughout` has no form as script"));
        }
        for (position, &state) in machine.states.iter().enumerate() {
            let equations: String = model.states[state].equations.iter().map(|one| self.assignment(one)).collect();
            if !equations.is_empty() {
                text += &format!("if (signals[{}] === {position}) {{\n{equations}}}\n", self.key(machine.active));
            }
            for &child in &model.states[state].children {
                text += &self.switch(child)?;
            }
        }
        Ok(text)
    }

    /// Gives every signal in use its initial value, after those that this reads.
    pub fn initial_values(&mut self) -> String {
        let (mut text, mut done) = (String::new(), BTreeSet::new());
        self.used.clone().into_iter().for_each(|signal| self.initialise(signal, &mut done, &mut text));
        text
    }

    fn initialise(&mut self, id: SignalId, done: &mut BTreeSet<SignalId>, text: &mut String) {
        if !done.insert(id) {
            return;
        }
        let initial = self.model.signals[id].initial.or(self.followers.get(&id).copied());
        let mut reads = Vec::new();
        initial.into_iter().for_each(|expr| self.model.visit_reads(expr, &mut |signal, _| reads.push(signal)));
        reads.into_iter().for_each(|signal| self.initialise(signal, done, text));
        let zero = self.value(id, 0);
        let value = initial.map_or(zero, |expr| self.expr(expr));
        *text += &format!("initially({}, {value});\n", self.key(id));
    }
}

fn unary(op: Unary) -> &'static str {
    match op {
        Unary::Not => "!",
        Unary::Neg => "-",
        Unary::Abs => "Math.abs",
        Unary::ToReal => "",
        Unary::ToInt => "Math.trunc",
        Unary::Floor => "Math.floor",
        Unary::Ceil => "Math.ceil",
        Unary::Sqrt => "Math.sqrt",
        Unary::Call(Function::Round) => "roundAway",
        Unary::Call(Function::Exp) => "Math.exp",
        Unary::Call(Function::Ln) => "Math.log",
        Unary::Call(Function::Log10) => "Math.log10",
        Unary::Call(Function::Sin) => "Math.sin",
        Unary::Call(Function::Cos) => "Math.cos",
        Unary::Call(Function::Tan) => "Math.tan",
        Unary::Call(Function::Asin) => "Math.asin",
        Unary::Call(Function::Acos) => "Math.acos",
        Unary::Call(Function::Atan) => "Math.atan",
        Unary::Call(Function::Tanh) => "Math.tanh",
        Unary::Nearest | Unary::Field(_) | Unary::ToBits(_) | Unary::FromBits(_) => {
            unreachable!("only a bus has {op:?}")
        }
    }
}

/// `kind` is the result's.
fn binary(op: Binary, kind: Kind, a: &str, b: &str) -> String {
    let sign = match op {
        Binary::Div if kind == Kind::Int => return format!("Math.trunc({a} / {b})"),
        Binary::Min => return format!("Math.min({a}, {b})"),
        Binary::Max => return format!("Math.max({a}, {b})"),
        Binary::Call(Function2::Pow) => return format!("Math.pow({a}, {b})"),
        Binary::Call(Function2::Atan2) => return format!("Math.atan2({a}, {b})"),
        Binary::And => "&&",
        Binary::Or => "||",
        Binary::Xor => unreachable!("only a bus has {op:?}"),
        Binary::Add => "+",
        Binary::Sub => "-",
        Binary::Mul => "*",
        Binary::Div => "/",
        Binary::Rem | Binary::Call(Function2::Fmod) => "%",
        Binary::Eq => "==",
        Binary::Ne => "!=",
        Binary::Lt => "<",
        Binary::Le => "<=",
        Binary::Gt => ">",
        Binary::Ge => ">=",
    };
    format!("({a} {sign} {b})")
}
