//! How quickly a field changes a body's motion, as angular frequencies from which the substeps are chosen.
//!
//! ```text
//! oscillation   ω² = |∂a/∂x|, or the gyration in a magnetic field
//! variation     ω  = |∂a/∂v|, or ω² = |d²a/dt²| / |a| along the way ahead
//! ```
//!
//! These need only be rough, so they are finite differences.

use bevy::math::{DVec2, DVec3};

use super::{Effect, Field, Scratch, TestBody};
use crate::formula::ROWS;

/// The differences are taken over this share of a body's radius or its speed.
const NUDGE: f64 = 1e-4;
/// The share of the time ahead that is sampled. It is irrational, so that no usual frequency keeps time with the samples.
const SAMPLED: f64 = std::f64::consts::GOLDEN_RATIO / 2.0;
/// An acceleration that changes a speed by less than this share in that time is too weak for its variation to matter.
const NEGLIGIBLE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Frequencies {
    pub oscillation: f64,
    pub variation: f64,
    /// The sum over the bodies of |a| / radius, in 1/s².
    pub falling: f64,
}

impl Frequencies {
    pub fn and(self, other: Self) -> Self {
        Self {
            oscillation: self.oscillation.max(other.oscillation),
            variation: self.variation.max(other.variation),
            falling: self.falling + other.falling,
        }
    }
}

impl Field {
    /// The highest among at most [`ROWS`] bodies, from so many `samples` of the time `ahead`.
    pub fn frequencies(
        &self,
        bodies: &[TestBody],
        (ahead, samples): (f64, u32),
        scratch: &mut Scratch,
    ) -> Frequencies {
        let (mut moved, mut effects) = (bodies.to_vec(), [Effect::default(); ROWS]);
        // Each body's acceleration, with the size of the magnetic one as z. One that has no value is left out.
        let mut probe = |change: &dyn Fn(&TestBody) -> TestBody| -> Vec<DVec3> {
            moved.iter_mut().zip(bodies).for_each(|(moved, body)| *moved = change(body));
            self.effects(&moved, &mut effects, scratch);
            let of_each = |(effect, body): (&Effect, &TestBody)| {
                if effect.is_finite() {
                    (effect.force() / body.mass).extend(effect.gyration)
                } else {
                    DVec3::NAN
                }
            };
            effects.iter().zip(bodies).map(of_each).collect()
        };
        let here = probe(&|body| *body);
        let mut steepest = |names: [&str; 2],
                            nudge: &dyn Fn(&TestBody) -> f64,
                            part: fn(&mut TestBody) -> &mut DVec2| {
            let mut steepest = 0.0_f64;
            for axis in (0..2).filter(|&axis| self.depends_on(&names[axis..=axis])) {
                let there = probe(&|&(mut body)| {
                    part(&mut body)[axis] += nudge(&body);
                    body
                });
                let slopes = there.iter().zip(&here).zip(bodies);
                let slopes = slopes
                    .map(|((a, b), body)| (a - b).truncate().abs().element_sum() / nudge(body));
                steepest = slopes.fold(steepest, f64::max);
            }
            steepest
        };
        let across =
            |body: &TestBody| NUDGE * (body.radius + NUDGE * body.position.abs().max_element());
        let faster =
            |body: &TestBody| NUDGE * (body.velocity.abs().max_element() + body.radius / ahead);
        let stiffness = steepest(["x", "y"], &across, |body| &mut body.position);
        let mut variation = steepest(["vx", "vy"], &faster, |body| &mut body.velocity);
        let mut oscillation = here.iter().map(|each| each.z.abs()).fold(stiffness.sqrt(), f64::max);
        let falling = here
            .iter()
            .zip(bodies)
            .map(|(a, body)| (a.truncate().length() / body.radius).max(0.0))
            .sum();

        if self.depends_on(&["x", "y", "t"]) {
            // A straight line says little beyond a radian of the oscillation.
            let ahead = ahead.min(oscillation.recip());
            let spacing = SAMPLED * ahead / f64::from(samples);
            let later = |time: f64| {
                move |body: &TestBody| TestBody {
                    position: body.position + body.velocity * time,
                    time: body.time + time,
                    ..*body
                }
            };
            let mut way = vec![here];
            way.extend((1..=samples).map(|sample| probe(&later(spacing * f64::from(sample)))));
            for (row, body) in bodies.iter().enumerate() {
                let speed = body.velocity.abs().max_element();
                let size = |a: DVec3| a.x.abs() + a.y.abs() + a.z.abs() * speed;
                let bends = way
                    .windows(3)
                    .map(|three| size(three[0][row] - 2.0 * three[1][row] + three[2][row]));
                let greatest = way
                    .iter()
                    .map(|each| size(each[row]))
                    .fold(NEGLIGIBLE * speed / ahead, f64::max);
                variation = variation.max((bends.fold(0.0, f64::max) / greatest).sqrt() / spacing);
                oscillation = way.iter().map(|each| each[row].z.abs()).fold(oscillation, f64::max);
            }
        }
        Frequencies { oscillation, variation, falling }
    }
}
