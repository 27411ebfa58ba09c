//! A scene as plain data.

use bevy::math::{DVec2, DVec3};

use super::error::excerpt;
use crate::kernels::collision::grid::Circle;
use crate::kernels::geometry::{Pose, Region};
use crate::maths;
use crate::model::*;
use crate::physics::SavedMemory;
use crate::text::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub about: About,
    pub world: WorldSettings,
    pub constants: Constants,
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

impl Ball {
    /// One with the defaults of its table.
    pub fn of_kind(kind: BodyKind) -> Self {
        let plate = [None, Some(Plate::Box(DVec2::ONE)), Some(Plate::Polygon(Vec::new()))]
            [kind as usize]
            .clone();
        Self { build: Build { plate, ..Build::default() }, ..Self::default() }
    }

    pub fn kind(&self) -> BodyKind {
        BodyKind::of(Some(&self.build))
    }

    /// Whether no force can move it.
    pub fn is_fixed(&self) -> bool {
        self.roles.pinned || self.build.path.is_set()
    }

    pub fn place(&self) -> DVec3 {
        self.position.extend(self.turning.angle)
    }

    /// The corners of a box or a polygon, in the world.
    pub fn corners(&self) -> Option<Vec<DVec2>> {
        let pose = Pose::of(self.place());
        self.build
            .plate
            .as_ref()
            .map(|plate| plate.corners().into_iter().map(|corner| pose.place(corner)).collect())
    }

    pub fn bounds(&self) -> Region {
        let of_corners = self.corners().and_then(|corners| Region::of_points(corners.into_iter()));
        of_corners.unwrap_or(Region::around(self.position, DVec2::splat(self.radius)))
    }

    /// Adds what its path adds at the start, or with a `sign` of −1 takes that off. A file has it without.
    pub fn shift_by_path(&mut self, sign: f64) {
        if self.build.path.is_set() {
            let shift = sign * self.build.path.trajectory().at(0.0);
            self.position += shift.truncate();
            let angle = self.turning.angle + shift.z;
            maths::store_angle(&mut self.turning.angle, angle);
        }
    }

    /// Moves a ball that the arena holds to the nearest place wholly inside it, or to its middle
    /// if there is none.
    pub fn move_inside(&mut self, arena: &Arena) {
        if self.roles.hits_walls {
            let inset = (self.bounds().size() / 2.0).min(arena.size / 2.0);
            self.position = self.position.clamp(inset, arena.size - inset);
        }
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        let (id, name) = (self.id.unwrap_or_default().0, &self.appearance.name);
        text!(
            &format!(
                "{}-{}",
                self.kind().name(),
                if name.is_empty() { "numbered" } else { "named" }
            ),
            id = id,
            name = excerpt(name)
        )
    }

    /// Whether they differ at most in name and colour.
    pub fn moves_like(&self, other: &Self) -> bool {
        *other == Self { appearance: other.appearance.clone(), build: self.build.clone(), ..*self }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedLedger {
    pub opening: f64,
    /// When it was saved.
    pub energy: f64,
    /// For each account, as [`Ledger::entry`] gives it.
    pub entries: [f64; Account::ALL.len()],
    /// The work of each field, in the scene's order.
    pub by_field: Vec<f64>,
    pub peak_kinetic: f64,
    pub peak_error: f64,
    pub has_jammed: bool,
}

impl Scene {
    /// With only what decides how it runs.
    pub fn without_looks(self) -> Self {
        let about = About { seed: self.about.seed, ..About::default() };
        let (view, ledger, memory, setup) = Default::default();
        let lab = Lab { instruments: self.lab.instruments, ..Lab::default() };
        Self { about, view, lab, ledger, memory, setup, ..self }
    }

    /// Whether a field's `on` may name it. An emitter's balls will have its name.
    pub fn has_body(&self, name: &BallName) -> bool {
        self.balls.iter().any(|ball| name.picks(ball.id.unwrap_or_default(), &ball.appearance.name))
            || self
                .lab
                .of_kind(InstrumentKind::Emitter)
                .any(|each| name.picks(Id::WORLD, &each.name))
    }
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
