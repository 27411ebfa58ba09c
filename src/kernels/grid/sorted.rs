//! The circles in the order of their cells, a level after a level and a row after a row.

use std::ops::{ControlFlow, Range};

use bevy::math::I64Vec2;
use rayon::prelude::*;

use super::level::{Level, Scale};
use super::spots::{self, Spot, Spots};
use super::{Circle, Entry, Home};
use crate::kernels::counting_sort::CountingSort;
use crate::kernels::parallel::{self, BLOCK, least};
use crate::kernels::prefetch::stream;

/// So many circles find their nearby partners before any is visited.
const RUN: usize = 64;
/// The most circles in the two cells on the right, and in the three above, that are tested at once.
const AT_ONCE: [usize; 2] = [8, spots::MOST];

/// What a circle may overlap among those after it in its row and those in the row above.
#[derive(Clone, Copy, Default)]
struct Glance {
    /// The first place of each of the two, and a bit for each place from there on, one after the other.
    firsts: [u32; 2],
    hits: u32,
    /// If not, the rest is not filled in.
    saw_all: bool,
}

#[derive(Clone, Default)]
pub(super) struct Sorted {
    /// From fine to coarse, each with the number of its first cell among those of all levels.
    levels: Vec<(Level, usize)>,
    /// Of each entry: the number of its cell, and its place in the order.
    homes: Vec<u32>,
    places: Vec<u32>,
    cells: CountingSort,
    spots: Spots,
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
        let Self { levels, homes, places, cells, spots } = self;
        let locate = |entry: &Entry| {
            if entry.home != Home::Sorted {
                return u32::MAX;
            }
            let (level, first) = &levels[position(levels, entry.level)];
            (first + level.slot(level.cell(entry.circle.centre))) as u32
        };
        entries.par_iter().with_min_len(least).map(locate).collect_into_vec(homes);
        cells.sort(homes, cell_count);

        places.resize(entries.len(), 0);
        (0..).zip(&cells.order).for_each(|(place, &index)| places[index as usize] = place);
        spots.fill(&cells.order, |index| {
            let entry = &entries[index as usize];
            levels[position(levels, entry.level)].0.spot(entry.circle)
        });
    }

    /// Makes the levels that the entries need, and returns how many cells they have in all.
    fn make_levels(&mut self, entries: &mut [Entry], scale: Scale) -> usize {
        let grain = parallel::grain(entries.len());
        let blocks = parallel::map(entries.par_chunks_mut(BLOCK), grain, |entries| {
            let mut census = Vec::new();
            for entry in entries.iter_mut().filter(|entry| entry.home == Home::Sorted) {
                entry.level = scale.level_of(entry.circle);
                Census { level: entry.level, count: 1, largest: entry.circle.radius }
                    .add_to(&mut census);
            }
            census
        });
        let mut census = Vec::new();
        blocks.concat().into_iter().for_each(|part| part.add_to(&mut census));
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

    pub fn remove(&mut self, index: u32) {
        self.spots.remove(self.places[index as usize] as usize);
    }

    /// Visits the circles that overlap this one, and perhaps some that nearly do.
    pub fn near(
        &self,
        circle: Circle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.levels.iter().try_for_each(|level| self.search(level, circle, visit))
    }

    /// Likewise for each of these circles, but only those in coarser levels, and in its own level those
    /// after it in its row or in the row above.
    #[inline]
    pub fn partners(
        &self,
        (indices, entries): (Range<usize>, &[Entry]),
        visit: &mut impl FnMut(u32, u32) -> ControlFlow<()>,
    ) {
        for first in indices.clone().step_by(RUN) {
            let run = (first..indices.end.min(first + RUN)).map(|index| (index, &entries[index]));
            let run = run.filter(|(_, entry)| entry.home == Home::Sorted);
            let mut glances = [Glance::default(); RUN];
            for (index, entry) in run.clone() {
                stream(entry);
                glances[index - first] = self.glance(index, entry);
            }
            for (index, entry) in run {
                let visit = &mut |partner: u32| visit(index as u32, partner);
                let _ = self.visit_partners((index, entry), glances[index - first], visit);
            }
        }
    }

    /// The runs after a circle in its row and in the row above. The last two wrap round the end.
    #[inline(always)]
    fn runs_beside(&self, index: usize, entry: &Entry) -> [Range<usize>; 4] {
        let own @ (level, first) = &self.levels[position(&self.levels, entry.level)];
        let slot = self.homes[index] as usize - first;
        let [right, wrapped] = self.runs(own, slot, 2);
        let [above, above_wrapped] = self.runs(own, level.above_left(slot), 3);
        [self.places[index] as usize + 1..right.end, above, wrapped, above_wrapped]
    }

    #[inline(always)]
    fn glance(&self, index: usize, entry: &Entry) -> Glance {
        let [right, above, wrapped, above_wrapped] = self.runs_beside(index, entry);
        let spot = self.spots.get(self.places[index] as usize);
        Glance {
            firsts: [right.start as u32, above.start as u32],
            saw_all: (right.len() <= AT_ONCE[0])
                & (above.len() <= AT_ONCE[1])
                & (wrapped.len() + above_wrapped.len() == 0),
            hits: self.spots.overlapping::<{ AT_ONCE[0] }>(right, spot)
                | self.spots.overlapping::<{ AT_ONCE[1] }>(above, spot) << AT_ONCE[0],
        }
    }

    #[inline(always)]
    fn visit_partners(
        &self,
        (index, entry): (usize, &Entry),
        Glance { firsts, mut hits, saw_all }: Glance,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if saw_all {
            while hits != 0 {
                let bit = hits.trailing_zeros() as usize;
                let row = usize::from(bit >= AT_ONCE[0]);
                visit(self.cells.order[firsts[row] as usize + bit - row * AT_ONCE[0]])?;
                hits &= hits - 1;
            }
        } else {
            let spot = self.spots.get(self.places[index] as usize);
            let runs = self.runs_beside(index, entry);
            runs.into_iter().try_for_each(|run| self.scan(run, spot, visit))?;
        }
        let coarser = &self.levels[position(&self.levels, entry.level) + 1..];
        coarser.iter().try_for_each(|level| self.search(level, entry.circle, visit))
    }

    fn search(
        &self,
        level: &(Level, usize),
        circle: Circle,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let ((first, more), spot) = (level.0.around(circle), level.0.spot(circle));
        for row in 0..=more.y {
            let slot = level.0.slot(first.wrapping_add(I64Vec2::Y * row));
            for run in self.runs(level, slot, more.x as usize + 1) {
                self.scan(run, spot, visit)?;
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
        spot: Spot,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut first = run.start;
        while first < run.end {
            let mut hits = self.spots.overlapping::<4>(first..run.end, spot);
            while hits != 0 {
                visit(self.cells.order[first + hits.trailing_zeros() as usize])?;
                hits &= hits - 1;
            }
            first += 4;
        }
        ControlFlow::Continue(())
    }
}

/// Of the level with this number.
#[inline]
fn position(levels: &[(Level, usize)], number: i16) -> usize {
    levels.iter().take_while(|(level, _)| level.number < number).count()
}
