//! Timed input/output automata.

use ironbird_diagnostic::Span;
use ironbird_ir::format_duration;

/// An index into an automaton's clocks.
pub type Clock = usize;

/// `clock <= ticks` or `clock >= ticks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub clock: Clock,
    pub upper: bool,
    pub ticks: i64,
    /// Written with `<` or `>`, and a constant one tick further out.
    pub strict: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// An index into the specification's actions.
    pub action: usize,
    pub guard: Vec<Bound>,
    pub resets: Vec<Clock>,
    /// The instance at the message's other end, if a chart names one.
    pub peer: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Location {
    pub name: String,
    /// Upper bounds only.
    pub invariant: Vec<Bound>,
}

/// It starts in its first location, with every clock at 0.
#[derive(Clone, Debug, Default)]
pub struct Automaton {
    pub clocks: Vec<String>,
    pub locations: Vec<Location>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub is_input: bool,
    /// Source text: the steps that give an input and take one tick, or the condition that shows an output.
    pub binding: String,
}

#[derive(Clone, Debug)]
pub struct Specification {
    pub name: String,
    /// The system that its actions are bound to, and that system's tick in nanoseconds.
    pub system: String,
    pub tick: i64,
    pub actions: Vec<Action>,
    pub automaton: Automaton,
    pub span: Span,
}

impl Bound {
    /// From a constant as it is written.
    pub fn new(clock: Clock, upper: bool, strict: bool, written: i64, span: Span) -> Bound {
        let inwards = if upper { -1 } else { 1 };
        Bound { clock, upper, strict, ticks: written + inwards * i64::from(strict), span }
    }

    pub fn written(self) -> i64 {
        self.ticks + i64::from(self.strict) * if self.upper { 1 } else { -1 }
    }

    pub fn holds(self, clocks: &[i64]) -> bool {
        if self.upper { clocks[self.clock] <= self.ticks } else { clocks[self.clock] >= self.ticks }
    }

    #[must_use]
    pub fn negated(self) -> Bound {
        Bound::new(self.clock, !self.upper, true, self.ticks, self.span)
    }

    pub fn show(self, clocks: &[String], tick: i64) -> String {
        let relation = [[">=", ">"], ["<=", "<"]][usize::from(self.upper)][usize::from(self.strict)];
        format!("{} {relation} {}", clocks[self.clock], format_duration(self.written() * tick))
    }
}

impl Automaton {
    /// For each location, the indices of the edges that leave it.
    pub fn outgoing(&self) -> Vec<Vec<usize>> {
        let mut outgoing = vec![Vec::new(); self.locations.len()];
        self.edges.iter().enumerate().for_each(|(index, edge)| outgoing[edge.from].push(index));
        outgoing
    }

    pub fn bounds(&self) -> impl Iterator<Item = &Bound> {
        let invariants = self.locations.iter().flat_map(|location| &location.invariant);
        invariants.chain(self.edges.iter().flat_map(|edge| &edge.guard))
    }

    /// For each clock, the value beyond which no bound tells its values apart.
    pub fn ceilings(&self) -> Vec<i64> {
        let mut ceilings = vec![0; self.clocks.len()];
        self.bounds().for_each(|bound| ceilings[bound.clock] = ceilings[bound.clock].max(bound.ticks));
        ceilings
    }
}

impl Specification {
    pub fn is_input(&self, edge: &Edge) -> bool {
        self.actions[edge.action].is_input
    }

    pub fn leaving(&self, location: usize) -> impl Iterator<Item = &Edge> + Clone {
        self.automaton.edges.iter().filter(move |edge| edge.from == location)
    }

    pub fn outputs(&self, location: usize) -> impl Iterator<Item = &Edge> + Clone {
        self.leaving(location).filter(|edge| !self.is_input(edge))
    }

    pub fn invariant(&self, location: usize) -> &[Bound] {
        &self.automaton.locations[location].invariant
    }

    /// The outputs that cannot come from a location on, before the next input.
    pub fn barred_outputs(&self, location: usize) -> impl Iterator<Item = usize> {
        let (mut reached, mut pending) = (vec![false; self.automaton.locations.len()], vec![location]);
        let mut is_barred: Vec<_> = self.actions.iter().map(|action| !action.is_input).collect();
        while let Some(location) = pending.pop() {
            for edge in self.outputs(location) {
                is_barred[edge.action] = false;
                pending.extend((!std::mem::replace(&mut reached[edge.to], true)).then_some(edge.to));
            }
        }
        (0..is_barred.len()).filter(move |&action| is_barred[action])
    }

    /// All that its tests depend on. Files of tests keep a hash of this text, so its form must not change.
    pub fn essence(&self) -> String {
        let Automaton { clocks, locations, edges } = &self.automaton;
        let shown =
            |bounds: &[Bound]| Vec::from_iter(bounds.iter().map(|bound| bound.show(clocks, self.tick))).join(",");
        let actions = self.actions.iter().map(|action| action.binding.split_whitespace().collect());
        let invariants = locations.iter().map(|location| shown(&location.invariant));
        let edges = edges.iter().map(|Edge { from, to, action, guard, resets, .. }| {
            let resets = Vec::from_iter(resets.iter().map(|&clock| &*clocks[clock])).join(",");
            format!("{from} {to} {action} {} {resets}", shown(guard))
        });
        Vec::from_iter([self.tick.to_string()].into_iter().chain(actions).chain(invariants).chain(edges)).join("\n")
    }

    /// How long a test waits where nothing sets a deadline: until every clock is past every constant.
    pub fn patience(&self) -> i64 {
        self.automaton.ceilings().into_iter().max().unwrap_or(0) + 1
    }
}
