//! Suction: away from the air, the pressure may fall below the air's.
//!
//! Particles that attract each other clump (the tensile instability), so there is no true tension here either. As in
//! real water, the pressure is counted from that of a vacuum, and a void that the air has not reached is one. The
//! whole of the air's pressure would make the particles seethe, so the vacuum deepens gradually with the distance
//! from the air, a few times faster than the weight of a hanging column can lower the pressure. Of that vacuum,
//! [`super::stress`] uses only as much as each particle needs, so water that is under pressure hardly feels it.

use bevy::math::Vec2;

use super::Water;
use super::stress::Surroundings;

/// A particle is at a free surface if |∇S| H is more than the first of these and its kernel sum S is less than the
/// second. In the top row of still water they are 1.25 and 0.73.
const SURFACE: (f32, f32) = (0.8, 0.82);
/// Spray has a smaller S than this, and may have no slope.
const SPRAY_DENSITY: f32 = 0.6;
/// The deepest vacuum, over ρ c². That is three times the pressure that c is chosen for.
const DEEPEST: f64 = 0.03;
/// How much it deepens over the width of the water. In a tank at rest, that is three times the gradient of gravity.
const DEEPENING: f64 = 0.03;
/// No distance is followed past this, in support radii.
const FARTHEST: f32 = 1e4;

/// Pressures are over c², and distances in support radii.
#[derive(Clone, Copy)]
pub struct Suction {
    most: f32,
    slope: f32,
}

impl Water {
    /// There is none without an air pressure.
    pub(super) fn suction(&self) -> Option<Suction> {
        (self.properties.air_pressure > 0.0).then(|| Suction {
            most: (self.properties.air_pressure / self.sound.powi(2)).min(DEEPEST) as f32,
            slope: (DEEPENING * self.support_radius / self.area.sqrt()) as f32,
        })
    }
}

impl Suction {
    pub fn at(self, air_distance: f32) -> f32 {
        (self.slope * (air_distance - 1.0)).clamp(0.0, self.most)
    }
}

/// A particle's distance from the air through the water, from its `last` and the shortest way by a neighbour.
/// Air spreads along a free surface from each particle to the next.
pub fn air_distance(last: f32, by_neighbour: f32, around: &Surroundings) -> f32 {
    let is_outermost = around.density < SPRAY_DENSITY
        || Vec2::from(around.gradient).length() > SURFACE.0 && around.density < SURFACE.1;
    if is_outermost && last.min(by_neighbour) < 1.0 {
        0.0
    } else {
        by_neighbour.min(last + 1.0).min(FARTHEST)
    }
}
