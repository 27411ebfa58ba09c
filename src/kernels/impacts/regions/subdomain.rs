//! A core's copy of the balls in one rectangle and its halo. It is used again for the core's next rectangle.

use super::ending::{End, Ending, Home};
use super::{Partition, distance};
use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::{Neighbours, Pair, Selection};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::swept_circle::SweptCircle;
use crate::kernels::impacts::{Impacts, jam};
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
}

impl Subdomain {
    pub fn fill(&mut self, whole: &Impacts, partition: &Partition, number: usize) {
        let (count, rectangles) = (whole.neighbours.labels.len(), &partition.rectangles);
        self.number = number;
        self.homes.clear();
        let selected = partition.balls_near(number, count).filter(|&ball| {
            let circle = whole.neighbours.bounding_circle(ball);
            let distance = distance(&rectangles[number], circle.centre);
            if distance <= partition.halo {
                let holder = || rectangles.iter().position(|each| each.contains(circle.centre));
                let owner = if distance < 0.0 { number } else { holder().unwrap_or(number) };
                self.homes.push(Home { circle, owner, distance });
            }
            distance <= partition.halo
        });
        self.selection.renew(count, selected);
        self.bodies.clear();
        self.bodies.extend(self.selection.balls.iter().map(|&ball| whole.bodies[ball as usize]));
        self.bodies.extend(&whole.bodies[count..]);
        self.shapes.walls.clone_from(&whole.shapes.walls);
        self.shapes.walls.first_body = self.homes.len();
        self.neighbours.excerpt(whole.neighbours, &self.selection, &self.shapes, self.bodies.len());
        self.listed = self.neighbours.on_capsules().len();
    }

    /// Returns false if it gave up. A jam or a runaway depends on the whole scene, so it gives up at its share of the
    /// limits on those.
    pub fn take_impacts(
        &mut self,
        whole: &Impacts,
        shares: usize,
        (step_left, max_events): (f64, usize),
        ending: &mut Ending,
    ) -> bool {
        let (mut rules, mut none) = (*whole.rules, Constraints::default());
        let max_stalled = jam::stalled_impacts_allowed(self.bodies.len(), &rules) / shares;
        let mut impacts = Impacts::new(
            &mut self.bodies,
            &mut self.shapes,
            &mut self.neighbours,
            &mut none,
            &mut rules,
        );
        ending.tallies.clear();
        impacts.tallies = Some(std::mem::take(&mut ending.tallies));
        impacts.swept = std::mem::take(&mut self.swept);
        let is_sound = impacts.take_in_order(step_left, max_events / (2 * shares)).is_ok()
            && impacts.stalled < max_stalled;
        (ending.tallies, self.swept) = (impacts.tallies.unwrap_or_default(), impacts.swept);
        ending.tallies.retain(|tally| self.owns(tally.ball));
        is_sound
    }

    fn owns(&self, place: u32) -> bool {
        self.homes[place as usize].owner == self.number
    }

    /// The farthest that the bounding circle of one of its own balls has reached from where it began.
    pub fn farthest_excursion(&self) -> f64 {
        let first = (0..).zip(self.homes.iter().map(|home| home.circle));
        let circles = first.chain(self.neighbours.renewals().iter().copied());
        let excursions = circles.filter(|&(place, _)| self.owns(place)).map(|(place, circle)| {
            let start = self.homes[place as usize].circle.centre;
            (circle.centre - start).abs().max_element() + circle.radius
        });
        excursions.fold(0.0, f64::max)
    }

    /// Notes all that will be wanted of this rectangle once the copy holds another.
    pub fn conclude(&mut self, halo: f64, ending: &mut Ending) {
        ending.clear_balls();
        for (place, (home, &ball)) in (0..).zip(self.homes.iter().zip(&self.selection.balls)) {
            let body = &self.bodies[place as usize];
            if home.distance >= -halo {
                ending.note_near_edge(
                    ball,
                    *home,
                    End::of(body, self.neighbours.bounding_circle(place)),
                );
            }
            // The impacts of a pinned ball are not counted.
            if self.owns(place) && (body.impacts > 0 || !body.is_movable()) {
                ending.note_struck(ball, body);
            }
        }
        let new = self.neighbours.on_capsules().split_off(self.listed);
        let own = new.into_iter().filter(|pair| self.owns(pair.a));
        ending.wall_pairs =
            own.map(|pair| Pair::new(self.selection.balls[pair.a as usize], pair.b)).collect();
    }
}
