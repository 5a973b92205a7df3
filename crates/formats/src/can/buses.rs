//! Which database speaks of a log's frame, and which of its signals a name means.

use super::codes::{AMBIGUOUS_FRAME, DOUBTFUL_FRAMES};
use super::{Database, Frame, Id, Message, Signal};
use crate::codes::{AMBIGUOUS_COLUMN, MISSING_COLUMN};
use crate::names::Index;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::protection::Protection;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Bus {
    pub name: String,
    pub database: Arc<Database>,
    /// As a log spells it. Without one, the bus's frames are taken from any channel.
    pub channel: Option<String>,
    /// One for each message, or none if no system declares them.
    pub protections: Vec<Protection>,
}

/// The messages of several buses, in one list.
pub(crate) struct Catalogue<'a> {
    pub messages: Vec<(&'a Bus, &'a Message)>,
    by_id: FxHashMap<Id, Vec<usize>>,
}

/// Indices into a catalogue's messages, and into that message's signals.
pub(crate) type Address = (usize, usize);

impl<'a> Catalogue<'a> {
    pub fn new(buses: &'a [Bus]) -> Self {
        let messages: Vec<_> =
            buses.iter().flat_map(|bus| bus.database.messages.iter().map(move |message| (bus, message))).collect();
        let mut by_id = FxHashMap::<_, Vec<_>>::default();
        for (index, (_, message)) in messages.iter().enumerate() {
            by_id.entry(message.id).or_default().push(index);
        }
        Self { messages, by_id }
    }

    pub fn signal(&self, (message, signal): Address) -> &'a Signal {
        &self.messages[message].1.signals[signal]
    }

    /// The message of a frame that carries signals.
    #[inline]
    pub fn message(&self, frame: &Frame, channels: &[String]) -> Result<Option<usize>, Diagnostic> {
        let is_here =
            |&index: &usize| self.messages[index].0.channel.as_ref().is_none_or(|own| *own == channels[frame.channel]);
        let mut found = self.by_id.get(&frame.id).into_iter().flatten().copied().filter(is_here);
        match (found.next(), found.next()) {
            (Some(one), Some(other)) => {
                let [one, other] = [one, other].map(|index| &self.messages[index].0.name);
                let error =
                    Diagnostic::error(AMBIGUOUS_FRAME, format!("both `{one}` and `{other}` have the id {}", frame.id));
                Err(error.hint(format!("give each its channel, as in `--channel {one}={}`", channels[frame.channel])))
            }
            (first, _) => Ok(first),
        }
    }

    /// A signal goes by `bus.Message.Signal`, `Message.Signal` or `Signal`, if that names no other.
    pub fn find<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<Result<Address, Diagnostic>> {
        let (mut spellings, mut addresses) = (Vec::new(), Vec::new());
        for (index, (bus, message)) in self.messages.iter().enumerate() {
            for (position, signal) in message.signals.iter().enumerate() {
                let short = format!("{}.{}", message.name, signal.name);
                spellings.extend([format!("{}.{short}", bus.name), short, signal.name.clone()]);
                addresses.push((index, position));
            }
        }
        let index = Index::of_names(spellings.iter().map(String::as_str));
        let find = |name: &str| match index.best(name).as_slice() {
            [one] => Ok(addresses[one.position / 3]),
            [] => Err(Diagnostic::error(MISSING_COLUMN, format!("the DBC has no signal `{name}`"))
                .suggest(name, spellings.iter().map(String::as_str))),
            several => {
                let whole: Vec<_> =
                    several.iter().take(8).map(|one| spellings[one.position / 3 * 3].as_str()).collect();
                Err(Diagnostic::error(AMBIGUOUS_COLUMN, format!("`{name}` could be `{}`", whole.join("` or `"))))
            }
        };
        names.into_iter().map(find).collect()
    }
}

/// Frames of one odd kind: how many there are, and the first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Oddities {
    pub count: u64,
    first: (u64, Id),
}

impl Oddities {
    pub(crate) fn add(&mut self, line: u64, frame: &Frame) {
        if self.count == 0 {
            self.first = (line, frame.id);
        }
        self.count += 1;
    }

    pub(crate) fn warning(&self, what: &str, consequence: &str) -> Option<Diagnostic> {
        let (count, (line, id)) = (self.count, self.first);
        let message = format!("frames {what}: {count}, the first at line {line} with the id {id}");
        (count > 0).then(|| Diagnostic::warning(DOUBTFUL_FRAMES, message).hint(consequence))
    }
}

/// Each message must keep to one channel, or two buses' values would be taken for one's.
pub(crate) struct Homes(Vec<Option<usize>>);

impl Homes {
    pub fn new(catalogue: &Catalogue) -> Self {
        Self(vec![None; catalogue.messages.len()])
    }

    #[inline]
    pub fn check(&mut self, index: usize, name: &str, frame: &Frame, channels: &[String]) -> Result<(), Diagnostic> {
        let home = *self.0[index].get_or_insert(frame.channel);
        if home == frame.channel {
            return Ok(());
        }
        let (one, other) = (&channels[home], &channels[frame.channel]);
        let error =
            Diagnostic::error(AMBIGUOUS_FRAME, format!("`{name}` comes on both channel {one} and channel {other}"));
        Err(error.hint(format!("say which is meant, as in `--channel {one}`")))
    }
}
