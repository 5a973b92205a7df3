//! A model and one mutant of it, side by side on the same inputs.

use crate::fault::Fault;
use crate::flow::Flow;
use crate::seed::{mutant, operands_mut, with_operands};
use ironbird_diagnostic::Span;
use ironbird_ir::formula::{Formula, FormulaKind};
use ironbird_ir::goal::Goal;
use ironbird_ir::model::{
    Assignment, Constraint, Expr, ExprId, ExprKind, Machine, MachineId, Model, Role, Signal, SignalId, StateId, Task,
    Type, Work,
};
use ironbird_ir::op::Binary;
use ironbird_ir::{Arena, Id, Value};
use rustc_hash::FxHashMap;

struct Copier<'a> {
    mutant: &'a Model,
    product: Model,
    /// The mutant's own copy of each signal that the fault can reach. It shares the others.
    signals: Vec<Option<SignalId>>,
    states: FxHashMap<StateId, StateId>,
    span: Span,
}

/// Its one goal is that an output, a channel, or a signal that a requirement reads, differs. The original runs first and has no
/// spans, so a place that can fault is one where only the mutant does.
/// None if nothing can be compared, or a foreign part would have to run twice.
pub fn product(model: &Model, fault: &Fault) -> Option<Model> {
    // A requirement on an inner signal sees a fault that no output shows.
    let mut outputs = model.checked_outputs();
    outputs.extend(model.channels.values());
    outputs.extend(model.requirements.iter().flat_map(|requirement| &requirement.observed));
    outputs.sort_unstable();
    outputs.dedup();
    if outputs.is_empty() || !model.foreign.is_empty() {
        return None;
    }
    let mutant = mutant(model, fault);
    let mut product = Model { rigs: Arena::default(), ..model.clone() };
    (product.requirements, product.goals, product.procedures) = Default::default();
    erase_spans(&mut product);
    let flow = Flow::of(&mutant, []);
    let mut reached = flow.blank();
    flow.spread(fault.owner, 0, &mut reached);
    let signals = mutant.signals.values().zip(reached).map(|(signal, label)| {
        let role = if matches!(signal.role, Role::Input | Role::Output) { Role::Var } else { signal.role };
        label.map(|_| product.signals.push(Signal { role, ..signal.clone() }))
    });
    let signals = signals.collect();
    let mut copier = Copier { mutant: &mutant, product, signals, states: FxHashMap::default(), span: fault.span };
    copier.copy_declarations();
    mutant.tasks.iter().for_each(|task| copier.copy_task(task));
    copier.add_goal(&outputs);
    Some(copier.product)
}

fn erase_spans(model: &mut Model) {
    let erase = |assignment: &mut Assignment| assignment.span = Span::default();
    (0..model.exprs.len()).for_each(|id| model.exprs[Id::new(id)].span = Span::default());
    (0..model.states.len()).for_each(|id| model.states[Id::new(id)].assignments_mut().for_each(erase));
    (0..model.machines.len()).for_each(|id| model.machines[Id::new(id)].defaults.iter_mut().for_each(erase));
    for task in model.tasks.iter_mut().chain(&mut model.observers) {
        if let Work::Equation(equation) = &mut task.work {
            erase(equation);
        }
    }
}

impl Copier<'_> {
    fn signal(&self, id: SignalId) -> SignalId {
        self.signals[id.index()].unwrap_or(id)
    }

    fn node(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.product.exprs.push(Expr { kind, ty, span: self.span })
    }

    /// Every copy has the fault's span, so that all the mutant's traps make one place.
    fn expression(&mut self, id: ExprId) -> ExprId {
        let expr = self.mutant.exprs[id];
        let kind = match with_operands(expr.kind, &mut |operand| self.expression(operand)) {
            ExprKind::Signal(signal) => ExprKind::Signal(self.signal(signal)),
            ExprKind::Prev(signal) => ExprKind::Prev(self.signal(signal)),
            ExprKind::Element { first, index, prev } => ExprKind::Element { first: self.signal(first), index, prev },
            kind => kind,
        };
        self.node(kind, expr.ty)
    }

    fn assignment(&mut self, assignment: &mut Assignment) {
        (assignment.target, assignment.span) = (self.signal(assignment.target), self.span);
        operands_mut(assignment).for_each(|root| *root = self.expression(*root));
    }

    fn copy_declarations(&mut self) {
        let mutant = self.mutant;
        for (id, signal) in mutant.signals.iter() {
            if let Some(copy) = self.signals[id.index()] {
                self.product.signals[copy].initial = signal.initial.map(|initial| self.expression(initial));
            }
        }
        for constraint in &mutant.constraints {
            let condition = self.expression(constraint.condition);
            self.product.constraints.push(Constraint { condition, ..constraint.clone() });
        }
        // A free input is reached only as an element of an array that others write.
        for input in mutant.free_inputs() {
            if let Some(target) = self.signals[input.index()] {
                let value = self.node(ExprKind::Signal(input), mutant.signals[input].ty);
                let work = Work::Equation(Assignment { target, index: None, value, span: self.span });
                self.product.tasks.push(Task { instance: Id::new(0), work });
            }
        }
    }

    fn copy_task(&mut self, task: &Task) {
        let work = match task.work {
            Work::Equation(mut equation) if self.signal(equation.target) != equation.target => {
                self.assignment(&mut equation);
                Work::Equation(equation)
            }
            Work::Machine(id) if self.signals[self.mutant.machines[id].active.index()].is_some() => {
                let first = self.product.states.len();
                let copy = self.machine(id, None);
                for state in (first..self.product.states.len()).map(StateId::new) {
                    self.product.states[state]
                        .transitions
                        .iter_mut()
                        .for_each(|it| it.target = self.states[&it.target]);
                }
                Work::Machine(copy)
            }
            _ => return,
        };
        self.product.tasks.push(Task { instance: task.instance, work });
    }

    /// Its transitions still lead to the mutant's states.
    fn machine(&mut self, id: MachineId, parent: Option<StateId>) -> MachineId {
        let mut machine = Machine { parent, ..self.mutant.machines[id].clone() };
        machine.active = self.signal(machine.active);
        machine.defaults.iter_mut().for_each(|default| self.assignment(default));
        let originals = std::mem::take(&mut machine.states);
        let copy = self.product.machines.push(machine);
        for original in originals {
            let mut state = self.mutant.states[original].clone();
            state.machine = copy;
            state.assignments_mut().for_each(|assignment| self.assignment(assignment));
            let roots = state.transitions.iter_mut().flat_map(|it| [&mut it.after, &mut it.guard]).flatten();
            roots.for_each(|root| *root = self.expression(*root));
            let children = std::mem::take(&mut state.children);
            let state = self.product.states.push(state);
            self.states.insert(original, state);
            self.product.machines[copy].states.push(state);
            self.product.states[state].children =
                children.iter().map(|&child| self.machine(child, Some(state))).collect();
        }
        copy
    }

    fn add_goal(&mut self, outputs: &[SignalId]) {
        let mut differs = self.node(ExprKind::Const(Value::Bool(false)), Type::Bool);
        for &output in outputs {
            if let Some(copy) = self.signals[output.index()] {
                let ty = self.mutant.signals[output].ty;
                let [right, faulty] = [output, copy].map(|signal| self.node(ExprKind::Signal(signal), ty));
                let one = self.node(ExprKind::Binary(Binary::Ne, right, faulty), Type::Bool);
                differs = self.node(ExprKind::Binary(Binary::Or, differs, one), Type::Bool);
            }
        }
        let span = self.span;
        let formula = self.product.formulas.push(Formula { kind: FormulaKind::Atom(differs), span });
        self.product.goals.push(Goal { name: "differs".into(), formula, followers: Vec::new(), span });
    }
}
