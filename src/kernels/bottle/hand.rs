//! How a held bottle follows the user's hand.

use bevy::math::DVec3;

/// It closes on its goal like a critically damped spring of this many radians a second.
const QUICKNESS: f64 = 20.0;
/// In m/s² and degrees/s². However the mouse jerks, an arm can do no more.
const STRONGEST: (f64, f64) = (60.0, 6000.0);

/// The acceleration of x, y and the angle, for a substep `h` long: a = ω² d − 2 ω v. With no goal
/// it comes to rest.
pub fn acceleration(place: DVec3, rate: DVec3, goal: Option<DVec3>, h: f64) -> DVec3 {
    let quickness = QUICKNESS.min(0.5 / h);
    let way = goal.map_or(DVec3::ZERO, |goal| goal - place);
    // No faster than it can brake from before the goal: v² = a d.
    let approach =
        |distance: f64, strongest: f64| (quickness / 2.0).min((strongest / distance).sqrt());
    let moving = way.truncate() * approach(way.truncate().length(), STRONGEST.0);
    let turning = way.z * approach(way.z.abs(), STRONGEST.1);
    let wanted = 2.0 * quickness * (moving.extend(turning) - rate);
    wanted
        .truncate()
        .clamp_length_max(STRONGEST.0)
        .extend(wanted.z.clamp(-STRONGEST.1, STRONGEST.1))
}
