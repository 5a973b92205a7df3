//! The synchronous product of a specification and a purpose.

use crate::{Automaton, Bound, Clock, Edge, Location, Purpose, Specification};
use rustc_hash::FxHashMap;

/// Its clocks are the specification's, the purpose's, and last one that measures from the latest action.
pub struct Product<'a> {
    pub specification: &'a Specification,
    pub purpose: &'a Purpose,
    /// The purpose with that last clock.
    pub paced: Automaton,
    pub automaton: Automaton,
    /// For each location and each edge, which of the specification's and the purpose's it joins.
    pub locations: Vec<(usize, usize)>,
    pub edges: Vec<(usize, usize)>,
}

impl<'a> Product<'a> {
    pub fn new(specification: &'a Specification, purpose: &'a Purpose) -> Self {
        let mut paced = purpose.automaton.clone();
        paced.clocks.push("last".into());
        for edge in &mut paced.edges {
            pace(edge, specification.is_input(edge) || edge.from == 0, paced.clocks.len() - 1);
        }
        let own = &specification.automaton;
        let mut automaton = Automaton { clocks: [&own.clocks[..], &paced.clocks].concat(), ..Automaton::default() };
        let (outgoing, wanted, offset) = (own.outgoing(), paced.outgoing(), own.clocks.len());
        let (mut locations, mut edges, mut known) = (vec![(0, 0)], Vec::new(), FxHashMap::default());
        while let Some(&(location, stage)) = locations.get(automaton.locations.len()) {
            let from = automaton.locations.len();
            let name = format!("{}, {}", own.locations[location].name, paced.locations[stage].name);
            automaton.locations.push(Location { name, invariant: own.locations[location].invariant.clone() });
            for (a, b) in wanted[stage].iter().flat_map(|&b| outgoing[location].iter().map(move |&a| (a, b))) {
                let (mut edge, step) = (own.edges[a].clone(), &paced.edges[b]);
                if edge.action == step.action {
                    let to = *known.entry((edge.to, step.to)).or_insert_with(|| {
                        locations.push((edge.to, step.to));
                        locations.len() - 1
                    });
                    edge.guard.extend(step.guard.iter().map(|bound| Bound { clock: bound.clock + offset, ..*bound }));
                    edge.resets.extend(step.resets.iter().map(|clock| clock + offset));
                    automaton.edges.push(Edge { from, to, peer: step.peer.clone(), span: step.span, ..edge });
                    edges.push((a, b));
                }
            }
        }
        Product { specification, purpose, paced, automaton, locations, edges }
    }

    pub fn clocks(&self) -> usize {
        self.automaton.clocks.len()
    }

    /// The alternative of the chart that a location fulfils.
    pub fn fulfilled(&self, location: usize) -> Option<usize> {
        self.purpose.fulfilled(self.locations[location].1)
    }

    /// One of its edges as a step of a test, which runs between locations of the specification.
    pub(crate) fn step(&self, edge: usize) -> Edge {
        let edge = &self.automaton.edges[edge];
        Edge { from: self.locations[edge.from].0, to: self.locations[edge.to].0, ..edge.clone() }
    }

    /// An edge of the specification as a step that the chart does not ask for.
    pub(crate) fn extra_step(&self, edge: &Edge) -> Edge {
        let mut step = edge.clone();
        pace(&mut step, self.specification.is_input(edge), self.clocks() - 1);
        step
    }
}

/// An input needs a tick of its own, and nothing happens before the first tick.
fn pace(edge: &mut Edge, waits: bool, last: Clock) {
    edge.guard.extend(waits.then(|| Bound::new(last, false, true, 0, edge.span)));
    edge.resets.push(last);
}
