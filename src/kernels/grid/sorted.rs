//! The circles in the order of their cells, a level after a level and a row after a row.

use std::ops::{ControlFlow, Range};

use bevy::math::I64Vec2;
use rayon::prelude::*;

use super::level::{Level, Scale};
use super::{Circle, Entry, Home};
use crate::kernels::counting_sort::CountingSort;
use crate::kernels::parallel::{self, BLOCK, least};
use crate::kernels::prefetch::stream;

/// Circles are tested so many at a time, with no branch, since a wrong guess costs more than that.
const LANES: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Numbered {
    circle: Circle,
    index: u32,
}

#[derive(Clone, Default)]
pub(super) struct Sorted {
    /// From fine to coarse, each with the number of its first cell among those of all levels.
    levels: Vec<(Level, usize)>,
    /// Of each entry: the number of its cell, and its place in the order.
    homes: Vec<u32>,
    places: Vec<u32>,
    cells: CountingSort,
    /// With some to spare at the end, for lanes that run past it.
    circles: Vec<Numbered>,
}

/// How many circles a level holds, and the largest radius among them.
#[derive(Clone, Copy)]
struct Census {
    level: i16,
    count: usize,
    largest: f64,
}

impl Census {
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
    /// Tells each entry its level, too.
    pub fn rebuild(&mut self, entries: &mut [Entry], scale: Scale) {
        let (cell_count, least) = (self.make_levels(entries, scale), least(entries.len()));
        let Self { levels, homes, places, cells, circles } = self;
        let locate = |entry: &Entry| {
            if entry.home != Home::Sorted {
                return u32::MAX;
            }
            let (level, first) = &levels[position(levels, entry.level)];
            (first + level.slot(level.cell(entry.circle.centre))) as u32
        };
        entries.par_iter().with_min_len(least).map(locate).collect_into_vec(homes);
        cells.sort(homes, cell_count);

        circles.resize(cells.order.len() + LANES, Numbered::default());
        places.resize(entries.len(), 0);
        let copy = || {
            let rows = circles.par_iter_mut().zip(&cells.order).with_min_len(least);
            rows.for_each(|(copy, &index)| {
                stream(copy);
                *copy = Numbered { circle: entries[index as usize].circle, index };
            });
        };
        let note =
            || (0..).zip(&cells.order).for_each(|(place, &index)| places[index as usize] = place);
        parallel::join(entries.len() / 2, note, copy);
    }

    /// Makes the levels that the entries need, and returns how many cells they have in all.
    fn make_levels(&mut self, entries: &mut [Entry], scale: Scale) -> usize {
        let grain = parallel::grain(entries.len());
        let blocks = entries.par_chunks_mut(BLOCK).with_min_len(grain).map(|entries| {
            let mut census = Vec::new();
            for entry in entries.iter_mut().filter(|entry| entry.home == Home::Sorted) {
                entry.level = scale.level_of(entry.circle);
                Census { level: entry.level, count: 1, largest: entry.circle.radius }
                    .add_to(&mut census);
            }
            census
        });
        let mut census = Vec::new();
        blocks.collect::<Vec<_>>().concat().into_iter().for_each(|part| part.add_to(&mut census));
        census.sort_unstable_by_key(|each| each.level);
        self.levels.clear();
        let mut cells = 0;
        for Census { level, count, largest } in census {
            let mut level = Level::new(level, 3 * count / 2, scale);
            level.largest_radius = largest;
            let first = cells;
            cells += level.count();
            self.levels.push((level, first));
        }
        cells
    }

    /// It keeps its place, but overlaps nothing.
    pub fn remove(&mut self, index: u32) {
        self.circles[self.places[index as usize] as usize].circle.radius = f64::NAN;
    }

    pub fn overlapping(
        &self,
        circle: Circle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.levels.iter().try_for_each(|level| self.search(level, circle, visit))
    }

    /// Those in coarser levels, and in its own level those after it in its row or in the row above.
    #[inline]
    pub fn partners(
        &self,
        (index, entry): (u32, &Entry),
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (position, circle) = (position(&self.levels, entry.level), entry.circle);
        let own @ (level, first) = &self.levels[position];
        let slot = self.homes[index as usize] as usize - first;
        let [mut right, wrapped] = self.runs(own, slot, 2);
        right.start = self.places[index as usize] as usize + 1;
        let [above, above_wrapped] = self.runs(own, level.above_left(slot), 3);
        self.scan(right, circle, visit)?;
        self.scan(above, circle, visit)?;
        if !wrapped.is_empty() || !above_wrapped.is_empty() {
            [wrapped, above_wrapped]
                .into_iter()
                .try_for_each(|run| self.scan(run, circle, visit))?;
        }
        self.levels[position + 1..].iter().try_for_each(|level| self.search(level, circle, visit))
    }

    fn search(
        &self,
        level: &(Level, usize),
        circle: Circle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (first, more) = level.0.around(circle);
        for row in 0..=more.y {
            let slot = level.0.slot(first.wrapping_add(I64Vec2::Y * row));
            for run in self.runs(level, slot, more.x as usize + 1) {
                self.scan(run, circle, visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The circles in so many cells of a row. The second run is what wraps round its end.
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
        circle: Circle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut first = run.start;
        while first < run.end {
            let (some, mut hits) = (&self.circles[first..first + LANES], 0_u32);
            for (lane, other) in some.iter().enumerate() {
                hits |= u32::from(other.circle.overlaps(&circle)) << lane;
            }
            hits &= (1 << (run.end - first).min(LANES)) - 1;
            while hits != 0 {
                visit(some[hits.trailing_zeros() as usize % LANES].index)?;
                hits &= hits - 1;
            }
            first += LANES;
        }
        ControlFlow::Continue(())
    }
}

/// Of the level with this number.
#[inline]
fn position(levels: &[(Level, usize)], number: i16) -> usize {
    levels.iter().take_while(|(level, _)| level.number < number).count()
}
