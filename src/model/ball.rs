//! The components of a ball.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::{Component, Deref, DerefMut};
use rayon::iter::Either;

/// Names a thing for good. Unlike an `Entity` it survives undo. Balls, bottles and water share one
/// run of ids, which survive a save; walls and links each have their own.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u32);

impl Id {
    /// Stands for the fixed world, at one end of a joint.
    pub const WORLD: Self = Self(u32::MAX);
}

/// Where a thing comes in the scene's order.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(pub u64);

impl Rank {
    /// A query's own order differs between a run and its save, and between machines, and a sum would then round otherwise.
    pub fn in_order<T>(
        things: impl Iterator<Item = T> + Clone,
        rank: impl Fn(&T) -> &Self,
    ) -> impl Iterator<Item = T> {
        // Most scenes are in order already, and need no copy.
        if things.clone().is_sorted_by_key(|thing| *rank(&thing)) {
            return Either::Left(things);
        }
        let mut copy: Vec<T> = things.collect();
        radsort::sort_by_cached_key(&mut copy, |thing| rank(thing).0);
        Either::Right(copy.into_iter())
    }
}

/// Where a body's centre is, in m, with y up.
///
/// A bottle's position, velocity and mass are those of its shell, and can only be read.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Position(pub DVec2);

/// The velocity of a body's centre, in m/s.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Velocity(pub DVec2);

/// The mass of a body, in kg. It must be positive.
#[derive(Component, Clone, Copy, Debug, Deref, DerefMut)]
#[require(Position, Velocity, Force)]
pub struct Mass(pub f64);

/// An input: the force in N that your systems put on a body, besides those of the scene.
///
/// Add to it from a system in [`PhysicsSet::Forces`](crate::PhysicsSet::Forces). What is added anywhere
/// else acts steadily through the next step. It is zero again after each step.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Force(pub DVec2);

/// The net force in N, contacts included, as a mean over the last step: m Δv / Δt.
#[derive(Component, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct MeanForce(pub DVec2);

/// The radius of a ball, in m. A body that is spawned without one collides with nothing.
#[derive(Component, Clone, Copy, Debug, Deref, DerefMut)]
pub struct Radius(pub f64);

/// How far a ball has turned, in radians anticlockwise, and how fast, in rad/s.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Turning {
    pub angle: f64,
    pub spin: f64,
}

/// How a ball's mass is spread.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inertia {
    #[default]
    Disc,
    Sphere,
    Hoop,
    /// It never turns, and slides like a block.
    Locked,
}

impl Inertia {
    /// I / (m r²), and zero for a ball that has no spin to count.
    pub fn share(self) -> f64 {
        match self {
            Self::Disc => 0.5,
            Self::Sphere => 0.4,
            Self::Hoop => 1.0,
            Self::Locked => 0.0,
        }
    }

    /// I, in kg·m².
    pub fn moment(self, mass: f64, radius: f64) -> f64 {
        self.share() * mass * radius.powi(2)
    }
}

/// A force of `amplitude` · sin(2π `frequency` t) on this ball alone, in N and Hz.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    pub amplitude: DVec2,
    pub frequency: f64,
}

impl Default for Drive {
    fn default() -> Self {
        Self { amplitude: DVec2::ZERO, frequency: 1.0 }
    }
}

/// A constant force in N that acts on this ball alone.
#[derive(Component, Clone, Copy, Debug, Deref, DerefMut)]
pub struct OwnForce(pub DVec2);

/// What a ball takes part in.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Roles {
    pub pinned: bool,
    pub feels_gravity: bool,
    pub attracts: bool,
    pub collides: bool,
    pub hits_walls: bool,
}

impl Default for Roles {
    fn default() -> Self {
        Self {
            pinned: false,
            feels_gravity: true,
            attracts: true,
            collides: true,
            hits_walls: true,
        }
    }
}

/// Red, green and blue, in sRGB.
pub type Rgb = [u8; 3];

#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Appearance {
    pub name: String,
    /// Without one, the palette chooses.
    pub color: Option<Rgb>,
}

/// The colours that balls take in turn.
pub const BALL_COLORS: [Rgb; 6] = [
    [0x2f, 0x80, 0xd0],
    [0xf0, 0x78, 0x3c],
    [0x2f, 0xa8, 0x82],
    [0xf2, 0xb7, 0x2c],
    [0x8f, 0x6f, 0xd0],
    [0xe0, 0x60, 0x9a],
];
const PINNED_COLOR: Rgb = [0x8a, 0x93, 0x9c];

impl Appearance {
    /// That of the ball, of its trail and of its curves.
    pub fn color_of(&self, id: Id, roles: &Roles) -> Rgb {
        // Each round starts one further on, so that a row of pendulums, whose pins take every other id, has all six.
        let (id, count) = (id.0 as usize, BALL_COLORS.len());
        let in_turn = BALL_COLORS[(id + id / count) % count];
        self.color.unwrap_or(if roles.pinned { PINNED_COLOR } else { in_turn })
    }
}

/// Where a ball was one step ago, so that it can be drawn between steps.
#[derive(Component, Clone, Copy, Debug)]
pub struct PreviousPose {
    pub position: DVec2,
    pub angle: f64,
}

impl PreviousPose {
    /// Where to draw the ball: `blend` of the way from here to its latest position.
    pub fn toward(&self, position: &Position, blend: f64) -> DVec2 {
        if blend == 1.0 { position.0 } else { self.position.lerp(position.0, blend) }
    }

    /// Likewise, with the angle.
    pub fn place_toward(&self, position: &Position, turning: &Turning, blend: f64) -> DVec3 {
        self.toward(position, blend)
            .extend(turning.angle - (turning.angle - self.angle) * (1.0 - blend))
    }
}

/// How resting contacts held a ball in the last substep. The solver carries this between steps.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Support {
    /// What contacts and links added to its acceleration: −g for a ball on a floor.
    pub acceleration: DVec2,
    /// The speed at which it is being pushed out of an overlap.
    pub push_out: f64,
    /// How many contacts carried a load.
    pub contacts: u32,
    /// Whether it had as many impacts as a lossy ball may.
    pub is_collapsing: bool,
    /// Whether it was caught in a jam, with no room to bounce.
    pub is_jammed: bool,
    /// Whether it is a plate with an overlap that no load explains, such as one that was drawn across a wall.
    pub is_wedged: bool,
}
