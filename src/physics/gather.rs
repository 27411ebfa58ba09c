//! Copies the entities into the flat arrays that a step works on.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::workspace::*;
use crate::kernels::body::{Body, Motion};
use crate::kernels::spatial_order::{self, Place};
use crate::kernels::walls::Walls;
use crate::model::*;

#[derive(QueryData)]
pub struct BallAtStart {
    id: &'static Id,
    position: &'static Position,
    velocity: &'static Velocity,
    turning: &'static Turning,
    mass: &'static Mass,
    radius: &'static Radius,
    own_force: &'static OwnForce,
    roles: &'static Roles,
    surface: &'static Surface,
    support: &'static Support,
}

pub fn gather_balls(
    balls: Query<BallAtStart>,
    world: Res<WorldSettings>,
    mut bodies: ResMut<Bodies>,
    mut accumulators: ResMut<Accumulators>,
    (mut substep, mut tally): (ResMut<Substep>, ResMut<Tally>),
) {
    (*substep, *tally) = default();
    let places: Vec<Place> = (balls.iter())
        .map(|ball| Place { position: ball.position.0, radius: ball.radius.0, id: ball.id.0 })
        .collect();
    let Bodies { balls: bodies, slots } = &mut *bodies;
    *slots = spatial_order::slots(&places);
    bodies.resize(slots.len(), default());
    accumulators.resize(slots.len(), default());
    for (ball, &slot) in balls.iter().zip(&*slots) {
        let mut body = Body {
            id: ball.id.0,
            position: ball.position.0,
            radius: ball.radius.0,
            material: (*ball.surface).into(),
            support: *ball.support,
            collides: ball.roles.collides && world.collisions,
            hits_walls: ball.roles.hits_walls,
            ..default()
        };
        if !ball.roles.pinned {
            let rim_speed = ball.turning.spin.to_radians() * body.radius;
            body.motion = Motion { velocity: ball.velocity.0, rim_speed };
            body.inverse_mass = ball.mass.recip();
            body.inverse_rim_mass = body.inverse_mass / DISC_INERTIA;
        }
        bodies[slot as usize] = body;
        accumulators[slot as usize] = Accumulator {
            mass: ball.mass.0,
            feels_gravity: ball.roles.feels_gravity,
            own_force: ball.own_force.0,
            ..default()
        };
    }
}

/// Brings [`SolidWalls`] up to date, if a wall or the arena has changed.
pub fn rebuild_walls(
    walls: Query<(&Rank, &Id, Ref<Outline>, Ref<Surface>)>,
    arena: Res<Enclosure>,
    mut solid: ResMut<SolidWalls>,
) {
    let edited = walls.iter().any(|(.., line, surface)| line.is_changed() || surface.is_changed());
    let count = walls.iter().len() + usize::from(arena.is_some());
    if !edited && !arena.is_changed() && count == solid.bodies.len() {
        return;
    }
    let arena = arena.map(|arena| (arena.outline(), arena.surface));
    let arena = arena.iter().map(|(outline, surface)| (Id(u32::MAX), &outline[..], *surface));
    let walls = walls.iter().sort::<&Rank>();
    let walls = walls.map(|(_, id, line, surface)| (*id, &line.into_inner()[..], *surface));
    solid.0 = Walls::new(arena.chain(walls));
}

pub fn find_neighbours(
    bodies: Res<Bodies>,
    walls: Res<SolidWalls>,
    memory: Res<SolverMemory>,
    substep: Res<Substep>,
    mut nearby: ResMut<Nearby>,
) {
    nearby.rebuild(&bodies, &walls, substep.rules.step);
    memory.loads.restore(&mut nearby, &bodies, &walls);
}
