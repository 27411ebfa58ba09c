//! Balls against solid links.
//!
//! A solid link is a capsule as thick as its smaller ball. It has no mass, so an impulse at a share
//! t of its length goes to its ends as 1 − t and t (the lever rule). The contacts are speculative:
//! the first kick lets a ball come no further than touching, and the second applies restitution.
//!
//! An overlap is removed by position projection, and not by a Baumgarte speed. A link can be wedged,
//! as a taut rope across a peg is, and a speed that it cannot take up would build a force without
//! limit.

mod search;

use bevy::math::DVec2;

pub use search::Solids;

use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::contact::{Contact, EffectiveMass};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Axes;
use crate::kernels::rules::{self, Rules};
use crate::kernels::solver::formulas::{self, Relaxation};
use crate::kernels::solver::iteration::{self, Jacobian, Residual};
use crate::kernels::solver::resting;

/// The share of an overlap that a substep removes.
const BAUMGARTE: f64 = 0.05;
/// The farthest that this may move a ball in a step, as a share of the sum of the two radii.
const MAX_PUSH_OUT: f64 = 0.05;
/// The softness, as a share of that between two balls. The balls of a net are light for their load.
const SOFTNESS: f64 = 0.25;
/// How far past each end a link still counts, as a share of it, so that two in line leave no crack.
const OVERHANG: f64 = 0.01;

/// A ball and a link that may meet in this step.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    ball: u32,
    link: u32,
    ends: [u32; 2],
    /// Their mean force in the last substep, along the normal and the tangent.
    warm_start: DVec2,
}

/// Where a ball touches a link. The normal runs from the link to the ball.
#[derive(Clone, Copy, Debug)]
struct LinkPoint {
    candidate: u32,
    /// The link's ends and the ball, and the share of an impulse that each gets.
    bodies: [u32; 3],
    shares: [f64; 3],
    axes: Axes,
    /// The position correction of this substep. Each body moves by this times its share over its mass.
    correction: f64,
    /// The speed at which it is to part, if this is an impact.
    rebound: Option<f64>,
}

impl LinkPoint {
    fn for_each_body(&self, balls: &mut [Body], mut act: impl FnMut(&mut Body, f64)) {
        for (body, share) in self.bodies.into_iter().zip(self.shares) {
            act(&mut balls[body as usize], share);
        }
    }
}

impl Jacobian<[Body]> for LinkPoint {
    fn relative(&self, balls: &mut [Body], motion: impl Fn(&Body) -> Motion) -> DVec2 {
        let motions = self.bodies.map(|body| motion(&balls[body as usize]));
        let velocity =
            motions.iter().zip(self.shares).map(|(motion, share)| motion.velocity * share);
        self.axes.resolve(velocity.sum()) - DVec2::Y * motions[2].rim_speed
    }

    fn apply(&self, balls: &mut [Body], impulse: DVec2) {
        let push = self.axes.normal.rotate(impulse);
        self.for_each_body(balls, |body, share| {
            body.motion.velocity += push * (share * body.inverse_mass)
        });
        let ball = &mut balls[self.bodies[2] as usize];
        ball.motion.rim_speed -= impulse.y * ball.inverse_rim_mass;
    }

    fn record(&self, balls: &mut [Body], impulse: DVec2) {
        self.for_each_body(balls, |body, share| {
            body.normal_impulse += self.axes.normal * (impulse.x * share);
            body.friction_impulse += self.axes.normal.perp() * (impulse.y * share);
        });
    }
}

impl Candidate {
    /// If the ball is on the link, or may reach it in this substep.
    fn contact(&self, index: u32, balls: &mut [Body], rules: &Rules) -> Option<Contact<LinkPoint>> {
        let (bodies, h) = ([self.ends[0], self.ends[1], self.ball], rules.substep);
        let [a, b, ball] = bodies.map(|body| &balls[body as usize]);
        let (start, run) = (ball.position - a.position, b.position - a.position);
        let (end, last_run) =
            (ball.position_at(h) - a.position_at(h), b.position_at(h) - a.position_at(h));
        let left = run.try_normalize()?.perp();
        let side = start.dot(left).signum();
        let radius_sum = ball.radius + a.radius.min(b.radius);
        let gap = side * start.dot(left) - radius_sum;
        let closing = gap + radius_sum - side * end.dot(last_run.try_normalize()?.perp());
        // Other impulses may yet bring them together faster than they now approach.
        if gap > 2.0 * closing.max(0.0) + 0.1 * radius_sum {
            return None;
        }
        let when = if closing > 0.0 { (gap / closing).clamp(0.0, 1.0) } else { 0.0 };
        let run = run.lerp(last_run, when);
        let share = start.lerp(end, when).dot(run) / run.length_squared();
        let shares = [share - 1.0, -share, 1.0];
        let weights = [(a, shares[0]), (b, shares[1]), (ball, 1.0)]
            .map(|(body, share)| share * body.inverse_mass);
        let inverse_mass: f64 =
            weights.iter().zip(shares).map(|(weight, share)| weight * share).sum();
        if !(-OVERHANG..=1.0 + OVERHANG).contains(&share) || inverse_mass == 0.0 {
            return None;
        }
        let (axes, material) =
            (Axes::new(left * side, 1.0), rules.material(if share < 0.5 { a } else { b }, ball));
        let mass = EffectiveMass {
            normal: inverse_mass.recip(),
            tangent: (inverse_mass + ball.inverse_rim_mass).recip(),
            coupling: 0.0,
        };
        let (parting, correction) = if gap > 0.0 {
            (-gap / h, 0.0)
        } else {
            let yielded = SOFTNESS
                * resting::softness(rules)
                * self.warm_start.x
                * h
                * rules.lead
                * inverse_mass;
            // Near one end of a link, the lever moves the other end far more than the contact.
            let leverage = weights.map(f64::abs).into_iter().fold(0.0, f64::max) * mass.normal;
            let fastest = MAX_PUSH_OUT * radius_sum / (rules.step * leverage.max(1.0));
            let push_out = formulas::push_out_speed(-gap, BAUMGARTE / h, yielded, fastest);
            (yielded + push_out.min(0.0), push_out.max(0.0) * h * mass.normal)
        };
        let pressing = [a, b].map(|end| rules::pressing(end, ball, axes.normal));

        let mut point =
            LinkPoint { candidate: index, bodies, shares, axes, correction, rebound: None };
        let gained =
            point.relative(balls, |body| Motion { velocity: body.acceleration, rim_speed: 0.0 });
        let approach = -point.relative(balls, |body| body.coasting).x;
        let threshold = rules.smallest_bounce(pressing[0].max(pressing[1]).max(gained.x.abs()));
        let is_new = self.warm_start.x == 0.0 && gap > -resting::DEEP * radius_sum;
        if is_new && approach > threshold + 1e-3 * radius_sum / rules.step {
            point.rebound = Some(material.restitution * (approach - gained.x * h / 2.0));
        }
        let target = DVec2::new(parting, 0.0) - gained * (h / 2.0);
        Some(Contact { target, ..Contact::new(point, mass, material.friction) })
    }
}

impl Solids {
    /// Finds the contacts of this substep, and starts their first kick.
    pub fn prepare(&mut self, balls: &mut [Body], rules: &Rules) {
        self.contacts.clear();
        for (index, candidate) in (0..).zip(&self.candidates) {
            self.contacts.extend(candidate.contact(index, balls, rules));
        }
        self.warm_start(balls, rules.substep * rules.lead);
    }

    fn warm_start(&mut self, balls: &mut [Body], duration: f64) {
        for contact in &mut self.contacts {
            contact.push(
                balls,
                self.candidates[contact.point.candidate as usize].warm_start * duration,
            );
        }
    }

    /// The balls that the contacts push on.
    pub fn balls(&self) -> impl Iterator<Item = u32> {
        self.contacts.iter().flat_map(|contact| contact.point.bodies)
    }

    pub fn iterate(&mut self, balls: &mut [Body], softness: f64) -> Residual {
        iteration::iterate(balls, &mut self.contacts, Relaxation::new(SOFTNESS * softness, 1.0))
    }

    pub fn extrapolate(&mut self, balls: &mut [Body], momentum: f64) {
        iteration::extrapolate(balls, &mut self.contacts, momentum);
    }

    pub fn book(&mut self, balls: &mut [Body]) -> DVec2 {
        iteration::book(balls, &mut self.contacts)
    }

    /// After the flight, moves the balls a little way out of their overlaps. They gain no speed.
    pub fn correct_overlaps(&self, balls: &mut [Body], walls: &Walls) {
        for Contact { point, .. } in
            self.contacts.iter().filter(|contact| contact.point.correction > 0.0)
        {
            point.for_each_body(balls, |body, share| {
                walls.displace(
                    body,
                    point.axes.normal * (point.correction * share * body.inverse_mass),
                );
            });
        }
    }

    /// Starts the second kick of the contacts that were made. Returns how many of those are impacts.
    pub fn begin_relaxing(&mut self, balls: &mut [Body], rules: &Rules) -> u64 {
        self.contacts.retain(|contact| contact.impulse.x > 0.0);
        for contact in &mut self.contacts {
            (contact.target, contact.trend) =
                (DVec2::X * contact.point.rebound.unwrap_or_default(), DVec2::ZERO);
        }
        self.warm_start(balls, rules.substep * (1.0 - rules.lead));
        self.contacts.iter().filter(|contact| contact.point.rebound.is_some()).count() as u64
    }

    /// Keeps each lasting contact's mean force as the next warm start, and notes how it supports.
    pub fn store_impulses(&mut self, balls: &mut [Body], rules: &Rules) {
        self.candidates.iter_mut().for_each(|candidate| candidate.warm_start = DVec2::ZERO);
        for Contact { point, impulse, .. } in
            self.contacts.iter().filter(|contact| contact.point.rebound.is_none())
        {
            let force = *impulse / rules.substep;
            self.candidates[point.candidate as usize].warm_start = force;
            point.for_each_body(balls, |body, share| {
                body.support.acceleration +=
                    point.axes.normal.rotate(force) * (share * body.inverse_mass);
            });
        }
    }
}
