//! Puts faults into a model. The model's expressions stay as they are, for whatever else reads them.

use crate::batch::Batches;
use crate::fault::{Change, Fault, Owner};
use ironbird_diagnostic::Span;
use ironbird_ir::Value;
use ironbird_ir::model::{
    Assignment, Expr, ExprId, ExprKind, Index, InstanceId, Model, Role, Signal, SignalId, StateId, Transition, Type,
    Work,
};
use ironbird_ir::op::Binary;
use rustc_hash::FxHashMap;

/// A fault's number, from 1.
type Number = i64;
/// With the new target of a transition, or none if it is missing.
type Redirection = (Number, Option<StateId>);

/// For each owner, a selector and a variable that copies it. Without them, its faults are all on.
type Selectors = FxHashMap<Owner, [SignalId; 2]>;

struct Seeder<'a> {
    model: Model,
    selectors: &'a Selectors,
    in_exprs: FxHashMap<(Owner, ExprId), Vec<(Number, Change)>>,
    in_transitions: FxHashMap<(StateId, usize), Vec<Redirection>>,
    owner: Owner,
}

pub struct Seeded {
    /// While all selectors are 0, it is the original.
    pub model: Model,
    /// For each fault: a local that is its selector, and the value of that which switches it on.
    pub switches: Vec<(SignalId, Value)>,
    /// The faults of one have different selectors.
    pub batches: Batches,
}

pub fn seed(model: &Model, faults: &[&Fault]) -> Seeded {
    let batches = Batches::of(&behind_selectors(model, faults, |_| 0).0, faults);
    let (model, selectors) = behind_selectors(model, faults, |owner| batches.keys[&owner]);
    let switches = (1..).zip(faults).map(|(number, fault)| (selectors[&fault.owner][0], Value::Int(number))).collect();
    Seeded { model, switches, batches }
}

/// Owners with the same key share a selector.
fn behind_selectors(model: &Model, faults: &[&Fault], key: impl Fn(Owner) -> usize) -> (Model, Selectors) {
    let (mut model, mut by_key, mut selectors) = (model.clone(), FxHashMap::default(), Selectors::default());
    for fault in faults {
        selectors.insert(fault.owner, *by_key.entry(key(fault.owner)).or_insert_with(|| add_selector(&mut model)));
    }
    (rewrite(model, faults, &selectors), selectors)
}

fn add_selector(model: &mut Model) -> [SignalId; 2] {
    let (name, instance, ty, span) = (String::from("fault"), InstanceId::new(0), Type::Int, Span::default());
    let local = Signal { name, instance, role: Role::Local, ty, unit: None, range: None, initial: None, span };
    let selector = model.signals.push(local.clone());
    // Work on a local is done ahead of each case, which for thousands of faults would cost more than a short case.
    let initial = Some(model.exprs.push(Expr { kind: ExprKind::Signal(selector), ty, span }));
    [selector, model.signals.push(Signal { role: Role::Var, initial, ..local })]
}

/// The model with one fault, always on.
pub(crate) fn mutant(model: &Model, fault: &Fault) -> Model {
    rewrite(model.clone(), &[fault], &Selectors::default())
}

fn rewrite(model: Model, faults: &[&Fault], selectors: &Selectors) -> Model {
    let (in_exprs, in_transitions) = Default::default();
    let mut seeder = Seeder { model, selectors, in_exprs, in_transitions, owner: Owner::Task(0) };
    let mut owners = Vec::new();
    for (number, fault) in (1..).zip(faults) {
        owners.push(fault.owner);
        match fault.change {
            Change::Replace(id, _) | Change::Shift(id, _) => {
                seeder.in_exprs.entry((fault.owner, id)).or_default().push((number, fault.change));
            }
            Change::Redirect(state, position, target) => {
                seeder.in_transitions.entry((state, position)).or_default().push((number, target));
            }
        }
    }
    owners.sort_unstable();
    owners.dedup();
    owners.into_iter().for_each(|owner| seeder.seed(owner));
    seeder.model
}

/// The same operator on other operands.
pub(crate) fn with_operands(kind: ExprKind, map: &mut dyn FnMut(ExprId) -> ExprId) -> ExprKind {
    match kind {
        ExprKind::Const(_) | ExprKind::Time | ExprKind::Signal(_) | ExprKind::Prev(_) => kind,
        ExprKind::Element { first, index, prev } => {
            ExprKind::Element { first, index: Index { position: map(index.position), ..index }, prev }
        }
        ExprKind::Bounded(index) => ExprKind::Bounded(Index { position: map(index.position), ..index }),
        ExprKind::Unary(op, a) => ExprKind::Unary(op, map(a)),
        ExprKind::Binary(op, a, b) => ExprKind::Binary(op, map(a), map(b)),
        ExprKind::If(a, b, c) => ExprKind::If(map(a), map(b), map(c)),
    }
}

pub(crate) fn operands_mut(assignment: &mut Assignment) -> impl Iterator<Item = &mut ExprId> {
    assignment.index.iter_mut().map(|index| &mut index.position).chain([&mut assignment.value])
}

impl Seeder<'_> {
    fn seed(&mut self, owner: Owner) {
        self.owner = owner;
        let position = match owner {
            Owner::Task(position) => position,
            Owner::Param(id) => {
                self.model.signals[id].initial = self.model.signals[id].initial.map(|initial| self.root(initial));
                return;
            }
        };
        match self.model.tasks[position].work {
            Work::Equation(mut equation) => {
                self.assignment(&mut equation);
                self.model.tasks[position].work = Work::Equation(equation);
            }
            Work::Machine(outermost) => {
                let mut machines = Vec::new();
                self.model.visit_machines(outermost, &mut |id, machine| machines.push((id, machine.clone())));
                for (id, mut machine) in machines {
                    machine.defaults.iter_mut().for_each(|default| self.assignment(default));
                    machine.states.iter().for_each(|&state| self.state(state));
                    self.model.machines[id] = machine;
                }
            }
            Work::Foreign(_) => {}
        }
    }

    fn assignment(&mut self, assignment: &mut Assignment) {
        operands_mut(assignment).for_each(|root| *root = self.root(*root));
    }

    fn state(&mut self, id: StateId) {
        let mut state = self.model.states[id].clone();
        let originals = state.transitions.clone();
        state.assignments_mut().for_each(|assignment| self.assignment(assignment));
        let seeded = std::mem::take(&mut state.transitions);
        for (position, (original, mut transition)) in originals.into_iter().zip(seeded).enumerate() {
            [&mut transition.after, &mut transition.guard].into_iter().flatten().for_each(|it| *it = self.root(*it));
            for (number, target) in self.in_transitions.remove(&(id, position)).unwrap_or_default() {
                let [yes, no] = [true, false].map(|value| self.node(ExprKind::Const(Value::Bool(value)), Type::Bool));
                if let Some(target) = target {
                    let guard = Some(self.switched(number, original.guard.unwrap_or(yes), no));
                    state.transitions.push(Transition { guard, target, ..original.clone() });
                } else {
                    transition.guard = Some(self.switched(number, no, transition.guard.unwrap_or(yes)));
                }
            }
            state.transitions.push(transition);
        }
        self.model.states[id] = state;
    }

    fn node(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.model.exprs.push(Expr { kind, ty, span: Span::default() })
    }

    fn selector_is(&mut self, op: Binary, number: Number) -> Option<ExprId> {
        let switch = self.selectors.get(&self.owner)?[usize::from(matches!(self.owner, Owner::Task(_)))];
        let switch = self.node(ExprKind::Signal(switch), Type::Int);
        let number = self.node(ExprKind::Const(Value::Int(number)), Type::Int);
        Some(self.node(ExprKind::Binary(op, switch, number), Type::Bool))
    }

    fn choose(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        self.model.exprs.push(Expr { kind: ExprKind::If(condition, then, otherwise), ..self.model.exprs[then] })
    }

    fn switched(&mut self, number: Number, on: ExprId, off: ExprId) -> ExprId {
        self.selector_is(Binary::Eq, number).map_or(on, |is_on| self.choose(is_on, on, off))
    }

    /// One test skips all the switches of an expression, so a tick costs little more than the original's.
    fn root(&mut self, id: ExprId) -> ExprId {
        let mut numbers = Vec::new();
        let seeded = self.expression(id, &mut numbers);
        let (Some(&least), Some(&most)) = (numbers.iter().min(), numbers.iter().max()) else { return id };
        let (Some(from), Some(to)) = (self.selector_is(Binary::Ge, least), self.selector_is(Binary::Le, most)) else {
            return seeded;
        };
        let is_inside = self.node(ExprKind::Binary(Binary::And, from, to), Type::Bool);
        self.choose(is_inside, seeded, id)
    }

    fn expression(&mut self, id: ExprId, numbers: &mut Vec<Number>) -> ExprId {
        let (expr, before) = (self.model.exprs[id], numbers.len());
        let kind = with_operands(expr.kind, &mut |operand| self.expression(operand, numbers));
        let mut seeded = if numbers.len() > before { self.model.exprs.push(Expr { kind, ..expr }) } else { id };
        for (number, change) in self.in_exprs.get(&(self.owner, id)).cloned().unwrap_or_default() {
            let kind = match change {
                Change::Replace(_, kind) => kind,
                Change::Shift(_, by) => {
                    ExprKind::Binary(Binary::Add, id, self.node(ExprKind::Const(Value::Int(by)), Type::Duration))
                }
                Change::Redirect(..) => continue,
            };
            let faulty = self.model.exprs.push(Expr { kind, ..expr });
            seeded = self.switched(number, faulty, seeded);
            numbers.push(number);
        }
        seeded
    }
}
