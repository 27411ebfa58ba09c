//! What a surface does in a contact.

use bevy::prelude::Component;

/// What is not set here is left to the other surface, or else to the world.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Surface {
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub static_friction: Option<f64>,
    pub rolling_friction: Option<f64>,
    /// That of water on it, in radians.
    pub contact_angle: Option<f64>,
}
