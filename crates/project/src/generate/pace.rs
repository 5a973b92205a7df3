//! Finds the inputs that `--dwell` and `--rate` name.

use super::GenerateOptions;
use ironbird_coverage::Pace;
use ironbird_diagnostic::Diagnostic;
use ironbird_generate::codes;
use ironbird_ir::format_duration;
use ironbird_ir::model::{Model, SignalId, Type};

/// For each model. A dwell time for one input takes the place of the one for all.
pub(super) fn resolve(models: &[Model], options: &GenerateOptions) -> Result<Vec<Vec<Pace>>, Diagnostic> {
    let inputs: Vec<_> =
        models.iter().flat_map(|model| model.free_inputs().into_iter().map(|id| &model.signals[id])).collect();
    let dwelling = options.dwells.iter().filter_map(|(name, _)| Some((name.as_ref()?, false)));
    for (name, is_rate) in dwelling.chain(options.rates.iter().map(|(name, _)| (name, true))) {
        let refuse = |why| Diagnostic::error(codes::BAD_PACE, format!("`{name}` {why}"));
        match inputs.iter().find(|input| is_meant(name, &input.name)) {
            None => return Err(refuse("is no free input").suggest(name, inputs.iter().map(|input| &*input.name))),
            Some(input) if is_rate && !matches!(input.ty, Type::Int | Type::Real) => {
                return Err(
                    refuse("is no number, so it has no rate").hint("`--dwell` keeps it from changing too often")
                );
            }
            Some(_) => {}
        }
    }
    let paces =
        |model: &Model| model.free_inputs().into_iter().filter_map(|input| pace(model, input, options)).collect();
    Ok(models.iter().map(paces).collect())
}

/// An array's name stands for all its elements.
fn is_meant(written: &str, name: &str) -> bool {
    name.strip_prefix(written).is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}

fn pace(model: &Model, input: SignalId, options: &GenerateOptions) -> Option<Pace> {
    let signal = &model.signals[input];
    let dwells =
        options.dwells.iter().filter(|(name, _)| name.as_ref().is_none_or(|name| is_meant(name, &signal.name)));
    let dwell = dwells.max_by_key(|(name, _)| name.is_some()).map_or(0, |(_, dwell)| dwell.as_nanos() as i64);
    let rate = options.rates.iter().rfind(|(name, _)| is_meant(name, &signal.name)).map(|&(_, rate)| rate);
    let rate = rate.filter(|_| matches!(signal.ty, Type::Int | Type::Real));
    (dwell > model.tick || rate.is_some()).then_some(Pace { input, dwell, rate })
}

/// As the options would be written.
pub(super) fn describe(options: &GenerateOptions) -> Vec<String> {
    let dwells = options.dwells.iter().map(|(input, time)| {
        let input = input.as_ref().map(|input| format!("{input}=")).unwrap_or_default();
        format!("--dwell {input}{}", format_duration(time.as_nanos() as i64).replace(' ', ""))
    });
    dwells.chain(options.rates.iter().map(|(input, rate)| format!("--rate {input}={rate}"))).collect()
}
