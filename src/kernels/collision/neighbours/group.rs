//! A group is a part of the Verlet list whose pairs are solved in order, on one core.

use std::ops::Range;
use std::sync::OnceLock;

use bevy::math::DVec2;

use crate::kernels::collision::blocks::Blocks;
use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::label::Label;
use crate::kernels::collision::plates::PlatePair;
use crate::kernels::collision::shapes::{Manifold, Shapes};
use crate::kernels::collision::warm_start::{ContactId, WarmStart};
use crate::kernels::parallel::Results;
use crate::kernels::prefetch::prefetch;

/// The kinds of pair: corners of bottles against capsules, balls against capsules, plates against anything, and
/// balls against balls. Each is also the number of the *shared* group of that kind, whose pairs may be anywhere.
pub const CORNERS: usize = 0;
pub const CAPSULES: usize = 1;
pub const PLATES: usize = 2;
pub const BALLS: usize = 3;
/// Each block then has a group of the last two kinds, for the pairs that lie within it. Blocks share no body, so
/// they can be solved in parallel.
pub const FIRST_BLOCK: usize = 4;

/// The number of a block's group of plates or of balls.
#[inline(always)]
pub fn number_in_block(block: usize, kind: usize) -> usize {
    FIRST_BLOCK + 2 * block + kind - PLATES
}

/// A shared group's number is its kind. From there on, plates have the even numbers and balls the odd.
#[inline(always)]
fn kind_of(number: u32) -> usize {
    (number as usize).min(PLATES + number as usize % 2)
}

/// Two balls, a ball and a capsule, a corner and a capsule, or a [`PlatePair`].
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Pair {
    pub a: u32,
    pub b: u32,
    /// The warm start: their mean force in the last substep, along the normal and the tangent.
    pub warm_start: DVec2,
    pub state: State,
    /// While they are [`State::Resting`], the index of their contact as the substep began.
    pub contact: u32,
    /// Whether they have struck or rested on each other in this step.
    pub met: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Free,
    Resting,
    /// They rest for the whole step deep in a pile, whose solver holds their accumulated impulse
    /// until it is closed.
    Packed,
}

impl Pair {
    pub fn new(a: u32, b: u32) -> Self {
        Self { a, b, warm_start: DVec2::ZERO, state: State::Free, contact: 0, met: false }
    }

    #[inline]
    fn id(&self, kind: usize, labels: &[Label], shapes: &Shapes) -> ContactId {
        let id = |ball: u32| labels[ball as usize].id;
        match kind {
            CORNERS => ContactId::new(self.a, self.b, ContactId::OF_CORNER),
            CAPSULES => shapes.contact_id(id(self.a), self.b),
            PLATES => PlatePair::from(self).contact_id(shapes, id),
            _ => ContactId::new(id(self.a).min(id(self.b)), id(self.a).max(id(self.b)), 0),
        }
    }

    /// An edit clears a ball's support, and its warm starts go with that.
    #[inline]
    fn is_supported(&self, kind: usize, labels: &[Label], shapes: &Shapes) -> bool {
        let supported =
            |body: u32| labels.get(body as usize).is_none_or(|label| label.is_supported);
        match kind {
            CORNERS => true,
            PLATES => PlatePair::from(self).bodies(shapes).into_iter().all(supported),
            _ => supported(self.a) && (kind == CAPSULES || supported(self.b)),
        }
    }
}

/// A pair's group, and its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairKey {
    pub(super) group: u32,
    pub(super) index: u32,
}

impl PairKey {
    pub fn is_of_balls(self) -> bool {
        kind_of(self.group) == BALLS
    }

    pub fn is_of_plates(self) -> bool {
        kind_of(self.group) == PLATES
    }

    /// That of one of the contact points of a plate's pair, from that of the first.
    pub fn of_slot(self, slot: u32) -> Self {
        Self { index: self.index + slot, ..self }
    }

    pub fn is_of_corners(self) -> bool {
        self.group as usize == CORNERS
    }

    pub fn is_on_capsule(self) -> bool {
        self.group as usize == CAPSULES
    }
}

#[derive(Clone, Default)]
pub struct Group {
    pub(super) number: u32,
    /// The balls of its block, if it is a block's.
    pub balls: Range<usize>,
    pub pairs: Vec<Pair>,
    /// The indices of the pairs that are not packed.
    pub unpacked: Vec<u32>,
    /// The contacts of the unpacked pairs that rest in this substep. Their bodies are counted from the
    /// start of `balls`.
    pub contacts: Vec<Contact>,
    /// Whether any of its pairs may have a warm start that is not zero.
    pub has_warm_start: bool,
    /// In a group of plates, what the narrow phase has found for the coming kick: lists of contact points, with the
    /// indices of their pairs, in order.
    pub manifolds: Results<Vec<(u32, Manifold)>>,
    /// That of balls is built on first use, so a pile at rest never pays for it.
    adjacency: OnceLock<Adjacency>,
}

/// For each ball of a block, the other ball and the index of each of its pairs, in compressed
/// sparse row form.
#[derive(Clone)]
pub(super) struct Adjacency {
    starts: Vec<u32>,
    partners: Vec<(u32, u32)>,
}

impl Group {
    /// Empties it, for a list that has these blocks.
    pub(super) fn restart(&mut self, number: usize, blocks: Blocks) {
        let block = number.checked_sub(FIRST_BLOCK).map(|place| place / 2);
        self.balls = block.map_or(0..0, |block| blocks.balls_in(block));
        (self.number, self.adjacency) = (number as u32, OnceLock::new());
        self.has_warm_start = false;
        self.pairs.clear();
        self.unpacked.clear();
        self.contacts.clear();
    }

    /// Takes every pair out of the pile. A pair keeps its warm start unless one of its balls has lost
    /// its support.
    pub(super) fn unpack_all(&mut self, labels: &[Label], shapes: &Shapes) {
        let kind = self.kind();
        for pair in &mut self.pairs {
            (pair.state, pair.met) = (State::Free, false);
            if pair.warm_start.x > 0.0 && !pair.is_supported(kind, labels, shapes) {
                pair.warm_start = DVec2::ZERO;
            }
        }
        self.unpacked.clear();
        self.unpacked.extend(0..self.pairs.len() as u32);
    }

    /// The force in each of its loaded pairs.
    pub(super) fn forces<'a>(
        &'a self,
        labels: &'a [Label],
        shapes: &'a Shapes,
    ) -> impl Iterator<Item = (ContactId, DVec2)> + 'a {
        let pairs = if self.has_warm_start { &self.pairs[..] } else { &[] };
        let loaded = pairs.iter().filter(|pair| pair.warm_start.x > 0.0);
        loaded.map(move |pair| (pair.id(self.kind(), labels, shapes), pair.warm_start))
    }

    /// Lists all its new pairs as unpacked, and gives each the force that it had in the last step.
    pub(super) fn start(&mut self, stored: &WarmStart, labels: &[Label], shapes: &Shapes) {
        self.unpacked.extend(0..self.pairs.len() as u32);
        if stored.len() == 0 {
            return;
        }
        let kind = self.kind();
        for pair in self.pairs.iter_mut().filter(|pair| pair.is_supported(kind, labels, shapes)) {
            pair.warm_start = stored.force(pair.id(kind, labels, shapes));
            self.has_warm_start |= pair.warm_start.x > 0.0;
        }
    }

    #[inline(always)]
    pub(super) fn kind(&self) -> usize {
        kind_of(self.number)
    }

    pub fn is_of_plates(&self) -> bool {
        self.kind() == PLATES
    }

    pub fn is_of_corners(&self) -> bool {
        self.kind() == CORNERS
    }

    pub fn is_of_balls(&self) -> bool {
        self.kind() == BALLS
    }

    pub fn key(&self, index: u32) -> PairKey {
        PairKey { group: self.number, index }
    }

    /// Builds the adjacency for [`Self::partners`] now, in parallel with other groups, so that the
    /// serial event loop need not.
    pub fn expect_impacts(&self) {
        if !self.balls.is_empty() {
            self.adjacency();
        }
    }

    /// The other ball and the index of each pair that this ball of the block is in.
    #[inline]
    pub(super) fn partners(&self, ball: u32) -> &[(u32, u32)] {
        let (Adjacency { starts, partners }, own) =
            (self.adjacency(), ball as usize - self.balls.start);
        &partners[starts[own] as usize..starts[own + 1] as usize]
    }

    #[inline]
    pub(super) fn prefetch_start(&self, ball: u32) {
        prefetch(&self.adjacency().starts[ball as usize - self.balls.start]);
    }

    #[inline]
    fn adjacency(&self) -> &Adjacency {
        let ends = (0..).zip(&self.pairs).map(|(index, pair)| (index, [pair.a, pair.b]));
        self.adjacency.get_or_init(|| Adjacency::of(&self.balls, ends))
    }

    /// Builds the adjacency of a block's plates. The first of a pair's two points stands for both.
    pub(super) fn index_plates(&mut self, shapes: &Shapes) {
        let pairs = (0..).zip(self.pairs.iter().map(PlatePair::from));
        let ends = pairs.filter(|(_, pair)| pair.slot == 0).map(|(index, pair)| {
            let [plate, other, _] = pair.bodies(shapes);
            (index, [plate, other])
        });
        self.adjacency = Adjacency::of(&self.balls, ends).into();
    }
}

impl Adjacency {
    /// Sorts pairs by ball, with a counting sort. Each is given by its index and its two balls.
    fn of(balls: &Range<usize>, pairs: impl Iterator<Item = (u32, [u32; 2])> + Clone) -> Self {
        let (first, mut starts) = (balls.start, vec![0; balls.len() + 1]);
        for (_, [a, b]) in pairs.clone() {
            starts[a as usize - first] += 1;
            starts[b as usize - first] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut partners = vec![(0, 0); total as usize];
        for (index, [a, b]) in pairs {
            for (ball, other) in [(a, b), (b, a)] {
                let start = &mut starts[ball as usize - first];
                *start -= 1;
                partners[*start as usize] = (other, index);
            }
        }
        Self { starts, partners }
    }
}
