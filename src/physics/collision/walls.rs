//! The last guard of a thin wall.

use bevy::prelude::*;

use crate::kernels::body::Material;
use crate::kernels::collision::plates::{Opponent, PlatePair};
use crate::kernels::impacts::strike;
use crate::physics::state::*;

/// A resting contact yields under load, and a crushing one could press a body through a thin wall. So a ball
/// that would sink deeper than half its radius stays where it is. For a plate, that is its inner radius.
pub fn stop_at_walls(
    (mut bodies, broad_phase): (ResMut<Bodies>, Res<BroadPhase>),
    (shapes, substep): (Res<BodyShapes>, Res<Substep>),
    mut totals: ResMut<StepTotals>,
) {
    let ([_, of_balls, of_plates, _], bodies, h) =
        (broad_phase.shared(), &mut bodies.all, substep.rules.substep);
    let of_plates =
        of_plates.pairs.iter().map(PlatePair::from).filter_map(|pair| match pair.opponent {
            Opponent::Capsule(shape) if pair.slot == 0 => Some([pair.bodies(&shapes)[0], shape]),
            _ => None,
        });
    let pairs = of_balls.pairs.iter().map(|pair| [pair.a, pair.b]).chain(of_plates);
    for [index, piece] in pairs.filter(|&[_, shape]| shapes.link(shape).is_none()) {
        let body = &bodies[index as usize];
        let radius = shapes.plates.inner_radius(body).filter(|_| body.is_movable());
        let Some(radius) = radius else { continue };
        let wall = shapes.walls.arc_at(piece, bodies, h);
        let start = shapes.walls.carry_over(piece, bodies, body.position, body.time..h);
        let end = body.position_at(h);
        let distance = wall.distance(end);
        let too_deep = distance < radius / 2.0 && distance < wall.distance(start);
        if too_deep || wall.is_crossed(start, end) {
            // The contact is found before the body is carried along with the wall.
            let point = shapes.manifold([index, piece], bodies).point;
            bodies[index as usize].fly_to(h);
            bodies[index as usize].position = start;
            strike(&point, bodies, Material::default(), &mut totals.work);
        }
    }
}
