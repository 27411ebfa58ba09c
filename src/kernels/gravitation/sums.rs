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
use fearless_simd::prelude::*;

use super::Attractor;
use crate::kernels::simd::{MAX_LANES, Real};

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

/// The running sums of a vector of targets.
pub struct Sums<S, V> {
    pub simd: S,
    pub x: V,
    pub y: V,
    /// Each target's lower limit on the squared distance, from its core radius.
    min_distance_squared: V,
    softening_squared: f32,
    /// The acceleration in x and in y, or else the potential and zero.
    pub totals: [V; 2],
}

/// A SIMD vector of any width.
pub trait Vector<S: Simd>: SimdFloat<S, Element = f32> + Real {}

impl<S: Simd, V: SimdFloat<S, Element = f32> + Real> Vector<S> for V {}

impl<S: Simd, V: Vector<S>> Sums<S, V> {
    /// For as many of these bodies as there are lanes.
    #[inline(always)]
    pub fn at(simd: S, bodies: &[Attractor], origin: DVec2, softening: f32) -> Self {
        let [mut x, mut y, mut least] = [[0.0; MAX_LANES], [0.0; MAX_LANES], [1.0; MAX_LANES]];
        for (lane, body) in bodies.iter().take(V::LEN).enumerate() {
            [x[lane], y[lane]] = (body.position - origin).as_vec2().to_array();
            least[lane] = (((2.0 * body.core_radius).powi(2)) as f32).at_least(1e-30);
        }
        Self {
            simd,
            x: V::from_slice(simd, &x[..V::LEN]),
            y: V::from_slice(simd, &y[..V::LEN]),
            min_distance_squared: V::from_slice(simd, &least[..V::LEN]),
            softening_squared: softening * softening,
            totals: [V::splat(simd, 0.0); 2],
        }
    }

    /// The x and y of r, 1 / R² and 1 / R. The division and the root do not wait for each other.
    #[inline(always)]
    fn offset_to(&self, source: &Monopole) -> [V; 4] {
        let simd = self.simd;
        let (x, y) = (
            V::splat(simd, source.position.x) - self.x,
            V::splat(simd, source.position.y) - self.y,
        );
        let squared = (x * x + self.softening_squared + y * y).at_least(self.min_distance_squared);
        let inverse_squared = V::splat(simd, 1.0) / squared;
        [x, y, inverse_squared, inverse_squared * squared.sqrt()]
    }

    #[inline(always)]
    pub fn add(&mut self, summand: Summand, near: &[Monopole], far: &[Multipole]) {
        match summand {
            Summand::Acceleration => self.add_accelerations(near, far),
            Summand::Potential => self.add_potentials(near, far),
        }
    }

    /// 1 / R³ is never formed, since it may be too large for an f32.
    #[inline(always)]
    fn add_accelerations(&mut self, near: &[Monopole], far: &[Multipole]) {
        let [mut ax, mut ay] = self.totals;
        for source in near {
            let [x, y, inverse_squared, inverse] = self.offset_to(source);
            let monopole = inverse * source.gm;
            ax += x * inverse_squared * monopole;
            ay += y * inverse_squared * monopole;
        }
        for Multipole { monopole, quadrupole } in far {
            let [xx, xy, yy, half_trace] = quadrupole.to_array();
            let [x, y, inverse_squared, inverse] = self.offset_to(monopole);
            let (moment_x, moment_y) = (x * xx + y * xy, x * xy + y * yy);
            let along = (moment_x * x + moment_y * y) * 2.5;
            let radial = (along * inverse_squared - half_trace) * inverse_squared + 1.0;
            let pull = inverse_squared * monopole.gm;
            ax += (radial * x - moment_x * inverse_squared) * inverse * pull;
            ay += (radial * y - moment_y * inverse_squared) * inverse * pull;
        }
        self.totals = [ax, ay];
    }

    /// A body has no potential energy with what is at its own place.
    #[inline(always)]
    fn add_potentials(&mut self, near: &[Monopole], far: &[Multipole]) {
        let mut potential = self.totals[0];
        for source in near {
            let [x, y, inverse_squared, inverse] = self.offset_to(source);
            // Inside a core it goes on falling, as in a uniform sphere.
            let depth = self.min_distance_squared - (x * x + self.softening_squared + y * y);
            let depth = depth.at_least(V::splat(self.simd, 0.0));
            let term = inverse * source.gm * (depth * inverse_squared * 0.5 + 1.0);
            potential = (x.simd_eq(0.0) & y.simd_eq(0.0)).select(potential, potential - term);
        }
        for Multipole { monopole, quadrupole } in far {
            let [xx, xy, yy, half_trace] = quadrupole.to_array();
            let [x, y, inverse_squared, inverse] = self.offset_to(monopole);
            let along = ((x * xx + y * xy) * x + (x * xy + y * yy) * y) * 0.5;
            let factor = (along * inverse_squared - half_trace / 3.0) * inverse_squared + 1.0;
            let term = inverse * monopole.gm * factor;
            potential = (x.simd_eq(0.0) & y.simd_eq(0.0)).select(potential, potential - term);
        }
        self.totals[0] = potential;
    }

    /// Each target's sum.
    #[inline(always)]
    pub fn each(&self) -> impl Iterator<Item = Vec2> {
        let [x, y] = &self.totals;
        x.as_slice().iter().zip(y.as_slice()).map(|(&x, &y)| Vec2::new(x, y))
    }
}
