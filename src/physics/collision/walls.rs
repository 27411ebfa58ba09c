//! The last guard of a thin wall.

use bevy::prelude::*;

use crate::kernels::body::Material;
use crate::kernels::impacts::strike;
use crate::physics::state::*;

/// A resting contact yields under load, and a crushing one could press a ball through a thin wall.
/// So a ball that would sink deeper than half its radius stays where it is.
pub fn stop_at_walls(
    (mut bodies, mut broad_phase): (ResMut<Bodies>, ResMut<BroadPhase>),
    (shapes, substep): (Res<BodyShapes>, Res<Substep>),
    mut totals: ResMut<StepTotals>,
) {
    let ([_, group], bodies, h) =
        (broad_phase.of_other_shapes(), &mut bodies.all, substep.rules.substep);
    for pair in group.pairs.iter().filter(|pair| shapes.link(pair.b).is_none()) {
        let ball = &bodies[pair.a as usize];
        if !ball.is_movable() {
            continue;
        }
        let wall = shapes.walls.arc_at(pair.b, bodies, h);
        let start = shapes.walls.carry_over(pair.b, bodies, ball.position, ball.time..h);
        let end = ball.position_at(h);
        let distance = wall.distance(end);
        let too_deep = distance < ball.radius / 2.0 && distance < wall.distance(start);
        if too_deep || wall.is_crossed(start, end) {
            // The contact is found before the ball is carried along with the wall.
            let point = shapes.manifold([pair.a, pair.b], bodies).point;
            bodies[pair.a as usize].fly_to(h);
            bodies[pair.a as usize].position = start;
            strike(&point, bodies, Material::default(), &mut totals.work);
        }
    }
}
