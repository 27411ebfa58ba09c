//! Cuts space into rectangles that hold equal numbers of balls.

use std::ops::Range;

use bevy::math::DVec2;

use crate::kernels::collision::grid::Circle;
use crate::kernels::geometry::Region;
use crate::kernels::impacts::Impacts;
use crate::kernels::parallel::{self, BLOCK, Results};

/// The most balls for one rectangle. It bounds the memory of a core's copy, which can then stay in the cache.
const MAX_BALLS: usize = 8 * BLOCK;
/// The rectangles are chosen from a sample of so many balls for each.
const SAMPLE_SIZE: usize = 256;
/// Copying so many balls takes about as long as one impact.
const COPIES_PER_IMPACT: f64 = 5.0;
/// About so many balls fit in a processor's cache. An impact between others takes twice as long.
const CACHED_BALLS: f64 = 2.0 * MAX_BALLS as f64;

pub struct Partition {
    pub rectangles: Vec<Region>,
    /// Its width in metres.
    pub halo: f64,
    /// For each block, the box round the centres of its bounding circles.
    blocks: Results<Option<Region>>,
}

impl Partition {
    /// If sharing about so many impacts among the cores is likely to save time. The halo's width is given in radii of a
    /// typical bounding circle.
    pub fn if_it_pays(all: &Impacts, impacts: usize, halo: f64) -> Option<Self> {
        let (balls, circle) = (all.neighbours.labels.len(), |ball: usize| {
            all.neighbours.bounding_circle(ball as u32)
        });
        let cores = rayon::current_num_threads().min(2 * balls / BLOCK).max(1);
        let parts = balls.div_ceil(MAX_BALLS).next_multiple_of(cores);
        let mut sample: Vec<Circle> =
            (0..balls).step_by(balls.div_ceil(SAMPLE_SIZE * parts)).map(circle).collect();
        let halo =
            halo * sample.iter().map(|circle| circle.radius).sum::<f64>() / sample.len() as f64;
        let mut rectangles = Vec::new();
        bisect(Region::around(DVec2::ZERO, DVec2::INFINITY), &mut sample, parts, &mut rectangles);

        // Each core's share of the balls, ghosts included, and so of the impacts.
        let some = || sample.iter().step_by(parts.div_ceil(cores));
        let count = |within: &Region| {
            some().filter(|circle| distance(within, circle.centre) <= halo).count()
        };
        let counts: Vec<usize> = rectangles.iter().map(count).collect();
        let largest = (counts.iter().sum::<usize>() / cores).max(counts.into_iter().max()?);
        let share = largest as f64 / some().count() as f64;
        let copying = share * balls as f64 + (all.shapes.walls.pieces.len() * parts / cores) as f64;
        let unshared = 2.0 - (CACHED_BALLS / balls as f64).min(1.0);
        (share + copying / COPIES_PER_IMPACT / (impacts as f64) < 0.9 * unshared).then(|| {
            let bounds =
                |block: Range<usize>| Region::of_points(block.map(|ball| circle(ball).centre));
            Self { rectangles, halo, blocks: parallel::map_ranges(balls, bounds) }
        })
    }

    /// Of so many balls, those whose blocks reach into a rectangle or its halo.
    pub fn balls_near(&self, rectangle: usize, balls: usize) -> impl Iterator<Item = u32> {
        let is_near = move |block: Region| gap(&self.rectangles[rectangle], &block) <= self.halo;
        let near = (0..balls)
            .step_by(BLOCK)
            .zip(&self.blocks)
            .filter(move |block| block.1.is_some_and(is_near));
        near.flat_map(move |(first, _)| first as u32..balls.min(first + BLOCK) as u32)
    }
}

/// Recursive coordinate bisection: cuts a rectangle into so many that hold equal shares of the sample.
fn bisect(whole: Region, sample: &mut [Circle], parts: usize, rectangles: &mut Vec<Region>) {
    let spread = Region::of_points(sample.iter().map(|circle| circle.centre));
    let Some(size) = spread.filter(|_| parts > 1).map(|spread| spread.size()) else {
        return rectangles.push(whole);
    };
    let (axis, middle) = (usize::from(size.y > size.x), sample.len() * (parts / 2) / parts);
    sample.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    let (mut low, mut high) = (whole, whole);
    (low.max[axis], high.min[axis]) = (sample[middle].centre[axis], sample[middle].centre[axis]);
    let (below, above) = sample.split_at_mut(middle);
    bisect(low, below, parts / 2, rectangles);
    bisect(high, above, parts - parts / 2, rectangles);
}

/// How far apart two rectangles are, along x or y.
#[inline]
fn gap(a: &Region, b: &Region) -> f64 {
    (a.min - b.max).max(b.min - a.max).max_element()
}

/// How far a point is outside a rectangle.
#[inline]
pub fn distance(rectangle: &Region, point: DVec2) -> f64 {
    gap(rectangle, &Region { min: point, max: point })
}
