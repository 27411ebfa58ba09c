//! Finds each near pair of the sorted circles, from one of its two.

use std::ops::{ControlFlow, Range};

use super::{Sorted, position};
use crate::kernels::collision::grid::{Entry, Home, spots};
use crate::kernels::prefetch::stream;

/// So many circles find their nearby partners before any is visited.
const RUN: usize = 64;
/// The most circles in the two cells on the right, and in the three above, that are tested at once.
const AT_ONCE: [usize; 2] = [8, spots::MOST];

/// What a circle may overlap among those after it in its row and those in the row above.
#[derive(Clone, Copy, Default)]
struct Glance {
    /// Where each of the two runs starts in the order.
    firsts: [u32; 2],
    /// A bit for each circle of the first run, and then for each of the second.
    hits: u32,
    /// False if a run was too long or wrapped round, and has to be scanned.
    saw_all: bool,
}

impl Sorted {
    /// Visits each of these circles with those near it: in coarser levels, and in its own level those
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
}
