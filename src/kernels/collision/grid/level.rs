//! One level of the hierarchical grid.

use bevy::math::{DVec2, I64Vec2};

use super::quantised::QuantisedCircle;
use super::{Circle, Entry};
use crate::kernels::parallel::map_ranges;

/// The fewest columns or rows. With fewer, a cell's two opposite neighbours could be the same cell.
const MIN_SIDE: usize = 8;
/// The resolution of a [`QuantisedCircle`].
const TICKS_PER_CELL: f64 = 1024.0;

/// What all levels share.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    /// The width of the cells of level 0.
    unit: f64,
    /// The width over the height of the region that holds most of the circles.
    aspect: f64,
}

impl Scale {
    /// Fits level 0 to the typical circle: its cells hold any radius up to twice the median.
    pub fn fitting(entries: &[Entry]) -> Self {
        if entries.is_empty() {
            return Self::default();
        }
        let sample = |value: fn(&Circle) -> f64| {
            let picked = entries.iter().step_by(entries.len() / 128 + 1);
            let mut values: Vec<f64> = picked.map(|entry| value(&entry.circle)).collect();
            values.sort_unstable_by(f64::total_cmp);
            move |quantile: f64| values[(quantile * values.len() as f64) as usize]
        };
        let median = sample(|circle| circle.radius)(0.5);
        let common = |largest: f64, entry: &Entry| match entry.circle.radius {
            radius if radius > largest && radius <= 2.0 * median => radius,
            _ => largest,
        };
        let blocks = map_ranges(entries.len(), |block| entries[block].iter().fold(median, common));
        let unit = 2.0 * blocks.into_iter().fold(median, f64::max);
        let (x, y) = (sample(|circle| circle.centre.x), sample(|circle| circle.centre.y));
        Self { unit, aspect: (x(0.9) - x(0.1) + unit) / (y(0.9) - y(0.1) + unit) }
    }

    /// The number n of the level for this circle. That level's cells are 2ⁿ units wide.
    #[inline]
    pub fn level_of(&self, circle: Circle) -> i16 {
        let width = 2.0 * circle.radius;
        if 0.25 * self.unit < width && width <= self.unit {
            0
        } else {
            libm::log2(width / self.unit).ceil() as i16
        }
    }
}

#[derive(Clone)]
pub(super) struct Level {
    pub number: i16,
    cells_per_metre: f64,
    pub largest_radius: f64,
    /// The numbers of columns and rows, which are powers of two.
    pub shape: I64Vec2,
}

impl Level {
    /// Makes a level of at least `cells` cells, with about the aspect ratio of `scale`.
    pub fn new(number: i16, cells: usize, scale: Scale) -> Self {
        let cells = cells.next_power_of_two().max(MIN_SIDE * MIN_SIDE);
        let columns =
            ((cells as f64 * scale.aspect).sqrt() as usize).clamp(MIN_SIDE, cells / MIN_SIDE);
        let columns = columns.next_power_of_two();
        Self {
            number,
            cells_per_metre: libm::exp2(-f64::from(number)) / scale.unit,
            largest_radius: 0.0,
            shape: I64Vec2::new(columns as i64, (cells / columns) as i64),
        }
    }

    pub fn count(&self) -> usize {
        self.shape.element_product() as usize
    }

    #[inline]
    pub fn cell(&self, point: DVec2) -> I64Vec2 {
        // The shift makes truncation round down on both sides of zero, faster than `floor`.
        (point * self.cells_per_metre + 4_294_967_296.0).as_i64vec2()
    }

    #[inline]
    pub fn quantise(&self, circle: Circle) -> QuantisedCircle {
        QuantisedCircle::new(circle, TICKS_PER_CELL * self.cells_per_metre)
    }

    /// The hash of a cell: its row-major index after wrapping onto the torus.
    #[inline]
    pub fn slot(&self, cell: I64Vec2) -> usize {
        let wrapped = cell & (self.shape - 1);
        (wrapped.y * self.shape.x + wrapped.x) as usize
    }

    /// The slot one row up and one column to the left, on the torus.
    #[inline]
    pub fn above_left(&self, slot: usize) -> usize {
        let columns = self.shape.x as usize;
        (slot + columns) & (self.count() - columns) | slot.wrapping_sub(1) & (columns - 1)
    }

    /// The lowest, leftmost cell that may hold a circle that overlaps this one, and how many
    /// further columns and rows may. The extent stops at one lap of the torus, so that no circle is
    /// visited twice.
    #[inline]
    pub fn around(&self, circle: Circle) -> (I64Vec2, I64Vec2) {
        let search_radius = circle.radius + self.largest_radius;
        let first = self.cell(circle.centre - search_radius);
        (first, self.cell(circle.centre + search_radius).saturating_sub(first).min(self.shape - 1))
    }
}
