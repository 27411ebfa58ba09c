//! One core's copy of the balls in its rectangle and its halo.

use super::{Tally, distance};
use crate::kernels::body::Body;
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::neighbours::{Neighbours, Pair, Selection};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::swept_circle::SweptCircle;
use crate::kernels::geometry::Region;
use crate::kernels::impacts::Impacts;
use crate::kernels::joints::Constraints;

#[derive(Default)]
pub struct Subdomain {
    selection: Selection,
    /// One for each of those.
    homes: Vec<Home>,
    /// Its own among the rectangles.
    number: usize,
    bodies: Vec<Body>,
    shapes: Shapes,
    neighbours: Neighbours,
    /// How many pairs with walls that list began with.
    listed: usize,
    swept: Vec<SweptCircle>,
    /// Those of its own balls.
    pub tallies: Vec<Tally>,
}

/// Where a ball's bounding circle began the substep, and which rectangle that is in.
struct Home {
    circle: Circle,
    owner: usize,
    /// From the rectangle of the copy.
    distance: f64,
}

impl Subdomain {
    pub fn fill(&mut self, whole: &Impacts, rectangles: &[Region], number: usize, halo: f64) {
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
        self.listed = self.neighbours.on_capsules().len();
        self.tallies.clear();
    }

    /// Returns the farthest that the bounding circle of one of its own balls has reached from where it began. A jam
    /// or a runaway depends on the whole scene, so it gives up at its share of the limits on those.
    pub fn take_impacts(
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
        impacts.tallies = Some(std::mem::take(&mut self.tallies));
        impacts.swept = std::mem::take(&mut self.swept);
        let is_sound = impacts.take_in_order(step_left, max_events / (2 * shares)).is_ok()
            && impacts.stalled < max_stalled;
        (self.tallies, self.swept) = (impacts.tallies.unwrap_or_default(), impacts.swept);
        self.tallies.retain(|tally| self.homes[tally.ball as usize].owner == self.number);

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
        Some(excursions.fold(0.0, f64::max)).filter(|farthest| is_sound && farthest.is_finite())
    }

    /// Whether each ghost within `reach` of its rectangle has ended as it did in its own.
    pub fn agrees(&self, all: &[Self], reach: f64) -> bool {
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

    /// Adds the new pairs of its own balls with walls, which the last guard of a thin wall needs.
    pub fn give_wall_pairs(&mut self, whole: &mut Vec<Pair>) {
        let new = self.neighbours.on_capsules()[self.listed..].iter();
        let own = new.filter(|pair| self.homes[pair.a as usize].owner == self.number);
        whole.extend(own.map(|pair| Pair::new(self.selection.balls[pair.a as usize], pair.b)));
    }

    /// Copies out those of its own balls that are in the block that begins at `first`.
    pub fn give_back(&self, first: usize, balls: &mut [Body]) {
        let places = self.selection.places_of(first..first + balls.len());
        for place in places.filter(|&place| self.homes[place].owner == self.number) {
            let index = self.selection.balls[place] as usize - first;
            // The impacts of a pinned ball are not counted.
            if self.bodies[place].impacts > 0 || !self.bodies[place].is_movable() {
                balls[index] = self.bodies[place];
            }
        }
    }
}
