//! The energy ledger. Each gain or loss is booked where it happens, so what is left over is the
//! simulation's own error.

use std::iter::Sum;
use std::ops::{AddAssign, Index, IndexMut};

use bevy::math::DVec2;
use bevy::prelude::Resource;

use super::{Id, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Account {
    Drag,
    Dampers,
    /// Whatever is sudden: a bounce, a jerk, a link that breaks, a merger.
    Impacts,
    Friction,
    Viscosity,
    Wind,
    OwnForces,
    /// Those that a script or the user moves.
    Bottles,
    Hand,
    /// With the steady torques of hinges.
    Motors,
    Belts,
    /// Bodies and walls that follow a path.
    Paths,
    /// What the method for water takes, apart from true viscosity.
    Numerical,
    /// Surface tension and wetting.
    Surfaces,
    /// What the water of taps brings, and what drains take.
    Taps,
    Drains,
    /// Electric fields and force formulas. A potential formula is potential energy.
    Fields,
    Emitters,
}

impl Account {
    pub const ALL: [Self; 18] = [
        Self::Drag,
        Self::Dampers,
        Self::Impacts,
        Self::Friction,
        Self::Viscosity,
        Self::Wind,
        Self::OwnForces,
        Self::Bottles,
        Self::Hand,
        Self::Motors,
        Self::Belts,
        Self::Paths,
        Self::Numerical,
        Self::Surfaces,
        Self::Taps,
        Self::Drains,
        Self::Fields,
        Self::Emitters,
    ];

    /// Its column in the totals table.
    pub fn key(self) -> &'static str {
        match self {
            Self::Drag => "drag_loss",
            Self::Dampers => "damper_loss",
            Self::Impacts => "impact_loss",
            Self::Friction => "friction_loss",
            Self::Viscosity => "viscous_loss",
            Self::Wind => "wind_work",
            Self::OwnForces => "own_work",
            Self::Bottles => "bottle_work",
            Self::Hand => "hand_work",
            Self::Motors => "motor_work",
            Self::Belts => "belt_work",
            Self::Paths => "path_work",
            Self::Numerical => "numerical_loss",
            Self::Surfaces => "surface_work",
            Self::Taps => "tap_work",
            Self::Drains => "drain_work",
            Self::Fields => "field_work",
            Self::Emitters => "emitter_work",
        }
    }

    /// Whether it is shown as what it took, and not as what it gave.
    pub fn is_loss(self) -> bool {
        (self as usize) < Self::Wind as usize || self == Self::Numerical
    }
}

/// The energy in J that each account has given to the scene. A loss is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Work(pub [f64; Account::ALL.len()]);

impl Work {
    /// Books the work of a contact: x along its normal, and y by friction.
    #[inline]
    pub fn add_contact(&mut self, work: DVec2) {
        self[Account::Impacts] += work.x;
        self[Account::Friction] += work.y;
    }
}

impl Index<Account> for Work {
    type Output = f64;

    fn index(&self, account: Account) -> &f64 {
        &self.0[account as usize]
    }
}

impl IndexMut<Account> for Work {
    fn index_mut(&mut self, account: Account) -> &mut f64 {
        &mut self.0[account as usize]
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.0.iter_mut().zip(more.0).for_each(|(sum, more)| *sum += more);
    }
}

/// Kept since the scene was opened or reset.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct Ledger {
    /// The kinetic and potential energy at that time.
    pub opening: f64,
    pub work: Work,
    /// Each field's part of [`Account::Fields`].
    pub by_field: [(Id, f64); limits::FIELDS],
    /// The most kinetic energy at any audit, and the largest error that was more than settling.
    pub peak_kinetic: f64,
    pub peak_error: f64,
    /// Whether a body has been driven into something that cannot give way.
    pub has_jammed: bool,
}

impl Ledger {
    /// What an account took if it is a loss, and else what it gave.
    pub fn entry(&self, account: Account) -> f64 {
        if account.is_loss() { -self.work[account] } else { self.work[account] }
    }

    pub fn work_of_field(&self, field: Id) -> f64 {
        self.by_field.iter().find(|each| each.0 == field).map_or(0.0, |each| each.1)
    }

    /// Takes all the fields that there are, each with its work since the last time.
    pub fn add_to_fields(&mut self, works: impl Iterator<Item = (Id, f64)>) {
        let old = *self;
        self.by_field = Default::default();
        for (entry, (field, work)) in self.by_field.iter_mut().zip(works) {
            *entry = (field, old.work_of_field(field) + work);
        }
    }

    /// They are added with their signs, since a solver that has blown up can book a vast gain to one
    /// and as vast a loss to another.
    pub fn losses(&self) -> f64 {
        Account::ALL
            .into_iter()
            .filter(|account| account.is_loss())
            .map(|account| self.entry(account))
            .sum()
    }

    /// All the work that was given or taken, whatever its sign.
    pub fn work_exchanged(&self) -> f64 {
        let work = Account::ALL.into_iter().filter(|account| !account.is_loss());
        work.map(|account| self.work[account].abs()).sum()
    }

    /// An error, as a share of the energy in play: that of motion, and all that was given or taken.
    pub fn share_of(&self, error: f64) -> f64 {
        let in_play = self.peak_kinetic + self.losses().abs() + self.work_exchanged();
        if error > 0.0 { error / in_play.max(error) } else { 0.0 }
    }

    /// How much of this energy the books do not explain.
    pub fn error(&self, energy: f64) -> f64 {
        energy - self.opening - self.work.0.iter().sum::<f64>()
    }
}
