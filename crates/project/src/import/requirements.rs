//! Imports requirements: those that the project has get their wording updated, and the others are added.

use super::wording::{comment, line_ending, rewrite};
use super::{Import, Outcome};
use crate::output::write_atomically;
use crate::snapshot::{find_sources, is_source, read_file, shown};
use crate::tables::{read_table, split_sheet};
use crate::{Inputs, Refusal, Snapshot};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::imported::{Imported, ImportedRequirements};
use ironbird_formats::codes::BAD_REQUIREMENTS_FILE;
use ironbird_formats::requirements::{self, Entry, Fields, ID_NAMES, Listing, TEXT_NAMES};
use ironbird_syntax::ast::Item;
use ironbird_syntax::spell_text;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

const MAX_REQIF_SIZE: u64 = 1 << 30;

pub(super) fn from_reqif(import: &Import) -> Outcome {
    let bytes = read_file(&import.file, MAX_REQIF_SIZE)?;
    merge(import, requirements::reqif::read(&shown(&import.file), &bytes, &fields(import))?)
}

pub(super) fn from_table(import: &Import) -> Outcome {
    let given = [&import.id, &import.text].into_iter().flatten().map(String::as_str);
    let expected: Vec<_> = given.chain(ID_NAMES).chain(TEXT_NAMES).collect();
    let table = read_table(&import.file, &expected, &Inputs::default())?;
    merge(import, requirements::table::read(&table, &fields(import))?)
}

fn fields(import: &Import) -> Fields {
    Fields { id: import.id.clone(), text: import.text.clone() }
}

/// The files as they are to be, and what that does to the requirements.
#[derive(Default)]
struct Changes {
    texts: Vec<(PathBuf, String, bool)>,
    declared: HashSet<String>,
    summary: ImportedRequirements,
}

fn merge(import: &Import, mut listing: Listing) -> Outcome {
    if listing.entries.is_empty() {
        let message = format!("`{}` holds no requirement", shown(&import.file));
        return Err(Diagnostic::error(BAD_REQUIREMENTS_FILE, message).into());
    }
    listing.entries.iter_mut().for_each(|entry| entry.id.insert_str(0, &import.prefix));
    let (out, mut changes) = (out_file(import)?, Changes::default());
    changes.update(&import.project, &out, &listing.entries)?;
    changes.add(&out, &listing.entries);
    changes.texts.retain(|&(.., is_changed)| is_changed);
    for (path, text, _) in changes.texts.iter().filter(|_| !import.check) {
        write_atomically(path, text.as_bytes())?;
    }
    let changed = changes.texts.iter().map(|(path, ..)| shown(path)).collect();
    let requirements = Some(ImportedRequirements { skipped: listing.skipped, ..changes.summary });
    Ok((Imported { changed, requirements }, listing.warnings))
}

fn out_file(import: &Import) -> Result<PathBuf, Diagnostic> {
    let stem = split_sheet(&import.file).0.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let out = match &import.out {
        Some(out) => out.clone(),
        None if is_source(&import.project) => import.project.clone(),
        None => import.project.join("requirements").join(format!("{}.ib", stem.trim_start_matches('.'))),
    };
    let message = || format!("requirements go into a `.ib` file, and `{}` is none", shown(&out));
    if is_source(&out) { Ok(out) } else { Err(Diagnostic::error(BAD_REQUIREMENTS_FILE, message())) }
}

impl Changes {
    fn update(&mut self, project: &Path, out: &Path, entries: &[Entry]) -> Result<(), Refusal> {
        let by_id: HashMap<_, _> = entries.iter().map(|entry| (entry.id.as_str(), entry.text.as_str())).collect();
        let mut seen = HashSet::new();
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.into());
        // The file for what is new may lie outside the project, and neither need exist yet.
        for place in [project, out].into_iter().filter(|place| place.exists()) {
            if place.is_dir() && find_sources(place)?.is_empty() {
                continue;
            }
            let snapshot = Snapshot::read(place)?;
            for file in snapshot.files.iter().filter(|file| seen.insert(real(&file.path))) {
                let is_out = real(out) == real(&file.path);
                let text = &snapshot.sources.file(file.id).text;
                let parse = ironbird_syntax::parse(file.id, text);
                if !parse.diagnostics.is_empty() {
                    return Err(Refusal { sources: snapshot.sources.clone(), diagnostics: parse.diagnostics });
                }
                let wordings = self.new_wordings(&parse.ast.items, &by_id, is_out);
                let path = if is_out { out.into() } else { file.path.clone() };
                self.texts.push((path, rewrite(text, &parse, &wordings), !wordings.is_empty()));
            }
        }
        Ok(())
    }

    /// An empty text takes no wording away.
    fn new_wordings<'e>(
        &mut self,
        items: &[Item],
        by_id: &HashMap<&str, &'e str>,
        is_out: bool,
    ) -> HashMap<usize, &'e str> {
        let mut wordings = HashMap::new();
        for item in items {
            let Item::Requirement(requirement) = item else { continue };
            let id = &requirement.id.value;
            match by_id.get(id.as_str()) {
                Some(&text) if text.is_empty() || requirement.doc.as_deref() == Some(text) => {
                    self.summary.unchanged += 1
                }
                Some(&text) => {
                    wordings.insert(requirement.span.start as usize, text);
                    self.summary.updated.push(id.clone());
                    self.summary.to_review.extend(requirement.body.is_some().then(|| id.clone()));
                }
                None => self.summary.gone.extend(is_out.then(|| id.clone())),
            }
            self.declared.insert(id.clone());
        }
        wordings
    }

    fn add(&mut self, out: &Path, entries: &[Entry]) {
        let at = self.texts.iter().position(|(path, ..)| path == out).unwrap_or(self.texts.len());
        if at == self.texts.len() {
            self.texts.push((out.into(), String::new(), false));
        }
        let (_, text, is_changed) = &mut self.texts[at];
        let ending = line_ending(text);
        for Entry { id, text: wording } in entries.iter().filter(|entry| !self.declared.contains(&entry.id)) {
            let gap = if text.is_empty() { 0 } else { 2 - usize::from(text.ends_with('\n')) };
            *text +=
                &format!("{}{}requirement {}{ending}", ending.repeat(gap), comment(wording, ending), spell_text(id));
            *is_changed = true;
            self.summary.added.push(id.clone());
        }
    }
}
