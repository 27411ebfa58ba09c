//! The component of a water particle, besides `Position`, `Velocity`, `Mass` and `MeanForce`.

use bevy::ecs::bundle::NoBundleEffect;
use bevy::math::DVec2;
use bevy::prelude::{Bundle, Component, Vec2};

use super::{Counters, Id, Mass, MeanForce, Position, PreviousPose, Rank, Velocity};

/// In kg/m³.
pub const WATER_DENSITY: f64 = 1000.0;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Parcel {
    /// Its share of the flat world, in m².
    pub area: f64,
    /// In Pa, above that of the air.
    pub pressure: f64,
    /// Where it started, from 0 at the bottom of its water to 1 at the top.
    pub layer: f64,
    /// The bottle that it was filled into.
    pub bottle: Option<Id>,
    pub memory: LayerMemory,
    /// How far it is from the air through the water, in support radii. It is zero unless there is an air pressure.
    pub air_distance: f64,
}

/// Four running means of a particle's velocity past the walls, on which the drag of their boundary layers depends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayerMemory(pub [Vec2; 4]);

impl Parcel {
    /// In a world of this thickness.
    pub fn mass(&self, thickness: f64) -> f64 {
        WATER_DENSITY * self.area * thickness
    }

    /// All that a particle's entity has. It comes last in the scene's order.
    pub fn components(
        self,
        id: Id,
        [position, velocity]: [DVec2; 2],
        thickness: f64,
        counters: &mut Counters,
    ) -> impl Bundle<Effect: NoBundleEffect> + use<> {
        (counters.ball, counters.rank) = (counters.ball.max(id.0 + 1), counters.rank + 1);
        let motion =
            (Position(position), Velocity(velocity), PreviousPose { position, angle: 0.0 });
        (id, Rank(counters.rank), motion, Mass(self.mass(thickness)), MeanForce::default(), self)
    }

    /// The distance to the next particle, at rest.
    pub fn gap(&self) -> f64 {
        self.area.sqrt()
    }
}

/// What comes out of a tap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jet {
    pub width: f64,
    pub velocity: DVec2,
    /// Of its particles. Unset, they are like the rest of the water.
    pub spacing: Option<f64>,
    /// The time at which it is turned off.
    pub until: Option<f64>,
}

/// How water is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WaterLook {
    #[default]
    Liquid,
    Speed,
    Pressure,
    Layer,
}
