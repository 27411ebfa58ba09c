//! A resting contact, as the solver holds it through one substep.

use bevy::math::DVec2;

use crate::kernels::geometry::Axes;

/// Vectors are in the contact's axes: x along the normal, y along the tangent.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub a: u32,
    pub b: u32,
    /// Its index among the group's pairs.
    pub pair: u32,
    pub axes: Axes,
    pub mass: DVec2,
    pub friction: f64,
    /// The speed below which they do not bounce.
    pub calm: f64,
    /// The relative velocity that the present kick aims at.
    pub target: DVec2,
    /// Of both kicks so far.
    pub impulse: DVec2,
    /// Of the first kick, once it is booked.
    pub booked: DVec2,
    /// The way that the sweeps have been moving `impulse`.
    pub trend: DVec2,
    /// Whether it began the substep on the flat of a wall.
    pub flat: bool,
}

impl Contact {
    /// Its ball, and its second ball or its piece of wall.
    pub fn sides(&self) -> [u32; 2] {
        [self.a, self.b]
    }
}
