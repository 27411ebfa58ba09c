//! Sums over the whole world, from which the ledger is opened and its sudden changes are booked.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::forces::potentials::Potentials;
use super::placed_links::PlacedLinks;
use super::state::SolverMemory;
use crate::kernels::fluid::sound;
use crate::model::*;

/// Sums over all balls, water and free bottles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub balls: usize,
    pub water: usize,
    /// ½ m v² + ½ I ω²
    pub kinetic: f64,
    /// −m g·x, which is zero at the origin, that of all that acts at a distance, ½ k x² for springs, and water's compression.
    pub potential: f64,
    /// m v
    pub momentum: DVec2,
    /// x × m v + I ω, about the origin.
    pub angular_momentum: f64,
    pub mass: f64,
    /// m x
    moment: DVec2,
}

impl Totals {
    pub fn energy(&self) -> f64 {
        self.kinetic + self.potential
    }

    /// Of mass. It is not a number if there is none.
    pub fn centre(&self) -> DVec2 {
        self.moment / self.mass
    }

    #[inline(always)]
    fn add(&mut self, mass: f64, position: DVec2, velocity: DVec2, gravity: DVec2) {
        let momentum = mass * velocity;
        self.kinetic += momentum.dot(velocity) / 2.0;
        self.potential -= mass * gravity.dot(position);
        self.momentum += momentum;
        self.mass += mass;
        self.moment += mass * position;
        self.angular_momentum += position.perp_dot(momentum);
    }

    #[inline(always)]
    fn add_spin(&mut self, moment: f64, spin: f64) {
        self.kinetic += moment * spin.powi(2) / 2.0;
        self.angular_momentum += moment * spin;
    }

    #[inline(always)]
    fn with_body(mut self, body: Measured, build: Option<&Build>, gravity: DVec2) -> Self {
        let (_, position, velocity, turning, mass, radius, inertia, roles) = body;
        // The energy of what follows a path is that of whatever drives it.
        if !follows_path(build) {
            let gravity = if roles.feels_gravity { gravity } else { DVec2::ZERO };
            self.add(mass.0, position.0, velocity.0, gravity);
            self.add_spin(inertia.of_body(mass.0, radius.0, build), turning.spin);
        }
        self
    }

    pub fn of(world: &mut World) -> Self {
        world.run_system_cached(|scales: TotalsQuery| scales.totals()).unwrap_or_default()
    }
}

type Measured<'a> = (
    &'a Rank,
    &'a Position,
    &'a Velocity,
    &'a Turning,
    &'a Mass,
    &'a Radius,
    &'a Inertia,
    &'a Roles,
);

type OfWater<'a> = (&'a Rank, &'a Position, &'a Velocity, &'a Mass, &'a Parcel);

/// Lets a system read the [`Totals`].
#[derive(SystemParam)]
pub struct TotalsQuery<'w, 's> {
    /// These are most of a large scene. Their loop calls no function, so its sums stay in registers.
    plain_balls: Query<'w, 's, Measured<'static>, Without<Build>>,
    other_bodies: Query<'w, 's, (Measured<'static>, &'static Build)>,
    water: Query<'w, 's, OfWater<'static>>,
    memory: Res<'w, SolverMemory>,
    rolls: Query<'w, 's, (Measured<'static>, &'static Roll, Option<&'static Build>)>,
    table: Res<'w, Tabletop>,
    bottles: Query<'w, 's, &'static Bottle>,
    links: PlacedLinks<'w, 's>,
    world: Res<'w, WorldSettings>,
    pub potentials: Potentials<'w, 's>,
}

impl TotalsQuery<'_, '_> {
    pub fn totals(&self) -> Totals {
        let springs = self.links.chosen(1.0, |link| link.stiffness != 0.0);
        let in_springs: f64 = springs.map(|link| link.energy()).sum();
        let totals = self.without_fields();
        let in_fields = self.potentials.energy() + in_springs + self.compression_energy();
        Totals { potential: totals.potential + in_fields, ..totals }
    }

    fn water(&self) -> Vec<OfWater<'_>> {
        Rank::in_order(self.water.iter(), |particle| particle.0).collect()
    }

    pub fn compression_energy(&self) -> f64 {
        let each = self
            .water()
            .into_iter()
            .map(|(.., parcel)| (parcel.area, parcel.pressure / WATER_DENSITY));
        let sound = self.memory.water.and_then(|past| past.sound);
        let energy = sound::compression_energy(each, (sound, self.world.gravity.length()));
        energy * WATER_DENSITY * self.world.thickness
    }

    /// All but the energy of springs and of forces at a distance, which cost more to find.
    pub fn without_fields(&self) -> Totals {
        let balls = self.plain_balls.iter().len() + self.other_bodies.iter().len();
        let mut totals = Totals { balls, water: self.water.iter().len(), ..default() };
        let gravity = self.world.gravity;
        // A fold runs through a table faster than a `for` loop does.
        totals = Rank::in_order(self.plain_balls.iter(), |ball| ball.0)
            .fold(totals, |totals, ball| totals.with_body(ball, None, gravity));
        totals = Rank::in_order(self.other_bodies.iter(), |(body, _)| body.0)
            .fold(totals, |totals, (body, build)| totals.with_body(body, Some(build), gravity));
        let rolls = self.rolls.iter().take_while(|_| self.table.cloth.is_some());
        for ((.., mass, radius, inertia, _), roll, build) in Rank::in_order(rolls, |ball| ball.0.0)
        {
            let moment = inertia.of_body(mass.0, radius.0, build);
            totals.kinetic += moment * (roll.0 / radius.0).length_squared() / 2.0;
        }
        for (_, position, velocity, mass, _) in self.water() {
            totals.add(mass.0, position.0, velocity.0, gravity);
        }
        for bottle in self.bottles.iter().filter(|bottle| bottle.free) {
            let shell = bottle.shell(self.world.thickness);
            totals.add(
                shell.mass,
                bottle.pose(0.0).place(shell.centre),
                bottle.motion.velocity,
                gravity,
            );
            totals.add_spin(shell.moment, bottle.motion.spin);
        }
        totals
    }
}

/// Starts the ledger afresh, from the energy that there is now.
pub fn open_ledger(world: &mut World) {
    let totals = Totals::of(world);
    world.insert_resource(Ledger {
        opening: totals.energy(),
        peak_kinetic: totals.kinetic,
        ..default()
    });
}

/// Makes a change between two steps, and books the energy that it adds or removes. A body that comes or
/// goes takes with it its share of every potential, and the energy in its springs.
pub fn book_change(world: &mut World, account: Account, change: impl FnOnce(&mut World)) {
    let before = Totals::of(world).energy();
    change(world);
    let gain = Totals::of(world).energy() - before;
    world.resource_mut::<Ledger>().work[account] += gain;
}
