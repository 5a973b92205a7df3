//! Rewrites requirements' `///` comments in a source text, and nothing else.

use ironbird_syntax::{Parse, SyntaxKind};
use std::collections::HashMap;
use std::ops::Range;

/// `wordings` is by the place at which a statement starts.
pub(super) fn rewrite(text: &str, parse: &Parse, wordings: &HashMap<usize, &str>) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    // The lines of the `///` comments since the last word, and where the present line starts if it has no word yet.
    let (mut lines, mut line_start): (Vec<Range<usize>>, _) = (Vec::new(), Some(0));
    for token in parse.syntax().descendants_with_tokens().filter_map(|element| element.into_token()) {
        let Range { start, end } = Range::<usize>::from(token.text_range());
        match token.kind() {
            SyntaxKind::Whitespace if token.text().starts_with('\u{feff}') => {
                line_start = Some(start + '\u{feff}'.len_utf8())
            }
            SyntaxKind::Whitespace => {}
            SyntaxKind::Newline => {
                lines
                    .last_mut()
                    .filter(|line| Some(line.start) == line_start)
                    .into_iter()
                    .for_each(|line| line.end = end);
                line_start = Some(end);
            }
            SyntaxKind::Comment => {
                let is_doc = token.text().starts_with("///") && !token.text().starts_with("////");
                lines.extend(line_start.filter(|_| is_doc).map(|line_start| line_start..end));
            }
            _ => {
                if let Some(wording) = wordings.get(&start) {
                    let place = lines.first().map_or(line_start.unwrap_or(start), |line| line.start);
                    out += &text[std::mem::replace(&mut copied, place)..place];
                    out += if line_start.is_none() { line_ending(text) } else { "" };
                    out += &comment(wording, line_ending(text));
                    lines.iter().for_each(|line| out += &text[std::mem::replace(&mut copied, line.end)..line.start]);
                }
                lines.clear();
                line_start = None;
            }
        }
    }
    out + &text[copied..]
}

pub(super) fn comment(wording: &str, ending: &str) -> String {
    wording.lines().flat_map(|line| ["/// ", line, ending]).collect()
}

/// That of the first line.
pub(super) fn line_ending(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}
