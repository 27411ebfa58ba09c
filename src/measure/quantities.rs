//! Everything that can be plotted: its key, its unit and its formula. Its name is the message
//! `quantity-KEY`.

use bevy::math::{DVec2, DVec3};

use super::{Gauge, ProbeReading};
use crate::maths;
use crate::model::{Account, Clock, Ledger, Quantity, Reaction, Subject, Turning};
use crate::physics::Totals;

pub(super) type Table<T> = &'static [(&'static str, &'static str, fn(&T) -> f64)];

pub(super) struct OfWorld {
    pub clock: Clock,
    pub totals: Totals,
    pub ledger: Ledger,
    pub water_centre: DVec2,
}

pub(super) const WORLD: Table<OfWorld> = &[
    ("t", "s", |world| world.clock.time),
    ("kinetic", "J", |world| world.totals.kinetic),
    ("potential", "J", |world| world.totals.potential),
    ("energy", "J", |world| world.totals.energy()),
    ("px", "kg·m/s", |world| world.totals.momentum.x),
    ("py", "kg·m/s", |world| world.totals.momentum.y),
    ("angular_momentum", "kg·m²/s", |world| world.totals.angular_momentum),
    ("collisions", "", |world| world.clock.collisions as f64),
    ("balls", "", |world| world.totals.balls as f64),
    ("water", "", |world| world.totals.water as f64),
    ("center_x", "m", |world| world.totals.centre().x),
    ("center_y", "m", |world| world.totals.centre().y),
    ("water_x", "m", |world| world.water_centre.x),
    ("water_y", "m", |world| world.water_centre.y),
    ("drag_loss", "J", |world| world.ledger.entry(Account::Drag)),
    ("damper_loss", "J", |world| world.ledger.entry(Account::Dampers)),
    ("impact_loss", "J", |world| world.ledger.entry(Account::Impacts)),
    ("friction_loss", "J", |world| world.ledger.entry(Account::Friction)),
    ("viscous_loss", "J", |world| world.ledger.entry(Account::Viscosity)),
    ("wind_work", "J", |world| world.ledger.entry(Account::Wind)),
    ("own_work", "J", |world| world.ledger.entry(Account::OwnForces)),
    ("bottle_work", "J", |world| world.ledger.entry(Account::Bottles)),
    ("hand_work", "J", |world| world.ledger.entry(Account::Hand)),
    ("error", "J", |world| world.ledger.error(world.totals.energy())),
    ("motor_work", "J", |world| world.ledger.entry(Account::Motors)),
    ("belt_work", "J", |world| world.ledger.entry(Account::Belts)),
    ("path_work", "J", |world| world.ledger.entry(Account::Paths)),
    ("numerical_loss", "J", |world| world.ledger.entry(Account::Numerical)),
    ("surface_work", "J", |world| world.ledger.entry(Account::Surfaces)),
    ("tap_work", "J", |world| world.ledger.entry(Account::Taps)),
    ("drain_work", "J", |world| world.ledger.entry(Account::Drains)),
    ("field_work", "J", |world| world.ledger.entry(Account::Fields)),
    ("emitter_work", "J", |world| world.ledger.entry(Account::Emitters)),
];

/// The keys of the world that need the energy of springs and of attraction, which is costly.
pub(super) const NEED_FIELDS: [&str; 3] = ["potential", "energy", "error"];

pub(super) struct OfBall {
    pub position: DVec2,
    pub velocity: DVec2,
    pub force: DVec2,
    pub turning: Turning,
    pub mass: f64,
    pub moment: f64,
}

pub(super) const BALL: Table<OfBall> = &[
    ("x", "m", |ball| ball.position.x),
    ("y", "m", |ball| ball.position.y),
    ("distance", "m", |ball| ball.position.length()),
    ("vx", "m/s", |ball| ball.velocity.x),
    ("vy", "m/s", |ball| ball.velocity.y),
    ("speed", "m/s", |ball| ball.velocity.length()),
    ("ax", "m/s²", |ball| ball.force.x / ball.mass),
    ("ay", "m/s²", |ball| ball.force.y / ball.mass),
    ("fx", "N", |ball| ball.force.x),
    ("fy", "N", |ball| ball.force.y),
    ("px", "kg·m/s", |ball| ball.mass * ball.velocity.x),
    ("py", "kg·m/s", |ball| ball.mass * ball.velocity.y),
    ("angle", "°", |ball| maths::degrees(ball.turning.angle)),
    ("spin", "°/s", |ball| maths::degrees(ball.turning.spin)),
    ("kinetic", "J", |ball| {
        let turning = ball.moment * ball.turning.spin.powi(2);
        (ball.mass * ball.velocity.length_squared() + turning) / 2.0
    }),
    ("angular_momentum", "kg·m²/s", |ball| {
        ball.mass * ball.position.perp_dot(ball.velocity) + ball.moment * ball.turning.spin
    }),
];

pub(super) struct OfLink {
    pub length: f64,
    pub stretch: f64,
    pub tension: f64,
    pub energy: f64,
    /// From its first ball to its second.
    pub way: DVec2,
}

pub(super) const LINK: Table<OfLink> = &[
    ("length", "m", |link| link.length),
    ("stretch", "m", |link| link.stretch),
    ("tension", "N", |link| link.tension),
    ("energy", "J", |link| link.energy),
    ("swing", "°", |link| maths::angle_between(DVec2::NEG_Y, link.way).to_degrees()),
];

/// Each is of its second body, against its first.
pub(super) struct OfJoint {
    pub angle: f64,
    pub spin: f64,
    pub travel: f64,
    pub speed: f64,
    pub reaction: DVec3,
    pub energy: f64,
}

pub(super) const JOINT: Table<OfJoint> = &[
    ("angle", "°", |joint| maths::degrees(joint.angle)),
    ("spin", "°/s", |joint| maths::degrees(joint.spin)),
    ("travel", "m", |joint| joint.travel),
    ("velocity", "m/s", |joint| joint.speed),
    ("fx", "N", |joint| joint.reaction.x),
    ("fy", "N", |joint| joint.reaction.y),
    ("force", "N", |joint| joint.reaction.truncate().length()),
    ("torque", "N·m", |joint| joint.reaction.z),
    ("energy", "J", |joint| joint.energy),
];

pub(super) struct OfBottle {
    /// Of the shell's centre, with the angle and the spin.
    pub place: DVec3,
    pub speeds: DVec3,
    pub reaction: Reaction,
    pub gauge: Gauge,
    /// Of its water, along and across its base from the middle of that.
    pub water_centre: DVec2,
}

pub(super) const BOTTLE: Table<OfBottle> = &[
    ("x", "m", |bottle| bottle.place.x),
    ("y", "m", |bottle| bottle.place.y),
    ("angle", "°", |bottle| maths::degrees(bottle.place.z)),
    ("vx", "m/s", |bottle| bottle.speeds.x),
    ("vy", "m/s", |bottle| bottle.speeds.y),
    ("spin", "°/s", |bottle| maths::degrees(bottle.speeds.z)),
    ("fx", "N", |bottle| bottle.reaction.force.x),
    ("fy", "N", |bottle| bottle.reaction.force.y),
    ("torque", "N·m", |bottle| bottle.reaction.torque),
    ("water_x", "m", |bottle| bottle.water_centre.x),
    ("water_y", "m", |bottle| bottle.water_centre.y),
    ("left_height", "m", |bottle| bottle.gauge.heights[0]),
    ("right_height", "m", |bottle| bottle.gauge.heights[1]),
    ("spilled", "%", |bottle| 100.0 * bottle.gauge.spilled / bottle.gauge.filled),
];

pub(super) const PROBE: Table<ProbeReading> = &[
    ("pressure", "Pa", |probe| probe.pressure),
    ("height", "m", |probe| probe.surface.unwrap_or(f64::NAN)),
];

pub(super) struct OfField {
    pub work: f64,
    pub potential: f64,
}

pub(super) const FIELD: Table<OfField> =
    &[("work", "J", |field| field.work), ("potential", "J", |field| field.potential)];

/// Each key that a subject has, with its unit.
pub fn keys(subject: Subject) -> Vec<(&'static str, &'static str)> {
    fn list<T>(table: Table<T>) -> Vec<(&'static str, &'static str)> {
        table.iter().map(|&(key, unit, _)| (key, unit)).collect()
    }
    match subject {
        Subject::World => list(WORLD),
        Subject::Ball(_) => list(BALL),
        Subject::Link(_) => list(LINK),
        Subject::Joint(_) => list(JOINT),
        Subject::Bottle(_) => list(BOTTLE),
        Subject::Probe(_) => list(PROBE),
        Subject::Field(_) => list(FIELD),
        Subject::Formula(_) => Vec::new(),
    }
}

impl Quantity {
    pub fn unit(self) -> &'static str {
        keys(self.subject).into_iter().find(|entry| entry.0 == self.key).unwrap_or_default().1
    }
}
