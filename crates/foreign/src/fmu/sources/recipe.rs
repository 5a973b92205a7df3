//! Which sources make an FMU's library, as `buildDescription.xml` says, or in FMI 2 the model's description.

use super::FOLDER;
use crate::fmu::archive::{Archive, plain_path};
use crate::fmu::description::{Kind, boolean};
use crate::{codes, platform};
use ironbird_diagnostic::Diagnostic;
use roxmltree::{Document, Node};

/// Files that are compiled alike. Paths start at the folder of sources.
#[derive(Default)]
pub struct FileSet {
    pub files: Vec<String>,
    pub include: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
}

/// Empty if the FMU does not say how to build this kind for this platform.
pub fn read(archive: &mut Archive, kind: &Kind) -> Result<Vec<FileSet>, Diagnostic> {
    let path = format!("{FOLDER}/buildDescription.xml");
    let mut sets = match archive.read(&path)? {
        Some(bytes) => {
            let text = String::from_utf8_lossy(&bytes);
            let not_xml =
                |error| Diagnostic::error(codes::CANNOT_BUILD, format!("the FMU's `{path}` is not XML: {error}"));
            let document = Document::parse(&text).map_err(not_xml)?;
            let configuration = configuration(document.root_element(), &kind.identifier);
            configuration.iter().flat_map(|chosen| children(*chosen, "SourceFileSet")).map(file_set).collect()
        }
        None => vec![FileSet { files: kind.sources.clone(), ..FileSet::default() }],
    };
    sets.retain(|set| !set.files.is_empty());
    for path in sets.iter_mut().flat_map(|set| set.files.iter_mut().chain(&mut set.include)) {
        *path = plain_path(path)?;
    }
    Ok(sets)
}

/// The one for this platform, or else one for any. Some FMUs give their only library a wrong name here.
fn configuration<'a>(root: Node<'a, 'a>, identifier: &str) -> Option<Node<'a, 'a>> {
    let listed = || children(root, "BuildConfiguration").map(|it| (it.attribute("modelIdentifier"), it));
    let first = listed().next()?.0;
    let meant = if listed().all(|(name, _)| name == first) { first } else { Some(identifier) };
    let all = || listed().filter(|(name, _)| *name == meant).map(|(_, it)| it);
    let is_ours = |it: &Node| it.attribute("platform").is_some_and(|name| platform::fmi_platforms().contains(&name));
    all().find(is_ours).or_else(|| all().find(|it| !it.has_attribute("platform")))
}

/// Its `compilerOptions` are left out: they are for one compiler, and could make it run anything.
fn file_set<'a>(set: Node<'a, 'a>) -> FileSet {
    let names = |tag| children(set, tag).filter_map(|child| child.attribute("name")).map(String::from).collect();
    let define = |node: Node| {
        let name = node.attribute("name").filter(|_| node.attribute("optional").and_then(boolean) != Some(true))?;
        Some(node.attribute("value").map_or_else(|| name.into(), |value| format!("{name}={value}")))
    };
    let defines = children(set, "PreprocessorDefinition").filter_map(define).collect();
    FileSet { files: names("SourceFile"), include: names("IncludeDirectory"), defines }
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}
