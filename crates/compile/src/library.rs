//! The block library's source text.

use ironbird_diagnostic::{FileId, Sources};
use ironbird_syntax::ast::{File, Item, Member};
use rustc_hash::FxHashSet;

const FILES: [(&str, &str); 5] = [
    ("<library>/basic.ib", include_str!("../library/basic.ib")),
    ("<library>/dynamic.ib", include_str!("../library/dynamic.ib")),
    ("<library>/environment.ib", include_str!("../library/environment.ib")),
    ("<library>/logic.ib", include_str!("../library/logic.ib")),
    ("<library>/tables.ib", include_str!("../library/tables.ib")),
];

const PATTERNS: (&str, &str) = ("<library>/patterns.ib", include_str!("../library/patterns.ib"));

/// Adds the blocks to `sources` if some part is neither an FMU nor one of the project's own components,
/// and the patterns if some item could hold a formula.
pub fn add_if_needed(sources: &mut Sources, files: &[File]) -> Vec<FileId> {
    let components = || {
        let items = files.iter().flat_map(|file| &file.items);
        items.filter_map(|item| if let Item::Component(component) = item { Some(component) } else { None })
    };
    let known: FxHashSet<&str> = components().map(|component| component.name.text.as_str()).chain(["fmu"]).collect();
    let throughout = (files.iter().flat_map(|file| &file.items))
        .filter_map(|item| if let Item::Mission(mission) = item { Some(&mission.members) } else { None });
    let needed = components()
        .flat_map(|component| &component.members)
        .chain(throughout.flatten())
        .any(|member| matches!(member, Member::Part(part) if !known.contains(part.instance.component.text.as_str())));
    let is_plain = |item: &Item| {
        use Item::*;
        matches!(item, Const(_) | Enum(_) | Component(_) | Profile(_) | Scenario(_) | Campaign(_) | Automaton(_))
    };
    let patterns = (!files.iter().flat_map(|file| &file.items).all(is_plain)).then_some(&PATTERNS);
    FILES.iter().filter(|_| needed).chain(patterns).map(|&(path, text)| sources.add(path, text)).collect()
}
