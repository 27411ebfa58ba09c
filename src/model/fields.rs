//! Charges and magnets, the forces that users write as formulas, and emitters.

use bevy::math::DVec2;
use bevy::prelude::{Component, Deref, DerefMut, Resource};

use super::{Ball, Id};

/// The charge in C and the magnetic dipole in A·m² at a body's centre of mass. The dipole is in the body's own axes.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Poles {
    pub charge: f64,
    pub magnet: DVec2,
}

/// The named numbers that every formula of a scene knows.
#[derive(Resource, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Constants(pub Vec<(String, f64)>);

impl Constants {
    pub fn value(&self, name: &str) -> Option<f64> {
        self.iter().find(|each| each.0 == name).map(|each| each.1)
    }

    pub fn set(&mut self, name: &str, value: f64) {
        match self.iter_mut().find(|each| each.0 == name) {
            Some(old) => old.1 = value,
            None => self.push((name.to_owned(), value)),
        }
    }
}

/// A number or a formula, as it was typed.
#[derive(Clone, Debug, PartialEq, Deref)]
pub struct Typed(pub String);

impl Default for Typed {
    fn default() -> Self {
        Self("0".to_owned())
    }
}

/// How a file picks out a body.
#[derive(Clone, Debug, PartialEq)]
pub enum BallName {
    Name(String),
    Id(u64),
}

impl BallName {
    pub fn picks(&self, id: Id, name: &str) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Id(own) => *own == u64::from(id.0),
        }
    }
}

/// The law of a field. That of a pair potential has only `on`, `potential` and `cutoff`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Law {
    /// Two opposite corners of the rectangle that it holds in. Unset, it holds everywhere.
    pub from: Option<DVec2>,
    pub to: Option<DVec2>,
    /// Unset, it acts on all bodies.
    pub on: Option<Vec<BallName>>,
    pub electric: [Typed; 2],
    pub magnetic: Typed,
    pub force: [Typed; 2],
    pub potential: Typed,
    pub cutoff: Option<f64>,
}

impl Law {
    /// The place of the potential among its [`Self::formulas`].
    pub const POTENTIAL: usize = 5;

    pub fn acts_on(&self, id: Id, name: &str) -> bool {
        self.on.as_ref().is_none_or(|on| on.iter().any(|each| each.picks(id, name)))
    }

    /// Each formula with its key.
    pub fn formulas(&self) -> [(&'static str, &Typed); 6] {
        let Self { electric: [ex, ey], magnetic, force: [fx, fy], potential, .. } = self;
        [
            ("electric.x", ex),
            ("electric.y", ey),
            ("magnetic", magnetic),
            ("force.x", fx),
            ("force.y", fy),
            ("potential", potential),
        ]
    }
}

/// What an emitter gives out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Emission {
    /// Balls a second.
    pub rate: f64,
    /// The full angle of its fan, in radians.
    pub spread: f64,
    pub until: Option<f64>,
    pub ball: Ball,
}
