//! Selects the pairs that the pile solver takes, and packs them into SIMD batches by greedy graph
//! colouring, as Box2D v3 does.

use std::ops::{Range, RangeInclusive};

use bevy::math::{DVec2, Vec2};
use fearless_simd::{Level, Simd, dispatch};

use super::batch::{Batch, Notes};
use crate::kernels::body::{Body, Material};
use crate::kernels::collision::neighbours::{Group, Pair, State};
use crate::kernels::rules::{MAX_PENETRATION, Rules};
use crate::kernels::simd::{LANES, Lanes};
use crate::kernels::solver::resting::DEEP;

/// A pair with no warm start is packed if its gap is under this many radii, plus the distance that
/// it may close in a step.
const SPECULATIVE_MARGIN: f32 = 0.05;
/// These ranges, in m, 1/kg and s, keep every product within the range of an f32.
const RADII: RangeInclusive<f64> = 1e-6..=1e6;
const INVERSE_MASSES: RangeInclusive<f64> = 1e-12..=1e12;
pub const STEPS: RangeInclusive<f64> = 1e-5..=1e3;
const MAX_FRICTION: f32 = 1e6;
/// The highest speed in the pile's reference frame that an f32 can follow, in radii per substep.
const MAX_SPEED: f64 = 10.0;
/// A contact that finds none of this many colours free is left to the scalar solver.
const MAX_COLOURS: usize = 16;

/// The data that packing needs about a ball at the start of the step. It is much smaller than a
/// [`Body`].
#[derive(Clone, Copy, Default)]
pub struct CompactBody {
    pub position: DVec2,
    /// The velocity in the pile's reference frame.
    velocity: Vec2,
    radius: f32,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// Infinite if the ball sets none.
    own_friction: f32,
    world_friction: f32,
    /// Whether it may be in the pile. If not, the rest is not filled in.
    pub is_admitted: bool,
}

impl CompactBody {
    /// Copies a ball for a pile whose reference frame has the velocity `frame`.
    #[inline]
    pub fn of(ball: &Body, frame: DVec2, rules: &Rules) -> Self {
        let velocity = ball.motion.velocity - frame;
        let max_speed = MAX_SPEED * ball.radius / rules.substep;
        let is_admitted = ball.is_buried()
            && ball.material.meeting(Material::UNSET, rules.world).restitution < 1.0
            && RADII.contains(&ball.radius)
            && INVERSE_MASSES.contains(&ball.inverse_mass)
            && velocity.abs().element_sum() + ball.motion.spin.abs() * ball.radius < max_speed;
        if !is_admitted {
            return Self::default();
        }
        let friction =
            |of: f64| if of.is_finite() { smaller(of as f32, MAX_FRICTION) } else { f32::INFINITY };
        Self {
            position: ball.position,
            velocity: velocity.as_vec2(),
            radius: ball.radius as f32,
            inverse_mass: ball.inverse_mass as f32,
            inverse_inertia: ball.inverse_inertia as f32,
            own_friction: friction(ball.material.friction),
            world_friction: friction(rules.world.friction),
            is_admitted,
        }
    }

    /// Whether two balls are both admitted, touching or nearly so, not deeply overlapping, and too
    /// slow for an impact.
    #[inline(always)]
    fn is_tight(&self, other: &Self, has_warm_start: bool, [step, substep]: [f32; 2]) -> bool {
        let (radius, radius_sum) = (smaller(self.radius, other.radius), self.radius + other.radius);
        let speed = (other.velocity - self.velocity).abs().max_element();
        let squared = self.position.distance_squared(other.position) as f32;
        let (nearest, farthest) = (
            radius_sum - DEEP as f32 * radius,
            radius_sum + SPECULATIVE_MARGIN * radius + speed * step,
        );
        (self.is_admitted & other.is_admitted)
            & (has_warm_start | (squared < farthest * farthest))
            & (squared > nearest * nearest)
            & (speed * substep < MAX_PENETRATION as f32 * radius)
    }
}

/// The packed pairs of one group.
#[derive(Default)]
pub struct Batches {
    pub batches: Vec<Batch>,
    /// One for each batch.
    pub notes: Vec<Notes>,
    /// For each ball, a mask of the colours of its contacts.
    used_colours: Vec<u16>,
    /// The indices of the tight pairs, and of those of each colour.
    tight: Vec<u32>,
    colours: [Vec<u32>; MAX_COLOURS],
}

impl Batches {
    /// Moves a group's tight pairs out of its unpacked list and into batches. `body_of` takes an index
    /// relative to the start of `balls`.
    ///
    /// Each pair gets the lowest colour that neither of its balls has yet. Contacts of one colour
    /// then share no ball, so any eight of them can be solved at once.
    pub fn pack<'a>(
        &mut self,
        group: &mut Group,
        balls: Range<usize>,
        body_of: impl Fn(usize) -> &'a CompactBody,
        rules: &Rules,
    ) {
        let (first, times) = (balls.start as u32, [rules.step as f32, rules.substep as f32]);
        self.used_colours.clear();
        self.used_colours.resize(balls.len(), 0);
        self.colours.iter_mut().for_each(Vec::clear);
        // Each pair is written to both lists and kept in one, because a branch here is often
        // mispredicted.
        let (mut tight, mut unpacked) = (0, 0);
        self.tight.resize(group.unpacked.len(), 0);
        for order in 0..group.unpacked.len() {
            let index = group.unpacked[order];
            let pair = &group.pairs[index as usize];
            let is_tight = body_of((pair.a - first) as usize).is_tight(
                body_of((pair.b - first) as usize),
                pair.warm_start.x > 0.0,
                times,
            );
            (self.tight[tight], group.unpacked[unpacked]) = (index, index);
            (tight, unpacked) = (tight + usize::from(is_tight), unpacked + usize::from(!is_tight));
        }
        group.unpacked.truncate(unpacked);
        for &index in &self.tight[..tight] {
            let pair = &mut group.pairs[index as usize];
            let (a, b) = ((pair.a - first) as usize, (pair.b - first) as usize);
            let colour = (self.used_colours[a] | self.used_colours[b]).trailing_ones() as usize;
            if colour == MAX_COLOURS {
                group.unpacked.push(index);
                continue;
            }
            self.used_colours[a] |= 1 << colour;
            self.used_colours[b] |= 1 << colour;
            self.colours[colour].push(index);
            pair.state = State::Packed;
        }
        group.has_warm_start |= !self.colours[0].is_empty();
        self.batches.clear();
        self.notes.clear();
        dispatch!(Level::new(), simd => self.fill(simd, &group.pairs, &body_of, first));
    }

    pub fn holds(&self, ball: usize) -> bool {
        self.used_colours[ball] != 0
    }

    #[inline(always)]
    fn fill<'a, S: Simd>(
        &mut self,
        simd: S,
        pairs: &[Pair],
        body_of: &impl Fn(usize) -> &'a CompactBody,
        first: u32,
    ) {
        for indices in self.colours.iter().flat_map(|colour| colour.chunks(LANES)) {
            let (batch, notes) =
                (self.batches.push_mut(Batch::default()), self.notes.push_mut(Notes::default()));
            notes.count = indices.len();
            let mut inverse_masses = Lanes::default();
            for lane in 0..LANES {
                notes.pairs[lane] = *indices.get(lane).unwrap_or(&indices[0]);
                let pair = &pairs[notes.pairs[lane] as usize];
                (batch.balls[0][lane], batch.balls[1][lane]) = (pair.a - first, pair.b - first);
                let (a, b) =
                    (body_of((pair.a - first) as usize), body_of((pair.b - first) as usize));
                notes.offset.set_lane(lane, (b.position - a.position).as_vec2());
                notes.radii.set_lane(lane, [a.radius, b.radius]);
                batch.inverse_inertias.set_lane(lane, [a.inverse_inertia, b.inverse_inertia]);
                inverse_masses.0[lane] = a.inverse_mass + b.inverse_mass;
                let set = smaller(a.own_friction, b.own_friction);
                batch.friction.0[lane] = if set.is_finite() { set } else { a.world_friction };
                // The warm start is a force, so it is stored as the impulse of a substep of one
                // second.
                batch.impulse.set_lane(lane, pair.warm_start.as_vec2());
            }
            notes.booked = batch.impulse;
            batch.place(simd, notes, notes.offset.get(simd), inverse_masses.get(simd));
        }
    }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
