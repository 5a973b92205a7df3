use crate::{SAMPLE, format, meaning, parse};
use ironbird_diagnostic::Sources;

const INSERTS: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    " ",
    ";",
    ";\n",
    " // c\n",
    "\n/// d\n",
    "\r\n",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "`",
    "\\",
    "é",
    ",",
    ".",
    "-",
    "=",
    " if ",
    " else ",
    " prev ",
    "1",
    "\u{feff}",
];

fn mutate(random: &mut fastrand::Rng, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..4) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..12));
        match random.u8(..8) {
            0 => text.truncate(start),
            1 | 2 => text.replace_range(start..end, ""),
            _ => text.insert_str(start, INSERTS[random.usize(..INSERTS.len())]),
        }
    }
    text
}

#[test]
fn any_text_is_kept_whole_and_formatting_keeps_its_meaning() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces: Vec<_> = SAMPLE.split_inclusive("\n}\n").collect();
    let mut formatted = 0;
    for round in 0..4000 {
        let text = mutate(&mut random, pieces[round % pieces.len()]);
        let errors = parse(&text).diagnostics;
        let mut sources = Sources::default();
        sources.add("a.ib", &text);
        assert!(errors.iter().all(|error| error.render(&sources, false).contains("a.ib")), "{text}");
        if errors.is_empty() {
            let tidy = format(&text);
            assert_eq!(meaning(&tidy), meaning(&text), "{text}");
            assert_eq!(format(&tidy), tidy, "{text}");
            assert_eq!(tidy.matches("//").count(), text.matches("//").count(), "{text}");
            formatted += 1;
        }
    }
    assert!(formatted > 300, "{formatted}");
}
