//! How a held bottle follows the user's hand: a critically damped spring (a PD controller) with a
//! limit on acceleration.

use bevy::math::DVec3;

/// The spring's natural frequency ω, in rad/s.
const ANGULAR_FREQUENCY: f64 = 20.0;
/// The limit on acceleration, in m/s². However the mouse jerks, an arm can do no more.
const MAX_ACCELERATION: f64 = 60.0;
/// The limit on angular acceleration, in rad/s².
const MAX_ANGULAR_ACCELERATION: f64 = 105.0;

/// The acceleration of x, y and the angle, for a substep `h` long: a = ω² d − 2 ω v. With no goal
/// it comes to rest.
pub fn acceleration(place: DVec3, rate: DVec3, goal: Option<DVec3>, h: f64) -> DVec3 {
    let omega = ANGULAR_FREQUENCY.min(0.5 / h);
    let error = goal.map_or(DVec3::ZERO, |goal| goal - place);
    // The target speed is capped at v² = a d, from which it can brake before the goal.
    let gain = |distance: f64, max_acceleration: f64| {
        (omega / 2.0).min((max_acceleration / distance).sqrt())
    };
    let linear = error.truncate() * gain(error.truncate().length(), MAX_ACCELERATION);
    let angular = error.z * gain(error.z.abs(), MAX_ANGULAR_ACCELERATION);
    let wanted = 2.0 * omega * (linear.extend(angular) - rate);
    wanted
        .truncate()
        .clamp_length_max(MAX_ACCELERATION)
        .extend(wanted.z.clamp(-MAX_ANGULAR_ACCELERATION, MAX_ANGULAR_ACCELERATION))
}
