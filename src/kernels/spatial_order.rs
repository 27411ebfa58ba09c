//! Orders balls along a Z-shaped curve through space. Neighbours then sit near each other in
//! memory, and a block of consecutive balls is a compact patch that one core can solve alone.

use bevy::math::{DVec2, UVec2};
use rayon::prelude::*;

use super::parallel::BLOCK;

#[derive(Clone, Copy, Debug)]
pub struct Place<T> {
    pub position: DVec2,
    pub radius: f64,
    pub id: u32,
    pub item: T,
}

/// The items in that order, which depends on the balls alone and not on how they are listed.
pub fn sorted<T: Copy + Send + Sync>(places: &[Place<T>]) -> Vec<T> {
    let cell = cell_size(places);
    let key = |place: &Place<T>| (morton_code(place.position / cell), place.id, place.item);
    let mut keys: Vec<_> = places.par_iter().with_min_len(BLOCK).map(key).collect();
    keys.par_sort_unstable_by_key(|&(code, id, _)| u128::from(code) << 32 | u128::from(id));
    keys.into_iter().map(|(.., item)| item).collect()
}

/// About two of the smallest balls wide, and a power of two so that it seldom changes.
fn cell_size<T>(places: &[Place<T>]) -> f64 {
    let smallest = places.iter().map(|place| place.radius).fold(f64::INFINITY, f64::min);
    (4.0 * smallest).log2().ceil().exp2()
}

/// Cells wrap around far from the origin, which is in the middle of the curve.
fn morton_code(cell: DVec2) -> u64 {
    interleave(cell.as_i64vec2().as_uvec2() ^ (1 << 31))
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
