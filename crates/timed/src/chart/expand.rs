//! Spells out a chart's alternatives: one for each way to choose in its `alt`, `opt` and `loop` expressions.

use super::{Chart, Event, Inline, Item, Operator};
use crate::codes;
use ironbird_diagnostic::Diagnostic;

const ALTERNATIVE_LIMIT: usize = 1000;
const EVENT_LIMIT: usize = 500;

/// The rounds of the loops around a place, outermost first, each with its loop's id.
type Rounds = Vec<(usize, usize)>;

pub struct Occurrence<'a> {
    pub instance: usize,
    pub event: &'a Event,
    pub rounds: Rounds,
    /// The occurrences directly before it on its instance.
    pub after: Vec<usize>,
}

pub struct Expansion<'a> {
    /// The choices made: `alt 2, loop 3`.
    pub name: String,
    pub occurrences: Vec<Occurrence<'a>>,
}

struct Choice {
    place: (usize, Rounds),
    operator: Operator,
    taken: usize,
    last: usize,
}

pub fn expand(chart: &Chart) -> Result<Vec<Expansion<'_>>, Diagnostic> {
    let (mut expansions, mut choices) = (Vec::new(), Vec::<Choice>::new());
    loop {
        let mut walk =
            Walk { choices: &mut choices, occurrences: Vec::new(), instance: 0, rounds: Vec::new(), steps: 0 };
        for (index, instance) in chart.instances.iter().enumerate() {
            walk.instance = index;
            walk.items(&instance.body, Vec::new())?;
        }
        let occurrences = walk.occurrences;
        expansions.push(Expansion {
            name: choices.iter().filter_map(Choice::name).collect::<Vec<_>>().join(", "),
            occurrences,
        });
        while choices.pop_if(|choice| choice.taken == choice.last).is_some() {}
        let Some(choice) = choices.last_mut() else { return Ok(expansions) };
        choice.taken += 1;
        if expansions.len() == ALTERNATIVE_LIMIT {
            let message = format!("this chart has more than {ALTERNATIVE_LIMIT} alternatives");
            return Err(Diagnostic::error(codes::TOO_LARGE, message).at(chart.name.span));
        }
    }
}

impl Choice {
    fn name(&self) -> Option<String> {
        match self.operator {
            Operator::Alt => Some(format!("alt {}", self.taken + 1)),
            Operator::Opt => Some(["without opt", "with opt"][self.taken].into()),
            Operator::Loop(least, most) if least < most => Some(format!("loop {}", self.taken)),
            _ => None,
        }
    }
}

struct Walk<'a, 'b> {
    choices: &'b mut Vec<Choice>,
    occurrences: Vec<Occurrence<'a>>,
    instance: usize,
    rounds: Rounds,
    /// Counts rounds too, since a loop may be empty.
    steps: usize,
}

impl<'a> Walk<'a, '_> {
    /// Takes the latest occurrences so far, and gives those after `items`.
    fn items(&mut self, items: &'a [Item], latest: Vec<usize>) -> Result<Vec<usize>, Diagnostic> {
        items.iter().try_fold(latest, |after, item| match item {
            Item::Inline(inline) => self.inline(inline, after),
            Item::Event(event) => {
                self.count(event.span)?;
                self.occurrences.push(Occurrence {
                    instance: self.instance,
                    event,
                    rounds: self.rounds.clone(),
                    after,
                });
                Ok(vec![self.occurrences.len() - 1])
            }
        })
    }

    fn count(&mut self, span: ironbird_diagnostic::Span) -> Result<(), Diagnostic> {
        self.steps += 1;
        if self.occurrences.len() < EVENT_LIMIT && self.steps < 10 * EVENT_LIMIT {
            return Ok(());
        }
        Err(Diagnostic::error(codes::TOO_LARGE, format!("the chart unfolds to more than {EVENT_LIMIT} events"))
            .at(span))
    }

    fn choose(&mut self, inline: &Inline, first: usize, last: usize) -> Result<usize, Diagnostic> {
        let place = (inline.id, self.rounds.clone());
        let Some(made) = self.choices.iter().find(|choice| choice.place == place) else {
            self.choices.push(Choice { place, operator: inline.operator, taken: first, last });
            return Ok(first);
        };
        let message = "the instances that share this expression give it different numbers of operands";
        (made.last == last)
            .then_some(made.taken)
            .ok_or_else(|| Diagnostic::error(codes::CHART_MEANING, message).at(inline.span))
    }

    fn inline(&mut self, inline: &'a Inline, mut latest: Vec<usize>) -> Result<Vec<usize>, Diagnostic> {
        match inline.operator {
            Operator::Alt => {
                let operand = self.choose(inline, 0, inline.operands.len() - 1)?;
                self.items(&inline.operands[operand], latest)
            }
            Operator::Opt if self.choose(inline, 0, 1)? == 0 => Ok(latest),
            Operator::Opt => self.items(&inline.operands[0], latest),
            Operator::Loop(least, most) => {
                for round in 0..self.choose(inline, least, most)? {
                    self.count(inline.span)?;
                    self.rounds.push((inline.id, round));
                    latest = self.items(&inline.operands[0], latest)?;
                    self.rounds.pop();
                }
                Ok(latest)
            }
            Operator::Par | Operator::Coregion => {
                let mut ends = latest.clone();
                for operand in &inline.operands {
                    ends.extend(self.items(operand, latest.clone())?);
                }
                ends.sort_unstable();
                ends.dedup();
                Ok(ends)
            }
        }
    }
}
