//! Friction on a cloth, seen from above: that of a billiard ball, and that of a body which cannot roll.
//!
//! The ball's roll u is the velocity at which its spin would roll it, so its contact point slips at
//! v − u. Coulomb friction μ m g opposes that slip. It changes v at the rate μ g and u at μ g / k,
//! where I = k m r², so the slip keeps its direction and shrinks at μ g (1 + 1 / k). A sphere
//! struck at its centre therefore ends up rolling at 5/7 of its speed. From then on only rolling
//! resistance acts.

use bevy::math::DVec2;

use crate::kernels::body::{Body, Motion};
use crate::kernels::geometry::Pose;
use crate::kernels::polygon;
use crate::model::TableCloth;

/// A cushion touches a ball above its centre, and its friction removes this fraction of the roll
/// toward it.
const CUSHION_ROLL_LOSS: f64 = 0.9;
/// A plate's centre of rotation is taken no farther off than this, in its bounding radii. Rounding would spoil the torque.
const FARTHEST_CENTRE: f64 = 300.0;

/// The velocity and the roll after a time `h`. `inertia_factor` is k.
pub fn roll(
    cloth: &TableCloth,
    (velocity, roll): (DVec2, DVec2),
    inertia_factor: f64,
    h: f64,
) -> (DVec2, DVec2) {
    let (slip, deceleration) = (velocity - roll, cloth.sliding * cloth.gravity);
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

/// The motion after a time `h` of a body that cannot roll, and presses evenly on the cloth within its outline.
pub fn slide(cloth: &TableCloth, body: &Body, outline: &[DVec2], motion: Motion, h: f64) -> Motion {
    let (Motion { velocity, spin }, max_change) = (motion, cloth.sliding * cloth.gravity * h);
    if spin == 0.0 || max_change == 0.0 {
        return Motion { velocity: slowed(velocity, max_change), spin };
    }
    // Each point slips round the instantaneous centre of rotation, and its friction opposes that.
    let rate = spin.abs().max(velocity.length() / (FARTHEST_CENTRE * body.radius)).copysign(spin);
    let axes = Pose::new(DVec2::ZERO, body.angle);
    let centre = axes.own(velocity.perp() / rate);
    let (direction, distance) = polygon::mean_direction_and_distance(outline, centre);
    let gyration_squared = body.inverse_mass / body.inverse_inertia;
    let lost_velocity = axes.turn.rotate(direction.perp()) * max_change.copysign(spin);
    let arm = (distance + centre.dot(direction)) * spin / rate.abs();
    let lost_spin = max_change * arm / gyration_squared;

    // In these coordinates the kinetic energy is m |x|² / 2. Friction may end the motion, but never adds to it.
    let scaled = |velocity: DVec2, spin: f64| velocity.extend(spin * gyration_squared.sqrt());
    let (now, lost) = (scaled(velocity, spin), scaled(lost_velocity, lost_spin));
    if now.dot(lost) >= now.length_squared() {
        return Motion::default();
    }
    let share = (now.dot(lost) / lost.length_squared()).min(1.0);
    Motion { velocity: velocity - lost_velocity * share, spin: spin - lost_spin * share }
}

/// The roll after a bounce off a cushion with this normal.
pub fn after_cushion(roll: DVec2, normal: DVec2) -> DVec2 {
    roll - normal * (CUSHION_ROLL_LOSS * roll.dot(normal).max(0.0))
}

fn slowed(velocity: DVec2, by: f64) -> DVec2 {
    velocity - velocity.clamp_length_max(by)
}
