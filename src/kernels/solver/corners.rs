//! The contacts of a bottle's corners with walls and other bottles, and of theirs with its sides.
//!
//! They are speculative: the first kick lets a corner come no further than touching, and the second
//! applies restitution, as in Box2D v3. Corners that land together are thus solved together.
//!
//! That is Newton's law, which can gain energy: a little with friction, and far more where a bottle is caught between
//! two others. So the restitution is lowered until it gives back no more than the impact took.

use bevy::math::{DMat3, DVec2};

use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::contact_point::ContactPoint;
use crate::kernels::collision::neighbours::{CORNER_MARGIN, Corner, Group, Pair};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;
use crate::kernels::rules::Rules;
use crate::model::{Account, Work};

/// The share of an overlap that a substep pushes out.
const BAUMGARTE: f64 = 0.1;
/// A corner meets a side if it lands within this share of the margin from it.
const GRAZE: f64 = 0.1;
/// An edge at a smaller sine than this lies along a side, and may dip through it.
const LEAST_RISE: f64 = 0.1;
/// Two normals are opposed if the cosine of the angle between them is less than this.
const OPPOSED: f64 = -0.5;
/// The share of a rebound's energy that the error of a substep may add to it.
const SPARE_ENERGY: f64 = 0.01;
/// The factor on a rebound in each iteration that finds it too strong.
const LOWERING: f64 = 0.9;

/// Whether a corner is surely too far from a side for a [`contact`]. That allows for twice its approach in a substep, and
/// for its slip.
pub fn are_apart(pair: &Pair, bodies: &[Body], walls: &Walls, rules: &Rules) -> bool {
    let (corner, h) = (Corner(pair.a).position(walls), rules.substep);
    let [a, b] = [Corner(pair.a).piece(), pair.b].map(|piece| &bodies[walls.body_of(piece) as usize]);
    let turned = |body: &Body| {
        let angle = body.motion.spin.abs() * h;
        (angle + angle * angle / 2.0) * (corner - body.position).abs().element_sum()
    };
    let travel = a.travel_past(b, [0.0, h]) + turned(a) + turned(b);
    walls.distance(pair.b, corner) > 3.0 * travel + 2.0 * CORNER_MARGIN * a.radius.min(b.radius)
}

/// The contact of a corner with a side, if they may meet in this substep.
pub fn contact(pair: &Pair, bodies: &[Body], walls: &Walls, rules: &Rules) -> Option<Contact> {
    let (pieces, h) = ([Corner(pair.a).piece(), pair.b], rules.substep);
    let (corner, side) = (Corner(pair.a).position(walls), walls.segment(pair.b));
    let indices = pieces.map(|piece| walls.body_of(piece));
    let [a, b] = indices.map(|body| &bodies[body as usize]);
    let (left, margin) = (side.left(), CORNER_MARGIN * a.radius.min(b.radius));
    let height = |point: DVec2| (point - side.from).dot(left);
    // A corner within the margin may have sunk through, so its own edges say which way is out, or else a centre does.
    let outward = match height(corner) {
        height if height.abs() > margin => height,
        _ if let Some(rise) = rise_of_edges(Corner(pair.a), &side, margin, walls) => rise,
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
    let misses = gap > 2.0 * closing.max(0.0) + margin || side.distance(landing) > GRAZE * margin;
    if misses || is_ghost(pair, -normal, margin, walls) {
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

/// How steeply the edges at a corner rise to the left of a side. Only those count that pass abreast of it, since an edge
/// may go round its end.
fn rise_of_edges(corner: Corner, side: &Segment, margin: f64, walls: &Walls) -> Option<f64> {
    let (at, left) = (corner.position(walls), side.left());
    let inset = GRAZE * margin / side.from.distance(side.to);
    let is_abreast = |way: &DVec2| (inset..1.0 - inset).contains(&side.share(at + way * margin));
    let rise: f64 = corner.edges(walls).filter(is_abreast).map(|way| way.dot(left)).sum();
    (rise.abs() > LEAST_RISE).then_some(rise)
}

/// Whether a corner seems to be in the angle between a side and the next, when its body is beyond that next side. Such ghost
/// contacts would lock two like bottles together, corner to corner.
fn is_ghost(pair: &Pair, outward: DVec2, margin: f64, walls: &Walls) -> bool {
    let (corner, ends) = (Corner(pair.a), [0, 1].map(|end| Corner(2 * pair.b + end)));
    let is_near = |end: &Corner| end.position(walls).distance(corner.position(walls)) < margin;
    ends.into_iter().filter(is_near).any(|end| {
        let mut edges = end.edges(walls);
        edges.next().zip(edges.next()).is_some_and(|(along, next)| {
            let bisector: DVec2 = corner.edges(walls).sum();
            next.dot(outward) > LEAST_RISE && bisector.dot(along.reject_from_normalized(next)) < 0.0
        })
    })
}

/// Two bottles that have hooked each other touch from opposite sides. No motion can part them at both, and the search
/// for one would fling them away. So such contacts only stop the approach: they neither push out nor bounce.
pub fn hold_hooked(bodies: &[Body], contacts: &mut [Contact]) {
    let of_pair = |each: &Contact| match each.point.bodies {
        [a, b] if a < b => ([a, b], each.point.normal()),
        [a, b] => ([b, a], -each.point.normal()),
    };
    for own in contacts.chunk_by_mut(|a, b| of_pair(a).0 == of_pair(b).0) {
        let is_opposed = |a: &Contact| own.iter().any(|b| of_pair(a).1.dot(of_pair(b).1) < OPPOSED);
        let (first, second) = own[0].point.sides(bodies);
        if first.is_movable() && second.is_movable() && own.iter().any(is_opposed) {
            for each in own {
                (each.target.x, each.rebound) =
                    (each.target.x.min(0.0), each.rebound.and(Some(0.0)));
            }
        }
    }
}

/// Aims the second kick of a contact that was made, and returns its warm start.
pub fn after_flight(contact: &mut Contact, pair: &Pair, rules: &Rules) -> Option<DVec2> {
    contact.target = DVec2::new(contact.rebound.unwrap_or_default(), -contact.point.belt);
    (contact.impulse.x > 0.0).then(|| pair.warm_start * (rules.substep * (1.0 - rules.lead)))
}

/// Lowers the rebounds if the second kick, as far as it is solved, has gained energy. Returns whether it has.
pub fn limit_rebounds(bodies: &[Body], group: &mut Group) -> bool {
    let Some(first) = group.first_kick_work else { return false };
    let energy = |each: &Contact| each.mass.normal * each.rebound.unwrap_or_default().powi(2) / 2.0;
    let of_rebounds: f64 = group.contacts.iter().map(energy).sum();
    if of_rebounds == 0.0 {
        return false;
    }
    let mut work = Work::default();
    for Contact { point, impulse, booked, .. } in &group.contacts {
        point.book(impulse - booked, point.mean_relative(bodies), &mut work);
    }
    let has_gained =
        first + work[Account::Impacts] + work[Account::Friction] > SPARE_ENERGY * of_rebounds;
    if has_gained {
        group.contacts.iter_mut().for_each(|contact| contact.target.x *= LOWERING);
    }
    has_gained
}
