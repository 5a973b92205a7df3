//! An XML element, in which users' text stays text.

use ironbird_diagnostic::Span;
use quick_xml::escape::{escape, partial_escape};

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub tag: String,
    pub attributes: Vec<(&'static str, String)>,
    pub text: String,
    pub children: Vec<Node>,
    /// What it stands for in the source, if anything.
    pub span: Span,
}

impl Node {
    pub fn new(tag: &str) -> Self {
        Node { tag: tag.into(), ..Node::default() }
    }

    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    pub fn with_any(self, name: &'static str, value: Option<impl Into<String>>) -> Self {
        value.into_iter().fold(self, |node, value| node.with(name, value))
    }

    pub fn saying(self, text: impl Into<String>) -> Self {
        Node { text: text.into(), ..self }
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn at(self, span: Span) -> Self {
        Node { span, ..self }
    }

    /// None if it has a character that XML cannot hold.
    pub fn document(&self) -> Option<String> {
        let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        self.write(0, &mut out);
        let is_allowed = |c: char| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
        out.chars().all(is_allowed).then_some(out)
    }

    fn write(&self, depth: usize, out: &mut String) {
        let (indent, tag) = ("  ".repeat(depth), &self.tag);
        *out += &format!("{indent}<{tag}");
        for (name, value) in &self.attributes {
            *out += &format!(" {name}=\"{}\"", escape(value.as_str()).replace('\n', "&#10;").replace('\t', "&#9;"));
        }
        if !self.children.is_empty() {
            *out += ">\n";
            self.children.iter().for_each(|child| child.write(depth + 1, out));
            *out += &format!("{indent}</{tag}>\n");
        } else if self.text.is_empty() {
            *out += "/>\n";
        } else {
            *out += &format!(">{}</{tag}>\n", partial_escape(self.text.as_str()));
        }
    }
}
