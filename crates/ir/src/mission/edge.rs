//! The transitions of a chart, which its paths imply.

use super::{Chart, Flight, Path, Timing};

/// By the positions of phases and events in their chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    /// A phase is over, and another follows or the flight ends.
    End { from: usize, to: Option<usize> },
    /// An event occurs in a phase, and may leave it for another.
    Event { from: usize, event: usize, to: Option<usize> },
}

impl Edge {
    pub fn source(self) -> usize {
        let (Edge::End { from, .. } | Edge::Event { from, .. }) = self;
        from
    }

    pub fn target(self) -> Option<usize> {
        let (Edge::End { to, .. } | Edge::Event { to, .. }) = self;
        to
    }
}

impl Chart {
    /// Those that a path can take, leg by leg and each once.
    pub fn edges(&self, path: &Path) -> Vec<Edge> {
        let mut edges = Vec::new();
        for (leg, phases) in path.legs.iter().enumerate() {
            for (visit, &from) in phases.iter().enumerate() {
                for trigger in &path.triggers {
                    let can_occur = match &trigger.timing {
                        Timing::Points(points) => trigger.leg == leg && points.iter().any(|point| point.visit == visit),
                        _ => trigger.leg <= leg && self.events[trigger.event].phases.contains(&from),
                    };
                    let next = path.legs.get(trigger.leg + 1).filter(|_| trigger.branches);
                    let to = next.and_then(|next| next.first().copied());
                    let is_past = trigger.branches && trigger.leg < leg;
                    edges.extend((can_occur && !is_past).then_some(Edge::Event { from, event: trigger.event, to }));
                }
                edges.push(Edge::End { from, to: phases.get(visit + 1).copied() });
            }
        }
        let last = path.legs.last().and_then(|leg| leg.last());
        edges.extend(last.zip(path.loops_to).map(|(&from, to)| Edge::End { from, to: Some(to) }));
        let mut seen = std::collections::BTreeSet::new();
        edges.retain(|&edge| seen.insert(edge));
        edges
    }
}

impl Flight {
    /// The name of one of its cases, without swept values.
    pub fn case_name(&self, scenario: &str, case: usize) -> String {
        let labels: Vec<_> = self.labels(case).collect();
        if labels.is_empty() { scenario.into() } else { format!("{scenario} [{}]", labels.join(", ")) }
    }
}
