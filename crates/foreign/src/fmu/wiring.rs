//! Resolves a part's bindings against its library once, so that a case looks nothing up.

use super::api::{Api, Direction, Instance, Setup};
use super::transfer::{Problem, Tie, Transfer};
use super::variables::Variable;
use crate::library::Library;
use ironbird_ir::Word;
use ironbird_ir::foreign::{Flow, PortRole};
use std::collections::HashMap;

pub struct Wiring<A: Api> {
    pub library: Library,
    pub api: A,
    pub inputs: Transfer<A>,
    pub outputs: Transfer<A>,
    /// Structural parameters come first.
    params: Vec<Param<A>>,
}

struct Param<A: Api> {
    slot: usize,
    start: Option<Word>,
    /// What the instance holds now.
    held: Option<Word>,
    structural: bool,
    tunable: bool,
    name: String,
    transfer: Transfer<A>,
}

impl<A: Api> Wiring<A> {
    pub fn load(setup: &Setup) -> Result<Self, String> {
        let library = Library::open(&setup.library)?;
        let variables = setup.description.variables.iter();
        let by_name: HashMap<&str, &Variable> =
            variables.flat_map(|it| it.names().map(move |name| (name, it))).collect();
        let ties = |flow| -> Result<Vec<Tie>, String> {
            let bindings = setup.link.bindings.iter().filter(|binding| binding.flow == flow);
            bindings.map(|binding| Ok((variable(&by_name, &binding.port, flow)?, binding.slot))).collect()
        };
        let transfer = |direction, ties: &[Tie]| Transfer::new(direction, ties, &library, &setup.description);
        let mut params = Vec::new();
        for tie in ties(Flow::Param)? {
            params.push(Param::new(tie, transfer(Direction::Set, &[tie])?));
        }
        params.sort_by_key(|param| !param.structural);
        Ok(Wiring {
            api: A::bind(&library, setup)?,
            inputs: transfer(Direction::Set, &ties(Flow::Input)?)?,
            outputs: transfer(Direction::Get, &ties(Flow::Output)?)?,
            params,
            library,
        })
    }

    /// Gives a new instance the values that differ from its own start values.
    pub fn preset(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        self.params.iter_mut().for_each(|param| param.held = param.start);
        self.send_changed(instance, memory)
    }

    pub fn tune(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        match self.params.iter().find(|param| !param.tunable && param.differs(memory)) {
            Some(Param { name, .. }) => Err(format!("the FMU's `{name}` is fixed once it is initialised").into()),
            None => self.send_changed(instance, memory),
        }
    }

    fn send_changed(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        let mut configuring = false;
        for param in self.params.iter_mut().filter(|param| param.differs(memory)) {
            if param.structural != configuring {
                configuring = param.structural;
                self.api.configure(instance, configuring)?;
            }
            param.transfer.send(instance, memory)?;
            param.held = Some(memory[param.slot]);
        }
        if configuring {
            self.api.configure(instance, false)?;
        }
        Ok(())
    }
}

impl<A: Api> Param<A> {
    fn new((variable, slot): Tie, transfer: Transfer<A>) -> Self {
        let Variable { port, structural, .. } = variable;
        let start = port.start.first().map(|value| value.word());
        let tunable = port.role == PortRole::Param { tunable: true };
        Param { slot, start, held: start, structural: *structural, tunable, name: port.name.clone(), transfer }
    }

    fn differs(&self, memory: &[Word]) -> bool {
        self.held != Some(memory[self.slot])
    }
}

fn variable<'a>(by_name: &HashMap<&str, &'a Variable>, name: &str, flow: Flow) -> Result<&'a Variable, String> {
    let variable = *by_name.get(name).ok_or_else(|| format!("the FMU has no variable `{name}`"))?;
    match flow {
        Flow::Input if variable.port.role != PortRole::Input => Err(format!("the FMU's `{name}` is not an input")),
        Flow::Param if !variable.port.presettable => Err(format!("the FMU's `{name}` cannot be given a value")),
        _ => Ok(variable),
    }
}
