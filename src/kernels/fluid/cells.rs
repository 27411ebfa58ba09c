//! Sorts the particles into rows one reach high, and along each row. A particle's neighbours then lie
//! in three runs of memory, one in its own row and one in each of the next.
//!
//! The grid wraps around like a torus, so water that falls for ever does not make it grow.

use std::ops::Range;

use bevy::math::{DVec2, IVec2};
use rayon::prelude::*;

use super::Particle;
use crate::kernels::collision::grid::Circle;
use crate::kernels::counting_sort::CountingSort;
use crate::kernels::geometry::Region;
use crate::kernels::parallel;
use crate::kernels::prefetch::stream;

/// Places are whole numbers of ticks, 2 to this power to a reach, which wrap around. The difference of
/// two is then as exact far from the origin as near it.
const FINENESS: u32 = 16;
pub const TICKS: f32 = (1 << FINENESS) as f32;
/// A reach is 2 to this power columns wide.
const SPLIT: u32 = 2;
const COLUMNS_IN_REACH: usize = 1 << SPLIT;

/// Particles that lie close together in one row, and fit in one vector.
#[derive(Clone, Default)]
pub struct Batch {
    pub own: Range<usize>,
    /// The circle that their bells lie in.
    pub range: Circle,
    /// The runs of particles that hold all its neighbours.
    pub others: [Range<u32>; 6],
    /// The walls that may stand between it and them.
    pub screens: Range<usize>,
}

impl Batch {
    /// How many particles its runs hold.
    pub fn candidates(&self) -> usize {
        self.others.iter().map(|run| run.len()).sum()
    }
}

#[derive(Default)]
pub struct Cells {
    corner: DVec2,
    scale: f64,
    /// Powers of two.
    columns: usize,
    rows: usize,
    /// The place and the cell of each particle, in the order that they had before the sort.
    places: Vec<IVec2>,
    homes: Vec<u32>,
    sorted: CountingSort,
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
        (self.corner, self.scale) = (region.min - 1.1 * reach, f64::from(TICKS) / reach);
    }

    pub fn sort(&mut self, particles: &[Particle]) {
        let Self { corner, scale, columns, rows, .. } = *self;
        let locate = move |particle: &Particle| {
            stream(particle);
            let place = ((particle.position - corner) * scale).as_i64vec2().as_ivec2();
            let column = (place.x >> (FINENESS - SPLIT)) as usize & (columns - 1);
            (place, (((place.y >> FINENESS) as usize & (rows - 1)) * columns + column) as u32)
        };
        let particles = particles.par_iter().with_min_len(parallel::least(particles.len()));
        particles.map(locate).unzip_into_vecs(&mut self.places, &mut self.homes);
        self.sorted.sort(&self.homes, columns * rows);
    }

    /// From `first` on in the new order, each particle's index in the old one, and its place.
    pub fn order(&self, first: usize) -> impl Iterator<Item = (usize, IVec2)> {
        self.sorted.order[first..].iter().map(|&old| (old as usize, self.places[old as usize]))
    }

    /// Cuts a share of the sorted particles into batches.
    pub fn batch(&self, share: Range<usize>, lanes: usize, batches: &mut Vec<Batch>) {
        batches.clear();
        let (mut first, row_shift) = (share.start, self.columns.ilog2());
        let CountingSort { starts, order } = &self.sorted;
        let home = |index: usize| self.homes[order[index] as usize] as usize;
        while first < share.end {
            let (row, left) = (home(first) >> row_shift, home(first) & (self.columns - 1));
            let beyond = (left + 3 * COLUMNS_IN_REACH).min(self.columns);
            let end =
                (first + lanes).min(share.end).min(starts[row * self.columns + beyond] as usize);
            let right = home(end - 1) & (self.columns - 1);
            let from = (left + self.columns - COLUMNS_IN_REACH) & (self.columns - 1);
            let to = from + (right - left + 1 + 2 * COLUMNS_IN_REACH).min(self.columns);
            let mut batch = Batch { own: first..end, ..Batch::default() };
            for (index, runs) in batch.others.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                let starts =
                    &starts[((row + self.rows - 1 + index) & (self.rows - 1)) * self.columns..];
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
