//! Tests as a TTCN-3 module. Times are counted in ticks of the test's own timer.

use super::{DUE, Dialect, HEARD, Names, identifier, scripts, unique};
use crate::{Product, Test};
use rustc_hash::FxHashSet;

/// The module's name, which its file must have, and its text.
pub fn ttcn3(product: &Product, tests: &[&Test]) -> (String, String) {
    let (specification, names) = (product.specification, Names::new(product));
    let dialect = Ttcn { names: &names };
    let values = |is_input: bool, none: &str| {
        let actions =
            (0..specification.actions.len()).filter(|&action| specification.actions[action].is_input == is_input);
        Vec::from_iter(std::iter::once(none.to_owned()).chain(actions.map(|action| dialect.value(action)))).join(", ")
    };
    let module = format!("Purpose_{}", identifier(&product.purpose.name));
    let mut text = include_str!("tester.ttcn")
        .replace("$MODULE", &module)
        .replace("$INPUTS", &values(true, "no_input"))
        .replace("$OUTPUTS", &values(false, "no_output"))
        .replace("$TICK", &format!("{:.9}", specification.tick as f64 / 1e9));
    let variables =
        Vec::from_iter(names.clocks.iter().map(String::as_str).chain([DUE]).map(|name| format!("{name} := 0")))
            .join(", ");
    let (mut taken, mut control) = (FxHashSet::default(), String::new());
    for (test, lines) in scripts(product, &names, &dialect, tests) {
        let name = unique(format!("tc_{}", identifier(&test.name)), &mut taken);
        text += &format!(
            "\n  testcase {name}() runs on Tester system Subject {{\n    var integer {variables};\n    begin_test();\n"
        );
        text.extend(lines.iter().map(|line| format!("    {line}\n")));
        text += "    setverdict(pass);\n  }\n";
        control += &format!("    execute({name}());\n");
    }
    (module, format!("{text}\n  control {{\n{control}  }}\n}}\n"))
}

struct Ttcn<'a> {
    names: &'a Names,
}

impl Ttcn<'_> {
    fn value(&self, action: usize) -> String {
        self.names.actions[action].replacen("t_", "m_", 1)
    }
}

/// A `charstring` holds ASCII alone.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace(|c: char| !matches!(c, ' '..='~') || matches!(c, '"' | '\\'), "_"))
}

impl Dialect for Ttcn<'_> {
    const NOW: &'static str = "tick";
    const MIN: &'static str = "earlier";
    const MAX: &'static str = "later";

    fn ticks(&self, ticks: i64) -> String {
        ticks.to_string()
    }

    fn pending(&self, action: usize) -> String {
        format!("pending == {}", self.value(action))
    }

    fn assign(&self, variable: &str, value: &str) -> String {
        format!("{variable} := {value};")
    }

    fn listen(&self) -> String {
        format!("listen({DUE});")
    }

    fn send(&self, action: usize) -> String {
        format!("give({});", self.value(action))
    }

    fn take(&self, _: usize) -> String {
        format!("pending := no_output; {HEARD} := false;")
    }

    fn check(&self, condition: &str, fault: &str) -> String {
        format!("if (not ({condition})) {{ setverdict(fail, {}); stop; }}", quoted(fault))
    }

    fn assume(&self, condition: &str, reason: &str) -> String {
        format!("if (not ({condition})) {{ setverdict(inconc, {}); stop; }}", quoted(reason))
    }

    fn note(&self, text: &str) -> String {
        format!("log({});", quoted(text))
    }
}
