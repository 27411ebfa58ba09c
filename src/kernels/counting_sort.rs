//! A stable, parallel counting sort of items into numbered cells: count each cell's items, take the
//! prefix sums, and scatter. Each core does this for one band of the cells.

use std::ops::Range;

use rayon::prelude::*;

use super::parallel::{self, BLOCK};

/// Every band scans every item, so more bands would not pay.
const MAX_BANDS: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct CountingSort {
    /// Where each cell starts in the order, and then where the last one ends.
    pub starts: Vec<u32>,
    /// The index of each item, in the order of their cells.
    pub order: Vec<u32>,
}

impl CountingSort {
    /// `keys` holds the cell of each item. An item whose key is past the last cell is left out.
    pub fn sort(&mut self, keys: &[u32], cells: usize) {
        let bands = (keys.len() / BLOCK).clamp(1, MAX_BANDS.min(rayon::current_num_threads()));
        self.sort_in_bands(keys, cells as u32, bands);
    }

    fn sort_in_bands(&mut self, keys: &[u32], cells: u32, bands: usize) {
        // The items are nearly in order already, so these cuts share them out about evenly.
        let cuts = (1..bands).map(|band| keys[band * keys.len() / bands].min(cells));
        let mut cuts: Vec<u32> = cuts.chain([0, cells]).collect();
        cuts.sort_unstable();
        let before = |&cut: &u32| keys.iter().map(|&key| u32::from(key < cut)).sum();
        let firsts: Vec<u32> = [0].into_iter().chain(cuts[1..].iter().map(before)).collect();

        self.order.resize(firsts[bands] as usize, 0);
        self.starts.resize(cells as usize + 1, 0);
        self.starts[cells as usize] = firsts[bands];
        let (mut starts, mut order) = (&mut self.starts[..], &mut self.order[..]);
        let band = |band: usize| Band {
            cells: cuts[band]..cuts[band + 1],
            first: firsts[band],
            starts: take(&mut starts, cuts[band + 1] - cuts[band]),
            order: take(&mut order, firsts[band + 1] - firsts[band]),
        };
        let bands: Vec<Band> = (0..bands).map(band).collect();
        parallel::map(bands.into_par_iter(), 1, |band| band.sort(keys));
    }
}

fn take<'a>(rest: &mut &'a mut [u32], count: u32) -> &'a mut [u32] {
    rest.split_off_mut(..count as usize).expect("the bands add up to the whole")
}

/// A range of consecutive cells, with their parts of the result.
struct Band<'a> {
    cells: Range<u32>,
    /// How many items come before its own.
    first: u32,
    starts: &'a mut [u32],
    order: &'a mut [u32],
}

impl Band<'_> {
    fn sort(self, keys: &[u32]) {
        let Self { cells, first, starts, order } = self;
        let is_own = |key: &u32| cells.contains(key);
        let from = keys.iter().position(is_own).unwrap_or_default();
        let to = keys.iter().rposition(is_own).map_or(from, |last| last + 1);
        let items = (from as u32..to as u32).zip(&keys[from..to]).filter(|item| is_own(item.1));

        starts.fill(0);
        items.clone().for_each(|(_, key)| starts[(key - cells.start) as usize] += 1);
        let mut total = first;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        for (index, key) in items.rev() {
            let start = &mut starts[(key - cells.start) as usize];
            *start -= 1;
            order[(*start - first) as usize] = index;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_number_of_bands_sorts_as_a_stable_sort_does(
            keys in prop::collection::vec(0..24_u32, 1..200),
            bands in 1..=MAX_BANDS,
        ) {
            let mut sort = CountingSort::default();
            sort.sort_in_bands(&[29, 3, 3], 30, 1);
            sort.sort_in_bands(&keys, 20, bands);
            let mut order: Vec<u32> = (0..keys.len() as u32).collect();
            order.retain(|&item| keys[item as usize] < 20);
            order.sort_by_key(|&item| keys[item as usize]);
            let starts = (0..=20).map(|cell| keys.iter().filter(|&&key| key < cell).count() as u32);
            prop_assert_eq!((sort.order, sort.starts), (order, starts.collect()));
        }
    }
}
