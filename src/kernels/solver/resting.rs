//! The resting contacts: those that last, and hold with a force.
//!
//! They are speculative and soft, as in Box2D v3. Across a gap, the first kick allows an approach
//! of gap / h and no more. In an overlap it aims at the Baumgarte speed β · overlap / h. Each kick
//! is warm started from the force of the last substep.
//!
//! The overlaps of a body that may be wedged are left to [`wedging`](super::wedging) instead.

use bevy::math::DVec2;

use super::formulas;
use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::neighbours::Pair;
use crate::kernels::collision::plates;
use crate::kernels::collision::shapes::Manifold;
use crate::kernels::rules::{self, Rules, SLOP};

/// The Baumgarte factor β: the share of an overlap that a substep pushes out.
pub const BAUMGARTE: f64 = 0.06;
/// The fastest push-out, in radii a step.
pub const MAX_PUSH_OUT: f64 = 0.03;
/// An overlap of more radii than this was put there, unless there is a load to explain it.
pub const DEEP: f64 = 0.2;
/// The share of its accumulated impulse that a contact gives up in each substep, if it has one
/// iteration. A tall pile oscillates and shakes itself apart unless this exceeds half of `BAUMGARTE`.
const COMPLIANCE: f64 = 0.06;

/// The overlap under a steady force F, in units of (F / m) h².
pub fn sinking(rules: &Rules) -> f64 {
    COMPLIANCE / BAUMGARTE / rules.stiffness()
}

/// The softness of the first kick. The relax pass has none.
pub fn softness(rules: &Rules) -> f64 {
    COMPLIANCE / (rules.stiffness() * rules.lead)
}

/// If a pair rests in this substep, the speed below which it does not bounce.
#[inline(always)]
fn restitution_threshold(
    pair: &Pair,
    manifold: &Manifold,
    bodies: &[Body],
    rules: &Rules,
) -> Option<f64> {
    let (Manifold { point, gap, pressing, bending, size }, h) = (manifold, rules.substep);
    let (a, b) = point.sides(bodies);
    let pressing = pressing
        + if a.is_ball() { 0.0 } else { plates::pressing_by_spin([a, b], *bending, rules) };
    let slop = SLOP * size;
    let threshold = if point.kind.is_stop() {
        f64::INFINITY
    } else {
        rules.resting_speed(a, b, gap.normal) + rules.smallest_bounce(pressing)
    };
    let parting = point.relative(bodies, |body| body.coasting).x;
    let closing = (rules::pressing(a, b, gap.normal) + pressing) * h + rules::push_out_speed(a, b);
    let noise = rules.rounding_speed(a, b) + SLOP * h * (a.pull.abs() + b.pull.abs()).max_element();
    let settling = parting.abs() <= threshold + noise && gap.width + (parting - closing) * h < slop;
    // Overlapping bodies that run into each other bounce first, unless their impacts never end.
    let is_collapsing = [a, b].iter().all(|body| body.support.is_collapsing || !body.is_movable());
    // Elastic plates and bottles that part after a graze need no push, which would give them energy.
    let flies_free = || !a.is_ball() && parting > threshold && rules.are_elastic(a, b);
    let sunk = gap.width < -slop
        && (parting >= -threshold && !flies_free()
            || is_collapsing
            || plates::is_wedged([a, b], gap.width / size, rules));
    let is_jammed =
        gap.width < slop && [a, b].iter().all(|body| body.support.is_jammed || !body.is_movable());
    (pair.warm_start.x > 0.0 || sunk || settling || is_jammed).then(|| {
        // Between the kicks a resting ball makes a tiny hop. Neither that nor the solver's residual
        // under a heavy load must pass for an impact.
        let hop = (b.pull - a.pull).dot(gap.normal).abs();
        let load = pair.warm_start.x * (a.inverse_mass + b.inverse_mass);
        threshold.max(rules.smallest_bounce(hop.max(load))) + noise
    })
}

/// The contact of a pair, if it rests in this substep, with the target of its first kick.
#[inline(always)]
pub fn contact(
    pair: &Pair,
    manifold: Manifold,
    bodies: &mut [Body],
    rules: &Rules,
) -> Option<Contact> {
    let restitution_threshold = restitution_threshold(pair, &manifold, bodies, rules)?;
    let (Manifold { point, gap, mut bending, size, .. }, h) = (manifold, rules.substep);
    let ((a, b), mass) = (point.sides(bodies), point.effective_mass(bodies));
    if !mass.normal.is_finite() {
        return None;
    }
    // The constraint is on the mean velocity of the flight, which is its first plus ½ a h.
    let gained = point.relative(bodies, |body| Motion { velocity: body.acceleration, spin: 0.0 })
        * (h / 2.0);
    let friction = if point.kind.is_stop() { 0.0 } else { rules.material(a, b).friction };
    let mut correction = 0.0;
    let parting = if gap.width > 0.0 {
        -gap.width / h
    } else {
        let is_rigid = point.kind.is_of_corner();
        let softness = if is_rigid { 0.0 } else { softness(rules) };
        let yielded = softness * pair.warm_start.x * h * rules.lead / mass.normal;
        let fastest = MAX_PUSH_OUT * size / rules.step;
        let push_out = formulas::push_out_speed(-gap.width, BAUMGARTE / h, yielded, fastest);
        if plates::is_wedged([a, b], gap.width / size, rules)
            && -gap.width * BAUMGARTE / h > 4.0 * yielded
        {
            // No load explains this overlap. The contact only stops the approach, which no other can contradict.
            (correction, bending) = (push_out * h, 0.0);
            for index in point.bodies {
                let body = &mut bodies[index as usize];
                body.support.is_wedged = body.plate.is_some();
            }
            0.0
        } else if push_out > 0.0 && (a.is_hindered || b.is_hindered) && !is_rigid {
            correction = push_out * h;
            yielded
        } else {
            for index in point.bodies {
                let body = &mut bodies[index as usize];
                if body.is_movable() {
                    body.support.push_out = body.support.push_out.max(push_out);
                }
            }
            yielded + push_out
        }
    };
    Some(Contact {
        target: DVec2::new(parting - bending * h / 2.0, -point.belt) - gained,
        restitution_threshold,
        correction,
        is_on_face: gap.curvature == 0.0,
        ..Contact::new(point, mass, friction)
    })
}

/// Aims the second kick of a contact that lasts, and returns its warm start.
#[inline(always)]
pub fn after_flight(
    contact: &mut Contact,
    pair: &Pair,
    Manifold { point, gap, size, .. }: Manifold,
    bodies: &[Body],
    rules: &Rules,
) -> Option<DVec2> {
    let ((a, b), threshold, h) =
        (point.sides(bodies), contact.restitution_threshold, rules.substep);
    let (parting, mass) =
        (point.relative(bodies, |body| body.coasting).x, point.effective_mass(bodies));
    let disturbed = a.impacts + b.impacts > 0 || contact.impulse.x == 0.0;
    let knocked_open =
        disturbed && (parting > threshold || (gap.width > 0.0 && parting < -threshold));
    // Past the end of a face the normal leans back, and a kick along it would brake.
    let slid_off = contact.is_on_face && gap.curvature > 0.0 && gap.width > -SLOP * size;
    // The point of a plate that has its place now may be on another face.
    let is_another =
        point.jacobian.eccentricities.is_some() && point.normal().dot(contact.point.normal()) < 0.9;
    if knocked_open || slid_off || is_another || !mass.normal.is_finite() {
        return None;
    }
    contact.target = DVec2::new(-gap.width.max(0.0) / h, -point.belt);
    let was_put_there = gap.width < -DEEP * size
        && pair.warm_start.x * h < contact.mass.normal * rules::push_out_speed(a, b);
    if was_put_there {
        // In a crowd the iterations would leave some of the push-out behind as real speed. So all of
        // it is taken back at once, along the normal that it was given on.
        return Some(pair.warm_start * h - contact.impulse);
    }
    (contact.point, contact.mass) = (point, mass);
    Some(pair.warm_start * (h * (1.0 - rules.lead)))
}
