//! The systems that advance water by one substep of weakly compressible SPH, and couple it to balls
//! and bottles. `kernels::fluid` gives the equations.

pub mod added_mass;
pub mod plumbing;
pub mod prepare;
pub mod surfaces;
pub mod transfer;

use crate::kernels::fluid::Water;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::bottles;
use super::state::*;
use crate::kernels::fluid::solids::Solid;
use crate::kernels::geometry::Region;
use crate::model::{Account, Enclosure, Source, Spoon, WATER_DENSITY, WorldSettings};

/// The rate, in 1/s, at which the water at the spoon's centre relaxes to the spoon's velocity.
const SPOON_RELAXATION_RATE: f64 = 30.0;

pub fn find_water_neighbours(mut fluid: ResMut<Fluid>) {
    fluid.water.iter_mut().for_each(Water::find_neighbours);
}

/// The mass of a square metre of water, in kg/m².
fn areal_density(world: &WorldSettings) -> f64 {
    WATER_DENSITY * world.thickness
}

/// Passes the solids to the water, with the accelerations that all other forces give them, and
/// finds the boundary contacts.
pub fn find_boundary(
    mut fluid: ResMut<Fluid>,
    (bodies, balls): (Res<Bodies>, Res<Accumulators>),
    (mut shapes, bottle_states, world): (ResMut<BodyShapes>, Res<BottleStates>, Res<WorldSettings>),
    substep: Res<Substep>,
) {
    let (Fluid { water, wet, .. }, h) = (&mut *fluid, substep.rules.substep);
    let mut solids = vec![Solid::default()];
    shapes.walls.follow_plates(&bodies.all);
    for &WetBody { index, radius, lining, .. } in wet.iter() {
        let (body, bottle_state) =
            (&bodies.all[index], bodies.bottle_at(index).map(|bottle| &bottle_states.each[bottle]));
        // Drag is implicit. Over a substep h, it makes a ball as hard to move as k h more mass would.
        let ball = balls.get(index).filter(|_| body.is_movable());
        let slowing = 1.0 + ball.map_or(0.0, |ball| ball.drag() * h * body.inverse_mass);
        let of_ball = || match ball {
            Some(ball) => {
                let force = ball.force - body.motion.velocity * ball.drag();
                (force * body.inverse_mass / slowing).extend(0.0)
            }
            None => body.acceleration.extend(0.0),
        };
        let acceleration = bottle_state.map_or_else(of_ball, |state| state.acceleration);
        // The water's velocity is the mean over its last drift, and a driven solid's must be the same.
        let lag = if body.is_movable() { DVec3::ZERO } else { acceleration * (h / 2.0) };
        // One that never turns has a vast moment of inertia.
        let turning = body.inverse_inertia.max(1e-12 * body.inverse_mass / body.radius.powi(2));
        let inertia =
            (body.inverse_masses() / slowing).with_z(turning).recip() / areal_density(&world);
        solids.push(Solid {
            centre: body.position,
            velocity: body.motion.vector() - lag,
            inertia: body.is_movable().then_some(inertia),
            acceleration,
            radius,
            is_round: body.is_ball(),
            is_wedged: body.support.is_wedged,
            lining,
            ..default()
        });
    }
    for pool in water.iter_mut() {
        pool.solids.clone_from(&solids);
        pool.find_boundary(&shapes.walls);
    }
}

/// The shapes of the gaps are found once in a step, and the forces in each substep.
pub fn find_films(mut fluid: ResMut<Fluid>, shapes: Res<BodyShapes>, substep: Res<Substep>) {
    for pool in fluid.water.iter_mut() {
        if substep.number == 1 {
            pool.find_films(&shapes.walls);
        }
        pool.find_film_forces(&shapes.walls);
    }
}

pub fn find_cohesion(mut fluid: ResMut<Fluid>, shapes: Res<BodyShapes>) {
    fluid.water.iter_mut().for_each(|pool| pool.find_cohesion(&shapes.walls));
}

pub fn update_water_pressure(
    mut fluid: ResMut<Fluid>,
    (shapes, substep): (Res<BodyShapes>, Res<Substep>),
) {
    for pool in fluid.water.iter_mut() {
        pool.update_pressure(substep.rules.substep);
        pool.let_air_in(&shapes.walls);
    }
}

/// a = g. It is the same for every particle, so it is kept once.
pub fn apply_gravity_to_water(mut fluid: ResMut<Fluid>, world: Res<WorldSettings>) {
    fluid.water.iter_mut().for_each(|pool| pool.gravity = world.gravity);
}

pub fn apply_pressure_and_viscosity(mut fluid: ResMut<Fluid>, substep: Res<Substep>) {
    fluid
        .water
        .iter_mut()
        .for_each(|pool| pool.apply_pressure_and_viscosity(substep.rules.substep));
}

/// The user's spoon drags the water near it along.
pub fn apply_spoon(mut fluid: ResMut<Fluid>, spoon: Res<Spoon>, substep: Res<Substep>) {
    let (Some(stroke), water) = (spoon.0, &mut fluid.water) else { return };
    let h = substep.rules.substep;
    let rate = SPOON_RELAXATION_RATE.min(h.recip());
    for pool in water.iter_mut() {
        pool.push(Account::Hand, h, |particle| {
            let falloff =
                1.0 - particle.position.distance_squared(stroke.centre) / stroke.radius.powi(2);
            (stroke.velocity - particle.velocity) * (rate * falloff.max(0.0))
        });
    }
}

/// Solids push the water, and the water pushes them back.
pub fn apply_boundary_forces(
    mut fluid: ResMut<Fluid>,
    (mut bodies, mut balls): (ResMut<Bodies>, ResMut<Accumulators>),
    mut bottle_states: ResMut<BottleStates>,
    (world, substep): (Res<WorldSettings>, Res<Substep>),
) {
    let (Fluid { water, wet, .. }, h) = (&mut *fluid, substep.rules.substep);
    water.iter_mut().for_each(|pool| pool.apply_boundary_forces(h, substep.is_last()));
    for (&WetBody { index, .. }, solid) in wet.iter().zip(water.solids()) {
        let force = solid.force * areal_density(&world);
        match bodies.bottle_at(index) {
            Some(bottle) => bottle_states.each[bottle].by_water = force,
            None if bodies.all[index].is_movable() => {
                balls.add(index, Source::Water, force.truncate(), h);
                balls.torques.push(Torque::new(index, &bodies.all[index], force.z * h));
            }
            None => book_water(index, force * h, &mut bodies, &mut balls),
        }
    }
}

/// Notes the water's impulse on anything but a bottle. What follows a path does work against it.
fn book_water(index: usize, impulse: DVec3, bodies: &mut Bodies, balls: &mut Accumulators) {
    let body = &mut bodies.all[index];
    if index < balls.len() {
        balls.book(index, Source::Water, impulse.truncate())
    } else {
        body.normal_impulse += impulse.truncate()
    }
    if !body.is_movable() {
        body.angular_impulse += impulse.z;
    }
}

pub fn integrate_water(mut fluid: ResMut<Fluid>, substep: Res<Substep>) {
    for pool in fluid.water.iter_mut() {
        pool.integrate(substep.rules.substep);
        pool.shift_particles(substep.rules.substep);
    }
}

/// After the solids have moved, keeps the water out of them and books the impulses and the work.
pub fn resolve_water_penetration(
    mut fluid: ResMut<Fluid>,
    (mut bodies, mut balls, mut totals): (ResMut<Bodies>, ResMut<Accumulators>, ResMut<StepTotals>),
    (mut shapes, mut bottle_states): (ResMut<BodyShapes>, ResMut<BottleStates>),
    (world, arena, substep): (Res<WorldSettings>, Res<Enclosure>, Res<Substep>),
) {
    let (Fluid { water, wet, push_out_speed, .. }, areal_density, h) =
        (&mut *fluid, areal_density(&world), substep.rules.substep);
    shapes.walls.follow_plates(&bodies.all);
    let everywhere = Region { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
    let inside = |size: DVec2| Region { min: 1e-9 * size, max: size - 1e-9 * size };
    for pool in water.iter_mut() {
        for (solid, body) in
            pool.solids[1..].iter_mut().zip(wet.iter().map(|wet| &bodies.all[wet.index]))
        {
            (solid.centre, solid.velocity) = (body.position, body.motion.vector());
        }
        pool.resolve_penetration(
            &shapes.walls,
            arena.0.map_or(everywhere, |arena| inside(arena.size)),
            h,
        );
        if substep.is_last() {
            pool.expel_from_plates(&shapes.walls, *push_out_speed * substep.rules.step);
        }
        let work = std::mem::take(&mut pool.work);
        Account::ALL
            .into_iter()
            .for_each(|account| totals.work[account] += work[account] * areal_density);
    }
    for (wet, solid) in wet.iter_mut().zip(water.solids()) {
        let bottle = bodies.bottle_at(wet.index);
        let (body, impulse) = (&mut bodies.all[wet.index], solid.impulse * areal_density);
        body.coasting += solid.velocity - body.motion.vector();
        body.motion = solid.velocity.into();
        wet.motion_before_kick = solid.velocity;
        if let Some(bottle) = bottle {
            bottle_states.each[bottle].water_impulse += impulse;
            bottles::book_drive(body, impulse, solid.velocity, &mut totals);
        } else {
            // Its area grows steadily, and so does the flow that makes room for it.
            let grown = solid.radius.powi(2) + body.radius * *push_out_speed * h;
            wet.radius = body.radius.min(grown.sqrt());
            book_water(wet.index, impulse, &mut bodies, &mut balls);
        }
    }
}
