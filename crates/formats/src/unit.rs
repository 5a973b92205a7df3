//! Units of measure, and conversion between them.

/// Powers of the metre, kilogram, second, ampere, kelvin, mole and radian.
type Dimension = [i8; 7];

/// In SI units, one of it is `numerator / denominator * 10^exponent`. Keeping these apart keeps round values round.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Unit {
    numerator: f64,
    denominator: f64,
    exponent: i32,
    dimension: Dimension,
}

/// Multiplies by `10^exponent * numerator / denominator`, and adds `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    pub(crate) exponent: i32,
    numerator: f64,
    denominator: f64,
    offset: f64,
}

const ONE: Unit = Unit { numerator: 1.0, denominator: 1.0, exponent: 0, dimension: [0; 7] };
const BASE: [&str; 7] = ["m", "kg", "s", "A", "K", "mol", "rad"];
const PREFIXED: [&str; 21] = [
    "m", "g", "s", "A", "K", "mol", "rad", "N", "Pa", "bar", "J", "W", "Wh", "Ah", "V", "Ohm", "Ω", "Hz", "l", "L",
    "Nm",
];
const PREFIXES: [(&str, i32); 11] = [
    ("n", -9),
    ("u", -6),
    ("µ", -6),
    ("μ", -6),
    ("m", -3),
    ("c", -2),
    ("d", -1),
    ("h", 2),
    ("k", 3),
    ("M", 6),
    ("G", 9),
];

/// Spellings, then numerator, denominator and power of ten in terms of another unit. Words match in any letter case.
const DEFINITIONS: &[(&[&str], f64, f64, i32, &str)] = &[
    (&["%", "percent"], 1.0, 1.0, -2, "1"),
    (&["ppm"], 1.0, 1.0, -6, "1"),
    (&["g", "gram"], 1.0, 1.0, -3, "kg"),
    (&["t", "tonne"], 1.0, 1.0, 3, "kg"),
    (&["lb", "lbs", "lbm"], 45_359_237.0, 1.0, -8, "kg"),
    (&["S", "sec", "secs", "second", "seconds"], 1.0, 1.0, 0, "s"),
    (&["MS", "msec", "millisecond", "milliseconds"], 1.0, 1.0, -3, "s"),
    (&["usec", "microsecond", "microseconds"], 1.0, 1.0, -6, "s"),
    (&["nsec", "nanosecond", "nanoseconds"], 1.0, 1.0, -9, "s"),
    (&["min", "minute", "minutes"], 60.0, 1.0, 0, "s"),
    (&["h", "hr", "hour", "hours"], 3600.0, 1.0, 0, "s"),
    (&["Hz"], 1.0, 1.0, 0, "1/s"),
    (&["meter", "metre", "meters", "metres"], 1.0, 1.0, 0, "m"),
    (&["in", "inch"], 254.0, 1.0, -4, "m"),
    (&["ft", "feet"], 3048.0, 1.0, -4, "m"),
    (&["mi", "mile", "miles"], 1_609_344.0, 1.0, -3, "m"),
    (&["nmi", "NM"], 1852.0, 1.0, 0, "m"),
    (&["kph", "kmh", "km/h"], 1.0, 3600.0, 3, "m/s"),
    (&["mph"], 1.0, 1.0, 0, "mi/h"),
    (&["kt", "kts", "kn", "knot", "knots"], 1.0, 1.0, 0, "nmi/h"),
    (&["l", "L", "litre", "liter"], 1.0, 1.0, -3, "m3"),
    (&["N"], 1.0, 1.0, 0, "kg*m/s2"),
    (&["lbf"], 980_665.0, 1.0, -5, "lb*m/s2"),
    (&["Nm", "J"], 1.0, 1.0, 0, "N*m"),
    (&["W", "watt"], 1.0, 1.0, 0, "J/s"),
    (&["Wh"], 1.0, 1.0, 0, "W*h"),
    (&["Ah"], 1.0, 1.0, 0, "A*h"),
    (&["V", "volt", "volts"], 1.0, 1.0, 0, "W/A"),
    (&["Ohm", "Ω"], 1.0, 1.0, 0, "V/A"),
    (&["Pa"], 1.0, 1.0, 0, "N/m2"),
    (&["bar"], 1.0, 1.0, 5, "Pa"),
    (&["mbar"], 1.0, 1.0, 2, "Pa"),
    (&["kPa"], 1.0, 1.0, 3, "Pa"),
    (&["atm"], 101_325.0, 1.0, 0, "Pa"),
    (&["psi"], 1.0, 1.0, 0, "lbf/in2"),
    (&["°", "deg", "degree", "degrees"], std::f64::consts::PI, 180.0, 0, "rad"),
    (&["rev"], std::f64::consts::TAU, 1.0, 0, "rad"),
    (&["rpm", "U/min", "r/min"], 1.0, 1.0, 0, "rev/min"),
    (CELSIUS, 1.0, 1.0, 0, "K"),
    (FAHRENHEIT, 5.0, 9.0, 0, "K"),
];
const CELSIUS: &[&str] = &["°C", "ºC", "℃", "degC", "deg C", "celsius"];
const FAHRENHEIT: &[&str] = &["°F", "ºF", "℉", "degF", "deg F", "fahrenheit"];

impl Conversion {
    pub const NONE: Self = Self { exponent: 0, numerator: 1.0, denominator: 1.0, offset: 0.0 };

    /// The error is the cause, in words.
    pub fn between(from: &str, to: &str) -> Result<Self, String> {
        if from.split_whitespace().collect::<String>() == to.split_whitespace().collect::<String>() {
            return Ok(Self::NONE);
        }
        let known = |text| {
            parse(text)
                .ok_or_else(|| format!("`{text}` is not a unit that ironbird can convert{}", crate::text::doubt(text)))
        };
        let (source, target) = (known(from)?, known(to)?);
        // Loggers write an engine's speed either way.
        if [[from, to], [to, from]].iter().any(|[a, b]| parse(a) == parse("rpm") && parse(b) == parse("1/min")) {
            return Ok(Self::NONE);
        }
        if source.dimension != target.dimension {
            return Err(format!("{from} and {to} measure different things"));
        }
        let Unit { mut numerator, mut denominator, exponent, .. } = source.times(target, -1).unwrap_or(ONE);
        if numerator == denominator {
            (numerator, denominator) = (1.0, 1.0);
        }
        let scale = Self { exponent, numerator, denominator, offset: 0.0 };
        Ok(Self {
            offset: freezing_point(to, target)
                .zip(freezing_point(from, source))
                .map_or(0.0, |(to, from)| to - scale.apply(from)),
            ..scale
        })
    }

    pub fn apply(&self, value: f64) -> f64 {
        self.finish(shift(value, self.exponent))
    }

    /// For a difference, such as a tolerance.
    #[must_use]
    pub fn without_offset(self) -> Self {
        Self { offset: 0.0, ..self }
    }

    /// Converts a value that the power of ten has been applied to.
    #[inline]
    pub(crate) fn finish(&self, value: f64) -> f64 {
        if self.is_power_of_ten() { value } else { value * self.numerator / self.denominator + self.offset }
    }

    pub(crate) fn is_power_of_ten(&self) -> bool {
        self.numerator == self.denominator && self.offset == 0.0
    }

    /// The factor beside the power of ten, if it is whole.
    pub(crate) fn whole_factor(&self) -> Option<i64> {
        let factor = self.numerator / self.denominator;
        (factor.fract() == 0.0 && self.offset == 0.0).then_some(factor as i64)
    }
}

/// Whether the text is a unit that can be converted.
pub fn is_known(text: &str) -> bool {
    parse(text).is_some()
}

/// Whether the text says that there is no unit.
pub fn is_none(text: &str) -> bool {
    ["", "-", "–", "--", "1", "0/1", "none", "bool", "boolean", "enum", "unit", "units"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
}

fn shift(value: f64, exponent: i32) -> f64 {
    let power = (0..exponent.abs()).fold(1.0, |power, _| power * 10.0);
    if exponent < 0 { value / power } else { value * power }
}

/// Where water freezes, on a scale of temperature.
fn freezing_point(text: &str, unit: Unit) -> Option<f64> {
    let text = text.trim_matches([' ', '(', ')']);
    match text {
        _ if unit.dimension != [0, 0, 0, 0, 1, 0, 0] => None,
        _ if is_among(text, CELSIUS) => Some(0.0),
        _ if is_among(text, FAHRENHEIT) => Some(32.0),
        _ => Some(shift(273.15, -unit.exponent)),
    }
}

fn is_among(text: &str, spellings: &[&str]) -> bool {
    spellings.iter().any(|word| *word == text || (word.len() > 2 && word.eq_ignore_ascii_case(text)))
}

impl Unit {
    fn times(mut self, other: Unit, power: i8) -> Option<Unit> {
        let (up, down) =
            if power < 0 { (other.denominator, other.numerator) } else { (other.numerator, other.denominator) };
        for _ in 0..power.unsigned_abs() {
            self.numerator *= up;
            self.denominator *= down;
        }
        self.exponent += other.exponent * i32::from(power);
        for (mine, theirs) in self.dimension.iter_mut().zip(other.dimension) {
            *mine = mine.checked_add(theirs.checked_mul(power)?)?;
        }
        Some(self)
    }
}

/// Products and quotients of powers. All that follows a `/` divides, as in `J/kg K`.
fn parse(text: &str) -> Option<Unit> {
    if let Some(unit) = symbol(text.trim()) {
        return Some(unit);
    }
    let mut unit = ONE;
    for (index, part) in split_outside_brackets(text, &['/']).enumerate() {
        let mut factors =
            split_outside_brackets(part, &['*', '.', '·', ' ']).filter(|factor| !factor.is_empty()).peekable();
        factors.peek().filter(|_| text.len() <= 32)?;
        for factor in factors.filter(|factor| *factor != "1") {
            let factor = factor.replace('²', "2").replace('³', "3");
            let (name, power) =
                factor.split_at(factor.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-').len());
            let power =
                if power.is_empty() { 1 } else { power.parse().ok().filter(|power| (-4..=4).contains(power))? };
            let name = name.trim_end_matches('^');
            let base =
                name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map_or_else(|| symbol(name), parse);
            unit = unit.times(base?, if index == 0 { power } else { -power })?;
        }
    }
    Some(unit)
}

fn split_outside_brackets<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && marks.contains(&c)
    })
}

fn symbol(text: &str) -> Option<Unit> {
    if let Some(index) = BASE.iter().position(|base| *base == text) {
        let mut unit = ONE;
        unit.dimension[index] = 1;
        return Some(unit);
    }
    if let Some(&(_, numerator, denominator, exponent, of)) = DEFINITIONS.iter().find(|entry| is_among(text, entry.0)) {
        return Unit { numerator, denominator, exponent, ..ONE }.times(parse(of)?, 1);
    }
    PREFIXES.iter().find_map(|&(prefix, exponent)| {
        let rest = text.strip_prefix(prefix).filter(|rest| PREFIXED.contains(rest))?;
        Unit { exponent, ..ONE }.times(symbol(rest)?, 1)
    })
}

#[cfg(test)]
mod tests {
    use super::Conversion;

    #[test]
    fn converts_round_values_to_round_values() {
        for (value, from, to, expected) in [
            (36.0, "km/h", "m/s", 10.0),
            (10.0, "m/s", "KM/H", 36.0),
            (5000.0, "mbar", "bar", 5.0),
            (2.0, "MPa", "Bar", 20.0),
            (100.0, "°C", "degF", 212.0),
            (273.15, "K", "°C", 0.0),
            (3.0, "°C/s", "K/min", 180.0),
            (1.0, "kWh", "kJ", 3600.0),
            (50.0, "%", "1", 0.5),
            (7.0, "m/s²", "m.s-2", 7.0),
            (10.0, "N/(km/h)", "N/(m/s)", 36.0),
            (2.0, "kN/(m/s)", "N.s/m", 2000.0),
            (3.0, "kJ/(kg K)", "J/kg K", 3000.0),
            (1.0, "(km/s)^2", "m2/s2", 1e6),
            (0.0, "(°C)", "K", 273.15),
            (900.0, "1/min", "rpm", 900.0),
            (180.0, "deg", "rad", std::f64::consts::PI),
            (4.0, "counts", "counts", 4.0),
        ] {
            assert_eq!(Conversion::between(from, to).unwrap().apply(value), expected, "{from} to {to}");
        }
    }

    #[test]
    fn refuses_what_it_cannot_convert() {
        for (from, to) in
            [("bar", "m"), ("counts", "V"), ("Hz", "rad/s"), ("barg", "bar"), ("m/", "m"), ("(km", "m"), ("g", "m/s2")]
        {
            assert!(Conversion::between(from, to).is_err(), "{from} to {to}");
        }
    }
}
