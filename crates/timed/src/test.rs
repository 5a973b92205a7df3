//! Tests along a path: at the boundaries of its guards, and of the locations that it passes.

use crate::path::{Windows, entries, is_same, windows};
use crate::{Bound, Edge, Product};
use ironbird_ir::format_duration;

/// How far a test goes on past its purpose, to see that the system is where it should be.
const POSTAMBLE: usize = 4;

/// When to give an input within its window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timing {
    Earliest,
    Latest,
    /// So many ticks after the action before, or as near to that as the window allows.
    After(i64),
}

pub struct Test {
    pub name: String,
    pub steps: Vec<Edge>,
    /// One for each step. An output's has no meaning.
    pub timings: Vec<Timing>,
    pub(crate) windows: Windows,
}

impl Test {
    /// Adds the postamble. `timings` may stop short, and the inputs after them come as early as they can.
    pub(crate) fn new(product: &Product, name: String, mut steps: Vec<Edge>, mut timings: Vec<Timing>) -> Option<Test> {
        let mut found = windows(product, &steps)?;
        for _ in 0..POSTAMBLE {
            let extended = onward(product, steps.last()?.to).into_iter().find_map(|edge| {
                let longer = [&steps[..], &[product.extra_step(edge)]].concat();
                windows(product, &longer)
                    .filter(|windows| windows.risks <= found.risks)
                    .map(|windows| (longer, windows))
            });
            let Some(extended) = extended else { break };
            (steps, found) = extended;
        }
        timings.resize(steps.len(), Timing::Earliest);
        Some(Test { name, steps, timings, windows: found })
    }
}

/// The edges that could continue a test: outputs, and then inputs in the order of how soon an output follows.
fn onward<'a>(product: &Product<'a>, location: usize) -> Vec<&'a Edge> {
    let specification = product.specification;
    let silence = |edge: &Edge| {
        let mut reached = vec![edge.to];
        (0..POSTAMBLE).position(|_| {
            let speaks = reached.iter().any(|&location| specification.outputs(location).next().is_some());
            reached =
                reached.iter().flat_map(|&location| specification.leaving(location)).map(|edge| edge.to).collect();
            reached.sort_unstable();
            reached.dedup();
            speaks
        })
    };
    let mut edges: Vec<&Edge> = specification.leaving(location).collect();
    edges.sort_by_cached_key(|edge| specification.is_input(edge).then(|| silence(edge).unwrap_or(POSTAMBLE)));
    edges
}

/// The tests that zones give for one path of the product.
pub(crate) fn at_boundaries(product: &Product, name: &str, path: &[Edge]) -> Vec<Test> {
    let specification = product.specification;
    let throughout =
        |label, timing| Test::new(product, format!("{name}: {label}"), path.to_vec(), vec![timing; path.len()]);
    let mut tests = Vec::from_iter(
        [throughout("earliest", Timing::Earliest), throughout("latest", Timing::Latest)].into_iter().flatten(),
    );
    let Some(base) = windows(product, path) else { return tests };
    for (index, step) in path.iter().enumerate().filter(|(_, step)| specification.is_input(step)) {
        let Some(window) = base.waiting[index].clone().meet(&base.zones[index]) else { continue };
        let bounds = step
            .guard
            .iter()
            .chain(specification.invariant(step.from))
            .filter(|bound| bound.clock + 1 < product.clocks());
        for bound in bounds {
            let (edge, inwards) =
                if bound.upper { (window.most(bound.clock), -1) } else { (Some(window.least(bound.clock)), 1) };
            let inside = edge.into_iter().flat_map(|edge| [edge, edge + inwards]).map(|ticks| (ticks, path.to_vec()));
            // Just outside, the specification says what happens only if another edge takes the input.
            let others =
                specification.leaving(step.from).filter(|other| other.action == step.action && !is_same(other, step));
            let outside =
                others.map(|other| (bound.ticks - inwards, [&path[..index], &[product.extra_step(other)]].concat()));
            for (ticks, mut steps) in inside.chain(outside) {
                let exactly = [false, true].map(|upper| Bound::new(bound.clock, upper, false, ticks, bound.span));
                steps[index].guard.extend(exactly);
                let (action, clock) =
                    (&specification.actions[step.action].name, &product.automaton.clocks[bound.clock]);
                let label = format!(
                    "{name}: step {}, {action} at {clock} = {}",
                    index + 1,
                    format_duration(ticks * specification.tick)
                );
                tests.extend(
                    Test::new(product, label, steps, Vec::new()).filter(|test| test.windows.risks <= base.risks),
                );
            }
        }
    }
    tests
}

/// After each step of a path, tries what else the location reached should do: stay silent, and take its other inputs.
pub(crate) fn of_locations(product: &Product, name: &str, path: &[Edge]) -> Vec<Test> {
    let specification = product.specification;
    let mut tests = Vec::new();
    for length in 1..=path.len() {
        let (prefix, location) = (&path[..length], path[length - 1].to);
        let Some(base) = windows(product, prefix) else { continue };
        let label = |what: &str| {
            format!("{name}: after step {length}, {what} in {}", specification.automaton.locations[location].name)
        };
        let others = specification.leaving(location).filter(|edge| specification.is_input(edge));
        for (number, edge) in
            others.enumerate().filter(|(_, edge)| path.get(length).is_none_or(|next| !is_same(edge, next)))
        {
            let steps = [prefix, &[product.extra_step(edge)]].concat();
            if entries(product, &steps).is_some() {
                let label = label(&format!("{} (edge {})", specification.actions[edge.action].name, number + 1));
                tests.extend(
                    Test::new(product, label, steps, Vec::new()).filter(|test| test.windows.risks <= base.risks),
                );
            }
        }
        tests.push(Test {
            name: label("waiting"),
            steps: prefix.to_vec(),
            timings: vec![Timing::Earliest; length],
            windows: base,
        });
    }
    tests
}
