//! A whole tick of a step as formulas.

use super::execute::{Execution, Fault};
use super::view::{self, View, number};
use super::{Bounds, Input, Latch, System};
use crate::graph::{Graph, NodeId, Op};
use crate::{Numbers, Question};
use ironbird_ir::model::{Model, Signal, Type};
use ironbird_ir::op::Binary;
use ironbird_ir::step::{Purpose, Slot, Statement};
use ironbird_ir::{Kind, Value, Word};
use rustc_hash::{FxHashMap, FxHashSet};

const INT_BOUNDS: Bounds = (i64::MIN as i128, i64::MAX as i128);

/// One tick of a question's step, encoded.
pub(crate) struct Tick {
    /// With every latch and input, and no goals.
    pub system: System,
    /// Each slot at the end of the tick.
    pub(super) memory: Vec<NodeId>,
    /// In the order in which the tick meets them.
    pub(super) faults: Vec<Fault>,
    /// How many of them are the system's own. The rest are its observers'.
    pub(super) own_faults: usize,
    pub(super) assumptions: Vec<NodeId>,
    /// The latch that counts ticks.
    pub(super) clock: usize,
}

/// What a slot holds when a tick begins.
#[derive(Clone, Copy)]
enum Held {
    Constant,
    Latch(View),
    /// Always what an earlier slot holds.
    Copy(Slot),
}

impl Tick {
    /// The step has no foreign parts.
    pub fn encode(question: &Question) -> Tick {
        let mut held = vec![Held::Constant; question.initial.len()];
        written(question.step.tick()).into_iter().for_each(|slot| held[slot] = Held::Latch(View::plain(slot)));
        let time = question.step.layout.time;
        held[time] = Held::Latch(View { is_clock: true, ..View::plain(time) });
        // A first encoding shows what each slot is for.
        let draft = Tick::with(question, &held, false);
        let mut originals = FxHashMap::default();
        let views = view::choose(&draft.system, draft.clock);
        for (latch, view) in draft.system.latches.iter().zip(views) {
            let slot = latch.view.slot;
            let original = *originals.entry((latch.next, latch.initial)).or_insert(slot);
            held[slot] = match view {
                None => Held::Constant,
                Some(view) if original == slot || slot == time => Held::Latch(view),
                Some(_) => Held::Copy(original),
            };
        }
        Tick::with(question, &held, true)
    }

    fn with(question: &Question, held: &[Held], cancel_clock: bool) -> Tick {
        let Question { model, step, initial, .. } = *question;
        let mut graph = Graph::new(question.numbers == Numbers::Ideal);
        let views = held.iter().filter_map(|held| if let Held::Latch(view) = held { Some(*view) } else { None });
        let views = views.filter(|view| !question.inputs.iter().any(|&input| step.layout.signal(input) == view.slot));
        let observers = written(step.after.iter());
        let latch =
            |(index, view): (usize, View)| latch(question, &mut graph, index, view, observers.contains(&view.slot));
        let mut latches: Vec<Latch> = views.enumerate().map(latch).collect();
        let clock = latches.iter().position(|latch| latch.view.slot == step.layout.time).expect("a tick counts time");
        graph.clock = cancel_clock.then_some(latches[clock].node);
        let time = latches[clock].view.slot_value(&mut graph, latches[clock].node, latches[clock].node);

        let constant = |(slot, &word): (Slot, &Word)| {
            let kind = describe(question, slot).1;
            graph.constant(kind, number(kind, word))
        };
        let mut memory: Vec<NodeId> = initial.iter().enumerate().map(constant).collect();
        for latch in &latches {
            memory[latch.view.slot] = latch.view.slot_value(&mut graph, latch.node, time);
        }
        for (slot, held) in held.iter().enumerate() {
            if let Held::Copy(original) = *held {
                memory[slot] = memory[original];
            }
        }
        let (mut inputs, mut assumptions) = (Vec::new(), Vec::new());
        for (position, &id) in question.inputs.iter().enumerate() {
            let input = input(model, &model.signals[id], position, &mut graph, &mut assumptions);
            memory[step.layout.signal(id)] = input.node;
            inputs.push(input);
        }

        let mut execution = Execution::new(&mut graph, &step.terms, memory);
        step.before.iter().chain(&step.system).for_each(|statement| execution.statement(statement));
        let own_faults = execution.faults.len();
        step.after.iter().for_each(|statement| execution.statement(statement));
        let Execution { memory, faults, .. } = execution;
        for latch in &mut latches {
            latch.next = latch.view.latch_value(&mut graph, memory[latch.view.slot], memory[step.layout.time]);
        }
        assumptions.extend(question.assumption.iter().flat_map(|&slot| graph.conjuncts(memory[slot])));
        let alive = graph.bool(true);
        let system =
            System { graph, latches, inputs, assumed: alive, alive, goals: Vec::new(), tick: model.tick.into() };
        Tick { system, memory, faults, own_faults, assumptions, clock }
    }

    /// Of every node.
    pub fn values(&self, memory: &[Word], inputs: &[Word]) -> Vec<i128> {
        let System { graph, inputs: own, .. } = &self.system;
        let inputs: Vec<_> =
            own.iter().zip(inputs).map(|(input, &word)| number(graph[input.node].kind, word)).collect();
        let mut values = Vec::new();
        graph.evaluate(&self.system.state(memory), &inputs, &mut values);
        values
    }

    /// What the formulas make of a tick from a reached memory: the memory after it, or its trap.
    #[cfg(test)]
    pub fn evaluate(&self, memory: &[Word], inputs: &[Word]) -> Result<Vec<Word>, ironbird_ir::step::Trap> {
        let values = self.values(memory, inputs);
        if let Some(fault) = self.faults.iter().find(|fault| values[fault.when.index()] != 0) {
            return Err(fault.trap);
        }
        let mut after: Vec<Word> = self.memory.iter().map(|node| values[node.index()] as Word).collect();
        let time = values[self.memory[self.system.latches[self.clock].view.slot].index()];
        for Latch { next, view, .. } in &self.system.latches {
            let value = view.offset + view.stride * values[next.index()];
            after[view.slot] = if view.since.is_some() { time - value } else { value } as Word;
        }
        Ok(after)
    }

    /// Whether a tick keeps the assumptions, even if it traps.
    pub fn is_assumed(&self, memory: &[Word], inputs: &[Word]) -> bool {
        let values = self.values(memory, inputs);
        self.assumptions.iter().all(|node| values[node.index()] != 0)
    }
}

fn written<'a>(statements: impl Iterator<Item = &'a Statement>) -> FxHashSet<Slot> {
    let mut slots = FxHashSet::default();
    statements.for_each(|statement| {
        statement.visit(&mut |statement| match *statement {
            Statement::Store(slot, _) => slots.extend([slot]),
            Statement::StoreAt { first, len, .. } => slots.extend(first..first + len as usize),
            _ => {}
        });
    });
    slots
}

fn describe<'a>(question: &Question<'a>, slot: Slot) -> (&'a str, Kind) {
    let model = question.model;
    match question.step.layout.purpose(slot) {
        Purpose::Signal(id) | Purpose::Prev(id) | Purpose::Own(id) => {
            (&model.signals[id].name, model.signals[id].ty.kind())
        }
        Purpose::Time => ("time", Kind::Int),
        Purpose::Entered(machine) => (&model.signals[model.machines[machine].active].name, Kind::Int),
        Purpose::Control(kind) | Purpose::Prepared(kind) | Purpose::Scratch(kind) => ("", kind),
    }
}

fn latch(question: &Question, graph: &mut Graph, index: usize, view: View, observes: bool) -> Latch {
    let (name, kind) = describe(question, view.slot);
    let node = graph.intern(Op::Latch(index), kind);
    let initial = view.read(kind, question.initial);
    let is_time = view.slot == question.step.layout.time;
    let bounds = (kind == Kind::Int && !graph.ideal).then(|| view.bounds(INT_BOUNDS));
    let bounds = bounds.map(|(min, max)| (if is_time { initial } else { min }, max));
    let name = match view {
        View { since: Some(_), stride, offset, .. } => format!("(the time since {name} was set - {offset}) / {stride}"),
        View { stride: 1, offset: 0, .. } => name.into(),
        View { stride, offset, .. } => format!("({name} - {offset}) / {stride}"),
    };
    Latch { name, node, next: node, initial, view, observes, bounds }
}

fn input(model: &Model, signal: &Signal, position: usize, graph: &mut Graph, assumptions: &mut Vec<NodeId>) -> Input {
    let node = graph.intern(Op::Input(position), signal.ty.kind());
    let bounds = match (signal.ty, signal.range.map(|range| (range.min, range.max))) {
        (_, Some((Value::Int(min), Value::Int(max)))) => Some((min.into(), max.into())),
        (_, Some((Value::Real(min), Value::Real(max)))) => {
            let (min, max) = (graph.double(min), graph.double(max));
            assumptions.extend([graph.real(Binary::Ge, node, min), graph.real(Binary::Le, node, max)]);
            None
        }
        (Type::Enum(id), _) => Some((0, model.enums[id].variants.len() as i128 - 1)),
        (Type::Int | Type::Duration, _) if !graph.ideal => Some(INT_BOUNDS),
        _ => None,
    };
    Input { name: signal.name.clone(), node, position: Some(position), regions: None, bounds }
}
