//! An excerpt of the Verlet list: the pairs among some of the balls, numbered as if there were no others.

use std::ops::Range;

use super::group::{BALLS, CAPSULES, number_in_block};
use super::{Group, Neighbours, Pair, State};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::shapes::Shapes;

/// Some of the balls, in their order.
#[derive(Default)]
pub struct Selection {
    /// The index that each has among all.
    pub balls: Vec<u32>,
    /// For each of all the balls, its index among these, or one past any end.
    places: Vec<u32>,
}

impl Selection {
    /// Selects these from so many balls.
    pub fn renew(&mut self, count: usize, selected: impl Iterator<Item = u32>) {
        self.balls.drain(..).for_each(|ball| self.places[ball as usize] = u32::MAX);
        self.places.resize(count, u32::MAX);
        for (place, ball) in (0..).zip(selected) {
            self.places[ball as usize] = place;
            self.balls.push(ball);
        }
    }

    fn has_any_of(&self, balls: &Range<usize>) -> bool {
        let first = self.balls.partition_point(|&ball| (ball as usize) < balls.start);
        self.balls.get(first).is_some_and(|&ball| (ball as usize) < balls.end)
    }

    fn place(&self, ball: u32) -> Option<u32> {
        Some(self.places[ball as usize]).filter(|&place| place != u32::MAX)
    }
}

/// What ties an excerpt to the whole list.
#[derive(Clone, Default)]
pub struct Origins {
    /// The index that each ball has there.
    pub balls: Vec<u32>,
    /// Each ball whose skin has been renewed since the excerpt was made, and the circle that was searched for it.
    pub renewals: Vec<(u32, Circle)>,
}

impl Neighbours {
    /// Becomes an excerpt of a list of balls and fixed walls. It serves for impacts, and not for the
    /// contact solver. `shapes` and `body_count` are those of the excerpt.
    pub fn excerpt(&mut self, whole: &Self, some: &Selection, shapes: &Shapes, body_count: usize) {
        let (origins, count) = (self.origins.get_or_insert_default(), some.balls.len());
        origins.balls.clone_from(&some.balls);
        origins.renewals.clear();
        self.skin_scales.clone_from(&whole.skin_scales);
        self.labels.clear();
        self.labels.extend(some.balls.iter().map(|&ball| whole.labels[ball as usize]));
        let circles = some.balls.iter().map(|&ball| whole.bounding_circle(ball));
        self.grid.rebuild(circles.zip(self.labels.iter().map(|label| label.collides())));

        self.restart(count);
        for group in &whole.groups {
            if group.balls.is_empty() || some.has_any_of(&group.balls) {
                self.copy_pairs(group, some);
            }
        }
        self.link_all(body_count, shapes);
    }

    fn copy_pairs(&mut self, from: &Group, some: &Selection) {
        let is_of_balls = from.is_of_balls();
        for pair in &from.pairs {
            let second = if is_of_balls { some.place(pair.b) } else { Some(pair.b) };
            let Some((a, b)) = some.place(pair.a).zip(second) else { continue };
            let group = &mut self.groups[match [a, b].map(|ball| self.blocks.locate(ball).0) {
                _ if !is_of_balls => CAPSULES,
                [block, other] if block == other => number_in_block(block, BALLS),
                _ => BALLS,
            }];
            group.unpacked.push(group.pairs.len() as u32);
            group.pairs.push(Pair { a, b, contact: group.contacts.len() as u32, ..*pair });
            if pair.state == State::Resting {
                group.contacts.push(from.contacts[pair.contact as usize].clone());
            }
        }
    }

    /// Those of an excerpt. See [`Origins`].
    pub fn renewals(&self) -> &[(u32, Circle)] {
        self.origins.as_ref().map_or(&[], |origins| &origins.renewals)
    }
}
