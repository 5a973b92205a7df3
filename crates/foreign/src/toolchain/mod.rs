//! The system's C compiler, and the cache of what it has built.

mod cache;
mod message;

pub(crate) use cache::{Cache, Key};
pub use message::Message;
pub(crate) use message::errors;

use crate::platform;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;
use std::{env, fmt, fs, io};

/// Fused operations would give other bits than the model's.
const FLAGS: [&str; 3] = ["-fPIC", "-ffp-contract=off", "-w"];

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The compiler cannot be run, or the cache cannot be written.
    Machine(String),
    /// What the compiler printed in refusing the code.
    Refused(String),
}

impl BuildError {
    /// The linker speaks of objects that are ours, so only the names that it missed are of use.
    pub(crate) fn naming_undefined(self, advice: &str) -> Self {
        let BuildError::Refused(printed) = &self else { return self };
        let names = message::undefined(printed);
        if names.is_empty() { self } else { BuildError::Refused(format!("nothing defines {names}; {advice}")) }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BuildError::Machine(why) => f.write_str(why),
            BuildError::Refused(printed) => write!(f, "the C compiler failed:\n{}", message::opening(printed)),
        }
    }
}

impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        BuildError::Machine(format!("cannot write to the cache of built C: {error}"))
    }
}

pub(crate) struct Compiler {
    /// The program and its first arguments.
    words: Vec<String>,
    /// All that it says of its version, target and configuration.
    identity: String,
}

impl Compiler {
    /// `CC`, or else `cc`.
    pub fn find() -> Result<&'static Compiler, BuildError> {
        static FOUND: OnceLock<Result<Compiler, BuildError>> = OnceLock::new();
        FOUND.get_or_init(Self::ask).as_ref().map_err(Clone::clone)
    }

    fn ask() -> Result<Compiler, BuildError> {
        let mut compiler = Compiler { words: command_words(), identity: String::new() };
        let said = compiler.output(&["-v".into()])?;
        compiler.identity = String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into();
        if !said.status.success() {
            return Err(BuildError::Machine(format!(
                "`{}` is not a C compiler like gcc or clang",
                compiler.words.join(" ")
            )));
        }
        Ok(compiler)
    }

    /// The start of the key of anything that it builds.
    pub fn key(&self) -> Key {
        let mut key = Key::default();
        let flags = FLAGS.iter().chain(platform::LIBRARY_FLAGS).copied();
        self.words.iter().map(String::as_str).chain(flags).chain([&*self.identity]).for_each(|word| key.add(word));
        key
    }

    fn output(&self, arguments: &[OsString]) -> Result<Output, BuildError> {
        let mut command = Command::new(&self.words[0]);
        // Its messages are read, so they must be in English.
        command.args(&self.words[1..]).args(arguments).env("LC_ALL", "C").stdin(Stdio::null());
        command
            .output()
            .map_err(|error| BuildError::Machine(format!("cannot run the C compiler `{}`: {error}", self.words[0])))
    }

    /// Gives its standard output.
    pub fn run<A: AsRef<OsStr>>(&self, arguments: impl IntoIterator<Item = A>) -> Result<Vec<u8>, BuildError> {
        let arguments = arguments.into_iter().map(|argument| argument.as_ref().into());
        let output = self.output(&FLAGS.map(OsString::from).into_iter().chain(arguments).collect::<Vec<_>>())?;
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(BuildError::Refused(String::from_utf8_lossy(&output.stderr).into()))
        }
    }

    /// Compiles and links sources or objects.
    pub fn link(&self, flags: &[OsString], inputs: &[PathBuf], library: &Path) -> Result<(), BuildError> {
        let flags = flags.iter().map(OsString::as_os_str).chain(platform::LIBRARY_FLAGS.iter().map(OsStr::new));
        let inputs = inputs.iter().map(|input| input.as_os_str());
        self.run(flags.chain(inputs).chain(["-lm".as_ref(), "-o".as_ref(), library.as_os_str()])).map(drop)
    }
}

/// `CC` in words. A program that is named by its path gets an absolute one.
fn command_words() -> Vec<String> {
    let named = env::var("CC").ok().filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "cc".into());
    let mut words =
        if Path::new(&named).is_file() { vec![named] } else { named.split_whitespace().map(String::from).collect() };
    if let Some(program) = std::path::absolute(&words[0]).ok().filter(|_| words[0].contains(std::path::is_separator)) {
        words[0] = program.display().to_string();
    }
    words
}

/// The variables with which a process in another folder finds the same compiler and cache.
pub fn environment() -> impl Iterator<Item = (&'static str, OsString)> {
    let folders = ["IRONBIRD_CACHE", "XDG_CACHE_HOME"].into_iter();
    let folders = folders.filter_map(|name| Some((name, std::path::absolute(env::var_os(name)?).ok()?.into())));
    folders.chain(env::var_os("CC").map(|_| ("CC", command_words().join(" ").into())))
}

/// The compiler's line on its version with the flags in `CC`, and its program. In `ccache gcc`, that is `gcc`.
pub fn describe_compiler() -> Result<(String, PathBuf), BuildError> {
    let Compiler { words, identity } = Compiler::find()?;
    let (programs, flags) = words.split_at(words.iter().take_while(|word| !word.starts_with('-')).count());
    let program = programs.iter().rev().find_map(|name| locate(name));
    let program = program.ok_or_else(|| BuildError::Machine(format!("`{}` is not on the PATH", words[0])))?;
    let version = identity.lines().find(|line| line.contains(" version ")).unwrap_or(&words[0]).trim();
    Ok((flags.iter().fold(version.into(), |line, flag| format!("{line} {flag}")), program))
}

/// Joining a folder leaves an absolute path as it is.
fn locate(program: &str) -> Option<PathBuf> {
    let names = [program.to_owned(), format!("{program}{}", env::consts::EXE_SUFFIX)];
    let folders = env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
    env::split_paths(&folders)
        .flat_map(|folder| names.clone().map(|name| folder.join(name)))
        .find(|path| path.is_file())
}

/// The shared library of `main`, which includes `files` and otherwise only standard headers.
pub fn build_generated(main: &str, files: &[(String, String)], flags: &[&str]) -> Result<PathBuf, BuildError> {
    let (compiler, cache) = (Compiler::find()?, Cache::open()?);
    let mut key = compiler.key();
    files
        .iter()
        .flat_map(|(name, text)| [&**name, text])
        .chain([main])
        .chain(flags.iter().copied())
        .for_each(|text| key.add(text));
    if let Some(library) = cache.find(&key) {
        return Ok(library);
    }
    let draft = cache.draft()?;
    let main_path = draft.file("ironbird-main.c");
    fs::write(&main_path, main)?;
    files.iter().try_for_each(|(name, text)| fs::write(draft.file(name), text))?;
    compiler.link(&flags.iter().map(Into::into).collect::<Vec<_>>(), &[main_path], &draft.library())?;
    Ok(cache.keep(draft, &key)?)
}
