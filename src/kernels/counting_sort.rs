//! A stable, parallel counting sort of items into numbered cells: count each cell's items, take the
//! prefix sums, and scatter. Each core does this for one band of the cells.
//!
//! The items are nearly in order already, so those of a band come in long runs. The cores first find
//! those runs, each in one stretch of the items, so that no core has to scan them all.

use std::ops::Range;

use rayon::prelude::*;

use super::parallel::{self, BLOCK};

/// The cuts between bands are chosen from a sample of so many items for each.
const SAMPLE_SIZE: usize = 32;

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
        let bands = (keys.len() / BLOCK).clamp(1, rayon::current_num_threads());
        self.sort_in_bands(keys, cells as u32, bands);
    }

    fn sort_in_bands(&mut self, keys: &[u32], cells: u32, bands: usize) {
        let (cuts, length) = (even_cuts(keys, cells, bands), keys.len().div_ceil(bands).max(1));
        let stretches = parallel::map(keys.par_chunks(length).enumerate(), 1, |(number, own)| {
            runs_by_band(own, (number * length) as u32, &cuts)
        });
        let total = stretches.iter().flatten().map(|runs| runs.items).sum();
        self.order.resize(total as usize, 0);
        self.starts.resize(cells as usize + 1, 0);
        self.starts[cells as usize] = total;
        let (mut starts, mut order) = (&mut self.starts[..], &mut self.order[..]);
        let band = |number: usize| Band {
            first_cell: cuts[number],
            first_place: total - order.len() as u32,
            starts: take(&mut starts, cuts[number + 1] - cuts[number]),
            order: take(&mut order, stretches.iter().map(|each| each[number].items).sum()),
        };
        let bands: Vec<Band> = (0..bands).map(band).collect();
        parallel::map(bands.into_par_iter().enumerate(), 1, |(number, band)| {
            band.sort(keys, stretches.iter().flat_map(|each| &each[number].ranges))
        });
    }
}

/// The first cell of each band, and then the end of the last. The bands hold about equal numbers of items.
fn even_cuts(keys: &[u32], cells: u32, bands: usize) -> Vec<u32> {
    let sample = keys.iter().step_by(keys.len() / (SAMPLE_SIZE * bands) + 1);
    let mut sample: Vec<u32> = sample.copied().filter(|&key| bands > 1 && key < cells).collect();
    sample.sort_unstable();
    let cut = |band: usize| sample.get(band * sample.len() / bands).copied().unwrap_or(cells);
    [0].into_iter().chain((1..bands).map(cut)).chain([cells]).collect()
}

/// The items of one stretch that are in one band.
#[derive(Clone, Default)]
struct Runs {
    ranges: Vec<Range<u32>>,
    items: u32,
}

/// `first` is the index of the stretch's first item.
fn runs_by_band(mut keys: &[u32], mut first: u32, cuts: &[u32]) -> Vec<Runs> {
    let mut bands = vec![Runs::default(); cuts.len() - 1];
    while let Some(&key) = keys.first() {
        let band = cuts.partition_point(|&cut| cut <= key) - 1;
        let cells = cuts[band]..=cuts.get(band + 1).map_or(u32::MAX, |end| end - 1);
        let length = keys.iter().take_while(|key| cells.contains(key)).count();
        let run = first..first + length as u32;
        (keys, first) = (&keys[length..], run.end);
        if let Some(runs) = bands.get_mut(band) {
            runs.items += length as u32;
            runs.ranges.push(run);
        }
    }
    bands
}

fn take<'a>(rest: &mut &'a mut [u32], count: u32) -> &'a mut [u32] {
    rest.split_off_mut(..count as usize).expect("the bands add up to the whole")
}

/// A range of consecutive cells, with their parts of the result.
struct Band<'a> {
    first_cell: u32,
    /// How many items come before its own.
    first_place: u32,
    starts: &'a mut [u32],
    order: &'a mut [u32],
}

impl Band<'_> {
    fn sort<'r>(self, keys: &[u32], runs: impl DoubleEndedIterator<Item = &'r Range<u32>> + Clone) {
        let Self { first_cell, first_place, starts, order } = self;
        let items =
            runs.flat_map(|run| run.clone().zip(&keys[run.start as usize..run.end as usize]));
        starts.fill(0);
        items.clone().for_each(|(_, key)| starts[(key - first_cell) as usize] += 1);
        let mut total = first_place;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        items.rev().for_each(|(index, key)| {
            let start = &mut starts[(key - first_cell) as usize];
            *start -= 1;
            order[(*start - first_place) as usize] = index;
        });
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
            keys in prop::collection::vec(0..24_u32, 0..200),
            bands in 1..=20_usize,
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
