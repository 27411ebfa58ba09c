//! Finds overlapping circles among many, of any mix of sizes, in open space.
//!
//! Each circle goes into the finest of a stack of grids whose cells are at least as wide as it is,
//! so a boulder does not coarsen the grid of the sand around it. Each grid wraps around like a
//! torus, so its memory follows the number of circles and not how far apart they fly.
//!
//! The circles are sorted by cell once, which makes a row of cells one run of memory. The few that
//! move afterward are kept apart.

mod level;
mod moved;
mod sorted;
mod spots;

use std::ops::{ControlFlow, Range};

use bevy::math::DVec2;
use level::Scale;
use moved::Moved;
use rayon::prelude::*;
use sorted::Sorted;

#[derive(Clone, Copy, Debug, Default)]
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// It cannot be found.
    Absent,
    Sorted,
    Moved,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry {
    circle: Circle,
    home: Home,
    /// The number of its level.
    level: i16,
    /// If it has moved, the next circle in its cell.
    link: u32,
}

impl Entry {
    fn new((circle, present): (Circle, bool)) -> Self {
        Self { circle, home: if present { Home::Sorted } else { Home::Absent }, level: 0, link: 0 }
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
    /// Starts again with these circles. Only those marked present can be found.
    pub fn rebuild(&mut self, circles: impl Iterator<Item = (Circle, bool)>) {
        self.entries.clear();
        self.entries.extend(circles.map(Entry::new));
        self.sort();
    }

    /// Likewise, with circles that are worked out on all cores.
    pub fn par_rebuild(&mut self, circles: impl IndexedParallelIterator<Item = (Circle, bool)>) {
        circles.map(Entry::new).collect_into_vec(&mut self.entries);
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

    #[inline]
    pub fn stream(&self, index: u32) {
        crate::kernels::prefetch::stream(&self.entries[index as usize]);
    }

    pub fn replace(&mut self, index: u32, circle: Circle) {
        let entry = self.entries[index as usize];
        match entry.home {
            Home::Absent => {}
            Home::Sorted => self.sorted.remove(index),
            Home::Moved => self.moved.remove(index, &mut self.entries),
        }
        self.entries[index as usize].circle = circle;
        if entry.home != Home::Absent {
            self.moved.insert(index, &mut self.entries, self.scale);
        }
    }

    /// Visits the circles that overlap this one, until `visit` breaks.
    pub fn overlapping(&self, circle: Circle, mut visit: impl FnMut(u32) -> ControlFlow<()>) {
        let mut if_so = |other: u32| {
            if self.circle(other).overlaps(&circle) {
                visit(other)
            } else {
                ControlFlow::Continue(())
            }
        };
        if self.sorted.near(circle, &mut if_so).is_continue() {
            let _ = self.moved.overlapping(circle, &self.entries, &mut visit);
        }
    }

    /// Like [`Self::overlapping`] for each of these circles in turn, before any has moved. It finds each
    /// pair from only one of its two circles, so no search has to cross a grid finer than its own.
    #[inline]
    pub fn partners(
        &self,
        indices: Range<usize>,
        mut visit: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) {
        let mut if_so = |own: u32, other: u32| {
            let overlaps = self.circle(own).overlaps(&self.circle(other));
            if overlaps { visit(own, other) } else { ControlFlow::Continue(()) }
        };
        self.sorted.partners((indices, &self.entries), &mut if_so);
    }
}

#[cfg(test)]
mod tests;
