//! A scene as plain data.

use bevy::math::DVec2;

use super::error::excerpt;
use crate::kernels::collision::grid::Circle;
use crate::model::*;
use crate::physics::SavedMemory;
use crate::text::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub about: About,
    pub world: WorldSettings,
    pub view: ViewSettings,
    pub arena: Option<Arena>,
    pub solver: SolverSettings,
    pub clock: Clock,
    pub walls: Vec<Wall>,
    pub balls: Vec<Ball>,
    pub links: Vec<Link>,
    pub bottles: Vec<Bottle>,
    pub particles: Vec<Particle>,
    pub lab: Lab,
    pub tabletop: Tabletop,
    pub game: Option<Game>,
    /// Of a run that was saved on its way.
    pub ledger: Option<SavedLedger>,
    pub memory: Option<SavedMemory>,
    /// The bodies as they were before that run, for a reset to go back to.
    pub setup: Option<Box<Scene>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ball {
    /// `None` until the ball is part of a scene.
    pub id: Option<Id>,
    pub position: DVec2,
    pub velocity: DVec2,
    pub turning: Turning,
    pub roll: DVec2,
    pub radius: f64,
    pub mass: f64,
    pub inertia: Inertia,
    pub force: DVec2,
    pub drive: Drive,
    pub surface: Surface,
    pub roles: Roles,
    pub appearance: Appearance,
}

impl Default for Ball {
    fn default() -> Self {
        Self {
            id: None,
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            turning: Turning::default(),
            roll: DVec2::ZERO,
            radius: 0.25,
            mass: 1.0,
            inertia: Inertia::Disc,
            force: DVec2::ZERO,
            drive: Drive::default(),
            surface: Surface::default(),
            roles: Roles::default(),
            appearance: Appearance::default(),
        }
    }
}

impl Ball {
    /// A pinned ball never moves, and a locked one never turns, whatever speeds it was given.
    pub fn obey_restraints(&mut self) {
        if self.roles.pinned {
            self.velocity = DVec2::ZERO;
        }
        if self.roles.pinned || self.inertia == Inertia::Locked {
            (self.turning.spin, self.roll) = (0.0, DVec2::ZERO);
        }
    }

    /// Moves a ball that the arena holds to the nearest place wholly inside it, or to its middle
    /// if there is none.
    pub fn move_inside(&mut self, arena: &Arena) {
        if self.roles.hits_walls {
            let inset = DVec2::splat(self.radius).min(arena.size / 2.0);
            self.position = self.position.clamp(inset, arena.size - inset);
        }
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        let (id, name) = (self.id.unwrap_or_default().0, &self.appearance.name);
        text!(
            if name.is_empty() { "ball-numbered" } else { "ball-named" },
            id = id,
            name = excerpt(name)
        )
    }

    /// Whether they differ at most in name and colour.
    pub fn moves_like(&self, other: &Self) -> bool {
        *other == Self { appearance: other.appearance.clone(), ..*self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wall {
    /// `None` until the wall is part of a scene. A file does not hold it.
    pub id: Option<Id>,
    pub points: Vec<DVec2>,
    pub surface: Surface,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SavedLedger {
    pub opening: f64,
    /// When it was saved.
    pub energy: f64,
    /// For each account, as [`Ledger::entry`] gives it.
    pub entries: [f64; Account::ALL.len()],
    pub peak_kinetic: f64,
    pub peak_error: f64,
}

/// Of water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Particle {
    /// `None` until it is part of a scene.
    pub id: Option<Id>,
    pub position: DVec2,
    pub velocity: DVec2,
    pub parcel: Parcel,
}

impl Particle {
    pub fn circle(&self) -> Circle {
        Circle { centre: self.position, radius: self.parcel.gap() / 2.0 }
    }
}
