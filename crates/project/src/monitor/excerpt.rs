//! The samples around a violation, for the report to plot. They are read anew, so that judging keeps none.

use super::subject::Subject;
use ironbird_formats::recording::{Batch, Contents, Options, Receiver};
use ironbird_ir::judgement::Violation;
use ironbird_ir::model::Type;
use ironbird_ir::{Value, Word};
use std::collections::VecDeque;
use std::path::Path;

/// How many rows are kept up to the violation, and after it.
const MOST_BEFORE: usize = 15_000;
const MOST_AFTER: usize = 5000;

#[derive(Default)]
struct Excerpt {
    broke: i64,
    columns: Vec<usize>,
    rows: VecDeque<(i64, Vec<Option<Word>>)>,
    after: usize,
}

impl Receiver for Excerpt {
    fn begin(&mut self, contents: Contents) -> bool {
        self.columns.extend((0..contents.present.len()).filter(|&column| contents.present[column]));
        true
    }

    fn batch(&mut self, batch: &mut Batch) -> bool {
        batch.times().iter().enumerate().all(|(row, &time)| {
            self.after += usize::from(time as i64 > self.broke);
            if self.after == 0 && self.rows.len() == MOST_BEFORE {
                self.rows.pop_front();
            }
            self.rows.push_back((time as i64, self.columns.iter().map(|&column| batch.value(row, column)).collect()));
            self.after < MOST_AFTER
        })
    }
}

/// As the CSV of a trace. `subject` is of that one requirement.
pub(super) fn around(violation: &Violation, subject: &Subject, path: &Path) -> Option<String> {
    let (arose, broke) = (violation.arose.time, violation.broke.time);
    let margin = (broke.saturating_sub(arose) / 2).max(subject.model.tick.saturating_mul(100));
    let from = subject.options.from.max(Some(arose.saturating_sub(margin)));
    let to = subject.options.to.into_iter().chain([broke.saturating_add(margin)]).min();
    let mut excerpt = Excerpt { broke, ..Excerpt::default() };
    subject.read(path, Options { from, to, ..subject.options.clone() }, &mut excerpt).ok()?;
    let quantities: Vec<_> = excerpt.columns.iter().map(|&column| &subject.wanted[column].quantity).collect();
    let headings = quantities.iter().map(|quantity| {
        let unit = quantity.unit.as_deref().or((quantity.ty == Type::Duration).then_some("s"));
        let heading = unit.map_or_else(|| quantity.name.clone(), |unit| format!("{} [{unit}]", quantity.name));
        format!("\"{}\",", heading.replace('"', "\"\""))
    });
    let rows = excerpt.rows.iter().map(|(time, words)| {
        let cells = quantities.iter().zip(words).map(|(quantity, word)| match (quantity.ty, *word) {
            (_, None) => ",".into(),
            (Type::Enum(_), Some(word)) => format!("\"{}\",", quantity.variants[word as usize].replace('"', "\"\"")),
            (Type::Duration, Some(word)) => format!("{},", word as i64 as f64 / 1e9),
            (Type::Real, Some(word)) => format!("{},", Value::Real(f64::from_bits(word))),
            (Type::Bool | Type::Int, Some(word)) => format!("{},", word as i64),
        });
        format!("{},{}\n", *time as f64 / 1e9, cells.collect::<String>())
    });
    Some(format!("time [s],{}\n{}", headings.collect::<String>(), rows.collect::<String>()))
}
