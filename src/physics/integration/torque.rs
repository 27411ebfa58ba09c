//! A body's spin is steady in flight, so a torque changes it by half before that and by half after. Each half counts as
//! a part of the kick that follows, so a joint or a contact that balances it does no work.

use crate::kernels::body::Body;
use crate::model::Work;
use crate::physics::state::Torque;

pub fn apply_half(bodies: &mut [Body], torques: &[Torque]) {
    for torque in torques {
        bodies[torque.slot].motion.spin += torque.spin_change / 2.0;
    }
}

/// Books the work τ ω h of those that come from outside the scene, and applies the second halves.
pub fn after_flight(bodies: &mut [Body], torques: &[Torque], work: &mut Work) {
    for &Torque { slot, impulse, account, .. } in torques {
        if let Some(account) = account {
            work[account] += impulse * bodies[slot].motion.spin;
        }
    }
    apply_half(bodies, torques);
}
