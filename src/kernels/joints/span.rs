//! The geometry of a link, straight or round a pulley: its length L, and the directions of its
//! tension, which are the Jacobian −∂L/∂x at each end.

use std::f64::consts::TAU;

use bevy::math::DVec2;

use crate::kernels::collision::grid::Circle;
use crate::maths;

#[derive(Clone, Copy, Debug)]
pub struct Pulley {
    pub wheel: Circle,
    /// The signed angle from the first end round to the second, in radians, when it was last
    /// measured. It counts whole turns.
    pub wrap: f64,
}

impl Pulley {
    /// Makes a pulley with the string round the far side of its wheel.
    pub fn threaded(wheel: Circle, ends: [DVec2; 2]) -> Self {
        let near_side = Self { wheel, wrap: 0.0 }.wrap_at(ends);
        Self { wheel, wrap: near_side - TAU.copysign(near_side) }
    }

    /// The wrap angle for these ends. They fix it only up to whole turns, so this takes the value
    /// nearest to the last one.
    pub fn wrap_at(&self, ends: [DVec2; 2]) -> f64 {
        let [a, b] = ends.map(|end| end - self.wheel.centre);
        let between = maths::angle_between(a, b);
        between + TAU * ((self.wrap - between) / TAU).round()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub length: f64,
    /// The unit vector along which tension pulls each end.
    pub directions: [DVec2; 2],
    /// Over a pulley, the straight length from each end to the wheel.
    pub arms: Option<[f64; 2]>,
}

impl Span {
    pub fn between([a, b]: [DVec2; 2], pulley: Option<Pulley>) -> Self {
        pulley.and_then(|pulley| Self::over(pulley, [a, b])).unwrap_or_else(|| {
            let length = a.distance(b);
            // Coincident balls have no line between them, so any direction will do.
            let along = if length > 0.0 { (b - a) / length } else { DVec2::X };
            Self { length, directions: [along, -along], arms: None }
        })
    }

    /// The path of two tangents and the arc between them, or `None` if the string has lifted off
    /// the wheel.
    fn over(pulley: Pulley, ends: [DVec2; 2]) -> Option<Self> {
        let (Circle { centre, radius }, wrap) = (pulley.wheel, pulley.wrap_at(ends));
        let (mut arc, mut directions, mut arms) = (wrap.abs(), [DVec2::ZERO; 2], [0.0; 2]);
        for (end, side) in [(0, -wrap.signum()), (1, wrap.signum())] {
            let distance = centre.distance(ends[end]).max(radius);
            arms[end] = (distance * distance - radius * radius).sqrt();
            // The tangent leaves the line to the centre by an angle whose sine is radius / distance.
            let turn = DVec2::new(arms[end], side * radius) / distance;
            directions[end] = turn.rotate((centre - ends[end]).normalize_or(DVec2::Y));
            arc -= libm::atan2(arms[end], radius);
        }
        (arc > 0.0).then_some(Self {
            length: arms[0] + arms[1] + arc * radius,
            directions,
            arms: Some(arms),
        })
    }

    /// The rate of stretch, dL/dt, when its ends have these velocities.
    pub fn stretching(&self, [a, b]: [DVec2; 2]) -> f64 {
        -self.directions[0].dot(a) - self.directions[1].dot(b)
    }

    /// Each straight part's length, and the transverse speed of its end.
    pub fn swings(&self, [a, b]: [DVec2; 2]) -> [(f64, f64); 2] {
        match self.arms {
            None => [(self.length, self.directions[0].perp_dot(b - a)), (self.length, 0.0)],
            Some(arms) => [
                (arms[0], self.directions[0].perp_dot(a)),
                (arms[1], self.directions[1].perp_dot(b)),
            ],
        }
    }
}
