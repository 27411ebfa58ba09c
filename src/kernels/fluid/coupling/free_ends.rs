//! Round the free end of a wall, neighbours pass in and out of sight, and under pressure that keeps the
//! water stirring. A little Coulomb friction there dissipates that motion.

use bevy::math::{DVec2, DVec3};

use crate::kernels::fluid::Water;

/// The coefficient of that friction.
const FRICTION: f64 = 1.0;

impl Water {
    /// The friction is explicit. So on a light solid it is cut to what stops the slip in the substep `h`, or
    /// it would reverse the slip and make it grow.
    pub(super) fn apply_free_end_friction(&mut self, h: f64) {
        let rates = self.free_end_rates();
        // For each solid, a bound on the share of its slip that the friction would take.
        let mut stopping = vec![0.0; self.solids.len()];
        for &(index, rate) in &rates {
            let contact = &self.boundary.contacts[index];
            let inverse_inertia =
                self.solids[contact.solid as usize].inertia.map_or(DVec3::ZERO, DVec3::recip);
            let turning = inverse_inertia.z * self.couplings[index].tangential_arm.length_squared();
            let area = self.particles[contact.particle as usize].area;
            stopping[contact.solid as usize] += area * rate * h * (inverse_inertia.x + turning);
        }
        for (index, rate) in rates {
            let contact = &self.boundary.contacts[index];
            let rate = rate / f64::max(stopping[contact.solid as usize], 1.0);
            let friction = contact.local_components(self.relative_velocity(contact) * rate);
            self.couplings[index].base -= friction;
        }
    }

    /// For each particle near a free end, one of its contacts, and the rate in 1/s at which its slip on that dies away.
    fn free_end_rates(&self) -> Vec<(usize, f64)> {
        let (mut first, mut rates) = (0, Vec::new());
        for contacts in self.boundary.contacts.chunk_by(|a, b| a.particle == b.particle) {
            let edges = contacts
                .iter()
                .map(|contact| contact.normal.rotate(contact.integral.edge_gradient));
            if let Some(index) = edges.clone().position(|edge| edge != DVec2::ZERO) {
                let pressure = self.acting_pressure(contacts[index].particle).abs() / self.sound;
                // Below this slip it is viscous, so that it does not chatter.
                let least_slip = FRICTION * edges.sum::<DVec2>().length() * pressure;
                let slip = self.relative_velocity(&contacts[index]).length();
                let share = if slip > least_slip { least_slip / slip } else { 1.0 };
                if least_slip > 0.0 {
                    rates.push((first + index, share * self.sound / self.support_radius));
                }
            }
            first += contacts.len();
        }
        rates
    }
}
