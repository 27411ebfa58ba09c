//! The broad phase, as a Verlet list: which balls and walls are near enough to meet during a step.
//!
//! Each ball has a bounding circle, which is the ball and a skin that covers its expected
//! displacement. Pairs whose circles overlap are listed once a step, or less often in a pile at rest.
//! A ball that leaves its circle gets a new one and is looked up again, so no speed is too high.

mod group;
mod search;

use std::collections::BTreeSet;

use group::{CROSSING, FIRST_BLOCK, WALLS};
pub use group::{Group, Pair, PairKey, State};
use rayon::prelude::*;

use super::grid::{Circle, Grid};
use super::label::Label;
use super::sides::TwoBalls;
use super::spatial_order::Spacings;
use super::walls::Walls;
use super::warm_start::WarmStart;
use crate::kernels::body::Body;
use crate::kernels::collision::contact::{BallPoint, Contact};
use crate::kernels::parallel::{self, BLOCK};
use crate::kernels::prefetch::prefetch;

/// An entry in a ball's linked list of its pairs with walls and with other blocks.
#[derive(Clone, Copy)]
struct Link {
    other: u32,
    key: PairKey,
    next: u32,
}

#[derive(Clone, Default)]
pub struct Neighbours {
    groups: Vec<Group>,
    grid: Grid,
    /// One for each ball. Whoever changes the balls must renew them.
    pub labels: Vec<Label>,
    /// The length that caps each ball's skin, where that is more than its radius.
    skin_scales: Spacings,
    /// Whether the balls and the links are those that the pairs were listed for.
    pub is_current: bool,
    /// The fingerprint of the walls that they were listed for.
    walls: u64,
    first_links: Vec<u32>,
    links: Vec<Link>,
    /// The neighbours of the last ball to leave its circle.
    found: Vec<(bool, u32)>,
    /// Whether every ball passes through everything.
    pub is_idle: bool,
    /// Balls that a rod holds inside each other, the lower index first. They cannot be parted.
    pub welded: BTreeSet<(u32, u32)>,
}

impl Neighbours {
    /// Call before each search, with the substeps that its pairs are to serve for.
    pub fn allow_for(&mut self, spacings: Spacings, substeps: u32) {
        self.skin_scales = search::min_skin_scales(spacings, substeps);
    }

    /// Lists the pairs that may meet within `time`, and warm starts them. It calls `then` on each
    /// block's group and its item of `beside`, while the block is still in the cache.
    pub fn rebuild<B: Send>(
        &mut self,
        (balls, walls): (&[Body], &Walls),
        time: f64,
        warm_start: &WarmStart,
        beside: &mut [B],
        then: impl Fn(&mut Group, &mut B) + Sync,
    ) {
        self.is_idle = self.labels.iter().all(Label::is_idle);
        let balls = if self.is_idle { &[] } else { balls };
        self.walls = walls.fingerprint;
        let common = search::rms_displacement(balls, time);
        let rows = balls.par_iter().zip(&self.labels).enumerate().with_min_len(BLOCK);
        let circles = rows.map(|(index, (ball, label))| {
            ball.stream_state();
            let skin_scale = ball.radius.max(self.skin_scales.around(index));
            (search::initial_bounding_circle(ball, time, (common, skin_scale)), label.collides())
        });
        self.grid.par_rebuild(circles);
        self.groups.resize_with(FIRST_BLOCK + balls.len().div_ceil(BLOCK), Group::default);

        let finish = |group: &mut Group| {
            if !self.welded.is_empty() && !group.is_walls() {
                group
                    .pairs
                    .retain(|&Pair { a, b, .. }| !self.welded.contains(&(a.min(b), a.max(b))));
            }
            group.unpacked.extend(0..group.pairs.len() as u32);
            group.warm_start(warm_start, &self.labels, walls);
        };
        let (shared, blocks) = self.groups.split_at_mut(FIRST_BLOCK);
        let blocks = blocks.par_iter_mut().zip(beside).enumerate();
        let found = parallel::map(blocks, 1, |(block, (group, beside))| {
            group.restart(FIRST_BLOCK + block, block * BLOCK..balls.len().min((block + 1) * BLOCK));
            let outer = search::block(&self.grid, (balls, &self.labels), walls, group);
            finish(group);
            then(group, beside);
            outer
        });
        for number in [WALLS, CROSSING] {
            shared[number].restart(number, 0..0);
            shared[number].pairs.extend(found.iter().flat_map(|outer| &outer[number]));
            finish(&mut shared[number]);
        }

        self.links.clear();
        self.first_links.clear();
        self.first_links.resize(balls.len(), u32::MAX);
        for number in [WALLS, CROSSING] {
            for index in 0..self.groups[number].pairs.len() as u32 {
                self.link(self.groups[number].key(index));
            }
        }
    }

    pub fn store_forces(&self, warm_start: &mut WarmStart, walls: &Walls) {
        warm_start.replace(self.groups.iter().flat_map(|group| group.forces(&self.labels, walls)));
    }

    pub fn can_be_kept(&self, walls: &Walls) -> bool {
        self.is_current && self.walls == walls.fingerprint && walls.moving().is_empty()
    }

    /// Goes on with the last step's pairs. They stay right, since a ball that leaves its circle is looked up again.
    pub fn keep<B: Send>(&mut self, beside: &mut [B], then: impl Fn(&mut Group, &mut B) + Sync) {
        let (shared, blocks) = self.groups.split_at_mut(FIRST_BLOCK);
        shared.iter_mut().for_each(|group| group.unpack_all(&self.labels));
        parallel::map(blocks.par_iter_mut().zip(beside), 1, |(group, beside)| {
            group.unpack_all(&self.labels);
            then(group, beside);
        });
    }

    /// Near enough for a memory budget.
    pub fn bytes(&self) -> usize {
        let pairs: usize = self.groups.iter().map(|group| group.pairs.len()).sum();
        self.labels.len() * 100 + pairs * size_of::<Pair>()
    }

    fn link(&mut self, key: PairKey) {
        let Pair { a, b, .. } = *self.pair(key);
        for (ball, other) in [(a, b), (b, a)].into_iter().take(if key.is_wall() { 1 } else { 2 }) {
            let link = self.links.len() as u32;
            let next = std::mem::replace(&mut self.first_links[ball as usize], link);
            self.links.push(Link { other, key, next });
        }
    }

    /// Gives a ball a new bounding circle from `now` until `until`, and adds its new pairs to `added`.
    pub fn renew(
        &mut self,
        index: u32,
        (balls, walls): (&[Body], &Walls),
        (now, until): (f64, f64),
        added: &mut Vec<PairKey>,
    ) {
        let mut found = std::mem::take(&mut self.found);
        let skin_scale = balls[index as usize].radius.max(self.skin_scales.around(index as usize));
        search::again(
            &mut self.grid,
            (index, skin_scale),
            (balls, walls),
            (now, until),
            &mut found,
        );
        found.sort_unstable();
        let mut is_new = vec![true; found.len()];
        self.for_each_partner(index, |other, key| {
            if let Ok(known) = found.binary_search(&(key.is_wall(), other)) {
                is_new[known] = false;
            }
        });
        for (&(is_wall, other), _) in found.iter().zip(is_new).filter(|(_, is_new)| *is_new) {
            if !is_wall && self.welded.contains(&(index.min(other), index.max(other))) {
                continue;
            }
            let group = &mut self.groups[if is_wall { WALLS } else { CROSSING }];
            let key = group.key(group.pairs.len() as u32);
            group.pairs.push(Pair::new(index, other));
            group.unpacked.push(key.index);
            self.link(key);
            added.push(key);
        }
        self.found = found;
    }

    #[inline]
    pub fn bounding_circle(&self, ball: u32) -> Circle {
        self.grid.circle(ball)
    }

    #[inline]
    pub fn pair(&self, key: PairKey) -> &Pair {
        &self.groups[key.group as usize].pairs[key.index as usize]
    }

    /// The contact of a resting pair, until the flight is over. Balls that are about to merge have none.
    pub fn contact(&self, key: PairKey) -> Option<&Contact<BallPoint>> {
        self.groups[key.group as usize].contacts.get(self.pair(key).contact as usize)
    }

    pub fn pair_mut(&mut self, key: PairKey) -> &mut Pair {
        &mut self.groups[key.group as usize].pairs[key.index as usize]
    }

    /// The two bodies of a pair.
    #[inline(always)]
    pub fn bodies<'a>(
        &self,
        key: PairKey,
        balls: &'a [Body],
        walls: &'a Walls,
    ) -> (&'a Body, &'a Body) {
        let Pair { a, b, .. } = *self.pair(key);
        (&balls[a as usize], if key.is_wall() { walls.body(b) } else { &balls[b as usize] })
    }

    /// Visits each ball or piece of wall that `ball` is paired with, and their pair.
    #[inline(always)]
    pub fn for_each_partner(&self, ball: u32, mut visit: impl FnMut(u32, PairKey)) {
        let block = &self.groups[FIRST_BLOCK + ball as usize / BLOCK];
        for &(other, index) in block.partners(ball) {
            visit(other, block.key(index));
        }
        let mut next = self.first_links[ball as usize];
        while let Some(link) = self.links.get(next as usize) {
            visit(link.other, link.key);
            next = link.next;
        }
    }

    #[inline]
    pub fn stream_bounding_circle(&self, ball: u32) {
        self.grid.stream(ball);
    }

    /// Asks for a ball's bounding circle, and for where its partners are listed.
    #[inline]
    pub fn prefetch_entries(&self, ball: u32) {
        self.grid.prefetch(ball);
        prefetch(&self.first_links[ball as usize]);
        self.groups[FIRST_BLOCK + ball as usize / BLOCK].prefetch_start(ball);
    }

    #[inline]
    pub fn prefetch_partners(&self, ball: u32) {
        let inner = self.groups[FIRST_BLOCK + ball as usize / BLOCK].partners(ball);
        inner.first().inspect(|first| prefetch(*first));
        self.links.get(self.first_links[ball as usize] as usize).inspect(|link| prefetch(*link));
    }

    /// The groups of walls and of crossing pairs, and then those of the blocks.
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn walls(&self) -> &Group {
        &self.groups[WALLS]
    }

    pub fn walls_mut(&mut self) -> &mut Group {
        &mut self.groups[WALLS]
    }

    /// The group of crossing pairs, and those of the blocks.
    pub fn between_balls(&mut self) -> (&mut Group, &mut [Group]) {
        let (shared, blocks) = self.groups.split_at_mut(FIRST_BLOCK);
        (&mut shared[CROSSING], blocks)
    }

    /// Calls `work` on each group, on all cores.
    pub fn map_groups<R: Send>(&self, work: impl Fn(&Group) -> R + Sync + Send) -> Vec<R> {
        let items = self.groups.iter().map(|group| group.pairs.len() + group.balls.len()).sum();
        parallel::map(self.groups.par_iter(), parallel::grain(items), work)
    }

    /// Calls `work` on each group of ball pairs: first the blocks, on all cores if the sum of their
    /// `size` makes that pay, and then the pairs that cross between blocks.
    pub fn solve_ball_groups<R: Send>(
        &mut self,
        balls: &mut [Body],
        size: impl Fn(&Group) -> usize,
        work: impl Fn(&mut TwoBalls, &mut Group) -> R + Sync,
    ) -> Vec<R> {
        let (crossing, blocks) = self.between_balls();
        let grain = parallel::grain(blocks.iter().map(size).sum());
        let mut results =
            parallel::map_blocks(balls, (blocks.par_iter_mut(), grain), |number, block, group| {
                work(&mut TwoBalls { block, first: (number * BLOCK) as u32 }, group)
            });
        results.push(work(&mut TwoBalls { block: balls, first: 0 }, crossing));
        results
    }
}
