//! Source text to XML.

use super::NAMESPACE;
use crate::Obstacle;
use crate::node::Node;
use ironbird_diagnostic::Span;
use ironbird_syntax::ast::{self, RouteStepKind};
use ironbird_syntax::{SyntaxKind, SyntaxNode};
use std::collections::BTreeMap;

/// The elements that can hold comments.
const BLOCKS: [&str; 5] = ["mission", "interface", "phase", "event", "path"];

struct Writer<'a> {
    text: &'a str,
    /// Where each statement starts and ends.
    statements: BTreeMap<u32, u32>,
    /// Those that no copied text holds, by where they start.
    comments: BTreeMap<u32, String>,
}

/// `tree` and `text` are of the mission's file.
pub fn write(mission: &ast::Mission, tree: &SyntaxNode, text: &str) -> Result<String, Obstacle> {
    let tokens = |node: &SyntaxNode| node.descendants_with_tokens().filter_map(|element| element.into_token());
    let statements = tree.descendants().filter(|node| node.kind() == SyntaxKind::Statement).filter_map(|node| {
        let is_trivia = |kind| matches!(kind, SyntaxKind::Whitespace | SyntaxKind::Newline | SyntaxKind::Comment);
        let ranges = tokens(&node).filter(|token| !is_trivia(token.kind())).map(|token| token.text_range());
        ranges.reduce(|all, next| all.cover(next)).map(|range| (u32::from(range.start()), u32::from(range.end())))
    });
    let comments = tokens(tree).filter(|token| token.kind() == SyntaxKind::Comment);
    let comments = comments.map(|token| (u32::from(token.text_range().start()), token.text().trim_end().to_owned()));
    let mut writer = Writer { text, statements: statements.collect(), comments: comments.collect() };
    let mut root = writer.mission(mission);
    writer.place_comments(&mut root);
    root.document().ok_or((mission.name.span, "it has a control character, which XML cannot hold"))
}

impl Writer<'_> {
    /// Without indentation, which the formatter restores.
    fn copy(&mut self, span: Span) -> String {
        self.take_comments(span);
        self.text[span.range()].lines().map(str::trim).collect::<Vec<_>>().join("\n")
    }

    fn take_comments(&mut self, span: Span) -> Vec<(u32, String)> {
        let starts: Vec<u32> = self.comments.range(span.start..span.end).map(|(&start, _)| start).collect();
        starts.into_iter().filter_map(|start| self.comments.remove_entry(&start)).collect()
    }

    fn clauses(&mut self, node: Node, clauses: &[(&'static str, &Option<ast::Expr>)]) -> Node {
        let add = |node: Node, &(name, expr): &(&'static str, &Option<ast::Expr>)| {
            node.with_any(name, expr.as_ref().map(|expr| self.copy(expr.span)))
        };
        clauses.iter().fold(node, add)
    }

    fn names(&mut self, names: &[ast::Name]) -> Option<String> {
        (!names.is_empty()).then(|| names.iter().map(|name| self.copy(name.span)).collect::<Vec<_>>().join(", "))
    }

    fn named(&mut self, tag: &str, name: Span, span: Span) -> Node {
        Node::new(tag).with("name", self.copy(name)).at(span)
    }

    fn mission(&mut self, mission: &ast::Mission) -> Node {
        let mut known: Vec<Node> = mission.elements.iter().map(|element| self.element(element)).collect();
        for phase in &mission.phases {
            let template = phase.template.as_ref().map(|call| self.copy(call.span));
            let node = self.named("phase", phase.name.span, phase.span).with_any("template", template);
            let ending =
                [("for", &phase.length), ("points", &phase.points), ("until", &phase.until), ("within", &phase.within)];
            let (node, profiles) = (self.clauses(node, &ending), self.profiles(&phase.profiles));
            known.push(self.block(node, profiles));
        }
        for group in &mission.groups {
            let node = self.named("group", group.name.span, group.span);
            known.push(node.holding(group.members.iter().map(|name| self.named("member", name.span, name.span))));
        }
        for event in &mission.events {
            let node = self.named("event", event.name.span, event.span).with_any("in", self.names(&event.places));
            let (node, profiles) = (self.clauses(node, &[("when", &event.when)]), self.profiles(&event.profiles));
            known.push(self.block(node, profiles));
        }
        for path in &mission.paths {
            let node = Node::new("path").with("name", &path.name.value).with("class", self.copy(path.class.span));
            let route = path.route.iter().map(|step| self.route_step(&step.kind).at(step.span)).collect();
            known.push(self.block(node.at(path.span), route));
        }
        let root = self.named("mission", mission.name.span, mission.span);
        let root = root.with_any("on", mission.on.as_ref().map(|on| self.copy(on.span)));
        self.block(root.with_any("doc", mission.doc.clone()).with("xmlns", NAMESPACE), known)
    }

    /// Adds the children that are `known`, and an element named by its keyword for each other statement.
    fn block(&mut self, mut node: Node, known: Vec<Node>) -> Node {
        let mut children: BTreeMap<u32, Node> = known.into_iter().map(|child| (child.span.start, child)).collect();
        let mut from = node.span.start + 1;
        while let Some((&start, &end)) = self.statements.range(from..node.span.end).next() {
            from = end;
            if children.range(start..end).next().is_none() {
                children.insert(start, self.statement(Span { start, end, ..node.span }));
            }
        }
        node.children.extend(children.into_values());
        node
    }

    fn statement(&mut self, span: Span) -> Node {
        let text = self.text;
        let keyword = text[span.range()].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let rest = Span { start: span.start + keyword.len() as u32, ..span };
        match (keyword, text[rest.range()].ends_with('}')) {
            ("interface", true) => self.block(Node::new(keyword).at(span), Vec::new()),
            ("interface", false) => Node::new("interface-file").at(span).saying(self.copy(rest).trim()),
            _ => Node::new(keyword).at(span).saying(self.copy(rest).trim()),
        }
    }

    fn element(&mut self, element: &ast::Element) -> Node {
        let mut children = self.members(&element.signals);
        for group in &element.groups {
            children
                .push(self.named("signals", group.name.span, group.name.span).holding(self.members(&group.signals)));
        }
        children.sort_by_key(|child| child.span);
        self.named("element", element.name.span, element.span).holding(children)
    }

    fn members(&mut self, targets: &[ast::Target]) -> Vec<Node> {
        targets.iter().map(|target| self.named("member", target.span, target.span)).collect()
    }

    fn profiles(&mut self, profiles: &[ast::SignalProfile]) -> Vec<Node> {
        let profiles = profiles.iter().map(|profile| {
            let node = self.named("signal", profile.target.span, profile.span);
            node.holding(profile.segments.iter().map(|segment| {
                let node = Node::new("segment").with("call", self.copy(segment.call.span));
                self.clauses(node, &[("for", &segment.length), ("until", &segment.until), ("blend", &segment.blend)])
            }))
        });
        profiles.collect()
    }

    fn route_step(&mut self, step: &RouteStepKind) -> Node {
        let mut to = |tag, attribute, name: &ast::Name| Node::new(tag).with(attribute, self.copy(name.span));
        match step {
            RouteStepKind::Start(phase) => to("start", "phase", phase),
            RouteStepKind::Next(phase) => to("next", "phase", phase),
            RouteStepKind::Loop(phase) => to("loop", "phase", phase),
            RouteStepKind::On(event) => to("on", "event", event),
            RouteStepKind::Follow(path) => Node::new("follow").with("path", &path.value),
            RouteStepKind::Join { phase, path } => {
                to("join", "phase", phase).with_any("path", path.as_ref().map(|path| &path.value))
            }
            RouteStepKind::Then { event, delay } => {
                let node = to("then", "event", event);
                self.clauses(node, &[("after", delay)])
            }
            RouteStepKind::Combine { pairwise, events } => Node::new("combine")
                .with("method", if *pairwise { "pairwise" } else { "exhaustive" })
                .with_any("events", self.names(events)),
        }
    }

    /// Each goes into the innermost block around it, in its place among the statements.
    fn place_comments(&mut self, node: &mut Node) {
        let blocks = node.children.iter_mut().filter(|child| BLOCKS.contains(&child.tag.as_str()));
        blocks.for_each(|block| self.place_comments(block));
        for (start, text) in self.take_comments(node.span) {
            let comment = match text.strip_prefix("///") {
                Some(doc) => Node::new("doc").saying(doc),
                None => Node::new("comment").saying(text.strip_prefix("//").unwrap_or(&text)),
            };
            node.children.push(comment.at(Span { start, ..node.span }));
        }
        node.children.sort_by_key(|child| child.span.start);
    }
}
