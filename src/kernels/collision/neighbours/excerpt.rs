//! An excerpt of the Verlet list: the pairs among some of the balls, numbered as if there were no others.

use std::ops::Range;

use super::group::{CAPSULES, CROSSING, FIRST_BLOCK};
use super::{Group, Neighbours, Pair, State};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::parallel::BLOCK;

/// Some of the balls, in their order.
#[derive(Default)]
pub struct Selection {
    /// The index that each has among all.
    pub balls: Vec<u32>,
    /// For each of all the balls, its index among these, or one past any end.
    pub places: Vec<u32>,
}

impl Selection {
    /// Takes whether each ball is selected.
    pub fn renew(&mut self, are_selected: impl Iterator<Item = bool>) {
        self.balls.clear();
        self.places.clear();
        self.places.extend((0..).zip(are_selected).map(|(ball, is_selected)| {
            if !is_selected {
                return u32::MAX;
            }
            self.balls.push(ball);
            self.balls.len() as u32 - 1
        }));
    }

    /// The places of those that are selected from a range of all the balls.
    pub fn places_of(&self, balls: Range<usize>) -> Range<usize> {
        let rank = |ball: usize| self.balls.partition_point(|&other| (other as usize) < ball);
        rank(balls.start)..rank(balls.end)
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

        self.groups.resize_with(FIRST_BLOCK + count.div_ceil(BLOCK), Group::default);
        for (number, group) in self.groups.iter_mut().enumerate() {
            let block = number.checked_sub(FIRST_BLOCK);
            let balls = block.map_or(0..0, |block| block * BLOCK..count.min((block + 1) * BLOCK));
            group.restart(number, balls);
        }
        for group in &whole.groups {
            if group.balls.is_empty() || !some.places_of(group.balls.clone()).is_empty() {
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
            let group = &mut self.groups[match [a, b].map(|ball| ball as usize / BLOCK) {
                _ if !is_of_balls => CAPSULES,
                [block, other] if block == other => FIRST_BLOCK + block,
                _ => CROSSING,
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
