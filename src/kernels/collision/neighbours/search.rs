//! Chooses each ball's bound, and looks up what it overlaps.

use std::ops::{ControlFlow, Range};

use bevy::math::DVec2;

use super::{Group, Pair};
use crate::kernels::body::Body;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::spatial_order::Spacings;
use crate::kernels::collision::walls::Walls;
use crate::kernels::collision::warm_start::Label;
use crate::kernels::prefetch::stream;

/// The least room in a ball's first bound of a step, in radii, and the most, in girths.
const MARGINS: (f64, f64) = (0.2, 2.0);
/// The least for one that is buried, and seldom knocked far.
const BURIED_MARGIN: f64 = 0.1;
/// The least girth with one substep, as a share of the spacing of the balls.
const GIRTH: f64 = 0.3;
/// Of the balls that a ball starts deep inside, it lists only so many. That is enough to ease a
/// crowd apart, and spares the n² pairs of n balls on one spot.
const CROWD: usize = 24;
/// A ball's first few partners are not looked at for that.
const FEW: usize = 8;
/// The most room that a ball has behind it, in girths.
const TURNING_ROOM: f64 = 0.5;
/// Balls that look for walls together.
const RUN: usize = 16;

/// A ball's *girth* is the radius that limits its room. Where balls are far apart, a small one may have as
/// much as a larger one, or it would stray many times in each step. But pairs grow as the square of the
/// room, and each is looked at in every substep.
pub fn least_girths(spacings: Spacings, substeps: u32) -> Spacings {
    spacings.times(GIRTH / f64::from(substeps).sqrt())
}

/// How far the balls commonly fly in this time: the root mean square over a sample of them.
pub fn common_travel(balls: &[Body], time: f64) -> f64 {
    let sample = balls.iter().step_by(balls.len() / 128 + 1);
    let count = sample.len().max(1) as f64;
    (sample.map(|ball| travel(ball, time).powi(2)).sum::<f64>() / count).sqrt()
}

/// `common` is the [`common_travel`]. A slow ball that is in the open may be struck, and go as far.
#[inline]
pub fn first_bound(ball: &Body, step: f64, (common, girth): (f64, f64)) -> Circle {
    let [all_round, most] = [TURNING_ROOM, MARGINS.1].map(|radii| radii * girth);
    let least = if ball.is_buried() {
        BURIED_MARGIN * ball.radius
    } else if ball.support.contacts > 0 {
        MARGINS.0 * ball.radius
    } else {
        common.min(all_round).max(MARGINS.0 * ball.radius)
    };
    let travel = if ball.is_movable() { travel(ball, step) } else { 0.0 };
    if travel <= all_round {
        return Circle { centre: ball.position, radius: ball.radius + travel.max(least) };
    }
    // A fast ball seldom turns back, so the rest of its room is ahead of it.
    let ahead = ((travel - all_round) / 2.0).min(most - all_round);
    let centre = ball.position + ball.motion.velocity.normalize_or_zero() * ahead;
    Circle { centre, radius: ball.radius + all_round + ahead }
}

/// Lists a block's own pairs in its group. Returns its pairs with walls and with other blocks.
pub fn block(
    grid: &Grid,
    (balls, labels): (&[Body], &[Label]),
    walls: &Walls,
    group: &mut Group,
) -> [Vec<Pair>; 2] {
    let (mut crossing, own) = (Vec::new(), group.balls.clone());
    // The ball whose partners are coming, how many it has so far, and how many of those crowd it.
    let (mut latest, mut found, mut crowd) = (u32::MAX, 0, 0);
    grid.partners(own.clone(), |ball, partner| {
        if !labels[ball as usize].is_movable() && !labels[partner as usize].is_movable() {
            return ControlFlow::Continue(());
        }
        let list = if own.contains(&(partner as usize)) { &mut group.pairs } else { &mut crossing };
        stream(list.push_mut(Pair::new(ball, partner)));
        let is_same = std::mem::replace(&mut latest, ball) == ball;
        (found, crowd) = (usize::from(is_same) * found + 1, usize::from(is_same) * crowd);
        if found < FEW {
            ControlFlow::Continue(())
        } else {
            count_crowd(&mut crowd, &balls[ball as usize], &balls[partner as usize])
        }
    });
    [with_walls(grid, balls, walls, own), crossing]
}

/// Balls that are near in memory are near in space, so most runs of them are cleared at once.
fn with_walls(grid: &Grid, balls: &[Body], walls: &Walls, block: Range<usize>) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for first in block.clone().step_by(RUN) {
        let run = first as u32..block.end.min(first + RUN) as u32;
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for Circle { centre, radius } in run.clone().map(|index| grid.circle(index)) {
            (low, high) = (low.min(centre - radius), high.max(centre + radius));
        }
        if walls.near(low.midpoint(high), low.distance(high) / 2.0).next().is_some() {
            for index in run {
                let pieces = walls_near(&balls[index as usize], grid.circle(index), walls);
                pairs.extend(pieces.map(|piece| Pair::new(index, piece)));
            }
        }
    }
    pairs
}

/// Gives a ball a new bound from `now` until `until`, and lists the wall pieces (marked true) and
/// the balls that it may meet from there.
pub fn again(
    grid: &mut Grid,
    (index, girth): (u32, f64),
    (balls, walls): (&[Body], &Walls),
    (now, until): (f64, f64),
    found: &mut Vec<(bool, u32)>,
) {
    let ball = &balls[index as usize];
    let (centre, most) = (ball.position_at(now), MARGINS.1 * girth);
    let least = (MARGINS.0 * ball.radius).max(1e-12 * centre.abs().max_element());
    // The bound doubles while it meets little, so that a speck crosses a void in few strides.
    let previous = grid.circle(index).radius - ball.radius;
    let mut margin = travel(ball, until - now).min(most.max(2.0 * previous));
    loop {
        let bound = Circle { centre, radius: ball.radius + margin.max(least) };
        found.clear();
        found.extend(walls_near(ball, bound, walls).map(|piece| (true, piece)));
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
            return;
        }
        margin /= 4.0;
    }
}

/// How far a ball may fly in this time, with some to spare.
#[inline]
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
