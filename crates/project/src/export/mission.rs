//! Missions as SCXML, as XML and as drawn charts.

use crate::explore::codes::NOT_EXPORTABLE;
use crate::inputs::sha256;
use crate::output::{unwritable, write_atomically};
use crate::run::protect_sources;
use crate::snapshot::shown;
use crate::{Refusal, Suite, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::chart::{ChartRecord, chart_page};
use ironbird_exchange::{Obstacle, scxml, xml};
use ironbird_ir::mission::Chart;
use ironbird_ir::scenario::Scenario;
use ironbird_runner::trace_name;
use ironbird_syntax::ast::Item;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// The most cases that one export takes.
const MOST_CASES: u64 = 10_000;
const SEAL: &str = "<!-- Exported by ironbird, SHA-256 ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MissionFormat {
    Scxml,
    /// A file for each case.
    ScxmlCases,
    Xml,
    Chart,
}

/// A name that is safe for a file on every platform.
pub(crate) fn file_stem(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// People edit XML, and a hash in its last line tells whether they have.
fn sealed(text: &str) -> String {
    format!("{text}{SEAL}{:.16} -->\n", sha256(text.replace("\r\n", "\n").as_bytes()))
}

fn is_as_exported(text: String) -> bool {
    let text = text.replace("\r\n", "\n");
    text.rsplit_once(SEAL).is_some_and(|(body, _)| sealed(body) == text)
}

impl Suite {
    /// Writes the missions that the selection touches, and gives the files' paths.
    pub fn export_missions(&self, format: MissionFormat, folder: &Path) -> Result<Vec<String>, Refusal> {
        let mut files = Vec::new();
        for (model, index) in self.selected_charts() {
            let texts = self.mission_files(format, model, index, files.len() as u64)?;
            files.extend(texts.into_iter().map(|(name, text)| (folder.join(name), text)));
        }
        let mut seen = HashSet::new();
        for (path, _) in &files {
            protect_sources(path, self.input_paths())?;
            if !seen.insert(shown(path).to_lowercase()) {
                return Err(unwritable(path, &std::io::Error::other("two missions would be written to it")).into());
            }
            if format != MissionFormat::Chart && path.exists() && !fs::read_to_string(path).is_ok_and(is_as_exported) {
                let message = format!("`{}` has been edited, or is no export, and so is not replaced", shown(path));
                let error = Diagnostic::error(codes::OVERWRITES_SOURCE, message);
                return Err(error.hint("move it away, or choose another folder with `--out`").into());
            }
        }
        let write = |(path, text): &(PathBuf, Vec<u8>)| write_atomically(path, text).map(|()| shown(path));
        Ok(files.iter().map(write).collect::<Result<_, _>>()?)
    }

    pub(super) fn require_few_cases(&self) -> Result<(), Diagnostic> {
        let error = Diagnostic::error(NOT_EXPORTABLE, format!("the selection has more than {MOST_CASES} cases"));
        if self.plan.cases().count() > MOST_CASES { Err(error.hint("select fewer")) } else { Ok(()) }
    }

    fn paths_of(&self, model: usize, chart: usize) -> impl Iterator<Item = &Scenario> {
        let is_its = move |one: &&Scenario| one.model == model && one.flight.iter().any(|flight| flight.chart == chart);
        self.plan.scenarios.iter().filter(is_its)
    }

    /// By their model, and their position in it.
    fn selected_charts(&self) -> Vec<(usize, usize)> {
        let models = self.plan.models.iter().enumerate();
        let all = models.flat_map(|(model, all)| (0..all.charts.len()).map(move |chart| (model, chart)));
        let is_selected = |&(model, chart): &(usize, usize)| {
            self.selection.is_whole_project()
                || self.selection.missions.contains(&self.plan.models[model].charts[chart].name)
                || self.paths_of(model, chart).next().is_some()
        };
        all.filter(is_selected).collect()
    }

    /// `before` counts the files of earlier missions.
    fn mission_files(
        &self,
        format: MissionFormat,
        model: usize,
        index: usize,
        before: u64,
    ) -> Result<Vec<(String, Vec<u8>)>, Refusal> {
        let paths = self.paths_of(model, index);
        let cases = paths.flat_map(|path| (0..path.case_count()).map(move |number| (path, number)));
        let model = &self.plan.models[model];
        let (chart, stem) = (&model.charts[index], file_stem(&model.charts[index].name));
        let file = |name: String, text: Result<String, Obstacle>| {
            text.map(|text| (name, sealed(&text).into_bytes())).map_err(|(span, why)| {
                let message = format!("`{}` cannot be exported: {why}", chart.name);
                self.refusal(vec![Diagnostic::error(NOT_EXPORTABLE, message).at(span)])
            })
        };
        if matches!(format, MissionFormat::Scxml | MissionFormat::ScxmlCases) {
            self.require_few_cases()?;
        }
        match format {
            MissionFormat::Scxml => {
                Ok(vec![file(stem + ".scxml", scxml::write(model, chart, &cases.collect::<Vec<_>>()))?])
            }
            MissionFormat::ScxmlCases => (before..)
                .zip(cases)
                .map(|(place, (path, number))| {
                    let name = trace_name(place, &path.case_name(model, number)).replace(".csv", ".scxml");
                    file(name, scxml::write(model, chart, &[(path, number)]))
                })
                .collect(),
            MissionFormat::Xml => Ok(vec![file(stem + ".xml", self.mission_xml(chart))?]),
            MissionFormat::Chart => {
                let (name, mut page) = (stem + ".html", Vec::new());
                let written = chart_page(&ChartRecord::new(chart)).write(&mut page);
                written.map_err(|error| unwritable(Path::new(&name), &error))?;
                Ok(vec![(name, page)])
            }
        }
    }

    fn mission_xml(&self, chart: &Chart) -> Result<String, Obstacle> {
        let text = &self.sources.file(chart.span.file).text;
        let parse = ironbird_syntax::parse(chart.span.file, text);
        let written = parse.ast.items.iter().find_map(|item| match item {
            Item::Mission(mission) if mission.name.span == chart.span => Some(mission),
            _ => None,
        });
        xml::write(written.ok_or((chart.span, "its text is gone"))?, &parse.syntax(), text)
    }
}
