//! Times of day and dates, as nanoseconds.

use jiff::civil::DateTime;
use jiff::{Timestamp, tz::Offset};

/// `12:30:05.25` since midnight, or a date since 1970. `01/02/2027` is neither, since it names two days.
pub(crate) fn read(text: &str) -> Option<i64> {
    // Excel writes `30:05.2` for minutes and seconds. Without decimals, `12:30` could also be hours and minutes.
    let of_hour = || of_day(&format!("0:{text}")).filter(|_| text.contains(['.', ',']));
    of_day(text).or_else(of_hour).or_else(|| date(text)?.as_nanosecond().try_into().ok())
}

fn of_day(text: &str) -> Option<i64> {
    let (hours, rest) = text.split_once(':')?;
    let hours: u32 = hours.parse().ok()?;
    // The hours of an elapsed time go past 23.
    let rest: jiff::civil::Time = format!("00:{rest}").parse().ok().filter(|_| rest.contains(':'))?;
    let nanoseconds = rest.duration_since(jiff::civil::Time::MIN).as_nanos() as i64;
    i64::from(hours).checked_mul(3_600_000_000_000)?.checked_add(nanoseconds)
}

fn date(text: &str) -> Option<Timestamp> {
    let spelt = || {
        ["%d.%m.%Y %H:%M:%S%.f", "%Y/%m/%d %H:%M:%S%.f"]
            .iter()
            .find_map(|form| DateTime::strptime(form, text.replace(',', ".")).ok())
    };
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse().ok().or_else(spelt)?).ok())
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_clocks_and_dates() {
        assert_eq!(super::read("25:00:01,5"), Some(90_001_500_000_000));
        for text in ["1970-01-02 00:00:01.5", "1970-01-02T01:00:01.5+01:00", "02.01.1970 00:00:01,5"] {
            assert_eq!(super::read(text), Some(86_401_500_000_000), "{text}");
        }
        assert_eq!(super::read("01/02/2027 00:00:00"), None);
        assert_eq!(super::read("12:30"), None);
        assert_eq!(super::read("01:02.5"), Some(62_500_000_000));
    }
}
