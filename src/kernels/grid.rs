//! Finds overlapping circles among many, of any mix of sizes, in open space.
//!
//! Each circle goes into the finest of a stack of grids whose cells are at least as wide as it is,
//! so a boulder does not coarsen the grid of the sand around it. Each grid wraps around like a
//! torus, so its memory follows the number of circles and not how far apart they fly.

use std::ops::ControlFlow;

use bevy::math::{DVec2, I64Vec2};

#[derive(Clone, Copy, Debug, Default)]
pub struct Circle {
    pub centre: DVec2,
    pub radius: f64,
}

impl Circle {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.centre.distance_squared(other.centre) <= (self.radius + other.radius).powi(2)
    }
}

/// Beyond so many levels, one that empties is dropped. A speck that crosses a void would leave hundreds.
const KEPT_LEVELS: usize = 8;
const NONE: u32 = u32::MAX;
/// The level of a circle that is in no grid.
const ABSENT: i32 = i32::MIN;

#[derive(Clone, Copy)]
struct Entry {
    circle: Circle,
    level: i32,
    /// The next circle in the same cell.
    next: u32,
}

struct Level {
    /// Its cells are 2^number units wide.
    number: i32,
    cells_per_metre: f64,
    largest_radius: f64,
    count: usize,
    /// The first circle in each cell.
    heads: Vec<u32>,
}

impl Level {
    fn cell(&self, point: DVec2) -> I64Vec2 {
        // The shift makes truncation round down on both sides of zero, faster than `floor`.
        (point * self.cells_per_metre + 4_294_967_296.0).as_i64vec2()
    }
}

#[derive(Default)]
pub struct Grid {
    entries: Vec<Entry>,
    levels: Vec<Level>,
    unit: f64,
    /// Columns and rows of each level; powers of two.
    shape: I64Vec2,
}

impl Grid {
    /// Starts again with these circles. Only those marked present can be found.
    pub fn rebuild(&mut self, circles: impl Iterator<Item = (Circle, bool)>) {
        self.levels.clear();
        self.entries.clear();
        self.entries.extend(circles.map(|(circle, present)| Entry {
            circle,
            level: if present { 0 } else { ABSENT },
            next: NONE,
        }));
        if self.entries.is_empty() {
            return;
        }
        self.choose_cells();
        for index in 0..self.entries.len() {
            if self.entries[index].level != ABSENT {
                self.link(index as u32);
            }
        }
    }

    /// Fits the unit to the commonest circles, and the torus to the shape of their cloud.
    fn choose_cells(&mut self) {
        let sample = |value: fn(&Circle) -> f64| {
            let picked = self.entries.iter().step_by(self.entries.len() / 128 + 1);
            let mut values: Vec<f64> = picked.map(|entry| value(&entry.circle)).collect();
            values.sort_by(f64::total_cmp);
            move |share: f64| values[(share * values.len() as f64) as usize]
        };
        let median = sample(|circle| circle.radius)(0.5);
        let radii = self.entries.iter().map(|entry| entry.circle.radius);
        let unit = 2.0 * radii.filter(|&radius| radius <= 2.0 * median).fold(median, f64::max);
        let (x, y) = (sample(|circle| circle.centre.x), sample(|circle| circle.centre.y));
        let aspect = (x(0.9) - x(0.1) + unit) / (y(0.9) - y(0.1) + unit);
        let cells = (2 * self.entries.len()).next_power_of_two().max(16);
        let columns = ((cells as f64 * aspect).sqrt() as usize).clamp(4, cells / 4);
        let columns = columns.next_power_of_two();
        self.unit = unit;
        self.shape = I64Vec2::new(columns as i64, (cells / columns) as i64);
    }

    pub fn circle(&self, index: u32) -> Circle {
        self.entries[index as usize].circle
    }

    pub fn replace(&mut self, index: u32, circle: Circle) {
        let present = self.entries[index as usize].level != ABSENT;
        if present {
            self.unlink(index);
        }
        self.entries[index as usize].circle = circle;
        if present {
            self.link(index);
        }
    }

    fn slot(&self, cell: I64Vec2) -> usize {
        let wrapped = cell & (self.shape - 1);
        (wrapped.y * self.shape.x + wrapped.x) as usize
    }

    /// The position of a level in the stack, which gains it if need be.
    fn level_index(&mut self, number: i32) -> usize {
        self.levels.iter().position(|level| level.number == number).unwrap_or_else(|| {
            self.levels.push(Level {
                number,
                cells_per_metre: f64::from(-number).exp2() / self.unit,
                largest_radius: 0.0,
                count: 0,
                heads: vec![NONE; self.shape.element_product() as usize],
            });
            self.levels.len() - 1
        })
    }

    fn link(&mut self, index: u32) {
        let circle = self.circle(index);
        let units = 2.0 * circle.radius / self.unit;
        let number = if 0.25 < units && units <= 1.0 { 0 } else { units.log2().ceil() as i32 };
        let level = self.level_index(number);
        let slot = self.slot(self.levels[level].cell(circle.centre));
        let level = &mut self.levels[level];
        level.largest_radius = level.largest_radius.max(circle.radius);
        level.count += 1;
        let next = std::mem::replace(&mut level.heads[slot], index);
        self.entries[index as usize] = Entry { circle, level: number, next };
    }

    fn unlink(&mut self, index: u32) {
        let Entry { circle, level, next } = self.entries[index as usize];
        let level = self.level_index(level);
        let slot = self.slot(self.levels[level].cell(circle.centre));
        self.levels[level].count -= 1;
        if self.levels[level].count == 0 && self.levels.len() > KEPT_LEVELS {
            self.levels.remove(level);
            return;
        }
        let mut before = self.levels[level].heads[slot];
        if before == index {
            self.levels[level].heads[slot] = next;
            return;
        }
        while self.entries[before as usize].next != index {
            before = self.entries[before as usize].next;
        }
        self.entries[before as usize].next = next;
    }

    /// Visits the circles that overlap this one, until `visit` breaks.
    pub fn overlapping(&self, circle: Circle, mut visit: impl FnMut(u32) -> ControlFlow<()>) {
        let mut levels = self.levels.iter();
        let _ = levels.try_for_each(|level| self.search(level, circle, false, &mut visit));
    }

    /// Like [`Self::overlapping`], but finds each pair from only one of its two circles: the finer,
    /// or within a level the lower. No search then has to cross a grid finer than its own.
    pub fn partners(&self, index: u32, mut visit: impl FnMut(u32) -> ControlFlow<()>) {
        let own = self.entries[index as usize];
        let mut levels =
            self.levels.iter().filter(|l| own.level != ABSENT && l.number >= own.level);
        let _ = levels.try_for_each(|level| {
            let same = level.number == own.level;
            self.search(level, own.circle, same, &mut |other| {
                let above = (self.circle(other).centre.y, other) > (own.circle.centre.y, index);
                if !same || above { visit(other) } else { ControlFlow::Continue(()) }
            })
        });
    }

    fn search(
        &self,
        level: &Level,
        circle: Circle,
        upward_only: bool,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let reach = circle.radius + level.largest_radius;
        let below = if upward_only { 0.0 } else { reach };
        let first = level.cell(circle.centre - DVec2::new(reach, below));
        // Once around the torus meets every circle, and twice would meet them again.
        let span = level.cell(circle.centre + reach).saturating_sub(first).min(self.shape - 1);
        for row in 0..=span.y {
            for column in 0..=span.x {
                let mut next =
                    level.heads[self.slot(first.wrapping_add(I64Vec2::new(column, row)))];
                while let Some(entry) = self.entries.get(next as usize) {
                    if entry.circle.overlaps(&circle) {
                        visit(next)?;
                    }
                    next = entry.next;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

#[cfg(test)]
mod tests;
