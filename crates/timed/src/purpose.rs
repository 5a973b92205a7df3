//! A chart as a timed automaton, with as few clocks as colouring finds.

use crate::chart::{Chart, expand};
use crate::order::{Order, order};
use crate::{Automaton, Bound, Clock, Edge, Location, Specification, codes};
use ironbird_diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

const LOCATION_LIMIT: usize = 100_000;

/// It has no loops, and every edge leads to a later location.
#[derive(Clone, Debug)]
pub struct Purpose {
    pub name: String,
    /// What the chart calls the system under test.
    pub subject: String,
    pub automaton: Automaton,
    /// Each alternative's name and locations. The last of them fulfils it.
    pub alternatives: Vec<(String, std::ops::Range<usize>)>,
    /// How many clocks it had before they were shared.
    pub constraints: usize,
}

impl Purpose {
    /// Also gives the specification that the chart speaks of.
    pub fn new<'a>(
        chart: &Chart,
        specifications: &'a [Specification],
    ) -> Result<(Purpose, &'a Specification), Diagnostic> {
        let (subject, specification) = subject(chart, specifications)?;
        let mut automaton = Automaton { locations: vec![Location::default()], ..Automaton::default() };
        let mut alternatives = Vec::new();
        for expansion in expand(chart)? {
            let (order, first) = (order(chart, &expansion, subject, specification)?, automaton.locations.len());
            if !order.messages.is_empty() {
                add_cuts(&order, &mut automaton).ok_or_else(|| {
                    Diagnostic::error(codes::TOO_LARGE, "this chart's messages can come in too many orders")
                        .at(chart.name.span)
                })?;
                alternatives.push((expansion.name, first..automaton.locations.len()));
            }
        }
        if alternatives.is_empty() {
            let message = "the system under test has no message in this chart";
            return Err(Diagnostic::error(codes::CHART_MEANING, message).at(chart.instances[subject].name.span));
        }
        automaton.locations.iter_mut().enumerate().for_each(|(index, location)| location.name = format!("p{index}"));
        let constraints = automaton.clocks.len();
        share_clocks(&mut automaton);
        let (name, subject) = (chart.name.text.clone(), chart.instances[subject].name.text.clone());
        Ok((Purpose { name, subject, automaton, alternatives, constraints }, specification))
    }

    /// The alternative that a location fulfils.
    pub fn fulfilled(&self, location: usize) -> Option<usize> {
        self.alternatives.binary_search_by_key(&location, |(_, locations)| locations.end - 1).ok()
    }
}

fn subject<'a>(chart: &Chart, specifications: &'a [Specification]) -> Result<(usize, &'a Specification), Diagnostic> {
    let mut named = chart.instances.iter().enumerate().filter_map(|(index, instance)| {
        specifications.iter().find(|specification| specification.name == instance.name.text).map(|found| (index, found))
    });
    let message = match (named.next(), named.next(), &chart.instances[..], specifications) {
        (Some(only), None, ..) => return Ok(only),
        (None, _, [_], [only]) => return Ok((0, only)),
        (.., []) => "the project has no automaton to test against".into(),
        _ => {
            let names: Vec<&str> = specifications.iter().map(|specification| specification.name.as_str()).collect();
            format!("exactly one instance must be named after an automaton: `{}`", names.join("`, `"))
        }
    };
    Err(Diagnostic::error(codes::WHICH_AUTOMATON, message).at(chart.name.span))
}

/// Adds a location for each set of messages that can have happened, breadth first from the shared start.
fn add_cuts(order: &Order, automaton: &mut Automaton) -> Option<()> {
    let mut clocks: FxHashMap<&[usize], Clock> = FxHashMap::default();
    for deadline in &order.deadlines {
        clocks.entry(&deadline.from).or_insert_with(|| {
            automaton.clocks.push(String::new());
            automaton.clocks.len() - 1
        });
    }
    let mut cuts = vec![(vec![false; order.messages.len()], 0)];
    let mut known: FxHashMap<Vec<bool>, usize> = FxHashMap::default();
    let mut next = 0;
    while let Some((cut, from)) = cuts.get(next).cloned() {
        next += 1;
        let happened = |messages: &[usize]| messages.iter().all(|&message| cut[message]);
        for (index, message) in
            order.messages.iter().enumerate().filter(|(index, message)| !cut[*index] && happened(&message.after))
        {
            let mut later = cut.clone();
            later[index] = true;
            let to = *known.entry(later.clone()).or_insert_with(|| {
                cuts.push((later, automaton.locations.len()));
                automaton.locations.push(Location::default());
                automaton.locations.len() - 1
            });
            let due = order.deadlines.iter().filter(|deadline| deadline.to == index && happened(&deadline.from));
            let guard = due.map(|deadline| Bound { clock: clocks[&deadline.from[..]], ..deadline.bound }).collect();
            let resets = clocks.iter().filter(|(origin, _)| origin.contains(&index)).map(|(_, &clock)| clock).collect();
            let (action, peer, span) = (message.action, message.peer.clone(), message.span);
            automaton.edges.push(Edge { from, to, action, guard, resets, peer, span });
        }
        (automaton.locations.len() <= LOCATION_LIMIT).then_some(())?;
    }
    Some(())
}

/// Gives one clock to all that are never needed at the same time.
fn share_clocks(automaton: &mut Automaton) {
    let mut live = vec![BTreeSet::<Clock>::new(); automaton.locations.len()];
    let mut clashes = vec![FxHashSet::<Clock>::default(); automaton.clocks.len()];
    // Edges were added in the order of their sources, alternative by alternative, so this sees each target complete.
    for edge in automaton.edges.iter_mut().rev() {
        edge.resets.retain(|clock| live[edge.to].contains(clock));
        let kept: Vec<Clock> = live[edge.to].iter().copied().filter(|clock| !edge.resets.contains(clock)).collect();
        for &reset in &edge.resets {
            for &other in &kept {
                clashes[reset].insert(other);
                clashes[other].insert(reset);
            }
        }
        live[edge.from].extend(kept.into_iter().chain(edge.guard.iter().map(|bound| bound.clock)));
    }
    let mut shared: Vec<Clock> = Vec::new();
    for clash in &clashes {
        let taken: FxHashSet<Clock> = clash.iter().filter_map(|&other| shared.get(other).copied()).collect();
        shared.push((0..).find(|clock| !taken.contains(clock)).expect("there is always a free number"));
    }
    for edge in &mut automaton.edges {
        edge.guard.iter_mut().for_each(|bound| bound.clock = shared[bound.clock]);
        edge.resets = BTreeSet::from_iter(edge.resets.iter().map(|&clock| shared[clock])).into_iter().collect();
    }
    automaton.clocks =
        (0..shared.iter().max().map_or(0, |last| last + 1)).map(|clock| format!("c{}", clock + 1)).collect();
}
