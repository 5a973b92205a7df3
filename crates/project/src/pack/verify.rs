//! Checks a pack against its manifest.

use super::{CONTENTS, Contents, MANIFEST, is_plain};
use crate::inputs::{sha256, sha256_of_file};
use crate::snapshot::{read_file, shown, unreadable};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::answers::Verified;
use ironbird_evidence::codes;
use ironbird_evidence::record::parse_versioned;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use walkdir::WalkDir;

const LARGEST_LIST: u64 = 64 << 20;

/// The findings, with an error for each thing that is wrong. Fails only for what is no pack at all.
pub fn verify(pack: &Path) -> Result<(Verified, Vec<Diagnostic>), Diagnostic> {
    if !pack.join(MANIFEST).exists() && !pack.join(CONTENTS).exists() {
        let why = if pack.exists() { format!("it has no `{MANIFEST}`") } else { "it does not exist".into() };
        return Err(Diagnostic::error(codes::NOT_A_PACK, format!("`{}` is not a pack: {why}", shown(pack)))
            .hint("give a folder that `--evidence` wrote"));
    }
    let manifest = if pack.join(MANIFEST).exists() { read_file(&pack.join(MANIFEST), LARGEST_LIST)? } else { vec![] };
    let found: BTreeSet<String> = files_in(pack).collect::<Result<_, _>>().map_err(|error| unreadable(pack, &error))?;
    let listed = parse_manifest(&manifest);
    let problems = match &listed {
        Some(listed) => find_problems(pack, listed, &found),
        None => vec![(MANIFEST.into(), "is missing or damaged".into())],
    };
    let error = |(name, problem): (String, String)| {
        Diagnostic::error(codes::ALTERED, format!("`{}` {problem}", shown(&pack.join(name))))
    };
    let files = listed.map_or(0, |listed| listed.len() as u64);
    let verified = Verified { intact: problems.is_empty(), files, manifest_sha256: sha256(&manifest) };
    Ok((verified, problems.into_iter().map(error).collect()))
}

/// Hashes by name. Nothing but the exact layout is taken, so that no byte of the manifest can change unnoticed.
fn parse_manifest(manifest: &[u8]) -> Option<BTreeMap<&str, &str>> {
    let lines: Vec<&str> = str::from_utf8(manifest).ok()?.strip_suffix('\n')?.split('\n').collect();
    let entries = lines.iter().map(|line| line.split_once("  ").filter(|(_, name)| is_plain(name)));
    let listed: BTreeMap<_, _> = entries.map(|entry| entry.map(|(hash, name)| (name, hash))).collect::<Option<_>>()?;
    (listed.len() == lines.len()).then_some(listed)
}

fn find_problems(pack: &Path, listed: &BTreeMap<&str, &str>, found: &BTreeSet<String>) -> Vec<(String, String)> {
    let mut problems = BTreeMap::new();
    let mut expected = found.clone();
    expected.insert(CONTENTS.into());
    match read_contents(pack) {
        Ok(contents) => expected.extend(contents.files),
        Err(error) => drop(problems.insert(CONTENTS.into(), format!("cannot be read: {error}"))),
    }
    let is_signature = |name: &str| ["asc", "sig", "minisig"].iter().any(|end| name == format!("{MANIFEST}.{end}"));
    for name in expected.into_iter().filter(|name| name != MANIFEST && !is_signature(name)) {
        if !listed.contains_key(name.as_str()) {
            problems.insert(name, "is not in the manifest".into());
        }
    }
    for (&name, &hash) in listed {
        let problem = match found.contains(name).then(|| sha256_of_file(&pack.join(name))) {
            None => "is missing".into(),
            Some(Err(error)) => format!("cannot be read: {error}"),
            Some(Ok(actual)) if actual != hash => "has changed".into(),
            Some(Ok(_)) => continue,
        };
        problems.insert(name.into(), problem);
    }
    problems.into_iter().collect()
}

pub(super) fn read_contents(pack: &Path) -> io::Result<Contents> {
    parse_versioned(&read_file(&pack.join(CONTENTS), LARGEST_LIST).map_err(|error| io::Error::other(error.message))?)
}

/// The name of everything but folders.
pub(super) fn files_in(pack: &Path) -> impl Iterator<Item = io::Result<String>> {
    let entries = WalkDir::new(pack).min_depth(1).into_iter();
    entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir())).map(move |entry| {
        let path = entry?.into_path();
        let parts = path.strip_prefix(pack).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
        Ok(parts.collect::<Vec<_>>().join("/"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pack::PackPlace;
    use std::fs;

    /// What is found wrong with a pack of two files, after a change.
    fn problems(change: impl FnOnce(&Path) -> io::Result<()>) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let place = folder.path().join("pack");
        let mut pack = PackPlace::open(&place).unwrap().begin().unwrap();
        ["a.json", "in/b.json"].into_iter().for_each(|name| pack.add_json(name, &1).unwrap());
        pack.publish("run").unwrap();
        change(&place).unwrap();
        let (verified, errors) = verify(&place).unwrap();
        assert_eq!(verified.intact, errors.is_empty());
        errors.iter().map(|error| error.message.rsplit(['/', '\\']).next().unwrap().replace('`', "")).collect()
    }

    fn edit_manifest(pack: &Path, edit: impl FnOnce(&str) -> String) -> io::Result<()> {
        fs::write(pack.join(MANIFEST), edit(&fs::read_to_string(pack.join(MANIFEST))?))
    }

    #[test]
    fn only_a_signature_may_be_added() {
        assert_eq!(problems(|pack| fs::write(pack.join("manifest.sha256.sig"), "")), [""; 0]);
        assert_eq!(problems(|pack| fs::write(pack.join("c"), "")), ["c is not in the manifest"]);
    }

    #[test]
    fn no_file_may_change_or_go() {
        assert_eq!(problems(|pack| fs::write(pack.join("in/b.json"), "2\n")), ["b.json has changed"]);
        assert_eq!(problems(|pack| fs::remove_file(pack.join("a.json"))), ["a.json is missing"]);
        assert!(!problems(|pack| fs::remove_file(pack.join(CONTENTS))).is_empty());
        let with_its_line = |pack: &Path| {
            fs::remove_file(pack.join("a.json"))?;
            edit_manifest(pack, |text| text.split_once('\n').unwrap().1.into())
        };
        assert_eq!(problems(with_its_line), ["a.json is not in the manifest"]);
    }

    #[test]
    fn the_manifest_must_be_there_as_it_was_written() {
        let damaged = ["manifest.sha256 is missing or damaged"];
        assert_eq!(problems(|pack| fs::remove_file(pack.join(MANIFEST))), damaged);
        assert_eq!(problems(|pack| edit_manifest(pack, |text| text.repeat(2))), damaged);
        assert_eq!(verify(tempfile::tempdir().unwrap().path()).err().map(|error| error.code), Some(codes::NOT_A_PACK));
    }
}
