//! Reads `modelDescription.xml`. Whatever the importer has no use for is ignored, as the standard asks.

use super::DESCRIPTION_FILE;
use super::variables::{self, EnumType, Variable, Variables};
use crate::codes;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::foreign::{FmuSettings, Interface, Size, Solver};
use roxmltree::{Document, Node};
use std::fmt::Display;
use std::str::FromStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Fmi2,
    Fmi3,
}

pub struct Description {
    pub version: Version,
    /// What runs it. `once_per_process` is that of this kind of FMU.
    pub solver: Solver,
    offers_co_simulation: bool,
    offers_model_exchange: bool,
    name: String,
    /// The kind that runs, and then the other if that has a library of its own.
    pub kinds: Vec<Kind>,
    /// Ties the description to its binary: FMI 2's GUID, FMI 3's instantiation token.
    pub token: String,
    pub once_per_process: bool,
    pub tolerance: Option<f64>,
    pub variables: Vec<Variable>,
    pub enums: Vec<EnumType>,
    /// The start values of strings.
    pub texts: Vec<String>,
    sizes: Vec<Size>,
    /// How many continuous states and event indicators are listed. An array counts as one.
    pub states: usize,
    pub indicators: usize,
    suggested_tick: Option<i64>,
    suggested_length: Option<i64>,
    fixed_step: Option<i64>,
}

/// Co-simulation or model exchange.
pub struct Kind {
    pub identifier: String,
    /// Those that FMI 2 lists here.
    pub sources: Vec<String>,
}

impl Kind {
    fn read(node: Node) -> Result<Kind, Diagnostic> {
        let identifier = required(node, "modelIdentifier")?;
        // It names a file.
        if identifier.contains(['/', '\\', ':']) {
            return Err(malformed(node, "modelIdentifier", identifier));
        }
        let sources = grandchildren(node, "SourceFiles").filter_map(|file| file.attribute("name"));
        Ok(Kind { identifier: identifier.into(), sources: sources.map(String::from).collect() })
    }

    pub fn library_file(&self) -> String {
        format!("{}{}", self.identifier, std::env::consts::DLL_SUFFIX)
    }
}

impl Description {
    pub fn parse(bytes: &[u8], settings: FmuSettings) -> Result<Description, Diagnostic> {
        // Older exporters write Latin-1 in descriptions, which is no reason to refuse the model.
        let text = String::from_utf8_lossy(bytes);
        let document = Document::parse(&text).map_err(|error| {
            Diagnostic::error(codes::BAD_DESCRIPTION, format!("the FMU's `{DESCRIPTION_FILE}` is not XML: {error}"))
        })?;
        let root = document.root_element();
        let version = version(root)?;
        let co_simulation = child(root, "CoSimulation");
        let solver = settings.solver.unwrap_or(if co_simulation.is_some() { Solver::Own } else { Solver::Adaptive });
        let kind = kind(root, solver)?;
        let mut kinds = vec![Kind::read(kind)?];
        kinds.extend(child(root, "ModelExchange").and_then(|other| Kind::read(other).ok()));
        kinds.dedup_by(|other, own| other.identifier == own.identifier);
        if solver != Solver::Own {
            refuse_timed_clocks(root)?;
        }
        let experiment = |name| number(child(root, "DefaultExperiment")?, name);
        let length = experiment("stopTime").map(|stop| stop - experiment("startTime").unwrap_or(0.0));
        let Variables { variables, enums, texts, sizes } = variables::read(root, version)?;
        let [states, indicators] = continuous_sizes(root, version)?;
        Ok(Description {
            version,
            solver,
            offers_co_simulation: co_simulation.is_some(),
            offers_model_exchange: child(root, "ModelExchange").is_some(),
            name: root.attribute("modelName").unwrap_or_default().into(),
            kinds,
            token: required(root, if version == Version::Fmi2 { "guid" } else { "instantiationToken" })?.into(),
            once_per_process: kind.attribute("canBeInstantiatedOnlyOncePerProcess").and_then(boolean) == Some(true),
            tolerance: settings.tolerance.or(experiment("tolerance")).filter(|tolerance| *tolerance > 0.0),
            variables,
            enums,
            texts,
            sizes,
            states,
            indicators,
            suggested_tick: experiment("stepSize").and_then(nanoseconds),
            suggested_length: length.and_then(nanoseconds),
            fixed_step: co_simulation.and_then(|kind| number(kind, "fixedInternalStepSize")).and_then(nanoseconds),
        })
    }

    pub fn library_file(&self) -> String {
        self.kinds[0].library_file()
    }

    pub fn into_interface(self) -> Interface {
        Interface {
            name: self.name,
            ports: self.variables.into_iter().map(|variable| variable.port).collect(),
            enums: self.enums.into_iter().map(|ty| ty.enumeration).collect(),
            texts: self.texts,
            sizes: self.sizes,
            offers_co_simulation: self.offers_co_simulation,
            offers_model_exchange: self.offers_model_exchange,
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

fn kind<'a>(root: Node<'a, 'a>, solver: Solver) -> Result<Node<'a, 'a>, Diagnostic> {
    child(root, if solver == Solver::Own { "CoSimulation" } else { "ModelExchange" }).ok_or_else(|| {
        Diagnostic::error(codes::UNSUPPORTED_FMU, "the FMU offers neither co-simulation nor model exchange")
            .hint("export it as one of those; scheduled execution cannot run")
    })
}

/// In model exchange the importer must activate them. If it did not, whatever they drive would silently stand still.
fn refuse_timed_clocks(root: Node) -> Result<(), Diagnostic> {
    let is_timed = |node: &Node| {
        let variability = node.attribute("intervalVariability");
        node.has_tag_name("Clock") && variability.is_some_and(|variability| variability != "triggered")
    };
    let Some(clock) = grandchildren(root, "ModelVariables").find(is_timed) else { return Ok(()) };
    let message =
        format!("the FMU's clock `{}` is time-based, which model exchange cannot run", required(clock, "name")?);
    Err(Diagnostic::error(codes::UNSUPPORTED_FMU, message).hint("export it for co-simulation"))
}

/// The numbers of continuous states and of event indicators.
fn continuous_sizes(root: Node, version: Version) -> Result<[usize; 2], Diagnostic> {
    const INDICATORS: &str = "numberOfEventIndicators";
    const MOST_INDICATORS: usize = 10_000_000;
    let listed = |name| grandchildren(root, "ModelStructure").filter(move |node| node.has_tag_name(name));
    if version == Version::Fmi3 {
        return Ok(["ContinuousStateDerivative", "EventIndicator"].map(|name| listed(name).count()));
    }
    let states = listed("Derivatives").flat_map(|list| list.children()).filter(Node::is_element).count();
    let text = root.attribute(INDICATORS).filter(|_| child(root, "ModelExchange").is_some()).unwrap_or("0");
    let indicators = text.trim().parse().ok().filter(|&count| count <= MOST_INDICATORS);
    Ok([states, indicators.ok_or_else(|| malformed(root, INDICATORS, text))?])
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

pub fn parsed<T: FromStr>(node: Node, name: &str) -> Result<T, Diagnostic> {
    let text = required(node, name)?;
    text.trim().parse().map_err(|_| malformed(node, name, text))
}

pub fn malformed(node: Node, name: &str, text: &str) -> Diagnostic {
    invalid(node, format!("`{text}` is not a valid `{name}` of this `{}`", node.tag_name().name()))
}

pub fn invalid(node: Node, problem: impl Display) -> Diagnostic {
    let line = node.document().text_pos_at(node.range().start).row;
    Diagnostic::error(codes::BAD_DESCRIPTION, format!("line {line} of the FMU's `{DESCRIPTION_FILE}`: {problem}"))
}
