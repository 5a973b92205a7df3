//! Tests as ordinary scenarios.

use super::{DUE, Dialect, HEARD, Names, arrow, scripts};
use crate::{Product, Specification, Test};
use ironbird_ir::format_duration;
use ironbird_syntax::{spell_name, spell_text};

/// The distinct ones among some tests: each one's name, and its source text.
pub fn scenarios(product: &Product, tests: &[&Test]) -> Vec<(String, String)> {
    let (specification, names) = (product.specification, Names::new(product));
    let dialect = Scenario { specification, names: &names };
    let variables = names.clocks.iter().chain(dialect.outputs().map(|action| &names.actions[action]));
    let start: Vec<String> = variables.map(|variable| dialect.assign(variable, "0 s")).collect();
    let system = spell_name(&specification.system);
    let written = scripts(product, &names, &dialect, tests).into_iter().map(|(test, lines)| {
        let steps = format!("{}\n{}\n{}", dialect.note(&outline(product, test)), start.join("; "), lines.join("\n"))
            .replace('\n', "\n  ")
            .replace("\n  note", "\n\n  note");
        (test.name.clone(), format!("scenario {} on {system} {{\n  {steps}\n}}\n", spell_text(&test.name)))
    });
    written.collect()
}

/// The whole exchange, for a report to draw: a line for each message, with its guard and resets in braces.
fn outline(product: &Product, test: &Test) -> String {
    let (clocks, pacing) = (&product.automaton.clocks, product.clocks() - 1);
    let lines = test.steps.iter().map(|step| {
        let guard = step
            .guard
            .iter()
            .filter(|bound| bound.clock != pacing)
            .map(|bound| bound.show(clocks, product.specification.tick));
        let resets =
            step.resets.iter().filter(|&&clock| clock != pacing).map(|&clock| format!("{} := 0", clocks[clock]));
        format!("\n{} {{{}}}", arrow(product, step), Vec::from_iter(guard.chain(resets)).join(", "))
    });
    lines.fold(format!("msc {}", product.purpose.name), |text, line| text + &line)
}

struct Scenario<'a> {
    specification: &'a Specification,
    names: &'a Names,
}

impl Scenario<'_> {
    fn outputs(&self) -> impl Iterator<Item = usize> {
        (0..self.specification.actions.len()).filter(|&action| !self.specification.actions[action].is_input)
    }
}

impl Dialect for Scenario<'_> {
    const NOW: &'static str = "time";
    const MIN: &'static str = "min";
    const MAX: &'static str = "max";

    fn ticks(&self, ticks: i64) -> String {
        format_duration(ticks * self.specification.tick)
    }

    /// The action's variable holds the time at which it was last taken.
    fn pending(&self, action: usize) -> String {
        format!("{} and time > {}", self.specification.actions[action].binding, self.names.actions[action])
    }

    fn assign(&self, variable: &str, value: &str) -> String {
        format!("let {variable} = {value}")
    }

    fn listen(&self) -> String {
        let any = self.outputs().map(|action| self.pending(action)).reduce(|a, b| format!("{a} or {b}"));
        let any = any.unwrap_or_else(|| "false".into());
        format!("wait until {any} or time >= {DUE} within {DUE} - time\n{}", self.assign(HEARD, &any))
    }

    fn send(&self, action: usize) -> String {
        self.specification.actions[action].binding.clone()
    }

    fn take(&self, action: usize) -> String {
        self.assign(&self.names.actions[action], "time")
    }

    fn check(&self, condition: &str, fault: &str) -> String {
        format!("check {condition} // Otherwise {fault}.")
    }

    fn assume(&self, condition: &str, reason: &str) -> String {
        format!("assume {condition} else {}", spell_text(reason))
    }

    fn note(&self, text: &str) -> String {
        format!("note {}", spell_text(text))
    }
}
