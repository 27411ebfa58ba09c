//! Overlaps that a push-out speed cannot remove, because the bodies are wedged or hooked in each other.
//!
//! A speed that they cannot take up would build a force without limit. So their contacts only stop the
//! approach, and balls and plates are parted by position projection: a small shift, with no speed given.

use bevy::math::DVec2;

use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::neighbours::Group;
use crate::kernels::collision::shapes::Shapes;

/// Two normals are opposed if the cosine of the angle between them is less than this.
const OPPOSED: f64 = -0.5;

/// After the flight, moves wedged balls a little way out of their overlaps. They gain no speed.
/// Returns the work that this did against the forces on them.
pub fn correct_overlaps(bodies: &mut [Body], group: &Group, shapes: &Shapes) -> f64 {
    let (mut work, walls) = (0.0, &shapes.walls);
    let balls = walls.first_body - group.balls.start;
    let bodies = &mut bodies[group.balls.start..];
    for Contact { point, mass, correction, .. } in
        group.contacts.iter().filter(|contact| contact.correction > 0.0)
    {
        point.distribute(DVec2::X * correction * mass.normal, |body, part| {
            if let Some(ball) = bodies[..balls].get_mut(body as usize) {
                if ball.plate.is_some() {
                    ball.angle += part.z * ball.inverse_inertia;
                }
                // Near a pinned end of a link, the lever would move the other end very far.
                let way = (part.truncate() * ball.inverse_mass).clamp_length_max(*correction);
                let start = ball.position;
                walls.displace(ball, way, shapes.plates.inner_radius(ball).unwrap_or_default());
                if ball.position != start {
                    work -= ball.pull.dot(way) / ball.inverse_mass;
                }
            }
        });
    }
    work
}

/// Two bottles that have hooked each other touch from opposite sides. No motion can part them at both, and the search
/// for one would fling them away. So such contacts only stop the approach, and do not push out.
pub fn hold_hooked(bodies: &[Body], contacts: &mut [Contact]) {
    let of_pair = |each: &Contact| match each.point.bodies {
        [a, b] if a < b => ([a, b], each.point.normal()),
        [a, b] => ([b, a], -each.point.normal()),
    };
    for own in contacts.chunk_by_mut(|a, b| of_pair(a).0 == of_pair(b).0) {
        let is_opposed = |a: &Contact| own.iter().any(|b| of_pair(a).1.dot(of_pair(b).1) < OPPOSED);
        let (first, second) = own[0].point.sides(bodies);
        if first.is_movable() && second.is_movable() && own.iter().any(is_opposed) {
            for each in own {
                each.target.x = each.target.x.min(0.0);
            }
        }
    }
}
