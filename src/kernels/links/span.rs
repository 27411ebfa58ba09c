//! The way that a link runs: straight, or round a pulley.

use std::f64::consts::TAU;

use bevy::math::DVec2;

use crate::kernels::grid::Circle;

#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub length: f64,
    /// The unit vector along which tension pulls each end.
    pub pulls: [DVec2; 2],
    /// Over a pulley, the straight length from each end to the wheel.
    pub arms: Option<[f64; 2]>,
}

impl Span {
    pub fn between([a, b]: [DVec2; 2], pulley: Option<Circle>) -> Self {
        if let Some(pulley) = pulley {
            return Self::over(pulley, [a, b]);
        }
        let length = a.distance(b);
        // Balls on one spot have no line between them, and any will do.
        let along = if length > 0.0 { (b - a) / length } else { DVec2::X };
        Self { length, pulls: [along, -along], arms: None }
    }

    /// Two tangents, and the arc between them on the far side of the wheel.
    fn over(pulley: Circle, ends: [DVec2; 2]) -> Self {
        let offsets = ends.map(|end| end - pulley.centre);
        let between = offsets[0].perp_dot(offsets[1]).atan2(offsets[0].dot(offsets[1]));
        let (mut wrap, mut pulls, mut arms) = (TAU - between.abs(), [DVec2::ZERO; 2], [0.0; 2]);
        for (end, side) in [(0, between.signum()), (1, -between.signum())] {
            let distance = offsets[end].length().max(pulley.radius);
            arms[end] = (distance * distance - pulley.radius * pulley.radius).sqrt();
            // The tangent leaves the line to the centre by an angle whose sine is radius / distance.
            let turn = DVec2::new(arms[end], side * pulley.radius) / distance;
            pulls[end] = turn.rotate(-offsets[end].normalize_or(DVec2::NEG_Y));
            wrap -= arms[end].atan2(pulley.radius);
        }
        Self { length: arms[0] + arms[1] + wrap * pulley.radius, pulls, arms: Some(arms) }
    }

    /// How fast it lengthens when its ends have these velocities.
    pub fn stretching(&self, [a, b]: [DVec2; 2]) -> f64 {
        -self.pulls[0].dot(a) - self.pulls[1].dot(b)
    }

    /// Each straight part's length, and the speed at which its end swings sideways.
    pub fn swings(&self, [a, b]: [DVec2; 2]) -> [(f64, f64); 2] {
        match self.arms {
            None => [(self.length, self.pulls[0].perp_dot(b - a)), (self.length, 0.0)],
            Some(arms) => {
                [(arms[0], self.pulls[0].perp_dot(a)), (arms[1], self.pulls[1].perp_dot(b))]
            }
        }
    }
}
