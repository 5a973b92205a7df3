//! `replay` of a frame log. While it lasts, the log's messages come from it and not from their senders.

use super::circuit::{Circuit, Wire};
use super::codes::BAD_REPLAY;
use super::payload::words_of;
use super::ports::{Port, Ports, fits_a_frame};
use crate::builder::Builder;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::{Diagnostic, Severity, Span};
use ironbird_formats::can::log::Format;
use ironbird_formats::can::{Frame, Id};
use ironbird_ir::Word;
use ironbird_ir::model::{InstanceId, Role, SignalId, Type};
use ironbird_ir::scenario::recording::{Replay, Track};
use ironbird_syntax::ast;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const FRAME_LIMIT: usize = 3_000_000;
/// How many ticks a frame may wait behind others of its message. Jitter makes two meet in one tick now and then.
const LONGEST_WAIT: u64 = 10;
/// A later time is a date, and the log's own time then counts from its first frame.
const FIRST_DATE: i64 = 1_000_000_000_000_000_000;

/// The signals that a replay sets for one message.
pub struct Replayed {
    pub is_playing: SignalId,
    is_sent: SignalId,
    words: Vec<SignalId>,
    /// What is wrong with its frames, which matters only if something reads them.
    problem: Option<Diagnostic>,
}

/// What a step replays of a log.
pub struct Wish<'t> {
    part: InstanceId,
    /// Without one, all that the system does not send itself.
    message: Option<&'t ast::Name>,
    channel: Option<&'t str>,
    span: Span,
}

/// One message's frames.
#[derive(Default)]
struct Series {
    channel: usize,
    ticks: Vec<u64>,
    words: Vec<Word>,
    problem: Option<String>,
}

/// The frames for one wish, by the position of their message.
struct Collection<'t> {
    wanted: FxHashMap<Id, (usize, usize)>,
    channel: Option<&'t str>,
    found: BTreeMap<usize, Series>,
}

impl Collection<'_> {
    fn add(&mut self, frame: &Frame, channels: &[String], tick: u64, line: u64) -> bool {
        let is_here = frame.carries_signals() && self.channel.is_none_or(|wanted| wanted == channels[frame.channel]);
        let Some(&(position, length)) = self.wanted.get(&frame.id).filter(|_| is_here) else { return false };
        let series =
            self.found.entry(position).or_insert_with(|| Series { channel: frame.channel, ..Series::default() });
        let free = series.ticks.last().map_or(tick, |&last| tick.max(last + 1));
        let problem = match frame.data().get(..length) {
            _ if series.problem.is_some() => return false,
            _ if series.channel != frame.channel => {
                let [one, other] = [series.channel, frame.channel].map(|channel| &channels[channel]);
                format!("comes on both channel {one} and channel {other}; choose one, as in `{{ can = \"{one}\" }}`")
            }
            _ if free - tick > LONGEST_WAIT => "comes more often than once a tick".into(),
            None => format!("has {} bytes, and the DBC says {length}", frame.length),
            Some(data) => {
                series.ticks.push(free);
                series.words.extend(words_of(data));
                return true;
            }
        };
        series.problem = Some(format!("{problem} (line {line})"));
        false
    }
}

/// Keeps the last value of each tick, if it is a change.
fn track(signal: SignalId, values: impl IntoIterator<Item = (u64, Word)>) -> Track {
    let mut changes: Vec<(u64, Word)> = Vec::new();
    for (tick, word) in values {
        changes.pop_if(|last| last.0 == tick);
        if changes.last().is_none_or(|last| last.1 != word) {
            changes.push((tick, word));
        }
    }
    Track { signal, changes }
}

impl Builder<'_> {
    /// What a step asks of buses, if its braces name a bus or a message, or it has none and replays a log.
    pub fn frames_wished<'t>(&mut self, written: &'t ast::Replay) -> Checked<Option<Vec<Wish<'t>>>> {
        let extension = written.file.value.rsplit('.').next().unwrap_or_default();
        if written.targets.is_empty() && Format::of_extension(extension).is_some() {
            return self.only_bus(written.file.span).map(|wish| Some(vec![wish]));
        }
        let wishes = written.targets.iter().map(|(target, channel)| {
            let whole = self.bus_named(&target.path.segments).map(|part| (part, None));
            let (part, message) = whole.or_else(|| self.frames_named(target).map(|(part, name)| (part, Some(name))))?;
            Some(Wish { part, message, channel: channel.as_ref().map(|text| text.value.as_str()), span: target.span })
        });
        let wishes: Vec<_> = wishes.flatten().collect();
        match wishes.first() {
            Some(first) if wishes.len() < written.targets.len() => {
                self.refuse(error(BAD_REPLAY, first.span, "one step replays either frames or signals"))
            }
            first => Ok(first.is_some().then_some(wishes)),
        }
    }

    fn only_bus<'t>(&mut self, span: Span) -> Checked<Wish<'t>> {
        let own = self.buses.keys().filter(|&&part| self.model.instances[part].parent == Some(self.root()));
        match own.collect::<Vec<_>>()[..] {
            [&part] => Ok(Wish { part, message: None, channel: None, span }),
            _ => self.refuse(error(BAD_REPLAY, span, "say onto which bus the log is replayed, as in `{ can }`")),
        }
    }

    /// `stretch` holds the times of the first and the last frame that count.
    pub fn replay_frames(&mut self, file: &ast::Text, stretch: [Option<i64>; 2], wishes: &[Wish]) -> Checked<Replay> {
        let mut collections = gather(wishes.iter().map(|wish| self.collection(wish)))?;
        let (tick, mut zero, mut origin, mut count) = (self.model.tick as u64, None, None, 0);
        let read = self.resources.frames(file.span.file, &file.value, &mut |frame, channels, line| {
            let time = frame.time - *zero.get_or_insert(if frame.time < FIRST_DATE { 0 } else { frame.time });
            if stretch[0].is_none_or(|from| time >= from) && stretch[1].is_none_or(|to| time <= to) {
                let since = time.saturating_sub(*origin.get_or_insert(time)).max(0) as u64;
                let at = since.div_ceil(tick) + 1;
                collections.iter_mut().for_each(|all| count += usize::from(all.add(frame, channels, at, line)));
            }
            count <= FRAME_LIMIT
        });
        self.placed(read, file.span)?;
        if count > FRAME_LIMIT {
            let problem = format!("`{}` has more than {FRAME_LIMIT} frames to replay", file.value);
            return self.refuse(error(BAD_REPLAY, file.span, problem).hint("choose a stretch with `from` and `to`"));
        }
        let all = collections.iter().flat_map(|collection| collection.found.values());
        let (ticks, mut tracks) =
            (all.filter_map(|series| series.ticks.last().copied()).max().unwrap_or(1), Vec::new());
        for (wish, Collection { found, .. }) in wishes.iter().zip(collections) {
            if found.is_empty() {
                let problem = format!("`{}` has no frame to replay onto this", file.value);
                return self.refuse(error(BAD_REPLAY, wish.span, problem));
            }
            for (position, series) in found {
                tracks.extend(self.tracks(wish, position, &series, ticks)?);
            }
        }
        Ok(Replay { tracks, ticks })
    }

    fn collection<'t>(&mut self, wish: &Wish<'t>) -> Checked<Collection<'t>> {
        if self.model.instances[wish.part].period != self.model.tick {
            return self.refuse(error(BAD_REPLAY, wish.span, "this bus does not step in every tick"));
        }
        let database = self.bus(wish.part).database.clone();
        let only = wish.message.map(|name| self.message_named(&database, &name.text, name.span)).transpose()?;
        let ports = &self.buses[&wish.part].ports;
        let is_wanted = |at: usize| only.map_or(!ports.get(&at).is_some_and(|it| self.is_wired(it)), |only| only == at);
        let wanted =
            database.messages.iter().enumerate().filter(|&(at, message)| fits_a_frame(message) && is_wanted(at));
        let wanted = wanted.map(|(at, message)| (message.id, (at, message.length))).collect();
        Ok(Collection { wanted, channel: wish.channel, found: BTreeMap::new() })
    }

    /// Whether the system itself gives a message any of its content.
    fn is_wired(&self, ports: &Ports) -> bool {
        let inputs =
            ports.named.iter().filter(|(port, _)| matches!(port, Port::Sent(_) | Port::SentBytes | Port::Send));
        inputs.flat_map(|(_, (place, _))| place.signals()).any(|input| self.facts[input.index()].writer.is_some())
    }

    /// `end` is the replay's last tick.
    fn tracks(&mut self, wish: &Wish, position: usize, series: &Series, end: u64) -> Checked<Vec<Track>> {
        let database = self.bus(wish.part).database.clone();
        let (message, known) = (&database.messages[position], self.bus(wish.part).replayed.remove(&position));
        let mut replayed = known.map_or_else(|| self.replayed(wish, &message.name, message.length.div_ceil(8)), Ok)?;
        let problem = series.problem.as_ref().map(|problem| format!("in this log `{}` {problem}", message.name));
        replayed.problem = replayed.problem.or(problem.map(|problem| error(BAD_REPLAY, wish.span, problem)));
        let pulses = series.ticks.iter().flat_map(|&tick| [(tick, 1), (tick + 1, 0)]);
        let mut tracks = vec![
            track(replayed.is_playing, [(1, 1), (end + 1, 0)]),
            track(replayed.is_sent, [(1, 0)].into_iter().chain(pulses)),
        ];
        for (at, &word) in replayed.words.iter().enumerate().filter(|_| !series.ticks.is_empty()) {
            let words = series.words.iter().copied().skip(at).step_by(replayed.words.len());
            tracks.push(track(word, series.ticks.iter().copied().zip(words)));
        }
        self.bus(wish.part).replayed.insert(position, replayed);
        Ok(tracks)
    }

    fn replayed(&mut self, wish: &Wish, message: &str, words: usize) -> Checked<Replayed> {
        let mut add = |name: &str, ty| {
            let name = format!("{message}.{name}");
            let mut blueprint = self.blueprint(&name, Role::Probe, ty, wish.span);
            blueprint.instance = wish.part;
            self.add_signals(blueprint, Vec::new(), &[]).map(|place| place.first)
        };
        let (is_playing, is_sent) = (add("is replayed", Type::Bool)?, add("is in the log", Type::Bool)?);
        Ok(Replayed {
            is_playing,
            is_sent,
            words: gather((0..words).map(|_| add("logged", Type::Int)))?,
            problem: None,
        })
    }
}

impl Circuit<'_, '_> {
    /// `is_read` says whether anything but a log of the frames sees the message.
    pub fn replay(&mut self, replayed: Replayed, is_read: bool, wire: &mut Wire) {
        if let Some(problem) = replayed.problem {
            self.builder.complain(if is_read {
                problem
            } else {
                Diagnostic { severity: Severity::Warning, ..problem }
            });
        }
        let (is_playing, logged, own) =
            (self.now(replayed.is_playing), self.now(replayed.is_sent), self.is_open(wire.gate));
        let is_sent = self.choose(is_playing, logged, own);
        wire.gate = Some(self.define("is on the bus", is_sent));
        for (word, &logged) in wire.words.iter_mut().zip(&replayed.words) {
            let (is_playing, logged, own) = (self.now(replayed.is_playing), self.now(logged), self.now(*word));
            let value = self.choose(is_playing, logged, own);
            *word = self.define("on the bus", value);
        }
    }
}
