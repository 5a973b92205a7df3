//! Users' text as a cell of CSV.

use std::borrow::Cow;

/// An apostrophe keeps a spreadsheet from taking it for a formula.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if guard.is_empty() && !text.contains([',', ';', '"', '\n', '\r', '\t']) {
        return text.into();
    }
    format!("\"{guard}{}\"", text.replace('"', "\"\"")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(text_cell("a[1,2]"), "\"a[1,2]\"");
        assert_eq!(text_cell("=1+\"1\""), "\"'=1+\"\"1\"\"\"");
    }
}
