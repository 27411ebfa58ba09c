//! Orders balls along a Z-shaped curve through space. Neighbours then sit near each other in
//! memory, and a block of consecutive balls is a compact patch that one core can solve alone.

use bevy::math::{DVec2, UVec2};

#[derive(Clone, Copy, Debug)]
pub struct Place<T> {
    pub position: DVec2,
    pub radius: f64,
    pub id: u32,
    pub item: T,
}

/// The items in that order, which depends on the balls alone and not on how they are listed.
pub fn sorted<T: Copy>(places: impl Iterator<Item = Place<T>> + Clone) -> Vec<T> {
    let least = |(corner, radius): (DVec2, f64), place: Place<T>| {
        (corner.min(place.position), radius.min(place.radius))
    };
    let (corner, smallest) = places.clone().fold((DVec2::INFINITY, f64::INFINITY), least);
    // A cell is about two of the smallest balls wide, and a power of two so that it seldom changes.
    let scale = (-(4.0 * smallest).log2().ceil()).exp2();
    let cell = |position: DVec2| (position * scale).as_i64vec2();
    // Cells count from a round place, so that the order holds still, and wrap around far from it.
    let first = cell(corner) & !0xff;
    let key = |place: Place<T>| {
        (interleave(cell(place.position).wrapping_sub(first).as_uvec2()), place.id, place.item)
    };
    let mut keys: Vec<_> = places.map(key).collect();
    keys.sort_unstable_by_key(|key| key.1);
    radsort::sort_by_key(&mut keys, |key| key.0);
    keys.into_iter().map(|(.., item)| item).collect()
}

/// Interleaves the bits of a column and a row, which gives their place along the curve.
pub fn interleave(cell: UVec2) -> u64 {
    let spread = |coordinate: u32| {
        let mut bits = u64::from(coordinate);
        bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
        bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
        bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
        bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
        (bits | bits << 1) & 0x5555_5555_5555_5555
    };
    spread(cell.x) | spread(cell.y) << 1
}
