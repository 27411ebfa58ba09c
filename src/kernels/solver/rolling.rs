//! Rolling friction: a torque against the relative spin, of up to a short arm times the normal force.

use super::formulas::within;
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::model::{Account, Work};

/// It stops the relative spin if it can, as sliding friction stops the slip. Returns its residual.
pub fn iterate(bodies: &mut [Body], Contact { point, rolling, impulse, .. }: &mut Contact) -> f64 {
    let (a, b) = point.sides(bodies);
    let (spin, inverse_inertia) =
        (b.motion.spin - a.motion.spin, a.inverse_inertia + b.inverse_inertia);
    let total = within(rolling.impulse - spin / inverse_inertia, rolling.arm * impulse.x);
    let change = total - std::mem::replace(&mut rolling.impulse, total);
    for (body, sign) in point.bodies.into_iter().zip([-1.0, 1.0]) {
        let body = &mut bodies[body as usize];
        body.motion.spin += sign * change * body.inverse_inertia;
    }
    change * change * inverse_inertia
}

/// Books its angular impulse and its work in the kick that has just been solved.
pub fn book(bodies: &mut [Body], Contact { point, rolling, .. }: &mut Contact, work: &mut Work) {
    let twist = rolling.impulse - std::mem::replace(&mut rolling.booked, rolling.impulse);
    for (body, twist) in point.bodies.into_iter().zip([-twist, twist]) {
        let body = &mut bodies[body as usize];
        body.angular_impulse += twist;
        work[Account::Friction] += twist * body.coasting.spin.midpoint(body.motion.spin);
    }
}
