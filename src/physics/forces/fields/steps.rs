//! Takes a body that has links over a step of a potential, at the edge of a field.
//!
//! The step gives it a blow, which its rods and joints pass on. So it is refracted as `kernels::fields::edges` says,
//! but with the effective mass of all that they join to it.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::fields::edges::{self, Edge};
use crate::kernels::fields::{Scratch, TestBody};
use crate::kernels::joints::Reaction;
use crate::model::Clock;
use crate::physics::state::*;

/// With less than this share of its own inverse mass, a body is moved by a motor or a path, which no step stops.
const MIN_MOBILITY: f64 = 1e-8;

/// Call after the last change of positions in a substep, since a position correction may cross an edge too.
pub fn refract_linked_bodies(
    (mut fields, mut bodies, mut links): (ResMut<Fields>, ResMut<Bodies>, ResMut<Links>),
    (substep, clock): (Res<Substep>, Res<Clock>),
) {
    let (bodies, h) = (&mut bodies.all, substep.rules.substep);
    for each in fields.external.iter_mut().filter(|each| each.field.has_potential()) {
        let Some(region) = each.field.region else { continue };
        for member in &mut each.members {
            let (slot, body) = (member.slot, &bodies[member.slot]);
            if !body.is_hindered || region.contains(body.position) == member.was_inside {
                continue;
            }
            let (edge, outward) =
                (Edge::nearest(region, body.position), if member.was_inside { 1.0 } else { -1.0 });
            let position = edge.beside(body.position, true);
            let at_edge = TestBody { position, ..member.as_test_body(body, substep.start(&clock)) };
            let rise = -outward * each.field.effect(at_edge, &mut Scratch::default()).potential;
            let across = outward * edge.outward_normal();
            let blow = [(slot as u32, across.extend(0.0))];
            let reaction = links.constraints.reaction(&blow, false, (bodies, h), &substep.rules);
            let before = edge.beside(body.position, member.was_inside);
            let step = Step { across, rise, depth: across.dot(body.position - before) };
            let (impulse, is_across) = step.refract(slot, &reaction, bodies);
            links.constraints.record(&reaction, impulse);
            member.impulse += across * impulse;
            if is_across {
                member.was_inside ^= true;
            } else {
                bodies[slot].position = edge.beside(bodies[slot].position, member.was_inside);
            }
        }
    }
}

struct Step {
    /// The unit normal of the edge, the way that the body has crossed it.
    across: DVec2,
    /// In joules.
    rise: f64,
    /// How far beyond the edge the body has come.
    depth: f64,
}

impl Step {
    /// Returns the step's impulse on the body, and whether the body has the energy to get across.
    fn refract(&self, slot: usize, reaction: &Reaction, bodies: &mut [Body]) -> (f64, bool) {
        let own = (slot as u32, self.across.extend(0.0));
        let parts = || reaction.impulses.iter().copied().chain([own]);
        let sum = |of: fn(&Body) -> DVec3| -> f64 {
            parts().map(|(body, part)| part.dot(of(&bodies[body as usize]))).sum()
        };
        let on_own: f64 =
            parts().filter(|part| part.0 == own.0).map(|part| part.1.dot(own.1)).sum();
        let inverse_mass = on_own * bodies[slot].inverse_mass;
        if on_own < MIN_MOBILITY || self.rise == 0.0 || !self.rise.is_finite() {
            return (0.0, true);
        }
        // The second kick is still to come, so this is the speed that the joints will leave it.
        let speed = sum(|body| body.motion.vector()) - reaction.motor_work;
        let beyond = edges::speed_beyond(speed, self.rise * inverse_mass).filter(|_| speed > 0.0);
        // One that is reflected goes back to the edge, with all that is joined to it, and leaves as fast as it came there.
        let pull = sum(|body| body.pull.extend(0.0));
        let at_edge = edges::speed_beyond(speed.abs(), pull * self.depth).unwrap_or(0.0);
        let impulse = (beyond.unwrap_or(-at_edge) - speed) / inverse_mass;
        let back = if beyond.is_some() { 0.0 } else { -self.depth / inverse_mass };
        for (body, part) in parts() {
            let body = &mut bodies[body as usize];
            let response = body.inverse_masses() * part;
            body.motion += response * impulse;
            body.coasting += response * impulse;
            body.position += response.truncate() * back;
            body.angle += response.z * back;
        }
        for &(body, part) in &reaction.impulses {
            bodies[body as usize].record_link(part * impulse);
        }
        (impulse, beyond.is_some())
    }
}
