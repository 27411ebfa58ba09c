//! Sorts the particles into rows one reach high, and along each row. A particle's neighbours then lie
//! in three runs of memory, one in its own row and one in each of the next.
//!
//! The grid wraps around like a torus, so water that falls for ever does not make it grow.

use std::ops::Range;

use bevy::math::{DVec2, IVec2};
use rayon::prelude::*;

use super::Particle;
use super::pairs::Batch;
use crate::kernels::geometry::Region;
use crate::kernels::parallel;

/// Places are whole numbers, 2 to this power to a reach, which wrap around. The difference of two is
/// then as exact far from the origin as near it.
pub const FINENESS: u32 = 16;
/// A reach is 2 to this power columns wide.
const SPLIT: u32 = 2;
const COLUMNS_IN_REACH: usize = 1 << SPLIT;

#[derive(Default)]
pub struct Cells {
    corner: DVec2,
    scale: f64,
    /// Powers of two.
    columns: usize,
    rows: usize,
    /// Where each cell starts among the particles, and then where the last one ends.
    starts: Vec<u32>,
    /// The cell of each particle.
    homes: Vec<u32>,
}

impl Cells {
    pub fn fit(&mut self, particles: &[Particle], reach: f64) {
        let Some(region) = Region::of_points(particles.iter().map(|particle| particle.position))
        else {
            return;
        };
        let (wanted, most) = (region.size() / reach + 3.0, (4 * particles.len()).max(256));
        let power_of_two = |count: f64| (count.min(most as f64) as usize).next_power_of_two();
        (self.columns, self.rows) = (power_of_two(wanted.x) << SPLIT, power_of_two(wanted.y));
        while self.columns * self.rows > most {
            *if self.columns >> SPLIT > self.rows { &mut self.columns } else { &mut self.rows } /=
                2;
        }
        (self.corner, self.scale) = (region.min - 1.1 * reach, f64::from(1 << FINENESS) / reach);
    }

    pub fn place(&self, position: DVec2) -> IVec2 {
        ((position - self.corner) * self.scale).as_i64vec2().as_ivec2()
    }

    /// A counting sort, which keeps the order within each cell. Returns the indices in the new order.
    pub fn sort(&mut self, particles: &[Particle]) -> Vec<u32> {
        let cell_of = |particle: &Particle| {
            let place = self.place(particle.position);
            let column = (place.x >> (FINENESS - SPLIT)) as usize & (self.columns - 1);
            (((place.y >> FINENESS) as usize & (self.rows - 1)) * self.columns + column) as u32
        };
        let cells: Vec<u32> = particles
            .par_iter()
            .with_min_len(parallel::least(particles.len()))
            .map(cell_of)
            .collect();
        self.starts.clear();
        self.starts.resize(self.columns * self.rows + 1, 0);
        cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        let mut order = vec![0; particles.len()];
        self.homes.resize(particles.len(), 0);
        for (particle, &cell) in cells.iter().enumerate().rev() {
            self.starts[cell as usize] -= 1;
            let index = self.starts[cell as usize] as usize;
            (order[index], self.homes[index]) = (particle as u32, cell);
        }
        order
    }

    /// Cuts a share of the sorted particles into batches that lie close together in one row.
    pub fn batch(&self, share: Range<usize>, lanes: usize, batches: &mut Vec<Batch>) {
        batches.clear();
        let (mut first, row_shift) = (share.start, self.columns.ilog2());
        while let Some(&cell) = self.homes[..share.end].get(first) {
            let (row, left) = (cell as usize >> row_shift, cell as usize & (self.columns - 1));
            let beyond = (left + 3 * COLUMNS_IN_REACH).min(self.columns);
            let end = (first + lanes)
                .min(share.end)
                .min(self.starts[row * self.columns + beyond] as usize);
            let right = self.homes[end - 1] as usize & (self.columns - 1);
            let from = (left + self.columns - COLUMNS_IN_REACH) & (self.columns - 1);
            let to = from + (right - left + 1 + 2 * COLUMNS_IN_REACH).min(self.columns);
            let mut batch = Batch { own: first..end, ..Batch::default() };
            for (index, runs) in batch.others.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                let starts = &self.starts
                    [((row + self.rows - 1 + index) & (self.rows - 1)) * self.columns..];
                // The first run is what wraps round the end of the row.
                *runs = [
                    starts[0]..starts[to.saturating_sub(self.columns)],
                    starts[from]..starts[to.min(self.columns)],
                ];
            }
            batches.push(batch);
            first = end;
        }
    }
}
