//! The local expansion of the field of everything far from a region, as in the black-box fast
//! multipole method (Fong and Darve, 2009). That field is smooth, so it is evaluated at only 4 × 4
//! Chebyshev nodes, and interpolated with the cubic Lagrange polynomials L:
//!
//! ```text
//! f(x, y) = Σᵢⱼ Lᵢ(x) Lⱼ(y) f(xᵢ, yⱼ)
//! ```

use bevy::math::{DVec2, Vec2};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::Attractor;
use super::sums::Sums;
use crate::kernels::geometry::Region;
use crate::kernels::simd::LANES;

/// The Chebyshev nodes, cos((2 k + 1) π / 8), which minimise the bound on the interpolation error.
const NODES: [f32; 4] = [-0.923_879_5, -0.382_683_43, 0.382_683_43, 0.923_879_5];

pub struct LocalExpansion {
    centre: DVec2,
    half_size: DVec2,
    /// The field at the nodes, with two rows of nodes in each.
    pub sums: [Sums; 2],
}

impl LocalExpansion {
    /// Makes an expansion over this region whose field is zero.
    pub fn over(region: Region, softening: f32) -> Self {
        let half_size =
            (region.size() / 2.0).max(DVec2::splat(1e-4 * region.size().max_element() + 1e-30));
        let node_at = |index: usize| {
            let offset = Vec2::new(NODES[index % 4], NODES[index / 4]).as_dvec2() * half_size;
            Attractor::new(offset, 0.0, 0.0, false)
        };
        let rows = |first: usize| {
            Sums::at(
                &std::array::from_fn::<_, LANES, _>(|lane| node_at(first + lane)),
                DVec2::ZERO,
                softening,
            )
        };
        Self { centre: region.centre(), half_size, sums: [rows(0), rows(LANES)] }
    }

    /// Adds the interpolated field to sums whose positions are measured from `origin`.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, simd: S, sums: &mut Sums, origin: DVec2) {
        let (shift, scale) = ((origin - self.centre).as_vec2(), self.half_size.recip().as_vec2());
        let across = lagrange_weights((sums.x.get(simd) + shift.x) * scale.x);
        let up = lagrange_weights((sums.y.get(simd) + shift.y) * scale.y);
        for index in 0..2 * LANES {
            let weight = across[index % 4] * up[index / 4];
            for (total, known) in sums.totals.iter_mut().zip(&self.sums[index / LANES].totals) {
                *total = (total.get(simd) + weight * known.0[index % LANES]).into();
            }
        }
    }
}

/// The Lagrange basis: for each node, the cubic that is one there and zero at the other three.
#[inline(always)]
fn lagrange_weights<S: Simd>(at: f32x8<S>) -> [f32x8<S>; 4] {
    // A lane that holds no body may lie anywhere.
    let at = at.max(-2.0).min(2.0);
    let mut weights = [at; 4];
    for (node, weight) in weights.iter_mut().enumerate() {
        let [own, a, b, c] =
            [NODES[node], NODES[(node + 1) % 4], NODES[(node + 2) % 4], NODES[(node + 3) % 4]];
        *weight = (at - a) * (at - b) * (at - c) * ((own - a) * (own - b) * (own - c)).recip();
    }
    weights
}
