//! Where each force came from.

use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Gravity,
    Wind,
    OwnForce,
    Attraction,
    /// Springs, rods and strings.
    Link,
    Water,
    Hand,
    Drag,
    /// Along the normal, in impacts and resting contacts alike.
    Contact,
    Friction,
    Charges,
    Magnets,
    /// All pair potentials, and all fields.
    Pairs,
    Fields,
}

impl Source {
    pub const ALL: [Self; 14] = [
        Self::Gravity,
        Self::Wind,
        Self::OwnForce,
        Self::Attraction,
        Self::Link,
        Self::Water,
        Self::Hand,
        Self::Drag,
        Self::Contact,
        Self::Friction,
        Self::Charges,
        Self::Magnets,
        Self::Pairs,
        Self::Fields,
    ];

    /// The key of its name.
    pub fn message(self) -> &'static str {
        match self {
            Self::Gravity => "source-gravity",
            Self::Wind => "source-wind",
            Self::OwnForce => "source-own-force",
            Self::Attraction => "source-attraction",
            Self::Link => "source-link",
            Self::Water => "source-water",
            Self::Hand => "source-hand",
            Self::Drag => "source-drag",
            Self::Contact => "source-contact",
            Self::Friction => "source-friction",
            Self::Charges => "source-charges",
            Self::Magnets => "source-magnets",
            Self::Pairs => "source-pairs",
            Self::Fields => "source-fields",
        }
    }
}

/// One value for each [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BySource<T>(pub [T; Source::ALL.len()]);

impl<T> Index<Source> for BySource<T> {
    type Output = T;

    fn index(&self, source: Source) -> &T {
        &self.0[source as usize]
    }
}

impl<T> IndexMut<Source> for BySource<T> {
    fn index_mut(&mut self, source: Source) -> &mut T {
        &mut self.0[source as usize]
    }
}
