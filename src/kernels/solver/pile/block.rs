//! One block of the pile solver's balls. The solver works on f32 copies of their velocities, and
//! this module exchanges changes between the copies and the f64 bodies.

use bevy::math::{DVec2, Vec2, Vec4, Vec4Swizzles};

use super::admission::CompactBody;
use super::batch::States;
use super::passes::Contacts;
use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::Groups;
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::rules::Rules;

/// What the pile keeps about one of its balls.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Member {
    /// Its speeds as they were at the last exchange.
    last_speeds: Vec4,
    /// The change that the pile has made to its speeds in this kick, and to its velocity in the
    /// previous kick.
    delta: Vec4,
    previous_delta: Vec2,
    /// The change that the pile has made to its velocity in this step.
    pub total: DVec2,
    /// Its mass and its moment of inertia.
    masses: Vec2,
}

#[derive(Default)]
pub struct Part {
    pub contacts: Contacts,
    /// The balls that are admitted, by their index in the block.
    pub admitted: Vec<u32>,
    /// This and the next two have an entry for each ball of the block.
    pub members: Vec<Member>,
    pub compact_bodies: Vec<CompactBody>,
    in_fringe: Vec<bool>,
    /// The admitted balls that something outside the pile pushes on in this substep.
    pub fringe: Vec<u32>,
}

/// The velocity of the reference frame that speeds are measured in, and the time into the substep
/// at which they are taken.
#[derive(Clone, Copy, Default)]
pub struct ReferenceFrame {
    pub velocity: DVec2,
    pub ahead: f64,
}

pub struct Block<'a> {
    pub part: &'a mut Part,
    pub balls: &'a mut [Body],
    pub states: States<'a>,
}

impl Part {
    /// Admits the eligible balls of a block to a pile whose reference frame has the velocity
    /// `frame`, and packs their pairs.
    pub fn open(
        &mut self,
        groups: &mut Groups,
        scene: (&Shapes, &[Body]),
        frame: DVec2,
        rules: &Rules,
    ) {
        let balls = &scene.1[groups[0].balls.clone()];
        self.admitted.clear();
        self.fringe.clear();
        self.members.resize(balls.len(), Member::default());
        self.compact_bodies.resize(balls.len(), CompactBody::default());
        self.in_fringe.clear();
        self.in_fringe.resize(balls.len(), false);
        for (index, ((ball, compact), member)) in
            (0..).zip(balls.iter().zip(&mut self.compact_bodies).zip(&mut self.members))
        {
            *compact = CompactBody::of(ball, frame, rules);
            if compact.is_admitted {
                let masses = Vec2::new(compact.inverse_mass, compact.inverse_inertia).recip();
                *member = Member {
                    masses: Vec2::select(masses.is_finite_mask(), masses, Vec2::ZERO),
                    ..Member::default()
                };
                self.admitted.push(index);
            }
        }
        if self.admitted.is_empty() {
            self.contacts = Contacts::default();
        } else {
            let body_of = |ball: u32| &self.compact_bodies[ball as usize];
            self.contacts.pack((groups, balls.len()), scene, body_of, rules);
        }
    }

    pub fn clear_fringe(&mut self) {
        self.fringe.drain(..).for_each(|ball| self.in_fringe[ball as usize] = false);
    }

    /// Returns whether the ball was added: it is admitted, and was not in the fringe already.
    #[inline]
    pub fn add_to_fringe(&mut self, ball: usize) -> bool {
        let is_new = self.compact_bodies[ball].is_admitted && !self.in_fringe[ball];
        if is_new {
            self.in_fringe[ball] = true;
            self.fringe.push(ball as u32);
        }
        is_new
    }
}

impl Member {
    /// Synchronises a body with its copy, so that the pile and the other solvers see each other's
    /// impulses.
    #[inline(always)]
    pub fn exchange(&mut self, ball: &mut Body, speeds: &mut Vec4, view: ReferenceFrame) {
        self.write_back(ball, *speeds);
        *speeds = self.read(ball, view);
    }

    /// Applies to a body the change that the pile has made since the last exchange.
    #[inline(always)]
    fn write_back(&mut self, ball: &mut Body, speeds: Vec4) {
        let change = speeds - self.last_speeds;
        ball.motion.velocity += change.xy().as_dvec2();
        ball.motion.spin += f64::from(change.z);
        self.delta += change;
        self.total += change.xy().as_dvec2();
    }

    #[inline(always)]
    fn read(&mut self, ball: &Body, view: ReferenceFrame) -> Vec4 {
        let velocity = ball.motion.velocity - view.velocity + ball.acceleration * view.ahead;
        self.last_speeds = Vec4::new(
            velocity.x as f32,
            velocity.y as f32,
            ball.motion.spin as f32,
            ball.inverse_mass as f32,
        );
        self.last_speeds
    }
}

impl Block<'_> {
    /// Reads the bodies at the start of a kick. Given the reference frame's displacement `drift`,
    /// it also reads their displacements in that frame.
    pub fn read_all(&mut self, view: ReferenceFrame, drift: Option<DVec2>) {
        for &index in &self.part.admitted {
            let index = index as usize;
            let (ball, member) = (&self.balls[index], &mut self.part.members[index]);
            self.states.speeds[index] = member.read(ball, view);
            (member.previous_delta, member.delta) = (member.delta.xy(), Vec4::ZERO);
            if let Some(drift) = drift {
                let start = &self.part.compact_bodies[index];
                let moved = (ball.position - start.position - drift).as_vec2();
                self.states.displacements[index] = moved.extend(0.0).extend(0.0);
                self.states.turns[index] = (ball.angle - start.angle) as f32;
            }
        }
    }

    #[inline]
    pub fn exchange_fringe(&mut self, view: ReferenceFrame) {
        for &index in &self.part.fringe {
            let index = index as usize;
            self.part.members[index].exchange(
                &mut self.balls[index],
                &mut self.states.speeds[index],
                view,
            );
        }
    }

    /// Applies the solved kick to the bodies, and returns its work: each impulse times the mean of
    /// the speeds before and after. For the second kick of a substep, `rate` is 1 / h, and it also
    /// records how the pile supports each body.
    pub fn write_back_all(&mut self, rate: Option<f64>) -> f64 {
        let mut work = 0.0;
        for &index in &self.part.admitted {
            let index = index as usize;
            let (ball, member) = (&mut self.balls[index], &mut self.part.members[index]);
            member.write_back(ball, self.states.speeds[index]);
            let (before, after, delta) = (ball.coasting, ball.motion, member.delta.as_dvec4());
            let (linear, angular) = (
                delta.xy().dot(before.velocity + after.velocity),
                delta.z * (before.spin + after.spin),
            );
            ball.angular_impulse += f64::from(member.masses.y) * delta.z;
            work += member.masses.as_dvec2().dot(DVec2::new(linear, angular));
            if let Some(rate) = rate {
                let (support, place) = (&mut ball.support, self.states.displacements[index]);
                support.acceleration += (member.previous_delta.as_dvec2() + delta.xy()) * rate;
                support.push_out = support.push_out.max(place.z.into());
                support.contacts += place.w as u32;
            }
        }
        work / 2.0
    }
}
