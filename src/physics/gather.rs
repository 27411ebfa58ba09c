//! Copies the entities into the flat arrays that a step works on.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use rayon::prelude::*;

use super::workspace::*;
use crate::kernels::body::{Body, Motion};
use crate::kernels::loads::Loads;
use crate::kernels::parallel::BLOCK;
use crate::kernels::spatial_order::{self, Place};
use crate::kernels::walls::Walls;
use crate::model::*;

#[derive(QueryData)]
pub struct BallAtStart {
    entity: Entity,
    id: &'static Id,
    position: &'static Position,
    velocity: &'static Velocity,
    turning: &'static Turning,
    mass: &'static Mass,
    radius: &'static Radius,
    inertia: &'static Inertia,
    own_force: &'static OwnForce,
    drive: &'static Drive,
    roles: &'static Roles,
    surface: &'static Surface,
    support: &'static Support,
}

impl BallAtStartItem<'_, '_> {
    fn body(&self, world: &WorldSettings, walls: &Walls) -> Body {
        let mut body = Body {
            id: self.id.0,
            position: self.position.0,
            radius: self.radius.0,
            material: (*self.surface).into(),
            support: *self.support,
            collides: self.roles.collides && world.collisions,
            hits_walls: self.roles.hits_walls && !walls.pieces.is_empty(),
            ..default()
        };
        if !self.roles.pinned {
            let rim_speed = self.turning.spin.to_radians() * body.radius;
            body.motion = Motion { velocity: self.velocity.0, rim_speed };
            body.inverse_mass = self.mass.recip();
            if *self.inertia != Inertia::Locked {
                body.inverse_rim_mass = body.inverse_mass / self.inertia.share();
            }
        }
        body
    }

    fn accumulator(&self) -> Accumulator {
        let (mass, own_force) = (self.mass.0, self.own_force.0);
        let Roles { feels_gravity, attracts, collides: wets, .. } = *self.roles;
        Accumulator {
            mass,
            own_force,
            drive: *self.drive,
            feels_gravity,
            attracts,
            wets,
            ..default()
        }
    }
}

pub fn gather_balls(
    balls: Query<BallAtStart>,
    mut slots: Query<&mut Slot>,
    (world, walls): (Res<WorldSettings>, Res<SolidWalls>),
    (mut bodies, mut accumulators): (ResMut<Bodies>, ResMut<Accumulators>),
    (mut substep, mut tally): (ResMut<Substep>, ResMut<Tally>),
) {
    (*substep, *tally) = default();
    let places: Vec<Place<Entity>> = (balls.iter())
        .map(|ball| Place {
            position: ball.position.0,
            radius: ball.radius.0,
            id: ball.id.0,
            item: ball.entity,
        })
        .collect();
    let order = spatial_order::sorted(&places);
    for (index, &entity) in (0..).zip(&order) {
        slots.get_mut(entity).expect("a ball has a slot").0 = index;
    }
    let gathered = order.par_iter().with_min_len(BLOCK).map(|&entity| {
        let ball = balls.get(entity).expect("it came from this query");
        (ball.body(&world, &walls), ball.accumulator())
    });
    gathered.unzip_into_vecs(&mut bodies, &mut accumulators);
}

/// Brings [`SolidWalls`] up to date, if a wall or the arena has changed.
pub fn rebuild_walls(
    walls: Query<(&Rank, &Id, Ref<Outline>, Ref<Surface>)>,
    arena: Res<Enclosure>,
    mut solid: ResMut<SolidWalls>,
) {
    let edited = walls.iter().any(|(.., line, surface)| line.is_changed() || surface.is_changed());
    let count = walls.iter().len() + usize::from(arena.is_some());
    if !edited && !arena.is_changed() && count == solid.fixed_count() {
        return;
    }
    let arena = arena.map(|arena| (arena.outline(), arena.surface));
    let arena = arena.iter().map(|(outline, surface)| (Id(u32::MAX), &outline[..], *surface));
    let walls = walls.iter().sort::<&Rank>();
    let walls = walls.map(|(_, id, line, surface)| (*id, &line.into_inner()[..], *surface));
    solid.0 = Walls::new(arena.chain(walls));
}

/// Once a step, and again if a bottle has gone farther than was allowed for.
pub fn find_neighbours(
    bodies: Res<Bodies>,
    mut walls: ResMut<SolidWalls>,
    memory: Res<SolverMemory>,
    substep: Res<Substep>,
    mut nearby: ResMut<Nearby>,
) {
    if substep.number > 1 && !walls.drags_anchor(substep.rules.substep) {
        return;
    }
    let latest = (substep.number > 1).then(|| Loads::collect(&nearby, &bodies, &walls));
    walls.drop_anchors(substep.step_left, &bodies);
    nearby.rebuild(&bodies, &walls, substep.step_left);
    latest.as_ref().unwrap_or(&memory.loads).restore(&mut nearby, &bodies, &walls);
}
