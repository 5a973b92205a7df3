//! Judges requirements on columns of samples.

mod atoms;
mod column;
mod evaluate;
mod history;
mod instants;
mod observer;
mod sources;

pub use sources::{needed_signals, read_signals};

use crate::monitor::{Monitor, STRIDE};
use crate::robustness::Margin;
use crate::timeline::even_step;
use atoms::Atoms;
use column::Column;
use evaluate::{Block, Columns, certainties};
use history::History;
use instants::Clock;
use ironbird_ir::Word;
use ironbird_ir::judgement::{Judgement, RequirementVerdict};
use ironbird_ir::model::{Model, SignalId};
use ironbird_ir::outcome::{Cause, Fault};
use observer::Observer;
use rustc_hash::FxHashMap;
use sources::{Source, Sources};
use std::sync::Arc;

/// How many instants are evaluated at once: few enough for their columns to stay in the cache.
const BLOCK: usize = 2048;

/// One signal's values at the times that it is fed with.
#[derive(Clone, Copy, Debug)]
pub struct Samples<'a> {
    /// A bool is 0 or 1. A NaN counts as missing.
    pub words: &'a [Word],
    /// One for each word, or empty if none is missing.
    pub missing: &'a [bool],
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub robustness: bool,
    /// How many instants are gathered between evaluations. No result depends on it.
    pub stride: usize,
}

impl Default for Options {
    fn default() -> Self {
        Options { robustness: false, stride: STRIDE }
    }
}

/// Judges at each sample, and at each whole tick after the first sample. Values hold between samples.
#[derive(Clone)]
pub struct Recording<'a> {
    model: &'a Model,
    given: Vec<SignalId>,
    /// What is worked out ahead of the observers, in order.
    derived: Vec<(SignalId, Source)>,
    observers: Vec<Observer>,
    /// Each signal's value at the latest instant.
    latest: FxHashMap<SignalId, Option<Word>>,
    clock: Clock,
    atoms: Atoms,
    monitor: Monitor,
    /// For each requirement, those of its conjuncts. Empty without robustness.
    margins: Vec<Vec<Margin>>,
    history: History,
}

impl<'a> Recording<'a> {
    /// `requirements` are indices into the model's, and informal ones are passed over. `signals` are the columns that
    /// will be fed. Of the other [`needed_signals`], a parameter has its declared value and the rest are missing.
    pub fn new(model: &'a Model, requirements: &[usize], signals: &[SignalId], options: Options) -> Self {
        let writers = sources::writers(model);
        let (mut read, mut observers) = (Vec::new(), Vec::new());
        for &requirement in requirements {
            let own = read_signals(model, &[requirement]);
            let sources = Sources::of(model, own.clone(), &writers, signals);
            if sources.has_state() {
                let observer = Observer::new(model, requirement, &sources, &writers);
                read.extend(&observer.inputs);
                observers.push(observer);
            } else {
                read.extend(own);
            }
        }
        let mut derived = Sources::of(model, read, &writers, signals).order;
        derived.retain(|(signal, source)| *source != Source::Recorded || !signals.contains(signal));
        let atoms = Atoms::of(model, requirements);
        let monitor = Monitor::over(model, requirements, atoms.input_count(), &|id| atoms.inputs(id), options.stride);
        let margins = monitor.requirements.iter().filter(|_| options.robustness).map(|followed| {
            followed.clauses.iter().map(|clause| Margin::new(&clause.meaning, model.tick, options.stride)).collect()
        });
        let (margins, clock, history) = (margins.collect(), Clock::new(model.tick), History::default());
        let (given, latest) = (signals.to_vec(), FxHashMap::default());
        Recording { model, given, derived, observers, latest, clock, atoms, monitor, margins, history }
    }

    /// Gives the values that `prev` reads at the first sample, one for each column, as of time 0. They are not judged.
    pub fn start_from(&mut self, initial: &[Option<Word>]) -> Result<(), Fault> {
        let column = |(&signal, &value): (&SignalId, &Option<Word>)| {
            (signal, Arc::new(Column::collect(self.model.signals[signal].ty.kind(), [value].into_iter())))
        };
        self.evaluate(&[0], None, self.given.iter().zip(initial).map(column).collect(), false)
    }

    /// Adds samples. Times are in nanoseconds and rise strictly. After a fault, feed no more.
    pub fn feed(&mut self, times: &[i64], columns: &[Samples]) -> Result<(), Fault> {
        let mut row = 0;
        while row < times.len() {
            let rows = row..times.len().min(row + BLOCK);
            let step = even_step(&times[rows.clone()], self.model.tick);
            if self.clock.accepts(&times[rows.clone()], step) {
                let columns = self.columns(|kind, index| {
                    let Samples { words, missing } = columns[index];
                    Column::new(kind, &words[rows.clone()], missing.get(rows.clone()).unwrap_or_default())
                });
                self.evaluate(&times[rows.clone()], step, columns, true)?;
                row = rows.end;
            } else {
                row = self.feed_uneven(times, columns, row)?;
            }
        }
        Ok(())
    }

    /// Evaluates one block with the ticks between its samples, and gives the next row.
    fn feed_uneven(&mut self, times: &[i64], columns: &[Samples], mut row: usize) -> Result<usize, Fault> {
        let (instants, rows) = self.clock.fill(times, &mut row, BLOCK)?;
        let columns = self.columns(|kind, index| {
            let (Samples { words, missing }, held) = (columns[index], self.latest.get(&self.given[index]));
            let value = |row: usize| (missing.get(row) != Some(&true)).then_some(words[row]);
            Column::collect(kind, rows.iter().map(|row| row.map_or(held.copied().flatten(), value)))
        });
        self.evaluate(&instants, even_step(&instants, self.model.tick), columns, true).map(|()| row)
    }

    fn columns(&self, column: impl Fn(ironbird_ir::Kind, usize) -> Column) -> Columns {
        let given = self.given.iter().enumerate();
        given.map(|(index, &signal)| (signal, Arc::new(column(self.model.signals[signal].ty.kind(), index)))).collect()
    }

    fn evaluate(&mut self, times: &[i64], step: Option<i64>, columns: Columns, judged: bool) -> Result<(), Fault> {
        let mut block = Block { model: self.model, times, columns, earlier: &self.latest, fault: None };
        let everywhere = block.everywhere();
        for &(signal, source) in &self.derived {
            let constant = |value| Column::constant(self.model.signals[signal].ty.kind(), value, times.len());
            let column = match source {
                Source::Expression(expr) => block.evaluate(expr, &everywhere),
                _ => Arc::new(constant((source == Source::Zero).then_some(0))),
            };
            block.columns.insert(signal, column);
        }
        self.observers.iter_mut().for_each(|observer| observer.run(&mut block, judged));
        let atoms = if judged { self.atoms.evaluate(&mut block) } else { Vec::new() };
        if let Some((instant, span, why)) = block.fault.take() {
            let message = format!("{why}, at {}", ironbird_ir::format_duration(times[instant]));
            return Err(Fault { cause: Cause::Arithmetic, message, span, tick: None });
        }
        if judged && !self.margins.is_empty() {
            let both =
                |(&atom, column): (_, &Arc<Column>)| [block.margins(atom), certainties(&column.missing, times.len())];
            let inputs: Vec<Vec<f64>> = self.atoms.exprs.iter().zip(&atoms).flat_map(both).collect();
            self.margins.iter_mut().flatten().for_each(|margin| margin.feed(times, step, |input| &inputs[input]));
        }
        let columns = block.columns;
        self.latest.extend(columns.iter().map(|(&signal, column)| (signal, column.get(times.len() - 1))));
        if judged {
            self.judge(times, step, &atoms, columns);
        }
        Ok(())
    }

    fn judge(&mut self, times: &[i64], step: Option<i64>, atoms: &[Arc<Column>], columns: Columns) {
        let trace = &mut self.monitor.trace;
        trace.timeline.extend(times, step);
        let inputs = atoms.iter().flat_map(|atom| [&atom.words, &atom.missing]);
        trace.inputs.iter_mut().zip(inputs).for_each(|(input, words)| input.extend(words, times.len()));
        self.history.push(times, columns);
        self.monitor.advance();
        self.history.explain(self.model, &self.monitor);
    }

    /// How many instants it has not yet been able to forget.
    pub fn kept(&self) -> usize {
        self.monitor.trace.timeline.len - self.monitor.trace.base
    }

    /// Ends the recording, and judges each formal requirement.
    pub fn finish(mut self) -> Vec<Judgement> {
        let mut judgements = self.monitor.finish();
        self.history.explain(self.model, &self.monitor);
        for judgement in &mut judgements {
            judgement.violation = self.history.violations.remove(&judgement.requirement).map(Box::new);
            // An observer that lost its state could have missed any later violation.
            let is_lost = |observer: &Observer| observer.requirement == judgement.requirement && observer.is_lost();
            if judgement.verdict == RequirementVerdict::Passed && self.observers.iter().any(is_lost) {
                judgement.verdict = RequirementVerdict::Inconclusive;
            }
        }
        for (judgement, margins) in judgements.iter_mut().zip(&mut self.margins) {
            // Adding zero makes a negative zero plain.
            judgement.robustness = Some(margins.iter_mut().map(Margin::finish).fold(f64::INFINITY, f64::min) + 0.0);
        }
        judgements
    }
}
