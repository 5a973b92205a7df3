//! The words, numbers and times in a log's line, which need not be UTF-8.

#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub &'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = self.0.trim_ascii_start();
        let word;
        (word, self.0) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
        (!word.is_empty()).then_some(word)
    }
}

impl<'a> Words<'a> {
    /// Empty at the end.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        self.next().unwrap_or_default()
    }

    pub fn peek(mut self) -> &'a [u8] {
        self.word()
    }
}

/// Each byte's value as a digit, or 255. Branches on random digits would cost more than all the rest.
static DIGITS: [u8; 256] = {
    let (mut digits, mut byte) = ([u8::MAX; 256], 0);
    while byte < 256 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            digits[byte] = digit as u8;
        }
        byte += 1;
    }
    digits
};

#[inline]
pub(super) fn number(word: &[u8], base: u8) -> Option<u32> {
    if !(1..=15).contains(&word.len()) {
        return None;
    }
    let digit = |&byte: &u8| Some(DIGITS[usize::from(byte)]).filter(|&digit| digit < base).map(u64::from);
    word.iter().try_fold(0, |value, byte| Some(value * u64::from(base) + digit(byte)?))?.try_into().ok()
}

/// In hex it has both digits, so that a line which was cut within a byte shows it.
#[inline]
pub(super) fn byte(word: &[u8], base: u8) -> Option<u8> {
    number(word, base).filter(|_| base != 16 || word.len() == 2)?.try_into().ok()
}

/// Reads a byte from each word.
pub(super) fn bytes(words: &mut Words, base: u8, data: &mut [u8]) -> Result<(), &'static str> {
    let fill = |slot: &mut u8| byte(words.word(), base).map(|byte| *slot = byte);
    data.iter_mut().try_for_each(fill).ok_or("has fewer bytes than its length says, or a damaged one")
}

/// Seconds, as exact nanoseconds.
#[inline]
pub(super) fn time(word: &[u8]) -> Option<i64> {
    let point = word.iter().position(|&byte| byte == b'.' || byte == b',').unwrap_or(word.len());
    let (decimals, beyond) = word.get(point + 1..).map_or((&[][..], &[][..]), |rest| rest.split_at(rest.len().min(9)));
    let fraction = if decimals.is_empty() { 0 } else { number(decimals, 10)? * 10u32.pow(9 - decimals.len() as u32) };
    let whole = number(&word[..point], 10).filter(|_| beyond.iter().all(u8::is_ascii_digit))?;
    Some(i64::from(whole) * 1_000_000_000 + i64::from(fraction))
}

/// Seconds with six decimals, or nine if it needs them. It is not negative.
pub(crate) fn push_time(line: &mut Vec<u8>, time: i64) {
    let (mut digits, fraction) = (itoa::Buffer::new(), time % 1_000_000_000);
    line.extend(digits.format(time / 1_000_000_000).as_bytes());
    line.push(b'.');
    let decimals = if fraction % 1000 == 0 { 6 } else { 9 };
    line.extend(&digits.format(fraction + 1_000_000_000).as_bytes()[1..=decimals]);
}

pub(super) fn push_bytes(line: &mut Vec<u8>, data: &[u8], lead: &[u8]) {
    for byte in data {
        line.extend(lead);
        line.extend([byte >> 4, byte & 15].map(|digit| b"0123456789ABCDEF"[usize::from(digit)]));
    }
}
