//! Takes the impacts of a busy substep on all cores, by domain decomposition with ghost particles, as parallel
//! molecular dynamics does.
//!
//! Space is cut into one rectangle for each core. A core copies the balls in its rectangle, and those in a *halo*
//! around it, and runs the usual event loop on the copy. The balls at the halo's outer edge miss some impacts, and
//! that error spreads inward. So the result is checked: each ghost that came near enough to meet one of the
//! rectangle's own balls must have ended exactly as it did in its own rectangle. If so, the rectangles together
//! have taken the same impacts as one core would, to the last bit. If not, one core takes them, and the halo grows.
//!
//! For that to hold, nothing in a busy substep may depend on an impact far away: not the limit on impacts, not
//! which of them count as simultaneous, and not the order in which their work is added up.

mod subdomain;

use bevy::math::DVec2;
use rayon::prelude::*;

use super::{Impacts, Runaway, Tally};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::swept_circle::SweptCircle;
use crate::kernels::geometry::Region;
use crate::kernels::parallel::{self, BLOCK};
use subdomain::Subdomain;

/// A busy substep begins with an impact predicted for one ball in this many.
const BALLS_PER_IMPACT: usize = 16;
/// The pairs from which those are estimated, and the balls from which the rectangles are chosen.
const SAMPLE_SIZE: usize = 512;
/// Copying so many balls takes about as long as one impact.
const COPIES_PER_IMPACT: f64 = 5.0;
/// The first halo, in radii of a typical bounding circle.
const FIRST_HALO: f64 = 16.0;
/// The factors on the halo after a substep in which it was too thin, and after any other.
const HALO_GROWTH: f64 = 1.4;
const HALO_DECAY: f64 = 0.997;

impl Impacts<'_> {
    /// If this is a busy substep among balls and fixed walls, about how many impacts it begins with.
    pub(super) fn expected_if_busy(&self) -> Option<usize> {
        let (groups, shapes) = (self.neighbours.groups(), &self.shapes);
        let pairs: usize = groups.iter().map(|group| group.unpacked.len()).sum();
        // So many strike enough balls to leave the least budget for impacts.
        let fewest =
            (self.rules.contact_work as usize / 2).max(self.bodies.len() / BALLS_PER_IMPACT);
        let is_plain = shapes.plates.is_empty()
            && shapes.links.each.is_empty()
            && shapes.walls.movers.is_empty()
            && self.constraints.is_empty()
            && self.neighbours.joined.is_empty()
            && !self.rules.merging;
        if pairs < fewest || !is_plain || self.log.is_some() {
            return None;
        }
        let (stride, predictor) = (pairs.div_ceil(SAMPLE_SIZE), self.predictor());
        let sample = groups
            .iter()
            .flat_map(|group| group.unpacked.iter().step_by(stride).map(|&index| group.key(index)));
        let meeting = sample.clone().filter_map(|key| predictor.impact(key, 0.0)).count();
        let expected = (pairs as f64 * meeting as f64 / sample.count() as f64) as usize;
        (expected >= fewest).then_some(expected)
    }
}

/// What is kept from one substep to the next. It changes their speed, and never their result.
#[derive(Default)]
pub struct Regions {
    copies: Vec<Subdomain>,
    pub(super) swept: Vec<SweptCircle>,
    tallies: Vec<Tally>,
    /// The halo's width in radii of a typical bounding circle, and that radius.
    halo: Option<f64>,
    radius: f64,
    /// How many substeps the cores have shared.
    pub shared: u64,
}

impl Regions {
    pub(super) fn take_all(
        &mut self,
        all: &mut Impacts,
        expected: usize,
        step_left: f64,
        max_events: usize,
    ) -> Result<(), Runaway> {
        // Of the copies' renewals of skins, only the pairs with walls reach the whole list.
        (all.rules.impact_budget, all.neighbours.is_worn) = (1, true);
        self.tallies.clear();
        let (rectangles, listed) =
            (self.rectangles(all, expected), all.neighbours.on_capsules().len());
        if rectangles.is_some_and(|each| self.share(all, &each, step_left, max_events)) {
            self.shared += 1;
        } else {
            all.tallies = Some(std::mem::take(&mut self.tallies));
            all.take_in_order(step_left, max_events)?;
            self.tallies = all.tallies.take().unwrap_or_default();
        }
        all.neighbours.on_capsules()[listed..].sort_by_key(|pair| pair.a);
        all.outcome.add(&self.tallies);
        Ok(())
    }

    /// One for each core, if sharing the work among them is likely to save time.
    fn rectangles(&mut self, all: &Impacts, expected: usize) -> Option<Vec<Region>> {
        let balls = all.neighbours.labels.len();
        let sample = (0..balls as u32).step_by(balls.div_ceil(SAMPLE_SIZE));
        let mut sample: Vec<Circle> =
            sample.map(|ball| all.neighbours.bounding_circle(ball)).collect();
        self.radius = sample.iter().map(|circle| circle.radius).sum::<f64>() / sample.len() as f64;
        let halo =
            self.radius * *self.halo.insert(self.halo.map_or(FIRST_HALO, |halo| HALO_DECAY * halo));

        let (mut rectangles, everywhere) =
            (Vec::new(), Region::around(DVec2::ZERO, DVec2::INFINITY));
        bisect(
            everywhere,
            &mut sample,
            rayon::current_num_threads().min(2 * balls / BLOCK),
            &mut rectangles,
        );
        let count = |within: &Region| {
            sample.iter().filter(|circle| distance(within, circle.centre) <= halo).count()
        };
        let largest_share = rectangles.iter().map(count).max()? as f64 / sample.len() as f64;
        let copying = largest_share * balls as f64 + all.shapes.walls.pieces.len() as f64;
        (largest_share + copying / COPIES_PER_IMPACT / (expected as f64) < 0.9)
            .then_some(rectangles)
    }

    /// Returns false, and changes no body, if the rectangles disagree.
    fn share(
        &mut self,
        all: &mut Impacts,
        rectangles: &[Region],
        step_left: f64,
        max_events: usize,
    ) -> bool {
        let (halo, whole) = (self.halo.unwrap_or_default() * self.radius, &*all);
        self.copies.resize_with(rectangles.len(), Subdomain::default);
        let excursions =
            parallel::map(self.copies.par_iter_mut().enumerate(), 1, |(number, copy)| {
                copy.fill(whole, rectangles, number, halo);
                copy.take_impacts(whole, rectangles.len(), step_left, max_events)
            });
        let Some(excursions) = excursions.into_iter().collect::<Option<Vec<f64>>>() else {
            return false;
        };
        // Two balls that began farther apart than this cannot have met.
        let reach = 2.0 * excursions.into_iter().fold(0.0, f64::max);
        let copies = &self.copies;
        if reach > halo
            || parallel::map(copies.par_iter(), 1, |copy| copy.agrees(copies, reach))
                .contains(&false)
        {
            self.halo = Some(HALO_GROWTH * halo.max(reach) / self.radius);
            return false;
        }
        let balls = all.bodies[..all.neighbours.labels.len()].par_chunks_mut(BLOCK);
        parallel::map(balls.enumerate(), 1, |(block, balls)| {
            copies.iter().for_each(|copy| copy.give_back(block * BLOCK, balls))
        });
        for copy in &mut self.copies {
            self.tallies.extend(&copy.tallies);
            copy.give_wall_pairs(all.neighbours.on_capsules());
        }
        true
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

/// How far a point is outside a rectangle, along x or y.
#[inline]
fn distance(rectangle: &Region, point: DVec2) -> f64 {
    (rectangle.min - point).max(point - rectangle.max).max_element()
}
