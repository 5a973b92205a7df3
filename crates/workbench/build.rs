//! Lists the page's files for `src/page.rs` to embed.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=web");
    let mut entries = Vec::new();
    for entry in fs::read_dir("web")? {
        let name = entry?.file_name().display().to_string();
        entries.push(format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/web/\", {name:?})))"));
    }
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?);
    fs::write(out.join("files.rs"), format!("&[{}]", entries.join(",\n")))
}
