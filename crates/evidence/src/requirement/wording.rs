//! The words for values and violations that simulations and recordings share.

use ironbird_diagnostic::{Sources, Span};
use ironbird_ir::Word;
use ironbird_ir::formula::Requirement;
use ironbird_ir::judgement::{Moment, Violation};
use ironbird_ir::model::{Model, SignalId};

const MOST_VALUES: usize = 24;
const MOST_WORDS: usize = 60;

/// `speed = 12 [km/h]`
pub(crate) fn named_value(model: &Model, signal: SignalId, word: Word) -> String {
    let signal = &model.signals[signal];
    let unit = signal.unit.as_ref().map(|unit| format!(" [{unit}]")).unwrap_or_default();
    format!("{} = {}{unit}", signal.name, model.show(signal.ty, word))
}

/// When it arose and when it broke, each with that word. The first is left out if they are one.
pub(crate) fn moments(Violation { arose, broke, .. }: &Violation) -> impl Iterator<Item = (&'static str, &Moment)> {
    [("arose", arose), ("broke", broke)].into_iter().skip(usize::from(arose.time == broke.time))
}

/// A requirement's signals at a moment, in one line. None if they were not kept.
pub(crate) fn state(model: &Model, requirement: &Requirement, moment: &Moment) -> Option<String> {
    let value = |(&signal, word): (&SignalId, &Option<Word>)| match *word {
        Some(word) => named_value(model, signal, word),
        None => format!("{} is missing", model.signals[signal].name),
    };
    let mut values: Vec<_> = requirement.observed.iter().zip(&moment.values).take(MOST_VALUES).map(value).collect();
    values.extend((moment.values.len() > MOST_VALUES).then(|| "...".into()));
    (!values.is_empty()).then(|| values.join(", "))
}

/// `when` is such as `at 2 s`.
pub(crate) fn still_awaiting(when: &str) -> String {
    format!("what arose {when} still awaits its event")
}

/// A formula's text, cut short.
pub(crate) fn one_line(sources: &Sources, span: Span) -> String {
    sources.text(span).split_whitespace().take(MOST_WORDS).collect::<Vec<_>>().join(" ")
}
