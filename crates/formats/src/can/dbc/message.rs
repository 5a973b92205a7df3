//! The `BO_` and `SG_` lines, which lay out a message and its signals.

use super::cursor::{Cursor, Parsed};
use crate::can::{Attributes, ByteOrder, Coding, Layout, Signal};
use ironbird_diagnostic::Span;

pub(super) struct WrittenMessage<'a> {
    pub id: (u64, Span),
    pub name: (&'a str, Span),
    pub length: u16,
    pub senders: Vec<String>,
    pub signals: Vec<WrittenSignal<'a>>,
}

pub(super) struct WrittenSignal<'a> {
    pub name: &'a str,
    /// The 3 of `m3`.
    pub selected_by: Option<u64>,
    pub signal: Signal,
}

pub(super) fn id(cursor: &mut Cursor) -> Parsed<u64> {
    cursor.whole("a message's id, in decimal")
}

pub(super) fn message<'a>(cursor: &mut Cursor<'a>) -> Parsed<WrittenMessage<'a>> {
    let (id_span, id) = (cursor.span(), id(cursor)?);
    let (span, name) = (cursor.span(), cursor.name()?);
    cursor.expect(':')?;
    let length = cursor.whole("a length in bytes")?;
    Ok(WrittenMessage { id: (id, id_span), name: (name, span), length, senders: cursor.names()?, signals: Vec::new() })
}

pub(super) fn signal<'a>(cursor: &mut Cursor<'a>) -> Parsed<WrittenSignal<'a>> {
    let (span, name) = (cursor.span(), cursor.name()?);
    let (is_multiplexer, selected_by) = multiplexing(cursor)?;
    cursor.expect(':')?;
    let layout = layout(cursor)?;
    let is_signed = cursor.eat('-');
    if !is_signed {
        cursor.expect('+')?;
    }
    cursor.expect('(')?;
    let (factor, offset) = (cursor.real(',')?, cursor.real(')')?);
    cursor.expect('[')?;
    let (least, greatest) = (cursor.real('|')?, cursor.real(']')?);
    let signal = Signal {
        name: name.into(),
        span,
        layout,
        coding: if is_signed { Coding::Signed } else { Coding::Unsigned },
        factor,
        offset,
        limits: (least != 0.0 || greatest != 0.0).then_some((least.min(greatest), least.max(greatest))),
        unit: Some(cursor.string()?.trim().to_owned()).filter(|unit| !unit.is_empty()),
        receivers: cursor.names()?,
        start: 0,
        labels: Vec::new(),
        is_multiplexer,
        selector: None,
        comment: None,
        attributes: Attributes::default(),
    };
    Ok(WrittenSignal { name, selected_by, signal })
}

/// `M`, `m3`, `m3M` or nothing.
fn multiplexing(cursor: &mut Cursor) -> Parsed<(bool, Option<u64>)> {
    let found = match cursor.peek() {
        "" => return Ok((false, None)),
        "M" | "m" => (true, None),
        mark => {
            let value = mark.strip_prefix('m').and_then(|rest| rest.strip_suffix('M').unwrap_or(rest).parse().ok());
            (mark.ends_with('M'), Some(value.ok_or_else(|| cursor.expected("`:`, `M` or a mark such as `m3`"))?))
        }
    };
    cursor.name().map(|_| found)
}

fn layout(cursor: &mut Cursor) -> Parsed<Layout> {
    let start = cursor.whole::<u16>("a start bit")?.into();
    cursor.expect('|')?;
    let bits = cursor.whole::<u16>("a number of bits")?.into();
    cursor.expect('@')?;
    let order = match cursor.peek() {
        "0" => ByteOrder::Big,
        "1" => ByteOrder::Little,
        _ => return Err(cursor.expected("the byte order, 0 or 1")),
    };
    cursor.name().map(|_| Layout { start, bits, order })
}
