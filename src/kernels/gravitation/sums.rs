//! The force kernel: it sums the fields of bodies and of far cells in f32, for one SIMD vector of
//! targets at a time. Each target adds its terms in the same order at any vector width, so the
//! result does not depend on the processor.
//!
//! A near body adds its monopole. A far cell, with second moment S, adds the quadrupole terms too.
//! With r for the offset, and R for the softened distance:
//!
//! ```text
//! φ = −M / R  · (1 + (3 r·S r / R² − tr S) / 2R²)
//! a =  M / R³ · (r + ((15 r·S r / R² − 3 tr S) r − 6 S r) / 2R²)
//! ```

use bevy::math::{DVec2, Vec2, Vec4};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::Attractor;
use super::quadtree::Quadtree;
use crate::kernels::simd::{LANES, Lanes, Real};

/// A step needs only the one, and the ledger only the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Summand {
    Acceleration,
    Potential,
}

/// A single body. Its position is relative to the centre of the target cell.
#[derive(Clone, Copy)]
pub struct Monopole {
    pub position: Vec2,
    pub gm: f32,
}

/// The multipole expansion of a far cell, to quadrupole order.
#[derive(Clone, Copy)]
pub struct Multipole {
    pub monopole: Monopole,
    /// The xx, xy and yy of 3 S, and half its trace.
    pub quadrupole: Vec4,
}

/// The running sums of a vector of bodies.
#[derive(Default)]
pub struct Sums {
    pub x: Lanes,
    pub y: Lanes,
    /// Each target's lower limit on the squared distance, from its core radius.
    min_distance_squared: Lanes,
    softening_squared: f32,
    /// The acceleration in x and in y, or else the potential and zero.
    pub totals: [Lanes; 2],
}

impl Sums {
    #[inline(always)]
    pub fn at(bodies: &[Attractor], origin: DVec2, softening: f32) -> Self {
        let mut sums = Self {
            min_distance_squared: Lanes([1.0; LANES]),
            softening_squared: softening * softening,
            ..Self::default()
        };
        for (lane, body) in bodies.iter().take(LANES).enumerate() {
            [sums.x.0[lane], sums.y.0[lane]] = (body.position - origin).as_vec2().to_array();
            sums.min_distance_squared.0[lane] =
                (((2.0 * body.core_radius).powi(2)) as f32).at_least(1e-30);
        }
        sums
    }

    /// The x and y of r, 1 / R² and 1 / R. The division and the root do not wait for each other.
    #[inline(always)]
    fn offset_to<S: Simd>(&self, simd: S, source: &Monopole) -> [f32x8<S>; 4] {
        let (x, y) = (source.position.x - self.x.get(simd), source.position.y - self.y.get(simd));
        let squared =
            (x * x + self.softening_squared + y * y).at_least(self.min_distance_squared.get(simd));
        let inverse_squared = 1.0 / squared;
        [x, y, inverse_squared, inverse_squared * squared.sqrt()]
    }

    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        summand: Summand,
        near: &[Monopole],
        far: &[Multipole],
    ) {
        match summand {
            Summand::Acceleration => self.add_accelerations(simd, near, far),
            Summand::Potential => self.add_potentials(simd, near, far),
        }
    }

    /// 1 / R³ is never formed, since it may be too large for an f32.
    #[inline(always)]
    fn add_accelerations<S: Simd>(&mut self, simd: S, near: &[Monopole], far: &[Multipole]) {
        let (mut ax, mut ay) = (self.totals[0].get(simd), self.totals[1].get(simd));
        for source in near {
            let [x, y, inverse_squared, inverse] = self.offset_to(simd, source);
            let monopole = source.gm * inverse;
            ax += x * inverse_squared * monopole;
            ay += y * inverse_squared * monopole;
        }
        for Multipole { monopole, quadrupole } in far {
            let [xx, xy, yy, half_trace] = quadrupole.to_array();
            let [x, y, inverse_squared, inverse] = self.offset_to(simd, monopole);
            let (moment_x, moment_y) = (xx * x + xy * y, xy * x + yy * y);
            let along = 2.5 * (moment_x * x + moment_y * y);
            let radial = 1.0 + (along * inverse_squared - half_trace) * inverse_squared;
            let pull = monopole.gm * inverse_squared;
            ax += (radial * x - moment_x * inverse_squared) * inverse * pull;
            ay += (radial * y - moment_y * inverse_squared) * inverse * pull;
        }
        self.totals = [ax.into(), ay.into()];
    }

    /// A body has no potential energy with what is at its own place.
    #[inline(always)]
    fn add_potentials<S: Simd>(&mut self, simd: S, near: &[Monopole], far: &[Multipole]) {
        let mut potential = self.totals[0].get(simd);
        for source in near {
            let [x, y, _, inverse] = self.offset_to(simd, source);
            let term = source.gm * inverse;
            potential = (x.simd_eq(0.0) & y.simd_eq(0.0)).select(potential, potential - term);
        }
        for Multipole { monopole, quadrupole } in far {
            let [xx, xy, yy, half_trace] = quadrupole.to_array();
            let [x, y, inverse_squared, inverse] = self.offset_to(simd, monopole);
            let along = 0.5 * ((xx * x + xy * y) * x + (xy * x + yy * y) * y);
            let factor = 1.0 + (along * inverse_squared - half_trace / 3.0) * inverse_squared;
            let term = monopole.gm * inverse * factor;
            potential = (x.simd_eq(0.0) & y.simd_eq(0.0)).select(potential, potential - term);
        }
        self.totals[0] = potential.into();
    }

    /// One target's sum, converted from the tree's units to SI.
    #[inline(always)]
    pub fn total(&self, lane: usize, summand: Summand, tree: &Quadtree) -> DVec2 {
        let potential = tree.gm / tree.width;
        let unit = if summand == Summand::Potential { potential } else { potential / tree.width };
        Vec2::new(self.totals[0].0[lane], self.totals[1].0[lane]).as_dvec2() * unit
    }
}
