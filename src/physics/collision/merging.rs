//! Merging, a perfectly inelastic collision: balls that have met during a step become one at its
//! end.

use std::collections::BTreeMap;

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;

use crate::maths;
use crate::model::*;
use crate::physics::removal::remove;
use crate::physics::state::{BroadPhase, Slot};
use crate::physics::totals::book_change;

#[derive(QueryData)]
#[query_data(mutable)]
struct Merged {
    entity: Entity,
    slot: &'static Slot,
    id: &'static Id,
    roles: &'static Roles,
    inertia: &'static Inertia,
    build: Option<&'static mut Build>,
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    turning: &'static mut Turning,
    roll: Option<&'static mut Roll>,
    mass: &'static mut Mass,
    radius: &'static mut Radius,
}

impl MergedItem<'_, '_> {
    fn is_movable(&self) -> bool {
        self.roles.is_movable(self.build.as_deref())
    }

    fn moment_of_inertia(&self) -> f64 {
        self.inertia.of_body(self.mass.0, self.radius.0, self.build.as_deref())
    }

    /// Conserves mass and area. If this ball is movable, it also conserves linear and angular
    /// momentum.
    fn absorb(&mut self, other: &Self) {
        let mass = self.mass.0 + other.mass.0;
        let mass_fraction = other.mass.0 / mass;
        let (offset, relative) =
            (other.position.0 - self.position.0, other.velocity.0 - self.velocity.0);
        let reduced_mass = self.mass.0 * mass_fraction;
        let moments = [&*self, other].map(Self::moment_of_inertia);
        let angular_momentum = moments[0] * self.turning.spin
            + moments[1] * other.turning.spin
            + reduced_mass * offset.perp_dot(relative);
        // A moment of its own does not follow the radius, so it becomes the pair's, by the parallel axis theorem.
        if let Some(build) = self.build.as_mut().filter(|build| build.moment.is_some()) {
            let of_pair = moments[0] + moments[1] + reduced_mass * offset.length_squared();
            build.moment = Some(of_pair.min(limits::LARGEST));
        }
        self.mass.0 = mass.min(limits::LARGEST);
        self.radius.0 = libm::hypot(self.radius.0, other.radius.0).min(limits::LARGEST);
        if self.is_movable() {
            self.position.0 += offset * mass_fraction;
            self.velocity.0 += relative * mass_fraction;
            if let Some((own, other)) = self.roll.as_mut().zip(other.roll.as_ref()) {
                own.0 = own.lerp(other.0, mass_fraction);
            }
            let spin = maths::storable(angular_momentum / self.moment_of_inertia());
            self.turning.spin = if spin.abs() <= limits::LARGEST_ANGLE { spin } else { 0.0 };
        }
    }
}

pub fn merge_balls(world: &mut World) {
    let pairs = world.resource::<BroadPhase>().map_groups(|group| {
        let met = group.pairs.iter().filter(|pair| pair.met && group.is_of_balls());
        met.map(|pair| [pair.a, pair.b]).collect::<Vec<_>>()
    });
    let pairs = pairs.concat();
    if !pairs.is_empty() {
        book_change(world, Account::Impacts, |world| {
            let absorbed = world.run_system_cached_with(merge_pairs, pairs);
            remove(world, absorbed.expect("it only queries"));
        });
    }
}

/// Takes the slots of the balls that have met, and returns the balls that were absorbed.
fn merge_pairs(
    In(pairs): In<Vec<[u32; 2]>>,
    arena: Res<Enclosure>,
    mut balls: Query<Merged>,
    mut commands: Commands,
) -> Vec<Entity> {
    let mut entities: BTreeMap<u32, Entity> =
        pairs.iter().flatten().map(|&slot| (slot, Entity::PLACEHOLDER)).collect();
    for ball in &balls {
        entities.entry(ball.slot.0).and_modify(|entity| *entity = ball.entity);
    }
    let mut absorbed_by = BTreeMap::new();
    for pair in pairs {
        let survivor =
            |slot| std::iter::successors(Some(slot), |slot| absorbed_by.get(slot).copied()).last();
        let survivors = pair.map(|slot| entities[&survivor(slot).unwrap_or(slot)]);
        // This fails if both have already merged into the same ball.
        let Ok([mut kept, mut absorbed]) = balls.get_many_mut(survivors) else { continue };
        let priority =
            |ball: &MergedItem| (!ball.is_movable(), ball.mass.0, std::cmp::Reverse(*ball.id));
        if priority(&absorbed) > priority(&kept) {
            std::mem::swap(&mut kept, &mut absorbed);
        }
        if !absorbed.is_movable() {
            continue;
        }
        kept.absorb(&absorbed);
        if let Some(arena) =
            arena.filter(|_| kept.roles.hits_walls && !follows_path(kept.build.as_deref()))
        {
            kept.position.0 = kept.position.clamp(DVec2::ZERO, arena.size);
        }
        let entities = [kept.entity, absorbed.entity];
        commands.queue(move |world: &mut World| pass_on_poles(world, entities));
        absorbed_by.insert(absorbed.slot.0, kept.slot.0);
    }
    absorbed_by.keys().map(|slot| entities[slot]).collect()
}

/// Charges add, and so do magnetic moments.
fn pass_on_poles(world: &mut World, entities: [Entity; 2]) {
    let [own, other] =
        entities.map(|entity| world.get::<Poles>(entity).copied().unwrap_or_default());
    let [own_angle, other_angle] =
        entities.map(|entity| world.get::<Turning>(entity).map_or(0.0, |turning| turning.angle));
    if other != Poles::default() {
        let magnet = own.magnet + maths::direction(other_angle - own_angle).rotate(other.magnet);
        world.entity_mut(entities[0]).insert(Poles { charge: own.charge + other.charge, magnet });
    }
}
