//! A soft body: a disc of knots, with springs between them in triangles.

use std::collections::BTreeMap;

use bevy::math::DVec2;

use super::{Fabric, Net, WEIGHT, Weave};
use crate::model::{Id, Link, Look, Rgb};
use crate::scene::Ball;

const JELLY: Rgb = [0x5f, 0xa8, 0x8b];
/// By default its own weight, on one spring, would shorten it by this share of its radius.
const SAG: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct SoftBody {
    pub position: DVec2,
    /// Its radius.
    pub size: f64,
    pub rings: u64,
    pub fabric: Fabric,
}

impl Default for SoftBody {
    fn default() -> Self {
        Self { position: DVec2::ZERO, size: 1.0, rings: 3, fabric: Fabric::default() }
    }
}

/// A place in a honeycomb: so many steps to the right, and so many at 60° to that.
type Cell = (i64, i64);

/// Which hexagon around the middle it is on.
fn ring((right, up): Cell) -> i64 {
    right.abs().max(up.abs()).max((right + up).abs())
}

impl Weave for SoftBody {
    fn knots(&self) -> u64 {
        3 * self.rings * (self.rings + 1) + 1
    }

    fn links(&self) -> u64 {
        // There are three directions of each kind. A row loses a knot at its end for each step that
        // a spring reaches along it.
        let (knots, rings) = (self.knots(), self.rings);
        let (next, skipping, across) = (2 * rings + 1, 2 * (2 * rings + 1), 4 * rings + 1);
        3 * (3 * knots - next - skipping - across)
    }

    fn weave(&self, _: &[Ball], ids: &mut dyn Iterator<Item = Id>) -> Result<Net, String> {
        let (rings, spacing) = (self.rings as i64, self.size / self.rings as f64);
        let square = (-rings..=rings).flat_map(|right| (-rings..=rings).map(move |up| (right, up)));
        let cells: BTreeMap<Cell, usize> =
            square.filter(|&cell| ring(cell) <= rings).zip(0..).collect();
        // Each hexagon is pushed out into a circle.
        let place = |&(right, up): &Cell| {
            let way = DVec2::new(right as f64 + up as f64 / 2.0, up as f64 * 0.75_f64.sqrt());
            (self.position + way.normalize_or_zero() * (ring((right, up)) as f64 * spacing), false)
        };
        let balls =
            self.fabric.knots(cells.keys().map(place).collect(), (0.12 * spacing, JELLY), ids);
        let stiffness =
            self.fabric.stiffness.unwrap_or(self.fabric.mass * WEIGHT / (SAG * self.size));
        let thread = self.fabric.thread(&balls[0], stiffness, 0.08);
        // A triangle that is crushed inside out would stay so, but for springs that reach past it.
        let brace =
            Link { stiffness: stiffness / 2.0, solid: false, look: Look::Hidden, ..thread.clone() };
        let mut links = Vec::new();
        for (&cell, &index) in &cells {
            for next in [(1, 0), (0, 1), (-1, 1)].map(|(right, up)| (cell.0 + right, cell.1 + up)) {
                let solid = thread.solid && ring(cell) == rings && ring(next) == rings;
                links.extend(cells.get(&next).map(|&other| {
                    Link::between([&balls[index], &balls[other]], Link { solid, ..thread.clone() })
                }));
            }
            for far in [(2, 0), (0, 2), (-2, 2), (1, 1), (-1, 2), (-2, 1)] {
                let other = cells.get(&(cell.0 + far.0, cell.1 + far.1));
                links
                    .extend(other.map(|&other| {
                        Link::between([&balls[index], &balls[other]], brace.clone())
                    }));
            }
        }
        Ok(Net { balls, links })
    }
}
