//! Turns a description's variables into ports.

use super::arrays;
use super::description::{Version, boolean, grandchildren, invalid, malformed, parsed, required};
use crate::machine::Machine;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::foreign::{Port, PortRole, PortType, Size};
use ironbird_ir::{Enumeration, Kind, Range, Value};
use roxmltree::Node;
use std::collections::{HashMap, HashSet};

/// The machine type of a string, which is passed by its address.
pub const ADDRESS: Machine = if usize::BITS == 64 { Machine::Int64 } else { Machine::UInt32 };

pub struct Variable {
    pub port: Port,
    pub reference: u32,
    pub machine: Machine,
    /// A parameter that may be set in configuration mode only.
    pub structural: bool,
}

pub struct EnumType {
    pub enumeration: Enumeration,
    /// What the FMU calls each variant.
    pub values: Vec<i64>,
}

pub struct Variables {
    pub variables: Vec<Variable>,
    pub enums: Vec<EnumType>,
    pub texts: Vec<String>,
    pub sizes: Vec<Size>,
}

pub fn read<'a>(root: Node<'a, 'a>, version: Version) -> Result<Variables, Diagnostic> {
    let mut types = Types::read(root, version)?;
    let (mut variables, mut nodes) = (Vec::new(), Vec::new());
    let mut names = HashSet::new();
    for node in grandchildren(root, "ModelVariables") {
        let Some(variable) = types.variable(node)? else { continue };
        if let Some(name) = variable.names().find(|name| !names.insert(name.to_string())) {
            return Err(invalid(node, format!("a second variable is named `{name}`")));
        }
        variables.push(variable);
        nodes.push(node);
    }
    let (mut variables, sizes) = match version {
        Version::Fmi2 => (merge_writable_aliases(variables), Vec::new()),
        Version::Fmi3 => arrays::shape(&mut variables, &nodes).map(|sizes| (variables, sizes))?,
    };
    variables.iter_mut().for_each(Variable::demote_without_start);
    Ok(Variables { variables, enums: types.enums, texts: types.texts, sizes })
}

impl Variable {
    pub fn is_text(&self) -> bool {
        self.port.ty == PortType::Text
    }

    /// Without a start value there is no telling whether the user changed a parameter, so it can only be read.
    /// An array that starts with no elements needs none.
    fn demote_without_start(&mut self) {
        let port = &mut self.port;
        if port.start.is_empty() && !port.shape.contains(&0) {
            port.presettable = false;
            if matches!(port.role, PortRole::Param { .. }) {
                port.role = PortRole::Local;
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.port.name).chain(&self.port.aliases).map(String::as_str)
    }
}

/// FMI 2 declares an alias as a second variable with the same reference. Reading both is harmless,
/// but as two writable ports one would overwrite the other.
fn merge_writable_aliases(variables: Vec<Variable>) -> Vec<Variable> {
    let mut merged: Vec<Variable> = Vec::with_capacity(variables.len());
    let mut owners = HashMap::new();
    for variable in variables {
        let writable = matches!(variable.port.role, PortRole::Input | PortRole::Param { .. });
        let key = (variable.machine, variable.reference, variable.port.role == PortRole::Input);
        let owner = if writable { *owners.entry(key).or_insert(merged.len()) } else { merged.len() };
        match merged.get_mut(owner) {
            Some(Variable { port, .. }) => {
                port.aliases.push(variable.port.name);
                if port.start.is_empty() && port.ty == variable.port.ty {
                    port.start = variable.port.start;
                }
            }
            None => merged.push(variable),
        }
    }
    merged
}

struct Types<'a> {
    version: Version,
    /// The element with each declared type's attributes, and its place in `enums`.
    declared: HashMap<&'a str, (Node<'a, 'a>, Option<usize>)>,
    enums: Vec<EnumType>,
    texts: Vec<String>,
}

impl<'a> Types<'a> {
    fn read(root: Node<'a, 'a>, version: Version) -> Result<Self, Diagnostic> {
        let mut types = Types { version, declared: HashMap::new(), enums: Vec::new(), texts: Vec::new() };
        for node in grandchildren(root, "TypeDefinitions") {
            let typed = if version == Version::Fmi2 { node.first_element_child() } else { Some(node) };
            let (Some(name), Some(typed)) = (node.attribute("name"), typed) else { continue };
            let (mut variants, mut values) = (Vec::new(), Vec::new());
            for item in typed.children().filter(|child| child.has_tag_name("Item")) {
                variants.push(required(item, "name")?.to_owned());
                values.push(parsed(item, "value")?);
            }
            let index = (!variants.is_empty()).then_some(types.enums.len());
            if index.is_some() {
                types.enums.push(EnumType { enumeration: Enumeration { name: name.into(), variants }, values });
            }
            types.declared.insert(name, (typed, index));
        }
        Ok(types)
    }

    /// Nothing for what cannot be a port: binaries, clocks and clocked variables.
    fn variable(&mut self, node: Node<'a, 'a>) -> Result<Option<Variable>, Diagnostic> {
        let with_machine = |typed: Node<'a, 'a>| Some((typed, machine(self.version, typed.tag_name().name())?));
        let typed = match self.version {
            Version::Fmi2 => node.children().find_map(with_machine),
            Version::Fmi3 => with_machine(node),
        };
        let is_clocked = node.attribute("clocks").is_some_and(|clocks| !clocks.trim().is_empty());
        let Some((typed, machine)) = typed.filter(|_| !is_clocked) else {
            return Ok(None);
        };
        let declared = typed.attribute("declaredType").and_then(|name| self.declared.get(name)).copied();
        let inherited = |name: &str| typed.attribute(name).or_else(|| declared?.0.attribute(name));
        let ty = match (machine.kind(), declared.and_then(|declared| declared.1)) {
            _ if typed.has_tag_name("String") => PortType::Text,
            (Kind::Int, Some(index)) if typed.has_tag_name("Enumeration") => PortType::Enum(index),
            (Kind::Int, _) => PortType::Int,
            (Kind::Real, _) => PortType::Real,
            (Kind::Bool, _) => PortType::Bool,
        };
        let aliases = node.children().filter(|child| child.has_tag_name("Alias"));
        let port = Port {
            name: required(node, "name")?.into(),
            aliases: aliases.filter_map(|alias| alias.attribute("name")).map(String::from).collect(),
            doc: node.attribute("description").unwrap_or_default().into(),
            role: role(node),
            ty,
            shape: Vec::new(),
            unit: inherited("unit").filter(|unit| !unit.is_empty()).map(String::from),
            range: range(ty, machine, inherited("min"), inherited("max")),
            start: self.start(typed, ty)?,
            presettable: is_presettable(node),
        };
        let structural = node.attribute("causality") == Some("structuralParameter");
        Ok(Some(Variable { port, reference: parsed(node, "valueReference")?, machine, structural }))
    }

    /// Empty if there are no start values, or one that a word cannot hold.
    fn start(&mut self, typed: Node<'a, 'a>, ty: PortType) -> Result<Vec<Value>, Diagnostic> {
        let written = typed.attribute("start");
        let texts: Vec<&str> = if ty == PortType::Text {
            let listed = typed.children().filter(|child| child.has_tag_name("Start"));
            written.into_iter().chain(listed.filter_map(|start| start.attribute("value"))).collect()
        } else {
            written.unwrap_or_default().split_whitespace().collect()
        };
        if texts.len() > 1 && (self.version == Version::Fmi2 || arrays::dimensions(typed).next().is_none()) {
            return Err(malformed(typed, "start", &texts.join(" ")));
        }
        let values = texts.into_iter().map(|text| self.value(text, ty).ok_or_else(|| malformed(typed, "start", text)));
        Ok(values.collect::<Result<Option<_>, _>>()?.unwrap_or_default())
    }

    /// Nothing if the text is malformed. Inside that, nothing if a word cannot hold the value.
    fn value(&mut self, text: &str, ty: PortType) -> Option<Option<Value>> {
        let int = || text.parse::<i128>().ok().map(|value| i64::try_from(value).ok());
        Some(match ty {
            PortType::Real => Some(Value::Real(text.parse().ok()?)),
            PortType::Bool => Some(Value::Bool(boolean(text)?)),
            PortType::Int => int()?.map(Value::Int),
            PortType::Enum(index) => {
                let start = int()?;
                let position = self.enums[index].values.iter().position(|value| Some(*value) == start);
                position.map(|position| Value::Int(position as i64))
            }
            PortType::Text => {
                self.texts.push(text.into());
                Some(Value::Int(self.texts.len() as i64 - 1))
            }
        })
    }
}

fn machine(version: Version, element: &str) -> Option<Machine> {
    match version {
        Version::Fmi2 => super::fmi2::machine(element),
        Version::Fmi3 => super::fmi3::machine(element),
    }
}

fn role(node: Node) -> PortRole {
    match (node.attribute("causality"), node.attribute("variability")) {
        (Some("input"), _) => PortRole::Input,
        (Some("output"), _) => PortRole::Output,
        (_, Some("constant")) => PortRole::Local,
        (Some("parameter" | "structuralParameter"), variability) => {
            PortRole::Param { tunable: variability == Some("tunable") }
        }
        _ => PortRole::Local,
    }
}

fn is_presettable(node: Node) -> bool {
    let has_initial = matches!(node.attribute("initial"), Some("exact" | "approx"));
    match role(node) {
        PortRole::Param { .. } => true,
        PortRole::Input => false,
        PortRole::Output | PortRole::Local => has_initial && node.attribute("variability") != Some("constant"),
    }
}

/// Nothing if every value of the port's type is allowed.
fn range(ty: PortType, machine: Machine, min: Option<&str>, max: Option<&str>) -> Option<Range> {
    let widest = match ty {
        PortType::Int => Machine::Int64.limits(),
        PortType::Real => Machine::Float64.limits(),
        PortType::Bool | PortType::Enum(_) | PortType::Text => return None,
    };
    let limits = machine.limits();
    let bound = |text: Option<&str>, outer: fn(f64, f64) -> f64| {
        let text = text?.trim();
        let value = match machine {
            Machine::Float64 => Value::Real(text.parse().ok()?),
            // Both the bound as written and the float nearest to it are in range.
            Machine::Float32 => Value::Real(outer(text.parse().ok()?, text.parse::<f32>().ok()?.into())),
            _ => Value::Int(text.parse().ok()?),
        };
        limits.contains(value).then_some(value)
    };
    let range =
        Range { min: bound(min, f64::min).unwrap_or(limits.min), max: bound(max, f64::max).unwrap_or(limits.max) };
    (range != widest).then_some(range)
}
