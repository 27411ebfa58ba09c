//! Which pairs go into the pile, and how they are dealt into batches.

use std::ops::{Range, RangeInclusive};

use bevy::math::{DVec2, Vec2};
use fearless_simd::{Level, Simd, dispatch};

use super::batch::{Batch, Notes};
use super::lanes::{LANES, Lanes};
use crate::kernels::body::{Body, Material};
use crate::kernels::collision::neighbours::{Group, Pair, State};
use crate::kernels::prefetch::stream;
use crate::kernels::rules::{MAX_PENETRATION, Rules};
use crate::kernels::solver::resting::DEEP;

/// A pair that bears no load is packed if its gap is under so many radii.
const NEAR: f32 = 0.05;
/// What keeps every product within the range of an f32, in m, kg and s.
const RADII: RangeInclusive<f64> = 1e-6..=1e6;
const INVERSE_MASSES: RangeInclusive<f64> = 1e-12..=1e12;
pub const STEPS: RangeInclusive<f64> = 1e-5..=1e3;
const ROUGHEST: f32 = 1e6;
/// The most radii a substep at which a ball may move past the pile's frame, for an f32 to follow it.
const FASTEST: f64 = 10.0;
/// A ball with more contacts than this leaves the rest loose.
const COLOURS: usize = 16;

/// What packing needs of a ball, as the step begins, in a fraction of a body's memory.
#[derive(Clone, Copy, Default)]
pub struct Grain {
    pub position: DVec2,
    /// In the pile's frame.
    velocity: Vec2,
    radius: f32,
    pub inverse_mass: f32,
    pub inverse_rim_mass: f32,
    /// Infinite if the ball sets none.
    set_friction: f32,
    world_friction: f32,
    /// Whether it may be in the pile. If not, the rest is not filled in.
    pub is_admitted: bool,
}

impl Grain {
    /// For a pile whose frame moves at this velocity.
    #[inline]
    pub fn of(ball: &Body, frame: DVec2, rules: &Rules) -> Self {
        let velocity = ball.motion.velocity - frame;
        let fastest = FASTEST * ball.radius / rules.substep;
        let is_admitted = ball.is_buried()
            && ball.material.meeting(Material::UNSET, rules.world).restitution < 1.0
            && RADII.contains(&ball.radius)
            && INVERSE_MASSES.contains(&ball.inverse_mass)
            && velocity.abs().element_sum() + ball.motion.rim_speed.abs() < fastest;
        if !is_admitted {
            return Self::default();
        }
        let friction =
            |of: f64| if of.is_finite() { smaller(of as f32, ROUGHEST) } else { f32::INFINITY };
        Self {
            position: ball.position,
            velocity: velocity.as_vec2(),
            radius: ball.radius as f32,
            inverse_mass: ball.inverse_mass as f32,
            inverse_rim_mass: ball.inverse_rim_mass as f32,
            set_friction: friction(ball.material.friction),
            world_friction: friction(rules.world.friction),
            is_admitted,
        }
    }

    /// Whether two are admitted, touching or nearly, and too slow for an impact.
    #[inline(always)]
    fn is_tight(&self, other: &Self, is_loaded: bool, [step, substep]: [f32; 2]) -> bool {
        let (radius, reach) = (smaller(self.radius, other.radius), self.radius + other.radius);
        let speed = (other.velocity - self.velocity).abs().max_element();
        let squared = self.position.distance_squared(other.position) as f32;
        let (nearest, farthest) =
            (reach - DEEP as f32 * radius, reach + NEAR * radius + speed * step);
        (self.is_admitted & other.is_admitted)
            & (is_loaded | (squared < farthest * farthest))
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
    /// For each ball, a bit for each colour that it has a contact of.
    used: Vec<u16>,
    /// The indices of the tight pairs, and of those of each colour.
    tight: Vec<u32>,
    colours: [Vec<u32>; COLOURS],
}

impl Batches {
    /// Takes the tight pairs out of a group's loose ones. Its `balls` count from the first.
    ///
    /// Each gets the lowest colour that neither of its balls has yet. Contacts of one colour then
    /// share no ball, so any eight of them can be solved at once.
    pub fn pack<'a>(
        &mut self,
        group: &mut Group,
        balls: Range<usize>,
        grain: impl Fn(usize) -> &'a Grain,
        rules: &Rules,
    ) {
        let (first, times) = (balls.start as u32, [rules.step as f32, rules.substep as f32]);
        self.used.clear();
        self.used.resize(balls.len(), 0);
        self.colours.iter_mut().for_each(Vec::clear);
        // Each pair is written to both lists and kept in one, since a branch here is often guessed wrong.
        let (mut tight, mut loose) = (0, 0);
        self.tight.resize(group.loose.len(), 0);
        for order in 0..group.loose.len() {
            let index = group.loose[order];
            let pair = &group.pairs[index as usize];
            let is_tight = grain((pair.a - first) as usize).is_tight(
                grain((pair.b - first) as usize),
                pair.load.x > 0.0,
                times,
            );
            (self.tight[tight], group.loose[loose]) = (index, index);
            (tight, loose) = (tight + usize::from(is_tight), loose + usize::from(!is_tight));
        }
        group.loose.truncate(loose);
        for &index in &self.tight[..tight] {
            let pair = &mut group.pairs[index as usize];
            let (a, b) = ((pair.a - first) as usize, (pair.b - first) as usize);
            let colour = (self.used[a] | self.used[b]).trailing_ones() as usize;
            if colour == COLOURS {
                group.loose.push(index);
                continue;
            }
            self.used[a] |= 1 << colour;
            self.used[b] |= 1 << colour;
            self.colours[colour].push(index);
            pair.state = State::Packed;
        }
        group.has_rested |= !self.colours[0].is_empty();
        self.batches.clear();
        self.notes.clear();
        dispatch!(Level::new(), simd => self.fill(simd, &group.pairs, &grain, first));
    }

    pub fn holds(&self, ball: usize) -> bool {
        self.used[ball] != 0
    }

    #[inline(always)]
    fn fill<'a, S: Simd>(
        &mut self,
        simd: S,
        pairs: &[Pair],
        grain: &impl Fn(usize) -> &'a Grain,
        first: u32,
    ) {
        for indices in self.colours.iter().flat_map(|colour| colour.chunks(LANES)) {
            let (batch, notes) =
                (self.batches.push_mut(Batch::default()), self.notes.push_mut(Notes::default()));
            stream(batch);
            stream(notes);
            notes.count = indices.len();
            let mut moving = Lanes::default();
            for lane in 0..LANES {
                notes.pairs[lane] = *indices.get(lane).unwrap_or(&indices[0]);
                let pair = &pairs[notes.pairs[lane] as usize];
                (batch.balls[0][lane], batch.balls[1][lane]) = (pair.a - first, pair.b - first);
                let (a, b) = (grain((pair.a - first) as usize), grain((pair.b - first) as usize));
                let offset = (b.position - a.position).as_vec2();
                (notes.offset.x.0[lane], notes.offset.y.0[lane]) = (offset.x, offset.y);
                (notes.reach.0[lane], notes.radius.0[lane]) =
                    (a.radius + b.radius, smaller(a.radius, b.radius));
                batch.inverse_rim_masses[0].0[lane] = a.inverse_rim_mass;
                batch.inverse_rim_masses[1].0[lane] = b.inverse_rim_mass;
                moving.0[lane] = a.inverse_mass + b.inverse_mass;
                let set = smaller(a.set_friction, b.set_friction);
                batch.friction.0[lane] = if set.is_finite() { set } else { a.world_friction };
                // As if a substep of one second had just ended.
                (batch.impulse.x.0[lane], batch.impulse.y.0[lane]) =
                    (pair.load.x as f32, pair.load.y as f32);
            }
            notes.booked = batch.impulse;
            batch.place(simd, notes, notes.offset.get(simd), moving.get(simd));
        }
    }
}

#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
