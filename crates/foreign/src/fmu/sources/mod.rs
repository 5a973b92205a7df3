//! Builds an FMU that brings C sources in place of a binary.

mod recipe;

use super::archive::Archive;
use super::description::Kind;
use crate::toolchain::{BuildError, Cache, Compiler};
use crate::{codes, platform};
use ironbird_diagnostic::Diagnostic;
use recipe::FileSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "sources";
/// The standard leaves these to the importer, so ours stand in for any that an FMU brings.
pub const HEADERS: [(&str, &str); 6] = [
    ("fmi2Functions.h", include_str!("fmi2.h")),
    ("fmi2FunctionTypes.h", "#include \"fmi2Functions.h\"\n"),
    ("fmi2TypesPlatform.h", "#include \"fmi2Functions.h\"\n"),
    ("fmi3Functions.h", include_str!("fmi3.h")),
    ("fmi3FunctionTypes.h", "#include \"fmi3Functions.h\"\n"),
    ("fmi3PlatformTypes.h", "#include \"fmi3Functions.h\"\n"),
];
const OPTIMISATION: &str = "-O2";

/// Unpacks the FMU into `folder`, with the library of each kind where the FMU would have had it.
/// False if it does not say how to build the first kind, and then nothing is done.
pub fn unpack_and_build(archive: &mut Archive, kinds: &[Kind], folder: &Path) -> Result<bool, Diagnostic> {
    let recipes = kinds.iter().map(|kind| recipe::read(archive, kind)).collect::<Result<Vec<_>, _>>()?;
    let Some(platform) = platform::fmi_platforms().first().filter(|_| !recipes[0].is_empty()) else { return Ok(false) };
    if let Some(file) = recipes.iter().flatten().flat_map(|set| &set.files).find(|file| !file.ends_with(".c")) {
        return Err(refusal(&format!("its source `{file}` is not C")));
    }
    archive.unpack(platform, folder, true)?;
    let binaries = folder.join("binaries").join(platform);
    for (kind, sets) in kinds.iter().zip(&recipes).filter(|(_, sets)| !sets.is_empty()) {
        let install = || {
            let library = build(archive.bytes, &kind.identifier, sets, &folder.join(FOLDER))?;
            fs::create_dir_all(&binaries)?;
            fs::copy(library, binaries.join(kind.library_file()))?;
            Ok(())
        };
        // The compiler names files by a folder that is about to go.
        let told = |error: BuildError| error.to_string().replace(&folder.join("").display().to_string(), "");
        install().map_err(|error| refusal(&told(error)))?;
    }
    Ok(true)
}

fn refusal(why: &str) -> Diagnostic {
    Diagnostic::error(
        codes::CANNOT_BUILD,
        format!("the FMU has no binary for this platform, and cannot be built: {why}"),
    )
}

/// Builds the library, unless the cache has it.
fn build(archive: &[u8], identifier: &str, sets: &[FileSet], sources: &Path) -> Result<PathBuf, BuildError> {
    let (compiler, cache) = (Compiler::find()?, Cache::open()?);
    let mut key = compiler.key();
    HEADERS.iter().map(|header| header.1).chain([OPTIMISATION, identifier]).for_each(|text| key.add(text));
    key.add(archive);
    if let Some(library) = cache.find(&key) {
        return Ok(library);
    }
    let (draft, mut objects) = (cache.draft()?, Vec::new());
    HEADERS.iter().try_for_each(|(name, text)| fs::write(draft.file(name), text))?;
    for set in sets {
        let folders = [draft.file(""), sources.into()].into_iter().chain(set.include.iter().map(|it| sources.join(it)));
        let mut flags = vec![OsString::from(OPTIMISATION), "-c".into()];
        flags.extend(folders.flat_map(|folder| ["-I".into(), folder.into()]));
        flags.extend(set.defines.iter().map(|define| format!("-D{define}").into()));
        for file in &set.files {
            let object = draft.file(&format!("{}.o", objects.len()));
            compiler.run(flags.iter().chain(&[sources.join(file).into(), "-o".into(), object.clone().into()]))?;
            objects.push(object);
        }
    }
    compiler.link(&[], &objects, &draft.library()).map_err(|error| error.naming_undefined("it needs a library"))?;
    Ok(cache.keep(draft, &key)?)
}
