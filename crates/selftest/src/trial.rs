//! Runs cases, each in a folder of its own.

use crate::case::Case;
use crate::command::Command;
use crate::expectation::Output;
use ironbird_evidence::selftest::TestedCase;
use ironbird_ir::outcome::Verdict;
use rayon::prelude::*;
use std::path::Path;
use std::process::{self, Child, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(2);

pub struct Tester<'a> {
    /// The program under test.
    pub program: &'a Path,
    /// Takes a folder for each case.
    pub scratch: &'a Path,
    /// If there is no C compiler, the code with which a command says that it needs one.
    pub missing_compiler: Option<&'a str>,
    pub cancel: &'a AtomicBool,
}

impl Tester<'_> {
    pub fn run(&self, cases: &[Case]) -> Vec<TestedCase> {
        cases.par_iter().with_max_len(1).map(|case| self.run_one(case)).collect()
    }

    fn run_one(&self, case: &Case) -> TestedCase {
        let (name, rules) = (case.name().into(), case.rules.clone());
        let mut tested =
            TestedCase { name, rules, verdict: Verdict::Inconclusive, engines: [].into(), problems: vec![] };
        tested.verdict = match self.run_commands(case, &mut tested) {
            _ if self.is_cancelled() => return TestedCase { verdict: Verdict::Cancelled, problems: vec![], ..tested },
            Err(error) => {
                tested.problems.push(error.to_string());
                Verdict::Error
            }
            Ok(_) if !tested.problems.is_empty() => Verdict::Failed,
            Ok(true) => Verdict::Passed,
            Ok(false) => Verdict::Inconclusive,
        };
        tested
    }

    /// Says whether the case was tested. It can do without generated C, but not without C of its own.
    fn run_commands(&self, case: &Case, tested: &mut TestedCase) -> io::Result<bool> {
        let folder = tempfile::tempdir_in(self.scratch)?;
        let project = folder.path().join("case");
        fs::create_dir(&project)?;
        case.files.iter().try_for_each(|file| fs::write(project.join(file.name()), &file.bytes))?;
        let (mut judged, mut left_out) = (false, false);
        for written in &case.commands {
            let repeats = if case.rules.is_empty() { Vec::new() } else { written.repeats() };
            for command in [written].into_iter().chain(&repeats).take_while(|_| !self.is_cancelled()) {
                let output =
                    self.execute(command, &project).map_err(|e| io::Error::other(command.blame(&e.to_string())))?;
                if self.missing_compiler.is_some_and(|code| output.stderr.contains(code)) {
                    left_out = true;
                } else {
                    judged = true;
                    tested.engines.extend(command.engines());
                    tested.problems.extend(command.mismatches(&output));
                }
            }
        }
        Ok(judged && !(left_out && case.files.iter().any(|file| file.path.ends_with(".c"))))
    }

    /// The output goes to files, since nobody would empty a pipe during the wait.
    fn execute(&self, command: &Command, project: &Path) -> io::Result<Output> {
        let (stdout, stderr) = (project.with_extension("out"), project.with_extension("err"));
        let mut process = process::Command::new(self.program);
        process.args(command.arguments()).current_dir(project).stdin(Stdio::null());
        let status =
            self.wait(process.stdout(fs::File::create(&stdout)?).stderr(fs::File::create(&stderr)?).spawn()?)?;
        let document = serde_json::from_slice(&fs::read(stdout)?).unwrap_or_default();
        Ok(Output { status, document, stderr: String::from_utf8_lossy(&fs::read(stderr)?).into() })
    }

    fn wait(&self, mut child: Child) -> io::Result<ExitStatus> {
        let started = Instant::now();
        while !self.is_cancelled() && started.elapsed() < TIME_LIMIT {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            thread::sleep(POLL);
        }
        child.kill().and_then(|()| child.wait())?;
        Err(io::Error::other(format!("it did not end within {} s", TIME_LIMIT.as_secs())))
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}
