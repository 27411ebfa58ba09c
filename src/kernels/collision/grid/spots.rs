//! Rough copies of the sorted circles, in 32 bits and in columns, so that a vector tests several at once.
//! Each is a little larger than its circle, so no overlap is missed.

use std::ops::Range;

use bevy::math::{IVec2, IVec4, Vec4};
use rayon::prelude::*;

use super::Circle;
use crate::kernels::parallel::{self, BLOCK};

/// The most that are tested at once.
pub const MOST: usize = 12;

/// A circle in ticks. Its place wraps around, which can only make two seem nearer than they are.
#[derive(Clone, Copy)]
pub struct Spot {
    place: IVec2,
    radius: f32,
}

impl Spot {
    #[inline]
    pub fn new(circle: Circle, ticks_per_metre: f64) -> Self {
        let centre = circle.centre * ticks_per_metre;
        let rounding = 2.0 + 1e-15 * centre.abs().element_sum();
        let radius = circle.radius * ticks_per_metre * (1.0 + 1e-6) + rounding;
        Self { place: centre.as_i64vec2().as_ivec2(), radius: radius as f32 }
    }
}

/// Each column has [`MOST`] to spare at its end.
#[derive(Clone, Default)]
pub struct Spots {
    x: Vec<i32>,
    y: Vec<i32>,
    radii: Vec<f32>,
}

impl Spots {
    /// Fills a row for each of these indices.
    pub fn fill(&mut self, indices: &[u32], spot_of: impl Fn(u32) -> Spot + Sync) {
        let rows = indices.len() + MOST;
        self.x.resize(rows, 0);
        self.y.resize(rows, 0);
        self.radii.resize(rows, 0.0);
        let [x, y] = [&mut self.x, &mut self.y].map(|column| column.par_chunks_mut(BLOCK));
        let blocks = (indices.par_chunks(BLOCK), x, y, self.radii.par_chunks_mut(BLOCK));
        parallel::map(blocks.into_par_iter(), parallel::grain(rows), |(indices, xs, ys, radii)| {
            for (((&index, x), y), radius) in indices.iter().zip(xs).zip(ys).zip(radii) {
                let spot = spot_of(index);
                (*x, *y, *radius) = (spot.place.x, spot.place.y, spot.radius);
            }
        });
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Spot {
        Spot { place: IVec2::new(self.x[row], self.y[row]), radius: self.radii[row] }
    }

    /// It keeps its row, but overlaps nothing.
    pub fn remove(&mut self, row: usize) {
        self.radii[row] = f32::NAN;
    }

    /// A bit for each of the first `N` of these rows, which is set if it overlaps `spot`. There is no
    /// branch, since a wrong guess costs more than the tests.
    #[inline(always)]
    pub fn overlapping<const N: usize>(&self, rows: Range<usize>, spot: Spot) -> u32 {
        let window = rows.start..rows.start + N;
        let (xs, ys) = (&self.x[window.clone()], &self.y[window.clone()]);
        let (radii, mut hits) = (&self.radii[window], 0);
        for first in (0..N).step_by(4) {
            let way = |column: &[i32], own: i32| {
                IVec4::from_slice(&column[first..]).wrapping_sub(IVec4::splat(own)).as_vec4()
            };
            let (x, y) = (way(xs, spot.place.x), way(ys, spot.place.y));
            let reach = Vec4::from_slice(&radii[first..]) + spot.radius;
            hits |= (x * x + y * y).cmple(reach * reach).bitmask() << first;
        }
        hits & ((1 << rows.len().min(N)) - 1)
    }
}
