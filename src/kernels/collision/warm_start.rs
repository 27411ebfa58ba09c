//! Warm starting: each contact's force is kept for the next step, as the first guess of its
//! iterations. A pile then need not find out again what it weighs.

use bevy::math::DVec2;
use bevy::platform::collections::HashMap;
use rayon::prelude::*;

/// A large pile's contacts are spread over maps of about this many each. Those fit in the cache,
/// and all cores can fill them at once.
const SHARD_SIZE: usize = 4096;
/// Bodies whose ids differ only in this many low bits share a map, since they are often neighbours.
const RUN_BITS: u32 = 6;

/// Names a contact from one step to the next: its two bodies, and which part of them touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContactId {
    bodies: u64,
    feature: u32,
    /// Zero unless the first body is a plate.
    point: u32,
}

impl ContactId {
    /// The feature is zero between two balls, and on a wall one more than the number of its piece.
    pub const ON_LINK: u32 = u32::MAX;
    pub const OF_CORNER: u32 = u32::MAX - 1;

    #[inline]
    pub fn new(first: u32, second: u32, feature: u32) -> Self {
        Self { bodies: u64::from(first) << 32 | u64::from(second), feature, point: 0 }
    }

    /// A plate has many points, and ids of walls and links may be the same as those of bodies.
    pub fn at_point(self, point: u32, is_on_capsule: bool) -> Self {
        Self { point: 1 + 2 * point + u32::from(is_on_capsule), ..self }
    }

    /// The number of maps is a power of two.
    #[inline]
    fn shard(self, count: usize) -> usize {
        (self.bodies >> (32 + RUN_BITS)) as usize & count.wrapping_sub(1)
    }
}

/// The force in each loaded contact, along its normal and its tangent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WarmStart(Vec<HashMap<ContactId, DVec2>>);

impl WarmStart {
    /// Forgets what it held, and takes in those of these contacts that push.
    pub fn replace(&mut self, forces: impl Iterator<Item = (ContactId, DVec2)>) {
        let count = (self.len() / SHARD_SIZE).next_power_of_two();
        self.0.resize_with(count, HashMap::new);
        let mut lists: Vec<_> =
            self.0.iter().map(|map| Vec::with_capacity(map.capacity())).collect();
        forces
            .filter(|(_, force)| force.x > 0.0)
            .for_each(|entry| lists[entry.0.shard(count)].push(entry));
        self.0.par_iter_mut().zip(lists).for_each(|(map, list)| {
            map.clear();
            map.extend(list);
        });
    }

    /// Zero for a new contact.
    #[inline]
    pub fn force(&self, contact: ContactId) -> DVec2 {
        let map = self.0.get(contact.shard(self.0.len()));
        map.and_then(|map| map.get(&contact)).copied().unwrap_or_default()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(HashMap::len).sum()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(HashMap::allocation_size).sum()
    }
}
