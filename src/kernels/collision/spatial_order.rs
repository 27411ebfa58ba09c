//! Sorts balls into Morton order, along a Z-order curve (Morton, 1966). Neighbours in space are
//! then near each other in memory, and a block of consecutive balls is a compact region that one
//! core can solve alone.

use std::collections::HashMap;

use bevy::math::UVec2;
use rayon::prelude::*;

use crate::kernels::parallel::{self, BLOCK};
use crate::model::{Id, Position, Radius};

/// A cell of the curve is about 2 to this power radii wide.
const LOG2_CELL_RADII: i64 = 5;
/// This many consecutive balls share one estimate of their spacing.
const RUN_LENGTH: usize = 32;

/// A list of balls, as a structure of arrays.
pub struct Places<'a> {
    pub ids: &'a [Id],
    pub radii: &'a [Radius],
    /// Without these, the balls are ordered by id.
    pub positions: Option<&'a [Position]>,
}

/// The order depends only on the balls, and not on how they are listed. Each sort starts from the
/// previous order only to save time, as few balls change cell in a step.
#[derive(Clone, Default)]
pub struct SpatialOrder {
    /// Each ball's sort key: its cell's Morton code in the high 32 bits, and its id in the low.
    keys: Vec<u64>,
    last_keys: Vec<u64>,
    sorted: Vec<(u64, u32)>,
    cells_per_metre: f64,
}

/// Estimates of the mean distance between balls, for each run of the order.
#[derive(Clone, Default)]
pub struct Spacings(Vec<f64>);

impl Spacings {
    pub fn times(mut self, factor: f64) -> Self {
        self.0.iter_mut().for_each(|spacing| *spacing *= factor);
        self
    }

    /// The spacing around the ball at this index of the order. It is zero where balls are densely
    /// packed, and where there are too few for an estimate.
    #[inline]
    pub fn around(&self, place: usize) -> f64 {
        self.0.get(place / RUN_LENGTH).or(self.0.last()).copied().unwrap_or_default()
    }
}

impl SpatialOrder {
    /// Each ball's key, with its index in the concatenated lists.
    pub fn sorted(&self) -> &[(u64, u32)] {
        &self.sorted
    }

    /// The difference between the Morton codes at the ends of a run is the area that it covers, in
    /// cells, so spacing = √(area / balls). That is too large for a run that jumps across empty
    /// space, so each run takes the least area among itself and its two neighbours.
    pub fn spacings(&self) -> Spacings {
        let cells = self.sorted.iter().step_by(RUN_LENGTH).map(|ball| ball.0 >> 32);
        let areas: Vec<u64> =
            cells.clone().zip(cells.skip(1)).map(|(from, to)| to - from).collect();
        let spacing = |run: usize| {
            let around = &areas[run.saturating_sub(1)..areas.len().min(run + 2)];
            let least = around.iter().min().copied().unwrap_or_default();
            (least as f64 / RUN_LENGTH as f64).sqrt() / self.cells_per_metre
        };
        Spacings((0..areas.len()).map(spacing).collect())
    }

    /// Keeps each ball's key, however the balls have moved or are listed. Returns false if they are
    /// not the same balls.
    pub fn keep(&mut self, lists: &[Places]) -> bool {
        let ids = || lists.iter().flat_map(|list| list.ids).map(|id| id.0);
        if ids().eq(self.keys.iter().map(|&key| key as u32)) {
            return true;
        }
        let by_id: HashMap<u32, u64> = self.keys.iter().map(|&key| (key as u32, key)).collect();
        let keys: Option<Vec<u64>> = ids().map(|id| by_id.get(&id).copied()).collect();
        let Some(keys) = keys.filter(|keys| keys.len() == by_id.len()) else { return false };
        self.last_keys = std::mem::replace(&mut self.keys, keys);
        self.sort();
        true
    }

    pub fn update(&mut self, lists: &[Places]) {
        std::mem::swap(&mut self.keys, &mut self.last_keys);
        self.keys.resize(lists.iter().map(|list| list.ids.len()).sum(), 0);
        let (scale, mut rest) = (cells_per_metre(lists), &mut self.keys[..]);
        self.cells_per_metre = scale;
        for Places { ids, positions, .. } in lists {
            let keys = rest.split_off_mut(..ids.len()).expect("each ball has a key");
            let beside = (ids.par_chunks(BLOCK), parallel::grain(ids.len()));
            parallel::map_blocks(keys, beside, |block, keys, ids| {
                for ((row, key), id) in (block * BLOCK..).zip(keys).zip(ids) {
                    // Cells wrap around far from the origin.
                    let cell = positions
                        .map_or(UVec2::ZERO, |all| (all[row].0 * scale).as_i64vec2().as_uvec2());
                    *key = morton_code(cell & 0xffff) << 32 | u64::from(id.0);
                }
            });
        }
        self.sort();
    }

    fn sort(&mut self) {
        let Self { keys, last_keys, sorted, .. } = self;
        if keys == last_keys {
            return;
        }
        sorted.retain(|&(key, ball)| keys.get(ball as usize) == Some(&key));
        let all = keys.iter().copied().zip(0..);
        let mut moved: Vec<_> =
            all.filter(|(key, ball)| last_keys.get(*ball as usize) != Some(key)).collect();
        moved.sort_unstable_by_key(|ball| ball.0);
        // A merge from the back, which shifts whole stretches of those that stayed.
        let mut stayed = sorted.len();
        sorted.resize(stayed + moved.len(), (0, 0));
        for (earlier, &ball) in moved.iter().enumerate().rev() {
            let before = sorted[..stayed]
                .iter()
                .rposition(|other| other.0 < ball.0)
                .map_or(0, |last| last + 1);
            sorted.copy_within(before..stayed, before + earlier + 1);
            (sorted[before + earlier], stayed) = (ball, before);
        }
    }
}

/// The scale comes from the mean of the radii's binary exponents. It is a power of two, so that it
/// seldom changes.
fn cells_per_metre(lists: &[Places]) -> f64 {
    let exponents =
        |list: &Places| list.radii.iter().map(|radius| radius.to_bits() >> 52).sum::<u64>();
    let count: usize = lists.iter().map(|list| list.radii.len()).sum();
    let mean = lists.iter().map(exponents).sum::<u64>() / count.max(1) as u64;
    libm::exp2((1023 - mean as i64 - LOG2_CELL_RADII) as f64)
}

/// Interleaves the bits of a cell's column and row, which gives its index along the Z-order curve.
pub fn morton_code(cell: UVec2) -> u64 {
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

#[cfg(test)]
mod tests {
    use bevy::math::DVec2;
    use proptest::prelude::*;

    use super::*;

    fn update(order: &mut SpatialOrder, columns: &[u8]) {
        let ids: Vec<Id> = (0..columns.len() as u32).map(Id).collect();
        let at = |&column: &u8| Position(DVec2::X * 100.0 * f64::from(column));
        let positions: Vec<Position> = columns.iter().map(at).collect();
        let radii = vec![Radius(1.0); ids.len()];
        order.update(&[Places { ids: &ids, radii: &radii, positions: Some(&positions) }]);
    }

    #[test]
    fn the_spacing_is_that_of_a_sparse_gas_and_nothing_in_crowds_far_apart() {
        let spacings = |place: fn(f64, f64) -> DVec2| {
            let ids: Vec<Id> = (0..10_000).map(Id).collect();
            let at = |id: &Id| Position(place((id.0 % 100).into(), (id.0 / 100).into()));
            let positions: Vec<Position> = ids.iter().map(at).collect();
            let (radii, mut order) = (vec![Radius(0.01); ids.len()], SpatialOrder::default());
            order.update(&[Places { ids: &ids, radii: &radii, positions: Some(&positions) }]);
            let spacings = order.spacings();
            (0..ids.len()).map(move |place| spacings.around(place))
        };
        let gas = spacings(|x, y| 0.7 * DVec2::new(x, y));
        assert!(gas.filter(|spacing| (0.55..0.85).contains(spacing)).count() > 9000);
        let mut crowds = spacings(|x, y| DVec2::new(50.0 * x, 1e-3 * y));
        assert!(crowds.all(|spacing| spacing == 0.0));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn an_order_does_not_depend_on_the_one_before(
            steps in prop::collection::vec(prop::collection::vec(0..4_u8, 0..40), 3),
        ) {
            let mut order = SpatialOrder::default();
            for columns in steps {
                update(&mut order, &columns);
                let mut expected: Vec<u32> = (0..columns.len() as u32).collect();
                expected.sort_by_key(|&ball| columns[ball as usize]);
                prop_assert!(order.sorted().iter().map(|ball| ball.1).eq(expected));
            }
        }
    }
}
