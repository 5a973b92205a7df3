//! Reads one event, with its label and its time constraints.

use super::tokens::{Class, Parsed, Tokens};
use super::{Constraint, Event, EventKind, Interval};
use crate::codes;
use ironbird_diagnostic::Diagnostic;

/// Each as a power of ten and a factor of nanoseconds.
const UNITS: [(&str, u32, i128); 6] =
    [("ns", 0, 1), ("us", 3, 1), ("ms", 6, 1), ("s", 9, 1), ("min", 9, 60), ("h", 9, 3600)];
/// A year, which leaves room to add times up.
const LONGEST: i128 = 366 * 24 * 3600 * 1_000_000_000;

pub fn event(tokens: &mut Tokens) -> Parsed<Event> {
    let mut label = None;
    if tokens.eat("label") {
        label = Some(tokens.name()?);
        tokens.end()?;
    }
    let first = tokens.span();
    let kind = kind(tokens)?;
    if tokens.is("(") {
        return Err(tokens.unsupported("a parameter"));
    }
    let span = tokens.since(first);
    tokens.end()?;
    let mut constraints = Vec::new();
    if tokens.ahead(1) != ":" && tokens.eat("time") {
        constraints.push(constraint(tokens)?);
        while tokens.eat(",") {
            constraints.push(constraint(tokens)?);
        }
        tokens.end()?;
    }
    Ok(Event { label, kind, constraints, span })
}

fn kind(tokens: &mut Tokens) -> Parsed<EventKind> {
    if tokens.is("out") || tokens.is("in") {
        message(tokens)
    } else if tokens.eat("action") {
        if tokens.class() != Some(Class::Text) {
            return Err(tokens.unsupported("an action other than a text in single quotes"));
        }
        tokens.take(Class::Text, "a text").map(|_| EventKind::Action)
    } else if tokens.eat("starttimer") {
        let timer = timer(tokens)?;
        Ok(EventKind::StartTimer(timer, tokens.is("[").then(|| interval(tokens, &mut false)).transpose()?))
    } else if tokens.eat("stoptimer") {
        timer(tokens).map(EventKind::StopTimer)
    } else if tokens.eat("timeout") {
        timer(tokens).map(EventKind::Timeout)
    } else {
        let words = ["out", "in", "action", "starttimer", "stoptimer", "timeout", "label", "endinstance", "endmsc"];
        Err(tokens.expected("an event").suggest(tokens.ahead(0), words))
    }
}

/// The second name of a message or a timer, which may be a number.
fn tag(tokens: &mut Tokens) -> Parsed<Option<String>> {
    if !tokens.eat(",") {
        return Ok(None);
    }
    let class = tokens.class().filter(|&class| class == Class::Number).unwrap_or(Class::Word);
    Ok(Some(tokens.take(class, "a name")?.text))
}

fn timer(tokens: &mut Tokens) -> Parsed<String> {
    let name = tokens.name()?.text;
    Ok(tag(tokens)?.map_or(name.clone(), |tag| format!("{name},{tag}")))
}

fn message(tokens: &mut Tokens) -> Parsed<EventKind> {
    let sends = tokens.eat("out") || !tokens.eat("in");
    let (name, tag) = (tokens.name()?, tag(tokens)?);
    if tokens.is("(") {
        return Err(tokens.unsupported("a message parameter"));
    }
    tokens.expect(if sends { "to" } else { "from" })?;
    if ["lost", "found", "reference", "inline"].iter().any(|word| tokens.is(word)) {
        tokens.refuse_unsupported()?;
    }
    let peer = if tokens.eat("env") { None } else { Some(tokens.name()?) };
    Ok(EventKind::Message { sends, name, tag, peer })
}

/// The other event may stand before the interval or after it. Which is the origin follows from their order.
fn constraint(tokens: &mut Tokens) -> Parsed<Constraint> {
    let (mut other, mut absolute) = (other_event(tokens)?, false);
    let interval = interval(tokens, &mut absolute)?;
    if other.is_none() && !tokens.is("comment") {
        other = other_event(tokens)?;
    }
    if absolute == other.is_some() {
        let message = "a time constraint either names another event's label or is absolute";
        let error = Diagnostic::error(codes::CHART_SYNTAX, message).at(interval.span);
        return Err(error.hint("write `time dialled [1 s, 2 s];` or `time @[1 s, 2 s];`"));
    }
    Ok(Constraint { other, interval })
}

fn other_event(tokens: &mut Tokens) -> Parsed<Option<super::Name>> {
    if ["top", "bottom", "int_boundary"].iter().any(|word| tokens.is(word)) {
        tokens.refuse_unsupported()?;
    }
    tokens.eat("origin");
    let other = (tokens.class() == Some(Class::Word)).then(|| tokens.name()).transpose()?;
    tokens.eat("origin");
    Ok(other)
}

fn interval(tokens: &mut Tokens, absolute: &mut bool) -> Parsed<Interval> {
    let first = tokens.span();
    *absolute |= tokens.eat("@");
    if *absolute && tokens.class() == Some(Class::Word) {
        return Err(tokens.unsupported("a time measurement"));
    }
    let open = tokens.eat("(");
    if !open {
        tokens.expect("[")?;
    }
    let least = if tokens.is(",") { None } else { Some(time(tokens, absolute)?) };
    let most = match tokens.eat(",") {
        false => least,
        true if tokens.eat("inf") || tokens.is("]") || tokens.is(")") => None,
        true => Some(time(tokens, absolute)?),
    };
    let open_end = tokens.eat(")");
    if !open_end {
        tokens.expect("]")?;
    }
    let least = least.map_or((0, false), |least| (least, open));
    Ok(Interval { least, most: most.map(|most| (most, open_end)), span: tokens.since(first) })
}

fn time(tokens: &mut Tokens, absolute: &mut bool) -> Parsed<i64> {
    *absolute |= tokens.eat("@");
    let number = tokens.take(Class::Number, "a time, such as `500 ms`")?;
    let refused = |message: &str| Diagnostic::error(codes::CHART_SYNTAX, message).at(number.span);
    let (whole, fraction) = number.text.split_once('.').unwrap_or((&number.text, ""));
    let digits: i128 =
        format!("{whole}{fraction}").parse::<i64>().map_err(|_| refused("this number is too long"))?.into();
    let Some(&(_, power, factor)) = UNITS.iter().find(|(unit, ..)| tokens.eat(unit)) else {
        return if digits == 0 { Ok(0) } else { Err(refused("this time has no unit").hint("add `ms`, `s` or `min`")) };
    };
    let (scaled, divisor) = (digits * factor * 10i128.pow(power), 10i128.checked_pow(fraction.len() as u32));
    let exact = divisor.filter(|divisor| scaled % divisor == 0).map(|divisor| scaled / divisor);
    let time =
        exact.filter(|&time| time <= LONGEST).ok_or_else(|| refused("a time is whole nanoseconds, up to a year"))?;
    Ok(time as i64)
}
