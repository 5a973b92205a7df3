//! Joins a DBC file's statements into messages, and checks them.

use super::cursor::Parsed;
use super::message::{WrittenMessage, WrittenSignal};
use super::{Notes, Object, Statements};
use crate::can::codes::{BAD_DBC, DOUBTFUL_DBC};
use crate::can::{Attributes, Coding, Database, Id, Message, Selector, Sending, Signal};
use ironbird_diagnostic::{Diagnostic, Span};
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::Arc;

/// Editors keep the signals that belong to no message in this one.
const UNUSED: &str = "VECTOR__INDEPENDENT_SIG_MSG";
const EXTENDED: u64 = 1 << 31;
const DEEPEST_MULTIPLEXING: usize = 32;

struct Settler<'a> {
    statements: Statements<'a>,
    defaults: Arc<HashMap<String, String>>,
    long_nodes: HashMap<&'a str, String>,
    warnings: Vec<Diagnostic>,
}

pub(super) fn settle(mut statements: Statements) -> Parsed<(Database, Vec<Diagnostic>)> {
    let (nodes, written) = (std::mem::take(&mut statements.nodes), std::mem::take(&mut statements.messages));
    let defaults = Arc::new(std::mem::take(&mut statements.defaults));
    let mut settler = Settler { statements, defaults, long_nodes: HashMap::new(), warnings: Vec::new() };
    for &node in &nodes {
        let (_, attributes) = settler.notes(Object::Node(node));
        settler.long_nodes.extend(long_name(&attributes, "SystemNodeLongSymbol").map(|long| (node, long)));
    }
    let messages = written.into_iter().filter(|message| message.name.0 != UNUSED).map(|one| settler.message(one));
    let messages = messages.collect::<Parsed<Vec<_>>>()?;
    distinct("name", messages.iter().map(|message| (&message.name, &message.name, message.span)))?;
    distinct("id", messages.iter().map(|message| (message.id, &message.name, message.span)))?;
    let positions = messages.iter().map(|message| message.name.clone()).zip(0..).collect();
    Ok((Database { nodes: settler.nodes(&nodes), messages, positions }, settler.warnings))
}

impl<'a> Settler<'a> {
    fn notes(&mut self, object: Object<'a>) -> (Notes<'a>, Attributes) {
        let mut notes = self.statements.notes.remove(&object).unwrap_or_default();
        let mut own = std::mem::take(&mut notes.attributes);
        for (name, value) in &mut own {
            let label = || self.statements.enums.get(name)?.get(value.parse::<usize>().ok()?);
            *value = label().unwrap_or(value).clone();
        }
        (notes, Attributes { own, defaults: self.defaults.clone() })
    }

    /// By their long names, and each once.
    fn nodes(&self, names: &[impl AsRef<str>]) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let names = names.iter().map(AsRef::as_ref).filter(|&name| seen.insert(name));
        names.map(|name| self.long_nodes.get(name).map_or(name, String::as_str).into()).collect()
    }

    fn message(&mut self, written: WrittenMessage<'a>) -> Parsed<Message> {
        let WrittenMessage { id: (key, id_span), name: (name, span), length, senders, mut signals } = written;
        let (notes, attributes) = self.notes(Object::Message(key));
        let name = long_name(&attributes, "SystemMessageLongSymbol").unwrap_or(name.into());
        let length = usize::from(length);
        distinct("name", signals.iter().map(|written| (written.name, &written.signal.name, written.signal.span)))?;
        signals.retain(|written| self.fits(&written.signal, &name, length));
        let selectors: Vec<_> = signals.iter_mut().map(|one| self.signal(key, one)).collect::<Parsed<_>>()?;
        multiplex(&mut signals, &selectors)?;
        let signals: Vec<_> = signals.into_iter().map(|written| written.signal).collect();
        distinct("name", signals.iter().map(|signal| (&signal.name, &signal.name, signal.span)))?;
        let format = attributes.get("VFrameFormat").unwrap_or_default();
        let is_fd = format.ends_with("CAN_FD") || matches!(format, "14" | "15") || (9..=64).contains(&length);
        Ok(Message {
            id: id(key, &name, id_span)?,
            name,
            span,
            length,
            is_fd,
            switches_rate: is_fd && attributes.get("CANFD_BRS") == Some("1"),
            senders: self.nodes(&[senders, notes.senders].concat()),
            sending: sending(&attributes),
            signals,
            comment: notes.comment,
            attributes,
        })
    }

    fn fits(&mut self, signal: &Signal, message: &str, length: usize) -> bool {
        let cause = match signal.layout {
            layout if !(1..=64).contains(&layout.bits) => format!("has {} bits, and not 1 to 64", layout.bits),
            layout if layout.end() > length => format!("needs {} bytes, but `{message}` has {length}", layout.end()),
            _ => return true,
        };
        let warning = Diagnostic::warning(DOUBTFUL_DBC, format!("`{}` {cause}, so it is left out", signal.name));
        self.warnings.push(warning.at(signal.span));
        false
    }

    /// Returns the notes that are left, for multiplexing.
    fn signal(&mut self, message: u64, written: &mut WrittenSignal<'a>) -> Parsed<Notes<'a>> {
        let (mut notes, attributes) = self.notes(Object::Signal(message, written.name));
        let signal = &mut written.signal;
        signal.name = long_name(&attributes, "SystemSignalLongSymbol").unwrap_or(written.name.into());
        if notes.is_float && !matches!(signal.layout.bits, 32 | 64) {
            return Err(faulty(signal, "is a float, so it needs 32 or 64 bits"));
        }
        if !signal.factor.is_finite() || !signal.offset.is_finite() {
            return Err(faulty(signal, "has a factor or an offset that is too great"));
        }
        if notes.is_float {
            signal.coding = Coding::Float;
        }
        let table = notes.table.and_then(|table| self.statements.tables.get(table)).unwrap_or(&notes.labels);
        let labels = table.iter().map(|(value, label)| (in_range(signal, *value), label.clone()));
        signal.labels = labels.collect::<BTreeMap<_, _>>().into_iter().collect();
        signal.receivers = self.nodes(&signal.receivers);
        signal.start = self.start(signal, &attributes);
        (signal.comment, signal.attributes) = (notes.comment.take(), attributes);
        Ok(notes)
    }

    fn start(&mut self, signal: &Signal, attributes: &Attributes) -> u64 {
        const NAME: &str = "GenSigStartValue";
        let bits = attributes.get(NAME).and_then(|text| match integer(text) {
            Some(raw) if signal.coding != Coding::Float => signal.bits_of_integer(in_range(signal, raw)),
            _ => signal.bits_of_raw(text.parse().ok()?),
        });
        if let (None, Some(text)) = (bits, attributes.given(NAME)) {
            let message = format!("the raw start value {text} does not fit `{}`, which starts at raw 0", signal.name);
            self.warnings.push(Diagnostic::warning(DOUBTFUL_DBC, message).at(signal.span));
        }
        bits.unwrap_or(0)
    }
}

/// Files write a signed signal's -1 as 255, and an unsigned 32-bit one's greatest value as -1.
fn in_range(signal: &Signal, raw: i128) -> i128 {
    let mask = i128::from(signal.layout.mask());
    let is_bits = signal.coding != Coding::Float && (-(mask >> 1) - 1..=mask).contains(&raw);
    if is_bits { signal.integer(raw as u64 & signal.layout.mask()) } else { raw }
}

/// Also `3.0` and `1e3`.
pub(super) fn integer(text: &str) -> Option<i128> {
    text.parse().ok().or_else(|| text.parse().ok().filter(|real: &f64| real.fract() == 0.0).map(|real| real as i128))
}

fn long_name(attributes: &Attributes, attribute: &str) -> Option<String> {
    attributes.given(attribute).filter(|name| !name.is_empty()).map(String::from)
}

fn faulty(signal: &Signal, cause: &str) -> Diagnostic {
    Diagnostic::error(BAD_DBC, format!("`{}` {cause}", signal.name)).at(signal.span)
}

fn id(written: u64, name: &str, span: Span) -> Parsed<Id> {
    let (number, is_extended) = (written & !EXTENDED, written & EXTENDED != 0);
    number.try_into().ok().and_then(|number| Id::new(number, is_extended)).ok_or_else(|| {
        let bits = if is_extended { 29 } else { 11 };
        let error =
            Diagnostic::error(BAD_DBC, format!("the id {number:#X} of `{name}` has more than {bits} bits")).at(span);
        if number >> 29 == 0 { error.hint(format!("as an extended id, it is {}", number | EXTENDED)) } else { error }
    })
}

fn distinct<'a, K: Hash + Eq>(what: &str, items: impl Iterator<Item = (K, &'a String, Span)>) -> Parsed<()> {
    let mut seen = HashMap::new();
    for (key, name, span) in items {
        if let Some(first) = seen.insert(key, span) {
            let error = Diagnostic::error(BAD_DBC, format!("the {what} of `{name}` is taken"));
            return Err(error.at(span).related(first, "by this one"));
        }
    }
    Ok(())
}

/// Each maker has send types of its own, such as `cyclicAndSpontanX` and `FixedPeriodic`, so words tell them apart.
fn sending(attributes: &Attributes) -> Sending {
    let time = |name| {
        let milliseconds = attributes.get(name).and_then(|text| text.parse::<f64>().ok());
        milliseconds.map_or(0, |milliseconds| (milliseconds * 1e6).round() as i64).max(0)
    };
    let kind = attributes.get("GenMsgSendType").unwrap_or_default().to_lowercase();
    let names = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    let is_event = names(&["event", "spontan", "change", "write", "trigger", "active", "request"]);
    let is_cyclic = !is_event || names(&["cycl", "period"]);
    let cycle = Some(time("GenMsgCycleTime")).filter(|&cycle| cycle > 0 && is_cyclic);
    let (start_delay, gap) = (time("GenMsgStartDelayTime"), time("GenMsgDelayTime"));
    Sending { cycle, on_event: is_event || cycle.is_none(), start_delay, gap }
}

fn multiplex(signals: &mut [WrittenSignal], notes: &[Notes]) -> Parsed<()> {
    let multiplexers = || signals.iter().enumerate().filter(|(_, one)| one.signal.is_multiplexer);
    let by_name: HashMap<_, _> = multiplexers().map(|(index, one)| (one.name, index)).collect();
    let roots: Vec<_> = multiplexers().filter(|(_, one)| one.selected_by.is_none()).map(|(index, _)| index).collect();
    for (WrittenSignal { signal, selected_by, .. }, notes) in signals.iter_mut().zip(notes) {
        signal.selector = match (notes.selectors.as_slice(), *selected_by, roots.as_slice()) {
            ([], None, _) => None,
            ([], Some(value), &[multiplexer]) => Some(Selector { multiplexer, values: vec![value..=value] }),
            ([], _, []) => return Err(faulty(signal, "is multiplexed, but its message has no multiplexer")),
            ([], ..) => return Err(faulty(signal, "needs an `SG_MUL_VAL_` to say which multiplexer selects it")),
            (all @ [(name, _), ..], ..) => {
                let multiplexer = by_name.get(name).filter(|_| all.iter().all(|(other, _)| other == name));
                let &multiplexer =
                    multiplexer.ok_or_else(|| faulty(signal, "must be selected by one multiplexer of its message"))?;
                Some(Selector { multiplexer, values: all.iter().map(|(_, values)| values.clone()).collect() })
            }
        };
    }
    let outer = |one: &&WrittenSignal| Some(&signals[one.signal.selector.as_ref()?.multiplexer]);
    match signals.iter().find(|&one| std::iter::successors(Some(one), outer).nth(DEEPEST_MULTIPLEXING).is_some()) {
        Some(one) => Err(faulty(&one.signal, "has multiplexers that select each other, or are over 32 deep")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    const ATTRIBUTES: &str = r#"BU_: A B
BO_ 1 Usual: 2 A
 SG_ Raw : 0|12@1- (0.5,10) [0|0] "" B
 SG_ Narrow : 12|2@1+ (1,0) [0|0] "" B
BO_ 2 Event: 8 Vector__XXX
BO_ 3221225472 VECTOR__INDEPENDENT_SIG_MSG: 0 Vector__XXX
BO_TX_BU_ 2 : B,A;
BA_DEF_ BO_ "GenMsgSendType" ENUM "Cyclic","Spontaneous";
BA_DEF_ BO_ "VFrameFormat" ENUM "StandardCAN","StandardCAN_FD";
BA_DEF_DEF_ "GenMsgSendType" "Cyclic";
BA_DEF_DEF_ "GenMsgCycleTime" 2.5;
BA_DEF_DEF_ "GenSigStartValue" 3;
BA_ "GenMsgSendType" BO_ 2 1;
BA_ "VFrameFormat" BO_ 2 1;
BA_ "SystemNodeLongSymbol" BU_ A "Alpha";
BA_ "GenSigStartValue" SG_ 1 Raw -2;
"#;

    #[test]
    fn attributes_and_their_defaults_tell_how_messages_are_sent() {
        let (database, warnings) = crate::can::dbc::read(ATTRIBUTES, Default::default()).unwrap();
        let [usual, event] = database.messages.as_slice() else { panic!("two messages") };
        assert_eq!((usual.sending.cycle, usual.sending.on_event, usual.is_fd), (Some(2_500_000), false, false));
        assert_eq!((event.sending.cycle, event.sending.on_event, event.is_fd), (None, true, true));
        assert_eq!(event.senders, ["B", "Alpha"]);
        assert_eq!(usual.signals[0].physical(usual.signals[0].start), 9.0);
        assert_eq!(usual.encode(&[usual.signals[0].start, usual.signals[1].start]), [0xFE, 0x3F]);
        assert_eq!(warnings, []);
    }
}
