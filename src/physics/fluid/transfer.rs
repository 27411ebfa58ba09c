//! Copies the water's entities into the solver's arrays before a step, and the results back after
//! it.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::kernels::fluid::sound::Stress;
use crate::kernels::fluid::wall_law::WallLaw;
use crate::kernels::fluid::{Particle, Properties};

use crate::model::*;
use crate::physics::state::*;

pub fn gather_water(
    particles: Query<(Entity, &Rank, &Position, &Velocity, &Parcel)>,
    (mut fluid, world): (ResMut<Fluid>, Res<WorldSettings>),
) {
    fluid.wet.clear();
    let mut ranked: Vec<_> = particles.iter().collect();
    ranked.sort_by_key(|particle| particle.1);
    fluid.entities = ranked.iter().map(|particle| particle.0).collect();
    let water = fluid.water.whole();
    water.properties = Properties {
        viscosity: world.viscosity / WATER_DENSITY,
        surface_tension: world.surface_tension / WATER_DENSITY,
        air_pressure: world.air_pressure / WATER_DENSITY,
    };
    let memories = || ranked.iter().map(|particle| particle.4.memory).collect();
    water.wall_law = (!world.water_slips).then(|| WallLaw::new(world.thickness, memories()));
    let particles = (0..).zip(ranked).map(|(origin, (.., position, velocity, parcel))| {
        let (Parcel { area, .. }, pressure) = (*parcel, parcel.pressure / WATER_DENSITY);
        let (position, velocity) = (position.0, velocity.0);
        Particle {
            position,
            velocity,
            area,
            pressure,
            origin,
            air_distance: parcel.air_distance as f32,
        }
    });
    water.fill(particles, 0.0);
}

pub fn check_water(
    (fluid, memory, solver): (Res<Fluid>, Res<SolverMemory>, Res<SolverSettings>),
    ids: Query<&Id>,
    mut totals: ResMut<StepTotals>,
) {
    let is_valid = |particle: &Particle| {
        let largest = particle.position.abs().max(particle.velocity.abs());
        largest.cmple(DVec2::splat(limits::LARGEST)).all()
            && (particle.position + particle.velocity).is_finite()
            && particle.pressure.abs() * WATER_DENSITY <= limits::LARGEST
    };
    let diverged =
        fluid.water.particles().filter(|each| !is_valid(each)).map(|each| each.origin).min();
    let diverged = diverged.and_then(|origin| ids.get(fluid.entities[origin as usize]).ok());
    let past = memory.water.filter(|_| !fluid.entities.is_empty());
    let crushed = past.is_some_and(|past| {
        past.after(&fluid.water, fluid.overfill_pressure, solver.step).is_crushing()
    });
    let crushed = crushed.then_some(Fault::Crushed);
    totals.fault = totals.fault.or(diverged.map(|&id| Fault::NotFinite(id))).or(crushed);
}

type Scattered<'a> = (
    &'a mut Position,
    &'a mut Velocity,
    &'a mut PreviousPose,
    &'a mut MeanForce,
    &'a mut Parcel,
    &'a Mass,
);

pub fn scatter_water(
    mut entities: Query<Scattered>,
    (fluid, bodies, solver): (Res<Fluid>, Res<Bodies>, Res<SolverSettings>),
    mut memory: ResMut<SolverMemory>,
) {
    // Writes in the particles' original order, which is that of their entities in memory.
    let mut places = vec![(0, 0); fluid.entities.len()];
    for (number, pool) in fluid.water.iter().enumerate() {
        (0..)
            .zip(&pool.particles)
            .for_each(|(place, particle)| places[particle.origin as usize] = (number, place));
    }
    for (&entity, (number, place)) in fluid.entities.iter().zip(places) {
        let pool = &fluid.water[number];
        let (found, particle) = (entities.get_mut(entity), &pool.particles[place]);
        let Ok((mut position, mut velocity, mut previous, mut force, mut parcel, mass)) = found
        else {
            continue;
        };
        force.0 = mass.0 * (particle.velocity - velocity.0) / solver.step;
        (previous.position, parcel.pressure) = (position.0, particle.pressure * WATER_DENSITY);
        parcel.air_distance =
            if pool.properties.air_pressure > 0.0 { particle.air_distance.into() } else { 0.0 };
        let law = pool.wall_law.as_ref();
        parcel.memory = law.map_or(default(), |law| law.memories[particle.origin as usize]);
        (position.0, velocity.0) = (particle.position, particle.velocity);
    }
    let is_wet = !fluid.entities.is_empty();
    let radii = fluid.wet.iter().map(|wet| (&bodies.all[wet.index], wet.radius));
    let growing = radii.filter(|(body, radius)| *radius < body.radius);
    memory.immersed_radii = growing.map(|(body, radius)| (body.id, radius)).collect();
    memory.water = is_wet.then(|| {
        let before = memory.water.unwrap_or_else(|| Stress::of(&fluid.water));
        before.after(&fluid.water, fluid.overfill_pressure, solver.step)
    });
}

/// The speed of sound that the solver used in the last step, in m/s.
pub fn sound_speed(world: &World) -> Option<f64> {
    world.resource::<SolverMemory>().water?.sound
}
