//! Copies the entities into the flat arrays that a step works on.

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::accumulators::Powered;
use super::workspace::*;
use crate::kernels::body::{Body, Motion};
use crate::kernels::loads::Loads;
use crate::kernels::parallel::BLOCK;
use crate::kernels::spatial_order::{self, Place};
use crate::kernels::walls::Walls;
use crate::model::*;

#[derive(QueryData)]
#[query_data(contiguous(all))]
pub struct BallAtStart {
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

/// The balls of one table of the ECS, a column for each component.
impl BallAtStartContiguousItem<'_, '_> {
    fn body(&self, row: usize, world: &WorldSettings, walls: &Walls) -> Body {
        let (roles, inertia) = (self.roles[row], self.inertia[row]);
        let mut body = Body {
            id: self.id[row].0,
            position: self.position[row].0,
            radius: self.radius[row].0,
            material: self.surface[row].into(),
            support: self.support[row],
            collides: roles.collides && world.collisions,
            hits_walls: roles.hits_walls && !walls.pieces.is_empty(),
            ..default()
        };
        if !roles.pinned {
            let rim_speed = self.turning[row].spin.to_radians() * body.radius;
            body.motion = Motion { velocity: self.velocity[row].0, rim_speed };
            body.inverse_mass = self.mass[row].recip();
            if inertia != Inertia::Locked {
                body.inverse_rim_mass = body.inverse_mass / inertia.share();
            }
        }
        body
    }

    fn accumulator(&self, row: usize) -> Accumulator {
        let Roles { feels_gravity, attracts, collides: wets, .. } = self.roles[row];
        Accumulator { mass: self.mass[row].0, feels_gravity, attracts, wets, ..default() }
    }
}

pub fn gather_balls(
    mut balls: Query<(BallAtStart, &mut Slot)>,
    (world, walls): (Res<WorldSettings>, Res<SolidWalls>),
    (mut bodies, mut accumulators): (ResMut<Bodies>, ResMut<Accumulators>),
    (mut substep, mut tally): (ResMut<Substep>, ResMut<Tally>),
) {
    (*substep, *tally) = default();
    let (tables, mut slots): (Vec<_>, Vec<_>) = balls
        .contiguous_iter_mut()
        .expect("these components are stored in tables")
        .map(|(table, slots)| (table, slots.into_iter().into_slice()))
        .unzip();
    let rows = || {
        (0..)
            .zip(&tables)
            .flat_map(|(number, table)| (0..table.id.len()).map(move |row| (number, table, row)))
    };
    // Balls that pass through each other gain nothing by lying near each other in memory.
    let place = |(number, table, row): (u32, &BallAtStartContiguousItem, usize)| Place {
        position: if world.collisions { table.position[row].0 } else { default() },
        radius: table.radius[row].0,
        id: table.id[row].0,
        item: (number, row as u32),
    };
    let order = spatial_order::sorted(rows().map(place));
    for (slot, &(table, row)) in (0..).zip(&order) {
        slots[table as usize][row as usize].0 = slot;
    }
    let gathered = order.par_iter().with_min_len(BLOCK).map(|&(table, row)| {
        let (table, row) = (&tables[table as usize], row as usize);
        (table.body(row, &world, &walls), table.accumulator(row))
    });
    gathered.unzip_into_vecs(&mut bodies, &mut accumulators.balls);
    accumulators.impulses.0.iter_mut().for_each(Vec::clear);
    let powered = rows().filter_map(|(number, table, row)| {
        let (force, drive) = (table.own_force[row].0, table.drive[row]);
        (force != DVec2::ZERO || drive.amplitude != DVec2::ZERO).then(|| Powered {
            slot: slots[number as usize][row].0 as usize,
            force,
            drive,
        })
    });
    accumulators.powered = powered.collect();
    accumulators.powered.sort_by_key(|ball| ball.slot);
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
