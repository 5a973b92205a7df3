//! The errors in what gcc and clang print.

use std::collections::BTreeSet;

const MOST_LINES: usize = 20;

/// `file:line:column: error: text`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub file: String,
    /// From 1, as is the column.
    pub line: usize,
    pub column: usize,
    pub text: String,
}

pub fn errors(printed: &str) -> impl Iterator<Item = Message> {
    printed.lines().filter_map(|line| {
        let (place, text) = line.split_once(": error: ").or_else(|| line.split_once(": fatal error: "))?;
        let numbered = |place: &str| {
            place.rsplit_once(':').and_then(|(rest, number)| Some((rest.to_owned(), number.parse().ok()?)))
        };
        let (rest, last) = numbered(place)?;
        let (file, line, column) = numbered(&rest).map_or((rest, last, 1), |(file, line)| (file, line, last));
        Some(Message { file, line, column, text: text.into() })
    })
}

/// The names that a linker missed, as a list in words.
pub fn undefined(printed: &str) -> String {
    let names: BTreeSet<_> = printed
        .lines()
        .filter_map(|line| line.split_once("undefined reference to ").or_else(|| line.split_once("undefined symbol: ")))
        .map(|(_, name)| format!("`{}`", name.trim_matches(['`', '\''])))
        .collect();
    Vec::from_iter(names).join(", ")
}

pub fn opening(printed: &str) -> String {
    printed.lines().take(MOST_LINES).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_place_of_each_error() {
        let printed = "a.c: In function 'f':\nC:\\a b.c:3:7: error: expected ';'\n  3 | x\nb.h:9: fatal error: gone\nld: error: x";
        let found: Vec<_> = super::errors(printed).map(|error| (error.file, error.line, error.column)).collect();
        assert_eq!(found, [("C:\\a b.c".into(), 3, 7), ("b.h".into(), 9, 1)]);
    }
}
