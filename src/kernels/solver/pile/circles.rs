//! The pile's contacts between balls. Their normals follow the balls in every substep.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::admission::CompactBody;
use super::batch::{Batch, Geometry, Notes};
use super::packing::{Batches, Candidate};
use crate::kernels::collision::neighbours::{Group, State};
use crate::kernels::rules::Rules;
use crate::kernels::simd::Real;
use crate::kernels::solver::resting::DEEP;

#[derive(Clone, Copy, Default)]
pub struct Circles;

impl Geometry for Circles {
    #[inline(always)]
    fn off_centre<S: Simd>(&self, _: S) -> Option<([f32x8<S>; 2], f32x8<S>)> {
        None
    }

    #[inline(always)]
    fn place<S: Simd>(
        batch: &mut Batch<Self>,
        notes: &mut Notes,
        [x, y]: [f32x8<S>; 2],
        _: &[f32],
        inverse_mass: f32x8<S>,
    ) {
        let [a_radius, b_radius] = notes.sizes.get(x.simd);
        let reach = a_radius + b_radius;
        // Balls that a blow has put on one spot get no impulse, and no NaN.
        let distance = (x * x + y * y).sqrt().max(reach * 1e-6);
        let stretch = distance / reach;
        batch.normal = [x / distance, y / distance].into();
        batch.levers = [a_radius * stretch, -b_radius * stretch].into();
        notes.gap = (distance - reach).into();
        batch.weigh(inverse_mass);
    }
}

/// Whether two balls are slow, touching or nearly so, and not deeply overlapping.
#[inline(always)]
fn are_tight([a, b]: [&CompactBody; 2], has_warm_start: bool, rules: &Rules) -> bool {
    let (radius, reach) = (a.radius.at_most(b.radius), a.radius + b.radius);
    let (is_slow, margin) = a.closing(b, radius, rules);
    let squared = a.position.distance_squared(b.position) as f32;
    is_slow
        & (has_warm_start | (squared < (reach + margin).powi(2)))
        & (squared > (reach - DEEP as f32 * radius).powi(2))
}

impl Batches<Circles> {
    /// Moves a group's tight pairs out of its unpacked list and into batches.
    pub fn pack<'a>(
        &mut self,
        group: &mut Group,
        body_of: impl Fn(u32) -> &'a CompactBody,
        rules: &Rules,
    ) {
        let first = group.balls.start as u32;
        // Each pair is written to both lists and kept in one, because a branch here is often
        // mispredicted.
        let (mut tight, mut count, mut unpacked) = (vec![0; group.unpacked.len()], 0, 0);
        for order in 0..group.unpacked.len() {
            let index = group.unpacked[order];
            let pair = &group.pairs[index as usize];
            let bodies = [body_of(pair.a - first), body_of(pair.b - first)];
            let is_tight = are_tight(bodies, pair.warm_start.x > 0.0, rules);
            (tight[count], group.unpacked[unpacked]) = (index, index);
            (count, unpacked) = (count + usize::from(is_tight), unpacked + usize::from(!is_tight));
        }
        group.unpacked.truncate(unpacked);
        for &index in &tight[..count] {
            let pair = &mut group.pairs[index as usize];
            let bodies = [pair.a - first, pair.b - first];
            if self.colour(Candidate { pair: index, bodies, details: 0 }) {
                pair.state = State::Packed;
            } else {
                group.unpacked.push(index);
            }
        }
        group.has_warm_start |= count > 0;
        let fill_lane = |_: &mut Batch<Circles>, notes: &mut Notes, lane, contact: &Candidate| {
            let (a, b) = (body_of(contact.bodies[0]), body_of(contact.bodies[1]));
            notes.offset.set_lane(lane, (b.position - a.position).as_vec2());
            notes.sizes.set_lane(lane, [a.radius, b.radius]);
        };
        dispatch!(Level::new(), simd => self.fill(simd, (&group.pairs, rules), &body_of, fill_lane));
    }
}
