//! Everything in an A2L file that has a name and a place in memory. Instances are taken apart into their components.

use super::blocks::{self, Block, Include, Parsed};
use super::codes::BAD_A2L;
use ironbird_diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

const MOST_OBJECTS: usize = 1_000_000;
const MOST_BYTES: usize = 256 << 20;
const DEEPEST_STRUCTURE: usize = 32;
pub(super) const AXES: [&str; 5] = ["x", "y", "z", "z4", "z5"];

#[derive(Debug, Default)]
pub struct Description {
    /// Those directly inside its modules.
    pub(super) blocks: Vec<Block>,
    /// By a family of kinds whose names must differ, and then by name.
    definitions: FxHashMap<&'static str, FxHashMap<Box<str>, usize>>,
    pub objects: Vec<Object>,
    by_name: FxHashMap<String, usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    /// A curve's or a map's own axes are `Name.x` and `Name.y`.
    pub name: String,
    /// As C spells it.
    pub symbol: String,
    pub is_measurement: bool,
    /// The block that describes it.
    pub(super) block: usize,
    /// It is this axis of that block, and not its values.
    pub(super) axis: Option<usize>,
    /// The instance that it belongs to.
    pub(super) instance: Option<usize>,
    /// The dimensions that an instance or a component adds, and their `LAYOUT`.
    pub(super) repeats: Vec<u64>,
    pub(super) order: Option<String>,
    pub(super) is_indirect: bool,
}

impl Object {
    pub fn is_own_axis(&self) -> bool {
        self.axis.is_some()
    }
}

fn family(kind: &str) -> Option<&'static str> {
    match kind {
        "COMPU_METHOD" => Some("conversion"),
        "COMPU_TAB" | "COMPU_VTAB" | "COMPU_VTAB_RANGE" => Some("table"),
        "RECORD_LAYOUT" => Some("record layout"),
        "UNIT" => Some("unit"),
        kind => kind.starts_with("TYPEDEF_").then_some("type"),
    }
}

impl Description {
    /// `name` is how messages call the file.
    pub fn read(name: &str, text: &str, include: Include) -> Result<Self, Diagnostic> {
        let projects = blocks::read(name, text, include)?.blocks.into_iter().filter(|block| &*block.kind == "PROJECT");
        let modules: Vec<_> =
            projects.flat_map(|project| project.blocks).filter(|block| &*block.kind == "MODULE").collect();
        if modules.is_empty() {
            return Err(Diagnostic::error(BAD_A2L, format!("`{name}` has no PROJECT with a MODULE")));
        }
        let mut description =
            Self { blocks: modules.into_iter().flat_map(|module| module.blocks).collect(), ..Self::default() };
        for (index, block) in description.blocks.iter().enumerate() {
            let Some(family) = family(&block.kind) else { continue };
            let names = description.definitions.entry(family).or_default();
            let first = &description.blocks[*names.entry(block.own().text(0)?.into()).or_insert(index)];
            // Merged files repeat their conversions, which does no harm.
            if !first.own().words.iter().map(|word| &word.text).eq(block.own().words.iter().map(|word| &word.text)) {
                return Err(block.error(BAD_A2L, "is defined twice, in different ways"));
            }
        }
        let mut lister = Lister { description: &description, objects: Vec::new(), visits: 0, bytes: 0 };
        (0..description.blocks.len()).try_for_each(|index| lister.top(index))?;
        description.objects = lister.objects;
        description.index_names()?;
        Ok(description)
    }

    /// An object that is called `Name.x` goes before the axis of `Name`.
    fn index_names(&mut self) -> Parsed<()> {
        for (index, object) in self.objects.iter().enumerate().filter(|(_, object)| object.axis.is_none()) {
            if self.by_name.insert(object.name.clone(), index).is_some() {
                let block = &self.blocks[object.instance.unwrap_or(object.block)];
                return Err(block.error(BAD_A2L, &format!("gives the name `{}` a second time", object.name)));
            }
        }
        for (index, object) in self.objects.iter().enumerate().filter(|(_, object)| object.axis.is_some()) {
            self.by_name.entry(object.name.clone()).or_insert(index);
        }
        Ok(())
    }

    /// An index into the objects. A shared axis also goes by the name of each curve's or map's axis that refers to it.
    pub fn find(&self, name: &str) -> Option<usize> {
        let &index = self.by_name.get(name)?;
        let object = &self.objects[index];
        let shared = || {
            let reference =
                self.blocks[object.block].inner("AXIS_DESCR").nth(object.axis?)?.option("AXIS_PTS_REF").ok()??;
            match reference.strip_prefix("THIS.") {
                Some(sibling) => self.by_name.get(&format!("{}.{sibling}", name.rsplitn(3, '.').nth(2)?)),
                None => self.by_name.get(reference),
            }
        };
        Some(shared().copied().unwrap_or(index))
    }

    pub(super) fn position(&self, family: &str, name: &str, user: &Block) -> Parsed<usize> {
        let found = self.definitions.get(family).and_then(|names| names.get(name));
        found.copied().ok_or_else(|| user.error(BAD_A2L, &format!("names the {family} `{name}`, which is not defined")))
    }

    pub(super) fn definition(&self, family: &str, name: &str, user: &Block) -> Parsed<&Block> {
        self.position(family, name, user).map(|index| &self.blocks[index])
    }
}

struct Lister<'a> {
    description: &'a Description,
    objects: Vec<Object>,
    visits: usize,
    /// Of the names and parameters that components have repeated.
    bytes: usize,
}

impl Lister<'_> {
    fn top(&mut self, index: usize) -> Parsed<()> {
        let block = &self.description.blocks[index];
        if !matches!(&*block.kind, "MEASUREMENT" | "CHARACTERISTIC" | "AXIS_PTS" | "INSTANCE") {
            return Ok(());
        }
        let name = block.own().text(0)?;
        let mapped = || block.inner("IF_DATA").find_map(|data| data.after("LINK_MAP")?.text(0).ok());
        let symbol = block.option("SYMBOL_LINK")?.or_else(mapped).unwrap_or(name);
        let object = Object { name: name.into(), symbol: spelt_for_c(symbol), block: index, ..Object::default() };
        if &*block.kind == "INSTANCE" {
            self.typed(Object { instance: Some(index), ..object }, block, block.own().text(2)?, 0)
        } else {
            self.add(object);
            Ok(())
        }
    }

    fn add(&mut self, object: Object) {
        let block = &self.description.blocks[object.block];
        let axes = block.inner("AXIS_DESCR").zip(AXES).enumerate();
        self.objects.extend(axes.map(|(axis, (_, letter))| Object {
            name: format!("{}.{letter}", object.name),
            axis: Some(axis),
            ..object.clone()
        }));
        self.objects.push(Object { is_measurement: block.kind.ends_with("MEASUREMENT"), ..object });
    }

    /// `user` is an instance or a component, of the type that has this name.
    fn typed(&mut self, mut object: Object, user: &Block, type_name: &str, depth: usize) -> Parsed<()> {
        object.is_indirect |= is_indirect(user);
        // A type that is missing spoils this object alone.
        let Ok(position) = self.description.position("type", type_name, user) else { return Ok(()) };
        let (definition, repeats) = (&self.description.blocks[position], dimensions(user));
        if &*definition.kind != "TYPEDEF_STRUCTURE" {
            let order = user.option("LAYOUT")?.map(String::from);
            self.add(Object { block: position, repeats, order, ..object });
            return Ok(());
        }
        // What a pointer leads to may well hold that pointer again.
        if object.is_indirect || is_indirect(definition) {
            self.add(Object { block: position, is_indirect: true, ..object });
            return Ok(());
        }
        for element in 0..repeats.iter().fold(1, |count: u64, &size| count.saturating_mul(size)) {
            self.visits += 1 + definition.blocks.len();
            self.bytes += repeats.len();
            self.check_size(user, depth)?;
            let subscript = subscript(&repeats, element);
            for component in definition.inner("STRUCTURE_COMPONENT") {
                let name = component.own().text(0)?;
                let member = component.option("SYMBOL_TYPE_LINK")?.unwrap_or(name);
                let (name, symbol) =
                    (format!("{}{subscript}.{name}", object.name), format!("{}{subscript}.{member}", object.symbol));
                self.bytes += name.len() + symbol.len() + component.own().words.len();
                self.check_size(user, depth)?;
                let inner = Object { name, symbol: spelt_for_c(&symbol), ..object.clone() };
                self.typed(inner, component, component.own().text(1)?, depth + 1)?;
            }
        }
        Ok(())
    }

    fn check_size(&self, user: &Block, depth: usize) -> Parsed<()> {
        if self.visits > MOST_OBJECTS || self.bytes > MOST_BYTES || depth > DEEPEST_STRUCTURE {
            return Err(user.error(BAD_A2L, "holds itself, or expands to over 1,000,000 objects or 256 MiB of names"));
        }
        Ok(())
    }
}

pub(super) fn is_indirect(block: &Block) -> bool {
    block.option("ADDRESS_TYPE").is_ok_and(|kind| kind.is_some_and(|kind| kind != "DIRECT"))
}

/// Without the dimensions of 1 with which older files fill up to three.
pub(super) fn dimensions(block: &Block) -> Vec<u64> {
    let written = ["MATRIX_DIM", "ARRAY_SIZE", "NUMBER"].into_iter().find_map(|keyword| block.after(keyword));
    let mut sizes: Vec<_> = written.into_iter().flat_map(|sizes| sizes.wholes()).collect();
    while sizes.pop_if(|size| *size <= 1).is_some() {}
    sizes
}

fn subscript(sizes: &[u64], mut element: u64) -> String {
    let mut indices = Vec::new();
    for size in sizes.iter().rev() {
        indices.push(format!("[{}]", element % size));
        element /= size;
    }
    indices.into_iter().rev().collect()
}

/// Older files write `a[2]` as `a._2_`, and some tools add where a symbol stands in braces.
fn spelt_for_c(symbol: &str) -> String {
    let segments = symbol.split('{').next().unwrap_or_default().split('.').enumerate();
    let spelt = segments.map(|(at, segment)| {
        match segment.strip_prefix('_').and_then(|rest| rest.strip_suffix('_')?.parse::<u32>().ok()) {
            _ if at == 0 => segment.into(),
            Some(index) => format!("[{index}]"),
            None => format!(".{segment}"),
        }
    });
    spelt.collect()
}
