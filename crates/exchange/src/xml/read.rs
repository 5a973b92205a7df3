//! XML to source text.

use super::NAMESPACE;
use ironbird_diagnostic::FileId;
use ironbird_syntax::ast::Item;
use ironbird_syntax::spell_text;
use roxmltree::{Document, Node};

/// An attribute, what stands before its value, and whether it is needed.
type Attribute = (&'static str, &'static str, bool);

const NAME: Attribute = ("name", "", true);
const FOR: Attribute = ("for", " for ", false);
const UNTIL: Attribute = ("until", " until ", false);

/// An element, the text that leads it, its attributes, and the elements that it may hold.
const SHAPES: &[(&str, &str, &[Attribute], &str)] = &[
    (
        "mission",
        "mission ",
        &[NAME, ("on", " on ", false)],
        "doc comment interface interface-file element continuous throughout param const phase group event path \
         open sweep repeat verifies waives",
    ),
    ("interface", "interface", &[], "doc comment input output fault"),
    ("element", "element ", &[NAME], "member signals"),
    ("signals", "", &[NAME], "member"),
    ("group", "group ", &[NAME], "member"),
    ("member", "", &[NAME], ""),
    (
        "phase",
        "phase ",
        &[NAME, ("template", ": ", false), FOR, ("points", " points ", false), UNTIL, ("within", " within ", false)],
        "doc comment signal enable disable",
    ),
    ("event", "event ", &[NAME, ("in", " in ", false), ("when", " when ", false)], "doc comment signal enable disable"),
    ("signal", "", &[NAME], "segment"),
    ("segment", "", &[("call", "", true), FOR, UNTIL, ("blend", " blend ", false)], ""),
    (
        "path",
        "path ",
        &[NAME, ("class", " ", true)],
        "doc comment category frequency flights exclude open sweep repeat verifies waives \
         start next join loop on then follow combine",
    ),
    ("start", "", &[("phase", "", true)], ""),
    ("next", "-> ", &[("phase", "", true)], ""),
    ("join", "-> join ", &[("phase", "", true), ("path", " in ", false)], ""),
    ("loop", "-> loop ", &[("phase", "", true)], ""),
    ("on", "on ", &[("event", "", true)], ""),
    ("then", "then ", &[("event", "", true), ("after", " after ", false)], ""),
    ("follow", "follow ", &[("path", "", true)], ""),
    ("combine", "combine ", &[("method", "", true), ("events", " ", true)], ""),
];

/// The mission's name and its formatted text, or what is wrong with the XML.
pub fn read(xml: &str) -> Result<(String, String), String> {
    let document = Document::parse(xml).map_err(|error| error.to_string())?;
    let root = document.root_element();
    if !root.has_tag_name((NAMESPACE, "mission")) {
        return Err(format!("this version reads a `mission` in the namespace `{NAMESPACE}`"));
    }
    let text = commented("/// ", root.attribute("doc")) + &element(root)? + "\n";
    let parse = ironbird_syntax::parse(FileId::default(), &text);
    if let Some(error) = parse.diagnostics.first() {
        let line = error.span.and_then(|span| text.lines().nth(text[..span.start as usize].matches('\n').count()));
        return Err(format!("{}, in `{}`", error.message, line.unwrap_or_default()));
    }
    let [Item::Mission(mission)] = &parse.ast.items[..] else { return Err("it holds more than a mission".into()) };
    Ok((mission.name.text.clone(), ironbird_syntax::format(FileId::default(), &text).unwrap_or(text)))
}

fn commented(marker: &str, text: Option<&str>) -> String {
    text.into_iter().flat_map(|text| text.split(['\n', '\r'])).map(|line| format!("{marker}{line}\n")).collect()
}

fn element(node: Node) -> Result<String, String> {
    let tag = node.tag_name().name();
    let wrong = |what: String| format!("line {}: `{tag}` {what}", node.document().text_pos_at(node.range().start).row);
    let shape = SHAPES.iter().find(|shape| shape.0 == tag);
    let (attributes, allowed) = shape.map_or((&[][..], ""), |shape| (shape.2, shape.3));
    let is_known = |name: &str| attributes.iter().any(|known| known.0 == name) || (tag, name) == ("mission", "doc");
    if let Some(unknown) = node.attributes().find(|found| found.namespace().is_none() && !is_known(found.name())) {
        return Err(wrong(format!("has no attribute `{}`", unknown.name())));
    }
    let children: Vec<Node> = node.children().filter(Node::is_element).collect();
    let is_allowed = |child: &&Node| allowed.split(' ').any(|name| child.has_tag_name((NAMESPACE, name)));
    if let Some(unknown) = children.iter().find(|child| !is_allowed(child)) {
        return Err(wrong(format!("cannot hold `{}`", unknown.tag_name().name())));
    }
    let said: String = node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
    let Some(&(_, lead, ..)) = shape else {
        return Ok(match tag {
            "doc" | "comment" => commented(if tag == "doc" { "///" } else { "//" }, Some(&said)).trim_end().into(),
            _ => format!("{} {}", tag.trim_end_matches("-file"), said.trim()),
        });
    };
    if !said.trim().is_empty() {
        return Err(wrong("cannot hold text".into()));
    }
    let mut text = lead.to_owned();
    for &(name, before, is_needed) in attributes {
        match node.attribute(name) {
            Some(value) if name == "path" || (tag, name) == ("path", "name") => {
                text += &format!("{before}{}", spell_text(value));
            }
            Some(value) => text += &format!("{before}{value}"),
            None if is_needed => return Err(wrong(format!("needs the attribute `{name}`"))),
            None => {}
        }
    }
    Ok(text + &body(tag, children)?)
}

fn body(tag: &str, children: Vec<Node>) -> Result<String, String> {
    let texts = children.iter().map(|&child| element(child)).collect::<Result<Vec<_>, _>>()?;
    Ok(match tag {
        "signal" => format!(": {}", texts.join(", ")),
        "element" | "signals" | "group" => format!(" {{ {} }}", texts.join(", ")),
        "mission" | "interface" => format!(" {{\n{}\n}}", texts.join("\n")),
        _ if texts.is_empty() => String::new(),
        _ => format!(" {{\n{}\n}}", lines(&children, texts).join("\n")),
    })
}

/// A step of a route that cannot start a line joins the step before it.
fn lines(children: &[Node], texts: Vec<String>) -> Vec<String> {
    let (mut lines, mut route) = (Vec::<String>::new(), None::<usize>);
    for (child, text) in children.iter().zip(texts) {
        match (child.tag_name().name(), route) {
            ("next" | "join" | "loop" | "then", Some(at)) => lines[at] += &format!(" {text}"),
            (tag, _) => {
                route = if matches!(tag, "start" | "on" | "follow" | "combine") { Some(lines.len()) } else { route };
                lines.push(text);
            }
        }
    }
    lines
}
