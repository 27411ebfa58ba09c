//! Coulomb's law. It has the form of Newton's, so it goes through the same sums.

use bevy::prelude::*;

use super::gravitation::inverse_square_rate;
use crate::kernels::body::Body;
use crate::kernels::gravitation::{self, Attractor, DIRECT_LIMIT, Scratch};
use crate::model::{SolverSettings, Source, WorldSettings};
use crate::physics::state::*;

/// A charge as it will be after coasting for so long.
fn source(body: &Body, charge: f64, world: &WorldSettings, ahead: f64) -> Attractor {
    let position = body.position + body.motion.velocity * ahead;
    Attractor::new(position, world.coulomb * charge, body.radius, body.core_radius() > 0.0)
}

/// F = k q₁ q₂ r / (r² + softening²)^1.5, away from a like charge.
pub fn apply_coulomb(
    (world, solver, fields): (Res<WorldSettings>, Res<SolverSettings>, Res<Fields>),
    (substep, bodies): (Res<Substep>, Res<Bodies>),
    (mut balls, mut memory): (ResMut<Accumulators>, ResMut<SolverMemory>),
    mut scratch: Local<Scratch>,
) {
    if fields.charges.len() < 2 || world.coulomb == 0.0 {
        return;
    }
    let of_each = |&(slot, charge): &(usize, f64)| {
        source(&bodies.all[slot], charge, &world, substep.to_middle())
    };
    let sources: Vec<Attractor> = fields.charges.iter().map(of_each).collect();
    let sums =
        gravitation::accelerations(&sources, world.softening, solver.opening_angle, &mut scratch);
    let mut stiffness = 0.0;
    for (&(slot, charge), &sum) in fields.charges.iter().zip(sums) {
        let (force, body) = (-charge * sum, &bodies.all[slot]);
        balls.add(slot, Source::Charges, force, substep.rules.substep);
        stiffness +=
            force.length_squared() * (body.inverse_mass / body.radius.max(world.softening)).powi(2);
    }
    if sources.len() > DIRECT_LIMIT {
        let of_attraction = if world.attraction > 0.0 { memory.attraction_stiffness } else { 0.0 };
        memory.attraction_stiffness = (stiffness / sources.len() as f64).sqrt().max(of_attraction);
    }
}

/// The substeps a second that the charges need just now.
pub fn substep_rate(
    (bodies, charges): (&[Body], &[(usize, f64)]),
    settings: (&WorldSettings, &SolverMemory, &Quality),
    substep: &Substep,
    compromises: &mut Compromises,
) -> f64 {
    let (world, charges) = (settings.0, &charges[..charges.len().min(DIRECT_LIMIT + 1)]);
    if charges.len() < 2 || world.coulomb == 0.0 {
        return 0.0;
    }
    let sources: Vec<_> =
        charges.iter().map(|&(slot, charge)| source(&bodies[slot], charge, world, 0.0)).collect();
    let coupling = |a: usize, b: usize| {
        (sources[a].gm * charges[b].1).abs()
            * (bodies[charges[a].0].inverse_mass + bodies[charges[b].0].inverse_mass)
    };
    inverse_square_rate(
        (&sources, charges.iter().map(|each| &bodies[each.0])),
        coupling,
        settings,
        substep,
        compromises,
    )
}
