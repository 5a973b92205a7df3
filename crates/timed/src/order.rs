//! One alternative of a chart as the system under test sees it: its messages, their order and their time constraints.
//!
//! A message takes no time on its way. Actions and timers cannot be observed, so they happen as soon as they may, and
//! what they demand falls on the messages around them.

use crate::chart::{Chart, Event, EventKind, Expansion, Interval, Name, Occurrence};
use crate::{Bound, Specification, codes};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::format_duration;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub struct Message {
    pub action: usize,
    pub peer: Option<String>,
    /// The messages that come before it.
    pub after: Vec<usize>,
    pub span: Span,
}

/// A bound on the time from the last of some messages, or from the start if there are none, to another.
pub struct Deadline {
    pub from: Vec<usize>,
    pub to: usize,
    /// Its clock is not yet chosen.
    pub bound: Bound,
}

pub struct Order {
    pub messages: Vec<Message>,
    pub deadlines: Vec<Deadline>,
}

type Checked<T> = Result<T, Diagnostic>;

fn unsound(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::CHART_MEANING, message).at(span)
}

/// `subject` is the instance that stands for the system under test.
pub fn order(chart: &Chart, expansion: &Expansion, subject: usize, specification: &Specification) -> Checked<Order> {
    let events = &expansion.occurrences[..];
    let partners = partners(chart, events)?;
    let is_observed =
        |&at: &usize| events[at].instance == subject && matches!(events[at].event.kind, EventKind::Message { .. });
    let observed: Vec<usize> = (0..events.len()).filter(is_observed).collect();
    let graph = Graph { events, before: closure(events, &partners)?, partners, observed, tick: specification.tick };
    let messages = graph.observed.iter().map(|&at| {
        let EventKind::Message { sends, name, peer, .. } = &events[at].event.kind else {
            unreachable!("only these are observed")
        };
        let (peer, after) = (peer.as_ref().map(|peer| peer.text.clone()), graph.nearest(at, true));
        Ok(Message { action: action(specification, name, !sends)?, peer, after, span: events[at].event.span })
    });
    Ok(Order { messages: messages.collect::<Checked<_>>()?, deadlines: graph.deadlines(chart)? })
}

fn action(specification: &Specification, name: &Name, is_input: bool) -> Checked<usize> {
    let found = specification.actions.iter().position(|action| action.name == name.text && action.is_input == is_input);
    found.ok_or_else(|| {
        let kind = if is_input { "input" } else { "output" };
        let known = specification.actions.iter().filter(|action| action.is_input == is_input);
        unsound(name.span, format!("`{}` has no {kind} `{}`", specification.name, name.text))
            .suggest(&name.text, known.map(|action| action.name.as_str()))
    })
}

/// The other end of each message between two instances. Messages of one name keep their order.
fn partners(chart: &Chart, events: &[Occurrence]) -> Checked<Vec<Option<usize>>> {
    let mut partners = vec![None; events.len()];
    let mut waiting: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
    let names = || chart.instances.iter().map(|instance| instance.name.text.as_str());
    for (at, occurrence) in events.iter().enumerate() {
        let EventKind::Message { sends, name, tag, peer: Some(peer) } = &occurrence.event.kind else { continue };
        let unknown =
            || unsound(peer.span, format!("there is no instance `{}`", peer.text)).suggest(&peer.text, names());
        let (own, peer) = (occurrence.instance, names().position(|name| name == peer.text).ok_or_else(unknown)?);
        match waiting.entry((&name.text, tag, peer, own, !sends)).or_default().pop_front() {
            Some(other) => (partners[at], partners[other]) = (Some(other), Some(at)),
            None => waiting.entry((&name.text, tag, own, peer, *sends)).or_default().push_back(at),
        }
    }
    match waiting.into_values().flatten().min() {
        Some(lone) => Err(unsound(events[lone].event.span, "this message has no other end")),
        None => Ok(partners),
    }
}

/// `before[b][a]` tells whether a comes before b.
fn closure(events: &[Occurrence], partners: &[Option<usize>]) -> Checked<Vec<Vec<bool>>> {
    let direct = |at: usize| {
        let receives = matches!(events[at].event.kind, EventKind::Message { sends: false, .. });
        events[at].after.iter().copied().chain(partners[at].filter(|_| receives))
    };
    let earlier = |at: usize| {
        let (mut found, mut pending) = (vec![false; events.len()], Vec::from_iter(direct(at)));
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut found[next], true) {
                pending.extend(direct(next));
            }
        }
        if found[at] {
            Err(unsound(events[at].event.span, "this event would have to come before itself"))
        } else {
            Ok(found)
        }
    };
    (0..events.len()).map(earlier).collect()
}

struct Graph<'a> {
    events: &'a [Occurrence<'a>],
    partners: Vec<Option<usize>>,
    before: Vec<Vec<bool>>,
    /// The occurrence of each message of the system under test.
    observed: Vec<usize>,
    tick: i64,
}

impl Graph<'_> {
    /// The observed message that an occurrence is one end of.
    fn message(&self, at: usize) -> Option<usize> {
        self.observed.iter().position(|&observed| observed == at || Some(observed) == self.partners[at])
    }

    /// The observed messages nearest before an occurrence, or nearest after it.
    fn nearest(&self, at: usize, backwards: bool) -> Vec<usize> {
        let beyond = |far: usize, near: usize| if backwards { self.before[near][far] } else { self.before[far][near] };
        let side: Vec<usize> = (0..self.observed.len()).filter(|&message| beyond(self.observed[message], at)).collect();
        let hidden = |message: usize| {
            let hides = |&other: &usize| beyond(self.observed[message], self.observed[other]);
            // The nearest hide most, so they are tried first.
            if backwards { side.iter().rev().any(hides) } else { side.iter().any(hides) }
        };
        side.iter().copied().filter(|&message| !hidden(message)).collect()
    }

    /// The start and the length of the timer that an occurrence stops or lets expire.
    fn timer(&self, at: usize, timer: &str) -> Checked<(usize, Option<Interval>)> {
        let own = (0..at)
            .rev()
            .filter(|&other| self.events[other].instance == self.events[at].instance && self.before[at][other]);
        let latest = own.into_iter().find_map(|other| match &self.events[other].event.kind {
            EventKind::StartTimer(name, length) if name == timer => Some(Some((other, *length))),
            EventKind::StopTimer(name) | EventKind::Timeout(name) if name == timer => Some(None),
            _ => None,
        });
        latest
            .flatten()
            .ok_or_else(|| unsound(self.events[at].event.span, format!("the timer `{timer}` is not running here")))
    }

    /// When an occurrence happens: so many nanoseconds after the last of some messages.
    fn moment(&self, at: usize) -> Checked<(Vec<usize>, i64)> {
        if let Some(message) = self.message(at) {
            return Ok((vec![message], 0));
        }
        let messages = self.nearest(at, true);
        let is_last = |&other: &usize| !messages.iter().any(|&message| self.before[self.observed[message]][other]);
        let earlier = (0..self.events.len()).filter(|&other| other == at || self.before[at][other]).filter(is_last);
        let timeouts = earlier.filter_map(|other| match &self.events[other].event.kind {
            EventKind::Timeout(timer) => Some((other, timer)),
            _ => None,
        });
        let Some((timeout, timer)) = timeouts.reduce(|a, b| if self.before[b.0][a.0] { b } else { a }) else {
            return Ok((messages, 0));
        };
        match self.timer(timeout, timer)? {
            (start, Some(Interval { least, most, .. })) if most == Some(least) => {
                self.moment(start).map(|(messages, offset)| (messages, offset.saturating_add(least.0)))
            }
            _ => Err(unsound(
                self.events[at].event.span,
                "no time can be measured from here: the timer before has no one length",
            )),
        }
    }

    fn deadlines(&self, chart: &Chart) -> Checked<Vec<Deadline>> {
        let mut deadlines = Vec::new();
        for (at, Occurrence { event, .. }) in self.events.iter().enumerate() {
            if let EventKind::StopTimer(timer) | EventKind::Timeout(timer) = &event.kind
                && let (start, Some(mut length)) = self.timer(at, timer)?
            {
                if matches!(event.kind, EventKind::StopTimer(_)) {
                    length = Interval { least: (0, false), most: length.most.map(|(most, _)| (most, true)), ..length };
                }
                self.constrain(self.moment(start)?, at, length, &mut deadlines)?;
            }
            for constraint in &event.constraints {
                let (from, to) = match &constraint.other {
                    None => ((Vec::new(), 0), at),
                    Some(label) => match self.labelled(chart, label, at)? {
                        None => continue,
                        Some(other) if self.before[at][other] => (self.moment(other)?, at),
                        Some(other) if self.before[other][at] => (self.moment(at)?, other),
                        Some(_) => {
                            return Err(unsound(label.span, "neither of these two events comes before the other"));
                        }
                    },
                };
                self.constrain(from, to, constraint.interval, &mut deadlines)?;
            }
        }
        Ok(deadlines)
    }

    /// The occurrence with a label that is in the same rounds as `at`, unless this alternative leaves it out.
    fn labelled(&self, chart: &Chart, label: &Name, at: usize) -> Checked<Option<usize>> {
        let has_label = |event: &Event| event.label.as_ref().is_some_and(|own| own.text == label.text);
        let rounds = &self.events[at].rounds;
        let agrees = |other: &Occurrence| {
            other.rounds.iter().all(|&(id, round)| rounds.iter().all(|own| own.0 != id || own.1 == round))
        };
        let mut found =
            (0..self.events.len()).filter(|&other| has_label(self.events[other].event) && agrees(&self.events[other]));
        match (found.next(), found.next()) {
            (Some(_), Some(_)) => {
                Err(unsound(label.span, format!("`{}` stands for more than one event here", label.text)))
            }
            (None, _) if !chart.labels().contains(&label.text.as_str()) => {
                Err(unsound(label.span, format!("no event has the label `{}`", label.text))
                    .suggest(&label.text, chart.labels()))
            }
            (only, _) => Ok(only),
        }
    }

    fn constrain(
        &self,
        (from, offset): (Vec<usize>, i64),
        to: usize,
        interval: Interval,
        out: &mut Vec<Deadline>,
    ) -> Checked<()> {
        let least = Some(interval.least).filter(|&least| least != (0, false));
        for (upper, (time, strict)) in
            [(false, least), (true, interval.most)].into_iter().filter_map(|(upper, end)| Some((upper, end?)))
        {
            if time % self.tick != 0 {
                let (time, tick) = (format_duration(time), format_duration(self.tick));
                return Err(unsound(interval.span, format!("{time} is not a multiple of the system's tick, {tick}")));
            }
            let bound = Bound::new(0, upper, strict, time.saturating_add(offset) / self.tick, interval.span);
            let targets = self.message(to).map_or_else(|| self.nearest(to, upper), |message| vec![message]);
            if !upper && (targets.is_empty() || targets.iter().any(|target| from.contains(target))) {
                return Err(unsound(
                    self.events[to].event.span,
                    "no later message of the system under test shows that this time passed",
                ));
            }
            let later = targets.into_iter().filter(|target| !from.contains(target));
            out.extend(later.map(|to| Deadline { from: from.clone(), to, bound }));
        }
        Ok(())
    }
}
