//! Writes a finding as a scenario, replays that text, and saves it.

use super::Explore;
use super::hunt::Violation;
use crate::output::write_atomically;
use crate::snapshot::{ProjectFile, shown};
use crate::{Refusal, Selection, Snapshot, Suite};
use ironbird_evidence::explored::{Exploration, Finding};
use ironbird_evidence::{CaseRun, RunVerdict, Sink};
use ironbird_ir::model::{Model, SignalId, Type};
use ironbird_ir::scenario::Scenario;
use ironbird_ir::{Value, Word};
use ironbird_syntax::ast::{Item, StepKind};
use ironbird_syntax::{spell_name, spell_path, spell_text};
use std::io;
use std::path::PathBuf;

const SUFFIX: &str = ".explored.ib";

/// What the repeats of a replay showed.
#[derive(Default)]
struct Replay {
    violations: Vec<Violation>,
    explanation: Vec<String>,
}

impl Sink for Replay {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        if self.violations.is_empty() {
            self.explanation = case.explanation();
        }
        self.violations.extend(Violation::all_in(case.outcome));
        Ok(())
    }
}

/// A real keeps its point, so that a new name has the type that it had.
fn literal(model: &Model, target: SignalId, word: Word) -> String {
    match model.signals[target].ty {
        Type::Real => format!("{:?}", f64::from_bits(word)),
        ty @ (Type::Duration | Type::Enum(_)) => model.show(ty, word),
        ty => Value::from_word(ty.kind(), word).to_string(),
    }
}

impl Suite {
    /// A name for a scenario that stands nowhere in the project.
    pub(super) fn unused_name(&self, wanted: &str) -> String {
        let is_unused = |name: &String| !self.sources.iter().any(|(_, file)| file.text.contains(&spell_text(name)));
        let mut names = std::iter::once(wanted.to_owned()).chain((2u64..).map(|number| format!("{wanted} ({number})")));
        names.find(is_unused).unwrap_or_default()
    }

    /// Counts a finding if a fresh compilation of its text shows the violation too.
    pub(super) fn confirm(
        &self,
        scenario: &Scenario,
        variant: &Scenario,
        violation: Violation,
        explore: &Explore,
        exploration: &mut Exploration,
    ) -> Result<(), Refusal> {
        let (model, body) = (&self.plan.models[scenario.model], self.body(scenario, variant));
        let how = if self.profile_name() == "sil" { " --profile sil`, and MIL may not show it" } else { "`" };
        let text = format!("/// Found by `ironbird explore{how}.\nscenario {}{body}", spell_text(&variant.name));
        let mut snapshot = Snapshot::read(self.inputs.project())?;
        let place = self.place_beside(scenario, &snapshot);
        let holder = snapshot.files.iter().find(|file| file.path == place);
        let before = holder.map(|file| snapshot.sources.file(file.id).text.clone()).unwrap_or_default();
        let id = snapshot.sources.add(shown(&place), text.clone());
        snapshot.files.push(ProjectFile { id, path: place.clone() });
        let (scenarios, profile) = (vec![variant.name.clone()], self.selection.profile.clone());
        let mut replay = Replay::default();
        let suite = snapshot.prepare(&Selection { scenarios, profile, ..Selection::default() })?;
        suite.run(&explore.running, explore.cancel, &mut [("the replay", &mut replay as &mut dyn Sink)])?;
        if !replay.violations.contains(&violation) {
            exploration.reason = Some(format!("a violation did not show again in a replay of:\n{text}"));
            exploration.verdict = RunVerdict::Inconclusive;
            return Ok(());
        }
        if explore.saves && !before.contains(&body) {
            let gap = if before.is_empty() { 0 } else { 2 - usize::from(before.ends_with('\n')) };
            write_atomically(&place, format!("{before}{}{text}", "\n".repeat(gap)).as_bytes())?;
        }
        let open = variant.swept(0).filter(|&(target, _)| scenario.open.iter().any(|open| open.0 == target));
        let values = open.map(|(target, word)| (model.signals[target].name.clone(), literal(model, target, word)));
        let (file, values) = (explore.saves.then(|| shown(&place)), values.collect());
        let scenario = saved_name(&before, &body).unwrap_or_else(|| variant.name.clone());
        exploration.finding = Some(Finding { scenario, text, file, values, explanation: replay.explanation });
        exploration.verdict = if let Violation::Fault(_) = violation { RunVerdict::Error } else { RunVerdict::Failed };
        exploration.reason = None;
        Ok(())
    }

    /// In the scenario's own folder, to which the paths in its steps are relative.
    fn place_beside(&self, scenario: &Scenario, snapshot: &Snapshot) -> PathBuf {
        let (project, name) = (self.inputs.project(), &self.sources.file(scenario.span.file).path);
        let own = snapshot.files.iter().find(|file| snapshot.sources.file(file.id).path == *name);
        match own.filter(|_| project.is_dir()) {
            Some(own) if name.ends_with(SUFFIX) => own.path.clone(),
            Some(own) => own.path.with_extension(&SUFFIX[1..]),
            None if project.is_dir() => project.join(&SUFFIX[1..]),
            None => project.into(),
        }
    }

    /// All that follows the name: the scenario with one value for each of its sweeps and open parameters.
    fn body(&self, scenario: &Scenario, variant: &Scenario) -> String {
        let (model, span) = (&self.plan.models[scenario.model], scenario.span);
        let sweep = |(target, word): (SignalId, Word)| {
            format!("sweep {} = {}", spell_path(&model.signals[target].name), literal(model, target, word))
        };
        let mut lines: Vec<String> = variant.swept(0).map(sweep).collect();
        lines.extend((variant.repeats > 1).then(|| format!("repeat {}", variant.repeats)));
        let items = ironbird_syntax::parse(span.file, &self.sources.file(span.file).text).ast.items;
        let written = items.into_iter().find_map(|item| match item {
            Item::Scenario(written) if written.span == span => Some(written),
            _ => None,
        });
        let is_kept = |kind: &StepKind| {
            !matches!(
                kind,
                StepKind::Sweep { .. } | StepKind::SweepRows(_) | StepKind::Open { .. } | StepKind::Repeat(_)
            )
        };
        let parameters = written.iter().flat_map(|written| &written.parameters);
        let parameters: Vec<_> = parameters.map(|parameter| self.sources.text(parameter.span)).collect();
        let parameters = if parameters.is_empty() { String::new() } else { format!(" ({})", parameters.join(", ")) };
        match (written, &variant.flight) {
            (Some(written), _) => {
                let steps = written.steps.iter().filter(|step| is_kept(&step.kind));
                lines.extend(steps.map(|step| self.sources.text(step.span).to_owned()));
            }
            (None, flight) => lines.extend(
                flight.iter().map(|flight| format!("fly {}", spell_text(&flight.case_name(&scenario.name, 0)))),
            ),
        }
        format!("{parameters} on {} {{\n  {}\n}}\n", spell_name(&model.name), lines.join("\n  "))
    }
}

/// The name under which an earlier exploration saved the same finding.
fn saved_name(text: &str, body: &str) -> Option<String> {
    let end = text.find(body)? + body.trim_end().len();
    ironbird_syntax::parse(Default::default(), text).ast.items.into_iter().find_map(|item| match item {
        Item::Scenario(saved) if saved.span.end as usize == end => Some(saved.name.value),
        _ => None,
    })
}
