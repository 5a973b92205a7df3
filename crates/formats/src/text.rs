//! The text of a DBC or an A2L file.

/// Both formats are Windows-1252, unless a byte order mark says otherwise.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned()
}
