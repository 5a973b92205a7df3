//! Boolean gates, shared and folded, in an embedded SAT solver.

use super::{Answer, Limit, Lit, Stopped};
use batsat::{Callbacks, Solver, SolverInterface, SolverOpts, Var, lbool};
use rustc_hash::FxHashMap;
use std::cell::Cell;

struct Watch<'a> {
    limit: Limit<'a>,
    calls: Cell<u32>,
    /// How many more decisions it may make before its effort is counted.
    decisions: Cell<u64>,
}

impl Callbacks for Watch<'_> {
    /// The solver asks at every decision, which is too often to read the clock.
    fn stop(&self) -> bool {
        if self.decisions.replace(self.decisions.get().saturating_sub(1)) == 0 {
            return true;
        }
        let stop = self.calls.get() > 500 && self.limit.check().is_err();
        if !stop {
            self.calls.set(if self.calls.get() > 500 { 0 } else { self.calls.get() + 1 });
        }
        stop
    }
}

/// Past this, a formula would take gigabytes.
const MAX_VARIABLES: u32 = 2_000_000;
/// The effort of making a variable and its clauses.
const VARIABLE_EFFORT: u64 = 5;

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
        let solver = Solver::new(SolverOpts::default(), Watch { limit, calls: Cell::new(0), decisions: Cell::new(0) });
        let mut gates = Gates { solver, limit, gates: FxHashMap::default(), buffer: Vec::new() };
        let truth = gates.fresh();
        gates.clause(&[truth]);
        gates
    }

    pub fn fresh(&mut self) -> Lit {
        self.limit.spend(VARIABLE_EFFORT);
        Lit::of(self.solver.new_var_default().idx())
    }

    pub fn clause(&mut self, lits: &[Lit]) {
        self.buffer.clear();
        self.buffer.extend(lits.iter().copied().map(native));
        self.solver.add_clause_reuse(&mut self.buffer);
    }

    pub fn solve(&mut self, assumptions: &[Lit]) -> Answer<bool> {
        if self.solver.num_vars() > MAX_VARIABLES {
            return Err(Stopped::OutOfTime);
        }
        self.buffer.clear();
        self.buffer.extend(assumptions.iter().copied().map(native));
        let mut decisions = self.limit.effort.map_or(u64::MAX, |_| 2000);
        loop {
            self.limit.check()?;
            self.solver.cb_mut().decisions.set(decisions);
            let (before, answer) = (self.solver.num_propagations(), self.solver.solve_limited(&self.buffer));
            self.limit.spend(self.solver.num_propagations() - before + 1);
            if answer != lbool::UNDEF {
                return Ok(answer == lbool::TRUE);
            }
            decisions = decisions.saturating_add(decisions / 2);
        }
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
