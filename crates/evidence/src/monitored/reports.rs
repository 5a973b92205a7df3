//! The same findings for a terminal, a CI server and a browser.

use super::{Judged, Monitored};
use crate::html::{Html, Page, Section, embed, provenance_section};
use crate::record::{CaseHead, Provenance, RunResult, ScenarioRecord};
use crate::{Counts, JunitSink, RunVerdict, counted, printable};
use ironbird_ir::outcome::Verdict;
use serde_json::json;
use std::io::{self, Cursor, Write};

impl Judged {
    fn extent(&self) -> String {
        let span = self.span.map(|[from, to]| format!(", from {from} s to {to} s")).unwrap_or_default();
        format!("{}{span}", counted(self.samples, "sample"))
    }

    /// Why it shows nothing of any requirement.
    fn obstacle(&self) -> Option<(Verdict, String)> {
        match (self.verdict, &self.fault) {
            (_, Some(fault)) => Some((Verdict::Error, printable(fault).into_owned())),
            (RunVerdict::Cancelled, _) => Some((Verdict::Cancelled, "it was cancelled before its end".into())),
            _ => (self.samples == 0).then(|| (Verdict::Inconclusive, "it has no sample to judge".into())),
        }
    }
}

impl Monitored {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for recording in &self.recordings {
            lines.push(format!("{}: {}", printable(&recording.path), recording.extent()));
            lines.extend(recording.obstacle().map(|(_, why)| format!("  {:<13}{why}", recording.verdict.word())));
            for (id, finding) in recording.requirements.iter().filter(|_| recording.samples > 0) {
                lines.push(format!("  {:<13}{}: {}", finding.verdict, printable(id), finding.explanation[0]));
                lines.extend(finding.explanation[1..].iter().map(|line| format!("{:17}{line}", "")));
            }
        }
        lines.push(format!("\n{}: {}", self.verdict.word(), self.tally()));
        lines
    }

    fn tally(&self) -> String {
        let count = |verdict| self.requirements.values().filter(|overall| overall.verdict == verdict).count();
        let others = ["failed", "inconclusive", "vacuous"].into_iter().filter(|&verdict| count(verdict) > 0);
        let others: String = others.map(|verdict| format!(", {} {verdict}", count(verdict))).collect();
        format!("{} passed{others}", counted(count("passed") as u64, "requirement"))
    }

    /// A suite for each recording, and a test case for each requirement.
    pub fn write_junit(&self, out: impl Write) -> io::Result<()> {
        let (mut junit, mut counts) = (JunitSink::new(Cursor::new(Vec::new()), out), Counts::default());
        for recording in &self.recordings {
            let path = || recording.path.clone();
            let suite = || Some(ScenarioRecord { name: path(), file: path(), ..ScenarioRecord::default() });
            // One that another recording tests is no fault of this one.
            let findings = recording
                .requirements
                .iter()
                .filter(|(id, finding)| finding.verdict != "vacuous" || self.requirements[*id].verdict == "vacuous");
            let cases = findings.map(|(id, finding)| {
                let known = [("passed", Verdict::Passed), ("failed", Verdict::Failed)]
                    .into_iter()
                    .find(|(word, _)| *word == finding.verdict);
                (id.clone(), known.map_or(Verdict::Inconclusive, |(_, verdict)| verdict), finding.explanation.clone())
            });
            for (name, verdict, explanation) in
                cases.chain(recording.obstacle().map(|(verdict, why)| (path(), verdict, vec![why])))
            {
                let (system, reason) = (self.system.clone(), explanation.first().cloned());
                let (scenario, recordings) = (path(), Vec::new());
                junit.push(&CaseHead { name, scenario, system, verdict, reason, explanation, recordings }, suite)?;
                counts.add(verdict);
            }
        }
        junit.write(&RunResult {
            verdict: self.verdict,
            counts,
            profile: "recording".into(),
            seed: 0,
            rest: Default::default(),
        })
    }

    /// `settings` are the options that bear on the verdicts.
    pub fn write_report(
        &self,
        title: String,
        provenance: &Provenance,
        settings: &[String],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let options = if settings.is_empty() { "none".into() } else { Html::code(&settings.join(" ")) };
        let (mut body, mut data) = (Vec::new(), Vec::new());
        for recording in &self.recordings {
            body.push(recording_table(recording));
            for (id, finding) in recording.requirements.iter().filter(|(_, finding)| finding.excerpt.is_some()) {
                let name = format!("excerpt-{}", data.len());
                let excerpt = json!({ "id": id, "arose": finding.arose, "time": finding.time, "csv": finding.excerpt });
                data.push(embed(&format!("{name}-data"), excerpt.to_string().as_bytes())?);
                body.push(Html::element("h4", "", id.as_str()));
                body.push(Html::trusted(format!("<div class=\"excerpt\" id=\"{name}\"></div>")));
            }
        }
        let sections = vec![
            Section { title: "Recordings", body: Html::from_iter(body) },
            provenance_section(provenance, vec![("System", self.system.as_str().into()), ("Options", options)]),
        ];
        let lead = Html::element("p", "quiet", self.tally());
        Page { title, verdict: self.verdict.word().into(), lead, sections, data }.write(out)
    }
}

fn recording_table(recording: &Judged) -> Html {
    let rows = recording.requirements.iter().map(|(id, finding)| {
        let name = Html::from_iter([Html::code(id), Html::element("div", "quiet", finding.wording.as_str())]);
        let lines = finding.explanation.iter().map(|line| Html::element("div", "", line.as_str()));
        vec![Html::badge(finding.verdict), name, lines.collect()]
    });
    let about = recording.obstacle().map_or_else(|| recording.extent(), |(_, why)| why);
    let heading = Html::from_iter([format!("{} ", recording.path).into(), Html::badge(recording.verdict.word())]);
    let table = Html::table(&["Verdict", "Requirement", "Evidence"], rows);
    Html::from_iter([Html::element("h3", "", heading), Html::element("p", "quiet", about), table])
}
