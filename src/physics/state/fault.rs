//! Why a step could not be taken.

use bevy::prelude::*;

use crate::model::{Appearance, BodyKind, Build, Clock, Id, Lab, limits};
use crate::text::{exact, excerpt, text};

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
    /// Of a field or a pair potential, the formula at this place in `Law::formulas` has no finite value for a body.
    Formula { law: Id, part: usize, body: Id },
    /// This pair potential reaches more pairs than the limit.
    TooManyPairs(Id),
}

impl Fault {
    /// Names the ball, and the time of the last good state.
    pub fn describe(self, world: &mut World) -> String {
        let time = exact(world.resource::<Clock>().time);
        let law = |id: Id| {
            world
                .resource::<Lab>()
                .instruments
                .iter()
                .find(|each| each.id == id)
                .cloned()
                .unwrap_or_default()
        };
        let path = |id: Id| world.resource::<Lab>().path_of(&law(id));
        let mut formula = String::new();
        let (message, id) = match self {
            Self::TooManyPairs(id) => {
                return text!("fault-pairs", pair = path(id), limit = limits::PAIRS, time = time);
            }
            Self::Formula { law: id, part, body } => {
                let written = law(id).law;
                let (key, typed) = written.formulas()[part];
                formula = format!("{}.{key} = {}", path(id), excerpt(typed));
                ("fault-formula", body)
            }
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
        text!(message, ball = ball, time = time, formula = formula)
    }
}
