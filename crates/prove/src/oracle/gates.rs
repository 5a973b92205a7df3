//! Boolean gates, shared and folded, in an embedded SAT solver.

use super::{Answer, Limit, Lit, Stopped};
use batsat::{Callbacks, Solver, SolverInterface, SolverOpts, Var, lbool};
use rustc_hash::FxHashMap;
use std::cell::Cell;

struct Watch<'a> {
    limit: Limit<'a>,
    calls: Cell<u32>,
}

impl Callbacks for Watch<'_> {
    /// The solver asks at every decision, which is too often to read the clock.
    fn stop(&self) -> bool {
        let stop = self.calls.get() > 500 && self.limit.check().is_err();
        if !stop {
            self.calls.set(if self.calls.get() > 500 { 0 } else { self.calls.get() + 1 });
        }
        stop
    }
}

/// Past this, a formula would take gigabytes.
const MAX_VARIABLES: u32 = 2_000_000;

pub(super) struct Gates<'a> {
    solver: Solver<Watch<'a>>,
    limit: Limit<'a>,
    gates: FxHashMap<[Lit; 3], Lit>,
    buffer: Vec<batsat::Lit>,
}

fn native(lit: Lit) -> batsat::Lit {
    batsat::Lit::new(Var::unsafe_from_idx(lit.variable()), !lit.is_negated())
}

impl<'a> Gates<'a> {
    pub fn new(limit: Limit<'a>) -> Self {
        let solver = Solver::new(SolverOpts::default(), Watch { limit, calls: Cell::new(0) });
        let mut gates = Gates { solver, limit, gates: FxHashMap::default(), buffer: Vec::new() };
        let truth = gates.fresh();
        gates.clause(&[truth]);
        gates
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::of(self.solver.new_var_default().idx())
    }

    pub fn clause(&mut self, lits: &[Lit]) {
        self.buffer.clear();
        self.buffer.extend(lits.iter().copied().map(native));
        self.solver.add_clause_reuse(&mut self.buffer);
    }

    pub fn solve(&mut self, assumptions: &[Lit]) -> Answer<bool> {
        self.limit.check()?;
        if self.solver.num_vars() > MAX_VARIABLES {
            return Err(Stopped::OutOfTime);
        }
        self.buffer.clear();
        self.buffer.extend(assumptions.iter().copied().map(native));
        let answer = self.solver.solve_limited(&self.buffer);
        if answer == lbool::UNDEF { Err(Stopped::OutOfTime) } else { Ok(answer == lbool::TRUE) }
    }

    pub fn truth(&self, lit: Lit) -> bool {
        self.solver.value_lit(native(lit)) == lbool::TRUE
    }

    pub fn in_core(&self, lit: Lit) -> bool {
        self.solver.unsat_core_contains_var(native(lit).var())
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        match a {
            Lit::TRUE => b,
            _ if a == Lit::FALSE || a == !b => Lit::FALSE,
            _ if a == b => a,
            _ => self.gate([a, b, Lit::FALSE], |out| [vec![!out, a], vec![!out, b], vec![out, !a, !b]]),
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        self.mux(a.min(b), !a.max(b), a.max(b))
    }

    pub fn mux(&mut self, test: Lit, then: Lit, otherwise: Lit) -> Lit {
        match () {
            () if test.is_negated() => self.mux(!test, otherwise, then),
            () if test == Lit::TRUE || then == otherwise => then,
            () if then == Lit::TRUE || then == test => self.or(test, otherwise),
            () if then == Lit::FALSE || then == !test => self.and(!test, otherwise),
            () if otherwise == Lit::TRUE || otherwise == !test => self.or(!test, then),
            () if otherwise == Lit::FALSE || otherwise == test => self.and(test, then),
            () if then.is_negated() => !self.mux(test, !then, !otherwise),
            () => self.gate([test, then, otherwise], |out| {
                [
                    [!test, !then, out],
                    [!test, then, !out],
                    [test, !otherwise, out],
                    [test, otherwise, !out],
                    // These two follow from the rest, and help to propagate.
                    [!then, !otherwise, out],
                    [then, otherwise, !out],
                ]
            }),
        }
    }

    fn gate<C: AsRef<[Lit]>, const N: usize>(&mut self, key: [Lit; 3], clauses: impl FnOnce(Lit) -> [C; N]) -> Lit {
        if let Some(&out) = self.gates.get(&key) {
            return out;
        }
        let out = self.fresh();
        clauses(out).iter().for_each(|clause| self.clause(clause.as_ref()));
        self.gates.insert(key, out);
        out
    }
}
