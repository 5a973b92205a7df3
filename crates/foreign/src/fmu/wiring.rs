//! Resolves a part's bindings against its library once, so that a case looks nothing up.

use super::api::{Api, BadCall, Direction, Instance, Setup};
use super::batch::Tie;
use super::exchange::Exchange;
use super::log::Log;
use super::params::Params;
use super::transfer::{Problem, Transfer};
use super::variables::Variable;
use crate::library::Library;
use ironbird_ir::Word;
use ironbird_ir::foreign::{Flow, PortRole, PortType};
use std::collections::HashMap;

pub struct Wiring<A: Api> {
    pub library: Library,
    pub api: A,
    /// Absent in co-simulation.
    pub exchange: Option<Box<Exchange>>,
    pub inputs: Inputs<A>,
    pub outputs: Outputs<A>,
    pub params: Params<A>,
}

pub struct Inputs<A: Api> {
    busy: Transfer<A>,
    /// Those that change only between stretches of ticks.
    idle: Transfer<A>,
    /// Whether a stretch has ended since they were last looked at.
    pub resumed: bool,
}

pub struct Outputs<A: Api> {
    pub busy: Transfer<A>,
    /// Those that only a trace or a comparison looks at.
    idle: Transfer<A>,
    /// What the log already says of them in this case.
    remarks: Vec<String>,
}

impl<A: Api> Wiring<A> {
    pub fn load(setup: &Setup) -> Result<Self, String> {
        let library = Library::open(&setup.library)?;
        let variables = setup.description.variables.iter();
        let by_name: HashMap<&str, &Variable> =
            variables.flat_map(|it| it.names().map(move |name| (name, it))).collect();
        let ties = |flow| -> Result<Vec<Tie>, String> {
            let bindings = setup.link.bindings.iter().filter(|binding| binding.flow == flow);
            bindings.map(|binding| Ok(Tie { variable: variable(&by_name, &binding.port, flow)?, binding })).collect()
        };
        let split = |direction, flow, is_idle: fn(&Tie) -> bool| -> Result<_, String> {
            let (idle, busy): (Vec<_>, Vec<_>) = ties(flow)?.into_iter().partition(is_idle);
            Ok((Transfer::new(direction, &idle, &library, setup)?, Transfer::new(direction, &busy, &library, setup)?))
        };
        let (idle, busy) = split(Direction::Set, Flow::Input, |tie| tie.binding.idle)?;
        let inputs = Inputs { busy, idle, resumed: true };
        // A real that is not finite shows that the model has broken down, whether or not anything reads it.
        let (idle, busy) =
            split(Direction::Get, Flow::Output, |tie| tie.binding.idle && tie.variable.port.ty != PortType::Real)?;
        Ok(Wiring {
            api: A::bind(&library, setup)?,
            exchange: Exchange::bind(&library, setup)?,
            inputs,
            outputs: Outputs { busy, idle, remarks: Vec::new() },
            params: Params::new(&ties(Flow::Param)?, &library, setup)?,
            library,
        })
    }
}

impl<A: Api> Inputs<A> {
    pub fn begin_case(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        self.resumed = true;
        self.busy.send(instance, memory)?;
        self.idle.send(instance, memory)
    }

    pub fn differ(&mut self, memory: &[Word]) -> bool {
        self.resumed = self.resumed && self.idle.differs(memory);
        self.resumed || self.busy.differs(memory)
    }

    #[inline(always)]
    pub fn send_changed(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        if self.resumed {
            self.resume(instance, memory)?;
        }
        self.busy.send_changed(instance, memory)
    }

    #[cold]
    fn resume(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        self.resumed = false;
        self.idle.send_changed(instance, memory)
    }
}

impl<A: Api> Outputs<A> {
    const MOST_REMARKS: usize = 10;

    pub fn begin_case(&mut self, instance: Instance, memory: &mut [Word], log: Log) -> Result<(), Box<Problem>> {
        self.remarks.clear();
        self.busy.begin_case();
        self.idle.begin_case();
        self.busy.fetch(instance, memory)?;
        Ok(self.fetch_idle(instance, memory, log)?)
    }

    /// How often this happens depends on tracing, so a bad value must not end the case.
    pub fn fetch_idle(&mut self, instance: Instance, memory: &mut [Word], log: Log) -> Result<(), BadCall> {
        self.idle.fetch_leniently(instance, memory, |remark| {
            if self.remarks.len() < Self::MOST_REMARKS && !self.remarks.contains(&remark) {
                log.push(format!("{remark}; nothing reads it, and it keeps its last value"));
                self.remarks.push(remark);
            }
        })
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
