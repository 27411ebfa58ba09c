//! The velocity that puts a new ball on a circular orbit.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::kernels::gravitation::{Attractor, field_at};
use crate::scene::{Ball, Scene};

/// Anticlockwise, at v² = a r, or `None` if nothing pulls it inward.
///
/// It circles the body that governs its neighbourhood. That is the one with the strongest tide,
/// G m / r³, and not the strongest pull: the Sun pulls the Moon harder than the Earth does. If no
/// body gives even a tenth of the pull, it circles the centre of mass.
pub fn circular_velocity(world: &mut World, new: &Ball) -> Option<DVec2> {
    let Scene { world: settings, mut balls, .. } = Scene::capture(world);
    balls.retain(|ball| ball.roles.attracts && new.roles.attracts);
    let attractor =
        |ball: &Ball| Attractor::new(ball.position, settings.attraction * ball.mass, 0.0, false);
    let all: Vec<_> = balls.iter().chain([new]).map(attractor).collect();
    let acceleration = |index: usize| field_at(&all, index, settings.softening).acceleration;
    let own = acceleration(balls.len());

    let distance =
        |ball: &Ball| libm::hypot(ball.position.distance(new.position), settings.softening);
    let pull = |ball: &Ball| settings.attraction * ball.mass / distance(ball).powi(2);
    let strong = balls.iter().enumerate().filter(|(_, ball)| pull(ball) > 0.1 * own.length());
    let primary =
        strong.max_by(|(_, a), (_, b)| (pull(a) / distance(a)).total_cmp(&(pull(b) / distance(b))));
    let (centre, drift, falling) = match primary {
        Some((_, ball)) if ball.roles.pinned => (ball.position, DVec2::ZERO, own),
        Some((index, ball)) => (ball.position, ball.velocity, own - acceleration(index)),
        None => {
            let mass: f64 = balls.iter().map(|ball| ball.mass).sum();
            let mean =
                |of: fn(&Ball) -> DVec2| balls.iter().map(|ball| of(ball) * ball.mass / mass).sum();
            (mean(|ball| ball.position), mean(|ball| ball.velocity), own)
        }
    };
    let arm = new.position - centre;
    let speed_squared = -falling.dot(arm);
    (speed_squared > 0.0).then(|| drift + arm.normalize().perp() * speed_squared.sqrt())
}
