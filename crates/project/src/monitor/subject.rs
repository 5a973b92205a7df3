//! Which requirements are judged, and what they need of a recording.

use super::Monitoring;
use crate::tables::read_recording;
use ironbird_diagnostic::Diagnostic;
use ironbird_formats::codes::BAD_MONITORING;
use ironbird_formats::number::Notation;
use ironbird_formats::quantity::{Decoder, Quantity};
use ironbird_formats::recording::{Options, Receiver, Remarks, Wanted};
use ironbird_ir::model::{Model, SignalId, Type};
use ironbird_ir::plan::Plan;
use std::path::Path;

pub(super) struct Subject<'a> {
    pub model: &'a Model,
    pub requirements: Vec<usize>,
    pub signals: Vec<SignalId>,
    /// One for each signal.
    pub wanted: Vec<Wanted>,
    pub options: Options,
    pub robustness: bool,
}

impl<'a> Subject<'a> {
    pub fn new(plan: &'a Plan, monitoring: &Monitoring) -> Result<Self, Diagnostic> {
        let model = system(plan, monitoring)?;
        let requirements = requirements(model, &monitoring.requirements)?;
        let signals = ironbird_monitor::needed_signals(model, &requirements);
        let (sources, ages) =
            (pairs(model, &monitoring.mappings, "--map")?, pairs(model, &monitoring.max_ages, "--max-age")?);
        if let Some((_, column)) = sources.iter().find(|(signal, _)| signal.is_none()) {
            return Err(refusal(format!("`--map {column}` names no signal")).hint("write `--map SIGNAL=COLUMN`"));
        }
        let ages =
            ages.into_iter().map(|(signal, age)| Ok((signal, age_of(age)?))).collect::<Result<Vec<_>, Diagnostic>>()?;
        let wanted = signals.iter().map(|&signal| {
            let source = given(&sources, Some(signal)).map(String::from);
            let is_static = model.signals[signal].is_static();
            let max_age = given(&ages, Some(signal)).or(given(&ages, None).filter(|_| !is_static));
            Wanted {
                quantity: Quantity::of(model, signal),
                is_optional: is_static && source.is_none(),
                source,
                max_age,
            }
        });
        let (wanted, options) = (wanted.collect(), options(model, monitoring)?);
        Ok(Self { model, requirements, signals, wanted, options, robustness: monitoring.robustness })
    }

    /// Streams the signals of a recording.
    pub fn read(&self, path: &Path, options: Options, receiver: &mut dyn Receiver) -> Result<Remarks, Diagnostic> {
        read_recording(path, &self.wanted, options, receiver)
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        self.requirements
            .is_empty()
            .then(|| Diagnostic::warning(BAD_MONITORING, "there is no formal requirement to judge"))
    }
}

fn system<'a>(plan: &'a Plan, monitoring: &Monitoring) -> Result<&'a Model, Diagnostic> {
    let is_chosen = |id: &String| monitoring.requirements.is_empty() || monitoring.requirements.contains(id);
    let is_meant = |model: &&Model| match &monitoring.system {
        Some(name) => model.name == *name,
        None => {
            model.requirements.iter().any(|requirement| requirement.formula.is_some() && is_chosen(&requirement.id))
        }
    };
    let meant: Vec<_> = plan.models.iter().filter(is_meant).collect();
    match (meant.as_slice(), &monitoring.system) {
        ([model], _) => Ok(model),
        ([], Some(name)) => Err(refusal(format!("there is no system `{name}`"))
            .suggest(name, plan.models.iter().map(|model| model.name.as_str()))),
        ([], None) => plan.models.first().ok_or_else(|| refusal("the project has no system")),
        ([one, other, ..], _) => {
            let error = refusal(format!("both `{}` and `{}` have requirements", one.name, other.name));
            Err(error.hint(format!("say what was recorded, as in `--system {}`", one.name)))
        }
    }
}

fn requirements(model: &Model, ids: &[String]) -> Result<Vec<usize>, Diagnostic> {
    let all = &model.requirements;
    for id in ids {
        match all.iter().find(|requirement| requirement.id == *id) {
            Some(requirement) if requirement.formula.is_some() => {}
            Some(_) => return Err(refusal(format!("`{id}` is informal, so no recording can show it"))),
            None => {
                let error = refusal(format!("`{}` has no requirement `{id}`", model.name));
                return Err(error.suggest(id, all.iter().map(|requirement| requirement.id.as_str())));
            }
        }
    }
    Ok((0..all.len())
        .filter(|&index| all[index].formula.is_some() && (ids.is_empty() || ids.contains(&all[index].id)))
        .collect())
}

type Pair<T> = (Option<SignalId>, T);

/// Reads `SIGNAL=VALUE`, or a value alone.
fn pairs<'t>(model: &Model, texts: &'t [String], option: &str) -> Result<Vec<Pair<&'t str>>, Diagnostic> {
    let mut pairs: Vec<Pair<&str>> = Vec::new();
    for text in texts {
        let (name, value) = text
            .split_once('=')
            .map_or((None, text.as_str()), |(name, value)| (Some(name.trim().replace('`', "")), value));
        let signal = name.map(|name| {
            let unknown = || refusal(format!("`{option} {text}`: there is no signal `{name}`"));
            let found = model.signals.iter().find(|(_, signal)| signal.name == name).map(|(id, _)| model.behind(id));
            found.ok_or_else(|| unknown().suggest(&name, model.signals.values().map(|signal| signal.name.as_str())))
        });
        let signal = signal.transpose()?;
        if given(&pairs, signal).is_some() {
            return Err(refusal(format!("`{option} {text}` speaks of the same as an earlier `{option}`")));
        }
        pairs.push((signal, value.trim()));
    }
    Ok(pairs)
}

fn given<T: Copy>(pairs: &[Pair<T>], signal: Option<SignalId>) -> Option<T> {
    pairs.iter().find(|(named, _)| *named == signal).map(|&(_, value)| value)
}

fn options(model: &Model, monitoring: &Monitoring) -> Result<Options, Diagnostic> {
    let from = monitoring.from.as_deref().map(|text| time(text, "--from")).transpose()?;
    let to = monitoring.to.as_deref().map(|text| time(text, "--to")).transpose()?;
    if from.zip(to).is_some_and(|(from, to)| from > to) {
        return Err(refusal("`--to` is before `--from`"));
    }
    let notation = monitoring.decimal_comma.map(|comma| if comma { Notation::COMMA } else { Notation::POINT });
    Ok(Options { time: monitoring.time.clone(), notation, from, to, tick: model.tick, ..Options::default() })
}

fn age_of(text: &str) -> Result<i64, Diagnostic> {
    Some(time(text, "--max-age")?).filter(|&age| age >= 0).ok_or_else(|| refusal("`--max-age` cannot be negative"))
}

/// As a recording's time column may spell it.
fn time(text: &str, option: &str) -> Result<i64, Diagnostic> {
    let time =
        Decoder::new(Quantity::new("time", Type::Duration), None)?.text(text.trim(), &mut Notation::POINT.clone());
    let invalid =
        || refusal(format!("`{option} {text}` is no time")).hint("write one such as `1.5s`, `200ms` or `12:30:05`");
    time.ok().flatten().map(|time| time as i64).ok_or_else(invalid)
}

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(BAD_MONITORING, message)
}
