//! Each operator on intervals against the same on numbers, at the edges of its domain.

use super::{Interval, Number};
use ironbird_ir::Kind;
use ironbird_ir::op::{Binary, Function, Function2, Unary};

const REALS: [f64; 15] =
    [-1e300, -710.0, -2.5, -1.0, -0.5, -5e-324, 0.0, 5e-324, 0.1, 0.5, 1.0, 1.5, 709.0, 710.0, 1e300];
const INTS: [Number; 10] = [i64::MIN as Number, -(1 << 53) - 1, -7, -1, 0, 1, 3, (1 << 53) - 1, (1 << 53) + 1, 1 << 62];

/// Every run of neighbours.
fn runs<T>(values: &[T]) -> impl Iterator<Item = &[T]> {
    (1..=values.len()).flat_map(|len| values.windows(len))
}

fn reals(run: &[f64]) -> Interval {
    Interval::new(run[0], run[run.len() - 1])
}

fn ints(run: &[Number]) -> Interval {
    Interval::ints((run[0], run[run.len() - 1]))
}

/// A finite interval rules out a fault, so it has to be finite just where all the results are.
fn assert_holds(range: Interval, results: impl Iterator<Item = Option<u64>>, case: std::fmt::Arguments) {
    let results: Vec<f64> = results.map(|word| word.map_or(f64::NAN, f64::from_bits)).collect();
    assert_eq!(range.is_finite(), results.iter().all(|result| result.is_finite()), "{case}: {range:?}");
    for &result in results.iter().filter(|result| result.is_finite()) {
        assert!(Interval::new(result, result).lies_in(range), "{case}: {result} leaves {range:?}");
    }
}

#[test]
fn intervals_of_functions_are_finite_just_inside_their_domains() {
    use Function::*;
    let calls = [Round, Exp, Ln, Log10, Sin, Cos, Asin, Acos, Atan, Tanh].map(Unary::Call);
    for op in calls.into_iter().chain([Unary::Neg, Unary::Abs, Unary::Floor, Unary::Ceil, Unary::Sqrt]) {
        for run in runs(&REALS) {
            let results = run.iter().map(|a| op.apply(Kind::Real, a.to_bits()).ok());
            assert_holds(reals(run).unary(op), results, format_args!("{op:?} {run:?}"));
        }
    }
}

#[test]
fn intervals_of_arithmetic_hold_every_result() {
    let calls = [Function2::Atan2, Function2::Fmod].map(Binary::Call);
    for (left, right) in runs(&REALS).flat_map(|left| runs(&REALS).map(move |right| (left, right))) {
        let pairs = || left.iter().flat_map(|a| right.iter().map(move |b| (*a, *b)));
        for op in [Binary::Add, Binary::Sub, Binary::Mul, Binary::Div].into_iter().chain(calls) {
            let results = pairs().map(|(a, b)| op.apply(Kind::Real, a.to_bits(), b.to_bits()).ok());
            assert_holds(reals(left).binary(op, reals(right)), results, format_args!("{op:?} {left:?} {right:?}"));
        }
        let less = Interval::bool(pairs().any(|(a, b)| a >= b), pairs().any(|(a, b)| a < b));
        assert_eq!(reals(left).binary(Binary::Lt, reals(right)), less, "{left:?} {right:?}");
    }
}

#[test]
fn intervals_of_ints_hold_what_no_double_is() {
    let holds =
        |range: Interval, value: Number| range.min.ceil() as Number <= value && value <= range.max.floor() as Number;
    for (left, right) in runs(&INTS).flat_map(|left| runs(&INTS).map(move |right| (left, right))) {
        let (x, y) = (ints(left), ints(right));
        for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (*a, *b))) {
            assert!(holds(x.plus(y, Kind::Int), a + b) && holds(x.times(y, Kind::Int), a * b), "{a} {b}");
            assert!(a.checked_div_euclid(b).is_none_or(|exact| holds(x.quotient(y), exact)), "{a} div {b}");
            assert!(a.checked_rem_euclid(b).is_none_or(|exact| holds(Interval::remainder(y), exact)), "{a} mod {b}");
        }
    }
    assert_eq!(ints(&[-7, 3]).plus(ints(&[1, 1 << 52]), Kind::Int), ints(&[-6, (1 << 52) + 3]));
    assert_eq!(ints(&[1, 7]).quotient(ints(&[2])), Interval::new(0.0, 3.0));
}

#[test]
fn intervals_of_reals_leave_room_for_rounding_and_underflow() {
    let sum = reals(&[0.1]).plus(reals(&[0.2]), Kind::Real);
    assert!(sum.min < 0.3 && 0.1 + 0.2 < sum.max);
    for tiny in [reals(&[5e-324]), reals(&[-5e-324])] {
        assert!(reals(&[-1e-31, 1e-31]).lies_in(tiny.error()));
        let same = tiny.times(Interval::ONE, Kind::Real);
        assert!(same.max - same.min > 1e-31 && (same.min == 0.0 || same.max == 0.0));
    }
}
