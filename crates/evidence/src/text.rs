//! Users' text made safe to show.

use std::borrow::Cow;

/// Spells out the characters that a terminal would obey or that XML cannot hold, as in `\u{1b}`. Tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// `1 case`, `2 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(super::printable("é\t\"a\"\u{1b}[2J\n\u{ffff}"), "é\t\"a\"\\u{1b}[2J\\n\\u{ffff}");
    }
}
