//! Whole numbers as rows of bits.

use super::circuit::{Bit, Circuit, FALSE, Wish};

/// In two's complement, lowest bit first, and just wide enough for its range. The range settles most comparisons.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Word {
    bits: Vec<Bit>,
    least: i128,
    most: i128,
}

pub(super) const INTEGERS: (i128, i128) = (i64::MIN as i128, i64::MAX as i128);

impl Word {
    pub fn of(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self::new((value, value), |index| (value >> index & 1 == 1).into())
    }

    /// A float, as a number that compares with others of its kind as the float does.
    pub fn of_float(value: f64) -> Self {
        let magnitude = i128::from(value.abs().to_bits());
        Self::of(if value < 0.0 { -magnitude } else { magnitude })
    }

    fn new((least, most): (i128, i128), bit: impl FnMut(usize) -> Bit) -> Self {
        let width = |end: i128| 129 - end.max(!end).leading_zeros() as usize;
        Self { bits: (0..width(least).max(width(most))).map(bit).collect(), least, most }
    }

    pub fn constant(&self) -> Option<i128> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn bit(&self, index: usize) -> Bit {
        self.bits.get(index).copied().unwrap_or(self.sign())
    }

    fn sign(&self) -> Bit {
        self.bits.last().copied().unwrap_or(FALSE)
    }
}

impl Circuit {
    /// Any number of a range that is not empty.
    pub fn word(&mut self, (least, most): (i128, i128)) -> Word {
        if least == most {
            return Word::of(least);
        }
        let word = Word::new((least, most), |_| self.fresh());
        for outside in [self.is_below(&word, &Word::of(least)), self.is_below(&Word::of(most), &word)] {
            self.require([!outside]);
        }
        word
    }

    pub fn wish_near_zero(&mut self, word: &Word) {
        self.wish(Wish::Small, !word.sign());
        for &bit in word.bits.iter().rev() {
            let is_idle = if word.least < 0 { self.same(bit, word.sign()) } else { !bit };
            self.wish(Wish::Small, is_idle);
        }
    }

    pub fn less(&mut self, a: &Word, b: &Word) -> Bit {
        if a.most < b.least || a.least >= b.most { (a.most < b.least).into() } else { self.is_below(a, b) }
    }

    fn is_below(&mut self, a: &Word, b: &Word) -> Bit {
        let sign = a.bits.len().max(b.bits.len()) - 1;
        (0..=sign).fold(FALSE, |so_far, index| {
            let is_tie = self.same(a.bit(index), b.bit(index));
            self.choose(is_tie, so_far, if index == sign { a.bit(index) } else { b.bit(index) })
        })
    }

    pub fn equal(&mut self, a: &Word, b: &Word) -> Bit {
        if a.most < b.least || b.most < a.least {
            return FALSE;
        }
        let ties: Vec<_> = (0..a.bits.len().max(b.bits.len())).map(|at| self.same(a.bit(at), b.bit(at))).collect();
        self.all(ties)
    }

    pub fn within(&mut self, word: &Word, (least, most): (i128, i128)) -> Bit {
        let outside = [self.less(word, &Word::of(least)), self.less(&Word::of(most), word)];
        !self.any(outside)
    }

    pub fn choose_word(&mut self, condition: Bit, then: &Word, otherwise: &Word) -> Word {
        let range = (then.least.min(otherwise.least), then.most.max(otherwise.most));
        Word::new(range, |index| self.choose(condition, then.bit(index), otherwise.bit(index)))
    }

    pub fn add(&mut self, a: &Word, b: &Word) -> Word {
        let mut carry = FALSE;
        Word::new((a.least + b.least, a.most + b.most), |index| {
            let is_tie = self.same(a.bit(index), b.bit(index));
            let sum = self.same(is_tie, carry);
            carry = self.choose(is_tie, a.bit(index), carry);
            sum
        })
    }

    pub fn negate(&mut self, word: &Word) -> Word {
        self.add(&Word::new((!word.most, !word.least), |index| !word.bit(index)), &Word::of(1))
    }

    pub fn times(&mut self, word: &Word, factor: u32) -> Word {
        (0..u32::BITS as usize).filter(|shift| factor >> shift & 1 == 1).fold(Word::of(0), |sum, shift| {
            let bit = |index: usize| index.checked_sub(shift).map_or(FALSE, |index| word.bit(index));
            self.add(&sum, &Word::new((word.least << shift, word.most << shift), bit))
        })
    }

    /// Whether it fits 64 bits, and what it is if it does.
    pub fn checked(&mut self, word: &Word) -> (Bit, Word) {
        let [least, most] = [word.least, word.most].map(|end| end.clamp(INTEGERS.0, INTEGERS.1));
        (self.within(word, INTEGERS), Word::new((least, most), |index| word.bit(index)))
    }

    pub fn count(&mut self, bits: impl IntoIterator<Item = Bit>) -> Word {
        bits.into_iter().fold(Word::of(0), |sum, bit| {
            let one = self.choose_word(bit, &Word::of(1), &Word::of(0));
            self.add(&sum, &one)
        })
    }

    /// In the last solution.
    pub fn value(&self, word: &Word) -> i128 {
        let start = -i128::from(self.holds(word.sign()));
        word.bits.iter().rev().fold(start, |high, &bit| high << 1 | i128::from(self.holds(bit)))
    }
}
