//! The potential energy of all that acts at a distance.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::formula::ROWS;
use crate::kernels::fields::dipoles::Dipole;
use crate::kernels::fields::pairs::PairPotential;
use crate::kernels::fields::{Effect, Field, Scratch, TestBody};
use crate::kernels::gravitation::{self, Attractor};
use crate::maths;
use crate::model::*;

#[derive(QueryData)]
pub struct Placed {
    pub id: &'static Id,
    pub look: &'static Appearance,
    pub position: &'static Position,
    rank: &'static Rank,
    turning: &'static Turning,
    mass: &'static Mass,
    radius: &'static Radius,
    roles: &'static Roles,
    poles: Option<&'static Poles>,
    build: Option<&'static Build>,
}

impl PlacedItem<'_, '_> {
    pub fn is_movable(&self) -> bool {
        self.roles.is_movable(self.build)
    }

    /// At rest.
    pub fn as_test_body(&self) -> TestBody {
        let charge = self.poles.map_or(0.0, |poles| poles.charge);
        TestBody {
            position: self.position.0,
            mass: self.mass.0,
            charge,
            radius: self.radius.0,
            ..default()
        }
    }
}

#[derive(SystemParam)]
pub struct Potentials<'w, 's> {
    pub bodies: Query<'w, 's, Placed>,
    with_poles: Query<'w, 's, (Placed, &'static Poles)>,
    world: Res<'w, WorldSettings>,
    solver: Res<'w, SolverSettings>,
    constants: Res<'w, Constants>,
    lab: Res<'w, Lab>,
}

impl Potentials<'_, '_> {
    pub fn energy(&self) -> f64 {
        let of_laws: f64 = self.lab.instruments.iter().map(|each| self.of_law(each)).sum();
        self.of_attraction() + self.of_charges() + self.of_magnets() + of_laws
    }

    fn bodies(&self) -> impl Iterator<Item = PlacedItem<'_, '_>> {
        Rank::in_order(self.bodies.iter(), |body| body.rank)
    }

    fn with_poles(&self) -> impl Iterator<Item = (PlacedItem<'_, '_>, &Poles)> {
        Rank::in_order(self.with_poles.iter(), |(body, _)| body.rank)
    }

    fn has_core(&self, body: &PlacedItem) -> bool {
        body.roles.collides && self.world.collisions && BodyKind::of(body.build) == BodyKind::Ball
    }

    /// Each charge, with k q as its strength.
    pub fn charges(&self) -> Vec<Attractor> {
        let charged =
            self.with_poles().filter(|(_, poles)| poles.charge * self.world.coulomb != 0.0);
        let source = |(body, poles): (PlacedItem, &Poles)| {
            Attractor::new(
                body.position.0,
                self.world.coulomb * poles.charge,
                body.radius.0,
                self.has_core(&body),
            )
        };
        charged.map(source).collect()
    }

    pub fn dipoles(&self) -> Vec<Dipole> {
        let dipole = |(body, poles): (PlacedItem, &Poles)| Dipole {
            position: body.position.0,
            moment: maths::direction(body.turning.angle).rotate(poles.magnet),
            core_radius: if self.has_core(&body) { body.radius.0 / 2.0 } else { 0.0 },
        };
        self.with_poles().filter(|(_, poles)| poles.magnet != default()).map(dipole).collect()
    }

    /// −Σ s₁ s₂ / r over the pairs, for the strengths s. Each pair is met from both its ends.
    fn of_inverse_square(&self, sources: &[Attractor]) -> f64 {
        let potentials =
            gravitation::potentials(sources, self.world.softening, self.solver.opening_angle);
        let each = potentials.iter().zip(sources).map(|(potential, source)| source.gm * potential);
        each.sum::<f64>() / 2.0
    }

    /// −G m₁ m₂ / r
    fn of_attraction(&self) -> f64 {
        let world = &self.world;
        if world.attraction == 0.0 {
            return 0.0;
        }
        let source = |body: PlacedItem| {
            Attractor::new(
                body.position.0,
                world.attraction * body.mass.0,
                body.radius.0,
                body.roles.collides && world.collisions,
            )
        };
        let sources: Vec<_> =
            self.bodies().filter(|body| body.roles.attracts).map(source).collect();
        self.of_inverse_square(&sources) / world.attraction
    }

    /// k q₁ q₂ / r
    fn of_charges(&self) -> f64 {
        let sources = self.charges();
        if sources.is_empty() {
            0.0
        } else {
            -self.of_inverse_square(&sources) / self.world.coulomb
        }
    }

    fn of_magnets(&self) -> f64 {
        let dipoles = self.dipoles();
        let with_earlier = |(index, own): (usize, &Dipole)| {
            dipoles[..index].iter().map(|other| other.energy_with(own)).sum::<f64>()
        };
        dipoles.iter().enumerate().map(with_earlier).sum()
    }

    /// That of a field's potential formula, or of a pair potential.
    pub fn of_law(&self, Instrument { kind, law, .. }: &Instrument) -> f64 {
        let (constants, gravity) = (&self.constants, self.world.gravity.length());
        let members = || self.bodies().filter(|body| law.acts_on(*body.id, &body.look.name));
        match kind {
            InstrumentKind::Pair
                if let Ok(mut pair) = PairPotential::read(law, constants, gravity) =>
            {
                pair.energy(&members().map(|body| body.position.0).collect::<Vec<_>>())
            }
            InstrumentKind::Field
                if let Some(field) =
                    Field::read(law, constants, gravity).ok().filter(Field::has_potential) =>
            {
                let inside =
                    members().filter(|body| body.is_movable() && field.contains(body.position.0));
                let tests: Vec<TestBody> = inside.map(|body| body.as_test_body()).collect();
                let (field, scratch) =
                    (field.only(Law::POTENTIAL..Law::POTENTIAL + 1), &mut Scratch::default());
                let mut effects = vec![Effect::default(); tests.len()];
                tests
                    .chunks(ROWS)
                    .zip(effects.chunks_mut(ROWS))
                    .for_each(|(tests, effects)| field.effects(tests, effects, scratch));
                // The next step will stop at a body whose energy is not finite.
                effects
                    .iter()
                    .map(|effect| effect.potential)
                    .filter(|energy| energy.abs() <= limits::LARGEST)
                    .sum()
            }
            _ => 0.0,
        }
    }
}
