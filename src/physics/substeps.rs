//! Chooses the length h of the substeps. Each of these asks for a rate, and the highest wins:
//!
//! ```text
//! forces      a h² ≤ fall · radius                    a ball must not fall far between contacts
//! loads       sinking · (F / m) h² ≤ overlap · radius  a soft contact must not sink far
//! links       ω h ≤ link angle                        see `joints::substeps`
//! curves      ω h ≤ curve turn                        see [`curves`]
//! attraction  ω h ≤ orbit angle                       see `forces::gravitation`
//! fields      ω h ≤ field angle                       see [`fields`]
//! water       the CFL condition                       see `kernels::fluid::sound`
//! ```
//!
//! The tolerances are those of [`Quality`].

mod curves;
pub mod fields;

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::forces::{charges, gravitation};
use super::state::*;
use super::{bottles, fluid, joints, paths};
use crate::kernels::body::{Body, Material};
use crate::kernels::collision::neighbours::Neighbours;
use crate::kernels::collision::solid_links::SolidLinks;
use crate::kernels::parallel;
use crate::kernels::rules::Rules;
use crate::kernels::solver::{pile, resting};
use crate::model::{Clock, Integrator, SolverSettings, WATER_DENSITY, WorldSettings};

/// The share of its speed that drag may take from a ball in a substep.
const SLOWING: f64 = 0.25;
/// The most that k h / m may be for any one that a link or a contact holds.
const HELD_SLOWING: f64 = 0.8;
/// The radians that a plate may turn in a substep while it rests on nothing.
const FLYING_TURN: f64 = 2.0;
/// Substeps in each cycle of a driving force.
const PER_CYCLE: f64 = 100.0;
/// An overlap of more radii than this is reported as a compromise.
const NOTABLE_OVERLAP: f64 = 0.01;
/// One of fewer radii than this is not worth the substeps of a large scene.
const NEGLIGIBLE_OVERLAP: f64 = 2e-4;

/// A crowd that can afford this many iterations counts as small.
const AMPLE_ITERATIONS: u32 = 16;
/// The fewest iterations in a pile's kick, and the most before it takes more substeps instead.
const PILE_ITERATIONS: (f64, f64) = (2.0, 10.0);
/// A pile may stay this many times as stiff as its load needs, so that its stiffness is steady at rest.
const PILE_HYSTERESIS: f64 = 1.1;
/// The share of a past stress that is still allowed for a step later. Finer substeps make contacts
/// stiffer, so a count that followed each bounce of a heavy ball would drive a parametric resonance.
pub const STRESS_DECAY: f64 = 0.99;
/// The share of the substeps that distance constraints needed which is kept a step later. It decays
/// quickly, because a string that snaps taut needs short substeps only for an instant.
pub const CONSTRAINT_SUBSTEP_DECAY: f64 = 0.95;

/// What the substeps are chosen from.
#[derive(SystemParam)]
pub struct Demands<'w> {
    quality: Res<'w, Quality>,
    solver: Res<'w, SolverSettings>,
    world: Res<'w, WorldSettings>,
    plugins: Res<'w, PluginNeeds>,
    memory: Res<'w, SolverMemory>,
    bodies: Res<'w, Bodies>,
    accumulators: Res<'w, Accumulators>,
    links: Res<'w, Links>,
    fluid: Res<'w, Fluid>,
    fields: Res<'w, Fields>,
    bottles: Res<'w, BottleStates>,
    shapes: Res<'w, BodyShapes>,
    followers: Res<'w, Followers>,
    clock: Res<'w, Clock>,
}

/// Sets the length of the coming substep. The first one also plans the step.
pub fn choose_substep(
    demands: Demands,
    mut substep: ResMut<Substep>,
    mut totals: ResMut<StepTotals>,
) {
    let (Demands { quality, solver, world, memory, bodies, accumulators, links, .. }, compromises) =
        (&demands, &mut totals.compromises);
    if substep.number == 0 {
        *substep = demands.plan(compromises);
    }
    substep.step_left -= substep.rules.substep;
    let mut rate = f64::from(substep.planned) / solver.step;
    let mut for_whip = 0.0;
    if solver.substeps.is_none() {
        let (balls, settings) =
            ((bodies.balls(), &accumulators[..]), (&**world, &**memory, &**quality));
        rate = rate.max(gravitation::substep_rate(balls, settings, &substep, compromises));
        let charged = (bodies.balls(), &demands.fields.charges[..]);
        rate = rate
            .max(charges::substep_rate(charged, settings, &substep, compromises))
            .max(demands.fields.rate);
        if substep.number == 0 {
            for_whip = memory.for_whip;
        } else if !links.constraints.is_empty() {
            let needed =
                joints::substeps::for_constraints(links, &bodies.all, solver.step, quality);
            compromises.note_if(needed.is_far_short(), Compromise::CoarseLinks);
            substep.for_constraints = substep.for_constraints.max(needed.granted);
            // A small rise can wait for the next step, since uneven substeps cost accuracy.
            rate = rate.max(substep.for_constraints / 1.5 / solver.step);
            for_whip = needed.for_whip;
        }
    }
    rate = rate.max(for_whip / solver.step) * quality.refinement;
    // What is left is cut evenly, so that the step does not end on a sliver.
    substep.rules.substep = substep.step_left / (substep.step_left * rate - 1e-6).ceil().max(1.0);
    substep.number += 1;
    substep.rules.impact_budget = quality.iterations(substep.crowd);
    // A contact sinks as h² / iterations, so the short substeps of a close pass need fewer of those.
    // Those of links keep them, since they come with a greater load.
    let planned = substep.for_constraints.max(for_whip).max(substep.planned.into());
    let needed =
        f64::from(substep.budget) * (planned * substep.rules.substep / solver.step).powi(2);
    substep.rules.budget = (needed.round() as u32).max(quality.min_iterations).min(substep.budget);
}

impl Demands<'_> {
    fn plan(&self, compromises: &mut Compromises) -> Substep {
        let Self { quality, solver, world, memory, .. } = self;
        let crowd = memory.supported as usize + self.links.ball_count;
        let has_jammed = memory.compromises.has(Compromise::StalledImpacts);
        let mut rules = Rules {
            step: solver.step,
            substep: 0.0,
            lead: if solver.integrator == Integrator::Verlet { 0.5 } else { 1.0 },
            budget: quality.iterations(crowd),
            impact_budget: quality.iterations(crowd),
            contact_work: quality.contact_work as u32,
            // A run that has jammed once is likely to jam in every substep, so it is not waited for again.
            stalled_impacts: if has_jammed { 0 } else { quality.stalled_impacts },
            has_jammed: false,
            world: Material { restitution: world.restitution, friction: world.friction },
            merging: world.merge,
            pile_iterations: None,
        };
        // A pile packs its masses and one friction once a step. The masses of wet balls change in each substep.
        let has_wet_balls = self.fluid.wet.iter().any(|wet| wet.index < self.bodies.ball_count);
        let is_piled = !self.plugins.removes_balls
            && !has_wet_balls
            && self.shapes.roughness.each.is_empty()
            && pile::is_wanted(&rules, memory.warm_start.len(), memory.pile_iterations.is_some());
        let for_loads = self.for_loads(&rules, crowd, compromises);
        let chosen = || {
            let for_loads = for_loads / if is_piled { PILE_ITERATIONS.1 } else { 1.0 };
            let for_forces = self.for_forces(&rules, is_piled, compromises);
            let for_curves = curves::for_curves(
                (self.bodies.balls(), &self.shapes.walls),
                solver.step,
                (crowd, quality),
            );
            let for_links = self.for_links_and_bottles(compromises);
            let needed = for_loads.max(for_forces).max(for_curves).max(for_links);
            // Each change makes a pile settle anew, so the count falls only when it is well too high.
            let last = f64::from(memory.planned);
            if (0.7 * last..last).contains(&needed) { memory.planned } else { needed.ceil() as u32 }
        };
        // With fewer substeps, water would not be less exact but would explode.
        let planned =
            solver.substeps.map_or_else(chosen, |count| count as u32).max(self.for_water());
        rules.pile_iterations = is_piled.then(|| pile_iterations(for_loads, planned, memory));
        Substep {
            rules,
            budget: rules.budget,
            crowd,
            number: 0,
            planned,
            step_left: solver.step,
            for_constraints: 0.0,
        }
    }

    /// A load sinks a contact by sinking · stress · h² radii.
    fn overlap_in_one_substep(&self, rules: &Rules) -> f64 {
        resting::sinking(rules) * self.memory.stress * rules.step.powi(2)
    }

    fn for_loads(&self, rules: &Rules, crowd: usize, compromises: &mut Compromises) -> f64 {
        let in_one_substep = self.overlap_in_one_substep(rules);
        let wanted = (in_one_substep / self.quality.allowed(self.quality.overlap, crowd)).sqrt();
        // Where each substep may take many iterations, those bear a load more cheaply than substeps do.
        let most = self.quality.max_load_substeps
            / if rules.budget >= AMPLE_ITERATIONS { 2.0 } else { 1.0 };
        let granted = wanted.min(most);
        let overlap = in_one_substep / granted.max(self.memory.planned.into()).powi(2);
        compromises.note_if(overlap > NOTABLE_OVERLAP, Compromise::Overlap);
        granted
    }

    fn for_forces(&self, rules: &Rules, is_piled: bool, compromises: &mut Compromises) -> f64 {
        let quality = &self.quality;
        let fall = quality.allowed(quality.fall, self.bodies.ball_count);
        let rate = rate_for_forces(&self.accumulators, fall, is_piled && self.memory.is_calm);
        let wanted = rules.step * rate.max(self.rate_for_drag_on_held());
        // Substeps cost little in a small scene. A large one takes as many for the sake of a small
        // crowd, as long as they make a difference to how it stands.
        let fewest = if self.bodies.ball_count <= quality.small_scene {
            quality.min_substeps
        } else if rules.budget >= AMPLE_ITERATIONS && wanted > 1.0 {
            (self.overlap_in_one_substep(rules) / NEGLIGIBLE_OVERLAP)
                .sqrt()
                .min(quality.min_substeps)
        } else {
            1.0
        };
        let most = quality.substeps(self.bodies.ball_count);
        compromises.note_if(wanted > 2.0 * most, Compromise::CoarseFall);
        wanted.min(most).max(fewest)
    }

    /// The drag on a light body may hold back a heavy one, as a parachute does, so none of those is left out of a mean.
    fn rate_for_drag_on_held(&self) -> f64 {
        let WorldSettings { drag, quadratic_drag, .. } = *self.world;
        let balls = if drag + quadratic_drag > 0.0 { self.bodies.balls() } else { &[] };
        let rate = |ball: &Body| {
            (drag + quadratic_drag * ball.motion.velocity.length()) * ball.inverse_mass
        };
        let is_held = |ball: &&Body| ball.is_hindered || ball.support.acceleration != DVec2::ZERO;
        balls.iter().filter(is_held).map(rate).fold(0.0, f64::max) / HELD_SLOWING
    }

    fn for_links_and_bottles(&self, compromises: &mut Compromises) -> f64 {
        let (bodies, step) = (self.bodies.balls(), self.solver.step);
        let for_springs = joints::substeps::for_springs(&self.links, bodies, step, &self.quality);
        compromises.note_if(for_springs.is_far_short(), Compromise::CoarseLinks);
        let for_bottles = bottles::transfer::substeps_for(
            self.bodies.bottles(),
            &self.bottles.each,
            bodies,
            step,
        );
        let for_paths = paths::substeps_for(&self.followers, &self.bodies, self.clock.time, step);
        for_springs
            .granted
            .max(self.memory.for_constraints)
            .max(joints::substeps::for_swinging(&self.links, &self.bodies.all, step, &self.quality))
            .max(for_bottles)
            .max(for_paths)
            .max(self.for_plates())
    }

    /// The turning of a plate is exact in flight, but a resting contact takes it to be small.
    fn for_plates(&self) -> f64 {
        let plates = self.shapes.plates.bodies().map(|index| &self.bodies.all[index]);
        let resting_turn =
            self.quality.allowed(self.quality.turn, self.shapes.plates.bodies().len());
        let rates = plates.map(|body| {
            body.motion.spin.abs()
                / if body.support.contacts > 0 { resting_turn } else { FLYING_TURN }
        });
        (self.solver.step * rates.fold(0.0, f64::max))
            .min(self.quality.substeps(self.bodies.ball_count))
    }

    fn for_water(&self) -> u32 {
        let Self { fluid, world, .. } = self;
        if fluid.entities.is_empty() {
            return 0;
        }
        let inverse_masses = fluid.wet.iter().map(|wet| wet.inverse_masses.x);
        let inverse_area = inverse_masses.fold(0.0, f64::max) * WATER_DENSITY * world.thickness;
        let rate =
            fluid.water.iter().map(|pool| pool.substep_rate(inverse_area)).fold(0.0, f64::max);
        (self.solver.step * rate).min(fluid::prepare::MOST_SUBSTEPS).ceil() as u32
    }
}

/// The most iterations that the present kick may take.
pub fn iterations_allowed(world: &World) -> u32 {
    let Substep { rules, .. } = world.resource();
    if rules.is_piled() {
        return rules.iterations();
    }
    // The budget was set for the last step's contacts, and many more may have formed at once.
    let groups = world.resource::<BroadPhase>().groups().iter();
    let contacts: usize = groups.map(|group| group.contacts.len()).sum();
    let crowd = contacts.min(world.resource::<Bodies>().ball_count);
    rules.budget.min(world.resource::<Quality>().iterations(crowd / 2))
}

/// In a pile, k iterations in each kick bear a load as k substeps would, and cost far less.
fn pile_iterations(for_loads: f64, substeps: u32, memory: &SolverMemory) -> f64 {
    let last = memory.pile_iterations.unwrap_or(1.0) * f64::from(memory.planned);
    let iterations = last.clamp(for_loads, for_loads * PILE_HYSTERESIS) / f64::from(substeps);
    iterations.clamp(PILE_ITERATIONS.0, 2.0 * PILE_ITERATIONS.1)
}

/// Substeps a second. Flight under steady forces is exact at any rate, so only balls that are
/// driven or can touch ask for any. Those buried in a calm pile do not fall.
fn rate_for_forces(accumulators: &Accumulators, fall: f64, is_calm: bool) -> f64 {
    let blocks = parallel::map_ranges(accumulators.len(), |range| {
        let (mut sum, mut most, mut count) = (0.0, 0.0, 0);
        for ball in &accumulators[range] {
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
    // One tiny ball gets a quarter of the rate it would like, so that it does not slow a whole scene.
    driven.fold(mean.sqrt().max(most.sqrt() / 4.0), f64::max)
}

/// Each contact's load as an acceleration in radii/s², in a mean that favours the largest: the sum
/// of their squares over their sum. The pile has made those two sums for its own.
pub fn stress(neighbours: &Neighbours, bodies: &[Body], links: &SolidLinks, of_pile: DVec2) -> f64 {
    let mut sums = of_pile;
    for group in neighbours.groups().iter().filter(|group| !group.is_of_corners()) {
        for contact in &group.contacts {
            let (pair, (a, b)) = (
                &group.pairs[contact.pair as usize],
                contact.point.sides(&bodies[group.balls.start..]),
            );
            // A net gives way under a load more than its contacts do, at any substep.
            let is_on_net = contact.point.kind.far_end().is_some()
                || group.is_of_balls() && (links.holds(pair.a) || links.holds(pair.b));
            if !is_on_net {
                let stress =
                    pair.warm_start.x * (a.inverse_mass + b.inverse_mass) / a.radius.min(b.radius);
                sums += DVec2::new(stress * stress, stress);
            }
        }
    }
    if sums.y > 0.0 { sums.x / sums.y } else { 0.0 }
}

/// A pile's stiffness falls smoothly and not by whole substeps, so it may fall twice as fast.
pub fn stress_decay(rules: &Rules) -> f64 {
    if rules.is_piled() { STRESS_DECAY * STRESS_DECAY } else { STRESS_DECAY }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{take_steps, world_of};

    #[test]
    fn a_wide_cloth_keeps_its_explicit_springs() {
        let mut world =
            world_of("[[cloth]]\nfrom = [0, 0]\nto = [3, 3]\nrows = 140\ncolumns = 140");
        take_steps(&mut world, 1);
        assert!(world.resource::<Links>().constraints.is_empty());
    }

    #[test]
    fn beads_that_attraction_holds_in_a_lump_are_not_treated_as_an_orbit() {
        let scene =
            "[world]\nattraction = 1\n[[bottle]]\nposition = [0, 0]\nsize = [1, 1.5]\nbeads = 9";
        let mut world = world_of(scene);
        take_steps(&mut world, 30);
        // Two of them in orbit at that distance would ask for 6,000.
        assert!(world.resource::<SolverMemory>().substeps < 600);
    }
}
