//! The geometry of a straight link: its length L, and the directions of its tension, which are the
//! Jacobian −∂L/∂x at each end.

use bevy::math::DVec2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub length: f64,
    /// The unit vector along which tension pulls each end.
    pub directions: [DVec2; 2],
}

impl Span {
    pub fn between([a, b]: [DVec2; 2]) -> Self {
        let length = a.distance(b);
        // Coincident balls have no line between them, so any direction will do.
        let along = if length > 0.0 { (b - a) / length } else { DVec2::X };
        Self { length, directions: [along, -along] }
    }

    /// The rate of stretch, dL/dt, when its ends have these velocities.
    pub fn stretching(&self, [a, b]: [DVec2; 2]) -> f64 {
        -self.directions[0].dot(a) - self.directions[1].dot(b)
    }

    /// The transverse speed of one end relative to the other.
    pub fn swinging(&self, [a, b]: [DVec2; 2]) -> f64 {
        self.directions[0].perp_dot(b - a)
    }
}
