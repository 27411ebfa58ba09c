//! The component of a water particle, besides `Position`, `Velocity`, `Mass` and `MeanForce`.

use bevy::prelude::Component;

use super::Id;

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
}

impl Parcel {
    /// In a world of this thickness.
    pub fn mass(&self, thickness: f64) -> f64 {
        WATER_DENSITY * self.area * thickness
    }

    /// The distance to the next particle, at rest.
    pub fn gap(&self) -> f64 {
        self.area.sqrt()
    }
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
