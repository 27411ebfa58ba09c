//! The forces and the torques between magnets. `kernels::fields::dipoles` gives the law.

use bevy::math::DVec3;
use bevy::prelude::*;
use rayon::prelude::*;

use crate::kernels::fields::dipoles::Dipole;
use crate::model::Source;
use crate::physics::state::*;

/// The pairs that are worth a piece of work.
const PAIRS_AT_ONCE: usize = 4096;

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
    let on_each = dipoles.par_iter().with_min_len(PAIRS_AT_ONCE.div_ceil(dipoles.len()));
    let wrenches: Vec<DVec3> =
        on_each.map(|own| dipoles.iter().map(|other| other.wrench_on(own)).sum()).collect();
    for (magnet, wrench) in fields.magnets.iter_mut().zip(wrenches) {
        let body = &mut bodies.all[magnet.slot];
        balls.add(magnet.slot, Source::Magnets, wrench.truncate(), h);
        magnet.angular_impulse += wrench.z * h;
        if body.is_movable() {
            balls.spin_changes.push((magnet.slot, wrench.z * body.inverse_inertia * h));
        } else {
            // What follows a path does work against it.
            body.angular_impulse += wrench.z * h;
        }
    }
}
