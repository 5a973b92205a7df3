//! The source text of a first system and scenario around an FMU.

use ironbird_ir::foreign::{Interface, Port, PortRole, PortType};
use ironbird_ir::{Value, format_duration};
use ironbird_syntax::spell_name;

const MOST_CHECKS: usize = 8;
const MOST_TICKS: i64 = 10_000;
const USUAL_TICK: i64 = 10_000_000;
const USUAL_TICKS: i64 = 100;

pub(super) struct Bench<'a> {
    pub file: &'a str,
    tick: i64,
    pub ticks: u64,
    /// An input, and a value that moves it off its start.
    pub stimulus: Option<(String, Value)>,
    /// Each input, and its start value.
    inputs: Vec<(String, Value)>,
    checked: Vec<String>,
}

impl<'a> Bench<'a> {
    pub fn new(file: &'a str, interface: &Interface) -> Self {
        let fixed_step = interface.fixed_step.filter(|&step| step > 0);
        let fits = |tick: &i64| *tick > 0 && fixed_step.is_none_or(|step| tick % step == 0);
        let tick = interface.suggested_tick.filter(fits).or(fixed_step).unwrap_or(USUAL_TICK);
        let ticks = interface.suggested_length.map_or(USUAL_TICKS, |length| length / tick).clamp(1, MOST_TICKS);
        let ports = |role| interface.ports.iter().filter(move |port| port.role == role && is_simple(port));
        let role = if ports(PortRole::Output).next().is_some() { PortRole::Output } else { PortRole::Local };
        Self {
            file,
            tick,
            ticks: ticks as u64,
            stimulus: ports(PortRole::Input).find_map(|port| Some((path(port), nudge(port)?))),
            inputs: ports(PortRole::Input).filter_map(|port| Some((path(port), *port.start.first()?))).collect(),
            checked: ports(role).take(MOST_CHECKS).map(path).collect(),
        }
    }

    /// Text whose checks always hold, and observe one port each.
    pub fn probing(&self) -> String {
        self.text("", |port| Some(format!("{port} == {port}")))
    }

    /// Text that checks the values which the probing text observed.
    pub fn expecting(&self, values: &[Value]) -> String {
        let doc = "/// These values were recorded from the FMU, so they show when its behaviour changes.\n\
                   /// Replace them with what your requirements demand.\n";
        let mut rest = values.iter();
        self.text(if values.is_empty() { "" } else { doc }, |port| rest.next().map(|&value| condition(port, value)))
    }

    fn text(&self, doc: &str, mut condition: impl FnMut(&str) -> Option<String>) -> String {
        let length = |ticks: u64| format_duration(self.tick.saturating_mul(ticks as i64));
        let moved = |input: &(String, Value)| self.stimulus.as_ref().filter(|(port, _)| *port == input.0);
        let inputs = self.inputs.iter().map(|input| moved(input).unwrap_or(input));
        let mut steps: String = inputs.map(|(port, value)| format!("  set {port} = {value}\n")).collect();
        // Many plants end at rest, where a model that does nothing would pass too. So check early as well.
        let early = self.ticks / 10;
        for ticks in [early, self.ticks - early].into_iter().filter(|&ticks| ticks > 0) {
            steps += &format!("  run {}\n", length(ticks));
            steps.extend(self.checked.iter().filter_map(|port| Some(format!("  check {}\n", condition(port)?))));
        }
        let (file, tick, total) = (self.file, length(1), length(self.ticks));
        format!(
            "system Bench {{\n  tick {tick}\n  part plant: fmu(\"{file}\")\n}}\n\n\
             {doc}scenario \"Response over {total}\" {{\n{steps}}}\n"
        )
    }
}

fn is_simple(port: &Port) -> bool {
    let can_be_quoted = !port.name.contains(|c: char| c == '`' || c.is_control());
    port.shape.is_empty() && !matches!(port.ty, PortType::Enum(_) | PortType::Text) && can_be_quoted
}

fn path(port: &Port) -> String {
    format!("plant.{}", spell_name(&port.name))
}

fn nudge(port: &Port) -> Option<Value> {
    let value = match *port.start.first()? {
        Value::Bool(start) => Value::Bool(!start),
        Value::Int(start) => Value::Int(start.checked_add(1)?),
        Value::Real(start) => Value::Real(start + 1.0),
    };
    port.range.is_none_or(|range| range.contains(value)).then_some(value)
}

/// A real is expected to about one part in 10,000, which leaves room for another platform's build of the FMU.
fn condition(port: &str, value: Value) -> String {
    match value {
        Value::Bool(true) => port.into(),
        Value::Bool(false) => format!("not {port}"),
        Value::Int(value) => format!("{port} == {value}"),
        Value::Real(value) => {
            let digits = format!("{value:.5e}");
            let exponent = digits.rsplit('e').next().and_then(|exponent| exponent.parse::<i32>().ok()).unwrap_or(0);
            if value == 0.0 || exponent < -9 {
                return format!("{port} == 0 +- 1e-9");
            }
            format!("{port} == {} +- 1e{}", Value::Real(digits.parse().unwrap_or(value)), exponent - 4)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tolerance_follows_magnitude() {
        assert_eq!(condition("y", Value::Real(8.646647167)), "y == 8.64665 +- 1e-4");
        assert_eq!(condition("y", Value::Real(-120_000.4)), "y == -120000 +- 1e1");
        assert_eq!(condition("y", Value::Real(2.2e-308)), "y == 0 +- 1e-9");
    }
}
