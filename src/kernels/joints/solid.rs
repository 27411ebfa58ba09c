//! Balls against solid links.
//!
//! A solid link is a bar as thick as its smaller ball. It has no mass, so a push at a share t of
//! its length goes to its ends as 1 − t and t (the lever rule). It is met in the two kicks of a
//! substep: the first lets a ball come no further than touching, and the second bounces it.

mod search;

use bevy::math::DVec2;

pub use search::{Grips, Solids};

use crate::kernels::body::{Body, Motion};
use crate::kernels::geometry::Axes;
use crate::kernels::rules::{self, Rules};
use crate::kernels::solver::impulse;
use crate::kernels::solver::resting::Residual;

/// The share of an overlap that a substep eases out, and the fastest that it may, in radii a step.
const BAUMGARTE: (f64, f64) = (0.05, 0.05);
/// A touch gives by this share of what a resting contact does, since a knot is light for its load.
const SOFTNESS: f64 = 0.25;
/// How far past each end a link still counts, as a share of it, so that two in line leave no crack.
const OVERHANG: f64 = 0.01;

/// A ball and a link that may meet in this step.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    ball: u32,
    link: u32,
    ends: [u32; 2],
    /// The force between them in the last substep, along the normal and the tangent.
    load: DVec2,
}

/// Vectors are in its axes, whose normal runs from the link to the ball.
#[derive(Clone, Copy, Debug)]
struct Touch {
    candidate: u32,
    /// The link's ends and the ball, and the share of an impulse that each gets.
    bodies: [u32; 3],
    shares: [f64; 3],
    axes: Axes,
    mass: DVec2,
    friction: f64,
    target: DVec2,
    /// Of both kicks so far, and of those that are booked.
    impulse: DVec2,
    booked: DVec2,
    trend: DVec2,
    /// The speed at which it is to part, if this is an impact.
    rebound: Option<f64>,
}

impl Touch {
    /// If the ball is on the link, or may reach it in this substep.
    fn new(index: u32, candidate: &Candidate, balls: &[Body], rules: &Rules) -> Option<Self> {
        let (bodies, h) = ([candidate.ends[0], candidate.ends[1], candidate.ball], rules.substep);
        let [a, b, ball] = bodies.map(|body| &balls[body as usize]);
        let (start, run) = (ball.position - a.position, b.position - a.position);
        let (end, last_run) =
            (ball.position_at(h) - a.position_at(h), b.position_at(h) - a.position_at(h));
        let left = run.try_normalize()?.perp();
        let side = start.dot(left).signum();
        let reach = ball.radius + a.radius.min(b.radius);
        let gap = side * start.dot(left) - reach;
        let closing = gap + reach - side * end.dot(last_run.try_normalize()?.perp());
        // The sweeps may yet bring them together faster than they now approach.
        if gap > 2.0 * closing.max(0.0) + 0.1 * reach {
            return None;
        }
        let when = if closing > 0.0 { (gap / closing).clamp(0.0, 1.0) } else { 0.0 };
        let run = run.lerp(last_run, when);
        let share = start.lerp(end, when).dot(run) / run.length_squared();
        let shares = [share - 1.0, -share, 1.0];
        let moving: f64 = [a, b, ball]
            .iter()
            .zip(shares)
            .map(|(body, share)| share * share * body.inverse_mass)
            .sum();
        if !(-OVERHANG..=1.0 + OVERHANG).contains(&share) || moving == 0.0 {
            return None;
        }
        let material = rules.material(if share < 0.5 { a } else { b }, ball);
        let mut touch = Self {
            candidate: index,
            bodies,
            shares,
            axes: Axes::new(left * side, 1.0),
            mass: DVec2::new(moving, moving + ball.inverse_rim_mass).recip(),
            friction: material.friction,
            target: DVec2::ZERO,
            impulse: DVec2::ZERO,
            booked: DVec2::ZERO,
            trend: DVec2::ZERO,
            rebound: None,
        };
        let parting = if gap > 0.0 {
            -gap / h
        } else {
            (-BAUMGARTE.0 * gap / h).min(BAUMGARTE.1 * reach / rules.step)
        };
        let gained =
            touch.relative(balls, |body| Motion { velocity: body.acceleration, rim_speed: 0.0 });
        touch.target = DVec2::new(parting, 0.0) - gained * (h / 2.0);
        let approach = -touch.relative(balls, |body| body.coasting).x;
        let pressing = [a, b].map(|end| rules::pressing(end, ball, touch.axes.normal));
        let calm = rules.smallest_bounce(pressing[0].max(pressing[1]).max(gained.x.abs()));
        if candidate.load.x == 0.0 && approach > calm + 1e-3 * reach / rules.step {
            touch.rebound = Some(material.restitution * (approach - gained.x * h / 2.0));
        }
        Some(touch)
    }

    /// The velocity of the ball's surface relative to the link, from one of each body's motions.
    fn relative(&self, balls: &[Body], motion: impl Fn(&Body) -> Motion) -> DVec2 {
        let motions = self.bodies.map(|body| motion(&balls[body as usize]));
        let velocity =
            motions.iter().zip(self.shares).map(|(motion, share)| motion.velocity * share);
        self.axes.resolve(velocity.sum()) - DVec2::Y * motions[2].rim_speed
    }

    fn push(&mut self, impulse: DVec2, balls: &mut [Body]) {
        self.impulse += impulse;
        let push = self.axes.normal.rotate(impulse);
        for (body, share) in self.bodies.into_iter().zip(self.shares) {
            let body = &mut balls[body as usize];
            body.motion.velocity += push * (share * body.inverse_mass);
        }
        let ball = &mut balls[self.bodies[2] as usize];
        ball.motion.rim_speed -= impulse.y * ball.inverse_rim_mass;
    }
}

impl Solids {
    /// Finds the touches of this substep, and starts their first kick.
    pub fn prepare(&mut self, balls: &mut [Body], rules: &Rules) {
        self.touches.clear();
        for (index, candidate) in (0..).zip(&mut self.candidates) {
            self.touches.extend(Touch::new(index, candidate, balls, rules));
        }
        for touch in &mut self.touches {
            touch.push(
                self.candidates[touch.candidate as usize].load * (rules.substep * rules.lead),
                balls,
            );
        }
    }

    /// The balls that the touches push on.
    pub fn balls(&self) -> impl Iterator<Item = u32> {
        self.touches.iter().flat_map(|touch| touch.bodies)
    }

    /// Corrects each touch's impulse once, as `resting::iterate` does.
    pub fn iterate(&mut self, balls: &mut [Body], softness: f64) -> Residual {
        let mut residual = Residual::default();
        for touch in &mut self.touches {
            let wanted = touch.impulse
                + touch.mass * (touch.target - touch.relative(balls, |body| body.motion));
            let push = (wanted.x / (1.0 + SOFTNESS * softness)).max(0.0);
            let impulse = DVec2::new(push, impulse::within(wanted.y, touch.friction * push));
            let change = impulse - touch.impulse;
            touch.push(change, balls);
            (touch.impulse, touch.trend) = (impulse, touch.trend + change);
            residual.size += change.length_squared() / touch.mass.x;
            residual.scale += push * push / touch.mass.x;
        }
        residual
    }

    pub fn extrapolate(&mut self, balls: &mut [Body], momentum: f64) {
        for touch in &mut self.touches {
            touch.trend *= momentum;
            touch.push(touch.trend, balls);
        }
    }

    /// After the flight, starts the second kick of the touches that were made. Returns how many of
    /// those are impacts.
    pub fn begin_relaxing(&mut self, balls: &mut [Body], rules: &Rules) -> u64 {
        self.touches.retain(|touch| touch.impulse.x > 0.0);
        for touch in &mut self.touches {
            (touch.target, touch.trend) =
                (DVec2::X * touch.rebound.unwrap_or_default(), DVec2::ZERO);
            let load = self.candidates[touch.candidate as usize].load;
            touch.push(load * (rules.substep * (1.0 - rules.lead)), balls);
        }
        self.touches.iter().filter(|touch| touch.rebound.is_some()).count() as u64
    }

    /// Books the kick that the sweeps have settled, and returns its normal and friction work.
    pub fn book(&mut self, balls: &mut [Body]) -> DVec2 {
        let mut work = DVec2::ZERO;
        for touch in &mut self.touches {
            let kick = touch.impulse - std::mem::replace(&mut touch.booked, touch.impulse);
            let before = touch.relative(balls, |body| body.coasting);
            work += kick * before.midpoint(touch.relative(balls, |body| body.motion));
            for (body, share) in touch.bodies.into_iter().zip(touch.shares) {
                let body = &mut balls[body as usize];
                body.normal_impulse += touch.axes.normal * (kick.x * share);
                body.friction_impulse += touch.axes.normal.perp() * (kick.y * share);
            }
        }
        work
    }

    /// Keeps each lasting touch's mean force for the next substep, and notes how it supports.
    pub fn store_impulses(&mut self, balls: &mut [Body], rules: &Rules) {
        self.candidates.iter_mut().for_each(|candidate| candidate.load = DVec2::ZERO);
        for touch in self.touches.iter().filter(|touch| touch.rebound.is_none()) {
            let load = touch.impulse / rules.substep;
            self.candidates[touch.candidate as usize].load = load;
            for (body, share) in touch.bodies.into_iter().zip(touch.shares) {
                let body = &mut balls[body as usize];
                body.support.acceleration +=
                    touch.axes.normal.rotate(load) * (share * body.inverse_mass);
            }
        }
    }
}
