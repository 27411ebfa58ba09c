//! Cuts the balls, which are in spatial order, into the blocks whose contacts the cores share.
//!
//! A contact is many times the work of a ball, so these blocks may be smaller than those of a plain pass over the balls. But one core
//! solves the contacts between blocks, and their share grows as 1 / √size. So a large scene has large blocks.

use std::ops::Range;

use crate::kernels::parallel::BLOCK;

/// So many blocks keep sixteen cores busy.
const ENOUGH: usize = 16;
/// The contacts of fewer balls are not worth handing to another core.
const SMALLEST: usize = 384;

/// They depend on the number of balls alone, so the result is the same on any number of cores.
#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    balls: usize,
    /// That of each but the last, which may be a little smaller.
    size: u32,
}

impl Default for Blocks {
    fn default() -> Self {
        Self::of(0)
    }
}

impl Blocks {
    pub fn of(balls: usize) -> Self {
        // A power of two divides evenly among the cores of most processors.
        let count = 1 << (balls / SMALLEST).clamp(1, ENOUGH).ilog2();
        Self { balls, size: balls.div_ceil(count).clamp(1, BLOCK) as u32 }
    }

    pub fn size(self) -> usize {
        self.size as usize
    }

    pub fn count(self) -> usize {
        self.balls.div_ceil(self.size())
    }

    pub fn balls_in(self, block: usize) -> Range<usize> {
        block * self.size()..self.balls.min((block + 1) * self.size())
    }

    /// A ball's block, and its index in that.
    #[inline(always)]
    pub fn locate(self, ball: u32) -> (usize, usize) {
        ((ball / self.size) as usize, (ball % self.size) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ball_is_in_the_block_that_lists_it() {
        for (balls, count) in [(0, 0), (767, 1), (769, 2), (10_001, 16), (100_000, 49)] {
            let blocks = Blocks::of(balls);
            assert_eq!(blocks.count(), count);
            let listed = (0..count).flat_map(|block| {
                (0..blocks.balls_in(block).len()).map(move |index| (block, index))
            });
            assert!(listed.eq((0..balls as u32).map(|ball| blocks.locate(ball))));
        }
    }
}
