//! Timed conformance tests from message sequence charts, as scenarios or as TTCN-3.

use crate::generate::{is_unedited, seal};
use crate::origin::{CHART_LIMIT, chart_origin, origin};
use crate::output::{unwritable, write_atomically};
use crate::snapshot::{ProjectFile, shown};
use crate::{Refusal, Selection, Snapshot, Suite, codes};
use ironbird_diagnostic::{Diagnostic, Severity, Sources, Span};
use ironbird_evidence::coverage::Excerpt;
use ironbird_evidence::generation::{Finding, Generated, PurposeStage, Status, WrittenTest};
use ironbird_evidence::record::InputKind;
use ironbird_ir::format_duration;
use ironbird_timed::chart::{self, Chart};
use ironbird_timed::{Derivation, Method, Product, Purpose, Specification, Test, derive, script};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PurposeMethod {
    #[default]
    Zones,
    ProductFirst,
    SamplingFirst,
}

#[derive(Clone, Debug, Default)]
pub struct PurposeOptions {
    pub charts: Vec<PathBuf>,
    pub method: PurposeMethod,
    /// In nanoseconds: one for the grid or for both sides, or the specification's and then the purpose's.
    pub granularities: Vec<i64>,
    /// `generated` in the project, if absent.
    pub out: Option<PathBuf>,
    /// The folder that gets each automaton in Graphviz's notation.
    pub draw: Option<PathBuf>,
    /// Whether to write TTCN-3 modules in place of scenarios.
    pub ttcn3: bool,
}

/// Writes one file for each chart that the specification can fulfil.
pub fn generate_for_purposes(project: &Path, options: &PurposeOptions) -> Result<crate::Generation, Refusal> {
    let mut snapshot = Snapshot::read(project)?;
    let folder = options.out.clone().unwrap_or_else(|| crate::snapshot::generated_folder(project));
    let scenario_file = |chart: &Path| folder.join(chart.file_name().unwrap_or_default()).with_extension("ib");
    // The tests that are about to be replaced may no longer compile.
    let replaced: Vec<PathBuf> =
        options.charts.iter().filter_map(|chart| fs::canonicalize(scenario_file(chart)).ok()).collect();
    let sources = &snapshot.sources;
    snapshot.files.retain(|file| {
        !(fs::canonicalize(&file.path).is_ok_and(|real| replaced.contains(&real))
            && is_unedited(&sources.file(file.id).text))
    });
    let Suite { mut sources, automata, inputs, mut warnings, .. } = snapshot.clone().prepare(&Selection::default())?;
    warnings.retain(|warning| warning.code != codes::NOTHING_TO_RUN);

    let mut work =
        Work { options, report: Generated::new(0), diagnostics: warnings, files: Vec::new(), drawings: Vec::new() };
    for path in &options.charts {
        let text = String::from_utf8_lossy(&inputs.read(InputKind::Source, path, CHART_LIMIT)?).into_owned();
        let file = sources.add(shown(path), &text);
        let (origin, path) = (chart_origin(path, inputs.folder()), scenario_file(path));
        let done = chart::parse(file, &text).and_then(|chart| work.chart(&chart, origin, &automata, &sources, path));
        done.map_err(|diagnostic| Refusal { sources: sources.clone(), diagnostics: vec![diagnostic] })?;
    }
    if !options.ttcn3 {
        check_scenarios(snapshot, &work.files)?;
    }
    work.files.iter().chain(&work.drawings).try_for_each(|(path, text)| write_atomically(path, text.as_bytes()))?;
    work.report.conclude();
    Ok(crate::Generation { report: work.report, sources, diagnostics: work.diagnostics })
}

/// Nothing is written unless it compiles with the project.
fn check_scenarios(mut snapshot: Snapshot, files: &[(PathBuf, String)]) -> Result<(), Refusal> {
    for (path, text) in files {
        let id = snapshot.sources.add(shown(path), text);
        snapshot.files.push(ProjectFile { id, path: path.clone() });
    }
    snapshot.prepare(&Selection::default()).map(drop)
}

struct Work<'a> {
    options: &'a PurposeOptions,
    report: Generated,
    diagnostics: Vec<Diagnostic>,
    files: Vec<(PathBuf, String)>,
    drawings: Vec<(PathBuf, String)>,
}

impl Work<'_> {
    fn chart(
        &mut self,
        chart: &Chart,
        chart_origin: Option<String>,
        automata: &[Specification],
        sources: &Sources,
        path: PathBuf,
    ) -> Result<(), Diagnostic> {
        let (purpose, specification) = Purpose::new(chart, automata)?;
        let product = Product::new(specification, &purpose);
        let derivation = derive(&product, self.method(specification)?, self.options.draw.is_some())?;
        self.add_stages(&derivation, &product, &path);
        let tests: Vec<&Test> = derivation.alternatives.iter().flat_map(|alternative| &alternative.tests).collect();
        let scenarios = script::scenarios(&product, &tests);
        let (path, text) = match self.options.ttcn3 {
            true => {
                let (module, text) = script::ttcn3(&product, &tests);
                (path.with_file_name(module + ".ttcn"), seal(&text))
            }
            false => {
                let tests: String = scenarios.iter().map(|(_, text)| format!("\n{text}")).collect();
                let origins = Vec::from_iter([origin(specification)].into_iter().chain(chart_origin));
                (path, seal(&format!("{}\n{tests}", origins.join("\n"))))
            }
        };
        let mut distinct: HashSet<&String> = scenarios.iter().map(|(name, _)| name).collect();
        for alternative in &derivation.alternatives {
            let own = alternative.tests.iter().map(|test| &test.name).filter(|name| distinct.remove(name));
            let mut finding = finding(sources, chart.name.span, specification, own.cloned().collect());
            let written = |name: &String| WrittenTest {
                name: name.clone(),
                file: shown(&path),
                ticks: 0,
                covers: vec![alternative.name.clone()],
                verifies: Vec::new(),
            };
            self.report.tests.extend(finding.tests.iter().map(written));
            if let Some(blocked) = &alternative.blocked {
                // Only a chart with no way through at all has failed.
                let severity = if tests.is_empty() { Severity::Error } else { Severity::Warning };
                (finding.status, finding.remark) = (Status::Unreachable, Some(blocked.message.clone()));
                finding.kind = if tests.is_empty() { "goal" } else { finding.kind };
                self.diagnostics.push(Diagnostic {
                    severity,
                    message: format!("{}: {}", alternative.name, blocked.message),
                    ..blocked.clone()
                });
            } else if alternative.tests.is_empty() {
                (finding.status, finding.remark) =
                    (Status::Unknown, Some("it can be fulfilled, but not on this grid".into()));
            }
            if self.report.obligations.insert(alternative.name.clone(), finding).is_some() {
                return Err(Diagnostic::error(codes::USAGE, "two of the charts have this name").at(chart.name.span));
            }
        }
        let is_taken = self.files.iter().any(|(taken, _)| *taken == path);
        if is_taken || (path.exists() && !fs::read_to_string(&path).is_ok_and(|text| is_unedited(&text))) {
            let reason =
                if is_taken { "two of the charts would write it" } else { "it has been edited; move it away first" };
            return Err(unwritable(&path, &io::Error::other(reason)));
        }
        self.files.extend((!tests.is_empty()).then_some((path, text)));
        Ok(())
    }

    fn method(&self, specification: &Specification) -> Result<Method, Diagnostic> {
        let in_ticks = |&time: &i64| {
            let message = || {
                format!(
                    "the granularity {} is not a multiple of the tick, {}",
                    format_duration(time),
                    format_duration(specification.tick)
                )
            };
            (time > 0 && time % specification.tick == 0)
                .then_some(time / specification.tick)
                .ok_or_else(|| Diagnostic::error(codes::USAGE, message()))
        };
        let ticks = self.options.granularities.iter().map(in_ticks).collect::<Result<Vec<i64>, _>>()?;
        match (self.options.method, ticks.len()) {
            (PurposeMethod::Zones, 0) => Ok(Method::Zones),
            (PurposeMethod::ProductFirst, 0 | 1) => Ok(Method::ProductFirst(ticks.first().copied())),
            (PurposeMethod::SamplingFirst, 0..=2) => {
                Ok(Method::SamplingFirst(ticks.first().copied(), ticks.last().copied()))
            }
            _ => Err(Diagnostic::error(codes::USAGE, "this method does not take that many granularities")
                .hint("`--method product-first` takes one, and `--method sampling-first` one or two")),
        }
    }

    fn add_stages(&mut self, derivation: &Derivation, product: &Product, tests: &Path) {
        let stem = tests.file_stem().unwrap_or_default().display();
        for stage in &derivation.stages {
            if let (Some(folder), Some(drawing)) = (&self.options.draw, &stage.drawing) {
                self.drawings
                    .push((folder.join(format!("{stem}-{}.dot", stage.name.replace(' ', "-"))), drawing.clone()));
            }
            self.report.stages.push(PurposeStage {
                purpose: product.purpose.name.clone(),
                stage: stage.name,
                states: stage.states as u64,
                transitions: stage.transitions as u64,
                clocks: stage.clocks as u64,
                granularity: stage.granularity.map(|ticks| (ticks * product.specification.tick) as f64 / 1e9),
            });
        }
    }
}

fn finding(sources: &Sources, span: Span, specification: &Specification, tests: Vec<String>) -> Finding {
    let (status, system, excerpt) = (Status::Covered, specification.system.clone(), Excerpt::new(sources, span));
    let (proof, proof_files, depth, remark, justification) = Default::default();
    Finding { status, kind: "purpose", system, excerpt, tests, proof, proof_files, depth, remark, justification }
}
