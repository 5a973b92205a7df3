//! One command of a case, and the same on the other engines.

use crate::expectation::{Expectation, Output};
use ironbird_evidence::selftest::Engine;

/// The exit code with which nothing runs.
const INVALID: i32 = 2;
/// How much of standard error explains a wrong exit code.
const MOST_LINES: usize = 20;

#[derive(Clone)]
pub struct Command {
    words: Vec<String>,
    exit_code: i32,
    expectations: Vec<Expectation>,
}

impl Command {
    pub fn read(line: &str) -> Result<Self, String> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        Ok(Self {
            words: words.ok_or("this command is empty, or a quote is open")?,
            exit_code: 0,
            expectations: vec![],
        })
    }

    pub fn expect(&mut self, line: &str) -> Result<(), String> {
        match line.trim().split_once(' ').ok_or("expected a field and its value")? {
            ("exit", code) => self.exit_code = code.trim().parse().map_err(|_| "an exit code is a number")?,
            (field, value) => self.expectations.push(Expectation::read(field, value.trim_start())?),
        }
        Ok(())
    }

    /// The project is the current folder.
    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        let options = self.words[1..].iter().map(String::as_str);
        [&self.words[0], "."].into_iter().chain(options).chain(["--json"])
    }

    fn runs_cases(&self) -> bool {
        self.words[0] == "run" && self.exit_code != INVALID
    }

    /// What follows the option, if it is given.
    fn option(&self, name: &str) -> Option<&str> {
        let mut pieces = self.words.iter().flat_map(|word| word.splitn(2, '='));
        pieces.find(|&piece| piece == name).map(|_| pieces.next().unwrap_or_default())
    }

    pub fn engines(&self) -> impl Iterator<Item = Engine> {
        let native = if self.option("--interpret").is_some() { Engine::Interpreter } else { Engine::Jit };
        let profiles = self.option("--profile").unwrap_or("mil").split(',').filter(|_| self.runs_cases());
        profiles.map(move |profile| if profile == "sil" { Engine::GeneratedC } else { native })
    }

    /// The same command on each engine that it leaves open. Coverage is measured in MIL alone.
    pub fn repeats(&self) -> Vec<Self> {
        let with = |more: &str| {
            let words = self.words.iter().cloned().chain(more.split(' ').map(String::from)).collect();
            Self { words, ..self.clone() }
        };
        let on_jit = self.engines().any(|engine| engine == Engine::Jit);
        let any_profile = on_jit && self.option("--profile").or(self.option("--coverage")).is_none();
        on_jit.then(|| with("--interpret")).into_iter().chain(any_profile.then(|| with("--profile sil"))).collect()
    }

    pub fn mismatches(&self, output: &Output) -> Vec<String> {
        let wrong_exit = (output.status.code() != Some(self.exit_code)).then(|| {
            let said = output.stderr.lines().take(MOST_LINES).map(|line| format!("\n  {line}"));
            format!("it ended with {}, and should with {}{}", output.status, self.exit_code, String::from_iter(said))
        });
        let others = self.expectations.iter().filter_map(|expectation| expectation.mismatch(output));
        wrong_exit.into_iter().chain(others).map(|mismatch| self.blame(&mismatch)).collect()
    }

    pub fn blame(&self, problem: &str) -> String {
        format!("`{}`: {problem}", self.words.join(" "))
    }
}
