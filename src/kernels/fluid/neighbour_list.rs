//! The neighbour list of each batch in a chunk, with the kernel weight of each pair. The density
//! pass builds it, and the force pass reuses it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::cell_list::Batch;
use super::packed::CHUNK;
use crate::kernels::simd::MAX_LANES;

/// The most weights that a chunk caches, which is about eight times what uniform water needs. Fine
/// particles among coarse ones can all be neighbours, and would fill the memory.
const MAX_WEIGHTS: usize = 1024 * CHUNK;

/// Aligned, so that no SIMD vector straddles two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Weights([f32; MAX_LANES]);

#[derive(Default)]
pub struct NeighbourList {
    /// Whether the lists of all batches are kept. If not, only the latest batch's is.
    pub is_cached: bool,
    lanes: usize,
    neighbours: Vec<u32>,
    /// A SIMD vector for each neighbour, with a weight for each lane.
    weights: Vec<Weights>,
    by_batch: Vec<Range<usize>>,
}

impl NeighbourList {
    /// Clears the lists, and reserves space for these batches.
    pub fn reset(&mut self, batches: &[Batch], lanes: usize) {
        let candidates = batches.iter().map(Batch::candidates);
        let all: usize = candidates.clone().sum();
        (self.is_cached, self.lanes) = (all * lanes <= MAX_WEIGHTS, lanes);
        let capacity = MAX_LANES + if self.is_cached { all } else { candidates.max().unwrap_or(0) };
        if self.neighbours.len() < capacity {
            self.neighbours.resize(capacity, 0);
            self.weights.resize((capacity * lanes).div_ceil(MAX_LANES), Weights::zeroed());
        }
        self.by_batch.clear();
    }

    /// Adds a batch. `list` writes its neighbours and returns their count. The result is those
    /// neighbours, and the space for their weights.
    #[inline(always)]
    pub fn add(&mut self, list: impl FnOnce(&mut [u32]) -> usize) -> (&[u32], &mut [f32]) {
        if !self.is_cached {
            self.by_batch.clear();
        }
        let start = self.by_batch.last().map_or(0, |last| last.end);
        let end = start + list(&mut self.neighbours[start..]);
        self.by_batch.push(start..end);
        let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut self.weights);
        (&self.neighbours[start..end], &mut weights[start * self.lanes..end * self.lanes])
    }

    /// The neighbours and weights of the batch with this number. Unless the lists are cached, it
    /// must be the last batch that was added.
    #[inline(always)]
    pub fn of(&self, number: usize) -> (&[u32], &[f32]) {
        let Range { start, end } = self.by_batch[if self.is_cached { number } else { 0 }];
        let weights: &[f32] = bytemuck::cast_slice(&self.weights);
        (&self.neighbours[start..end], &weights[start * self.lanes..end * self.lanes])
    }
}
