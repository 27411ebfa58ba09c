//! Sorts items into numbered cells, and keeps their order within each: count them, add up the counts,
//! and deal them out. Each core does so for a band of the cells.

use std::ops::Range;

use rayon::prelude::*;

use super::parallel::{self, BLOCK};

/// Every band looks at every item, so many would not pay.
const MOST_BANDS: usize = 4;

#[derive(Clone, Default)]
pub struct CountingSort {
    /// Where each cell starts in the order, and then where the last one ends.
    pub starts: Vec<u32>,
    /// The index of each item, in the order of their cells.
    pub order: Vec<u32>,
}

impl CountingSort {
    /// `homes` has the cell of each item. One that is past the last cell leaves its item out.
    pub fn sort(&mut self, homes: &[u32], cells: usize) {
        let bands = (homes.len() / BLOCK).clamp(1, MOST_BANDS.min(rayon::current_num_threads()));
        self.sort_in_bands(homes, cells as u32, bands);
    }

    fn sort_in_bands(&mut self, homes: &[u32], cells: u32, bands: usize) {
        // The items are nearly in order already, so these cuts share them out about evenly.
        let cuts = (1..bands).map(|band| homes[band * homes.len() / bands].min(cells));
        let mut cuts: Vec<u32> = cuts.chain([0, cells]).collect();
        cuts.sort_unstable();
        let before = |&cut: &u32| homes.iter().map(|&home| u32::from(home < cut)).sum();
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
        parallel::map(bands.into_par_iter(), 1, |band| band.sort(homes));
    }
}

fn take<'a>(rest: &mut &'a mut [u32], count: u32) -> &'a mut [u32] {
    rest.split_off_mut(..count as usize).expect("the bands add up to the whole")
}

/// Some cells in a row, with their parts of the result.
struct Band<'a> {
    cells: Range<u32>,
    /// How many items come before its own.
    first: u32,
    starts: &'a mut [u32],
    order: &'a mut [u32],
}

impl Band<'_> {
    fn sort(self, homes: &[u32]) {
        let Self { cells, first, starts, order } = self;
        let is_own = |home: &u32| cells.contains(home);
        let from = homes.iter().position(is_own).unwrap_or_default();
        let to = homes.iter().rposition(is_own).map_or(from, |last| last + 1);
        let items = (from as u32..to as u32).zip(&homes[from..to]).filter(|item| is_own(item.1));

        starts.fill(0);
        items.clone().for_each(|(_, home)| starts[(home - cells.start) as usize] += 1);
        let mut total = first;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        for (index, home) in items.rev() {
            let start = &mut starts[(home - cells.start) as usize];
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
            homes in prop::collection::vec(0..24_u32, 1..200),
            bands in 1..=MOST_BANDS,
        ) {
            let mut sort = CountingSort::default();
            sort.sort_in_bands(&[29, 3, 3], 30, 1);
            sort.sort_in_bands(&homes, 20, bands);
            let mut order: Vec<u32> = (0..homes.len() as u32).collect();
            order.retain(|&item| homes[item as usize] < 20);
            order.sort_by_key(|&item| homes[item as usize]);
            let starts = (0..=20).map(|cell| homes.iter().filter(|&&home| home < cell).count() as u32);
            prop_assert_eq!((sort.order, sort.starts), (order, starts.collect()));
        }
    }
}
