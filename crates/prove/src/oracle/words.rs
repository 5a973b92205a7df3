//! Ints as bits. A result is as wide as its operands' bounds demand, so nothing wraps.

use super::Lit;
use super::bits::Window;
use super::gates::Gates;
use crate::graph::Number;

/// A result beyond this is left unknown, as is a product with more partial products than `MAX_PRODUCT`.
const MAX_MAGNITUDE: u128 = 1 << 100;
const MAX_PRODUCT: usize = 1200;

/// The int is what the bits say, unless `more` lets it be greater or `less` lets it be less.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Two's complement, lowest first.
    pub bits: Vec<Lit>,
    min: Number,
    max: Number,
    pub less: Lit,
    pub more: Lit,
}

fn width(min: Number, max: Number) -> usize {
    let needs = |value: Number| 129 - if value < 0 { value.leading_ones() } else { value.leading_zeros() } as usize;
    needs(min).max(needs(max))
}

fn is_tame(value: Number) -> bool {
    value.unsigned_abs() <= MAX_MAGNITUDE
}

impl Word {
    pub fn constant(value: Number) -> Word {
        let bits = (0..width(value, value)).map(|bit| Lit::constant(value >> bit & 1 == 1)).collect();
        if is_tame(value) { Word::new(bits, value, value) } else { Word::unknown() }
    }

    pub fn unknown() -> Word {
        Word { less: Lit::TRUE, more: Lit::TRUE, ..Word::constant(0) }
    }

    fn new(mut bits: Vec<Lit>, min: Number, max: Number) -> Word {
        if let Some(sign) = bits.last_mut().filter(|_| min >= 0 || max < 0) {
            *sign = Lit::constant(max < 0);
        }
        Word { bits, min, max, less: Lit::FALSE, more: Lit::FALSE }
    }

    fn bit(&self, bit: usize) -> Lit {
        self.bits[bit.min(self.bits.len() - 1)]
    }

    pub fn is_exact(&self) -> bool {
        (self.less, self.more) == (Lit::FALSE, Lit::FALSE)
    }
}

impl Gates<'_> {
    fn bounded(&mut self, min: Number, max: Number) -> Word {
        if min == max {
            return Word::constant(min);
        }
        let bits: Vec<Lit> = (0..width(min, max)).map(|_| self.fresh()).collect();
        let word = Word::new(bits, min, max);
        let (below, fits) = (self.compare(&word, min - 1), self.compare(&word, max));
        if width(min - 1, max) == word.bits.len() {
            self.clause(&[!below]);
        }
        self.clause(&[fits]);
        word
    }

    /// An open end of the window stands for all values beyond it too.
    pub fn variable(&mut self, window: Window) -> Word {
        let mut word = self.bounded(window.min, window.max);
        if window.open_below {
            word.less = self.compare(&word, window.min);
        }
        if window.open_above {
            word.more = !self.compare(&word, window.max - 1);
        }
        word
    }

    /// Whether the bits say no more than a bound that they are wide enough for.
    fn compare(&mut self, word: &Word, bound: Number) -> Lit {
        let sign = word.bits.len() - 1;
        word.bits.iter().enumerate().fold(Lit::TRUE, |lower, (place, &bit)| {
            let (bit, set) = if place == sign { (!bit, bound >= 0) } else { (bit, bound >> place & 1 == 1) };
            if set { self.or(!bit, lower) } else { self.and(!bit, lower) }
        })
    }

    pub fn at_most(&mut self, word: &Word, bound: Number) -> Lit {
        let inside = (word.min..word.max).contains(&bound);
        let said = if inside { self.compare(word, bound) } else { Lit::constant(bound >= word.max) };
        let open = self.mux(said, word.more, word.less);
        if open == Lit::FALSE {
            return said;
        }
        let either = self.fresh();
        self.mux(open, either, said)
    }

    pub fn same(&mut self, a: &Word, b: &Word) -> Lit {
        if !(a.is_exact() && b.is_exact()) {
            let difference = self.add(a, b, true);
            let (below, at_most) = (self.at_most(&difference, -1), self.at_most(&difference, 0));
            return self.and(!below, at_most);
        }
        self.same_bits(a, b)
    }

    fn same_bits(&mut self, a: &Word, b: &Word) -> Lit {
        (0..a.bits.len().max(b.bits.len())).fold(Lit::TRUE, |lower, bit| {
            let differs = self.xor(a.bit(bit), b.bit(bit));
            self.and(lower, !differs)
        })
    }

    pub fn choose(&mut self, test: Lit, a: &Word, b: &Word) -> Word {
        let (min, max) = (a.min.min(b.min), a.max.max(b.max));
        let bits = (0..width(min, max)).map(|bit| self.mux(test, a.bit(bit), b.bit(bit))).collect();
        Word { less: self.mux(test, a.less, b.less), more: self.mux(test, a.more, b.more), ..Word::new(bits, min, max) }
    }

    fn ripple(&mut self, sum: &mut [Lit], mut carry: Lit, other: impl IntoIterator<Item = Lit>) {
        for (bit, other) in sum.iter_mut().zip(other) {
            let differ = self.xor(*bit, other);
            (*bit, carry) = (self.xor(differ, carry), self.mux(differ, carry, other));
        }
    }

    pub fn add(&mut self, a: &Word, b: &Word, subtract: bool) -> Word {
        let (min, max) = if subtract { (a.min - b.max, a.max - b.min) } else { (a.min + b.min, a.max + b.max) };
        if !is_tame(min) || !is_tame(max) {
            return Word::unknown();
        }
        let mut bits: Vec<Lit> = (0..width(min, max)).map(|bit| a.bit(bit)).collect();
        self.ripple(
            &mut bits,
            Lit::constant(subtract),
            (0..).map(|bit| if subtract { !b.bit(bit) } else { b.bit(bit) }),
        );
        let (less, more) = if subtract { (b.more, b.less) } else { (b.less, b.more) };
        Word { less: self.or(a.less, less), more: self.or(a.more, more), ..Word::new(bits, min, max) }
    }

    pub fn multiply(&mut self, a: &Word, b: &Word) -> Word {
        let Some(product) = self.multiply_bits(a, b) else { return Word::unknown() };
        if b.is_exact() && b.min > 0 {
            return Word { less: a.less, more: a.more, ..product };
        }
        let loose = self.loose(&[a, b]);
        Word { less: loose, more: loose, ..product }
    }

    fn loose(&mut self, words: &[&Word]) -> Lit {
        words.iter().flat_map(|word| [word.less, word.more]).fold(Lit::FALSE, |any, flag| self.or(any, flag))
    }

    fn multiply_bits(&mut self, a: &Word, b: &Word) -> Option<Word> {
        let corners = [(a.min, b.min), (a.min, b.max), (a.max, b.min), (a.max, b.max)];
        let corners = corners.into_iter().map(|(a, b)| a.checked_mul(b).filter(|&product| is_tame(product)));
        let corners: Vec<Number> = corners.collect::<Option<_>>()?;
        let (min, max) = (*corners.iter().min()?, *corners.iter().max()?);
        if b.min != b.max && a.bits.len() * b.bits.len() > MAX_PRODUCT {
            return None;
        }
        let mut bits = vec![Lit::FALSE; width(min, max)];
        for shift in (0..bits.len()).filter(|&shift| b.bit(shift) != Lit::FALSE) {
            let row: Vec<Lit> = (0..bits.len() - shift).map(|bit| self.and(a.bit(bit), b.bit(shift))).collect();
            self.ripple(&mut bits[shift..], Lit::FALSE, row);
        }
        Some(Word::new(bits, min, max))
    }

    /// The Euclidean quotient and remainder.
    pub fn divide(&mut self, a: &Word, b: &Word) -> Option<(Word, Word)> {
        if b.min == b.max && b.min > 0 && b.is_exact() {
            self.long_division(a, b.min)
        } else {
            self.guess_division(a, b)
        }
    }

    fn long_division(&mut self, a: &Word, divisor: Number) -> Option<(Word, Word)> {
        let (least, most) = (a.min.div_euclid(divisor), a.max.div_euclid(divisor));
        let said = Word::new(a.bits.clone(), a.min, a.max);
        let mut rest = self.add(&said, &Word::constant(least * divisor), true);
        let mut bits = vec![Lit::FALSE; width(0, most - least)];
        for place in (0..bits.len() - 1).rev() {
            let less = self.add(&rest, &Word::constant(divisor << place), true);
            bits[place] = !self.at_most(&less, -1);
            let chosen = self.choose(bits[place], &less, &rest);
            let max = rest.max.min((divisor << place) - 1);
            rest = Word::new((0..width(0, max)).map(|bit| chosen.bit(bit)).collect(), 0, max);
            if !less.is_exact() {
                return None;
            }
        }
        let quotient = self.add(&Word::new(bits, 0, most - least), &Word::constant(least), false);
        let loose = self.loose(&[a]);
        (quotient.is_exact() && rest.is_exact())
            .then_some((Word { less: a.less, more: a.more, ..quotient }, Word { less: loose, more: loose, ..rest }))
    }

    /// The two numbers that give the dividend back.
    fn guess_division(&mut self, a: &Word, b: &Word) -> Option<(Word, Word)> {
        let [most, divisor] = [a, b].map(|word| word.min.abs().max(word.max.abs()));
        let (quotient, rest) = (self.bounded(-most, most), self.bounded(0, (divisor - 1).max(0)));
        let product = self.multiply_bits(&quotient, b)?;
        let total = Some(self.add(&product, &rest, false)).filter(Word::is_exact)?;
        let (over, under) = (self.add(&rest, b, true), self.add(&rest, b, false));
        let (zero, loose) = (self.same_bits(b, &Word::constant(0)), self.loose(&[a, b]));
        let (unset, adds_up) = (self.or(zero, loose), self.same_bits(&total, a));
        let small = [unset, self.at_most(&over, -1), self.at_most(&under, -1)];
        self.clause(&[unset, adds_up]);
        self.clause(&small);
        Some((Word { less: unset, more: unset, ..quotient }, Word { less: unset, more: unset, ..rest }))
    }
}
