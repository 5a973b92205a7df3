//! What each operator means, as planes. Negations are pushed inwards on the way.

use crate::program::{Op, Plane, Program};
use crate::timeline::Reach;
use ironbird_diagnostic::Span;
use ironbird_ir::Value;
use ironbird_ir::formula::{FormulaId, FormulaKind, Window};
use ironbird_ir::model::{ExprKind, Model};

/// At each instant a formula is violated, awaits an event, is open, or is true. Plane `k` is set from step `k + 1` of
/// that order on, so `and`, `or` and the temporal operators work on each plane alone.
type Levels<T> = [T; 3];

pub const UNBROKEN: usize = 0;
pub const UNAWAITED: usize = 1;
pub const TRUE: usize = 2;

const VIOLATED: Levels<bool> = [false; 3];
const AWAITING: Levels<bool> = [true, false, false];
const OPEN: Levels<bool> = [true, true, false];
const HOLDING: Levels<bool> = [true; 3];

#[derive(Clone, Copy)]
pub struct Status {
    pub levels: Levels<Plane>,
    /// True and not vacuously so; or an unbounded `always` with some instances fulfilled and the rest open.
    pub fulfilled: Plane,
    /// Whether the second can occur.
    in_part: bool,
}

/// Where an atom's values are among the inputs, and where those that tell if it is missing.
pub type Inputs<'a> = &'a dyn Fn(FormulaId) -> (usize, Option<usize>);

/// A conjunct at the top of a requirement.
#[derive(Clone)]
pub struct Meaning {
    pub program: Program,
    pub status: Status,
    /// An `always` has an instance at every instant, and anything else one at the first.
    pub is_always: bool,
    /// For each `=>`, where its premise held while it mattered.
    pub triggers: Vec<(FormulaId, Plane)>,
    pub span: Span,
}

/// The conjuncts of a formula, or of its negation.
pub fn conjuncts(model: &Model, formula: FormulaId, positive: bool, inputs: Inputs, out: &mut Vec<Meaning>) {
    let span = model.formulas[formula].span;
    let (body, is_always) = match (model.formulas[formula].kind, positive) {
        (FormulaKind::Not(f), _) => return conjuncts(model, f, !positive, inputs, out),
        (FormulaKind::Initially(f), _) => return conjuncts(model, f, positive, inputs, out),
        (FormulaKind::And(f, g), true) | (FormulaKind::Or(f, g), false) => {
            return [f, g].into_iter().for_each(|side| conjuncts(model, side, positive, inputs, out));
        }
        (FormulaKind::Always(Window::UNBOUNDED, f), true) | (FormulaKind::Eventually(Window::UNBOUNDED, f), false) => {
            (f, true)
        }
        _ => (formula, false),
    };
    let mut reading = Reading { model, inputs, program: Program::default(), triggers: Vec::new() };
    let no = reading.program.constant(false);
    let asked = if is_always { reading.program.not(no) } else { reading.program.step(false, no, true) };
    let mut status = reading.status(body, positive, asked);
    let Reading { program, mut triggers, .. } = reading;
    let triggered = triggers.iter_mut().map(|(_, plane)| plane);
    let mut outputs: Vec<_> = status.levels.iter_mut().chain([&mut status.fulfilled]).chain(triggered).collect();
    let program = program.pruned(&mut outputs);
    out.push(Meaning { program, status, is_always, triggers, span });
}

struct Reading<'a> {
    model: &'a Model,
    inputs: Inputs<'a>,
    program: Program,
    triggers: Vec<(FormulaId, Plane)>,
}

impl Reading<'_> {
    /// `asked` is where the formula around has a use for this one.
    fn status(&mut self, formula: FormulaId, positive: bool, asked: Plane) -> Status {
        use FormulaKind::*;
        let kind = self.model.formulas[formula].kind;
        let ahead = kind.is_future();
        match kind {
            Atom(_) => self.atom(formula, positive),
            Not(f) => self.status(f, !positive, asked),
            Initially(f) => self.status(f, positive, asked),
            And(f, g) | Or(f, g) => {
                let (f, g) = (self.status(f, positive, asked), self.status(g, positive, asked));
                if matches!(kind, And(..)) == positive { self.both(f, g) } else { self.either(f, g) }
            }
            Implies(premise, conclusion) => self.implication(formula, premise, conclusion, positive, asked),
            Next(f) | Previously(f) => {
                let asked = self.program.step(!ahead, asked, false);
                let f = self.status(f, positive, asked);
                self.neighbour(ahead, f, positive)
            }
            Always(window, g) | Historically(window, g) => {
                self.binary(ahead, None, g, window, !positive, positive, asked)
            }
            Eventually(window, g) | Once(window, g) => self.binary(ahead, None, g, window, positive, positive, asked),
            Until(window, f, g) | Since(window, f, g) => {
                self.binary(ahead, Some(f), g, window, positive, positive, asked)
            }
            Release(window, f, g) => self.binary(ahead, Some(f), g, window, !positive, positive, asked),
        }
    }

    fn plain(plane: Plane) -> Status {
        Status { levels: [plane; 3], fulfilled: plane, in_part: false }
    }

    fn atom(&mut self, formula: FormulaId, positive: bool) -> Status {
        let p = &mut self.program;
        if let FormulaKind::Atom(atom) = self.model.formulas[formula].kind
            && let ExprKind::Const(Value::Bool(value)) = self.model.exprs[atom].kind
        {
            return Self::plain(p.constant(value == positive));
        }
        let (value, missing) = (self.inputs)(formula);
        let (value, missing) = (p.add(Op::Input(value)), p.add(missing.map_or(Op::Const(false), Op::Input)));
        let (value, known) = (if positive { value } else { p.not(value) }, p.not(missing));
        let (unbroken, holds) = (p.or(value, missing), p.and(value, known));
        Status { levels: [unbroken, unbroken, holds], fulfilled: holds, in_part: false }
    }

    /// True, or fulfilled in part.
    fn accepted(&mut self, f: Status) -> Plane {
        if f.in_part { self.program.or(f.levels[TRUE], f.fulfilled) } else { f.levels[TRUE] }
    }

    fn both(&mut self, f: Status, g: Status) -> Status {
        let (first, second, p) = (self.accepted(f), self.accepted(g), &mut self.program);
        let (left, right) = (p.and(f.fulfilled, second), p.and(first, g.fulfilled));
        let levels = [0, 1, 2].map(|k| p.and(f.levels[k], g.levels[k]));
        Status { levels, fulfilled: p.or(left, right), in_part: f.in_part || g.in_part }
    }

    fn either(&mut self, f: Status, g: Status) -> Status {
        let p = &mut self.program;
        let levels = [0, 1, 2].map(|k| p.or(f.levels[k], g.levels[k]));
        Status { levels, fulfilled: p.or(f.fulfilled, g.fulfilled), in_part: f.in_part || g.in_part }
    }

    fn implication(&mut self, id: FormulaId, f: FormulaId, g: FormulaId, positive: bool, asked: Plane) -> Status {
        let left = self.status(f, !positive, asked);
        let p = &mut self.program;
        // A premise held if its negation is violated, or still awaits its event.
        let held = if positive { p.not(left.levels[UNAWAITED]) } else { left.levels[TRUE] };
        let triggered = p.and(asked, held);
        self.triggers.push((id, triggered));
        // A count is not worth keeping the whole trace for.
        let asked = if p.revisable[triggered] { asked } else { triggered };
        let right = self.status(g, positive, asked);
        if !positive {
            return self.both(left, right);
        }
        Status {
            fulfilled: self.program.and(held, right.fulfilled),
            in_part: right.in_part,
            ..self.either(left, right)
        }
    }

    fn neighbour(&mut self, ahead: bool, f: Status, positive: bool) -> Status {
        let fill = match (ahead, positive) {
            (true, _) => OPEN,
            (false, true) => VIOLATED,
            (false, false) => HOLDING,
        };
        let levels = [0, 1, 2].map(|k| self.program.step(ahead, f.levels[k], fill[k]));
        Status { levels, fulfilled: self.program.step(ahead, f.fulfilled, fill[TRUE]), ..f }
    }

    /// An operator that `seeks` one instant of `g`, or else demands all. Without `f`, nothing cuts that short.
    #[expect(clippy::too_many_arguments)]
    fn binary(
        &mut self,
        ahead: bool,
        f: Option<FormulaId>,
        g: FormulaId,
        window: Window,
        seeks: bool,
        positive: bool,
        asked: Plane,
    ) -> Status {
        let f = match f {
            Some(f) => {
                let asked = self.spread(ahead, asked, Window { low: 0, ..window });
                self.status(f, positive, asked)
            }
            None => Self::plain(self.program.constant(seeks)),
        };
        let asked = self.spread(ahead, asked, window);
        let g = self.status(g, positive, asked);
        if seeks { self.until(ahead, f, g, window) } else { self.release(ahead, f, g, window) }
    }

    /// The instants in the windows of those that are asked for.
    fn spread(&mut self, ahead: bool, asked: Plane, window: Window) -> Plane {
        let yes = self.program.constant(true);
        if !ahead && window.high.is_none() { yes } else { self.program.until(!ahead, yes, asked, window, false) }
    }

    fn until(&mut self, ahead: bool, f: Status, mut g: Status, window: Window) -> Status {
        let (kept, p) = (self.accepted(f), &mut self.program);
        let fill = match (ahead, window.high) {
            (false, _) => VIOLATED,
            (true, Some(_)) => OPEN,
            (true, None) => AWAITING,
        };
        // What is open is no witness.
        if fill == AWAITING {
            g.levels[UNAWAITED] = g.levels[TRUE];
        }
        if ahead && g.in_part {
            (g.fulfilled, g.in_part) = (p.and(g.fulfilled, g.levels[TRUE]), false);
        }
        let levels = [0, 1, 2].map(|k| p.until(ahead, f.levels[k], g.levels[k], window, fill[k]));
        Status { levels, fulfilled: p.until(ahead, kept, g.fulfilled, window, false), in_part: f.in_part || g.in_part }
    }

    /// `not (not f until not g)`, or the same with `since`.
    fn dual(&mut self, ahead: bool, f: Plane, g: Plane, window: Window, fill: bool) -> Plane {
        let p = &mut self.program;
        let (f, g) = (p.not(f), p.not(g));
        let broken = p.until(ahead, f, g, window, !fill);
        p.not(broken)
    }

    fn release(&mut self, ahead: bool, f: Status, g: Status, window: Window) -> Status {
        let fill = if ahead && window.high.is_some() { OPEN } else { HOLDING };
        let levels = [0, 1, 2].map(|k| self.dual(ahead, f.levels[k], g.levels[k], window, fill[k]));
        let has_instances = ahead && window.high.is_none();
        let accepted = if has_instances {
            levels[UNAWAITED]
        } else {
            // Beyond either end lies what was not tested.
            let (f, g) = (self.accepted(f), self.accepted(g));
            self.dual(ahead, f, g, window, window.high.is_none())
        };
        let p = &mut self.program;
        let unreleased = p.not(f.levels[TRUE]);
        let inside = p.until(ahead, unreleased, g.fulfilled, window, false);
        let early = p.any(ahead, f.fulfilled, Reach { low: 0, high: window.low, strict: true }, false);
        let tested = p.or(inside, early);
        Status { levels, fulfilled: p.and(accepted, tested), in_part: has_instances || f.in_part || g.in_part }
    }
}
