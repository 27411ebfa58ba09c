//! Whom each batch of a share meets, and with what weight. The first sum over neighbours finds that
//! out, and keeps it for the second.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::cells::Batch;
use super::packed::{MOST_LANES, SHARE};

/// The most weights that a share keeps, which is about eight times what even water needs. Fine
/// particles among coarse ones can all be neighbours, and would fill the memory.
const MOST_WEIGHTS: usize = 1024 * SHARE;

/// Aligned, so that no vector lies across two lines of the cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Weights([f32; MOST_LANES]);

#[derive(Default)]
pub struct Meetings {
    /// If not, there is room for one batch at a time.
    pub are_kept: bool,
    lanes: usize,
    others: Vec<u32>,
    /// A vector for each of the others, with a weight for each lane.
    weights: Vec<Weights>,
    by_batch: Vec<Range<usize>>,
}

impl Meetings {
    /// Forgets all, and makes room for these batches.
    pub fn restart(&mut self, batches: &[Batch], lanes: usize) {
        let candidates = batches.iter().map(Batch::candidates);
        let all: usize = candidates.clone().sum();
        (self.are_kept, self.lanes) = (all * lanes <= MOST_WEIGHTS, lanes);
        let room = MOST_LANES + if self.are_kept { all } else { candidates.max().unwrap_or(0) };
        if self.others.len() < room {
            self.others.resize(room, 0);
            self.weights.resize((room * lanes).div_ceil(MOST_LANES), Weights::zeroed());
        }
        self.by_batch.clear();
    }

    /// Adds a batch. `list` lists its others and says how many they are. Returns those, and the room
    /// for their weights.
    #[inline(always)]
    pub fn add(&mut self, list: impl FnOnce(&mut [u32]) -> usize) -> (&[u32], &mut [f32]) {
        if !self.are_kept {
            self.by_batch.clear();
        }
        let start = self.by_batch.last().map_or(0, |last| last.end);
        let end = start + list(&mut self.others[start..]);
        self.by_batch.push(start..end);
        let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut self.weights);
        (&self.others[start..end], &mut weights[start * self.lanes..end * self.lanes])
    }

    /// The others and the weights of the batch with this number. Unless all are kept, it must be the
    /// last that was added.
    #[inline(always)]
    pub fn of(&self, number: usize) -> (&[u32], &[f32]) {
        let Range { start, end } = self.by_batch[if self.are_kept { number } else { 0 }];
        let weights: &[f32] = bytemuck::cast_slice(&self.weights);
        (&self.others[start..end], &weights[start * self.lanes..end * self.lanes])
    }
}
