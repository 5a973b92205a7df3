//! Random requirements on three real signals, and random recordings of them.

use fastrand::Rng;
use ironbird_diagnostic::Span;
use ironbird_ir::formula::{Formula, FormulaId, FormulaKind, Requirement, Window};
use ironbird_ir::model::{Expr, ExprId, ExprKind, Model, Role, Signal, SignalId, Type};
use ironbird_ir::op::Binary;
use ironbird_ir::{Id, Value};

pub const TICK: i64 = 4;
pub const SIGNALS: usize = 3;

/// Each atom says that one signal is positive.
pub fn model(rng: &mut Rng) -> Model {
    let (mut model, span) = (Model { tick: TICK, ..Model::default() }, Span::default());
    let observed = (0..SIGNALS).map(|index| {
        let (name, instance, role, ty) = (format!("x{index}"), Id::new(0), Role::Input, Type::Real);
        model.signals.push(Signal { name, instance, role, ty, unit: None, range: None, initial: None, span })
    });
    let observed = observed.collect();
    let depth = rng.usize(1..=4);
    let mut formula = formula(rng, &mut model, depth);
    if rng.u8(..3) > 0 {
        formula = model.formulas.push(Formula { kind: FormulaKind::Always(Window::UNBOUNDED, formula), span });
    }
    let (id, formula) = ("R".into(), Some(formula));
    model.requirements.push(Requirement {
        id,
        wording: None,
        formula,
        statements: Vec::new(),
        observed,
        is_observer: false,
        span,
    });
    model
}

/// Gives its requirement a second conjunct.
pub fn conjoin(rng: &mut Rng, model: &mut Model) {
    let (first, body, span) = (model.requirements[0].formula.unwrap(), formula(rng, model, 3), Span::default());
    let second = model.formulas.push(Formula { kind: FormulaKind::Always(Window::UNBOUNDED, body), span });
    model.requirements[0].formula = Some(model.formulas.push(Formula { kind: FormulaKind::And(first, second), span }));
}

pub fn signal_of(model: &Model, atom: ExprId) -> usize {
    let mut read = 0;
    model.visit_reads(atom, &mut |signal, _| read = signal.index());
    read
}

fn formula(rng: &mut Rng, model: &mut Model, depth: usize) -> FormulaId {
    use FormulaKind::*;
    let span = Span::default();
    let most = [2, 6, 90][rng.usize(..3)];
    let low = if rng.bool() { 0 } else { rng.i64(0..most) * TICK };
    let bounded = Window { low, high: Some(low + rng.i64(0..most) * TICK) };
    let (window, choice) = (if rng.u8(..3) == 0 { Window::UNBOUNDED } else { bounded }, rng.u8(..16));
    let kind = if depth == 0 || choice == 0 {
        let mut node = |kind, ty| model.exprs.push(Expr { kind, ty, span });
        let signal = node(ExprKind::Signal(SignalId::new(rng.usize(..SIGNALS))), Type::Real);
        let zero = node(ExprKind::Const(Value::Real(0.0)), Type::Real);
        Atom(node(ExprKind::Binary(Binary::Gt, signal, zero), Type::Bool))
    } else {
        let mut operand = || formula(rng, model, depth - 1);
        match choice {
            1 => Not(operand()),
            2 => And(operand(), operand()),
            3 => Or(operand(), operand()),
            4 => Next(operand()),
            5 => Previously(operand()),
            6 => Always(window, operand()),
            7 => Eventually(window, operand()),
            8 => Historically(window, operand()),
            9 => Once(window, operand()),
            10 => Until(window, operand(), operand()),
            11 => Release(window, operand(), operand()),
            12 => Since(window, operand(), operand()),
            _ => Implies(operand(), operand()),
        }
    };
    model.formulas.push(Formula { kind, span })
}

/// Rows of a time and the signals' values, which are NaN where they are missing.
pub fn rows(rng: &mut Rng, ticks_only: bool) -> Vec<(i64, [f64; SIGNALS])> {
    let len = if rng.bool() { rng.usize(1..12) } else { rng.usize(60..260) };
    let [uneven, missing] = [(); 2].map(|()| if ticks_only { 0.0 } else { [0.0, 0.0, 0.01, 0.3][rng.usize(..4)] });
    let (step, mut time) = if ticks_only { (TICK, 0) } else { ([TICK, TICK, 2][rng.usize(..3)], rng.i64(-9..9)) };
    let rates = [(); SIGNALS].map(|()| [(); 2].map(|()| [0.0, 0.01, 0.1, 0.6][rng.usize(..4)]));
    let mut signs = [(); SIGNALS].map(|()| rng.bool());
    let mut row = || {
        time += if rng.f64() < uneven { rng.i64(1..10) } else { step };
        let values = std::array::from_fn(|index| {
            signs[index] ^= rng.f64() < rates[index][usize::from(signs[index])];
            let size = if rng.f64() < missing { f64::NAN } else { f64::from(rng.u8(1..50)) };
            if signs[index] { size } else { -size }
        });
        (time, values)
    };
    (0..len).map(|_| row()).collect()
}
