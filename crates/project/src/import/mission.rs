//! A mission from its XML.

use super::{Import, Outcome};
use crate::explore::codes::BAD_MISSION_XML;
use crate::export::file_stem;
use crate::output::write_atomically;
use crate::snapshot::{find_sources, is_source, read_file, shown};
use ironbird_diagnostic::{Diagnostic, FileId};
use ironbird_evidence::imported::Imported;
use ironbird_exchange::xml;
use ironbird_syntax::MAX_FILE_SIZE;
use ironbird_syntax::ast::Item;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Where the project already has a mission of the same name.
struct Holder {
    path: PathBuf,
    text: String,
    /// With its documentation.
    range: Range<usize>,
    /// The text that a round trip gives.
    canonical: Option<String>,
}

pub(super) fn from_xml(import: &Import) -> Outcome {
    if import.id.is_some() || import.text.is_some() || !import.prefix.is_empty() {
        let message = "`--id`, `--text` and `--prefix` are for requirements, and this is a mission";
        return Err(Diagnostic::error(crate::codes::USAGE, message).into());
    }
    let refuse =
        |why: &str| Diagnostic::error(BAD_MISSION_XML, format!("cannot import `{}`: {why}", shown(&import.file)));
    let (name, mission) = xml::read(&read_text(&import.file)?).map_err(|why| refuse(&why))?;
    let (path, text) = match find_holder(&import.project, &name)? {
        Some(holder) if holder.canonical.as_ref() == Some(&mission) => return Ok(Default::default()),
        Some(Holder { path, mut text, range, .. }) => {
            let is_meant = import.out.as_ref().is_some_and(|out| out.canonicalize().ok() == path.canonicalize().ok());
            if !is_meant && !import.check {
                let error = refuse(&format!("the project has another mission `{name}`"));
                return Err(error.hint(format!("`--out {}` replaces it", shown(&path))).into());
            }
            text.replace_range(range, mission.trim_end());
            (path, text)
        }
        None => {
            let project = &import.project;
            let default = if is_source(project) { project.clone() } else { project.join(file_stem(&name) + ".ib") };
            let path = import.out.clone().unwrap_or(default);
            if !is_source(&path) {
                return Err(refuse(&format!("`{}` is no .ib file", shown(&path))).into());
            }
            let text = if path.exists() { format!("{}\n\n{mission}", read_text(&path)?.trim_end()) } else { mission };
            (path, text)
        }
    };
    if !import.check {
        write_atomically(&path, text.as_bytes())?;
    }
    Ok((Imported { changed: vec![shown(&path)], ..Imported::default() }, Vec::new()))
}

fn read_text(path: &Path) -> Result<String, Diagnostic> {
    String::from_utf8(read_file(path, MAX_FILE_SIZE as u64)?).map_err(|_| {
        Diagnostic::error(crate::codes::NOT_UTF8, format!("`{}` is not UTF-8 text", shown(path)))
            .hint("save it as UTF-8")
    })
}

fn find_holder(project: &Path, name: &str) -> Result<Option<Holder>, Diagnostic> {
    for path in if project.exists() { find_sources(project)? } else { Vec::new() } {
        let text = read_text(&path)?;
        let parse = ironbird_syntax::parse(FileId::default(), &text);
        for item in &parse.ast.items {
            if let Item::Mission(mission) = item
                && mission.name.text == name
            {
                let written = xml::write(mission, &parse.syntax(), &text).ok();
                let canonical = written.and_then(|written| xml::read(&written).ok()).map(|(_, text)| text);
                let above = text[..mission.span.start as usize].split_inclusive('\n').rev();
                let doc: usize = above.take_while(|line| line.trim_start().starts_with("///")).map(str::len).sum();
                let range = mission.span.start as usize - doc..mission.span.end as usize;
                return Ok(Some(Holder { path, text, range, canonical }));
            }
        }
    }
    Ok(None)
}
