//! Numbers as people write them: with either decimal mark, and perhaps with thousands grouped.

/// Exactly `digits * 10^exponent`, so that times and changes of unit do not round twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    pub digits: i128,
    pub exponent: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    NotANumber,
    /// Such as `1,234`, when nothing else tells the decimal mark.
    Ambiguous,
}

/// What a file has shown of its decimal mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notation {
    point: bool,
    comma: bool,
    /// The separator of cells, which makes one reading likelier.
    separator: u8,
}

pub(crate) const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];
const GROUPING: [char; 7] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’'];

impl Decimal {
    /// The nearest double to the number times `10^shift`.
    #[inline]
    pub fn real(self, shift: i32) -> f64 {
        let exponent = self.exponent + shift;
        match POWERS_OF_TEN.get(exponent.unsigned_abs() as usize) {
            // Both operands are exact, so the one operation rounds correctly.
            Some(power) if self.digits.unsigned_abs() < 1 << 53 => {
                let digits = self.digits as i64 as f64;
                if exponent < 0 { digits / power } else { digits * power }
            }
            _ => self.long_real(exponent),
        }
    }

    fn long_real(self, exponent: i32) -> f64 {
        let (mut text, mut length) = ([b'e'; 64], 0);
        for part in [itoa::Buffer::new().format(self.digits), "e", itoa::Buffer::new().format(exponent)] {
            text[length..][..part.len()].copy_from_slice(part.as_bytes());
            length += part.len();
        }
        std::str::from_utf8(&text[..length]).ok().and_then(|text| text.parse().ok()).unwrap_or(f64::NAN)
    }

    /// The nearest integer to the number times `factor * 10^shift`, and whether that is exact.
    pub fn whole(self, factor: i64, shift: i32) -> Option<(i64, bool)> {
        let (digits, exponent) = (self.digits.checked_mul(factor.into())?, self.exponent + shift);
        let (value, exact) = match 10_i128.checked_pow(exponent.unsigned_abs()) {
            _ if digits == 0 => (0, true),
            power if exponent >= 0 => (digits.checked_mul(power?)?, true),
            Some(power) => (digits.checked_add(digits.signum() * (power / 2))? / power, digits % power == 0),
            None => (0, false),
        };
        Some((value.try_into().ok()?, exact))
    }
}

impl Notation {
    /// For numbers that a program wrote, with a point.
    pub const POINT: Self = Self { point: true, comma: true, separator: b',' };
    pub const COMMA: Self = Self { point: false, comma: true, separator: b';' };

    pub(crate) fn beside(separator: u8) -> Self {
        Self { separator, ..Self::default() }
    }

    /// Reads a number, and learns from it.
    pub fn read(&mut self, text: &str) -> Result<Decimal, Unreadable> {
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i16>().or(Err(Unreadable::NotANumber))?)),
            None => (unsigned, None),
        };
        let (whole, mark, fraction) = self.split(mantissa, exponent.is_some())?;
        let is_number = (is_digits(whole) || is_grouped(whole, mark)) && is_digits(fraction);
        if !is_number || (whole.is_empty() && fraction.is_empty()) {
            return Err(Unreadable::NotANumber);
        }
        if exponent.is_some() || !is_grouped(mantissa, None) {
            self.point |= mark == Some('.');
            self.comma |= mark == Some(',');
        }
        let mut number = Decimal { digits: 0, exponent: i32::from(exponent.unwrap_or(0)) - fraction.len() as i32 };
        for digit in whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit) {
            if number.digits < 10_i128.pow(30) {
                number.digits = number.digits * 10 + i128::from(digit - b'0');
            } else {
                number.exponent += 1;
            }
        }
        if text.starts_with(['-', '−']) {
            number.digits = -number.digits;
        }
        Ok(number)
    }

    /// The mark that is known to start decimals, even before three digits.
    fn settled_mark(&self) -> Option<u8> {
        match (self.point, self.comma, self.separator) {
            (true, false, _) | (true, true, b',') => Some(b'.'),
            (false, true, _) => Some(b','),
            (false, false, separator) if separator != b';' => Some(b'.'),
            _ => None,
        }
    }

    /// That mark, if a number has shown it, so that reading more such numbers teaches nothing.
    pub(crate) fn shown_mark(&self) -> Option<u8> {
        self.settled_mark().filter(|&mark| mark != self.separator && (mark == b',' || self.point))
    }

    fn split<'a>(&self, mantissa: &'a str, scientific: bool) -> Result<(&'a str, Option<char>, &'a str), Unreadable> {
        let Some(at) = mantissa.rfind(['.', ',']) else { return Ok((mantissa, None, "")) };
        let mark = mantissa.as_bytes()[at];
        let decimal = (&mantissa[..at], Some(mark.into()), &mantissa[at + 1..]);
        if scientific || !is_grouped(mantissa, None) || self.settled_mark() == Some(mark) && is_digits(decimal.0) {
            return Ok(decimal);
        }
        let other_is_decimal = if mark == b'.' { self.comma && self.separator != b',' } else { self.point };
        if !is_digits(decimal.0) || (other_is_decimal && self.point != self.comma) {
            return Ok((mantissa, None, ""));
        }
        Err(Unreadable::Ambiguous)
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether digits stand in threes, parted by one character that is not the decimal mark.
fn is_grouped(text: &str, mark: Option<char>) -> bool {
    let Some(separator) = text.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let mut groups = text.split(separator);
    GROUPING.contains(&separator)
        && Some(separator) != mark
        && groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

pub fn read_bool(text: &str) -> Option<bool> {
    const WORDS: [(&str, &str); 5] =
        [("true", "false"), ("yes", "no"), ("on", "off"), ("wahr", "falsch"), ("vrai", "faux")];
    WORDS.iter().find_map(|(yes, no)| {
        (text.eq_ignore_ascii_case(yes) || text.eq_ignore_ascii_case(no)).then(|| text.eq_ignore_ascii_case(yes))
    })
}

/// Whether a cell says that it has no value.
pub fn is_missing(text: &str) -> bool {
    ["", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether the label of a logged value says that it is none.
pub(crate) fn marks_no_value(label: &str) -> bool {
    is_missing(label) || is_unavailable(label)
}

pub(crate) fn is_unavailable(label: &str) -> bool {
    ["sna", "invalid", "not available"].iter().any(|word| label.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last(separator: u8, cells: &[&str]) -> Result<f64, Unreadable> {
        let mut notation = Notation::beside(separator);
        cells.iter().map(|cell| notation.read(cell).map(|number| number.real(0))).collect::<Vec<_>>().pop().unwrap()
    }

    #[test]
    fn other_numbers_settle_the_decimal_mark() {
        assert_eq!(last(b';', &["1,5", "1,234"]), Ok(1.234));
        assert_eq!(last(b';', &["1,5", "1.234"]), Ok(1234.0));
        assert_eq!(last(b';', &["0.125", "1.234"]), Ok(1.234));
        assert_eq!(last(b',', &["1.5", "1,234"]), Ok(1234.0));
        assert_eq!(last(b',', &["1.234"]), Ok(1.234));
        for (separator, cells) in [(b';', &["1,234"][..]), (b';', &["1.234"]), (b'\t', &["1.234", "1,234"])] {
            assert_eq!(last(separator, cells), Err(Unreadable::Ambiguous), "{cells:?}");
        }
    }

    #[test]
    fn reads_every_spelling() {
        for (text, expected) in
            [("1.234,5", 1234.5), ("1 234.5", 1234.5), ("1,234,567", 1234567.0), ("−1,250E-2", -0.0125)]
        {
            assert_eq!(last(b';', &[text]), Ok(expected), "{text}");
        }
        assert_eq!(last(b',', &["0.30000000000000004"]), Ok(0.1 + 0.2));
        for text in ["", ".", "1.2.3", "1,2,3", "e5", "1e", "12 34", "--1", "1.234.5"] {
            assert_eq!(last(b';', &[text]), Err(Unreadable::NotANumber), "{text}");
        }
    }
}
