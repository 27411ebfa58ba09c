//! Chooses how finely to cut a step.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::forces::gravitation;
use super::state::*;
use super::{bottles, fluid, joints};
use crate::kernels::body::{Body, Material};
use crate::kernels::collision::neighbours::Neighbours;
use crate::kernels::collision::walls::Walls;
use crate::kernels::joints::solid::Solids;
use crate::kernels::parallel;
use crate::kernels::prefetch::stream;
use crate::kernels::rules::{self, Rules};
use crate::kernels::solver::{pile, resting};
use crate::model::{Integrator, SolverSettings, WATER_DENSITY, WorldSettings};

/// Scenes of up to a few thousand balls take at least so many, since they cost little.
const FEWEST_WHEN_CHEAP: f64 = 8.0;
/// The distance a h² that a typical ball may fall in a substep, in radii, in small scenes and in
/// those of `LARGE` balls or more.
const FALL: (f64, f64) = (0.002, 0.003);
/// The share of its speed that drag may take from a ball in a substep.
const SLOWING: f64 = 0.25;
/// Substeps in each cycle of a driving force.
const PER_CYCLE: f64 = 100.0;
/// The overlap allowed in the harder-pressed contacts, in radii, in the smallest scenes and in those
/// of `LARGE` balls or more.
const OVERLAP: (f64, f64) = (0.002, 0.04);
const LARGE: f64 = 16_384.0;

/// The fewest sweeps in a pile's kick, and the most before it takes more substeps instead.
const PILE_ITERATIONS: (f64, f64) = (2.0, 10.0);
/// A pile is left up to so many times as firm as its load asks, so that at rest its firmness holds still.
const PILE_HYSTERESIS: f64 = 1.1;
/// The share of a past stress that is still allowed for a step later. Finer substeps make contacts
/// stiffer, so a count that followed each bounce of a heavy ball would pump it like a swing.
const STRESS_DECAY: f64 = 0.99;

/// The like for the substeps that ties asked for. A jerk is soon over.
pub const CONSTRAINT_SUBSTEP_DECAY: f64 = 0.95;

/// Sets the length of the coming substep, from the steady forces and from how near the balls are.
pub fn choose_substep(
    (solver, world, plugins): (Res<SolverSettings>, Res<WorldSettings>, Res<PluginNeeds>),
    (bodies, accumulators): (Res<Bodies>, Res<Accumulators>),
    (links, memory): (Res<Links>, Res<SolverMemory>),
    (fluid, walls, bottle_states): (Res<Fluid>, Res<SolidWalls>, Res<BottleStates>),
    mut substep: ResMut<Substep>,
) {
    if substep.number == 0 {
        let mut rules = Rules {
            step: solver.step,
            substep: 0.0,
            lead: if solver.integrator == Integrator::Verlet { 0.5 } else { 1.0 },
            budget: rules::budget_for(
                bodies.iter().filter(|body| body.is_movable()).take(rules::CHEAP + 1).count(),
            ),
            world: Material { restitution: world.restitution, friction: world.friction },
            merging: world.merge,
            pile_iterations: None,
        };
        let is_piled = !plugins.removes_balls
            && pile::is_wanted(&rules, memory.warm_start.len(), memory.pile_iterations.is_some());
        let for_loads = for_loads(&rules, bodies.len(), &memory);
        let chosen = || {
            let for_joined = joints::substeps::for_springs(&links.joints, &bodies, solver.step)
                .max(memory.for_constraints)
                .max(bottles::transfer::substeps_for(
                    walls.moving(),
                    &bottle_states.each,
                    &bodies,
                    solver.step,
                ));
            let for_forces = rate_for_forces(&accumulators, is_piled && memory.is_calm);
            let for_loads = for_loads / if is_piled { PILE_ITERATIONS.1 } else { 1.0 };
            substeps_needed(&rules, &memory, for_forces, for_loads.max(for_joined))
        };
        let mut planned = solver.substeps.map_or_else(chosen, |count| count as u32);
        if !fluid.entities.is_empty() {
            // With fewer, water would not be less exact but would explode.
            let solids =
                walls.moving().iter().chain(fluid.immersed.iter().map(|&(slot, _)| &bodies[slot]));
            let lightness = solids.map(|body| body.inverse_mass).fold(0.0, f64::max)
                * WATER_DENSITY
                * world.thickness;
            let for_water =
                solver.step * fluid.water.substep_rate(world.viscosity / WATER_DENSITY, lightness);
            planned = planned.max(for_water.min(fluid::transfer::MOST_SUBSTEPS).ceil() as u32);
        }
        rules.pile_iterations = is_piled.then(|| pile_iterations(for_loads, planned, &memory));
        *substep =
            Substep { rules, number: 0, planned, step_left: solver.step, for_constraints: 0.0 };
    }
    substep.step_left -= substep.rules.substep;
    let mut rate = f64::from(substep.planned) / solver.step;
    if solver.substeps.is_none() {
        let (balls, settings) = ((&bodies[..], &accumulators[..]), (&*world, &*memory));
        rate = rate.max(gravitation::substep_rate(balls, settings, solver.step, substep.number));
        if substep.number > 0 && !links.constraints.is_empty() {
            substep.for_constraints = substep
                .for_constraints
                .max(joints::substeps::for_constraints(&links, &bodies, solver.step));
            // A small rise can wait for the next step, since uneven substeps cost accuracy.
            rate = rate.max(substep.for_constraints / 1.5 / solver.step);
        }
    }
    // What is left is cut evenly, so that the step does not end on a sliver.
    substep.rules.substep = substep.step_left / (substep.step_left * rate - 1e-6).ceil().max(1.0);
    substep.number += 1;
}

/// A load sinks a contact by sinking · stress · h² radii.
fn for_loads(rules: &Rules, balls: usize, memory: &SolverMemory) -> f64 {
    let overlap = (OVERLAP.1 * (balls as f64 / LARGE).sqrt()).clamp(OVERLAP.0, OVERLAP.1);
    let rate = (resting::sinking(rules) * memory.stress / overlap).sqrt();
    // Where each substep may take many sweeps, those bear a load more cheaply than substeps do.
    (rules.step * rate).min(if rules.budget >= 16 { 32.0 } else { 64.0 })
}

fn substeps_needed(
    rules: &Rules,
    memory: &SolverMemory,
    rate_for_forces: f64,
    for_others: f64,
) -> u32 {
    let fewest = if rules.budget > 1 { FEWEST_WHEN_CHEAP } else { 1.0 };
    let for_forces = (rules.step * rate_for_forces).min(64.0 * f64::from(rules.budget.min(4)));
    let (needed, last) = (for_others.max(for_forces).max(fewest), f64::from(memory.planned));
    // Each change makes a pile settle anew, so the count falls only when it is well too high.
    if (0.7 * last..last).contains(&needed) { memory.planned } else { needed.ceil() as u32 }
}

/// In a pile, k sweeps in each kick bear a load as k substeps would, and cost far less.
fn pile_iterations(for_loads: f64, substeps: u32, memory: &SolverMemory) -> f64 {
    let last = memory.pile_iterations.unwrap_or(1.0) * f64::from(memory.planned);
    let iterations = last.clamp(for_loads, for_loads * PILE_HYSTERESIS) / f64::from(substeps);
    iterations.clamp(PILE_ITERATIONS.0, 2.0 * PILE_ITERATIONS.1)
}

/// Substeps a second. Flight under steady forces is exact at any rate, so only balls that are
/// driven or can touch ask for any. Those buried in a calm pile do not fall.
fn rate_for_forces(accumulators: &Accumulators, is_calm: bool) -> f64 {
    let fall = (FALL.1 * (accumulators.len() as f64 / LARGE).sqrt()).clamp(FALL.0, FALL.1);
    let blocks = parallel::map_ranges(accumulators.len(), |range| {
        let (mut sum, mut most, mut count) = (0.0, 0.0, 0);
        for ball in &accumulators[range] {
            stream(ball);
            if ball.touches && (ball.force != DVec2::ZERO || ball.drag() > 0.0) {
                let falling = ball.force.length() / (fall * ball.radius * ball.mass);
                let falling = if is_calm && ball.is_buried { 0.0 } else { falling };
                let rate_squared = falling.max((ball.drag() / (ball.mass * SLOWING)).powi(2));
                (sum, most) = (sum + rate_squared, rate_squared.max(most));
                count += 1;
            }
        }
        (sum, most, count)
    });
    let count: usize = blocks.iter().map(|block| block.2).sum();
    let mean = blocks.iter().map(|block| block.0).sum::<f64>() / count.max(1) as f64;
    let most = blocks.iter().map(|block| block.1).fold(0.0, f64::max);
    let drives = accumulators.powered.iter().map(|ball| ball.drive);
    let driven = drives
        .filter(|drive| drive.amplitude != DVec2::ZERO)
        .map(|drive| drive.frequency * PER_CYCLE);
    // One speck gets a quarter of the rate it would like, so that it does not slow a whole scene.
    driven.fold(mean.sqrt().max(most.sqrt() / 4.0), f64::max)
}

/// Each contact's load as an acceleration in radii/s², in a mean that favours the largest: the sum
/// of their squares over their sum. The pile has made those two sums for its own.
pub fn stress(
    neighbours: &Neighbours,
    (balls, walls): (&[Body], &Walls),
    solids: &Solids,
    of_pile: DVec2,
) -> f64 {
    let mut sums = of_pile;
    for group in neighbours.groups() {
        for contact in &group.contacts {
            let key = group.key(contact.point.pair);
            let (pair, (a, b)) = (neighbours.pair(key), neighbours.bodies(key, balls, walls));
            // A net gives way under a load more than its knots' contacts do, at any substep.
            if key.is_wall() || !(solids.holds(pair.a) || solids.holds(pair.b)) {
                let stress =
                    pair.warm_start.x * (a.inverse_mass + b.inverse_mass) / a.radius.min(b.radius);
                sums += DVec2::new(stress * stress, stress);
            }
        }
    }
    if sums.y > 0.0 { sums.x / sums.y } else { 0.0 }
}

/// A pile slackens smoothly and not by whole substeps, so it may do so twice as fast.
pub fn stress_decay(rules: &Rules) -> f64 {
    if rules.is_piled() { STRESS_DECAY * STRESS_DECAY } else { STRESS_DECAY }
}
