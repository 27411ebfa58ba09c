//! The bell that spreads a particle out (Wendland's), and how much of it a solid covers.
//!
//! Lengths are in units of its reach. W(r) = (7 / π) (1 − r)⁴ (1 + 4 r) has a volume of 1, and a
//! slope of −(140 / π) r (1 − r)³.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use bevy::math::{DMat2, DVec2, DVec4, dvec4};

use crate::maths;

pub const HEIGHT: f64 = 7.0 / PI;
pub const SLOPE: f64 = 140.0 / PI;

fn bell(r: f64) -> f64 {
    HEIGHT * maths::power((1.0 - r).max(0.0), 4) * (1.0 + 4.0 * r)
}

/// What the bells of an endless square lattice add up to. It is a hair more than 1.
pub static LATTICE_SUM: LazyLock<f64> = LazyLock::new(|| {
    let places =
        (-4..=4).flat_map(|x: i32| (-4..=4).map(move |y: i32| f64::from(x * x + y * y).sqrt()));
    places.map(|gaps| bell(gaps / super::REACH)).sum::<f64>() / super::REACH.powi(2)
});

/// What a solid takes up of a particle's bell. It stands in for the water that would be there.
/// Vectors are toward the solid, and anticlockwise along it.
#[derive(Clone, Copy, Debug)]
pub struct Cover {
    pub volume: f64,
    /// How fast the volume grows as the particle moves.
    pub slope: DVec2,
    /// Takes a gradient of pressure to the part of it that would be felt from there.
    pub borne: DMat2,
    /// The part of the slope that comes from the edges of its shadow.
    pub edges: DVec2,
}

/// From its volume, its slope, and the share borne toward it and along it.
impl From<DVec4> for Cover {
    fn from(parts: DVec4) -> Self {
        let borne = DMat2::from_diagonal(DVec2::new(parts.z, parts.w));
        Self { volume: parts.x, slope: DVec2::X * parts.y, borne, edges: DVec2::ZERO }
    }
}

/// The bell's volume within r, over r².
fn spread(r: f64) -> f64 {
    7.0 + r * r * (-35.0 + r * (56.0 + r * (-35.0 + 8.0 * r)))
}

/// Of all that lies behind the stretch `from`..`to` of a line this far away.
pub fn behind_line(distance: f64, from: f64, to: f64) -> Cover {
    static WHOLE: LazyLock<Vec<DVec4>> = LazyLock::new(|| {
        (0..=STEPS).map(|step| sum_along(step as f64 / STEPS as f64, -1.0, 1.0)).collect()
    });
    let chord_squared = 1.0 - distance * distance;
    if from < 0.0 && to > 0.0 && (from * from).min(to * to) >= chord_squared {
        return between(|step| WHOLE[step], distance).into();
    }
    let (cover, [first, last]) = (
        Cover::from(sum_along(distance, from, to)),
        [from, to].map(|end| shadow_edge(distance, end)),
    );
    Cover {
        volume: cover.volume,
        edges: first.0 - last.0,
        slope: cover.slope + first.0 - last.0,
        borne: cover.borne + first.1 - last.1,
    }
}

/// What the edge of the shadow behind one end adds to the slope and to what is borne: ∫ W dr and
/// ∫ W r dr along it, at right angles to it. Where two pieces join, theirs cancel. At a free end,
/// water would jet along the wall without them.
fn shadow_edge(distance: f64, end: f64) -> (DVec2, DMat2) {
    let (way, r) = DVec2::new(distance, end).normalize_and_length();
    let (r, across) = (r.min(1.0), way.perp());
    let sum = HEIGHT * maths::power(1.0 - r, 5) * (1.0 + 2.0 * r) / 3.0;
    let moment = (1.0 - r * r * spread(r)) / TAU;
    // The last term is for a stretch that lies more to one side of the particle than the other.
    (across * sum, DMat2::from_cols(across * way.x, across * way.y + DVec2::X) * moment)
}

fn sum_along(distance: f64, from: f64, to: f64) -> DVec4 {
    /// Gauss's four points and weights, for the stretch from 0 to 1.
    const POINTS: [(f64, f64); 4] = [
        (0.069_431_844, 0.173_927_423),
        (0.330_009_478, 0.326_072_577),
        (0.669_990_522, 0.326_072_577),
        (0.930_568_156, 0.173_927_423),
    ];
    let chord = (1.0 - distance * distance).max(0.0).sqrt();
    let [from, to] = [from, to].map(|end| end.clamp(-chord, chord));
    let (mut slope, mut in_front) = (0.0, 0.0);
    for (start, run) in [(from, to.min(0.0) - from), (from.max(0.0), to - from.max(0.0))] {
        for (share, weight) in POINTS.into_iter().filter(|_| run > 0.0) {
            let r = DVec2::new(distance, start + run * share).length();
            slope += weight * run * bell(r);
            in_front += weight * run * distance * spread(r);
        }
    }
    // The wedge that the stretch fills as seen from the particle, less the part in front of it.
    let wedge = libm::atan2(distance * (to - from), distance * distance + from * to);
    let volume = (wedge - in_front) / TAU;
    dvec4(volume, slope, volume + distance * slope, volume)
}

/// Of a disc whose rim is this far away.
pub fn by_disc(distance: f64, radius: f64) -> Cover {
    /// By size, which is radius / (1 + radius), and then by distance. Each is over its size squared.
    static TABLE: LazyLock<Vec<DVec4>> = LazyLock::new(|| {
        let entry = |index: usize| {
            let [size, distance] =
                [index / (STEPS + 1), index % (STEPS + 1)].map(|step| step as f64 / STEPS as f64);
            let size = size.clamp(1e-3, 1.0 - 1e-4);
            sum_over_disc(distance, size / (1.0 - size)) / (size * size)
        };
        (0..(STEPS + 1).pow(2)).map(entry).collect()
    });
    let size = radius / (1.0 + radius);
    (between(|row| between(|step| TABLE[row * (STEPS + 1) + step], distance), size) * (size * size))
        .into()
}

/// Adds up the arcs in which rings around the particle cross the disc.
fn sum_over_disc(distance: f64, radius: f64) -> DVec4 {
    const RINGS: u32 = 48;
    let (centre, width) =
        (distance + radius, (2.0 * radius).min(1.0 - distance) / f64::from(RINGS));
    let ring = |index: u32| {
        let r = distance + width * (f64::from(index) + 0.5);
        let cos = ((r * r + distance * (centre + radius)) / (2.0 * r * centre)).min(1.0);
        let (half_arc, sin, steepness) =
            (libm::acos(cos), (1.0 - cos * cos).sqrt(), SLOPE * r * maths::power(1.0 - r, 3));
        let moment = steepness * r;
        r * width
            * dvec4(
                2.0 * half_arc * bell(r),
                2.0 * sin * steepness,
                moment * (half_arc + sin * cos),
                moment * (half_arc - sin * cos),
            )
    };
    (0..RINGS).map(ring).sum()
}

/// Of each table.
const STEPS: usize = 64;

/// Reads a table that runs from 0 to 1.
fn between(entry: impl Fn(usize) -> DVec4, share: f64) -> DVec4 {
    let place = share.clamp(0.0, 1.0) * STEPS as f64;
    let step = (place as usize).min(STEPS - 1);
    entry(step).lerp(entry(step + 1), place - step as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_covers_half_a_bell_and_a_corner_three_quarters() {
        assert!((behind_line(1e-9, -2.0, 2.0).volume - 0.5).abs() < 1e-6);
        assert!((2.0 * behind_line(1e-9, -1e-9, 2.0).volume - 0.75).abs() < 1e-6);
    }

    #[test]
    fn a_huge_disc_covers_what_a_wall_does_and_a_speck_its_area() {
        for distance in [0.05, 0.3, 0.7] {
            let (disc, wall) = (by_disc(distance, 1e4), behind_line(distance, -2.0, 2.0));
            let parts = |cover: Cover| {
                dvec4(cover.volume, cover.slope.x, cover.borne.x_axis.x, cover.borne.y_axis.y)
            };
            assert!(parts(disc).distance(parts(wall)) < 4e-3, "{disc:?} {wall:?}");
            let speck = by_disc(distance, 1e-3).volume / (PI * 1e-6);
            assert!((speck / bell(distance + 1e-3) - 1.0).abs() < 0.02);
        }
    }
}
