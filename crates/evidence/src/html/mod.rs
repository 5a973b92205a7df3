//! Self-contained HTML pages. Their script and style are in `web/`.

mod coverage;
mod markup;
mod objectives;
mod run;
mod sections;

pub use markup::Html;
pub use run::RunReport;
pub use sections::provenance_section;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use std::io::{self, Write};

macro_rules! web {
    ($name:literal) => {
        ($name, include_str!(concat!("../../web/", $name)))
    };
}

/// The name and text of each. It comes after those that it imports.
pub const MODULES: &[(&str, &str)] = &[
    web!("dom.js"),
    web!("trace.js"),
    web!("scale.js"),
    web!("lane.js"),
    web!("plot.js"),
    web!("annotations.js"),
    web!("embedded.js"),
    web!("sequence.js"),
    web!("fault-events.js"),
    web!("case.js"),
    web!("cases.js"),
    web!("excerpts.js"),
    web!("report.js"),
];
pub const STYLE: (&str, &str) = web!("report.css");

pub struct Section {
    pub title: &'static str,
    pub body: Html,
}

pub struct Page {
    pub title: String,
    pub verdict: String,
    /// Stands under the title.
    pub lead: Html,
    pub sections: Vec<Section>,
    /// What [`embed`] gave.
    pub data: Vec<Html>,
}

impl Page {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (title, badge, script) = (Html::from(self.title.as_str()), Html::badge(&self.verdict), script());
        let hash = STANDARD.encode(Sha256::digest(&script));
        let policy =
            format!("default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{hash}'");
        writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">")?;
        writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(out, "<title>{title}: {}</title>", Html::from(self.verdict.as_str()))?;
        writeln!(out, "<style>{}</style>\n</head>\n<body>\n<main>", STYLE.1)?;
        writeln!(out, "<header><p class=\"tool\">ironbird evidence</p><h1>{title} {badge}</h1>{}</header>", self.lead)?;
        for Section { title, body } in &self.sections {
            writeln!(out, "<section><h2>{}</h2>{body}</section>", Html::from(*title))?;
        }
        writeln!(out, "</main>")?;
        self.data.iter().try_for_each(|data| writeln!(out, "{data}"))?;
        writeln!(out, "<script type=\"module\">{script}</script>\n</body>\n</html>")
    }
}

/// Text for the script's `embeddedText(id)`, compressed.
pub fn embed(id: &str, text: &[u8]) -> io::Result<Html> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(4));
    encoder.write_all(text)?;
    let (id, data) = (Html::from(id), STANDARD.encode(encoder.finish()?));
    Ok(Html::trusted(format!("<script type=\"application/gzip\" id=\"{id}\">{data}</script>")))
}

/// The modules as one, since a page that is opened as a file can import nothing.
fn script() -> String {
    let lines = MODULES.iter().flat_map(|(_, module)| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
