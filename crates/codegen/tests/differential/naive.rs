//! Runs a model straight from the language's rules: every value is checked and copied, and nothing is optimised.
//! `None` is a fault.

use ironbird_ir::model::{Assignment, ExprId, ExprKind, Index, MachineId, Model, Role, SignalId, StateId, Work};
use ironbird_ir::op::{Binary, finite};
use ironbird_ir::{Value, Word};

pub struct Naive<'a> {
    model: &'a Model,
    pub now: Vec<Word>,
    before: Vec<Word>,
    time: i64,
    entered: Vec<i64>,
}

impl<'a> Naive<'a> {
    pub fn start(model: &'a Model, tuned: &[(SignalId, Word)]) -> Option<Self> {
        let now = vec![0; model.signals.len()];
        let mut this = Naive { model, before: now.clone(), now, time: 0, entered: vec![0; model.states.len()] };
        // Enough rounds for the longest chain of parameters.
        for _ in 0..4 {
            for (id, signal) in model.signals.iter() {
                let tuned = tuned.iter().find(|tuned| tuned.0 == id).map(|tuned| tuned.1);
                this.now[id.index()] = tuned.or(signal.initial.map_or(Some(0), |initial| this.evaluate(initial)))?;
            }
        }
        model.machines.values().for_each(|machine| this.now[machine.active.index()] = machine.states.len() as Word);
        model
            .machines
            .values()
            .filter(|machine| machine.parent.is_none())
            .for_each(|machine| this.now[machine.active.index()] = 0);
        this.before.clone_from(&this.now);
        for task in &model.tasks {
            if let Work::Machine(machine) = task.work {
                this.enter(machine, &[])?;
            }
        }
        this.before.clone_from(&this.now);
        for task in &model.tasks {
            if let Work::Equation(equation) = task.work
                && model.signals[equation.target].role == Role::Follower
            {
                this.assign(&[equation])?;
                this.before.clone_from(&this.now);
            }
        }
        Some(this)
    }

    pub fn tick(&mut self) -> Option<()> {
        let model = self.model;
        self.time += model.tick;
        for task in model.tasks.iter() {
            match task.work {
                _ if self.time % model.instances[task.instance].period != 0 => {}
                Work::Equation(equation) => self.assign(&[equation])?,
                Work::Machine(machine) => {
                    self.react(machine)?;
                    self.equations(machine)?;
                }
                Work::Foreign(_) => unreachable!("a specimen has none"),
            }
        }
        self.before.clone_from(&self.now);
        Some(())
    }

    fn evaluate(&self, id: ExprId) -> Option<Word> {
        let expr = self.model.exprs[id];
        let kind = |operand: ExprId| self.model.exprs[operand].ty.kind();
        let word = match expr.kind {
            ExprKind::Const(value) => value.word(),
            ExprKind::Time => self.time as Word,
            ExprKind::Signal(signal) | ExprKind::Prev(signal)
                if self.time == 0 && self.model.signals[signal].role == Role::Follower =>
            {
                self.followed(signal)?
            }
            ExprKind::Signal(signal) => self.now[signal.index()],
            ExprKind::Prev(signal) => self.before[signal.index()],
            ExprKind::Element { first, index, prev } => {
                (if prev { &self.before } else { &self.now })[first.index() + self.position(index)?]
            }
            ExprKind::Bounded(index) => self.position(index)? as Word,
            ExprKind::Unary(op, a) => op.apply(kind(a), self.evaluate(a)?).ok()?,
            ExprKind::Binary(op, a, b) => match (op, self.evaluate(a)?) {
                (Binary::And, 0) => 0,
                (Binary::Or, 1) => 1,
                (_, left) => op.apply(kind(a), left, self.evaluate(b)?).ok()?,
            },
            ExprKind::If(test, a, b) => self.evaluate(if self.evaluate(test)? == 1 { a } else { b })?,
        };
        finite(expr.ty.kind(), word).ok()
    }

    /// A follower's value at time 0, when nothing has a past.
    fn followed(&self, follower: SignalId) -> Option<Word> {
        let value = self.model.tasks.iter().find_map(|task| match task.work {
            Work::Equation(equation) if equation.target == follower => Some(equation.value),
            _ => None,
        });
        Naive { now: self.now.clone(), before: self.now.clone(), entered: Vec::new(), ..*self }.evaluate(value.unwrap())
    }

    fn position(&self, index: Index) -> Option<usize> {
        self.evaluate(index.position).filter(|&position| position < index.len.into()).map(|position| position as usize)
    }

    fn assign(&mut self, assignments: &[Assignment]) -> Option<()> {
        for assignment in assignments {
            let element = assignment.index.map_or(Some(0), |index| self.position(index))?;
            let (word, signal) = (self.evaluate(assignment.value)?, &self.model.signals[assignment.target]);
            signal.range.is_none_or(|range| range.contains(Value::from_word(signal.ty.kind(), word))).then_some(())?;
            self.now[assignment.target.index() + element] = word;
        }
        Some(())
    }

    fn active(&self, machine: MachineId) -> StateId {
        let machine = &self.model.machines[machine];
        machine.states[self.now[machine.active.index()] as usize]
    }

    /// Gives the machine in which a transition changed the active state, if one did.
    fn react(&mut self, machine: MachineId) -> Option<Option<MachineId>> {
        let (model, source) = (self.model, self.active(machine));
        for transition in &model.states[source].transitions {
            let elapsed = (self.time - self.entered[source.index()]) as Word;
            if transition.after.map_or(Some(0), |after| self.evaluate(after))? > elapsed
                || transition.guard.map_or(Some(1), |guard| self.evaluate(guard))? == 0
            {
                continue;
            }
            let path: Vec<StateId> = model.ancestry(transition.target).collect();
            let mut around = model.ancestry(source).map(|state| model.states[state].machine);
            let domain =
                around.find(|&around| path.iter().any(|&state| model.states[state].machine == around)).unwrap();
            self.exit(domain)?;
            self.assign(&transition.action)?;
            self.enter(domain, &path)?;
            return Some(Some(domain));
        }
        for &child in &model.states[source].children {
            if let Some(domain) = self.react(child)?
                && model.ancestry(source).any(|state| model.states[state].machine == domain)
            {
                return Some(Some(domain));
            }
        }
        Some(None)
    }

    fn exit(&mut self, id: MachineId) -> Option<()> {
        let (state, machine) = (&self.model.states[self.active(id)], &self.model.machines[id]);
        state.children.iter().try_for_each(|&child| self.exit(child))?;
        self.now[machine.active.index()] = machine.states.len() as Word;
        self.assign(&state.exit)
    }

    fn enter(&mut self, id: MachineId, path: &[StateId]) -> Option<()> {
        let machine = &self.model.machines[id];
        let position = machine.states.iter().position(|state| path.contains(state)).unwrap_or(0);
        self.now[machine.active.index()] = position as Word;
        self.entered[machine.states[position].index()] = self.time;
        let state = &self.model.states[machine.states[position]];
        self.assign(&state.entry)?;
        state.children.iter().try_for_each(|&child| self.enter(child, path))
    }

    fn equations(&mut self, id: MachineId) -> Option<()> {
        let state = &self.model.states[self.active(id)];
        self.assign(&self.model.machines[id].defaults)?;
        self.assign(&state.equations)?;
        state.children.iter().try_for_each(|&child| self.equations(child))
    }
}
