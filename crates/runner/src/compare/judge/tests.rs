use super::*;
use ironbird_ir::Id;

/// The first tick beyond tolerance, between signals written as digits from tick 0.
fn first_beyond(ty: Type, leading: u64, lagging: u64, reference: &str, actual: &str) -> Option<u64> {
    let mut judge = Judge::new(Id::new(0), ty, Tolerance { leading, lagging, ..Tolerance::default() });
    let word = |digit: u8| {
        if ty == Type::Real { (f64::from(digit - b'0') - 4.0).to_bits() } else { (digit - b'0').into() }
    };
    reference.bytes().zip(actual.bytes()).for_each(|(reference, actual)| judge.take(word(reference), word(actual)));
    judge.finish().first_beyond.map(|excess| excess.tick)
}

#[test]
fn a_shift_is_allowed_only_in_its_direction_and_up_to_its_length() {
    for (leading, lagging, reference, actual, expected) in [
        (0, 1, "0011100", "0001110", None),
        (1, 0, "0011100", "0001110", Some(2)),
        (0, 1, "0011100", "0000111", Some(2)),
        (1, 0, "0001110", "0011100", None),
        (0, 2, "0123456", "0001234", None),
        (1, 0, "0123456", "0234567", None),
        (2, 2, "0001000", "0000000", Some(3)),
        (2, 2, "0000000", "0001000", Some(3)),
        (9, 9, "0111", "0222", Some(1)),
        (0, 1, "0000", "0001", Some(3)),
    ] {
        for ty in [Type::Int, Type::Real] {
            assert_eq!(first_beyond(ty, leading, lagging, reference, actual), expected, "{reference} {actual}");
        }
    }
}

/// Each pair is the reference and the signal's own value, from tick 0.
fn of_reals(tolerance: Tolerance, pairs: &[(f64, f64)]) -> Difference {
    let mut judge = Judge::new(Id::new(0), Type::Real, tolerance);
    pairs.iter().for_each(|(reference, actual)| judge.take(reference.to_bits(), actual.to_bits()));
    judge.finish()
}

#[test]
fn the_larger_tolerance_applies_up_to_its_very_end() {
    let tolerance = Tolerance { absolute: 1.0, relative: 0.25, ..Tolerance::default() };
    for (reference, actual, is_beyond) in [
        (0.0, -1.0, false),
        (0.0, 1.5, true),
        (-8.0, -10.0, false),
        (-8.0, -10.5, true),
        (8.0, f64::NAN, true),
        (8.0, f64::INFINITY, true),
    ] {
        let found = of_reals(tolerance, &[(0.0, 0.0), (reference, actual)]);
        assert_eq!(found.first_beyond.is_some(), is_beyond, "{reference} {actual}");
    }
}

#[test]
fn only_a_real_may_have_a_rounding_error() {
    for (earlier, reference, actual, is_beyond) in [
        ((0.0, 0.0), 1e6, 1e6 + 5e-4, false),
        ((0.0, 0.0), 1e6, 1e6 + 2e-3, true),
        ((0.0, 0.0), 0.0, 5e-7, true),
        ((-1e6, -1e6), 0.0, 5e-7, false),
        ((1e6, 1e6 + 1e-5), 0.0, 5e-7, false),
        ((1e6, 1e6), 0.0, 2e-6, true),
    ] {
        let found = of_reals(Tolerance::default(), &[earlier, (1e-9, 1e-9), (reference, actual)]);
        assert_eq!(found.first_beyond.map(|excess| excess.tick), is_beyond.then_some(2), "{earlier:?} {actual}");
    }
    let mut judge = Judge::new(Id::new(0), Type::Int, Tolerance::default());
    [1 << 62, (1 << 62) + 1].into_iter().for_each(|actual| judge.take(1 << 62, actual));
    assert_eq!(judge.finish().first_beyond, Some(Excess { tick: 1, reference: 1 << 62, actual: (1 << 62) + 1 }));
}

#[test]
fn the_first_excess_and_the_first_maximum_are_kept_and_tick_0_is_neither() {
    let found = of_reals(Tolerance::default(), &[(0.0, 9.0), (1.0, 1.0), (1.0, 2.0), (1.0, 4.0), (1.0, -2.0)]);
    assert_eq!((found.first_beyond.map(|excess| excess.tick), found.maximum, found.maximum_at), (Some(2), 3.0, 3));
}

/// The rule as the manual gives it, with nothing carried from tick to tick.
fn naive(is_number: bool, leading: usize, lagging: usize, reference: &[u8], actual: &[u8]) -> Option<u64> {
    let is_met = |tick: usize, value: u8, other: &[u8], behind: usize, ahead: usize| {
        let window = &other[tick.saturating_sub(behind)..other.len().min(tick + ahead + 1)];
        let is_between = window.iter().any(|&one| one < value) && window.iter().any(|&one| one > value);
        (window.contains(&value) || is_number && is_between, tick + ahead >= other.len() && tick >= ahead)
    };
    let is_beyond = |&tick: &usize| {
        let (own, is_reference_open) = is_met(tick, actual[tick], reference, lagging, leading);
        let (theirs, is_own_open) = is_met(tick, reference[tick], actual, leading, lagging);
        !(own && (theirs || is_own_open) || theirs && is_reference_open)
    };
    (1..reference.len()).find(is_beyond).map(|tick| tick as u64)
}

#[test]
fn windows_agree_with_the_naive_rule() {
    let digits =
        |number: u32| String::from_iter((0..6).map(|at| ['1', '3', '6'][(number / 3u32.pow(at) % 3) as usize]));
    for pair in (0..729 * 729).step_by(499) {
        let (reference, actual) = (digits(pair / 729), digits(pair % 729));
        for (leading, lagging) in [(0, 1), (1, 0), (1, 1), (2, 1), (0, 3)] {
            for (ty, is_number) in [(Type::Real, true), (Type::Enum(Id::new(0)), false)] {
                let expected = naive(is_number, leading, lagging, reference.as_bytes(), actual.as_bytes());
                let found = first_beyond(ty, leading as u64, lagging as u64, &reference, &actual);
                assert_eq!(found, expected, "{reference} {actual} {leading} {lagging} {ty:?}");
            }
        }
    }
}

#[test]
fn a_number_may_pass_between_two_values_but_a_variant_may_not() {
    assert_eq!(first_beyond(Type::Int, 0, 1, "002222", "001222"), None);
    assert_eq!(first_beyond(Type::Real, 0, 1, "116666", "115666"), None);
    assert_eq!(first_beyond(Type::Enum(Id::new(0)), 0, 1, "002222", "001222"), Some(2));
}

#[test]
fn ints_and_durations_differ_by_their_signed_values() {
    for ty in [Type::Int, Type::Duration] {
        let mut judge = Judge::new(Id::new(0), ty, Tolerance { absolute: 2.0, ..Tolerance::default() });
        [1, -1, -2].into_iter().for_each(|actual: i64| judge.take(1, actual as Word));
        let found = judge.finish();
        assert_eq!((found.first_beyond.map(|excess| excess.tick), found.maximum), (Some(2), 3.0));
    }
}
