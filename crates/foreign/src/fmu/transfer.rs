//! Moves values between a step's memory and an FMU, with one call for each machine type.

use super::api::{Api, BadCall, Direction, Instance, Setup};
use super::batch::{Batch, Tie};
use crate::library::Library;
use crate::machine::Machine;
use ironbird_ir::Word;

/// Why a part cannot go on. Boxed where it is returned, to keep the step's results in registers.
pub enum Problem {
    Call(BadCall),
    Other(String),
}

impl From<BadCall> for Box<Problem> {
    #[cold]
    fn from(call: BadCall) -> Self {
        Box::new(Problem::Call(call))
    }
}

impl From<String> for Box<Problem> {
    fn from(sentence: String) -> Self {
        Box::new(Problem::Other(sentence))
    }
}

/// Variables of any types that move in one direction together.
pub struct Transfer<A: Api> {
    /// Doubles need no conversion and are most of the traffic, so they have a path of their own.
    doubles: Option<Batch<A>>,
    others: Vec<Batch<A>>,
}

impl<A: Api> Transfer<A> {
    pub fn new(direction: Direction, ties: &[Tie], library: &Library, setup: &Setup) -> Result<Self, String> {
        let key = |tie: &Tie| (tie.variable.machine as u8, tie.variable.is_text());
        let mut ties = ties.to_vec();
        ties.sort_by_key(key);
        let mut transfer = Transfer { doubles: None, others: Vec::new() };
        for ties in ties.chunk_by(|a, b| key(a) == key(b)) {
            let batch = Batch::new(direction, ties, library, setup)?;
            match ties[0].variable.machine {
                Machine::Float64 => transfer.doubles = Some(batch),
                _ => transfer.others.push(batch),
            }
        }
        Ok(transfer)
    }

    pub fn begin_case(&mut self) {
        self.others.iter_mut().for_each(Batch::begin_case);
    }

    /// Whether memory holds anything but what was last sent.
    pub fn differs(&self, memory: &[Word]) -> bool {
        self.doubles.iter().chain(&self.others).any(|batch| batch.differs(memory))
    }

    pub fn send(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        self.doubles.iter_mut().chain(&mut self.others).try_for_each(|batch| batch.send(instance, memory))
    }

    /// An FMU holds an input until it is set again, so a type none of whose values changed needs no call.
    #[inline(always)]
    pub fn send_changed(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        if let Some(batch) = &mut self.doubles {
            batch.send_changed_doubles(instance, memory)?;
        }
        self.others.iter_mut().filter(|batch| batch.differs(memory)).try_for_each(|batch| batch.send(instance, memory))
    }

    #[inline(always)]
    pub fn fetch(&mut self, instance: Instance, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        if let Some(batch) = &mut self.doubles {
            batch.fetch_doubles(instance, memory)?;
        }
        self.others.iter_mut().try_for_each(|batch| batch.fetch(instance, memory))
    }

    /// A value that no word holds leaves its slot as it was, and is told to `remark`.
    pub fn fetch_leniently(
        &mut self,
        instance: Instance,
        memory: &mut [Word],
        mut remark: impl FnMut(String),
    ) -> Result<(), BadCall> {
        let mut batches = self.doubles.iter_mut().chain(&mut self.others);
        batches.try_for_each(|batch| batch.fetch_leniently(instance, memory, &mut remark))
    }
}
