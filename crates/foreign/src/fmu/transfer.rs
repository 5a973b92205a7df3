//! Moves values between a step's memory and an FMU, with one call for each machine type.

use super::api::{Api, BadCall, Direction, Instance};
use super::description::Description;
use super::variables::Variable;
use crate::library::Library;
use crate::machine::{Buffer, Machine, finite};
use ironbird_ir::foreign::PortType;
use ironbird_ir::{Value, Word};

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

/// A variable and the slot that it is tied to.
pub type Tie<'a> = (&'a Variable, usize);

/// Variables of any types that move in one direction together.
pub struct Transfer<A: Api> {
    /// Doubles need no conversion and are most of the traffic, so they have a path of their own.
    doubles: Option<Batch<A>>,
    others: Vec<Batch<A>>,
}

/// Variables of one machine type.
struct Batch<A: Api> {
    accessor: A::Accessor,
    references: Vec<u32>,
    slots: Vec<usize>,
    buffer: Buffer,
    machine: Machine,
    /// For each variable, the FMU's values of its variants; empty unless it is an enumeration.
    variants: Vec<Vec<i64>>,
    function: &'static str,
    names: Vec<String>,
}

impl<A: Api> Transfer<A> {
    pub fn new(direction: Direction, ties: &[Tie], library: &Library, fmu: &Description) -> Result<Self, String> {
        let mut ties = ties.to_vec();
        ties.sort_by_key(|(variable, _)| variable.machine as u8);
        let mut transfer = Transfer { doubles: None, others: Vec::new() };
        for ties in ties.chunk_by(|a, b| a.0.machine == b.0.machine) {
            let batch = Batch::new(direction, ties, library, fmu)?;
            match batch.machine {
                Machine::Float64 => transfer.doubles = Some(batch),
                _ => transfer.others.push(batch),
            }
        }
        Ok(transfer)
    }

    #[inline(always)]
    pub fn send(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        if let Some(batch) = &mut self.doubles {
            for (value, &slot) in batch.buffer.words().iter_mut().zip(&batch.slots) {
                *value = memory[slot];
            }
            batch.call(instance)?;
        }
        self.others.iter_mut().try_for_each(|batch| batch.send(instance, memory))
    }

    #[inline(always)]
    pub fn fetch(&mut self, instance: Instance, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        if let Some(batch) = &mut self.doubles {
            batch.call(instance)?;
            for (index, (&mut value, &slot)) in batch.buffer.words().iter_mut().zip(&batch.slots).enumerate() {
                match finite(value) {
                    Ok(word) => memory[slot] = word,
                    Err(word) => return Err(batch.unreadable(index, word)),
                }
            }
        }
        self.others.iter_mut().try_for_each(|batch| batch.fetch(instance, memory))
    }
}

impl<A: Api> Batch<A> {
    fn new(direction: Direction, ties: &[Tie], library: &Library, fmu: &Description) -> Result<Self, String> {
        let machine = ties[0].0.machine;
        let function = A::accessor_name(direction, machine);
        let variables = || ties.iter().map(|tie| tie.0);
        let variants = |variable: &Variable| match variable.port.ty {
            PortType::Enum(index) => fmu.enums[index].values.clone(),
            _ => Vec::new(),
        };
        Ok(Batch {
            // SAFETY: all setters and getters of a version differ only in what their value pointer points to.
            accessor: unsafe { library.function(function) }?,
            references: variables().map(|variable| variable.reference).collect(),
            slots: ties.iter().map(|tie| tie.1).collect(),
            buffer: Buffer::new(ties.len()),
            machine,
            variants: variables().map(variants).collect(),
            function,
            names: variables().map(|variable| variable.port.name.clone()).collect(),
        })
    }

    #[inline(always)]
    fn call(&mut self, instance: Instance) -> Result<(), BadCall> {
        A::access(self.accessor, instance, &self.references, self.buffer.words()).check(self.function)
    }

    #[inline(never)]
    fn send(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        for (index, (&slot, variants)) in self.slots.iter().zip(&self.variants).enumerate() {
            let word = memory[slot];
            let theirs = if variants.is_empty() { Some(word) } else { variants.get(word as usize).map(|&v| v as Word) };
            if theirs.and_then(|theirs| self.buffer.store(self.machine, index, theirs)).is_none() {
                return Err(self.unwritable(index, word));
            }
        }
        Ok(self.call(instance)?)
    }

    #[inline(never)]
    fn fetch(&mut self, instance: Instance, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        self.call(instance)?;
        for (index, (&slot, variants)) in self.slots.iter().zip(&self.variants).enumerate() {
            let position = |word| variants.iter().position(|&value| value as Word == word).ok_or(word);
            let mut word = self.buffer.fetch(self.machine, index);
            if !variants.is_empty() {
                word = word.and_then(position).map(|position| position as Word);
            }
            memory[slot] = word.map_err(|word| self.unreadable(index, word))?;
        }
        Ok(())
    }

    #[cold]
    fn unwritable(&self, index: usize, word: Word) -> Box<Problem> {
        let (name, value) = (&self.names[index], Value::from_word(self.machine.kind(), word));
        let ty = if self.variants[index].is_empty() { format!("{:?}", self.machine) } else { "enumeration".into() };
        format!("{value} does not fit the FMU's {ty} `{name}`").into()
    }

    #[cold]
    fn unreadable(&self, index: usize, word: Word) -> Box<Problem> {
        let what = match self.machine {
            Machine::Float64 | Machine::Float32 => format!("{}, which is not a finite number", f64::from_bits(word)),
            Machine::UInt64 => format!("{word}, which is too large for an int"),
            _ => format!("{}, which is none of its enumeration's values", word as i64),
        };
        format!("the FMU's `{}` is {what}", self.names[index]).into()
    }
}
