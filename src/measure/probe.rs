//! The water's pressure and height at a place.

use bevy::math::DVec2;

use crate::model::{Parcel, Position};

/// A particle counts for less with distance, and for nothing at so many gaps.
const REACH: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct ProbeReading {
    /// In Pa, above that of the air.
    pub pressure: f64,
    /// The y of the surface, of the water that is nearest straight above or below.
    pub surface: Option<f64>,
}

/// A particle near the vertical through the probe.
struct Layer {
    y: f64,
    reach: f64,
    /// Its area, less the farther to one side it is.
    weight: f64,
}

fn tent(distance: f64, reach: f64) -> f64 {
    (1.0 - distance.abs() / reach).max(0.0)
}

impl ProbeReading {
    pub fn at<'a>(place: DVec2, water: impl Iterator<Item = (&'a Position, &'a Parcel)>) -> Self {
        let (mut column, mut sums) = (Vec::new(), DVec2::ZERO);
        for (position, parcel) in water {
            let (offset, reach) = (position.0 - place, REACH * parcel.gap());
            let weight = parcel.area * tent(offset.x, reach);
            if weight > 0.0 {
                sums += DVec2::new(parcel.pressure, 1.0) * weight * tent(offset.y, reach);
                column.push(Layer { y: position.y, reach, weight });
            }
        }
        column.sort_by(|a, b| a.y.total_cmp(&b.y));
        let distance =
            |body: &&[Layer]| (body[0].y - place.y).max(place.y - body[body.len() - 1].y);
        // A few particles apart from the rest are spray.
        let bodies =
            column.chunk_by(|low, high| high.y - low.y < high.reach).filter(|body| body.len() > 2);
        Self {
            pressure: if sums.y > 0.0 { sums.x / sums.y } else { 0.0 },
            surface: bodies.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(surface),
        }
    }
}

/// The height at which the water has thinned to half of what it is just beneath.
fn surface(body: &[Layer]) -> f64 {
    let thickness = |y: f64| -> f64 {
        body.iter().map(|layer| layer.weight * tent(layer.y - y, layer.reach)).sum()
    };
    let top = &body[body.len() - 1];
    let (mut low, mut high) =
        ((top.y - 1.5 * top.reach).max(top.y.midpoint(body[0].y)), top.y + top.reach);
    let half = thickness(low) / 2.0;
    for _ in 0..24 {
        let middle = low.midpoint(high);
        *if thickness(middle) > half { &mut low } else { &mut high } = middle;
    }
    low
}
