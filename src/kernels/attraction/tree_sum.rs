//! Sums the field through a quadtree (Barnes and Hut), where a far cell stands in for its bodies.
//!
//! A group of near bodies shares one walk of the tree, and then takes what it found in f32, a
//! vector of bodies at a time. Each body adds its terms in the same order at any vector width, so
//! the result does not depend on the processor.

use std::ops::Range;

use bevy::math::{DVec2, Vec2, Vec3};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::quadtree::{Cell, Quadtree};
use super::{Attractor, Field};
use crate::kernels::geometry::Region;

/// The most bodies that share a walk.
const GROUP: usize = 64;
const LANES: usize = 8;

/// A body, or a far cell, as seen from the middle of a group.
#[derive(Clone, Copy)]
struct Pull {
    at: Vec2,
    strength: f32,
    spread: Vec3,
}

#[derive(Default)]
struct Pulls {
    near: Vec<Pull>,
    far: Vec<Pull>,
}

pub fn fields(bodies: &[Attractor], softening: f64, opening: f64) -> Vec<Field> {
    let (tree, level) = (Quadtree::new(bodies), Level::new());
    let mut groups = Vec::new();
    walk(&tree, |cell| {
        let whole = cell.bodies.len() <= GROUP;
        groups.extend(whole.then(|| cell.bodies.clone()));
        whole
    });
    let softening = softening / tree.width;
    let sum_group = |pulls: &mut Pulls, members: Range<usize>| {
        let middle = pulls.find(&tree, &members, opening, softening);
        let group = &tree.bodies[members];
        let mut fields = Vec::with_capacity(group.len());
        for lanes in group.chunks(LANES) {
            let mut sums = Sums::at(lanes, middle, softening as f32);
            dispatch!(level, _simd => sums.add(pulls));
            fields.extend((0..lanes.len()).map(|lane| sums.field(lane, &tree)));
        }
        fields
    };
    let sums: Vec<Vec<Field>> =
        groups.into_par_iter().map_init(Pulls::default, sum_group).collect();
    let mut fields = vec![Field::default(); bodies.len()];
    for (field, &origin) in sums.into_iter().flatten().zip(&tree.origins) {
        fields[origin as usize] = field;
    }
    fields
}

/// Offers cells from the root down, and goes inside each that is not taken.
fn walk(tree: &Quadtree, mut take: impl FnMut(&Cell) -> bool) {
    let mut index = 0;
    while let Some(cell) = tree.cells.get(index) {
        index = if take(cell) { cell.skip } else { index + 1 };
    }
}

impl Pulls {
    /// Lists what pulls a group, and returns the group's middle. A cell is far if its radius is
    /// less than `opening` times its softened distance from the group, on which its series depends.
    fn find(
        &mut self,
        tree: &Quadtree,
        group: &Range<usize>,
        opening: f64,
        softening: f64,
    ) -> DVec2 {
        let points = tree.bodies[group.clone()].iter().map(|body| body.position);
        let region = Region::of_points(points).expect("a group has bodies");
        let pull = |at: DVec2, strength: f64, spread: Vec3| Pull {
            at: (at - region.centre()).as_vec2(),
            strength: strength as f32,
            spread,
        };
        self.near.clear();
        self.far.clear();
        walk(tree, |cell| {
            let nearest = cell.centre.max(region.min).min(region.max);
            let apart = cell.bodies.end <= group.start || group.end <= cell.bodies.start;
            // The series is poorer inside the softening than outside, so only half of it counts.
            let softened = nearest.distance_squared(cell.centre) + (softening / 2.0).powi(2);
            let far = apart && cell.radius.powi(2) < opening * opening * softened;
            if far || (cell.radius == 0.0 && !cell.is_leaf()) {
                self.far.push(pull(cell.centre, cell.strength, cell.spread.as_vec3()));
                return true;
            }
            if cell.is_leaf() {
                let bodies = tree.bodies[cell.bodies.clone()].iter();
                self.near.extend(bodies.map(|body| pull(body.position, body.strength, Vec3::ZERO)));
            }
            cell.is_leaf()
        });
        region.centre()
    }
}

/// The running sums of a vector of bodies.
#[derive(Default)]
struct Sums {
    x: [f32; LANES],
    y: [f32; LANES],
    /// The least squared distance that each feels.
    floor: [f32; LANES],
    softening_squared: f32,
    ax: [f32; LANES],
    ay: [f32; LANES],
    potential: [f32; LANES],
}

impl Sums {
    fn at(bodies: &[Attractor], middle: DVec2, softening: f32) -> Self {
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
    fn add(&mut self, pulls: &Pulls) {
        let (mut ax, mut ay, mut potential) = (self.ax, self.ay, self.potential);
        for pull in &pulls.near {
            for lane in 0..LANES {
                let (x, y, inverse) = self.toward(pull, lane);
                let depth = pull.strength * inverse;
                ax[lane] += depth * inverse * x;
                ay[lane] += depth * inverse * y;
                potential[lane] -= depth;
            }
        }
        for pull in &pulls.far {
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
        (self.ax, self.ay, self.potential) = (ax, ay, potential);
    }

    /// Back in SI units.
    fn field(&self, lane: usize, tree: &Quadtree) -> Field {
        let unit = tree.strength / tree.width;
        Field {
            acceleration: Vec2::new(self.ax[lane], self.ay[lane]).as_dvec2() * (unit / tree.width),
            potential: f64::from(self.potential[lane]) * unit,
        }
    }
}
