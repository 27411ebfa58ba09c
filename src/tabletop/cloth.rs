//! Sliding and rolling friction of a billiard ball on a cloth, seen from above.
//!
//! The ball's roll u is the velocity at which its spin would roll it, so its contact point slips at
//! v − u. Coulomb friction μ m g opposes that slip. It changes v at the rate μ g and u at μ g / k,
//! where I = k m r², so the slip keeps its direction and shrinks at μ g (1 + 1 / k). A sphere
//! struck at its centre therefore ends up rolling at 5/7 of its speed. From then on only rolling
//! resistance acts.

use bevy::math::DVec2;

use crate::model::TableCloth;

/// A cushion touches a ball above its centre, and its friction removes this fraction of the roll
/// toward it.
const CUSHION_ROLL_LOSS: f64 = 0.9;

/// The velocity and the roll after a time `h`. `inertia_factor` is k, or zero for a ball that
/// cannot roll.
pub fn apply_friction(
    cloth: &TableCloth,
    (velocity, roll): (DVec2, DVec2),
    inertia_factor: f64,
    h: f64,
) -> (DVec2, DVec2) {
    let (slip, deceleration) = (velocity - roll, cloth.sliding * cloth.gravity);
    if inertia_factor == 0.0 {
        return (slowed(velocity, deceleration * h), DVec2::ZERO);
    }
    let slip_deceleration = deceleration * (1.0 + inertia_factor.recip());
    let slip_lost = slip.clamp_length_max(slip_deceleration * h);
    let velocity = velocity - slip_lost * (inertia_factor / (1.0 + inertia_factor));
    if slip_lost != slip {
        return (velocity, roll + slip_lost / (1.0 + inertia_factor));
    }
    let time_left = if slip_deceleration > 0.0 { h - slip.length() / slip_deceleration } else { h };
    let velocity = slowed(velocity, cloth.rolling * cloth.gravity * time_left);
    (velocity, velocity)
}

/// The rim speed of its spin about the vertical after a time `h`, under a torque of μ m g r.
pub fn apply_spin_friction(cloth: &TableCloth, rim_speed: f64, inertia_factor: f64, h: f64) -> f64 {
    let max_change = cloth.twisting * cloth.gravity * h / inertia_factor;
    if rim_speed.abs() > max_change { rim_speed - max_change.copysign(rim_speed) } else { 0.0 }
}

/// The roll after a bounce off a cushion with this normal.
pub fn after_cushion(roll: DVec2, normal: DVec2) -> DVec2 {
    roll - normal * (CUSHION_ROLL_LOSS * roll.dot(normal).max(0.0))
}

fn slowed(velocity: DVec2, by: f64) -> DVec2 {
    velocity - velocity.clamp_length_max(by)
}
