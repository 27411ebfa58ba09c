//! The forces and the torques between magnets. `kernels::fields::dipoles` gives the law.

use bevy::prelude::*;

use crate::kernels::fields::dipoles::{self, Dipole};
use crate::model::Source;
use crate::physics::state::*;

/// They are taken where the magnets will be halfway through the substep, which conserves angular momentum exactly.
pub fn apply_magnets(
    (mut fields, mut bodies, mut balls): (ResMut<Fields>, ResMut<Bodies>, ResMut<Accumulators>),
    substep: Res<Substep>,
) {
    if fields.magnets.len() < 2 {
        return;
    }
    let h = substep.rules.substep;
    let dipoles: Vec<Dipole> =
        fields.magnets.iter().map(|each| each.dipole(&bodies.all, substep.to_middle())).collect();
    for (magnet, wrench) in fields.magnets.iter_mut().zip(dipoles::wrenches(&dipoles)) {
        let body = &mut bodies.all[magnet.slot];
        balls.add(magnet.slot, Source::Magnets, wrench.truncate(), h);
        magnet.angular_impulse += wrench.z * h;
        if body.is_movable() {
            balls.torques.push(Torque::new(magnet.slot, body, wrench.z * h));
        } else {
            // What follows a path does work against it.
            body.angular_impulse += wrench.z * h;
        }
    }
}
