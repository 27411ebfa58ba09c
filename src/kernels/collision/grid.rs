//! The broad phase: a hierarchical hash grid (Ericson, *Real-Time Collision Detection*), which
//! finds the overlapping pairs among circles of any mix of sizes, in unbounded space.
//!
//! Each circle goes into the finest level whose cells are at least as wide as it is, so a boulder
//! does not coarsen the grid of the sand around it. Each level wraps around like a torus, so its
//! memory depends on the number of circles and not on how far apart they are.
//!
//! The circles are sorted by cell once, which makes each row of cells contiguous in memory. The few
//! that move afterward are kept in linked lists.

mod level;
mod moved;
mod quantised;
mod sorted;

use std::ops::{ControlFlow, Range};

use bevy::math::DVec2;
use level::Scale;
use moved::Moved;
use sorted::Sorted;

use crate::kernels::parallel;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circle {
    pub centre: DVec2,
    pub radius: f64,
}

impl Circle {
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.centre.distance_squared(other.centre) <= (self.radius + other.radius).powi(2)
    }
}

/// Which structure holds a circle.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Storage {
    /// The circle is in neither, and no query returns it.
    #[default]
    Absent,
    Sorted,
    Moved,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Entry {
    circle: Circle,
    storage: Storage,
    /// The number of its level.
    level: i16,
    /// If it has moved, the next circle in its cell.
    link: u32,
}

impl Entry {
    fn new((circle, present): (Circle, bool)) -> Self {
        Self {
            circle,
            storage: if present { Storage::Sorted } else { Storage::Absent },
            level: 0,
            link: 0,
        }
    }
}

#[derive(Clone, Default)]
pub struct Grid {
    entries: Vec<Entry>,
    scale: Scale,
    sorted: Sorted,
    moved: Moved,
}

impl Grid {
    /// Replaces all the circles. Queries return only those that are paired with `true`.
    pub fn rebuild(&mut self, circles: impl Iterator<Item = (Circle, bool)>) {
        self.entries.clear();
        self.entries.extend(circles.map(Entry::new));
        self.sort();
    }

    /// Like [`Self::rebuild`], with so many circles that are computed in parallel.
    pub fn par_rebuild(&mut self, count: usize, circle: impl Fn(usize) -> (Circle, bool) + Sync) {
        parallel::fill(&mut self.entries, count, |index| Entry::new(circle(index)));
        self.sort();
    }

    fn sort(&mut self) {
        self.scale = Scale::fitting(&self.entries);
        self.sorted.rebuild(&mut self.entries, self.scale);
        self.moved = Moved::default();
    }

    #[inline]
    pub fn circle(&self, index: u32) -> Circle {
        self.entries[index as usize].circle
    }

    #[inline]
    pub fn prefetch(&self, index: u32) {
        crate::kernels::prefetch::prefetch(&self.entries[index as usize].circle);
    }

    pub fn replace(&mut self, index: u32, circle: Circle) {
        let entry = self.entries[index as usize];
        match entry.storage {
            Storage::Absent => {}
            Storage::Sorted => self.sorted.remove(index),
            Storage::Moved => self.moved.remove(index, &mut self.entries),
        }
        self.entries[index as usize].circle = circle;
        if entry.storage != Storage::Absent {
            self.moved.insert(index, &mut self.entries, self.scale);
        }
    }

    /// Visits the circles that overlap this one, until `visit` breaks.
    pub fn overlapping(&self, circle: Circle, mut visit: impl FnMut(u32) -> ControlFlow<()>) {
        let mut if_overlapping = |other: u32| {
            if self.circle(other).overlaps(&circle) {
                visit(other)
            } else {
                ControlFlow::Continue(())
            }
        };
        if self.sorted.near(circle, &mut if_overlapping).is_continue() {
            let _ = self.moved.overlapping(circle, &self.entries, &mut visit);
        }
    }

    /// Visits the overlapping pairs of each of these circles. It is valid only before any circle
    /// has moved. Each pair is found from just one of its two circles, so no query has to scan a
    /// level finer than its own.
    #[inline]
    pub fn partners(
        &self,
        indices: Range<usize>,
        mut visit: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) {
        let mut if_overlapping = |own: u32, other: u32| {
            let overlaps = self.circle(own).overlaps(&self.circle(other));
            if overlaps { visit(own, other) } else { ControlFlow::Continue(()) }
        };
        self.sorted.partners((indices, &self.entries), &mut if_overlapping);
    }
}

#[cfg(test)]
mod tests;
