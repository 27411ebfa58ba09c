//! The contacts of a bottle's corners with walls and other bottles, and of theirs with its sides.
//!
//! They are speculative: the first kick lets a corner come no further than touching, and the second
//! applies restitution, as in Box2D v3. Corners that land together are thus solved together.

use bevy::math::{DMat3, DVec2};

use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::collision::neighbours::{CORNER_MARGIN, Corner, Pair};
use crate::kernels::collision::walls::Walls;
use crate::kernels::rules::Rules;

/// The share of an overlap that a substep pushes out.
const BAUMGARTE: f64 = 0.1;

/// The contact of a corner with a side, if they may meet in this substep.
pub fn contact(pair: &Pair, bodies: &[Body], walls: &Walls, rules: &Rules) -> Option<Contact> {
    let (pieces, h) = ([Corner(pair.a).piece(), pair.b], rules.substep);
    let (corner, side) = (Corner(pair.a).position(walls), walls.segment(pair.b));
    let indices = pieces.map(|piece| walls.body_of(piece));
    let [a, b] = indices.map(|body| &bodies[body as usize]);
    let (left, margin) = (side.left(), CORNER_MARGIN * a.radius.min(b.radius));
    let height = |point: DVec2| (point - side.from).dot(left);
    // A corner within the margin may have sunk through, so a centre says which way is out.
    let outward = match height(corner) {
        height if height.abs() > margin => height,
        _ if a.radius <= b.radius => height(a.position),
        _ => -height(b.position),
    };
    let (normal, arms) = (-left * outward.signum(), [corner - a.position, corner - b.position]);
    let mut point = ContactPoint::at_arms(indices, normal, arms);
    // The constraint is on the mean velocity of the flight, in which a turning corner also has a
    // centripetal acceleration.
    let curving = |body: &Body, arm: DVec2| body.acceleration - arm * body.motion.spin.powi(2);
    let gained = (curving(b, arms[1]) - curving(a, arms[0])) * (h / 2.0);
    let gained = DVec2::new(normal.dot(gained), normal.perp_dot(gained));
    let (gap, moving) =
        (height(corner) * outward.signum(), point.relative(bodies, |body| body.motion));
    let closing = -(moving.x + gained.x) * h;
    let when = if closing > 0.0 { (gap / closing).clamp(0.0, 1.0) } else { 0.0 };
    let landing = corner + normal * gap - normal.perp() * (moving.y * h * when);
    if gap > 2.0 * closing.max(0.0) + margin || side.distance(landing) > 0.1 * margin {
        return None;
    }
    // A held bottle gives way only to what cannot, and then it slides and does not bounce.
    let is_hand = !a.is_movable() && !b.is_movable();
    let mobility = |piece: u32, body: &Body| {
        let mover = walls.mover_of(piece).filter(|_| is_hand || body.is_movable());
        mover.map_or(DMat3::ZERO, |mover| walls.movers[mover].mobility)
    };
    point.mobilities = Some(Box::new([mobility(pieces[0], a), mobility(pieces[1], b)]));
    let belts = pieces.map(|piece| {
        walls.pieces[piece as usize].belt
            * normal.perp_dot(walls.segment(piece).to - walls.segment(piece).from).signum()
    });
    point.belt = belts[1] - belts[0];
    let material = if is_hand { Default::default() } else { rules.material(a, b) };
    let approach = -point.relative(bodies, |body| body.coasting).x;
    let threshold = rules.smallest_bounce((a.pull - b.pull).length()) + 0.1 * margin / rules.step;
    let bounces = !is_hand && pair.warm_start.x == 0.0 && approach > threshold;
    let (mass, parting) =
        (point.effective_mass(bodies), -gap / h * if gap > 0.0 { 1.0 } else { BAUMGARTE });
    Some(Contact {
        target: DVec2::new(parting, -point.belt) - gained,
        rebound: bounces.then_some(material.restitution * (approach - gained.x)),
        ..Contact::new(point, mass, material.friction)
    })
}

/// Aims the second kick of a contact that was made, and returns its warm start.
pub fn after_flight(contact: &mut Contact, pair: &Pair, rules: &Rules) -> Option<DVec2> {
    contact.target = DVec2::new(contact.rebound.unwrap_or_default(), -contact.point.belt);
    (contact.impulse.x > 0.0).then(|| pair.warm_start * (rules.substep * (1.0 - rules.lead)))
}
