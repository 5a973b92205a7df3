//! Pieces of HTML, in which users' text stays text.

use crate::printable;
use quick_xml::escape::escape;
use std::fmt;

/// Markup that is safe to put in a page. Text becomes it through `into`, which escapes.
#[derive(Clone, Debug, Default)]
pub struct Html(String);

impl Html {
    /// `markup` is our own, with users' text in it only as other [`Html`].
    pub fn trusted(markup: String) -> Self {
        Self(markup)
    }

    /// `class` may be empty.
    pub fn element(tag: &'static str, class: &str, content: impl Into<Html>) -> Self {
        let class = if class.is_empty() { String::new() } else { format!(" class=\"{}\"", Html::from(class)) };
        Self(format!("<{tag}{class}>{}</{tag}>", content.into()))
    }

    pub fn code(text: &str) -> Self {
        Self::element("code", "", text)
    }

    /// A verdict in its colour.
    pub fn badge(verdict: &str) -> Self {
        Self::element("span", &format!("badge {}", verdict.replace(' ', "_")), verdict.replace('_', " "))
    }

    pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<Html>>) -> Self {
        let head: Html = headings.iter().map(|&heading| Self::element("th", "", heading)).collect();
        let cells = |row: Vec<Html>| row.into_iter().map(|cell| Self::element("td", "", cell)).collect::<Html>();
        let body: Html = rows.into_iter().map(|row| Self::element("tr", "", cells(row))).collect();
        Self(format!("<div class=\"table\"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"))
    }

    /// Names with their values.
    pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, Html)>) -> Self {
        let pair = |(name, value)| [Self::element("dt", "", name), Self::element("dd", "", value)];
        Self::element("dl", "facts", facts.into_iter().flat_map(pair).collect::<Html>())
    }
}

impl From<&str> for Html {
    fn from(text: &str) -> Self {
        let lines: Vec<_> = text.split('\n').map(|line| escape(printable(line))).collect();
        Self(lines.join("\n"))
    }
}

impl From<String> for Html {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<u64> for Html {
    /// With its thousands set apart.
    fn from(number: u64) -> Self {
        match number {
            0..1000 => Self(number.to_string()),
            _ => Self(format!("{},{:03}", Self::from(number / 1000), number % 1000)),
        }
    }
}

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(pieces: I) -> Self {
        Self(pieces.into_iter().map(|piece| piece.0).collect())
    }
}

impl fmt::Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Html;

    #[test]
    fn text_stays_text() {
        assert_eq!(Html::code("<b a=\"'&\u{1b}").to_string(), "<code>&lt;b a=&quot;&apos;&amp;\\u{1b}</code>");
        assert_eq!(Html::from(1_002_030).to_string(), "1,002,030");
    }
}
