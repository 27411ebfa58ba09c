//! The line-of-sight test for a wall that stands between a batch and some of its neighbours.

use bevy::math::Vec2;
use fearless_simd::prelude::*;

use super::cell_list::FIXED_SCALE;
use super::packed::load;
use crate::kernels::simd::MAX_LANES;

/// The two ends of a wall relative to each lane's particle, the second anticlockwise from the
/// first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occluder([[f32; MAX_LANES]; 4]);

impl Occluder {
    /// The ends are given in support radii.
    pub fn set(&mut self, lane: usize, a: Vec2, b: Vec2) {
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        for (lanes, part) in self.0.iter_mut().zip([a.x, a.y, b.x, b.y]) {
            lanes[lane] = part * FIXED_SCALE;
        }
    }

    /// Whether the point lies within the wedge of the two ends, and beyond the line between them.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, x: S::f32s, y: S::f32s) -> S::mask32s {
        let [ax, ay, bx, by] = &self.0;
        let [ax, ay, bx, by]: [S::f32s; 4] =
            [load(simd, ax, 0), load(simd, ay, 0), load(simd, bx, 0), load(simd, by, 0)];
        let (after_a, before_b) = (ax * y - ay * x, x * by - y * bx);
        after_a.simd_ge(0.0)
            & before_b.simd_ge(0.0)
            & (after_a + before_b).simd_gt(ax * by - ay * bx)
    }
}
