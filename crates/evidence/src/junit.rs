//! JUnit XML as Jenkins reads it: a suite for each scenario, and a test case for each case.

use crate::record::{CaseHead, Record, RunResult, ScenarioRecord};
use crate::{CaseRun, Counts, Run, RunVerdict, Sink, Summary, printable, verdict_word};
use ironbird_ir::outcome::Verdict;
use quick_xml::escape::{escape, partial_escape};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

/// Totals stand ahead of their cases, so the cases wait in a spool until the run ends.
pub struct JunitSink<Spool: Write, Out> {
    spool: BufWriter<Spool>,
    out: Out,
    suites: Vec<Suite>,
}

struct Suite {
    scenario: ScenarioRecord,
    spooled_bytes: u64,
}

impl<Spool: Write, Out> JunitSink<Spool, Out> {
    /// `spool` is empty. Nothing is written to `out` before the end of the run.
    pub fn new(spool: Spool, out: Out) -> Self {
        Self { spool: BufWriter::with_capacity(1 << 16, spool), out, suites: Vec::new() }
    }

    pub fn out(&mut self) -> &mut Out {
        &mut self.out
    }
}

impl<Spool: Read + Write + Seek, Out: Write> Sink for JunitSink<Spool, Out> {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        self.push(&case.head(), || Some(ScenarioRecord::new(case)))
    }

    fn finish(&mut self, run: &Run, summary: &Summary) -> io::Result<()> {
        self.write(&RunResult::new(run, summary)?)
    }
}

/// These go by documents alone, so that past and merged runs get the same report.
impl<Spool: Read + Write + Seek, Out: Write> JunitSink<Spool, Out> {
    pub fn push_stored(&mut self, case: &CaseHead, record: &Record) -> io::Result<()> {
        let next = record.scenarios.get(self.suites.len());
        self.push(case, || next.map(|scenario| ScenarioRecord { counts: Counts::default(), ..scenario.clone() }))
    }

    pub(crate) fn push(
        &mut self,
        case: &CaseHead,
        scenario: impl FnOnce() -> Option<ScenarioRecord>,
    ) -> io::Result<()> {
        if self.suites.last().is_none_or(|suite| suite.scenario.name != case.scenario) {
            let scenario = scenario().ok_or_else(|| io::Error::other("a case belongs to no scenario"))?;
            self.suites.push(Suite { scenario, spooled_bytes: 0 });
        }
        let xml = test_case(case);
        let last = self.suites.len() - 1;
        self.suites[last].scenario.counts.add(case.verdict);
        self.suites[last].spooled_bytes += xml.len() as u64;
        self.spool.write_all(xml.as_bytes())
    }

    /// A CI server would show green where every case passed, so whatever else holds the run back gets a case.
    /// Returns the counts with those.
    fn push_obstacles(&mut self, run: &RunResult) -> io::Result<Counts> {
        let (standings, mut counts) = (run.standings(), run.counts);
        let unshown = standings.unshown().map(|standing| {
            let (name, system) = (standing.id.clone(), standing.system.clone());
            ("Requirements that passed in no case", name, system, Verdict::Inconclusive, standing.shortfall())
        });
        let errors = run.errors().map(|[code, message]| {
            ("Errors outside the cases", code.to_owned(), "ironbird".to_owned(), Verdict::Error, message.to_owned())
        });
        for (suite, name, system, verdict, reason) in
            unshown.chain(errors).filter(|_| run.counts.verdict() == RunVerdict::Passed)
        {
            let head = CaseHead {
                name,
                scenario: suite.into(),
                system,
                verdict,
                reason: Some(reason),
                explanation: Vec::new(),
                recordings: Vec::new(),
            };
            self.push(&head, || Some(ScenarioRecord { name: suite.into(), ..ScenarioRecord::default() }))?;
            counts.add(verdict);
        }
        Ok(counts)
    }

    pub fn write(&mut self, run: &RunResult) -> io::Result<()> {
        let counts = self.push_obstacles(run)?;
        self.spool.rewind()?;
        let mut spool = BufReader::with_capacity(1 << 16, self.spool.get_mut());
        let mut out = BufWriter::with_capacity(1 << 16, &mut self.out);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<testsuites name="ironbird" {}>"#, totals(&counts))?;
        for suite in &self.suites {
            open_suite(&mut out, run, &suite.scenario)?;
            if io::copy(&mut spool.by_ref().take(suite.spooled_bytes), &mut out)? < suite.spooled_bytes {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            writeln!(out, "  </testsuite>")?;
        }
        writeln!(out, "</testsuites>")?;
        out.flush()
    }
}

/// CI servers show skipped cases as green, so whatever neither passed nor failed is an error of its own `type`.
fn totals(counts: &Counts) -> String {
    let errors = counts.total() - counts.passed - counts.failed;
    format!(r#"tests="{}" failures="{}" errors="{errors}""#, counts.total(), counts.failed)
}

fn open_suite(out: &mut impl Write, run: &RunResult, scenario: &ScenarioRecord) -> io::Result<()> {
    let (name, file) = (attribute(&scenario.name), attribute(&scenario.file));
    writeln!(out, r#"  <testsuite name="{name}" {} skipped="0" file="{file}">"#, totals(&scenario.counts))?;
    writeln!(out, "    <properties>")?;
    let seed = run.seed.to_string();
    let verifies = scenario.verifies.iter().map(|id| ("verifies", id.as_str()));
    for (name, value) in [("profile", run.profile.as_str()), ("seed", &seed)].into_iter().chain(verifies) {
        writeln!(out, r#"      <property name="{name}" value="{}"/>"#, attribute(value))?;
    }
    writeln!(out, "    </properties>")
}

fn test_case(case: &CaseHead) -> String {
    let (name, system) = (attribute(&case.name), attribute(&case.system));
    let verdict = case.verdict;
    let element = match verdict {
        Verdict::Passed => return format!("    <testcase name=\"{name}\" classname=\"{system}\"/>\n"),
        Verdict::Failed => "failure",
        Verdict::Inconclusive | Verdict::Error | Verdict::Cancelled | Verdict::NotRun => "error",
    };
    let kind = verdict_word(verdict);
    let message = attribute(case.reason.as_deref().unwrap_or(kind));
    let text = partial_escape(case.explanation.join("\n"));
    format!(
        "    <testcase name=\"{name}\" classname=\"{system}\">\n      \
         <{element} type=\"{kind}\" message=\"{message}\">{text}</{element}>\n    </testcase>\n"
    )
}

/// A reader would turn a bare tab into a space.
fn attribute(text: &str) -> String {
    escape(printable(text)).replace('\t', "&#9;")
}
