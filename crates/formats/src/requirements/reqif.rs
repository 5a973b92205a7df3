//! Requirements from ReqIF, plain or in a `.reqifz` archive.

use super::{Entry, Fields, ID_NAMES, Listing, TEXT_NAMES, refusal};
use crate::codes::BAD_REQUIREMENTS_FILE;
use crate::names::key;
use crate::table::within;
use encoding_rs_io::DecodeReaderBytes;
use ironbird_diagnostic::Diagnostic;
use roxmltree::{Document, Node};
use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

const MAX_SIZE: u64 = 1 << 30;
const NAMESPACE: &str = "http://www.omg.org/spec/ReqIF/";
const HEADING: &str = "ReqIF.ChapterName";
/// The XHTML elements that stand on lines of their own.
const BLOCKS: &str = "p div br hr li ul ol dl dd dt tr table caption pre blockquote address h1 h2 h3 h4 h5 h6";

/// A `SPEC-OBJECT`.
struct Object {
    identifier: String,
    id: Option<String>,
    text: String,
    is_heading: bool,
}

/// `file` is how messages name it.
pub fn read(file: &str, bytes: &[u8], fields: &Fields) -> Result<Listing, Diagnostic> {
    let in_file = |diagnostic| within(&format!("`{file}`"), diagnostic);
    let mut objects = Vec::new();
    for text in documents(bytes).map_err(|error| in_file(refusal(error.to_string())))? {
        objects.append(&mut read_objects(&text, fields).map_err(in_file)?);
    }
    let mut listing = list(objects);
    listing.warnings = listing.warnings.into_iter().map(in_file).collect();
    Ok(listing)
}

fn documents(bytes: &[u8]) -> std::io::Result<Vec<String>> {
    let mut room = MAX_SIZE;
    let mut decode = |input: &mut dyn Read| {
        let text = std::io::read_to_string(DecodeReaderBytes::new(input).take(room + 1))?;
        room = room.checked_sub(text.len() as u64).ok_or_else(|| std::io::Error::other("it unpacks to over 1 GiB"))?;
        Ok::<_, std::io::Error>(text)
    };
    if !bytes.starts_with(b"PK") {
        return Ok(vec![decode(&mut &*bytes)?]);
    }
    let (mut archive, mut texts) = (zip::ZipArchive::new(Cursor::new(bytes))?, Vec::new());
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // macOS keeps each file's attributes under the same name, in a folder of its own.
        if entry.name_raw().to_ascii_lowercase().ends_with(b".reqif") && !entry.name_raw().starts_with(b"__MACOSX/") {
            texts.push(decode(&mut entry)?);
        }
    }
    Ok(texts)
}

/// An ID must be an object's alone. Where it is not, the identifier that ReqIF keeps unique stands in.
fn list(mut objects: Vec<Object>) -> Listing {
    let mut seen = HashSet::new();
    objects.retain(|object| seen.insert(object.identifier.clone()));
    let all = objects.len();
    objects.retain(|object| !object.is_heading);
    let mut uses: HashMap<&str, usize> = HashMap::new();
    objects.iter().filter_map(|object| object.id.as_deref()).for_each(|id| *uses.entry(id).or_default() += 1);
    let own_id = |object: &'_ Object| object.id.clone().filter(|id| uses[id.as_str()] == 1);
    let entries = objects
        .iter()
        .map(|object| Entry::new(&own_id(object).unwrap_or_else(|| object.identifier.clone()), &object.text));
    let warning =
        |message| Diagnostic::warning(BAD_REQUIREMENTS_FILE, message).hint("name the attribute of IDs with `--id`");
    let warnings = match objects.iter().filter(|object| own_id(object).is_none()).count() {
        0 => Vec::new(),
        count => vec![warning(format!(
            "for want of an ID of their own, {count} of {} requirements go by their ReqIF identifier",
            objects.len()
        ))],
    };
    Listing { entries: entries.collect(), skipped: all - objects.len(), warnings }
}

fn read_objects(text: &str, fields: &Fields) -> Result<Vec<Object>, Diagnostic> {
    let document = Document::parse(text).map_err(|error| refusal(format!("it is not well-formed XML: {error}")))?;
    let root = document.root_element();
    if name(root) != "REQ-IF" {
        return Err(refusal(format!("it is not ReqIF, since its root is no `REQ-IF` of {NAMESPACE}")));
    }
    let definitions = root.descendants().filter(|node| name(*node).starts_with("ATTRIBUTE-DEFINITION-"));
    let names: HashMap<_, _> =
        definitions.filter_map(|node| Some((node.attribute("IDENTIFIER")?, node.attribute("LONG-NAME")?))).collect();
    let nodes = root.descendants().filter(|node| name(*node) == "SPEC-OBJECT");
    let nodes: Vec<_> = nodes.map(|node| (node, attributes(node, &names))).collect();
    for given in [&fields.id, &fields.text].into_iter().flatten() {
        if !nodes.iter().any(|(_, attributes)| attributes.iter().any(|attribute| attribute.name == key(given))) {
            return Err(
                refusal(format!("no object has an attribute `{given}`")).suggest(given, names.values().copied())
            );
        }
    }
    nodes.iter().map(|(node, attributes)| object(*node, attributes, fields)).collect()
}

fn object(node: Node, attributes: &[Attribute], fields: &Fields) -> Result<Object, Diagnostic> {
    let find = |names: &[&str]| {
        let named = |name: String| attributes.iter().find(|attribute| attribute.name == name);
        names.iter().find_map(|name| named(key(name))).map(|attribute| attribute.value.clone())
    };
    let field = |given: &Option<String>, usual| given.as_ref().map_or_else(|| find(usual), |name| find(&[name]));
    let text = field(&fields.text, &TEXT_NAMES[..]);
    let is_heading = text.is_none() && find(&[HEADING, "object heading"]).is_some();
    // DOORS may leave the attributes unnamed.
    let unnamed = || {
        attributes
            .iter()
            .rev()
            .filter(|attribute| attribute.is_unnamed_prose)
            .max_by_key(|attribute| attribute.value.len())
    };
    let otherwise = || {
        let own = || node.attribute("DESC").or(node.attribute("LONG-NAME")).map(Into::into);
        unnamed().map(|attribute| attribute.value.clone()).or_else(|| find(&["ReqIF.Name"])).or_else(own)
    };
    let identifier = node.attribute("IDENTIFIER").filter(|identifier| !identifier.trim().is_empty());
    let line = || node.document().text_pos_at(node.range().start).row;
    Ok(Object {
        identifier: identifier
            .ok_or_else(|| refusal(format!("the object at line {} has no IDENTIFIER", line())))?
            .into(),
        id: field(&fields.id, &ID_NAMES[..]).map(|id| Entry::new(&id, "").id),
        text: text.or_else(|| fields.text.is_none().then(otherwise)?).unwrap_or_default(),
        is_heading,
    })
}

struct Attribute {
    /// The key of its definition's name, or else of its definition's identifier.
    name: String,
    value: String,
    is_unnamed_prose: bool,
}

/// Those that hold something.
fn attributes(object: Node, names: &HashMap<&str, &str>) -> Vec<Attribute> {
    let attribute = |node: Node| {
        let definition = child(node, "DEFINITION")?.first_element_child()?.text()?.trim();
        // A tool that cannot show some formatting puts a stand-in in the value's place.
        let is_simplified = matches!(node.attribute("IS-SIMPLIFIED").map(str::trim), Some("true" | "1"));
        let formatted = child(node, "THE-ORIGINAL-VALUE").filter(|_| is_simplified).or(child(node, "THE-VALUE"));
        let value = node.attribute("THE-VALUE").map(Into::into).or_else(|| formatted.map(prose))?;
        let is_unnamed_prose = !names.contains_key(definition) && name(node) == "ATTRIBUTE-VALUE-XHTML";
        let name = key(names.get(definition).unwrap_or(&definition));
        (!value.trim().is_empty()).then_some(Attribute { name, value, is_unnamed_prose })
    };
    child(object, "VALUES").iter().flat_map(Node::children).filter_map(attribute).collect()
}

/// XHTML as plain lines, without what is struck out.
fn prose(value: Node) -> String {
    let is_block = |node: Node| BLOCKS.split(' ').any(|block| block == node.tag_name().name());
    let (mut text, mut struck_to) = (String::new(), 0);
    for node in value.descendants() {
        if is_struck(node) {
            struck_to = node.range().end.max(struck_to);
        }
        if node.range().start < struck_to {
            continue;
        }
        if is_block(node) || node.prev_sibling().is_some_and(is_block) {
            text.push('\n');
        }
        match node.tag_name().name() {
            "li" => text += "- ",
            "td" | "th" if node.prev_sibling_element().is_some() => text += " | ",
            // Without these, 10³ would read as 103.
            "sup" => text.push('^'),
            "sub" => text.push('_'),
            _ if node.is_text() => text += &node.text().unwrap_or_default().replace(['\n', '\r'], " "),
            _ => {}
        }
    }
    text
}

fn is_struck(node: Node) -> bool {
    matches!(node.tag_name().name(), "del" | "s" | "strike")
        || node.attribute("style").is_some_and(|style| style.contains("line-through"))
}

fn child<'a, 'input>(node: Node<'a, 'input>, wanted: &str) -> Option<Node<'a, 'input>> {
    node.children().find(|child| name(*child) == wanted)
}

/// Empty outside ReqIF's namespace, whatever the prefix.
fn name<'a>(node: Node<'a, '_>) -> &'a str {
    let tag = node.tag_name();
    if tag.namespace().is_none_or(|namespace| namespace.starts_with(NAMESPACE)) { tag.name() } else { "" }
}
