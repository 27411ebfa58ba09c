//! Warm starting: each contact's force is kept for the next step, as the first guess of its
//! iterations. A pile then need not find out again what it weighs.

use bevy::math::DVec2;

use crate::kernels::counting_sort::CountingSort;

/// Names a contact from one step to the next: its two bodies, and which part of them touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

    /// The low bits of its first body's id. The number of buckets is a power of two.
    #[inline]
    fn bucket(self, count: usize) -> usize {
        (self.bodies >> 32) as usize & count.wrapping_sub(1)
    }
}

/// The force in each loaded contact, along its normal and its tangent.
///
/// They are sorted by their first body, so the contacts of one body share a cache line or two. A hash map
/// would spread them through memory, and a large pile would wait for each.
#[derive(Clone, Debug, Default)]
pub struct WarmStart {
    forces: Vec<(ContactId, DVec2)>,
    sort: CountingSort,
    /// Empty, but for its memory. Asking the system for that in each step would take longer than the sort.
    unsorted: Vec<(ContactId, DVec2)>,
}

impl PartialEq for WarmStart {
    fn eq(&self, other: &Self) -> bool {
        self.forces == other.forces
    }
}

impl WarmStart {
    /// Forgets what it held, and takes these in.
    pub fn replace(&mut self, new: impl Iterator<Item = (ContactId, DVec2)>) {
        let Self { forces, sort, unsorted } = self;
        new.for_each(|entry| unsorted.push(entry));
        let count = unsorted.len().next_power_of_two();
        let buckets: Vec<u32> = unsorted.iter().map(|entry| entry.0.bucket(count) as u32).collect();
        sort.sort(&buckets, count);
        forces.clear();
        forces.extend(sort.order.iter().map(|&index| unsorted[index as usize]));
        for bucket in sort.starts.windows(2).filter(|bucket| bucket[1] - bucket[0] > 1) {
            forces[bucket[0] as usize..bucket[1] as usize].sort_by_key(|entry| entry.0);
        }
        unsorted.clear();
    }

    /// Zero for a new contact.
    #[inline]
    pub fn force(&self, contact: ContactId) -> DVec2 {
        let starts = &self.sort.starts;
        let bucket = contact.bucket(starts.len().saturating_sub(1));
        let Some(&[start, end, ..]) = starts.get(bucket..) else { return DVec2::ZERO };
        let own = &self.forces[start as usize..end as usize];
        own.binary_search_by_key(&contact, |entry| entry.0)
            .map_or(DVec2::ZERO, |place| own[place].1)
    }

    pub fn len(&self) -> usize {
        self.forces.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.forces[..])
            + size_of_val(&self.sort.starts[..])
            + size_of_val(&self.sort.order[..])
    }
}
