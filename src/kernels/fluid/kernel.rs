//! The Wendland C² smoothing kernel (Wendland, 1995), and its integrals over walls and discs.
//!
//! Lengths are in support radii. In two dimensions W integrates to 1, and for r < 1:
//!
//! ```text
//! W(r)  = (7 / π) (1 − r)⁴ (1 + 4 r)
//! W′(r) = −(140 / π) r (1 − r)³
//! ```

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use bevy::math::{DMat2, DVec2, DVec4, dvec4};

use crate::maths;

pub const KERNEL_NORM: f64 = 7.0 / PI;
pub const GRADIENT_NORM: f64 = 140.0 / PI;

pub fn wendland(r: f64) -> f64 {
    KERNEL_NORM * maths::power((1.0 - r).max(0.0), 4) * (1.0 + 4.0 * r)
}

/// The kernel sum Σ A W on an infinite square lattice. It is slightly more than 1.
pub static LATTICE_SUM: LazyLock<f64> = LazyLock::new(|| {
    let distances =
        (-4..=4).flat_map(|x: i32| (-4..=4).map(move |y: i32| f64::from(x * x + y * y).sqrt()));
    distances.map(|spacings| wendland(spacings / super::SUPPORT_IN_SPACINGS)).sum::<f64>()
        / super::SUPPORT_IN_SPACINGS.powi(2)
});

/// Integrals of a particle's kernel over a solid, which stands in for the water that would be
/// there. The x axis points toward the solid, and the y axis anticlockwise along it.
#[derive(Clone, Copy, Debug)]
pub struct BoundaryIntegral {
    pub volume: f64,
    /// The gradient of `volume`, which is ∫ W dA, with respect to the particle's position.
    pub gradient: DVec2,
    /// The first moment ∫ ∇W ⊗ (x′ − x) dA. It maps a pressure gradient to the part that the
    /// solid's region contributes.
    pub moment: DMat2,
    /// The part of `gradient` that comes from the edges of the solid's shadow.
    pub edge_gradient: DVec2,
}

impl std::ops::Mul<f64> for BoundaryIntegral {
    type Output = Self;

    fn mul(self, share: f64) -> Self {
        Self {
            volume: self.volume * share,
            gradient: self.gradient * share,
            moment: self.moment * share,
            edge_gradient: self.edge_gradient * share,
        }
    }
}

/// Unpacks the volume, the normal gradient, and the normal and tangential moments.
impl From<DVec4> for BoundaryIntegral {
    fn from(parts: DVec4) -> Self {
        let moment = DMat2::from_diagonal(DVec2::new(parts.z, parts.w));
        Self { volume: parts.x, gradient: DVec2::X * parts.y, moment, edge_gradient: DVec2::ZERO }
    }
}

/// The integral of W over a disc of radius r, divided by r².
fn enclosed_over_r_squared(r: f64) -> f64 {
    7.0 + r * r * (-35.0 + r * (56.0 + r * (-35.0 + 8.0 * r)))
}

/// The integrals over the shadow of the interval `from`..`to` of a line at this distance.
pub fn wall_integral(distance: f64, from: f64, to: f64) -> BoundaryIntegral {
    static FULL_CHORD: LazyLock<Vec<DVec4>> = LazyLock::new(|| {
        (0..=TABLE_STEPS)
            .map(|step| integrate_segment(step as f64 / TABLE_STEPS as f64, -1.0, 1.0))
            .collect()
    });
    let chord_squared = 1.0 - distance * distance;
    if from < 0.0 && to > 0.0 && (from * from).min(to * to) >= chord_squared {
        return interpolate(|step| FULL_CHORD[step], distance).into();
    }
    let (integral, [first, last]) = (
        BoundaryIntegral::from(integrate_segment(distance, from, to)),
        [from, to].map(|end| shadow_edge(distance, end)),
    );
    BoundaryIntegral {
        volume: integral.volume,
        edge_gradient: first.0 - last.0,
        gradient: integral.gradient + first.0 - last.0,
        moment: integral.moment + first.1 - last.1,
    }
}

/// What the edge of the shadow behind one end adds to the gradient and the moment: ∫ W dr and ∫ W r
/// dr along the edge, directed at right angles to it. Where two segments join, their terms cancel.
/// At a free end, water would jet along the wall without them.
fn shadow_edge(distance: f64, end: f64) -> (DVec2, DMat2) {
    let (direction, r) = DVec2::new(distance, end).normalize_and_length();
    let (r, across) = (r.min(1.0), direction.perp());
    let sum = KERNEL_NORM * maths::power(1.0 - r, 5) * (1.0 + 2.0 * r) / 3.0;
    let moment = (1.0 - r * r * enclosed_over_r_squared(r)) / TAU;
    // The last term is for an interval that lies more to one side of the particle than the other.
    (across * sum, DMat2::from_cols(across * direction.x, across * direction.y + DVec2::X) * moment)
}

fn integrate_segment(distance: f64, from: f64, to: f64) -> DVec4 {
    /// The nodes and weights of four-point Gauss–Legendre quadrature on the interval from 0 to 1.
    const POINTS: [(f64, f64); 4] = [
        (0.069_431_844, 0.173_927_423),
        (0.330_009_478, 0.326_072_577),
        (0.669_990_522, 0.326_072_577),
        (0.930_568_156, 0.173_927_423),
    ];
    let chord = (1.0 - distance * distance).max(0.0).sqrt();
    let [from, to] = [from, to].map(|end| end.clamp(-chord, chord));
    let (mut gradient, mut in_front) = (0.0, 0.0);
    for (start, run) in [(from, to.min(0.0) - from), (from.max(0.0), to - from.max(0.0))] {
        for (fraction, weight) in POINTS.into_iter().filter(|_| run > 0.0) {
            let r = DVec2::new(distance, start + run * fraction).length();
            gradient += weight * run * wendland(r);
            in_front += weight * run * distance * enclosed_over_r_squared(r);
        }
    }
    // The wedge that the interval subtends at the particle, less the part in front of the wall.
    let wedge = libm::atan2(distance * (to - from), distance * distance + from * to);
    let volume = (wedge - in_front) / TAU;
    dvec4(volume, gradient, volume + distance * gradient, volume)
}

/// The integrals over a disc whose rim is at this distance.
pub fn disc_integral(distance: f64, radius: f64) -> BoundaryIntegral {
    /// Indexed by size, which is radius / (1 + radius), and then by distance. Each entry is divided
    /// by its size squared.
    static TABLE: LazyLock<Vec<DVec4>> = LazyLock::new(|| {
        let entry = |index: usize| {
            let [size, distance] = [index / (TABLE_STEPS + 1), index % (TABLE_STEPS + 1)]
                .map(|step| step as f64 / TABLE_STEPS as f64);
            let size = size.clamp(1e-3, 1.0 - 1e-4);
            integrate_disc(distance, size / (1.0 - size)) / (size * size)
        };
        (0..(TABLE_STEPS + 1).pow(2)).map(entry).collect()
    });
    let size = radius / (1.0 + radius);
    (interpolate(|row| interpolate(|step| TABLE[row * (TABLE_STEPS + 1) + step], distance), size)
        * (size * size))
        .into()
}

/// Integrates by the midpoint rule, over the arcs in which rings around the particle cross the
/// disc.
fn integrate_disc(distance: f64, radius: f64) -> DVec4 {
    const RINGS: u32 = 48;
    let (centre, width) =
        (distance + radius, (2.0 * radius).min(1.0 - distance) / f64::from(RINGS));
    let ring = |index: u32| {
        let r = distance + width * (f64::from(index) + 0.5);
        let cos = ((r * r + distance * (centre + radius)) / (2.0 * r * centre)).min(1.0);
        let (half_arc, sin, derivative) = (
            libm::acos(cos),
            (1.0 - cos * cos).sqrt(),
            GRADIENT_NORM * r * maths::power(1.0 - r, 3),
        );
        let moment = derivative * r;
        r * width
            * dvec4(
                2.0 * half_arc * wendland(r),
                2.0 * sin * derivative,
                moment * (half_arc + sin * cos),
                moment * (half_arc - sin * cos),
            )
    };
    (0..RINGS).map(ring).sum()
}

/// The number of intervals along each axis of a lookup table.
const TABLE_STEPS: usize = 64;

/// Interpolates linearly in a table that spans 0 to 1.
fn interpolate(entry: impl Fn(usize) -> DVec4, fraction: f64) -> DVec4 {
    let place = fraction.clamp(0.0, 1.0) * TABLE_STEPS as f64;
    let step = (place as usize).min(TABLE_STEPS - 1);
    entry(step).lerp(entry(step + 1), place - step as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_covers_half_the_kernel_and_a_corner_three_quarters() {
        assert!((wall_integral(1e-9, -2.0, 2.0).volume - 0.5).abs() < 1e-6);
        assert!((2.0 * wall_integral(1e-9, -1e-9, 2.0).volume - 0.75).abs() < 1e-6);
    }

    #[test]
    fn a_huge_disc_covers_what_a_wall_does_and_a_tiny_one_its_area() {
        for distance in [0.05, 0.3, 0.7] {
            let (disc, wall) = (disc_integral(distance, 1e4), wall_integral(distance, -2.0, 2.0));
            let parts = |integral: BoundaryIntegral| {
                dvec4(
                    integral.volume,
                    integral.gradient.x,
                    integral.moment.x_axis.x,
                    integral.moment.y_axis.y,
                )
            };
            assert!(parts(disc).distance(parts(wall)) < 4e-3, "{disc:?} {wall:?}");
            let tiny = disc_integral(distance, 1e-3).volume / (PI * 1e-6);
            assert!((tiny / wendland(distance + 1e-3) - 1.0).abs() < 0.02);
        }
    }
}
