//! Water. `kernels::water` explains the method.

pub mod transfer;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::bottles::{self, motion_of};
use super::state::*;
use crate::kernels::body::Body;
use crate::kernels::fluid::solids::Solid;
use crate::kernels::geometry::Region;
use crate::model::{Account, Enclosure, Source, Spoon, WATER_DENSITY, WorldSettings};

/// A ball that is put into water grows at this share of the speed of sound.
const SWELLING: f64 = 0.005;
/// The spoon brings the water at its middle to its own speed at this rate, in 1/s.
const STIRRING: f64 = 30.0;

pub fn find_water_neighbours(mut fluid: ResMut<Fluid>) {
    fluid.water.find_neighbours();
}

/// The mass of a square metre of water.
fn heft(world: &WorldSettings) -> f64 {
    WATER_DENSITY * world.thickness
}

/// Shows the water the solids, with the accelerations that all other forces give them.
pub fn find_shore(
    mut fluid: ResMut<Fluid>,
    (bodies, balls): (Res<Bodies>, Res<Accumulators>),
    (walls, bottle_states, world): (Res<SolidWalls>, Res<BottleStates>, Res<WorldSettings>),
) {
    let (Fluid { water, bathers, .. }, heft) = (&mut *fluid, heft(&world));
    let solid = |body: &Body, lightness: DVec3| Solid {
        centre: body.position,
        velocity: motion_of(body),
        inertia: body.is_movable().then(|| lightness.recip() / heft),
        ..default()
    };
    water.solids.clear();
    water.solids.push(Solid::default());
    water.solids.extend(walls.moving().iter().zip(&bottle_states.each).map(
        |(body, bottle_state)| Solid {
            acceleration: bottle_state.acceleration,
            ..solid(body, bottle_state.lightness)
        },
    ));
    water.solids.extend(bathers.iter().map(|&(slot, radius)| {
        let (body, ball) = (&bodies[slot], &balls[slot]);
        let force = ball.force - body.motion.velocity * ball.drag();
        let acceleration = (force * body.inverse_mass + body.support.acceleration).extend(0.0);
        Solid {
            acceleration,
            radius,
            is_round: true,
            ..solid(body, DVec3::splat(body.inverse_mass))
        }
    }));
    water.find_shore(&walls);
}

pub fn compress_water(mut fluid: ResMut<Fluid>, substep: Res<Substep>) {
    fluid.water.compress(substep.rules.substep);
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
    let rate = STIRRING.min(h.recip());
    water.push(Account::Hand, h, |particle| {
        let nearness =
            1.0 - particle.position.distance_squared(stroke.centre) / stroke.radius.powi(2);
        (stroke.velocity - particle.velocity) * (rate * nearness.max(0.0))
    });
}

/// Solids push the water, and the water pushes them back.
pub fn press_solids(
    mut fluid: ResMut<Fluid>,
    mut balls: ResMut<Accumulators>,
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (world, substep): (Res<WorldSettings>, Res<Substep>),
) {
    let (Fluid { water, bathers, .. }, heft) = (&mut *fluid, heft(&world));
    water.press_solids(substep.rules.substep);
    let (of_bottles, of_balls) = water.solids[1..].split_at(bottle_states.each.len());
    let BottleStates { each, yieldings, .. } = &mut *bottle_states;
    for ((bottle_state, yielding), solid) in each.iter_mut().zip(&mut *yieldings).zip(of_bottles) {
        bottle_state.by_water = solid.force * heft;
        *yielding = solid.yielding.map_or(*yielding, |own| own / heft);
    }
    // Balls meet a bottle with its skin too, as nearly as a mass and a moment can say.
    for (body, yielding) in walls.moving_mut().iter_mut().zip(yieldings) {
        body.inverse_mass = yielding.x_axis.x.max(yielding.y_axis.y);
        body.inverse_rim_mass = yielding.z_axis.z;
    }
    for (&(slot, _), solid) in bathers.iter().zip(of_balls) {
        balls.add(slot, Source::Water, solid.force.truncate() * heft, substep.rules.substep);
    }
}

pub fn integrate_water(mut fluid: ResMut<Fluid>, substep: Res<Substep>) {
    fluid.water.integrate(substep.rules.substep);
}

/// After the solids' flight, keeps the water out of them.
pub fn stop_water(
    mut fluid: ResMut<Fluid>,
    (mut bodies, mut balls, mut totals): (ResMut<Bodies>, ResMut<Accumulators>, ResMut<StepTotals>),
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (world, arena, substep): (Res<WorldSettings>, Res<Enclosure>, Res<Substep>),
) {
    let (Fluid { water, bathers, .. }, heft, h) =
        (&mut *fluid, heft(&world), substep.rules.substep);
    let flown = walls.moving().iter().chain(bathers.iter().map(|&(slot, _)| &bodies[slot]));
    for (solid, body) in water.solids[1..].iter_mut().zip(flown) {
        (solid.centre, solid.velocity) = (body.position, motion_of(body));
    }
    let everywhere = Region { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
    let inside = |size: DVec2| Region { min: 1e-9 * size, max: size - 1e-9 * size };
    water.stop_at_solids(&walls, arena.0.map_or(everywhere, |arena| inside(arena.size)), h);
    let mut work = std::mem::take(&mut water.work);
    work[Account::Impacts] -= water.solids.iter().map(|solid| solid.lost).sum::<f64>();
    Account::ALL.into_iter().for_each(|account| totals.work[account] += work[account] * heft);
    let (of_bottles, of_balls) = water.solids[1..].split_at(bottle_states.each.len());
    for ((body, bottle_state), solid) in
        walls.moving_mut().iter_mut().zip(&mut bottle_states.each).zip(of_bottles)
    {
        (body.motion.velocity, body.motion.rim_speed) =
            (solid.velocity.truncate(), solid.velocity.z);
        body.coasting = body.motion;
        bottle_state.blow = solid.blow * heft;
        bottle_state.water_impulse += bottle_state.blow;
        bottles::book_drive(body, bottle_state.blow, solid.velocity, &mut totals);
    }
    for ((slot, radius), solid) in bathers.iter_mut().zip(of_balls) {
        let (body, blow) = (&mut bodies[*slot], solid.blow.truncate() * heft);
        if body.is_movable() {
            balls.book(*slot, Source::Water, blow);

            body.motion.velocity = solid.velocity.truncate();
            body.coasting = body.motion;
        }
        *radius = body.radius.min(solid.radius + SWELLING * water.sound * h);
    }
}

/// A free bottle takes each blow together with its skin of water, which gets its share here. The water
/// has already drifted, so before the bottles fly it has that to make up as well.
pub fn jolt_skins<const BEFORE_FLIGHT: bool>(
    mut fluid: ResMut<Fluid>,
    (mut walls, mut bottle_states): (ResMut<SolidWalls>, ResMut<BottleStates>),
    (world, substep): (Res<WorldSettings>, Res<Substep>),
) {
    let (BottleStates { each, contacts, yieldings, .. }, fixed) =
        (&mut *bottle_states, walls.fixed_count());
    let time = if BEFORE_FLIGHT { substep.rules.substep } else { 0.0 };
    for (index, (body, bottle_state)) in walls.moving_mut().iter_mut().zip(each).enumerate() {
        let (landed, struck) = (contacts.change(fixed + index), bottles::impulse_of_balls(body));
        let by_walls =
            landed - if BEFORE_FLIGHT { DVec3::ZERO } else { bottle_state.shared_landing };
        let (of_balls, of_stops) =
            (struck - bottle_state.shared_balls, std::mem::take(&mut bottle_state.blow));
        (bottle_state.shared_landing, bottle_state.shared_balls) = (landed, struck);
        if body.is_movable() {
            // What the mass and the moment left unsaid keeps the momenta exact.
            let roughly = of_balls * DVec2::splat(body.inverse_mass).extend(body.inverse_rim_mass);
            let rest = yieldings[index] * of_balls - roughly;
            body.motion.velocity += rest.truncate();
            body.motion.rim_speed += rest.z;
            let change = by_walls + yieldings[index] * (of_balls + of_stops);
            bottle_state.water_impulse +=
                fluid.water.jolt_skin(index + 1, change, time) * heft(&world);
        }
    }
}
