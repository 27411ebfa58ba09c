//! Resting contacts: those that last, and hold with a force.
//!
//! A substep gives each contact its impulse in two kicks, one before the flight and one after, so
//! a ball on a floor makes an invisible hop in step with the substeps (the RATTLE scheme). The
//! flight between the kicks stays a free parabola, in which impacts remain exact.
//!
//! The first kick *holds*: it brings the surfaces to touching at the end of the flight, and eases
//! them out of any overlap. The second *relaxes*: it stops their approach, and takes back the speed
//! that the easing lent them. Each kick starts from the force of the last substep, and is corrected
//! by sweeping over the contacts one at a time (Gauss–Seidel).

mod iteration;

use bevy::math::DVec2;

pub use iteration::{Convergence, Residual, extrapolate, iterate};

use super::impulse;
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::neighbours::{Group, Pair, State};
use crate::kernels::collision::sides::Sides;
use crate::kernels::geometry::Gap;
use crate::kernels::prefetch::{AHEAD, prefetch};
use crate::kernels::rules::{self, Rules, SLOP};

/// The share of an overlap that a substep eases out.
pub const BAUMGARTE: f64 = 0.06;
/// The fastest easing, in radii a step.
pub const MAX_PUSH_OUT: f64 = 0.03;
/// An overlap of more radii than this comes from placing, unless there is a load to explain it.
pub const DEEP: f64 = 0.2;
/// The share of its load that a contact gives up in each substep. A tall pile rings and then
/// shakes itself apart unless this exceeds half of `BAUMGARTE`.
const COMPLIANCE: f64 = 0.06;

/// How far a steady load sinks a contact, over the distance (load / mass) h².
pub fn sinking(rules: &Rules) -> f64 {
    COMPLIANCE / BAUMGARTE / rules.firmness()
}

/// Whether a pair rests in this substep, and if so the speed below which it does not bounce.
fn rests(
    pair: &Pair,
    a: &Body,
    b: &Body,
    gap: &Gap,
    turning_acceleration: f64,
    rules: &Rules,
) -> Option<f64> {
    let (touch, h) = (SLOP * a.radius.min(b.radius), rules.substep);
    // A wall that turns can press on a ball with no force at all.
    let swept = (-turning_acceleration).max(0.0);
    let calm = rules.resting_speed(a, b, gap.axes.normal) + rules.smallest_bounce(swept);
    let parting = a.coasting.relative(&b.coasting, gap.axes).x;
    let closing =
        (rules::pressing(a, b, gap.axes.normal) + swept) * h + rules::push_out_speed(a, b);
    let still =
        rules::rounding_speed(a, b) + SLOP * h * (a.pull.abs() + b.pull.abs()).max_element();
    let settling = parting.abs() <= calm + still && gap.width + (parting - closing) * h < touch;
    // Overlapping bodies that run into each other bounce first, unless their impacts never end.
    let is_collapsing = [a, b].iter().all(|body| body.support.is_collapsing || !body.is_movable());
    let sunk = gap.width < -touch && (parting >= -calm || is_collapsing);
    (pair.warm_start.x > 0.0 || sunk || settling).then(|| {
        // Its own hop, and the sweeps' errors under its load, must not pass for impacts.
        let hop = (b.pull - a.pull).dot(gap.axes.normal).abs();
        let load = pair.warm_start.x * (a.inverse_mass + b.inverse_mass);
        calm.max(rules.smallest_bounce(hop.max(load))) + still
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
        let gap = sides.gap(pair.a, pair.b);
        let turning_acceleration = sides.turning_acceleration(pair.a, pair.b, gap.axes);
        let (a, b) = sides.bodies(pair.a, pair.b);
        let Some(calm) = rests(pair, a, b, &gap, turning_acceleration, rules) else { continue };
        (pair.state, pair.contact, pair.met) = (State::Resting, group.contacts.len() as u32, true);
        group.has_warm_start = true;
        let mass = impulse::contact_mass(a, b, gap.axes);
        let impulse = pair.warm_start * (h * rules.lead);
        impulse::apply(a, b, gap.axes, impulse);

        let parting = if gap.width > 0.0 {
            -gap.width / h
        } else {
            // This much of the easing only makes up for the yielding under the load.
            let yielded = softness(rules) * impulse.x / mass.x;
            let fastest = MAX_PUSH_OUT * a.radius.min(b.radius) / rules.step;
            let push_out = (-BAUMGARTE * gap.width / h - yielded).min(fastest);
            for body in [&mut *a, &mut *b].into_iter().filter(|body| body.is_movable()) {
                body.support.push_out = body.support.push_out.max(push_out);
            }
            yielded + push_out
        };
        // Sliding a distance s over a curved surface opens the gap by s² · curvature / 2.
        let sliding = gap.axes.resolve(b.coasting.velocity - a.coasting.velocity).y;
        let opening = (sliding * sliding * gap.curvature + turning_acceleration) * h / 2.0;
        // What matters is the mean velocity of the flight, which is ½ a h more than its first.
        let gained = gap.axes.resolve(b.acceleration - a.acceleration) * (h / 2.0);
        group.contacts.push(Contact {
            a: pair.a,
            b: pair.b,
            pair: index,
            axes: gap.axes,
            mass,
            friction: rules.material(a, b).friction,
            calm,
            target: DVec2::new(parting - opening, 0.0) - gained,
            impulse,
            booked: DVec2::ZERO,
            trend: DVec2::ZERO,
            flat: gap.curvature == 0.0,
        });
    }
}

/// The share of the first kick by which a contact falls short of its target.
pub fn softness(rules: &Rules) -> f64 {
    COMPLIANCE / (rules.firmness() * rules.lead)
}

impl Contact {
    /// Books the kick that the sweeps have just settled, and returns its normal and friction work.
    fn book(&mut self, a: &mut Body, b: &mut Body) -> DVec2 {
        let kick = self.impulse - std::mem::replace(&mut self.booked, self.impulse);
        impulse::book(a, b, self.axes, kick, a.coasting.relative(&b.coasting, self.axes))
    }
}

/// Books the first kick, and returns its work.
pub fn book(sides: &mut impl Sides, contacts: &mut [Contact]) -> DVec2 {
    let book = |contact: &mut Contact| {
        let (a, b) = sides.bodies(contact.a, contact.b);
        contact.book(a, b)
    };
    contacts.iter_mut().map(book).sum()
}

/// After the flight: lets go of the contacts that have ended, and starts the second kick.
pub fn begin_relaxing(sides: &mut impl Sides, group: &mut Group, rules: &Rules) {
    let Group { pairs, contacts, .. } = group;
    contacts.retain_mut(|contact| {
        let pair = &mut pairs[contact.pair as usize];
        let gap = sides.gap(contact.a, contact.b);
        let (a, b) = sides.bodies(contact.a, contact.b);
        let parting = a.coasting.relative(&b.coasting, gap.axes).x;
        let calm = contact.calm;
        let disturbed = a.impacts + b.impacts > 0 || contact.impulse.x == 0.0;
        let knocked_open = disturbed && (parting > calm || (gap.width > 0.0 && parting < -calm));
        // Past the end of a flat piece the normal leans back, and a kick along it would brake.
        let slid_off = contact.flat && gap.curvature > 0.0 && gap.width > -SLOP * a.radius;
        if knocked_open || slid_off {
            pair.warm_start = DVec2::ZERO;
            return false;
        }
        let placed = gap.width < -DEEP * a.radius.min(b.radius)
            && pair.warm_start.x * rules.substep < contact.mass.x * rules::push_out_speed(a, b);
        let impulse = if placed {
            // In a crowd the sweeps would leave some of the easing behind as real speed. So all of
            // it is taken back at once, along the normal that it was given on.
            pair.warm_start * rules.substep - contact.impulse
        } else {
            (contact.axes, contact.mass) = (gap.axes, impulse::contact_mass(a, b, gap.axes));
            pair.warm_start * (rules.substep * (1.0 - rules.lead))
        };
        impulse::apply(a, b, contact.axes, impulse);
        (contact.impulse, contact.trend) = (contact.impulse + impulse, DVec2::ZERO);
        contact.target = DVec2::new(-gap.width.max(0.0) / rules.substep, 0.0);
        true
    });
}

/// Keeps each contact's mean force for the next substep, and notes how it supports its bodies.
/// Books the second kick, and returns its work.
pub fn store_impulses(sides: &mut impl Sides, group: &mut Group, rules: &Rules) -> DVec2 {
    let (rate, mut work) = (rules.substep.recip(), DVec2::ZERO);
    for contact in &mut group.contacts {
        let (a, b) = sides.bodies(contact.a, contact.b);
        work += contact.book(a, b);
        let load = contact.impulse * rate;
        group.pairs[contact.pair as usize].warm_start = load;
        if load.x > 0.0 {
            let force = contact.axes.normal.rotate(load);
            for (body, force) in [(a, -force), (b, force)] {
                body.support.acceleration += force * body.inverse_mass;
                body.support.contacts = body.support.contacts.saturating_add(1);
            }
        }
    }
    work
}
