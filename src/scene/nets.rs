//! The tables that make balls and the links between them: rope, cloth and soft bodies.
//!
//! Like those of `generate`, they use no maths that platforms round apart.

mod cloth;
mod rope;
mod soft_body;

use bevy::math::DVec2;

pub use cloth::{Cloth, ClothPins};
pub use rope::{Rope, RopePins};
pub use soft_body::SoftBody;

use super::Ball;
use crate::model::{Appearance, Id, Inertia, Link, LinkKind, Look, Rgb};

/// The weight of a kilogram that the default stiffnesses are made to bear, in N.
const WEIGHT: f64 = 9.81;

/// Balls with their ids, and links among them or to balls that are already there.
#[derive(Clone, Debug, Default)]
pub struct Net {
    pub balls: Vec<Ball>,
    pub links: Vec<Link>,
}

/// A table that makes a [`Net`].
pub trait Weave {
    /// How many balls it makes, at most.
    fn knots(&self) -> u64;
    /// How many links it makes, at most.
    fn links(&self) -> u64;
    /// `others` are the balls of the scene, and `ids` gives each new one its own.
    fn weave(&self, others: &[Ball], ids: &mut dyn Iterator<Item = Id>) -> Result<Net, String>;
}

/// What a net is made of. What is unset is chosen to suit its size.
#[derive(Clone, Debug)]
pub struct Fabric {
    pub name: String,
    /// Of the whole net.
    pub mass: f64,
    pub radius: Option<f64>,
    pub stiffness: Option<f64>,
    pub damping: Option<f64>,
    pub solid: bool,
    pub breaking_strain: Option<f64>,
    pub breaking_force: Option<f64>,
    /// The pattern for its knots.
    pub ball: Ball,
}

impl Default for Fabric {
    fn default() -> Self {
        Self {
            name: String::new(),
            mass: 1.0,
            radius: None,
            stiffness: None,
            damping: None,
            solid: true,
            breaking_strain: None,
            breaking_force: None,
            // A knot that could spin would roll, and the net would slide on it as on a bearing.
            ball: Ball { inertia: Inertia::Locked, ..Ball::default() },
        }
    }
}

impl Fabric {
    /// Knots at these places, each pinned or not.
    fn knots(
        &self,
        places: Vec<(DVec2, bool)>,
        (radius, color): (f64, Rgb),
        ids: &mut dyn Iterator<Item = Id>,
    ) -> Vec<Ball> {
        let (mass, radius) = (self.mass / places.len() as f64, self.radius.unwrap_or(radius));
        let knot = |(index, (position, pinned))| {
            let name =
                if self.name.is_empty() { String::new() } else { format!("{}-{index}", self.name) };
            let appearance = Appearance { name, color: self.ball.appearance.color.or(Some(color)) };
            let mut ball =
                Ball { id: ids.next(), position, mass, radius, appearance, ..self.ball.clone() };
            ball.roles.pinned = pinned;
            ball.settle();
            ball
        };
        places.into_iter().enumerate().map(knot).collect()
    }

    /// The pattern for springs between knots like this one. Unless it is set, their damping is
    /// `ratio` times what would just stop a knot from ringing on one of them.
    fn thread(&self, knot: &Ball, stiffness: f64, ratio: f64) -> Link {
        Link {
            kind: LinkKind::Spring,
            stiffness,
            damping: self.damping.unwrap_or(2.0 * ratio * (stiffness * knot.mass).sqrt()),
            solid: self.solid,
            breaking_strain: self.breaking_strain,
            breaking_force: self.breaking_force,
            look: Look::Sheet,
            color: knot.appearance.color,
            ..Link::default()
        }
    }
}
