//! The coverage of C parts, from the compiler's own counters, as gcov reads them.

use super::{LARGEST_FILE, locate};
use crate::inputs::relative;
use crate::snapshot::{ProjectFile, read_file};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::coverage::{CoverageReport, Excerpt, Item, Status};
use ironbird_foreign::build_counted_c;
use ironbird_ir::Id;
use ironbird_ir::foreign::Implementation;
use ironbird_ir::plan::Plan;
use ironbird_mutate::codes;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};
use tempfile::TempDir;

/// What `--coverage` calls it, and the two scores that it gives.
pub(crate) const CODE: &str = "code";
const LINES: &str = "code-line";
pub(crate) const BRANCHES: &str = "code-branch";

pub(crate) struct Counters {
    /// Holds the builds, beside whose objects the counts gather.
    _folder: TempDir,
    objects: Vec<PathBuf>,
    /// The user's own, with links resolved, each with its name in the report and its text.
    files: BTreeMap<PathBuf, (String, String)>,
}

/// Of gcov's JSON format.
#[derive(Deserialize)]
struct Counts {
    files: Vec<FileCounts>,
}

#[derive(Deserialize)]
struct FileCounts {
    file: PathBuf,
    lines: Vec<LineCounts>,
}

#[derive(Deserialize)]
struct LineCounts {
    line_number: usize,
    count: u64,
    branches: Vec<BranchCount>,
}

#[derive(Deserialize)]
struct BranchCount {
    count: u64,
}

fn refuse(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(codes::NO_CODE_COVERAGE, format!("cannot measure the coverage of code: {why}"))
}

impl Counters {
    /// Builds a plan's C parts again, so that they count. `project` is the folder that names are relative to.
    pub fn install(plan: &mut Plan, sources: &[ProjectFile], project: &Path) -> Result<Self, Diagnostic> {
        let folder = TempDir::new().map_err(refuse)?;
        let (mut objects, mut files) = (Vec::new(), BTreeMap::new());
        for model in &mut plan.models {
            for part in (0..model.foreign.len()).map(Id::new) {
                let Implementation::C(code) = &mut model.foreign[part].implementation else { continue };
                let Some(mut built) = code.built.take() else { continue };
                let own = folder.path().join(objects.len().to_string());
                let counted = build_counted_c(code, &locate(code, sources)?, &own);
                let (library, made) = counted.map_err(|_| refuse("the C does not build with gcc's `--coverage`"))?;
                for path in &built.files {
                    let text = String::from_utf8_lossy(&read_file(path, LARGEST_FILE)?).into_owned();
                    files.insert(fs::canonicalize(path).map_err(refuse)?, (relative(path, project), text));
                }
                objects.extend(made);
                built.library = library;
                code.built = Some(built);
            }
        }
        if objects.is_empty() {
            return Err(refuse("no C part runs").hint("give a part a stand-in in C, and use `--profile sil`"));
        }
        let counters = Counters { _folder: folder, objects, files };
        // Finds out before anything runs whether gcov works.
        counters.read(&counters.objects[0])?;
        Ok(counters)
    }

    fn read(&self, object: &Path) -> Result<Counts, Diagnostic> {
        let program = env::var_os("GCOV").filter(|name| !name.is_empty()).unwrap_or_else(|| "gcov".into());
        let mut command = Command::new(&program);
        command.args(["--json-format", "--stdout", "--branch-probabilities"]).arg(object).stdin(Stdio::null());
        let output = command.output().map_err(|error| refuse(format!("`{}`: {error}", program.display())))?;
        let counts = serde_json::from_slice(&output.stdout).ok().filter(|_| output.status.success());
        counts.ok_or_else(|| refuse(format!("gcov failed: {}", String::from_utf8_lossy(&output.stderr).trim())))
    }

    /// Adds each line and each outcome of a branch, over all the parts that share a file.
    pub fn report(&self, report: &mut CoverageReport) -> Result<(), Diagnostic> {
        let (mut all, mut taken) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
        for object in &self.objects {
            for FileCounts { file, lines } in self.read(object)?.files {
                let Some(file) = fs::canonicalize(file).ok().and_then(|path| self.files.get(&path)) else { continue };
                // Functions that share a line each have an entry for it.
                let mut earlier = BTreeMap::<usize, usize>::new();
                for LineCounts { line_number, count, branches } in lines {
                    let before = earlier.entry(line_number).or_default();
                    let outcomes = (*before + 1..).zip(&branches).map(|(number, branch)| (Some(number), branch.count));
                    for (branch, count) in outcomes.chain([(None, count)]) {
                        all.entry(file).or_default().insert((line_number, branch));
                        taken.extend((count > 0).then_some((&file.0, line_number, branch)));
                    }
                    *before += branches.len();
                }
            }
        }
        for ((name, text), places) in all {
            let lines: Vec<&str> = text.lines().collect();
            for (line, branch) in places {
                let source = lines.get(line.wrapping_sub(1)).copied().unwrap_or_default();
                let is_taken = taken.contains(&(name, line, branch));
                let (criterion, number) = branch.map_or((LINES, String::new()), |at| (BRANCHES, format!(" #{at}")));
                let item = item(criterion, Excerpt::of_line(name, line, source), is_taken);
                report.obligations.insert(format!("{criterion} {name}:{line}{number}"), item);
            }
        }
        report.count();
        Ok(())
    }
}

fn item(criterion: &str, excerpt: Excerpt, is_taken: bool) -> Item {
    let status = if is_taken { Status::Covered } else { Status::Uncovered };
    Item { criterion: criterion.into(), status, excerpt, justification: None, remark: None, pairs: Vec::new() }
}
