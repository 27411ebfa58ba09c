//! A block of balls as the pile sees them, and the exchange of their speeds with the bodies.

use bevy::math::{DVec2, Vec2, Vec4, Vec4Swizzles};

use super::packing::{Batches, Grain};
use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::Group;
use crate::kernels::prefetch::stream;
use crate::kernels::rules::Rules;

/// What the pile keeps about one of its balls.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Member {
    /// Its speeds as they were at the last exchange.
    seen: Vec4,
    /// What the pile has added to its speeds in this kick, and to its velocity in the one before.
    given: Vec4,
    held: Vec2,
    /// What it has added to its velocity in this step.
    pub total: DVec2,
    /// m, and I / r².
    masses: Vec2,
}

#[derive(Default)]
pub struct Part {
    pub contacts: Batches,
    /// The balls that are admitted, by their index in the block.
    pub admitted: Vec<u32>,
    /// One of each for each ball of the block.
    pub members: Vec<Member>,
    pub grains: Vec<Grain>,
    in_fringe: Vec<bool>,
    /// The admitted balls that something outside the pile pushes on in this substep.
    pub fringe: Vec<u32>,
}

/// The frame that speeds are measured in, and how far ahead in the flight they are taken.
#[derive(Clone, Copy, Default)]
pub struct View {
    pub velocity: DVec2,
    pub ahead: f64,
}

pub struct Block<'a> {
    pub part: &'a mut Part,
    pub balls: &'a mut [Body],
    pub speeds: &'a mut [Vec4],
    pub places: &'a mut [Vec4],
}

impl Part {
    /// Admits what it can of a block's balls, to a pile whose frame has this velocity, and packs their pairs.
    pub fn open(&mut self, group: &mut Group, balls: &[Body], frame: DVec2, rules: &Rules) {
        self.admitted.clear();
        self.fringe.clear();
        self.members.resize(balls.len(), Member::default());
        self.grains.resize(balls.len(), Grain::default());
        self.in_fringe.clear();
        self.in_fringe.resize(balls.len(), false);
        for (index, ((ball, grain), member)) in
            (0..).zip(balls.iter().zip(&mut self.grains).zip(&mut self.members))
        {
            ball.stream_state();
            stream(grain);
            *grain = Grain::of(ball, frame, rules);
            if grain.is_admitted {
                stream(member);
                let masses = Vec2::new(grain.inverse_mass, grain.inverse_rim_mass).recip();
                *member = Member {
                    masses: Vec2::select(masses.is_finite_mask(), masses, Vec2::ZERO),
                    ..Member::default()
                };
                self.admitted.push(index);
            }
        }
        if !self.admitted.is_empty() || !self.contacts.batches.is_empty() {
            self.contacts.pack(group, group.balls.clone(), |ball| &self.grains[ball], rules);
        }
    }

    pub fn clear_fringe(&mut self) {
        self.fringe.drain(..).for_each(|ball| self.in_fringe[ball as usize] = false);
    }

    /// Returns whether the ball is new there.
    #[inline]
    pub fn add_to_fringe(&mut self, ball: usize) -> bool {
        let is_new = self.grains[ball].is_admitted && !self.in_fringe[ball];
        if is_new {
            self.in_fringe[ball] = true;
            self.fringe.push(ball as u32);
        }
        is_new
    }
}

impl Member {
    /// Lets the pile and all else see what the other has done to a ball.
    #[inline(always)]
    pub fn exchange(&mut self, ball: &mut Body, speeds: &mut Vec4, view: View) {
        self.give(ball, *speeds);
        *speeds = self.take(ball, view);
    }

    /// Gives a body what the pile has done to it since the last exchange.
    #[inline(always)]
    fn give(&mut self, ball: &mut Body, speeds: Vec4) {
        let change = speeds - self.seen;
        ball.motion.velocity += change.xy().as_dvec2();
        ball.motion.rim_speed += f64::from(change.z);
        self.given += change;
        self.total += change.xy().as_dvec2();
    }

    #[inline(always)]
    fn take(&mut self, ball: &Body, view: View) -> Vec4 {
        let velocity = ball.motion.velocity - view.velocity + ball.acceleration * view.ahead;
        self.seen = Vec4::new(
            velocity.x as f32,
            velocity.y as f32,
            ball.motion.rim_speed as f32,
            ball.inverse_mass as f32,
        );
        self.seen
    }
}

impl Block<'_> {
    /// Reads the bodies as a kick begins, with how far they have moved beyond the frame's `drift`.
    pub fn take_all(&mut self, view: View, drift: Option<DVec2>) {
        for &index in &self.part.admitted {
            let index = index as usize;
            self.balls[index].stream_flight();
            stream(&self.part.members[index]);
            let (ball, member) = (&self.balls[index], &mut self.part.members[index]);
            self.speeds[index] = member.take(ball, view);
            (member.held, member.given) = (member.given.xy(), Vec4::ZERO);
            if let Some(drift) = drift {
                stream(&self.part.grains[index]);
                self.places[index] = (ball.position - self.part.grains[index].position - drift)
                    .as_vec2()
                    .extend(0.0)
                    .extend(0.0);
            }
        }
    }

    #[inline]
    pub fn exchange_fringe(&mut self, view: View) {
        for &index in &self.part.fringe {
            let index = index as usize;
            self.part.members[index].exchange(
                &mut self.balls[index],
                &mut self.speeds[index],
                view,
            );
        }
    }

    /// Gives the bodies the kick that the sweeps have settled, and returns its work: each impulse
    /// times the mean of the speeds before and after. After the second kick of a substep, at this
    /// `rate`, it also notes how the pile supports them.
    pub fn give_all(&mut self, rate: Option<f64>) -> f64 {
        let mut work = 0.0;
        for &index in &self.part.admitted {
            let index = index as usize;
            if rate.is_some() {
                self.balls[index].stream_state()
            } else {
                self.balls[index].stream_flight()
            };
            stream(&self.part.members[index]);
            let (ball, member) = (&mut self.balls[index], &mut self.part.members[index]);
            member.give(ball, self.speeds[index]);
            let (before, after, given) = (ball.coasting, ball.motion, member.given.as_dvec4());
            let (moving, turning) = (
                given.xy().dot(before.velocity + after.velocity),
                given.z * (before.rim_speed + after.rim_speed),
            );
            work += member.masses.as_dvec2().dot(DVec2::new(moving, turning));
            if let Some(rate) = rate {
                let (support, place) = (&mut ball.support, self.places[index]);
                support.acceleration += (member.held.as_dvec2() + given.xy()) * rate;
                support.push_out = support.push_out.max(place.z.into());
                support.contacts += place.w as u32;
            }
        }
        work / 2.0
    }
}
