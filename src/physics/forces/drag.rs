//! Drag, both linear (Stokes) and quadratic (Newton).

use bevy::prelude::*;

use crate::model::WorldSettings;
use crate::physics::state::{Accumulators, Bodies, Substep};

/// F = −k v. It changes as fast as the velocity does, so the integrator is given k itself.
pub fn apply_drag(world: Res<WorldSettings>, mut balls: ResMut<Accumulators>) {
    if world.drag > 0.0 {
        balls.add_drag(|_, _| world.drag);
    }
}

/// F = −c |v| v, which is a linear drag of k = c |v|. The speed is that of the middle of the
/// substep, s = |v + a h / 2| − (c / m) s² h / 2, so the terminal speed comes out exactly.
pub fn apply_quadratic_drag(
    world: Res<WorldSettings>,
    (substep, bodies): (Res<Substep>, Res<Bodies>),
    mut balls: ResMut<Accumulators>,
) {
    if world.quadratic_drag == 0.0 {
        return;
    }
    balls.add_drag(|slot, ball| {
        let body = &bodies.all[slot];
        let kick = substep.rules.substep / 2.0 * body.inverse_mass;
        let held = body.support.acceleration * (substep.rules.substep / 2.0);
        let free = (body.motion.velocity + ball.force * kick + held).length();
        let linear = 1.0 + ball.drag() * kick;
        let root = (linear * linear + 4.0 * world.quadratic_drag * kick * free).sqrt();
        world.quadratic_drag * 2.0 * free / (linear + root)
    });
}
