//! The numbered rules of the language reference, and what the cases say of each.

use crate::codes::UNKNOWN_RULE;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::selftest::{TestedCase, TestedRule};
use ironbird_ir::outcome::Verdict;

/// `scripts/rules.py` copies them from the manual, which a packaged crate does not have.
const RULES: &str = include_str!("../rules.tsv");
const WORST_FIRST: [Verdict; 5] =
    [Verdict::Error, Verdict::Failed, Verdict::Cancelled, Verdict::Inconclusive, Verdict::Passed];

#[derive(Clone, Copy)]
pub struct Rule {
    pub id: &'static str,
    page: &'static str,
    text: &'static str,
}

pub fn all() -> impl Iterator<Item = Rule> {
    RULES.lines().filter_map(|line| {
        let mut cells = line.split('\t');
        Some(Rule { id: cells.next()?, page: cells.next()?, text: cells.next()? })
    })
}

impl Rule {
    /// By its id, its section or its letter.
    fn is_named(&self, name: &str) -> bool {
        let section = self.id.split('.').next().unwrap_or_default();
        [self.id, section, section.trim_end_matches(char::is_numeric)].iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// The ids of the rules that the names stand for, or of all if there is none.
pub fn select(names: &[String]) -> Result<Vec<&'static str>, Diagnostic> {
    if let Some(unknown) = names.iter().find(|name| !all().any(|rule| rule.is_named(name))) {
        let error = Diagnostic::error(UNKNOWN_RULE, format!("there is no rule `{unknown}`"));
        return Err(error.hint("name a rule as `L3.4`, or its section as `L3`"));
    }
    let is_selected = |rule: &Rule| names.is_empty() || names.iter().any(|name| rule.is_named(name));
    Ok(all().filter(is_selected).map(|rule| rule.id).collect())
}

/// A rule has the worst verdict of its cases, and is inconclusive without one.
pub fn judge_rules(ids: &[&str], cases: &[TestedCase]) -> Vec<TestedRule> {
    let judge = |Rule { id, page, text }| {
        let own = || cases.iter().filter(|case| case.rules.iter().any(|rule| rule == id));
        let engines = own().flat_map(|case| case.engines.iter().copied()).collect();
        let worst = WORST_FIRST.into_iter().find(|&verdict| own().any(|case| case.verdict == verdict));
        let verdict = worst.unwrap_or(Verdict::Inconclusive);
        TestedRule { id, page, text, verdict, engines, cases: own().map(|case| case.name.clone()).collect() }
    };
    all().filter(|rule| ids.contains(&rule.id)).map(judge).collect()
}
