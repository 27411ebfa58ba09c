//! Takes the impacts of a busy substep on all cores, by domain decomposition with ghost particles, as parallel
//! molecular dynamics does.
//!
//! Space is cut into rectangles, one for each core or more. A core copies the balls in a rectangle, and those in a *halo*
//! around it, and runs the usual event loop on the copy. The balls at the halo's outer edge miss some impacts, and
//! that error spreads inward. So the result is checked: each ghost that came near enough to meet one of the
//! rectangle's own balls must have ended exactly as it did in its own rectangle. If so, the rectangles together
//! have taken the same impacts as one core would, to the last bit. If not, one core takes them, and the halo grows.
//!
//! For that to hold, nothing in a busy substep may depend on an impact far away: not the limit on impacts, not
//! which of them count as simultaneous, and not the order in which their work is added up.

mod ending;
mod partition;
mod subdomain;

use std::sync::Mutex;

use rayon::prelude::*;

use super::{Impacts, Runaway, Tally};
use crate::kernels::collision::swept_circle::SweptCircle;
use crate::kernels::parallel::{self, BLOCK};
use ending::Ending;
use partition::{Partition, distance};
use subdomain::Subdomain;

/// A busy substep begins with an impact predicted for one ball in this many.
const BALLS_PER_IMPACT: usize = 16;
/// The pairs from which those are estimated.
const SAMPLE_SIZE: usize = 512;
/// The first halo, in radii of a typical bounding circle.
const FIRST_HALO: f64 = 12.0;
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
    /// Those that no core is using.
    spare_copies: Mutex<Vec<Subdomain>>,
    /// One for each rectangle.
    endings: Vec<Ending>,
    pub(super) swept: Vec<SweptCircle>,
    tallies: Vec<Tally>,
    /// The halo's width in radii of a typical bounding circle.
    halo: Option<f64>,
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
        let halo = *self.halo.insert(self.halo.map_or(FIRST_HALO, |halo| HALO_DECAY * halo));
        let (partition, listed) =
            (Partition::if_it_pays(all, expected, halo), all.neighbours.on_capsules().len());
        if partition.is_some_and(|partition| self.share(all, &partition, (step_left, max_events))) {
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

    /// Returns false, and changes no body, if the rectangles disagree.
    fn share(&mut self, all: &mut Impacts, partition: &Partition, limits: (f64, usize)) -> bool {
        let (count, whole) = (partition.rectangles.len(), &*all);
        let spares = || self.spare_copies.lock().expect("no core fails while it holds them");
        self.endings.resize_with(count, Ending::default);
        let excursions =
            parallel::map(self.endings.par_iter_mut().enumerate(), 1, |(number, ending)| {
                let mut copy = spares().pop().unwrap_or_default();
                copy.fill(whole, partition, number);
                let is_sound = copy.take_impacts(whole, count, limits, ending);
                let farthest = copy.farthest_excursion();
                copy.conclude(partition.halo, ending);
                spares().push(copy);
                (is_sound && farthest.is_finite()).then_some(farthest)
            });
        let Some(excursions) = excursions.into_iter().collect::<Option<Vec<f64>>>() else {
            return false;
        };
        // Two balls that began farther apart than this cannot have met.
        let reach = 2.0 * excursions.into_iter().fold(0.0, f64::max);
        let endings = &self.endings;
        if reach > partition.halo
            || parallel::map(endings.par_iter(), 1, |ending| ending.agrees(endings, reach))
                .contains(&false)
        {
            let growth = HALO_GROWTH * (reach / partition.halo).max(1.0);
            self.halo = self.halo.map(|halo| growth * halo);
            return false;
        }
        let balls = all.bodies[..all.neighbours.labels.len()].par_chunks_mut(BLOCK);
        parallel::map(balls.enumerate(), 1, |(block, balls)| {
            endings.iter().for_each(|ending| ending.give_back(block, balls))
        });
        for ending in endings {
            self.tallies.extend(&ending.tallies);
            all.neighbours.on_capsules().extend(&ending.wall_pairs);
        }
        true
    }
}
