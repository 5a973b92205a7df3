//! A case, read from its files.

use crate::codes::BAD_CASE;
use crate::command::Command;
use crate::rules;
use ironbird_diagnostic::{Diagnostic, FileId, Sources, Span};

const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub struct File {
    /// With its folders, if it has any.
    pub path: String,
    pub bytes: Vec<u8>,
}

pub struct Case {
    /// The file with the commands, and then the others that share its stem.
    pub files: Vec<File>,
    pub rules: Vec<String>,
    pub(crate) commands: Vec<Command>,
}

fn file_name(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or(path)
}

/// `a.ib` is a case, and `a.more.ib` is a part of it.
pub fn is_case(path: &str) -> bool {
    file_name(path).strip_suffix(".ib").is_some_and(|stem| !stem.contains('.'))
}

pub fn is_part_of(path: &str, case: &str) -> bool {
    path != case && path.starts_with(case.strip_suffix("ib").unwrap_or(case))
}

/// The cases inside the program that are tied to a rule.
pub fn built_in(sources: &mut Sources) -> Result<Vec<Case>, Diagnostic> {
    let file = |&(path, bytes): &(&str, &[u8])| File { path: path.into(), bytes: bytes.into() };
    let mut cases = Vec::new();
    for main in BUILT_IN.iter().filter(|(path, _)| is_case(path)) {
        let parts = BUILT_IN.iter().filter(|(path, _)| is_part_of(path, main.0));
        cases.push(Case::read(file(main), parts.map(file).collect(), sources)?);
    }
    cases.retain(|case| !case.rules.is_empty());
    Ok(cases)
}

impl File {
    pub(crate) fn name(&self) -> &str {
        file_name(&self.path)
    }
}

impl Case {
    pub fn read(main: File, parts: Vec<File>, sources: &mut Sources) -> Result<Self, Diagnostic> {
        let text = String::from_utf8_lossy(&main.bytes).into_owned();
        let file: FileId = sources.add(main.path.clone(), text.as_str());
        let files = [main].into_iter().chain(parts).collect();
        let (mut case, mut start) = (Self { files, rules: Vec::new(), commands: Vec::new() }, 0);
        for line in text.split(['\r', '\n']) {
            let span = Span { file, start, end: start + line.len() as u32 };
            case.take(line.trim_start_matches('\u{feff}')).map_err(|why| Diagnostic::error(BAD_CASE, why).at(span))?;
            start = span.end + 1;
        }
        if case.commands.is_empty() {
            let error = Diagnostic::error(BAD_CASE, "this case has no command").at(Span { file, start: 0, end: 0 });
            return Err(error.hint("add a line such as `//$ run`"));
        }
        Ok(case)
    }

    pub fn name(&self) -> &str {
        &self.files[0].path
    }

    fn take(&mut self, line: &str) -> Result<(), String> {
        if let Some(words) = line.strip_prefix("//$") {
            self.commands.push(Command::read(words)?);
        } else if let Some(expected) = line.strip_prefix("//=").filter(|rest| !rest.starts_with('=')) {
            self.commands.last_mut().ok_or("no command comes before this")?.expect(expected)?;
        } else if let Some(ids) = line.strip_prefix("//# ") {
            for id in ids.split_whitespace() {
                rules::all().find(|rule| rule.id == id).ok_or(format!("there is no rule `{id}`"))?;
                self.rules.push(id.into());
            }
        }
        Ok(())
    }
}
