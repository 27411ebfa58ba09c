//! The pull of bodies and of far cells, in f32, on a vector of places at a time. Each place adds its
//! terms in the same order at any vector width, so the result does not depend on the processor.

use bevy::math::{DVec2, Vec2, Vec3};

use super::quadtree::Quadtree;
use super::{Attractor, Field};

pub const LANES: usize = 8;
pub type Lanes = [f32; LANES];

/// A body, or a far cell, as seen from the middle of those that it pulls.
#[derive(Clone, Copy)]
pub struct Pull {
    pub at: Vec2,
    pub strength: f32,
    pub spread: Vec3,
}

/// The running sums of a vector of bodies.
#[derive(Default)]
pub struct Sums {
    pub x: Lanes,
    pub y: Lanes,
    /// The least squared distance that each feels.
    floor: Lanes,
    softening_squared: f32,
    /// The acceleration in x and in y, and the potential.
    pub totals: [Lanes; 3],
}

impl Sums {
    pub fn at(bodies: &[Attractor], middle: DVec2, softening: f32) -> Self {
        let mut sums = Self {
            floor: [1.0; LANES],
            softening_squared: softening * softening,
            ..Self::default()
        };
        for (lane, body) in bodies.iter().enumerate() {
            [sums.x[lane], sums.y[lane]] = (body.position - middle).as_vec2().to_array();
            sums.floor[lane] = ((2.0 * body.core).powi(2) as f32).max(1e-30);
        }
        sums
    }

    /// The direction u of a pull and the inverse of its softened distance R, or zeros for a body's
    /// pull on itself.
    #[inline(always)]
    fn toward(&self, pull: &Pull, lane: usize) -> (f32, f32, f32) {
        let (x, y) = (pull.at.x - self.x[lane], pull.at.y - self.y[lane]);
        let apart = x * x + y * y;
        let (softened, floor) = (apart + self.softening_squared, self.floor[lane]);
        let inverse = (if softened > floor { softened } else { floor }).sqrt().recip();
        let inverse = if apart > 0.0 { inverse } else { 0.0 };
        (x * inverse, y * inverse, inverse)
    }

    /// A far cell of spread S adds the quadrupole terms of its field's series:
    ///
    /// ```text
    /// φ = −M / R  · (1 + (3 u·S u − tr S) / 2R²)
    /// a =  M / R² · (u + ((15 u·S u − 3 tr S) u − 6 S u) / 2R²)
    /// ```
    #[inline(always)]
    pub fn add(&mut self, near: &[Pull], far: &[Pull]) {
        let [mut ax, mut ay, mut potential] = self.totals;
        for pull in near {
            for lane in 0..LANES {
                let (x, y, inverse) = self.toward(pull, lane);
                let depth = pull.strength * inverse;
                ax[lane] += depth * inverse * x;
                ay[lane] += depth * inverse * y;
                potential[lane] -= depth;
            }
        }
        for pull in far {
            let Vec3 { x: xx, y: xy, z: yy } = pull.spread;
            for lane in 0..LANES {
                let (x, y, inverse) = self.toward(pull, lane);
                let (depth, small) = (pull.strength * inverse, inverse * inverse);
                let (spread_x, spread_y) = ((xx * x + xy * y) * small, (xy * x + yy * y) * small);
                let (along, trace) = (spread_x * x + spread_y * y, (xx + yy) * small);
                let radial = 1.0 + 7.5 * along - 1.5 * trace;
                ax[lane] += depth * inverse * (radial * x - 3.0 * spread_x);
                ay[lane] += depth * inverse * (radial * y - 3.0 * spread_y);
                potential[lane] -= depth * (1.0 + 1.5 * along - 0.5 * trace);
            }
        }
        self.totals = [ax, ay, potential];
    }

    /// Back in SI units.
    pub fn field(&self, lane: usize, tree: &Quadtree) -> Field {
        let ([ax, ay, potential], unit) =
            (self.totals.map(|lanes| lanes[lane]), tree.strength / tree.width);
        Field {
            acceleration: Vec2::new(ax, ay).as_dvec2() * (unit / tree.width),
            potential: f64::from(potential) * unit,
        }
    }
}
