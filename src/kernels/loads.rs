//! The forces in resting contacts, kept from one step to the next, so that a pile does not have to
//! find out again what it weighs.

use bevy::math::DVec2;

use super::body::Body;
use super::neighbours::{Neighbours, Pair};
use super::walls::Walls;

/// Names a contact by ids, which outlast the step's indices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Name {
    ball: u32,
    other: u32,
    /// One more than the number of the wall's piece, or zero for a second ball.
    piece: u32,
}

impl Name {
    fn of(pair: &Pair, is_wall: bool, balls: &[Body], walls: &Walls) -> Self {
        let a = &balls[pair.a as usize];
        if is_wall {
            let piece = walls.pieces[pair.b as usize].number + 1;
            return Self { ball: a.id, other: walls.body(pair.b).id, piece };
        }
        // Filed under the smaller ball, which can touch only a few that are as large.
        let b = &balls[pair.b as usize];
        let (a, b) = if (a.radius, a.id) < (b.radius, b.id) { (a, b) } else { (b, a) };
        Self { ball: a.id, other: b.id, piece: 0 }
    }
}

/// A hash table, filled by a counting sort on the ball's id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loads {
    entries: Vec<(Name, DVec2)>,
    /// Where each bucket starts in `entries`, and then where the last one ends.
    starts: Vec<u32>,
}

impl Loads {
    pub fn collect(neighbours: &Neighbours, balls: &[Body], walls: &Walls) -> Self {
        let groups: Vec<Vec<(Name, DVec2)>> = neighbours.map_groups(|pairs| {
            let loaded = pairs.filter(|(_, pair)| pair.load.x > 0.0);
            loaded
                .map(|(key, pair)| (Name::of(pair, key.is_wall(), balls, walls), pair.load))
                .collect()
        });
        let count: usize = groups.iter().map(Vec::len).sum();
        let buckets = count.min(balls.len()).next_power_of_two();
        let mut loads =
            Self { entries: vec![Default::default(); count], starts: vec![0; buckets + 1] };
        for (name, _) in groups.iter().flatten() {
            let bucket = loads.bucket(name);
            loads.starts[bucket] += 1;
        }
        for bucket in 1..=buckets {
            loads.starts[bucket] += loads.starts[bucket - 1];
        }
        for entry in groups.into_iter().flatten() {
            let bucket = loads.bucket(&entry.0);
            loads.starts[bucket] -= 1;
            loads.entries[loads.starts[bucket] as usize] = entry;
        }
        loads
    }

    fn bucket(&self, name: &Name) -> usize {
        name.ball as usize & (self.starts.len() - 2)
    }

    /// Gives each pair its load back, unless a ball's support was cleared by an edit since.
    pub fn restore(&self, neighbours: &mut Neighbours, balls: &[Body], walls: &Walls) {
        if self.entries.is_empty() {
            return;
        }
        let supported = |ball: u32| balls[ball as usize].support.contacts > 0;
        neighbours.for_each_pair(|is_wall, pair| {
            if supported(pair.a) && (is_wall || supported(pair.b)) {
                let name = Name::of(pair, is_wall, balls, walls);
                let bucket = self.bucket(&name);
                let entries = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
                let entry = self.entries[entries].iter().find(|entry| entry.0 == name);
                pair.load = entry.map_or(DVec2::ZERO, |entry| entry.1);
            }
        });
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + size_of_val(&self.starts[..])
    }
}
