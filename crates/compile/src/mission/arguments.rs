//! The basic segments, and how a call's arguments find their places.

use crate::codes;
use crate::report::{duplicate, error};
use ironbird_diagnostic::Diagnostic;
use ironbird_syntax::ast::{Expr, Instance};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basic {
    Set,
    Hold,
    Ramp,
    Slope,
    Step,
    Sine,
    Pulse,
    Chirp,
    Noise,
    Table,
    Recording,
    Expr,
}

/// Each with how many arguments it needs, and the names of all that it takes.
const BASICS: [(&str, Basic, usize, &[&str]); 12] = [
    ("set", Basic::Set, 1, &["value"]),
    ("hold", Basic::Hold, 0, &[]),
    ("ramp", Basic::Ramp, 1, &["to"]),
    ("slope", Basic::Slope, 1, &["rate"]),
    ("step", Basic::Step, 1, &["by"]),
    ("sine", Basic::Sine, 2, &["amplitude", "period"]),
    ("pulse", Basic::Pulse, 2, &["value", "width", "period"]),
    ("chirp", Basic::Chirp, 3, &["amplitude", "from", "to"]),
    ("noise", Basic::Noise, 1, &["sigma"]),
    ("table", Basic::Table, 2, &["times", "values", "offset", "scale", "stretch"]),
    ("recording", Basic::Recording, 1, &["file", "column", "from", "to", "offset", "scale", "stretch"]),
    ("expr", Basic::Expr, 1, &["value"]),
];

/// `others` are the names that a misspelt one may also be.
pub fn bind_basic<'c, 'o>(
    call: &'c Instance,
    others: impl IntoIterator<Item = &'o str>,
) -> Result<(Basic, Vec<Option<&'c Expr>>), Diagnostic> {
    let name = &call.component;
    let Some(&(_, basic, needed, names)) = BASICS.iter().find(|(known, ..)| *known == name.text) else {
        let basics = BASICS.map(|(known, ..)| known);
        let unknown = error(codes::UNKNOWN_NAME, name.span, format!("there is no segment `{}`", name.text));
        let unknown = unknown.hint(format!("the basic segments are `{}`", basics.join("`, `")));
        return Err(unknown.suggest(&name.text, others.into_iter().chain(basics)));
    };
    let wanted: Vec<_> = names.iter().enumerate().map(|(at, &name)| (name, at < needed)).collect();
    Ok((basic, bind(&wanted, call)?))
}

/// `wanted` are names, each with whether it must be given. An argument without a name goes by its position.
pub fn bind<'c>(wanted: &[(&str, bool)], call: &'c Instance) -> Result<Vec<Option<&'c Expr>>, Diagnostic> {
    let names = || wanted.iter().map(|&(name, _)| name);
    let mistake = |span, problem: String| {
        let (function, names) = (&call.component.text, names().collect::<Vec<_>>().join(", "));
        error(codes::BAD_ARGUMENT, span, format!("`{function}` {problem}")).hint(format!("it is `{function}({names})`"))
    };
    let mut given: Vec<Option<&Expr>> = vec![None; wanted.len()];
    for (position, arg) in call.args.iter().enumerate() {
        let place = match &arg.name {
            Some(name) => (names().position(|known| known == name.text))
                .ok_or_else(|| mistake(name.span, format!("has no argument `{}`", name.text)))?,
            None if position < wanted.len() => position,
            None => return Err(mistake(arg.span, "has too many arguments".into())),
        };
        if let Some(first) = given[place].replace(&arg.value) {
            return Err(duplicate(format_args!("`{}`", wanted[place].0), arg.span, first.span));
        }
    }
    match wanted.iter().zip(&given).find(|&(&(_, needed), given)| needed && given.is_none()) {
        Some(((name, _), _)) => Err(mistake(call.span, format!("needs its `{name}`"))),
        None => Ok(given),
    }
}
