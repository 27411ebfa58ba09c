//! Turns a scene into entities and resources, and back.

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::records::SavedLedger;
use super::{Ball, Particle, Scene, validate};
use crate::model::*;
pub use crate::physics::add_balls;
use crate::physics::{self, SavedMemory, SolverMemory};

#[derive(QueryData)]
pub struct BallParts {
    pub id: &'static Id,
    pub rank: &'static Rank,
    pub position: &'static Position,
    pub velocity: &'static Velocity,
    pub turning: &'static Turning,
    roll: Option<&'static Roll>,
    pub radius: &'static Radius,
    pub mass: &'static Mass,
    inertia: &'static Inertia,
    force: Option<&'static OwnForce>,
    drive: Option<&'static Drive>,
    poles: Option<&'static Poles>,
    surface: Option<&'static Surface>,
    build: Option<&'static Build>,
    roles: &'static Roles,
    pub appearance: &'static Appearance,
}

impl BallPartsItem<'_, '_> {
    pub fn record(&self) -> Ball {
        Ball {
            id: Some(*self.id),
            position: self.position.0,
            velocity: self.velocity.0,
            turning: *self.turning,
            roll: self.roll.map_or(DVec2::ZERO, |roll| roll.0),
            radius: self.radius.0,
            mass: self.mass.0,
            inertia: *self.inertia,
            force: self.force.map_or(DVec2::ZERO, |force| force.0),
            drive: self.drive.copied().unwrap_or_default(),
            poles: self.poles.copied().unwrap_or_default(),
            surface: self.surface.copied().unwrap_or_default(),
            roles: *self.roles,
            appearance: self.appearance.clone(),
            build: self.build.cloned().unwrap_or_default(),
        }
    }

    pub fn kind(&self) -> BodyKind {
        BodyKind::of(self.build)
    }
}

impl Wall {
    pub fn components(self) -> impl Bundle {
        (self.id.unwrap_or_default(), self.outline(), self)
    }
}

/// Makes an entity that is already there a ball, at the end of the scene's order.
pub fn adopt_ball(world: &mut World, entity: Entity, ball: Ball) {
    let mut counters = world.get_resource_or_init::<Counters>();
    let id = Id(counters.ball);
    (counters.ball, counters.rank) = (counters.ball + 1, counters.rank + 1);
    let rank = Rank(counters.rank);
    world.entity_mut(entity).insert((rank, Support::default(), MeanForce::default()));
    Ball { id: Some(id), ..ball }.put_on(world.entity_mut(entity));
}

/// Adds a wall that has its id.
pub fn add_wall(world: &mut World, wall: Wall) {
    let mut counters = world.get_resource_or_init::<Counters>();
    counters.wall = counters.wall.max(wall.id.unwrap_or_default().0 + 1);
    counters.rank += 1;
    let rank = Rank(counters.rank);
    world.spawn((wall.components(), rank));
}

/// Adds links that have their ids.
pub fn add_links(world: &mut World, links: impl Iterator<Item = (Link, Tension)>) {
    let mut counters = *world.get_resource_or_init::<Counters>();
    world.spawn_batch(links.map(|(link, tension)| {
        counters.link = counters.link.max(link.id.0 + 1);
        counters.rank += 1;
        (link, tension, Rank(counters.rank))
    }));
    world.insert_resource(counters);
}

/// Adds a bottle that has its id.
fn add_bottle(world: &mut World, bottle: Bottle) {
    let time = world.resource::<Clock>().time;
    let (place, body) =
        (bottle.place(time), bottle.as_body(time, world.resource::<WorldSettings>().thickness));
    let mut counters = world.get_resource_or_init::<Counters>();
    counters.ball = counters.ball.max(bottle.id.unwrap_or_default().0 + 1);
    counters.rank += 1;
    let (rank, previous) =
        (Rank(counters.rank), PreviousPose { position: place.truncate(), angle: place.z });
    world.spawn((bottle, body, rank, previous, Reaction::default(), MeanForce::default()));
}

/// Adds particles that have their ids.
pub fn add_water(world: &mut World, particles: Vec<Particle>) {
    let (mut counters, thickness) =
        (*world.get_resource_or_init::<Counters>(), world.resource::<WorldSettings>().thickness);
    world.spawn_batch(particles.into_iter().map(|Particle { id, position, velocity, parcel }| {
        parcel.components(id.unwrap_or_default(), [position, velocity], thickness, &mut counters)
    }));
    world.insert_resource(counters);
}

fn field_ids(world: &World) -> Vec<Id> {
    world.resource::<Lab>().of_kind(InstrumentKind::Field).map(|each| each.id).collect()
}

impl Scene {
    /// Replaces whatever the world held.
    pub fn spawn(self, world: &mut World) {
        let (saved, memory) = (self.ledger.clone(), self.memory);
        self.spawn_supported(world, Vec::new(), Vec::new());
        world.insert_resource(memory.map(SolverMemory::from).unwrap_or_default());
        physics::open_ledger(world);
        if let Some(saved) = saved {
            let fields = field_ids(world);
            let mut ledger = world.resource_mut::<Ledger>();
            ledger.add_to_fields(fields.into_iter().zip(saved.by_field));
            for (account, entry) in Account::ALL.into_iter().zip(saved.entries) {
                ledger.work[account] = if account.is_loss() { -entry } else { entry };
            }
            (ledger.peak_kinetic, ledger.peak_error) = (saved.peak_kinetic, saved.peak_error);
            ledger.has_jammed = saved.has_jammed;
            // If the file has been changed since, that was the user's hand.
            let energy = std::mem::replace(&mut ledger.opening, saved.opening);
            ledger.work[Account::Hand] += energy - saved.energy;
        }
    }

    /// Likewise, with what held each ball up and what each link carried. It leaves the ledger alone.
    pub fn spawn_supported(
        self,
        world: &mut World,
        supports: Vec<Support>,
        tensions: Vec<Tension>,
    ) {
        let old: Vec<Entity> = world.query_filtered::<Entity, With<Rank>>().iter(world).collect();
        for entity in old.into_iter().rev() {
            world.despawn(entity);
        }
        world.insert_resource(self.about);
        world.insert_resource(self.world);
        world.insert_resource(self.constants);
        world.insert_resource(self.view);
        world.insert_resource(Enclosure(self.arena));
        world.insert_resource(self.solver);
        world.insert_resource(self.clock);
        world.insert_resource(self.lab);
        world.insert_resource(self.tabletop);
        world.insert_resource(Match(self.game));
        world.insert_resource(SolverMemory::default());
        for wall in self.walls {
            add_wall(world, wall);
        }
        let supports = supports.into_iter().chain(std::iter::repeat(Support::default()));
        add_balls(world, self.balls.into_iter().zip(supports));
        let tensions = tensions.into_iter().chain(std::iter::repeat(Tension::default()));
        add_links(world, self.links.into_iter().zip(tensions));
        self.bottles.into_iter().for_each(|bottle| add_bottle(world, bottle));
        add_water(world, self.particles);
    }

    /// With the ledger and the solver's memory, if those have anything to carry on.
    pub fn for_saving(world: &mut World) -> Self {
        let (totals, ledger) = (physics::Totals::of(world), *world.resource::<Ledger>());
        let energy = totals.energy();
        let mut saved = SavedLedger {
            opening: ledger.opening,
            energy,
            entries: Account::ALL.map(|account| ledger.entry(account)),
            by_field: field_ids(world).into_iter().map(|id| ledger.work_of_field(id)).collect(),
            peak_kinetic: ledger.peak_kinetic,
            peak_error: ledger.peak_error,
            has_jammed: ledger.has_jammed,
        };
        let fresh = Ledger { opening: energy, peak_kinetic: totals.kinetic, ..default() };
        let is_worth = ledger != fresh && validate::section("ledger", &mut saved).is_ok();
        let memory = Some(SavedMemory::from(world.resource::<SolverMemory>())).filter(|memory| {
            *memory != default() && validate::section("memory", &mut { *memory }).is_ok()
        });
        Self { ledger: is_worth.then_some(saved), memory, ..Self::capture(world) }
    }

    pub fn capture(world: &mut World) -> Self {
        let (mut walls, mut balls) = (world.query::<(&Rank, &Wall)>(), world.query::<BallParts>());
        let mut links = world.query::<(&Rank, &Link)>();
        let mut bottles = world.query::<(&Rank, &Bottle)>();
        let mut water = world.query::<(&Rank, &Id, &Position, &Velocity, &Parcel)>();
        let particle =
            |(_, &id, position, velocity, &parcel): (&Rank, &Id, &Position, &Velocity, &Parcel)| {
                Particle { id: Some(id), position: position.0, velocity: velocity.0, parcel }
            };
        Self {
            bottles: bottles.iter(world).sort::<&Rank>().map(|bottle| bottle.1.clone()).collect(),
            particles: water.iter(world).sort::<&Rank>().map(particle).collect(),
            about: world.resource::<About>().clone(),
            lab: world.resource::<Lab>().clone(),
            ledger: None,
            memory: None,
            setup: None,
            tabletop: world.resource::<Tabletop>().clone(),
            game: world.resource::<Match>().0.clone(),
            world: *world.resource(),
            constants: world.resource::<Constants>().clone(),
            view: *world.resource(),
            arena: world.resource::<Enclosure>().0,
            solver: *world.resource(),
            clock: *world.resource(),
            walls: walls.iter(world).sort::<&Rank>().map(|wall| wall.1.clone()).collect(),
            balls: Rank::in_order(balls.iter(world), |ball| ball.rank)
                .map(|ball| ball.record())
                .collect(),
            links: links.iter(world).sort::<&Rank>().map(|link| link.1.clone()).collect(),
        }
    }
}
