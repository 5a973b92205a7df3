//! Where the values come from that requirements read: a recording, an expression, or an observer.

use ironbird_ir::formula::FormulaKind;
use ironbird_ir::model::{ExprId, Model, Role, SignalId, Work};
use rustc_hash::{FxHashMap, FxHashSet};

/// The signals that some requirements need, each after those that it is worked out from.
#[derive(Default)]
pub struct Sources {
    pub order: Vec<(SignalId, Source)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Recorded,
    /// A follower's expression, or a parameter's value.
    Expression(ExprId),
    /// A parameter without a value.
    Zero,
    /// Written by this one of the model's observers, which has a state and so is run instant by instant.
    Stepped(usize),
}

/// Which of the model's observers writes each signal.
pub fn writers(model: &Model) -> FxHashMap<SignalId, usize> {
    let mut writers = FxHashMap::default();
    for (index, task) in model.observers.iter().enumerate() {
        model.visit_writes(&task.work, &mut |signal| writers.extend([(signal, index)]));
    }
    writers
}

/// The signals that the formal ones among some requirements read directly, and those that explain their failures.
pub fn read_signals(model: &Model, requirements: &[usize]) -> Vec<SignalId> {
    let mut read = Vec::new();
    for requirement in requirements.iter().map(|&index| &model.requirements[index]) {
        let Some(formula) = requirement.formula else { continue };
        read.extend(&requirement.observed);
        model.visit_formula(formula, &mut |_, kind| {
            if let FormulaKind::Atom(atom) = kind {
                model.visit_reads(atom, &mut |signal, _| read.push(signal));
            }
        });
    }
    read.sort_unstable();
    read.dedup();
    read
}

/// The system's signals that some requirements read. A recording need not have those that are static.
pub fn needed_signals(model: &Model, requirements: &[usize]) -> Vec<SignalId> {
    let writers = writers(model);
    let sources = Sources::of(model, read_signals(model, requirements), &writers, &[]);
    let mut needed: Vec<_> = sources.order.into_iter().map(|(signal, _)| signal).collect();
    needed.retain(|signal| !writers.contains_key(signal));
    needed.sort_unstable();
    needed
}

impl Sources {
    pub fn of(model: &Model, read: Vec<SignalId>, writers: &FxHashMap<SignalId, usize>, given: &[SignalId]) -> Self {
        let given: FxHashSet<_> = given.iter().collect();
        let (mut sources, mut seen) = (Sources::default(), FxHashSet::default());
        // A stack of its own, since a chain of parameters can be as long as the model.
        let mut pending: Vec<(SignalId, Option<Source>)> = read.into_iter().map(|signal| (signal, None)).collect();
        while let Some((signal, source)) = pending.pop() {
            if let Some(source) = source {
                sources.order.push((signal, source));
            } else if seen.insert(signal) {
                let source = if given.contains(&signal) { Source::Recorded } else { source_of(model, signal, writers) };
                pending.push((signal, Some(source)));
                let need = &mut |signal, _| pending.push((signal, None));
                match source {
                    Source::Expression(expr) => model.visit_reads(expr, need),
                    Source::Stepped(task) => {
                        model.visit_task_reads(&model.observers[task].work, need);
                        model.signals[signal].initial.into_iter().for_each(|initial| model.visit_reads(initial, need));
                    }
                    Source::Recorded | Source::Zero => {}
                }
            }
        }
        sources
    }

    pub fn has_state(&self) -> bool {
        self.order.iter().any(|(_, source)| matches!(source, Source::Stepped(_)))
    }
}

fn source_of(model: &Model, id: SignalId, writers: &FxHashMap<SignalId, usize>) -> Source {
    let signal = &model.signals[id];
    match writers.get(&id).map(|&task| (task, &model.observers[task].work)) {
        Some((_, Work::Equation(equation))) if signal.role == Role::Follower => Source::Expression(equation.value),
        Some((task, _)) => Source::Stepped(task),
        None if signal.is_static() => signal.initial.map_or(Source::Zero, Source::Expression),
        None => Source::Recorded,
    }
}
