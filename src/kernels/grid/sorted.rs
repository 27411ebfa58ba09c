//! The circles in the order of their cells, a level after a level and a row after a row.

use std::ops::{ControlFlow, Range};

use bevy::math::I64Vec2;
use rayon::prelude::*;

use super::level::{Level, Scale};
use super::{Circle, Entry, Home};
use crate::kernels::parallel::BLOCK;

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
    /// From fine to coarse, each with the place of its first cell in `starts`.
    levels: Vec<(Level, usize)>,
    /// Where each cell starts in the order, and then where the last one ends.
    starts: Vec<u32>,
    /// With some to spare at the end, for lanes that run past it.
    circles: Vec<Numbered>,
}

impl Sorted {
    /// A counting sort. It tells each entry its level and its place.
    pub fn rebuild(&mut self, entries: &mut [Entry], scale: Scale) {
        let count = self.make_levels(entries, scale);
        let (starts, circles) = (&mut self.starts, &mut self.circles);
        let levels = &self.levels;
        let locate = |entries: &mut [Entry]| {
            for entry in entries.iter_mut().filter(|entry| entry.home == Home::Sorted) {
                let (level, first) = &levels[position(levels, entry.level)];
                entry.link = (first + level.slot(level.cell(entry.circle.centre))) as u32;
            }
        };
        // Writing them in order first brings them into the cache far sooner than the sort would.
        let mut wipe = || {
            circles.clear();
            circles.resize(count + LANES, Numbered::default());
        };
        if count > 2 * BLOCK {
            rayon::join(wipe, || entries.par_chunks_mut(BLOCK).for_each(locate));
        } else {
            wipe();
            locate(entries);
        }
        for entry in entries.iter().filter(|entry| entry.home == Home::Sorted) {
            starts[entry.link as usize] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (index, entry) in
            entries.iter_mut().enumerate().rev().filter(|(_, entry)| entry.home == Home::Sorted)
        {
            let start = &mut self.starts[entry.link as usize];
            *start -= 1;
            entry.link = *start;
            self.circles[*start as usize] = Numbered { circle: entry.circle, index: index as u32 };
        }
    }

    /// Makes the levels that the entries need, with empty cells, and returns how many are present.
    fn make_levels(&mut self, entries: &mut [Entry], scale: Scale) -> usize {
        // The number of each level, how many it holds, and the largest radius among them.
        let mut census: Vec<(i16, usize, f64)> = Vec::new();
        for entry in entries.iter_mut().filter(|entry| entry.home == Home::Sorted) {
            entry.level = scale.level_of(entry.circle);
            match census.iter_mut().find(|level| level.0 == entry.level) {
                Some((_, count, largest)) => {
                    *count += 1;
                    if entry.circle.radius > *largest {
                        *largest = entry.circle.radius;
                    }
                }
                None => census.push((entry.level, 1, entry.circle.radius)),
            }
        }
        census.sort_unstable_by_key(|level| level.0);
        self.levels.clear();
        let mut cells = 0;
        for &(number, count, largest_radius) in &census {
            let mut level = Level::new(number, 3 * count / 2, scale);
            level.largest_radius = largest_radius;
            let first = cells;
            cells += level.count();
            self.levels.push((level, first));
        }
        self.starts.clear();
        self.starts.resize(cells + 1, 0);
        census.iter().map(|level| level.1).sum()
    }

    /// It keeps its place, but overlaps nothing.
    pub fn remove(&mut self, entry: &Entry) {
        self.circles[entry.link as usize].circle.radius = f64::NAN;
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
        entry: &Entry,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (position, circle) = (position(&self.levels, entry.level), entry.circle);
        let own @ (level, _) = &self.levels[position];
        let cell = level.cell(circle.centre);
        let [mut right, wrapped] = self.runs(own, cell, 2);
        right.start = entry.link as usize + 1;
        let [above, above_wrapped] = self.runs(own, cell.wrapping_add(I64Vec2::new(-1, 1)), 3);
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
            for run in self.runs(level, first.wrapping_add(I64Vec2::Y * row), more.x as usize + 1) {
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
        cell: I64Vec2,
        cells: usize,
    ) -> [Range<usize>; 2] {
        let (slot, columns) = (level.slot(cell), level.shape.x as usize);
        let (row, column) = (first + (slot & !(columns - 1)), slot & (columns - 1));
        let start = |column: usize| self.starts[row + column] as usize;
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
