//! Makes entities of balls, boxes and polygons.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::state::PlateHull;
use crate::kernels::plate::Hull;
use crate::kernels::polygon;
use crate::maths;
use crate::model::*;

impl Ball {
    /// Works out what follows from the rest. A polygon's `position` becomes its centre of mass. A pinned
    /// body never moves, and a locked one never turns, whatever speeds it was given.
    pub fn settle(&mut self) {
        if let Some(Plate::Polygon(corners)) = &mut self.build.plate {
            let (centroid, gyration) = polygon::centroid_and_gyration(corners);
            if centroid.length_squared() > 1e-24 * gyration {
                corners.iter_mut().for_each(|corner| *corner -= centroid);
                self.position += maths::direction(self.turning.angle).rotate(centroid);
            }
        }
        self.radius = self.build.plate.as_ref().map_or(self.radius, Plate::reach);
        if self.roles.pinned {
            self.velocity = DVec2::ZERO;
        }
        if self.roles.pinned || self.inertia == Inertia::Locked {
            (self.turning.spin, self.roll) = (0.0, DVec2::ZERO);
        }
    }

    /// The components that few balls need. The rest go without, which saves a tenth of their memory.
    fn extras(&self, table: &Tabletop) -> Option<(OwnForce, Drive, Surface, Roll, Poles)> {
        let is_plain = (self.force, self.drive, self.surface, self.roll, self.poles) == default()
            && !table.is_laid();
        (!is_plain).then_some((
            OwnForce(self.force),
            self.drive,
            self.surface,
            Roll(self.roll),
            self.poles,
        ))
    }

    /// Gives an entity that is a ball all this one's fields.
    pub fn put_on(self, mut entity: EntityWorldMut) {
        match self.extras(entity.resource()) {
            Some(extras) => entity.insert(extras),
            None => entity.remove::<(OwnForce, Drive, Surface, Roll, Poles)>(),
        };
        put_build(self.build.clone(), &mut entity);
        entity.insert(self.components());
    }

    /// The components that every ball has.
    fn components(self) -> impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> {
        let previous = PreviousPose { position: self.position, angle: self.turning.angle };
        let motion = (Position(self.position), Velocity(self.velocity), self.turning, previous);
        let body = (Radius(self.radius), Mass(self.mass), self.inertia);
        (self.id.unwrap_or_default(), motion, body, self.roles, self.appearance)
    }
}

fn put_build(build: Build, entity: &mut EntityWorldMut) {
    if entity.get::<Build>().is_some_and(|old| *old == build) {
        return;
    }
    entity.remove::<(Build, PlateHull)>();
    if let Some(plate) = &build.plate {
        entity.insert(PlateHull(Arc::new(Hull::of(plate))));
    }
    if build != Build::default() {
        entity.insert(build);
    }
}

/// Adds balls that have their ids, at the end of the scene's order.
pub fn add_balls(world: &mut World, balls: impl Iterator<Item = (Ball, Support)>) {
    let mut counters = *world.get_resource_or_init::<Counters>();
    let (mut extras, mut builds, table) =
        (Vec::new(), Vec::new(), world.resource::<Tabletop>().clone());
    let spawned = world.spawn_batch(balls.enumerate().map(|(index, (ball, support))| {
        extras.extend(ball.extras(&table).map(|extras| (index, extras)));
        builds.extend((ball.build != Build::default()).then(|| (index, ball.build.clone())));
        counters.ball = counters.ball.max(ball.id.unwrap_or_default().0 + 1);
        counters.rank += 1;
        (ball.components(), Rank(counters.rank), support, MeanForce::default())
    }));
    let entities: Vec<Entity> = spawned.collect();
    world.insert_batch(extras.into_iter().map(|(index, extras)| (entities[index], extras)));
    builds
        .into_iter()
        .for_each(|(index, build)| put_build(build, &mut world.entity_mut(entities[index])));
    world.insert_resource(counters);
}
