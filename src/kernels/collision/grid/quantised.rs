//! Quantised copies of the sorted circles, stored as a structure of 32-bit arrays so that SIMD can
//! test several at once. Each is slightly larger than its circle, so no overlap is missed.

use std::ops::Range;

use bevy::math::{IVec2, IVec4, Vec4};
use rayon::prelude::*;

use super::Circle;
use crate::kernels::parallel::{self, BLOCK};

/// The most circles that are tested at once.
pub const MAX_TESTED: usize = 12;

/// A circle in fixed-point units, or ticks. Its position wraps on overflow, which can only make two
/// circles seem nearer than they are.
#[derive(Clone, Copy)]
pub struct QuantisedCircle {
    position: IVec2,
    radius: f32,
}

impl QuantisedCircle {
    #[inline]
    pub fn new(circle: Circle, ticks_per_metre: f64) -> Self {
        let centre = circle.centre * ticks_per_metre;
        let padding = 2.0 + 1e-15 * centre.abs().element_sum();
        let radius = circle.radius * ticks_per_metre * (1.0 + 1e-6) + padding;
        Self { position: centre.as_i64vec2().as_ivec2(), radius: radius as f32 }
    }
}

/// Each array ends with [`MAX_TESTED`] entries of padding, so a SIMD load stays in bounds.
#[derive(Clone, Default)]
pub struct QuantisedCircles {
    x: Vec<i32>,
    y: Vec<i32>,
    radii: Vec<f32>,
}

impl QuantisedCircles {
    /// Fills a row for each of these indices.
    pub fn fill(&mut self, indices: &[u32], quantise: impl Fn(u32) -> QuantisedCircle + Sync) {
        let rows = indices.len() + MAX_TESTED;
        self.x.resize(rows, 0);
        self.y.resize(rows, 0);
        self.radii.resize(rows, 0.0);
        let [x, y] = [&mut self.x, &mut self.y].map(|column| column.par_chunks_mut(BLOCK));
        let blocks = (indices.par_chunks(BLOCK), x, y, self.radii.par_chunks_mut(BLOCK));
        parallel::map(blocks.into_par_iter(), parallel::grain(rows), |(indices, xs, ys, radii)| {
            for (((&index, x), y), radius) in indices.iter().zip(xs).zip(ys).zip(radii) {
                let circle = quantise(index);
                (*x, *y, *radius) = (circle.position.x, circle.position.y, circle.radius);
            }
        });
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> QuantisedCircle {
        QuantisedCircle { position: IVec2::new(self.x[row], self.y[row]), radius: self.radii[row] }
    }

    /// The circle keeps its row, but its radius of NaN overlaps nothing.
    pub fn remove(&mut self, row: usize) {
        self.radii[row] = f32::NAN;
    }

    /// Returns a mask of those among the first `N` of these rows that overlap `circle`. It has no
    /// branch, because a misprediction costs more than the tests.
    #[inline(always)]
    pub fn overlapping<const N: usize>(&self, rows: Range<usize>, circle: QuantisedCircle) -> u32 {
        let window = rows.start..rows.start + N;
        let (xs, ys) = (&self.x[window.clone()], &self.y[window.clone()]);
        let (radii, mut hits) = (&self.radii[window], 0);
        for first in (0..N).step_by(4) {
            let offsets = |column: &[i32], own: i32| {
                IVec4::from_slice(&column[first..]).wrapping_sub(IVec4::splat(own)).as_vec4()
            };
            let (x, y) = (offsets(xs, circle.position.x), offsets(ys, circle.position.y));
            let radius_sums = Vec4::from_slice(&radii[first..]) + circle.radius;
            hits |= (x * x + y * y).cmple(radius_sums * radius_sums).bitmask() << first;
        }
        hits & ((1 << rows.len().min(N)) - 1)
    }
}
