//! What a jury asks of a bottle.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::kernels::geometry::Segment;
use crate::kernels::polygon;
use crate::model::{Bottle, Parcel, Position};

/// Within this many gaps of a wall, a particle wets it. Farther than this above the last, it is a
/// drop and no longer the water's edge.
const WETTING: (f64, f64) = (1.5, 2.5);

#[derive(Clone, Copy, Debug, Default)]
pub struct Gauge {
    /// Of the mass of the water inside, in the world.
    pub centre: Option<DVec2>,
    /// How far up the left and the right wall the water stands, along the bottle's axis.
    pub heights: [f64; 2],
    /// The areas of the water that was filled into it, and of what of that is outside.
    pub filled: f64,
    pub spilled: f64,
    pub particles: u64,
}

impl Gauge {
    pub fn of<'a>(
        bottle: &Bottle,
        time: f64,
        water: impl Iterator<Item = (&'a Position, &'a Parcel)>,
    ) -> Self {
        let (pose, inside) = (bottle.pose(time), bottle.inside());
        let is_side = |side: &Segment| {
            (side.to.y - side.from.y).abs() > 0.1 * (side.to.x - side.from.x).abs()
        };
        let sides: Vec<Segment> = polygon::sides(&inside).filter(is_side).collect();
        let (mut gauge, mut moment, mut area, mut wet) =
            (Self::default(), DVec2::ZERO, 0.0, [Vec::new(), Vec::new()]);
        for (position, parcel) in water {
            let (own, is_ours) = (pose.own(position.0), parcel.bottle == bottle.id);
            if is_ours {
                (gauge.filled, gauge.particles) = (gauge.filled + parcel.area, gauge.particles + 1);
            }
            if !polygon::contains(&inside, own) {
                gauge.spilled += if is_ours { parcel.area } else { 0.0 };
                continue;
            }
            (moment, area) = (moment + position.0 * parcel.area, area + parcel.area);
            if sides.iter().any(|side| side.distance(own) < WETTING.0 * parcel.gap()) {
                wet[usize::from(own.x > 0.0)].push((own.y, parcel.gap()));
            }
        }
        Self { centre: (area > 0.0).then(|| moment / area), heights: wet.map(edge), ..gauge }
    }
}

/// The top of the longest unbroken run of these heights, each with its gap.
fn edge(mut wet: Vec<(f64, f64)>) -> f64 {
    wet.sort_by(|a, b| a.0.total_cmp(&b.0));
    let runs = wet.chunk_by(|low, high| high.0 - low.0 < WETTING.1 * high.1);
    runs.max_by_key(|run| run.len())
        .and_then(<[_]>::last)
        .map_or(0.0, |(height, gap)| height + gap / 2.0)
}
