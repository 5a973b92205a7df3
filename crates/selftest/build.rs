//! Lists the files under `cases/`, for `src/case.rs` to embed.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=cases");
    let mut entries = Vec::new();
    let walk = walkdir::WalkDir::new("cases").min_depth(1).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = Vec::from_iter(entry.path().iter().skip(1).map(|part| part.to_string_lossy())).join("/");
            entries.push(format!(
                "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/cases/\", {name:?})))"
            ));
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?);
    fs::write(out.join("files.rs"), format!("&[{}]", entries.join(",\n")))
}
