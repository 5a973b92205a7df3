//! Reads `modelDescription.xml`. Whatever the importer has no use for is ignored, as the standard asks.

use super::DESCRIPTION_FILE;
use super::variables::{self, EnumType, Variable};
use crate::codes;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::foreign::Interface;
use roxmltree::{Document, Node};
use std::fmt::Display;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Fmi2,
    Fmi3,
}

pub struct Description {
    pub version: Version,
    name: String,
    identifier: String,
    /// Ties the description to its binary: FMI 2's GUID, FMI 3's instantiation token.
    pub token: String,
    pub once_per_process: bool,
    pub tolerance: Option<f64>,
    pub variables: Vec<Variable>,
    pub enums: Vec<EnumType>,
    suggested_tick: Option<i64>,
    suggested_length: Option<i64>,
    fixed_step: Option<i64>,
}

impl Description {
    pub fn parse(bytes: &[u8]) -> Result<Description, Diagnostic> {
        // Older exporters write Latin-1 in descriptions, which is no reason to refuse the model.
        let text = String::from_utf8_lossy(bytes);
        let document = Document::parse(&text).map_err(|error| {
            Diagnostic::error(codes::BAD_DESCRIPTION, format!("the FMU's `{DESCRIPTION_FILE}` is not XML: {error}"))
        })?;
        let root = document.root_element();
        let version = version(root)?;
        let kind = co_simulation(root)?;
        let experiment = |name| number(child(root, "DefaultExperiment")?, name);
        let length = experiment("stopTime").map(|stop| stop - experiment("startTime").unwrap_or(0.0));
        let (variables, enums) = variables::read(root, version)?;
        Ok(Description {
            version,
            name: root.attribute("modelName").unwrap_or_default().into(),
            identifier: required(kind, "modelIdentifier")?.into(),
            token: required(root, if version == Version::Fmi2 { "guid" } else { "instantiationToken" })?.into(),
            once_per_process: kind.attribute("canBeInstantiatedOnlyOncePerProcess").and_then(boolean) == Some(true),
            tolerance: experiment("tolerance").filter(|tolerance| *tolerance > 0.0),
            variables,
            enums,
            suggested_tick: experiment("stepSize").and_then(nanoseconds),
            suggested_length: length.and_then(nanoseconds),
            fixed_step: number(kind, "fixedInternalStepSize").and_then(nanoseconds),
        })
    }

    pub fn library_file(&self) -> String {
        format!("{}{}", self.identifier, std::env::consts::DLL_SUFFIX)
    }

    pub fn into_interface(self) -> Interface {
        Interface {
            name: self.name,
            ports: self.variables.into_iter().map(|variable| variable.port).collect(),
            enums: self.enums.into_iter().map(|ty| ty.enumeration).collect(),
            suggested_tick: self.suggested_tick,
            suggested_length: self.suggested_length,
            fixed_step: self.fixed_step,
        }
    }
}

fn version(root: Node) -> Result<Version, Diagnostic> {
    let text = required(root, "fmiVersion")?.trim();
    // The drafts of FMI 3 give functions of the same names other arguments.
    let is_draft = text.contains("alpha") || text.contains("beta");
    match text.split('.').next() {
        Some("2") => Ok(Version::Fmi2),
        Some("3") if !is_draft => Ok(Version::Fmi3),
        _ => Err(Diagnostic::error(codes::UNSUPPORTED_FMU, format!("the FMU is of FMI {text}, which cannot run"))
            .hint("export it for FMI 2.0 or 3.0")),
    }
}

fn co_simulation<'a>(root: Node<'a, 'a>) -> Result<Node<'a, 'a>, Diagnostic> {
    child(root, "CoSimulation").ok_or_else(|| {
        Diagnostic::error(codes::UNSUPPORTED_FMU, "the FMU does not offer co-simulation")
            .hint("export it for co-simulation")
    })
}

fn number(node: Node, name: &str) -> Option<f64> {
    node.attribute(name)?.trim().parse().ok()
}

fn nanoseconds(seconds: f64) -> Option<i64> {
    let count = (seconds * 1e9).round();
    (1.0..i64::MAX as f64).contains(&count).then_some(count as i64)
}

pub fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}

pub fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// The elements inside the child of this name.
pub fn grandchildren<'a>(node: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> + use<'a> {
    child(node, name).into_iter().flat_map(|child| child.children()).filter(Node::is_element)
}

pub fn required<'a>(node: Node<'a, 'a>, name: &str) -> Result<&'a str, Diagnostic> {
    node.attribute(name).ok_or_else(|| invalid(node, format!("`{}` has no `{name}`", node.tag_name().name())))
}

pub fn invalid(node: Node, problem: impl Display) -> Diagnostic {
    let line = node.document().text_pos_at(node.range().start).row;
    Diagnostic::error(codes::BAD_DESCRIPTION, format!("line {line} of the FMU's `{DESCRIPTION_FILE}`: {problem}"))
}
