//! The substeps that fields, magnets and pair potentials ask for. With the angle θ of `Quality::field_angle`:
//!
//! ```text
//! an oscillation or a gyration                  ω h ≤ θ
//! a force that varies along the way             ω h ≤ 4 θ
//! two bodies that near each other           v h / r ≤ 4 θ, and 2%
//! ```

use bevy::prelude::*;
use rayon::prelude::*;

use crate::formula::ROWS;
use crate::kernels::body::Body;
use crate::kernels::fields::frequency::Frequencies;
use crate::kernels::fields::{Scratch, TestBody, dipoles};
use crate::kernels::geometry::Region;
use crate::kernels::parallel::{self, BLOCK};
use crate::model::{Clock, SolverSettings, limits};
use crate::physics::state::fields::{ActingPair, ExternalField, Magnet, Member};
use crate::physics::state::*;

/// The error of a force that merely varies does not add up as that of a phase does, so it may have this many times the angle.
const VARIATION: f64 = 4.0;
/// The share of their distance that two bodies may close in a substep. Their force may rise as its thirteenth power.
const MOST_CLOSING: f64 = 0.02;
/// The share of a cutoff that a body may cross in a substep.
const OF_CUTOFF: f64 = 0.05;
/// A rate is kept for this many radians of the quickest motion, and for at least this many substeps.
const KEPT: (f64, f64) = (0.15, 8.0);
/// The samples of the way ahead, for the first so many bodies of a field, and for the rest.
const SAMPLES: [u32; 2] = [16, 2];
const CLOSELY_SAMPLED: usize = 256;
/// The fewest substeps that the limit on work allows.
const ALWAYS_GRANTED: f64 = 32.0;

pub fn choose_field_rate(
    (mut fields, mut totals): (ResMut<Fields>, ResMut<StepTotals>),
    (bodies, balls, substep): (Res<Bodies>, Res<Accumulators>, Res<Substep>),
    (quality, solver, clock): (Res<Quality>, Res<SolverSettings>, Res<Clock>),
) {
    if substep.number < fields.holds_until || solver.substeps.is_some() {
        return;
    }
    let Fields { external, pairs, magnets, .. } = &mut *fields;
    let (now, step) = (substep.start(&clock) + substep.rules.substep, solver.step);
    let counts = external
        .iter()
        .map(|each| each.members.len())
        .chain(pairs.iter().map(|each| each.slots.len()));
    let count = counts.fold(magnets.len(), usize::max) as f64;
    let angle =
        (quality.field_angle.tightest * (count / 8.0).max(1.0)).min(quality.field_angle.loosest);
    let closing = (VARIATION * angle).min(MOST_CLOSING);

    let mut wanted = for_magnets(magnets, &bodies.all, [angle, closing]);
    let mut work = count + (magnets.len() as f64).powi(2) + 20.0;
    for each in external.iter() {
        let Frequencies { oscillation, variation, falling } =
            frequencies(each, (&bodies.all, &balls), now, step);
        // As under gravity, a ball must not fall far between contacts.
        let may_touch = each.members.iter().any(|member| balls[member.slot].touches);
        let fall = quality.allowed(quality.fall, bodies.ball_count) * each.members.len() as f64;
        let for_falling = if may_touch {
            (falling / fall).sqrt().min(quality.substeps(bodies.ball_count) / step)
        } else {
            0.0
        };
        wanted =
            wanted.max(oscillation / angle).max(variation / (VARIATION * angle)).max(for_falling);
    }
    for pair in pairs {
        wanted = wanted.max(for_pairs(pair, &bodies.all, [angle, closing]));
        work += pair.potential.pair_count() as f64;
    }
    let most = (quality.field_work / work).clamp(ALWAYS_GRANTED, limits::SUBSTEPS as f64) / step;
    totals.compromises.note_if(wanted > 4.0 * most, Compromise::CoarseFields);
    fields.rate = wanted.min(most);
    fields.holds_until = substep.number + (KEPT.0 / angle).max(KEPT.1) as u32;
}

/// Of the bodies that are in a field, or may enter it in a step.
fn frequencies(
    each: &ExternalField,
    (bodies, balls): (&[Body], &[Accumulator]),
    now: f64,
    step: f64,
) -> Frequencies {
    let may_enter = |member: &&Member| {
        let body = &bodies[member.slot];
        each.field.region.is_none_or(|region| {
            let speeds = body.motion.velocity.abs()
                + balls[member.slot].force.abs() * (body.inverse_mass * step);
            region.meets(&Region::around(
                body.position,
                bevy::math::DVec2::splat(2.0 * step * speeds.max_element()),
            ))
        })
    };
    let blocks =
        parallel::map(each.members.par_chunks(BLOCK).enumerate(), 1, |(number, members)| {
            let near: Vec<&Member> = members.iter().filter(may_enter).collect();
            let probed =
                if each.members.len() > BLOCK { extremes(&near, bodies) } else { near.clone() };
            let probed: Vec<TestBody> = probed
                .iter()
                .map(|member| member.as_test_body(&bodies[member.slot], now))
                .collect();
            let scratch = &mut Scratch::default();
            let of_some = |(index, some): (usize, &[TestBody])| {
                let samples =
                    SAMPLES[usize::from(number * BLOCK + index * ROWS >= CLOSELY_SAMPLED)];
                each.field.frequencies(some, (step, samples), scratch)
            };
            let found = probed
                .chunks(ROWS)
                .enumerate()
                .map(of_some)
                .fold(Frequencies::default(), Frequencies::and);
            Frequencies {
                falling: found.falling * near.len() as f64 / probed.len().max(1) as f64,
                ..found
            }
        });
    blocks.into_iter().fold(Frequencies::default(), Frequencies::and)
}

/// In a crowd, the lightest, the most charged for its mass and the fastest stand for each few dozen neighbours.
fn extremes<'a>(members: &[&'a Member], bodies: &[Body]) -> Vec<&'a Member> {
    let of_some = |some: &[&'a Member]| {
        let mut best = [(0.0, some[0]); 3];
        for &member in some {
            let body = &bodies[member.slot];
            let scores = [
                body.inverse_mass,
                member.charge.abs() * body.inverse_mass,
                body.motion.velocity.length_squared(),
            ];
            for (best, score) in best.iter_mut().zip(scores).filter(|(best, score)| *score > best.0)
            {
                *best = (score, member);
            }
        }
        best.map(|each| each.1)
    };
    members.chunks(ROWS).flat_map(of_some).collect()
}

/// A pair that is bound by the energy U swings at ω² = U / I, and falls together at ω² = 12 U / (μ r²).
fn for_magnets(magnets: &[Magnet], bodies: &[Body], [angle, closing]: [f64; 2]) -> f64 {
    let all: Vec<_> =
        magnets.iter().map(|each| (each.dipole(bodies, 0.0), &bodies[each.slot])).collect();
    let of_each = |&(dipole, body): &(_, &Body)| {
        let (mut squared, mut nearing) = (0.0, body.motion.spin.abs() / (VARIATION * VARIATION));
        for (other_dipole, other) in &all {
            let (energy, inverse) = other_dipole.binding(&dipole);
            squared += energy
                * (body.inverse_inertia
                    + 12.0 * (body.inverse_mass + other.inverse_mass) * inverse * inverse);
            nearing = nearing.max(body.motion.velocity.distance(other.motion.velocity) * inverse);
        }
        (f64::sqrt(squared) / angle).max(nearing / closing)
    };
    let of_batch =
        |batch: &[_]| batch.iter().filter(|_| all.len() > 1).map(of_each).fold(0.0, f64::max);
    parallel::map(all.par_chunks(dipoles::BATCH), 2, of_batch).into_iter().fold(0.0, f64::max)
}

/// A pair swings at ω² = |U″| / μ, and orbits at ω² = |U′| / (μ r).
fn for_pairs(pair: &mut ActingPair, bodies: &[Body], [angle, closing]: [f64; 2]) -> f64 {
    let places = pair.places(bodies, 0.0);
    let motions: Vec<_> = pair
        .slots
        .iter()
        .map(|&slot| (bodies[slot].motion.velocity, bodies[slot].inverse_mass))
        .collect();
    let rates = pair.potential.fold(&places, |most: &mut f64, [a, b], r, [_, slope, curvature]| {
        let ((own, first), (other, second)) = (motions[a], motions[b]);
        let squared = (curvature.abs() + slope.abs() / r) * (first + second);
        let wanted =
            (squared / (angle * angle)).max(own.distance_squared(other) / (r * closing).powi(2));
        *most = if wanted.is_finite() { most.max(wanted) } else { *most };
    });
    let fastest = motions.iter().map(|each| each.0.length_squared()).fold(0.0, f64::max);
    let unlisted = fastest / (OF_CUTOFF * pair.potential.cutoff).powi(2);
    rates.unwrap_or_default().into_iter().fold(unlisted, f64::max).sqrt()
}
