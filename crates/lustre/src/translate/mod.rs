//! From the tree to the model: calls are expanded, records and arrays become scalars, and streams become `prev`.

mod builder;
mod compound;
mod expr;
mod function;
mod initialisation;
mod node;
mod operators;
mod schedule;
mod types;

use crate::syntax::{self, File, Name};
use crate::{Program, Property, codes};
use builder::Builder;
use ironbird_diagnostic::{Diagnostic, FileId, Span};
use ironbird_ir::model::{Expr, SignalId};
use rustc_hash::FxHashMap;
use types::Ty;

type Checked<T> = Result<T, Diagnostic>;

/// A value of any type, as its scalars. Each becomes part of the model only when it is used.
#[derive(Clone)]
struct Flat {
    ty: Ty,
    scalars: Vec<Expr>,
}

struct Translation<'a> {
    builder: Builder,
    types: FxHashMap<&'a str, &'a syntax::Type<'a>>,
    resolved: FxHashMap<&'a str, Ty>,
    constants: FxHashMap<&'a str, &'a syntax::Constant<'a>>,
    /// Constants that have been worked out, and enum variants.
    values: FxHashMap<&'a str, Flat>,
    nodes: FxHashMap<&'a str, &'a syntax::Node<'a>>,
    /// Each uninterpreted function's results, for all its arguments in order.
    tables: FxHashMap<&'a str, Vec<Vec<SignalId>>>,
    /// The definitions being expanded, each with what kind of thing it is.
    open: Vec<(&'static str, &'a str)>,
    /// How many expressions are open, in all of those.
    depth: u32,
    properties: Vec<Property>,
    warnings: Vec<Diagnostic>,
}

/// How deep definitions may refer to one another.
const MAX_OPEN: usize = 200;

fn declare<'a, T>(names: &mut FxHashMap<&'a str, T>, name: Name<'a>, value: T) -> Checked<()> {
    match names.insert(name.text, value) {
        Some(_) => {
            Err(Diagnostic::error(codes::DEFINITION, format!("`{}` is declared twice", name.text)).at(name.span))
        }
        None => Ok(()),
    }
}

fn index<'a, T>(items: impl IntoIterator<Item = (Name<'a>, T)>) -> Checked<FxHashMap<&'a str, T>> {
    let mut names = FxHashMap::default();
    items.into_iter().try_for_each(|(name, item)| declare(&mut names, name, item)).map(|()| names)
}

fn unknown<'a>(what: &str, name: Name, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::error(codes::UNKNOWN_NAME, format!("there is no {what} `{}`", name.text))
        .at(name.span)
        .suggest(name.text, known)
}

/// The one marked `--%MAIN`, or else the last.
fn main_node<'a>(file: &'a File<'a>, id: FileId) -> Checked<&'a syntax::Node<'a>> {
    let mut marked = file.nodes.iter().filter_map(|node| Some((node, node.body.as_ref()?.main?)));
    match (marked.next(), marked.next()) {
        (_, Some((_, second))) => {
            Err(Diagnostic::error(codes::DEFINITION, "two nodes are marked `--%MAIN`").at(second))
        }
        (Some((node, _)), _) => Ok(node),
        _ => file.nodes.iter().rfind(|node| node.body.is_some()).ok_or_else(|| {
            Diagnostic::error(codes::DEFINITION, "the file has no node").at(Span { file: id, start: 0, end: 0 })
        }),
    }
}

pub(crate) fn program<'a>(file: &'a File<'a>, id: FileId) -> Checked<Program> {
    let main = main_node(file, id)?;
    let (resolved, values, tables, open, properties, warnings) = Default::default();
    let mut translation = Translation {
        builder: Builder::new(main.name),
        types: index(file.types.iter().map(|(name, ty)| (*name, ty)))?,
        constants: index(file.constants.iter().map(|constant| (constant.name, constant)))?,
        nodes: index(file.nodes.iter().map(|node| (node.name, node)))?,
        resolved,
        values,
        tables,
        open,
        depth: 0,
        properties,
        warnings,
    };
    for (name, _) in &file.types {
        translation.named_type(*name)?;
    }
    translation.main(main)?;
    let Translation { mut builder, properties, mut warnings, .. } = translation;
    warnings.extend(schedule::order(&mut builder));
    warnings.extend(initialisation::check(&builder, &properties));
    warnings.sort_by_key(|warning| warning.span);
    warnings.dedup();
    Ok(Program { model: builder.model, properties, warnings })
}

impl<'a> Translation<'a> {
    /// Expands a definition, unless that is going on already.
    fn expanding<T>(
        &mut self,
        what: &'static str,
        name: Name<'a>,
        expand: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        if self.open.contains(&(what, name.text)) {
            return Err(Diagnostic::error(codes::CYCLE, format!("the {what} `{}` is defined by itself", name.text))
                .at(name.span));
        }
        if self.open.len() > MAX_OPEN {
            return Err(Diagnostic::error(
                codes::UNSUPPORTED,
                format!("definitions are nested more than {MAX_OPEN} deep"),
            )
            .at(name.span));
        }
        self.open.push((what, name.text));
        let expanded = expand(self);
        self.open.pop();
        expanded
    }
}
