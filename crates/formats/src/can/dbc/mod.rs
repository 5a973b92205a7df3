//! Reads a DBC file. This takes its statements down, and `settle` works out what they mean together.

mod cursor;
mod message;
mod settle;

use super::Database;
use super::codes::BAD_DBC;
use cursor::{Cursor, Parsed};
use ironbird_diagnostic::{Diagnostic, FileId};
use message::{WrittenMessage, id, message, signal};
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// Statements that say nothing of frames.
const SKIPPED: [&str; 25] = [
    "VERSION",
    "BS_",
    "EV_",
    "ENVVAR_DATA_",
    "EV_DATA_",
    "SGTYPE_",
    "SGTYPE_VAL_",
    "SIG_TYPE_REF_",
    "SIG_GROUP_",
    "SIGTYPE_VALTYPE_",
    "BA_DEF_SGTYPE_",
    "BA_SGTYPE_",
    "BA_DEF_REL_",
    "BA_DEF_DEF_REL_",
    "BA_REL_",
    "BU_SG_REL_",
    "BU_EV_REL_",
    "BU_BO_REL_",
    "CAT_DEF_",
    "CAT_",
    "FILTER",
    "NS_DESC_",
    "NS_",
    "BA_DEF_DEF_SGTYPE_",
    "SIG_TYPE_",
];
const READ: [&str; 12] = [
    "BU_",
    "BO_",
    "SG_",
    "CM_",
    "BA_DEF_",
    "BA_DEF_DEF_",
    "BA_",
    "VAL_",
    "VAL_TABLE_",
    "SIG_VALTYPE_",
    "BO_TX_BU_",
    "SG_MUL_VAL_",
];

/// With the warnings. `file` holds the text.
pub fn read(text: &str, file: FileId) -> Result<(Database, Vec<Diagnostic>), Diagnostic> {
    let (mut cursor, mut statements) = (Cursor::new(text, file), Statements::default());
    if cursor.is_at_end() {
        return Err(cursor.expected("a DBC statement"));
    }
    while !cursor.is_at_end() {
        statements.read(&mut cursor)?;
        while cursor.eat(';') {}
    }
    settle::settle(statements)
}

/// What a statement speaks of. Messages go by their id as written, and the rest by their short names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Object<'a> {
    Node(&'a str),
    Message(u64),
    Signal(u64, &'a str),
    Other,
}

/// What later statements say of an object.
#[derive(Default)]
struct Notes<'a> {
    comment: Option<String>,
    attributes: Vec<(String, String)>,
    labels: Vec<(i128, String)>,
    table: Option<&'a str>,
    is_float: bool,
    senders: Vec<String>,
    /// Each multiplexer with its values.
    selectors: Vec<(&'a str, RangeInclusive<u64>)>,
}

#[derive(Default)]
struct Statements<'a> {
    nodes: Vec<&'a str>,
    messages: Vec<WrittenMessage<'a>>,
    notes: HashMap<Object<'a>, Notes<'a>>,
    tables: HashMap<&'a str, Vec<(i128, String)>>,
    /// The labels of each attribute that is an enum.
    enums: HashMap<String, Vec<String>>,
    defaults: HashMap<String, String>,
}

impl<'a> Statements<'a> {
    fn read(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        if !is_keyword(cursor.peek()) {
            return Err(cursor.expected("a DBC statement"));
        }
        let span = cursor.span();
        match cursor.name()? {
            "NS_" => skip_symbols(cursor)?,
            "BU_" => self.nodes(cursor)?,
            "BO_" => self.messages.push(message(cursor)?),
            "SG_" => {
                let orphan = || Diagnostic::error(BAD_DBC, "this signal follows no message").at(span);
                self.messages.last_mut().ok_or_else(orphan)?.signals.push(signal(cursor)?);
            }
            "CM_" => {
                let notes = self.about(object(cursor)?);
                notes.comment = Some(cursor.string()?);
            }
            "BA_DEF_" => self.definition(cursor)?,
            "BA_DEF_DEF_" => _ = self.defaults.insert(cursor.string()?, cursor.value()?),
            "BA_" => {
                let name = cursor.string()?;
                self.about(object(cursor)?).attributes.push((name, cursor.value()?));
            }
            "VAL_TABLE_" => _ = self.tables.insert(cursor.name()?, labels(cursor)?),
            "VAL_" if cursor.is_at(|c| c.is_ascii_digit()) => {
                let notes = self.about(signal_object(cursor)?);
                let names_table = cursor.continues_line() && cursor.is_at(char::is_alphabetic);
                notes.table = names_table.then(|| cursor.name()).transpose()?;
                notes.labels = labels(cursor)?;
            }
            "SIG_VALTYPE_" => {
                let signal = signal_object(cursor)?;
                cursor.eat(':');
                self.about(signal).is_float = cursor.whole::<u8>("0, 1 or 2")? != 0;
            }
            "BO_TX_BU_" => {
                let message = Object::Message(id(cursor)?);
                cursor.expect(':')?;
                self.about(message).senders.extend(cursor.names()?);
            }
            "SG_MUL_VAL_" => self.about(signal_object(cursor)?).selectors.extend(selectors(cursor)?),
            _ => skip(cursor)?,
        }
        Ok(())
    }

    fn about(&mut self, object: Object<'a>) -> &mut Notes<'a> {
        self.notes.entry(object).or_default()
    }

    fn nodes(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        cursor.expect(':')?;
        while !cursor.peek().is_empty() && !is_keyword(cursor.peek()) {
            self.nodes.push(cursor.name()?);
            cursor.eat(',');
        }
        Ok(())
    }

    fn definition(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        if !cursor.peek().is_empty() {
            cursor.name()?;
        }
        let name = cursor.string()?;
        if cursor.name()? == "ENUM" {
            let labels = self.enums.entry(name).insert_entry(Vec::new()).into_mut();
            while cursor.is_at(|c| c == '"') {
                labels.push(cursor.string()?);
                cursor.eat(',');
            }
        }
        skip(cursor)
    }
}

fn is_keyword(word: &str) -> bool {
    READ.contains(&word) || SKIPPED.contains(&word)
}

/// Up to the semicolon, which files leave out at times.
fn skip(cursor: &mut Cursor) -> Parsed<()> {
    while !cursor.is_at_end() && !cursor.is_at(|c| c == ';') && (cursor.continues_line() || !is_keyword(cursor.peek()))
    {
        cursor.skip_token()?;
    }
    Ok(())
}

/// The list of keywords that the file might use.
fn skip_symbols(cursor: &mut Cursor) -> Parsed<()> {
    cursor.expect(':')?;
    while !matches!(cursor.peek(), "" | "BS_" | "BU_" | "BO_") {
        let mut ahead = *cursor;
        ahead.name()?;
        if ahead.continues_line() && !is_keyword(ahead.peek()) {
            break;
        }
        *cursor = ahead;
    }
    Ok(())
}

fn signal_object<'a>(cursor: &mut Cursor<'a>) -> Parsed<Object<'a>> {
    Ok(Object::Signal(id(cursor)?, cursor.name()?))
}

fn object<'a>(cursor: &mut Cursor<'a>) -> Parsed<Object<'a>> {
    if !matches!(cursor.peek(), "BU_" | "BO_" | "SG_" | "EV_") {
        return Ok(Object::Other);
    }
    match cursor.name()? {
        "BU_" => cursor.name().map(Object::Node),
        "BO_" => id(cursor).map(Object::Message),
        "SG_" => signal_object(cursor),
        _ => cursor.name().map(|_| Object::Other),
    }
}

fn labels(cursor: &mut Cursor) -> Parsed<Vec<(i128, String)>> {
    let mut labels = Vec::new();
    while cursor.is_at(|c| c.is_ascii_digit() || c == '-' || c == '+') {
        let (value, label) = (settle::integer(cursor.numeral()?), cursor.string()?);
        labels.extend(value.map(|value| (value, label)));
    }
    Ok(labels)
}

fn selectors<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<(&'a str, RangeInclusive<u64>)>> {
    let (multiplexer, mut selectors) = (cursor.name()?, Vec::new());
    while selectors.is_empty() || cursor.eat(',') {
        let from = cursor.whole("a multiplexer's value")?;
        cursor.expect('-')?;
        selectors.push((multiplexer, from..=cursor.whole("a multiplexer's value")?));
    }
    Ok(selectors)
}
