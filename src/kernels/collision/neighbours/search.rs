//! Builds the Verlet list (Verlet, 1967): chooses each ball's skin, and finds its neighbours.
//!
//! A ball's bounding circle has its radius plus a skin, which covers its expected displacement in a
//! time t, 1.25 (|v| + |a| t) t. Two balls are neighbours if their bounding circles overlap.

use std::ops::{ControlFlow, Range};

use bevy::math::DVec2;

use super::group::{BALLS, CAPSULES};
use super::{Found, Group, Pair};
use crate::kernels::body::Body;
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::collision::label::Label;
use crate::kernels::collision::spatial_order::Spacings;
use crate::kernels::collision::walls::Walls;
use crate::kernels::simd::Real;

/// The usual lower limit on a skin, in radii.
const MIN_SKIN: f64 = 0.2;
/// The thickest skin at the start of a step, in skin scales.
const MAX_SKIN: f64 = 2.0;
/// The lower limit at the start of a step for a buried ball, which is seldom knocked far.
const MIN_BURIED_SKIN: f64 = 0.1;
/// The least skin scale with one substep, as a fraction of the spacing of the balls.
const SCALE_PER_SPACING: f64 = 0.3;
/// A ball stops listing at about this many balls that it deeply overlaps. That is enough to push them apart,
/// and avoids the n² pairs of n coincident balls.
const MAX_DEEP_OVERLAPS: usize = 24;
/// The count of deep overlaps starts at this many partners.
const UNCHECKED_PARTNERS: usize = 8;
/// The thickest skin behind a moving ball, in skin scales.
const MAX_REAR_SKIN: f64 = 0.5;
/// This many consecutive balls share one query for walls.
const WALL_BATCH: usize = 16;

/// The lower limits of the skin scale, the length that caps a ball's skin and is otherwise its
/// radius.
///
/// Where balls are far apart, a small one needs as thick a skin as a large one, or it would leave
/// its skin many times in each step. But the number of pairs grows as the square of the skin, and
/// each is tested in every substep, so the limit falls as 1 / √substeps.
pub fn min_skin_scales(spacings: Spacings, substeps: u32) -> Spacings {
    spacings.times(SCALE_PER_SPACING / f64::from(substeps).sqrt())
}

/// The root mean square of the expected displacement in this time, over a sample of the balls.
pub fn rms_displacement(balls: &[Body], time: f64) -> f64 {
    let sample = balls.iter().step_by(balls.len() / 128 + 1);
    let count = sample.len().max(1) as f64;
    (sample.map(|ball| displacement(ball, time).powi(2)).sum::<f64>() / count).sqrt()
}

/// A ball's bounding circle at the start of a step. `rms_displacement` comes from
/// [`rms_displacement`]: a slow ball with no contacts may be struck, and then move that far.
#[inline]
pub fn initial_bounding_circle(
    ball: &Body,
    step: f64,
    (rms_displacement, skin_scale): (f64, f64),
) -> Circle {
    let [rear_skin, max_skin] = [MAX_REAR_SKIN, MAX_SKIN].map(|factor| factor * skin_scale);
    let displacement = displacement(ball, step);
    let min_skin = if ball.is_buried() {
        MIN_BURIED_SKIN * ball.radius
    } else if ball.support.contacts > 0 {
        MIN_SKIN * ball.radius
    } else {
        rms_displacement.at_most(rear_skin).at_least(MIN_SKIN * ball.radius)
    };
    // A fast ball seldom turns back, so its circle is shifted forward along its velocity.
    let ahead = ((displacement - rear_skin) / 2.0).positive_part().at_most(max_skin - rear_skin);
    let velocity = ball.motion.velocity;
    Circle {
        centre: ball.position + velocity * (ahead / velocity.length().at_least(1e-150)),
        radius: ball.radius + displacement.at_most(rear_skin).at_least(min_skin) + ahead,
    }
}

/// Lists a block's own pairs in its group. Returns its pairs with walls and with other blocks.
pub fn block(
    grid: &Grid,
    (balls, labels): (&[Body], &[Label]),
    walls: &Walls,
    group: &mut Group,
) -> [Vec<Pair>; 2] {
    let (mut crossing, own) = (Vec::new(), group.balls.clone());
    // The current ball, its partners so far, and how many of those it deeply overlaps.
    let (mut latest, mut found, mut deep_overlaps) = (u32::MAX, 0, 0);
    grid.partners(own.clone(), |ball, partner| {
        if !labels[ball as usize].is_movable() && !labels[partner as usize].is_movable() {
            return ControlFlow::Continue(());
        }
        let list = if own.contains(&(partner as usize)) { &mut group.pairs } else { &mut crossing };
        list.push(Pair::new(ball, partner));
        let is_same = std::mem::replace(&mut latest, ball) == ball;
        (found, deep_overlaps) =
            (usize::from(is_same) * found + 1, usize::from(is_same) * deep_overlaps);
        if found < UNCHECKED_PARTNERS {
            ControlFlow::Continue(())
        } else {
            count_deep_overlap(&mut deep_overlaps, &balls[ball as usize], &balls[partner as usize])
        }
    });
    [wall_pairs(grid, balls, walls, own), crossing]
}

/// Balls that are near in memory are near in space, so one query rejects most batches whole.
fn wall_pairs(grid: &Grid, balls: &[Body], walls: &Walls, block: Range<usize>) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for first in block.clone().step_by(WALL_BATCH) {
        let run = first as u32..block.end.min(first + WALL_BATCH) as u32;
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        for Circle { centre, radius } in run.clone().map(|index| grid.circle(index)) {
            (low, high) = (low.min(centre - radius), high.max(centre + radius));
        }
        if walls.near(low.midpoint(high), low.distance(high) / 2.0).next().is_some() {
            for index in run {
                let pieces = walls_near(index, grid.circle(index), (balls, walls));
                pairs.extend(pieces.map(|piece| Pair::new(index, piece)));
            }
        }
    }
    pairs
}

/// Gives a ball a new bounding circle from `now` until `until`, and lists the pieces of wall
/// and the balls that it may meet inside it. Returns the widest circle that it looked in, which is
/// endless if the search was cut short.
pub fn again(
    grid: &mut Grid,
    (index, skin_scale): (u32, f64),
    (balls, walls): (&[Body], &Walls),
    (now, until): (f64, f64),
    found: &mut Vec<Found>,
) -> Circle {
    let ball = &balls[index as usize];
    let (centre, max_skin) = (ball.position_at(now), MAX_SKIN * skin_scale);
    let min_skin = (MIN_SKIN * ball.radius).max(1e-12 * centre.abs().max_element());
    // The skin doubles while it holds few neighbours, so a tiny ball crosses empty space in few
    // renewals.
    let previous = grid.circle(index).radius - ball.radius;
    let mut skin = displacement(ball, until - now).min(max_skin.max(2.0 * previous));
    let mut widest = Circle { centre, radius: ball.radius + skin.max(min_skin) };
    loop {
        let bound = Circle { centre, radius: ball.radius + skin.max(min_skin) };
        found.clear();
        found
            .extend(walls_near(index, bound, (balls, walls)).map(|piece| (CAPSULES, index, piece)));
        if ball.collides {
            let mut deep_overlaps = 0;
            grid.overlapping(bound, |other| {
                if other == index {
                    return ControlFlow::Continue(());
                }
                found.push((BALLS, index, other));
                if found.len() < MAX_DEEP_OVERLAPS {
                    return ControlFlow::Continue(());
                }
                count_deep_overlap(&mut deep_overlaps, ball, &balls[other as usize])
            });
            if deep_overlaps == MAX_DEEP_OVERLAPS {
                widest.radius = f64::INFINITY;
            }
        }
        if found.len() <= MAX_DEEP_OVERLAPS || skin <= max_skin {
            grid.replace(index, bound);
            return widest;
        }
        skin /= 4.0;
    }
}

/// A ball's expected displacement in this time, with a safety factor.
#[inline]
fn displacement(ball: &Body, time: f64) -> f64 {
    1.25 * (ball.motion.velocity.length() + ball.pull.abs().element_sum() * time) * time
}

fn walls_near<'a>(
    index: u32,
    bound: Circle,
    (bodies, walls): (&'a [Body], &'a Walls),
) -> impl Iterator<Item = u32> {
    let ball = &bodies[index as usize];
    let near = ball.hits_walls.then(|| walls.near(bound.centre, bound.radius));
    near.into_iter().flatten().filter(move |&piece| {
        ball.is_movable() || bodies[walls.body_of(piece) as usize].is_movable()
    })
}

/// Counts `other` if `ball` overlaps it deeply, and ends the search at [`MAX_DEEP_OVERLAPS`].
fn count_deep_overlap(deep_overlaps: &mut usize, ball: &Body, other: &Body) -> ControlFlow<()> {
    let deep = (ball.radius + other.radius).powi(2) / 4.0;
    let is_large_enough = other.radius >= ball.radius / 2.0;
    *deep_overlaps +=
        usize::from(is_large_enough && ball.position.distance_squared(other.position) < deep);
    if *deep_overlaps < MAX_DEEP_OVERLAPS {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}
