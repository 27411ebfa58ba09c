//! Mutual attraction, and the substeps that it asks for.

use bevy::prelude::*;
use rayon::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::gravitation::{self, Attractor, DIRECT_LIMIT, Movement, Scratch};
use crate::kernels::parallel::{self, BLOCK};
use crate::model::{SolverSettings, Source, WorldSettings};
use crate::physics::state::{
    Accumulator, Accumulators, Bodies, Compromise, Compromises, Quality, SolverMemory, Substep,
};

/// Lists whose memory is kept from one substep to the next.
#[derive(Default)]
pub struct Lists {
    slots: Vec<usize>,
    attractors: Vec<Attractor>,
    scratch: Scratch,
}

/// The slots of the balls that take part.
fn members(balls: &[Accumulator]) -> impl Iterator<Item = usize> {
    (0..balls.len()).filter(|&slot| balls[slot].attracts)
}

/// A ball as it will be after coasting for so long.
fn attractor(body: &Body, ball: &Accumulator, world: &WorldSettings, ahead: f64) -> Attractor {
    let position = body.position + body.motion.velocity * ahead;
    Attractor::new(position, world.attraction * ball.mass, body.radius, body.collides)
}

/// F = G m₁ m₂ r / (r² + softening²)^1.5
///
/// The force is taken where the balls will be halfway through the substep. Held for the whole
/// parabola, that makes Verlet's drift–kick–drift, whose orbits neither gain nor lose energy.
pub fn apply_attraction(
    (world, solver): (Res<WorldSettings>, Res<SolverSettings>),
    (substep, bodies): (Res<Substep>, Res<Bodies>),
    mut balls: ResMut<Accumulators>,
    mut memory: ResMut<SolverMemory>,
    mut lists: Local<Lists>,
) {
    if world.attraction == 0.0 {
        return;
    }
    let Lists { slots, attractors, scratch } = &mut *lists;
    if substep.number == 1 {
        let blocks = parallel::map_ranges(balls.len(), |block| -> Vec<usize> {
            block.filter(|&slot| balls[slot].attracts).collect()
        });
        *slots = blocks.concat();
    }
    let (bodies, ahead) = (bodies.balls(), substep.to_middle());
    let in_slot = |slot: usize| attractor(&bodies[slot], &balls[slot], &world, ahead);
    parallel::fill(attractors, slots.len(), |index| in_slot(slots[index]));
    let accelerations =
        gravitation::accelerations(attractors, world.softening, solver.opening_angle, scratch);

    let blocks = balls.blocks(Source::Attraction, substep.rules.substep).enumerate();
    let stiffnesses = parallel::map(blocks, parallel::grain(slots.len()), |(number, mut block)| {
        let own = parallel::places_in_block(slots, number, |&slot| slot);
        let mut sum = 0.0;
        for (slot, acceleration) in slots[own.clone()].iter().zip(&accelerations[own]) {
            let Accumulator { mass, radius, .. } = block.balls[slot % BLOCK];
            block.add(slot % BLOCK, mass * acceleration);
            // The pull changes over the softening length, or over the radius.
            sum += acceleration.length_squared() / radius.max(world.softening).powi(2);
        }
        sum
    });
    memory.attraction_stiffness =
        (stiffnesses.into_iter().sum::<f64>() / slots.len().max(1) as f64).sqrt();
}

/// The substeps a second that attraction needs just now.
pub fn substep_rate(
    (bodies, balls): (&[Body], &[Accumulator]),
    settings: (&WorldSettings, &SolverMemory, &Quality),
    substep: &Substep,
    compromises: &mut Compromises,
) -> f64 {
    let world = settings.0;
    if world.attraction == 0.0 {
        return 0.0;
    }
    let slots: Vec<usize> = members(balls).take(DIRECT_LIMIT + 1).collect();
    let attractors: Vec<_> =
        slots.iter().map(|&slot| attractor(&bodies[slot], &balls[slot], world, 0.0)).collect();
    let coupling = |a: usize, b: usize| attractors[a].gm + attractors[b].gm;
    inverse_square_rate(
        (&attractors, slots.iter().map(|&slot| &bodies[slot])),
        coupling,
        settings,
        substep,
        compromises,
    )
}

/// That of any inverse-square force between these bodies. `coupling` gives a pair's relative acceleration at one metre.
pub fn inverse_square_rate<'a>(
    (attractors, bodies): (&[Attractor], impl Iterator<Item = &'a Body>),
    coupling: impl Fn(usize, usize) -> f64,
    (world, memory, quality): (&WorldSettings, &SolverMemory, &Quality),
    substep: &Substep,
    compromises: &mut Compromises,
) -> f64 {
    let (step, count) = (substep.rules.step, attractors.len() as f64);
    if attractors.len() > DIRECT_LIMIT {
        // A typical body falls a fiftieth of its softening, or of its radius, in a substep.
        let (wanted, most) =
            ((memory.attraction_stiffness / 0.04).sqrt(), quality.max_tree_substeps / step);
        compromises.note_if(wanted > most, Compromise::ClosePass);
        return wanted.min(most);
    }
    // The work of a step is bounded, so more bodies get coarser and fewer substeps.
    if f64::from(substep.number) * (count * count + 20.0) > quality.attraction_work {
        compromises.note_if(true, Compromise::ClosePass);
        return 0.0;
    }
    let movement = |body: &Body| Movement {
        velocity: body.motion.velocity,
        is_supported: body.support.contacts > 0,
    };
    let (movements, turn): (Vec<_>, _) =
        (bodies.map(movement).collect(), quality.orbit_angle * (count / 8.0).max(1.0));
    gravitation::substep_rate(attractors, &movements, world.softening, turn, coupling)
        .min(1e12 / step)
}
