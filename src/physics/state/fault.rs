//! Why a step could not be taken.

use bevy::prelude::*;

use crate::model::{Appearance, BodyKind, Build, Clock, Id};
use crate::text::{exact, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This ball's position, velocity or spin outgrew the limits.
    NotFinite(Id),
    /// This ball meets things too often to be followed.
    TooFast(Id),
    /// This ball passed through a wall of the arena.
    Escaped(Id),
    /// A formula of a path has no value.
    PathEnds,
    /// Walls that nothing can stop have left the water too little room.
    Crushed,
}

impl Fault {
    /// Names the ball, and the time of the last good state.
    pub fn describe(self, world: &mut World) -> String {
        let time = exact(world.resource::<Clock>().time);
        let (message, id) = match self {
            Self::Crushed => return text!("fault-crushed", time = time),
            Self::PathEnds => return text!("fault-path", time = time),
            Self::NotFinite(id) => ("fault-not-finite", id),
            Self::Escaped(id) => ("fault-escaped", id),
            Self::TooFast(id) => ("fault-too-fast", id),
        };
        let mut balls = world.query::<(&Id, &Appearance, Option<&Build>)>();
        let found = balls.iter(world).find(|ball| *ball.0 == id);
        let (kind, name) =
            found.map_or(("body", ""), |(_, look, build)| (BodyKind::of(build).name(), &look.name));
        let key = &format!("{kind}-{}", if name.is_empty() { "numbered" } else { "named" });
        let ball = text!(key, id = id.0, name = name);
        text!(message, ball = ball, time = time)
    }
}
