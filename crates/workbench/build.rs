//! Lists the page's files, and the report's modules that it shares, for `src/page.rs` to embed.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut entries = Vec::new();
    for owner in ["workbench", "evidence"] {
        let folder = format!("../{owner}/web");
        println!("cargo::rerun-if-changed={folder}");
        for entry in fs::read_dir(&folder)? {
            let path = format!("/{owner}/web/{}", entry?.file_name().display());
            entries
                .push(format!("({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/..\", {path:?})))"));
        }
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?);
    fs::write(out.join("files.rs"), format!("&[{}]", entries.join(",\n")))
}
