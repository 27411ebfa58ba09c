//! Finds how a contact point answers an impulse by trying one. That serves where no closed form is kept: on a solid
//! link, and for a body with a full mass matrix.

use bevy::math::{DVec2, DVec3};

use super::{ContactPoint, EffectiveMass};
use crate::kernels::body::Body;

impl ContactPoint {
    /// The change that an impulse would make in one body's velocity and spin.
    pub fn change_of(&self, body: u32, bodies: &[Body], impulse: DVec2) -> DVec3 {
        let mut change = DVec3::ZERO;
        self.distribute(impulse, |each, part| {
            if each == body {
                change += self.response(bodies, body, part);
            }
        });
        change
    }

    /// Tries a unit impulse along each axis.
    pub(super) fn probe_effective_mass(&self, bodies: &[Body]) -> EffectiveMass {
        let [by_normal, by_tangent] =
            DVec2::AXES.map(|unit| self.relative_of(|body| self.change_of(body, bodies, unit)));
        EffectiveMass {
            normal: by_normal.x.recip(),
            tangent: by_tangent.y.recip(),
            coupling: by_normal.y,
        }
    }
}
