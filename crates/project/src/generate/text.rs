//! A generated test as a scenario.

use ironbird_evidence::printable;
use ironbird_generate::{Step, Test};
use ironbird_ir::model::{Model, Role, SignalId, Type};
use ironbird_ir::{Value, Word, format_duration};
use ironbird_syntax::{spell_name, spell_path, spell_text};

/// A line of conditions is broken beyond this many characters.
const WIDTH: usize = 96;
/// How many obligations a scenario's story lists.
const MOST_LISTED: usize = 40;

pub(super) struct Draft<'a> {
    pub name: String,
    /// An index into the plan's models.
    pub system: usize,
    pub model: &'a Model,
    pub test: &'a Test,
    /// Whether it shows a violation or a fault, and so does not pass.
    pub is_finding: bool,
    pub covers: Vec<String>,
    pub verifies: Vec<String>,
}

/// The title, or it with the first number that makes a name which can be taken.
pub(super) fn unused(title: &str, take: impl FnMut(&String) -> bool) -> String {
    let mut names = std::iter::once(title.into()).chain((2..).map(|number| format!("{title} ({number})")));
    names.find(take).expect("the numbers never run out")
}

impl Draft<'_> {
    pub fn text(&self) -> String {
        let mut lines = Vec::from_iter((!self.covers.is_empty()).then(|| "/// Covers:".to_owned()));
        lines.extend(self.covers.iter().take(MOST_LISTED).map(|id| format!("/// - {}", printable(id))));
        lines.extend(
            self.covers
                .get(MOST_LISTED..)
                .filter(|rest| !rest.is_empty())
                .map(|rest| format!("/// - and {} more", rest.len())),
        );
        lines.push(format!("scenario {} on {} {{", spell_text(&self.name), spell_name(&self.model.name)));
        for ids in self.verifies.chunks(6) {
            lines.push(format!("  verifies {}", ids.iter().map(|id| spell_text(id)).collect::<Vec<_>>().join(", ")));
        }
        lines.extend(self.test.steps.iter().map(|step| format!("  {}", self.step(step))));
        lines.join("\n") + "\n}\n"
    }

    fn step(&self, step: &Step) -> String {
        let length = |ticks: u64| format_duration(self.model.tick * ticks as i64);
        match step {
            &Step::Set(input, word) => format!("set {} = {}", self.name(input), self.value(input, word)),
            Step::Hold(values, ticks) if values.is_empty() => format!("run {}", length(*ticks)),
            Step::Hold(values, ticks) => format!("check {} for {}", self.all(values), length(*ticks)),
            Step::Check(values) => format!("check {}", self.all(values)),
        }
    }

    fn name(&self, signal: SignalId) -> String {
        spell_path(&self.model.signals[signal].name)
    }

    fn value(&self, signal: SignalId, word: Word) -> String {
        literal(self.model, self.model.signals[signal].ty, word)
    }

    fn all(&self, values: &[(SignalId, Word)]) -> String {
        let (mut text, mut column) = (String::new(), 0);
        for condition in values.iter().map(|&(signal, word)| self.condition(signal, word)) {
            if column > 0 {
                let breaks = column + condition.len() > WIDTH;
                text += if breaks { " and\n    " } else { " and " };
                column = if breaks { 0 } else { column + 5 };
            }
            column += condition.len();
            text += &condition;
        }
        text
    }

    fn condition(&self, id: SignalId, word: Word) -> String {
        let (signal, name) = (&self.model.signals[id], self.name(id));
        let declared = self.model.tolerances.get(&id).copied().unwrap_or_default();
        match signal.ty {
            Type::Bool => format!("{}{name}", if word == 0 { "not " } else { "" }),
            Type::Enum(states) if signal.role == Role::ActiveState => {
                format!("{name}.{}", spell_name(&self.model.enums[states].variants[word as usize]))
            }
            Type::Real => {
                let value = f64::from_bits(word);
                near(&name, value, declared.absolute.max(declared.relative * value.abs()))
            }
            ty @ (Type::Int | Type::Duration) if declared.absolute >= 1.0 => {
                format!("{name} == {} +- {}", self.value(id, word), self.model.show(ty, declared.absolute as Word))
            }
            _ => format!("{name} == {}", self.value(id, word)),
        }
    }
}

/// To a part in a million or so, which leaves room for a stand-in that rounds otherwise, or to a declared tolerance.
fn near(name: &str, value: f64, declared: f64) -> String {
    let digits = format!("{value:.8e}");
    let exponent = digits.rsplit('e').next().and_then(|exponent| exponent.parse::<i32>().ok()).unwrap_or(0);
    let is_zero = value == 0.0 || exponent < -9;
    let least = format!("1e{}", if is_zero { -9 } else { (exponent - 6).max(-9) });
    let tolerance =
        if least.parse().is_ok_and(|least: f64| declared > least) { Value::Real(declared).to_string() } else { least };
    let shown = if is_zero { 0.0 } else { digits.parse().ok().filter(|near: &f64| near.is_finite()).unwrap_or(value) };
    format!("{name} == {} +- {tolerance}", Value::Real(shown))
}

pub(super) fn literal(model: &Model, ty: Type, word: Word) -> String {
    match ty {
        Type::Enum(id) => {
            let enumeration = &model.enums[id];
            format!("{}.{}", spell_name(&enumeration.name), spell_name(&enumeration.variants[word as usize]))
        }
        // The literal would lose the sign, or be too large before it is negated.
        Type::Real if word == (-0.0f64).to_bits() => "-0.0".into(),
        ty @ (Type::Int | Type::Duration) if word as i64 == i64::MIN => {
            format!("{} - {}", model.show(ty, word + 1), model.show(ty, 1))
        }
        ty => model.show(ty, word),
    }
}
