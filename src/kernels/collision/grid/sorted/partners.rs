//! Finds each nearby pair of sorted circles once, with a half stencil: a circle looks only at the
//! circles after it in its own row of cells, and at the row above.

use std::ops::{ControlFlow, Range};

use super::{Sorted, position};
use crate::kernels::collision::grid::{Entry, Storage, quantised};

/// Candidates are found for this many circles before any of them is visited.
const BATCH: usize = 64;
/// The most circles that are tested at once in a circle's own cell and the next, and in the three
/// cells above.
const TESTED_AT_ONCE: [usize; 2] = [8, quantised::MAX_TESTED];

/// The circles in a circle's half stencil that may overlap it.
#[derive(Clone, Copy, Default)]
struct Candidates {
    /// Where each of the two runs starts in the order.
    firsts: [u32; 2],
    /// A bit for each circle of the first run, and then for each of the second.
    hits: u32,
    /// False if a run was too long or wrapped round, and has to be scanned.
    is_complete: bool,
}

impl Sorted {
    /// Visits each of these circles with its candidates: those in its half stencil, and those near
    /// it in coarser levels.
    #[inline]
    pub fn partners(
        &self,
        (indices, entries): (Range<usize>, &[Entry]),
        visit: &mut impl FnMut(u32, u32) -> ControlFlow<()>,
    ) {
        for first in indices.clone().step_by(BATCH) {
            let batch =
                (first..indices.end.min(first + BATCH)).map(|index| (index, &entries[index]));
            let batch = batch.filter(|(_, entry)| entry.storage == Storage::Sorted);
            let mut candidates = [Candidates::default(); BATCH];
            for (index, entry) in batch.clone() {
                candidates[index - first] = self.find_candidates(index, entry);
            }
            for (index, entry) in batch {
                let visit = &mut |partner: u32| visit(index as u32, partner);
                let _ = self.visit_partners((index, entry), candidates[index - first], visit);
            }
        }
    }

    /// The half stencil as ranges of ranks: after the circle in its row, in the row above, and then
    /// the parts of those two that wrap around the end of a row.
    #[inline(always)]
    fn runs_beside(&self, index: usize, entry: &Entry) -> [Range<usize>; 4] {
        let own @ (level, first) = &self.levels[position(&self.levels, entry.level)];
        let slot = self.cell_indices[index] as usize - first;
        let [right, wrapped] = self.runs(own, slot, 2);
        let [above, above_wrapped] = self.runs(own, level.above_left(slot), 3);
        [self.ranks[index] as usize + 1..right.end, above, wrapped, above_wrapped]
    }

    #[inline(always)]
    fn find_candidates(&self, index: usize, entry: &Entry) -> Candidates {
        let [right, above, wrapped, above_wrapped] = self.runs_beside(index, entry);
        let probe = self.quantised.get(self.ranks[index] as usize);
        Candidates {
            firsts: [right.start as u32, above.start as u32],
            is_complete: (right.len() <= TESTED_AT_ONCE[0])
                & (above.len() <= TESTED_AT_ONCE[1])
                & (wrapped.len() + above_wrapped.len() == 0),
            hits: self.quantised.overlapping::<{ TESTED_AT_ONCE[0] }>(right, probe)
                | self.quantised.overlapping::<{ TESTED_AT_ONCE[1] }>(above, probe)
                    << TESTED_AT_ONCE[0],
        }
    }

    #[inline(always)]
    fn visit_partners(
        &self,
        (index, entry): (usize, &Entry),
        Candidates { firsts, mut hits, is_complete }: Candidates,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if is_complete {
            while hits != 0 {
                let bit = hits.trailing_zeros() as usize;
                let row = usize::from(bit >= TESTED_AT_ONCE[0]);
                visit(self.cells.order[firsts[row] as usize + bit - row * TESTED_AT_ONCE[0]])?;
                hits &= hits - 1;
            }
        } else {
            let probe = self.quantised.get(self.ranks[index] as usize);
            let runs = self.runs_beside(index, entry);
            runs.into_iter().try_for_each(|run| self.scan(run, probe, visit))?;
        }
        let coarser = &self.levels[position(&self.levels, entry.level) + 1..];
        coarser.iter().try_for_each(|level| self.search(level, entry.circle, visit))
    }
}
