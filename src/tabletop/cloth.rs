//! A ball on a cloth, seen from above.
//!
//! Its *roll* u is the velocity at which its spin would roll it, so the point that touches the cloth
//! slips at v − u. Friction μ m g acts against that slip. It changes v by μ g and u by μ g / k, where
//! I = k m r², so the slip keeps its direction and dies at μ g (1 + 1 / k). A sphere struck at its
//! centre therefore ends up rolling at 5/7 of its speed. From then on only a slight resistance acts.

use bevy::math::DVec2;

use crate::model::TableCloth;

/// A cushion's nose is above a ball's centre, and its grip takes this share of the roll into it.
const NOSE_GRIP: f64 = 0.9;

/// The velocity and the roll after a time `h`. `share` is k, which is zero for a ball that cannot roll.
pub fn rub(
    cloth: &TableCloth,
    (velocity, roll): (DVec2, DVec2),
    share: f64,
    h: f64,
) -> (DVec2, DVec2) {
    let (slip, grip) = (velocity - roll, cloth.sliding * cloth.gravity);
    if share == 0.0 {
        return (slowed(velocity, grip * h), DVec2::ZERO);
    }
    let dying = grip * (1.0 + share.recip());
    let lost = slip.clamp_length_max(dying * h);
    let velocity = velocity - lost * (share / (1.0 + share));
    if lost != slip {
        return (velocity, roll + lost / (1.0 + share));
    }
    let left = if dying > 0.0 { h - slip.length() / dying } else { h };
    let velocity = slowed(velocity, cloth.rolling * cloth.gravity * left);
    (velocity, velocity)
}

/// The rim speed of its spin on the spot after a time `h`, under a torque of μ m g r.
pub fn twist(cloth: &TableCloth, rim_speed: f64, share: f64, h: f64) -> f64 {
    let most = cloth.twisting * cloth.gravity * h / share;
    if rim_speed.abs() > most { rim_speed - most.copysign(rim_speed) } else { 0.0 }
}

/// The roll after a bounce off a cushion with this normal.
pub fn after_cushion(roll: DVec2, normal: DVec2) -> DVec2 {
    roll - normal * (NOSE_GRIP * roll.dot(normal).max(0.0))
}

fn slowed(velocity: DVec2, by: f64) -> DVec2 {
    velocity - velocity.clamp_length_max(by)
}
