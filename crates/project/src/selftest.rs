//! Runs conformance cases on this very program.

use crate::inputs::sha256;
use crate::output::{unwritable, write_atomically};
use crate::run::protect_sources;
use crate::scratch::Scratch;
use crate::snapshot::{read_file, shown, unreadable};
use crate::{Refusal, c};
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_evidence::record::Provenance;
use ironbird_evidence::selftest::Selftest;
use ironbird_evidence::{Counts, RunVerdict};
use ironbird_foreign::toolchain::describe_compiler;
use ironbird_selftest::{Case, File, Tester, built_in, codes, is_case, is_part_of, judge_rules, select};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;
use std::{env, fs, io, iter};
use walkdir::WalkDir;

const LARGEST_FILE: u64 = 1 << 30;

pub struct SelftestOptions {
    /// Files and folders of cases, which take the place of the built-in ones.
    pub places: Vec<PathBuf>,
    /// Rules or sections. None means all.
    pub rules: Vec<String>,
    pub report: Option<PathBuf>,
    /// Gets a copy of the cases.
    pub copy: Option<PathBuf>,
}

/// Among the diagnostics, an error says that a file was not written.
pub fn selftest(options: &SelftestOptions, cancel: &AtomicBool) -> Result<(Selftest, Vec<Diagnostic>), Refusal> {
    let started = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let program = env::current_exe().map_err(|error| unreadable(Path::new("ironbird"), &error))?;
    let binary_sha256 = sha256(&read_file(&program, LARGEST_FILE)?);
    options.report.iter().try_for_each(|report| protect_sources(report, iter::once(program.clone())))?;
    let (cases, rules) = choose(options)?;
    options.copy.iter().try_for_each(|folder| copy(&cases, folder))?;

    let scratch = Scratch::new().map_err(|error| unwritable(&env::temp_dir(), &error))?;
    let compiler = describe_compiler().map(|(version, _)| version);
    let missing_compiler = compiler.is_err().then_some(c::codes::NO_COMPILER.id);
    let cases = Tester { program: &program, scratch: scratch.path(), missing_compiler, cancel }.run(&cases);
    let rules = judge_rules(&rules, &cases);

    let warn = |why| Diagnostic::warning(codes::NO_GENERATED_C, format!("no case ran on generated C: {why}"));
    let mut diagnostics = Vec::from_iter(compiler.as_ref().err().map(warn));
    let (mut counts, mut case_counts) = (Counts::default(), Counts::default());
    rules.iter().for_each(|rule| counts.add(rule.verdict));
    cases.iter().for_each(|case| case_counts.add(case.verdict));
    let mut both = counts;
    both.merge(&case_counts);
    let Provenance { version, platform, .. } = Provenance::new(Vec::new(), None);
    let (whole, compiler) = (options.places.is_empty() && options.rules.is_empty(), compiler.ok());
    let mut result = Selftest {
        verdict: both.verdict(),
        counts,
        case_counts,
        whole,
        version,
        platform,
        binary_sha256,
        compiler,
        started,
        rules,
        cases,
    };
    if let Some(Err(error)) = options.report.as_ref().map(|path| write_atomically(path, result.markdown().as_bytes())) {
        diagnostics.push(error);
        result.verdict = RunVerdict::Error;
    }
    Ok((result, diagnostics))
}

/// The cases to run, and the rules to judge by them.
fn choose(options: &SelftestOptions) -> Result<(Vec<Case>, Vec<&'static str>), Refusal> {
    let (mut sources, mut rules) = (Sources::default(), select(&options.rules)?);
    let cases = if options.places.is_empty() { built_in(&mut sources) } else { read(&options.places, &mut sources) };
    let mut cases = cases.map_err(|error| Refusal { sources, diagnostics: vec![error] })?;
    if !options.rules.is_empty() {
        cases.retain(|case| case.rules.iter().any(|rule| rules.contains(&rule.as_str())));
    } else if !options.places.is_empty() {
        rules.retain(|id| cases.iter().any(|case| case.rules.iter().any(|rule| rule == id)));
    }
    Ok((cases, rules))
}

fn read(places: &[PathBuf], sources: &mut Sources) -> Result<Vec<Case>, Diagnostic> {
    let mut cases = Vec::new();
    for place in places {
        let walk = WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter();
        let before = cases.len();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || !shown(entry.file_name().as_ref()).starts_with('.'))
        {
            let entry = entry.map_err(|error| unreadable(place, &error.into()))?;
            if entry.file_type().is_file() && is_case(&shown(entry.path())) {
                cases.push(read_case(entry.path(), sources)?);
            }
        }
        if cases.len() == before {
            let error = Diagnostic::error(codes::BAD_CASE, format!("`{}` holds no case", shown(place)));
            return Err(error.hint("a case's name ends with `.ib`, and has no other dot"));
        }
    }
    Ok(cases)
}

fn read_case(path: &Path, sources: &mut Sources) -> Result<Case, Diagnostic> {
    let file = |path: &Path| Ok(File { path: shown(path), bytes: read_file(path, LARGEST_FILE)? });
    let beside = fs::read_dir(path.with_file_name(".")).and_then(|entries| {
        entries.map(|entry| Ok(path.with_file_name(entry?.file_name()))).collect::<io::Result<Vec<_>>>()
    });
    let beside = beside.map_err(|error| unreadable(path, &error))?;
    let parts = beside.iter().filter(|other| is_part_of(&shown(other), &shown(path)) && other.is_file());
    Case::read(file(path)?, parts.map(|part| file(part)).collect::<Result<_, Diagnostic>>()?, sources)
}

fn copy(cases: &[Case], folder: &Path) -> Result<(), Diagnostic> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        let error = Diagnostic::error(crate::codes::OVERWRITES_SOURCE, format!("`{}` is not empty", shown(folder)));
        return Err(error.hint("give `--copy-cases` a new folder"));
    }
    cases
        .iter()
        .flat_map(|case| &case.files)
        .try_for_each(|file| write_atomically(&folder.join(&file.path), &file.bytes))
}
