//! The broad phase, as a Verlet list: which shapes are near enough to meet during a step.
//!
//! Each ball has a bounding circle, which is the ball and a skin that covers its expected
//! displacement. Pairs whose circles overlap are listed once a step, or less often in a pile at rest.
//! A ball that leaves its circle gets a new one and is looked up again, so no speed is too high.

mod corners;
mod excerpt;
mod group;
mod link_bounds;
mod search;

use super::plates::{Opponent, PlatePair};
use std::collections::BTreeSet;

use excerpt::Origins;
pub use excerpt::Selection;
pub use group::{BALLS, Group, PLATES, Pair, PairKey, State};
use group::{CAPSULES, CORNERS, FIRST_BLOCK, number_in_block};
use link_bounds::LinkBounds;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::blocks::Blocks;
use super::corners::bodies_of;
use super::grid::{Circle, Grid};
use super::label::Label;
use super::shapes::Shapes;
use super::spatial_order::Spacings;
use super::warm_start::WarmStart;
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::kernels::parallel::{self, Results};
use crate::kernels::prefetch::prefetch;

/// An entry in a body's linked list of its pairs with capsules and with other blocks.
#[derive(Clone, Copy)]
struct Link {
    other: u32,
    key: PairKey,
    next: u32,
}

/// A block's group of plates and its group of balls, or the two shared ones.
pub type Groups = [Group; 2];

/// The kind of a pair that has been found, and its two members.
type Found = (usize, u32, u32);

#[derive(Clone, Default)]
pub struct Neighbours {
    blocks: Blocks,
    groups: Vec<Group>,
    grid: Grid,
    link_bounds: LinkBounds,
    /// One for each ball. Whoever changes the balls must renew them.
    pub labels: Vec<Label>,
    /// The length that caps each ball's skin, where that is more than its radius.
    skin_scales: Spacings,
    /// Whether the balls and the links are those that the pairs were listed for.
    pub is_current: bool,
    /// Whether the list must be built anew before the next substep.
    pub is_worn: bool,
    /// If it is an excerpt of another list.
    origins: Option<Origins>,
    /// The fingerprints of the walls and of the plates that they were listed for.
    fingerprints: [u64; 2],
    first_links: Vec<u32>,
    links: Vec<Link>,
    /// The pairs of the last ball to leave its circle, each after its kind.
    found: Vec<Found>,
    /// Whether every ball passes through everything, and there is no free bottle.
    pub is_idle: bool,
    /// Bodies that pass through each other, the lower index first: those that share a joint, and balls that
    /// a rod holds inside each other.
    pub joined: BTreeSet<(u32, u32)>,
}

impl Neighbours {
    /// Call before each search, with the substeps that its pairs are to serve for.
    pub fn allow_for(&mut self, spacings: Spacings, substeps: u32) {
        self.skin_scales = search::min_skin_scales(spacings, substeps);
    }

    /// Lists the pairs that may meet within `time`, and warm starts them. It calls `then` on each
    /// block's groups and its item of `beside`, while the block is still in the cache.
    pub fn rebuild<B: Send>(
        &mut self,
        (bodies, shapes): (&[Body], &Shapes),
        time: f64,
        warm_start: &WarmStart,
        beside: &mut [B],
        then: impl Fn(&mut Groups, &mut B) + Sync,
    ) {
        self.is_idle = self.labels.iter().all(Label::is_idle)
            && !bodies[self.labels.len()..].iter().any(Body::is_movable);
        let balls = if self.is_idle { &[] } else { &bodies[..self.labels.len()] };
        (self.fingerprints, self.is_worn) = (shapes.fingerprints(), false);
        let common = search::rms_displacement(balls, time);
        self.grid.par_rebuild(balls.len(), |index| {
            let (ball, collides) = (&balls[index], self.labels[index].collides());
            let skin_scale = ball.radius.max(self.skin_scales.around(index));
            (search::initial_bounding_circle(ball, time, (common, skin_scale)), collides)
        });
        self.restart(balls.len());

        let (joined, labels) = (&self.joined, &self.labels);
        // Drops the pairs that pass through each other, and moves those that have a plate to the group of plates.
        let sort_out = |group: &mut Group, plates: &mut Group| {
            let kind = group.kind();
            if !joined.is_empty() {
                group.pairs.retain(|pair| !are_joined(joined, (kind, pair.a, pair.b), shapes));
            }
            if !shapes.plates.is_empty() && kind != CORNERS {
                for pair in
                    group.pairs.extract_if(.., |pair| has_plate((kind, pair.a, pair.b), bodies))
                {
                    pair_plates((kind, pair.a, pair.b), (bodies, shapes), &mut plates.pairs);
                }
            }
        };

        let (shared, blocks) = split(&mut self.groups);
        let found = parallel::map(blocks.par_iter_mut().zip(beside), 1, |(groups, beside)| {
            let [plates, of_balls] = groups;
            let outer = search::block(&self.grid, (bodies, labels), &shapes.walls, of_balls);
            sort_out(of_balls, plates);
            if !plates.pairs.is_empty() {
                plates.index_plates(shapes);
            }
            groups.iter_mut().for_each(|group| group.start(warm_start, labels, shapes));
            then(groups, beside);
            outer
        });
        let [of_corners, on_capsules, plates, of_balls] = shared;
        of_corners.pairs.extend(corners::pairs(bodies, &shapes.walls));
        for [on_walls, crossing] in found {
            on_capsules.pairs.extend(on_walls);
            of_balls.pairs.extend(crossing);
        }
        self.link_bounds.rebuild(&self.grid, (balls, shapes), time, &mut on_capsules.pairs);
        [of_corners, on_capsules, of_balls].into_iter().for_each(|group| sort_out(group, plates));
        shared.iter_mut().for_each(|group| group.start(warm_start, labels, shapes));
        self.link_all(bodies.len(), shapes);
    }

    /// Makes the empty groups of so many balls.
    fn restart(&mut self, count: usize) {
        let blocks = Blocks::of(count);
        self.blocks = blocks;
        self.groups.resize_with(number_in_block(blocks.count(), PLATES), Group::default);
        (0..).zip(&mut self.groups).for_each(|(number, group)| group.restart(number, blocks));
    }

    fn link_all(&mut self, body_count: usize, shapes: &Shapes) {
        self.links.clear();
        self.first_links.clear();
        self.first_links.resize(body_count, u32::MAX);
        for number in 0..FIRST_BLOCK {
            for index in 0..self.groups[number].pairs.len() as u32 {
                self.link(self.groups[number].key(index), shapes);
            }
        }
    }

    pub fn store_forces(&self, warm_start: &mut WarmStart, shapes: &Shapes) {
        warm_start.replace(self.groups.iter().flat_map(|group| group.forces(&self.labels, shapes)));
    }

    pub fn can_be_kept(&self, shapes: &Shapes) -> bool {
        self.is_current
            && !self.is_worn
            && self.fingerprints == shapes.fingerprints()
            && shapes.walls.movers.is_empty()
            && self.link_bounds.links == shapes.links.each
    }

    /// Goes on with the last step's pairs. They stay right, since a ball that leaves its circle is looked up again.
    pub fn keep<B: Send>(
        &mut self,
        shapes: &Shapes,
        beside: &mut [B],
        then: impl Fn(&mut Groups, &mut B) + Sync,
    ) {
        let (shared, blocks) = split(&mut self.groups);
        shared.iter_mut().for_each(|group| group.unpack_all(&self.labels, shapes));
        parallel::map(blocks.par_iter_mut().zip(beside), 1, |(groups, beside)| {
            groups.iter_mut().for_each(|group| group.unpack_all(&self.labels, shapes));
            then(groups, beside);
        });
    }

    /// Near enough for a memory budget.
    pub fn bytes(&self) -> usize {
        let pairs: usize = self.groups.iter().map(|group| group.pairs.len()).sum();
        self.labels.len() * 100 + pairs * size_of::<Pair>()
    }

    /// Enters a pair in the list of each body whose motion bears on it.
    fn link(&mut self, key: PairKey, shapes: &Shapes) {
        let pair @ Pair { a, b, .. } = *self.pair(key);
        let mut enter = |body: u32, other: u32| {
            let link = self.links.len() as u32;
            let next = std::mem::replace(&mut self.first_links[body as usize], link);
            self.links.push(Link { other, key, next });
        };
        if key.is_of_corners() {
            return bodies_of(&pair, &shapes.walls).into_iter().for_each(|body| enter(body, b));
        }
        if key.is_of_plates() {
            let [plate, near, far] = PlatePair::from(&pair).bodies(shapes);
            let bodies = [plate, near].into_iter().chain((far != near).then_some(far));
            return bodies
                .filter(|_| PlatePair::from(&pair).slot == 0)
                .for_each(|body| enter(body, b));
        }
        enter(a, b);
        if key.is_of_balls() {
            enter(b, a);
        } else if let Some(link) = shapes.link(b) {
            link.ends.into_iter().for_each(|end| enter(end, b));
        } else if !shapes.is_fixed(b) {
            enter(shapes.walls.body_of(b), b);
        }
    }

    /// Gives a ball a new bounding circle from `now` until `until`, and adds its new pairs to `added`.
    pub fn renew(
        &mut self,
        index: u32,
        (bodies, shapes): (&[Body], &Shapes),
        (now, until): (f64, f64),
        added: &mut Vec<PairKey>,
    ) {
        let mut found = std::mem::take(&mut self.found);
        let place = self.origins.as_ref().map_or(index, |origins| origins.balls[index as usize]);
        let skin_scale = bodies[index as usize].radius.max(self.skin_scales.around(place as usize));
        let scene = (bodies, &shapes.walls);
        let searched =
            search::again(&mut self.grid, (index, skin_scale), scene, (now, until), &mut found);
        if let Some(origins) = &mut self.origins {
            origins.renewals.push((index, searched));
        }
        self.link_bounds.renew(index, &self.grid, (bodies, shapes), until - now, &mut found);
        found.sort_unstable();
        found.dedup();
        let mut is_new: SmallVec<[bool; 32]> = smallvec![true; found.len()];
        self.for_each_partner(index, |other, key| {
            let pair = self.pair(key);
            let known = if key.is_of_plates() {
                let pair = PlatePair::from(pair);
                match (pair.opponent, pair.bodies(shapes)) {
                    (Opponent::Capsule(shape), [plate, ..]) => (CAPSULES, plate, shape),
                    (_, [plate, other, _]) => {
                        (BALLS, index, if plate == index { other } else { plate })
                    }
                }
            } else if key.is_on_capsule() {
                (CAPSULES, pair.a, other)
            } else {
                (BALLS, index, other)
            };
            if let Ok(place) = found.binary_search(&known) {
                is_new[place] = false;
            }
        });
        for (&(kind, a, b), _) in found.iter().zip(is_new).filter(|(_, is_new)| *is_new) {
            if are_joined(&self.joined, (kind, a, b), shapes) {
                continue;
            }
            let own = if has_plate((kind, a, b), bodies) { PLATES } else { kind };
            let first = self.groups[own].pairs.len() as u32;
            if own == PLATES {
                pair_plates((kind, a, b), (bodies, shapes), &mut self.groups[own].pairs);
            } else {
                self.groups[own].pairs.push(Pair::new(a, b));
            }
            for index in first..self.groups[own].pairs.len() as u32 {
                let key = self.groups[own].key(index);
                self.groups[own].unpacked.push(index);
                self.link(key, shapes);
                added.push(key);
            }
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
    pub fn contact(&self, key: PairKey) -> Option<&Contact> {
        self.groups[key.group as usize].contacts.get(self.pair(key).contact as usize)
    }

    pub fn pair_mut(&mut self, key: PairKey) -> &mut Pair {
        &mut self.groups[key.group as usize].pairs[key.index as usize]
    }

    /// Visits each ball or capsule that a body is paired with, and their pair. A body that carries a
    /// capsule has the capsule's pairs too.
    #[inline(always)]
    pub fn for_each_partner(&self, ball: u32, mut visit: impl FnMut(u32, PairKey)) {
        if (ball as usize) < self.labels.len() {
            let [plates, balls] = self.groups_of(ball);
            for &(other, index) in balls.partners(ball) {
                visit(other, balls.key(index));
            }
            if !plates.pairs.is_empty() {
                for &(other, index) in plates.partners(ball) {
                    visit(other, plates.key(index));
                }
            }
        }
        let mut next = self.first_links[ball as usize];
        while let Some(link) = self.links.get(next as usize) {
            visit(link.other, link.key);
            next = link.next;
        }
    }

    /// Those of a ball's block.
    #[inline(always)]
    fn groups_of(&self, ball: u32) -> &Groups {
        &self.groups[FIRST_BLOCK..].as_chunks().0[self.blocks.locate(ball).0]
    }

    /// Asks for a ball's bounding circle, and for where its partners are listed.
    #[inline]
    pub fn prefetch_entries(&self, ball: u32) {
        self.grid.prefetch(ball);
        prefetch(&self.first_links[ball as usize]);
        self.groups_of(ball)[1].prefetch_start(ball);
    }

    #[inline]
    pub fn prefetch_partners(&self, ball: u32) {
        let inner = self.groups_of(ball)[1].partners(ball);
        inner.first().inspect(|first| prefetch(*first));
        self.links.get(self.first_links[ball as usize] as usize).inspect(|link| prefetch(*link));
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// One for each kind of pair.
    pub fn shared(&self) -> &[Group; FIRST_BLOCK] {
        self.groups.first_chunk().expect("a list has been built")
    }

    /// The groups of corners, and of balls against capsules.
    pub fn of_other_shapes(&mut self) -> &mut [Group; 2] {
        self.groups.first_chunk_mut().expect("a list has been built")
    }

    /// The pairs of balls with capsules. Those that renewals have added come last.
    pub fn on_capsules(&mut self) -> &mut Vec<Pair> {
        &mut self.groups[CAPSULES].pairs
    }

    /// The shared groups of plates and of balls, and those of the blocks.
    pub fn between_bodies(&mut self) -> (&mut Groups, &mut [Groups]) {
        self.groups[PLATES..].as_chunks_mut().0.split_first_mut().expect("a list has been built")
    }

    /// Whether any group of [`PLATES`] or of [`BALLS`] has a pair.
    pub fn has_pairs(&self, kind: usize) -> bool {
        self.groups[kind..].iter().step_by(2).any(|group| !group.pairs.is_empty())
    }

    /// Calls `work` on each group, on all cores.
    pub fn map_groups<R: Send>(&self, work: impl Fn(&Group) -> R + Sync + Send) -> Results<R> {
        let items = self.groups.iter().map(|group| group.pairs.len() + group.balls.len()).sum();
        parallel::map(self.groups.par_iter(), parallel::grain(items), work)
    }

    /// Calls `work` on each group of [`PLATES`] or of [`BALLS`]: first those of the blocks, on all cores if the sum
    /// of their `size` makes that pay, and then the shared one. `take` gets the results in that order.
    pub fn solve_groups<R: Send>(
        &mut self,
        (kind, bodies): (usize, &mut [Body]),
        size: impl Fn(&Group) -> usize,
        work: impl Fn(&mut [Body], &mut Group) -> R + Sync,
        mut take: impl FnMut(R),
    ) {
        if !self.has_pairs(kind) {
            return;
        }
        let (own, block_size) = (kind - PLATES, self.blocks.size());
        let (shared, blocks) = self.between_bodies();
        let grain = parallel::grain(blocks.iter().map(|groups| size(&groups[own])).sum());
        let results = parallel::map(
            bodies.par_chunks_mut(block_size).zip(blocks),
            grain,
            |(block, groups)| work(block, &mut groups[own]),
        );
        results.into_iter().for_each(&mut take);
        take(work(bodies, &mut shared[own]));
    }
}

/// The shared groups, and those of each block.
fn split(groups: &mut [Group]) -> (&mut [Group; FIRST_BLOCK], &mut [Groups]) {
    let (shared, blocks) = groups.split_first_chunk_mut().expect("a list has been built");
    (shared, blocks.as_chunks_mut().0)
}

fn are_joined(joined: &BTreeSet<(u32, u32)>, (kind, a, b): Found, shapes: &Shapes) -> bool {
    let (a, b) = match kind {
        CORNERS => bodies_of(&Pair::new(a, b), &shapes.walls).into(),
        CAPSULES if shapes.link(b).is_some() => return false,
        CAPSULES => (a, shapes.walls.body_of(b)),
        _ => (a, b),
    };
    joined.contains(&(a.min(b), a.max(b)))
}

fn has_plate((kind, a, b): Found, bodies: &[Body]) -> bool {
    bodies[a as usize].plate.is_some() || kind == BALLS && bodies[b as usize].plate.is_some()
}

/// Gives what has been found its pairs in a group of plates.
fn pair_plates((kind, a, b): Found, (bodies, shapes): (&[Body], &Shapes), pairs: &mut Vec<Pair>) {
    shapes.plates.pair_up(bodies, (a, b), kind == CAPSULES, pairs);
}
