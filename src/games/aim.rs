//! Where a ball that goes straight first meets something.

use bevy::math::DVec2;

use crate::kernels::body::{Body, Motion};
use crate::kernels::collision::time_of_impact;
use crate::kernels::collision::walls::Walls;
use crate::scene::Ball;

/// How far it looks, in radii.
const RANGE: f64 = 200.0;

pub struct Sight<'a> {
    /// Where its centre then is: the "ghost ball".
    pub ghost: DVec2,
    /// From there toward what it meets. A ball that is struck leaves along this line.
    pub normal: DVec2,
    pub struck: Option<&'a Ball>,
}

/// `way` is a unit vector. A ball with the same id as this one is not in its way.
pub fn sight<'a>(ball: &Ball, way: DVec2, others: &'a [Ball], walls: &Walls) -> Sight<'a> {
    let at_rest =
        |ball: &Ball| Body { position: ball.position, radius: ball.radius, ..Body::default() };
    // At 1 m/s, a time is a distance.
    let (moving, range) = (
        Body { motion: Motion { velocity: way, spin: 0.0 }, ..at_rest(ball) },
        RANGE * ball.radius,
    );
    let of_balls = others.iter().filter(|other| other.id != ball.id).filter_map(|other| {
        Some((time_of_impact::of_balls(&moving, &at_rest(other), 0.0, range)?, Some(other)))
    });
    let of_walls = walls.near_now(ball.position, range).filter_map(|piece| {
        Some((
            time_of_impact::of_wall(&moving, ball.radius, &walls.segment(piece), 0.0, range)?,
            None,
        ))
    });
    match of_balls
        .chain(of_walls)
        .filter(|(touch, _)| touch.approach > 0.0)
        .min_by(|a, b| a.0.time.total_cmp(&b.0.time))
    {
        Some((touch, struck)) => {
            Sight { ghost: ball.position + way * touch.time, normal: touch.normal, struck }
        }
        None => Sight { ghost: ball.position + way * range, normal: way, struck: None },
    }
}
