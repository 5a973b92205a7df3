//! Which column or channel is which signal.

use crate::unit;

/// The usual names of a time column.
pub const TIME: [&str; 7] = ["time", "timestamp", "timestamps", "t", "elapsed time", "elapsed", "zeit"];

/// How well a heading names a signal, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Exact,
    Loose,
    /// As `time_ms` names `time`.
    Suffixed,
}

/// A name without its letter case and spacing.
pub fn key(name: &str) -> String {
    name.chars().filter(|&c| !c.is_whitespace() && !matches!(c, '_' | '-' | '`')).flat_map(char::to_lowercase).collect()
}

/// Whether a heading says that its column is meant for people.
pub fn is_remark(heading: &str) -> bool {
    const REMARKS: [&str; 7] = ["note", "notes", "comment", "comments", "description", "remark", "remarks"];
    REMARKS.contains(&key(heading).as_str())
}

/// Whether a heading misses a name by one slip of a letter, or only by a qualifier such as `Vehicle.`.
pub fn nearly_names(heading: &str, name: &str) -> bool {
    let last = |text: &str| key(text.rsplit('.').next().unwrap_or(text));
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    let (heading, is_plain) = (without_unit(heading), |text: &str| !text.contains('.'));
    let is_slip =
        name.len() > 3 && digits(heading) == digits(name) && strsim::osa_distance(&key(heading), &key(name)) <= 1;
    is_slip || (is_plain(heading) != is_plain(name) && last(heading) == last(name))
}

/// Each way to read a heading as a name and a unit. `der(h)` and `gains[2]` may well be whole names.
pub(crate) fn readings(heading: &str) -> Vec<(&str, Option<&str>, Likeness)> {
    let mut readings = vec![(heading, None, Likeness::Exact)];
    if let Some((name, unit)) = bracketed(heading) {
        readings.push((name, Some(unit), Likeness::Exact));
    }
    for (at, _) in heading.match_indices(['_', ' ', '/', ',']).filter(|(at, _)| heading.len() - at <= 32) {
        let (name, unit) = (heading[..at].trim_end(), heading[at + 1..].trim_start());
        let unit = unit.strip_prefix("in ").unwrap_or(unit);
        if unit.starts_with(|c: char| !c.is_ascii_digit() && c != '(') && unit::is_known(unit) {
            readings.push((name.strip_suffix(" in").unwrap_or(name), Some(unit), Likeness::Suffixed));
        }
    }
    readings
}

pub fn without_unit(heading: &str) -> &str {
    bracketed(heading).map_or(heading, |(name, _)| name)
}

/// Splits `name [unit]` or `name (unit)`.
pub(crate) fn bracketed(heading: &str) -> Option<(&str, &str)> {
    let (open, close) = [('[', ']'), ('(', ')')].into_iter().find(|&(_, close)| heading.ends_with(close))?;
    let mut depth = 0;
    let at = heading.rfind(|c| {
        depth += i32::from(c == close) - i32::from(c == open);
        depth == 0
    })?;
    let (name, unit) = (&heading[..at], heading[at + 1..heading.len() - 1].trim());
    let is_index = !name.is_empty()
        && !name.ends_with(' ')
        && !unit.is_empty()
        && unit.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    (!is_index).then(|| (name.trim_end(), unit))
}

/// Headings, indexed by the names that they can stand for.
#[derive(Clone, Debug, Default)]
pub struct Index {
    by_key: std::collections::HashMap<String, Vec<Match>>,
}

#[derive(Clone, Debug)]
pub struct Match {
    pub position: usize,
    pub unit: Option<String>,
    pub likeness: Likeness,
    name: String,
}

impl Index {
    /// Of headings that may carry a unit.
    pub fn of_headings<'a>(headings: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (position, heading) in headings.into_iter().enumerate() {
            for (name, unit, likeness) in readings(heading) {
                index.add(Match { position, unit: unit.map(Into::into), likeness, name: name.into() });
            }
        }
        index
    }

    pub fn of_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (position, name) in names.into_iter().enumerate() {
            index.add(Match { position, unit: None, likeness: Likeness::Exact, name: name.into() });
        }
        index
    }

    fn add(&mut self, entry: Match) {
        self.by_key.entry(key(&entry.name)).or_default().push(entry);
    }

    /// All that name a signal equally well, and better than any other.
    pub fn best(&self, name: &str) -> Vec<Match> {
        let mut found = self.by_key.get(&key(name)).cloned().unwrap_or_default();
        for entry in found.iter_mut().filter(|entry| entry.name != name) {
            entry.likeness = entry.likeness.max(Likeness::Loose);
        }
        let best = found.iter().map(|entry| entry.likeness).min();
        found.retain(|entry| Some(entry.likeness) == best);
        found.dedup_by_key(|entry| entry.position);
        found
    }
}
