//! The model's names as C identifiers.

use ironbird_ir::model::{Model, Signal, SignalId, Type};
use ironbird_ir::step::{Node, Purpose, Slot, Statement, Step};
use ironbird_ir::{Kind, Word};
use rustc_hash::{FxHashMap, FxHashSet};

/// Keywords, and the lower-case macros that compilers and the standard headers define.
const RESERVED: &str = "alignas alignof asm auto bool break case char complex const constexpr continue default do \
    double else enum errno extern false float for goto i386 if inline int int64_t linux long math_errhandling nullptr \
    register restrict return short signed sizeof static static_assert stderr stdin stdout struct switch thread_local \
    true typedef typeof union unix unsigned void volatile while DOMAIN EOF INFINITY MAXFLOAT NAN NULL OVERFLOW UNDERFLOW";
const RESERVED_PREFIXES: &str = "FP_ HUGE INT M_ MATH_ PTRDIFF_ SIG_ SIZE_ SNAN UINT WCHAR_ WINT_ ib_";
/// What follows the system's name in the functions, types and macros that every program has.
const OWN_NAMES: &str = "H TICK_NS Memory Signals reset derive enter prepare compute initialize retune step explain";

/// A member of a struct: one slot, or an array of them.
pub struct Field {
    pub name: String,
    pub first: Slot,
    pub len: usize,
    pub is_array: bool,
    pub kind: Kind,
}

pub struct Names<'a> {
    pub model: &'a Model,
    pub step: &'a Step,
    pub system: String,
    /// The members of the struct of signals, in order.
    pub signals: Vec<Field>,
    /// The copies of that struct which the memory starts with.
    pub banks: &'static [&'static str],
    /// The rest of the memory.
    pub extras: Vec<Field>,
    /// Each enum's name and those of its variants.
    pub enums: Vec<(String, Vec<String>)>,
    /// The start and step functions of each foreign part.
    pub parts: Vec<[String; 2]>,
}

/// Hands out identifiers that differ from each other.
#[derive(Default)]
struct Scope {
    taken: FxHashSet<String>,
    repeats: FxHashMap<String, u32>,
}

impl Scope {
    fn claim(&mut self, wanted: &str) -> String {
        let wanted = identifier(wanted);
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let count = self.repeats.entry(wanted.clone()).or_insert(1);
            *count += 1;
            name = format!("{wanted}_{count}");
        }
        name
    }
}

fn identifier(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return format!("v{name}");
    }
    let is_reserved = RESERVED.split(' ').any(|word| word == name)
        || RESERVED_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix));
    if is_reserved { name + "_" } else { name }
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model, step: &'a Step) -> Self {
        let system = identifier(&model.name);
        let mut globals = Scope::default();
        globals.taken.extend(OWN_NAMES.split(' ').map(|name| format!("{system}_{name}")));
        let mut global = |name: String| globals.claim(&format!("{system}_{name}"));
        let parts = step.links.iter().map(|link| ["start", "step"].map(|verb| global(format!("{}_{verb}", link.name))));
        let parts = parts.collect();
        let enums = model.enums.values().map(|found| {
            let variants = found.variants.iter().map(|variant| global(format!("{}_{variant}", found.name))).collect();
            (global(found.name.clone()), variants)
        });
        let enums = enums.collect();
        let banks = &["now", "prev", "own"][..step.layout.time.checked_div(model.signals.len()).unwrap_or(0)];
        let (signals, extras) = (signal_fields(model, step), extra_fields(model, step));
        Names { model, step, system, signals, banks, extras, enums, parts }
    }

    /// The array or scalar that holds a slot, and the slot's position if it is an array.
    pub fn holder(&self, slot: Slot) -> (String, Option<usize>) {
        if let Some(extra) = slot.checked_sub(self.step.layout.time) {
            return (format!("m->{}", self.extras[extra].name), None);
        }
        let (bank, signal) = (slot / self.model.signals.len(), slot % self.model.signals.len());
        let field = &self.signals[self.signals.partition_point(|field| field.first <= signal) - 1];
        (format!("m->{}.{}", self.banks[bank], field.name), field.is_array.then_some(signal - field.first))
    }

    pub fn place(&self, slot: Slot) -> String {
        match self.holder(slot) {
            (array, Some(position)) => format!("{array}[{position}]"),
            (scalar, None) => scalar,
        }
    }

    pub fn type_of(&self, slot: Slot) -> Type {
        match self.step.layout.purpose(slot) {
            Purpose::Signal(signal) | Purpose::Prev(signal) | Purpose::Own(signal) => self.model.signals[signal].ty,
            Purpose::Time | Purpose::Entered(_) => Type::Duration,
            Purpose::Control(kind) | Purpose::Prepared(kind) | Purpose::Scratch(kind) => plain_type(kind),
        }
    }

    pub fn literal(&self, ty: Type, word: Word) -> String {
        match (ty, word as i64) {
            (Type::Enum(id), _) if word < self.enums[id.index()].1.len() as Word => {
                self.enums[id.index()].1[word as usize].clone()
            }
            (Type::Bool, _) => (word != 0).to_string(),
            (Type::Real, _) => real_literal(f64::from_bits(word)),
            (_, i64::MIN) => "INT64_MIN".into(),
            (_, small @ -32767..=32767) => small.to_string(),
            (_, large) => format!("INT64_C({large})"),
        }
    }

    /// The parameters of every function that can fault, and the arguments that pass them on.
    pub fn parameters(&self) -> (String, &'static str) {
        let memory = format!("{}_Memory *m", self.system);
        if self.parts.is_empty() { (memory, "m") } else { (memory + ", void *parts", "m, parts") }
    }
}

pub fn plain_type(kind: Kind) -> Type {
    match kind {
        Kind::Bool => Type::Bool,
        Kind::Int => Type::Int,
        Kind::Real => Type::Real,
    }
}

pub fn c_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "ib_bool",
        Kind::Int => "int64_t",
        Kind::Real => "double",
    }
}

/// The fewest digits that read back to the same bits. A range can have an infinite end.
fn real_literal(value: f64) -> String {
    if value.is_infinite() { format!("{}HUGE_VAL", if value < 0.0 { "-" } else { "" }) } else { format!("{value:?}") }
}

fn array_name(signal: &Signal) -> Option<&str> {
    let mut name = signal.name.as_str();
    while let Some((before, index)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('['))
        && index.parse::<u32>().is_ok()
    {
        name = before;
    }
    (name.len() < signal.name.len()).then_some(name)
}

/// Signals form an array if the user wrote one, or if the step chooses among them at run time.
fn signal_fields(model: &Model, step: &Step) -> Vec<Field> {
    let (mut indexed, mut continues) = (vec![false; model.signals.len()], vec![false; model.signals.len()]);
    for (first, len) in indexed_runs(step) {
        let first = first % indexed.len();
        indexed[first] = true;
        continues[first + 1..first + len as usize].fill(true);
    }
    let (mut fields, mut scope) = (Vec::<Field>::new(), Scope::default());
    for (id, signal) in model.signals.iter() {
        let (slot, array) = (id.index(), array_name(signal));
        let follows = |before: &Signal| array.is_some() && array == array_name(before) && before.ty == signal.ty;
        match fields.last_mut() {
            Some(field) if continues[slot] || (field.is_array && follows(&model.signals[SignalId::new(slot - 1)])) => {
                field.len += 1;
            }
            _ => {
                let is_array = indexed[slot] || (array.is_some() && signal.name.ends_with("[0]"));
                let name = scope.claim(array.filter(|_| is_array).unwrap_or(&signal.name));
                fields.push(Field { name, first: slot, len: 1, is_array, kind: signal.ty.kind() });
            }
        }
    }
    fields
}

fn indexed_runs(step: &Step) -> FxHashSet<(Slot, u32)> {
    let mut runs = FxHashSet::default();
    for statement in [&step.derive, &step.initialise, &step.prepare, &step.system].into_iter().flatten() {
        statement.visit(&mut |inner| {
            if let Statement::StoreAt { first, len, .. } = *inner {
                runs.insert((first, len));
            }
            for operand in inner.operands() {
                step.terms.visit(operand, &mut |term| {
                    if let Node::LoadAt { first, len, .. } = term.node {
                        runs.insert((first, len));
                    }
                });
            }
        });
    }
    runs
}

fn extra_fields(model: &Model, step: &Step) -> Vec<Field> {
    let layout = &step.layout;
    let mut controls = FxHashMap::default();
    let mut call = |slot: Slot, owner: &str, role: &str| controls.insert(slot, format!("{owner}_{role}"));
    for (slot, role) in [(layout.stop, "stop"), (layout.condition, "condition"), (layout.rig, "rig")] {
        call(slot, "test", role);
    }
    for (&signal, tuning) in &step.tunings {
        call(tuning.active, &model.signals[signal].name, "is_tuned");
        call(tuning.value, &model.signals[signal].name, "tuned");
    }
    for (&signal, injection) in &step.injections {
        call(injection.active, &model.signals[signal].name, "is_injected");
        call(injection.used, &model.signals[signal].name, "was_injected");
        call(injection.value, &model.signals[signal].name, "injected");
    }
    let mut scope = Scope::default();
    let field = |slot| {
        let (name, kind) = match layout.purpose(slot) {
            Purpose::Time => ("time".into(), Kind::Int),
            Purpose::Entered(id) => (format!("{}_entered", model.signals[model.machines[id].active].name), Kind::Int),
            Purpose::Control(kind) => (controls.remove(&slot).unwrap_or_else(|| "control".into()), kind),
            Purpose::Prepared(kind) => ("prepared".into(), kind),
            Purpose::Scratch(kind) => ("scratch".into(), kind),
            Purpose::Signal(_) | Purpose::Prev(_) | Purpose::Own(_) => unreachable!("the signals come first"),
        };
        Field { name: scope.claim(&name), first: slot, len: 1, is_array: false, kind }
    };
    (layout.time..layout.size()).map(field).collect()
}

/// Text as it can stand in a C string or comment: nothing in it ends either, or makes a trigraph.
pub fn escaped(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | b'?' | b'*' | ..b' ' | 127.. => format!("\\{byte:03o}"),
        _ => char::from(byte).into(),
    };
    text.bytes().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_an_identifier_of_its_own() {
        let mut scope = Scope::default();
        let names =
            ["a.b", "a_b", "a_b_2", "double", "INT64_MAX", "2nd", "速度", "der(h)"].map(|name| scope.claim(name));
        assert_eq!(names, ["a_b", "a_b_2", "a_b_2_2", "double_", "INT64_MAX_", "v2nd", "v", "der_h"]);
    }
}
