//! A filter without branches.
//!
//! Whether two neighbours touch is as good as random, and a mispredicted branch costs more than the test does. So
//! the tests of many pairs are first gathered in the bits of one word.

/// The most items in one call of [`passing`].
pub const WORD: usize = u64::BITS as usize;

/// Tests all the items at once, and returns those that pass.
#[inline(always)]
pub fn passing<T: Copy>(items: &[T], mut test: impl FnMut(T) -> bool) -> Passing<'_, T> {
    assert!(items.len() <= WORD);
    let mut mask = 0;
    for (bit, &item) in items.iter().enumerate() {
        mask |= u64::from(test(item)) << bit;
    }
    Passing { items, mask }
}

pub struct Passing<'a, T> {
    items: &'a [T],
    mask: u64,
}

impl<T: Copy> Iterator for Passing<'_, T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let bit = (self.mask != 0).then(|| self.mask.trailing_zeros())?;
        self.mask &= self.mask - 1;
        Some(self.items[bit as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_what_a_plain_filter_does() {
        let (items, test): (Vec<u32>, _) = ((0..64).collect(), |item: u32| item % 7 < 2);
        for items in [&items[..], &items[2..5], &[]] {
            assert!(passing(items, test).eq(items.iter().copied().filter(|&item| test(item))));
        }
    }
}
