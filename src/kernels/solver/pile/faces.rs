//! The pile's contacts on the faces of plates.
//!
//! As in Box2D v3, the narrow phase finds each contact once a step. Its Jacobian J is then fixed, and
//! the bodies' displacements Δx change its gap by J Δx.

use bevy::math::{DVec2, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::admission::CompactBody;
use super::batch::{Batch, Geometry, Notes};
use super::packing::{Batches, Candidate};
use crate::kernels::body::Body;
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::collision::features::{Features, Wanted};
use crate::kernels::collision::neighbours::{Group, State};
use crate::kernels::collision::plates::{Moment, Opponent, PlatePair};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::rules::{MAX_PENETRATION, Rules};
use crate::kernels::simd::{Lanes, Pairs};
use crate::kernels::solver::resting::DEEP;

#[derive(Clone, Copy, Default)]
pub struct Faces {
    eccentricities: Pairs,
    coupling: Lanes,
}

impl Geometry for Faces {
    #[inline(always)]
    fn off_centre<S: Simd>(&self, simd: S) -> Option<([f32x8<S>; 2], f32x8<S>)> {
        Some((self.eccentricities.get(simd), self.coupling.get(simd)))
    }

    #[inline(always)]
    fn place<S: Simd>(
        batch: &mut Batch<Self>,
        notes: &mut Notes,
        [x, y]: [f32x8<S>; 2],
        turns: &[f32],
        inverse_mass: f32x8<S>,
    ) {
        let (simd, zero) = (x.simd, f32x8::splat(x.simd, 0.0));
        let turn = |body: u32| turns.get(body as usize).copied().unwrap_or_default();
        let [of_a, of_b] = Pairs(batch.balls.map(|bodies| Lanes(bodies.map(turn)))).get(simd);
        notes.gap = batch.jacobian(simd).relative([zero, zero, of_a], [x, y, of_b])[0].into();
        batch.geometry.coupling = batch.weigh(inverse_mass).unwrap_or(zero).into();
    }
}

/// What the narrow phase has found of a contact.
struct Details {
    normal: Vec2,
    levers: Vec2,
    eccentricities: Vec2,
    gap: f32,
    size: f32,
}

impl Batches<Faces> {
    /// Packs those of a group's pairs that are slow and not deeply overlapping. A packed pair that is too far apart
    /// to touch in this step gets no lane.
    pub fn pack<'a>(
        &mut self,
        group: &mut Group,
        scene @ (shapes, bodies): (&Shapes, &[Body]),
        body_of: impl Fn(u32) -> &'a CompactBody,
        rules: &Rules,
    ) {
        let (first, Group { pairs, unpacked, has_warm_start, .. }) =
            (group.balls.start as u32, group);
        let mut details = Vec::with_capacity(pairs.len());
        unpacked.clear();
        let (mut features, mut end) = (Features::new(), 0);
        // A push may close this share of their size in the later substeps, and be no impact.
        let pushed_later = MAX_PENETRATION * (rules.step / rules.substep - 1.0);
        while let Some(pair) = pairs.get(end as usize).map(PlatePair::from) {
            let (start, [a, b, _]) = (end, pair.bodies(shapes));
            end += pair.opponent.slots();
            let size = pair.size(shapes, bodies);
            let (is_slow, margin) = match pair.opponent {
                Opponent::Capsule(_) => (false, 0.0),
                _ => body_of(a - first).closing(body_of(b - first), size as f32, rules),
            };
            if !is_slow {
                unpacked.extend(start..end);
                continue;
            }
            features.clear();
            let margin = f64::from(margin);
            let wanted = Wanted { margin: margin + size * pushed_later, touching: None };
            let (of_a, of_b) = (body_of(a - first), body_of(b - first));
            if !pair.is_apart(scene, wanted.margin) {
                pair.features(scene, Moment::Coasting, wanted, &mut features);
            }
            if features.iter().any(|feature| feature.gap.width < -DEEP * size) {
                unpacked.extend(start..end);
                continue;
            }
            for index in start..end {
                let own = &mut pairs[index as usize];
                own.state = State::Packed;
                let found = features.iter().find(|feature| feature.slot == Some(index - start));
                let Some(feature) = found.filter(|feature| feature.gap.width <= wanted.margin)
                else {
                    own.warm_start = DVec2::ZERO;
                    continue;
                };
                let (bodies, at) = ([a - first, b - first], feature.point());
                let contact = Candidate { pair: index, bodies, details: details.len() as u32 };
                if feature.gap.width > margin || !self.colour(contact) {
                    own.state = State::Free;
                    unpacked.push(index);
                    continue;
                }
                let arms = [at - of_a.position, at - of_b.position];
                let jacobian = ContactPoint::at_arms(bodies, feature.normal(), arms).jacobian;
                let narrowed = |pair: [f64; 2]| DVec2::from(pair).as_vec2();
                details.push(Details {
                    normal: narrowed(jacobian.normal),
                    levers: narrowed(jacobian.levers),
                    eccentricities: narrowed(jacobian.eccentricities.unwrap_or_default()),
                    gap: feature.gap.width as f32,
                    size: size as f32,
                });
            }
        }
        let fill_lane = |batch: &mut Batch<Faces>, notes: &mut Notes, lane, contact: &Candidate| {
            let Details { normal, levers, eccentricities, gap, size } =
                details[contact.details as usize];
            batch.normal.set_lane(lane, normal);
            batch.levers.set_lane(lane, levers);
            batch.geometry.eccentricities.set_lane(lane, eccentricities);
            notes.offset.set_lane(lane, normal * gap);
            notes.sizes.set_lane(lane, [size; 2]);
        };
        dispatch!(Level::new(), simd => self.fill(simd, (pairs, rules), &body_of, fill_lane));
        *has_warm_start |= !details.is_empty();
    }
}
