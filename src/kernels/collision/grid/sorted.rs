//! The circles sorted by cell: by level, then by row, then by column.

mod partners;

use std::ops::{ControlFlow, Range};

use bevy::math::I64Vec2;
use rayon::prelude::*;

use super::level::{Level, Scale};
use super::quantised::{QuantisedCircle, QuantisedCircles};
use super::{Circle, Entry, Storage};
use crate::kernels::counting_sort::CountingSort;
use crate::kernels::parallel::{self, BLOCK};

#[derive(Clone, Default)]
pub(super) struct Sorted {
    /// The levels from fine to coarse, each with the index of its first cell among all cells.
    levels: Vec<(Level, usize)>,
    /// For each entry, the index of its cell and its rank in the sorted order.
    cell_indices: Vec<u32>,
    ranks: Vec<u32>,
    cells: CountingSort,
    quantised: QuantisedCircles,
}

/// How many circles a level holds, and the largest radius among them.
#[derive(Clone, Copy)]
struct LevelStats {
    level: i16,
    count: usize,
    largest: f64,
}

impl LevelStats {
    #[inline]
    fn add_to(self, all: &mut Vec<Self>) {
        let Some(same) = all.iter_mut().find(|same| same.level == self.level) else {
            return all.push(self);
        };
        same.count += self.count;
        if self.largest > same.largest {
            same.largest = self.largest;
        }
    }
}

impl Sorted {
    /// Sorts the entries by cell, and records each one's level in it.
    pub fn rebuild(&mut self, entries: &mut [Entry], scale: Scale) {
        let cell_count = self.make_levels(entries, scale);
        let Self { levels, cell_indices, ranks, cells, quantised } = self;
        let locate = |entry: &Entry| {
            if entry.storage != Storage::Sorted {
                return u32::MAX;
            }
            let (level, first) = &levels[position(levels, entry.level)];
            (first + level.slot(level.cell(entry.circle.centre))) as u32
        };
        parallel::fill(cell_indices, entries.len(), |index| locate(&entries[index]));
        cells.sort(cell_indices, cell_count);

        ranks.resize(entries.len(), 0);
        (0..).zip(&cells.order).for_each(|(rank, &index)| ranks[index as usize] = rank);
        quantised.fill(&cells.order, |index| {
            let entry = &entries[index as usize];
            levels[position(levels, entry.level)].0.quantise(entry.circle)
        });
    }

    /// Makes the levels that the entries need, and returns how many cells they have in all.
    fn make_levels(&mut self, entries: &mut [Entry], scale: Scale) -> usize {
        let grain = parallel::grain(entries.len());
        let blocks = parallel::map(entries.par_chunks_mut(BLOCK), grain, |entries| {
            let mut stats = Vec::new();
            for entry in entries.iter_mut().filter(|entry| entry.storage == Storage::Sorted) {
                entry.level = scale.level_of(entry.circle);
                LevelStats { level: entry.level, count: 1, largest: entry.circle.radius }
                    .add_to(&mut stats);
            }
            stats
        });
        let mut stats = Vec::new();
        blocks.concat().into_iter().for_each(|part| part.add_to(&mut stats));
        stats.sort_unstable_by_key(|each| each.level);
        self.levels.clear();
        let mut cells = 0;
        for LevelStats { level, count, largest } in stats {
            let mut level = Level::new(level, 3 * count / 2, scale);
            level.largest_radius = largest;
            let first = cells;
            cells += level.count();
            self.levels.push((level, first));
        }
        cells
    }

    pub fn remove(&mut self, index: u32) {
        self.quantised.remove(self.ranks[index as usize] as usize);
    }

    /// Visits the circles that overlap this one, and perhaps some that nearly do.
    pub fn near(
        &self,
        circle: Circle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.levels.iter().try_for_each(|level| self.search(level, circle, visit))
    }

    fn search(
        &self,
        level: &(Level, usize),
        circle: Circle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let ((first, extent), probe) = (level.0.around(circle), level.0.quantise(circle));
        for row in 0..=extent.y {
            let slot = level.0.slot(first.wrapping_add(I64Vec2::Y * row));
            for run in self.runs(level, slot, extent.x as usize + 1) {
                self.scan(run, probe, visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The ranks of the circles in `cells` consecutive cells of a row. The second range is the part
    /// that wraps around the end of the row.
    #[inline(always)]
    fn runs(
        &self,
        (level, first): &(Level, usize),
        slot: usize,
        cells: usize,
    ) -> [Range<usize>; 2] {
        let columns = level.shape.x as usize;
        let (row, column) = (first + (slot & !(columns - 1)), slot & (columns - 1));
        let start = |column: usize| self.cells.starts[row + column] as usize;
        if column + cells <= columns {
            [start(column)..start(column + cells), 0..0]
        } else {
            [start(column)..start(columns), start(0)..start(column + cells - columns)]
        }
    }

    #[inline(always)]
    fn scan(
        &self,
        run: Range<usize>,
        probe: QuantisedCircle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut first = run.start;
        while first < run.end {
            let mut hits = self.quantised.overlapping::<4>(first..run.end, probe);
            while hits != 0 {
                visit(self.cells.order[first + hits.trailing_zeros() as usize])?;
                hits &= hits - 1;
            }
            first += 4;
        }
        ControlFlow::Continue(())
    }
}

/// The index in `levels` of the level with this number.
#[inline]
fn position(levels: &[(Level, usize)], number: i16) -> usize {
    levels.iter().take_while(|(level, _)| level.number < number).count()
}
