//! Copies the water's entities into the solver's arrays before a step, and the results back after
//! it.

use crate::kernels::collision::shapes::Shapes;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::fluid::Particle;
use crate::kernels::fluid::sound::Stress;
use crate::kernels::geometry::Region;
use crate::model::*;
use crate::physics::state::*;

/// The most substeps that water may ask for in one step.
pub const MOST_SUBSTEPS: f64 = 2000.0;
/// The speed of sound is raised this many steps before the water may hit a wall.
const LOOKAHEAD_STEPS: f64 = 4.0;

pub fn gather_water(
    particles: Query<(Entity, &Rank, &Position, &Velocity, &Parcel)>,
    mut fluid: ResMut<Fluid>,
) {
    let mut ranked: Vec<_> = particles.iter().collect();
    ranked.sort_by_key(|particle| particle.1);
    fluid.entities = ranked.iter().map(|particle| particle.0).collect();
    fluid.water.fill((0..).zip(ranked).map(|(origin, (.., position, velocity, parcel))| {
        let particle =
            Particle { position: position.0, velocity: velocity.0, area: parcel.area, origin };
        (particle, parcel.pressure / WATER_DENSITY)
    }));
}

/// Finds the bodies that may get wet in this step, and chooses the speed of sound.
pub fn prepare_water(
    mut fluid: ResMut<Fluid>,
    (mut bodies, balls, mut shapes): (ResMut<Bodies>, Res<Accumulators>, ResMut<BodyShapes>),
    (world, solver, memory): (Res<WorldSettings>, Res<SolverSettings>, Res<SolverMemory>),
    (quality, mut totals): (Res<Quality>, ResMut<StepTotals>),
) {
    let (Fluid { water, wet, push_out_speed, .. }, Shapes { walls, plates, .. }) =
        (&mut *fluid, &mut shapes.0);
    wet.clear();
    let (particles, step) = (&water.particles, solver.step);
    let Some(region) = Region::of_points(particles.iter().map(|particle| particle.position)) else {
        return;
    };
    let fastest = particles
        .iter()
        .map(|particle| particle.velocity.length_squared())
        .fold(0.0, f64::max)
        .sqrt();
    let swept_region = |body: &Body, speed: f64| {
        let half_size = body.radius
            + 2.0 * (water.support_radius + (speed + body.motion.velocity.length()) * step);
        Region::around(body.position, DVec2::splat(half_size))
    };
    let near = (0..bodies.ball_count).filter(|&slot| {
        balls[slot].wets && swept_region(&bodies.all[slot], fastest).meets(&region)
    });
    let mut near: Vec<usize> = near.collect();
    // Water meets a plate by its outline, as it does a bottle.
    for (index, hull) in plates.iter().filter(|(index, _)| near.binary_search(index).is_ok()) {
        walls.add_moving(&bodies.all[index], &Outline::straight(hull.outline.clone()), 0.0).plate =
            Some(index);
    }
    near.sort_by_key(|&index| bodies.all[index].plate.is_none());
    for index in (walls.first_mover()..bodies.all.len()).chain(near.iter().copied()) {
        let body = &mut bodies.all[index];
        body.is_hindered |= index < balls.len();
        wet.push(WetBody {
            index,
            radius: memory
                .immersed_radii
                .get(&body.id)
                .map_or(body.radius, |grown| grown.min(body.radius)),
            inverse_masses: body.inverse_masses(),
            shared_impulse: DVec3::ZERO,
            shared_change: DVec3::ZERO,
        });
    }

    // Only the four fastest balls count toward the impact speed.
    let mut solids: Vec<&Body> = near.iter().map(|&slot| &bodies.all[slot]).collect();
    solids.sort_by(|a, b| {
        b.motion.velocity.length_squared().total_cmp(&a.motion.velocity.length_squared())
    });
    let solids = solids.into_iter().take(4).chain(&bodies.all[walls.first_mover()..]);
    let by_solids = solids.filter_map(|body| {
        Some(body.motion.velocity.distance(mean_velocity_in(particles, swept_region(body, 0.0))?))
    });
    let flow = mean_velocity_in(particles, region).unwrap_or_default().length();
    let mut ahead = walls
        .near_now(region.centre(), region.size().length() / 2.0 + LOOKAHEAD_STEPS * flow * step);
    let by_walls = ahead.any(|piece| walls.mover_of(piece).is_none()).then_some(flow);
    let impact_speed = by_solids.chain(by_walls).fold(0.0, f64::max);
    let stress = memory.water.unwrap_or_else(|| Stress::of(water));
    let rates = [quality.water_substep_rate, MOST_SUBSTEPS / step];
    let is_soft = water.choose_sound(stress, world.gravity.length(), impact_speed, rates);
    totals.compromises.note_if(is_soft, Compromise::SoftWater);

    // Water in a full vessel cannot make room. Its pressure then exceeds what its depth explains.
    let at_rest = world.gravity.length() * region.size().length() + (0.03 * water.sound).powi(2);
    let has_room = Stress::of(water).head < 1.5 * at_rest;
    *push_out_speed = if has_room { super::GROWTH_SPEED * water.sound } else { 0.0 };
}

/// The mean velocity of the water in a region, if there is any.
fn mean_velocity_in(particles: &[Particle], region: Region) -> Option<DVec2> {
    let within = particles.iter().filter(|particle| region.contains(particle.position));
    let sum: DVec3 = within.map(|particle| particle.velocity.extend(1.0)).sum();
    (sum.z > 0.0).then(|| sum.truncate() / sum.z)
}

pub fn check_water(
    (fluid, memory, solver): (Res<Fluid>, Res<SolverMemory>, Res<SolverSettings>),
    ids: Query<&Id>,
    mut totals: ResMut<StepTotals>,
) {
    let is_valid = |particle: &Particle, pressure: f64| {
        let largest = particle.position.abs().max(particle.velocity.abs());
        largest.cmple(DVec2::splat(limits::LARGEST)).all()
            && (particle.position + particle.velocity).is_finite()
            && pressure * WATER_DENSITY <= limits::LARGEST
    };
    let rows = fluid.water.particles.iter().zip(&fluid.water.pressures);
    let diverged = rows.filter(|row| !is_valid(row.0, *row.1)).map(|row| row.0.origin).min();
    let diverged = diverged.and_then(|origin| ids.get(fluid.entities[origin as usize]).ok());
    let past = memory.water.filter(|_| !fluid.water.particles.is_empty());
    let crushed = past.is_some_and(|past| past.after(&fluid.water, solver.step).is_crushing());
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
    let mut places = vec![0; fluid.entities.len()];
    (0..)
        .zip(&fluid.water.particles)
        .for_each(|(place, particle)| places[particle.origin as usize] = place);
    for (&entity, place) in fluid.entities.iter().zip(places) {
        let (found, particle) = (entities.get_mut(entity), &fluid.water.particles[place]);
        let Ok((mut position, mut velocity, mut previous, mut force, mut parcel, mass)) = found
        else {
            continue;
        };
        force.0 = mass.0 * (particle.velocity - velocity.0) / solver.step;
        (previous.position, parcel.pressure) =
            (position.0, fluid.water.pressures[place] * WATER_DENSITY);
        (position.0, velocity.0) = (particle.position, particle.velocity);
    }
    let is_wet = !fluid.water.particles.is_empty();
    let radii = fluid.wet.iter().map(|wet| (&bodies.all[wet.index], wet.radius));
    let growing = radii.filter(|(body, radius)| *radius < body.radius);
    memory.immersed_radii = growing.map(|(body, radius)| (body.id, radius)).collect();
    memory.water = is_wet.then(|| {
        memory.water.unwrap_or_else(|| Stress::of(&fluid.water)).after(&fluid.water, solver.step)
    });
}

/// The speed of sound and the viscosity that the solver used in the last step.
pub struct WaterFigures {
    /// In m/s.
    pub sound: f64,
    /// In Pa·s, including the artificial viscosity.
    pub viscosity: f64,
}

impl WaterFigures {
    pub fn of(world: &World) -> Option<Self> {
        let (water, own) =
            (&world.resource::<Fluid>().water, world.resource::<WorldSettings>().viscosity);
        let viscosity = WATER_DENSITY * water.effective_viscosity(own / WATER_DENSITY);
        world.resource::<SolverMemory>().water.map(|_| Self { sound: water.sound, viscosity })
    }
}
