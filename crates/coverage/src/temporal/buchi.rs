//! State, transition and lasso coverage of a requirement's automaton, or of its observer's machines.

use super::Judged;
use super::automaton::{Automaton, Cube, Edge, Test};
use super::lasso::{self, Arc};
use super::translate::{Translator, Watch};
use crate::probes::only;
use crate::structure::machines;
use crate::{Criterion, Purpose};
use ironbird_diagnostic::Span;
use ironbird_ir::formula::FormulaId;
use ironbird_ir::model::{ExprId, StateId, Task, Work};
use std::collections::BTreeSet;

const CRITERIA: [Criterion; 3] = [Criterion::BuchiState, Criterion::BuchiTransition, Criterion::BuchiLasso];

/// What the three criteria need of either kind of automaton.
#[derive(Default)]
struct Graph {
    states: Vec<Vertex>,
    arcs: Vec<Arc>,
    /// The name and place of each arc.
    labels: Vec<(String, Span)>,
}

struct Vertex {
    name: String,
    span: Span,
    reached: ExprId,
    stays: ExprId,
}

impl Translator<'_, '_> {
    pub(super) fn cover_automaton(&mut self, judged: &Judged, formula: FormulaId, criteria: &BTreeSet<Criterion>) {
        let wanted: Vec<Criterion> = CRITERIA.into_iter().filter(|criterion| criteria.contains(criterion)).collect();
        if wanted.is_empty() {
            return;
        }
        let own = self.observer_states(judged.span);
        if !own.is_empty() {
            let (graph, exact) = (self.observer_graph(&own), self.probes.bool(false));
            return wanted.iter().for_each(|&criterion| self.cover(judged, criterion, &graph, exact, &|_| true));
        }
        let automaton = match self.node(formula, true).and_then(|root| Automaton::new(&self.nnf, root)) {
            Ok(automaton) => automaton,
            Err(obstacle) => {
                for criterion in wanted {
                    self.probes.oblige(Purpose::Cover(criterion), &judged.id, judged.span, Err(obstacle.clone()));
                }
                return;
            }
        };
        let (graph, dropped) = self.automaton_graph(&automaton, judged);
        let accepts = |cycle: &[usize]| {
            let postponed = |edge: usize| &automaton.edges[edge].effect.postponed;
            !postponed(cycle[0]).iter().any(|node| cycle.iter().all(|&edge| postponed(edge).contains(node)))
        };
        wanted.into_iter().for_each(|criterion| self.cover(judged, criterion, &graph, dropped, &accepts));
    }

    fn cover(
        &mut self,
        judged: &Judged,
        criterion: Criterion,
        graph: &Graph,
        dropped: ExprId,
        accepts: &dyn Fn(&[usize]) -> bool,
    ) {
        let mut events: Vec<(String, Span, ExprId)> = Vec::new();
        match criterion {
            Criterion::BuchiState => {
                events.extend(graph.states.iter().map(|state| (state.name.clone(), state.span, state.reached)));
            }
            Criterion::BuchiTransition => {
                let arcs = graph.labels.iter().zip(&graph.arcs);
                events.extend(arcs.map(|((name, span), arc)| (name.clone(), *span, arc.taken)));
            }
            _ => match lasso::cycles(&graph.arcs) {
                Err(obstacle) => self.probes.oblige(Purpose::Cover(criterion), &judged.id, judged.span, Err(obstacle)),
                Ok(cycles) => {
                    let stays: Vec<ExprId> = graph.states.iter().map(|state| state.stays).collect();
                    for cycle in cycles.into_iter().filter(|cycle| accepts(cycle)) {
                        let root = &graph.states[graph.arcs[cycle[0]].from];
                        let onward = cycle.iter().map(|&arc| &graph.states[graph.arcs[arc].to].name);
                        let name = onward.fold(root.name.clone(), |name, state| format!("{name} -> {state}"));
                        events.push((name, root.span, lasso::completes(self.probes, &graph.arcs, &cycle, &stays)));
                    }
                }
            },
        }
        let (unsure, sound) = (self.probes.or(dropped, self.spoilt), self.probes.not(self.spoilt));
        for (name, span, event) in events {
            let possibly = self.probes.constant(unsure).is_none().then(|| self.probes.or(event, unsure));
            let watch = Watch { surely: self.probes.and(event, sound), possibly };
            let mark = judged.mark(self, watch);
            self.probes.oblige(Purpose::Cover(criterion), &format!("{}: {name}", judged.id), span, only(mark));
        }
    }

    fn automaton_graph(&mut self, automaton: &Automaton, judged: &Judged) -> (Graph, ExprId) {
        let start = self.probes.is_first_tick();
        let (tokens, span) = (self.follow(automaton, start), judged.span);
        let mut graph = Graph::default();
        for (edge, &taken) in automaton.edges.iter().zip(&tokens.taken) {
            graph.arcs.push(Arc { from: edge.from, to: edge.to, taken });
            graph.labels.push((format!("q{} -> q{}{}", edge.from, edge.to, self.describe(edge)), span));
        }
        for (state, &reached) in tokens.reached.iter().enumerate() {
            let loops = graph.arcs.iter().filter(|arc| arc.from == state && arc.to == state);
            let stays = self.probes.any(loops.map(|arc| arc.taken).collect::<Vec<_>>());
            let reached = if state == 0 { self.probes.bool(true) } else { reached };
            graph.states.push(Vertex { name: format!("q{state}"), span, reached, stays });
        }
        (graph, tokens.dropped)
    }

    fn describe(&self, edge: &Edge) -> String {
        let literal = |(&test, &value): (&Test, &bool)| match test {
            Test::Expired(_) => if value { "at the bound" } else { "before the bound" }.into(),
            Test::Proposition(proposition) => {
                let (span, negated) = self.propositions[proposition].written.unwrap_or_default();
                let text = self.probes.text(span);
                match (value != negated, text.contains(' ')) {
                    (true, _) => text,
                    (false, true) => format!("not ({text})"),
                    (false, false) => format!("not {text}"),
                }
            }
        };
        let cube = |cube: &Cube| cube.iter().map(literal).collect::<Vec<_>>().join(", ");
        match edge.guard.iter().map(cube).collect::<Vec<_>>().join("; or ") {
            guard if guard.is_empty() => guard,
            guard => format!(" when {guard}"),
        }
    }

    fn observer_states(&self, requirement: Span) -> Vec<StateId> {
        let model = &self.probes.model;
        let is_own = |task: &&Task| {
            let Work::Machine(machine) = task.work else { return false };
            let span = model.machines[machine].span;
            span.file == requirement.file && (requirement.start..requirement.end).contains(&span.start)
        };
        machines::states(model, &model.observers.iter().filter(is_own).cloned().collect::<Vec<_>>())
    }

    fn observer_graph(&mut self, states: &[StateId]) -> Graph {
        let mut graph = Graph::default();
        let name = |this: &Self, state| {
            let path = this.probes.model.state_path(state);
            let machine = this.probes.model.ancestry(state).last().map(|root| this.probes.model.states[root].machine);
            let own = machine.and_then(|machine| this.probes.model.machines[machine].name.clone()).unwrap_or_default();
            path.rfind(&format!(".{own}.")).map_or(path.clone(), |at| path[at + 1..].into())
        };
        for (from, &state) in states.iter().enumerate() {
            let stays = machines::is_active(self.probes, state);
            let is_first = machines::is_entered_at_start(self.probes.model, state);
            let reached = if is_first { self.probes.bool(true) } else { stays };
            let span = self.probes.model.states[state].span;
            graph.states.push(Vertex { name: name(self, state), span, reached, stays });
            for position in 0..self.probes.model.states[state].transitions.len() {
                let (pulse, always, mut action) = (self.probes.pulse(), self.probes.bool(true), Vec::new());
                self.probes.assign(pulse, always, &mut action);
                let transition = &mut self.probes.model.states[state].transitions[position];
                transition.action.extend(action);
                let (target, span) = (transition.target, transition.span);
                let to = states.binary_search(&target).expect("a transition stays in its outermost machine");
                graph.arcs.push(Arc { from, to, taken: self.probes.read(pulse) });
                graph.labels.push((format!("{} -> {}", name(self, state), name(self, target)), span));
            }
        }
        graph
    }
}
