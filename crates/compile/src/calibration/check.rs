//! Refuses the changes that would be lost on their way to the code.

use crate::report::error;
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_formats::a2l::codes::{BAD_CALIBRATION, UNREACHED_OBJECT};
use ironbird_ir::lower::Demands;
use ironbird_ir::model::{Model, SignalId};
use ironbird_ir::plan::Plan;

pub(crate) fn check_changes(plan: &Plan) -> Vec<Diagnostic> {
    let calibrating =
        plan.scenarios.iter().filter(|scenario| !plan.models[scenario.model].calibration.shown.is_empty());
    let found = calibrating.filter_map(|scenario| {
        let model = &plan.models[scenario.model];
        let (calibration, demands) = (&model.calibration, Demands::of(model, [scenario]));
        let name = |signal: &SignalId| &model.signals[*signal].name;
        let bypass = demands.tuned.iter().chain(&demands.injected).find(|signal| calibration.shown.contains(signal));
        let is_calibrated =
            |param| calibration.driven.get(param).is_some_and(|drive| demands.tuned.contains(&drive.request));
        let message = match (bypass, demands.tuned.iter().find(|&param| is_calibrated(param))) {
            (Some(shown), _) => {
                format!("only `tune`, `sweep` and `open` can change an A2L value such as `{}`", name(shown))
            }
            (_, Some(param)) => format!("this scenario changes `{}` both directly and by calibration", name(param)),
            _ => return None,
        };
        Some(error(BAD_CALIBRATION, scenario.span, message))
    });
    found.collect()
}

/// For a signal that nothing computes or heeds, if it is of an `a2l` part.
pub(crate) fn explain_unreached(model: &Model, signal: SignalId, span: Span) -> Option<Diagnostic> {
    let signal = &model.signals[signal];
    let is_own = model.calibration.shown.iter().any(|&shown| model.signals[shown].instance == signal.instance);
    let message = format!("`{}` is tied to nothing that runs in this profile", signal.name.replace(".requested", ""));
    is_own.then(|| {
        error(UNREACHED_OBJECT, span, message).hint("tie it among the arguments of `a2l`: `Name = part.member`")
    })
}
