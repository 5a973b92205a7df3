//! Variables of one machine type, which one call sets or gets, and their conversion to and from words.

use super::api::{Api, BadCall, Direction, Instance, Setup};
use super::texts::Texts;
use super::transfer::Problem;
use super::variables::Variable;
use crate::library::Library;
use crate::machine::{Buffer, Machine, finite};
use ironbird_ir::foreign::{Binding, PortType};
use ironbird_ir::{Value, Word};

/// A variable and the slots that it is tied to.
#[derive(Clone, Copy)]
pub struct Tie<'a> {
    pub variable: &'a Variable,
    pub binding: &'a Binding,
}

/// An array has one reference, and an element for each of its values.
pub struct Batch<A: Api> {
    accessor: A::Accessor,
    references: Vec<u32>,
    /// One for each element, as are `held` and the buffer's values.
    slots: Vec<usize>,
    /// The words last sent.
    held: Vec<Word>,
    buffer: Buffer,
    machine: Machine,
    /// Whether some values are enumerations' or strings, which the FMU writes otherwise than words do.
    is_coded: bool,
    texts: Option<Box<Texts>>,
    members: Vec<Member>,
    function: &'static str,
}

struct Member {
    name: String,
    /// Its first element.
    first: usize,
    is_array: bool,
    /// The FMU's values of its variants; empty unless it is an enumeration.
    variants: Vec<i64>,
}

impl<A: Api> Batch<A> {
    pub fn new(direction: Direction, ties: &[Tie], library: &Library, setup: &Setup) -> Result<Self, String> {
        let (mut slots, mut members) = (Vec::new(), Vec::new());
        for Tie { variable: Variable { port, .. }, binding } in ties {
            let variants = match port.ty {
                PortType::Enum(index) => setup.description.enums[index].values.clone(),
                _ => Vec::new(),
            };
            let (name, is_array) = (port.name.clone(), !port.shape.is_empty());
            members.push(Member { name, first: slots.len(), is_array, variants });
            slots.extend(binding.slots());
        }
        let (machine, is_text) = (ties[0].variable.machine, ties[0].variable.is_text());
        let function =
            if is_text { A::TEXT_ACCESSORS[direction as usize] } else { A::accessor_name(direction, machine) };
        Ok(Batch {
            // SAFETY: all setters and getters of a version differ only in what their value pointer points to.
            accessor: unsafe { library.function(function) }?,
            references: ties.iter().map(|tie| tie.variable.reference).collect(),
            held: vec![0; slots.len()],
            buffer: Buffer::new(slots.len()),
            slots,
            machine,
            is_coded: is_text || members.iter().any(|member| !member.variants.is_empty()),
            texts: is_text.then(|| Box::new(Texts::new(setup))),
            members,
            function,
        })
    }

    pub fn begin_case(&mut self) {
        self.texts.iter_mut().for_each(|texts| texts.begin_case());
    }

    #[inline(always)]
    fn call(&mut self, instance: Instance) -> Result<(), BadCall> {
        A::access(self.accessor, instance, &self.references, self.buffer.words()).check(self.function)
    }

    #[inline(always)]
    pub fn differs(&self, memory: &[Word]) -> bool {
        self.held.iter().zip(&self.slots).any(|(&held, &slot)| held != memory[slot])
    }

    #[inline(always)]
    pub fn send_changed_doubles(&mut self, instance: Instance, memory: &[Word]) -> Result<(), BadCall> {
        let mut changes = 0;
        for (held, &slot) in self.held.iter_mut().zip(&self.slots) {
            changes |= std::mem::replace(held, memory[slot]) ^ memory[slot];
        }
        if changes == 0 {
            return Ok(());
        }
        A::access(self.accessor, instance, &self.references, &mut self.held).check(self.function)
    }

    #[inline(always)]
    pub fn fetch_doubles(&mut self, instance: Instance, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        self.call(instance)?;
        for (element, (&mut value, &slot)) in self.buffer.words().iter_mut().zip(&self.slots).enumerate() {
            match finite(value) {
                Ok(word) => memory[slot] = word,
                Err(word) => return Err(self.unreadable(element, word).into()),
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn send(&mut self, instance: Instance, memory: &[Word]) -> Result<(), Box<Problem>> {
        for element in 0..self.slots.len() {
            let word = memory[self.slots[element]];
            let theirs = if self.is_coded { self.encode(element, word) } else { Some(word) };
            if theirs.and_then(|theirs| self.buffer.store(self.machine, element, theirs)).is_none() {
                return Err(self.unwritable(element, word).into());
            }
            self.held[element] = word;
        }
        Ok(self.call(instance)?)
    }

    #[inline(never)]
    pub fn fetch(&mut self, instance: Instance, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        self.call(instance)?;
        for element in 0..self.slots.len() {
            memory[self.slots[element]] = self.read(element).map_err(|word| self.unreadable(element, word))?;
        }
        Ok(())
    }

    pub fn fetch_leniently(
        &mut self,
        instance: Instance,
        memory: &mut [Word],
        remark: &mut impl FnMut(String),
    ) -> Result<(), BadCall> {
        self.call(instance)?;
        for element in 0..self.slots.len() {
            match self.read(element) {
                Ok(word) => memory[self.slots[element]] = word,
                Err(word) => remark(self.unreadable(element, word)),
            }
        }
        Ok(())
    }

    /// An element that the FMU has just put in the buffer. The error holds a value that no word can stand for.
    #[inline(always)]
    fn read(&mut self, element: usize) -> Result<Word, Word> {
        let theirs = self.buffer.fetch(self.machine, element)?;
        if self.is_coded { self.decode(element, theirs) } else { Ok(theirs) }
    }

    fn encode(&self, element: usize, word: Word) -> Option<Word> {
        match (&self.texts, &member(&self.members, element).variants[..]) {
            (Some(texts), _) => texts.address(word),
            (None, []) => Some(word),
            (None, variants) => variants.get(word as usize).map(|&value| value as Word),
        }
    }

    #[inline(never)]
    fn decode(&mut self, element: usize, theirs: Word) -> Result<Word, Word> {
        let member = member(&self.members, element);
        match (&mut self.texts, &member.variants[..]) {
            // SAFETY: the FMU gave this string, which lasts until the next call.
            (Some(texts), _) => Ok(unsafe { texts.position(theirs, element, || member.name_of(element)) }),
            (None, []) => Ok(theirs),
            (None, variants) => (0..).zip(variants).find(|it| *it.1 as Word == theirs).map(|it| it.0).ok_or(theirs),
        }
    }

    #[cold]
    fn unwritable(&self, element: usize, word: Word) -> String {
        let member = member(&self.members, element);
        let (name, value) = (member.name_of(element), Value::from_word(self.machine.kind(), word));
        if self.texts.is_some() {
            return format!("the FMU's `{name}` can take only a string that the project writes, with no NUL in it");
        }
        let ty = if member.variants.is_empty() { format!("{:?}", self.machine) } else { "enumeration".into() };
        format!("{value} does not fit the FMU's {ty} `{name}`")
    }

    #[cold]
    fn unreadable(&self, element: usize, word: Word) -> String {
        let what = match self.machine {
            Machine::Float64 | Machine::Float32 => format!("{}, which is not a finite number", f64::from_bits(word)),
            Machine::UInt64 => format!("{word}, which is too large for an int"),
            _ => format!("{}, which is none of its enumeration's values", word as i64),
        };
        format!("the FMU's `{}` is {what}", member(&self.members, element).name_of(element))
    }
}

fn member(members: &[Member], element: usize) -> &Member {
    &members[members.partition_point(|member| member.first <= element) - 1]
}

impl Member {
    /// An array's elements are counted in row-major order.
    fn name_of(&self, element: usize) -> String {
        if self.is_array { format!("{}[{}]", self.name, element - self.first) } else { self.name.clone() }
    }
}
