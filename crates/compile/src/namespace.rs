//! The items of a project by name, in front of those of the library.

use crate::codes;
use crate::report::{Report, duplicate, error};
use ironbird_diagnostic::{Diagnostic, FileId, Sources, Span};
use ironbird_syntax::ast::{self, Item, Member};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// Where a text comes from. The library never sees the project's names, so no declaration can change a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Project,
    Library,
}

/// A component, with what all its instances share.
pub struct Template<'a> {
    pub ast: &'a ast::Component,
    pub layer: Layer,
    /// The position of each named member.
    pub members: FxHashMap<&'a str, usize>,
}

pub enum Global<'a> {
    Const(&'a ast::Const, Layer),
    Enum(&'a ast::Enum),
    Component(Template<'a>),
    Formula(&'a ast::NamedFormula, Layer),
}

pub struct Namespace<'a> {
    pub sources: &'a Sources,
    /// The project's own, in source order.
    pub items: Vec<&'a Item>,
    pub requirements: FxHashMap<&'a str, &'a ast::Requirement>,
    pub scenario_names: FxHashMap<&'a str, &'a ast::Scenario>,
    /// The named formulas that have been written out so far.
    pub used_formulas: RefCell<FxHashSet<Span>>,
    project: FxHashMap<&'a str, Global<'a>>,
    library: FxHashMap<&'a str, Global<'a>>,
    library_files: FxHashSet<FileId>,
}

impl<'a> Namespace<'a> {
    pub fn new(sources: &'a Sources, files: &'a [ast::File], library: &'a [ast::File], report: &mut Report) -> Self {
        let items = |files: &'a [ast::File]| files.iter().flat_map(|file| &file.items);
        let blocks = globals(items(library), Layer::Library, report);
        let requirements = || {
            items(files)
                .filter_map(|item| if let Item::Requirement(one) = item { Some((&*one.id.value, one)) } else { None })
        };
        repeated(requirements().map(|(id, one)| (id, one.id.span))).for_each(|diagnostic| report.add(diagnostic));
        let scenarios = items(files)
            .filter_map(|item| if let Item::Scenario(one) = item { Some((&*one.name.value, one)) } else { None });
        Self {
            scenario_names: scenarios.collect(),
            requirements: requirements().collect(),
            used_formulas: RefCell::default(),
            sources,
            items: items(files).collect(),
            project: globals(items(files), Layer::Project, report),
            library_files: blocks.values().map(|global| global.name().span.file).collect(),
            library: blocks,
        }
    }

    pub fn get(&self, layer: Layer, name: &str) -> Option<&Global<'a>> {
        self.project.get(name).filter(|_| layer == Layer::Project).or_else(|| self.library.get(name))
    }

    pub fn globals(&self) -> impl Iterator<Item = (&'a str, &Global<'a>)> {
        self.project.iter().chain(&self.library).map(|(&name, global)| (name, global))
    }

    pub fn is_library(&self, span: Span) -> bool {
        self.library_files.contains(&span.file)
    }

    /// The project's components and systems, in source order.
    pub fn templates(&self) -> impl Iterator<Item = &Template<'a>> {
        self.items.iter().filter_map(|item| match (item, self.project.get(item_name(item)?.text.as_str())?) {
            (Item::Component(ast), Global::Component(template)) if std::ptr::eq(ast, template.ast) => Some(template),
            _ => None,
        })
    }

    pub fn campaigns(&self) -> impl Iterator<Item = &'a ast::Campaign> {
        self.items.iter().filter_map(|item| if let Item::Campaign(campaign) = item { Some(campaign) } else { None })
    }

    pub fn scenarios(&self) -> impl Iterator<Item = &'a ast::Scenario> {
        self.items.iter().filter_map(|item| if let Item::Scenario(scenario) = item { Some(scenario) } else { None })
    }
}

impl<'a> Global<'a> {
    pub fn name(&self) -> &'a ast::Name {
        match self {
            Global::Const(constant, _) => &constant.name,
            Global::Enum(enumeration) => &enumeration.name,
            Global::Component(template) => &template.ast.name,
            Global::Formula(formula, _) => &formula.name,
        }
    }
}

impl<'a> Template<'a> {
    pub fn new(ast: &'a ast::Component, layer: Layer, report: &mut Report) -> Self {
        let named = || ast.members.iter().enumerate().filter_map(|(at, member)| Some((member_name(member)?, at)));
        repeated_names(named().map(|(name, _)| name)).for_each(|diagnostic| report.add(diagnostic));
        let mut template = Self { ast, layer, members: FxHashMap::default() };
        template.members.extend(named().rev().map(|(name, at)| (name.text.as_str(), at)));
        template.check_ticks(report);
        template
    }

    pub fn ticks(&self) -> impl Iterator<Item = &'a ast::Expr> + use<'a> {
        self.ast.members.iter().filter_map(|member| if let Member::Tick(tick) = member { Some(tick) } else { None })
    }

    fn check_ticks(&self, report: &mut Report) {
        let (name, mut ticks) = (&self.ast.name, self.ticks());
        match (self.ast.is_system, ticks.next()) {
            (true, Some(first)) => ticks.for_each(|again| report.add(duplicate("the tick", again.span, first.span))),
            (true, None) => report.add(
                error(codes::BAD_TICK, name.span, format!("system `{}` has no tick", name.text))
                    .hint("add a line such as `tick 10 ms`"),
            ),
            (false, Some(tick)) => report.add(
                error(codes::BAD_TICK, tick.span, "only a system has a tick")
                    .hint("write `system` for `component`, or give the part a period with `every`"),
            ),
            (false, None) => {}
        }
    }
}

fn globals<'a>(
    items: impl Iterator<Item = &'a Item> + Clone,
    layer: Layer,
    report: &mut Report,
) -> FxHashMap<&'a str, Global<'a>> {
    repeated_names(items.clone().filter_map(item_name)).for_each(|diagnostic| report.add(diagnostic));
    let mut globals = FxHashMap::default();
    for item in items {
        let global = match item {
            Item::Const(constant) => Global::Const(constant, layer),
            Item::Component(component) => Global::Component(Template::new(component, layer, report)),
            Item::Enum(enumeration) => {
                repeated_names(&enumeration.variants).for_each(|diagnostic| report.add(diagnostic));
                Global::Enum(enumeration)
            }
            Item::Formula(formula) => {
                repeated_names(&formula.params).for_each(|diagnostic| report.add(diagnostic));
                Global::Formula(formula, layer)
            }
            _ => continue,
        };
        globals.entry(global.name().text.as_str()).or_insert(global);
    }
    globals
}

fn item_name(item: &Item) -> Option<&ast::Name> {
    match item {
        Item::Const(constant) => Some(&constant.name),
        Item::Enum(enumeration) => Some(&enumeration.name),
        Item::Component(component) => Some(&component.name),
        Item::Formula(formula) => Some(&formula.name),
        _ => None,
    }
}

pub fn member_name(member: &Member) -> Option<&ast::Name> {
    match member {
        Member::Const(constant) => Some(&constant.name),
        Member::Signal(signal) => Some(&signal.name),
        Member::Channel(channel) => Some(&channel.name),
        Member::Part(part) => Some(&part.name),
        Member::Machine(machine) => Some(&machine.name),
        _ => None,
    }
}

/// An error for each name that repeats an earlier one.
pub fn repeated_names<'a>(names: impl IntoIterator<Item = &'a ast::Name>) -> impl Iterator<Item = Diagnostic> {
    repeated(names.into_iter().map(|name| (name.text.as_str(), name.span)))
}

pub fn repeated<'a>(names: impl Iterator<Item = (&'a str, Span)>) -> impl Iterator<Item = Diagnostic> {
    let mut seen = FxHashMap::default();
    names.filter_map(move |(name, span)| {
        let first = *seen.entry(name).or_insert(span);
        (first != span).then(|| duplicate(format_args!("the name `{name}`"), span, first))
    })
}
