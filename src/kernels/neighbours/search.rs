//! Chooses each ball's bound, and looks up what it overlaps.

use std::ops::ControlFlow;

use super::Pair;
use crate::kernels::body::Body;
use crate::kernels::grid::{Circle, Grid};
use crate::kernels::parallel::BLOCK;
use crate::kernels::walls::Walls;

/// The least and the most room in a ball's first bound of a step, in radii.
const MARGINS: (f64, f64) = (0.2, 2.0);
/// Of the balls that a ball starts deep inside, it lists only so many. That is enough to ease a
/// crowd apart, and spares the n² pairs of n balls on one spot.
const CROWD: usize = 24;

pub fn first_bound(ball: &Body, step: f64) -> Circle {
    let (least, most) = (MARGINS.0 * ball.radius, MARGINS.1 * ball.radius);
    let margin = if ball.is_movable() { travel(ball, step).min(most) } else { 0.0 };
    Circle { centre: ball.position, radius: ball.radius + margin.max(least) }
}

/// Lists a block's own pairs in `inner`. Returns its pairs with walls and with other blocks.
pub fn block(
    grid: &Grid,
    balls: &[Body],
    walls: &Walls,
    block: usize,
    inner: &mut Vec<Pair>,
) -> [Vec<Pair>; 2] {
    let (mut with_walls, mut crossing) = (Vec::new(), Vec::new());
    for (index, ball) in (0..).zip(balls).skip(block * BLOCK).take(BLOCK) {
        let pieces = walls_near(ball, grid.circle(index), walls);
        with_walls.extend(pieces.map(|piece| Pair::new(index, piece)));
        let mut crowd = 0;
        grid.partners(index, |partner| {
            let other = &balls[partner as usize];
            if !ball.is_movable() && !other.is_movable() {
                return ControlFlow::Continue(());
            }
            let list = if partner as usize / BLOCK == block { &mut *inner } else { &mut crossing };
            list.push(Pair::new(index, partner));
            count_crowd(&mut crowd, ball, other)
        });
    }
    [with_walls, crossing]
}

/// Gives a ball a new bound from `now` until `until`, and returns the wall pieces (marked true) and
/// the balls that it may meet from there.
pub fn again(
    grid: &mut Grid,
    index: u32,
    (balls, walls): (&[Body], &Walls),
    (now, until): (f64, f64),
) -> Vec<(bool, u32)> {
    let ball = &balls[index as usize];
    let (centre, most) = (ball.position_at(now), MARGINS.1 * ball.radius);
    let least = (MARGINS.0 * ball.radius).max(1e-12 * centre.abs().max_element());
    // The bound doubles while it meets little, so that a speck crosses a void in few strides.
    let previous = grid.circle(index).radius - ball.radius;
    let mut margin = travel(ball, until - now).min(most.max(2.0 * previous));
    loop {
        let bound = Circle { centre, radius: ball.radius + margin.max(least) };
        let mut found: Vec<_> = walls_near(ball, bound, walls).map(|piece| (true, piece)).collect();
        if ball.collides {
            let mut crowd = 0;
            grid.overlapping(bound, |other| {
                if other == index {
                    return ControlFlow::Continue(());
                }
                found.push((false, other));
                count_crowd(&mut crowd, ball, &balls[other as usize])
            });
        }
        if found.len() <= CROWD || margin <= most {
            grid.replace(index, bound);
            return found;
        }
        margin /= 4.0;
    }
}

/// How far a ball may fly in this time, with some to spare.
fn travel(ball: &Body, time: f64) -> f64 {
    1.25 * (ball.motion.velocity.length() + ball.pull.abs().element_sum() * time) * time
}

fn walls_near<'a>(ball: &'a Body, bound: Circle, walls: &'a Walls) -> impl Iterator<Item = u32> {
    let near = ball.hits_walls.then(|| walls.near(bound.centre, bound.radius));
    near.into_iter()
        .flatten()
        .filter(move |&piece| ball.is_movable() || walls.body(piece).is_movable())
}

/// Counts a ball that `ball` is deep inside, and ends the search once they make a crowd.
fn count_crowd(crowd: &mut usize, ball: &Body, other: &Body) -> ControlFlow<()> {
    let deep = (ball.radius + other.radius).powi(2) / 4.0;
    let alike = other.radius >= ball.radius / 2.0;
    *crowd += usize::from(alike && ball.position.distance_squared(other.position) < deep);
    if *crowd < CROWD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
