//! The forces in resting contacts, kept from one step to the next, so that a pile does not have to
//! find out again what it weighs.

use bevy::math::DVec2;

use super::neighbours::{Group, Neighbours, Pair};
use super::walls::Walls;
use crate::kernels::body::Body;
use crate::kernels::prefetch::{prefetch, stream};

/// Each ball's contacts are spread over so many buckets, so that most are found at the first try.
const SPREAD: usize = 4;

/// What a ball's pairs and loads depend on, apart from where it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Label {
    /// Its radius, roughly, and then its id.
    rank: u64,
    /// An edit clears a ball's support, and its loads go with that.
    pub is_supported: bool,
    /// A bit each for whether it moves, meets balls and meets walls.
    roles: u8,
}

impl Label {
    #[inline]
    fn of(ball: &Body) -> Self {
        let rank = u64::from((ball.radius as f32).to_bits()) << 32 | u64::from(ball.id);
        let [moves, collides, hits_walls] =
            [ball.is_movable(), ball.collides, ball.hits_walls].map(u8::from);
        Self {
            rank,
            is_supported: ball.support.contacts > 0,
            roles: moves | collides << 1 | hits_walls << 2,
        }
    }

    #[inline]
    pub fn is_movable(&self) -> bool {
        self.roles & 1 == 1
    }

    #[inline]
    pub fn collides(&self) -> bool {
        self.roles & 2 == 2
    }

    /// Whether its ball passes through everything.
    pub fn is_idle(&self) -> bool {
        self.roles >> 1 == 0
    }

    /// Takes in a ball, and returns whether it is the same as before, with the same size and roles.
    #[inline]
    pub fn renew(&mut self, ball: &Body) -> bool {
        let new = Self::of(ball);
        let is_same = (self.rank == new.rank) & (self.roles == new.roles);
        *self = new;
        is_same
    }
}

/// Names a contact by ids, which outlast the step's indices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Name {
    ball: u32,
    other: u32,
    /// One more than the number of the wall's piece, or zero for a second ball.
    piece: u32,
}

impl Name {
    #[inline(always)]
    fn of(pair: &Pair, is_wall: bool, labels: &[Label], walls: &Walls) -> Self {
        let a = labels[pair.a as usize].rank;
        if is_wall {
            let piece = walls.pieces[pair.b as usize].number + 1;
            return Self { ball: a as u32, other: walls.body(pair.b).id, piece };
        }
        // Filed under the smaller ball, which can touch only a few that are as large.
        let b = labels[pair.b as usize].rank;
        Self { ball: a.min(b) as u32, other: a.max(b) as u32, piece: 0 }
    }

    /// The number of buckets is a power of two.
    #[inline(always)]
    fn bucket(self, buckets: usize) -> usize {
        let scrambled = self.other.wrapping_mul(0x9e37_79b9) >> (32 - SPREAD.ilog2());
        (self.ball as usize * SPREAD + scrambled as usize) & (buckets - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
struct Entry {
    name: Name,
    /// The entry before it in its bucket.
    next: u32,
    load: DVec2,
}

/// A hash table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WarmStart {
    entries: Vec<Entry>,
    /// The last entry in each bucket.
    heads: Vec<u32>,
}

impl WarmStart {
    /// Forgets what it held, and takes in the loaded pairs.
    pub fn collect(&mut self, neighbours: &Neighbours, walls: &Walls) {
        let labels = &neighbours.labels;
        let most = neighbours
            .groups()
            .iter()
            .filter(|group| group.has_warm_start)
            .map(|group| group.pairs.len())
            .sum::<usize>();
        self.heads.clear();
        self.heads.resize((SPREAD * most.min(labels.len())).next_power_of_two(), u32::MAX);
        self.entries.clear();
        for group in neighbours.groups().iter().filter(|group| group.has_warm_start) {
            for pair in group
                .pairs
                .iter()
                .inspect(|pair| stream(*pair))
                .filter(|pair| pair.warm_start.x > 0.0)
            {
                let (name, index) =
                    (Name::of(pair, group.is_walls(), labels, walls), self.entries.len() as u32);
                let bucket = name.bucket(self.heads.len());
                let next = std::mem::replace(&mut self.heads[bucket], index);
                stream(self.entries.push_mut(Entry { name, next, load: pair.warm_start }));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Gives each pair its load back.
    pub fn restore(&self, group: &mut Group, labels: &[Label], walls: &Walls) {
        if self.entries.is_empty() {
            return;
        }
        let (is_wall, supported) =
            (group.is_walls(), |ball: u32| labels[ball as usize].is_supported);
        // All the buckets are read first, so that the waits for them overlap.
        let first_try = |pair: &Pair| {
            let name = Name::of(pair, is_wall, labels, walls);
            let may_have = supported(pair.a) && (is_wall || supported(pair.b));
            let head = if may_have { self.heads[name.bucket(self.heads.len())] } else { u32::MAX };
            prefetch(&self.entries[(head as usize).min(self.entries.len() - 1)]);
            (name, head)
        };
        let tries: Vec<(Name, u32)> = group.pairs.iter().map(first_try).collect();
        for (pair, (name, mut next)) in group.pairs.iter_mut().zip(tries) {
            while let Some(entry) = self.entries.get(next as usize) {
                if entry.name == name {
                    (pair.warm_start, group.has_warm_start) = (entry.load, true);
                    break;
                }
                next = entry.next;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.heads[..])
    }
}
