//! A free bottle against walls and other bottles: each corner of one against each side of the other.
//!
//! The contacts are speculative: the first kick of a substep lets a corner come no further than
//! touching. Restitution is applied in the second kick, as in Box2D v3. A bottle that holds water
//! answers an impulse with its added mass too, so its inverse mass is a full 3 × 3 matrix.

use bevy::math::{DMat3, DVec2, DVec3};

use super::formulas::Relaxation;
use super::iteration::{self, Jacobian, Residual};
use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::contact::{Contact, EffectiveMass};
use crate::kernels::collision::walls::Walls;
use crate::kernels::collision::warm_start::{ContactId, WarmStart};
use crate::kernels::geometry::Segment;
use crate::kernels::rules::Rules;
use crate::model::{Account, Work};

/// A corner this near a side, as a share of the bottle's radius, may have sunk through it. So it is
/// the bottle's centre that says which way is out.
const MARGIN: f64 = 0.01;
/// The share of an overlap that a substep pushes out.
const BAUMGARTE: f64 = 0.1;
/// There are few of these contacts, so they get several iterations for each one of the others.
const INNER_ITERATIONS: u32 = 4;

/// Where a corner of the first body meets a side of the second.
struct CornerPoint {
    id: ContactId,
    bodies: [usize; 2],
    /// From the first body to the second.
    normal: DVec2,
    /// From each body's centre.
    arms: [DVec2; 2],
    /// M⁻¹ of each body, for its velocity and its spin.
    mobilities: [DMat3; 2],
    /// The speed at which it is to part, if this is an impact.
    rebound: Option<f64>,
}

#[derive(Default)]
pub struct BottleContacts {
    contacts: Vec<Contact<CornerPoint>>,
    pub warm_start: WarmStart,
}

/// A force at an arm from the centre, and its torque.
fn wrench(arm: DVec2, force: DVec2) -> DVec3 {
    force.extend(arm.perp_dot(force))
}

impl CornerPoint {
    fn resolve(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.normal.dot(vector), self.normal.perp_dot(vector))
    }

    /// The change that an impulse makes in each body's velocity and spin.
    fn changes(&self, impulse: DVec2) -> [DVec3; 2] {
        let push = self.normal.rotate(impulse);
        [(0, -push), (1, push)]
            .map(|(side, push)| self.mobilities[side] * wrench(self.arms[side], push))
    }

    fn effective_mass(&self) -> EffectiveMass {
        let [by_normal, by_tangent] = DVec2::AXES.map(|impulse| {
            let changes = self.changes(impulse);
            let [a, b] = [0, 1]
                .map(|side| changes[side].truncate() + self.arms[side].perp() * changes[side].z);
            self.resolve(b - a)
        });
        EffectiveMass {
            normal: by_normal.x.recip(),
            tangent: by_tangent.y.recip(),
            coupling: by_normal.y,
        }
    }
}

impl Jacobian<Walls> for CornerPoint {
    fn relative(&self, walls: &mut Walls, motion: impl Fn(&Body) -> Motion) -> DVec2 {
        let [a, b] =
            [0, 1].map(|side| motion(&walls.bodies[self.bodies[side]]).at(self.arms[side]));
        self.resolve(b - a)
    }

    fn apply(&self, walls: &mut Walls, impulse: DVec2) {
        for (body, change) in self.bodies.into_iter().zip(self.changes(impulse)) {
            let motion = &mut walls.bodies[body].motion;
            motion.velocity += change.truncate();
            motion.rim_speed += change.z;
        }
    }

    /// A bottle has no free-body diagram.
    fn record(&self, _: &mut Walls, _: DVec2) {}
}

/// The contact of one end of the first piece with the second piece, if they may meet in this substep.
fn contact(
    (pieces, is_end): ([u32; 2], bool),
    (walls, mobilities): (&mut Walls, &[DMat3]),
    rules: &Rules,
) -> Option<Contact<CornerPoint>> {
    let [Segment { from, to }, side] = pieces.map(|piece| walls.segment(piece));
    let (corner, h) = (if is_end { to } else { from }, rules.substep);
    let bodies = pieces.map(|piece| walls.pieces[piece as usize].body as usize);
    let [a, b] = bodies.map(|body| walls.bodies[body]);
    let (left, margin) =
        ((side.to - side.from).perp().normalize(), MARGIN * a.radius.min(b.radius));
    let height = |point: DVec2| (point - side.from).dot(left);
    let outward = match height(corner) {
        height if height.abs() > margin => height,
        _ if a.radius <= b.radius => height(a.position),
        _ => -height(b.position),
    };
    let (normal, arms) = (-left * outward.signum(), [corner - a.position, corner - b.position]);
    let mut point = CornerPoint {
        id: ContactId::new(pieces[0], pieces[1], is_end.into()),
        bodies,
        normal,
        arms,
        mobilities: pieces
            .map(|piece| walls.mover_of(piece).map_or(DMat3::ZERO, |mover| mobilities[mover])),
        rebound: None,
    };
    // The constraint is on the mean velocity of the flight, in which a turning corner also has a
    // centripetal acceleration.
    let curving = |body: &Body, arm: DVec2| body.acceleration - arm * body.motion.rim_speed.powi(2);
    let gained = point.resolve(curving(&b, arms[1]) - curving(&a, arms[0])) * (h / 2.0);
    let (gap, moving) =
        (height(corner) * outward.signum(), point.relative(walls, |body| body.motion));
    let closing = -(moving.x + gained.x) * h;
    let when = if closing > 0.0 { (gap / closing).clamp(0.0, 1.0) } else { 0.0 };
    let landing = corner + normal * gap - normal.perp() * (moving.y * h * when);
    if gap > 2.0 * closing.max(0.0) + margin || side.distance(landing) > 0.1 * margin {
        return None;
    }
    let (material, pressing) = (rules.material(&a, &b), (a.pull - b.pull).length());
    let approach = -point.relative(walls, |body| body.coasting).x;
    let bounces = approach > rules.smallest_bounce(pressing) + 0.1 * margin / rules.step;
    point.rebound = bounces.then_some(material.restitution * (approach - gained.x));
    let (mass, parting) =
        (point.effective_mass(), -gap / h * if gap > 0.0 { 1.0 } else { BAUMGARTE });
    Some(Contact {
        target: DVec2::new(parting, 0.0) - gained,
        ..Contact::new(point, mass, material.friction)
    })
}

/// Each corner and side that are near each other, as two pieces and which end of the first.
fn near_corners(walls: &Walls, h: f64) -> Vec<([u32; 2], bool)> {
    let mut corners = Vec::new();
    for (bottle, own) in walls.free_bodies() {
        let body = &walls.bodies[bottle as usize];
        let reach = body.radius + walls.max_displacement(h) * 4.0 + MARGIN * body.radius;
        // Two free bottles find each other twice, and the earlier takes the pair.
        let others = walls.near_now(body.position, reach).filter(|&piece| {
            piece < own.start && !walls.body(piece).is_movable() || piece >= own.end
        });
        for (other, piece) in others.flat_map(|other| own.clone().map(move |piece| (other, piece)))
        {
            for pieces in [[piece, other], [other, piece]] {
                corners.push((pieces, false));
                corners.extend(walls.is_last(pieces[0]).then_some((pieces, true)));
            }
        }
    }
    corners
}

impl BottleContacts {
    /// Finds the contacts of this substep, and starts their first kick. There is a mobility for each
    /// of the moving walls.
    pub fn prepare(&mut self, walls: &mut Walls, mobilities: &[DMat3], rules: &Rules) {
        let corners = near_corners(walls, rules.substep).into_iter();
        self.contacts =
            corners.filter_map(|corner| contact(corner, (walls, mobilities), rules)).collect();
        for contact in &mut self.contacts {
            let force = self.warm_start.force(contact.point.id);
            contact.point.rebound.take_if(|_| force.x > 0.0);
            contact.push(walls, force * (rules.substep * rules.lead));
        }
    }

    pub fn iterate(&mut self, walls: &mut Walls) -> Residual {
        let mut residual = Residual::default();
        for _ in 0..INNER_ITERATIONS {
            residual = iteration::iterate(walls, &mut self.contacts, Relaxation::new(0.0, 1.0));
        }
        // Five digits will do, because two corners can share their friction in endless ways.
        Residual { scale: 1e6 * residual.scale, ..residual }
    }

    /// After the flight, starts the second kick of the contacts that were made. Returns how many
    /// of those are impacts.
    pub fn begin_relaxing(&mut self, walls: &mut Walls, rules: &Rules) -> u64 {
        self.contacts.retain(|contact| contact.impulse.x > 0.0);
        for contact in &mut self.contacts {
            contact.target = DVec2::X * contact.point.rebound.unwrap_or_default();
            let force = self.warm_start.force(contact.point.id);
            contact.push(walls, force * (rules.substep * (1.0 - rules.lead)));
        }
        self.contacts.iter().filter(|contact| contact.point.rebound.is_some()).count() as u64
    }

    /// The work of the kick that has just been solved.
    pub fn book(&mut self, walls: &mut Walls) -> Work {
        let mut work = Work::default();
        let driven = |body: &Body| if body.is_movable() { Motion::default() } else { body.motion };
        for contact in &mut self.contacts {
            let kick = contact.impulse - contact.booked;
            work[Account::Bottles] -= kick.dot(contact.point.relative(walls, driven));
            let done = contact.book(walls);
            work[Account::Impacts] += done.x;
            work[Account::Friction] += done.y;
        }
        work
    }

    /// The change that both kicks have made in the velocity and the spin of one of the walls' bodies.
    pub fn change(&self, body: usize) -> DVec3 {
        let changes = self.contacts.iter().flat_map(|Contact { point, impulse, .. }| {
            point.bodies.into_iter().zip(point.changes(*impulse))
        });
        changes.filter(|change| change.0 == body).map(|change| change.1).sum()
    }

    /// Keeps each lasting contact's mean force as the next warm start.
    pub fn store_impulses(&mut self, rules: &Rules) {
        let lasting = self.contacts.iter().filter(|contact| contact.point.rebound.is_none());
        self.warm_start
            .replace(lasting.map(|contact| (contact.point.id, contact.impulse / rules.substep)));
    }
}
