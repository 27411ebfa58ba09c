//! A free bottle against walls and other bottles: each corner of one against each side of the other.
//!
//! As with a solid link, the first kick of a substep lets a corner come no further than touching,
//! and the second bounces it.

use std::collections::BTreeMap;

use bevy::math::{DMat3, DVec2, DVec3};

use super::impulse;
use super::resting::Residual;
use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;
use crate::kernels::rules::Rules;
use crate::model::{Account, Work};

/// A corner this near a side, as a share of the bottle's reach, may have sunk through it. So it is
/// the bottle's centre that says which way is out.
const SKIN: f64 = 0.01;
/// The share of an overlap that a substep eases out.
const BAUMGARTE: f64 = 0.1;
/// There are few of these contacts, so each sweep of the others has room for several.
const ROUNDS: u32 = 4;

/// The piece that a corner is on, which end of it, and the piece that it meets.
type Name = (u32, bool, u32);

/// The force in each contact in the last substep.
pub type Footing = BTreeMap<Name, DVec2>;

/// Vectors are along the normal, from the first body to the second, and along the tangent.
struct Foot {
    name: Name,
    bodies: [usize; 2],
    normal: DVec2,
    /// From each body's centre.
    arms: [DVec2; 2],
    /// The change in each body's velocity and spin from a unit of force and of torque.
    mobilities: [DMat3; 2],
    mass: DVec2,
    friction: f64,
    target: DVec2,
    impulse: DVec2,
    /// The part of that which is in the ledger.
    booked: DVec2,
    rebound: Option<f64>,
}

#[derive(Default)]
pub struct BottleContacts(Vec<Foot>);

/// A force at an arm from the centre, and its torque.
fn wrench(arm: DVec2, force: DVec2) -> DVec3 {
    force.extend(arm.perp_dot(force))
}

impl Foot {
    /// If a corner of the first body may reach a side of the second in this substep.
    fn new(
        name: Name,
        corner: DVec2,
        side: Segment,
        (walls, mobilities): (&Walls, &[DMat3]),
        rules: &Rules,
    ) -> Option<Self> {
        let bodies = [name.0, name.2].map(|piece| walls.pieces[piece as usize].body as usize);
        let ([a, b], h) = (bodies.map(|body| &walls.bodies[body]), rules.substep);
        let (left, skin) =
            ((side.to - side.from).perp().normalize(), SKIN * a.radius.min(b.radius));
        let height = |point: DVec2| (point - side.from).dot(left);
        let outward = match height(corner) {
            height if height.abs() > skin => height,
            _ if a.radius <= b.radius => height(a.position),
            _ => -height(b.position),
        };
        let (normal, arms) = (-left * outward.signum(), [corner - a.position, corner - b.position]);
        let mobilities = [name.0, name.2]
            .map(|piece| walls.mover_of(piece).map_or(DMat3::ZERO, |mover| mobilities[mover]));
        let yielding = |way: DVec2| {
            let wrenches = arms.map(|arm| wrench(arm, way));
            wrenches[0].dot(mobilities[0] * wrenches[0])
                + wrenches[1].dot(mobilities[1] * wrenches[1])
        };
        let material = rules.material(a, b);
        let mut foot = Self {
            name,
            bodies,
            normal,
            arms,
            mobilities,
            mass: DVec2::new(yielding(normal), yielding(normal.perp())).recip(),
            friction: material.friction,
            target: DVec2::ZERO,
            impulse: DVec2::ZERO,
            booked: DVec2::ZERO,
            rebound: None,
        };
        // What matters is the mean velocity of the flight. A turning corner also curves inward.
        let curving =
            |body: &Body, arm: DVec2| body.acceleration - arm * body.motion.rim_speed.powi(2);
        let gained = foot.resolve(curving(b, arms[1]) - curving(a, arms[0])) * (h / 2.0);
        let (gap, moving) =
            (height(corner) * outward.signum(), foot.relative(walls, |body| body.motion));
        let closing = -(moving.x + gained.x) * h;
        let when = if closing > 0.0 { (gap / closing).clamp(0.0, 1.0) } else { 0.0 };
        let landing = corner + normal * gap - normal.perp() * (moving.y * h * when);
        if gap > 2.0 * closing.max(0.0) + skin || side.distance(landing) > 0.1 * skin {
            return None;
        }
        foot.target = DVec2::new(-gap / h * if gap > 0.0 { 1.0 } else { BAUMGARTE }, 0.0) - gained;
        let pressing = (a.pull - b.pull).length();
        let approach = -foot.relative(walls, |body| body.coasting).x;
        let bounces = approach > rules.smallest_bounce(pressing) + 0.1 * skin / rules.step;
        foot.rebound = bounces.then_some(material.restitution * (approach - gained.x));
        Some(foot)
    }

    fn resolve(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.normal.dot(vector), self.normal.perp_dot(vector))
    }

    fn relative(&self, walls: &Walls, motion: impl Fn(&Body) -> Motion) -> DVec2 {
        let [a, b] =
            [0, 1].map(|side| motion(&walls.bodies[self.bodies[side]]).at(self.arms[side]));
        self.resolve(b - a)
    }

    fn push(&mut self, impulse: DVec2, walls: &mut Walls) {
        self.impulse += impulse;
        let push = self.normal.rotate(impulse);
        for (side, push) in [(0, -push), (1, push)] {
            let body = &mut walls.bodies[self.bodies[side]];
            let change = self.mobilities[side] * wrench(self.arms[side], push);
            body.motion.velocity += change.truncate();
            body.motion.rim_speed += change.z;
        }
    }
}

impl BottleContacts {
    /// Finds the contacts of this substep, and starts their first kick. There is a yielding for each
    /// of the moving walls.
    pub fn prepare(
        &mut self,
        walls: &mut Walls,
        mobilities: &[DMat3],
        footing: &Footing,
        rules: &Rules,
    ) {
        self.0.clear();
        for (bottle, own) in walls.loose_pieces() {
            let body = &walls.bodies[bottle as usize];
            let near = walls.near_now(
                body.position,
                body.radius + walls.stride(rules.substep) * 4.0 + SKIN * body.radius,
            );
            // Two loose bottles find each other twice, and the earlier takes it.
            let others = near.filter(|&piece| {
                piece < own.start && !walls.body(piece).is_movable() || piece >= own.end
            });
            for (other, piece) in
                others.flat_map(|other| own.clone().map(move |piece| (other, piece)))
            {
                for (holder, met) in [(piece, other), (other, piece)] {
                    let (line, side) = (walls.segment(holder), walls.segment(met));
                    let corners = [(false, line.from), (true, line.to)].into_iter();
                    let corners = corners.filter(|&(is_end, _)| !is_end || walls.is_last(holder));
                    self.0.extend(corners.filter_map(|(is_end, corner)| {
                        Foot::new((holder, is_end, met), corner, side, (walls, mobilities), rules)
                    }));
                }
            }
        }
        for foot in &mut self.0 {
            if let Some(load) = footing.get(&foot.name) {
                foot.rebound = None;
                foot.push(*load * (rules.substep * rules.lead), walls);
            }
        }
    }

    /// Corrects each contact's impulse, as `resting::iterate` does.
    pub fn iterate(&mut self, walls: &mut Walls) -> Residual {
        let mut residual = Residual::default();
        for _ in 0..ROUNDS {
            residual = Residual::default();
            for foot in &mut self.0 {
                // Each changes the other's speed here, so the push comes first and then the grip.
                let shortfall = foot.target.x - foot.relative(walls, |body| body.motion).x;
                let push = (foot.mass.x * shortfall).max(-foot.impulse.x);
                foot.push(DVec2::X * push, walls);
                let shortfall = foot.target.y - foot.relative(walls, |body| body.motion).y;
                let grip = impulse::within(
                    foot.impulse.y + foot.mass.y * shortfall,
                    foot.friction * foot.impulse.x,
                ) - foot.impulse.y;
                foot.push(DVec2::Y * grip, walls);
                residual.size += (push * push + grip * grip) / foot.mass.x;
                // Five digits will do: two feet can share their friction in endless ways.
                residual.scale += 1e6 * foot.impulse.x.powi(2) / foot.mass.x;
            }
        }
        residual
    }

    /// After the flight, starts the second kick of the contacts that were made. Returns how many
    /// of those are impacts.
    pub fn begin_relaxing(&mut self, walls: &mut Walls, footing: &Footing, rules: &Rules) -> u64 {
        self.0.retain(|foot| foot.impulse.x > 0.0);
        for foot in &mut self.0 {
            foot.target = DVec2::X * foot.rebound.unwrap_or_default();
            let load = footing.get(&foot.name).copied().unwrap_or_default();
            foot.push(load * (rules.substep * (1.0 - rules.lead)), walls);
        }
        self.0.iter().filter(|foot| foot.rebound.is_some()).count() as u64
    }

    /// The work of the kick that the sweeps have settled.
    pub fn book(&mut self, walls: &Walls) -> Work {
        let mut work = Work::default();
        for foot in &mut self.0 {
            let kick = foot.impulse - std::mem::replace(&mut foot.booked, foot.impulse);
            let before = foot.relative(walls, |body| body.coasting);
            let done = kick * before.midpoint(foot.relative(walls, |body| body.motion));
            work[Account::Impacts] += done.x;
            work[Account::Friction] += done.y;
            let driven =
                |body: &Body| if body.is_movable() { Motion::default() } else { body.motion };
            work[Account::Bottles] -= kick.dot(foot.relative(walls, driven));
        }
        work
    }

    /// The change that both kicks have made in the velocity and the spin of one of the walls' bodies.
    pub fn change(&self, body: usize) -> DVec3 {
        let sides = self.0.iter().flat_map(|foot| [(foot, 0, -1.0), (foot, 1, 1.0)]);
        let own = sides.filter(|&(foot, side, _)| foot.bodies[side] == body);
        own.map(|(foot, side, sign)| {
            foot.mobilities[side] * wrench(foot.arms[side], foot.normal.rotate(foot.impulse) * sign)
        })
        .sum()
    }

    pub fn footing(&self, rules: &Rules) -> Footing {
        let lasting = self.0.iter().filter(|foot| foot.rebound.is_none() && foot.impulse.x > 0.0);
        lasting.map(|foot| (foot.name, foot.impulse / rules.substep)).collect()
    }
}
