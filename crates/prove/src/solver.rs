//! Finding Z3.

use crate::codes;
use ironbird_diagnostic::Diagnostic;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SETTING: &str = "IRONBIRD_Z3";

/// Where Z3 is.
#[derive(Clone, Debug)]
pub struct Solver {
    pub path: PathBuf,
}

impl Solver {
    /// The program that `IRONBIRD_Z3` names, else the one beside this program, else the one on PATH.
    /// A setting that does not work is an error; finding none is a warning.
    pub fn find() -> Result<Solver, Diagnostic> {
        match std::env::var_os(SETTING).filter(|setting| !setting.is_empty()) {
            Some(setting) => Solver::at(Path::new(&setting)),
            None => Solver::search().ok_or_else(|| {
                Diagnostic::warning(codes::NO_SOLVER, "Z3 was not found, so more may stay unknown")
                    .hint("install it with `pip install z3-solver`")
            }),
        }
    }

    pub fn at(path: &Path) -> Result<Solver, Diagnostic> {
        let refusal = |why: String| {
            Diagnostic::error(codes::BAD_SOLVER, format!("{SETTING} names `{}`, which {why}", path.display()))
                .hint("set it to the `z3` program, which `pip install z3-solver` installs")
        };
        match Command::new(path).arg("--version").stdin(Stdio::null()).output() {
            Ok(output) if output.stdout.starts_with(b"Z3") => Ok(Solver { path: path.into() }),
            Ok(_) => Err(refusal("is not Z3".into())),
            Err(error) => Err(refusal(format!("cannot be run: {error}"))),
        }
    }

    fn search() -> Option<Solver> {
        let beside = std::env::current_exe().ok().and_then(|program| program.parent().map(Path::to_path_buf));
        let path = std::env::var_os("PATH").unwrap_or_default();
        // An empty or relative entry would run a program from the project's own folder.
        let folders = beside.into_iter().chain(std::env::split_paths(&path)).filter(|folder| folder.is_absolute());
        let name = format!("z3{}", std::env::consts::EXE_SUFFIX);
        folders.map(|folder| folder.join(&name)).find(|path| path.is_file()).map(|path| Solver { path })
    }
}
