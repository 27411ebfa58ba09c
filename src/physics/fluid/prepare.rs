//! Plans the water's step: what it may wet, its pools, and its speed of sound.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::fluid::links::WetLink;
use crate::kernels::fluid::sound::Stress;
use crate::kernels::fluid::{Particle, Water};
use crate::kernels::geometry::Region;
use crate::model::*;
use crate::physics::state::*;

/// The most substeps that water may ask for in one step.
pub const MOST_SUBSTEPS: f64 = 2000.0;
/// A ball that is put into water grows at this fraction of the speed of sound, on average.
const GROWTH_SPEED: f64 = 0.003;
/// The speed of sound is raised this many steps before the water may hit a wall.
const LOOKAHEAD_STEPS: f64 = 4.0;

fn region_of(water: &Water) -> Region {
    Region::of_points(water.particles.iter().map(|particle| particle.position)).unwrap_or_default()
}

/// Where a body may be in this step, and a `margin` round that.
fn swept_region(body: &Body, margin: f64, step: f64) -> Region {
    let half_size = body.radius + margin + 2.0 * body.motion.velocity.length() * step;
    Region::around(body.position, DVec2::splat(half_size))
}

/// Finds the bodies and the solid links that may get wet in this step, and splits the water into pools.
pub fn find_wet_bodies(
    mut fluid: ResMut<Fluid>,
    (mut bodies, balls, mut shapes): (ResMut<Bodies>, Res<Accumulators>, ResMut<BodyShapes>),
    (solver, memory): (Res<SolverSettings>, Res<SolverMemory>),
    world: Res<WorldSettings>,
) {
    let (Fluid { water, wet, impact_speed, .. }, Shapes { walls, plates, links, .. }) =
        (&mut *fluid, &mut shapes.0);
    let (whole, step) = (&water[0], solver.step);
    let fastest = whole
        .particles
        .iter()
        .map(|each| each.velocity.length_squared())
        .fold(0.0, f64::max)
        .sqrt();
    let (region, margin) = (region_of(whole), 2.0 * (whole.support_radius + fastest * step));
    let swept = |slot: u32| swept_region(&bodies.all[slot as usize], margin, step);
    let is_near = |ends: &[u32; 2]| {
        ends.iter().all(|&end| balls[end as usize].wets)
            && swept(ends[0]).union(swept(ends[1])).meets(&region)
    };
    // A link passes through a bottle's wall, and the two would cut at the water like scissors.
    let is_clear = |ends: &[u32; 2]| {
        let [from, to] = ends.map(|end| bodies.all[end as usize].position);
        let mut near = walls.near_now(from.midpoint(to), from.distance(to) / 2.0);
        !near.any(|piece| {
            walls.mover_of(piece).is_some() && walls.segment(piece).is_crossed(from, to)
        })
    };
    let wet_links: Vec<[u32; 2]> =
        links.each.iter().map(|link| link.ends).filter(is_near).filter(is_clear).collect();
    let near = (0..bodies.ball_count as u32).filter(|&slot| is_near(&[slot; 2]));
    let mut near: Vec<usize> = near.chain(wet_links.concat()).map(|slot| slot as usize).collect();
    near.sort_unstable();
    near.dedup();
    // Water meets a plate by its outline, as it does a bottle. The solids with outlines come first, in the same order.
    near.sort_by_key(|&index| bodies.all[index].plate.is_none());
    for &index in &near {
        let body = &bodies.all[index];
        let Some(hull) = plates.hull_of(body) else { break };
        walls.add_moving(body, &Outline::straight(hull.outline.clone()), 0.0).plate = Some(index);
    }
    let (mut regions, mut solid_of) = (Vec::new(), vec![0; bodies.all.len()]);
    for index in (walls.first_mover()..bodies.all.len()).chain(near.iter().copied()) {
        let body = &mut bodies.all[index];
        body.is_hindered |= index < balls.len();
        let outline = walls.movers.get(wet.len()).and_then(|mover| {
            let sides = mover.pieces.clone().map(|piece| walls.segment(piece));
            Region::of_points(sides.flat_map(|side| [side.from, side.to]))
        });
        let outline = outline.unwrap_or(Region::around(body.position, DVec2::splat(body.radius)));
        let speed = fastest + body.motion.velocity.length() + body.motion.spin.abs() * body.radius;
        regions.push(Region::around(
            outline.centre(),
            outline.size() / 2.0 + whole.range() + speed * step,
        ));
        wet.push(WetBody {
            index,
            radius: memory
                .immersed_radii
                .get(&body.id)
                .map_or(body.radius, |grown| grown.min(body.radius)),
            inverse_masses: body.inverse_masses(),
            shared_impulse: DVec3::ZERO,
            by_corners: DVec3::ZERO,
            motion_before_kick: DVec3::ZERO,
            early_response: DVec3::ZERO,
            responds_early: false,
            lining: default(),
        });
        solid_of[index] = wet.len() as u32;
    }
    let wet_links = wet_links.iter().map(|ends| WetLink {
        ends: ends.map(|end| solid_of[end as usize]),
        goes_on: ends.map(|end| links.graph.at(end).len() > 1),
    });
    // Water that wets a link moves both its balls.
    let own_regions = regions.clone();
    for link in wet_links.clone() {
        let [a, b] = link.ends.map(|solid| solid as usize - 1);
        (regions[a], regions[b]) =
            (regions[a].union(own_regions[b]), regions[b].union(own_regions[a]));
    }

    // Only the four fastest balls count toward the impact speed.
    let mut solids: Vec<&Body> = near.iter().map(|&slot| &bodies.all[slot]).collect();
    solids.sort_by(|a, b| {
        b.motion.velocity.length_squared().total_cmp(&a.motion.velocity.length_squared())
    });
    let solids = solids.into_iter().take(4).chain(&bodies.all[walls.first_mover()..]);
    let by_solids = solids.filter_map(|body| {
        let around = swept_region(body, 2.0 * whole.support_radius, step);
        Some(body.motion.velocity.distance(mean_velocity_in(&whole.particles, around)?))
    });
    let flow = mean_velocity_in(&whole.particles, region).unwrap_or_default().length();
    let mut ahead = walls
        .near_now(region.centre(), region.size().length() / 2.0 + LOOKAHEAD_STEPS * flow * step);
    let by_walls = ahead.any(|piece| walls.mover_of(piece).is_none()).then_some(flow);
    *impact_speed = by_solids.chain(by_walls).fold(0.0, f64::max);

    water.split(&regions, (fastest + world.gravity.length() * step) * step);
    water.iter_mut().for_each(|pool| pool.links.each = wet_links.clone().collect());
}

pub fn choose_sound(
    mut fluid: ResMut<Fluid>,
    (world, solver, memory): (Res<WorldSettings>, Res<SolverSettings>, Res<SolverMemory>),
    (shapes, quality, mut totals): (Res<BodyShapes>, Res<Quality>, ResMut<StepTotals>),
) {
    let (Fluid { water, push_out_speed, overfill_pressure, impact_speed, .. }, gravity) =
        (&mut *fluid, world.gravity.length());
    let stress = memory.water.unwrap_or_else(|| Stress::of(water));
    let rates = [quality.water_substep_rate, MOST_SUBSTEPS / solver.step];
    let is_soft = water.choose_sound(stress, gravity, *impact_speed, rates);
    totals.compromises.note_if(is_soft, Compromise::SoftWater);
    totals
        .compromises
        .note_if(water.iter().any(|pool| pool.outruns(rates[1])), Compromise::ThinnedWater);

    let room = water.room(&shapes.walls, gravity);
    *push_out_speed = if room.is_lacking { 0.0 } else { GROWTH_SPEED * water[0].sound };
    *overfill_pressure = room.overfill_pressure;
    let is_stunted = room.is_lacking && !memory.immersed_radii.is_empty();
    totals.compromises.note_if(is_stunted || room.is_overfilled, Compromise::NoRoomInWater);
}

/// The mean velocity of the water in a region, if there is any.
fn mean_velocity_in(particles: &[Particle], region: Region) -> Option<DVec2> {
    let within = particles.iter().filter(|particle| region.contains(particle.position));
    let sum: DVec3 = within.map(|particle| particle.velocity.extend(1.0)).sum();
    (sum.z > 0.0).then(|| sum.truncate() / sum.z)
}
