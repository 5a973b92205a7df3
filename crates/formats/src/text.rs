//! The text of a DBC or an A2L file.

/// Both formats are Windows-1252, unless a byte order mark says otherwise.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned()
}

/// What a message adds about a text that does not fit, if UTF-8 read as Windows-1252 would look so, as `Â°C` does.
pub fn doubt(text: &str) -> &'static str {
    let (bytes, _, is_lossy) = encoding_rs::WINDOWS_1252.encode(text);
    let is_garbled = !text.is_ascii() && !is_lossy && str::from_utf8(&bytes).is_ok();
    if is_garbled { "; if its file is UTF-8, save it with a byte order mark" } else { "" }
}

/// Where each line ends, with LF, CR or both.
pub fn line_ends(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).filter(|&at| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
}
