//! Turns a description's variables into ports.

use super::description::{Version, boolean, child, grandchildren, invalid, required};
use crate::machine::Machine;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::foreign::{Port, PortRole, PortType};
use ironbird_ir::{Enumeration, Kind, Range, Value};
use roxmltree::Node;
use std::collections::{HashMap, HashSet};
use std::str::FromStr;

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

pub fn read<'a>(root: Node<'a, 'a>, version: Version) -> Result<(Vec<Variable>, Vec<EnumType>), Diagnostic> {
    let types = Types::read(root, version)?;
    let mut variables = Vec::new();
    let mut names = HashSet::new();
    for node in grandchildren(root, "ModelVariables") {
        let Some(variable) = types.variable(node)? else { continue };
        if let Some(name) = variable.names().find(|name| !names.insert(name.to_string())) {
            return Err(invalid(node, format!("a second variable is named `{name}`")));
        }
        variables.push(variable);
    }
    Ok((merge_writable_aliases(variables), types.enums))
}

impl Variable {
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
    for Variable { port, .. } in &mut merged {
        // Without a start value there is no telling whether the user changed it, so it can only be read.
        if matches!(port.role, PortRole::Param { .. }) && port.start.is_empty() {
            port.role = PortRole::Local;
        }
        port.presettable &= !port.start.is_empty();
    }
    merged
}

struct Types<'a> {
    version: Version,
    /// The element with each declared type's attributes, and its place in `enums`.
    declared: HashMap<&'a str, (Node<'a, 'a>, Option<usize>)>,
    enums: Vec<EnumType>,
}

impl<'a> Types<'a> {
    fn read(root: Node<'a, 'a>, version: Version) -> Result<Self, Diagnostic> {
        let mut types = Types { version, declared: HashMap::new(), enums: Vec::new() };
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

    /// Nothing for what cannot be a port: strings, binaries, arrays, clocks and clocked variables.
    fn variable(&self, node: Node<'a, 'a>) -> Result<Option<Variable>, Diagnostic> {
        let with_machine = |typed: Node<'a, 'a>| Some((typed, machine(self.version, typed.tag_name().name())?));
        let typed = match self.version {
            Version::Fmi2 => node.children().find_map(with_machine),
            Version::Fmi3 => with_machine(node),
        };
        let is_clocked = node.attribute("clocks").is_some_and(|clocks| !clocks.trim().is_empty());
        let Some((typed, machine)) = typed.filter(|_| !is_clocked && child(node, "Dimension").is_none()) else {
            return Ok(None);
        };
        let declared = typed.attribute("declaredType").and_then(|name| self.declared.get(name));
        let inherited = |name: &str| typed.attribute(name).or_else(|| declared?.0.attribute(name));
        let ty = match (machine.kind(), declared.and_then(|declared| declared.1)) {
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
            start: self.start(typed, ty)?.into_iter().collect(),
            presettable: is_presettable(node),
        };
        let structural = node.attribute("causality") == Some("structuralParameter");
        Ok(Some(Variable { port, reference: parsed(node, "valueReference")?, machine, structural }))
    }

    /// Nothing if there is no start value, or none that a word can hold.
    fn start(&self, typed: Node, ty: PortType) -> Result<Option<Value>, Diagnostic> {
        let Some(text) = typed.attribute("start").filter(|text| !text.trim().is_empty()) else { return Ok(None) };
        let int = || parsed::<i128>(typed, "start").map(|value| i64::try_from(value).ok());
        Ok(match ty {
            PortType::Real => Some(Value::Real(parsed(typed, "start")?)),
            PortType::Bool => Some(Value::Bool(boolean(text).ok_or_else(|| malformed(typed, "start", text))?)),
            PortType::Int => int()?.map(Value::Int),
            PortType::Enum(index) => {
                let start = int()?;
                let position = self.enums[index].values.iter().position(|value| Some(*value) == start);
                position.map(|position| Value::Int(position as i64))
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
        PortType::Bool | PortType::Enum(_) => return None,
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

fn parsed<T: FromStr>(node: Node, name: &str) -> Result<T, Diagnostic> {
    let text = required(node, name)?;
    text.trim().parse().map_err(|_| malformed(node, name, text))
}

fn malformed(node: Node, name: &str, text: &str) -> Diagnostic {
    invalid(node, format!("`{text}` is not a valid `{name}` of this `{}`", node.tag_name().name()))
}
