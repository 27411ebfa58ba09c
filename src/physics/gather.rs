//! Copies the entities into the flat arrays that a step works on.

mod fields;
mod shapes;

use bevy::ecs::query::QueryData;
use bevy::math::DVec2;
use bevy::prelude::*;
use rayon::prelude::*;

pub use fields::gather_fields;
pub use shapes::{gather_plates, gather_roughness, rebuild_walls};

use super::state::accumulators::Powered;
use super::state::*;
use crate::kernels::body::{Body, Material, Motion};
use crate::kernels::collision::spatial_order::Places;
use crate::kernels::collision::warm_start::WarmStart;
use crate::kernels::parallel::{self, BLOCK};
use crate::kernels::prefetch::{AHEAD, prefetch_at};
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
    own_force: Option<&'static OwnForce>,
    drive: Option<&'static Drive>,
    roles: &'static Roles,
    surface: Option<&'static Surface>,
    support: &'static Support,
    build: Option<&'static Build>,
}

/// The balls of one table of the ECS, a column for each component.
impl BallAtStartContiguousItem<'_, '_> {
    #[inline(always)]
    fn prefetch(&self, row: usize) {
        prefetch_at(self.id, row);
        prefetch_at(self.position, row);
        prefetch_at(self.velocity, row);
        prefetch_at(self.turning, row);
        prefetch_at(self.mass, row);
        prefetch_at(self.radius, row);
        prefetch_at(self.support, row);
        prefetch_at(self.roles, row);
        prefetch_at(self.inertia, row);
        // It may reach into the next cache line.
        prefetch_at(self.support, row + 1);
    }

    /// Those that have a force of their own.
    fn powered<'a>(&'a self, slots: &'a [Slot]) -> impl Iterator<Item = Powered> + 'a {
        let rows = self
            .own_force
            .unwrap_or_default()
            .iter()
            .zip(self.drive.unwrap_or_default())
            .zip(slots);
        rows.filter_map(|((force, drive), slot)| {
            (force.0 != DVec2::ZERO || drive.amplitude != DVec2::ZERO).then_some(Powered {
                slot: slot.0 as usize,
                force: force.0,
                drive: *drive,
            })
        })
    }

    #[inline(always)]
    fn body(&self, row: usize, world: &WorldSettings, has_walls: bool) -> Body {
        let (roles, inertia) = (self.roles[row], self.inertia[row]);
        let mut body = Body {
            id: self.id[row].0,
            position: self.position[row].0,
            angle: self.turning[row].angle,
            radius: self.radius[row].0,
            material: self.surface.map_or(Material::UNSET, |surfaces| surfaces[row].into()),
            support: self.support[row],
            collides: roles.collides && world.collisions,
            hits_walls: roles.hits_walls && has_walls,
            ..default()
        };
        let build = self.build.map(|builds| &builds[row]);
        if roles.is_movable(build) {
            body.motion = Motion { velocity: self.velocity[row].0, spin: self.turning[row].spin };
            body.inverse_mass = self.mass[row].recip();
            if inertia != Inertia::Locked {
                body.inverse_inertia =
                    inertia.of_body(self.mass[row].0, body.radius, build).recip();
            }
        }
        body
    }

    #[inline]
    fn accumulator(&self, row: usize, body: &Body) -> Accumulator {
        let Roles { feels_gravity, attracts, collides: wets, .. } = self.roles[row];
        let touches = body.is_movable() && (body.collides || body.hits_walls);
        let mut ball = Accumulator::default();
        (ball.mass, ball.radius, ball.is_movable, ball.is_buried) =
            (self.mass[row].0, body.radius, body.is_movable(), body.is_buried());
        (ball.feels_gravity, ball.attracts, ball.wets, ball.touches) =
            (feels_gravity, attracts, wets, touches);
        ball
    }
}

pub fn gather_balls(
    mut balls: Query<(BallAtStart, &mut Slot)>,
    (world, memory): (Res<WorldSettings>, Res<SolverMemory>),
    (mut shapes, mut broad_phase): (ResMut<BodyShapes>, ResMut<BroadPhase>),
    (mut bodies, mut accumulators): (ResMut<Bodies>, ResMut<Accumulators>),
    (mut substep, mut totals, mut order): (ResMut<Substep>, ResMut<StepTotals>, ResMut<Order>),
) {
    (*substep, *totals) = default();
    let (tables, mut slots): (Vec<_>, Vec<_>) = balls
        .contiguous_iter_mut()
        .expect("these components are stored in tables")
        .map(|(table, slots)| (table, slots.into_iter().into_slice()))
        .unzip();
    // The balls are numbered through the tables, of which there are few.
    let firsts: Vec<usize> = tables
        .iter()
        .scan(0, |count, table| Some(std::mem::replace(count, *count + table.id.len())))
        .collect();
    let locate = |ball: u32| {
        let table = firsts.partition_point(|&first| first <= ball as usize) - 1;
        (table, ball as usize - firsts[table])
    };
    // Balls that pass through each other gain nothing by lying near each other in memory.
    let columns = tables.iter().map(|table| Places {
        ids: table.id,
        radii: table.radius,
        positions: world.collisions.then_some(table.position),
    });
    let columns: Vec<Places> = columns.collect();
    let is_kept = memory.keeps_pairs() && order.keep(&columns);
    if !is_kept {
        order.update(&columns);
    }
    let (order, accumulators) = (order.sorted(), &mut *accumulators);
    let (Bodies { all, ball_count, .. }, has_walls) =
        (&mut *bodies, !shapes.walls.pieces.is_empty());
    if *ball_count != order.len() {
        let others = all.split_off(*ball_count);
        all.reserve_exact((order.len() + others.len()).saturating_sub(*ball_count));
        all.resize(order.len(), Body::default());
        all.extend(others);
    }
    (*ball_count, shapes.walls.first_body) = (order.len(), order.len());
    broad_phase.labels.resize(order.len(), default());
    accumulators.balls.resize(order.len(), Accumulator::default());
    let blocks = (
        order.par_chunks(BLOCK),
        bodies.balls_mut().par_chunks_mut(BLOCK),
        accumulators.balls.par_chunks_mut(BLOCK),
        broad_phase.labels.par_chunks_mut(BLOCK),
    );
    let fill = || {
        parallel::map(blocks.into_par_iter(), 1, |(order, bodies, balls, labels)| {
            let mut are_same = true;
            for (index, (body, ball)) in bodies.iter_mut().zip(balls).enumerate() {
                if let Some((table, row)) = order.get(index + AHEAD).map(|ahead| locate(ahead.1)) {
                    tables[table].prefetch(row);
                }
                let (table, row) = locate(order[index].1);
                *body = tables[table].body(row, &world, has_walls);
                *ball = tables[table].accumulator(row, body);
                are_same &= labels[index].renew(body);
            }
            are_same
        })
        .into_iter()
        .all(|same| same)
    };
    let label = || {
        for (slot, &(_, ball)) in (0..).zip(order) {
            let (table, row) = locate(ball);
            slots[table][row].0 = slot;
        }
        accumulators.powered =
            tables.iter().zip(&slots).flat_map(|(table, slots)| table.powered(slots)).collect();
        accumulators.powered.sort_by_key(|ball| ball.slot);
    };
    let (are_same, ()) = parallel::join(order.len(), fill, label);
    broad_phase.is_current = is_kept && are_same;
    accumulators.begin_step(&world);
}

/// Once a step, and again after a busy substep or if a bottle has gone farther than was allowed for.
pub fn find_neighbours(
    (mut bodies, mut shapes): (ResMut<Bodies>, ResMut<BodyShapes>),
    (memory, substep, order): (Res<SolverMemory>, Res<Substep>, Res<Order>),
    (mut broad_phase, mut pile): (ResMut<BroadPhase>, ResMut<PileSolver>),
) {
    let is_stale =
        broad_phase.is_worn || shapes.walls.nears_edge_of_skin(&bodies.all, substep.rules.substep);
    if substep.number > 1 && !is_stale {
        return;
    }
    let latest = (substep.number > 1).then(|| {
        if pile.is_open {
            pile.close(&mut broad_phase, bodies.balls_mut());
        }
        broad_phase
            .labels
            .iter_mut()
            .zip(bodies.balls())
            .for_each(|(label, ball)| label.is_supported = ball.support.contacts > 0);
        let mut warm_start = WarmStart::default();
        broad_phase.store_forces(&mut warm_start, &shapes);
        warm_start
    });
    broad_phase.allow_for(order.spacings(), substep.planned);
    let search = (!broad_phase.can_be_kept(&shapes))
        .then_some((substep.step_left, latest.as_ref().unwrap_or(&memory.warm_start)));
    shapes.walls.renew_skins(substep.step_left, substep.rules.substep, &bodies.all);
    pile.open(&mut broad_phase, (&bodies.all, &shapes), search, &substep.rules);
}
