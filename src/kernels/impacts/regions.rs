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

use bevy::math::DVec2;
use rayon::prelude::*;

use super::{Impacts, Outcome, Runaway};
use crate::kernels::body::Body;
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::neighbours::{Neighbours, Selection};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::geometry::Region;
use crate::kernels::joints::Constraints;
use crate::kernels::parallel::{self, BLOCK};
use crate::model::Account;

/// A busy substep begins with an impact predicted for one ball in this many.
const BALLS_PER_IMPACT: usize = 16;
/// The pairs from which those are estimated, and the balls from which the rectangles are chosen.
const SAMPLE_SIZE: usize = 512;
/// Copying so many balls takes about as long as one impact.
const COPIES_PER_IMPACT: f64 = 8.0;
/// The first halo, in radii of a typical bounding circle.
const FIRST_HALO: f64 = 16.0;
/// The factors on the halo after a substep in which it was too thin, and after any other.
const HALO_GROWTH: f64 = 1.4;
const HALO_DECAY: f64 = 0.997;

/// Those that a lone impact can give work to.
const ACCOUNTS: [Account; 3] = [Account::Impacts, Account::Friction, Account::Belts];

/// One ball's part of the [`Outcome`].
#[derive(Clone, Copy, Default)]
pub struct Tally {
    work: [f64; ACCOUNTS.len()],
    impacts: u32,
    skin_renewals: u32,
}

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
        let expected = stride * sample.filter_map(|key| predictor.impact(key, 0.0)).count();
        (expected >= fewest).then_some(expected)
    }

    /// In a busy substep, moves the outcome of the last event to this ball's tally.
    #[inline]
    pub(super) fn tally(&mut self, ball: u32) {
        let Some(tally) = self.tallies.get_mut(ball as usize) else { return };
        let Outcome { impacts, skin_renewals, work } = &mut self.outcome;
        tally.impacts += std::mem::take(impacts) as u32;
        tally.skin_renewals += std::mem::take(skin_renewals) as u32;
        for (sum, account) in tally.work.iter_mut().zip(ACCOUNTS) {
            *sum += std::mem::take(&mut work[account]);
        }
    }
}

/// What is kept from one busy substep to the next. It changes their speed, and never their result.
#[derive(Default)]
pub struct Regions {
    copies: Vec<Subdomain>,
    tallies: Vec<Tally>,
    /// In m.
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
        // The copies' renewals of skins do not reach the whole list.
        (all.rules.impact_budget, all.neighbours.is_worn) = (1, true);
        all.tallies = std::mem::take(&mut self.tallies);
        all.tallies.clear();
        all.tallies.resize(all.neighbours.labels.len(), Tally::default());
        let rectangles = self.rectangles(all, expected);
        if rectangles.is_some_and(|each| self.share(all, &each, step_left, max_events)) {
            self.shared += 1;
        } else {
            all.take_in_order(step_left, max_events)?;
        }
        self.tallies = std::mem::take(&mut all.tallies);
        for tally in &self.tallies {
            all.outcome.impacts += u64::from(tally.impacts);
            all.outcome.skin_renewals += u64::from(tally.skin_renewals);
            ACCOUNTS
                .into_iter()
                .zip(tally.work)
                .for_each(|(account, work)| all.outcome.work[account] += work);
        }
        Ok(())
    }

    /// One for each core, if sharing the work among them is likely to save time.
    fn rectangles(&mut self, all: &Impacts, expected: usize) -> Option<Vec<Region>> {
        let balls = all.neighbours.labels.len();
        let sample = (0..balls as u32).step_by(balls.div_ceil(SAMPLE_SIZE));
        let mut sample: Vec<Circle> =
            sample.map(|ball| all.neighbours.bounding_circle(ball)).collect();
        let typical = sample.iter().map(|circle| circle.radius).sum::<f64>() / sample.len() as f64;
        let halo =
            *self.halo.insert(self.halo.map_or(FIRST_HALO * typical, |halo| HALO_DECAY * halo));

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
        let (halo, whole) = (self.halo.unwrap_or_default(), &*all);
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
            self.halo = Some(HALO_GROWTH * halo.max(reach));
            return false;
        }
        let balls = &mut all.bodies[..all.tallies.len()];
        parallel::map_blocks(
            balls,
            (all.tallies.par_chunks_mut(BLOCK), 1),
            |block, balls, tallies| {
                copies.iter().for_each(|copy| copy.give_back(block * BLOCK, balls, tallies))
            },
        );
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

/// One core's copy of the balls in its rectangle and its halo.
#[derive(Default)]
struct Subdomain {
    selection: Selection,
    /// One for each of those.
    homes: Vec<Home>,
    /// Its own among the rectangles.
    number: usize,
    bodies: Vec<Body>,
    shapes: Shapes,
    neighbours: Neighbours,
    tallies: Vec<Tally>,
}

/// Where a ball's bounding circle began the substep, and which rectangle that is in.
struct Home {
    circle: Circle,
    owner: usize,
    /// From the rectangle of the copy.
    distance: f64,
}

impl Subdomain {
    fn fill(&mut self, whole: &Impacts, rectangles: &[Region], number: usize, halo: f64) {
        let (count, own) = (whole.neighbours.labels.len(), &rectangles[number]);
        self.number = number;
        self.homes.clear();
        self.selection.renew((0..count as u32).map(|ball| {
            let circle = whole.neighbours.bounding_circle(ball);
            let distance = distance(own, circle.centre);
            if distance <= halo {
                let holder = || rectangles.iter().position(|each| each.contains(circle.centre));
                let owner = if distance < 0.0 { number } else { holder().unwrap_or(number) };
                self.homes.push(Home { circle, owner, distance });
            }
            distance <= halo
        }));
        self.bodies.clear();
        self.bodies.extend(self.selection.balls.iter().map(|&ball| whole.bodies[ball as usize]));
        self.bodies.extend(&whole.bodies[count..]);
        self.shapes.walls.clone_from(&whole.shapes.walls);
        self.shapes.walls.first_body = self.homes.len();
        self.neighbours.excerpt(whole.neighbours, &self.selection, &self.shapes, self.bodies.len());
        self.tallies.clear();
        self.tallies.resize(self.homes.len(), Tally::default());
    }

    /// Returns the farthest that the bounding circle of one of its own balls has reached from where it began. A jam
    /// or a runaway depends on the whole scene, so it gives up at its share of the limits on those.
    fn take_impacts(
        &mut self,
        whole: &Impacts,
        shares: usize,
        step_left: f64,
        max_events: usize,
    ) -> Option<f64> {
        let (mut rules, mut none) = (*whole.rules, Constraints::default());
        let max_stalled = rules.stalled_impacts_allowed(self.bodies.len()) / shares;
        let mut impacts = Impacts::new(
            &mut self.bodies,
            &mut self.shapes,
            &mut self.neighbours,
            &mut none,
            &mut rules,
        );
        impacts.tallies = std::mem::take(&mut self.tallies);
        let is_sound = impacts.take_in_order(step_left, max_events / (2 * shares)).is_ok()
            && impacts.stalled < max_stalled;
        self.tallies = impacts.tallies;

        let first = self.homes.iter().map(|home| (home, home.circle));
        let later = self
            .neighbours
            .renewals()
            .iter()
            .map(|&(ball, circle)| (&self.homes[ball as usize], circle));
        let excursions = first.chain(later).filter(|(home, _)| home.owner == self.number).map(
            |(home, circle)| {
                (circle.centre - home.circle.centre).abs().max_element() + circle.radius
            },
        );
        is_sound.then(|| excursions.fold(0.0, f64::max))
    }

    /// Whether each ghost within `reach` of its rectangle has ended as it did in its own.
    fn agrees(&self, all: &[Self], reach: f64) -> bool {
        let end = |copy: &Self, place: u32| {
            let Body { position, motion, time, impacts, .. } = copy.bodies[place as usize];
            (position, motion.vector(), time, impacts, copy.neighbours.bounding_circle(place))
        };
        (0..).zip(self.homes.iter().zip(&self.selection.balls)).all(|(place, (home, &ball))| {
            let owner = &all[home.owner];
            home.owner == self.number
                || home.distance > reach
                || end(self, place) == end(owner, owner.selection.places[ball as usize])
        })
    }

    /// Copies out those of its own balls that are in the block that begins at `first`.
    fn give_back(&self, first: usize, balls: &mut [Body], tallies: &mut [Tally]) {
        let rank =
            |ball: usize| self.selection.balls.partition_point(|&other| (other as usize) < ball);
        for place in (rank(first)..rank(first + balls.len()))
            .filter(|&place| self.homes[place].owner == self.number)
        {
            let index = self.selection.balls[place] as usize - first;
            tallies[index] = self.tallies[place];
            // The impacts of a pinned ball are not counted.
            if self.bodies[place].impacts > 0 || !self.bodies[place].is_movable() {
                balls[index] = self.bodies[place];
            }
        }
    }
}
