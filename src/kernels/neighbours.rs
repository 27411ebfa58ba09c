//! Which balls and walls are near enough to meet during a step.
//!
//! Each ball has a *bound*: a circle that it is expected to stay in. Pairs whose bounds overlap are
//! listed once a step. A ball that strays out of its bound gets a new one and is looked up again,
//! so no speed is too high.

mod search;

use std::collections::BTreeSet;

use bevy::math::DVec2;
use rayon::prelude::*;

use super::body::Body;
use super::grid::{Circle, Grid};
use super::parallel::{self, BLOCK};
use super::resting::Contact;
use super::sides::TwoBalls;
use super::walls::Walls;

/// Two balls, or a ball and a piece of wall.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    /// The mean force between them in the last substep, along the normal and the tangent.
    pub load: DVec2,
    /// While they rest on each other, the speed below which they do not bounce.
    pub calm: Option<f64>,
    /// Whether they have struck or rested on each other in this step.
    pub met: bool,
}

impl Pair {
    fn new(a: u32, b: u32) -> Self {
        Self { a, b, load: DVec2::ZERO, calm: None, met: false }
    }
}

/// Pairs that are solved in order, on one core.
#[derive(Default)]
pub struct Group {
    pub pairs: Vec<Pair>,
    /// Of the pairs that rest in this substep.
    pub contacts: Vec<Contact>,
}

/// Where a pair is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairKey {
    group: u32,
    index: u32,
}

impl PairKey {
    pub fn is_wall(self) -> bool {
        self.group as usize == WALLS
    }
}

/// The group of balls and walls, and that of balls in different blocks. After them comes a group
/// for each block, and those share no ball, so the cores can solve them at once.
const WALLS: usize = 0;
const CROSSING: usize = 1;
const FIRST_BLOCK: usize = 2;

/// An entry in a ball's linked list of pairs.
#[derive(Clone, Copy)]
struct Link {
    key: PairKey,
    next: u32,
}

#[derive(Default)]
pub struct Neighbours {
    groups: Vec<Group>,
    grid: Grid,
    first_links: Vec<u32>,
    links: Vec<Link>,
    /// Whether every ball passes through everything.
    pub is_idle: bool,
    /// Balls that a rod holds inside each other, the lower index first. They cannot be parted.
    pub welded: BTreeSet<(u32, u32)>,
}

impl Neighbours {
    pub fn rebuild(&mut self, balls: &[Body], walls: &Walls, step: f64) {
        self.is_idle = balls.iter().all(|ball| !ball.collides && !ball.hits_walls);
        let balls = if self.is_idle { &[] } else { balls };
        self.grid
            .rebuild(balls.iter().map(|ball| (search::first_bound(ball, step), ball.collides)));
        self.groups.resize_with(FIRST_BLOCK + balls.len().div_ceil(BLOCK), Group::default);
        for group in &mut self.groups {
            group.pairs.clear();
            group.contacts.clear();
        }
        let (shared, blocks) = self.groups.split_at_mut(FIRST_BLOCK);
        let found: Vec<[Vec<Pair>; 2]> = (blocks.par_iter_mut().enumerate())
            .map(|(block, group)| search::block(&self.grid, balls, walls, block, &mut group.pairs))
            .collect();
        for [with_walls, crossing] in found {
            shared[WALLS].pairs.extend(with_walls);
            shared[CROSSING].pairs.extend(crossing);
        }
        for group in self.groups[CROSSING..].iter_mut().filter(|_| !self.welded.is_empty()) {
            group.pairs.retain(|&Pair { a, b, .. }| !self.welded.contains(&(a.min(b), a.max(b))));
        }
        self.links.clear();
        self.first_links.clear();
        self.first_links.resize(balls.len(), u32::MAX);
        for group in 0..self.groups.len() as u32 {
            for index in 0..self.groups[group as usize].pairs.len() as u32 {
                self.link(PairKey { group, index });
            }
        }
    }

    fn link(&mut self, key: PairKey) {
        let Pair { a, b, .. } = *self.pair(key);
        for ball in [a, b].into_iter().take(if key.is_wall() { 1 } else { 2 }) {
            let link = self.links.len() as u32;
            let next = std::mem::replace(&mut self.first_links[ball as usize], link);
            self.links.push(Link { key, next });
        }
    }

    /// Gives a straying ball a new bound, from `now` until `until`, and adds its new pairs to `added`.
    pub fn renew(
        &mut self,
        index: u32,
        (balls, walls): (&[Body], &Walls),
        (now, until): (f64, f64),
        added: &mut Vec<PairKey>,
    ) {
        let mut known: Vec<(bool, u32)> =
            self.pairs_of(index).map(|key| (key.is_wall(), self.other(key, index))).collect();
        known.sort_unstable();
        let found = search::again(&mut self.grid, index, (balls, walls), (now, until));
        for (is_wall, other) in found.into_iter().filter(|new| known.binary_search(new).is_err()) {
            if !is_wall && self.welded.contains(&(index.min(other), index.max(other))) {
                continue;
            }
            let group = if is_wall { WALLS } else { CROSSING };
            let pairs = &mut self.groups[group].pairs;
            let key = PairKey { group: group as u32, index: pairs.len() as u32 };
            pairs.push(Pair::new(index, other));
            self.link(key);
            added.push(key);
        }
    }

    pub fn bound(&self, ball: u32) -> Circle {
        self.grid.circle(ball)
    }

    pub fn pair(&self, key: PairKey) -> &Pair {
        &self.groups[key.group as usize].pairs[key.index as usize]
    }

    pub fn pair_mut(&mut self, key: PairKey) -> &mut Pair {
        &mut self.groups[key.group as usize].pairs[key.index as usize]
    }

    /// The two bodies of a pair.
    pub fn bodies<'a>(
        &self,
        key: PairKey,
        balls: &'a [Body],
        walls: &'a Walls,
    ) -> (&'a Body, &'a Body) {
        let Pair { a, b, .. } = *self.pair(key);
        (&balls[a as usize], if key.is_wall() { walls.body(b) } else { &balls[b as usize] })
    }

    /// The ball or the wall piece that `ball` is paired with.
    fn other(&self, key: PairKey, ball: u32) -> u32 {
        let pair = self.pair(key);
        if pair.a == ball { pair.b } else { pair.a }
    }

    pub fn pairs_of(&self, ball: u32) -> impl Iterator<Item = PairKey> {
        let link = |index: u32| self.links.get(index as usize);
        std::iter::successors(link(self.first_links[ball as usize]), move |last| link(last.next))
            .map(|link| link.key)
    }

    /// Each pair has a link for each of its balls.
    fn grain(&self) -> usize {
        parallel::grain(self.links.len() / 2)
    }

    /// Calls `work` on the pairs of each group, on all cores.
    pub fn map_groups<R: Send>(
        &self,
        work: impl Fn(&mut dyn Iterator<Item = (PairKey, &Pair)>) -> R + Sync,
    ) -> Vec<R> {
        let groups = self.groups.par_iter().enumerate().with_min_len(self.grain().max(FIRST_BLOCK));
        (groups.map(|(number, group)| {
            let key = |index: u32| PairKey { group: number as u32, index };
            work(&mut (0..).map(key).zip(&group.pairs))
        }))
        .collect()
    }

    /// Calls `work` on every pair, with whether it has a wall, on all cores.
    pub fn for_each_pair(&mut self, work: impl Fn(bool, &mut Pair) + Sync) {
        let groups = self.groups.par_iter_mut().enumerate().with_min_len(FIRST_BLOCK);
        groups.for_each(|(number, group)| {
            group.pairs.iter_mut().for_each(|pair| work(number == WALLS, pair));
        });
    }

    pub fn wall_pairs(&self) -> impl Iterator<Item = (PairKey, &Pair)> {
        (0..).map(|index| PairKey { group: WALLS as u32, index }).zip(&self.groups[WALLS].pairs)
    }

    pub fn with_walls(&mut self) -> &mut Group {
        &mut self.groups[WALLS]
    }

    /// Calls `work` on each group of ball pairs: first the blocks, on all cores, then the pairs
    /// that cross between blocks.
    pub fn solve_ball_groups<R: Send>(
        &mut self,
        balls: &mut [Body],
        work: impl Fn(&mut TwoBalls, &mut Group) -> R + Sync,
    ) -> Vec<R> {
        let grain = self.grain();
        let (shared, blocks) = self.groups.split_at_mut(FIRST_BLOCK);
        let mut results =
            parallel::map_blocks(balls, (blocks.par_iter_mut(), grain), |number, block, group| {
                work(&mut TwoBalls { block, first: (number * BLOCK) as u32 }, group)
            });
        results.push(work(&mut TwoBalls { block: balls, first: 0 }, &mut shared[CROSSING]));
        results
    }
}
