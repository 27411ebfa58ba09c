//! The systems that advance water by one substep of weakly compressible SPH, and couple it to balls
//! and bottles. `kernels::fluid` gives the equations.

pub mod added_mass;
pub mod transfer;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::bottles::{self, motion_of};
use super::state::*;
use crate::kernels::body::Body;
use crate::kernels::fluid::solids::Solid;
use crate::kernels::geometry::Region;
use crate::model::{Account, Enclosure, Source, Spoon, WATER_DENSITY, WorldSettings};

/// A ball that is put into water grows at this fraction of the speed of sound.
const GROWTH_SPEED: f64 = 0.005;
/// The rate, in 1/s, at which the water at the spoon's centre relaxes to the spoon's velocity.
const SPOON_RELAXATION_RATE: f64 = 30.0;

pub fn find_water_neighbours(mut fluid: ResMut<Fluid>) {
    fluid.water.find_neighbours();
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
    (walls, bottle_states, world): (Res<SolidWalls>, Res<BottleStates>, Res<WorldSettings>),
) {
    let (Fluid { water, immersed, .. }, areal_density) = (&mut *fluid, areal_density(&world));
    let solid = |body: &Body, inverse_mass: DVec3| Solid {
        centre: body.position,
        velocity: motion_of(body),
        inertia: body.is_movable().then(|| inverse_mass.recip() / areal_density),
        ..default()
    };
    water.solids.clear();
    water.solids.push(Solid::default());
    water.solids.extend(walls.moving().iter().zip(&bottle_states.each).map(
        |(body, bottle_state)| Solid {
            acceleration: bottle_state.acceleration,
            ..solid(body, bottle_state.inverse_mass)
        },
    ));
    water.solids.extend(immersed.iter().map(|&(slot, radius)| {
        let (body, ball) = (&bodies[slot], &balls[slot]);
        let force = ball.force - body.motion.velocity * ball.drag();
        let acceleration = (force * body.inverse_mass).extend(0.0);
        Solid {
            acceleration,
            radius,
            is_round: true,
            ..solid(body, DVec3::splat(body.inverse_mass))
        }
    }));
    water.find_boundary(&walls);
}

pub fn update_water_pressure(mut fluid: ResMut<Fluid>, substep: Res<Substep>) {
    fluid.water.update_pressure(substep.rules.substep);
}

/// a = g. It is the same for every particle, so it is kept once.
pub fn apply_gravity_to_water(mut fluid: ResMut<Fluid>, world: Res<WorldSettings>) {
    fluid.water.gravity = world.gravity;
}

pub fn apply_pressure_and_viscosity(
    mut fluid: ResMut<Fluid>,
    world: Res<WorldSettings>,
    substep: Res<Substep>,
) {
    fluid
        .water
        .apply_pressure_and_viscosity(world.viscosity / WATER_DENSITY, substep.rules.substep);
}

/// The user's spoon drags the water near it along.
pub fn apply_spoon(mut fluid: ResMut<Fluid>, spoon: Res<Spoon>, substep: Res<Substep>) {
    let (Some(stroke), water) = (spoon.0, &mut fluid.water) else { return };
    let h = substep.rules.substep;
    let rate = SPOON_RELAXATION_RATE.min(h.recip());
    water.push(Account::Hand, h, |particle| {
        let falloff =
            1.0 - particle.position.distance_squared(stroke.centre) / stroke.radius.powi(2);
        (stroke.velocity - particle.velocity) * (rate * falloff.max(0.0))
    });
}

/// Solids push the water, and the water pushes them back.
pub fn apply_boundary_forces(
    mut fluid: ResMut<Fluid>,
    mut balls: ResMut<Accumulators>,
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (world, substep): (Res<WorldSettings>, Res<Substep>),
) {
    let (Fluid { water, immersed, .. }, areal_density) = (&mut *fluid, areal_density(&world));
    water.apply_boundary_forces(substep.rules.substep);
    let (of_bottles, of_balls) = water.solids[1..].split_at(bottle_states.each.len());
    let BottleStates { each, mobilities, .. } = &mut *bottle_states;
    for ((bottle_state, mobility), solid) in each.iter_mut().zip(&mut *mobilities).zip(of_bottles) {
        bottle_state.by_water = solid.force * areal_density;
        *mobility = solid.mobility.map_or(*mobility, |own| own / areal_density);
    }
    // Balls collide with a bottle's added mass too, approximated by a scalar mass and moment of
    // inertia.
    for (body, mobility) in walls.moving_mut().iter_mut().zip(mobilities) {
        body.inverse_mass = mobility.x_axis.x.max(mobility.y_axis.y);
        body.inverse_rim_mass = mobility.z_axis.z;
    }
    for (&(slot, _), solid) in immersed.iter().zip(of_balls) {
        balls.add(
            slot,
            Source::Water,
            solid.force.truncate() * areal_density,
            substep.rules.substep,
        );
    }
}

pub fn integrate_water(mut fluid: ResMut<Fluid>, substep: Res<Substep>) {
    fluid.water.integrate(substep.rules.substep);
}

/// After the solids have moved, keeps the water out of them and books the impulses and the work.
pub fn resolve_water_penetration(
    mut fluid: ResMut<Fluid>,
    (mut bodies, mut balls, mut totals): (ResMut<Bodies>, ResMut<Accumulators>, ResMut<StepTotals>),
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (world, arena, substep): (Res<WorldSettings>, Res<Enclosure>, Res<Substep>),
) {
    let (Fluid { water, immersed, .. }, areal_density, h) =
        (&mut *fluid, areal_density(&world), substep.rules.substep);
    let moved = walls.moving().iter().chain(immersed.iter().map(|&(slot, _)| &bodies[slot]));
    for (solid, body) in water.solids[1..].iter_mut().zip(moved) {
        (solid.centre, solid.velocity) = (body.position, motion_of(body));
    }
    let everywhere = Region { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
    let inside = |size: DVec2| Region { min: 1e-9 * size, max: size - 1e-9 * size };
    water.resolve_penetration(&walls, arena.0.map_or(everywhere, |arena| inside(arena.size)), h);
    let mut work = std::mem::take(&mut water.work);
    work[Account::Impacts] -= water.solids.iter().map(|solid| solid.dissipated).sum::<f64>();
    Account::ALL
        .into_iter()
        .for_each(|account| totals.work[account] += work[account] * areal_density);
    let (of_bottles, of_balls) = water.solids[1..].split_at(bottle_states.each.len());
    for ((body, bottle_state), solid) in
        walls.moving_mut().iter_mut().zip(&mut bottle_states.each).zip(of_bottles)
    {
        (body.motion.velocity, body.motion.rim_speed) =
            (solid.velocity.truncate(), solid.velocity.z);
        body.coasting = body.motion;
        bottle_state.penetration_impulse = solid.impulse * areal_density;
        bottle_state.water_impulse += bottle_state.penetration_impulse;
        bottles::book_drive(body, bottle_state.penetration_impulse, solid.velocity, &mut totals);
    }
    for ((slot, radius), solid) in immersed.iter_mut().zip(of_balls) {
        let (body, impulse) = (&mut bodies[*slot], solid.impulse.truncate() * areal_density);
        if body.is_movable() {
            balls.book(*slot, Source::Water, impulse);
            body.motion.velocity = solid.velocity.truncate();
            body.coasting = body.motion;
        }
        *radius = body.radius.min(solid.radius + GROWTH_SPEED * water.sound * h);
    }
}
