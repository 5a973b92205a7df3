//! What a mission adds to each tick: generators before the system, and watches after it, each behind a switch.

mod formula;

pub use formula::Formula;

use super::program::Assembly;
use crate::builder::Builder;
use crate::report::{Checked, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::mission::{Program, Register, Switch, Watch};
use ironbird_ir::model::{
    Assignment, ExprId, Machine, MachineId, Rig, Role, SignalId, State, StateId, Task, Type, Work,
};
use ironbird_ir::op::Binary;
use rustc_hash::FxHashMap;

/// How many switches share a gate, which spares a tick the test of each while all are off.
const GATE_SIZE: usize = 16;

/// What is to go into the rig.
pub struct Wiring {
    /// The tasks of `throughout`.
    models: Vec<Task>,
    /// Those that the `expr` segments need.
    pub followers: Vec<Task>,
    /// By track, what its switch chooses from: a formula, whether it is blended, and its first segment.
    generators: FxHashMap<usize, Vec<(Formula, bool, Span)>>,
    watches: Vec<Circuit>,
}

/// A switch, and what runs at each of its positions from 1.
type Circuit = (usize, Vec<Vec<Assignment>>);

impl Wiring {
    pub fn new(models: Vec<Task>) -> Self {
        Wiring { models, followers: Vec::new(), generators: FxHashMap::default(), watches: Vec::new() }
    }

    /// Where a track's switch has to stand for a formula, which all its segments share.
    pub fn position(&mut self, track: usize, formula: Formula, is_blended: bool, span: Span) -> u32 {
        let known = self.generators.entry(track).or_default();
        let position = known.iter().position(|known| (known.0, known.1) == (formula, is_blended));
        position.unwrap_or_else(|| {
            known.push((formula, is_blended, span));
            known.len() - 1
        }) as u32
            + 1
    }
}

/// Its signal and gate are settled once the order of the rig is.
fn add_switch(program: &mut Program) -> usize {
    program.switches.push(Switch { position: program.alarm, gate: 0 });
    program.switches.len() - 1
}

impl Builder<'_> {
    /// A signal that no trace shows and no text can name.
    pub fn hidden(&mut self, name: &str, ty: Type, span: Span) -> Checked<SignalId> {
        Ok(self.add_signals(self.blueprint(&format!("({name})"), Role::Follower, ty, span), Vec::new(), &[])?.first)
    }

    /// The first of a track's registers, which it gets when they are first needed.
    pub(super) fn registers(&mut self, track: usize, assembly: &mut Assembly, span: Span) -> Checked<SignalId> {
        if let Some((_, first)) = assembly.program.tracks[track].generator {
            return Ok(first);
        }
        let types = Register::TYPES.iter().flat_map(|&(ty, count)| std::iter::repeat_n(ty, count));
        let first = gather(types.map(|ty| self.hidden("register", ty, span)))?[0];
        assembly.program.tracks[track].generator = Some((add_switch(&mut assembly.program), first));
        Ok(first)
    }

    pub(super) fn watch(&mut self, condition: ExprId, wiring: &mut Wiring, program: &mut Program) -> Watch {
        let (switch, span) = (add_switch(program), self.span(condition));
        let value = self.binary(Binary::Or, program.alarmed, condition, span);
        wiring.watches.push((switch, vec![vec![Assignment { target: program.alarm, index: None, value, span }]]));
        Watch { condition, switch }
    }

    pub(super) fn rig(&mut self, wiring: Wiring, program: &mut Program, span: Span) -> Checked<Rig> {
        let Wiring { models: mut tasks, followers, generators, watches } = wiring;
        let mut observers = std::mem::take(&mut self.followers);
        // Generators that read no signal go first. The others take their place in the order through a stand-in.
        let (mut run, mut reading) = (Vec::new(), FxHashMap::default());
        for (index, track) in program.tracks.iter().enumerate() {
            let (Some((switch, first)), Some(formulas)) = (track.generator, generators.get(&index)) else { continue };
            let cases = formulas
                .iter()
                .map(|&(formula, blended, span)| self.generate(formula, blended, track.signal, first, span));
            let circuit = (switch, cases.collect());
            match self.stand_in(formulas, track.signal, first) {
                Some(stand_in) => {
                    tasks.extend(stand_in);
                    reading.insert(track.signal, circuit);
                }
                None => run.push(circuit),
            }
        }
        tasks.extend(followers);
        let mut stimuli = Vec::new();
        for task in self.order_stimuli(tasks) {
            match task.work {
                Work::Equation(Assignment { target, .. }) if let Some(circuit) = reading.remove(&target) => {
                    run.push(circuit)
                }
                _ => {
                    stimuli.extend(self.gates(std::mem::take(&mut run), program, span)?);
                    stimuli.push(task);
                }
            }
        }
        stimuli.extend(self.gates(run, program, span)?);
        observers.extend(self.gates(watches, program, span)?);
        Ok(Rig { stimuli, observers })
    }

    /// For a generator with expressions: the equation of its `elapsed`, and one that reads all that they read.
    fn stand_in(&mut self, formulas: &[(Formula, bool, Span)], signal: SignalId, first: SignalId) -> Option<[Task; 2]> {
        let values = formulas
            .iter()
            .filter_map(|(formula, ..)| if let &Formula::Expression(value) = formula { Some(value) } else { None });
        let values: Vec<ExprId> = values.collect();
        let span = self.span(*values.first()?);
        let equations = [
            (Register::Elapsed.of(first), self.since(Register::Began.of(first), span)),
            (signal, self.reduce(Binary::Add, &values, span)),
        ];
        let instance = self.site.instance;
        Some(equations.map(|(target, value)| Task {
            instance,
            work: Work::Equation(Assignment { target, index: None, value, span }),
        }))
    }

    fn gates(&mut self, circuits: Vec<Circuit>, program: &mut Program, span: Span) -> Checked<Vec<Task>> {
        let mut tasks = Vec::new();
        for circuits in circuits.chunks(GATE_SIZE) {
            let gate = self.selector(&[Vec::new()], None, span)?;
            let open = self.model.machines[gate].states[1];
            for (switch, cases) in circuits {
                let machine = self.selector(cases, Some(open), span)?;
                self.model.states[open].children.push(machine);
                program.switches[*switch] =
                    Switch { position: self.model.machines[machine].active, gate: program.gates.len() };
            }
            program.gates.push(self.model.machines[gate].active);
            tasks.push(Task { instance: self.site.instance, work: Work::Machine(gate) });
        }
        Ok(tasks)
    }

    /// A machine with no transitions, whose state the pilot chooses. Its first state does nothing.
    pub fn selector(&mut self, cases: &[Vec<Assignment>], parent: Option<StateId>, span: Span) -> Checked<MachineId> {
        let (active, machine) = (self.hidden("switch", Type::Int, span)?, self.model.machines.next_id());
        let states = [Vec::new()].into_iter().chain(cases.iter().cloned()).enumerate().map(|(position, equations)| {
            self.model.states.push(State { equations, ..State::empty(position.to_string(), machine, span) })
        });
        let states = states.collect();
        Ok(self.model.machines.push(Machine {
            name: None,
            parent,
            states,
            active,
            defaults: Vec::new(),
            feeds_sibling: false,
            span,
        }))
    }
}
