//! A case as a debugger shows it, as a document and in words.

use super::CaseResult;
use super::fault_events::FaultEvent;
use super::step::StepResult;
use super::values::{Scalar, Values, seconds};
use crate::place::Place;
use crate::{CaseRun, counted, printable, verdict_word};
use ironbird_ir::debug::Sight;
use ironbird_ir::lower::Demands;
use ironbird_ir::model::{InstanceId, Role, SignalId};
use ironbird_ir::outcome::{StepOutcome, StepStatus};
use ironbird_ir::{Word, format_duration};
use schemars::JsonSchema;
use serde::Serialize;

/// Why a debugger stands where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Start,
    Step,
    Tick,
    Condition,
    Interrupted,
    End,
}

/// A case at a stop. The outcome of `case` is as much as is known by then.
#[derive(Clone, Copy)]
pub struct Paused<'a> {
    pub case: CaseRun<'a>,
    pub sight: &'a Sight,
    pub reason: Reason,
    /// The text and the position of each question that the sight answers.
    pub questions: &'a [(&'a str, usize)],
    pub has_diverged: bool,
}

/// Where a debugger stands.
#[derive(Serialize, JsonSchema)]
pub struct DebugState<'a> {
    #[schemars(extend("const" = 1))]
    format: u32,
    case: String,
    profile: &'a str,
    /// `paused` or `ended`.
    status: &'static str,
    reason: Reason,
    /// How many ticks have run.
    tick: u64,
    /// That tick's time, in seconds.
    time: f64,
    /// The step that is next or under way. A mission has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<NextStep<'a>>,
    /// Those that have ended.
    steps: Vec<StepResult<'a>>,
    /// Empty if the initial values cannot be worked out, or foreign code hung.
    signals: Values<'a>,
    /// The innermost active states, and a mission's phase and events.
    states: Vec<String>,
    /// The named faults that were active in this tick.
    faults: Vec<&'a str>,
    fault_events: Vec<FaultEvent<'a>>,
    /// The watched expressions, and then that of the command.
    values: Vec<Answer<'a>>,
    /// The case has been replayed to here, and foreign code did not do the same again.
    diverged: bool,
    /// Once it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<CaseResult<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct NextStep<'a> {
    /// From 1.
    number: usize,
    #[serde(flatten)]
    place: Place<'a>,
}

#[derive(Serialize, JsonSchema)]
struct Answer<'a> {
    expression: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Answered>,
    /// The value as the language writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// Why it has no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Answered {
    One(Scalar),
    Elements(Vec<Scalar>),
}

impl<'a> Paused<'a> {
    pub fn state(&self) -> DebugState<'a> {
        let Paused { case, sight, reason, .. } = *self;
        let model = case.model();
        let active = model.faults.iter().filter(|fault| self.is_set(fault.active));
        DebugState {
            format: 1,
            case: case.name(),
            profile: case.run.profile,
            status: if sight.outcome.is_some() { "ended" } else { "paused" },
            reason,
            tick: sight.stop.tick,
            time: seconds(i128::from(sight.stop.tick) * i128::from(model.tick)),
            step: self.next_step(),
            steps: sight.steps.iter().map(|step| StepResult::new(&case, step)).collect(),
            signals: Values::new(model, self.signals().into_iter()),
            states: self.states(),
            faults: active.map(|fault| fault.name.as_str()).collect(),
            fault_events: sight.enablings.iter().map(|enabling| FaultEvent::new(model, enabling)).collect(),
            values: self.answers().collect(),
            diverged: self.has_diverged,
            result: sight.outcome.is_some().then(|| CaseResult::new(&case)),
        }
    }

    fn is_set(&self, flag: SignalId) -> bool {
        self.sight.signals.get(flag.index()).is_some_and(|&word| word != 0)
    }

    fn next_step(&self) -> Option<NextStep<'a>> {
        let (index, sources) = (self.sight.stop.step, self.case.run.sources);
        let instruction = self.case.scenario().instructions.get(index).filter(|_| self.sight.outcome.is_none())?;
        Some(NextStep { number: index + 1, place: Place::with_own_text(sources, instruction.span) })
    }

    /// Those that mean something in this case.
    fn signals(&self) -> Vec<(SignalId, Word)> {
        let (model, scenario) = (self.case.model(), self.case.scenario());
        let (replaced, demands) = (model.replaced(), Demands::of(model, [scenario]));
        let flown = scenario.flight.as_ref().map(|flight| &model.charts[flight.chart].name);
        let is_other_mission = |instance: InstanceId| {
            let path = &model.instances[instance].path;
            Some(path) != flown && model.charts.iter().any(|chart| chart.name == *path)
        };
        let shown = model.signals.iter().zip(&self.sight.signals).filter(|&((id, signal), _)| match signal.role {
            Role::Follower | Role::Probe => model.is_label(id),
            Role::Local => demands.tuned.contains(&id),
            _ if replaced[id.index()] || model.is_dormant(id, &demands.faults) => false,
            _ => !model.outwards(signal.instance).any(is_other_mission),
        });
        shown.map(|((id, _), _)| (id, self.sight.signals[model.behind(id).index()])).collect()
    }

    pub fn states(&self) -> Vec<String> {
        let (model, signals) = (self.case.model(), self.signals());
        let states = model.machines.values().filter_map(|machine| {
            let position = signals[signals.binary_search_by_key(&machine.active, |&(id, _)| id).ok()?].1;
            machine.states.get(position as usize).filter(|&&state| model.states[state].children.is_empty())
        });
        let programs = self.case.scenario().flight.iter().filter_map(|flight| Some(&model.programs[flight.program?]));
        let course = programs.flat_map(|program| program.course()).filter(|&flag| self.is_set(flag));
        let course = course.map(|flag| model.signals[flag].name.clone());
        course.chain(states.map(|&state| model.state_path(state))).collect()
    }

    fn answers(&self) -> impl Iterator<Item = Answer<'a>> {
        let (model, asked) = (self.case.model(), &self.case.scenario().questions.values);
        self.questions.iter().enumerate().map(move |(at, &(expression, question))| {
            let unanswered = |error| Answer { expression, value: None, text: None, error: Some(error) };
            let words = match self.sight.answers.get(at) {
                Some(Ok(words)) => asked[question].iter().zip(words).map(|(&expr, &word)| (model.exprs[expr].ty, word)),
                Some(Err(fault)) => return unanswered(&fault.message),
                None => return unanswered("the signals are not known here"),
            };
            let (mut values, texts): (Vec<_>, Vec<_>) =
                words.map(|(ty, word)| (Scalar::new(model, ty, word), model.show(ty, word))).unzip();
            let (value, text) = match values.len() {
                1 => (Answered::One(values.remove(0)), texts.concat()),
                _ => (Answered::Elements(values), format!("[{}]", texts.join(", "))),
            };
            Answer { expression, value: Some(value), text: Some(text), error: None }
        })
    }

    /// Printable lines: what the steps from position `told` on have judged, where the case is, and the answers.
    pub fn lines(&self, told: usize) -> Vec<String> {
        let (case, sight) = (&self.case, self.sight);
        let judged = sight.steps.iter().skip(told).filter(|step| step.status != StepStatus::Done);
        let mut lines: Vec<String> = judged.map(|step| self.step_line(step.instruction as usize, Some(step))).collect();
        lines.extend(self.has_diverged.then(|| "warning: foreign code did not do the same again in the replay".into()));
        if sight.outcome.is_some() {
            lines.push(format!("{} after {}", verdict_word(case.outcome.verdict), counted(sight.stop.tick, "tick")));
            lines.extend(case.explanation_unless_passed().into_iter().map(|line| format!("  {line}")));
        } else {
            lines.push(self.headline());
        }
        lines.extend(self.answer_lines().into_iter().map(|line| format!("  {line}")));
        lines
    }

    fn headline(&self) -> String {
        let (tick, model) = (self.sight.stop.tick, self.case.model());
        let lead = if self.reason == Reason::Interrupted { "interrupted at " } else { "" };
        let mut line = format!("{lead}tick {tick} ({})", format_duration(tick as i64 * model.tick));
        match self.next_step() {
            Some(NextStep { number, place }) => {
                line += &format!(", step {number}, line {}: {}", place.line, place.source)
            }
            None => line.extend(self.states().into_iter().map(|state| format!(", {state}"))),
        }
        let active = model.faults.iter().filter(|fault| self.is_set(fault.active));
        line.extend(active.map(|fault| format!(" [{} is active]", fault.name)));
        printable(&line).into()
    }

    pub fn answer_lines(&self) -> Vec<String> {
        let line = |Answer { expression, text, error, .. }| match text {
            Some(text) => format!("{expression} = {text}"),
            None => format!("{expression} has no value: {}", error.unwrap_or_default()),
        };
        self.answers().map(|answer| printable(&line(answer)).into()).collect()
    }

    /// Those whose names contain a text.
    pub fn signal_lines(&self, text: &str) -> Vec<String> {
        let named = self.signals().into_iter().filter(|&(id, _)| self.case.model().signals[id].name.contains(text));
        named.map(|(id, word)| printable(&self.case.value(id, word)).into()).collect()
    }

    /// Every step of the scenario, with what has become of it.
    pub fn step_lines(&self) -> Vec<String> {
        let mut ended = self.sight.steps.iter().peekable();
        let steps = 0..self.case.scenario().instructions.len();
        steps.map(|index| self.step_line(index, ended.next_if(|step| step.instruction as usize == index))).collect()
    }

    fn step_line(&self, index: usize, ended: Option<&StepOutcome>) -> String {
        let place = Place::with_own_text(self.case.run.sources, self.case.scenario().instructions[index].span);
        let status = match ended.map(|step| step.status) {
            None if self.next_step().is_some_and(|next| next.number == index + 1) => "=>",
            None => "",
            Some(StepStatus::Done) => "done",
            Some(StepStatus::Passed) => "passed",
            Some(StepStatus::Unmet) => "unmet",
            Some(status) if status.is_failure() => "failed",
            Some(_) => "not run",
        };
        printable(&format!("{status:>7} step {}, line {}: {}", index + 1, place.line, place.source)).into()
    }
}

/// What `debug --json` prints, a state to a line as the commands come.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Debugged<'a> {
    /// The first, and then one for each command.
    states: Vec<DebugState<'a>>,
}
