//! Parameters and start values. Each is sent only when it differs from what the instance holds.

use super::api::{Api, Direction, Instance, Setup};
use super::batch::Tie;
use super::transfer::{Problem, Transfer};
use crate::library::Library;
use ironbird_ir::Word;
use ironbird_ir::foreign::PortRole;
use std::ops::Range;

/// Structural parameters come first.
pub struct Params<A: Api>(Vec<Param<A>>);

struct Param<A: Api> {
    slots: Range<usize>,
    /// Empty if it is not known.
    start: Vec<Word>,
    /// What the instance holds now.
    held: Vec<Word>,
    structural: bool,
    tunable: bool,
    name: String,
    transfer: Transfer<A>,
}

impl<A: Api> Params<A> {
    pub fn new(ties: &[Tie], library: &Library, setup: &Setup) -> Result<Self, String> {
        let mut params = Vec::new();
        for &tie in ties {
            params.push(Param {
                slots: tie.binding.slots(),
                start: start(tie, setup).unwrap_or_default(),
                held: Vec::new(),
                structural: tie.variable.structural,
                tunable: tie.variable.port.role == PortRole::Param { tunable: true },
                name: tie.variable.port.name.clone(),
                transfer: Transfer::new(Direction::Set, &[tie], library, setup)?,
            });
        }
        params.sort_by_key(|param| !param.structural);
        Ok(Params(params))
    }

    /// Gives a new instance the values that differ from its own start values.
    pub fn preset(&mut self, api: &A, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        self.0.iter_mut().for_each(|param| param.held.clone_from(&param.start));
        self.send_changed(api, instance, memory)
    }

    /// Whether there is anything to send to a running instance.
    pub fn are_tuned(&self, memory: &[Word]) -> Result<bool, Box<Problem>> {
        match self.0.iter().find(|param| !param.tunable && param.differs(memory)) {
            Some(Param { name, .. }) => Err(format!("the FMU's `{name}` is fixed once it is initialised").into()),
            None => Ok(self.0.iter().any(|param| param.differs(memory))),
        }
    }

    pub fn send_changed(&mut self, api: &A, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        let mut configuring = false;
        for param in self.0.iter_mut().filter(|param| param.differs(memory)) {
            if param.structural != configuring {
                configuring = param.structural;
                api.configure(instance, configuring)?;
            }
            param.transfer.send(instance, memory)?;
            memory[param.slots.clone()].clone_into(&mut param.held);
        }
        if configuring {
            api.configure(instance, false)?;
        }
        Ok(())
    }
}

impl<A: Api> Param<A> {
    fn differs(&self, memory: &[Word]) -> bool {
        self.held != memory[self.slots.clone()]
    }
}

/// An array is always sent, since the standard leaves its values open once its size is configured.
fn start(Tie { variable, .. }: Tie, setup: &Setup) -> Option<Vec<Word>> {
    let word = variable.port.start.first().filter(|_| variable.port.shape.is_empty())?.word();
    if !variable.is_text() {
        return Some(vec![word]);
    }
    let text = &setup.description.texts[word as usize];
    Some(vec![setup.link.texts.iter().skip(1).position(|known| known == text)? as Word + 1])
}
