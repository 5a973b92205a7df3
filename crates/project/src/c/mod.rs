//! Builds a project's C: its C parts, and in SIL its generated code.

pub mod codes;
pub(crate) mod counters;

use crate::inputs::Inputs;
use crate::snapshot::{ProjectFile, read_file, shown, unreadable};
use ironbird_diagnostic::{Diagnostic, FileId, Sources, Span};
use ironbird_evidence::record::InputKind;
use ironbird_foreign::toolchain::{BuildError, Message, describe_compiler};
use ironbird_foreign::{CFailure, CFiles, build_c};
use ironbird_ir::Id;
use ironbird_ir::c::{Built, CCode, Variable, Written};
use ironbird_ir::foreign::Implementation;
use ironbird_ir::plan::Plan;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

const MOST_ERRORS: usize = 20;
const LARGEST_FILE: u64 = 1 << 30;

/// Builds the C parts of the systems that have a scenario, or of `all`, and gives what is wrong with them.
pub(crate) fn build_parts(
    plan: &mut Plan,
    all: bool,
    files: &[ProjectFile],
    sources: &mut Sources,
    inputs: &Inputs,
) -> Vec<Diagnostic> {
    let tested: HashSet<usize> = plan.scenarios.iter().map(|scenario| scenario.model).collect();
    let mut reporter = Reporter { sources, added: HashMap::new() };
    let (mut diagnostics, mut done) = (Vec::new(), Vec::<CCode>::new());
    for (_, model) in plan.models.iter_mut().enumerate().filter(|(index, _)| all || tested.contains(index)) {
        for part in (0..model.foreign.len()).map(Id::new) {
            let Implementation::C(code) = &mut model.foreign[part].implementation else { continue };
            // The instances of one component mostly share their code.
            if let Some(twin) = done.iter().find(|twin| CCode { built: None, ..(*twin).clone() } == **code) {
                code.built.clone_from(&twin.built);
                continue;
            }
            let found = locate(code, files);
            found.iter().flat_map(|found| &found.include).for_each(|folder| inputs.record_folder(folder));
            match found.map(|found| build_c(code, &found)) {
                Ok(Ok(built)) => diagnostics.extend(record(code.built.insert(built), inputs).err()),
                Ok(Err(failure)) => diagnostics.extend(reporter.explain(failure, code.span)),
                Err(missing) => diagnostics.push(missing),
            }
            done.push((**code).clone());
        }
    }
    diagnostics
}

fn record(built: &Built, inputs: &Inputs) -> Result<(), Diagnostic> {
    built.files.iter().try_for_each(|file| inputs.read(InputKind::C, file, LARGEST_FILE).map(drop))?;
    record_compiler(inputs)
}

pub(crate) fn record_compiler(inputs: &Inputs) -> Result<(), Diagnostic> {
    let (version, program) = describe_compiler().map_err(|error| refuse_build(&error))?;
    inputs.record_compiler(version, &program)
}

pub(crate) fn refuse_build(error: &BuildError) -> Diagnostic {
    match error {
        BuildError::Machine(why) => {
            Diagnostic::error(codes::NO_COMPILER, why).hint("`CC` names the compiler, and `IRONBIRD_CACHE` the cache")
        }
        BuildError::Refused(_) => Diagnostic::error(codes::C_ERROR, error.to_string()),
    }
}

fn locate(code: &CCode, files: &[ProjectFile]) -> Result<CFiles, Diagnostic> {
    let find = |written: &Written, is_folder: bool| {
        let folder = files.get(written.span.file.0 as usize).and_then(|file| file.path.parent());
        let path = folder.unwrap_or(Path::new("")).join(&written.text);
        let found = fs::metadata(&path).and_then(|found| match (is_folder, found.is_dir(), found.is_file()) {
            (true, false, _) => Err(std::io::Error::other("it is not a folder")),
            (false, _, false) => Err(std::io::Error::other("it is not a regular file")),
            _ => std::path::absolute(&path),
        });
        found.map_err(|error| unreadable(&path, &error).at(written.span))
    };
    let all = |paths: &[Written], is_folder| paths.iter().map(|path| find(path, is_folder)).collect::<Result<_, _>>();
    Ok(CFiles { sources: all(&code.sources, false)?, include: all(&code.include, true)? })
}

/// Adds the C files that errors point into to the sources.
struct Reporter<'a> {
    sources: &'a mut Sources,
    added: HashMap<PathBuf, FileId>,
}

impl Reporter<'_> {
    fn explain(&mut self, failure: CFailure, part: Span) -> Vec<Diagnostic> {
        match failure {
            CFailure::Build(error) => vec![refuse_build(&error).at(part)],
            CFailure::Source(errors) => {
                errors.iter().take(MOST_ERRORS).map(|error| self.in_source(error, part)).collect()
            }
            CFailure::Unbound(names) => names.into_iter().map(unbound).collect(),
        }
    }

    fn in_source(&mut self, error: &Message, part: Span) -> Diagnostic {
        match self.span(error) {
            Some(span) => Diagnostic::error(codes::C_ERROR, &error.text).at(span),
            None => {
                Diagnostic::error(codes::C_ERROR, format!("{}:{}: {}", error.file, error.line, error.text)).at(part)
            }
        }
    }

    fn span(&mut self, error: &Message) -> Option<Span> {
        let path = Path::new(&error.file);
        if !self.added.contains_key(path) {
            let bytes = read_file(path, ironbird_syntax::MAX_FILE_SIZE as u64).ok()?;
            let near = env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
            self.added.insert(path.into(), self.sources.add(shown(near), String::from_utf8_lossy(&bytes)));
        }
        let file = self.added[path];
        let mut lines = self.sources.file(file).text.split_inclusive('\n');
        let before: usize = lines.by_ref().take(error.line.saturating_sub(1)).map(str::len).sum();
        let line = lines.next()?.trim_end();
        let start = (before + line.floor_char_boundary(error.column.saturating_sub(1))) as u32;
        Some(Span { file, start, end: start })
    }
}

fn unbound((name, port, reason): (Written, Option<Variable>, String)) -> Diagnostic {
    let error = |message| Diagnostic::error(codes::UNBOUND, message).at(name.span);
    match port {
        Some(Variable { port, access: Some(_), .. }) => {
            error(format!("`{port}` cannot bind to `{}` in the C: {reason}", name.text))
                .hint("the C must declare the symbol with the type and the sizes that the A2L gives")
        }
        Some(Variable { port, .. }) => error(format!("`{port}` cannot bind to `{}` in the C: {reason}", name.text))
            .hint(format!("map it with `{{ {port} = \"name\" }}`, or leave it unbound with `{{ {port} = \"\" }}`")),
        None => error(format!("`{}` cannot be called in the C: {reason}", name.text)),
    }
}
