//! Why a step could not be taken.

use bevy::prelude::*;

use crate::model::{Appearance, Clock, Id};
use crate::text::{exact, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// This ball's position, velocity or spin outgrew the limits.
    NotFinite(Id),
    /// This ball meets things too often to be followed.
    TooFast(Id),
    /// This ball passed through a wall of the arena.
    Escaped(Id),
    /// Walls that nothing can stop have left the water too little room.
    Crushed,
}

impl Fault {
    /// Names the ball, and the time of the last good state.
    pub fn describe(self, world: &mut World) -> String {
        let time = exact(world.resource::<Clock>().time);
        let (message, id) = match self {
            Self::Crushed => return text!("fault-crushed", time = time),
            Self::NotFinite(id) => ("fault-not-finite", id),
            Self::Escaped(id) => ("fault-escaped", id),
            Self::TooFast(id) => ("fault-too-fast", id),
        };
        let mut balls = world.query::<(&Id, &Appearance)>();
        let (key, name) = match balls.iter(world).find(|ball| *ball.0 == id) {
            Some((_, Appearance { name, .. })) if !name.is_empty() => ("ball-named", name.as_str()),
            Some(_) => ("ball-numbered", ""),
            None => ("body-numbered", ""),
        };
        let ball = text!(key, id = id.0, name = name);
        text!(message, ball = ball, time = time)
    }
}
