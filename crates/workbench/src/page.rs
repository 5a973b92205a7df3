//! The page's files, which are inside the binary.

use crate::http::{Body, Response};
use crate::reply::{Reply, refuse};
use ironbird_evidence::html::{MODULES, STYLE};
use ironbird_project::edit::codes;
use std::fs;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub fn file(path: &str) -> Reply {
    let path = if path == "/" { "/workbench/web/index.html" } else { path };
    let bytes = from_source(path).or_else(|| embedded(path));
    let bytes = bytes.ok_or_else(|| refuse(codes::NOT_FOUND, "there is no such page"))?;
    Ok(Response::of(path, Body::Bytes(bytes)))
}

fn embedded(path: &str) -> Option<Vec<u8>> {
    let own = FILES.iter().find(|(name, _)| path.strip_prefix("/workbench/web/") == Some(name));
    let shared = || MODULES.iter().chain([&STYLE]).find(|(name, _)| path.strip_prefix("/evidence/web/") == Some(name));
    own.or_else(shared).map(|(_, text)| text.as_bytes().to_vec())
}

/// A debug build shows a change to the page without being built again.
fn from_source(path: &str) -> Option<Vec<u8>> {
    let name = ["/workbench/web/", "/evidence/web/"].iter().find_map(|folder| path.strip_prefix(folder))?;
    let is_plain = name.chars().all(|c| c.is_ascii_lowercase() || c == '-' || c == '.');
    (cfg!(debug_assertions) && is_plain).then(|| fs::read(format!("{}/..{path}", env!("CARGO_MANIFEST_DIR"))).ok())?
}
