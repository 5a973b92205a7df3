//! Compares a case's outputs with a reference: the other profile's, or a baseline's.

mod baseline;
mod judge;
mod recording;
pub(crate) mod verdict;

pub(crate) use recording::{Outputs, Recorder, Recording};

use crate::Options;
use crate::lane::Lane;
use ironbird_ir::comparison::Comparison;
use ironbird_ir::foreign::{Flow, Implementation};
use ironbird_ir::format_duration;
use ironbird_ir::model::{ForeignPart, ForeignPort, Model, SignalId};
use ironbird_ir::outcome::{Outcome, StepStatus, Verdict};
use ironbird_ir::plan::Plan;
use ironbird_ir::scenario::{Action, Instruction, Scenario};
use judge::Judge;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use verdict::Reference;

/// What to do with each case's outputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Compare {
    /// Run the case again in SIL, where the same scenarios make this plan, and compare.
    WithSil(Box<(Plan, Options)>),
    /// Keep them in this existing folder.
    RecordBaseline(PathBuf),
    WithBaseline(PathBuf),
}

impl Compare {
    pub(crate) fn sil(&self) -> Option<&(Plan, Options)> {
        if let Compare::WithSil(sil) = self { Some(sil) } else { None }
    }

    pub(crate) fn run(&self, lane: &mut Lane, index: u64) -> io::Result<Outcome> {
        let workload = lane.workload;
        let (mut outcome, recording) = lane.record(index)?;
        let case = workload.cases.get(index);
        let scenario = &workload.plan.scenarios[case.scenario];
        let (model, outputs) = (&workload.plan.models[scenario.model], workload.outputs(scenario.model)?);
        let baseline = |folder| baseline::path(folder, &scenario.case_name(model, case.number));
        match self {
            Compare::RecordBaseline(folder) if outcome.verdict == Verdict::Failed && baseline(folder).exists() => {
                outcome.log.push("the case failed, so its earlier baseline is kept".into())
            }
            Compare::RecordBaseline(folder) if ran_to_its_end(&outcome) => {
                baseline::write(&baseline(folder), model.tick, recording)?
            }
            Compare::RecordBaseline(_) => {}
            Compare::WithBaseline(folder) => {
                let (comparison, is_missing) = with_baseline(model, outputs, &baseline(folder), recording)?;
                let comparison = unless_cut_short(comparison, &outcome, "the case");
                let outputs = outputs.signals.iter().map(|&signal| model.behind(signal));
                let found = unless_injected(Reference::Independent, scenario, outputs);
                let reference = if is_missing { Reference::Missing } else { found };
                verdict::settle(&mut outcome, model, scenario, comparison, reference);
            }
            Compare::WithSil(twin) => {
                let sil_model = &twin.0.models[scenario.model];
                let (sil, sil_recording) = lane.sil.as_mut().expect("the workload has the SIL plan").record(index)?;
                let sil_scenario = &twin.0.scenarios[case.scenario];
                let stepped =
                    sil_model.foreign.values().filter(|part| has_stepped(sil_model, sil_scenario, part, &sil));
                let ports = stepped.flat_map(|part| &part.ports);
                let own = ports.filter(|port| port.flow == Flow::Output).flat_map(ForeignPort::signals);
                let reference = unless_injected(Reference::between(model, sil_model), sil_scenario, own);
                let comparison = compare(model, outputs, recording, sil_recording, ["MIL", "SIL"])?;
                let mut comparison = unless_cut_short(unless_cut_short(comparison, &sil, "SIL"), &outcome, "MIL");
                comparison.profiles = Some(verdict::show_worse(&mut outcome, sil));
                verdict::settle(&mut outcome, model, scenario, comparison, reference);
            }
        }
        Ok(outcome)
    }
}

/// Errs towards no: a part that is stopped at some time may never have run.
fn has_stepped(model: &Model, scenario: &Scenario, part: &ForeignPart, outcome: &Outcome) -> bool {
    let around = std::iter::successors(Some(part.instance), |&inner| model.instances[inner].parent);
    let switches: Vec<_> = around.filter_map(|instance| model.stop_switches.get(&instance)).collect();
    let stops = |step: &Instruction| matches!(&step.action, Action::Stop { switch, .. } if switches.contains(&switch));
    let first = match &part.implementation {
        Implementation::C(code) => code.steps.iter().map(|step| step.first).min().unwrap_or(1),
        Implementation::Fmu { .. } => 1,
    };
    outcome.ticks / (model.instances[part.instance].period / model.tick) as u64 >= first
        && !scenario.instructions.iter().any(stops)
}

/// Without an output that the test leaves alone, it is compared with itself.
fn unless_injected(
    reference: Reference,
    scenario: &Scenario,
    mut outputs: impl Iterator<Item = SignalId>,
) -> Reference {
    let target = |step: &Instruction| if let Action::Inject { signal, .. } = step.action { Some(signal) } else { None };
    let injected: HashSet<_> = scenario.instructions.iter().filter_map(target).collect();
    if outputs.all(|output| injected.contains(&output)) { Reference::Same } else { reference }
}

fn ran_to_its_end(outcome: &Outcome) -> bool {
    matches!(outcome.verdict, Verdict::Passed | Verdict::Failed | Verdict::Inconclusive)
        && outcome.steps.iter().all(|step| !matches!(step.status, StepStatus::TimedOut | StepStatus::Skipped))
}

fn unless_cut_short(comparison: Comparison, outcome: &Outcome, side: &str) -> Comparison {
    let cut_short = (!ran_to_its_end(outcome)).then(|| format!("{side} was cut short after tick {}", outcome.ticks));
    Comparison { obstacle: cut_short.or(comparison.obstacle), ..comparison }
}

/// Also tells whether the baseline is missing.
fn with_baseline(model: &Model, outputs: &Outputs, path: &Path, actual: Recording) -> io::Result<(Comparison, bool)> {
    let blocked = |why: String| Comparison { obstacle: Some(why), ..Comparison::default() };
    let (tick, reference) = match baseline::read(path) {
        Ok(found) => found,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok((blocked("the case has no baseline; `--record-baseline` makes one".into()), true));
        }
        Err(error) => return Ok((blocked(format!("cannot use {}: {error}", path.display())), false)),
    };
    if tick != model.tick {
        return Ok((blocked(format!("the baseline has a tick of {}", format_duration(tick))), false));
    }
    let mut change = None;
    if reference.columns != actual.columns {
        let names: HashSet<&str> = model.signals.values().map(|signal| &*signal.name).collect();
        let recorded: HashSet<&str> = reference.columns.iter().map(|column| &*column.name).collect();
        let gone = reference.columns.iter().find(|column| !names.contains(&*column.name));
        let new = actual.columns.iter().find(|column| !recorded.contains(&*column.name));
        change = (gone.map(|gone| format!("the system no longer has the baseline's `{}`", gone.name)))
            .or(new.map(|new| format!("the baseline lacks `{}`", new.name)));
    }
    let comparison = compare(model, outputs, reference, actual, ["the baseline", "the case"])?;
    Ok((Comparison { obstacle: change.or(comparison.obstacle), ..comparison }, false))
}

/// Compares those of the model's `outputs` that both recordings have, over the ticks that both have.
fn compare(
    model: &Model,
    outputs: &Outputs,
    mut reference: Recording,
    mut actual: Recording,
    [first, second]: [&str; 2],
) -> io::Result<Comparison> {
    let mut obstacle = (reference.ticks != actual.ticks)
        .then(|| format!("{first} ends at tick {}, and {second} at tick {}", reference.ticks, actual.ticks));
    let (mut judges, columns) = (Vec::new(), [reference.columns.clone(), actual.columns.clone()]);
    let positions = columns
        .each_ref()
        .map(|columns| columns.iter().map(|column| &*column.name).zip(0..).collect::<HashMap<_, usize>>());
    for (&signal, column) in outputs.signals.iter().zip(outputs.columns.iter()) {
        let [Some(&left), Some(&right)] = positions.each_ref().map(|found| found.get(&*column.name)) else { continue };
        let (was, is) = (&columns[0][left].ty, &columns[1][right].ty);
        if was != is {
            obstacle = Some(format!("`{}` is `{was}` in {first}, and `{is}` in {second}", column.name));
            continue;
        }
        let tolerance =
            model.tolerances.get(&signal).or(model.tolerances.get(&model.behind(signal))).copied().unwrap_or_default();
        judges.push((left, right, Judge::new(signal, model.signals[signal].ty, tolerance)));
    }
    let ticks = reference.ticks.min(actual.ticks);
    for _ in (0..=ticks).take_while(|_| ticks > 0) {
        reference.read_row()?;
        actual.read_row()?;
        judges.iter_mut().for_each(|(left, right, judge)| judge.take(reference.row[*left], actual.row[*right]));
    }
    Ok(Comparison { profiles: None, obstacle, outputs: judges.into_iter().map(|(.., judge)| judge.finish()).collect() })
}
