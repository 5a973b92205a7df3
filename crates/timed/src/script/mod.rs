//! Tests as programs. What a tester does is written once here; a [`Dialect`] only spells it.
//!
//! A clock is a variable that holds the time of its last reset.

mod scenario;
mod ttcn;

pub use scenario::scenarios;
pub use ttcn::ttcn3;

use crate::path::is_same;
use crate::zone::Zone;
use crate::{Bound, Edge, Product, Test, Timing};
use rustc_hash::FxHashSet;

trait Dialect {
    const NOW: &str;
    const MIN: &str;
    const MAX: &str;
    fn ticks(&self, ticks: i64) -> String;
    /// Whether an output has come and has not yet been taken.
    fn pending(&self, action: usize) -> String;
    fn assign(&self, variable: &str, value: &str) -> String;
    /// Waits until an output is pending or the time is [`DUE`], and sets [`HEARD`].
    fn listen(&self) -> String;
    fn send(&self, action: usize) -> String;
    fn take(&self, action: usize) -> String;
    fn check(&self, condition: &str, fault: &str) -> String;
    fn assume(&self, condition: &str, reason: &str) -> String;
    fn note(&self, text: &str) -> String;
}

const DUE: &str = "t_due";
const HEARD: &str = "t_heard";

/// Identifiers for the clocks and the actions, all distinct.
struct Names {
    clocks: Vec<String>,
    actions: Vec<String>,
}

impl Names {
    fn new(product: &Product) -> Names {
        let mut taken = FxHashSet::from_iter([DUE.to_owned(), HEARD.to_owned()]);
        let mut fresh = |name: &String| unique(format!("t_{}", identifier(name)), &mut taken);
        let clocks = product.automaton.clocks.iter().map(&mut fresh).collect();
        Names { clocks, actions: product.specification.actions.iter().map(|action| fresh(&action.name)).collect() }
    }
}

fn identifier(name: &str) -> String {
    Vec::from_iter(name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())).join("_")
}

fn unique(mut name: String, taken: &mut FxHashSet<String>) -> String {
    while !taken.insert(name.clone()) {
        name += "_2";
    }
    name
}

/// The distinct ones among some tests, with their statements.
fn scripts<'t, D: Dialect>(
    product: &Product,
    names: &Names,
    dialect: &D,
    tests: &[&'t Test],
) -> Vec<(&'t Test, Vec<String>)> {
    let (mut seen, patience) = (FxHashSet::default(), product.specification.patience());
    let scripts =
        tests.iter().map(|&test| (test, Writer { product, names, dialect, patience, lines: Vec::new() }.test(test)));
    scripts.filter(|(_, lines)| seen.insert(lines.clone())).collect()
}

/// `Caller -> Exchange: Dial`
fn arrow(product: &Product, step: &Edge) -> String {
    let (peer, subject) = (step.peer.as_deref().unwrap_or("env"), &product.purpose.subject[..]);
    let (from, to) = if product.specification.is_input(step) { (peer, subject) } else { (subject, peer) };
    format!("{from} -> {to}: {}", product.specification.actions[step.action].name)
}

struct Writer<'a, D> {
    product: &'a Product<'a>,
    names: &'a Names,
    dialect: &'a D,
    patience: i64,
    lines: Vec<String>,
}

impl<D: Dialect> Writer<'_, D> {
    fn test(mut self, test: &Test) -> Vec<String> {
        let specification = self.product.specification;
        for (index, step) in test.steps.iter().enumerate() {
            self.lines.push(self.dialect.note(&arrow(self.product, step)));
            if specification.is_input(step) {
                self.give(step, test.timings[index], &test.windows.zones[index], &test.windows.waiting[index]);
            } else {
                self.receive(step, &test.windows.waiting[index]);
            }
            for &clock in &step.resets {
                self.lines.push(self.dialect.assign(&self.names.clocks[clock], D::NOW));
            }
        }
        let end = test.steps.last().map_or(0, |step| step.to);
        self.lines.push(
            self.dialect.note(&format!("What follows must suit {}", specification.automaton.locations[end].name)),
        );
        self.await_output(end, self.patience);
        // No later step would notice one that came in the same tick as an output that is allowed.
        let barred = Vec::from_iter(specification.barred_outputs(end).map(|action| self.dialect.pending(action)));
        if !barred.is_empty() && specification.outputs(end).next().is_some() {
            let condition = format!("not ({})", barred.join(" or "));
            self.lines.push(self.dialect.check(&condition, "a further output came that is not allowed"));
        }
        self.lines
    }

    fn at(&self, clock: usize, ticks: i64) -> String {
        format!("{} + {}", self.names.clocks[clock], self.dialect.ticks(ticks))
    }

    fn extreme(function: &str, times: impl Iterator<Item = String>) -> Option<String> {
        times.reduce(|a, b| format!("{function}({a}, {b})"))
    }

    /// The action is pending, and its guard holds.
    fn fires(&self, edge: &Edge, guard: &[Bound]) -> String {
        let bounds = guard.iter().map(|bound| {
            format!("{} {} {}", D::NOW, if bound.upper { "<=" } else { ">=" }, self.at(bound.clock, bound.ticks))
        });
        Vec::from_iter(std::iter::once(self.dialect.pending(edge.action)).chain(bounds)).join(" and ")
    }

    /// Some output that the location allows now is pending.
    fn legal<'e>(&self, outputs: impl Iterator<Item = &'e Edge>) -> Option<String> {
        outputs.map(|edge| self.fires(edge, &edge.guard)).reduce(|a, b| format!("{a} or {b}"))
    }

    fn check_outputs(&mut self, location: usize, optional: bool) {
        let specification = self.product.specification;
        let name = &specification.automaton.locations[location].name;
        let options =
            optional.then(|| format!("not {HEARD}")).into_iter().chain(self.legal(specification.outputs(location)));
        let condition = options.reduce(|a, b| format!("{a} or {b}")).unwrap_or_else(|| "false".into());
        let fault = if optional {
            format!("an output came that {name} does not allow then")
        } else {
            format!("no output that {name} allows came in time")
        };
        self.lines.push(self.dialect.check(&condition, &fault));
    }

    /// Waits to the location's deadline or, if it has none, for `patience`.
    fn await_output(&mut self, location: usize, patience: i64) {
        let invariant = self.product.specification.invariant(location);
        let deadline = Self::extreme(D::MIN, invariant.iter().map(|bound| self.at(bound.clock, bound.ticks)));
        let deadline = deadline.unwrap_or_else(|| self.at(self.product.clocks() - 1, patience));
        self.lines.push(self.dialect.assign(DUE, &deadline));
        self.lines.push(self.dialect.listen());
        self.check_outputs(location, invariant.is_empty());
    }

    fn receive(&mut self, step: &Edge, waiting: &Zone) {
        let specification = self.product.specification;
        self.await_output(step.from, step.guard.iter().map(|bound| bound.ticks + 1).fold(self.patience, i64::max));
        let own =
            specification.outputs(step.from).find(|output| is_same(output, step)).map_or(0, |edge| edge.guard.len());
        let legal = waiting.clone().with_all(specification.invariant(step.from).iter().chain(&step.guard[..own]));
        let implied = |bound: &Bound| legal.as_ref().is_ok_and(|zone| zone.clone().with(bound.negated()).is_none());
        let guard =
            [&step.guard[..own], &Vec::from_iter(step.guard[own..].iter().copied().filter(|bound| !implied(bound)))]
                .concat();
        let reason = format!("{} did not come as the chart has it", specification.actions[step.action].name);
        self.lines.push(self.dialect.assume(&self.fires(step, &guard), &reason));
        self.lines.push(self.dialect.take(step.action));
    }

    fn give(&mut self, step: &Edge, timing: Timing, window: &Zone, waiting: &Zone) {
        let specification = self.product.specification;
        let name = &specification.actions[step.action].name;
        let [opens, closes] = [(D::MAX, false), (D::MIN, true)].map(|(function, upper)| {
            Self::extreme(
                function,
                binding(window, waiting, upper, self.product.clocks())
                    .into_iter()
                    .map(|(clock, ticks)| self.at(clock, ticks)),
            )
        });
        let opens = opens.expect("an input comes at least a tick after the action before");
        let after = |ticks| format!("{}({opens}, {})", D::MAX, self.at(self.product.clocks() - 1, ticks));
        let due = match (timing, &closes) {
            (Timing::Earliest, _) => opens.clone(),
            (Timing::Latest, Some(closes)) => closes.clone(),
            (Timing::Latest, None) => after(self.patience),
            (Timing::After(ticks), None) => after(ticks),
            (Timing::After(ticks), Some(closes)) => format!("{}({}, {closes})", D::MIN, after(ticks)),
        };
        if let Some(closes) = closes {
            self.lines.push(
                self.dialect
                    .assume(&format!("{opens} <= {closes}"), &format!("the outputs so far leave no time for {name}")),
            );
        }
        self.lines.push(self.dialect.assign(DUE, &format!("{due} - {}", self.dialect.ticks(1))));
        self.lines.push(self.dialect.listen());
        self.check_outputs(step.from, true);
        self.lines.push(self.dialect.assume(&format!("not {HEARD}"), &format!("an output came before {name} was due")));
        self.lines.push(self.dialect.send(step.action));
        let races = specification.outputs(step.from).filter(|output| window.clone().with_all(&output.guard).is_ok());
        if let Some(raced) = self.legal(races) {
            self.lines.push(
                self.dialect
                    .assume(&format!("not ({raced})"), &format!("a legal output came in the same tick as {name}")),
            );
        }
    }
}

/// A window's bounds on one side, without those that another always beats.
fn binding(window: &Zone, waiting: &Zone, upper: bool, clocks: usize) -> Vec<(usize, i64)> {
    let limit = |clock| if upper { window.most(clock) } else { Some(window.least(clock)).filter(|&least| least > 0) };
    let mut bounds: Vec<(usize, i64)> = (0..clocks).filter_map(|clock| Some((clock, limit(clock)?))).collect();
    for index in (0..bounds.len()).rev() {
        let (clock, ticks) = bounds[index];
        let beats = |&(other, limit): &(usize, i64)| match upper {
            true => waiting.gap(clock, other).is_some_and(|gap| limit + gap <= ticks),
            false => waiting.gap(other, clock).is_some_and(|gap| limit - gap >= ticks),
        };
        if bounds.iter().filter(|other| other.0 != clock).any(beats) {
            bounds.remove(index);
        }
    }
    bounds
}
