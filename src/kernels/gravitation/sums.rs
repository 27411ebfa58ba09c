//! The force kernel: it sums the fields of bodies and of far cells in f32, for one SIMD vector of
//! targets at a time. Each target adds its terms in the same order at any vector width, so the
//! result does not depend on the processor.

use bevy::math::{DVec2, Vec2, Vec3};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::quadtree::Quadtree;
use super::{Attractor, Field};
use crate::kernels::simd::{LANES, Lanes, Real};

/// The multipole expansion of a far cell, to quadrupole order, or a single body. Its position is
/// relative to the centre of the target cell.
#[derive(Clone, Copy)]
pub struct Multipole {
    pub position: Vec2,
    pub gm: f32,
    pub second_moment: Vec3,
}

/// The running sums of a vector of bodies.
#[derive(Default)]
pub struct Sums {
    pub x: Lanes,
    pub y: Lanes,
    /// Each target's lower limit on the squared distance, from its core radius.
    min_distance_squared: Lanes,
    softening_squared: f32,
    /// The acceleration in x and in y, and the potential.
    pub totals: [Lanes; 3],
}

impl Sums {
    pub fn at(bodies: &[Attractor], origin: DVec2, softening: f32) -> Self {
        let mut sums = Self {
            min_distance_squared: Lanes([1.0; LANES]),
            softening_squared: softening * softening,
            ..Self::default()
        };
        for (lane, body) in bodies.iter().enumerate() {
            [sums.x.0[lane], sums.y.0[lane]] = (body.position - origin).as_vec2().to_array();
            sums.min_distance_squared.0[lane] =
                ((2.0 * body.core_radius).powi(2) as f32).max(1e-30);
        }
        sums
    }

    /// The offset to a source over its softened distance R, which is u below, and 1 / R. All are
    /// zero for a body's action on itself.
    #[inline(always)]
    fn direction_to<S: Simd>(&self, simd: S, source: &Multipole) -> [f32x8<S>; 3] {
        let (x, y) = (source.position.x - self.x.get(simd), source.position.y - self.y.get(simd));
        let distance_squared = x * x + y * y;
        let softened = (distance_squared + self.softening_squared)
            .at_least(self.min_distance_squared.get(simd));
        let inverse =
            distance_squared.simd_gt(0.0).select(1.0 / softened.sqrt(), f32x8::splat(simd, 0.0));
        [x * inverse, y * inverse, inverse]
    }

    /// Adds the monopole of each near body. A far cell, with second moment S, adds the quadrupole
    /// terms too:
    ///
    /// ```text
    /// φ = −M / R  · (1 + (3 u·S u − tr S) / 2R²)
    /// a =  M / R² · (u + ((15 u·S u − 3 tr S) u − 6 S u) / 2R²)
    /// ```
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, near: &[Multipole], far: &[Multipole]) {
        let [ax, ay, potential] = self.totals;
        let (mut ax, mut ay, mut potential) = (ax.get(simd), ay.get(simd), potential.get(simd));
        for source in near {
            let [x, y, inverse] = self.direction_to(simd, source);
            let monopole = source.gm * inverse;
            ax += monopole * inverse * x;
            ay += monopole * inverse * y;
            potential -= monopole;
        }
        for source in far {
            let Vec3 { x: xx, y: xy, z: yy } = source.second_moment;
            let [x, y, inverse] = self.direction_to(simd, source);
            let (monopole, inverse_squared) = (source.gm * inverse, inverse * inverse);
            let (moment_x, moment_y) =
                ((xx * x + xy * y) * inverse_squared, (xy * x + yy * y) * inverse_squared);
            let (along, trace) = (moment_x * x + moment_y * y, (xx + yy) * inverse_squared);
            let radial = 1.0 + 7.5 * along - 1.5 * trace;
            ax += monopole * inverse * (radial * x - 3.0 * moment_x);
            ay += monopole * inverse * (radial * y - 3.0 * moment_y);
            potential -= monopole * (1.0 + 1.5 * along - 0.5 * trace);
        }
        self.totals = [ax.into(), ay.into(), potential.into()];
    }

    /// One target's field, converted from the tree's units to SI.
    pub fn field(&self, lane: usize, tree: &Quadtree) -> Field {
        let ([ax, ay, potential], unit) =
            (self.totals.map(|lanes| lanes.0[lane]), tree.gm / tree.width);
        Field {
            acceleration: Vec2::new(ax, ay).as_dvec2() * (unit / tree.width),
            potential: f64::from(potential) * unit,
        }
    }
}
