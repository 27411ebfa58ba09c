//! Pushing out of overlaps in water. A body that was moved quickly would strike the water like a piston, and one that was forced into
//! a full bottle would pump up the pressure without end.

use bevy::math::DVec3;

use crate::physics::state::{Bodies, Fluid};

/// The x, y and angle of each wet ball and plate before a projection, with its index.
pub struct WetPlaces(Vec<(usize, DVec3)>);

impl WetPlaces {
    pub fn of(fluid: &Fluid, bodies: &Bodies) -> Self {
        let place = |index: usize| {
            bodies.balls().get(index).map(|body| (index, body.position.extend(body.angle)))
        };
        Self(fluid.wet.iter().filter_map(|wet| place(wet.index)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes back whatever has moved a body farther than `limit`. Returns the work that the forces on them do on the way back.
    pub fn limit_shifts(self, bodies: &mut Bodies, limit: f64) -> f64 {
        let mut work = 0.0;
        for (index, start) in self.0 {
            let body = &mut bodies.all[index];
            let (shift, turn) = (body.position - start.truncate(), body.angle - start.z);
            let farthest = shift.length() + turn.abs() * body.radius;
            if farthest > limit {
                let excess = 1.0 - limit / farthest;
                body.position -= shift * excess;
                body.angle -= turn * excess;
                work -= body.pull.dot(shift * excess) / body.inverse_mass;
            }
        }
        work
    }
}
