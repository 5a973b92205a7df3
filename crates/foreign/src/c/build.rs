//! Builds a C part into a shared library.

use super::shim::{self, ITEMS_FILE, Item, PRELUDE};
use super::symbols::Globals;
use crate::toolchain::{BuildError, Cache, Compiler, Key, Message, errors};
use ironbird_ir::c::{Built, CCode, Variable, Written};
use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::DLL_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// A part's paths, made absolute.
pub struct CFiles {
    pub sources: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
}

pub enum CFailure {
    Build(BuildError),
    /// Errors in the user's own files.
    Source(Vec<Message>),
    /// What no source lets the part use: the name, the variable if it is one, and the compiler's reason.
    Unbound(Vec<(Written, Option<Variable>, String)>),
}

impl From<BuildError> for CFailure {
    fn from(error: BuildError) -> Self {
        let found: Vec<_> =
            if let BuildError::Refused(printed) = &error { errors(printed).collect() } else { Vec::new() };
        if found.is_empty() { CFailure::Build(error) } else { CFailure::Source(found) }
    }
}

impl From<std::io::Error> for CFailure {
    fn from(error: std::io::Error) -> Self {
        CFailure::Build(error.into())
    }
}

struct Job<'a> {
    compiler: &'a Compiler,
    sources: &'a [PathBuf],
    flags: Vec<OsString>,
    items: Vec<Item<'a>>,
    entries: String,
}

/// Builds the part, unless the cache has it.
pub fn build_c(code: &CCode, files: &CFiles) -> Result<Built, CFailure> {
    let (job, cache) = (Job::new(code, files, &["-O2"], "")?, Cache::open()?);
    let (mut key, read) = job.fingerprint()?;
    let library = match cache.find(&key) {
        Some(library) => library,
        None => {
            let draft = cache.draft()?;
            let objects = job.compile(&|name| draft.file(name))?;
            let linked = job.compiler.link(&[], &objects, &draft.library());
            linked.map_err(|error| error.naming_undefined("add the missing C files to `sources`"))?;
            // If a file changed meanwhile, nobody knows which text was built, so no later run may find it.
            if job.fingerprint()?.0.file_name() != key.file_name() {
                key.add(draft.library().as_os_str().as_encoded_bytes());
            }
            cache.keep(draft, &key)?
        }
    };
    Ok(Built { library, files: read.into_iter().collect() })
}

/// Builds the part with gcov's counters in a new folder, and gives the library and its objects.
pub fn build_counted_c(code: &CCode, files: &CFiles, folder: &Path) -> Result<(PathBuf, Vec<PathBuf>), CFailure> {
    // The next case resets the counters with all other globals.
    let job = Job::new(code, files, &["-O0", "--coverage"], "{ extern void __gcov_dump(void); __gcov_dump(); }\n")?;
    fs::create_dir(folder)?;
    let (objects, library) = (job.compile(&|name| folder.join(name))?, folder.join(format!("part{DLL_SUFFIX}")));
    job.compiler.link(&["--coverage".into()], &objects, &library)?;
    Ok((library, objects))
}

impl<'a> Job<'a> {
    /// `ending` is C that runs as each case ends.
    fn new(code: &'a CCode, files: &'a CFiles, options: &[&str], ending: &str) -> Result<Self, BuildError> {
        let mut flags: Vec<OsString> = options.iter().map(Into::into).collect();
        flags.extend(files.include.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        flags.extend(code.defines.iter().map(|define| format!("-D{}", define.text).into()));
        let (compiler, items, entries) = (Compiler::find()?, shim::items(code), shim::entries(code, ending));
        Ok(Job { compiler, sources: &files.sources, flags, items, entries })
    }

    fn run(&self, arguments: &[&Path]) -> Result<Vec<u8>, BuildError> {
        self.compiler.run(self.flags.iter().map(Path::new).chain(arguments.iter().copied()))
    }

    /// The preprocessed text stands for every header, wherever it was found. Also gives the files that were read.
    fn fingerprint(&self) -> Result<(Key, BTreeSet<PathBuf>), BuildError> {
        let (mut key, mut read) = (self.compiler.key(), BTreeSet::from_iter(self.sources.iter().cloned()));
        self.flags.iter().for_each(|flag| key.add(flag.as_encoded_bytes()));
        self.items.iter().map(|item| &*item.code).chain([PRELUDE, &self.entries]).for_each(|code| key.add(code));
        for source in self.sources {
            // With the macros, since a binding may name one.
            let text = self.run(&["-E".as_ref(), "-dD".as_ref(), "-xc".as_ref(), source])?;
            read.extend(String::from_utf8_lossy(&text).lines().filter_map(entered_header));
            key.add(text);
        }
        Ok((key, read))
    }

    /// A port means the global of its name, even if an earlier source has a `static` that is spelt alike.
    fn compile(&self, file: &dyn Fn(&str) -> PathBuf) -> Result<Vec<PathBuf>, CFailure> {
        let mut homes = BTreeMap::new();
        let objects = self.place(file, &mut homes)?;
        let globals = objects.iter().map(|object| Globals::of(object)).collect::<Result<Vec<_>, _>>()?;
        let mut has_moved = false;
        for (&item, home) in homes.iter_mut().filter(|(item, _)| self.items[**item].variable.is_some()) {
            let name = self.items[item].written.text.split(['.', '[', '-']).next().unwrap_or_default().trim();
            let owner = globals.iter().position(|globals| globals.defined.contains(name));
            if let Some(owner) = owner.filter(|_| !globals[*home].named.contains(name)) {
                (*home, has_moved) = (owner, true);
            }
        }
        if has_moved { self.place(file, &mut homes) } else { Ok(objects) }
    }

    /// Gives each item to its home if it has one, and otherwise to the first source after which it compiles.
    fn place(
        &self,
        file: &dyn Fn(&str) -> PathBuf,
        homes: &mut BTreeMap<usize, usize>,
    ) -> Result<Vec<PathBuf>, CFailure> {
        let (mut homeless, mut objects) =
            (BTreeMap::from_iter((0..self.items.len()).map(|item| (item, None))), Vec::new());
        for (position, source) in self.sources.iter().enumerate() {
            let (unit, object) = (file(&format!("{position}.c")), file(&format!("{position}.o")));
            let mut tried: BTreeSet<usize> = homeless.keys().copied().collect();
            tried.retain(|item| homes.get(item).is_none_or(|&home| home == position));
            while let Some(refused) = self.try_unit(source, &tried, position == 0, &unit, &object)? {
                for Message { line, text, .. } in refused {
                    let reason: &mut Option<String> = homeless.entry(line - 1).or_default();
                    if tried.remove(&(line - 1)) && reason.as_ref().is_none_or(|reason| reason.contains("undeclared")) {
                        *reason = Some(text);
                    }
                }
            }
            homeless.retain(|item, _| !tried.contains(item) || self.items[*item].is_everywhere);
            homes
                .extend(tried.into_iter().filter(|&item| !self.items[item].is_everywhere).map(|item| (item, position)));
            objects.push(object);
        }
        homeless.retain(|&item, _| !self.items[item].is_everywhere);
        let unbound = homeless.into_iter().map(|(item, reason)| {
            let Item { written, variable, .. } = self.items[item];
            (written.clone(), variable.cloned(), reason.unwrap_or_default())
        });
        let unbound: Vec<_> = unbound.collect();
        if unbound.is_empty() { Ok(objects) } else { Err(CFailure::Unbound(unbound)) }
    }

    /// Compiles a source with some items after it, and gives the errors in those items if there are any.
    fn try_unit(
        &self,
        source: &Path,
        items: &BTreeSet<usize>,
        is_main: bool,
        unit: &Path,
        object: &Path,
    ) -> Result<Option<Vec<Message>>, CFailure> {
        let compile = |text: &str| {
            fs::write(unit, text)?;
            self.run(&["-c".as_ref(), "-include".as_ref(), source, unit, "-o".as_ref(), object])
        };
        let items_code: String = items.iter().map(|&item| &*self.items[item].code).collect();
        let text = [PRELUDE, &items_code, if is_main { &self.entries } else { "" }].concat();
        let Err(error) = compile(&text) else { return Ok(None) };
        // The user's own errors come first, as the compiler reports them for that file alone.
        self.run(&["-fsyntax-only".as_ref(), "-xc".as_ref(), source])?;
        // With the macros expanded beforehand, an error lies on its item's line and not on the macro's.
        let expanded = self.run(&["-E".as_ref(), "-include".as_ref(), source, unit])?;
        let unit = unit.with_extension("i");
        fs::write(&unit, expanded)?;
        let Err(BuildError::Refused(printed)) = self.run(&["-fsyntax-only".as_ref(), &unit]) else {
            return Err(CFailure::Build(error));
        };
        let is_item = |message: &Message| message.file == ITEMS_FILE && items.contains(&message.line.wrapping_sub(1));
        let refused: Vec<_> = errors(&printed).filter(is_item).collect();
        if refused.is_empty() { Err(CFailure::Build(error)) } else { Ok(Some(refused)) }
    }
}

/// The header that a line such as `# 1 "/src/a.h" 1` enters. A system header has further flags.
/// The path stays as it was reached, which tells where it lies from the project.
fn entered_header(line: &str) -> Option<PathBuf> {
    let name = line.strip_prefix("# 1 \"")?.strip_suffix("\" 1")?;
    std::path::absolute(name.replace("\\\"", "\"").replace("\\\\", "\\")).ok().filter(|path| path.is_file())
}
