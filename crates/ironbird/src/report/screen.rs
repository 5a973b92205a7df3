//! Where the report's lines go, above a progress bar on a terminal.

use crate::console::{takes_colour, unless_closed};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

pub struct Screen {
    /// Whether lines go to standard error, because standard output is taken.
    aside: bool,
    pub colour: bool,
    bar: Option<ProgressBar>,
}

impl Screen {
    pub fn new(aside: bool) -> Self {
        let colour = if aside { takes_colour(&io::stderr()) } else { takes_colour(&io::stdout()) };
        Self { aside, colour, bar: None }
    }

    pub fn show_progress(&mut self, cases: u64) {
        // A bar would draw over a document that goes to the same terminal.
        if !io::stderr().is_terminal() || (self.aside && io::stdout().is_terminal()) {
            return;
        }
        let template = "     Running [{elapsed_precise}] {wide_bar} {human_pos}/{human_len} ";
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(cases).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        self.bar = Some(bar);
    }

    pub fn advance(&self) {
        if let Some(bar) = &self.bar {
            bar.inc(1);
        }
    }

    pub fn hide_progress(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    pub fn print(&self, text: &str) -> io::Result<()> {
        let write = || {
            if self.aside {
                // The document is the evidence, and these lines only repeat it.
                io::stderr().write_all(text.as_bytes()).or(Ok(()))
            } else {
                unless_closed(io::stdout().write_all(text.as_bytes()))
            }
        };
        self.bar.as_ref().map_or_else(write, |bar| bar.suspend(write))
    }
}
