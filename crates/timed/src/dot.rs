//! Automata in Graphviz's notation.

use crate::grid::{Grid, Move};
use crate::{Automaton, Bound, Edge, Specification};
use ironbird_ir::format_duration;

pub fn automaton(automaton: &Automaton, specification: &Specification) -> String {
    let show = |bounds: &[Bound]| {
        Vec::from_iter(bounds.iter().map(|bound| bound.show(&automaton.clocks, specification.tick))).join(" and ")
    };
    let states = automaton.locations.iter().map(|location| vec![location.name.clone(), show(&location.invariant)]);
    let moves = automaton.edges.iter().map(|edge| {
        let resets = Vec::from_iter(edge.resets.iter().map(|&clock| format!("{} := 0", automaton.clocks[clock])));
        (edge.from, edge.to, vec![action(edge, specification), show(&edge.guard), resets.join(", ")])
    });
    graph(states, moves)
}

/// `sampled` is the automaton whose locations and edges the grid refers to.
pub fn grid(grid: &Grid, sampled: &Automaton, specification: &Specification) -> String {
    let time = |ticks: i64| format_duration(ticks * specification.tick);
    let states = grid.states.iter().map(|(location, clocks)| {
        let values = sampled.clocks.iter().zip(clocks).map(|(name, &value)| format!("{name} = {}", time(value)));
        std::iter::once(sampled.locations[*location].name.clone()).chain(values).collect()
    });
    let moves = grid.moves.iter().enumerate().flat_map(|(from, moves)| {
        moves.iter().map(move |&(step, to)| match step {
            Move::Delay => (from, to, vec![time(grid.granularity)]),
            Move::Edge(edge) => (from, to, vec![action(&sampled.edges[edge], specification)]),
        })
    });
    graph(states, moves)
}

fn action(edge: &Edge, specification: &Specification) -> String {
    format!("{}{}", if specification.is_input(edge) { "?" } else { "!" }, specification.actions[edge.action].name)
}

fn graph(
    states: impl Iterator<Item = Vec<String>>,
    moves: impl Iterator<Item = (usize, usize, Vec<String>)>,
) -> String {
    let mut text = String::from("digraph {\n  node [shape=box, style=rounded]\n  start [shape=point]\n  start -> 0\n");
    text.extend(states.enumerate().map(|(index, lines)| format!("  {index} [label={}]\n", label(lines))));
    text.extend(moves.map(|(from, to, lines)| format!("  {from} -> {to} [label={}]\n", label(lines))));
    text + "}\n"
}

fn label(lines: Vec<String>) -> String {
    let escaped = |line: &String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", Vec::from_iter(lines.iter().filter(|line| !line.is_empty()).map(escaped)).join("\\n"))
}
