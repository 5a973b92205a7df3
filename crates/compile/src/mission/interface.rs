//! The signals that a mission expects of its system, as written in it or in an interface document.

use super::codes::{INTERFACE_MISMATCH, UNFINISHED};
use super::outline::Outline;
use crate::builder::Builder;
use crate::namespace::repeated_names;
use crate::report::{Checked, Refused, Report, duplicate, error, gather, warning};
use crate::{Resources, codes};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_formats::quantity::{Decoder, Quantity};
use ironbird_formats::table::{Column, Table};
use ironbird_formats::unit::{self, Conversion};
use ironbird_ir::model::{ExprId, Role, SignalId};
use ironbird_syntax::ast;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The headings that each column of a document may have.
const NAME: &[&str] = &["signal", "name", "signal name"];
const DIRECTION: &[&str] = &["direction", "role"];
const TYPE: &[&str] = &["type", "data type"];
const UNIT: &[&str] = &["unit", "units"];
const INITIAL: &[&str] = &["initial", "initial value", "default"];
const ELEMENT: &[&str] = &["element"];

pub struct Entry<'a> {
    name: String,
    /// Unknown in a document without that column.
    is_input: Option<bool>,
    ty: Option<String>,
    unit: Option<String>,
    initial: Option<Initial<'a>>,
    has_element: bool,
    /// Leads a message about a row of a document.
    place: String,
    span: Span,
}

enum Initial<'a> {
    Written(&'a ast::Expr),
    Cell(Arc<Table>, usize, usize),
}

pub fn read<'a>(
    mission: &'a ast::Mission,
    resources: &mut dyn Resources,
    report: &mut Report,
) -> Checked<Vec<Entry<'a>>> {
    let written = mission.interface.iter().map(|entry| written(&entry.signal).map(|entry| vec![entry]));
    let documents = mission.interface_files.iter().map(|file| {
        let table = resources.table(file.span.file, &file.value, &[NAME, DIRECTION, TYPE, UNIT, INITIAL].concat());
        table.and_then(|table| document(&table, file.span)).map_err(|diagnostic| diagnostic.at(file.span))
    });
    let entries =
        gather(written.chain(documents).map(|entries| entries.map_err(|why| report.add(why)).or(Err(Refused))))?;
    let (entries, mut seen): (Vec<Entry>, _) = (entries.into_iter().flatten().collect(), FxHashMap::default());
    for entry in &entries {
        if let Some(first) = seen.insert(&entry.name, entry.span) {
            report.add(duplicate(format_args!("{}`{}`", entry.place, entry.name), entry.span, first));
        }
    }
    Ok(entries)
}

fn written(signal: &ast::Signal) -> Result<Entry<'_>, Diagnostic> {
    let (ast::TypeKind::Named(ty), None) = (&signal.ty.kind, &signal.range) else {
        let message = "an interface lists single signals, each with a type, a unit and an initial value";
        return Err(error(codes::MISPLACED, signal.span, message).hint("sizes and ranges are the system's to declare"));
    };
    Ok(Entry {
        name: signal.name.text.clone(),
        is_input: Some(signal.role == ast::Role::Input),
        ty: Some(ty.text.clone()),
        unit: signal.unit.as_ref().map(|unit| unit.value.clone()),
        initial: signal.initial.as_ref().map(Initial::Written),
        has_element: false,
        place: String::new(),
        span: signal.name.span,
    })
}

fn document<'a>(table: &Arc<Table>, span: Span) -> Result<Vec<Entry<'a>>, Diagnostic> {
    let find = |headings: &[&str]| -> Result<Option<usize>, Diagnostic> {
        let found: Result<Vec<Option<Column>>, _> = headings.iter().map(|heading| table.header.find(heading)).collect();
        Ok(found?.into_iter().flatten().min_by_key(|column| column.likeness).map(|column| column.position))
    };
    let name = find(NAME)?.map_or_else(|| table.header.require(NAME[0]).map(|column| column.position), Ok)?;
    let (direction, ty, unit, initial, element) =
        (find(DIRECTION)?, find(TYPE)?, find(UNIT)?, find(INITIAL)?, find(ELEMENT)?);
    if table.lines.is_empty() {
        return Err(table.header.in_column(name, Diagnostic::error(INTERFACE_MISMATCH, "it lists no signal")));
    }
    let mut entries = Vec::new();
    for row in 0..table.lines.len() {
        let cell = |column: Option<usize>| {
            Ok::<_, Diagnostic>(
                column.map(|column| table.text(row, column)).transpose()?.filter(|text| !text.is_empty()),
            )
        };
        let Some(signal) = cell(Some(name))? else {
            return Err(table.in_cell(row, name, Diagnostic::error(INTERFACE_MISMATCH, "the signal has no name")));
        };
        let is_input = direction
            .zip(cell(direction)?)
            .map(|(column, text)| is_input(text).map_err(|why| table.in_cell(row, column, why)));
        entries.push(Entry {
            name: signal.to_owned(),
            is_input: is_input.transpose()?,
            ty: cell(ty)?.map(type_name),
            unit: cell(unit)?
                .map(|unit| unit.trim_matches(['[', ']']))
                .filter(|text| !unit::is_none(text))
                .map(str::to_owned),
            initial: cell(initial)?.and(initial).map(|column| Initial::Cell(table.clone(), row, column)),
            has_element: cell(element)?.is_some(),
            place: format!("{}: ", table.header.place(table.lines[row], name)),
            span,
        });
    }
    Ok(entries)
}

fn is_input(direction: &str) -> Result<bool, Diagnostic> {
    match direction.to_lowercase().as_str() {
        "input" | "in" | "fault" => Ok(true),
        "output" | "out" => Ok(false),
        _ => Err(Diagnostic::error(INTERFACE_MISMATCH, format!("`{direction}` is not `input`, `output` or `fault`"))),
    }
}

/// The language's name for a type that a document may spell as C or a modelling tool does.
fn type_name(written: &str) -> String {
    match written.to_lowercase().trim_end_matches("_t").trim_end_matches(|c: char| c.is_ascii_digit()) {
        "bool" | "boolean" => "bool",
        "int" | "uint" | "integer" => "int",
        "real" | "float" | "double" | "single" => "real",
        "duration" => "duration",
        _ => written,
    }
    .to_owned()
}

/// An array's name for one of its elements.
fn stem(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

impl Outline<'_> {
    /// Checks the names of the driven signals against the interface and the elements.
    pub fn check_signals(&self, report: &mut Report) {
        let elements = &self.written.elements;
        let groups = || elements.iter().flat_map(|element| &element.groups);
        let names = elements.iter().map(|element| &element.name).chain(groups().map(|group| &group.name));
        repeated_names(names).for_each(|repeat| report.add(repeat));
        let inputs = self.interface.iter().filter(|entry| entry.is_input != Some(false));
        let inputs: FxHashSet<&str> = inputs.map(|entry| stem(&entry.name)).collect();
        let mut placed: FxHashSet<String> = self.element_signals().map(|target| target.path.to_string()).collect();
        placed.extend(self.interface.iter().filter(|entry| entry.has_element).map(|entry| stem(&entry.name).into()));
        let profiles = self.phases.iter().flat_map(|phase| &phase.profiles);
        let mut profiles = profiles.chain(self.events.iter().flat_map(|event| &event.profiles)).peekable();
        if profiles.peek().is_none() {
            report.remark(warning(UNFINISHED, self.chart.span, "no phase and no event drives a signal"));
        }
        for target in profiles.flat_map(|profile| self.members_of(&profile.target)) {
            let name = target.path.to_string();
            if !self.interface.is_empty() && !inputs.contains(name.as_str()) {
                let unknown = error(INTERFACE_MISMATCH, target.span, format!("the interface has no input `{name}`"));
                report.add(unknown.suggest(&name, inputs.iter().copied()));
            } else if placed.insert(name.clone()) {
                report.remark(warning(UNFINISHED, target.span, format!("`{name}` belongs to no element")));
            }
        }
    }

    pub fn element_signals(&self) -> impl Iterator<Item = &ast::Target> {
        self.written
            .elements
            .iter()
            .flat_map(|element| element.signals.iter().chain(element.groups.iter().flat_map(|group| &group.signals)))
    }

    /// The signals of the group that a target names, or else the target itself.
    pub fn members_of<'t>(&'t self, target: &'t ast::Target) -> &'t [ast::Target] {
        let mut groups = self.written.elements.iter().flat_map(|element| &element.groups);
        let is_plain = target.indices.is_empty() && target.path.segments.len() == 1;
        let group = groups.find(|group| is_plain && group.name.text == target.path.segments[0].text);
        group.map_or(std::slice::from_ref(target), |group| &group.signals)
    }
}

impl Builder<'_> {
    /// Checks the interface against the system, and gives the inputs' initial values.
    pub(super) fn meet_interface(&mut self, entries: &[Entry]) -> Vec<(SignalId, ExprId)> {
        let named =
            self.model.signals.iter().filter(|(_, signal)| !entries.is_empty() && signal.role != Role::Follower);
        let signals: FxHashMap<String, SignalId> = named.map(|(id, signal)| (signal.name.clone(), id)).collect();
        let mut start = Vec::new();
        for entry in entries {
            let met = match signals.get(&entry.name) {
                Some(&signal) => self.meet(entry, signal).map(|value| start.extend(value.map(|value| (signal, value)))),
                None => {
                    let unknown = entry.mismatch(format!("is not a signal of `{}`", self.model.name));
                    self.refuse(unknown.suggest(&entry.name, signals.keys().map(String::as_str)))
                }
            };
            // The rows of a document share one place in the source, which takes one diagnostic.
            if met.is_err() && !entry.place.is_empty() {
                break;
            }
        }
        start
    }

    fn meet(&mut self, entry: &Entry, id: SignalId) -> Checked<Option<ExprId>> {
        let signal = &self.model.signals[id];
        let (ty, is_free) = (signal.ty, signal.role == Role::Input && self.facts[id.index()].writer.is_none());
        let differs = |(ours, theirs): &(&String, &String)| {
            ours.replace(' ', "") != theirs.replace(' ', "")
                && Conversion::between(ours, theirs) != Ok(Conversion::NONE)
        };
        let problem = if entry.is_input.is_some_and(|is_input| is_input != is_free) {
            Some(format!("is {} free input of the system", if is_free { "a" } else { "no" }))
        } else if let Some(ours) = entry.ty.as_ref().filter(|&ours| *ours != self.type_name(ty)) {
            Some(format!("is `{ours}` in the interface, but `{}` in the system", self.type_name(ty)))
        } else {
            let units = entry.unit.as_ref().zip(signal.unit.as_ref()).filter(differs);
            units.map(|(ours, theirs)| format!("is in {ours} in the interface, but in {theirs} in the system"))
        };
        if let Some(problem) = problem {
            return self
                .refuse(entry.mismatch(problem).related(self.model.signals[id].span, "the system declares it here"));
        }
        let value = match entry.initial.as_ref().filter(|_| is_free) {
            None => None,
            Some(Initial::Written(value)) => Some(self.typed(value, ty)?),
            Some(&Initial::Cell(ref table, row, column)) => {
                let decoder = Decoder::new(Quantity::of(&self.model, id), None);
                let word = decoder.and_then(|decoder| table.value(row, column, &decoder));
                let word = self.placed(word, entry.span)?;
                word.map(|word| self.literal(ty, word, entry.span))
            }
        };
        value.map(|value| self.check_constant_range(id, value).map(|()| value)).transpose()
    }
}

impl Entry<'_> {
    fn mismatch(&self, problem: String) -> Diagnostic {
        error(INTERFACE_MISMATCH, self.span, format!("{}`{}` {problem}", self.place, self.name))
    }
}
