//! Static and rolling friction. Few scenes set them, so they are kept apart from the bodies' materials.

use super::contact::Contact;
use super::neighbours::Pair;
use crate::kernels::body::Body;
use crate::kernels::rules::{Rules, SLOP};
use crate::model::{Surface, WorldSettings};

/// Both coefficients, which are infinite where a surface does not set them.
#[derive(Clone, Copy, Debug)]
pub struct Roughness {
    at_rest: f64,
    rolling: f64,
}

impl From<Surface> for Roughness {
    fn from(surface: Surface) -> Self {
        let at_rest = surface.static_friction.or(surface.friction).unwrap_or(f64::INFINITY);
        Self { at_rest, rolling: surface.rolling_friction.unwrap_or(f64::INFINITY) }
    }
}

#[derive(Default)]
pub struct Roughnesses {
    /// One for each body, or none if nothing in the scene sets either.
    pub each: Vec<Roughness>,
    pub world: WorldSettings,
}

impl Roughnesses {
    /// Gives a new contact its static friction if it is not sliding, and its rolling friction. Its bodies are
    /// counted from `first`.
    pub fn apply(
        &self,
        contact: &mut Contact,
        pair: &Pair,
        (bodies, first): (&[Body], usize),
        rules: &Rules,
    ) {
        let [of_a, of_b] = contact.point.bodies.map(|body| self.each[first + body as usize]);
        let ((a, b), world) = (contact.point.sides(bodies), &self.world);
        let or = |set: f64, default: f64| if set.is_finite() { set } else { default };

        let slip = contact.point.relative(bodies, |body| body.coasting).y + contact.point.belt;
        let noise = rules.rounding_speed(a, b)
            + SLOP * rules.substep * a.pull.length().max(b.pull.length());
        // Where it held with friction to spare, any slip is only what the iterations left.
        if slip.abs() <= noise
            || pair.warm_start.y.abs() < 0.99 * contact.friction * pair.warm_start.x
        {
            let at_rest =
                or(of_a.at_rest.min(of_b.at_rest), world.static_friction.unwrap_or(world.friction));
            contact.friction = contact.friction.max(at_rest);
        }

        let balls = [a, b].into_iter().filter(|body| body.is_ball() && body.inverse_inertia > 0.0);
        let radius = balls.map(|ball| ball.radius).reduce(f64::min).unwrap_or_default();
        contact.rolling.arm = radius * or(of_a.rolling.min(of_b.rolling), world.rolling_friction);
    }
}
