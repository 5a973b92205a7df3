//! Writes names and strings as source text.

use crate::lexer::is_reserved;

/// A name, between backticks if it needs them.
pub fn spell_name(name: &str) -> String {
    let is_word =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && !is_reserved(name) { name.into() } else { format!("`{name}`") }
}

/// A dotted path, perhaps with indices. A dot between brackets belongs to a name, as in an FMU's `der(a.b)`.
pub fn spell_path(path: &str) -> String {
    let mut end = path.len();
    while let Some((before, index)) = path[..end].strip_suffix(']').and_then(|rest| rest.rsplit_once('['))
        && index.parse::<u32>().is_ok()
    {
        end = before.len();
    }
    let mut depth = 0;
    let segments = path[..end].split(|c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        c == '.' && depth == 0
    });
    segments.map(spell_name).collect::<Vec<_>>().join(".") + &path[end..]
}

/// A string literal.
pub fn spell_text(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_only_what_needs_it() {
        assert_eq!(spell_path("lag.gains[2][0]"), "lag.gains[2][0]");
        assert_eq!(spell_path("plant.der(a.b)"), "plant.`der(a.b)`");
        assert_eq!(spell_path("not.2nd"), "`not`.`2nd`");
        assert_eq!(spell_text("a \"b\"\n"), r#""a \"b\"\n""#);
    }
}
