//! The local expansion of the field of everything far from a region, as in the black-box fast
//! multipole method (Fong and Darve, 2009). That field is smooth, so it is evaluated at only 4 × 4
//! Chebyshev nodes, and interpolated with the cubic Lagrange polynomials L:
//!
//! ```text
//! f(x, y) = Σᵢⱼ Lᵢ(x) Lⱼ(y) f(xᵢ, yⱼ)
//! ```

use bevy::math::{DVec2, Vec2};
use fearless_simd::prelude::*;

use super::Attractor;
use super::sums::{Sums, Vector};
use crate::kernels::geometry::Region;

/// The Chebyshev nodes, cos((2 k + 1) π / 8), which minimise the bound on the interpolation error.
const NODES: [f32; 4] = [-0.923_879_5, -0.382_683_43, 0.382_683_43, 0.923_879_5];
const NODE_COUNT: usize = NODES.len() * NODES.len();

pub struct LocalExpansion {
    centre: DVec2,
    half_size: DVec2,
    /// The field at the nodes, row by row.
    pub values: [Vec2; NODE_COUNT],
}

impl LocalExpansion {
    /// Makes an expansion over this region whose field is zero.
    pub fn over(region: Region) -> Self {
        let half_size =
            (region.size() / 2.0).max(DVec2::splat(1e-4 * region.size().max_element() + 1e-30));
        Self { centre: region.centre(), half_size, values: [Vec2::ZERO; _] }
    }

    /// Massless bodies at its nodes, from its centre.
    #[inline(always)]
    pub fn nodes(&self) -> [Attractor; NODE_COUNT] {
        std::array::from_fn(|index| {
            let offset = Vec2::new(NODES[index % 4], NODES[index / 4]).as_dvec2() * self.half_size;
            Attractor::new(offset, 0.0, 0.0, false)
        })
    }

    /// Adds the interpolated field to sums whose positions are measured from `origin`.
    #[inline(always)]
    pub fn add_to<S: Simd, V: Vector<S>>(&self, sums: &mut Sums<S, V>, origin: DVec2) {
        let (shift, scale) = ((origin - self.centre).as_vec2(), self.half_size.recip().as_vec2());
        let across = lagrange_weights((sums.x + shift.x) * scale.x);
        let up = lagrange_weights((sums.y + shift.y) * scale.y);
        for (index, value) in self.values.iter().enumerate() {
            let weight = across[index % 4] * up[index / 4];
            sums.totals[0] += weight * value.x;
            sums.totals[1] += weight * value.y;
        }
    }
}

/// The Lagrange basis: for each node, the cubic that is one there and zero at the other three.
#[inline(always)]
fn lagrange_weights<S: Simd, V: Vector<S>>(at: V) -> [V; 4] {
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
