//! `replay`: a recording, as the changes that it makes to free inputs.

use super::codes::{BAD_REPLAY, REPLAY_IS_CUT};
use crate::builder::Builder;
use crate::codes::NOT_FREE;
use crate::report::{Checked, duplicate, error, gather, warning};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_formats::names;
use ironbird_formats::quantity::Quantity;
use ironbird_formats::recording::{Batch, Contents, Options, Receiver, Wanted};
use ironbird_ir::model::{SignalId, Type};
use ironbird_ir::scenario::recording::{Replay, Track};
use ironbird_ir::scenario::{Action, Scenario};
use ironbird_ir::{Word, format_duration};
use ironbird_syntax::ast;
use rustc_hash::{FxHashMap, FxHashSet};

/// For all the signals of one step together.
const CHANGE_LIMIT: usize = 10_000_000;

/// Turns samples into changes on the grid of ticks.
#[derive(Default)]
struct Collector {
    tick: i64,
    contents: Option<Contents>,
    /// The time of the first sample.
    origin: Option<i64>,
    ticks: u64,
    /// One list for each wanted signal.
    changes: Vec<Vec<(u64, Word)>>,
    count: usize,
}

impl Receiver for Collector {
    fn begin(&mut self, contents: Contents) -> bool {
        self.changes = vec![Vec::new(); contents.present.len()];
        self.contents.insert(contents).present.contains(&true)
    }

    fn batch(&mut self, batch: &mut Batch) -> bool {
        let Some(Contents { present, is_trace, .. }) = &self.contents else { return false };
        // A trace's row at time 0 holds initial values, which no tick used.
        for (row, &time) in batch.times().iter().enumerate().filter(|&(_, &time)| !is_trace || time != 0) {
            let since = (time as i64).abs_diff(*self.origin.get_or_insert(time as i64));
            self.ticks = since.div_ceil(self.tick as u64).saturating_add(1);
            for (column, changes) in self.changes.iter_mut().enumerate().filter(|&(column, _)| present[column]) {
                let Some(word) = batch.value(row, column) else { continue };
                self.count -= usize::from(changes.pop_if(|&mut (tick, _)| tick == self.ticks).is_some());
                if changes.last().is_none_or(|&(_, last)| last != word) {
                    changes.push((self.ticks, word));
                    self.count += 1;
                }
            }
        }
        self.count <= CHANGE_LIMIT
    }
}

impl Builder<'_> {
    pub(super) fn replay(&mut self, written: &ast::Replay) -> Checked<Replay> {
        if let Some(wishes) = self.frames_wished(written)? {
            let Options { from, to, .. } = self.stretch(written)?;
            return self.replay_frames(&written.file, [from, to], &wishes);
        }
        let (path, span) = (&written.file.value, written.file.span);
        let (signals, wanted): (Vec<_>, Vec<_>) = match &written.targets[..] {
            [] => self.every_input(span)?,
            targets => self.listed_inputs(targets)?,
        }
        .into_iter()
        .unzip();
        let (options, mut found) =
            (self.stretch(written)?, Collector { tick: self.model.tick, ..Collector::default() });
        let read = self.resources.recording(span.file, path, &wanted, &options, &mut found);
        self.placed(read.map_err(without_options), span)?;

        let (present, names) = found.contents.map(|contents| (contents.present, contents.names)).unwrap_or_default();
        let absent = wanted.iter().zip(&present).filter(|(_, is_present)| !**is_present).map(|(wanted, _)| wanted);
        self.refuse_near_miss(absent.collect(), &names, &written.file)?;
        let empty = (0..present.len()).find(|&at| present[at] && found.changes[at].is_empty());
        let problem = match empty {
            _ if found.count > CHANGE_LIMIT => {
                format!("changes its signals more than {CHANGE_LIMIT} times; choose a stretch with `from` and `to`")
            }
            _ if !present.contains(&true) => {
                "has no free input or channel of the system; name them in braces: `{ pedal = \"Column\" }`".into()
            }
            Some(at) => format!("has no sample of `{}` to replay", wanted[at].quantity.name),
            None => {
                let tracks = signals.into_iter().zip(found.changes).filter(|(_, changes)| !changes.is_empty());
                let tracks = tracks.map(|(signal, changes)| self.checked_track(Track { signal, changes }, span));
                return Ok(Replay { tracks: gather(tracks)?, ticks: found.ticks });
            }
        };
        self.refuse(error(BAD_REPLAY, span, format!("`{path}` {problem}")))
    }

    /// An input whose column is misspelt would keep its value, and the case would pass on that.
    fn refuse_near_miss(&mut self, absent: Vec<&Wanted>, columns: &[String], file: &ast::Text) -> Checked<()> {
        if absent.is_empty() {
            return Ok(());
        }
        let known = self.model.signals.values().map(|signal| &signal.name).chain(self.channels.by_name.keys());
        let known: FxHashSet<String> = known.map(|name| names::key(name)).collect();
        for column in columns.iter().filter(|column| !known.contains(&names::key(names::without_unit(column)))) {
            if let Some(name) =
                absent.iter().map(|one| &one.quantity.name).find(|name| names::nearly_names(column, name))
            {
                let message = format!("`{}` has no `{name}`, but has `{column}`", file.value);
                let hint = format!("list the inputs in braces, with `{name} = \"{column}\"` if that is meant");
                return self.refuse(error(BAD_REPLAY, file.span, message).hint(hint));
            }
        }
        Ok(())
    }

    /// What lies in the rest of a recording is never tested.
    pub(super) fn warn_if_replay_is_cut(&mut self, scenario: &Scenario) {
        let (tick, mut left) = (self.model.tick as u64, 0_u64);
        let first = scenario.instructions.iter().position(|step| matches!(step.action, Action::Replay(_)));
        for step in scenario.instructions[first.unwrap_or(scenario.instructions.len())..].iter().rev() {
            let most = match &step.action {
                Action::Run { length } | Action::Hold { length, .. } | Action::Wait { latest: length, .. } => {
                    self.constant(*length).ok().flatten().map_or(u64::MAX, |length| length / tick)
                }
                Action::Pulse { .. } => 1,
                Action::Vectors(vectors) => vectors.ticks.last().copied().unwrap_or(0),
                Action::Replay(replay) if (1..replay.ticks).contains(&left) => {
                    let [played, whole] = [left, replay.ticks].map(|n| format_duration(n.saturating_mul(tick) as i64));
                    let message = format!("the case ends after at most {played}, and this recording takes {whole}");
                    self.complain(warning(REPLAY_IS_CUT, step.span, message).hint("run longer, or say `to TIME`"));
                    0
                }
                _ => 0,
            };
            left = left.saturating_add(most);
        }
    }

    fn stretch(&mut self, written: &ast::Replay) -> Checked<Options> {
        let [from, to] = [&written.from, &written.to]
            .map(|end| end.as_ref().map(|end| self.fixed(end, Type::Duration, "an end of a replay")).transpose());
        let [from, to] = [from?, to?].map(|end| end.map(|time| time as i64));
        if let Some(end) = written.to.as_ref().filter(|_| from.zip(to).is_some_and(|(from, to)| from > to)) {
            return self.refuse(error(BAD_REPLAY, end.span, "this stretch ends before it begins"));
        }
        Ok(Options { from, to, tick: self.model.tick, ..Options::default() })
    }

    fn wanted(&self, signal: SignalId, source: Option<String>, is_optional: bool) -> Wanted {
        Wanted { quantity: Quantity::of(&self.model, signal), source, is_optional, max_age: None }
    }

    /// The free inputs, each known by its own name and by those of its channels.
    fn every_input(&mut self, span: Span) -> Checked<Vec<(SignalId, Wanted)>> {
        let mut names: FxHashMap<SignalId, Vec<String>> = FxHashMap::default();
        for text in self.channels.by_name.keys().cloned().collect::<Vec<_>>() {
            let path = ast::Path { segments: vec![ast::Name { text: text.clone(), span }], span };
            let written = self.step_target(&ast::Target { path, indices: Vec::new(), span }, NOT_FREE)?;
            names.entry(written.first).or_default().push(text);
        }
        for (signal, name) in self.free_bus_signals(span)? {
            names.entry(signal).or_default().push(name);
        }
        let free = self.model.signals.iter().map(|(id, _)| id);
        let free = free.filter(|&id| self.is_free_input(id) && !self.is_of_mission(id));
        let wanted = |id| {
            let mut wanted = self.wanted(id, None, true);
            wanted.quantity.aliases = names.remove(&id).unwrap_or_default();
            (id, wanted)
        };
        Ok(free.map(wanted).collect())
    }

    fn listed_inputs(&mut self, targets: &[(ast::Target, Option<ast::Text>)]) -> Checked<Vec<(SignalId, Wanted)>> {
        let (mut inputs, mut seen) = (Vec::new(), FxHashMap::default());
        for (target, column) in targets {
            let place = self.step_target(target, NOT_FREE)?;
            self.check_free(&place, target.span)?;
            if let Some(first) = place.signals().find_map(|signal| seen.insert(signal, target.span)) {
                return self.refuse(duplicate("this input", target.span, first));
            }
            if column.is_some() && !place.shape.is_empty() {
                return self.refuse(error(BAD_REPLAY, target.span, "a column gives one element, and this is an array"));
            }
            for signal in place.signals() {
                let mut wanted = self.wanted(signal, column.as_ref().map(|column| column.value.clone()), false);
                if place.shape.is_empty() && target.indices.is_empty() {
                    let own = std::mem::replace(&mut wanted.quantity.name, target.path.to_string());
                    wanted.quantity.aliases.push(own);
                }
                inputs.push((signal, wanted));
            }
        }
        Ok(inputs)
    }

    fn checked_track(&mut self, track: Track, span: Span) -> Checked<Track> {
        self.facts[track.signal.index()].driven = true;
        let signal = &self.model.signals[track.signal];
        let refused = track.changes.iter().find_map(|&(tick, word)| {
            let is_infinite = signal.ty == Type::Real && !f64::from_bits(word).is_finite();
            let infinite = is_infinite.then(|| error(BAD_REPLAY, span, format!("`{}` is infinite", signal.name)));
            let mut diagnostic = infinite.or_else(|| self.outside_range(track.signal, word, span))?;
            let time = ((tick - 1) as i64).saturating_mul(self.model.tick);
            diagnostic.message += &format!(", {} into the replay", format_duration(time));
            Some(diagnostic)
        });
        refused.map_or(Ok(track), |diagnostic| self.refuse(diagnostic))
    }
}

/// The reader's hints name options of `monitor`, which a step does not have.
fn without_options(diagnostic: Diagnostic) -> Diagnostic {
    let reword = |part: &'_ str| match part {
        _ if part.contains("`--map") => Some("name its column in braces: `{ pedal = \"Column\" }`".to_owned()),
        _ if part.contains("`--") => None,
        _ => Some(part.to_owned()),
    };
    let parts: Vec<_> = diagnostic.hint.iter().flat_map(|hint| hint.lines()).filter_map(reword).collect();
    Diagnostic { hint: (!parts.is_empty()).then(|| parts.join("\n")), ..diagnostic }
}
