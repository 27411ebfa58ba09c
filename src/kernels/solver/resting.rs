//! The resting contacts of a ball with balls and walls: those that last, and hold with a force.
//!
//! They are speculative and soft, as in Box2D v3. Across a gap, the first kick allows an approach
//! of gap / h and no more. In an overlap it aims at the Baumgarte speed β · overlap / h. Each kick
//! is warm started from the force of the last substep.
//!
//! A ball that links or water hold may be wedged, and a speed that it cannot take up would build a
//! force without limit. Its overlaps are removed by position projection instead.

use bevy::math::DVec2;

use super::iteration::Jacobian;
use super::{formulas, impulse};
use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::contact::{BallPoint, Contact};
use crate::kernels::collision::neighbours::{Group, Pair, State};
use crate::kernels::collision::sides::Sides;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Gap;
use crate::kernels::prefetch::{AHEAD, prefetch};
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

impl<S: Sides> Jacobian<S> for BallPoint {
    #[inline(always)]
    fn relative(&self, sides: &mut S, motion: impl Fn(&Body) -> Motion) -> DVec2 {
        let (a, b) = sides.bodies(self.a, self.b);
        motion(a).relative(&motion(b), self.axes)
    }

    #[inline(always)]
    fn apply(&self, sides: &mut S, impulse: DVec2) {
        let (a, b) = sides.bodies(self.a, self.b);
        impulse::apply(a, b, self.axes, impulse);
    }

    #[inline(always)]
    fn record(&self, sides: &mut S, impulse: DVec2) {
        let (a, b) = sides.bodies(self.a, self.b);
        impulse::record(a, b, self.axes, impulse);
    }
}

/// If a pair rests in this substep, the speed below which it does not bounce.
fn restitution_threshold(
    pair: &Pair,
    a: &Body,
    b: &Body,
    gap: &Gap,
    turning_acceleration: f64,
    rules: &Rules,
) -> Option<f64> {
    let (slop, h) = (SLOP * a.radius.min(b.radius), rules.substep);
    // A wall that turns can press on a ball with no force at all.
    let swept = (-turning_acceleration).max(0.0);
    let threshold = rules.resting_speed(a, b, gap.axes.normal) + rules.smallest_bounce(swept);
    let parting = a.coasting.relative(&b.coasting, gap.axes).x;
    let closing =
        (rules::pressing(a, b, gap.axes.normal) + swept) * h + rules::push_out_speed(a, b);
    let noise =
        rules::rounding_speed(a, b) + SLOP * h * (a.pull.abs() + b.pull.abs()).max_element();
    let settling = parting.abs() <= threshold + noise && gap.width + (parting - closing) * h < slop;
    // Overlapping bodies that run into each other bounce first, unless their impacts never end.
    let is_collapsing = [a, b].iter().all(|body| body.support.is_collapsing || !body.is_movable());
    let sunk = gap.width < -slop && (parting >= -threshold || is_collapsing);
    (pair.warm_start.x > 0.0 || sunk || settling).then(|| {
        // Between the kicks a resting ball makes a tiny hop. Neither that nor the solver's residual
        // under a heavy load must pass for an impact.
        let hop = (b.pull - a.pull).dot(gap.axes.normal).abs();
        let load = pair.warm_start.x * (a.inverse_mass + b.inverse_mass);
        threshold.max(rules.smallest_bounce(hop.max(load))) + noise
    })
}

/// Finds the pairs that rest, and starts their first kick.
pub fn find(sides: &mut impl Sides, group: &mut Group, rules: &Rules) {
    let h = rules.substep;
    group.contacts.clear();
    for (order, &index) in group.unpacked.iter().enumerate() {
        if let Some(&ahead) = group.unpacked.get(order + AHEAD) {
            let Pair { a, b, .. } = group.pairs[ahead as usize];
            group
                .unpacked
                .get(order + 2 * AHEAD)
                .inspect(|&&later| prefetch(&group.pairs[later as usize].a));
            sides.expect(a, b);
        }
        let pair = &mut group.pairs[index as usize];
        pair.state = State::Free;
        if pair.warm_start.x == 0.0 && sides.are_apart(pair.a, pair.b, rules) {
            continue;
        }
        if sides.is_hidden(pair.a, pair.b) {
            pair.warm_start = DVec2::ZERO;
            continue;
        }
        let gap = sides.gap(pair.a, pair.b);
        let turning_acceleration = sides.turning_acceleration(pair.a, pair.b, gap.axes);
        let (a, b) = sides.bodies(pair.a, pair.b);
        let threshold = restitution_threshold(pair, a, b, &gap, turning_acceleration, rules);
        let Some(restitution_threshold) = threshold else { continue };
        (pair.state, pair.contact, pair.met) = (State::Resting, group.contacts.len() as u32, true);
        group.has_warm_start = true;
        let point = BallPoint {
            a: pair.a,
            b: pair.b,
            pair: index,
            axes: gap.axes,
            restitution_threshold,
            correction: 0.0,
            is_on_face: gap.curvature == 0.0,
        };
        let mass = impulse::effective_mass(a, b, gap.axes);
        let mut contact = Contact::new(point, mass, rules.material(a, b).friction);
        let warm_start = pair.warm_start * (h * rules.lead);

        let parting = if gap.width > 0.0 {
            -gap.width / h
        } else {
            let yielded = softness(rules) * warm_start.x / mass.normal;
            let fastest = MAX_PUSH_OUT * a.radius.min(b.radius) / rules.step;
            let push_out = formulas::push_out_speed(-gap.width, BAUMGARTE / h, yielded, fastest);
            if push_out > 0.0 && (a.is_hindered || b.is_hindered) {
                contact.point.correction = push_out * h;
                yielded
            } else {
                for body in [&mut *a, &mut *b].into_iter().filter(|body| body.is_movable()) {
                    body.support.push_out = body.support.push_out.max(push_out);
                }
                yielded + push_out
            }
        };
        // Sliding a distance s over a curved surface opens the gap by s² · curvature / 2.
        let sliding = gap.axes.resolve(b.coasting.velocity - a.coasting.velocity).y;
        let opening = (sliding * sliding * gap.curvature + turning_acceleration) * h / 2.0;
        // The constraint is on the mean velocity of the flight, which is its first plus ½ a h.
        let gained = gap.axes.resolve(b.acceleration - a.acceleration) * (h / 2.0);
        contact.target = DVec2::new(parting - opening, 0.0) - gained;
        contact.push(sides, warm_start);
        group.contacts.push(contact);
    }
}

/// After the flight, moves wedged balls a little way out of their overlaps. They gain no speed.
pub fn correct_overlaps(group: &Group, balls: &mut [Body], walls: &Walls) {
    for Contact { point, .. } in
        group.contacts.iter().filter(|contact| contact.point.correction > 0.0)
    {
        let (first, way) = (point.a as usize, point.axes.normal * point.correction);
        if group.is_walls() {
            if balls[first].is_movable() {
                walls.displace(&mut balls[first], -way);
            }
        } else {
            let second = point.b as usize;
            let (of_first, of_second) = (balls[first].inverse_mass, balls[second].inverse_mass);
            walls.displace(&mut balls[first], -way * (of_first / (of_first + of_second)));
            walls.displace(&mut balls[second], way * (of_second / (of_first + of_second)));
        }
    }
}

/// After the flight, drops the contacts that have ended, and starts the second kick of the rest.
pub fn begin_relaxing(sides: &mut impl Sides, group: &mut Group, rules: &Rules) {
    let Group { pairs, contacts, .. } = group;
    contacts.retain_mut(|contact| {
        let BallPoint { a, b, pair, restitution_threshold: threshold, is_on_face, .. } =
            contact.point;
        let (pair, gap) = (&mut pairs[pair as usize], sides.gap(a, b));
        let is_hidden = sides.is_hidden(a, b);
        let (a, b) = sides.bodies(a, b);
        let parting = a.coasting.relative(&b.coasting, gap.axes).x;
        let disturbed = a.impacts + b.impacts > 0 || contact.impulse.x == 0.0;
        let knocked_open =
            disturbed && (parting > threshold || (gap.width > 0.0 && parting < -threshold));
        // Past the end of a face the normal leans back, and a kick along it would brake.
        let slid_off = is_on_face && gap.curvature > 0.0 && gap.width > -SLOP * a.radius;
        if knocked_open || slid_off || is_hidden {
            pair.warm_start = DVec2::ZERO;
            return false;
        }
        let was_put_there = gap.width < -DEEP * a.radius.min(b.radius)
            && pair.warm_start.x * rules.substep
                < contact.mass.normal * rules::push_out_speed(a, b);
        let impulse = if was_put_there {
            // In a crowd the iterations would leave some of the push-out behind as real speed. So
            // all of it is taken back at once, along the normal that it was given on.
            pair.warm_start * rules.substep - contact.impulse
        } else {
            (contact.point.axes, contact.mass) =
                (gap.axes, impulse::effective_mass(a, b, gap.axes));
            pair.warm_start * (rules.substep * (1.0 - rules.lead))
        };
        contact.push(sides, impulse);
        contact.trend = DVec2::ZERO;
        contact.target = DVec2::new(-gap.width.max(0.0) / rules.substep, 0.0);
        true
    });
}

/// Keeps each contact's mean force as the next warm start, and notes how it supports its bodies.
/// Books the second kick, and returns its work.
pub fn store_impulses(sides: &mut impl Sides, group: &mut Group, rules: &Rules) -> DVec2 {
    let (rate, mut work) = (rules.substep.recip(), DVec2::ZERO);
    for contact in &mut group.contacts {
        work += contact.book(sides);
        let (BallPoint { a, b, pair, axes, .. }, force) = (contact.point, contact.impulse * rate);
        group.pairs[pair as usize].warm_start = force;
        if force.x > 0.0 {
            let ((a, b), force) = (sides.bodies(a, b), axes.normal.rotate(force));
            for (body, force) in [(a, -force), (b, force)] {
                body.support.acceleration += force * body.inverse_mass;
                body.support.contacts = body.support.contacts.saturating_add(1);
            }
        }
    }
    work
}
