//! The cell list for the neighbour search. A counting sort puts the particles in rows one support
//! radius high, and in columns along each row. A particle's neighbours then lie in three runs of
//! memory: one in its own row, and one in each adjacent row.
//!
//! The grid wraps around like a torus, so water that falls for ever does not make it grow.

use std::ops::Range;

use bevy::math::{DVec2, IVec2};
use rayon::prelude::*;

use super::Particle;
use super::packed::CHUNK;
use crate::kernels::collision::grid::Circle;
use crate::kernels::counting_sort::CountingSort;
use crate::kernels::geometry::Region;
use crate::kernels::parallel;

/// Positions are wrapping fixed-point numbers, in support radii, with this many fractional bits.
/// The difference of two is then as exact far from the origin as near it.
const FRACTION_BITS: u32 = 16;
pub const FIXED_SCALE: f32 = (1 << FRACTION_BITS) as f32;
/// A support radius is 2 to this power columns wide.
const COLUMN_BITS: u32 = 2;
const COLUMNS_PER_RADIUS: usize = 1 << COLUMN_BITS;

/// Particles that lie close together in one row, and fit in one SIMD vector.
#[derive(Clone, Default)]
pub struct Batch {
    pub own: Range<usize>,
    /// A circle that contains the supports of all their kernels.
    pub bounds: Circle,
    /// The runs of particles that hold all its neighbours.
    pub candidate_runs: [Range<u32>; 6],
    /// The indices of the occluders that may stand between the batch and its neighbours.
    pub occluders: Range<usize>,
}

impl Batch {
    /// How many particles its runs hold.
    pub fn candidates(&self) -> usize {
        self.candidate_runs.iter().map(|run| run.len()).sum()
    }
}

#[derive(Default)]
pub struct CellList {
    origin: DVec2,
    scale: f64,
    /// The numbers of columns and rows are powers of two.
    columns: usize,
    rows: usize,
    /// Each particle's fixed-point position and cell, in the order from before the sort.
    fixed_positions: Vec<IVec2>,
    cell_indices: Vec<u32>,
    sorted: CountingSort,
}

impl CellList {
    pub fn fit(&mut self, particles: &[Particle], support_radius: f64) {
        let Some(region) = Region::of_points(particles.iter().map(|particle| particle.position))
        else {
            return;
        };
        let (wanted, max_cells) =
            (region.size() / support_radius + 3.0, (4 * particles.len()).max(256));
        let power_of_two = |count: f64| (count.min(max_cells as f64) as usize).next_power_of_two();
        (self.columns, self.rows) = (power_of_two(wanted.x) << COLUMN_BITS, power_of_two(wanted.y));
        while self.columns * self.rows > max_cells {
            *if self.columns >> COLUMN_BITS > self.rows {
                &mut self.columns
            } else {
                &mut self.rows
            } /= 2;
        }
        (self.origin, self.scale) =
            (region.min - 1.1 * support_radius, f64::from(FIXED_SCALE) / support_radius);
    }

    pub fn sort(&mut self, particles: &[Particle]) {
        let Self { origin, scale, columns, rows, .. } = *self;
        let locate = move |particle: &Particle| {
            let fixed_position = ((particle.position - origin) * scale).as_i64vec2().as_ivec2();
            let column =
                (fixed_position.x >> (FRACTION_BITS - COLUMN_BITS)) as usize & (columns - 1);
            (
                fixed_position,
                (((fixed_position.y >> FRACTION_BITS) as usize & (rows - 1)) * columns + column)
                    as u32,
            )
        };
        self.fixed_positions.resize(particles.len(), IVec2::ZERO);
        self.cell_indices.resize(particles.len(), 0);
        let chunks = (
            particles.par_chunks(CHUNK),
            self.fixed_positions.par_chunks_mut(CHUNK),
            self.cell_indices.par_chunks_mut(CHUNK),
        );
        parallel::map(
            chunks.into_par_iter(),
            parallel::grain(particles.len()),
            |(particles, positions, cells)| {
                for ((particle, position), cell) in particles.iter().zip(positions).zip(cells) {
                    (*position, *cell) = locate(particle);
                }
            },
        );
        self.sorted.sort(&self.cell_indices, columns * rows);
    }

    /// From `first` on in the sorted order, each particle's old index and fixed-point position.
    pub fn order(&self, first: usize) -> impl Iterator<Item = (usize, IVec2)> {
        self.sorted.order[first..]
            .iter()
            .map(|&old| (old as usize, self.fixed_positions[old as usize]))
    }

    /// The sorted indices of the particles that may be within `reach` of a point.
    pub fn near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = usize> {
        let [low, high] = [point - reach, point + reach].map(|corner| {
            let fixed = ((corner - self.origin) * self.scale).as_i64vec2();
            (fixed.x >> (FRACTION_BITS - COLUMN_BITS), fixed.y >> FRACTION_BITS)
        });
        // The cells wrap round, and none is to be visited twice.
        (low.1..=high.1).take(self.rows).flat_map(move |row| {
            let first = (row as usize & (self.rows - 1)) * self.columns;
            (low.0..=high.0).take(self.columns).flat_map(move |column| {
                let cell = first + (column as usize & (self.columns - 1));
                self.sorted.starts[cell] as usize..self.sorted.starts[cell + 1] as usize
            })
        })
    }

    /// Splits a chunk of the sorted particles into batches.
    pub fn batch(&self, chunk: Range<usize>, lanes: usize, batches: &mut Vec<Batch>) {
        batches.clear();
        let (mut first, row_shift) = (chunk.start, self.columns.ilog2());
        let CountingSort { starts, order } = &self.sorted;
        let cell_of = |index: usize| self.cell_indices[order[index] as usize] as usize;
        while first < chunk.end {
            let (row, left) = (cell_of(first) >> row_shift, cell_of(first) & (self.columns - 1));
            let beyond = (left + 3 * COLUMNS_PER_RADIUS).min(self.columns);
            let end =
                (first + lanes).min(chunk.end).min(starts[row * self.columns + beyond] as usize);
            let right = cell_of(end - 1) & (self.columns - 1);
            let from = (left + self.columns - COLUMNS_PER_RADIUS) & (self.columns - 1);
            let to = from + (right - left + 1 + 2 * COLUMNS_PER_RADIUS).min(self.columns);
            let mut batch = Batch { own: first..end, ..Batch::default() };
            for (index, runs) in batch.candidate_runs.as_chunks_mut::<2>().0.iter_mut().enumerate()
            {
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
