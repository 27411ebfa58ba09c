//! Enters a contact's impulse in the free-body diagrams, and its work in the ledger.

use bevy::math::DVec2;

use super::ContactPoint;
use crate::kernels::body::Body;
use crate::model::{Account, Work};

impl ContactPoint {
    /// Records an impulse on the bodies, for their free-body diagrams. That of a free bottle shows water and balls, and
    /// leaves its corners out.
    #[inline(always)]
    pub fn record(&self, bodies: &mut [Body], impulse: DVec2) {
        if self.kind.is_of_corner() {
            return self.distribute(impulse, |body, part| {
                let body = &mut bodies[body as usize];
                if !body.is_movable() {
                    body.normal_impulse += part.truncate();
                    body.angular_impulse += part.z;
                }
            });
        }
        self.distribute(impulse.with_y(0.0), |body, part| {
            bodies[body as usize].normal_impulse += part.truncate();
            bodies[body as usize].angular_impulse += part.z;
        });
        self.distribute(impulse.with_x(0.0), |body, part| {
            bodies[body as usize].friction_impulse += part.truncate();
            bodies[body as usize].angular_impulse += part.z;
        });
    }

    /// Books the work of an impulse, given the mean relative velocity of the bodies while it acted. A belt
    /// does work against friction, and what slips on it is lost.
    #[inline(always)]
    pub fn book(&self, impulse: DVec2, relative: DVec2, work: &mut Work) {
        work.add_contact(impulse * (relative + DVec2::Y * self.belt));
        work[Account::Belts] -= impulse.y * self.belt;
    }
}
