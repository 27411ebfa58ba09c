//! A group is a part of the Verlet list whose pairs are solved in order, on one core.

use crate::kernels::collision::plates::PlatePair;
use std::ops::Range;
use std::sync::OnceLock;

use bevy::math::DVec2;
use rayon::prelude::*;

use crate::kernels::collision::contact::Contact;
use crate::kernels::collision::label::Label;
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::collision::warm_start::{ContactId, WarmStart};
use crate::kernels::parallel::{self, BLOCK};
use crate::kernels::prefetch::prefetch;

/// The indices of four groups: corners of bottles against capsules, balls against capsules, plates
/// against anything, and pairs of balls that cross between blocks. A group for each block follows. Those
/// share no ball, so they can be solved in parallel.
pub const CORNERS: usize = 0;
pub const CAPSULES: usize = 1;
pub const PLATES: usize = 2;
pub const CROSSING: usize = 3;
pub const FIRST_BLOCK: usize = 4;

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
    fn id(&self, group: usize, labels: &[Label], shapes: &Shapes) -> ContactId {
        let id = |ball: u32| labels[ball as usize].id;
        match group {
            CORNERS => ContactId::new(self.a, self.b, ContactId::OF_CORNER),
            CAPSULES => shapes.contact_id(id(self.a), self.b),
            PLATES => PlatePair::from(self).contact_id(shapes, id),
            _ => ContactId::new(id(self.a).min(id(self.b)), id(self.a).max(id(self.b)), 0),
        }
    }

    /// An edit clears a ball's support, and its warm starts go with that.
    #[inline]
    fn is_supported(&self, group: usize, labels: &[Label], shapes: &Shapes) -> bool {
        let supported =
            |body: u32| labels.get(body as usize).is_none_or(|label| label.is_supported);
        match group {
            CORNERS => true,
            PLATES => PlatePair::from(self).bodies(shapes).into_iter().all(supported),
            _ => supported(self.a) && (group == CAPSULES || supported(self.b)),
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
        self.group as usize >= CROSSING
    }

    pub fn is_of_plates(self) -> bool {
        self.group as usize == PLATES
    }

    /// That of one of the contact points of a plate's pair, from that of the first.
    pub fn of_slot(self, slot: u32) -> Self {
        Self { index: self.index + slot, ..self }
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
    /// The pairs of the plates' group begin with those that lie within a block, so many for each.
    pub(super) within_blocks: Vec<usize>,
    /// This is built on first use, so a pile at rest never pays for it.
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
    pub(super) fn restart(&mut self, number: usize, balls: Range<usize>) {
        (self.number, self.balls, self.adjacency) = (number as u32, balls, OnceLock::new());
        self.has_warm_start = false;
        self.pairs.clear();
        self.within_blocks.clear();
        self.unpacked.clear();
        self.contacts.clear();
    }

    /// Takes every pair out of the pile. A pair keeps its warm start unless one of its balls has lost
    /// its support.
    pub(super) fn unpack_all(&mut self, labels: &[Label], shapes: &Shapes) {
        let number = self.number as usize;
        for pair in &mut self.pairs {
            (pair.state, pair.met) = (State::Free, false);
            if pair.warm_start.x > 0.0 && !pair.is_supported(number, labels, shapes) {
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
        loaded.map(move |pair| (pair.id(self.number as usize, labels, shapes), pair.warm_start))
    }

    /// Gives each pair the force that it had in the last step.
    pub(super) fn warm_start(&mut self, stored: &WarmStart, labels: &[Label], shapes: &Shapes) {
        if stored.len() == 0 {
            return;
        }
        let number = self.number as usize;
        let start = |pairs: &mut [Pair]| {
            let mut any = false;
            for pair in pairs.iter_mut().filter(|pair| pair.is_supported(number, labels, shapes)) {
                pair.warm_start = stored.force(pair.id(number, labels, shapes));
                any |= pair.warm_start.x > 0.0;
            }
            any
        };
        // The blocks already have a core each.
        let grain = if number == PLATES { 1 } else { usize::MAX };
        self.has_warm_start |=
            parallel::map(self.pairs.par_chunks_mut(BLOCK), grain, start).contains(&true);
    }

    /// The pairs of the plates' group that lie within each block, and the rest.
    pub fn split_by_block(&mut self) -> (Vec<&mut [Pair]>, &mut [Pair]) {
        let mut rest = &mut self.pairs[..];
        let take = |&count: &usize| rest.split_off_mut(..count).expect("pairs are only ever added");
        (self.within_blocks.iter().map(take).collect(), rest)
    }

    pub fn is_of_plates(&self) -> bool {
        self.number as usize == PLATES
    }

    pub fn is_of_corners(&self) -> bool {
        self.number as usize == CORNERS
    }

    pub fn is_of_balls(&self) -> bool {
        self.number as usize >= CROSSING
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
        self.adjacency.get_or_init(|| self.build_adjacency())
    }

    /// Sorts the pairs by ball, with a counting sort.
    fn build_adjacency(&self) -> Adjacency {
        let (first, mut starts) = (self.balls.start, vec![0; self.balls.len() + 1]);
        for pair in &self.pairs {
            starts[pair.a as usize - first] += 1;
            starts[pair.b as usize - first] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut partners = vec![(0, 0); total as usize];
        for (index, pair) in (0..).zip(&self.pairs) {
            for (ball, other) in [(pair.a, pair.b), (pair.b, pair.a)] {
                let start = &mut starts[ball as usize - first];
                *start -= 1;
                partners[*start as usize] = (other, index);
            }
        }
        Adjacency { starts, partners }
    }
}
